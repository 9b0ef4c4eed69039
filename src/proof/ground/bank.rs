//! Numbers for ground terms and atoms.

use std::ops::Not;

use fnv::FnvHashMap;

use crate::logic::{Atom, Literal, Symbol, Term};

/// A term, or a predicate applied to terms: an index into [`Bank::nodes`].
pub type NodeId = usize;

/// A symbol and its arguments.
pub type Shape = (Symbol, Box<[NodeId]>);

pub struct Node {
    pub head: Symbol,
    pub arguments: Box<[NodeId]>,
    /// The nodes that have this one as an argument.
    pub parents: Vec<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Proposition {
    Predicate(NodeId),
    Equality(NodeId, NodeId),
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

/// Identical terms get one number, and so do an equation and its mirror image.
#[derive(Default)]
pub struct Bank {
    pub nodes: Vec<Node>,
    node_ids: FnvHashMap<Shape, NodeId>,
    /// An equation is kept the way round that it was first met.
    propositions: Vec<Proposition>,
    proposition_ids: FnvHashMap<Proposition, usize>,
}

impl Bank {
    pub fn add_literal(&mut self, literal: &Literal) -> Signed {
        let proposition = match &literal.atom {
            Atom::Predicate(head, arguments) => {
                Proposition::Predicate(self.add_node(*head, arguments))
            }
            Atom::Equality(sides) => {
                Proposition::Equality(self.add_term(&sides[0]), self.add_term(&sides[1]))
            }
        };
        let atom = self.add_proposition(proposition);
        if literal.positive { atom } else { !atom }
    }

    pub fn add_proposition(&mut self, proposition: Proposition) -> Signed {
        let key = match proposition {
            Proposition::Equality(left, right) if left > right => {
                Proposition::Equality(right, left)
            }
            _ => proposition,
        };
        let id = self.proposition_ids.entry(key).or_insert_with(|| {
            self.propositions.push(proposition);
            self.propositions.len() - 1
        });
        Signed::new(*id, true)
    }

    fn add_term(&mut self, term: &Term) -> NodeId {
        match term {
            Term::Application(head, arguments) => self.add_node(*head, arguments),
            Term::Variable(_) => unreachable!("only ground clauses are numbered"),
        }
    }

    fn add_node(&mut self, head: Symbol, arguments: &[Term]) -> NodeId {
        let shape = (head, arguments.iter().map(|argument| self.add_term(argument)).collect());
        *self.node_ids.entry(shape).or_insert_with_key(|(_, arguments)| {
            let id = self.nodes.len();
            for &argument in arguments {
                if self.nodes[argument].parents.last() != Some(&id) {
                    self.nodes[argument].parents.push(id);
                }
            }
            self.nodes.push(Node { head, arguments: arguments.clone(), parents: Vec::new() });
            id
        })
    }

    pub fn find(&self, shape: &Shape) -> Option<NodeId> {
        self.node_ids.get(shape).copied()
    }

    pub fn proposition(&self, literal: Signed) -> Proposition {
        self.propositions[literal.proposition()]
    }

    pub fn literal(&self, literal: Signed) -> Literal {
        let atom = match self.proposition(literal) {
            Proposition::Predicate(node) => {
                Atom::Predicate(self.nodes[node].head, self.arguments(node))
            }
            Proposition::Equality(left, right) => Atom::equality(self.term(left), self.term(right)),
        };
        Literal { positive: literal.is_positive(), atom }
    }

    fn term(&self, node: NodeId) -> Term {
        Term::Application(self.nodes[node].head, self.arguments(node))
    }

    fn arguments(&self, node: NodeId) -> Box<[Term]> {
        self.nodes[node].arguments.iter().map(|&argument| self.term(argument)).collect()
    }
}
