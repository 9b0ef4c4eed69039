//! Formulas.

use std::slice;

use super::{Atom, Term, Variable};

/// TPTP's other connectives are spelled with these: `a <~> b` is `~(a <=> b)`, and so on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    Constant(bool),
    Atom(Atom),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Implies(Box<[Formula; 2]>),
    Equivalent(Box<[Formula; 2]>),
    ForAll(Vec<Variable>, Box<Formula>),
    Exists(Vec<Variable>, Box<Formula>),
}

impl Formula {
    pub fn equal(left: Term, right: Term) -> Self {
        Self::Atom(Atom::equality(left, right))
    }

    pub fn unequal(left: Term, right: Term) -> Self {
        Self::Not(Box::new(Self::equal(left, right)))
    }

    /// The immediate subformulas.
    pub fn operands(&self) -> &[Formula] {
        match self {
            Self::Constant(_) | Self::Atom(_) => &[],
            Self::Not(body) | Self::ForAll(_, body) | Self::Exists(_, body) => {
                slice::from_ref(body)
            }
            Self::And(operands) | Self::Or(operands) => operands,
            Self::Implies(sides) | Self::Equivalent(sides) => &sides[..],
        }
    }

    /// Visits every occurrence of an atom, from left to right.
    pub fn for_each_atom<'a>(&'a self, visit: &mut impl FnMut(&'a Atom)) {
        if let Self::Atom(atom) = self {
            visit(atom);
        }
        self.operands().iter().for_each(|operand| operand.for_each_atom(visit));
    }

    pub fn operands_mut(&mut self) -> &mut [Formula] {
        match self {
            Self::Constant(_) | Self::Atom(_) => &mut [],
            Self::Not(body) | Self::ForAll(_, body) | Self::Exists(_, body) => {
                slice::from_mut(body)
            }
            Self::And(operands) | Self::Or(operands) => operands,
            Self::Implies(sides) | Self::Equivalent(sides) => &mut sides[..],
        }
    }
}
