//! The solver's clauses, each with how it was derived. None is ever removed.

use super::bank::Signed;

/// With their watches, their places in lists, and the slack of those.
const BYTES_A_CLAUSE: usize = 72;
const BYTES_A_CHAIN: usize = 32;

/// Clauses are numbered in the order of their arrival.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClauseRef(u32);

impl ClauseRef {
    fn index(self) -> usize {
        self.0 as usize
    }
}

pub enum Justification {
    /// The caller's number for a clause to refute.
    Premise(u32),
    EqualityAxiom,
    /// The first of these earlier clauses, resolved with each of the others in turn.
    Chain(Box<[ClauseRef]>),
}

#[derive(Default)]
pub struct Clauses {
    literals: Vec<Signed>,
    /// For each clause, its first literal and its width.
    spans: Vec<(u32, u32)>,
    justifications: Vec<Justification>,
    chain_bytes: usize,
}

impl Clauses {
    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Signed>() * self.literals.capacity()
            + BYTES_A_CLAUSE * self.spans.capacity()
            + self.chain_bytes
    }

    pub(super) fn push(&mut self, literals: &[Signed], justification: Justification) -> ClauseRef {
        if let Justification::Chain(chain) = &justification {
            self.chain_bytes += BYTES_A_CHAIN + size_of_val(&**chain);
        }
        self.spans.push((self.literals.len() as u32, literals.len() as u32));
        self.literals.extend_from_slice(literals);
        self.justifications.push(justification);
        ClauseRef(self.spans.len() as u32 - 1)
    }

    pub fn literals(&self, clause: ClauseRef) -> &[Signed] {
        let (first, width) = self.spans[clause.index()];
        &self.literals[first as usize..][..width as usize]
    }

    pub(super) fn literals_mut(&mut self, clause: ClauseRef) -> &mut [Signed] {
        let (first, width) = self.spans[clause.index()];
        &mut self.literals[first as usize..][..width as usize]
    }

    pub fn justification(&self, clause: ClauseRef) -> &Justification {
        &self.justifications[clause.index()]
    }

    /// The clauses that `last` is derived from, and itself, in order.
    pub fn ancestors(&self, last: ClauseRef) -> impl Iterator<Item = ClauseRef> + use<> {
        let mut is_needed = vec![false; last.index() + 1];
        is_needed[last.index()] = true;
        for clause in (0..=last.0).rev().map(ClauseRef) {
            if is_needed[clause.index()]
                && let Justification::Chain(chain) = self.justification(clause)
            {
                chain.iter().for_each(|parent| is_needed[parent.index()] = true);
            }
        }
        (0..=last.0).map(ClauseRef).filter(move |clause| is_needed[clause.index()])
    }
}
