//! Where each rule finds its mates. A lazy rule takes every entry under a head symbol, and a strict
//! one those whose fingerprint allows unification.

use super::branch::Literal;
use super::matrix::LiteralId;
use super::terms::{Position, Term, Terms};
use crate::logic::{Signature, Sort, Symbol};

/// Two places in each fill a fingerprint's eight bytes.
const SAMPLED_ARGUMENTS: usize = 4;

/// The heads of an application's first arguments, and of the first argument of each, a byte
/// apiece, after Schulz's fingerprint indexing.
#[derive(Clone, Copy, Default)]
pub struct Fingerprint {
    symbols: u64,
    /// Set for the places that hold a symbol.
    mask: u64,
}

impl Fingerprint {
    pub fn of(terms: &Terms, application: Term) -> Self {
        let mut fingerprint = Self::default();
        for (index, argument) in terms.arguments(application).take(SAMPLED_ARGUMENTS).enumerate() {
            if let Some(argument) = fingerprint.sample(terms, 2 * index, argument)
                && let Some(below) = terms.arguments(argument).next()
            {
                fingerprint.sample(terms, 2 * index + 1, below);
            }
        }
        fingerprint
    }

    /// Returns the application that `term` stands for, if it does.
    fn sample(&mut self, terms: &Terms, place: usize, term: Term) -> Option<Term> {
        let term = terms.resolve(term);
        term.as_variable().is_none().then(|| {
            self.symbols |= u64::from(terms.head(term).0 as u8) << (8 * place);
            self.mask |= 0xff << (8 * place);
            term
        })
    }

    pub fn may_unify(self, other: Self) -> bool {
        (self.symbols ^ other.symbols) & self.mask & other.mask == 0
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub fingerprint: Fingerprint,
    pub mate: LiteralId,
    /// For an equation its side, and for a target its position.
    pub place: u32,
}

pub struct Index {
    /// By predicate, negative and positive.
    atoms: Vec<[Vec<Entry>; 2]>,
    /// Those of them that are whole clauses.
    units: Vec<[Vec<Entry>; 2]>,
    /// The sides of positive equations, by head.
    sides: Vec<Vec<Entry>>,
    /// The sides that are variables, by sort.
    variable_sides: Vec<Vec<Entry>>,
    /// Every application below an atom, by head.
    targets: Vec<Vec<Entry>>,
    /// The heads of the targets, by sort.
    target_heads: Vec<Vec<Symbol>>,
}

impl Index {
    pub fn new(
        signature: &Signature,
        terms: &Terms,
        literals: &[Literal],
        can_rewrite: bool,
        is_unit: impl Fn(LiteralId) -> bool,
    ) -> Self {
        let (symbols, sorts) = (signature.symbols().len(), signature.sorts().len());
        let mut index = Self {
            atoms: vec![Default::default(); symbols + sorts],
            units: vec![Default::default(); symbols + sorts],
            sides: vec![Vec::new(); symbols],
            variable_sides: vec![Vec::new(); sorts],
            targets: vec![Vec::new(); symbols],
            target_heads: vec![Vec::new(); sorts],
        };
        for (mate, literal) in (0..).map(LiteralId).zip(literals) {
            let entry =
                |term, place| Entry { fingerprint: Fingerprint::of(terms, term), mate, place };
            if !literal.is_equality {
                let (predicate, sign) = (literal.predicate.index(), usize::from(literal.positive));
                index.atoms[predicate][sign].push(entry(literal.atom, 0));
                if is_unit(mate) {
                    index.units[predicate][sign].push(entry(literal.atom, 0));
                }
            } else if literal.positive {
                for (place, side) in (0..).zip(terms.arguments(literal.atom)) {
                    if side.as_variable().is_some() {
                        let entry = Entry { fingerprint: Fingerprint::default(), mate, place };
                        index.variable_sides[literal.predicate.index() - symbols].push(entry);
                    } else {
                        index.sides[terms.head(side).index()].push(entry(side, place));
                    }
                }
            }
            if can_rewrite {
                terms.for_each_target(literal.atom, &mut |position: Position, target| {
                    index.targets[terms.head(target).index()].push(entry(target, position));
                });
            }
        }
        for head in signature.symbols().filter(|head| !index.targets[head.index()].is_empty()) {
            let sort = signature[head].result.expect("a target's head is a function");
            index.target_heads[sort.index()].push(head);
        }
        index
    }

    pub fn atoms_opposing(&self, goal: Literal) -> &[Entry] {
        &self.atoms[goal.predicate.index()][usize::from(!goal.positive)]
    }

    pub fn units_opposing(&self, goal: Literal) -> &[Entry] {
        &self.units[goal.predicate.index()][usize::from(!goal.positive)]
    }

    pub fn sides(&self, head: Symbol) -> &[Entry] {
        &self.sides[head.index()]
    }

    pub fn variable_sides(&self, sort: Sort) -> &[Entry] {
        &self.variable_sides[sort.index()]
    }

    pub fn targets(&self, head: Symbol) -> &[Entry] {
        &self.targets[head.index()]
    }

    pub fn target_heads(&self, sort: Sort) -> &[Symbol] {
        &self.target_heads[sort.index()]
    }
}
