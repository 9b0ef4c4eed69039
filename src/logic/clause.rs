//! Literals and clauses.

use super::{Atom, Signature, Variable};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub positive: bool,
    pub atom: Atom,
}

/// A disjunction of literals, whose variables are universal and numbered from 0 without gaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    pub literals: Vec<Literal>,
    /// Whether it comes from a conjecture or a `negated_conjecture`.
    pub from_goal: bool,
}

impl Clause {
    /// In the order of their numbers.
    pub fn variables(&self) -> Vec<Variable> {
        let mut variables = Vec::new();
        for literal in &self.literals {
            literal.atom.for_each_variable(&mut |variable| variables.push(variable));
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }
}

/// What a search tries to refute.
#[derive(Clone, Debug)]
pub struct ClauseSet {
    /// The problem's signature, extended with Skolem symbols and defined predicates.
    pub signature: Signature,
    pub clauses: Vec<Clause>,
}

impl ClauseSet {
    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.clauses.iter().flat_map(|clause| &clause.literals)
    }

    /// Whether some clause has a positive equation.
    pub fn can_rewrite(&self) -> bool {
        self.literals().any(|literal| literal.positive && literal.atom.predicate().is_none())
    }
}
