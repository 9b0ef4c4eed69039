//! Engines that drive a tableau. An engine advances by a budget of work and keeps its own state, so
//! its caller decides when to stop.

mod best_first;
mod tree;

use std::ops::AddAssign;

pub use best_first::{BestFirst, Policy, Question};

use crate::tableau::Action;

/// Why a search cannot go on.
#[derive(Debug, PartialEq, Eq)]
pub enum End {
    /// These actions close the tableau.
    Closed(Vec<Action>),
    /// Every derivation is a dead end.
    Exhausted,
    OutOfMemory,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    /// Leaves whose children have been made.
    pub expansions: u64,
    /// Children made.
    pub children: u64,
    /// Policies written into the tree.
    pub evaluations: u64,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.expansions += other.expansions;
        self.children += other.children;
        self.evaluations += other.evaluations;
    }
}
