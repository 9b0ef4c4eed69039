//! The trusted core: decides whether a derivation refutes a problem, one step at a time.

use std::collections::{BTreeMap, BTreeSet};

use super::clausal;
use crate::logic::{
    Atom, Derivation, Inference, Literal, Problem, Signature, Sort, Statement, Step, Symbol, Term,
    Variable,
};

/// The first step that does not hold.
#[derive(Debug, PartialEq, Eq)]
pub struct BadStep {
    pub index: usize,
    pub reason: &'static str,
}

type Verdict = Result<(), &'static str>;

/// Checks that every step holds, and that the last is the empty clause.
pub fn verify_refutation(
    problem: &Problem,
    signature: &Signature,
    derivation: &Derivation,
) -> Result<(), BadStep> {
    verify_steps(problem, signature, derivation)?;
    match derivation.steps.last().map(clause) {
        Some(Some([])) => Ok(()),
        _ => Err(BadStep {
            index: derivation.steps.len().saturating_sub(1),
            reason: "it is the last step, but not the empty clause",
        }),
    }
}

pub fn verify_steps(
    problem: &Problem,
    signature: &Signature,
    derivation: &Derivation,
) -> Result<(), BadStep> {
    let steps = &derivation.steps;
    let mut clausal = clausal::Checker::new(problem, signature, steps);
    for (index, step) in steps.iter().enumerate() {
        let verdict = match step.inference {
            _ if step.parents.iter().any(|&parent| parent >= index) => {
                Err("its parents do not all come before it")
            }
            Inference::Tautology => verify_clause(step, steps, signature)
                .or_else(|reason| clausal.verify(index).map_err(|_| reason)),
            Inference::Instantiate | Inference::Resolve => verify_clause(step, steps, signature),
            _ => clausal.verify(index),
        };
        verdict.map_err(|reason| BadStep { index, reason })?;
    }
    Ok(())
}

pub fn verify_clause(step: &Step, steps: &[Step], signature: &Signature) -> Verdict {
    let conclusion = clause(step).ok_or("it is not a clause")?;
    let parents: Option<Vec<_>> = step.parents.iter().map(|&at| clause(&steps[at])).collect();
    let parents = parents.ok_or("one of its parents is not a clause")?;
    let is_well_sorted = |literal: &Literal| is_well_sorted(&literal.atom, signature);
    require(conclusion.iter().all(is_well_sorted), "it is not well sorted")?;
    match (&step.inference, &parents[..]) {
        (Inference::Tautology, []) => require(
            is_equality_axiom(conclusion),
            "it is not reflexivity, transitivity or congruence",
        ),
        (Inference::Instantiate, [parent]) => require(
            is_instance(parent, conclusion, signature),
            "it is not an instance of its parent",
        ),
        (Inference::Resolve, [left, right]) => {
            require(is_resolvent(left, right, conclusion), "it is not a resolvent of its parents")
        }
        _ => Err("it has the wrong number of parents for its rule"),
    }
}

fn clause(step: &Step) -> Option<&[Literal]> {
    match &step.statement {
        Statement::Clause(literals) => Some(literals),
        Statement::Formula(_) => None,
    }
}

fn require(condition: bool, reason: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(reason) }
}

fn is_well_sorted(atom: &Atom, signature: &Signature) -> bool {
    match atom {
        Atom::Predicate(predicate, arguments) => {
            signature[*predicate].result.is_none() && fit(*predicate, arguments, signature)
        }
        Atom::Equality(sides) => {
            let [left, right] = sides.each_ref().map(|side| checked_sort(side, signature));
            left.is_some() && left == right
        }
    }
}

/// The sort of a term, if it is well sorted.
pub fn checked_sort(term: &Term, signature: &Signature) -> Option<Sort> {
    match term {
        Term::Variable(variable) => Some(variable.sort),
        Term::Application(head, arguments) => {
            signature[*head].result.filter(|_| fit(*head, arguments, signature))
        }
    }
}

