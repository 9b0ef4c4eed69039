//! From what an engine did to a derivation that a person can read and the checker can verify.
//!
//! Preprocessing and the engines write a [`Log`]. The part of it that a refutation needs becomes a
//! [`graph`], whose steps [`shorten`] merges and [`spell`] writes down. None of this searches, and
//! none is trusted.

mod answers;
mod components;
mod graph;
mod ground;
mod log;
mod shorten;
mod spell;

pub use graph::{Graph, StatedClause};
pub use log::{ClauseId, Copies, Instance, Log, Refutation, Rule};
