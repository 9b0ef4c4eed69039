//! The equalities that follow from a few ground equations, each with a shortest rewriting.
//!
//! Pairs of terms are settled in the order of their distances, as in Knuth's generalisation of
//! Dijkstra's algorithm. That is quadratic in a class, so it gives up after a while.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::logic::stack::descend;
use crate::logic::{Symbol, Term, Variable};

const MAX_WORK: usize = 20_000;
/// A longer rewriting helps no reader.
const MAX_DISTANCE: u32 = 100;

pub type Id = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Variable(Variable),
    Application(Symbol, Vec<Id>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// With the caller's number for it.
    Equation(usize),
    Congruence,
    Through(Id),
}

/// Terms must be added before equations.
#[derive(Clone, Default)]
pub struct Closure {
    nodes: IndexSet<Node, FxBuildHasher>,
    /// By term: those that have it for an argument, and those that equal it.
    users: Vec<Vec<Id>>,
    equals: Vec<Vec<Id>>,
    /// By a pair, in both orders.
    settled: FxHashMap<(Id, Id), (u32, Reason)>,
    pending: BinaryHeap<Reverse<(u32, Id, Id, Reason)>>,
    work: usize,
}

impl Closure {
    pub fn add(&mut self, term: &Term) -> Id {
        let node = match term {
            Term::Variable(variable) => Node::Variable(*variable),
            Term::Application(head, arguments) => Node::Application(
                *head,
                descend(|| arguments.iter().map(|it| self.add(it)).collect()),
            ),
        };
        self.intern(node)
    }

    fn intern(&mut self, node: Node) -> Id {
        let (id, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.users.push(Vec::new());
            self.equals.push(Vec::new());
            if let Node::Application(_, arguments) = &self.nodes[id] {
                arguments.iter().for_each(|&it| self.users[it].push(id));
            }
        }
        id
    }

    pub fn term(&self, id: Id) -> Term {
        match &self.nodes[id] {
            Node::Variable(variable) => Term::Variable(*variable),
            Node::Application(head, arguments) => Term::Application(
                *head,
                descend(|| arguments.iter().map(|&it| self.term(it)).collect()),
            ),
        }
    }

    /// Each has its sides and a number. Those that come together get the shortest rewritings.
    pub fn assume(&mut self, equations: impl IntoIterator<Item = (Id, Id, usize)>) {
        let entry = |(left, right, number)| Reverse((1, left, right, Reason::Equation(number)));
        self.pending.extend(equations.into_iter().map(entry));
        while let Some(Reverse((distance, left, right, reason))) = self.pending.pop() {
            if self.work < MAX_WORK && distance <= MAX_DISTANCE && !self.are_equal(left, right) {
                self.settled
                    .extend([(left, right), (right, left)].map(|it| (it, (distance, reason))));
                self.go_on_from(left, right, distance);
            }
        }
    }

    fn go_on_from(&mut self, left: Id, right: Id, distance: u32) {
        let mut found = Vec::new();
        for (own, middle) in [(left, right), (right, left)] {
            for &far in &self.equals[middle] {
                found.push((
                    distance + self.settled[&(middle, far)].0,
                    own,
                    far,
                    Reason::Through(middle),
                ));
            }
        }
        for &first in &self.users[left] {
            for &second in &self.users[right] {
                let distance = self.distance_of_arguments(first, second);
                found.extend(distance.map(|it| (it, first, second, Reason::Congruence)));
            }
        }
        self.work += 1 + found.len() + self.users[left].len() * self.users[right].len() / 8;
        self.pending.extend(found.into_iter().map(Reverse));
        self.equals[left].push(right);
        self.equals[right].push(left);
    }

    fn distance_of_arguments(&self, left: Id, right: Id) -> Option<u32> {
        match (&self.nodes[left], &self.nodes[right]) {
            (Node::Application(f, left), Node::Application(g, right)) if f == g => {
                left.iter().zip(right).map(|(&left, &right)| self.distance(left, right)).sum()
            }
            _ => None,
        }
    }

    fn distance(&self, left: Id, right: Id) -> Option<u32> {
        if left == right { Some(0) } else { self.settled.get(&(left, right)).map(|it| it.0) }
    }

    pub fn are_equal(&self, left: Id, right: Id) -> bool {
        self.distance(left, right).is_some()
    }

    /// The term, and all that equal it.
    pub fn class(&self, id: Id) -> impl Iterator<Item = Id> {
        [id].into_iter().chain(self.equals[id].iter().copied())
    }

    /// The terms after `from`, each with the number of the equation that makes it of the one before.
    /// The two are equal.
    pub fn rewriting(&mut self, from: Id, to: Id) -> Vec<(Id, usize)> {
        match self.settled.get(&(from, to)).map(|it| it.1) {
            None => Vec::new(),
            Some(Reason::Equation(number)) => vec![(to, number)],
            Some(Reason::Through(it)) => {
                [self.rewriting(from, it), self.rewriting(it, to)].concat()
            }
            Some(Reason::Congruence) => {
                let (Node::Application(head, mut arguments), Node::Application(_, targets)) =
                    (self.nodes[from].clone(), self.nodes[to].clone())
                else {
                    unreachable!("congruent terms are applications")
                };
                let mut links = Vec::new();
                for (place, target) in targets.into_iter().enumerate() {
                    for (argument, number) in descend(|| self.rewriting(arguments[place], target)) {
                        arguments[place] = argument;
                        links.push((
                            self.intern(Node::Application(head, arguments.clone())),
                            number,
                        ));
                    }
                }
                links
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::testing::seeds;

    fn term(rng: &mut Rng, depth: u32) -> Term {
        let arity = rng.u32(..=depth.min(2));
        let head = Symbol(if arity == 0 { rng.u32(..3) } else { 2 + arity });
        Term::Application(head, (0..arity).map(|_| term(rng, depth - 1)).collect())
    }

    /// Whether one use of the equation, in either direction, turns the one term into the other.
    fn rewrites([left, right]: &[Term; 2], from: &Term, to: &Term) -> bool {
        let (Term::Application(f, before), Term::Application(g, after)) = (from, to) else {
            return false;
        };
        let changed = Vec::from_iter(before.iter().zip(after).filter(|it| it.0 != it.1));
        [(left, right), (right, left)].contains(&(from, to))
            || f == g
                && matches!(changed[..], [(from, to)] if rewrites(&[left.clone(), right.clone()], from, to))
    }

    #[test]
    fn each_link_of_a_rewriting_is_one_use_of_its_equation() {
        let mut links = 0;
        for seed in seeds(300) {
            let (rng, mut closure) = (&mut Rng::with_seed(seed), Closure::default());
            let equations = [(); 5].map(|()| [term(rng, 2), term(rng, 1)]);
            let [from, to] = [(); 2].map(|()| closure.add(&term(rng, 2)));
            let sides = equations.each_ref().map(|it| it.each_ref().map(|it| closure.add(it)));
            closure.assume(sides.into_iter().zip(0..).map(|([left, right], at)| (left, right, at)));
            let mut reached = from;
            for (next, number) in closure.rewriting(from, to) {
                let [before, after] = [reached, next].map(|it| closure.term(it));
                assert!(rewrites(&equations[number], &before, &after), "seed {seed}");
                (reached, links) = (next, links + 1);
            }
            assert_eq!(reached == to, closure.are_equal(from, to), "seed {seed}");
        }
        assert!(links > 100, "only {links} links");
    }
}
