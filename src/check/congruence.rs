//! Whether some literals contradict each other, by congruence closure. Variables count as constants.
//!
//! Two nodes are merged only if they are assumed equal, or have one head and equal arguments. An
//! atom is assumed by merging it with a truth value.

use fnv::{FnvHashMap, FnvHashSet};

use super::terms::{Head, Id, Terms};
use crate::logic::stack::descend;
use crate::logic::{Meaning, Signature};

/// A sign and an atom's node.
pub type Literal = (bool, usize);

/// The nodes 0 and 1 are false and true.
pub struct Closure<'a> {
    /// The problem's own, so that a proof cannot declare a meaning.
    signature: &'a Signature,
    /// If not, each atom counts as a constant. That proves less, and is enough without equality.
    sees_terms: bool,
    numbers: FnvHashMap<Id, usize>,
    nodes: Vec<Node>,
    /// A node that has had this head and these classes of arguments, and may have them still.
    shapes: FnvHashMap<Shape, usize>,
    trail: Vec<Change>,
}

type Shape = (Option<Head>, Vec<usize>);

#[derive(Clone, Default)]
struct Node {
    /// `None` for a truth value.
    head: Option<Head>,
    arguments: Vec<usize>,
    /// Whether its arguments are assumed to differ from each other.
    is_separated: bool,
    /// `None` at the root of a class. Only the root's further fields count.
    parent: Option<usize>,
    weight: usize,
    /// The nodes with an argument in this class.
    uses: Vec<usize>,
    /// A truth value, distinct object or constructed value in this class.
    rigid: Option<usize>,
}

enum Change {
    Merged { child: usize, root: usize, uses: usize, rigid: Option<usize> },
    Separated(usize),
}

impl<'a> Closure<'a> {
    pub fn new(signature: &'a Signature, sees_terms: bool) -> Self {
        let truth = |node| Node { weight: 1, rigid: Some(node), ..Node::default() };
        let (numbers, shapes, trail) = Default::default();
        Self { signature, sees_terms, numbers, nodes: vec![truth(0), truth(1)], shapes, trail }
    }

    /// Every node is added before the first assumption.
    pub fn add(&mut self, id: Id, terms: &Terms) -> usize {
        if let Some(&node) = self.numbers.get(&id) {
            return node;
        }
        let (head, arguments) = terms.node(id);
        let seen = if self.sees_terms { &arguments[..] } else { &[] };
        let arguments: Vec<_> = seen.iter().map(|&it| descend(|| self.add(it, terms))).collect();
        let node = self.nodes.len();
        for &argument in &arguments {
            self.nodes[argument].uses.push(node);
            self.nodes[argument].weight += 1;
        }
        if !arguments.is_empty() {
            self.shapes.insert((Some(*head), arguments.clone()), node);
        }
        let is_rigid = matches!(head, Head::Symbol(symbol) if self.signature.is_rigid(*symbol));
        let (head, rigid) = (Some(*head), is_rigid.then_some(node));
        self.nodes.push(Node { head, arguments, weight: 1, rigid, ..Node::default() });
        self.numbers.insert(id, node);
        node
    }

    /// Whether `literal` contradicts the assumptions. They stay as they are.
    pub fn refutes(&mut self, literal: Literal) -> bool {
        let mark = self.trail.len();
        let is_consistent = self.assume(literal);
        while self.trail.len() > mark {
            self.undo();
        }
        !is_consistent
    }

    /// Returns whether the assumptions are still consistent.
    pub fn assume(&mut self, (sign, atom): Literal) -> bool {
        let Node { head, ref arguments, .. } = self.nodes[atom];
        match (head, sign) {
            (Some(Head::Equality), true) => self.merge(arguments[0], arguments[1]),
            (Some(Head::Equality), false) => self.separate(atom),
            (Some(Head::Symbol(it)), true) if self.signature.meaning(it) == Meaning::Distinct => {
                self.separate(atom) && self.merge(atom, 1)
            }
            _ => self.merge(atom, sign.into()),
        }
    }

    fn separate(&mut self, atom: usize) -> bool {
        if !std::mem::replace(&mut self.nodes[atom].is_separated, true) {
            self.trail.push(Change::Separated(atom));
        }
        self.has_distinct_arguments(atom)
    }

    fn has_distinct_arguments(&self, node: usize) -> bool {
        let (_, classes) = self.shape(node);
        FnvHashSet::from_iter(&classes).len() == classes.len()
    }

    fn merge(&mut self, left: usize, right: usize) -> bool {
        let mut pending = vec![[left, right]];
        while let Some(pair) = pending.pop() {
            let mut roots = pair.map(|node| self.class(node));
            roots.sort_by_key(|&root| self.nodes[root].weight);
            let [child, root] = roots;
            if child == root {
                continue;
            } else if let [Some(a), Some(b)] = roots.map(|it| self.nodes[it].rigid)
                && (self.nodes[a].head.is_none() || self.nodes[a].head != self.nodes[b].head)
            {
                return false;
            }
            for user in self.link(child, root) {
                if self.nodes[user].is_separated && !self.has_distinct_arguments(user) {
                    return false;
                }
                pending.push([user, self.congruent_node(user)]);
            }
        }
        true
    }

    /// Returns the nodes whose shape this changes.
    fn link(&mut self, child: usize, root: usize) -> Vec<usize> {
        self.nodes[child].parent = Some(root);
        let Node { weight, rigid, ref uses, .. } = self.nodes[child];
        let (users, node) = (uses.clone(), &mut self.nodes[root]);
        self.trail.push(Change::Merged { child, root, uses: node.uses.len(), rigid: node.rigid });
        node.uses.extend(&users);
        (node.weight, node.rigid) = (node.weight + weight, node.rigid.or(rigid));
        users
    }

    fn undo(&mut self) {
        match self.trail.pop() {
            Some(Change::Merged { child, root, uses, rigid }) => {
                self.nodes[child].parent = None;
                self.nodes[root].weight -= self.nodes[child].weight;
                self.nodes[root].uses.truncate(uses);
                self.nodes[root].rigid = rigid;
            }
            Some(Change::Separated(atom)) => self.nodes[atom].is_separated = false,
            None => {}
        }
    }

    fn congruent_node(&mut self, node: usize) -> usize {
        let shape = self.shape(node);
        match self.shapes.get(&shape) {
            Some(&other) if self.shape(other) == shape => other,
            _ => {
                self.shapes.insert(shape, node);
                node
            }
        }
    }

    fn shape(&self, node: usize) -> Shape {
        let Node { head, arguments, .. } = &self.nodes[node];
        (*head, arguments.iter().map(|&argument| self.class(argument)).collect())
    }

    fn class(&self, mut node: usize) -> usize {
        while let Some(parent) = self.nodes[node].parent {
            node = parent;
        }
        node
    }
}
