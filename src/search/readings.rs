//! What a search can tell about how it is going.

use crate::tableau::Tableau;

/// Each engine fills in those that it has.
#[derive(Clone, Copy, Default)]
pub struct Readings {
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
    /// Those that hold in every model.
    pub units: usize,
    /// Of the policy at the latest expansion.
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

impl Readings {
    pub(super) fn of(tableau: &Tableau) -> Self {
        let (branch, failures) = (tableau.branch(), tableau.failures());
        Self {
            depth: branch.depth(),
            open_goals: branch.size() as usize - branch.depth().saturating_sub(1),
            closures: branch.closures(),
            clashes: failures.clashes,
            violations: failures.violations,
            ..Self::default()
        }
    }
}
