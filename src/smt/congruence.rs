//! Congruence closure that explains its conflicts, by the proof forest of Nieuwenhuis and Oliveras.

use std::iter::successors;
use std::mem;

use fnv::FnvHashSet;
use hashbrown::HashTable;

use super::Atoms;
use crate::sat::Lit;
use crate::term::{Bank, Head, TermId, hash, spread};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Assumed,
    Congruent,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Member {
    /// The representative.
    class: TermId,
    /// Links the members of each class in a ring.
    next: TermId,
    class_size: u32,
    /// The proof forest, which has one tree for each class.
    edge: Option<(TermId, Cause)>,
    latest_use: u32,
}

/// A term's occurrence as an argument.
struct Use {
    parent: TermId,
    previous: u32,
}

/// The classes that the true equations among some literals make of their subterms.
pub struct Closure {
    members: Vec<Member>,
    is_relevant: Vec<bool>,
    uses: Vec<Use>,
    /// Terms by the classes of their arguments, where the bank does not have that shape.
    shapes: HashTable<(TermId, u32)>,
}

impl Closure {
    pub fn new(atoms @ Atoms { bank, .. }: &Atoms, literals: &[Lit]) -> Self {
        let alone =
            |term| Member { class: term, next: term, class_size: 1, edge: None, latest_use: NONE };
        let mut members: Vec<_> = bank.terms().map(alone).collect();
        let (mut uses, mut is_relevant) = (Vec::new(), vec![false; bank.len()]);
        literals.iter().for_each(|&literal| is_relevant[atoms.atom(literal).index()] = true);
        for parent in bank.terms().rev() {
            if !is_relevant[parent.index()] {
                continue;
            }
            for &argument in bank.arguments(parent) {
                is_relevant[argument.index()] = true;
                if bank.head(parent) != Head::EQUALITY {
                    let latest = &mut members[argument.index()].latest_use;
                    uses.push(Use { parent, previous: mem::replace(latest, uses.len() as u32) });
                }
            }
        }
        let mut closure = Self { members, is_relevant, uses, shapes: HashTable::new() };
        let facts = literals.iter().filter(|literal| literal.is_positive());
        closure.merge(bank, facts.filter_map(|&fact| bank.sides(atoms.atom(fact))));
        closure
    }

    /// Equality axioms that the literals contradict by unit propagation; none if they have a model.
    pub fn broken_laws(&self, atoms: &mut Atoms, literals: &[Lit]) -> Vec<Vec<Lit>> {
        let mut explanation =
            Explanation { closure: self, atoms, axioms: Vec::new(), explained: <_>::default() };
        let mut first_in_class = vec![None; self.members.len()];
        for &literal in literals {
            let atom = explanation.atoms.atom(literal);
            if let Some((left, right)) = explanation.atoms.bank.sides(atom) {
                if !literal.is_positive() && self.class(left) == self.class(right) {
                    explanation.explain(vec![(left, right)]);
                }
            } else {
                let other = *first_in_class[self.class(atom).index()].get_or_insert(literal);
                if other.is_positive() != literal.is_positive() {
                    let other_atom = explanation.atoms.atom(other);
                    let arguments = explanation.congruence(other_atom, atom, &[!other, !literal]);
                    explanation.explain(arguments);
                }
            }
            // Many conflicts at once save rounds, but all of them could take quadratic space.
            if explanation.axioms.len() > literals.len() {
                break;
            }
        }
        explanation.axioms
    }

    /// Those that occur in the literals, oldest first.
    pub fn relevant_terms(&self) -> impl Iterator<Item = TermId> {
        (0..self.members.len()).map(TermId::new).filter(|&term| self.is_relevant[term.index()])
    }

    pub fn class(&self, term: TermId) -> TermId {
        self.members[term.index()].class
    }

    fn member(&mut self, term: TermId) -> &mut Member {
        &mut self.members[term.index()]
    }

