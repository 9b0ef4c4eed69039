//! Undoes the preprocessing in a model.

use crate::logic::{Interpretation, Symbol, Table};

/// What it takes to make some removed clauses true.
#[derive(Clone, Debug)]
pub enum Removal {
    /// The predicate occurred with this sign only.
    Pure(Symbol, bool),
}

/// `removals` are in the order in which they were made.
pub fn restore(model: &mut Interpretation, removals: &[Removal]) {
    for removal in removals.iter().rev() {
        match *removal {
            Removal::Pure(predicate, sign) => {
                model.tables[predicate.index()] = Table::constantly(sign.into());
            }
        }
    }
}
