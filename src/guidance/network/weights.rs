//! The network's parameters, and the file that holds them. See `docs/network.md`.

use crate::guidance::graph::Kind;
use crate::guidance::tensors::{FormatError, Reader};

const FORMAT: &str = "lazycop-policy-1";

/// The number of channels is a multiple of this, so that no back end handles part of a vector.
pub const LANES: usize = 16;

/// Why a weights file was refused.
#[derive(Debug, thiserror::Error)]
#[error("not usable as weights: {0}")]
pub struct WeightsError(#[from] FormatError);

/// A policy network's parameters, with batch normalisation fused into the linear maps.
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
    /// The policy that is compiled in.
    pub fn built_in() -> Self {
        Self::from_bytes(include_bytes!("../../../weights/policy.safetensors"))
            .expect("the built-in weights are tested")
    }

    /// Reads a file that the training package exported.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let file = Reader::open(bytes, FORMAT, &["embedding", "linear", "bias", "readout"])?;
        let (blocks, channels) = (file.length("linear", 0)?, file.length("embedding", 1)?);
        if blocks == 0 || channels == 0 || !channels.is_multiple_of(LANES) {
            return Err(WeightsError(FormatError(format!(
                "it has {blocks} blocks of {channels} channels, but needs at least one block \
                 and a positive multiple of {LANES} channels"
            ))));
        }
        Ok(Self {
            blocks,
            channels,
            embedding: file.floats("embedding", &[Kind::COUNT, channels])?,
            linear: file.floats("linear", &[blocks, 2, channels, channels])?,
            bias: file.floats("bias", &[blocks, 2, channels])?,
            readout: file.floats("readout", &[channels])?,
        })
    }
}

impl std::fmt::Debug for Weights {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Weights({} x {})", self.blocks, self.channels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guidance::tensors::{Tensor, write};

    fn filled(shape: &[usize], value: f32) -> Tensor {
        Tensor::floats(shape, &vec![value; shape.iter().product()])
    }

    fn tensors(blocks: usize, channels: usize) -> Vec<(&'static str, Tensor)> {
        vec![
            ("embedding", filled(&[Kind::COUNT, channels], 1.0)),
            ("linear", filled(&[blocks, 2, channels, channels], 2.0)),
            ("bias", filled(&[blocks, 2, channels], 3.0)),
            ("readout", filled(&[channels], 4.0)),
        ]
    }

    #[track_caller]
    fn assert_refused(bytes: &[u8], cause: &str) {
        let message = Weights::from_bytes(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }

    #[test]
    fn the_file_gives_the_shape() {
        let shape = |weights: Weights| (weights.blocks, weights.channels);
        assert_eq!(shape(Weights::built_in()), (24, 64));
        assert_eq!(shape(Weights::from_bytes(&write(FORMAT, &tensors(3, 48))).unwrap()), (3, 48));
    }

    #[test]
    fn damaged_and_foreign_files_are_refused() {
        let whole = write(FORMAT, &tensors(1, 16));
        for length in [0, 7, 40, whole.len() - 1] {
            assert_refused(&whole[..length], "not a whole safetensors file");
        }
        assert_refused(b"fof(a, axiom, p).", "not a whole safetensors file");
        assert_refused(&write("lazycop-policy-2", &tensors(1, 16)), "is \"lazycop-policy-2\"");
        assert_refused(&crate::guidance::examples::to_bytes(&[]), "is \"lazycop-examples-1\"");
    }

    #[test]
    fn mismatched_tensors_are_named() {
        for (blocks, channels) in [(0, 16), (1, 0), (1, 24)] {
            assert_refused(&write(FORMAT, &tensors(blocks, channels)), "multiple of 16");
        }
        assert_refused(&write(FORMAT, &tensors(1, 16)[..3]), "\"readout\" is missing");
        for (name, tensor, cause) in [
            ("embedding", filled(&[18, 16], 0.0), "\"embedding\" has shape [18, 16], not [19, 16]"),
            ("embedding", filled(&[16], 0.0), "\"embedding\" has too few axes"),
            ("bias", filled(&[2, 2, 16], 0.0), "\"bias\" has shape"),
            ("bias", filled(&[1, 2, 16], f32::NAN), "\"bias\" holds NaN"),
            ("readout", filled(&[16], f32::INFINITY), "\"readout\" holds inf"),
            ("readout", Tensor::integers(&[16], &[0; 16]), "\"readout\" is U8, not F32"),
            ("gamma", filled(&[16], 0.0), "\"gamma\" is not part"),
        ] {
            let mut tensors = tensors(1, 16);
            tensors.retain(|&(other, _)| other != name);
            tensors.push((name, tensor));
            assert_refused(&write(FORMAT, &tensors), cause);
        }
    }
}
