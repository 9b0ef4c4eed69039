//! Dropping the literals of a learned clause that its others imply: Sörensson and Biere's recursive
//! minimisation. The theory is not asked for explanations.

use super::analyze::{POISONED, REMOVABLE, SEEN};
use super::{Lit, Solver};

/// Bounds the stack.
const MAX_DEPTH: u32 = 200;
const TICKS_A_REASON: u64 = 10;

impl Solver {
    /// The literals are marked `SEEN`.
    pub(super) fn minimize(&mut self, learned: &mut Vec<Lit>) {
        let Self { analysis, trail, .. } = self;
        analysis.stamp += 1;
        for assignment in learned.iter().map(|&lit| trail.of(lit)) {
            let level = &mut analysis.levels[assignment.level as usize];
            if level.stamp != analysis.stamp || assignment.position < level.earliest {
                (level.stamp, level.earliest) = (analysis.stamp, assignment.position);
            }
        }
        learned.retain(|&lit| !self.has_implied_reason(lit, 0));
    }

    fn has_implied_reason(&mut self, lit: Lit, depth: u32) -> bool {
        let assignment = self.trail.of(lit);
        let level = self.analysis.levels[assignment.level as usize];
        // Its reasons lead to the level's decision, unless an earlier literal of the clause stands
        // in the way (Knuth, Van Gelder).
        if level.stamp != self.analysis.stamp || assignment.position <= level.earliest {
            return false;
        }
        let Some(reason) = assignment.reason.clause() else { return false };
        self.ticks += TICKS_A_REASON;
        (0..self.arena.lits(reason).len()).all(|at| {
            let other = self.arena.lits(reason)[at];
            other == !lit || self.is_implied(other, depth + 1)
        })
    }

    /// Whether `lit` must be false if the clause is.
    #[inline]
    fn is_implied(&mut self, lit: Lit, depth: u32) -> bool {
        if self.analysis.marks.has(lit, SEEN | REMOVABLE) || self.trail.of(lit).level == 0 {
            return true;
        } else if self.analysis.marks.has(lit, POISONED) || depth > MAX_DEPTH {
            return false;
        }
        let is_implied = self.has_implied_reason(lit, depth);
        self.analysis.marks.set(lit, if is_implied { REMOVABLE } else { POISONED });
        is_implied
    }
}
