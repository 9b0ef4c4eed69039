//! The value that a decision gives its variable.
//!
//! That is the one it last had (Pipatsrisawat and Darwiche). The stable mode instead heads for the
//! target, the longest assignment that met no conflict, and now and then starts again from other
//! phases (Biere and Fleury).

use super::{Lit, Solver, Var, bytes_of};

/// In conflicts. Each interval is this much longer than the last.
const REPHASE_INTERVAL: u64 = 1000;
/// The ticks that local search gets, for each hundred that were spent since it last ran.
const WALK_PERCENT: u64 = 5;

#[derive(Default)]
pub struct Phases {
    pub saved: Vec<bool>,
    /// All `None` while `target_len` is 0, as it is in the focused mode.
    target: Vec<Option<bool>>,
    target_len: usize,
    pub rephases: u64,
    /// In conflicts.
    pub next_rephase: u64,
    /// The ticks at the end of the last local search.
    walked_at: u64,
}

impl Phases {
    pub fn grow(&mut self, vars: usize) {
        self.saved.resize(vars, false);
        self.target.resize(vars, None);
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.saved) + bytes_of(&self.target)
    }

    pub fn saved(&self, var: Var) -> bool {
        self.saved.get(var.index()) == Some(&true)
    }

    pub fn preferred(&self, var: Var) -> bool {
        self.target[var.index()].unwrap_or(self.saved[var.index()])
    }

    pub fn save(&mut self, lits: &[Lit]) {
        lits.iter().for_each(|lit| self.saved[lit.var().index()] = lit.is_positive());
    }

    pub fn set(&mut self, lit: Lit) {
        self.save(&[lit]);
        self.target[lit.var().index()] = None;
    }

    /// `lits` were propagated without a conflict.
    pub fn offer_target(&mut self, lits: &[Lit]) {
        if lits.len() > self.target_len {
            self.target_len = lits.len();
            lits.iter().for_each(|lit| self.target[lit.var().index()] = Some(lit.is_positive()));
        }
    }

    pub fn forget_target(&mut self) {
        if self.target_len > 0 {
            self.target.fill(None);
            self.target_len = 0;
        }
    }
}

impl Solver {
    pub(super) fn is_rephase_due(&self) -> bool {
        self.order.is_stable && self.conflicts >= self.phases.next_rephase
    }

    /// Starts again from the target, after local search has tried to repair it.
    pub(super) fn rephase(&mut self) {
        self.backtrack(self.assumptions.len() as u32);
        let phases = &mut self.phases;
        phases.rephases += 1;
        phases.next_rephase = self.conflicts + REPHASE_INTERVAL * phases.rephases;
        for (saved, target) in phases.saved.iter_mut().zip(&phases.target) {
            *saved = target.unwrap_or(*saved);
        }
        phases.forget_target();
        let effort = (self.ticks - phases.walked_at) * WALK_PERCENT / 100;
        if self.walk(effort) {
            self.phases.walked_at = self.ticks;
        }
    }
}
