//! The ground instances found so far, and the model of them.

use super::pattern::{Application, Clause, Pattern};
use super::ranking::{self, Distance};
use crate::ground::{
    Bank, ClauseRef, Closure, Distinctness, Justification, NodeId, Signed, Solver,
};
use crate::logic::{ClauseSet, Instance, Sort, Symbol, Variable};

/// For a new one, besides a unit for each of its clause's symbols and variables.
const WORK_AN_INSTANCE: u64 = 4;

/// Instances are numbered in the order of their arrival.
#[derive(Clone, Copy)]
pub struct InstanceId(NodeId);

pub struct Instances {
    pub clauses: Vec<Clause>,
    /// The first nodes are the *anchors*: one for each sort, which stands for any variable that is
    /// left unbound.
    pub bank: Bank,
    pub solver: Solver,
    distinctness: Distinctness,
    /// For each node of `bank`.
    pub distances: Vec<Distance>,
    /// For each symbol, the sort of its terms.
    results: Vec<Option<Sort>>,
    /// Each is a clause's number, applied to the values of its variables.
    known: Bank,
    stack: Vec<NodeId>,
    literals: Vec<Signed>,
    work: u64,
}

impl Instances {
    pub fn new(ClauseSet { signature, clauses }: &ClauseSet, remoteness: &[u32]) -> Self {
        let mut bank = Bank::default();
        for sort in signature.sorts() {
            bank.add_variable(Variable { index: 0, sort });
        }
        Self {
            clauses: clauses
                .iter()
                .zip(remoteness)
                .map(|(it, &far)| Clause::new(it, far))
                .collect(),
            distances: vec![ranking::LEVEL; bank.len()],
            bank,
            solver: Solver::default(),
            distinctness: Distinctness::new(signature),
            results: signature.symbols().map(|symbol| signature[symbol].result).collect(),
            known: Bank::default(),
            stack: Vec::new(),
            literals: Vec::new(),
            work: 0,
        }
    }

    pub fn anchor(sort: Sort) -> NodeId {
        NodeId::new(sort.index())
    }

    pub fn has_sort(&self, term: NodeId, sort: Sort) -> bool {
        term == Self::anchor(sort)
            || self.results.get(self.bank.head(term).index()) == Some(&Some(sort))
    }

    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn work(&self) -> u64 {
        self.work + self.solver.work()
    }

    pub fn bytes(&self) -> usize {
        let distances = size_of::<Distance>() * self.distances.capacity();
        self.bank.bytes() + self.known.bytes() + self.solver.bytes() + distances
    }

    pub fn values(&self, instance: InstanceId) -> &[NodeId] {
        self.known.arguments(instance.0)
    }

    /// Gives the model an instance, unless it has had it, and returns the instance's number.
    pub fn add(&mut self, clause: usize, values: &[NodeId], distance: Distance) -> InstanceId {
        let Self { clauses, bank, stack, literals, .. } = self;
        let before = self.known.len();
        let instance = InstanceId(self.known.add(Symbol(clause as u32), values));
        self.work += 1;
        if self.known.len() == before {
            return instance;
        }
        self.work += WORK_AN_INSTANCE + clauses[clause].size as u64;
        literals.clear();
        clauses[clause].instances += 1;
        let mut is_valid = false;
        for literal in &clauses[clause].literals {
            let atom = instantiate(&literal.atom, values, bank, stack);
            match bank.sides(atom) {
                Some((left, right)) if left == right => is_valid |= literal.positive,
                _ => literals.push(bank.signed(atom, literal.positive)),
            }
        }
        self.distances.resize(bank.len(), distance);
        if !is_valid {
            self.solver.add_premise(literals, instance.0.index() as u32);
        }
        instance
    }

    /// Returns whether `literals`, whose closure is given, break any law of equality.
    pub fn add_violated_axioms(&mut self, closure: &Closure, literals: &[Signed]) -> bool {
        let mut axioms = closure.violated_axioms(&mut self.bank, literals);
        if axioms.is_empty() {
            axioms = self.distinctness.violated_axioms(closure, &mut self.bank, literals);
        }
        self.distances.resize(self.bank.len(), ranking::EQUALITY_ATOM);
        let are_violated = !axioms.is_empty();
        axioms.into_iter().for_each(|axiom| self.solver.add_axiom(axiom));
        are_violated
    }

    /// The instances that the solver derived `empty` from.
    pub fn core(&self, empty: ClauseRef) -> Vec<Instance> {
        let clauses = self.solver.clauses();
        let used = clauses.ancestors(empty).map(|clause| clauses.justification(clause));
        let instance = |justification: &Justification| match *justification {
            Justification::Premise(number) => {
                Some(self.read(InstanceId(NodeId::new(number as usize))))
            }
            _ => None,
        };
        used.filter_map(instance).collect()
    }

    fn read(&self, instance: InstanceId) -> Instance {
        let values = self.values(instance).iter().map(|&value| self.bank.term(value)).collect();
        Instance { clause: self.known.head(instance.0).index(), values }
    }
}

fn instantiate(
    pattern: &Application,
    values: &[NodeId],
    bank: &mut Bank,
    stack: &mut Vec<NodeId>,
) -> NodeId {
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
