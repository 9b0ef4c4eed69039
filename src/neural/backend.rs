//! Where the policy runs: on the GPU whenever that works, and on the CPU before and after.

use crossbeam::channel::{self, Receiver};

use super::background;
use super::graph::Graph;
use super::network::{GpuError, Network, Weights};

/// The driver is foreign code, so it gets the usual stack of a main thread.
const DRIVER_STACK_BYTES: usize = 8 << 20;

/// Where the policy network runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guidance {
    /// On a GPU if there is one that agrees with the CPU, and otherwise on the CPU.
    #[default]
    Auto,
    /// On a GPU, or fail if none starts and agrees with the CPU.
    Cuda,
    /// On the CPU.
    Cpu,
    /// Nowhere: search unguided.
    Off,
}

pub struct Backends {
    cpu: Network,
    gpu: Option<Network>,
    /// Brings the GPU once it has started in the background.
    arriving: Receiver<Network>,
}

impl Backends {
    pub fn new(guidance: Guidance, weights: &Weights) -> Result<Self, GpuError> {
        let gpu =
            (guidance == Guidance::Cuda).then(|| Network::tested_cuda(weights)).transpose()?;
        let (deliver, arriving) = channel::bounded(1);
        if guidance == Guidance::Auto {
            // A driver can take longer to start than most proofs take to find.
            let weights = weights.clone();
            background::spawn(DRIVER_STACK_BYTES, move || match Network::tested_cuda(&weights) {
                Ok(network) => _ = deliver.send(network),
                Err(error) if error.is_absent => log::info!("{error}"),
                Err(error) => warn_of(&error),
            });
        }
        Ok(Self { cpu: Network::cpu(weights), gpu, arriving })
    }

    /// A GPU does `meanwhile` while it computes. The CPU leaves it undone.
    pub fn logits(&mut self, graph: &Graph, meanwhile: impl FnOnce()) -> Vec<f32> {
        if let Some(mut gpu) = self.gpu.take().or_else(|| self.arriving.try_recv().ok()) {
            match gpu.logits_while(graph, meanwhile).map(<[f32]>::to_vec) {
                Ok(logits) => {
                    self.gpu = Some(gpu);
                    return logits;
                }
                Err(error) => warn_of(&error),
            }
        }
        self.cpu.logits(graph).expect("only a GPU can fail").to_vec()
    }

    pub fn name(&self) -> &'static str {
        self.gpu.as_ref().unwrap_or(&self.cpu).name()
    }
}

fn warn_of(error: &GpuError) {
    log::warn!("going on with the CPU: {error}");
}
