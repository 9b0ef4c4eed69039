//! The calculus: connection tableaux with lazy paramodulation. `docs/tableaux.md` states the rules.
//!
//! One tableau serves a whole search. It lists its legal actions, applies one, and returns to any
//! earlier state by [`Tableau::undo_to`]. Once its vectors have grown, none of this allocates.

mod action;
mod branch;
mod candidates;
mod constraints;
mod cursor;
mod index;
mod matrix;
mod order;
mod priors;
mod replay;
mod rules;
mod terms;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use action::{Action, Rule};
pub use branch::Literal;
pub use cursor::{Cursor, Order, Reach};
pub use matrix::{ClauseId, LiteralId, Matrix};
pub use priors::{Layout, Priors, Slot};
pub use terms::{Term, Terms, Variable};

use branch::{Branch, BranchMark};
use constraints::{Constraints, ConstraintsMark};
use terms::TermsMark;

// A unit of work is one action tried, or one listing of candidates. Of cheaper things, it takes
// this many to make a unit.
const EFFORT_A_UNIT: u64 = 4;
const CANDIDATES_A_UNIT: u64 = 4;
const FRAMES_A_UNIT: u64 = 4;

pub struct Tableau {
    matrix: Arc<Matrix>,
    starts: Arc<[ClauseId]>,
    /// The start clauses to fall back on.
    reserve: Arc<[ClauseId]>,
    terms: Terms,
    constraints: Constraints,
    branch: Branch,
    /// Scratch space for `legal_actions`.
    candidates: Vec<Action>,
    /// The candidates of all cursors.
    untried: Vec<Action>,
    work: u64,
    failures: Failures,
}

/// How many candidate actions have been illegal, by cause.
#[derive(Clone, Copy, Default)]
pub struct Failures {
    /// They failed to connect.
    pub clashes: u64,
    /// They connected, but broke a constraint.
    pub violations: u64,
}

/// A state that a tableau can return to, for as long as it has not returned to an earlier one.
#[derive(Clone, Copy)]
pub struct Mark {
    terms: TermsMark,
    constraints: ConstraintsMark,
    branch: BranchMark,
}

impl Mark {
    /// Later variables are numbered from here.
    pub fn variable_count(self) -> u32 {
        self.terms.variables
    }
}

/// A legal action and its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub action: Action,
    /// Open branches plus path length afterwards. At 0 the tableau is closed.
    pub size: u32,
}

impl Tableau {
    /// The empty tableau, which may start from any of `starts`.
    pub fn new(matrix: &Arc<Matrix>, starts: Arc<[ClauseId]>) -> Self {
        Self {
            matrix: matrix.clone(),
            starts,
            reserve: Arc::default(),
            terms: matrix.terms.clone(),
            constraints: Constraints::default(),
            branch: Branch::default(),
            candidates: Vec::new(),
            untried: Vec::new(),
            work: 0,
            failures: Failures::default(),
        }
    }

    /// An empty tableau with the same start clauses.
    pub fn emptied(&self) -> Self {
        Self::new(&self.matrix, self.starts.clone())
    }

    pub fn reserve_starts(&mut self, reserve: Arc<[ClauseId]>) {
        self.reserve = reserve;
    }

    /// Takes the start clauses in reserve for its own, and returns whether there were any.
    pub fn fall_back(&mut self) -> bool {
        let has_reserve = !self.reserve.is_empty();
        if has_reserve {
            self.starts = std::mem::take(&mut self.reserve);
        }
        has_reserve
    }

    pub fn starts(&self) -> &Arc<[ClauseId]> {
        &self.starts
    }

    pub fn matrix(&self) -> &Arc<Matrix> {
        &self.matrix
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    pub fn branch(&self) -> &Branch {
        &self.branch
    }

    /// A count that grows roughly with the time spent, and is the same on every run.
    pub fn work(&self) -> u64 {
        self.work + self.terms.effort() / EFFORT_A_UNIT
    }

    pub fn failures(&self) -> Failures {
        self.failures
    }

    /// A listing looks through every frame, for assumptions.
    fn charge_listing(&mut self, candidates: u32) {
        let frames = self.branch.depth() as u64;
        self.work += 1 + u64::from(candidates) / CANDIDATES_A_UNIT + frames / FRAMES_A_UNIT;
    }

    pub fn mark(&self) -> Mark {
        Mark {
            terms: self.terms.mark(),
            constraints: self.constraints.mark(),
            branch: self.branch.mark(),
        }
    }

    /// Whether any variable that existed at `mark` has been bound since.
    pub fn has_bound_older_than(&self, mark: Mark) -> bool {
        self.terms.bound_since(mark.terms).iter().any(|&bound| bound < mark.variable_count())
    }

    #[inline]
    pub fn undo_to(&mut self, mark: Mark) {
        self.terms.undo_to(mark.terms);
        self.constraints.undo_to(mark.constraints);
        self.branch.undo_to(mark.branch);
    }

    /// Takes a candidate action and returns whether it was legal. If not, the tableau is fit only
    /// to be undone.
    #[must_use]
    pub fn try_apply(&mut self, action: Action) -> bool {
        let copy = self.terms.variable_count();
        let legal = (!action.rule().demands_regularity() || self.demand_regularity())
            && self.constrain::<true>(action);
        if legal {
            self.grow(action, copy);
        }
        legal
    }

    /// Takes an action that `legal_actions` listed for this state.
    pub fn apply(&mut self, action: Action) {
        assert!(self.try_apply(action), "{action:?} was legal when it was listed");
    }

    /// Fills `choices` with the legal actions, in an order that depends only on the state.
    pub fn legal_actions(&mut self, choices: &mut Vec<Choice>) {
        choices.clear();
        self.keep_legal(Self::unrestricted_candidates, choices);
        // The regularity conditions are the same for all other actions, so they are imposed once.
        let before = self.constraints.mark();
        if self.branch.depth() > 0 && self.demand_regularity() {
            self.keep_legal(Self::regular_candidates, choices);
        }
        self.constraints.undo_to(before);
    }

    fn keep_legal(&mut self, list: fn(&Self, &mut Vec<Action>), choices: &mut Vec<Choice>) {
        let mut candidates = std::mem::take(&mut self.candidates);
        list(self, &mut candidates);
        self.charge_listing(candidates.len() as u32);
        let before = self.terms.mark();
        for action in candidates.drain(..) {
            let legal = self.constrain::<false>(action);
            self.terms.undo_to(before);
            if legal {
                choices.push(Choice { action, size: self.size_after(action) });
            }
        }
        self.candidates = candidates;
    }
}
