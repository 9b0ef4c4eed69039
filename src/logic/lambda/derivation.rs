//! The steps from a higher-order problem to first-order formulas.

use super::{Bank, Constant, Term, Type};

/// Parents precede their children.
#[derive(Clone, Debug)]
pub struct Derivation {
    /// The problem's, extended.
    pub bank: Bank,
    pub steps: Vec<Step>,
    /// For each sort of the first-order problem, the type that it stands for.
    pub sorts: Vec<Type>,
    /// Likewise for each free symbol. One that no used formula mentions needs no constant.
    pub symbols: Vec<Option<Constant>>,
    /// The first-order formulas that the refutation uses.
    pub encodings: Vec<Encoding>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// Closed. Only an input formula or a negation may have type variables.
    pub formula: Term,
    pub rule: Rule,
    pub parents: Vec<usize>,
}

/// Formulas are compared up to conversion, which includes extensionality.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The problem's formula with this index.
    Input(usize),
    /// The negation of the conjunction of all the conjectures.
    Negate,
    /// The parent with these values for its type variables.
    Specialize(Vec<Type>),
    /// The parent, where `! [X..] : F` in a positive place has become `! [Y..] : (^ [X..] : F) @ t..`,
    /// or the dual. An equivalence on the way there has become two implications.
    Instantiate,
    /// The parent, which is `? [X..] : F` or `~ ! [X..] : F`, with new constants for the variables.
    Skolemize(Vec<Constant>),
    /// A conjunct of the parent, once negations are moved inwards.
    Split,
    /// The first parent, with the left side of each other, an equation, replaced by its right side.
    Convert,
    /// `c = t` for a new constant.
    Define(Constant),
}

/// A first-order formula which, read in the types and constants that it stands for, is a step's
/// formula or else a law of higher-order logic.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    /// Its index in the first-order problem.
    pub formula: usize,
    pub step: Option<usize>,
}
