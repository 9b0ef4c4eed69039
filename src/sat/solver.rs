//! The solver's state, and what callers may read of it.

use super::analyze::Analysis;
use super::arena::{Arena, Kind};
use super::decide::Order;
use super::phases::Phases;
use super::proof::{Log, Proof, StepId};
use super::propagate::Watch;
use super::reduce::Reductions;
use super::restart::Restarts;
use super::theory::Hook;
use super::trail::Trail;
use super::{Lit, Var, bytes_of};

/// A tick is about one read from memory that is likely to be cached, such as that of a watch.
pub const TICKS_A_UNIT: u64 = 24;
const TICKS_A_VARIABLE: u64 = 24;

/// Two watches, and the slack of their lists.
const WATCH_BYTES_A_CLAUSE: usize = 5 * size_of::<Watch>();

/// An incremental solver. The default one keeps no proof log.
///
/// The assignment stays from one call to the next, and is undone only as far as needed.
#[derive(Default)]
pub struct Solver {
    pub(super) trail: Trail,
    pub(super) arena: Arena,
    /// For each literal, the clauses to visit when it becomes false.
    pub(super) watches: Vec<Vec<Watch>>,
    pub(super) order: Order,
    pub(super) phases: Phases,
    pub(super) analysis: Analysis,
    pub(super) restarts: Restarts,
    pub(super) reductions: Reductions,
    pub(super) hook: Hook,
    pub(super) log: Option<Log>,
    /// The assumption at index `i` is the decision of level `i + 1`.
    pub(super) assumptions: Vec<Lit>,
    pub(super) core: Vec<Lit>,
    /// The step of the clause that negates `core`, after an unsatisfiable answer.
    pub(super) conclusion: Option<StepId>,
    /// Whether the empty clause was derived, which is then the conclusion for good.
    pub(super) is_refuted: bool,
    /// The clause that is being added.
    pub(super) buffer: Vec<Lit>,
    pub(super) conflicts: u64,
    pub(super) ticks: u64,
}

impl Solver {
    /// A solver that can give a [`proof`](Self::proof).
    pub fn with_proof_log() -> Self {
        Self { arena: Arena::with_steps(), log: Some(Log::default()), ..Self::default() }
    }

    /// How many variables there are.
    pub fn vars(&self) -> usize {
        self.trail.assignments.len()
    }

    /// Adds a variable. It is the next to be decided, and false at first.
    pub fn new_var(&mut self) -> Var {
        self.grow(self.vars() + 1);
        Var::new(self.vars() - 1)
    }

    /// Adds variables until there are this many. Clauses and assumptions do so as they need.
    pub fn grow(&mut self, vars: usize) {
        if vars <= self.vars() {
            return;
        }
        self.ticks += TICKS_A_VARIABLE * (vars - self.vars()) as u64;
        self.trail.grow(vars);
        self.watches.resize_with(2 * vars, Vec::new);
        self.order.grow(vars);
        self.phases.grow(vars);
        self.analysis.grow(vars);
        if let Some(log) = &mut self.log {
            log.grow(vars);
        }
    }

    pub(super) fn grow_for(&mut self, lits: &[Lit]) {
        self.grow(lits.iter().max().map_or(0, |last| last.var().index() + 1));
    }

    /// The value of `lit` now. After [`Sat`](super::Answer::Sat) that is its value in the model,
    /// until a clause is added.
    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.trail.values.get(lit.index()).filter(|&&value| value != 0).map(|&value| value > 0)
    }

    /// The value of `lit` at level 0, which it has in every model.
    pub fn fixed(&self, lit: Lit) -> Option<bool> {
        self.value(lit).filter(|_| self.trail.of(lit).level == 0)
    }

    /// The true literals, oldest first.
    pub fn trail(&self) -> &[Lit] {
        &self.trail.lits
    }

    /// The start of the trail that is true at level 0. It only ever grows.
    pub fn units(&self) -> &[Lit] {
        self.trail.up_to(0)
    }

    /// The value of `var`, or else the one saved for it, which is false at first.
    pub fn saved_phase(&self, var: Var) -> bool {
        self.value(Lit::new(var, true)).unwrap_or_else(|| self.phases.saved(var))
    }

    /// Sets the value that `var` is given when it is next decided. This is lost if `var` has a
    /// value now, so to steer the whole of the next model, [`restart`](Self::restart) first.
    pub fn set_phase(&mut self, var: Var, phase: bool) {
        self.grow(var.index() + 1);
        self.phases.set(Lit::new(var, phase));
    }

    /// Goes back to level 0, saving the phases.
    pub fn restart(&mut self) {
        self.backtrack(0);
    }

    /// After [`Unsat`](super::Answer::Unsat): assumptions that cannot all hold. If there are none,
    /// the clauses have no model.
    pub fn core(&self) -> &[Lit] {
        &self.core
    }

    /// After [`Unsat`](super::Answer::Unsat), with the log on: the steps that derive the negation
    /// of the [`core`](Self::core), which is the last. A core of two complementary assumptions
    /// needs no steps.
    pub fn proof(&self) -> Option<Proof> {
        Some(self.log.as_ref()?.extract(&[self.conclusion?]))
    }

    /// With the log on: those of the [`units`](Self::units) that have a proof yet.
    pub fn proved_units(&self) -> &[Lit] {
        &self.units()[..self.log.as_ref().map_or(0, |log| log.units_logged)]
    }

    /// With the log on, and for [`proved_units`](Self::proved_units).
    pub fn proof_of_units(&self, units: &[Lit]) -> Option<Proof> {
        let log = self.log.as_ref()?;
        Some(log.extract(&Vec::from_iter(units.iter().map(|it| log.unit(it.var())))))
    }

    /// With the log on: the tags of the clauses that the learned ones rest on.
    pub fn premises_of_conflicts(&self) -> Vec<u32> {
        let learned = self.arena.iter().filter(|&it| self.arena.info(it).kind == Kind::Learned);
        let roots = learned.map(|it| self.arena.step(it));
        self.log.as_ref().map(|log| log.premises(roots)).unwrap_or_default()
    }

    /// How many conflicts have been analysed in all.
    pub fn conflicts(&self) -> u64 {
        self.conflicts
    }

    /// The effort so far, in units of roughly 80 ns. It is the same with the log on or off.
    pub fn work(&self) -> u64 {
        self.ticks / TICKS_A_UNIT
    }

    /// An estimate of the heap in use, in constant time.
    pub fn bytes(&self) -> usize {
        let watches = bytes_of(&self.watches) + WATCH_BYTES_A_CLAUSE * self.arena.clauses();
        let heuristics = self.order.bytes() + self.phases.bytes() + self.analysis.bytes();
        let log = self.log.as_ref().map_or(0, Log::bytes);
        self.trail.bytes() + self.arena.bytes() + watches + heuristics + log
    }
}
