//! The networks: their input, their back ends, their examples, and the thread that runs the policy
//! beside the search.

mod backend;
mod background;
mod encode;
mod evaluator;
mod graph;
mod lesson;
mod model;
mod network;
mod teach;
mod tensors;

pub use backend::Guidance;
pub use evaluator::{Evaluator, Guide};
pub use graph::Graph;
pub use lesson::Lesson;
pub use model::{Allowance, Model, Task};
pub use network::{Network, Weights};
pub use teach::{premise_lesson, tableau_lessons};
pub use tensors::{FormatError, Reader};