fn fit(head: Symbol, arguments: &[Term], signature: &Signature) -> bool {
    let expected = signature[head].arguments.iter().map(|&sort| Some(sort));
    arguments.iter().map(|argument| checked_sort(argument, signature)).eq(expected)
}

/// Whether one substitution turns each general literal into the special one at the same place.
fn is_instance(general: &[Literal], special: &[Literal], signature: &Signature) -> bool {
    let mut values = BTreeMap::new();
    general.len() == special.len()
        && general.iter().zip(special).all(|(general, special)| {
            let (patterns, terms) = (general.atom.arguments(), special.atom.arguments());
            general.positive == special.positive
                && predicate(&general.atom) == predicate(&special.atom)
                && matches(patterns, terms, &mut values, signature)
        })
}

fn matches<'a>(
    patterns: &[Term],
    terms: &'a [Term],
    values: &mut BTreeMap<Variable, &'a Term>,
    signature: &Signature,
) -> bool {
    patterns.iter().zip(terms).all(|pair| match pair {
        (Term::Variable(variable), term) => {
            variable.sort == term.sort(signature)
                && *values.entry(*variable).or_insert(term) == term
        }
        (Term::Application(f, patterns), Term::Application(g, terms)) => {
            f == g && matches(patterns, terms, values, signature)
        }
        (Term::Application(..), Term::Variable(_)) => false,
    })
}

fn predicate(atom: &Atom) -> Option<Symbol> {
    match atom {
        Atom::Predicate(predicate, _) => Some(*predicate),
        Atom::Equality(_) => None,
    }
}

/// An atom up to the symmetry of equality.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Predicate(Symbol, &'a [Term]),
    Equality(&'a Term, &'a Term),
}

impl<'a> Key<'a> {
    fn equality(left: &'a Term, right: &'a Term) -> Self {
        if left <= right { Self::Equality(left, right) } else { Self::Equality(right, left) }
    }
}

fn literal_set(clause: &[Literal]) -> BTreeSet<(Key<'_>, bool)> {
    let key = |atom| match atom {
        &Atom::Predicate(predicate, ref arguments) => Key::Predicate(predicate, arguments),
        Atom::Equality(sides) => Key::equality(&sides[0], &sides[1]),
    };
    clause.iter().map(|literal| (key(&literal.atom), literal.positive)).collect()
}

/// Whether the conclusion holds the parents' literals, but for one of each, and those two clash.
fn is_resolvent(left: &[Literal], right: &[Literal], conclusion: &[Literal]) -> bool {
    let [mut left, mut right, conclusion] = [left, right, conclusion].map(literal_set);
    let Some(&(pivot, sign)) = left.difference(&conclusion).next() else { return false };
    left.remove(&(pivot, sign))
        && right.remove(&(pivot, !sign))
        && left.union(&right).eq(&conclusion)
}

/// Whether the one positive literal follows from the negative ones' atoms by a single use of
/// reflexivity, transitivity or congruence.
fn is_equality_axiom(clause: &[Literal]) -> bool {
    let (positive, negative): (Vec<_>, Vec<_>) =
        literal_set(clause).into_iter().partition(|&(_, positive)| positive);
    let [(conclusion, _)] = positive[..] else { return false };
    let equal = |s, t| s == t || negative.binary_search(&(Key::equality(s, t), false)).is_ok();
    let all_equal = |s, t| std::iter::zip(s, t).all(|(s, t)| equal(s, t));
    match conclusion {
        Key::Predicate(p, t) => negative
            .iter()
            .any(|&(atom, _)| matches!(atom, Key::Predicate(q, s) if p == q && all_equal(s, t))),
        Key::Equality(s, t) if s == t => true,
        Key::Equality(Term::Application(f, s), Term::Application(g, t))
            if f == g && all_equal(s, t) =>
        {
            true
        }
        Key::Equality(s, t) => {
            let mut sides = clause.iter().flat_map(|literal| literal.atom.arguments());
            sides.any(|middle| equal(s, middle) && equal(middle, t))
        }
    }
}
