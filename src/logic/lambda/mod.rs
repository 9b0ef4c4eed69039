//! Higher-order logic with rank-1 polymorphism, in which every dialect beyond TF0 is read.
//!
//! Types and terms are shared in a [`Bank`], which makes only well-typed terms. Variables are de
//! Bruijn's indices. Connectives and quantifiers always have all their operands: as a value, `&`
//! is `^[P,Q]: P & Q`.

mod derivation;
mod problem;
mod reduce;
mod structure;
mod terms;
mod types;

pub use derivation::*;
pub use problem::*;
pub use structure::*;
pub use terms::*;
pub use types::*;
