//! Conflict analysis: learning the clause of the first unique implication point.

use std::mem;

use super::arena::{ClauseRef, Info, Kind};
use super::reduce::CORE_GLUE;
use super::trail::Trail;
use super::{Lit, Solver, Theory, Var, bytes_of};

pub const TICKS_A_RESOLUTION: u64 = 8;
const TICKS_A_BUMP: u64 = 12;

/// The variable was met while resolving. Below the conflict's level, it is in the clause.
pub const SEEN: u8 = 1;
/// The clause's other literals imply it.
pub const REMOVABLE: u8 = 2;
/// They are known not to.
pub const POISONED: u8 = 4;
/// The walk in `trace` has reached it, and is not yet done with its reason.
pub const ENTERED: u8 = 8;

/// A set of flags for each variable, all clear between one analysis and the next.
#[derive(Default)]
pub struct Marks {
    flags: Vec<u8>,
    marked: Vec<Var>,
}

impl Marks {
    pub fn has(&self, lit: Lit, flags: u8) -> bool {
        self.flags[lit.var().index()] & flags != 0
    }

    pub fn set(&mut self, lit: Lit, flag: u8) {
        let flags = &mut self.flags[lit.var().index()];
        if *flags == 0 {
            self.marked.push(lit.var());
        }
        *flags |= flag;
    }

    pub fn clear(&mut self) {
        self.marked.drain(..).for_each(|var| self.flags[var.index()] = 0);
    }
}

/// What a clause has at one decision level.
#[derive(Clone, Copy, Default)]
pub struct Level {
    /// Current if the clause has a literal there.
    pub stamp: u64,
    /// The least position of those on the trail, during minimisation.
    pub earliest: u32,
}

/// Space that conflicts reuse.
#[derive(Default)]
pub struct Analysis {
    pub marks: Marks,
    pub levels: Vec<Level>,
    /// Advancing it makes all of `levels` stale.
    pub stamp: u64,
    /// Literals that are yet to be looked into.
    pub stack: Vec<Lit>,
    learned: Vec<Lit>,
}

impl Analysis {
    pub fn grow(&mut self, vars: usize) {
        self.marks.flags.resize(vars, 0);
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.marks.flags) + bytes_of(&self.marks.marked) + bytes_of(&self.levels)
    }

    /// How many levels these assigned literals span.
    fn glue(&mut self, lits: &[Lit], trail: &Trail) -> usize {
        self.stamp += 1;
        let mut glue = 0;
        for &lit in lits {
            let stamp = &mut self.levels[trail.of(lit).level as usize].stamp;
            glue += usize::from(mem::replace(stamp, self.stamp) != self.stamp);
        }
        glue
    }
}

impl Solver {
    /// Learns a clause from a conflict above level 0, jumps back and asserts it.
    pub(super) fn learn(&mut self, conflict: ClauseRef, theory: &mut impl Theory) {
        let levels = self.analysis.levels.len().max(self.trail.level() as usize + 1);
        self.analysis.levels.resize(levels, Level::default());
        let mut learned = mem::take(&mut self.analysis.learned);
        self.resolve_to_first_uip(conflict, &mut learned, theory);
        let resolved = self.analysis.marks.marked.len();
        // By convention the asserted literal's level does not count.
        let glue = self.analysis.glue(&learned, &self.trail) - 1;
        self.minimize(&mut learned);
        self.bump(resolved, &learned);
        self.analysis.marks.clear();
        self.restarts.note_conflict(glue);

        let step = self.log_resolvent(&mut learned, conflict, theory);
        let conflict = self.insert(&mut learned, Info::learned(glue), step);
        debug_assert!(conflict.is_none());
        self.analysis.learned = learned;
    }

    fn resolve_to_first_uip(
        &mut self,
        conflict: ClauseRef,
        learned: &mut Vec<Lit>,
        theory: &mut impl Theory,
    ) {
        learned.clear();
        let (mut clause, mut open, mut position) = (conflict, 0, self.trail.lits.len());
        loop {
            self.note_use(clause);
            let (lits, marks) = (self.arena.lits(clause), &mut self.analysis.marks);
            self.ticks += TICKS_A_RESOLUTION + lits.len() as u64;
            for &lit in lits {
                let level = self.trail.of(lit).level;
                if !marks.has(lit, SEEN) && level > 0 {
                    marks.set(lit, SEEN);
                    if level == self.trail.level() {
                        open += 1;
                    } else {
                        learned.push(lit);
                    }
                }
            }
            let latest = self.trail.lits[..position].iter().rposition(|&it| marks.has(it, SEEN));
            position = latest.expect("a literal of this level is open");
            let pivot = self.trail.lits[position];
            open -= 1;
            if open == 0 {
                return learned.push(!pivot);
            }
            clause = self.reason(pivot, theory).expect("the decision comes last");
        }
    }

    fn note_use(&mut self, clause: ClauseRef) {
        let mut info = self.arena.info(clause);
        if info.kind == Kind::Learned {
            if info.glue > CORE_GLUE {
                let glue = self.analysis.glue(self.arena.lits(clause), &self.trail);
                info.glue = glue.min(info.glue.into()) as u8;
            }
            self.arena.set_info(clause, info.used());
        }
    }

    /// Bumps the variables that were resolved on or learned, which are the first to be marked.
    fn bump(&mut self, resolved: usize, learned: &[Lit]) {
        let marks = &mut self.analysis.marks;
        let vars = &mut self.order.bumped;
        vars.extend_from_slice(&marks.marked[..resolved]);
        // Liang and others found that the reasons of the learned literals deserve it too.
        for clause in learned.iter().filter_map(|&lit| self.trail.of(lit).reason.clause()) {
            let lits = self.arena.lits(clause);
            self.ticks += TICKS_A_RESOLUTION + lits.len() as u64;
            for &lit in lits {
                if !marks.has(lit, SEEN) && self.trail.of(lit).level > 0 {
                    marks.set(lit, SEEN);
                    vars.push(lit.var());
                }
            }
        }
        self.ticks += TICKS_A_BUMP * vars.len() as u64;
        self.order.bump();
    }
}
