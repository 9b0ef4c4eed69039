//! Propositional clause learning that remembers how each clause was derived.
//!
//! A clause of two or more literals watches its first two, unless it was already decided at level
//! 0 when it came. The reason for a literal at level 0 is a unit clause.

use std::collections::BinaryHeap;
use std::mem;

use fnv::FnvHashSet;

use super::bank::Signed;

/// An index into [`Solver::clauses`].
pub type ClauseId = usize;

pub enum Justification {
    /// The clause with this index among those to refute.
    Premise(usize),
    EqualityAxiom,
    /// The first of these earlier clauses, resolved with each of the others in turn.
    Chain(Vec<ClauseId>),
}

pub struct Clause {
    pub literals: Vec<Signed>,
    pub justification: Justification,
}

#[derive(Clone, Default)]
struct Assignment {
    value: Option<bool>,
    last_value: bool,
    level: usize,
    /// `None` for a decision.
    reason: Option<ClauseId>,
    /// Biere and Fröhlich's ACIDS: moves halfway to the number of each conflict that it is part of.
    score: u64,
    /// Whether the queue has an entry with the present score.
    is_queued: bool,
    is_in_conflict: bool,
}

#[derive(Default)]
pub struct Solver {
    pub clauses: Vec<Clause>,
    added: FnvHashSet<Vec<Signed>>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(ClauseId, Signed)>>,
    assignments: Vec<Assignment>,
    trail: Vec<Signed>,
    level_starts: Vec<usize>,
    propagated: usize,
    queue: BinaryHeap<(u64, usize)>,
    conflicts: u64,
    empty_clause: Option<ClauseId>,
}

impl Solver {
    /// Adds a clause, unless it is a tautology or a repeat.
    pub fn add(&mut self, mut literals: Vec<Signed>, justification: Justification) {
        literals.sort_unstable();
        literals.dedup();
        let propositions = literals.last().map_or(0, |last| last.proposition() + 1);
        while self.assignments.len() < propositions {
            self.assignments.push(Assignment::default());
            self.watches.extend([Vec::new(), Vec::new()]);
            self.enqueue(self.assignments.len() - 1);
        }
        let is_tautology = literals.windows(2).any(|pair| pair[0] == !pair[1]);
        if is_tautology || self.empty_clause.is_some() || !self.added.insert(literals.clone()) {
            return;
        }

        self.backtrack(0);
        literals.sort_by_key(|&literal| self.is_true(!literal));
        let open = literals.partition_point(|&literal| !self.is_true(!literal));
        let clause = self.store(literals, justification);
        match self.clauses[clause].literals[..open] {
            [] => self.empty_clause = Some(self.without_false_literals(clause)),
            [only] if self.is_true(only) => {}
            [only] => self.assign(only, Some(clause)),
            _ => self.watch(clause),
        }
    }

    /// Finds the empty clause, or else a model, which [`Self::is_true`] then describes.
    pub fn solve(&mut self) -> Option<ClauseId> {
        while self.empty_clause.is_none() {
            match self.propagate() {
                Some(conflict) if self.level_starts.is_empty() => {
                    self.empty_clause = Some(self.without_false_literals(conflict));
                }
                Some(conflict) => self.learn(conflict),
                None => {
                    let decision = self.pick()?;
                    self.level_starts.push(self.trail.len());
                    self.assign(decision, None);
                }
            }
        }
        self.empty_clause
    }

    /// Makes the next model unlike the last, by giving each proposition a pseudo-random preference.
    pub fn scramble(&mut self) {
        self.backtrack(0);
        let mut state = self.clauses.len() as u64;
        for assignment in &mut self.assignments {
            // Knuth's linear congruential generator.
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            assignment.last_value = state >> 63 == 1;
        }
    }

    pub fn is_true(&self, literal: Signed) -> bool {
        self.assignments[literal.proposition()].value == Some(literal.is_positive())
    }

    /// Assigns what unit clauses force, until some clause is false.
    fn propagate(&mut self) -> Option<ClauseId> {
        let mut conflict = None;
        while conflict.is_none() && self.propagated < self.trail.len() {
            let falsified = !self.trail[self.propagated];
            self.propagated += 1;
            let mut watches = mem::take(&mut self.watches[falsified.index()]);
            watches.retain_mut(|(clause, other)| {
                if conflict.is_some() || self.is_true(*other) {
                    return true;
                }
                let literals = &mut self.clauses[*clause].literals;
                if literals[0] == falsified {
                    literals.swap(0, 1);
                }
                *other = literals[0];
                if self.is_true(*other) {
                    return true;
                }
                if self.move_second_watch(*clause) {
                    return false;
                }
                if self.is_true(!*other) {
                    conflict = Some(*clause);
                } else {
                    self.assign(*other, Some(*clause));
                }
                true
            });
            self.watches[falsified.index()] = watches;
        }
        conflict
    }

