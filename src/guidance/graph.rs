//! The network's input: one directed graph for a tableau and all of its legal actions.

/// All that the network knows of a node. The numbering is part of the weights and examples formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Symbol,
    Skolem,
    Definition,
    Variable,
    Application,
    Argument,
    Predicate,
    Equality,
    Negation,
    Lemma,
    Clause,
    Start,
    Reflexivity,
    Reduction,
    StrictExtension,
    LazyExtension,
    Rewrite,
    StrictParamodulation,
    LazyParamodulation,
}

impl Kind {
    pub const COUNT: usize = Self::LazyParamodulation as usize + 1;
}

/// A directed graph whose edges have no labels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// Each node's [`Kind`], as a number.
    pub kinds: Vec<u8>,
    /// Source and target. Parallel edges each count.
    pub edges: Vec<[u32; 2]>,
    /// The nodes whose logits are wanted, in the order of the tableau's actions.
    pub actions: Vec<u32>,
}
