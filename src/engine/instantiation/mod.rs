//! The engine `ground`: collect clause instances until they have no model.
//!
//! A solver keeps a model of the instances so far, and that model steers two sources of new ones.
//! The tableau works top-down on the goals that the model makes true, as in Rawson and Reger's
//! SATCoP. Matching works bottom-up from the model's facts.

mod collector;
mod facts;
mod grounder;
mod guide;
mod instances;
mod interpret;
mod laws;
mod matching;
mod model;
mod pattern;
mod products;
mod projection;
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
use crate::neural::{Lesson, Task};
use crate::preprocess::{Offer, Prepared};
use crate::sat::Budget;
use crate::smt::{Classes, Outcome};
pub use collector::Collector;
use facts::Facts;
use guide::Guide;
use instances::Instances;
use interpret::interpret;
use model::Candidate;
use ranking::{Distance, Ranking};
use round::Round;
use top_down::{Exhausted, TopDown};

/// The most steps between two looks at the clock.
const STRIDE: u64 = 64;
/// How long the solver, and then the whole engine, may go on without returning.
const BUDGET_A_STEP: Budget = Budget { conflicts: 64, work: 10 * WORK_A_CALL };
const WORK_A_CALL: u64 = 10_000;
/// Branching need not end, so a problem with quantifiers gets new instances after this many branches.
const PATIENCE: u64 = 32;
/// A candidate model of quantifiers is offered only once the work has grown so much since the last.
const WORK_GROWTH_AN_OFFER: u64 = 8;
const WORK_A_MODEL: u64 = 10;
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
/// A ranker must meet the instances that matching alone would pass over.
const BREADTH_IN_TEACHING: u8 = 3;

