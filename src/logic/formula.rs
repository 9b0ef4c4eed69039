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

    /// Without a quantifier if there are no variables.
    pub fn for_all(bound: Vec<Variable>, body: Self) -> Self {
        if bound.is_empty() { body } else { Self::ForAll(bound, Box::new(body)) }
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

    /// Its literals in reading order, if it is a universally quantified disjunction of them.
    pub fn as_clause(&self) -> Option<Vec<(bool, &Atom)>> {
        let mut literals = Vec::new();
        self.add_disjuncts(true, &mut literals).then_some(literals)
    }

    fn add_disjuncts<'a>(&'a self, sign: bool, literals: &mut Vec<(bool, &'a Atom)>) -> bool {
        match (self, sign) {
            (Self::Constant(value), _) => *value != sign,
            (Self::Atom(atom), _) => {
                literals.push((sign, atom));
                true
            }
            (Self::Not(operand), _) => operand.add_disjuncts(!sign, literals),
            (Self::Implies(sides), true) => {
                sides[0].add_disjuncts(false, literals) && sides[1].add_disjuncts(true, literals)
            }
            (Self::Or(_) | Self::ForAll(..), true) | (Self::And(_) | Self::Exists(..), false) => {
                self.operands().iter().all(|operand| operand.add_disjuncts(sign, literals))
            }
            _ => false,
        }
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
