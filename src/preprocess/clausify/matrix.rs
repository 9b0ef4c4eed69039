//! Multiplies a formula without quantifiers out into clauses.

use std::borrow::Cow;
use std::mem;

use fnv::FnvHashMap;

use super::nnf::Kind;
use crate::logic::{Atom, Literal, Symbol, Term, Variable};

pub struct Matrix<'a> {
    pub shape: Shape,
    /// In reading order.
    pub leaves: Vec<Leaf<'a>>,
}

pub struct Leaf<'a> {
    pub positive: bool,
    pub atom: Cow<'a, Atom>,
}

pub enum Shape {
    Leaf(usize),
    Junction(Kind, Vec<Shape>),
}

/// One clause of a matrix.
pub struct MatrixClause {
    /// The leaves that it was made of, in the order for the search.
    pub leaves: Vec<usize>,
    /// In reading order, each with its position in `leaves`.
    literals: Vec<(usize, Literal)>,
    /// The formula's variables, each with its index in the clause.
    indices: FnvHashMap<Variable, u32>,
}

impl Shape {
    /// Orders disjuncts as leanCoP does. Returns the number of ways to pick one literal from every
    /// clause.
    pub fn put_fewest_paths_first(&mut self) -> f64 {
        match self {
            Self::Leaf(_) => 1.0,
            Self::Junction(Kind::All, operands) => {
                operands.iter_mut().map(Self::put_fewest_paths_first).product()
            }
            Self::Junction(Kind::Any, operands) => {
                let mut counted: Vec<_> = (operands.drain(..))
                    .map(|mut operand| (operand.put_fewest_paths_first(), operand))
                    .collect();
                counted.sort_by(|(a, _), (b, _)| a.total_cmp(b));
                let paths = counted.iter().map(|(paths, _)| paths).sum();
                operands.extend(counted.into_iter().map(|(_, operand)| operand));
                paths
            }
        }
    }

    /// Replaces `clauses` by the clauses of their disjunction with this formula.
    fn multiply(&self, clauses: &mut Vec<Vec<usize>>) {
        match self {
            Self::Leaf(leaf) => clauses.iter_mut().for_each(|clause| clause.push(*leaf)),
            Self::Junction(Kind::Any, operands) => {
                operands.iter().for_each(|operand| operand.multiply(clauses));
            }
            Self::Junction(Kind::All, operands) => {
                let prefixes = mem::take(clauses);
                for operand in operands {
                    let mut extended = prefixes.clone();
                    operand.multiply(&mut extended);
                    clauses.append(&mut extended);
                }
            }
        }
    }
}

impl Matrix<'_> {
    /// Leaves out tautologies, repeated literals and `t != t`.
    pub fn clauses(&self) -> impl Iterator<Item = MatrixClause> {
        let mut choices = vec![Vec::new()];
        self.shape.multiply(&mut choices);
        let atoms = self.number_atoms();
        // The last clause in which each atom was seen, and its sign there.
        let mut seen = vec![(usize::MAX, false); atoms.len()];
        let mut kept = Vec::new();
        choices.into_iter().enumerate().filter_map(move |(clause, leaves)| {
            kept.clear();
            kept.extend(leaves.iter().copied().zip(0..));
            kept.sort_unstable();
            let mut is_tautology = false;
            kept.retain(|&(leaf, _)| {
                let Leaf { positive, atom } = &self.leaves[leaf];
                if atom.is_reflexive() {
                    is_tautology |= *positive;
                    return false;
                }
                let (last, sign) = mem::replace(&mut seen[atoms[leaf]], (clause, *positive));
                is_tautology |= last == clause && sign != *positive;
                last != clause
            });
            (!is_tautology).then(|| self.clause(leaves, &kept))
        })
    }

    /// For each leaf, the first with the same atom. Equations are unordered.
    fn number_atoms(&self) -> Vec<usize> {
        #[derive(PartialEq, Eq, Hash)]
        enum Key<'a> {
            Predicate(Symbol, &'a [Term]),
            Equality(&'a Term, &'a Term),
        }
        let mut first = FnvHashMap::with_capacity_and_hasher(self.leaves.len(), <_>::default());
        let keys = self.leaves.iter().map(|leaf| match &*leaf.atom {
            Atom::Predicate(predicate, arguments) => Key::Predicate(*predicate, arguments),
            Atom::Equality(sides) => {
                let [left, right] = &**sides;
                Key::Equality(left.min(right), left.max(right))
            }
        });
        keys.enumerate().map(|(leaf, key)| *first.entry(key).or_insert(leaf)).collect()
    }

    fn clause(&self, leaves: Vec<usize>, kept: &[(usize, usize)]) -> MatrixClause {
        let mut indices = FnvHashMap::default();
        let mut rename = |variable: Variable| {
            let unused = indices.len() as u32;
            let index = *indices.entry(variable).or_insert(unused);
            Term::Variable(Variable { index, ..variable })
        };
        let literals = kept.iter().map(|&(leaf, position)| {
            let Leaf { positive, atom } = &self.leaves[leaf];
            (position, Literal { positive: *positive, atom: atom.substitute(&mut rename) })
        });
        MatrixClause { leaves, literals: literals.collect(), indices }
    }
}

impl MatrixClause {
    /// Each variable's name in the formula and in the clause.
    pub fn renaming(&self) -> impl Iterator<Item = (Variable, Variable)> {
        self.indices.iter().map(|(&old, &index)| (old, Variable { index, ..old }))
    }

    pub fn into_reading_order(self) -> Vec<Literal> {
        self.literals.into_iter().map(|(_, literal)| literal).collect()
    }

    pub fn into_search_order(mut self) -> Vec<Literal> {
        self.literals.sort_unstable_by_key(|&(position, _)| position);
        self.into_reading_order()
    }
}
