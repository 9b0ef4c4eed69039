//! Verifies a proof or a model that was saved as text.

mod structure;
#[cfg(test)]
mod tests;

use super::model::describe_failure;
use super::oracle::oracle;
use crate::check::{
    Failure, TranslationFailure, Verified, check, check_encoding, check_model, check_structure,
    check_translation, is_expansion,
};
use crate::logic::stack::with_room;
use crate::logic::{Cancel, Formula, Problem, Role, Status, lambda};
use crate::syntax::{
    HigherProof, InputError, Saved, SavedProof, SavedTranslation, first_block, printable,
    read_higher_proof, read_saved, saved_translation, stated_encoding,
};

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
    if let Some(higher) = &problem.higher {
        return with_room(|| {
            let saved = read_higher_proof(higher, name, saved)?;
            if saved.lines.is_empty()
                || saved.lines.iter().any(|it| it.role != Role::Interpretation)
            {
                return check_higher_order(higher, saved).map(|()| problem.status_if_refuted());
            }
            let structure = structure::rebuild(higher, saved).map_err(Rejection::BadModel)?;
            check_structure(problem, structure, u64::MAX, &Cancel::default())
                .map_err(|failure| Rejection::BadModel(describe_failure(problem, &failure)))?;
            Ok(problem.status_if_satisfied())
        });
    }
    let Some(source) = &problem.source else { return check_first_order(problem, name, saved) };
    let block = first_block(saved);
    with_room(|| {
        let stated = stated_encoding(source, name, block.as_bytes())?;
        let encoded = stated.as_ref().unwrap_or(problem);
        check_encoding(encoded).map_err(|(name, reason)| Rejection::BadStep {
            name: printable(name),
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
            Saved::Proof(proof) => check_proof(problem, proof).map(|_| problem.status_if_refuted()),
            Saved::Model(model) => {
                let cancel = &Cancel::default();
                check_model(
                    problem,
                    model.map_err(Rejection::BadModel)?,
                    &|it| oracle(it, ORACLE_STEPS, cancel),
                    cancel,
                )
                .map_err(|failure| Rejection::BadModel(describe_failure(problem, &failure)))?;
                Ok(problem.status_if_satisfied())
            }
        }
    })
}

fn check_higher_order(problem: &lambda::Problem, saved: HigherProof) -> Result<(), Rejection> {
    let bad_step = |name: &str, reason: &str| Rejection::BadStep {
        name: printable(name),
        reason: reason.into(),
    };
    let SavedTranslation { derivation, names, first_order, refutation } =
        saved_translation(problem, saved).map_err(|(name, reason)| bad_step(&name, reason))?;
    if let Some(last) = names.last().filter(|_| refutation.names.is_empty()) {
        return Err(bad_step(last, "it is the last step, but not the empty clause"));
    }
    let refutation = check_proof(&first_order, refutation)?;
    match check_translation(problem, derivation, &first_order, &refutation, &Cancel::default()) {
        Ok(_) => Ok(()),
        Err(TranslationFailure::BadStep { index, reason }) => {
            Err(bad_step(&names[index.min(names.len() - 1)], reason))
        }
        Err(TranslationFailure::Cancelled) => unreachable!("nothing cancels it"),
    }
}

fn check_proof(problem: &Problem, proof: SavedProof) -> Result<Verified, Rejection> {
    let SavedProof { derivation, names, fault } = proof;
    let (last, read) =
        (names.len().checked_sub(1).ok_or(Rejection::Empty)?, derivation.steps.len());
    // A step that is malformed is not the first to fail until those before it are verified.
    let (index, reason) = match (check(problem, derivation, &Cancel::default()), fault) {
        (Err(Failure::BadStep { index, reason, .. }), _) => (index, reason),
        (_, Some(fault)) => (read, fault),
        (Err(_), None) => (last, "it is the last step, but not the empty clause"),
        (Ok(verified), None) => return Ok(verified),
    };
    let name = printable(&names[index]);
    Err(Rejection::BadStep { name, reason: reason.into() })
}
