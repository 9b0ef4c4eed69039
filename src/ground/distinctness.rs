//! What keeps terms apart without a stated disequation: distinct objects, constructors and
//! `$distinct`. An axiom is made only when a model breaks it, so any number of them cost little.

use fnv::{FnvHashMap, FnvHashSet};

use super::bank::{Bank, NodeId, Signed};
use super::congruence::Closure;
use crate::logic::{Meaning, Signature};

pub struct Distinctness {
    /// `None` if every symbol is free.
    signature: Option<Signature>,
}

impl Distinctness {
    pub fn new(signature: &Signature) -> Self {
        let is_free = signature.symbols().all(|it| signature.meaning(it) == Meaning::Free);
        Self { signature: (!is_free).then(|| signature.clone()) }
    }

    /// Axioms that `literals`, whose closure is given, contradict; none if they respect them all.
    pub fn violated_axioms(
        &self,
        closure: &Closure,
        bank: &mut Bank,
        literals: &[Signed],
    ) -> Vec<Vec<Signed>> {
        let Some(signature) = &self.signature else { return Vec::new() };
        let mut model = Model { signature, closure, bank, axioms: Vec::new() };
        let rigid = model.separate_rigid_terms();
        for &literal in literals.iter().filter(|literal| literal.is_positive()) {
            model.separate_members(literal);
        }
        if model.axioms.is_empty() {
            model.break_cycle(&rigid);
        }
        model.axioms
    }
}

struct Model<'a> {
    signature: &'a Signature,
    closure: &'a Closure,
    bank: &'a mut Bank,
    axioms: Vec<Vec<Signed>>,
}

/// For each class that has one, a term with a rigid head.
type RigidTerms = FnvHashMap<NodeId, NodeId>;

impl Model<'_> {
    fn separate_rigid_terms(&mut self) -> RigidTerms {
        let mut rigid = RigidTerms::default();
        for term in self.closure.relevant_nodes() {
            if self.signature.is_rigid(self.bank.head(term)) {
                let first = *rigid.entry(self.closure.class(term)).or_insert(term);
                if self.bank.head(first) != self.bank.head(term) {
                    self.axioms.push(vec![!self.bank.equation(first, term)]);
                }
            }
        }
        if !self.axioms.is_empty() {
            let signature = self.signature;
            self.deny_all(None, |bank, s, t| signature.are_apart(bank.head(s), bank.head(t)));
        }
        rigid
    }

    fn separate_members(&mut self, literal: Signed) {
        let atom = self.bank.atom(literal);
        if self.signature.meaning(self.bank.head(atom)) != Meaning::Distinct {
            return;
        }
        let (members, before) = (self.bank.arguments(atom).to_vec(), self.axioms.len());
        let mut by_class = FnvHashMap::default();
        for &member in &members {
            if let Some(other) = by_class.insert(self.closure.class(member), member) {
                self.axioms.push(vec![!literal, !self.bank.equation(other, member)]);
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
    fn deny_all(&mut self, given: Option<Signed>, differ: impl Fn(&Bank, NodeId, NodeId) -> bool) {
        for atom in self.bank.nodes() {
            if self.bank.sides(atom).is_some_and(|(left, right)| differ(self.bank, left, right))
                && let Some(denial) = self.bank.find_signed(atom, false)
            {
                self.axioms.push(given.map(|it| !it).into_iter().chain([denial]).collect());
            }
        }
    }

    /// Looks depth first for a class that contains itself through constructors.
    fn break_cycle(&mut self, rigid: &RigidTerms) {
        let mut is_finished = FnvHashMap::<NodeId, bool>::default();
        for root in self.closure.relevant_nodes() {
            // Each term, with the number of its arguments that have been entered.
            let (mut path, mut next) = (Vec::<(NodeId, usize)>::new(), Some(root));
            loop {
                let term = next.and_then(|it| rigid.get(&self.closure.class(it)).copied());
                if let Some(term) =
                    term.filter(|&it| self.signature.is_inductive(self.bank.head(it)))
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
                next = self.bank.arguments(*term).get(*entered).copied();
                *entered += 1;
                if next.is_none() {
                    is_finished.insert(*term, true);
                    path.pop();
                }
            }
        }
    }

    /// Nests the terms of `path` from `start` on, around the argument that leads back to `start`.
    fn deny_cycle(&mut self, start: NodeId, path: &[(NodeId, usize)]) {
        let (last, entered) = path[path.len() - 1];
        let inner = self.bank.arguments(last)[entered - 1];
        let mut outer = inner;
        for &(term, entered) in path.iter().rev() {
            let mut arguments = self.bank.arguments(term).to_vec();
            arguments[entered - 1] = outer;
            outer = self.bank.add(self.bank.head(term), &arguments);
            if term == start {
                break;
            }
        }
        self.axioms.push(vec![!self.bank.equation(inner, outer)]);
    }
}
