//! The main loop.

use super::arena::ClauseRef;
use super::{Lit, Solver, Theory};

const TICKS_AN_UNDO: u64 = 2;

/// How a call to [`Solver::solve`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Every variable has a value, and the clauses, the assumptions and the theory hold.
    Sat,
    /// See [`Solver::core`] and [`Solver::proof`].
    Unsat,
    /// The budget is spent. Another call goes on as if there had been no pause.
    Paused,
}

/// How much more one call may do. It returns soon after it reaches either limit.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// As counted by [`Solver::conflicts`].
    pub conflicts: u64,
    /// As counted by [`Solver::work`].
    pub work: u64,
}

impl Budget {
    /// Solves to the end.
    pub const UNLIMITED: Self = Self { conflicts: u64::MAX, work: u64::MAX };
}

impl Solver {
    /// Looks for a model of the clauses in which the assumptions hold.
    pub fn solve(&mut self, assumptions: &[Lit], budget: Budget) -> Answer {
        self.solve_with(&mut (), assumptions, budget)
    }

    /// As [`solve`](Self::solve), modulo a theory, which must be the same in every call.
    pub fn solve_with(
        &mut self,
        theory: &mut impl Theory,
        assumptions: &[Lit],
        budget: Budget,
    ) -> Answer {
        let conflict_limit = self.conflicts.saturating_add(budget.conflicts);
        let work_limit = self.work().saturating_add(budget.work);
        self.assume(assumptions);
        while !self.is_refuted {
            if self.conflicts >= conflict_limit || self.work() >= work_limit {
                return Answer::Paused;
            } else if let Some(conflict) = self.propagate_and_log(theory) {
                self.resolve_conflict(conflict, theory);
            } else if self.consult(theory) {
                continue;
            } else if self.is_restart_due() {
                self.restart_reusing_trail();
            } else if self.is_switch_due() {
                self.switch_mode();
            } else if self.is_rephase_due() {
                self.rephase();
            } else if self.is_reduction_due() {
                self.reduce();
            } else if self.is_collection_due() {
                self.collect_garbage();
            } else if let Some(&assumption) = self.assumptions.get(self.trail.level() as usize) {
                match self.value(assumption) {
                    None => self.trail.decide(assumption),
                    Some(true) => self.trail.open_level(),
                    Some(false) => {
                        self.find_core(assumption, theory);
                        return Answer::Unsat;
                    }
                }
            } else if let Some(decision) = self.pick() {
                let phase = theory.phase(decision.var()).unwrap_or(decision.is_positive());
                self.trail.decide(Lit::new(decision.var(), phase));
            } else if self.is_accepted_by(theory) {
                debug_assert!(self.satisfies_clauses());
                self.phases.forget_target();
                return Answer::Sat;
            }
        }
        Answer::Unsat
    }

    /// Keeps the levels of the assumptions that the last call began with too.
    fn assume(&mut self, assumptions: &[Lit]) {
        if !self.is_refuted {
            self.core.clear();
            self.conclusion = None;
        }
        if self.assumptions != assumptions {
            self.grow_for(assumptions);
            let pairs = self.assumptions.iter().zip(assumptions);
            self.backtrack(pairs.take_while(|(old, new)| old == new).count() as u32);
            assumptions.clone_into(&mut self.assumptions);
        }
    }

    fn propagate_and_log(&mut self, theory: &mut impl Theory) -> Option<ClauseRef> {
        let conflict = self.propagate();
        self.log_units(theory);
        conflict
    }

    /// `conflict` is false, and has a literal of the current level.
    pub(super) fn resolve_conflict(&mut self, conflict: ClauseRef, theory: &mut impl Theory) {
        if self.trail.level() == 0 {
            let step = self.log_without_false_units(conflict);
            return self.refute(step);
        }
        self.conflicts += 1;
        if self.order.is_stable {
            self.phases.offer_target(self.trail.up_to(self.trail.level() - 1));
        }
        self.learn(conflict, theory);
    }

    /// Undoes the levels above this one, and saves their phases.
    pub(super) fn backtrack(&mut self, level: u32) {
        let undone = &self.trail.lits[self.trail.up_to(level).len()..];
        self.ticks += TICKS_AN_UNDO * undone.len() as u64;
        self.phases.save(undone);
        self.trail.undo_to(level, |lit| self.order.note_unassigned(lit.var()));
        self.hook.note_backtrack(level, self.trail.lits.len());
    }

    fn satisfies_clauses(&self) -> bool {
        self.arena.iter().all(|it| self.arena.lits(it).iter().any(|&lit| self.trail.is_true(lit)))
    }
}
