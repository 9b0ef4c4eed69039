//! The ground instances found so far, and the model of them.

use super::laws::{Instance, Laws};
use super::pattern::{Application, Clause, Pattern};
use super::ranking::{self, Distance};
use crate::derive::{ClauseId, Log, Refutation};
use crate::logic::{ClauseSet, Sort, Symbol, Variable};
use crate::preprocess::{Lemma, MOST_LEMMAS, Offer, Prepared};
use crate::sat::{self, Lit};
use crate::smt::{Atoms, Solver, Source};
use crate::term::{Bank, Table, TermId};

/// In place of the value of a variable that matching has left to projection.
pub const UNBOUND: TermId = TermId::new(u32::MAX as usize);

/// The work of a new instance, besides a unit for each of its clause's symbols and variables.
const WORK_AN_INSTANCE: u64 = 4;
const MAX_LEMMA_SIZE: u32 = 32;

/// Instances are numbered in the order of their arrival.
#[derive(Clone, Copy)]
pub struct InstanceId(usize);

pub struct Instances {
    pub clauses: Vec<Clause>,
    pub laws: Laws,
    /// The first terms of its bank are one of each sort, which stands for any term: 0, or a variable.
    pub solver: Solver,
    /// For each term of the bank.
    pub distances: Vec<Distance>,
    /// Each is a clause's number, applied to the values of its variables.
    known: Table<u32>,
    stack: Vec<TermId>,
    literals: Vec<Lit>,
    work: u64,
}

impl Instances {
    pub fn new(prepared: &Prepared) -> Self {
        let Prepared { clause_set, sine_levels, source, log, ids, .. } = prepared;
        Self::of_clauses(clause_set, sine_levels, |it| {
            source.clausification.subjects[log.origin(ids[it])?]
        })
    }

    /// `subject` gives the symbol that a clause defines, or whose law it is.
    pub fn of_clauses(
        ClauseSet { signature, clauses }: &ClauseSet,
        sine_levels: &[u32],
        subject: impl Fn(usize) -> Option<Symbol>,
    ) -> Self {
        let mut bank = Bank::new(signature.clone());
        for sort in signature.sorts() {
            match signature.numbers(sort) {
                Some(numbers) => bank.add_numeral(numbers, 0.into()),
                None => bank.add_variable(Variable { index: 0, sort }),
            };
        }
        let clauses =
            clauses.iter().zip(sine_levels).map(|(it, &level)| Clause::new(it, level, signature));
        let (mut clauses, distances) = (Vec::from_iter(clauses), vec![ranking::LEVEL; bank.len()]);
        let (mut laws, known, stack, literals, work) = <(Laws, _, _, _, _)>::default();
        let has_theories = signature.has_theories();
        let takes_ground = has_theories || clauses.iter().all(|it| it.sorts.is_empty());
        for (index, clause) in clauses.iter_mut().enumerate() {
            clause.is_automatic = match clause.sorts.is_empty() {
                true => takes_ground,
                false => has_theories && laws.adopt(index, clause, subject(index), signature),
            };
            // A definition with parameters speaks only of the terms that the model has.
            clause.is_pure = clause.is_pure
                && subject(index).is_none_or(|it| signature[it].arguments.is_empty());
        }
        let solver = Solver::new(bank, sat::Solver::with_proof_log());
        Self { clauses, laws, solver, distances, known, stack, literals, work }
    }

    /// Adds the clause if it is ground and needs no ranking.
    pub fn load(&mut self, index: usize) {
        let clause = &self.clauses[index];
        if clause.is_automatic && clause.sorts.is_empty() {
            self.add(index, &[], ranking::least_base(clause));
        }
    }

    pub fn charge(&mut self, work: u64) {
        self.work += work;
    }

    pub fn bank(&self) -> &Bank {
        &self.solver.atoms.bank
    }

    /// What a variable that is left unbound becomes.
    pub fn any_term(sort: Sort) -> TermId {
        TermId::new(sort.index())
    }

    pub fn has_sort(&self, term: TermId, sort: Sort) -> bool {
        self.bank().sort(term) == Some(sort)
    }

    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn work(&self) -> u64 {
        self.work + self.solver.work()
    }

    pub fn bytes(&self) -> usize {
        let distances = size_of::<Distance>() * self.distances.capacity();
        self.known.bytes() + self.solver.bytes() + distances
    }

    pub fn values(&self, instance: InstanceId) -> &[TermId] {
        self.known.arguments(instance.0)
    }

    /// Gives the model an instance, unless it has had it, and returns the instance's number.
    pub fn add(&mut self, clause: usize, values: &[TermId], distance: Distance) -> InstanceId {
        let instance = self.add_alone(clause, values);
        self.add_laws(distance);
        instance
    }

    /// Returns whether any of them is new.
    pub fn add_all(&mut self, instances: Vec<Instance>) -> bool {
        let before = self.len();
        instances
            .into_iter()
            .for_each(|(clause, values)| _ = self.add(clause, &values, ranking::LEVEL));
        self.len() > before
    }

