//! Walking back through the reasons, for a core or for a step of the proof.
//!
//! Finding a learned clause's antecedents in a walk of its own keeps the log out of conflict
//! analysis and minimisation.

use super::analyze::{ENTERED, SEEN, TICKS_A_RESOLUTION};
use super::arena::ClauseRef;
use super::proof::StepId;
use super::trail::Reason;
use super::{Lit, Solver, Theory};

impl Solver {
    /// Sets the core and the conclusion, given an assumption that is false.
    pub(super) fn find_core(&mut self, failed: Lit, theory: &mut impl Theory) {
        let mut clause = vec![!failed];
        let step = if self.trail.is_unit(!failed) {
            self.log.as_ref().map_or(StepId::NONE, |log| log.unit(failed.var()))
        } else if let Some(reason) = self.reason(!failed, theory) {
            self.trace(&mut clause, reason, theory);
            self.log_chain()
        } else {
            clause.push(failed);
            StepId::NONE
        };
        self.conclusion = Some(step);
        self.core = clause.into_iter().map(|lit| !lit).collect();
    }

    /// Logs a clause whose negation propagates to `conflict` by the reasons on the trail.
    pub(super) fn log_resolvent(
        &mut self,
        clause: &mut Vec<Lit>,
        conflict: ClauseRef,
        theory: &mut impl Theory,
    ) -> StepId {
        if self.log.is_some() {
            let (len, ticks) = (clause.len(), self.ticks);
            self.trace(clause, conflict, theory);
            debug_assert_eq!(clause.len(), len);
            self.ticks = ticks;
        }
        self.log_chain()
    }

    /// Resolves `last` with reasons, except on the variables of `clause`, to which it adds the
    /// negated decisions that it reaches. The antecedents are left in the log's chain.
    fn trace(&mut self, clause: &mut Vec<Lit>, last: ClauseRef, theory: &mut impl Theory) {
        clause.iter().for_each(|&lit| self.analysis.marks.set(lit, SEEN));
        if let Some(log) = &mut self.log {
            log.chain.clear();
        }
        self.push_unseen(last);
        // Depth first. A literal stays on the stack, marked `ENTERED`, until those behind it are
        // done, so that each reason is listed after all that make it unit.
        while let Some(&lit) = self.analysis.stack.last() {
            let marks = &mut self.analysis.marks;
            if marks.has(lit, SEEN) {
                self.analysis.stack.pop();
                continue;
            }
            let assignment = self.trail.of(lit);
            if assignment.level > 0 && !marks.has(lit, ENTERED) {
                marks.set(lit, ENTERED);
                match self.reason(!lit, theory) {
                    Some(reason) => self.push_unseen(reason),
                    None => clause.push(lit),
                }
                continue;
            }
            marks.set(lit, SEEN);
            self.analysis.stack.pop();
            if let Some(log) = &mut self.log {
                if assignment.level == 0 {
                    log.chain.push(log.unit(lit.var()));
                } else if let Some(reason) = assignment.reason.clause() {
                    log.chain.push(self.arena.step(reason));
                }
            }
        }
        if let Some(log) = &mut self.log {
            log.chain.push(self.arena.step(last));
        }
        self.analysis.marks.clear();
    }

    fn push_unseen(&mut self, clause: ClauseRef) {
        let (lits, analysis) = (self.arena.lits(clause), &mut self.analysis);
        self.ticks += TICKS_A_RESOLUTION + lits.len() as u64;
        analysis.stack.extend(lits.iter().filter(|&&it| !analysis.marks.has(it, SEEN | ENTERED)));
    }

    /// Logs the result of the last `trace`.
    fn log_chain(&mut self) -> StepId {
        self.log.as_mut().map_or(StepId::NONE, |log| log.resolve_chain())
    }

    pub(super) fn log_without_false_units(&mut self, clause: ClauseRef) -> StepId {
        let Some(log) = &mut self.log else { return StepId::NONE };
        log.remove_false_units(self.arena.step(clause), self.arena.lits(clause), &self.trail)
    }

    /// Gives each literal that was just implied at level 0 a step of its own.
    pub(super) fn log_units(&mut self, theory: &mut impl Theory) {
        while let Some(log) = &mut self.log
            && let Some(&unit) = self.trail.up_to(0).get(log.units_logged)
        {
            log.units_logged += 1;
            let explanation;
            let (lits, step) = match self.trail.of(unit).reason {
                Reason::NONE => continue,
                Reason::THEORY => {
                    explanation = self.hook.explain(unit, theory);
                    (explanation.0, log.premise(explanation.1, explanation.0))
                }
                reason => {
                    let clause = reason.clause().expect("the other reasons are clauses");
                    (self.arena.lits(clause), self.arena.step(clause))
                }
            };
            let step = log.remove_false_units(step, lits, &self.trail);
            log.set_unit(unit.var(), step);
        }
    }
}
