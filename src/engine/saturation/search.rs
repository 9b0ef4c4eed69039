//! The given-clause loop, in its DISCOUNT form: only active clauses simplify.

use std::mem;

use super::assumptions::Assumptions;
use super::clause::{Clause, ClauseId, Literal};
use super::history::StepId;
use super::inference::{Inference, Rule};
use super::input::{self, Input};
use super::options::Saturate;
use super::partners::Partners;
use super::passive::{Features, Passive};
use super::permutations::is_ground_joinable;
use super::selection::select;
use super::simplify::Simplifier;
use super::splitting::Splitter;
use super::state::State;
use super::subsumption::{self, Summary};
use super::terms::Term;
use super::victims::{Fate, Victims};
use crate::engine::Context;
use crate::sat::Answer;

const TICKS_A_UNIT: u64 = 5;
const TICKS_A_CONCLUSION: usize = 20;
const TICKS_AN_ACTIVATION: usize = 400;
/// The passive set may always grow to this, and then to a multiple of what has been selected.
const LEAST_PASSIVE: usize = 1 << 20;
const PASSIVE_A_SELECTION: usize = 16;
/// Each new positive unit is tried against this many negative ones.
const MAX_GOALS: usize = 8;

pub enum Ending {
    /// The step of the empty clause.
    Refuted(StepId),
    /// The SAT solver has a refutation.
    NoModel,
    /// Nothing is left to infer.
    Exhausted,
}

pub struct Search {
    options: Saturate,
    pub state: State,
    pub splitter: Splitter,
    /// What the constants of a flattened goal stand for.
    pub definitions: Vec<Term>,
    simplifier: Simplifier,
    victims: Victims,
    partners: Partners,
    /// Listed but not yet weighed, last first.
    fresh: Vec<Inference>,
    /// These end the search, or at least the present model, so they do not wait.
    urgent: Vec<Inference>,
    pub passive: Passive,
    /// The earliest negative units that are active.
    goals: Vec<(ClauseId, Literal)>,
    conclusion: Clause,
    pub active: usize,
    /// How many retired clauses linger in the indexes.
    lingering: usize,
    pub selected: usize,
    pub generated: u64,
}

