//! The policy network, and the thread that runs it beside the search.

mod encode;
mod evaluator;
pub mod examples;
pub mod graph;
pub mod network;
mod tensors;

pub use encode::examples_from;
pub use evaluator::{Evaluator, Guidance, Guide};
