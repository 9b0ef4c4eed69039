//! Unit lemmas, made bottom-up from the Horn clauses: Knuth and Bendix's completion, and resolution
//! with positive units. Chains of rewriting are what a tableau is worst at finding.

mod flat;
mod horn;
mod inference;
mod order;
mod overlaps;
mod passive;
mod simplifier;
#[cfg(test)]
mod tests;
mod tree;
mod unifier;

use std::collections::VecDeque;

use fnv::FnvHashSet;

use super::Prepared;
use super::lineage::{Lineage, Traced};
use crate::logic::{Clause, Instance, Literal};
use flat::Cell;
use horn::{Active, Horn, MAX_SIZE, MAX_VARIABLES, Use};
use inference::Inference;
use order::Order;
use overlaps::Overlaps;
use passive::Passive;
use simplifier::{Log, Simplifier};

/// How many lemmas the search is given. More of them widen it by more than they help.
const KEPT: usize = 24;
/// How long a step may go on weighing inferences.
const WORK_A_STEP: u64 = 5_000;
/// Effort is counted in ticks, finer than units of work. Visiting a node of a tree takes one.
const TICKS_A_UNIT: u64 = 4;
/// For recording a clause and activating it.
const TICKS_A_LEMMA: u64 = 400;
const TICKS_A_LEMMA_CELL: u64 = 40;
/// With their entries in queues, indexes and the lineage, but not their derivations.
const BYTES_AN_INFERENCE: usize = 32;
const BYTES_A_CLAUSE: usize = 4096;
/// For a symbol or variable in a derivation, with its part of the blocks' headers.
const BYTES_A_DERIVATION_CELL: usize = 48;

pub struct Lemmas<'a> {
    source: &'a Prepared,
    lineage: Lineage,
    /// The size of the instances that `lineage` has gained.
    derivation_cells: usize,
    /// The source's clauses come first, and are retired from the start.
    clauses: Vec<Active>,
    known: FnvHashSet<Vec<Cell>>,
    simplifier: Simplifier,
    overlaps: Overlaps,
    /// Listed, but not yet weighed.
    fresh: VecDeque<Inference>,
    passive: Passive,
    log: Log,
    contradiction: Option<Traced>,
}

impl<'a> Lemmas<'a> {
    pub fn new(source: &'a Prepared) -> Self {
        let signature = &source.clause_set.signature;
        let heads = signature.symbols().len() + signature.sorts().len();
        let mut lemmas = Self {
            source,
            lineage: source.lineage.clone(),
            derivation_cells: 0,
            clauses: Vec::new(),
            known: FnvHashSet::default(),
            simplifier: Simplifier::new(Order::new(&source.clause_set), signature),
            overlaps: Overlaps::new(heads),
            fresh: VecDeque::new(),
            passive: Passive::default(),
            log: Log::default(),
            contradiction: None,
        };
        // Answers are read off a question's instances, which a lemma would hide.
        let is_usable = |clause: &Clause| !(clause.from_goal && source.asks_question);
        for (clause, &number) in source.clause_set.clauses.iter().zip(&source.numbers) {
            if let Some(id) = is_usable(clause).then(|| lemmas.store(clause, number)).flatten() {
                lemmas.simplifier.is_retired[id as usize] = true;
                lemmas.fresh.push_back(Inference::Revisit(id));
            }
        }
        lemmas
    }

    pub fn work(&self) -> u64 {
        self.log.ticks / TICKS_A_UNIT
    }

    /// What the tables take, which `finish` leaves behind.
    pub fn bytes(&self) -> usize {
        BYTES_AN_INFERENCE * (self.passive.capacity() + self.fresh.capacity())
            + BYTES_A_CLAUSE * self.clauses.len()
    }

    /// What `finish` hands on for proofs. After long chains of rewriting it dwarfs the tables.
    pub fn derivation_bytes(&self) -> usize {
        BYTES_A_DERIVATION_CELL * self.derivation_cells
    }

    /// How many clauses have been kept.
    pub fn kept(&self) -> usize {
        self.clauses.len()
    }

