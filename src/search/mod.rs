//! Engines that drive a tableau. An engine advances by a budget of steps and keeps its own state,
//! so its caller decides when to pause or stop.

mod backtrack;
mod best_first;
mod depth_first;
mod ground;
mod readings;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::AddAssign;

pub use backtrack::{Backtracker, Cuts, ExtensionCut};
pub use best_first::{BestFirst, Policy, Query, Share};
pub use depth_first::DepthFirst;
pub use ground::{Ground, Matching, Ranking};
pub use readings::Readings;

use crate::logic::Instance;
use crate::tableau::Action;

/// Why a search cannot go on.
#[derive(Debug, PartialEq, Eq)]
pub enum End {
    /// These actions close the tableau.
    Closed(Vec<Action>),
    /// These instances have no model.
    Refuted(Vec<Instance>),
    /// Every derivation that the engine would try is a dead end.
    Exhausted,
    OutOfMemory,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    /// What a budget counts: an expansion, an action taken, or a stretch of solving.
    pub steps: u64,
    /// Grows roughly with the time spent, whatever the engine, and is the same on every run.
    pub work: u64,
    /// Extensions and paramodulations with an input clause, taken while backtracking.
    pub inferences: u64,
    /// Leaves whose children have been made.
    pub expansions: u64,
    /// Children made.
    pub children: u64,
    /// Policies written into the tree.
    pub evaluations: u64,
    /// The size of the tree, or of the solver.
    pub bytes: usize,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.steps += other.steps;
        self.work += other.work;
        self.inferences += other.inferences;
        self.expansions += other.expansions;
        self.children += other.children;
        self.evaluations += other.evaluations;
        self.bytes += other.bytes;
    }
}
