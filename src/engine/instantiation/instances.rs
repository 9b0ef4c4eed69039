//! The ground instances found so far, and the model of them.

use super::pattern::{Application, Clause, Pattern};
use super::ranking::{self, Distance};
use crate::derive::{Log, Refutation};
use crate::logic::{ClauseSet, Sort, Variable};
use crate::preprocess::Prepared;
use crate::sat::Lit;
use crate::smt::{Closure, Solver};
use crate::term::{Bank, Table, TermId};

/// The work of a new instance, besides a unit for each of its clause's symbols and variables.
const WORK_AN_INSTANCE: u64 = 4;

/// Instances are numbered in the order of their arrival.
#[derive(Clone, Copy)]
pub struct InstanceId(usize);

pub struct Instances {
    pub clauses: Vec<Clause>,
    /// The first terms of its bank are one variable of each sort, which stands for any term.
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
    pub fn new(ClauseSet { signature, clauses }: &ClauseSet, sine_levels: &[u32]) -> Self {
        let mut bank = Bank::new(signature.clone());
        for sort in signature.sorts() {
            bank.add_variable(Variable { index: 0, sort });
        }
        let clauses = clauses.iter().zip(sine_levels).map(|(it, &level)| Clause::new(it, level));
        let (clauses, distances) = (clauses.collect(), vec![ranking::LEVEL; bank.len()]);
        let (known, stack, literals, work) = Default::default();
        Self { clauses, solver: Solver::new(bank), distances, known, stack, literals, work }
    }

    /// Forgets every instance, and keeps the clauses.
    pub fn clear(&mut self) {
        let mut clauses = std::mem::take(&mut self.clauses);
        clauses.iter_mut().for_each(|clause| clause.instances = 0);
        let none = ClauseSet { signature: self.bank().signature().clone(), clauses: Vec::new() };
        *self = Self { clauses, work: self.work(), ..Self::new(&none, &[]) };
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
        let Self { clauses, solver: Solver { atoms, .. }, stack, literals, .. } = self;
        let before = self.known.len();
        let instance = InstanceId(self.known.add(clause as u32, values));
        self.work += 1;
        if self.known.len() == before {
            return instance;
        }
        self.work += WORK_AN_INSTANCE + clauses[clause].size as u64;
        literals.clear();
        clauses[clause].instances += 1;
        let mut is_valid = false;
        for literal in &clauses[clause].literals {
            let atom = instantiate(&literal.atom, values, &mut atoms.bank, stack);
            match atoms.bank.sides(atom) {
                Some((left, right)) if left == right => is_valid |= literal.positive,
                _ => literals.push(atoms.lit(atom, literal.positive)),
            }
        }
        self.distances.resize(atoms.bank.len(), distance);
        if !is_valid {
            self.solver.add_premise(literals, instance.0 as u32);
        }
        instance
    }

    /// Returns whether `literals`, whose closure is given, break any law of equality.
    pub fn add_broken_laws(&mut self, closure: &Closure, literals: &[Lit]) -> bool {
        let are_broken = self.solver.add_broken_laws(closure, literals);
        self.distances.resize(self.bank().len(), ranking::EQUALITY_ATOM);
        are_broken
    }

    /// Once the instances, which are of the clauses of `prepared`, have no model.
    pub fn refutation(&self, prepared: &Prepared) -> Refutation {
        let mut log = Log::after(&prepared.log);
        let empty_clause = log.record_ground(&self.solver, |tag| {
            let clause = self.known.key(tag as usize);
            (prepared.ids[clause as usize], self.known.arguments(tag as usize))
        });
        Refutation { log, empty_clause, tableau: Vec::new() }
    }
}

fn instantiate(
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
