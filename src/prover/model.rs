//! From an engine's interpretation to a checked model.

use std::fmt::Display;

use super::proof::elaborate;
use crate::check::{ModelFailure, VerifiedModel, check_model};
use crate::logic::{Cancel, Derivation, Interpretation, Problem, Signature};
use crate::portfolio::{self, Finding, Found, Refusal, Schedule, Settings, Verdict};
use crate::preprocess::{Faithfulness, Prepared};
use crate::syntax;

/// The oracle may take as many steps as the search has, and these.
const LEAST_ORACLE_STEPS: u64 = 50;

/// An interpretation in which the premises have been found true, and any conjecture false.
#[derive(Clone, Debug)]
pub struct Model {
    verified: VerifiedModel,
    signature: Signature,
    has_individuals: bool,
    /// How many symbols the problem has before its abbreviations.
    pub(super) source_symbols: usize,
}

impl Model {
    /// `interpretation` is a model of the prepared clauses, which has taken `steps` to find.
    pub(super) fn new(
        problem: &Problem,
        prepared: &Prepared,
        mut interpretation: Interpretation,
        steps: u64,
        cancel: &Cancel,
    ) -> Result<Self, Refusal> {
        if !prepared.restore(&mut interpretation) {
            return Err(Refusal::Unfaithful);
        }
        match check_model(
            problem,
            interpretation,
            &|it| oracle(it, LEAST_ORACLE_STEPS + steps, cancel),
            cancel,
        ) {
            Ok(verified) => Ok(Self {
                verified,
                signature: problem.signature.clone(),
                has_individuals: problem.has_individuals(),
                source_symbols: problem.signature.symbols().len() - problem.abbreviations.len(),
            }),
            Err(ModelFailure::Cancelled) => Err(Refusal::Cancelled),
            Err(failure) if prepared.faithfulness != Faithfulness::Exact => {
                log::debug!("a candidate model fails: {}", explain(problem, &failure));
                Err(Refusal::Unfaithful)
            }
            Err(failure) => Err(Refusal::Flawed(explain(problem, &failure))),
        }
    }

    pub(crate) fn interpretation(&self) -> &Interpretation {
        self.verified.interpretation()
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

/// Proves what the checker cannot evaluate.
pub(super) fn oracle(problem: &Problem, steps: u64, cancel: &Cancel) -> Option<Derivation> {
    let (settings, schedule) = (
        Settings {
            cores: 1,
            max_steps: Some(steps),
            cancel: cancel.clone(),
            ..Settings::default()
        },
        Schedule::alone("ground".parse().ok()?, 1),
    );
    let elaborate = |found: Found, cancel: &Cancel| match found.finding {
        Finding::Refutation(it) => {
            elaborate(problem, &found.prepared.source.clausification, &it, cancel)
                .map(|it| it.0)
                .map_err(|_| Refusal::Cancelled)
        }
        Finding::Model(_) => Err(Refusal::Unfaithful),
    };
    let Verdict::Checked(_, derivation) =
        portfolio::run(problem, schedule, &settings, &elaborate).0
    else {
        return None;
    };
    Some(derivation)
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
        ModelFailure::Undecided => {
            "a quantifier over infinitely many values could not be decided in it".into()
        }
        ModelFailure::Cancelled => "its check was cancelled".into(),
    }
}
