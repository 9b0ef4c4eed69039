//! A problem as the user stated it.

use std::sync::Arc;

use super::{Formula, Signature, Sort, Status};

/// Named first-order formulas over one signature.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub(crate) signature: Signature,
    pub(crate) formulas: Vec<InputFormula>,
    /// Whether some symbol means more than the formulas say, so that a model of them is no model
    /// of the problem.
    pub(crate) is_approximate: bool,
    /// Whether that is so because of a subrole, which no formula shows.
    pub(crate) has_unknown_subrole: bool,
}

#[derive(Clone, Debug)]
pub struct InputFormula {
    /// Spelled exactly as in the input.
    pub name: String,
    pub role: Role,
    /// Closed and well sorted. Its binders have distinct variables, numbered from 0.
    pub formula: Formula,
    pub wording: Wording,
}

/// How the user wrote a formula. A proof quotes it so.
#[derive(Clone, Debug)]
pub struct Wording {
    /// The path of the file that states it.
    pub file: Arc<str>,
    /// The keyword of its statement, such as `fof`.
    pub language: &'static str,
    pub text: Box<str>,
    /// The name of each variable, by index, with spaces between.
    pub variables: Box<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Assumed. Holds the role as TPTP spells it: `axiom`, `hypothesis`, `lemma` and so on.
    Premise(&'static str),
    NegatedConjecture,
    Conjecture,
    /// A conjecture whose outer existential bindings are wanted.
    Question,
    /// Describes a model, and is no part of a problem.
    Interpretation,
}

impl Role {
    pub fn is_to_be_proved(self) -> bool {
        matches!(self, Self::Conjecture | Self::Question)
    }
}

impl Problem {
    pub(crate) fn has_conjecture(&self) -> bool {
        self.formulas.iter().any(|input| input.role.is_to_be_proved())
    }

    /// Whether any symbol or variable has the sort `$i`.
    pub(crate) fn has_individuals(&self) -> bool {
        let signature = &self.signature;
        let mut sorts = signature
            .symbols()
            .flat_map(|it| signature[it].arguments.iter().chain(&signature[it].result));
        let mut found = sorts.any(|&sort| sort == Sort::INDIVIDUAL);
        for input in &self.formulas {
            input.formula.for_each_atom(&mut |atom| {
                atom.for_each_variable(&mut |variable| found |= variable.sort == Sort::INDIVIDUAL);
            });
        }
        found
    }

    pub(crate) fn status_if_refuted(&self) -> Status {
        if self.has_conjecture() { Status::Theorem } else { Status::Unsatisfiable }
    }

    pub(crate) fn status_if_satisfied(&self) -> Status {
        if self.has_conjecture() { Status::CounterSatisfiable } else { Status::Satisfiable }
    }
}
