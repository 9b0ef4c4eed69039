//! Literals, clauses and their instances.

use super::{Atom, Signature, Term};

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

/// What a search tries to refute.
#[derive(Clone, Debug)]
pub struct ClauseSet {
    /// The problem's signature, extended with Skolem symbols and defined predicates.
    pub signature: Signature,
    pub clauses: Vec<Clause>,
}

/// One use of a clause in a claimed refutation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// An index into [`ClauseSet::clauses`].
    pub clause: usize,
    /// The value of each of the clause's variables. Any variable left in a value stands for one
    /// fixed constant of its sort, which the checker chooses.
    pub values: Vec<Term>,
}
