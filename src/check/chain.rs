//! The one rule for clauses: reverse unit propagation, modulo equality.
//!
//! Take the conclusion to be false. In the instance of each parent in turn, all literals but one
//! must then be refuted, and that one is assumed. The step holds once the assumptions contradict.
//! Resolution, factoring, paramodulation, rewriting and their chains are all of this form.

use fnv::FnvHashMap;

use super::arithmetic::Arithmetic;
use super::congruence::Closure;
use super::terms::{Head, Id, Images, Terms};
use super::{Verdict, require};
use crate::logic::{
    Atom, Meaning, Number, Problem, Signature, Statement, Step, Substitution, Symbol, Term,
};

type Clause = Vec<(bool, Id)>;

pub struct Chains<'a> {
    problem: &'a Problem,
    steps: &'a [Step],
    terms: Terms<'a>,
    arithmetic: Arithmetic<'a>,
    /// By step.
    clauses: FnvHashMap<usize, Clause>,
}

impl<'a> Chains<'a> {
    pub fn new(problem: &'a Problem, signature: &'a Signature, steps: &'a [Step]) -> Self {
        Self {
            problem,
            steps,
            terms: Terms::new(signature),
            arithmetic: Arithmetic::new(signature),
            clauses: FnvHashMap::default(),
        }
    }

    pub fn verify(&mut self, index: usize, substitutions: &[Substitution]) -> Verdict {
        let parents = &self.steps[index].parents;
        require(parents.len() == substitutions.len(), "it lacks a substitution for a parent")?;
        let conclusion = self.conclusion(index)?;
        let mut clauses =
            Vec::from_iter(conclusion.iter().map(|&(sign, atom)| vec![(!sign, atom)]));
        for (&parent, substitution) in parents.iter().zip(substitutions) {
            clauses.push(self.instance(parent, substitution)?);
        }

        // A definition is `t = t` by now, which adds nothing.
        let is_reflexive =
            |atom| matches!(self.terms.node(atom), (Head::Equality, sides) if sides[0] == sides[1]);
        clauses.retain(|clause| !clause.iter().any(|&(sign, atom)| sign && is_reflexive(atom)));
        let compares_terms = |&(_, atom): &(bool, Id)| match self.terms.node(atom).0 {
            Head::Symbol(predicate) => {
                self.problem.signature.meaning(predicate) == Meaning::Distinct
            }
            _ => true,
        };
        if propagates(&clauses) {
            return Ok(());
        }
        let sees_terms = clauses.iter().flatten().any(compares_terms);
        let mut closure = Closure::new(&self.problem.signature, sees_terms);
        let mut add = |&(sign, atom): &(bool, Id)| (sign, closure.add(atom, &self.terms));
        let clauses: Vec<Vec<_>> =
            clauses.iter().map(|clause| clause.iter().map(&mut add).collect()).collect();
        for mut open in clauses {
            open.retain(|&literal| !closure.refutes(literal));
            open.dedup();
            match open[..] {
                [] => return Ok(()),
                [forced] => _ = closure.assume(forced),
                _ => return Err("one of its parents leaves more than one literal open"),
            }
        }
        Err("it does not follow from these instances of its parents")
    }

    pub fn verify_arithmetic(&mut self, index: usize, weights: &[Number]) -> Verdict {
        let clause = self.conclusion(index)?;
        self.arithmetic.verify(&clause, weights, &self.terms)
    }

    /// A formula could bind one variable twice, which the rules for formulas do not expect.
    fn conclusion(&mut self, index: usize) -> Verdict<Clause> {
        require(matches!(self.steps[index].statement, Statement::Clause(_)), "it is not a clause")?;
        self.clause(index, "it is not a clause")
    }

    /// Verifies `! [X..] : function(X..) = t`, for a new function.
    pub fn define(&mut self, function: Symbol, index: usize) -> Verdict {
        if let Some([(true, Atom::Equality(sides))]) =
            self.steps[index].statement.as_clause().as_deref()
            && let [Term::Application(head, parameters), body] = &**sides
            && *head == function
        {
            return self.terms.define(function, parameters, body);
        }
        Err("it is not of the form `! [X..] : f(X..) = t` for its new symbol")
    }

    fn instance(&mut self, parent: usize, substitution: &Substitution) -> Verdict<Clause> {
        let mut clause = self.clause(parent, "one of its parents is not a clause")?;
        let mut images = Images::default();
        for (variable, value) in substitution {
            images.insert(self.terms.variable(*variable), self.terms.term(value, variable.sort)?);
        }
        clause.iter_mut().for_each(|(_, atom)| *atom = self.terms.instantiate(*atom, &mut images));
        Ok(clause)
    }

    fn clause(&mut self, index: usize, if_none: &'static str) -> Verdict<Clause> {
        if !self.clauses.contains_key(&index) {
            let literals = self.steps[index].statement.as_clause().ok_or(if_none)?;
            let add = |(sign, atom)| Ok((sign, self.terms.atom(atom)?));
            let clause = literals.into_iter().map(add).collect::<Verdict<_>>()?;
            self.clauses.insert(index, clause);
        }
        Ok(self.clauses[&index].clone())
    }
}

/// Whether the chain holds without the laws of equality, which is much quicker to see.
fn propagates(clauses: &[Clause]) -> bool {
    let mut assumed = rustc_hash::FxHashSet::default();
    for clause in clauses {
        let mut open = clause.iter().filter(|&&(sign, atom)| !assumed.contains(&(!sign, atom)));
        let Some(&forced) = open.next() else { return true };
        if open.any(|&other| other != forced) {
            return false;
        }
        assumed.insert(forced);
    }
    false
}
