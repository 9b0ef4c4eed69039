//! Unit propagation with two watched literals.
//!
//! A clause is in the watch lists of its first two literals. One of those has yet to be assigned
//! or propagated, or else some literal of the clause is true. The literal that a clause implies is
//! one of the two. The theory's explanations are not watched.

use std::mem;

use super::arena::ClauseRef;
use super::trail::{FALSE, TRUE};
use super::{Lit, Solver};

const BINARY: u32 = 1 << 31;

const TICKS_A_PROPAGATION: u64 = 8;
const TICKS_A_VISIT: u64 = 4;

#[derive(Clone, Copy)]
pub struct Watch {
    /// Another literal of the clause. While it is true the clause need not be read (Chu, Harwood
    /// and Stuckey), and a binary clause is never read at all.
    blocker: Lit,
    /// The clause, and `BINARY`.
    word: u32,
}

impl Watch {
    pub fn clause(self) -> ClauseRef {
        ClauseRef(self.word & !BINARY)
    }
}

impl Solver {
    pub(super) fn watch(&mut self, clause: ClauseRef) {
        let lits = self.arena.lits(clause);
        let word = if lits.len() == 2 { clause.0 | BINARY } else { clause.0 };
        self.watches[lits[0].index()].push(Watch { blocker: lits[1], word });
        self.watches[lits[1].index()].push(Watch { blocker: lits[0], word });
    }

    /// Assigns what the clauses force, until one of them is false.
    pub(super) fn propagate(&mut self) -> Option<ClauseRef> {
        while let Some(&lit) = self.trail.lits.get(self.trail.propagated) {
            self.trail.propagated += 1;
            let mut watches = mem::take(&mut self.watches[(!lit).index()]);
            let conflict = self.visit_watches(!lit, &mut watches);
            self.watches[(!lit).index()] = watches;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    #[inline]
    fn visit_watches(&mut self, falsified: Lit, list: &mut Vec<Watch>) -> Option<ClauseRef> {
        let Self { trail, arena, watches: lists, .. } = self;
        let watches = list.as_mut_slice();
        let (mut read, mut kept, mut visits, mut conflict) = (0, 0, 0, None);
        while let Some(&watch) = watches.get(read) {
            watches[kept] = watch;
            (read, kept) = (read + 1, kept + 1);
            let values = trail.values.as_slice();
            let (mut other, mut value) = (watch.blocker, values[watch.blocker.index()]);
            if value == TRUE {
                continue;
            }
            if watch.word & BINARY == 0 {
                visits += 1;
                let (lits, position) = arena.visit(ClauseRef(watch.word));
                other = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
                value = values[other.index()];
                if value == TRUE {
                    watches[kept - 1].blocker = other;
                    continue;
                }
                if let Some(found) = find_not_false(lits, *position as usize, values) {
                    *position = found as u32;
                    let new = lits[found];
                    if values[new.index()] == TRUE {
                        watches[kept - 1].blocker = new;
                    } else {
                        (lits[0], lits[1], lits[found]) = (other, new, falsified);
                        lists[new.index()].push(Watch { blocker: other, ..watch });
                        kept -= 1;
                    }
                    continue;
                }
            }
            if value == FALSE {
                conflict = Some(watch.clause());
                break;
            }
            trail.assign(other, watch.clause().into());
        }
        if kept < read {
            list.drain(kept..read);
        }
        self.ticks += TICKS_A_PROPAGATION + read as u64 + TICKS_A_VISIT * visits;
        conflict
    }
}

/// Searches the unwatched literals in a circle, which Gent showed to avoid quadratic time.
#[inline]
fn find_not_false(lits: &[Lit], start: usize, values: &[i8]) -> Option<usize> {
    let is_not_false = |&at: &usize| values[lits[at].index()] != FALSE;
    (start..lits.len()).find(is_not_false).or_else(|| (2..start).find(is_not_false))
}
