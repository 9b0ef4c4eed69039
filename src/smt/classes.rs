//! The terms that a model needs, and which of them it makes equal.

use rustc_hash::FxHashMap;

use super::Atoms;
use super::theories::Theories;
use crate::logic::{Number, Sort};
use crate::sat::Lit;
use crate::term::{Head, Table, TermId};

/// Numbers are in one class just if they have one value. Other terms are as in the e-graph.
pub struct Classes {
    /// Enough of the model's literals to make every premise true.
    pub literals: Vec<Lit>,
    /// Their atoms and terms, oldest first. Of a polynomial's parts, only the unknowns count.
    pub relevant: Vec<TermId>,
    /// By term.
    classes: Vec<TermId>,
    values: FxHashMap<TermId, Number>,
    by_value: FxHashMap<(Sort, Number), TermId>,
}

impl Classes {
    pub(super) fn new(
        literals: Vec<Lit>,
        atoms @ Atoms { bank, .. }: &Atoms,
        theories: &Theories,
    ) -> Self {
        let Theories { egraph, arithmetic, .. } = theories;
        let (mut is_relevant, mut relevant) = (vec![false; bank.len()], Vec::new());
        let mut pending: Vec<_> = literals.iter().map(|&it| atoms.atom(it)).collect();
        while let Some(term) = pending.pop() {
            if !std::mem::replace(&mut is_relevant[term.index()], true) {
                match arithmetic.unknowns_within(term) {
                    Some(unknowns) => pending.extend(unknowns),
                    None => pending.extend(bank.arguments(term)),
                }
            }
        }
        let (mut classes, (mut values, mut by_value)) =
            (Vec::from_iter(bank.terms()), <(FxHashMap<_, _>, FxHashMap<_, _>)>::default());
        for term in bank.terms().filter(|it| is_relevant[it.index()]) {
            relevant.push(term);
            classes[term.index()] = match arithmetic.value(term).zip(bank.sort(term)) {
                Some((value, sort)) => *by_value.entry((sort, value)).or_insert_with_key(|key| {
                    values.insert(term, key.1.clone());
                    term
                }),
                None => egraph.root(term),
            };
        }
        Self { literals, relevant, classes, values, by_value }
    }

    /// A term that is not relevant is alone.
    #[inline]
    pub fn class(&self, term: TermId) -> TermId {
        self.classes[term.index()]
    }

    pub fn value(&self, term: TermId) -> Option<&Number> {
        self.values.get(&self.class(term))
    }

    pub fn class_of_value(&self, sort: Sort, value: Number) -> Option<TermId> {
        self.by_value.get(&(sort, value)).copied()
    }

    /// Ackermann's lemmas, for the functions that arithmetic has given two values at one place.
    /// This is all that combines the theories, as in de Moura and Bjørner's model-based method.
    pub(super) fn broken_congruences(
        &self,
        atoms: &mut Atoms,
        theories: &Theories,
    ) -> Vec<Vec<Lit>> {
        let truths: FxHashMap<_, _> =
            self.literals.iter().map(|&it| (atoms.atom(it), it)).collect();
        let (mut shapes, mut firsts, mut lemmas) = (Table::default(), Vec::new(), Vec::new());
        for &term in &self.relevant {
            let (head, arguments) = (atoms.bank.head(term), atoms.bank.arguments(term));
            if arguments.is_empty()
                || head == Head::EQUALITY
                || theories.arithmetic.unknowns_within(term).is_some()
            {
                continue;
            }
            let shape =
                shapes.add(head, &Vec::from_iter(arguments.iter().map(|&it| self.class(it))));
            firsts.extend((shape == firsts.len()).then_some(term));
            let other = firsts[shape];
            let mut lemma = match truths.get(&term).zip(truths.get(&other)) {
                Some((&a, &b)) if a.is_positive() != b.is_positive() => vec![!a, !b],
                None if self.class(term) != self.class(other) => vec![atoms.equation(term, other)],
                _ => continue,
            };
            let pairs = atoms.bank.arguments(term).iter().zip(atoms.bank.arguments(other));
            let pairs: Vec<_> = pairs.filter(|(s, t)| s != t).map(|(&s, &t)| (s, t)).collect();
            lemma.extend(pairs.into_iter().map(|(s, t)| !atoms.equation(s, t)));
            lemmas.push(lemma);
        }
        lemmas
    }
}
