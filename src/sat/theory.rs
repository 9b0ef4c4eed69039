//! The hook for a theory, as in Nieuwenhuis, Oliveras and Tinelli's DPLL(T).
//!
//! The theory catches up with the trail only when it is about to be asked something. So the solver
//! need not own it, and it never sees an assignment that the clauses alone refute.

use std::collections::VecDeque;

use super::arena::{ClauseRef, Info};
use super::proof::StepId;
use super::solver::TICKS_A_UNIT;
use super::trail::Reason;
use super::{Lit, Solver, Var};

const TICKS_A_CALL: u64 = 4;

/// What the variables mean. `()` is the theory in which they mean nothing.
pub trait Theory {
    /// If set, the solver calls none of the methods.
    const IS_EMPTY: bool = false;

    /// Opens a level.
    fn push(&mut self);

    /// Forgets what was asserted in this many of the latest levels.
    fn pop(&mut self, levels: usize);

    /// `lit` has become true. Every literal comes here, even those that the theory implied.
    fn assert(&mut self, lit: Lit);

    /// Called when the clauses force no more, and all that they force has been asserted.
    fn propagate(&mut self, context: &mut Context);

    /// Says why `lit` was [implied](Context::imply): fills `causes` with literals that were true
    /// before then and that entail it. Returns the tag for that clause.
    fn explain(&mut self, lit: Lit, causes: &mut Vec<Lit>) -> u32;

    /// Called when every variable has a value. The model stands unless this adds a clause or a
    /// variable, or implies a literal that is false.
    fn final_check(&mut self, context: &mut Context);

    /// The value that a decision should give this variable, if the theory has a preference.
    fn phase(&self, _: Var) -> Option<bool> {
        None
    }
}

impl Theory for () {
    const IS_EMPTY: bool = true;

    fn push(&mut self) {}
    fn pop(&mut self, _: usize) {}
    fn assert(&mut self, _: Lit) {}
    fn propagate(&mut self, _: &mut Context) {}
    fn explain(&mut self, _: Lit, _: &mut Vec<Lit>) -> u32 {
        unreachable!("the empty theory implies nothing")
    }
    fn final_check(&mut self, _: &mut Context) {}
}

/// What a theory may do to the solver. Nothing is undone until the theory returns.
pub struct Context<'a>(&'a mut Solver);

impl Context<'_> {
    /// The solver, for its values and counters.
    pub fn solver(&self) -> &Solver {
        self.0
    }

    /// Adds a variable, which will first be tried with this value.
    pub fn new_var(&mut self, phase: bool) -> Var {
        let var = self.0.new_var();
        self.0.set_phase(var, phase);
        var
    }

    /// Makes `lit` true, to be [explained](Theory::explain) only if needed. If it is false, that is
    /// a conflict, and the result is `false`.
    pub fn imply(&mut self, lit: Lit) -> bool {
        self.0.grow_for(&[lit]);
        match self.0.value(lit) {
            None => self.0.trail.assign(lit, Reason::THEORY),
            Some(true) => {}
            Some(false) => _ = self.0.hook.contradicted.get_or_insert(lit),
        }
        self.0.trail.is_true(lit)
    }

    /// Adds a clause that the theory can find again, such as a conflict. It may be deleted.
    pub fn add_lemma(&mut self, lits: &[Lit], tag: u32) {
        self.0.hook.enqueue(lits, tag, Info::learned(lits.len().saturating_sub(1)));
    }

    /// Adds a clause for good.
    pub fn add_clause(&mut self, lits: &[Lit], tag: u32) {
        self.0.hook.enqueue(lits, tag, Info::PERMANENT);
    }

    /// Counts the theory's own work against the solver's budget.
    pub fn charge(&mut self, work: u64) {
        self.0.ticks += TICKS_A_UNIT * work;
    }
}

/// What the theory has been told, and what it has said.
#[derive(Default)]
pub struct Hook {
    /// The theory's open levels, of which the last `stale_levels` have been undone on the trail.
    levels: u32,
    stale_levels: u32,
    /// How much of the trail has been asserted.
    asserted: usize,
    /// A false literal that the theory implies.
    contradicted: Option<Lit>,
    /// The length, the tag and the kind of each clause that waits to be added.
    pending: VecDeque<(usize, u32, Info)>,
    pending_lits: VecDeque<Lit>,
    clause: Vec<Lit>,
}

