//! Horn clauses over flat terms.

use std::cmp::Reverse;

use super::flat::{self, Cell, Flat};
use crate::derive::ClauseId;
use crate::logic::Sort;

/// Larger clauses are passed over.
pub const MAX_SIZE: usize = 512;
pub const MAX_VARIABLES: usize = 16;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Horn {
    /// The atoms of the conditions, and then of the conclusion. Inferences act on the first.
    pub cells: Vec<Cell>,
    pub has_conclusion: bool,
    pub from_goal: bool,
}

/// An instance of an active clause.
pub struct Use {
    pub clause: usize,
    pub values: Vec<Vec<Cell>>,
}

/// A clause that has been kept.
pub struct Active {
    pub horn: Horn,
    pub sorts: Vec<Sort>,
    pub id: ClauseId,
    /// Whether it does more than restate a clause.
    pub is_lemma: bool,
}

impl Horn {
    /// Each atom, and whether it is the conclusion.
    pub fn literals(&self) -> impl Iterator<Item = (&Flat, bool)> {
        let mut left = self.cells.len();
        flat::terms(&self.cells).map(move |atom| {
            left -= atom.len();
            (atom, left == 0 && self.has_conclusion)
        })
    }

    pub fn first(&self) -> (&Flat, bool) {
        self.literals().next().expect("it is not the empty clause")
    }

    pub fn is_unit(&self) -> bool {
        self.literals().count() == 1
    }

    /// Moves the condition with the most symbols to the front, since it has the fewest partners.
    pub fn select(&mut self) {
        let conditions = self.literals().filter(|literal| !literal.1).map(|literal| literal.0);
        let starts =
            conditions.scan(0, |end, atom| Some((std::mem::replace(end, *end + atom.len()), atom)));
        let symbols = |atom: &Flat| atom.iter().filter(|cell| cell.as_variable().is_none()).count();
        if let Some((start, atom)) = starts.min_by_key(|it| Reverse((symbols(it.1), it.1.len()))) {
            let size = atom.len();
            self.cells[..start + size].rotate_right(size);
        }
    }
}
