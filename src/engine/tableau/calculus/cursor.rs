//! The goal's legal actions one at a time, for searches that backtrack.

use std::sync::Arc;

use fastrand::Rng;

use super::{Action, Mark, Priors, Tableau};

/// Which actions a cursor offers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that close the goal at once.
    Closing,
    Any,
}

/// How a cursor arranges the actions that regularity leaves free, and then the rest.
pub enum Order {
    ByClause,
    Random(Rng),
    LikeliestFirst(Arc<Priors>),
}

/// A place among the actions of one state. Advancing it invalidates all later cursors.
pub struct Cursor {
    state: Mark,
    /// The untried candidates, in the tableau's stack of them.
    next: u32,
    end: u32,
    /// Until the actions that regularity restricts have been listed, which of them are wanted.
    unlisted: Option<Reach>,
}

impl Cursor {
    pub fn state(&self) -> Mark {
        self.state
    }
}

impl Tableau {
    pub fn cursor(&mut self, reach: Reach, order: &Order) -> Cursor {
        let unlisted = (self.branch.depth() > 0).then_some(reach);
        let mut cursor = Cursor { state: self.mark(), next: 0, end: 0, unlisted };
        self.list(&mut cursor, order, Self::unrestricted_candidates);
        cursor
    }

    /// Forgets all cursors.
    pub fn drop_cursors(&mut self) {
        self.untried.clear();
    }

    /// Returns to the cursor's state and takes its next legal action. If none is left, the tableau
    /// is fit only to be undone.
    #[inline]
    pub fn apply_next(&mut self, cursor: &mut Cursor, order: &mut Order) -> Option<Action> {
        self.untried.truncate(cursor.end as usize);
        loop {
            while cursor.next < cursor.end {
                let next = cursor.next as usize;
                if let Order::Random(rng) = order {
                    self.untried.swap(next, rng.u32(cursor.next..cursor.end) as usize);
                }
                cursor.next += 1;
                self.undo_to(cursor.state);
                let (action, copy) = (self.untried[next], self.terms.variable_count());
                if self.constrain::<true>(action) {
                    self.grow(action, copy);
                    return Some(action);
                }
            }
            let reach = cursor.unlisted.take()?;
            self.undo_to(cursor.state);
            match reach {
                Reach::Closing => self.list(cursor, order, Self::unit_extensions),
                Reach::Any => self.list(cursor, order, Self::regular_candidates),
            }
            if cursor.next == cursor.end || !self.demand_regularity() {
                return None;
            }
            cursor.state = self.mark();
        }
    }

    #[inline]
    fn list(
        &mut self,
        cursor: &mut Cursor,
        order: &Order,
        candidates: impl Fn(&Self, &mut Vec<Action>),
    ) {
        let mut untried = std::mem::take(&mut self.untried);
        cursor.next = untried.len() as u32;
        candidates(self, &mut untried);
        if let Order::LikeliestFirst(priors) = order {
            priors.sort(self, &mut untried[cursor.next as usize..]);
        }
        cursor.end = untried.len() as u32;
        self.untried = untried;
        self.charge_listing(cursor.end - cursor.next);
    }

    /// Leaves the goal unrefuted and turns to the next. The tableau is then no proof.
    pub fn skip_goal(&mut self) {
        self.branch.close(false);
    }
}
