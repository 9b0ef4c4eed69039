//! Congruence closure that explains its conflicts, by the proof forest of Nieuwenhuis and Oliveras.

use std::iter::successors;
use std::mem;

use fnv::{FnvHashMap, FnvHashSet};

use super::bank::{Bank, NodeId, Proposition, Shape, Signed};

/// Equality axioms that the literals contradict by unit propagation; none if they have a model.
pub fn violated_axioms(bank: &mut Bank, literals: &[Signed]) -> Vec<Vec<Signed>> {
    let mut closure = Closure::new(bank.nodes.len());
    for &literal in literals.iter().filter(|literal| literal.is_positive()) {
        if let Proposition::Equality(left, right) = bank.proposition(literal) {
            closure.merge(bank, left, right);
        }
    }

    let mut explanation =
        Explanation { closure: &closure, bank, axioms: Vec::new(), explained: <_>::default() };
    let mut predicates = FnvHashMap::default();
    for &literal in literals {
        match explanation.bank.proposition(literal) {
            Proposition::Equality(left, right) => {
                if !literal.is_positive() && closure.class[left] == closure.class[right] {
                    explanation.explain(vec![(left, right)]);
                }
            }
            Proposition::Predicate(node) => {
                let (other, other_node) =
                    *predicates.entry(closure.class[node]).or_insert((literal, node));
                if other.is_positive() != literal.is_positive() {
                    let arguments = explanation.congruence(other_node, node, &[!other, !literal]);
                    explanation.explain(arguments);
                }
            }
        }
        // Many conflicts at once save rounds, but all of them could take quadratic space.
        if explanation.axioms.len() > literals.len() {
            break;
        }
    }
    explanation.axioms
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Assumed,
    Congruent,
}

struct Closure {
    /// The representative of each node's class.
    class: Vec<NodeId>,
    /// Links the members of each class in a ring.
    next_member: Vec<NodeId>,
    class_size: Vec<usize>,
    /// The proof forest, which has one tree for each class.
    edge: Vec<Option<(NodeId, Cause)>>,
    /// Nodes by the classes of their arguments, where the bank does not have that shape.
    shapes: FnvHashMap<Shape, NodeId>,
}

impl Closure {
    fn new(nodes: usize) -> Self {
        Self {
            class: (0..nodes).collect(),
            next_member: (0..nodes).collect(),
            class_size: vec![1; nodes],
            edge: vec![None; nodes],
            shapes: FnvHashMap::default(),
        }
    }

    fn merge(&mut self, bank: &Bank, left: NodeId, right: NodeId) {
        let mut pending = vec![(left, right, Cause::Assumed)];
        while let Some((mut small, mut large, cause)) = pending.pop() {
            if self.class[small] == self.class[large] {
                continue;
            }
            if self.class_size[self.class[small]] > self.class_size[self.class[large]] {
                mem::swap(&mut small, &mut large);
            }
            self.add_edge(small, large, cause);
            let next = |&member: &NodeId| Some(self.next_member[member]).filter(|&n| n != small);
            let moved: Vec<_> = successors(Some(small), next).collect();
            let class = self.class[large];
            moved.iter().for_each(|&member| self.class[member] = class);
            self.class_size[class] += moved.len();
            self.next_member.swap(small, large);

            for &parent in moved.iter().flat_map(|&member| &bank.nodes[member].parents) {
                let node = &bank.nodes[parent];
                let shape = (node.head, node.arguments.iter().map(|&a| self.class[a]).collect());
                let twin = bank.find(&shape);
                let twin = twin.unwrap_or_else(|| *self.shapes.entry(shape).or_insert(parent));
                pending.push((parent, twin, Cause::Congruent));
            }
        }
    }

    /// Hangs the tree of `from` under `to`, reversing the edges between `from` and its root.
    fn add_edge(&mut self, mut from: NodeId, mut to: NodeId, mut cause: Cause) {
        while let Some((above, old_cause)) = self.edge[from].replace((to, cause)) {
            (from, to, cause) = (above, from, old_cause);
        }
    }

    /// The edges that lead from one node to another of its class.
    fn path(&self, from: NodeId, to: NodeId) -> Vec<(NodeId, NodeId, Cause)> {
        let step = |node: NodeId| self.edge[node].map(|(above, cause)| (node, above, cause));
        let to_root = |node| successors(step(node), |edge| step(edge.1)).collect::<Vec<_>>();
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
    bank: &'a mut Bank,
    axioms: Vec<Vec<Signed>>,
    explained: FnvHashSet<Signed>,
}

impl Explanation<'_> {
    /// Adds the axioms by which the assumed equations imply that each pair is equal.
    fn explain(&mut self, mut pairs: Vec<(NodeId, NodeId)>) {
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
        left: NodeId,
        right: NodeId,
        conclusion: &[Signed],
    ) -> Vec<(NodeId, NodeId)> {
        let arguments = |node: NodeId| self.bank.nodes[node].arguments.iter().copied();
        let pairs: Vec<_> = arguments(left).zip(arguments(right)).filter(|(s, t)| s != t).collect();
        let conditions = pairs.iter().map(|&(s, t)| !self.equation(s, t));
        let axiom = conditions.chain(conclusion.iter().copied()).collect();
        self.axioms.push(axiom);
        pairs
    }

    fn equation(&mut self, left: NodeId, right: NodeId) -> Signed {
        self.bank.add_proposition(Proposition::Equality(left, right))
    }
}
