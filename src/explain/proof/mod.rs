//! A derivation as an argument: what is given, numbered lemmas, and the working behind each.

mod chain;
mod closure;
mod laws;
mod layout;
mod translation;
mod witnesses;
mod writer;

use crate::logic::Derivation;
use crate::logic::stack::with_room;
use crate::syntax::{Listing, TranslationListing};

pub struct Argument {
    /// What is given and what is to be proved come first.
    pub steps: Vec<Step>,
    /// Sentences that explain the signs.
    legend: Vec<String>,
}

/// One statement of a proof, as its text has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// That of an input formula, or one such as `Lemma 3`.
    pub name: String,
    /// In mathematical notation. A free variable is universal.
    pub statement: String,
    /// The places of the earlier steps that it follows from.
    pub premises: Vec<usize>,
    kind: Kind,
    /// The names of the premises, and of any theories.
    reasons: Vec<String>,
    working: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Given,
    Goal,
    /// That the goal is false.
    Supposition,
    /// A choice of witnesses, a definition or a lemma.
    Numbered,
    Conclusion,
}

#[derive(Clone, Debug)]
struct Line {
    /// The first term of a calculation, before which later lines are blank.
    margin: String,
    text: String,
    reasons: Vec<String>,
}

impl Argument {
    pub fn new(
        listing: &Listing,
        refutation: &Derivation,
        translation: Option<TranslationListing>,
    ) -> Self {
        with_room(|| writer::write(listing, refutation, translation))
    }
}