    fn merge(&mut self, bank: &Bank, equations: impl Iterator<Item = (TermId, TermId)>) {
        let mut equations = equations.map(|(left, right)| (left, right, Cause::Assumed));
        let (mut pending, mut moved, mut classes) = (Vec::new(), Vec::new(), Vec::new());
        while let Some((mut small, mut large, cause)) = pending.pop().or_else(|| equations.next()) {
            if self.class(small) == self.class(large) {
                continue;
            }
            let size = |term| self.members[self.class(term).index()].class_size;
            if size(small) > size(large) {
                mem::swap(&mut small, &mut large);
            }
            self.add_edge(small, large, cause);
            let next =
                |&term: &TermId| Some(self.members[term.index()].next).filter(|&n| n != small);
            moved.extend(successors(Some(small), next));
            let class = self.class(large);
            moved.iter().for_each(|&term| self.member(term).class = class);
            self.member(class).class_size += moved.len() as u32;
            let after_small = self.member(small).next;
            self.member(small).next = mem::replace(&mut self.member(large).next, after_small);

            for term in moved.drain(..) {
                let mut next = self.member(term).latest_use;
                while let Some(&Use { parent, previous }) = self.uses.get(next as usize) {
                    pending.push((
                        parent,
                        self.congruent(bank, parent, &mut classes),
                        Cause::Congruent,
                    ));
                    next = previous;
                }
            }
        }
    }

    /// The one term that stands for all those with this head and these classes of arguments.
    fn congruent(&mut self, bank: &Bank, term: TermId, classes: &mut Vec<TermId>) -> TermId {
        let Self { members, shapes, .. } = self;
        let classes_of = |term| bank.arguments(term).iter().map(|&a| members[a.index()].class);
        classes.clear();
        classes.extend(classes_of(term));
        bank.find(bank.head(term), classes).unwrap_or_else(|| {
            let hash = hash(bank.head(term), classes.iter().copied());
            let is_same = |&(other, other_hash): &(TermId, u32)| {
                other_hash == hash
                    && bank.head(other) == bank.head(term)
                    && classes_of(other).eq(classes.iter().copied())
            };
            let entry = shapes.entry(spread(hash), is_same, |entry| spread(entry.1));
            entry.or_insert((term, hash)).get().0
        })
    }

    /// Hangs the tree of `from` under `to`, reversing the edges between `from` and its root.
    fn add_edge(&mut self, mut from: TermId, mut to: TermId, mut cause: Cause) {
        while let Some((above, old_cause)) = self.member(from).edge.replace((to, cause)) {
            (from, to, cause) = (above, from, old_cause);
        }
    }

    /// The edges that lead from one term to another of its class.
    fn path(&self, from: TermId, to: TermId) -> Vec<(TermId, TermId, Cause)> {
        let edge = |term: TermId| self.members[term.index()].edge;
        let step = |term| edge(term).map(|(above, cause)| (term, above, cause));
        let to_root = |term| successors(step(term), |edge| step(edge.1)).collect::<Vec<_>>();
        let (mut up, mut down) = (to_root(from), to_root(to));
        while !up.is_empty() && up.last() == down.last() {
            up.pop();
            down.pop();
        }
        up.extend(down.into_iter().rev().map(|(below, above, cause)| (above, below, cause)));
        up
    }
}

struct Explanation<'a> {
    closure: &'a Closure,
    atoms: &'a mut Atoms,
    axioms: Vec<Vec<Lit>>,
    explained: FnvHashSet<Lit>,
}

impl Explanation<'_> {
    /// Adds the axioms by which the assumed equations imply that each pair is equal.
    fn explain(&mut self, mut pairs: Vec<(TermId, TermId)>) {
        while let Some((start, end)) = pairs.pop() {
            let goal = self.equation(start, end);
            if !self.explained.insert(goal) {
                continue;
            }
            if start == end {
                self.axioms.push(vec![goal]);
            }
            for (from, to, cause) in self.closure.path(start, end) {
                let edge = self.equation(from, to);
                if cause == Cause::Congruent {
                    pairs.extend(self.congruence(from, to, &[edge]));
                }
                if from != start {
                    let axiom = vec![!self.equation(start, from), !edge, self.equation(start, to)];
                    self.axioms.push(axiom);
                }
            }
        }
    }

    /// Adds the axiom that equal arguments imply `conclusion`, and returns those that differ.
    fn congruence(
        &mut self,
        left: TermId,
        right: TermId,
        conclusion: &[Lit],
    ) -> Vec<(TermId, TermId)> {
        let arguments = |term: TermId| self.atoms.bank.arguments(term).iter().copied();
        let pairs: Vec<_> = arguments(left).zip(arguments(right)).filter(|(s, t)| s != t).collect();
        let conditions = pairs.iter().map(|&(s, t)| !self.equation(s, t));
        let axiom = conditions.chain(conclusion.iter().copied()).collect();
        self.axioms.push(axiom);
        pairs
    }

    fn equation(&mut self, left: TermId, right: TermId) -> Lit {
        self.atoms.equation(left, right)
    }
}