    /// Adds the laws of the terms that the solver has met, and gives the new terms this distance.
    pub fn add_laws(&mut self, distance: Distance) {
        while let Some(term) = self.solver.new_terms.pop() {
            for (clause, values) in self.laws.of_term(term, self.bank()) {
                self.add_alone(clause, &values);
            }
        }
        self.distances.resize(self.bank().len(), distance);
    }

    fn add_alone(&mut self, clause: usize, values: &[TermId]) -> InstanceId {
        let Self { clauses, solver, stack, literals, .. } = self;
        let before = self.known.len();
        let instance = InstanceId(self.known.add(clause as u32, values));
        self.work += 1;
        if self.known.len() > before {
            self.work += WORK_AN_INSTANCE + clauses[clause].size as u64;
            clauses[clause].instances += 1;
            if literals_of(&clauses[clause], values, &mut solver.atoms, stack, literals) {
                solver.add_premise(literals, instance.0 as u32);
            }
        }
        instance
    }

    /// Follows `prepared` to the clauses and levels of one that extends it.
    pub fn extend(&mut self, Prepared { clause_set, sine_levels, .. }: &Prepared) {
        self.clauses.iter_mut().zip(sine_levels).for_each(|(it, &level)| it.sine_level = level);
        let new = clause_set.clauses.iter().zip(sine_levels).skip(self.clauses.len());
        self.clauses.extend(new.map(|(it, &level)| Clause::new(it, level, &clause_set.signature)));
    }

    /// Once the instances, which are of the clauses of `prepared`, have no model.
    pub fn refutation(&self, prepared: &Prepared) -> Refutation {
        let (log, roots) = self.log(self.solver.sat.proof().expect("there is no model"), prepared);
        Refutation { log, empty_clause: roots[0] }
    }

    /// The clause and the values of each instance that the refutation uses.
    pub fn core(&self) -> impl Iterator<Item = (u32, &[TermId])> {
        self.solver.sat.proof().into_iter().flat_map(|it| it.steps).filter_map(|step| {
            let sat::Origin::Premise(tag) = step.origin else { return None };
            let Source::Premise(tag) = self.solver.source(tag) else { return None };
            Some((self.known.key(tag as usize), self.known.arguments(tag as usize)))
        })
    }

    /// The small units nearest to the goal, and the clauses that have led to conflicts.
    pub fn offer(&self, prepared: &Prepared) -> Option<Offer> {
        let (Solver { sat, atoms, .. }, bank) = (&self.solver, self.bank());
        let mut units = sat.proved_units().to_vec();
        units.retain(|&it| {
            bank.is_ground(atoms.atom(it)) && bank.weight(atoms.atom(it)) <= MAX_LEMMA_SIZE
        });
        units.sort_by_key(|&it| {
            let (atom, weight) = (atoms.atom(it), bank.weight(atoms.atom(it)));
            self.distances
                .get(atom.index())
                .map_or(Distance::MAX, |it| it + ranking::SPLIT * weight)
        });
        units.truncate(4 * MOST_LEMMAS);
        let (log, roots) = self.log(sat.proof_of_units(&units)?, prepared);
        let origin = |tag| {
            let Source::Premise(tag) = self.solver.source(tag) else { return None };
            prepared.log.origin(prepared.ids[self.known.key(tag as usize) as usize])
        };
        let lemmas = roots.into_iter().map(|id| Lemma { id, from_goal: false }).collect();
        Some(Offer {
            log,
            lemmas,
            premises: sat.premises_of_conflicts().into_iter().filter_map(origin).collect(),
        })
    }

    fn log(&self, proof: sat::Proof, prepared: &Prepared) -> (Log, Vec<ClauseId>) {
        let mut log = Log::after(&prepared.log);
        let roots = log.record_ground(&self.solver, proof, |tag| {
            let clause = self.known.key(tag as usize);
            (prepared.ids[clause as usize], self.known.arguments(tag as usize))
        });
        (log, roots)
    }
}

/// Fills `literals` with those of an instance. Returns whether it says anything.
pub fn literals_of(
    clause: &Clause,
    values: &[TermId],
    atoms: &mut Atoms,
    stack: &mut Vec<TermId>,
    literals: &mut Vec<Lit>,
) -> bool {
    let mut is_valid = false;
    literals.clear();
    for literal in &clause.literals {
        let atom = instantiate(&literal.atom, values, &mut atoms.bank, stack);
        match atoms.bank.sides(atom) {
            Some((left, right)) if left == right => is_valid |= literal.positive,
            _ => literals.push(atoms.lit(atom, literal.positive)),
        }
    }
    !is_valid
}

pub fn instantiate(
    pattern: &Application,
    values: &[TermId],
    bank: &mut Bank,
    stack: &mut Vec<TermId>,
) -> TermId {
    let first = stack.len();
    for argument in &pattern.arguments {
        let node = match argument {
            Pattern::Variable(index) => values[*index],
            Pattern::Application(below) => instantiate(below, values, bank, stack),
        };
        stack.push(node);
    }
    let node = bank.add(pattern.head, &stack[first..]);
    stack.truncate(first);
    node
}
