//! Deleting learned clauses, and collecting the garbage.
//!
//! Learned clauses fall into Oh's three tiers by their glue. Those of the core stay, those of the
//! middle tier stay while they are used now and then, and the rest must be used all the time.

use std::cmp::Reverse;
use std::mem;

use super::arena::{Arena, ClauseRef, Info, Kind};
use super::{Lit, Solver};

pub const CORE_GLUE: u8 = 2;
const MIDDLE_GLUE: u8 = 6;

/// In conflicts. Intervals grow as the square root of the number of reductions.
const FIRST_INTERVAL: u64 = 1000;
/// Of the clauses whose grace has run out.
const DELETED_PERCENT: usize = 75;

const TICKS_A_WORD: u64 = 2;
/// Garbage that no reduction made is collected only after this many times the work of doing so.
const COLLECTION_SPACING: u64 = 32;
const FIRST_COLLECTION: u64 = 100_000;
const MIN_EXPLANATIONS: usize = 4096;

pub struct Reductions {
    /// In conflicts.
    pub next: u64,
    count: u64,
    /// The explanations that were put in the arena since the last collection.
    pub explanations: usize,
    /// The number of units at the last collection.
    units: usize,
    /// The ticks from which new units are worth another.
    next_collection: u64,
}

impl Default for Reductions {
    fn default() -> Self {
        Self {
            next: FIRST_INTERVAL,
            count: 0,
            explanations: 0,
            units: 0,
            next_collection: FIRST_COLLECTION,
        }
    }
}

impl Info {
    /// The clause has taken part in a conflict.
    pub fn used(self) -> Self {
        Self { grace: if self.glue <= MIDDLE_GLUE { 2 } else { 1 }, ..self }
    }
}

impl Solver {
    pub(super) fn is_reduction_due(&self) -> bool {
        self.conflicts >= self.reductions.next
    }

    pub(super) fn reduce(&mut self) {
        self.reductions.count += 1;
        let interval = (FIRST_INTERVAL.pow(2) * (self.reductions.count + 1)).isqrt();
        self.reductions.next = self.conflicts + interval;
        let is_deletable = |&clause: &ClauseRef| {
            let info = self.arena.info(clause);
            info.kind == Kind::Learned && info.glue > CORE_GLUE && self.arena.lits(clause).len() > 2
        };
        let mut candidates = Vec::from_iter(self.arena.iter().filter(is_deletable));
        candidates.retain(|&clause| {
            let info = self.arena.info(clause);
            self.arena.set_info(clause, Info { grace: info.grace.saturating_sub(1), ..info });
            info.grace == 0 && self.implied_by(&self.arena, clause).is_none()
        });
        candidates.sort_by_cached_key(|&it| {
            Reverse((self.arena.info(it).glue, self.arena.lits(it).len()))
        });
        for &clause in &candidates[..candidates.len() * DELETED_PERCENT / 100] {
            self.arena.set_info(clause, Info::GARBAGE);
        }
        self.collect_garbage();
    }

    /// Units and explanations make garbage even when there are few conflicts.
    pub(super) fn is_collection_due(&self) -> bool {
        let Reductions { explanations, units, next_collection, .. } = self.reductions;
        explanations > MIN_EXPLANATIONS.max(self.vars() + self.arena.clauses() / 2)
            || self.units().len() > units && self.ticks >= next_collection
    }

    fn collection_ticks(&self) -> u64 {
        TICKS_A_WORD * (8 * self.arena.clauses() + self.watches.len()) as u64
    }

    /// Moves the clauses that are still needed to a new arena, less their literals that are false
    /// at level 0. This works at any level, once the units have been propagated.
    pub(super) fn collect_garbage(&mut self) {
        self.ticks += self.collection_ticks();
        let has_new_units = self.units().len() > self.reductions.units;
        let new = self.arena.successor();
        let old = mem::replace(&mut self.arena, new);
        let mut lits = mem::take(&mut self.buffer);
        for clause in old.iter() {
            let (info, mut step) = (old.info(clause), old.step(clause));
            let implied = self.implied_by(&old, clause);
            if info.kind == Kind::Garbage && implied.is_none() {
                continue;
            }
            old.lits(clause).clone_into(&mut lits);
            if has_new_units && info.kind != Kind::Garbage {
                if lits.iter().any(|&lit| self.trail.is_unit(lit)) {
                    continue;
                } else if let Some(log) = &mut self.log {
                    step = log.remove_false_units(step, &lits, &self.trail);
                }
                lits.retain(|&lit| !self.trail.is_unit(!lit));
                debug_assert_eq!(lits[..2], old.lits(clause)[..2]);
            }
            // No clause moves up, so a new reason is never mistaken for a later old one.
            let moved = self.arena.push(&lits, info, step);
            if let Some(lit) = implied {
                self.trail.set_reason(lit, moved);
            }
        }
        self.buffer = lits;
        drop(old);
        self.watch_all();
        if let Some(log) = &mut self.log {
            log.collect_garbage(&mut self.arena);
        }
        let units = self.units().len();
        let next_collection = self.ticks + COLLECTION_SPACING * self.collection_ticks();
        self.reductions = Reductions { explanations: 0, units, next_collection, ..self.reductions };
    }

    /// The literal above level 0 whose reason this is.
    fn implied_by(&self, arena: &Arena, clause: ClauseRef) -> Option<Lit> {
        arena.lits(clause).iter().take(2).copied().find(|&lit| {
            self.trail.is_true(lit) && {
                let assignment = self.trail.of(lit);
                assignment.reason == clause.into() && assignment.level > 0
            }
        })
    }

    /// Binary clauses go first, because they are the cheapest to propagate and the best reasons.
    fn watch_all(&mut self) {
        for list in &mut self.watches {
            list.shrink_to(4 * list.len());
            list.clear();
        }
        let live = self.arena.iter().filter(|&it| self.arena.info(it).kind != Kind::Garbage);
        let (binary, long): (Vec<_>, Vec<_>) = live.partition(|&it| self.arena.lits(it).len() == 2);
        binary.into_iter().chain(long).for_each(|clause| self.watch(clause));
    }
}
