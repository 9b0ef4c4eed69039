//! From a refutation to a checked proof.

#[cfg(test)]
pub mod tests;

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::check::{
    Failure, TranslationFailure, Verified, VerifiedTranslation, check, check_translation,
};
use crate::derive::{Graph, Refutation};
use crate::explain::{self, Argument};
use crate::logic::{Cancel, Cancelled, Derivation, Inference, Problem, Step, Tuple, lambda};
use crate::portfolio::Refusal;
use crate::preprocess::clausify::Clausification;
use crate::syntax::{Listing, Print, TranslationListing};
use crate::translate::Translation;

/// A refutation of a problem, every step of which has been verified.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(super) verified: Verified,
    pub(super) listing: Listing,
    /// To a question. Of each, at least one tuple holds. The first is that of this derivation.
    pub(super) answers: Vec<Vec<Tuple>>,
    /// If the problem is higher-order, that and the steps from it to the formulas that are refuted.
    translation: Option<(Arc<lambda::Problem>, VerifiedTranslation)>,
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
        let answers = Vec::from_iter((!answers.is_empty()).then_some(answers));
        match check(problem, derivation, cancel) {
            Ok(verified) => Ok(Self { verified, listing, answers, translation: None }),
            Err(Failure::Cancelled) => Err(Refusal::Cancelled),
            Err(Failure::Unfinished) => Err(Refusal::Flawed("it does not end in `$false`".into())),
            Err(Failure::Retyped) => Err(Refusal::Flawed("it changes a symbol's type".into())),
            Err(Failure::BadStep { statement, reason, .. }) => {
                Err(Refusal::Flawed(format!("{} fails: {reason}", statement.display(&signature))))
            }
        }
    }

    /// Turns a proof of a translation into one of the problem that it translates.
    pub(super) fn of_translation(
        self,
        problem: &Arc<lambda::Problem>,
        translation: &Translation,
        cancel: &Cancel,
    ) -> Result<Self, Refusal> {
        let derivation = translation.elaborate(self.verified.derivation());
        match check_translation(problem, derivation, &translation.problem, &self.verified, cancel) {
            Ok(verified) => Ok(Self { translation: Some((problem.clone(), verified)), ..self }),
            Err(TranslationFailure::Cancelled) => Err(Refusal::Cancelled),
            Err(TranslationFailure::BadStep { index, reason }) => {
                Err(Refusal::Flawed(format!("step {index} of the translation fails: {reason}")))
            }
        }
    }

    fn translation(&self) -> Option<TranslationListing<'_>> {
        let (problem, verified) = self.translation.as_ref()?;
        Some(TranslationListing { problem, derivation: verified.derivation() })
    }

    /// The whole derivation in TSTP syntax. Each formula is one line, ending in a newline.
    pub fn tstp(&self) -> impl Display + '_ {
        let refutation = self.verified.derivation();
        fmt::from_fn(move |out| match self.translation() {
            Some(translation) => translation.all(refutation).fmt(out),
            None => self.listing.all(refutation).fmt(out),
        })
    }

    /// Likewise, but only the input formulas that the proof uses.
    pub fn core(&self) -> impl Display + '_ {
        fmt::from_fn(|out| match self.translation() {
            Some(translation) => translation.core().fmt(out),
            None => self.listing.core(self.verified.derivation()).fmt(out),
        })
    }

    /// The proof as a mathematician would write it.
    pub fn text(&self) -> impl Display + use<> {
        self.argument()
    }

    /// The steps of [that text](Self::text), of which the last is the conclusion.
    pub fn steps(&self) -> Vec<explain::Step> {
        self.argument().steps
    }

    pub(crate) fn argument(&self) -> Argument {
        Argument::new(&self.listing, self.verified.derivation(), self.translation())
    }

    /// The places in the problem of the input formulas that the proof uses.
    pub(crate) fn inputs(&self) -> Vec<usize> {
        if let Some(TranslationListing { derivation, .. }) = self.translation() {
            let input = |it: &lambda::Step| {
                if let lambda::Rule::Input(index) = it.rule { Some(index) } else { None }
            };
            return derivation.steps.iter().filter_map(input).collect();
        }
        let input = |step: &Step| {
            if let Inference::Input(index) = step.inference { Some(index) } else { None }
        };
        self.verified.derivation().steps.iter().filter_map(input).collect()
    }

    /// Whether the proof needs the conjecture. If not, the premises contradict each other.
    pub fn uses_conjecture(&self) -> bool {
        let negates = |it: TranslationListing| {
            it.derivation.steps.iter().any(|it| it.rule == lambda::Rule::Negate)
        };
        self.translation().map_or(self.listing.uses_conjecture(), negates)
    }

    /// For a question, the list of answer tuples in SZS syntax, such as `[[a,b]|_]`.
    pub fn answers(&self) -> Option<String> {
        let answer = |tuples: &Vec<Tuple>| match Vec::from_iter(tuples.iter().map(|it| &*it.text))[..]
        {
            [tuple] => tuple.into(),
            ref tuples => format!("({})", tuples.join("|")),
        };
        let answers = Vec::<String>::from_iter(self.answers.iter().map(answer));
        (!answers.is_empty()).then(|| format!("[{}|_]", answers.join(",")))
    }
}

/// The derivation, which is yet to be checked, and any answers.
pub(super) fn elaborate(
    problem: &Problem,
    clausification: &Clausification,
    refutation: &Refutation,
    cancel: &Cancel,
) -> Result<(Derivation, Vec<Tuple>), Cancelled> {
    let (start, inputs) = clausification.derive(problem, &refutation.inputs(), cancel)?;
    let mut graph = Graph::new(refutation, inputs, cancel)?;
    let answers = graph.answers(
        &|clause| clausification.answer_variables(clause),
        problem.signature.symbols().len(),
    );
    Ok((graph.spell(start, cancel)?, answers))
}
