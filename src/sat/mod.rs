//! Propositional satisfiability by conflict-driven clause learning, after Eén and Sörensson's
//! MiniSat and Biere's CaDiCaL. `docs/sat.md` describes its use.
//!
//! [`Solver`] is declared with its accessors in `solver`, and `search` holds the main loop. Each
//! other file adds one technique or one data structure.

mod add;
mod analyze;
mod arena;
mod decide;
mod heap;
mod lit;
mod minimize;
mod phases;
mod proof;
mod propagate;
mod queue;
mod reduce;
mod restart;
mod search;
mod solver;
#[cfg(test)]
mod tests;
mod theory;
mod trace;
mod trail;
mod walk;

pub use lit::{Lit, Var};
pub use proof::{Origin, Proof, Step};
pub use search::{Answer, Budget};
pub use solver::Solver;
pub use theory::{Context, Theory};

/// The heap that a vector holds.
fn bytes_of<T>(vector: &Vec<T>) -> usize {
    size_of::<T>() * vector.capacity()
}
