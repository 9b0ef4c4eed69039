//! What keeps terms apart without a stated disequation: distinct objects, constructors and
//! `$distinct`. An axiom is made only when a model breaks it, so any number of them cost little.

use fnv::{FnvHashMap, FnvHashSet};

use super::{Atoms, Classes};
use crate::logic::{Meaning, Signature, Variable};
use crate::sat::Lit;
use crate::term::{Bank, Head, TermId};

/// The law that denies a longer cycle would be too deep to be read back.
const MAX_CYCLE: usize = 5_000;

/// Those that a model contradicts; none if it respects them all.
pub fn broken_laws(classes: &Classes, atoms: &mut Atoms) -> Vec<Vec<Lit>> {
    let signature = &atoms.bank.signature().clone();
    let mut model = Model { signature, classes, atoms, axioms: Vec::new() };
    let rigid = model.separate_rigid_terms();
    for &literal in classes.literals.iter().filter(|literal| literal.is_positive()) {
        model.separate_members(literal);
    }
    if model.axioms.is_empty() {
        model.break_cycle(&rigid);
    }
    model.axioms
}

/// If one side of an equation is made by constructors from the other: the most general such
/// equation, and the values of its variables.
pub fn generalise_cycle(bank: &mut Bank, equation: TermId) -> Option<(TermId, Vec<TermId>)> {
    let (left, right) = bank.sides(equation)?;
    let (inner, outer) = (left.min(right), left.max(right));
    let (mut above, mut pending) = (FnvHashMap::default(), vec![outer]);
    while let Some(term) = pending.pop() {
        if bank.head(term).symbol().is_some_and(|head| bank.signature().is_inductive(head)) {
            for (place, &argument) in bank.arguments(term).iter().enumerate() {
                pending.extend(above.insert(argument, (term, place)).is_none().then_some(argument));
            }
        }
    }
    above.get(&inner)?;
    let mut values = Vec::new();
    let mut variable_for = |bank: &mut Bank, value: TermId| {
        let (index, sort) = (values.len() as u32, bank.sort(value).expect("it is an argument"));
        values.push(value);
        bank.add_variable(Variable { index, sort })
    };
    let first = variable_for(bank, inner);
    let (mut term, mut general) = (inner, first);
    while let Some(&(parent, place)) = above.get(&term) {
        let mut arguments = bank.arguments(parent).to_vec();
        for (at, argument) in arguments.iter_mut().enumerate() {
            *argument = if at == place { general } else { variable_for(bank, *argument) };
        }
        (term, general) = (parent, bank.add(bank.head(parent), &arguments));
    }
    Some((bank.add(Head::EQUALITY, &[first, general]), values))
}

struct Model<'a> {
    signature: &'a Signature,
    classes: &'a Classes,
    atoms: &'a mut Atoms,
    axioms: Vec<Vec<Lit>>,
}

/// For each class that has one, a term with a rigid head.
type RigidTerms = FnvHashMap<TermId, TermId>;

impl Model<'_> {
    fn separate_rigid_terms(&mut self) -> RigidTerms {
        let mut rigid = RigidTerms::default();
        for term in self.classes.relevant.iter().copied() {
            if self.atoms.bank.head(term).symbol().is_some_and(|head| self.signature.is_rigid(head))
            {
                let first = *rigid.entry(self.classes.class(term)).or_insert(term);
                if self.atoms.bank.head(first) != self.atoms.bank.head(term) {
                    self.axioms.push(vec![!self.atoms.equation(first, term)]);
                }
            }
        }
        if !self.axioms.is_empty() {
            let signature = self.signature;
            self.deny_all(None, |bank, s, t| {
                let heads = bank.head(s).symbol().zip(bank.head(t).symbol());
                heads.is_some_and(|(left, right)| signature.are_apart(left, right))
            });
        }
        rigid
    }

    fn separate_members(&mut self, literal: Lit) {
        let atom = self.atoms.atom(literal);
        let meaning = self.atoms.bank.head(atom).symbol().map(|head| self.signature.meaning(head));
        if meaning != Some(Meaning::Distinct) {
            return;
        }
        let (members, before) = (self.atoms.bank.arguments(atom).to_vec(), self.axioms.len());
        let mut by_class = FnvHashMap::default();
        for &member in &members {
            if let Some(other) = by_class.insert(self.classes.class(member), member) {
                self.axioms.push(vec![!literal, !self.atoms.equation(other, member)]);
            }
        }
        if self.axioms.len() > before {
            let members = FnvHashSet::from_iter(members);
            self.deny_all(Some(literal), |_, s, t| {
                s != t && members.contains(&s) && members.contains(&t)
            });
        }
    }

    /// Denies the known equations that the next models would only try one after another.
    fn deny_all(&mut self, given: Option<Lit>, differ: impl Fn(&Bank, TermId, TermId) -> bool) {
        for atom in self.atoms.bank.terms() {
            if self
                .atoms
                .bank
                .sides(atom)
                .is_some_and(|(left, right)| differ(&self.atoms.bank, left, right))
                && let Some(denial) = self.atoms.find(atom, false)
            {
                self.axioms.push(given.map(|it| !it).into_iter().chain([denial]).collect());
            }
        }
    }

    /// Looks depth first for a class that contains itself through constructors.
    fn break_cycle(&mut self, rigid: &RigidTerms) {
        let mut is_finished = FnvHashMap::<TermId, bool>::default();
        for root in self.classes.relevant.iter().copied() {
            // Each term, with the number of its arguments that have been entered.
            let (mut path, mut next) = (Vec::<(TermId, usize)>::new(), Some(root));
            loop {
                let term = next.and_then(|it| rigid.get(&self.classes.class(it)).copied());
                if let Some(term) = term
                    && let Some(head) = self.atoms.bank.head(term).symbol()
                    && self.signature.is_inductive(head)
                {
                    match is_finished.get(&term) {
                        Some(true) => {}
                        Some(false) => return self.deny_cycle(term, &path),
                        None => {
                            is_finished.insert(term, false);
                            path.push((term, 0));
                        }
                    }
                }
                let Some((term, entered)) = path.last_mut() else { break };
                next = self.atoms.bank.arguments(*term).get(*entered).copied();
                *entered += 1;
                if next.is_none() {
                    is_finished.insert(*term, true);
                    path.pop();
                }
            }
        }
    }

    /// Nests the terms of `path` from `start` on, around the argument that leads back to `start`.
    fn deny_cycle(&mut self, start: TermId, path: &[(TermId, usize)]) {
        if !path.iter().rev().take(MAX_CYCLE).any(|it| it.0 == start) {
            return;
        }
        let (last, entered) = path[path.len() - 1];
        let inner = self.atoms.bank.arguments(last)[entered - 1];
        let mut outer = inner;
        for &(term, entered) in path.iter().rev() {
            let mut arguments = self.atoms.bank.arguments(term).to_vec();
            arguments[entered - 1] = outer;
            outer = self.atoms.bank.add(self.atoms.bank.head(term), &arguments);
            if term == start {
                break;
            }
        }
        self.axioms.push(vec![!self.atoms.equation(inner, outer)]);
    }
}