    /// How many inferences wait to be drawn, and the weight of the lightest.
    pub fn queue(&self) -> (usize, u32) {
        (self.passive.waiting(), self.passive.least_weight().unwrap_or(0))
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
        if let Some(traced) = self.conclude(inference) {
            if traced.clause.literals.is_empty() {
                self.contradiction = Some(traced);
            } else if let Some(id) = self.store(&traced.clause, traced.number) {
                self.activate(id);
            }
        }
        self.contradiction.is_none()
    }

    /// The source's clauses and the lightest lemmas, or else just the contradiction. No step may
    /// follow.
    pub fn finish(&mut self) -> Prepared {
        let live = self.clauses.iter().zip(&self.simplifier.is_retired).filter(|it| !it.1);
        let mut units: Vec<_> = live.map(|it| it.0).filter(|it| it.horn.is_unit()).collect();
        units.sort_by_key(|unit| unit.horn.cells.len());
        let lemmas =
            units.iter().filter_map(|unit| self.lineage.lemma(unit.number, unit.horn.from_goal));
        let lemmas: Vec<_> = lemmas.take(KEPT).collect();
        let clauses = match self.contradiction.take() {
            Some(empty) => vec![empty],
            None => self.source.traced().chain(lemmas).collect(),
        };
        self.source.replaced(std::mem::take(&mut self.lineage), clauses)
    }

    /// What takes long to free.
    pub fn into_garbage(self) -> impl Send + 'static {
        (self.lineage, self.clauses, self.known, self.simplifier)
    }

    fn draw(&mut self, inference: Inference) -> Option<Horn> {
        let conclusion = inference.draw(&self.clauses, &self.simplifier, &mut self.log)?;
        self.simplifier.simplify(&conclusion, &mut self.log)
    }

    fn enqueue(&mut self, inference: Inference) {
        if let Some(conclusion) = self.draw(inference) {
            self.passive.push(inference, conclusion.cells.len() as u32);
        }
    }

    /// Draws and simplifies the conclusion again, and records how, unless it is not new.
    fn conclude(&mut self, inference: Inference) -> Option<Traced> {
        self.log.uses = Some(Vec::new());
        let (horn, uses) = (self.draw(inference), self.log.uses.take());
        let (mut horn, signature) = (horn?, &self.source.clause_set.signature);
        horn.select();
        let mut shape = horn.cells.clone();
        flat::renumber(&mut shape, &mut Vec::new());
        shape.extend(horn.has_conclusion.then_some(Cell::variable(0)));
        if !horn.is_unit() && !self.known.insert(shape) {
            return None;
        }
        self.log.ticks += TICKS_A_LEMMA + TICKS_A_LEMMA_CELL * horn.cells.len() as u64;
        let uses = uses?;
        self.derivation_cells += uses.iter().flat_map(|it| &it.values).map(Vec::len).sum::<usize>();
        let instance = |Use { clause, values }| {
            let Active { sorts, number, .. } = &self.clauses[clause];
            let values =
                values.iter().zip(sorts).map(|(it, &sort)| flat::read_term(it, sort, signature));
            Instance { clause: *number, values: values.collect() }
        };
        let parents = uses.into_iter().map(instance).collect();
        let literal =
            |(atom, positive)| Literal { positive, atom: flat::read_atom(atom, signature) };
        let clause =
            Clause { literals: horn.literals().map(literal).collect(), from_goal: horn.from_goal };
        Some(self.lineage.record_lemma(clause, parents))
    }

    /// Fails unless it is a small enough Horn clause.
    fn store(&mut self, clause: &Clause, number: usize) -> Option<u32> {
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
            number,
        });
        self.simplifier.is_retired.push(false);
        Some(self.clauses.len() as u32 - 1)
    }

    /// Lets a clause simplify others, and lists its inferences with the active clauses and itself.
    fn activate(&mut self, clause: u32) {
        let Self { clauses, simplifier, overlaps, fresh, log, .. } = self;
        let horn = &clauses[clause as usize].horn;
        if horn.is_unit() {
            let (atom, positive) = horn.first();
            simplifier.add_unit(clause as usize, atom, positive);
        }
        fresh.extend(overlaps.add(clause, clauses, simplifier, log));
    }
}