options! {
    pub struct Ground {
        cuts: Cuts = Cuts { reduction: true, extension: ExtensionCut::Inclusive },
        /// Matching's percentage of the work, for as long as it finds instances.
        matching: u8 = 100,
        /// If there is none, each round draws its own.
        ranking: Option<Ranking> = None,
        /// If guidance is on, the ranker chooses each instance from so many. At 0 it is not asked.
        learned: u8 = 0,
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

    fn is_seeded(&self) -> bool {
        true
    }

    fn traits(&self) -> Vec<(&'static str, f32)> {
        let cost = |of: fn(Ranking) -> u8| self.ranking.map_or(0, of).into();
        vec![
            ("learned", (self.learned > 0).into()),
            ("cuts", self.cuts.any().into()),
            ("matching", self.matching.into()),
            ("varied ranking", self.ranking.is_none().into()),
            ("novelty", cost(|it| it.novelty)),
            ("relevance", cost(|it| it.relevance)),
            ("fairness", cost(|it| it.fairness)),
        ]
    }

    fn start(&self, context: Context) -> Box<dyn Engine> {
        let mut search = self.search(&context);
        let is_guided = self.learned > 0 && !search.is_ground;
        if let Some(embeddings) = is_guided.then(|| context.embeddings(Task::Instances)).flatten() {
            search.follow(Guide::new(embeddings, None));
        }
        Box::new(search)
    }

    fn teach(&self, context: Context, is_used: Vec<bool>, max_steps: u64) -> Option<Lesson> {
        let mut search =
            Self { learned: self.learned.max(BREADTH_IN_TEACHING), ..*self }.search(&context);
        search.follow(Guide::new(context.embeddings(Task::Instances)?, Some(is_used)));
        while search.counters.steps < max_steps && !context.cancel.is_set() {
            match search.advance(STRIDE) {
                Progress::Paused => {}
                Progress::Refuted(_) => {
                    return search.guide?.lesson(&search.instances, &context.prepared);
                }
                _ => break,
            }
        }
        None
    }
}

impl Ground {
    fn search(&self, &Context { ref prepared, max_bytes, seed, .. }: &Context) -> Instantiation {
        let (mut rng, instances) = (Rng::with_seed(seed), Instances::new(prepared));
        let (is_ground, has_theories) = (
            instances.clauses.iter().all(|it| it.is_automatic),
            prepared.clause_set.signature.has_theories(),
        );
        let top_down = |order| {
            TopDown::new(Backtracker::new(empty_tableau(prepared), self.cuts, Order::Random(order)))
        };
        Instantiation {
            top_down: Some(rng.fork()).filter(|_| !is_ground && !has_theories).map(top_down),
            instances,
            options: *self,
            is_ground,
            seeks_model: model::has_finitely_many_terms(&prepared.clause_set),
            prepared: prepared.clone(),
            guide: None,
            phase: Phase::Loading(0),
            first_loaded: if is_ground && seed != 0 { rng.u32(..) as usize } else { 0 },
            enumerated: 0,
            offered_at: 0,
            paused_at: 0,
            restarted_at: 0,
            horizon: FIRST_HORIZON,
            rng: rng.fork(),
            max_bytes,
            counters: Counters::default(),
            models: 0,
            facts: 0,
        }
    }
}

struct Instantiation {
    /// The fair source of instances. With theories, enumeration takes its place.
    top_down: Option<TopDown>,
    enumerated: usize,
    instances: Instances,
    guide: Option<Guide>,
    /// Whether every clause is ground or a law.
    is_ground: bool,
    /// The work done when it last offered a model.
    offered_at: u64,
    options: Ground,
    prepared: Arc<Prepared>,
    seeks_model: bool,
    phase: Phase,
    /// Loading goes round the clauses from this one. The solver decides in that order at first.
    first_loaded: usize,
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
    /// So many clauses are loaded.
    Loading(usize),
    Solving,
    Matching(Box<Round>),
    Testing(Box<Candidate>),
    /// The tableau runs until this much work has been done in all.
    Extending(u64),
    /// It has offered its last model.
    Over,
}

impl Engine for Instantiation {
    fn advance(&mut self, steps: u64) -> Progress {
        let began = self.work();
        for _ in 0..steps.min(STRIDE) {
            self.counters.steps += 1;
            if let Some(progress) = self.step() {
                return progress;
            }
            if self.bytes() > self.max_bytes / if self.is_ground { 2 } else { MEMORY_HEADROOM } {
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
            self.counters.work += self.instances.work();
            self.instances = Instances::new(&self.prepared);
            self.top_down.iter_mut().for_each(TopDown::restart);
            self.guide.take().into_iter().for_each(|it| self.follow(it));
            (self.phase, self.horizon) = (Phase::Loading(0), FIRST_HORIZON);
            (self.paused_at, self.restarted_at) = (self.work(), self.work());
        }
        is_worth_it
    }

    fn offer(&self) -> Option<Offer> {
        self.instances.offer(&self.prepared)
    }

    /// Only matching uses the new clauses.
    fn absorb(&mut self, extended: &Arc<Prepared>) -> bool {
        if !self.is_ground {
            self.instances.extend(extended);
            self.guide.iter().for_each(|it| it.set_levels(&mut self.instances));
            self.prepared = extended.clone();
        }
        true
    }

    fn counters(&self) -> Counters {
        let (work, bytes) = (self.work(), self.bytes());
        Counters {
            work,
            bytes,
            inferences: self.top_down.as_ref().map_or(0, |it| it.inferences),
            ..self.counters
        }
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
            ..self.top_down.as_ref().map(TopDown::features).unwrap_or_default()
        }
    }
}

impl Instantiation {
    fn work(&self) -> u64 {
        let helpers = self.top_down.as_ref().map_or(0, TopDown::work)
            + self.guide.as_ref().map_or(0, |it| it.work);
        self.counters.work + helpers + self.instances.work()
    }

    fn bytes(&self) -> usize {
        self.instances.bytes() + self.guide.as_ref().map_or(0, Guide::bytes)
    }

    /// When there are no instances yet.
    fn follow(&mut self, mut guide: Guide) {
        guide.forget_terms();
        guide.set_levels(&mut self.instances);
        self.guide = Some(guide);
    }

    /// `None` unless there is something to tell the caller.
    fn step(&mut self) -> Option<Progress> {
        match self.phase {
            Phase::Loading(first) => {
                let (count, until) = (self.instances.clauses.len(), self.work() + WORK_A_CALL);
                let next = (first..count).find(|&it| {
                    self.work() >= until || {
                        self.instances.load((self.first_loaded + it) % count);
                        false
                    }
                });
                self.phase = next.map_or(Phase::Solving, Phase::Loading);
            }
            Phase::Solving => {
                let outcome = self
                    .instances
                    .solver
                    .solve(BUDGET_A_STEP, if self.is_ground { u64::MAX } else { PATIENCE });
                let before = self.instances.len();
                self.instances.add_laws(ranking::EQUALITY_ATOM);
                match outcome {
                    Outcome::Refuted => {
                        return Some(Progress::Refuted(
                            self.instances.refutation(&self.prepared).into(),
                        ));
                    }
                    Outcome::Model(classes) if self.instances.len() == before => {
                        return self.study_model(classes);
                    }
                    _ => {}
                }
            }
            Phase::Matching(ref mut round) => match round.match_next(&self.instances) {
                Some(work) => self.counters.work += work,
                None => return self.finish_round(),
            },
            Phase::Testing(ref mut candidate) => {
                match candidate.test(&self.prepared.clause_set, &mut self.instances) {
                    Some(work) => self.counters.work += work,
                    None if candidate.has_failed => self.turn_to_tableau(true),
                    None => {
                        let model = std::mem::take(&mut candidate.interpretation);
                        self.phase = Phase::Over;
                        return Some(Progress::Model(model));
                    }
                }
            }
            Phase::Extending(until) => {
                return self
                    .extend(until)
                    .err()
                    .map(|Exhausted| Progress::GaveUp(Reason::Incomplete));
            }
            Phase::Over => return Some(Progress::GaveUp(Reason::Incomplete)),
        }
        None
    }

    fn study_model(&mut self, classes: Classes) -> Option<Progress> {
        (self.models, self.facts) = (self.models + 1, classes.literals.len());
        self.counters.work += WORK_A_MODEL;
        let Instances { laws, solver, .. } = &mut self.instances;
        let is_false = |atom| {
            solver.atoms.find(atom, false).is_some_and(|it| solver.sat.value(it) == Some(true))
        };
        let of_arrays = laws.of_arrays(&classes, &solver.atoms.bank, is_false);
        if self.instances.add_all(of_arrays) {
            return None;
        } else if self.is_ground {
            self.phase = if self.add_product_lemmas(&classes) { return None } else { Phase::Over };
            return interpret(&classes, &self.instances.solver.atoms)
                .map(|it| Progress::Model(it.0));
        } else if self.options.matching == 0 && self.top_down.is_some() {
            self.turn_to_tableau(false);
            return None;
        }
        let ranking = self.options.ranking.unwrap_or_else(|| Ranking::random(&mut self.rng));
        let facts = Facts::new(&self.instances.solver, classes);
        self.counters.work += WORK_A_FACT * facts.size() as u64;
        let breadth = if self.guide.is_some() { self.options.learned.into() } else { 1 };
        let mut round =
            Round::new(facts, &self.instances, ranking, self.horizon, breadth, &mut self.rng);
        self.guide.iter().for_each(|guide| round.retain(|it| guide.admits(it, self.models)));
        self.phase = Phase::Matching(Box::new(round));
        None
    }

    /// Returns whether there are any.
    fn add_product_lemmas(&mut self, classes: &Classes) -> bool {
        let Instances { laws, solver, .. } = &mut self.instances;
        let lemmas = if solver.arithmetic().has_products() {
            products::lemmas(laws, classes, solver)
        } else {
            return false;
        };
        self.counters.work += 4 * classes.relevant.len() as u64;
        self.instances.add_all(lemmas)
    }

    fn finish_round(&mut self) -> Option<Progress> {
        let Phase::Matching(mut round) = std::mem::replace(&mut self.phase, Phase::Solving) else {
            return None;
        };
        let before = self.instances.len();
        self.horizon = round.finish(&mut self.instances, self.guide.as_mut());
        self.add_product_lemmas(&round.facts.classes);
        let is_dry = self.instances.len() == before;
        let candidate = || interpret(&round.facts.classes, &self.instances.solver.atoms);
        if self.top_down.is_some() {
            match (is_dry && self.seeks_model).then(candidate).flatten() {
                Some(candidate) => self.phase = Phase::Testing(Box::new(Candidate::new(candidate))),
                None => self.turn_to_tableau(!is_dry || self.horizon < NEAR_HORIZON),
            }
        } else if is_dry && self.horizon >= NEAR_HORIZON {
            let offer =
                (self.work() > WORK_GROWTH_AN_OFFER * self.offered_at).then(candidate).flatten();
            round::enumerate(&round.facts, &mut self.instances, self.enumerated);
            self.enumerated += 1;
            return offer
                .inspect(|_| self.offered_at = self.work())
                .map(|it| Progress::Model(it.0));
        }
        None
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
        let has_time = self.work() < until;
        let top_down = self.top_down.as_mut().filter(|_| has_time);
        if !top_down.map_or(Ok(false), |it| it.step(&mut self.instances))? {
            (self.phase, self.paused_at) = (Phase::Solving, self.work());
        }
        Ok(())
    }
}
