//! The given-clause loop that makes the lemmas.

use std::collections::VecDeque;
use std::sync::Arc;

use fnv::FnvHashSet;

use super::flat::{self, Cell};
use super::horn::{Active, Horn, MAX_SIZE, MAX_VARIABLES, Use};
use super::inference::Inference;
use super::order::Order;
use super::overlaps::Overlaps;
use super::passive::Passive;
use super::simplifier::{Effort, Simplifier};
use crate::derive::{ClauseId, Log, Refutation, Rule};
use crate::engine::Features;
use crate::logic::{Clause, Literal};
use crate::preprocess::{Logged, Prepared};

/// How many lemmas the search is given. More of them widen it by more than they help.
const KEPT: usize = 24;
/// How long a step may go on weighing inferences.
const WORK_A_STEP: u64 = 5_000;
/// Effort is counted in ticks, finer than units of work. Visiting a node of a tree takes one.
const TICKS_A_UNIT: u64 = 4;
/// For recording a clause and activating it.
const TICKS_A_LEMMA: u64 = 400;
const TICKS_A_LEMMA_CELL: u64 = 40;
/// These sizes count entries in queues and indexes, but not derivations.
const BYTES_AN_INFERENCE: usize = 32;
const BYTES_A_CLAUSE: usize = 4096;
/// A lemma counts as next to the goal.
const SINE_LEVEL: u32 = 1;

pub struct Lemmas {
    source: Arc<Prepared>,
    log: Log,
    /// The source's clauses come first, and are retired from the start.
    clauses: Vec<Active>,
    known: FnvHashSet<Vec<Cell>>,
    simplifier: Simplifier,
    overlaps: Overlaps,
    /// Listed, but not yet weighed.
    fresh: VecDeque<Inference>,
    passive: Passive,
    effort: Effort,
    contradiction: Option<ClauseId>,
}

impl Lemmas {
    pub fn new(source: Arc<Prepared>) -> Self {
        let signature = &source.clause_set.signature;
        let heads = signature.symbols().len() + signature.sorts().len();
        let mut lemmas = Self {
            source: source.clone(),
            log: Log::after(&source.log),
            clauses: Vec::new(),
            known: FnvHashSet::default(),
            simplifier: Simplifier::new(Order::new(&source.clause_set), signature),
            overlaps: Overlaps::new(heads),
            fresh: VecDeque::new(),
            passive: Passive::default(),
            effort: Effort::default(),
            contradiction: None,
        };
        // Answers are read off a question's instances, which a lemma would hide.
        let asks_question = source.source.clausification.asks_question();
        let is_usable = |clause: &Clause| !(clause.from_goal && asks_question);
        for (clause, &logged) in source.clause_set.clauses.iter().zip(&source.ids) {
            if let Some(id) =
                is_usable(clause).then(|| lemmas.store(clause, logged, false)).flatten()
            {
                lemmas.simplifier.is_retired[id as usize] = true;
                lemmas.fresh.push_back(Inference::Revisit(id));
            }
        }
        lemmas
    }

    pub fn work(&self) -> u64 {
        self.effort.ticks / TICKS_A_UNIT
    }

    /// What the tables take, which `finish` leaves behind.
    pub fn bytes(&self) -> usize {
        BYTES_AN_INFERENCE * (self.passive.capacity() + self.fresh.capacity())
            + BYTES_A_CLAUSE * self.clauses.len()
    }

    /// What `finish` hands on for proofs. After long chains of rewriting it dwarfs the tables.
    pub fn log_bytes(&self) -> usize {
        self.log.bytes()
    }

    pub fn features(&self) -> Features {
        let (kept, queued) = (self.clauses.len(), self.passive.waiting());
        let horizon = self.passive.least_weight().unwrap_or(0);
        Features { kept, queued, horizon, new_clauses: kept as u64, ..Features::default() }
    }

    /// Weighs some inferences or else draws one conclusion, and returns whether there may be more
    /// of use.
    pub fn step(&mut self) -> bool {
        let began = self.work();
        while let Some(inference) = self.fresh.pop_front() {
            self.enqueue(inference);
            if self.work() > began + WORK_A_STEP {
                return true;
            }
        }
        let Some(inference) = self.passive.pick(&self.simplifier.is_retired) else { return false };
        if let Some((clause, logged, is_lemma)) = self.conclude(inference) {
            if clause.literals.is_empty() {
                self.contradiction = Some(logged);
            } else if let Some(id) = self.store(&clause, logged, is_lemma) {
                self.activate(id);
            }
        }
        self.contradiction.is_none()
    }

