//! The graphs that the networks read. Training and search share these encoders.

mod clauses;
mod tableau;

pub use clauses::{encode_premises, encode_steps};
pub use tableau::encode_tableau;
