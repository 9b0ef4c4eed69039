//! Propositional clause learning that remembers how each clause was derived.
//!
//! A clause of two or more literals watches its first two, unless it was already decided at level
//! 0 when it came. The reason for a literal at level 0 is a unit clause.

use std::cmp::Reverse;
use std::mem;

use fnv::FnvHashSet;

use super::bank::Signed;
use super::clauses::{ClauseRef, Clauses, Justification};
use super::queue::Queue;

/// In conflicts. No clause is ever forgotten, so a fixed interval loses no refutation.
const RESTART_INTERVAL: u64 = 256;

/// Effort is counted in ticks, finer than units of work. Visiting a watch takes one.
const TICKS_A_UNIT: u64 = 4;
const TICKS_A_NEW_LITERAL: u64 = 8;
const TICKS_AN_OPEN_PREMISE: u64 = 4;
const TICKS_A_PROPAGATION: u64 = 4;
const TICKS_A_BUMP: u64 = 8;

/// With their watches, their places in lists, and the slack of those.
const BYTES_A_PROPOSITION: usize = 160;
const BYTES_AN_AXIOM: usize = 96;

pub enum Answer {
    Model,
    /// This clause is empty.
    Refuted(ClauseRef),
    Unfinished,
}

#[derive(Clone, Default)]
struct Assignment {
    last_value: bool,
    is_in_conflict: bool,
    level: u32,
    /// `None` for a decision.
    reason: Option<ClauseRef>,
}

#[derive(Default)]
pub struct Solver {
    clauses: Clauses,
    /// The premises that are not known to be true at level 0.
    open_premises: Vec<ClauseRef>,
    axioms: FnvHashSet<Vec<Signed>>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(ClauseRef, Signed)>>,
    /// For each literal.
    is_true: Vec<bool>,
    assignments: Vec<Assignment>,
    trail: Vec<Signed>,
    level_starts: Vec<usize>,
    propagated: usize,
    queue: Queue,
    conflicts: u64,
    empty_clause: Option<ClauseRef>,
    ticks: u64,
    axiom_bytes: usize,
}

impl Solver {
    pub fn work(&self) -> u64 {
        self.ticks / TICKS_A_UNIT
    }

    /// An estimate, from the number of each kind of thing.
    pub fn bytes(&self) -> usize {
        self.clauses.bytes() + BYTES_A_PROPOSITION * self.assignments.capacity() + self.axiom_bytes
    }

    pub fn conflicts(&self) -> u64 {
        self.conflicts
    }

    pub fn axioms(&self) -> usize {
        self.axioms.len()
    }

    pub fn open_premises(&self) -> usize {
        self.open_premises.len()
    }

    /// How many literals are known to hold in every model.
    pub fn units(&self) -> usize {
        self.level_starts.first().copied().unwrap_or(self.trail.len())
    }

    pub fn clauses(&self) -> &Clauses {
        &self.clauses
    }

    pub fn add_premise(&mut self, literals: &mut Vec<Signed>, number: u32) {
        if let Some(clause) = self.add(literals, Justification::Premise(number)) {
            self.open_premises.push(clause);
        }
    }

    pub fn add_axiom(&mut self, mut literals: Vec<Signed>) {
        if self.axioms.insert(literals.clone()) {
            self.axiom_bytes += BYTES_AN_AXIOM + size_of_val(&*literals);
            self.add(&mut literals, Justification::EqualityAxiom);
        }
    }

