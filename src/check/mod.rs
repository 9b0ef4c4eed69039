//! The trusted checker: decides whether a derivation refutes a problem, one step at a time.
//!
//! It uses nothing but `logic`, which holds the data and says what the theories mean. [`chain`]
//! verifies the steps between clauses, and [`formulas`] those that lead to the first clauses.
//! [`model`] decides whether an interpretation is a model. For a higher-order problem, [`kernel`]
//! verifies that first-order formulas follow from it, and [`structure`] evaluates it.

mod arithmetic;
mod chain;
mod congruence;
mod encoding;
mod formulas;
mod kernel;
mod model;
mod structure;
mod terms;
#[cfg(test)]
mod tests;

use crate::logic::{Cancel, Derivation, Inference, Problem, Statement, Symbol};
use chain::Chains;
pub use encoding::check_encoding;
pub use formulas::is_expansion;
pub use kernel::{TranslationFailure, VerifiedTranslation, check_translation};
pub use model::{Evaluator, Halt, ModelFailure, VerifiedModel, check_model};
pub use structure::{Evaluation, VerifiedStructure, check_structure};

/// The error says what is wrong with the step, which it calls "it".
type Verdict<T = ()> = Result<T, &'static str>;

/// A derivation that has passed [`check`], its only constructor.
#[derive(Clone, Debug)]
pub struct Verified(Derivation);

impl Verified {
    pub fn derivation(&self) -> &Derivation {
        &self.0
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    /// The first step that does not hold.
    BadStep {
        index: usize,
        statement: Statement,
        reason: &'static str,
    },
    /// Every step holds, but the last is not the empty clause.
    Unfinished,
    /// The derivation's signature does not extend the problem's.
    Retyped,
    Cancelled,
}

pub fn check(
    problem: &Problem,
    derivation: Derivation,
    cancel: &Cancel,
) -> Result<Verified, Failure> {
    let Derivation { signature, steps } = &derivation;
    let declared = &problem.signature;
    let keeps_type = |it: Symbol| {
        it.index() < signature.symbols().len()
            && (
                &signature[it].arguments,
                signature[it].result,
                signature[it].meaning,
                signature.value(it),
            ) == (
                &declared[it].arguments,
                declared[it].result,
                declared[it].meaning,
                declared.value(it),
            )
    };
    let keeps_kind = |it| declared.sort_kind(it) == signature.sort_kind(it);
    let has_sorts = declared.sorts().len() <= signature.sorts().len();
    if !(has_sorts && declared.sorts().all(keeps_kind) && declared.symbols().all(keeps_type)) {
        return Err(Failure::Retyped);
    }
    let mut formulas = formulas::Checker::new(problem, signature, steps);
    let mut chains = Chains::new(problem, signature, steps);
    for (index, step) in steps.iter().enumerate() {
        cancel.check().map_err(|_| Failure::Cancelled)?;
        let verdict = formulas.verify_parents(index).and_then(|()| match step.inference {
            Inference::Chain(ref substitutions) => chains.verify(index, substitutions),
            Inference::Arithmetic(ref weights) => chains.verify_arithmetic(index, weights),
            Inference::Define(symbol) if signature[symbol].result.is_some() => {
                formulas.verify_function_definition(symbol, index)?;
                chains.define(symbol, index)
            }
            _ => formulas.verify(index),
        });
        let bad = |reason| Failure::BadStep { index, statement: step.statement.clone(), reason };
        verdict.map_err(bad)?;
    }
    // A conjecture is never stated as a clause.
    match steps.last().map(|step| &step.statement) {
        Some(Statement::Clause(literals)) if literals.is_empty() => Ok(Verified(derivation)),
        _ => Err(Failure::Unfinished),
    }
}

const ILL_SORTED: &str = "it is not well sorted";

fn require(condition: bool, reason: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(reason) }
}
