//! The engine `ground`: collect clause instances until they have no model.
//!
//! A solver keeps a model of the instances so far, and that model steers two sources of new ones.
//! The tableau works top-down on the goals that the model makes true, as in Rawson and Reger's
//! SATCoP. Matching works bottom-up from the model's facts.

mod facts;
mod grounder;
mod instances;
mod matching;
mod model;
mod pattern;
mod ranking;
mod round;
mod shortlist;
#[cfg(test)]
mod tests;
mod top_down;

use std::sync::Arc;

use fastrand::Rng;

use super::options::options;
use super::tableau::calculus::Order;
use super::tableau::{Backtracker, Cuts, ExtensionCut, empty_tableau};
use super::{Context, Counters, Engine, EngineOptions, Features, Progress, Reason};
use crate::preprocess::Prepared;
use crate::sat::{Answer, Budget, Lit};
use crate::smt::Closure;
use facts::Facts;
use instances::Instances;
use model::Candidate;
use ranking::{Distance, Ranking};
use round::Round;
use top_down::{Exhausted, TopDown};

/// The most steps between two looks at the clock.
const STRIDE: u64 = 64;
/// How long the solver, and then the whole engine, may go on without returning.
const BUDGET_A_STEP: Budget = Budget { conflicts: 64, work: 10 * WORK_A_CALL };
const WORK_A_CALL: u64 = 10_000;
/// Closing a model under equality takes this work, a unit for each literal, and a unit for every
/// few terms of the bank.
const WORK_A_MODEL: usize = 10;
const TERMS_A_UNIT: usize = 4;
const WORK_A_FACT: u64 = 3;
/// Any table may double at the next step, and a model's facts take room too.
const MEMORY_HEADROOM: usize = 4;
/// When matching finds nothing, the tableau gets this many times the work since it last ran.
const IDLE_MATCHING_FACTOR: u64 = 2;
/// Until it has looked this far, matching that finds nothing just looks further.
const NEAR_HORIZON: Distance = 64;
const FIRST_HORIZON: Distance = NEAR_HORIZON / 2;
/// A search that fills its memory sooner than this is not worth starting again.
const LEAST_WORK_TO_RESTART: u64 = 10_000;

options! {
    pub struct Ground {
        cuts: Cuts = Cuts { reduction: true, extension: ExtensionCut::Inclusive },
        /// Matching's percentage of the work, for as long as it finds instances.
        matching: u8 = 100,
        /// If there is none, each round draws its own.
        ranking: Option<Ranking> = None,
    }
}

impl EngineOptions for Ground {
    fn name(&self) -> &'static str {
        "ground"
    }

    /// Matching sees through definitions by itself.
    fn unfolds(&self) -> bool {
        false
    }

    fn traits(&self) -> Vec<(&'static str, f32)> {
        let cost = |of: fn(Ranking) -> u8| self.ranking.map_or(0, of).into();
        vec![
            ("cuts", self.cuts.any().into()),
            ("matching", self.matching.into()),
            ("varied ranking", self.ranking.is_none().into()),
            ("novelty", cost(|it| it.novelty)),
            ("relevance", cost(|it| it.relevance)),
            ("fairness", cost(|it| it.fairness)),
        ]
    }

    fn start(&self, Context { prepared, max_bytes, seed, .. }: Context) -> Box<dyn Engine> {
        let (mut rng, tableau) = (Rng::with_seed(seed), empty_tableau(&prepared));
        Box::new(Instantiation {
            top_down: TopDown::new(Backtracker::new(tableau, self.cuts, Order::Random(rng.fork()))),
            instances: Instances::new(&prepared.clause_set, &prepared.sine_levels),
            options: *self,
            seeks_model: model::has_finitely_many_terms(&prepared.clause_set),
            prepared,
            phase: Phase::Solving,
            paused_at: 0,
            restarted_at: 0,
            horizon: FIRST_HORIZON,
            rng: rng.fork(),
            max_bytes,
            counters: Counters::default(),
            models: 0,
            facts: 0,
        })
    }
}

struct Instantiation {
    top_down: TopDown,
    instances: Instances,
    options: Ground,
    prepared: Arc<Prepared>,
    seeks_model: bool,
    phase: Phase,
    /// The work done when the tableau last paused.
    paused_at: u64,
    restarted_at: u64,
    horizon: Distance,
    rng: Rng,
    max_bytes: usize,
    counters: Counters,
    models: u64,
    /// The size of the latest model.
    facts: usize,
}

enum Phase {
    Solving,
    Matching(Box<Round>),
    Testing(Box<Candidate>),
    /// The tableau runs until this much work has been done in all.
    Extending(u64),
}

