//! From a refutation to a checked proof.

#[cfg(test)]
pub mod tests;

use std::fmt::Display;

use crate::check::{Failure, Verified, check};
use crate::derive::{Graph, Refutation};
use crate::logic::{Cancel, Cancelled, Derivation, Inference, Problem};
use crate::portfolio::Refusal;
use crate::preprocess::clausify::Clausification;
use crate::syntax::{Listing, Print};

/// A refutation of a problem, every step of which has been verified.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(super) verified: Verified,
    pub(super) listing: Listing,
    answers: Option<String>,
}

impl Proof {
    pub(super) fn new(
        problem: &Problem,
        clausification: &Clausification,
        refutation: &Refutation,
        cancel: &Cancel,
    ) -> Result<Self, Refusal> {
        let (derivation, answers) = elaborate(problem, clausification, refutation, cancel)
            .map_err(|Cancelled| Refusal::Cancelled)?;
        let (listing, signature) =
            (Listing::new(problem, &derivation), derivation.signature.clone());
        match check(problem, derivation, cancel) {
            Ok(verified) => Ok(Self { verified, listing, answers }),
            Err(Failure::Cancelled) => Err(Refusal::Cancelled),
            Err(Failure::Unfinished) => Err(Refusal::Flawed("it does not end in `$false`".into())),
            Err(Failure::Retyped) => Err(Refusal::Flawed("it changes a symbol's type".into())),
            Err(Failure::BadStep { statement, reason, .. }) => {
                Err(Refusal::Flawed(format!("{} fails: {reason}", statement.display(&signature))))
            }
        }
    }

    /// The whole derivation in TSTP syntax. Each formula is one line, ending in a newline.
    pub fn tstp(&self) -> impl Display + '_ {
        self.listing.all(self.verified.derivation())
    }

    /// Likewise, but only the input formulas that the proof uses.
    pub fn core(&self) -> impl Display + '_ {
        self.listing.core(self.verified.derivation())
    }

    /// The places in the problem of the input formulas that the proof uses.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = usize> {
        self.verified.derivation().steps.iter().filter_map(|step| match step.inference {
            Inference::Input(index) => Some(index),
            _ => None,
        })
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

/// The derivation, which is yet to be checked, and any answers.
pub(super) fn elaborate(
    problem: &Problem,
    clausification: &Clausification,
    refutation: &Refutation,
    cancel: &Cancel,
) -> Result<(Derivation, Option<String>), Cancelled> {
    let (start, inputs) = clausification.derive(problem, &refutation.inputs(), cancel)?;
    let mut graph = Graph::new(refutation, inputs, cancel)?;
    let answers = graph.answers(&|clause| clausification.answer_variables(clause));
    Ok((graph.spell(start, cancel)?, answers))
}
