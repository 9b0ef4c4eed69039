//! The networks: their input, their back ends, their training examples, and the thread that
//! runs them beside a search. It uses no type of `logic`.

mod backend;
mod background;
mod evaluator;
mod examples;
mod graph;
mod network;
mod networks;
pub mod predictor;
mod ranker;
mod simd;
mod tensors;

pub use backend::Guidance;
pub use evaluator::{Evaluator, Reply};
pub use examples::{Decision, Example, Examples};
pub use graph::{Graph, KINDS};
pub use network::{Network, Weights};
pub use networks::{Networks, Task, WeightsError};
pub use ranker::{Candidate, CandidateId, Embeddings, Head, Lesson, Origin, Scorer, Slot, Survey};
