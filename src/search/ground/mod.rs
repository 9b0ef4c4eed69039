//! Search by grounding: collect clause instances until they have no model.
//!
//! A solver keeps a model of the instances so far, and that model steers two sources of new ones.
//! The tableau works top-down on the goals that the model makes true, as in Rawson and Reger's
//! SATCoP. Matching works bottom-up from the model's facts.

mod facts;
mod grounder;
mod instances;
mod matching;
mod pattern;
mod ranking;
mod round;
mod shortlist;
#[cfg(test)]
mod tests;
mod top_down;

use fastrand::Rng;

use super::backtrack::Backtracker;
use super::{Counters, End, Readings};
use crate::ground::{Answer, Closure, Signed};
use crate::logic::ClauseSet;
use facts::Facts;
use instances::Instances;
use ranking::Distance;
pub use ranking::Ranking;
use round::Round;
use top_down::TopDown;

/// How long the solver, and then the whole engine, may go on without returning.
const CONFLICTS_A_STEP: u64 = 64;
const WORK_A_CALL: u64 = 10_000;
/// Closing a model under equality takes this work, a unit for each literal, and a unit for every
/// few nodes of the bank.
const WORK_A_MODEL: usize = 10;
const NODES_A_UNIT: usize = 4;
const WORK_A_FACT: u64 = 3;
/// Any table may double at the next step, and a model's facts take room too.
const MEMORY_HEADROOM: usize = 4;
/// When matching finds nothing, the tableau gets this many times the work since its last turn.
const BARREN_TURN_FACTOR: u64 = 2;
/// Until it has looked this far, matching that finds nothing just looks further.
const NEAR_HORIZON: Distance = 64;

/// How a ground search uses matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matching {
    /// Its percentage of the work, for as long as it finds instances.
    pub share: u8,
    /// If there is none, each round draws its own.
    pub ranking: Option<Ranking>,
}

pub struct Ground<'a> {
    top_down: TopDown<'a>,
    instances: Instances,
    matching: Matching,
    phase: Phase,
    /// The work done when the tableau last paused.
    paused_at: u64,
    horizon: Distance,
    rng: Rng,
    max_bytes: usize,
    counters: Counters,
    models: u64,
    /// The size of the latest one.
    facts: usize,
}

enum Phase {
    Solving,
    Matching(Box<Round>),
    /// The tableau runs until this much work has been done in all.
    Extending(u64),
}

impl<'a> Ground<'a> {
    /// `remoteness` says how far each clause is from the goal.
    pub fn new(
        backtracker: Backtracker<'a>,
        clauses: &ClauseSet,
        remoteness: &[u32],
        matching: Matching,
        rng: Rng,
        max_bytes: usize,
    ) -> Self {
        Self {
            top_down: TopDown::new(backtracker),
            instances: Instances::new(clauses, remoteness),
            matching,
            phase: Phase::Solving,
            paused_at: 0,
            horizon: NEAR_HORIZON / 2,
            rng,
            max_bytes,
            counters: Counters::default(),
            models: 0,
            facts: 0,
        }
    }

    pub fn counters(&self) -> Counters {
        let (work, bytes) = (self.work(), self.instances.bytes());
        Counters { work, bytes, inferences: self.top_down.inferences, ..self.counters }
    }

    pub fn readings(&self) -> Readings {
        let Instances { solver, bank, .. } = &self.instances;
        Readings {
            horizon: self.horizon,
            kept: self.instances.len(),
            queued: solver.open_premises(),
            terms: bank.len(),
            facts: self.facts,
            units: solver.units(),
            new_clauses: self.instances.len() as u64,
            equality_axioms: solver.axioms() as u64,
            conflicts: solver.conflicts(),
            models: self.models,
            ..self.top_down.readings()
        }
    }

    fn work(&self) -> u64 {
        self.counters.work + self.top_down.work() + self.instances.work()
    }

    /// What takes long to free.
    pub fn into_garbage(self) -> impl Send + 'static {
        (self.instances, self.phase)
    }

    /// Takes up to `budget` steps.
    pub fn advance(&mut self, budget: u64) -> Result<(), End> {
        let began = self.work();
        for _ in 0..budget {
            self.counters.steps += 1;
            match self.phase {
                Phase::Solving => self.solve()?,
                Phase::Matching(_) => self.match_next_clause(),
                Phase::Extending(until) => self.extend(until)?,
            }
            if self.instances.bytes() > self.max_bytes / MEMORY_HEADROOM {
                return Err(End::OutOfMemory);
            } else if self.work() > began + WORK_A_CALL {
                break;
            }
        }
        Ok(())
    }

    fn solve(&mut self) -> Result<(), End> {
        match self.instances.solver.solve(CONFLICTS_A_STEP) {
            Answer::Refuted(empty) => return Err(End::Refuted(self.instances.core(empty))),
            Answer::Unfinished => return Ok(()),
            Answer::Model => {}
        }
        let literals = self.instances.solver.implicant();
        (self.models, self.facts) = (self.models + 1, literals.len());
        let closure = Closure::new(&self.instances.bank, &literals);
        self.counters.work +=
            (WORK_A_MODEL + self.instances.bank.len() / NODES_A_UNIT + literals.len()) as u64;
        let respects_equality = !self.instances.add_violated_axioms(&closure, &literals);
        if self.matching.share == 0 {
            self.turn_to_tableau(false);
        } else if respects_equality {
            self.begin_round(closure, &literals);
        }
        Ok(())
    }

    fn begin_round(&mut self, closure: Closure, literals: &[Signed]) {
        let ranking = self.matching.ranking.unwrap_or_else(|| Ranking::random(&mut self.rng));
        let facts = Facts::new(&self.instances.bank, self.top_down.signature(), closure, literals);
        self.counters.work += WORK_A_FACT * facts.size() as u64;
        let round = Round::new(facts, &self.instances, ranking, self.horizon, &mut self.rng);
        self.phase = Phase::Matching(Box::new(round));
    }

    fn match_next_clause(&mut self) {
        let Phase::Matching(round) = &mut self.phase else { return };
        if let Some(work) = round.match_next(&self.instances) {
            self.counters.work += work;
        } else {
            let before = self.instances.len();
            self.horizon = round.finish(&mut self.instances);
            self.turn_to_tableau(self.instances.len() > before || self.horizon < NEAR_HORIZON);
        }
    }

    /// Solving reads every instance, so the tableau's turns grow with its cost.
    fn turn_to_tableau(&mut self, is_matching_fruitful: bool) {
        let (spent, share) = (self.work() - self.paused_at, u64::from(self.matching.share));
        let turn = if is_matching_fruitful {
            spent * (100 - share) / share
        } else {
            BARREN_TURN_FACTOR * spent
        };
        self.phase = Phase::Extending(self.work() + turn);
    }

    fn extend(&mut self, until: u64) -> Result<(), End> {
        if self.work() >= until || !self.top_down.step(&mut self.instances)? {
            (self.phase, self.paused_at) = (Phase::Solving, self.work());
        }
        Ok(())
    }
}
