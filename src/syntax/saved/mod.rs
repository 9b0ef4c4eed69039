//! Proofs and models that were saved as text.

mod encoding;
mod model;
mod proof;
mod translation;

pub use encoding::{first_block, stated_encoding};
pub use proof::SavedProof;
pub use translation::{SavedTranslation, read as saved_translation};

use super::read::{InputError, read_proof};
use crate::logic::{Formula, Interpretation, Problem, Role};

pub enum Saved {
    Proof(SavedProof),
    /// Or what is wrong with its text.
    Model(Result<Interpretation, String>),
}

/// `may_state` says whether a leaf that is not a copy of an input formula may stand for it.
pub fn read_saved(
    problem: &Problem,
    name: &str,
    bytes: &[u8],
    may_state: &dyn Fn(&Formula, &Formula) -> bool,
) -> Result<Saved, InputError> {
    let mut signature = problem.signature.clone();
    let lines = read_proof(name, bytes, &mut signature)?;
    if lines.is_empty() || lines.iter().any(|line| line.role != Role::Interpretation) {
        return Ok(Saved::Proof(proof::read(problem, signature, lines, may_state)));
    }
    let formulas: Vec<_> = lines.iter().map(|line| &line.formula).collect();
    Ok(Saved::Model(model::read(problem, &signature, &formulas)))
}
