//! The policy network, and the thread that runs it beside the search.

pub mod examples;
mod graph;
pub mod network;
mod tensors;
