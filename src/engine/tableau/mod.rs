//! Connection tableaux with lazy paramodulation: the calculus, and two searches over it.

mod backtrack;
mod best_first;
pub mod calculus;
mod depth_first;
pub mod guidance;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::{Arc, OnceLock};

pub use backtrack::{Backtracker, Cuts, ExtensionCut};
pub use best_first::{BestFirst, DEFAULT_LAMBDA, STRIDE};
pub use depth_first::Depth;
pub use guidance::tableau_examples;

use super::{Context, Features, Progress, Reason};
use crate::logic::Clause;
use crate::preprocess::Prepared;
use calculus::{Action, ClauseId, Layout, Matrix, Priors, Tableau};

/// Why a search cannot go on.
#[derive(Debug, PartialEq, Eq)]
pub enum End {
    /// These actions close the tableau.
    Closed(Vec<Action>),
    /// Every derivation that it would try is a dead end.
    Exhausted,
    OutOfMemory,
}

impl End {
    /// `is_complete` says that the search has passed over no action.
    pub fn progress(&self, tableau: &Tableau, prepared: &Prepared, is_complete: bool) -> Progress {
        match self {
            Self::Closed(actions) => {
                Progress::Refuted(Box::new(tableau.emptied().refutation(actions, prepared)))
            }
            // With rewriting, regularity and tautology deletion are not known to be complete.
            Self::Exhausted if is_complete && !tableau.matrix().can_rewrite() => {
                Progress::Saturated
            }
            Self::Exhausted => Progress::GaveUp(Reason::Incomplete),
            Self::OutOfMemory => Progress::GaveUp(Reason::OutOfMemory),
        }
    }
}

/// What all the tableaux over one set of clauses share.
#[derive(Default)]
struct Compiled {
    matrix: OnceLock<Arc<Matrix>>,
    priors: OnceLock<Arc<Priors>>,
}

/// It starts from the goal's clauses, and can fall back on the others that a refutation may need.
pub fn empty_tableau(prepared: &Prepared) -> Tableau {
    let (compiled, clauses) = (prepared.shared::<Compiled>(), &prepared.clause_set.clauses);
    let matrix = compiled.matrix.get_or_init(|| Arc::new(Matrix::new(&prepared.clause_set)));
    let select = |wanted: &dyn Fn(&Clause) -> bool| -> Arc<[ClauseId]> {
        (0..).map(ClauseId).zip(clauses).filter(|it| wanted(it.1)).map(|it| it.0).collect()
    };
    let is_preferred = |clause: &Clause| clause.from_goal || clause.literals.is_empty();
    let is_negative = |clause: &Clause| clause.literals.iter().all(|it| !it.positive);
    // Unless it rewrites, every unsatisfiable set has a refutation from an all-negative clause.
    let may_be_needed = |clause: &Clause| matrix.can_rewrite() || is_negative(clause);
    let mut tableau = Tableau::new(matrix, select(&is_preferred));
    tableau.reserve_starts(select(&|it| !is_preferred(it) && may_be_needed(it)));
    if tableau.starts().is_empty() {
        tableau.fall_back();
    }
    tableau
}

/// The network's, if guidance is on and the clauses are not too many.
pub fn priors(context: &Context, matrix: &Matrix) -> Option<Arc<Priors>> {
    context.evaluator.as_ref()?;
    let evaluate = || {
        let layout = Layout::new(matrix);
        let logits = guidance::step_logits(context, &layout)?;
        // No weights may make the search incomplete.
        Some(Arc::new(Priors::new(layout, logits.into_iter().map(|logit| logit.max(f32::MIN)))))
    };
    let shared = &context.prepared.shared::<Compiled>().priors;
    shared.get().cloned().or_else(|| evaluate().inspect(|priors| _ = shared.set(priors.clone())))
}

fn features(tableau: &Tableau) -> Features {
    let (branch, failures) = (tableau.branch(), tableau.failures());
    Features {
        depth: branch.depth(),
        open_goals: branch.size() as usize - branch.depth().saturating_sub(1),
        closures: branch.closures(),
        clashes: failures.clashes,
        violations: failures.violations,
        ..Features::default()
    }
}