    fn add(
        &mut self,
        literals: &mut Vec<Signed>,
        justification: Justification,
    ) -> Option<ClauseRef> {
        literals.sort_unstable();
        literals.dedup();
        let propositions = literals.last().map_or(0, |last| last.proposition() + 1);
        while self.assignments.len() < propositions {
            self.assignments.push(Assignment::default());
            self.watches.extend([Vec::new(), Vec::new()]);
            self.is_true.extend([false; 2]);
            self.queue.push();
        }
        self.backtrack(0);
        self.ticks += TICKS_A_NEW_LITERAL * literals.len() as u64;
        let is_tautology = literals.windows(2).any(|pair| pair[0] == !pair[1]);
        if is_tautology
            || self.empty_clause.is_some()
            || literals.iter().any(|&it| self.is_true(it))
        {
            return None;
        }

        literals.sort_by_key(|&literal| self.is_true(!literal));
        let open = literals.partition_point(|&literal| !self.is_true(!literal));
        let clause = self.clauses.push(literals, justification);
        match literals[..open] {
            [] => self.empty_clause = Some(self.without_false_literals(clause)),
            [only] => self.assign(only, Some(clause)),
            _ => self.watch(clause),
        }
        Some(clause)
    }

    /// Goes on until the answer is known, or that many conflicts have been met.
    pub fn solve(&mut self, conflicts: u64) -> Answer {
        let limit = self.conflicts.saturating_add(conflicts);
        loop {
            if let Some(empty) = self.empty_clause {
                return Answer::Refuted(empty);
            }
            match self.propagate() {
                Some(conflict) if self.level_starts.is_empty() => {
                    self.empty_clause = Some(self.without_false_literals(conflict));
                }
                Some(conflict) => self.learn(conflict),
                None if self.conflicts >= limit => return Answer::Unfinished,
                None => {
                    let Some(decision) = self.pick() else { return Answer::Model };
                    self.level_starts.push(self.trail.len());
                    self.assign(decision, None);
                }
            }
        }
    }

    /// After [`Answer::Model`]: the literals that hold in every model, and enough others of this
    /// one to satisfy the premises. The rest of the model need not make sense.
    pub fn implicant(&mut self) -> Vec<Signed> {
        let (mut chosen, mut is_chosen) =
            (self.trail[..self.units()].to_vec(), vec![false; self.is_true.len()]);
        let mut premises = mem::take(&mut self.open_premises);
        self.ticks += TICKS_AN_OPEN_PREMISE * premises.len() as u64;
        premises.retain(|&premise| {
            let true_literals =
                self.clauses.literals(premise).iter().copied().filter(|&it| self.is_true(it));
            let best = true_literals
                .min_by_key(|&it| (self.assignment(it).level > 0, !is_chosen[it.index()], it));
            let best = best.expect("this is a model");
            let is_open = self.assignment(best).level > 0;
            if is_open && !mem::replace(&mut is_chosen[best.index()], true) {
                chosen.push(best);
            }
            is_open
        });
        self.open_premises = premises;
        chosen
    }

    /// Whether `literal` was false when it last had a value.
    pub fn was_false(&self, literal: Signed) -> bool {
        let assignment = self.assignments.get(literal.proposition());
        assignment.is_some_and(|it| it.last_value != literal.is_positive())
    }

    /// Makes the next model unlike the last, by giving each proposition a pseudo-random preference.
    pub fn scramble(&mut self) {
        self.backtrack(0);
        let mut rng = fastrand::Rng::with_seed(self.clauses.len() as u64);
        self.assignments.iter_mut().for_each(|assignment| assignment.last_value = rng.bool());
    }

    fn is_true(&self, literal: Signed) -> bool {
        self.is_true[literal.index()]
    }

