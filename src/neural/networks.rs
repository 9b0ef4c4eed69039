//! The three networks, and the file that holds them. See `docs/network.md`.

use std::sync::{Arc, LazyLock};

use super::network::Weights;
use super::tensors::{FormatError, Reader};

const FORMAT: &str = "lazycop-weights-1";

/// What a network judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// The actions of one tableau.
    Policy,
    /// The actions of any tableau, from the clauses alone.
    Steps,
    /// Which clauses a proof will use.
    Premises,
}

impl Task {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Policy, Self::Steps, Self::Premises];

    /// That of its tensors, and of its folder of examples.
    pub fn name(self) -> &'static str {
        match self {
            Self::Policy => "policy",
            Self::Steps => "steps",
            Self::Premises => "premises",
        }
    }
}

/// Why a weights file was refused.
#[derive(Debug, thiserror::Error)]
#[error("not usable as weights: {0}")]
pub struct WeightsError(#[from] FormatError);

/// Most problems are over before any network is needed.
static BUILT_IN: LazyLock<Arc<[Weights]>> = LazyLock::new(|| {
    read(include_bytes!("../../weights/model.safetensors"))
        .expect("the built-in weights are tested")
});

/// A network for each [`Task`]. The default ones are compiled in.
#[derive(Clone, Default)]
pub struct Networks(Option<Arc<[Weights]>>);

fn read(bytes: &[u8]) -> Result<Arc<[Weights]>, FormatError> {
    let names = Task::ALL.map(|task| Weights::tensor_names(task.name()));
    let names: Vec<&str> = names.as_flattened().iter().map(String::as_str).collect();
    let file = Reader::open(bytes, FORMAT, &names)?;
    Task::ALL.into_iter().map(|task| Weights::read(&file, task.name())).collect()
}

impl Networks {
    /// Reads a file that the training package exported.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        Ok(Self(Some(read(bytes)?)))
    }

    /// The parameters of one network.
    pub fn weights(&self, task: Task) -> &Weights {
        &self.0.as_ref().unwrap_or_else(|| &BUILT_IN)[task as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::graph::KINDS;
    use crate::neural::tensors::{Tensor, write};

    fn filled(shape: &[usize], value: f32) -> Tensor {
        Tensor::floats(shape, &vec![value; shape.iter().product()])
    }

    fn tensors(blocks: usize, channels: usize) -> Vec<(String, Tensor)> {
        let network = |task: Task| {
            let shapes = [
                &[KINDS, channels][..],
                &[blocks, 2, channels, channels],
                &[blocks, 2, channels],
                &[channels],
            ];
            Weights::tensor_names(task.name()).into_iter().zip(shapes.map(|it| filled(it, 1.0)))
        };
        Task::ALL.into_iter().flat_map(network).collect()
    }

    #[track_caller]
    fn assert_refused(bytes: &[u8], cause: &str) {
        let message = Networks::from_bytes(bytes).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }

    #[test]
    fn the_file_gives_the_shape() {
        let model = Networks::from_bytes(&write(FORMAT, &tensors(3, 48))).unwrap();
        assert_eq!(format!("{:?}", model.weights(Task::Steps)), "Weights(3 x 48)");
    }

    #[test]
    fn damaged_and_foreign_files_are_refused() {
        let whole = write(FORMAT, &tensors(1, 16));
        for length in [0, 7, 40, whole.len() - 1] {
            assert_refused(&whole[..length], "not a whole safetensors file");
        }
        assert_refused(b"fof(a, axiom, p).", "not a whole safetensors file");
        assert_refused(&write("lazycop-weights-2", &tensors(1, 16)), "is \"lazycop-weights-2\"");
        assert_refused(&crate::neural::Examples::default().to_bytes(), "is \"lazycop-examples-1\"");
    }

    #[test]
    fn mismatched_tensors_are_named() {
        for (blocks, channels) in [(0, 16), (1, 0), (1, 24)] {
            assert_refused(&write(FORMAT, &tensors(blocks, channels)), "multiple of 16");
        }
        assert_refused(&write(FORMAT, &tensors(1, 16)[..11]), "\"premises.readout\" is missing");
        for (name, tensor, cause) in [
            ("steps.embedding", filled(&[18, 16], 0.0), "has shape [18, 16], not [32, 16]"),
            ("steps.embedding", filled(&[16], 0.0), "has too few axes"),
            ("policy.bias", filled(&[2, 2, 16], 0.0), "has shape"),
            ("policy.bias", filled(&[1, 2, 16], f32::NAN), "holds NaN"),
            ("policy.readout", filled(&[16], f32::INFINITY), "holds inf"),
            ("policy.readout", Tensor::integers(&[16], &[0; 16]), "is U8, not F32"),
            ("gamma", filled(&[16], 0.0), "is not part"),
        ] {
            let mut tensors = tensors(1, 16);
            tensors.retain(|(other, _)| other != name);
            tensors.push((name.into(), tensor));
            assert_refused(&write(FORMAT, &tensors), &format!("{name:?} {cause}"));
        }
    }
}
