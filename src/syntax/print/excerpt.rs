//! Some of a problem's formulas, as a problem of their own.

use super::{Listing, TranslationListing};
use crate::logic::{Derivation, Inference, Problem, Statement, Step, lambda};

/// The formulas at these places, in this order, after the declarations that they need.
pub fn excerpt(problem: &Problem, inputs: &[usize]) -> String {
    if let Some(problem) = &problem.higher {
        let step = |&index: &usize| lambda::Step {
            formula: problem.formulas[index].formula,
            rule: lambda::Rule::Input(index),
            parents: Vec::new(),
        };
        let (bank, steps) = (problem.bank.clone(), inputs.iter().map(step).collect());
        let (sorts, symbols, encodings) = Default::default();
        let derivation = &lambda::Derivation { bank, steps, sorts, symbols, encodings };
        return TranslationListing { problem, derivation }.core().to_string();
    }
    let step = |&index: &usize| Step {
        statement: Statement::Formula(problem.formulas[index].formula.clone()),
        inference: Inference::Input(index),
        parents: Vec::new(),
    };
    let steps = inputs.iter().map(step).collect();
    let derivation = Derivation { signature: problem.signature.clone(), steps };
    Listing::new(problem, &derivation).core(&derivation).to_string()
}
