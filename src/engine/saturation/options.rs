//! The options of `saturate`. `docs/saturation.md` explains each.

use crate::engine::options::{Words, options};

options! {
    pub struct Saturate {
        order: Ordering = Ordering::Weights,
        precedence: Precedence = Precedence::Rare,
        weights: Weights = Weights::Unit,
        select: Selection = Selection::Lookahead,
        split: bool = true,
        /// Whether the passive clauses that are within reach simplify too.
        limited: bool = false,
        /// Whether ground disequations resolve with the `X = Y` of an extensionality axiom.
        extensional: bool = true,
        /// Whether to name the goal's ground terms by constants.
        flatten: bool = false,
        /// Whether to make no inferences with equations that are ground joinable.
        join: bool = false,

        /// How many turns the queue of each criterion gets.
        oldest: u8 = 0,
        shallowest: u8 = 3,
        smallest: u8 = 1,
        cheapest: u8 = 4,
        nearest: u8 = 6,
        shortest: u8 = 0,
        /// The ranker's queue, if guidance is on.
        learned: u8 = 0,

        /// The cost of a symbol of the goal. Another symbol costs 10.
        goal: u8 = 4,
        /// What a symbol costs more for each further round of SInE between it and the goal.
        distance: u8 = 2,
        variable: u8 = 7,
        /// The most that a ground term of the goal costs.
        subterm: u8 = 100,
        /// The extra cost of an equation's costlier side, in tenths.
        skew: u8 = 5,
        /// What a condition costs, in tenths, if its arguments are variables and ground terms.
        guard: u8 = 10,
        /// What a ground literal costs, in tenths, if it can be split off.
        ground: u8 = 10,
        /// Whether a repeated subterm costs no more than a variable.
        shared: bool = false,
        /// The cost of each inference between a clause and the input.
        depth: u8 = 5,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ordering {
    Weights,
    Paths,
}

impl Words for Ordering {
    const WORDS: &[(&str, Self)] = &[("kbo", Self::Weights), ("lpo", Self::Paths)];
}

/// Which symbols are greater. Rarity breaks ties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precedence {
    Rare,
    Common,
    Arity,
    /// Unary functions, of which the greatest weighs nothing, and then by arity.
    Unary,
    /// Those far from the goal.
    Far,
}

impl Words for Precedence {
    const WORDS: &[(&str, Self)] = &[
        ("rare", Self::Rare),
        ("common", Self::Common),
        ("arity", Self::Arity),
        ("unary", Self::Unary),
        ("far", Self::Far),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weights {
    Unit,
    /// The rarer a symbol, the heavier.
    Rarity,
    Arity,
}

impl Words for Weights {
    const WORDS: &[(&str, Self)] =
        &[("unit", Self::Unit), ("rarity", Self::Rarity), ("arity", Self::Arity)];
}

/// Which literals of a clause take part in inferences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    Maximal,
    Negative,
    Complex,
    Ranked,
    Lookahead,
    Best,
    Fewest,
}

impl Words for Selection {
    const WORDS: &[(&str, Self)] = &[
        ("maximal", Self::Maximal),
        ("negative", Self::Negative),
        ("complex", Self::Complex),
        ("ranked", Self::Ranked),
        ("lookahead", Self::Lookahead),
        ("best", Self::Best),
        ("fewest", Self::Fewest),
    ];
}
