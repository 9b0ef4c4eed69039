//! Assertions that are not yet first-order: they share parts, and mix formulas with terms.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Signature, Sort, Symbol};

/// `None` is the type of formulas.
pub type Type = Option<Sort>;

/// Equal expressions have one handle, which is greater than those of their operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expression(pub u32);

impl Expression {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Constant(bool),
    /// It belongs to the nearest quantifier that binds this expression.
    Variable(u32),
    Apply(Symbol),
    Not,
    /// Like `Or`, it has two operands or more.
    And,
    Or,
    Implies,
    /// Of two formulas, their equivalence.
    Equal,
    /// If, then, else.
    Conditional,
    /// As for `Exists`, the operands are the variables and then the body.
    ForAll,
    Exists,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub head: Head,
    pub operands: Box<[Expression]>,
    pub result: Type,
}

/// A datatype of two constants, which is how a signature says that a symbol takes a formula.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub sort: Sort,
    /// False, then true.
    pub constants: [Symbol; 2],
}

#[derive(Clone, Debug)]
pub struct Assertion {
    /// As TPTP spells it. No other assertion has it.
    pub name: String,
    /// A closed formula.
    pub expression: Expression,
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub file: Arc<str>,
    pub signature: Signature,
    /// Present if a formula is an argument anywhere, or a bound variable.
    pub truth: Option<Truth>,
    pub assertions: Vec<Assertion>,
    nodes: Arc<IndexSet<Node, FxBuildHasher>>,
}

impl Source {
    /// The operands must have the types that the head calls for. Double negations cancel.
    pub fn add(&mut self, head: Head, operands: &[Expression], result: Type) -> Expression {
        if head == Head::Not && self[operands[0]].head == Head::Not {
            return self[operands[0]].operands[0];
        }
        let node = Node { head, operands: operands.into(), result };
        Expression(Arc::make_mut(&mut self.nodes).insert_full(node).0 as u32)
    }

    /// The number of expressions.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn truncate(&mut self, size: usize) {
        Arc::make_mut(&mut self.nodes).truncate(size);
    }

    pub fn type_of(&self, sort: Sort) -> Type {
        Some(sort).filter(|&sort| self.truth.is_none_or(|truth| truth.sort != sort))
    }

    /// The sort that an expression has as an argument.
    pub fn sort_of(&self, expression: Expression) -> Option<Sort> {
        self[expression].result.or(self.truth.map(|truth| truth.sort))
    }
}

impl std::ops::Index<Expression> for Source {
    type Output = Node;

    fn index(&self, expression: Expression) -> &Node {
        &self.nodes[expression.index()]
    }
}
