//! Verifies a proof that was saved as text.

#[cfg(test)]
mod tests;

use crate::check::{Failure, check, is_expansion};
use crate::logic::stack::with_room;
use crate::logic::{Cancel, Formula, Problem};
use crate::syntax::{InputError, SavedProof, read_saved};

/// Why a saved proof is not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It is not well-typed TPTP.
    #[error(transparent)]
    Unreadable(#[from] InputError),
    /// It has no formulas.
    #[error("there is no proof to check")]
    Empty,
    /// A step does not hold, though all before it do.
    #[error("step {name} fails: {reason}")]
    BadStep {
        /// As the proof spells it.
        name: String,
        /// Why it was refused.
        reason: String,
    },
}

/// Checks that `proof`, the contents of a file called `name`, refutes the problem.
pub fn check_saved(problem: &Problem, name: &str, proof: &[u8]) -> Result<(), Rejection> {
    with_room(|| {
        let may_state =
            |input: &Formula, leaf: &Formula| is_expansion(input, leaf, &problem.signature);
        let SavedProof { derivation, names, fault } = read_saved(problem, name, proof, &may_state)?;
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
    })
}
