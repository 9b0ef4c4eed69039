//! Verifies a proof or a model that was saved as text.

#[cfg(test)]
mod tests;

use super::model::{explain, oracle};
use crate::check::{Failure, check, check_encoding, check_model, is_expansion};
use crate::logic::stack::with_room;
use crate::logic::{Cancel, Formula, Problem, Status};
use crate::syntax::{InputError, Saved, SavedProof, first_block, read_saved, stated_encoding};

/// For each quantified formula of a model that cannot be evaluated.
const ORACLE_STEPS: u64 = 1_000_000;

/// Why a saved proof or model is not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It is not well-typed TPTP.
    #[error(transparent)]
    Unreadable(#[from] InputError),
    /// It has no formulas.
    #[error("there is no proof or model to check")]
    Empty,
    /// A step does not hold, though all before it do.
    #[error("step {name} fails: {reason}")]
    BadStep {
        /// As the proof spells it.
        name: String,
        /// Why it was refused.
        reason: String,
    },
    /// It is an interpretation, but no model of the problem.
    #[error("the model fails: {0}")]
    BadModel(String),
    /// TPTP has no notation for the values of arrays.
    #[error("a model with arrays cannot be read back")]
    Arrays,
}

/// What `saved`, the contents of a file called `name`, establishes about the problem.
pub fn check_saved(problem: &Problem, name: &str, saved: &[u8]) -> Result<Status, Rejection> {
    let Some(source) = &problem.source else { return check_first_order(problem, name, saved) };
    let block = first_block(saved);
    with_room(|| {
        let stated = stated_encoding(source, name, block.as_bytes())?;
        let encoded = stated.as_ref().unwrap_or(problem);
        check_encoding(encoded).map_err(|(name, reason)| Rejection::BadStep {
            name: name.replace(char::is_control, " "),
            reason: reason.into(),
        })?;
        check_first_order(encoded, name, block.as_bytes())
    })
    .map_err(|rejection| match rejection {
        Rejection::Unreadable(_) if block.contains("$$constantly(") => Rejection::Arrays,
        other => other,
    })
}

fn check_first_order(problem: &Problem, name: &str, saved: &[u8]) -> Result<Status, Rejection> {
    with_room(|| {
        let may_state =
            |input: &Formula, leaf: &Formula| is_expansion(input, leaf, &problem.signature);
        match read_saved(problem, name, saved, &may_state)? {
            Saved::Proof(proof) => {
                check_proof(problem, proof).map(|()| problem.status_if_refuted())
            }
            Saved::Model(model) => {
                let cancel = &Cancel::default();
                check_model(
                    problem,
                    model.map_err(Rejection::BadModel)?,
                    &|it| oracle(it, ORACLE_STEPS, cancel),
                    cancel,
                )
                .map_err(|failure| Rejection::BadModel(explain(problem, &failure)))?;
                Ok(problem.status_if_satisfied())
            }
        }
    })
}

fn check_proof(problem: &Problem, proof: SavedProof) -> Result<(), Rejection> {
    let SavedProof { derivation, names, fault } = proof;
    let (last, read) =
        (names.len().checked_sub(1).ok_or(Rejection::Empty)?, derivation.steps.len());
    // A step that is malformed is not the first to fail until those before it are verified.
    let (index, reason) = match (check(problem, derivation, &Cancel::default()), fault) {
        (Err(Failure::BadStep { index, reason, .. }), _) => (index, reason),
        (_, Some(fault)) => (read, fault),
        (Err(_), None) => (last, "it is the last step, but not the empty clause"),
        (Ok(_), None) => return Ok(()),
    };
    let name = names[index].replace(char::is_control, " ");
    Err(Rejection::BadStep { name, reason: reason.into() })
}
