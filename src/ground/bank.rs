//! Numbers for ground terms and atoms.

use std::ops::Not;

use fnv::FnvHashMap;
use hashbrown::HashTable;

use crate::logic::{Atom, Literal, Symbol, Term, Variable};

/// A head applied to earlier nodes: a term, an atom, or whatever else a caller wants numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

const NONE: u32 = u32::MAX;

struct Node {
    head: Symbol,
    first_argument: u32,
    arity: u32,
    proposition: u32,
}

/// A numbered proposition or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signed(u32);

impl Signed {
    pub fn new(proposition: usize, positive: bool) -> Self {
        Self((proposition as u32) << 1 | u32::from(positive))
    }

    pub fn proposition(self) -> usize {
        self.index() >> 1
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Signed {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Identical nodes get one number, and so do an equation and its mirror image. An equation is
/// kept the way round that it was first met.
#[derive(Default)]
pub struct Bank {
    nodes: Vec<Node>,
    arguments: Vec<NodeId>,
    /// Each node with its hash, so that growing the table reads no nodes.
    table: HashTable<(NodeId, u32)>,
    propositions: Vec<NodeId>,
    /// Each counts as a constant, with a head of its own below [`Self::EQUALS`].
    variables: Vec<Variable>,
    variable_heads: FnvHashMap<Variable, Symbol>,
}

pub(super) fn hash(head: Symbol, arguments: impl IntoIterator<Item = NodeId>) -> u32 {
    let mix = |state: u64, node: NodeId| spread(node.0 ^ (state >> 32) as u32);
    (arguments.into_iter().fold(spread(head.0), mix) >> 32) as u32
}

/// Fibonacci hashing.
pub(super) fn spread(hash: u32) -> u64 {
    (u64::from(hash) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Bank {
    /// The head of every equation.
    pub const EQUALS: Symbol = Symbol(u32::MAX);

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Oldest first, so that each follows its arguments.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Node>() * self.nodes.capacity()
            + size_of::<NodeId>() * (self.arguments.capacity() + self.propositions.capacity())
            + self.table.allocation_size()
    }

    pub fn head(&self, node: NodeId) -> Symbol {
        self.nodes[node.index()].head
    }

    pub fn arguments(&self, node: NodeId) -> &[NodeId] {
        let Node { first_argument, arity, .. } = self.nodes[node.index()];
        &self.arguments[first_argument as usize..][..arity as usize]
    }

    pub fn sides(&self, atom: NodeId) -> Option<(NodeId, NodeId)> {
        (self.head(atom) == Self::EQUALS)
            .then(|| (self.arguments(atom)[0], self.arguments(atom)[1]))
    }

    #[inline]
    pub fn find(&self, head: Symbol, arguments: &[NodeId]) -> Option<NodeId> {
        self.find_or_hash(head, arguments).ok()
    }

    #[inline]
    fn find_or_hash(&self, head: Symbol, arguments: &[NodeId]) -> Result<NodeId, u32> {
        let hash = match (head, arguments) {
            (Self::EQUALS, &[left, right]) => hash(head, [left.min(right), left.max(right)]),
            _ => hash(head, arguments.iter().copied()),
        };
        let is_same = |&(node, other_hash): &(NodeId, u32)| {
            let stored = || self.arguments(node).iter();
            other_hash == hash
                && self.head(node) == head
                && (stored().eq(arguments) || head == Self::EQUALS && stored().rev().eq(arguments))
        };
        self.table.find(spread(hash), is_same).map(|entry| entry.0).ok_or(hash)
    }

    #[inline]
    pub fn add(&mut self, head: Symbol, arguments: &[NodeId]) -> NodeId {
        self.find_or_hash(head, arguments).unwrap_or_else(|hash| {
            let node = NodeId::new(self.nodes.len());
            let (first_argument, arity) = (self.arguments.len() as u32, arguments.len() as u32);
            self.nodes.push(Node { head, first_argument, arity, proposition: NONE });
            self.arguments.extend_from_slice(arguments);
            self.table.insert_unique(spread(hash), (node, hash), |entry| spread(entry.1));
            node
        })
    }

    /// Numbers `atom` as a proposition, unless it is one already.
    pub fn signed(&mut self, atom: NodeId, positive: bool) -> Signed {
        let proposition = &mut self.nodes[atom.index()].proposition;
        if *proposition == NONE {
            *proposition = self.propositions.len() as u32;
            self.propositions.push(atom);
        }
        Signed::new(*proposition as usize, positive)
    }

    pub fn equation(&mut self, left: NodeId, right: NodeId) -> Signed {
        let atom = self.add(Self::EQUALS, &[left, right]);
        self.signed(atom, true)
    }

    pub fn find_signed(&self, atom: NodeId, positive: bool) -> Option<Signed> {
        let proposition = self.nodes[atom.index()].proposition;
        (proposition != NONE).then(|| Signed::new(proposition as usize, positive))
    }

    pub fn atom(&self, literal: Signed) -> NodeId {
        self.propositions[literal.proposition()]
    }

    pub fn add_literal(&mut self, literal: &Literal) -> Signed {
        let head = literal.atom.predicate().unwrap_or(Self::EQUALS);
        let atom = self.add_application(head, literal.atom.arguments());
        self.signed(atom, literal.positive)
    }

    pub fn add_variable(&mut self, variable: Variable) -> NodeId {
        let unused = Symbol(Self::EQUALS.0 - 1 - self.variables.len() as u32);
        let head = *self.variable_heads.entry(variable).or_insert(unused);
        self.variables.extend((head == unused).then_some(variable));
        self.add(head, &[])
    }

    fn add_application(&mut self, head: Symbol, arguments: &[Term]) -> NodeId {
        let add = |term: &Term| match term {
            Term::Application(head, arguments) => self.add_application(*head, arguments),
            Term::Variable(variable) => self.add_variable(*variable),
        };
        let arguments: Vec<_> = arguments.iter().map(add).collect();
        self.add(head, &arguments)
    }

    pub fn literal(&self, literal: Signed) -> Literal {
        let node = self.atom(literal);
        let atom = match self.sides(node) {
            Some((left, right)) => Atom::equality(self.term(left), self.term(right)),
            None => Atom::Predicate(self.head(node), self.argument_terms(node)),
        };
        Literal { positive: literal.is_positive(), atom }
    }

    pub fn term(&self, node: NodeId) -> Term {
        match self.variables.get((Self::EQUALS.0 - 1 - self.head(node).0) as usize) {
            Some(&variable) => Term::Variable(variable),
            None => Term::Application(self.head(node), self.argument_terms(node)),
        }
    }

    fn argument_terms(&self, node: NodeId) -> Box<[Term]> {
        self.arguments(node).iter().map(|&argument| self.term(argument)).collect()
    }
}
