//! The policy network: a graph goes in, and one logit for each action comes out.

mod reference;
mod weights;

pub use weights::{Weights, WeightsError};

use super::graph::Graph;

/// Why the GPU cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("no usable GPU: {0}")]
pub struct GpuError(String);

/// A policy network on one back end, with the buffers that it reuses between graphs.
pub struct Network {
    weights: Weights,
    logits: Vec<f32>,
}

impl Network {
    /// Runs on the calling thread.
    pub fn cpu(weights: &Weights) -> Self {
        Self { weights: weights.clone(), logits: Vec::new() }
    }

    /// Runs on the first CUDA device.
    pub fn cuda(_weights: &Weights) -> Result<Self, GpuError> {
        Err(GpuError("this build has no CUDA back end".into()))
    }

    /// The back end, for statistics.
    pub fn name(&self) -> &'static str {
        "portable"
    }

    /// One logit for each of `graph.actions`.
    pub fn logits(&mut self, graph: &Graph) -> Result<&[f32], GpuError> {
        self.logits = reference::logits(&self.weights, graph);
        Ok(&self.logits)
    }
}
