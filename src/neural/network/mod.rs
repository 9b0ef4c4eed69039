//! A network: a graph goes in, and one logit for each action comes out.

mod cpu;
#[allow(unsafe_code)]
mod cuda;
mod plan;
mod self_test;
#[cfg(test)]
mod tests;
mod weights;

pub use cuda::GpuError;
pub use weights::Weights;

use std::cell::Cell;

use super::graph::Graph;
use super::simd::{InstructionSet, Lanes};
use cpu::Cpu;
use cuda::Cuda;
use plan::Plan;

/// A network on one back end, with the buffers that it reuses between graphs.
pub struct Network {
    backend: Backend,
    blocks: usize,
    plan: Plan,
    logits: Vec<f32>,
}

enum Backend {
    Cpu(Cpu),
    Cuda(Box<Cuda>),
}

/// What the last block has made of a graph's actions.
pub struct Pass {
    pub logits: Vec<f32>,
    cpu: Cpu,
    actions: Vec<u32>,
}

impl Pass {
    pub fn features(&self, action: usize) -> &[Lanes] {
        self.cpu.features(self.actions[action])
    }
}

impl Network {
    /// Runs on the calling thread, with the best instructions that the processor has.
    pub fn cpu(weights: &Weights) -> Self {
        Self::every_cpu(weights).next().expect("the portable code runs anywhere")
    }

    /// One network for each instruction set that the processor has, fastest first.
    pub fn every_cpu(weights: &Weights) -> impl Iterator<Item = Self> {
        InstructionSet::available(weights.channels)
            .map(|set| Self::new(weights, Backend::Cpu(Cpu::new(weights, set))))
    }

    /// Runs on the first CUDA device.
    pub fn cuda(weights: &Weights) -> Result<Self, GpuError> {
        Ok(Self::new(weights, Backend::Cuda(Box::new(Cuda::new(weights)?))))
    }

    /// Likewise, once the device has agreed with the CPU on a small graph.
    pub(crate) fn tested_cuda(weights: &Weights) -> Result<Self, GpuError> {
        let mut network = Self::cuda(weights)?;
        self_test::compare_with_cpu(&mut network, weights)?;
        Ok(network)
    }

    fn new(weights: &Weights, backend: Backend) -> Self {
        Self { backend, blocks: weights.blocks, plan: Plan::default(), logits: Vec::new() }
    }

    /// The back end: `bfloat16`, `avx512`, `avx2`, `portable` or `cuda`.
    pub fn name(&self) -> &'static str {
        match &self.backend {
            Backend::Cpu(cpu) => cpu.instructions.name(),
            Backend::Cuda(_) => "cuda",
        }
    }

    /// One logit for each of `graph.actions`. Huge weights can make them infinite or NaN.
    pub fn logits(&mut self, graph: &Graph) -> Result<&[f32], GpuError> {
        self.logits_while(graph, || {})
    }

    /// Likewise, and a GPU lets this thread do `meanwhile` as it computes.
    pub(crate) fn logits_while(
        &mut self,
        graph: &Graph,
        meanwhile: impl FnOnce(),
    ) -> Result<&[f32], GpuError> {
        self.evaluate(graph, meanwhile, &|| false)?;
        Ok(&self.logits)
    }

    /// One graph on the CPU, unless `halt` comes to hold first.
    pub(crate) fn one_pass(
        weights: &Weights,
        graph: &Graph,
        halt: &dyn Fn() -> bool,
    ) -> Option<Pass> {
        let (mut network, has_halted) = (Self::cpu(weights), Cell::new(false));
        let halt = || {
            has_halted.set(has_halted.get() || halt());
            has_halted.get()
        };
        network.evaluate(graph, || {}, &halt).expect("only a GPU can fail");
        let Self { backend: Backend::Cpu(cpu), plan, logits, .. } = network else { return None };
        (!has_halted.get()).then_some(Pass { logits, cpu, actions: plan.actions })
    }

    fn evaluate(
        &mut self,
        graph: &Graph,
        meanwhile: impl FnOnce(),
        halt: &dyn Fn() -> bool,
    ) -> Result<(), GpuError> {
        self.plan.rebuild(graph, self.blocks);
        self.logits.resize(graph.actions.len(), 0.0);
        match &mut self.backend {
            Backend::Cpu(cpu) => cpu.evaluate(&self.plan, &mut self.logits, halt),
            Backend::Cuda(cuda) => cuda.evaluate(&self.plan, &mut self.logits, meanwhile)?,
        }
        Ok(())
    }
}
