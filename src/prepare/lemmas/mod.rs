//! Unit lemmas, made bottom-up from the Horn clauses: Knuth and Bendix's completion, and resolution
//! with positive units. Chains of rewriting are what a tableau is worst at finding.

mod flat;
mod inference;
mod order;
mod simplifier;
#[cfg(test)]
mod tests;
mod tree;
mod unifier;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fnv::FnvHashSet;

use super::Prepared;
use super::lineage::{Lineage, Traced};
use crate::logic::{Clause, Instance, Literal, Sort};
use flat::{Cell, Flat};
use inference::{Inference, Place};
use order::Order;
use simplifier::{Log, Simplifier};

/// Larger clauses are passed over.
const MAX_SIZE: usize = 512;
const MAX_VARIABLES: usize = 16;
/// How many lemmas the search is given. More of them widen it by more than they help.
const KEPT: usize = 24;
/// Every so many steps, the oldest inference is drawn in place of the lightest.
const AGE_INTERVAL: u64 = 10;
const WORK_A_STEP: u64 = 5_000;
/// With their entries in queues, indexes and the lineage.
const BYTES_AN_INFERENCE: usize = 32;
const BYTES_A_CLAUSE: usize = 4096;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Horn {
    /// The atoms of the conditions, and then of the conclusion. Inferences act on the first.
    cells: Vec<Cell>,
    has_conclusion: bool,
    from_goal: bool,
}

/// An instance of an active clause.
struct Use {
    clause: usize,
    values: Vec<Vec<Cell>>,
}

struct Active {
    horn: Horn,
    sorts: Vec<Sort>,
    /// Its number in the lineage.
    number: usize,
}

pub struct Lemmas<'a> {
    source: &'a Prepared,
    lineage: Lineage,
    /// The source's clauses come first, and are retired from the start.
    clauses: Vec<Active>,
    known: FnvHashSet<Vec<Cell>>,
    simplifier: Simplifier,
    /// By head: what may be resolved or rewritten with, and what may be resolved or rewritten.
    sources: Vec<Vec<Place>>,
    targets: Vec<Vec<Place>>,
    /// Listed, but not yet weighed.
    fresh: VecDeque<Inference>,
    /// Oldest first. Those that have been drawn are gone.
    passive: Vec<Option<Inference>>,
    lightest: BinaryHeap<Reverse<(u32, u32)>>,
    oldest: usize,
    steps: u64,
    log: Log,
    contradiction: Option<Traced>,
}

impl Horn {
    fn literals(&self) -> impl Iterator<Item = (&Flat, bool)> {
        let mut left = self.cells.len();
        flat::terms(&self.cells).map(move |atom| {
            left -= atom.len();
            (atom, left == 0 && self.has_conclusion)
        })
    }

    fn is_unit(&self) -> bool {
        self.literals().count() == 1
    }

    /// Moves the condition with the most symbols to the front, since it has the fewest partners.
    fn select(&mut self) {
        let conditions = self.literals().filter(|literal| !literal.1).map(|literal| literal.0);
        let starts =
            conditions.scan(0, |end, atom| Some((std::mem::replace(end, *end + atom.len()), atom)));
        let symbols = |atom: &Flat| atom.iter().filter(|cell| cell.as_variable().is_none()).count();
        if let Some((start, atom)) = starts.min_by_key(|it| Reverse((symbols(it.1), it.1.len()))) {
            let size = atom.len();
            self.cells[..start + size].rotate_right(size);
        }
    }
}

