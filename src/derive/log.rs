//! The inference log: for each derived clause, its rule and the instances that it follows from.

use std::collections::BTreeSet;
use std::ptr;
use std::sync::Arc;

use fnv::FnvHashMap;

use crate::logic::{self, ClauseSet, Term, Variable};
use crate::term::{Bank, Images, Literal, TermId};

/// The problem's own clauses have the first numbers, and a clause's parents have lower ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClauseId(pub usize);

/// One use of a clause.
#[derive(Clone, Debug)]
pub struct Instance {
    pub clause: ClauseId,
    /// By the index of the variable. Any further variable stands for itself.
    pub values: Box<[TermId]>,
}

impl From<ClauseId> for Instance {
    fn from(clause: ClauseId) -> Self {
        Self { clause, values: Box::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The instance of its one parent, but for literals that repeat or are false by themselves.
    Instance,
    /// If it is false, each parent in turn forces a literal, given the laws of equality and of
    /// distinctness, until these contradict. Without parents, it is such a law.
    Chain,
    /// A datatype's value differs from one of its parts.
    Acyclicity,
    /// It is true of numbers. See [`logic::Inference::Arithmetic`].
    Arithmetic(Vec<logic::Number>),
    /// `C | ~p`, which defines the new predicate `p`. With such a parent, at new constants, it is
    /// `~L | p` for a literal `L` of that instance of `C`.
    Component,
}

pub(super) struct Record {
    pub rule: Rule,
    pub literals: Box<[Literal]>,
    pub parents: Box<[Instance]>,
}

/// It only grows. Several logs may continue one, each with a bank of its own.
pub struct Log {
    earlier: Option<Arc<Log>>,
    /// The number of its first record.
    first: usize,
    pub bank: Bank,
    records: Vec<Record>,
}

/// What the clauses of another log have become, and the terms of each of its banks.
#[derive(Default)]
pub struct Copies {
    clauses: FnvHashMap<ClauseId, ClauseId>,
    terms: FnvHashMap<*const Bank, Images>,
}

/// What an engine hands over.
pub struct Refutation {
    pub log: Log,
    pub empty_clause: ClauseId,
}

impl Log {
    pub fn new(input: &ClauseSet) -> Self {
        let (first, bank) = (input.clauses.len(), Bank::new(input.signature.clone()));
        Self { earlier: None, first, bank, records: Vec::new() }
    }

    pub fn after(earlier: &Arc<Self>) -> Self {
        let first = earlier.first + earlier.records.len();
        let bank = Bank::new(earlier.bank.signature().clone());
        Self { earlier: Some(earlier.clone()), first, bank, records: Vec::new() }
    }

    pub fn record(
        &mut self,
        rule: Rule,
        literals: Vec<Literal>,
        parents: Vec<Instance>,
    ) -> ClauseId {
        let id = ClauseId(self.first + self.records.len());
        debug_assert!(parents.iter().all(|parent| parent.clause < id));
        self.records.push(Record { rule, literals: literals.into(), parents: parents.into() });
        id
    }

    /// As [`Self::record`], from trees. Numbers the variables of `literals` from 0.
    pub fn record_trees(
        &mut self,
        rule: Rule,
        literals: &mut [logic::Literal],
        parents: Vec<(ClauseId, Vec<Term>)>,
    ) -> ClauseId {
        let mut names = FnvHashMap::default();
        let mut rename = |old: Variable| {
            let unused = names.len() as u32;
            Term::Variable(Variable { index: *names.entry(old).or_insert(unused), ..old })
        };
        literals.iter_mut().for_each(|it| it.atom = it.atom.substitute(&mut rename));
        let literals = literals.iter().map(|literal| self.bank.add_literal(literal)).collect();
        let instance = |(clause, values): (_, Vec<Term>)| {
            let values = values.iter().map(|it| self.bank.add_term(&it.substitute(&mut rename)));
            Instance { clause, values: values.collect() }
        };
        let parents = parents.into_iter().map(instance).collect();
        self.record(rule, literals, parents)
    }

    /// A record and the bank of its terms. `None` for one of the problem's clauses.
    pub(super) fn find(&self, id: ClauseId) -> Option<(&Record, &Bank)> {
        match id.0.checked_sub(self.first) {
            Some(index) => Some((&self.records[index], &self.bank)),
            None => self.earlier.as_ref()?.find(id),
        }
    }

    /// The literals of a record, whose terms must be small.
    pub fn spell(&self, id: ClauseId) -> Option<Vec<logic::Literal>> {
        let (record, bank) = self.find(id)?;
        Some(record.literals.iter().map(|&it| bank.spell_literal(it, |it| bank.tree(it))).collect())
    }

    /// Copies a derivation from another log of the same problem clauses. `copies` remembers what has
    /// been copied from that log.
    pub fn import(&mut self, from: &Self, last: ClauseId, copies: &mut Copies) -> ClauseId {
        let Copies { clauses, terms } = copies;
        for id in from.ancestors(last, |it| clauses.contains_key(&it)) {
            let Some((Record { rule, literals, parents }, bank)) = from.find(id) else { continue };
            let images = terms.entry(ptr::from_ref(bank)).or_default();
            let mut import = |term| self.bank.import(bank, term, images);
            let literals =
                literals.iter().map(|it| Literal { atom: import(it.atom), ..*it }).collect();
            let parent = |Instance { clause, values }: &Instance| Instance {
                clause: *clauses.get(clause).unwrap_or(clause),
                values: values.iter().map(|&it| import(it)).collect(),
            };
            let parents = parents.iter().map(parent).collect();
            clauses.insert(id, self.record(rule.clone(), literals, parents));
        }
        *clauses.get(&last).unwrap_or(&last)
    }

    /// A clause and all that it is derived from, in order, as far as it is not known.
    fn ancestors(&self, last: ClauseId, is_known: impl Fn(ClauseId) -> bool) -> BTreeSet<ClauseId> {
        let (mut needed, mut pending) = (BTreeSet::new(), vec![last]);
        while let Some(id) = pending.pop() {
            if !is_known(id)
                && needed.insert(id)
                && let Some((record, _)) = self.find(id)
            {
                pending.extend(record.parents.iter().map(|parent| parent.clause));
            }
        }
        needed
    }

    /// The problem's clause that this one descends from by last parents.
    pub fn origin(&self, mut id: ClauseId) -> Option<usize> {
        while let Some((record, _)) = self.find(id) {
            id = record.parents.last()?.clause;
        }
        Some(id.0)
    }
}

impl Refutation {
    /// The empty clause and all that it is derived from, in order.
    pub(super) fn ancestors(&self) -> BTreeSet<ClauseId> {
        self.log.ancestors(self.empty_clause, |_| false)
    }

    /// How many different instances it takes of the clauses that its engine was given.
    pub fn instances(&self) -> usize {
        let own = self.ancestors().into_iter().filter_map(|id| id.0.checked_sub(self.log.first));
        let parents = own.flat_map(|index| &self.log.records[index].parents);
        let given = parents.filter(|parent| parent.clause.0 < self.log.first);
        given.map(|parent| (parent.clause, &parent.values)).collect::<BTreeSet<_>>().len()
    }

    /// The problem's clauses that it uses, in order.
    pub fn inputs(&self) -> Vec<usize> {
        let inputs = self.ancestors().into_iter().take_while(|&id| self.log.find(id).is_none());
        inputs.map(|id| id.0).collect()
    }
}
