//! Many-sorted first-order logic with equality: the vocabulary that every other module speaks.
//!
//! Terms and formulas are plain trees, easy to build and to check. None is much deeper than the
//! input: the terms that a search builds live in a bank, and a derivation names the large ones.

mod abbreviation;
mod answer;
mod arithmetic;
mod cancel;
mod clause;
mod derivation;
mod formula;
mod interpretation;
pub mod lambda;
mod laws;
mod names;
mod number;
mod problem;
mod signature;
mod source;
pub mod stack;
mod status;
mod term;

pub use abbreviation::*;
pub use answer::*;
pub use arithmetic::*;
pub use cancel::*;
pub use clause::*;
pub use derivation::*;
pub use formula::*;
pub use interpretation::*;
pub use names::*;
pub use number::*;
pub use problem::*;
pub use signature::*;
pub use source::*;
pub use status::*;
pub use term::*;
