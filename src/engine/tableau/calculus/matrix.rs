//! A clause set compiled for search: flat, indexed, and shared by every tableau.

use std::ops::Range;

use super::branch::Literal;
use super::constraints::{Constraint, Verdict};
use super::index::Index;
use super::terms::{Term, Terms};
use crate::logic::{self, Atom, ClauseSet, Signature, Sort, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClauseId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiteralId(pub u32);

/// Tautology deletion compares each literal with this many of those after it, so that a very wide
/// clause costs linear time. It only prunes, so a missed pair does no harm.
const TAUTOLOGY_WINDOW: usize = 32;

pub struct Clause {
    literals: Range<u32>,
    constraints: Range<u32>,
    /// The sorts of its variables.
    variables: Range<u32>,
}

impl Clause {
    pub fn width(&self) -> u32 {
        self.literals.end - self.literals.start
    }

    /// How many variables a copy takes. At least one, so that every copy has terms of its own.
    pub fn span(&self) -> u32 {
        (self.variables.end - self.variables.start).max(1)
    }

    pub fn literals(&self) -> impl Iterator<Item = LiteralId> + use<> {
        self.literals.clone().map(LiteralId)
    }
}

pub struct Matrix {
    pub signature: Signature,
    pub(super) terms: Terms,
    pub(super) index: Index,
    clauses: Vec<Clause>,
    literals: Vec<Literal>,
    owners: Vec<ClauseId>,
    constraints: Vec<Constraint>,
    variable_sorts: Vec<Sort>,
    can_rewrite: bool,
}

impl Matrix {
    pub fn new(ClauseSet { signature, clauses: input }: &ClauseSet) -> Self {
        let mut terms = Terms::default();
        let (mut clauses, mut literals, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        let (mut constraints, mut variable_sorts) = (Vec::new(), Vec::new());
        for (id, clause) in (0..).map(ClauseId).zip(input) {
            let (first_literal, first_constraint, first_variable) =
                (literals.len(), constraints.len(), variable_sorts.len());
            for literal in &clause.literals {
                literals.push(compile_literal(&mut terms, signature, literal));
                owners.push(id);
                literal.atom.for_each_variable(&mut |variable| {
                    let slot = first_variable + variable.index as usize;
                    variable_sorts.resize(variable_sorts.len().max(slot + 1), variable.sort);
                    variable_sorts[slot] = variable.sort;
                });
            }
            forbid_tautologies(&terms, &literals[first_literal..], &mut constraints);
            clauses.push(Clause {
                literals: first_literal as u32..literals.len() as u32,
                constraints: first_constraint as u32..constraints.len() as u32,
                variables: first_variable as u32..variable_sorts.len() as u32,
            });
        }
        let is_unit = |id: LiteralId| clauses[owners[id.0 as usize].0 as usize].width() == 1;
        let can_rewrite = literals.iter().any(|literal| literal.is_equation());
        Self {
            signature: signature.clone(),
            index: Index::new(signature, &terms, &literals, can_rewrite, is_unit),
            can_rewrite,
            terms,
            clauses,
            literals,
            owners,
            constraints,
            variable_sorts,
        }
    }

    /// Whether paramodulation has any positive equation to work with.
    pub fn can_rewrite(&self) -> bool {
        self.can_rewrite
    }

    pub fn clauses(&self) -> impl Iterator<Item = ClauseId> + use<> {
        (0..self.clauses.len() as u32).map(ClauseId)
    }

    pub fn clause(&self, id: ClauseId) -> &Clause {
        &self.clauses[id.0 as usize]
    }

    pub fn literal(&self, id: LiteralId) -> Literal {
        self.literals[id.0 as usize]
    }

    pub fn owner(&self, id: LiteralId) -> ClauseId {
        self.owners[id.0 as usize]
    }

    /// What keeps a copy of the clause from becoming a tautology.
    pub(super) fn constraints(&self, clause: &Clause) -> &[Constraint] {
        slice(&self.constraints, &clause.constraints)
    }

    pub fn variable_sorts(&self, clause: &Clause) -> &[Sort] {
        slice(&self.variable_sorts, &clause.variables)
    }

    pub(super) fn result_sort(&self, function: Symbol) -> Sort {
        self.signature[function].result.expect("a term's head is a function")
    }

    /// The sort of an equality literal's sides.
    pub fn side_sort(&self, equality: Literal) -> Sort {
        Sort(equality.predicate.0 - self.signature.symbols().len() as u32)
    }
}

fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

/// Builds `s = t` or `s != t`. The equality symbols, one a sort, follow the signature's own.
pub(super) fn equality(
    terms: &mut Terms,
    signature: &Signature,
    sort: Sort,
    positive: bool,
    sides: [Term; 2],
) -> Literal {
    let predicate = Symbol(signature.symbols().len() as u32 + sort.0);
    Literal { atom: terms.application(predicate, sides), predicate, positive, is_equality: true }
}

fn compile_literal(terms: &mut Terms, signature: &Signature, literal: &logic::Literal) -> Literal {
    let positive = literal.positive;
    match &literal.atom {
        Atom::Predicate(predicate, arguments) => {
            let atom = compile_application(terms, *predicate, arguments);
            Literal { atom, predicate: *predicate, positive, is_equality: false }
        }
        Atom::Equality(sides) => {
            let compiled = sides.each_ref().map(|side| compile_term(terms, side));
            equality(terms, signature, sides[0].sort(signature), positive, compiled)
        }
    }
}

pub(super) fn compile_term(terms: &mut Terms, term: &logic::Term) -> Term {
    match term {
        logic::Term::Variable(variable) => Term::variable(variable.index),
        logic::Term::Application(head, arguments) => compile_application(terms, *head, arguments),
    }
}

fn compile_application(terms: &mut Terms, head: Symbol, arguments: &[logic::Term]) -> Term {
    let arguments: Vec<Term> = arguments.iter().map(|term| compile_term(terms, term)).collect();
    terms.application(head, arguments)
}

fn forbid_tautologies(terms: &Terms, clause: &[Literal], constraints: &mut Vec<Constraint>) {
    let mut forbid = |constraint: Constraint| {
        // Clauses that are tautologies as they stand are the clausifier's to remove.
        if let Verdict::Awaits(..) = constraint.verdict(terms) {
            constraints.push(constraint);
        }
    };
    for (index, &literal) in clause.iter().enumerate() {
        let atom = literal.atom;
        if literal.is_equation() {
            forbid(Constraint::Differ(terms.argument(atom, 0), terms.argument(atom, 1)));
        }
        for &other in clause[index + 1..].iter().take(TAUTOLOGY_WINDOW) {
            if literal.opposes(other) {
                forbid(Constraint::Differ(atom, other.atom));
                if literal.is_equality {
                    forbid(Constraint::DifferMirrored(atom, other.atom));
                }
            }
        }
    }
}
