//! Checked proofs and models as people read them: in text, and as pictures.
//!
//! Nothing here is trusted.

mod dot;
mod expression;
mod lambda;
mod model;
mod notation;
mod proof;

pub use model::Tables;
pub use proof::{Argument, Step};
