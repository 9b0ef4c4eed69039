//! What a search can tell about how it is going.

use std::ops::AddAssign;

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

/// Each engine fills in those that it has.
#[derive(Clone, Copy, Default)]
pub struct Features {
    pub depth: usize,
    pub open_goals: usize,
    pub depth_limit: usize,
    /// How far from the goal matching looks, or the weight of the lightest lemma to come.
    pub horizon: u32,
    /// Tree nodes, ground instances, or active clauses.
    pub kept: usize,
    /// Instances that the model has to choose for, or inferences that wait to be drawn.
    pub queued: usize,
    pub terms: usize,
    /// The literals that make up the latest model.
    pub facts: usize,
    /// The literals that hold in every model.
    pub units: usize,
    /// The entropy of the policy at the latest expansion.
    pub entropy: f32,

    // The rest only grow.
    pub closures: u64,
    /// Actions that failed to connect.
    pub clashes: u64,
    /// Actions that connected, but broke a constraint.
    pub violations: u64,
    pub new_clauses: u64,
    pub equality_axioms: u64,
    pub conflicts: u64,
    pub models: u64,
}
