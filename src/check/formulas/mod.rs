//! Verifies the steps from a problem's formulas to its clauses.
//!
//! Nothing here converts a formula the way the clausifier does. Each rule compares a conclusion
//! with its parents by a structural criterion that implies entailment, whoever wrote the proof.

mod canonical;
mod clause;
mod definition;
mod miniscope;
mod normal;
mod skolem;
#[cfg(test)]
mod tests;
mod theory;

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use fnv::{FnvHashMap, FnvHashSet};

use super::{Verdict, require};
use crate::logic::{
    Abbreviation, Atom, Formula, Inference, Meaning, Problem, Signature, Statement, Step, Symbol,
    Term, Transformation, Variable,
};
use canonical::{canonical, canonical_formula};
use normal::Normal;
pub use theory::is_expansion;

/// Checks the steps of one derivation, in order.
pub struct Checker<'a> {
    problem: &'a Problem,
    signature: &'a Signature,
    steps: &'a [Step],
    conjectures: Vec<usize>,
    abbreviations: FnvHashMap<Symbol, &'a Abbreviation>,
    /// The symbols of the first `noted` steps.
    seen: FnvHashSet<Symbol>,
    noted: usize,
    /// By step. One formula may be the parent of very many clauses.
    normal_forms: FnvHashMap<usize, clause::Parent<'a>>,
}

impl<'a> Checker<'a> {
    /// `signature` extends that of the problem.
    pub fn new(problem: &'a Problem, signature: &'a Signature, steps: &'a [Step]) -> Self {
        let conjectures = (0..problem.formulas.len())
            .filter(|&index| problem.formulas[index].role.is_to_be_proved())
            .collect();
        Self {
            problem,
            signature,
            steps,
            conjectures,
            abbreviations: problem.abbreviations.iter().map(|it| (it.symbol, it)).collect(),
            seen: FnvHashSet::default(),
            noted: 0,
            normal_forms: FnvHashMap::default(),
        }
    }

    /// What every step must meet.
    pub fn verify_parents(&self, index: usize) -> Verdict {
        let Step { inference, parents, .. } = &self.steps[index];
        require(parents.iter().all(|&at| at < index), "its parents do not all come before it")?;
        require(
            matches!(inference, Inference::Conjoin | Inference::Negate)
                || !parents.iter().any(|&parent| self.is_unproved(&self.steps[parent])),
            "it assumes a conjecture",
        )
    }

    /// Whether a step holds, given that all earlier ones do. It has passed [`Self::verify_parents`].
    pub fn verify(&mut self, index: usize) -> Verdict {
        let (step, signature) = (&self.steps[index], self.signature);
        let parents: Vec<&Step> = step.parents.iter().map(|&at| &self.steps[at]).collect();
        let conclusion = canonical(&step.statement, signature)?;
        require(
            !self.is_unproved(step) || matches!(step.statement, Statement::Formula(_)),
            "it states a conjecture as a clause",
        )?;
        let stated = |step: &Step| canonical(&step.statement, signature);
        match (&step.inference, &parents[..]) {
            (&Inference::Input(input), []) => {
                let input = self.problem.formulas.get(input).ok_or("it is not in the problem")?;
                let expected = canonical_formula(&input.formula, signature)?;
                let is_same = theory::is_expansion(&expected, &conclusion, &self.problem.signature);
                require(is_same, "it differs from the problem's formula")
            }
            (Inference::Axiom, []) => require(
                theory::is_axiom(&conclusion, &self.problem.signature) || self.is_law(&conclusion),
                "it is no law of the problem's symbols",
            ),
            (Inference::Transform(Transformation::Expand), [parent]) => require(
                theory::is_expansion(&stated(parent)?, &conclusion, &self.problem.signature),
                "it is not its parent with `$distinct` spelled out",
            ),
            (Inference::Conjoin, [_, _, ..]) => {
                require(self.are_the_conjectures(&parents), "its parents are not the conjectures")?;
                let conjuncts = parents.iter().copied().map(stated).collect::<Verdict<_>>()?;
                require(conclusion == Formula::And(conjuncts), "it is not their conjunction")
            }
            (Inference::Negate, [parent]) => {
                require(
                    parent.inference == Inference::Conjoin || self.are_the_conjectures(&parents),
                    "its parent is not the whole of what is to be proved",
                )?;
                let expected = Formula::Not(Box::new(stated(parent)?));
                require(conclusion == expected, "it is not the negation of its parent")
            }
            (&Inference::Define(predicate), []) => {
                self.require_new(predicate, index)?;
                definition::verify_definition(predicate, &conclusion)
            }
            (Inference::Skolemize(witnesses), [parent]) => {
                for (_, witness) in witnesses {
                    let Term::Application(function, _) = witness else {
                        return Err("its Skolem term is a variable");
                    };
                    self.require_new(*function, index)?;
                }
                let expected = skolem::replace(formula(parent)?, witnesses, signature)?;
                require(
                    conclusion == canonical_formula(&expected, signature)?,
                    "it is not its parent with the Skolem term in place",
                )
            }
            (Inference::Transform(Transformation::Fold), [parent, definitions @ ..]) => {
                let is_definition = |step: &&Step| matches!(step.inference, Inference::Define(_));
                require(definitions.iter().all(is_definition), "it folds what is no definition")?;
                let definitions = definitions.iter().copied().map(stated);
                let definitions = definitions.collect::<Verdict<Vec<_>>>()?;
                definition::verify_fold(&stated(parent)?, &definitions, &conclusion)
            }
            (Inference::Transform(Transformation::Normalize), [parent]) => require(
                Normal::new(&stated(parent)?)?.entails(&Normal::new(&conclusion)?),
                "it is no part of its parent's negation normal form",
            ),
            (Inference::Transform(Transformation::Miniscope), [parent]) => {
                miniscope::verify(&Normal::new(formula(parent)?)?, &Normal::new(formula(step)?)?)
            }
            (Inference::Transform(Transformation::Clausify), [_]) => {
                clause::verify(self.normal(step.parents[0])?, &Normal::new(&conclusion)?, signature)
            }
            _ => Err("it has the wrong number of parents for its rule"),
        }
    }

