//! Many-sorted first-order logic with equality: the vocabulary that every other module speaks.
//!
//! These are plain trees, easy to build and to check. The tableau compiles clauses into a flat
//! form of its own.

mod clause;
mod derivation;
mod formula;
mod print;
mod problem;
mod signature;
mod term;

pub use clause::*;
pub use derivation::*;
pub use formula::*;
pub use print::*;
pub use problem::*;
pub use signature::*;
pub use term::*;