impl Hook {
    pub fn note_backtrack(&mut self, level: u32, trail_len: usize) {
        self.stale_levels = self.stale_levels.max(self.levels.saturating_sub(level));
        self.asserted = self.asserted.min(trail_len);
    }

    /// The clause that implies `lit`, which comes first in it, and its tag.
    pub fn explain(&mut self, lit: Lit, theory: &mut impl Theory) -> (&[Lit], u32) {
        self.clause.clear();
        let tag = theory.explain(lit, &mut self.clause);
        self.clause.iter_mut().for_each(|cause| *cause = !*cause);
        self.clause.sort_unstable();
        self.clause.dedup();
        self.clause.insert(0, lit);
        (&self.clause, tag)
    }

    fn enqueue(&mut self, lits: &[Lit], tag: u32, info: Info) {
        self.pending.push_back((lits.len(), tag, info));
        self.pending_lits.extend(lits);
    }

    fn push_to(&mut self, level: u32, theory: &mut impl Theory) {
        (self.levels..level).for_each(|_| theory.push());
        self.levels = level;
    }
}

impl Solver {
    /// Lets the theory propagate. Returns whether it had anything to say.
    pub(super) fn consult<T: Theory>(&mut self, theory: &mut T) -> bool {
        !T::IS_EMPTY && self.ask(theory, T::propagate)
    }

    pub(super) fn is_accepted_by<T: Theory>(&mut self, theory: &mut T) -> bool {
        T::IS_EMPTY || !self.ask(theory, T::final_check)
    }

    fn ask<T: Theory>(&mut self, theory: &mut T, question: fn(&mut T, &mut Context)) -> bool {
        self.update(theory);
        let before = (self.trail.lits.len(), self.vars());
        question(theory, &mut Context(self));
        self.log_units(theory);
        if let Some(lit) = self.hook.contradicted.take() {
            let (lits, tag) = self.hook.explain(lit, theory);
            let lits = lits.to_vec();
            Context(self).add_lemma(&lits, tag);
        }
        let has_spoken =
            !self.hook.pending.is_empty() || before != (self.trail.lits.len(), self.vars());
        self.add_pending(theory);
        has_spoken
    }

    /// Brings the theory up to date with the trail.
    fn update(&mut self, theory: &mut impl Theory) {
        let Self { hook, trail, .. } = self;
        if hook.stale_levels > 0 {
            theory.pop(hook.stale_levels as usize);
            (hook.levels, hook.stale_levels) = (hook.levels - hook.stale_levels, 0);
        }
        for &lit in &trail.lits[hook.asserted..] {
            hook.push_to(trail.of(lit).level, theory);
            theory.assert(lit);
        }
        hook.push_to(trail.level(), theory);
        self.ticks += TICKS_A_CALL * (1 + trail.lits.len() - hook.asserted) as u64;
        hook.asserted = trail.lits.len();
    }

    fn add_pending(&mut self, theory: &mut impl Theory) {
        while let Some((len, tag, info)) = self.hook.pending.pop_front() {
            let mut lits = std::mem::take(&mut self.hook.clause);
            lits.clear();
            lits.extend(self.hook.pending_lits.drain(..len));
            let conflict = self.add(&lits, tag, info);
            self.hook.clause = lits;
            if let Some(conflict) = conflict {
                self.resolve_conflict(conflict, theory);
            }
        }
    }

    /// The clause that implied `lit` above level 0, unless it was decided.
    #[inline]
    pub(super) fn reason<T: Theory>(&mut self, lit: Lit, theory: &mut T) -> Option<ClauseRef> {
        if !T::IS_EMPTY && self.trail.of(lit).reason == Reason::THEORY {
            let (lits, tag) = self.hook.explain(lit, theory);
            debug_assert!(lits[1..].iter().all(|&it| {
                self.trail.is_false(it) && self.trail.of(it).position < self.trail.of(lit).position
            }));
            let step = self.log.as_mut().map_or(StepId::NONE, |log| log.premise(tag, lits));
            let clause = self.arena.push(lits, Info::GARBAGE, step);
            self.reductions.explanations += 1;
            self.trail.set_reason(lit, clause);
        }
        self.trail.of(lit).reason.clause()
    }
}
