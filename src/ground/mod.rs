//! Ground terms and their equality, for the ground search and for building proofs. Neither is
//! trusted: the kernel verifies what comes of them.

mod bank;
mod clauses;
mod congruence;
mod distinctness;
mod queue;
mod solver;

pub use bank::{Bank, NodeId, Signed};
pub use clauses::{ClauseRef, Clauses, Justification};
pub use congruence::Closure;
pub use distinctness::Distinctness;
pub use solver::{Answer, Solver};
