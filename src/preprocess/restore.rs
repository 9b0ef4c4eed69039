//! Undoes the preprocessing in a model.

use crate::logic::{Clause, Interpretation, Literal, Signature, Symbol, Table, advance, cells};

/// A removed clause is tried under no more assignments than this.
const MAX_ASSIGNMENTS: u64 = 1 << 22;

/// What it takes to make some removed clauses true.
#[derive(Clone, Debug)]
pub enum Removal {
    /// The predicate occurred with this sign only.
    Pure(Symbol, bool),
    /// Wherever the clause is false, the literal at this place can be made true.
    Blocked(Clause, usize),
}

/// `removals` are in the order in which they were made. Fails if the model is too large for that.
pub fn restore(model: &mut Interpretation, removals: &[Removal], signature: &Signature) -> bool {
    removals.iter().rev().all(|removal| match *removal {
        Removal::Pure(predicate, sign) => {
            model.tables[predicate.index()] = Table::constantly(sign.into());
            true
        }
        Removal::Blocked(ref clause, place) => repair(model, clause, place, signature),
    })
}

fn repair(
    model: &mut Interpretation,
    clause: &Clause,
    place: usize,
    signature: &Signature,
) -> bool {
    let shape: Vec<_> = clause.variables().iter().map(|it| model.sizes[it.sort.index()]).collect();
    if cells(&shape) > MAX_ASSIGNMENTS {
        return false;
    }
    let Literal { positive, atom } = &clause.literals[place];
    let predicate = atom.predicate().expect("no clause is blocked on an equation");
    let (mut values, mut stack) = (vec![0; shape.len()], Vec::new());
    loop {
        let mut holds =
            |it: &Literal| model.holds(signature, &it.atom, &values, &mut stack) == it.positive;
        if !clause.literals.iter().any(&mut holds) {
            let row =
                atom.arguments().iter().map(|it| model.value(it, &values, &mut stack)).collect();
            model.tables[predicate.index()].rows.insert(row, (*positive).into());
        }
        if !advance(&mut values, &shape) {
            return true;
        }
    }
}
