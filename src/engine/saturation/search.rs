//! The given-clause loop. In its DISCOUNT form a clause simplifies others once it has been selected.
//! In its limited-resource form, one that is within reach does so while it waits, as in Otter.

use std::mem;

use super::assumptions::Assumptions;
use super::clause::{Clause, ClauseId};
use super::criteria::{Features, Rating};
use super::goals::Goals;
use super::guide::Guide;
use super::history::StepId;
use super::inference::{Inference, Rule};
use super::input;
use super::judge::Judge;
use super::options::Saturate;
use super::partners::Partners;
use super::passive::Passive;
use super::permutations::is_ground_joinable;
use super::selection::select;
use super::simplify::Simplifier;
use super::splitting::Splitter;
use super::state::State;
use super::subsumption::Summary;
use super::victims::{Fate, Victims};
use crate::engine::Context;
use crate::preprocess::Prepared;
use crate::sat::Answer;

const TICKS_A_UNIT: u64 = 5;
const TICKS_A_CONCLUSION: usize = 20;
const TICKS_A_RETENTION: usize = 250;
const TICKS_AN_ACTIVATION: usize = 150;
/// The passive set may always grow to this, and then to a multiple of what has been selected.
const LEAST_PASSIVE: usize = 1 << 20;
const PASSIVE_A_SELECTION: usize = 16;
/// The forecast looks ahead by this many selections, and as many as there have been.
const LEAST_FORECAST: usize = 32;
/// Enough to find a hard proof again, and few enough to meet its rivals on the way.
const FAVOURED_TURNS: u8 = 12;

pub enum Ending {
    /// With the step of the empty clause, unless the SAT solver has the refutation.
    Refuted(Option<StepId>),
    /// Nothing is left to infer.
    Exhausted,
}

pub struct Search {
    options: Saturate,
    pub state: State,
    pub splitter: Splitter,
    /// Only with arithmetic.
    pub judge: Option<Judge>,
    simplifier: Simplifier,
    victims: Victims,
    partners: Partners,
    /// Listed but not yet weighed, last first.
    fresh: Vec<Inference>,
    /// These end the search, or at least the present model, so they do not wait.
    urgent: Vec<Inference>,
    pub passive: Passive,
    pub guide: Option<Guide>,
    goals: Goals,
    conclusion: Clause,
    pub active: usize,
    /// How many retired clauses linger in the indexes.
    lingering: usize,
    pub selected: usize,
    pub generated: u64,
}

