//! The graph networks: their input, their back ends, their training examples, and the thread that
//! runs them beside a search. Nothing here knows what a graph stands for.

mod backend;
mod background;
mod evaluator;
mod examples;
mod graph;
mod network;
mod networks;
mod tensors;

pub use backend::Guidance;
pub use evaluator::{Evaluator, Reply};
pub use examples::{Decision, Example, Examples};
pub use graph::{Graph, KINDS};
pub use network::{Network, Weights};
pub use networks::{Networks, Task};
pub use tensors::{FormatError, Reader};
