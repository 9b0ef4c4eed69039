//! From a higher-order problem to a first-order one, whose refutation refutes it.
//!
//! Nothing here is trusted. Each stage derives its lemmas by the rules of the checker's kernel, and
//! the last writes them in first-order symbols that stand for higher-order terms.

mod classes;
mod decode;
mod elaborate;
mod encode;
mod guesses;
mod induction;
mod instantiate;
mod lemmas;
mod matching;
mod monomorphize;
mod select;
mod split;
#[cfg(test)]
mod tests;
mod unfold;

use crate::logic::lambda;
use crate::logic::{Cancel, Cancelled, Problem};
use encode::Dictionary;
use lemmas::Log;

/// The choices that shape a translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choices {
    /// How many premises to choose by their symbols, if not all.
    pub facts: Option<usize>,
    /// How many more to keep because they come first.
    pub leading: u64,
    /// How many instances of types there may be, beyond one for each premise.
    pub types: u64,
    /// How often the instances of types supply symbols for further ones.
    pub rounds: u8,
    pub definitions: Definitions,
    /// How many instances of rules of induction may be made for the goal.
    pub inductions: u64,
    /// How many instances may come from matching the λ-terms of a premise.
    pub matches: u64,
    /// How many instances may have a guess in place of a function or predicate variable.
    pub guesses: u64,
    pub lambdas: Lambdas,
    pub arity: Arity,
    pub extensionality: Extensionality,
    /// Whether each function that a variable could stand for gets a term, even if none is written.
    pub bridges: bool,
    /// Whether quantified formulas that have the same shape get one name.
    pub sharing: bool,
}

impl Choices {
    pub const DEFAULT: Self = Self {
        facts: None,
        leading: 0,
        types: 200,
        rounds: 3,
        inductions: 0,
        matches: 0,
        definitions: Definitions::Stated,
        guesses: 0,
        lambdas: Lambdas::Parameters,
        arity: Arity::Full,
        extensionality: Extensionality::Pairs,
        bridges: false,
        sharing: false,
    };
}

impl Default for Choices {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Which definitions are unfolded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definitions {
    None,
    /// Of the next, those that are formulas or take a function or a formula.
    Higher,
    /// Those with the role `definition`.
    Stated,
    /// Any premise that has the form of one.
    All,
}

/// What the symbol for a λ-term takes as arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lambdas {
    /// Its free variables.
    Lifted,
    /// Its greatest subterms without a bound variable, so that its instances share the symbol.
    Parameters,
    /// A function for each operand of its body, so that the symbol depends only on that one's head.
    Combinators,
}

/// How many arguments a symbol takes directly. Any others go through an application symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// All. A partial application has a symbol of its own.
    Full,
    /// The fewest that it ever has.
    Least,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extensionality {
    /// Only for the equations that are written.
    Equations,
    /// Also for a function in the goal and each other that is the same argument of the same symbol.
    Pairs,
    /// Also for all functions of each type that is an argument's.
    Axioms,
}

/// A first-order problem, and the means to trace it back.
pub struct Translation {
    pub problem: Problem,
    log: Log,
    dictionary: Dictionary,
}

impl Translation {
    /// The constants that were unfolded, each with its body.
    pub fn definitions(&self) -> (&lambda::Bank, &[(lambda::Term, lambda::Term)]) {
        (&self.log.bank, &self.log.definitions)
    }
}

pub fn translate(
    problem: &lambda::Problem,
    choices: Choices,
    cancel: &Cancel,
) -> Result<Translation, Cancelled> {
    let (mut log, mut lemmas) = Log::new(problem, cancel)?;
    let classes = classes::Classes::take_rules(&log.bank, &mut lemmas);
    if let Some(count) = choices.facts {
        select::select(&log.bank, &mut lemmas, choices.leading as usize, count);
    }
    lemmas = monomorphize::monomorphize(
        &mut log,
        lemmas,
        classes,
        problem.is_curried(),
        choices,
        cancel,
    )?;
    let mut goals = Vec::new();
    lemmas = split::split(&mut log, lemmas, &mut goals, cancel)?;
    if choices.definitions != Definitions::None {
        lemmas = unfold::unfold(&mut log, lemmas, &mut goals, choices.definitions, cancel)?;
        lemmas = split::split(&mut log, lemmas, &mut goals, cancel)?;
    }
    induction::add_inductions(&mut log, &mut lemmas, choices.inductions, cancel)?;
    matching::add_matches(&mut log, &mut lemmas, choices.matches, cancel)?;
    instantiate::add_guesses(&mut log, &mut lemmas, &goals, choices.guesses, cancel)?;
    let (problem, dictionary) = encode::encode(&mut log.bank, &lemmas, choices, cancel)?;
    Ok(Translation { problem, log, dictionary })
}

/// The indices of at least `count` of the problem's formulas, if it has so many, most relevant first.
pub fn relevant_formulas(problem: &lambda::Problem, count: usize) -> Vec<usize> {
    let (log, lemmas) = Log::new(problem, &Cancel::default()).expect("nothing cancels it");
    let kept = select::relevant(&log.bank, &lemmas, count / 2, count - count / 2);
    let steps =
        kept.unwrap_or_else(|| (0..lemmas.len()).collect()).into_iter().map(|it| lemmas[it].step);
    steps.filter(|&it| it < problem.formulas.len()).collect()
}