impl Engine for Instantiation {
    fn advance(&mut self, steps: u64) -> Progress {
        let began = self.work();
        for _ in 0..steps.min(STRIDE) {
            self.counters.steps += 1;
            match self.phase {
                Phase::Solving => match self.instances.solver.solve(BUDGET_A_STEP) {
                    Answer::Unsat => {
                        return Progress::Refuted(self.instances.refutation(&self.prepared).into());
                    }
                    Answer::Sat => self.study_model(),
                    Answer::Paused => {}
                },
                Phase::Matching(_) => self.match_next_clause(),
                Phase::Testing(ref mut candidate) => {
                    match candidate.test(&self.prepared.clause_set, &mut self.instances) {
                        Some(work) => self.counters.work += work,
                        None if candidate.has_failed => self.turn_to_tableau(true),
                        None => return Progress::Model(candidate.interpretation.clone()),
                    }
                }
                Phase::Extending(until) => {
                    if let Err(Exhausted) = self.extend(until) {
                        return Progress::GaveUp(Reason::Incomplete);
                    }
                }
            }
            if self.instances.bytes() > self.max_bytes / MEMORY_HEADROOM {
                return Progress::GaveUp(Reason::OutOfMemory);
            } else if self.work() > began + WORK_A_CALL {
                break;
            }
        }
        Progress::Paused
    }

    /// Forgets every instance. Other random choices then lead elsewhere.
    fn shrink(&mut self) -> bool {
        let is_worth_it = self.work() - self.restarted_at > LEAST_WORK_TO_RESTART;
        if is_worth_it {
            self.instances.clear();
            self.top_down.restart();
            (self.phase, self.horizon) = (Phase::Solving, FIRST_HORIZON);
            (self.paused_at, self.restarted_at) = (self.work(), self.work());
        }
        is_worth_it
    }

    fn counters(&self) -> Counters {
        let (work, bytes) = (self.work(), self.instances.bytes());
        Counters { work, bytes, inferences: self.top_down.inferences, ..self.counters }
    }

    fn features(&self) -> Features {
        let solver = &self.instances.solver;
        Features {
            horizon: self.horizon,
            kept: self.instances.len(),
            queued: solver.open_premises(),
            terms: self.instances.bank().len(),
            facts: self.facts,
            units: solver.sat.units().len(),
            new_clauses: self.instances.len() as u64,
            equality_axioms: solver.laws() as u64,
            conflicts: solver.sat.conflicts(),
            models: self.models,
            ..self.top_down.features()
        }
    }
}

impl Instantiation {
    fn work(&self) -> u64 {
        self.counters.work + self.top_down.work() + self.instances.work()
    }

    fn study_model(&mut self) {
        let literals = self.instances.solver.implicant();
        (self.models, self.facts) = (self.models + 1, literals.len());
        let closure = Closure::new(&self.instances.solver.atoms, &literals);
        self.counters.work +=
            (WORK_A_MODEL + self.instances.bank().len() / TERMS_A_UNIT + literals.len()) as u64;
        let respects_equality = !self.instances.add_broken_laws(&closure, &literals);
        if self.options.matching == 0 {
            self.turn_to_tableau(false);
        } else if respects_equality {
            self.begin_round(closure, &literals);
        }
    }

    fn begin_round(&mut self, closure: Closure, literals: &[Lit]) {
        let ranking = self.options.ranking.unwrap_or_else(|| Ranking::random(&mut self.rng));
        let facts = Facts::new(&self.instances.solver.atoms, closure, literals);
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
            if self.seeks_model && self.instances.len() == before {
                let candidate = Candidate::new(&round.facts, self.instances.bank());
                return self.phase = Phase::Testing(Box::new(candidate));
            }
            self.turn_to_tableau(self.instances.len() > before || self.horizon < NEAR_HORIZON);
        }
    }

    /// Solving reads every instance, so the tableau's slices grow with its cost.
    fn turn_to_tableau(&mut self, is_matching_fruitful: bool) {
        let (spent, share) = (self.work() - self.paused_at, u64::from(self.options.matching));
        let slice = if is_matching_fruitful {
            spent * (100 - share) / share
        } else {
            IDLE_MATCHING_FACTOR * spent
        };
        self.phase = Phase::Extending(self.work() + slice);
    }

    fn extend(&mut self, until: u64) -> Result<(), Exhausted> {
        if self.work() >= until || !self.top_down.step(&mut self.instances)? {
            (self.phase, self.paused_at) = (Phase::Solving, self.work());
        }
        Ok(())
    }
}
