//! Where prepared clauses come from.

use std::collections::BTreeMap;

use fnv::FnvHashMap;

use crate::logic::{Claim, Clause, Instance, Lemma, Literal, Term, Variable};

/// A clause with its number in the lineage. The problem's own clauses have the first numbers.
#[derive(Clone)]
pub struct Traced {
    pub clause: Clause,
    pub number: usize,
    /// How far it is from the goal.
    pub remoteness: u32,
}

#[derive(Clone, Default)]
pub struct Lineage {
    originals: usize,
    records: Vec<Record>,
}

#[derive(Clone)]
enum Record {
    /// The same as an instance of one of the problem's clauses, given equality.
    Instance(Instance),
    Lemma(Lemma),
}

/// A derived clause counts as next to the goal, unless it takes over its parent's remoteness.
const DERIVED_REMOTENESS: u32 = 1;
/// Stands for a variable that a clause has lost. No lemma has it, so the checker grounds it.
const ANY_VARIABLE: u32 = u32::MAX;

impl Lineage {
    pub fn new(originals: usize) -> Self {
        Self { originals, records: Vec::new() }
    }

    pub fn record_instance(&mut self, mut clause: Clause, mut parent: Instance) -> Traced {
        renumber(&mut clause, std::slice::from_mut(&mut parent));
        self.push(clause, Record::Instance(parent))
    }

    pub fn record_lemma(&mut self, mut clause: Clause, mut parents: Vec<Instance>) -> Traced {
        renumber(&mut clause, &mut parents);
        let lemma = Lemma { literals: clause.literals.clone(), parents };
        self.push(clause, Record::Lemma(lemma))
    }

    fn push(&mut self, clause: Clause, record: Record) -> Traced {
        self.records.push(record);
        Traced {
            clause,
            number: self.originals + self.records.len() - 1,
            remoteness: DERIVED_REMOTENESS,
        }
    }

    fn record(&self, number: usize) -> Option<&Record> {
        Some(&self.records[number.checked_sub(self.originals)?])
    }

    /// The original that it descends from by last parents. Unfolding lists the unfolded clause last.
    pub fn origin(&self, mut number: usize) -> Option<usize> {
        while let Some(record) = self.record(number) {
            number = match record {
                Record::Instance(parent) => parent.clause,
                Record::Lemma(lemma) => lemma.parents.last()?.clause,
            };
        }
        Some(number)
    }

    /// The lemma with this number, unless it only restates its one parent.
    pub fn lemma(&self, number: usize, from_goal: bool) -> Option<Traced> {
        let Record::Lemma(Lemma { literals, parents }) = self.record(number)? else { return None };
        let clause = Clause { literals: literals.clone(), from_goal };
        (parents.len() > 1).then_some(Traced { clause, number, remoteness: DERIVED_REMOTENESS })
    }

    /// Restates a refutation in terms of the problem's clauses and the lemmas that it needs.
    pub fn claim(&self, instances: &[Instance]) -> Claim {
        let (mut needed, mut pending) = (BTreeMap::new(), Vec::from_iter(instances));
        while let Some(&Instance { clause, .. }) = pending.pop() {
            if let Some(Record::Lemma(lemma)) = self.record(clause)
                && needed.insert(clause, lemma).is_none()
            {
                pending.extend(&lemma.parents);
            }
        }
        let numbers: FnvHashMap<_, _> = needed.keys().copied().zip(self.originals..).collect();
        let restate = |instance: &Instance| match self.record(instance.clause) {
            None => instance.clone(),
            Some(Record::Instance(parent)) => compose(parent, &instance.values),
            Some(Record::Lemma(_)) => {
                Instance { clause: numbers[&instance.clause], ..instance.clone() }
            }
        };
        let lemma = |it: &Lemma| Lemma {
            literals: it.literals.clone(),
            parents: it.parents.iter().map(restate).collect(),
        };
        Claim {
            lemmas: needed.into_values().map(lemma).collect(),
            instances: instances.iter().map(restate).collect(),
        }
    }
}

/// Numbers the variables from 0, with those of the clause first.
fn renumber(clause: &mut Clause, parents: &mut [Instance]) {
    let mut names = FnvHashMap::default();
    let mut rename = |old: Variable| {
        let unused = names.len() as u32;
        Term::Variable(Variable { index: *names.entry(old).or_insert(unused), ..old })
    };
    for Literal { atom, .. } in &mut clause.literals {
        *atom = atom.substitute(&mut rename);
    }
    for value in parents.iter_mut().flat_map(|parent| &mut parent.values) {
        *value = value.substitute(&mut rename);
    }
}

fn compose(parent: &Instance, values: &[Term]) -> Instance {
    let mut value = |variable: Variable| {
        let any = || Term::Variable(Variable { index: ANY_VARIABLE, ..variable });
        values.get(variable.index as usize).cloned().unwrap_or_else(any)
    };
    Instance {
        clause: parent.clause,
        values: parent.values.iter().map(|it| it.substitute(&mut value)).collect(),
    }
}
