//! Proofs: making them from what a search found, verifying them, and writing them down.
//!
//! Besides the reader and `logic`, only [`kernel`] and [`clausal`] are trusted. They share no code
//! with the search or the clausifier.

mod answers;
mod certify;
mod clausal;
mod ground;
mod kernel;
mod labels;
mod names;
mod saved;
#[cfg(test)]
mod tests;
mod tstp;

use std::fmt::Display;

pub use certify::{Flaw, certify};
pub use saved::{Rejection, check_saved};
pub use tstp::clause_form;

use crate::logic::{Derivation, Problem, Signature};
use tstp::Listing;

/// A refutation of a problem, every step of which has been verified.
#[derive(Clone, Debug)]
pub struct Proof {
    listing: Listing,
    answers: Option<String>,
}

impl Proof {
    fn new(
        problem: &Problem,
        signature: Signature,
        derivation: Derivation,
        answers: Option<String>,
    ) -> Result<Self, Flaw> {
        kernel::verify_refutation(problem, &signature, &derivation).map_err(|bad| {
            let statement = tstp::text_of(&derivation.steps[bad.index].statement, &signature);
            Flaw::BadStep { statement, reason: bad.reason.into() }
        })?;
        Ok(Self { listing: Listing::new(problem, signature, derivation), answers })
    }

    /// The whole derivation in TSTP syntax. Each formula is one line, ending in a newline.
    pub fn tstp(&self) -> impl Display + '_ {
        self.listing.all()
    }

    /// Likewise, but only the input formulas that the proof uses.
    pub fn core(&self) -> impl Display + '_ {
        self.listing.inputs()
    }

    /// Each step's statement, its rule or the input formula's name, and its parents.
    pub(crate) fn outline(&self) -> impl Iterator<Item = (String, &str, &[usize])> {
        self.listing.outline()
    }

    /// Whether the proof needs the conjecture. If not, the premises contradict each other.
    pub fn uses_conjecture(&self) -> bool {
        self.listing.uses_conjecture()
    }

    /// For a question, the list of answer tuples in SZS syntax, such as `[[a,b]|_]`.
    pub fn answers(&self) -> Option<String> {
        self.answers.clone()
    }
}
