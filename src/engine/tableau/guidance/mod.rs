//! What the networks see of a tableau search, and what they learn from it.

mod examples;
mod guide;
mod state_graph;
mod steps;

pub use examples::{examples, tableau_examples};
pub use guide::Guide;
pub use steps::step_logits;
