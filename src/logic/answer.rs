//! The values that a proof finds for the variables of a question.

use super::{Number, Symbol};

/// A value, as far as the problem's own symbols spell it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Any,
    Application(Symbol, Box<[Pattern]>),
    Number(Number),
    /// Any number but these.
    NumberBesides(Vec<Number>),
}

impl Pattern {
    pub fn size(&self) -> usize {
        match self {
            Self::Application(_, arguments) => 1 + arguments.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }
}

/// One pattern for each variable, and all of them in TPTP syntax.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tuple {
    pub patterns: Vec<Pattern>,
    pub text: String,
}
