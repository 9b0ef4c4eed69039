//! Satisfiability of ground clauses modulo equality, distinctness and linear arithmetic, by DPLL(T).
//! It is not trusted: the checker verifies what comes of it. `docs/theories.md` describes it.

pub mod arithmetic;
mod atoms;
mod classes;
mod distinctness;
mod egraph;
mod solver;
#[cfg(test)]
mod tests;
mod theories;

pub use atoms::Atoms;
pub use classes::Classes;
pub use distinctness::generalise_cycle;
pub use solver::{Outcome, Solver};
pub use theories::Source;