impl Search {
    pub fn new(mut options: Saturate, context: &Context, guide: Option<Guide>) -> Self {
        options.learned *= u8::from(guide.is_some());
        let is_teaching = guide.as_ref().is_some_and(|it| it.teaching.is_some());
        // Answers are read off instances, and a component's name has none.
        options.split &= !context.prepared.source.clausification.asks_question();
        let (state, clause_set) = (input::load(&options, context), &context.prepared.clause_set);
        let has_equations = clause_set.can_rewrite();
        Self {
            options,
            fresh: (0..state.clauses.len() as u32)
                .rev()
                .map(ClauseId)
                .map(Inference::copy)
                .collect(),
            state,
            splitter: Splitter::new(),
            judge: clause_set.signature.has_arithmetic().then(|| Judge::new(&context.prepared)),
            simplifier: Simplifier::new(&clause_set.signature),
            victims: Victims::new(has_equations),
            partners: Partners::new(has_equations),
            urgent: Vec::new(),
            passive: Passive::new(&options, FAVOURED_TURNS * u8::from(is_teaching)),
            guide,
            goals: Goals::default(),
            conclusion: Clause::default(),
            active: 0,
            lingering: 0,
            selected: 0,
            generated: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.state.terms.ticks() / TICKS_A_UNIT
            + self.splitter.solver.work()
            + self.judge.as_ref().map_or(0, Judge::work)
    }

    pub fn bytes(&self) -> usize {
        let indexes = self.simplifier.bytes() + self.victims.bytes() + self.partners.bytes();
        let waiting = self.passive.bytes() + size_of::<Inference>() * self.fresh.capacity();
        self.state.bytes()
            + self.splitter.bytes()
            + self.judge.as_ref().map_or(0, Judge::bytes)
            + self.guide.as_ref().map_or(0, Guide::bytes)
            + indexes
            + waiting
    }

    pub fn is_complete(&self) -> bool {
        self.state.is_complete && !self.state.unifier.has_given_up
    }

    pub fn add_input(&mut self, prepared: &Prepared, index: usize) {
        self.fresh.extend(input::add_clause(prepared, index, &mut self.state).map(Inference::copy));
    }

    /// Goes on until it has done about this much more work.
    pub fn run(&mut self, work: u64) -> Result<(), Ending> {
        let until = self.work() + work;
        while self.work() < until {
            self.tidy();
            if self.splitter.is_stale {
                match self.splitter.solve() {
                    Answer::Sat => self.follow_model(),
                    Answer::Unsat => return Err(Ending::Refuted(None)),
                    Answer::Paused => {}
                }
            } else if let Some(given) = self.urgent.pop() {
                self.process(given)?;
            } else if let Some(inference) = self.fresh.pop() {
                self.weigh(inference)?;
            } else if let Some(empty_clause) = self.judge() {
                self.contradict(&empty_clause)?;
            } else {
                let given = self.passive.select(&self.state.is_active, &self.state.terms);
                self.process(given.ok_or(Ending::Exhausted)?)?;
            }
        }
        Ok(())
    }

    /// Simplifies a conclusion cheaply, and makes it passive.
    fn weigh(&mut self, inference: Inference) -> Result<(), Ending> {
        let mut clause = mem::take(&mut self.conclusion);
        self.state.history.is_recording = false;
        if self.draw(inference, &mut clause) {
            self.generated += 1;
            let (own, recalls) = (clause.assumptions, inference.rule != Rule::Copy);
            if self.simplifier.cheaply(&mut clause, recalls, &mut self.state).is_err() {
                self.freeze(inference, own, clause.assumptions);
            } else if self.goals.is_urgent(&clause, &mut self.state) {
                self.urgent.push(inference);
            } else {
                let rate = |guide: &mut Guide| guide.rate(inference, &clause, &self.state);
                let rating = self.guide.as_mut().map(rate).unwrap_or_default();
                self.enqueue(inference, &clause, rating)?;
            }
        }
        self.conclusion = clause;
        Ok(())
    }

    fn enqueue(
        &mut self,
        inference: Inference,
        clause: &Clause,
        rating: Rating,
    ) -> Result<(), Ending> {
        let features = &Features::new(clause, &self.state.terms, &self.options, rating);
        let forecast = LEAST_FORECAST + self.selected;
        if !(self.options.limited
            && self.passive.is_within_reach(features, forecast, &self.state.terms))
        {
            self.passive.push(inference, features);
        } else if let Some(clause) = self.simplify(inference)
            && let Some(id) = self.retain(clause)?
        {
            let features = Features::new(
                &self.state.clauses[id.index()],
                &self.state.terms,
                &self.options,
                rating,
            );
            self.passive.push(Inference::activation(id), &features);
        }
        Ok(())
    }

    fn process(&mut self, given: Inference) -> Result<(), Ending> {
        self.selected += 1;
        if given.rule == Rule::Activation {
            self.activate(given.premises[0]);
        } else if let Some(clause) = self.simplify(given) {
            self.retain(clause)?.into_iter().for_each(|id| self.activate(id));
        } else {
            self.passive.repeat_turn();
        }
        Ok(())
    }

    /// The recorded conclusion in its simplest form, unless it is redundant.
    fn simplify(&mut self, inference: Inference) -> Option<Clause> {
        let mut clause = Clause::default();
        self.state.history.begin();
        self.draw(inference, &mut clause).then_some(())?;
        let own = clause.assumptions;
        let is_needed = self.simplifier.fully(&mut clause, &mut self.state).is_ok();
        self.freeze(inference, own, clause.assumptions);
        let clause = is_needed.then_some(clause)?;
        self.guide.iter_mut().for_each(|guide| guide.note(inference, clause.step));
        Some(clause)
    }

    /// Splits a clause, or else lets it simplify the others. Returns it if it is to make inferences.
    fn retain(&mut self, clause: Clause) -> Result<Option<ClauseId>, Ending> {
        if clause.literals.is_empty() {
            return self.contradict(&clause).map(|()| None);
        }
        let clause = self.state.standardised(&clause);
        if self.options.split && self.splitter.split(&clause, &mut self.state) {
            return Ok(None);
        }
        self.state.terms.tick(TICKS_A_RETENTION);
        let summary = Summary::new(&clause.literals, &self.state.terms);
        let is_joinable = self.is_joinable(&clause);
        let id = self.state.keep(clause);
        // A joinable equation owes its redundancy to the others, so it must not replace them.
        if !is_joinable {
            self.simplify_backwards(id, summary);
        }
        self.state.is_active[id.index()] = true;
        self.active += 1;
        self.splitter.track(id, &self.state);
        self.simplifier.insert(id, summary, &mut self.state);
        self.victims.insert(id, summary, &self.state);
        self.goals.insert(id, &self.state);
        self.judge.iter_mut().for_each(|judge| judge.insert(id, &self.state));
        Ok((!is_joinable).then_some(id))
    }

    fn simplify_backwards(&mut self, clause: ClauseId, summary: Summary) {
        for (victim, fate) in self.victims.of(clause, summary, &mut self.state) {
            self.retire(victim);
            let [own, used] = [victim, clause].map(|it| self.state.clauses[it.index()].assumptions);
            match fate {
                Fate::Subsumed => self.freeze(Inference::copy(victim), own, used),
                Fate::Simplified => self.fresh.push(Inference::copy(victim)),
            }
        }
    }

    /// Lists a retained clause's inferences with those that have been selected.
    fn activate(&mut self, id: ClauseId) {
        self.state.terms.tick(TICKS_AN_ACTIVATION);
        let (literals, first) = (self.state.clauses[id.index()].literals.clone(), self.fresh.len());
        let eligible = select(self.options.select, &literals, &self.partners, &mut self.state);
        self.state.clauses[id.index()].has_rivals = eligible.len() > 1;
        self.partners.add(id, &eligible, &mut self.state, &mut self.fresh);
        if self.options.extensional {
            self.partners.add_extensional(id, &self.state, &mut self.fresh);
        }
        self.fresh[first..].reverse();
    }

    fn contradict(&mut self, empty_clause: &Clause) -> Result<(), Ending> {
        if empty_clause.assumptions == Assumptions::NONE {
            return Err(Ending::Refuted(Some(empty_clause.step)));
        }
        self.splitter.contradict(empty_clause, &mut self.state);
        Ok(())
    }

    /// The judge may take half of the work.
    fn judge(&mut self) -> Option<Clause> {
        let allowance = self.state.terms.ticks() / TICKS_A_UNIT;
        self.judge
            .as_mut()
            .filter(|it| it.is_stale && it.work() <= allowance)?
            .judge(&mut self.state)
    }

    fn retire(&mut self, clause: ClauseId) {
        if mem::take(&mut self.state.is_active[clause.index()]) {
            self.simplifier.remove(clause, &self.state);
            self.goals.remove(clause);
            (self.active, self.lingering) = (self.active - 1, self.lingering + 1);
        }
    }

    fn follow_model(&mut self) {
        let changes = self.splitter.follow_model(&self.state);
        if changes.has_retracted {
            self.simplifier.rules.forget_conditional_reducts();
        }
        changes.retired.into_iter().for_each(|clause| self.retire(clause));
        self.fresh.extend(changes.revived);
    }

    /// Fails for an inference that is void, or no longer needed.
    fn draw(&mut self, inference: Inference, conclusion: &mut Clause) -> bool {
        self.state.terms.tick(TICKS_A_CONCLUSION);
        !inference.is_orphan(&self.state.is_active)
            && inference.draw(&mut self.state, conclusion)
            && (inference.rule != Rule::Copy
                || self.splitter.holds(conclusion.assumptions, &self.state.sets))
    }

    fn freeze(&mut self, inference: Inference, own: Assumptions, used: Assumptions) {
        if own != used {
            self.splitter.freeze(inference, own, used, &self.state.sets);
        }
    }

    fn is_joinable(&mut self, clause: &Clause) -> bool {
        let Some(equation) = clause.as_unit_equation().filter(|_| self.options.join) else {
            return false;
        };
        self.state.history.is_recording = false;
        let is_joinable = is_ground_joinable(equation, &mut self.simplifier.rules, &mut self.state);
        self.state.is_complete &= !is_joinable;
        is_joinable
    }

    /// Frees what is no longer needed, once there is enough of it.
    fn tidy(&mut self) {
        if self.state.terms.is_collection_due() {
            self.state.terms.collect();
            self.simplifier.rules.forget_garbage(&self.state.terms);
            self.guide.iter_mut().for_each(|guide| guide.forget_garbage(&self.state.terms));
        }
        if self.lingering > 64 + self.active / 2 {
            self.partners.purge(&self.state);
            self.victims.purge(&self.state);
            self.lingering = 0;
        }
        if self.passive.len() >= LEAST_PASSIVE.max(PASSIVE_A_SELECTION * self.selected) {
            self.halve_passive();
        }
    }

    /// What goes would not be reached soon.
    pub fn halve_passive(&mut self) {
        let State { is_active, terms, is_complete, .. } = &mut self.state;
        *is_complete &= !self.passive.prune(self.passive.len() / 2, is_active, terms);
    }
}