    /// Whether it is a law, or the definition, of a symbol that it mentions.
    fn is_law(&self, formula: &Formula) -> bool {
        let (mut symbols, mut signature) = (BTreeSet::new(), self.problem.signature.clone());
        formula.for_each_atom(&mut |atom| atom.for_each_symbol(&mut |it| _ = symbols.insert(it)));
        // Extensionality is a law of storing, but mentions only reading.
        let has_read = |&it: &Symbol| matches!(signature.meaning(it), Meaning::Store { read } if symbols.contains(&read));
        symbols.extend(Vec::from_iter(signature.symbols().filter(has_read)));
        let is_same =
            |law: Formula| canonical_formula(&law, &self.problem.signature).as_ref() == Ok(formula);
        let defined = symbols.iter().rev().filter_map(|symbol| self.abbreviations.get(symbol));
        defined.map(|it| it.definition()).any(is_same)
            || symbols.into_iter().flat_map(|symbol| signature.laws(symbol)).any(is_same)
    }

    fn normal(&mut self, index: usize) -> Verdict<&clause::Parent<'a>> {
        Ok(match self.normal_forms.entry(index) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(clause::Parent::new(Normal::new(formula(&self.steps[index])?)?))
            }
        })
    }

    fn is_unproved(&self, step: &Step) -> bool {
        match step.inference {
            Inference::Input(input) => self.conjectures.binary_search(&input).is_ok(),
            Inference::Conjoin => true,
            _ => false,
        }
    }

    fn are_the_conjectures(&self, steps: &[&Step]) -> bool {
        let expected = self.conjectures.iter().map(|&input| Inference::Input(input));
        steps.iter().map(|step| step.inference.clone()).eq(expected)
    }

    /// All but its form, which the chains verify, since they unfold it.
    pub fn verify_function_definition(&mut self, function: Symbol, index: usize) -> Verdict {
        canonical(&self.steps[index].statement, self.signature)?;
        self.require_new(function, index)
    }

    /// The symbol then counts as used.
    fn require_new(&mut self, symbol: Symbol, index: usize) -> Verdict {
        for step in &self.steps[self.noted..index] {
            let mut note = |used| _ = self.seen.insert(used);
            step.statement.for_each_atom(&mut |atom| atom.for_each_symbol(&mut note));
        }
        self.noted = index;
        let is_taken = symbol.index() < self.problem.signature.symbols().len()
            || self.signature.meaning(symbol) != Meaning::Free;
        require(!is_taken && self.seen.insert(symbol), "its new symbol is already in use")
    }
}

fn formula(step: &Step) -> Verdict<&Formula> {
    match &step.statement {
        Statement::Formula(formula) => Ok(formula),
        Statement::Clause(_) => Err("its rule works on formulas, not on clauses"),
    }
}

/// Whether two well-sorted atoms differ only where `pattern` has a variable, and `accept` takes
/// each such variable with the term opposite it.
fn matches<'a>(
    pattern: &Atom,
    atom: &'a Atom,
    accept: &mut impl FnMut(Variable, &'a Term) -> bool,
) -> bool {
    fn all<'a>(
        patterns: &[Term],
        terms: &'a [Term],
        accept: &mut impl FnMut(Variable, &'a Term) -> bool,
    ) -> bool {
        patterns.iter().zip(terms).all(|pair| match pair {
            (Term::Variable(variable), term) => accept(*variable, term),
            (Term::Application(f, s), Term::Application(g, t)) => f == g && all(s, t, accept),
            (Term::Application(..), Term::Variable(_)) => false,
        })
    }
    let same_head = match (pattern, atom) {
        (Atom::Predicate(p, _), Atom::Predicate(q, _)) => p == q,
        (Atom::Equality(_), Atom::Equality(_)) => true,
        _ => false,
    };
    same_head && all(pattern.arguments(), atom.arguments(), accept)
}
