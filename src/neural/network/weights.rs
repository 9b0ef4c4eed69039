//! One network's parameters.

use crate::neural::graph::KINDS;
use crate::neural::simd::LANES;
use crate::neural::tensors::{FormatError, Reader};

/// An allowance for a node's adjacency lists and numbering.
const PLAN_BYTES_A_NODE: usize = 128;

/// A network's parameters, with batch normalisation fused into the linear maps.
#[derive(Clone)]
pub struct Weights {
    pub(super) blocks: usize,
    pub(super) channels: usize,
    /// By kind and channel.
    pub(super) embedding: Vec<f32>,
    /// By block, direction (incoming, then outgoing), input channel and output channel.
    pub(super) linear: Vec<f32>,
    /// By block, direction and channel.
    pub(super) bias: Vec<f32>,
    /// By channel.
    pub(super) readout: Vec<f32>,
}

impl Weights {
    pub(crate) fn tensor_names(network: &str) -> [String; 4] {
        ["embedding", "linear", "bias", "readout"].map(|part| format!("{network}.{part}"))
    }

    pub(crate) fn read(file: &Reader, network: &str) -> Result<Self, FormatError> {
        let [embedding, linear, bias, readout] = Self::tensor_names(network);
        let (blocks, channels) = (file.length(&linear, 0)?, file.length(&embedding, 1)?);
        if blocks == 0 || channels == 0 || !channels.is_multiple_of(LANES) {
            return Err(FormatError(format!(
                "`{network}` has {blocks} blocks of {channels} channels, but needs at least one \
                 block and a positive multiple of {LANES} channels"
            )));
        }
        Ok(Self {
            blocks,
            channels,
            embedding: file.floats(&embedding, &[KINDS, channels])?,
            linear: file.floats(&linear, &[blocks, 2, channels, channels])?,
            bias: file.floats(&bias, &[blocks, 2, channels])?,
            readout: file.floats(&readout, &[channels])?,
        })
    }

    pub(crate) fn channels(&self) -> usize {
        self.channels
    }

    /// What a pass takes: two rows of features, and the plan.
    pub(crate) fn bytes_a_node(&self) -> usize {
        2 * size_of::<f32>() * self.channels + PLAN_BYTES_A_NODE
    }
}

impl std::fmt::Debug for Weights {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Weights({} x {})", self.blocks, self.channels)
    }
}
