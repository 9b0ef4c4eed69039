//! Satisfiability of ground clauses modulo equality and distinctness. It is not trusted: the
//! checker verifies what comes of it.
//!
//! The theory is lazy. A law is made only when a propositional model breaks it.

mod atoms;
mod congruence;
mod distinctness;
mod solver;

pub use atoms::Atoms;
pub use congruence::Closure;
pub use distinctness::generalise_cycle;
pub use solver::{LAW, Solver};