    /// The lightest lemmas with their log, unless the clauses have been refuted.
    pub fn finish(self) -> Result<(Vec<Logged>, Log), Box<Refutation>> {
        if let Some(empty_clause) = self.contradiction {
            return Err(Box::new(Refutation { log: self.log, empty_clause, tableau: Vec::new() }));
        }
        let live = self.clauses.iter().zip(&self.simplifier.is_retired).filter(|it| !it.1);
        let mut units: Vec<_> = live.map(|it| it.0).filter(|it| it.horn.is_unit()).collect();
        units.sort_by_key(|unit| unit.horn.cells.len());
        let logged =
            |it: &Active| Logged { clause: self.read(&it.horn), id: it.id, sine_level: SINE_LEVEL };
        let lemmas = units.into_iter().filter(|it| it.is_lemma).take(KEPT).map(logged).collect();
        Ok((lemmas, self.log))
    }

    fn read(&self, horn: &Horn) -> Clause {
        let signature = &self.source.clause_set.signature;
        let literal =
            |(atom, positive)| Literal { positive, atom: flat::read_atom(atom, signature) };
        Clause { literals: horn.literals().map(literal).collect(), from_goal: horn.from_goal }
    }

    fn draw(&mut self, inference: Inference) -> Option<Horn> {
        let conclusion = inference.draw(&self.clauses, &self.simplifier, &mut self.effort)?;
        self.simplifier.simplify(&conclusion, &mut self.effort)
    }

    fn enqueue(&mut self, inference: Inference) {
        if let Some(conclusion) = self.draw(inference) {
            self.passive.push(inference, conclusion.cells.len() as u32);
        }
    }

    /// Draws and simplifies the conclusion again, and logs how, unless it is not new. Also says
    /// whether it does more than restate one parent.
    fn conclude(&mut self, inference: Inference) -> Option<(Clause, ClauseId, bool)> {
        self.effort.uses = Some(Vec::new());
        let (horn, uses) = (self.draw(inference), self.effort.uses.take());
        let (mut horn, signature) = (horn?, &self.source.clause_set.signature);
        horn.select();
        let mut shape = horn.cells.clone();
        flat::renumber(&mut shape, &mut Vec::new());
        shape.extend(horn.has_conclusion.then_some(Cell::variable(0)));
        if !horn.is_unit() && !self.known.insert(shape) {
            return None;
        }
        self.effort.ticks += TICKS_A_LEMMA + TICKS_A_LEMMA_CELL * horn.cells.len() as u64;
        let instance = |Use { clause, values }| {
            let Active { sorts, id, .. } = &self.clauses[clause];
            let read = |(value, &sort): (&Vec<Cell>, _)| flat::read_term(value, sort, signature);
            (*id, values.iter().zip(sorts).map(read).collect())
        };
        let mut parents: Vec<_> = uses?.into_iter().map(instance).collect();
        // The units hold outright, and then make the clause that they act on false.
        parents.rotate_left(1);
        let (mut clause, is_lemma) = (self.read(&horn), parents.len() > 1);
        let rule = if is_lemma { Rule::Chain } else { Rule::Instance };
        let id = self.log.record_trees(rule, &mut clause.literals, parents);
        Some((clause, id, is_lemma))
    }

    /// Fails unless it is a small enough Horn clause.
    fn store(&mut self, clause: &Clause, id: ClauseId, is_lemma: bool) -> Option<u32> {
        let (conclusions, conditions): (Vec<_>, Vec<_>) =
            clause.literals.iter().partition(|it| it.positive);
        let (mut cells, variables) = (Vec::new(), clause.variables());
        for literal in conditions.iter().chain(&conclusions) {
            flat::write_atom(&literal.atom, &self.source.clause_set.signature, &mut cells);
        }
        if conclusions.len() > 1 || variables.len() > MAX_VARIABLES || cells.len() > MAX_SIZE {
            return None;
        }
        let horn =
            Horn { cells, has_conclusion: !conclusions.is_empty(), from_goal: clause.from_goal };
        self.clauses.push(Active {
            horn,
            sorts: variables.iter().map(|it| it.sort).collect(),
            id,
            is_lemma,
        });
        self.simplifier.is_retired.push(false);
        Some(self.clauses.len() as u32 - 1)
    }

    /// Lets a clause simplify others, and lists its inferences with the active clauses and itself.
    fn activate(&mut self, clause: u32) {
        let Self { clauses, simplifier, overlaps, fresh, effort, .. } = self;
        let horn = &clauses[clause as usize].horn;
        if horn.is_unit() {
            let (atom, positive) = horn.first();
            simplifier.add_unit(clause as usize, atom, positive);
        }
        fresh.extend(overlaps.add(clause, clauses, simplifier, effort));
    }
}