    fn move_second_watch(&mut self, clause: ClauseId) -> bool {
        let literals = &self.clauses[clause].literals;
        let Some(open) = (2..literals.len()).find(|&at| !self.is_true(!literals[at])) else {
            return false;
        };
        self.watches[literals[open].index()].push((clause, literals[0]));
        self.clauses[clause].literals.swap(1, open);
        true
    }

    /// Resolves back to the first unique implication point, jumps back and asserts it.
    fn learn(&mut self, conflict: ClauseId) {
        self.conflicts += 1;
        let (mut chain, mut units) = (vec![conflict], Vec::new());
        let (mut literals, mut met) = (Vec::new(), Vec::new());
        let (mut unresolved, mut position) = (0, self.trail.len());
        let asserted = loop {
            for &literal in &self.clauses[chain[chain.len() - 1]].literals {
                let assignment = &mut self.assignments[literal.proposition()];
                if mem::replace(&mut assignment.is_in_conflict, true) {
                    continue;
                }
                met.push(literal);
                match assignment.level {
                    0 => units.extend(assignment.reason),
                    level if level == self.level_starts.len() => unresolved += 1,
                    _ => literals.push(literal),
                }
            }
            let is_met = |&literal: &Signed| self.assignment(literal).is_in_conflict;
            position = self.trail[..position].iter().rposition(is_met).expect("one is unresolved");
            unresolved -= 1;
            if unresolved == 0 {
                break !self.trail[position];
            }
            chain.extend(self.assignment(self.trail[position]).reason);
        };
        for literal in met {
            let assignment = &mut self.assignments[literal.proposition()];
            assignment.score = assignment.score.midpoint(self.conflicts << 16);
            (assignment.is_in_conflict, assignment.is_queued) = (false, false);
        }

        literals.push(asserted);
        literals.sort_by_key(|&literal| std::cmp::Reverse(self.assignment(literal).level));
        self.backtrack(literals.get(1).map_or(0, |&literal| self.assignment(literal).level));
        chain.append(&mut units);
        let is_unit = literals.len() == 1;
        let clause = self.store(literals, Justification::Chain(chain));
        if !is_unit {
            self.watch(clause);
        }
        self.assign(asserted, Some(clause));
        if self.conflicts.is_multiple_of(RESTART_INTERVAL) {
            self.backtrack(0);
        }
    }

    fn pick(&mut self) -> Option<Signed> {
        loop {
            let (score, proposition) = self.queue.pop()?;
            let assignment = &mut self.assignments[proposition];
            if score == assignment.score {
                assignment.is_queued = false;
                if assignment.value.is_none() {
                    return Some(Signed::new(proposition, assignment.last_value));
                }
            }
        }
    }

    fn assign(&mut self, literal: Signed, mut reason: Option<ClauseId>) {
        let level = self.level_starts.len();
        if level == 0 {
            reason = reason.map(|clause| self.without_false_literals(clause));
        }
        let assignment = &mut self.assignments[literal.proposition()];
        assignment.value = Some(literal.is_positive());
        assignment.last_value = literal.is_positive();
        (assignment.level, assignment.reason) = (level, reason);
        self.trail.push(literal);
    }

    fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.level_starts.get(level) else { return };
        for position in start..self.trail.len() {
            let proposition = self.trail[position].proposition();
            self.assignments[proposition].value = None;
            self.enqueue(proposition);
        }
        self.trail.truncate(start);
        self.level_starts.truncate(level);
        self.propagated = start;
    }

    fn enqueue(&mut self, proposition: usize) {
        let assignment = &mut self.assignments[proposition];
        if !mem::replace(&mut assignment.is_queued, true) {
            self.queue.push((assignment.score, proposition));
        }
    }

    /// Resolves a clause with the units of level 0.
    fn without_false_literals(&mut self, clause: ClauseId) -> ClauseId {
        let (mut chain, mut literals) = (vec![clause], Vec::new());
        for &literal in &self.clauses[clause].literals {
            if self.is_true(!literal) {
                chain.extend(self.assignment(literal).reason);
            } else {
                literals.push(literal);
            }
        }
        if chain.len() == 1 { clause } else { self.store(literals, Justification::Chain(chain)) }
    }

    fn store(&mut self, literals: Vec<Signed>, justification: Justification) -> ClauseId {
        self.clauses.push(Clause { literals, justification });
        self.clauses.len() - 1
    }

    fn watch(&mut self, clause: ClauseId) {
        let literals = &self.clauses[clause].literals;
        self.watches[literals[0].index()].push((clause, literals[1]));
        self.watches[literals[1].index()].push((clause, literals[0]));
    }

    fn assignment(&self, literal: Signed) -> &Assignment {
        &self.assignments[literal.proposition()]
    }
}

/// In conflicts. No clause is ever forgotten, so a fixed interval loses no refutation.
const RESTART_INTERVAL: u64 = 256;