    /// Assigns what unit clauses force, until some clause is false.
    fn propagate(&mut self) -> Option<ClauseRef> {
        let mut conflict = None;
        while conflict.is_none() && self.propagated < self.trail.len() {
            let falsified = !self.trail[self.propagated];
            self.propagated += 1;
            let mut watches = mem::take(&mut self.watches[falsified.index()]);
            self.ticks += TICKS_A_PROPAGATION + watches.len() as u64;
            watches.retain_mut(|(clause, other)| {
                if conflict.is_some() || self.is_true(*other) {
                    return true;
                }
                let literals = self.clauses.literals_mut(*clause);
                if literals[0] == falsified {
                    literals.swap(0, 1);
                }
                *other = literals[0];
                if self.is_true[other.index()] {
                    return true;
                }
                if let Some(open) =
                    (2..literals.len()).find(|&at| !self.is_true[(!literals[at]).index()])
                {
                    literals.swap(1, open);
                    self.watches[literals[1].index()].push((*clause, *other));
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

    /// Resolves back to the first unique implication point, jumps back and asserts it.
    fn learn(&mut self, conflict: ClauseRef) {
        self.conflicts += 1;
        let (mut chain, mut units) = (vec![conflict], Vec::new());
        let (mut literals, mut met) = (Vec::new(), Vec::new());
        let (mut unresolved, mut position) = (0, self.trail.len());
        let asserted = loop {
            for &literal in self.clauses.literals(chain[chain.len() - 1]) {
                let assignment = &mut self.assignments[literal.proposition()];
                if mem::replace(&mut assignment.is_in_conflict, true) {
                    continue;
                }
                met.push(literal.proposition());
                match assignment.level as usize {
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
        self.ticks += TICKS_A_BUMP * met.len() as u64;
        met.sort_unstable_by_key(|&proposition| self.queue.stamp(proposition));
        for proposition in met {
            self.assignments[proposition].is_in_conflict = false;
            self.queue.bump(proposition);
        }

        literals.push(asserted);
        literals.sort_by_key(|&literal| Reverse(self.assignment(literal).level));
        self.backtrack(literals.get(1).map_or(0, |&literal| self.assignment(literal).level));
        chain.append(&mut units);
        let clause = self.clauses.push(&literals, Justification::Chain(chain.into()));
        if literals.len() > 1 {
            self.watch(clause);
        }
        self.assign(asserted, Some(clause));
        if self.conflicts.is_multiple_of(RESTART_INTERVAL) {
            self.backtrack(0);
        }
    }

    fn pick(&mut self) -> Option<Signed> {
        let is_assigned = |it| self.is_true[2 * it] || self.is_true[2 * it + 1];
        let proposition = self.queue.first_unassigned(is_assigned)?;
        Some(Signed::new(proposition, self.assignments[proposition].last_value))
    }

    fn assign(&mut self, literal: Signed, mut reason: Option<ClauseRef>) {
        let level = self.level_starts.len() as u32;
        if level == 0 {
            reason = reason.map(|clause| self.without_false_literals(clause));
        }
        self.is_true[literal.index()] = true;
        let assignment = &mut self.assignments[literal.proposition()];
        (assignment.last_value, assignment.level, assignment.reason) =
            (literal.is_positive(), level, reason);
        self.trail.push(literal);
    }

    fn backtrack(&mut self, level: u32) {
        let Some(&start) = self.level_starts.get(level as usize) else { return };
        for literal in self.trail.drain(start..) {
            self.is_true[literal.index()] = false;
            self.queue.note_unassigned(literal.proposition());
        }
        self.level_starts.truncate(level as usize);
        self.propagated = start;
    }

    /// Resolves a clause with the units of level 0.
    fn without_false_literals(&mut self, clause: ClauseRef) -> ClauseRef {
        let (mut chain, mut literals) = (vec![clause], Vec::new());
        for &literal in self.clauses.literals(clause) {
            if self.is_true(!literal) {
                chain.extend(self.assignment(literal).reason);
            } else {
                literals.push(literal);
            }
        }
        if chain.len() == 1 {
            clause
        } else {
            self.clauses.push(&literals, Justification::Chain(chain.into()))
        }
    }

    fn watch(&mut self, clause: ClauseRef) {
        let literals = self.clauses.literals(clause);
        let (first, second) = (literals[0], literals[1]);
        self.watches[first.index()].push((clause, second));
        self.watches[second.index()].push((clause, first));
    }

    fn assignment(&self, literal: Signed) -> &Assignment {
        &self.assignments[literal.proposition()]
    }
}
