//! Adding a clause under any assignment.

use std::mem;

use super::arena::{ClauseRef, Info};
use super::proof::StepId;
use super::trail::Reason;
use super::{Lit, Solver};

const TICKS_A_NEW_LITERAL: u64 = 16;

impl Solver {
    /// Adds a clause, which a proof will name by `tag`. Literals may repeat or clash.
    ///
    /// Unless the clause is false or unit under the assignment, nothing is undone. One that has a
    /// single literal that is not false at level 0 always goes back there.
    pub fn add_clause(&mut self, lits: &[Lit], tag: u32) {
        if self.add(lits, tag, Info::PERMANENT).is_some() {
            // Later additions may undo the conflict, so it is left for the search to meet again.
            self.backtrack(self.trail.level() - 1);
        }
    }

    /// Returns the clause if it is a conflict, with two literals of what is now the top level.
    pub(super) fn add(&mut self, lits: &[Lit], tag: u32, info: Info) -> Option<ClauseRef> {
        self.grow_for(lits);
        self.ticks += TICKS_A_NEW_LITERAL * (1 + lits.len() as u64);
        if self.is_refuted || lits.iter().any(|&lit| self.trail.is_unit(lit)) {
            return None;
        }
        let mut clause = mem::take(&mut self.buffer);
        lits.clone_into(&mut clause);
        clause.sort_unstable();
        clause.dedup();
        let mut conflict = None;
        if !clause.windows(2).any(|pair| pair[0] == !pair[1]) {
            let step = self.log.as_mut().map_or(StepId::NONE, |log| {
                let premise = log.premise(tag, &clause);
                log.remove_false_units(premise, &clause, &self.trail)
            });
            clause.retain(|&lit| !self.trail.is_unit(!lit));
            conflict = self.insert(&mut clause, info, step);
        }
        self.buffer = clause;
        conflict
    }

    /// As `add`, for distinct variables that have no value at level 0.
    pub(super) fn insert(
        &mut self,
        lits: &mut [Lit],
        info: Info,
        step: StepId,
    ) -> Option<ClauseRef> {
        match *lits {
            [] => self.refute(step),
            [unit] => self.assert_unit(unit, step),
            _ => return self.insert_watched(lits, info, step),
        }
        None
    }

    fn insert_watched(&mut self, lits: &mut [Lit], info: Info, step: StepId) -> Option<ClauseRef> {
        // The best watches are those that are not false, and then the last to become so.
        let false_at = |lit| if self.trail.is_false(lit) { self.trail.of(lit).level } else { !0 };
        for watch in 0..2 {
            let best = (watch..lits.len()).max_by_key(|&at| false_at(lits[at]));
            lits.swap(watch, best.expect("there are two literals"));
        }
        let (first, second) = (false_at(lits[0]), false_at(lits[1]));
        let clause = self.arena.push(lits, info, step);
        self.watch(clause);
        // A true literal stays, even if the clause implies it at a lower level. After a backjump
        // that implication is missed, but the literal's watch still finds any conflict.
        if !self.trail.is_false(lits[1]) || self.trail.is_true(lits[0]) {
            return None;
        }
        self.backtrack(second);
        if first == second {
            return Some(clause);
        }
        self.trail.assign(lits[0], clause.into());
        None
    }

    fn assert_unit(&mut self, unit: Lit, step: StepId) {
        self.backtrack(0);
        self.trail.assign(unit, Reason::NONE);
        if let Some(log) = &mut self.log {
            log.set_unit(unit.var(), step);
        }
    }

    /// `step` derives the empty clause.
    pub(super) fn refute(&mut self, step: StepId) {
        self.core.clear();
        (self.is_refuted, self.conclusion) = (true, Some(step));
    }
}
