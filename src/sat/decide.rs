//! The choice of the next decision: by the queue in the focused mode, by the heap in the stable.

use super::heap::Heap;
use super::queue::Queue;
use super::trail::Trail;
use super::{Lit, Solver, Var, bytes_of};

const TICKS_A_DECISION: u64 = 4;

/// Only the current mode's order is kept up to date, so a short run never builds the heap.
#[derive(Default)]
pub struct Order {
    pub is_stable: bool,
    queue: Queue,
    heap: Heap,
    /// The variables of the current conflict, all assigned.
    pub bumped: Vec<Var>,
}

impl Order {
    pub fn grow(&mut self, vars: usize) {
        self.queue.grow(vars);
        if self.is_stable {
            (self.heap.len()..vars).for_each(|_| self.heap.push_first());
        }
    }

    pub fn bytes(&self) -> usize {
        self.queue.bytes() + self.heap.bytes() + bytes_of(&self.bumped)
    }

    pub fn switch_mode(&mut self, vars: usize) {
        self.is_stable = !self.is_stable;
        if self.is_stable {
            self.heap.grow(vars);
            (0..vars).rev().for_each(|var| self.heap.insert(Var::new(var)));
        } else {
            self.queue.rewind();
        }
    }

    /// Brings `bumped` forward, and empties it.
    pub fn bump(&mut self) {
        if self.is_stable {
            self.bumped.drain(..).for_each(|var| self.heap.bump(var));
            self.heap.decay();
        } else {
            self.bumped.sort_unstable_by_key(|&var| self.queue.stamp(var));
            self.bumped.drain(..).for_each(|var| self.queue.bump(var));
        }
    }

    #[inline]
    pub fn note_unassigned(&mut self, var: Var) {
        if self.is_stable { self.heap.insert(var) } else { self.queue.note_unassigned(var) }
    }

    pub fn next(&mut self, trail: &Trail, ticks: &mut u64) -> Option<Var> {
        if self.is_stable { self.heap.next(trail, ticks) } else { self.queue.next(trail, ticks) }
    }

    pub fn prefers(&self, var: Var, other: Var) -> bool {
        if self.is_stable {
            self.heap.score(var) > self.heap.score(other)
        } else {
            self.queue.stamp(var) > self.queue.stamp(other)
        }
    }
}

impl Solver {
    /// The next decision, unless every variable has a value.
    pub(super) fn pick(&mut self) -> Option<Lit> {
        if self.trail.lits.len() == self.vars() {
            return None;
        }
        self.ticks += TICKS_A_DECISION;
        let var = self.order.next(&self.trail, &mut self.ticks)?;
        Some(Lit::new(var, self.phases.preferred(var)))
    }
}
