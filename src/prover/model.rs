//! From an engine's interpretation to a checked model.

use std::fmt::Display;

use crate::check::{ModelFailure, VerifiedModel, check_model};
use crate::logic::{Cancel, Interpretation, Problem, Signature};
use crate::portfolio::Refusal;
use crate::preprocess::{Faithfulness, Prepared};
use crate::syntax;

/// A finite interpretation in which the premises have been found true, and any conjecture false.
#[derive(Clone, Debug)]
pub struct Model {
    verified: VerifiedModel,
    signature: Signature,
    has_individuals: bool,
}

impl Model {
    /// `interpretation` is a model of the prepared clauses.
    pub(super) fn new(
        problem: &Problem,
        prepared: &Prepared,
        mut interpretation: Interpretation,
        cancel: &Cancel,
    ) -> Result<Self, Refusal> {
        if !prepared.restore(&mut interpretation) {
            return Err(Refusal::Unfaithful);
        }
        match check_model(problem, interpretation, cancel) {
            Ok(verified) => Ok(Self {
                verified,
                signature: problem.signature.clone(),
                has_individuals: problem.has_individuals(),
            }),
            Err(ModelFailure::Cancelled) => Err(Refusal::Cancelled),
            Err(_) if prepared.faithfulness != Faithfulness::Exact => Err(Refusal::Unfaithful),
            Err(failure) => Err(Refusal::Flawed(explain(problem, &failure))),
        }
    }

    /// The model in the TPTP's `interpretation` format, after any type declarations.
    pub fn tptp(&self) -> impl Display + '_ {
        syntax::interpretation(
            self.verified.interpretation(),
            &self.signature,
            self.has_individuals,
        )
    }
}

pub(super) fn explain(problem: &Problem, failure: &ModelFailure) -> String {
    let name = |index: usize| problem.formulas[index].name.replace(char::is_control, " ");
    match *failure {
        ModelFailure::Malformed(reason) => reason.into(),
        ModelFailure::FalsePremise(index) => format!("the formula {} is false in it", name(index)),
        ModelFailure::TrueConjectures => {
            let goals = (0..problem.formulas.len())
                .filter(|&it| problem.formulas[it].role.is_to_be_proved());
            match &goals.map(name).collect::<Vec<_>>()[..] {
                [only] => format!("the conjecture {only} is true in it"),
                _ => "every conjecture is true in it".into(),
            }
        }
        ModelFailure::Cancelled => "its check was cancelled".into(),
    }
}