impl<'a> Lemmas<'a> {
    pub fn new(source: &'a Prepared) -> Self {
        let signature = &source.clause_set.signature;
        let heads = signature.symbols().len() + signature.sorts().len();
        let mut lemmas = Self {
            source,
            lineage: source.lineage.clone(),
            clauses: Vec::new(),
            known: FnvHashSet::default(),
            simplifier: Simplifier::new(Order::new(&source.clause_set), signature.symbols().len()),
            sources: vec![Vec::new(); heads],
            targets: vec![Vec::new(); heads],
            fresh: VecDeque::new(),
            passive: Vec::new(),
            lightest: BinaryHeap::new(),
            oldest: 0,
            steps: 0,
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
        self.log.work / 4
    }

    pub fn bytes(&self) -> usize {
        BYTES_AN_INFERENCE * (self.passive.capacity() + self.fresh.capacity())
            + BYTES_A_CLAUSE * self.clauses.len()
    }

    /// How many clauses have been kept.
    pub fn kept(&self) -> usize {
        self.clauses.len()
    }

    /// How many inferences wait to be drawn, and the weight of the lightest.
    pub fn queue(&self) -> (usize, u32) {
        (self.lightest.len(), self.lightest.peek().map_or(0, |lightest| lightest.0.0))
    }

    /// Weighs some inferences or else draws one conclusion, and returns whether there may be more of
    /// use.
    pub fn step(&mut self) -> bool {
        let began = self.work();
        while let Some(inference) = self.fresh.pop_front() {
            self.enqueue(inference);
            if self.work() > began + WORK_A_STEP {
                return true;
            }
        }
        let Some(inference) = self.pick() else { return false };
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

    fn pick(&mut self) -> Option<Inference> {
        self.steps += 1;
        loop {
            let index =
                if self.steps.is_multiple_of(AGE_INTERVAL) && self.oldest < self.passive.len() {
                    self.oldest += 1;
                    self.oldest - 1
                } else {
                    self.lightest.pop()?.0.1 as usize
                };
            let is_retired = |clause: u32| self.simplifier.is_retired[clause as usize];
            match self.passive[index].take() {
                // What its parent has been simplified to gives the same again.
                Some(Inference::Overlap { from, into })
                    if is_retired(from.clause) || is_retired(into.clause) => {}
                Some(inference) => return Some(inference),
                None => {}
            }
        }
    }

    fn draw(&mut self, inference: Inference) -> Option<Horn> {
        let conclusion = inference.draw(&self.clauses, &self.simplifier, &mut self.log)?;
        self.simplifier.simplify(&conclusion, &mut self.log)
    }

    fn enqueue(&mut self, inference: Inference) {
        if let Some(conclusion) = self.draw(inference) {
            self.lightest.push(Reverse((conclusion.cells.len() as u32, self.passive.len() as u32)));
            self.passive.push(Some(inference));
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
        self.log.work += 400 + 40 * horn.cells.len() as u64;
        let instance = |Use { clause, values }| {
            let Active { sorts, number, .. } = &self.clauses[clause];
            let values =
                values.iter().zip(sorts).map(|(it, &sort)| flat::read_term(it, sort, signature));
            Instance { clause: *number, values: values.collect() }
        };
        let parents = uses?.into_iter().map(instance).collect();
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
        let horn = self.clauses[clause as usize].horn.clone();
        let (atom, positive) = horn.literals().next().expect("it is not the empty clause");
        if horn.is_unit() {
            self.simplifier.add_unit(clause as usize, atom, positive);
        }
        let place = |position: usize| Place { clause, position: position as u32 };
        let (mut sources, mut targets, mut inferences) = (Vec::new(), Vec::new(), Vec::new());
        match self.simplifier.sides(atom) {
            None => {
                if positive {
                    sources.push(0)
                } else {
                    targets.push(0)
                }
                targets.extend(1..atom.len());
            }
            Some([left, right]) => {
                for (start, own, other) in [(1, left, right), (1 + left.len(), right, left)] {
                    if !self.simplifier.order.is_greater(other, own) {
                        sources.extend(positive.then_some(start));
                        targets.extend(start..start + own.len());
                    }
                }
                inferences.extend((!positive).then_some(Inference::Reflect(clause)));
            }
        }
        let head = |&position: &usize| {
            atom[position]
                .as_variable()
                .is_none()
                .then(|| (atom[position].head as usize, place(position)))
        };
        for (head, from) in sources.iter().filter_map(head) {
            if from.position > 0 {
                self.retire_rewritten(from, head, &mut inferences);
            }
            inferences
                .extend(self.targets[head].iter().map(|&into| Inference::Overlap { from, into }));
            self.sources[head].push(from);
        }
        for (head, into) in targets.iter().filter_map(head) {
            self.sources[head].retain(|from| !self.simplifier.is_retired[from.clause as usize]);
            inferences
                .extend(self.sources[head].iter().map(|&from| Inference::Overlap { from, into }));
            self.targets[head].push(into);
        }
        self.fresh.extend(inferences);
    }

    fn retire_rewritten(&mut self, rule: Place, head: usize, inferences: &mut Vec<Inference>) {
        let Self { targets, clauses, simplifier, log, .. } = self;
        for &Place { clause, position } in &targets[head] {
            let target = flat::at(&clauses[clause as usize].horn.cells, position as usize);
            if !simplifier.is_retired[clause as usize]
                && simplifier.rewrites(rule.clause as usize, target, log)
            {
                simplifier.is_retired[clause as usize] = true;
                inferences.push(Inference::Revisit(clause));
            }
        }
        targets[head].retain(|target| !simplifier.is_retired[target.clause as usize]);
    }
}
