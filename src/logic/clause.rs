//! Literals, clauses and their instances.

use super::{Atom, Signature, Term, Variable};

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

/// One use of a clause in a claimed refutation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// An index into [`ClauseSet::clauses`].
    pub clause: usize,
    /// The value of each of the clause's variables. A variable left in a value stands for one
    /// fixed constant of its sort, which the checker chooses, unless it belongs to a [`Lemma`].
    pub values: Vec<Term>,
}

/// A refutation that is yet to be checked.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    /// These count as further clauses, numbered after the clause set's.
    pub lemmas: Vec<Lemma>,
    /// Together with the laws of equality, these are said to be contradictory.
    pub instances: Vec<Instance>,
}

/// A clause that is said to follow from instances of earlier ones, which share its variables.
#[derive(Clone, Debug)]
pub struct Lemma {
    pub literals: Vec<Literal>,
    pub parents: Vec<Instance>,
}