impl Search {
    pub fn new(mut options: Saturate, context: &Context) -> Self {
        // Answers are read off instances, and a component's name has none.
        options.split &= !context.prepared.source.clausification.asks_question();
        let Input { state, definitions, has_equations } = input::load(&options, context);
        Self {
            options,
            fresh: (0..state.clauses.len() as u32)
                .rev()
                .map(ClauseId)
                .map(Inference::copy)
                .collect(),
            state,
            splitter: Splitter::new(),
            definitions,
            simplifier: Simplifier::default(),
            victims: Victims::new(has_equations),
            partners: Partners::new(has_equations),
            urgent: Vec::new(),
            passive: Passive::new(&options),
            goals: Vec::new(),
            conclusion: Clause::default(),
            active: 0,
            lingering: 0,
            selected: 0,
            generated: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.state.terms.ticks() / TICKS_A_UNIT + self.splitter.solver.work()
    }

    pub fn bytes(&self) -> usize {
        let indexes = self.simplifier.bytes() + self.victims.bytes() + self.partners.bytes();
        let waiting = self.passive.bytes() + size_of::<Inference>() * self.fresh.capacity();
        self.state.bytes() + self.splitter.bytes() + indexes + waiting
    }

    pub fn is_complete(&self) -> bool {
        self.state.is_complete && !self.state.unifier.has_given_up
    }

    /// Goes on until it has done about this much more work.
    pub fn run(&mut self, work: u64) -> Option<Ending> {
        let until = self.work() + work;
        while self.work() < until {
            self.tidy();
            if self.splitter.is_stale {
                match self.splitter.solve() {
                    Answer::Sat => self.follow_model(),
                    Answer::Unsat => return Some(Ending::NoModel),
                    Answer::Paused => {}
                }
            } else if self.urgent.is_empty()
                && let Some(inference) = self.fresh.pop()
            {
                self.weigh(inference);
            } else {
                let State { is_active, terms, .. } = &self.state;
                let Some(given) =
                    self.urgent.pop().or_else(|| self.passive.select(is_active, terms))
                else {
                    return Some(Ending::Exhausted);
                };
                if let Some(empty_clause) = self.process(given) {
                    return Some(Ending::Refuted(empty_clause));
                }
            }
        }
        None
    }

    /// Simplifies a conclusion cheaply, and makes its inference passive.
    fn weigh(&mut self, inference: Inference) {
        let mut clause = mem::take(&mut self.conclusion);
        self.state.history.is_recording = false;
        if self.draw(inference, &mut clause) {
            self.generated += 1;
            let (own, recalls) = (clause.assumptions, inference.rule != Rule::Copy);
            if self.simplifier.cheaply(&mut clause, recalls, &mut self.state).is_err() {
                self.freeze(inference, own, clause.assumptions);
            } else if self.is_urgent(&clause) {
                self.urgent.push(inference);
            } else {
                self.passive
                    .push(inference, &Features::new(&clause, &self.state.terms, &self.options));
            }
        }
        self.conclusion = clause;
    }

    /// Simplifies the given clause fully, and splits or activates it. Returns the step of an
    /// empty clause that has no assumptions.
    fn process(&mut self, given: Inference) -> Option<StepId> {
        self.selected += 1;
        self.state.history.roll_back();
        self.state.history.is_recording = true;
        let mut clause = Clause::default();
        if !self.draw(given, &mut clause) {
            return None;
        }
        let own = clause.assumptions;
        let is_redundant = self.simplifier.fully(&mut clause, &mut self.state).is_err();
        self.freeze(given, own, clause.assumptions);
        if is_redundant {
            self.passive.repeat_turn();
        } else if !clause.literals.is_empty() {
            let clause = self.state.standardised(&clause);
            if !(self.options.split && self.splitter.split(&clause, &mut self.state)) {
                self.activate(clause);
            }
        } else if clause.assumptions != Assumptions::NONE {
            self.splitter.contradict(&clause, &mut self.state);
        } else {
            return Some(clause.step);
        }
        None
    }

    fn activate(&mut self, mut clause: Clause) {
        self.state.terms.tick(TICKS_AN_ACTIVATION);
        let eligible =
            select(self.options.select, &clause.literals, &self.partners, &mut self.state);
        clause.has_rivals = eligible.len() > 1;
        let summary = Summary::new(&clause.literals, &self.state.terms);
        let (is_joinable, assumptions) = (self.is_joinable(&clause), clause.assumptions);
        let id = self.state.keep(clause);

        // A joinable equation owes its redundancy to the others, so it must not replace them.
        let victims =
            if is_joinable { Vec::new() } else { self.victims.of(id, summary, &mut self.state) };
        for (victim, fate) in victims {
            self.retire(victim);
            let own = self.state.clauses[victim.index()].assumptions;
            match fate {
                Fate::Subsumed => self.freeze(Inference::copy(victim), own, assumptions),
                Fate::Simplified => self.fresh.push(Inference::copy(victim)),
            }
        }

        self.state.is_active[id.index()] = true;
        self.active += 1;
        self.splitter.track(id, &self.state);
        self.simplifier.insert(id, summary, &mut self.state);
        self.victims.insert(id, summary, &self.state);
        if let [goal @ Literal { positive: false, .. }] =
            self.state.clauses[id.index()].literals[..]
        {
            self.goals.extend((self.goals.len() < MAX_GOALS).then_some((id, goal)));
        }
        if !is_joinable {
            let first = self.fresh.len();
            self.partners.add(id, &eligible, &mut self.state, &mut self.fresh);
            if self.options.extensional {
                self.partners.add_extensional(id, &self.state, &mut self.fresh);
            }
            self.fresh[first..].reverse();
        }
    }

    fn retire(&mut self, clause: ClauseId) {
        if mem::take(&mut self.state.is_active[clause.index()]) {
            self.simplifier.remove(clause, &self.state);
            self.goals.retain(|it| it.0 != clause);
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

    /// Whether the clause is empty, or one inference away from that.
    fn is_urgent(&mut self, clause: &Clause) -> bool {
        let State { terms, unifier, matcher, .. } = &mut self.state;
        match clause.literals[..] {
            [] => true,
            [unit] if unit.positive => {
                self.goals.iter().any(|&(_, goal)| match unit.is_equation() {
                    true => {
                        goal.is_equation()
                            && subsumption::effect(&[unit], &[goal], terms, matcher).is_some()
                    }
                    false => {
                        !goal.is_equation()
                            && unifier.unify(terms, (unit.left, false), (goal.left, true))
                    }
                })
            }
            [unit] => {
                unit.is_equation() && unifier.unify(terms, (unit.left, false), (unit.right, false))
            }
            _ => false,
        }
    }

    /// Frees what is no longer needed, once there is enough of it.
    fn tidy(&mut self) {
        if self.state.terms.is_collection_due() {
            self.state.terms.collect();
            self.simplifier.rules.forget_garbage(&self.state.terms);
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

    /// As in Riazanov and Voronkov's limited resource strategy, what goes would not be reached soon.
    pub fn halve_passive(&mut self) {
        let State { is_active, terms, is_complete, .. } = &mut self.state;
        *is_complete &= !self.passive.prune(self.passive.len() / 2, is_active, terms);
    }
}
