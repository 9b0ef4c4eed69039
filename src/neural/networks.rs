//! The networks, and the file that holds them. See `docs/network.md`.

use std::sync::{Arc, LazyLock};

use super::network::Weights;
use super::predictor::Predictor;
use super::ranker::Ranker;
use super::tensors::{FormatError, Reader};

/// The first has the networks of the tableaux and of the premises. The second may have any.
const FORMATS: [&str; 2] = ["lazycop-weights-1", "lazycop-weights-2"];

/// What a network judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// The actions of one tableau.
    Policy,
    /// The actions of any tableau, from the clauses alone.
    Steps,
    /// Which clauses a proof will use.
    Premises,
    /// Which clause saturation should select.
    Clauses,
    /// Which instances to give to the solver.
    Instances,
}

impl Task {
    /// All of them.
    pub const ALL: [Self; 5] =
        [Self::Policy, Self::Steps, Self::Premises, Self::Clauses, Self::Instances];

    pub(crate) const RANKERS: [Self; 2] = [Self::Clauses, Self::Instances];

    /// That of its tensors, and of its folder of examples.
    pub fn name(self) -> &'static str {
        match self {
            Self::Policy => "policy",
            Self::Steps => "steps",
            Self::Premises => "premises",
            Self::Clauses => "clauses",
            Self::Instances => "instances",
        }
    }

    fn has_ranker(self) -> bool {
        Self::RANKERS.contains(&self)
    }

    fn tensor_names(self) -> Vec<String> {
        let of_ranker = self.has_ranker().then(|| Ranker::tensor_names(self.name()));
        Weights::tensor_names(self.name())
            .into_iter()
            .chain(of_ranker.into_iter().flatten())
            .collect()
    }
}

/// Why a weights file was refused.
#[derive(Debug, thiserror::Error)]
#[error("not usable as weights: {0}")]
pub struct WeightsError(#[from] FormatError);

/// Most problems are over before any network is needed.
static BUILT_IN: LazyLock<Networks> = LazyLock::new(|| {
    Networks::from_bytes(Networks::BUILT_IN_FILE).expect("the built-in weights are tested")
});

/// The networks that guide the searches and share out their time. The default ones are compiled in.
#[derive(Clone, Default)]
pub struct Networks {
    by_task: [Option<Arc<Parameters>>; Task::ALL.len()],
    predictor: Option<Arc<Predictor>>,
}

struct Parameters {
    weights: Weights,
    ranker: Option<Arc<Ranker>>,
}

impl Networks {
    pub(crate) const BUILT_IN_FILE: &[u8] = include_bytes!("../../weights/model.safetensors");

    /// Reads a file that the training package exported. The built-in networks stand in for any
    /// that it lacks.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (file, mut networks) = (Self::open(bytes)?, Self::default());
        for task in Task::ALL {
            if task.tensor_names().iter().any(|name| file.has(name)) {
                let weights = Weights::read(&file, task.name())?;
                let ranker = || Ranker::read(&file, task.name(), weights.channels()).map(Arc::new);
                let ranker = task.has_ranker().then(ranker).transpose()?;
                networks.by_task[task as usize] = Some(Arc::new(Parameters { weights, ranker }));
            }
        }
        if Predictor::TENSORS.iter().any(|name| file.has(name)) {
            networks.predictor = Some(Arc::new(Predictor::read(&file)?));
        }
        Ok(networks)
    }

    pub(super) fn open(bytes: &[u8]) -> Result<Reader<'_>, FormatError> {
        let names = Task::ALL.map(Task::tensor_names);
        let known = names.iter().flatten().map(String::as_str).chain(Predictor::TENSORS);
        Reader::open_any(bytes, &FORMATS, &Vec::from_iter(known))
    }

    pub(crate) fn predictor(&self) -> &Predictor {
        let own = self.predictor.as_deref();
        own.or_else(|| BUILT_IN.predictor.as_deref()).expect("every network is built in")
    }

    #[doc(hidden)]
    pub fn weights(&self, task: Task) -> &Weights {
        &self.parameters(task).weights
    }

    pub(super) fn ranker(&self, task: Task) -> &Arc<Ranker> {
        self.parameters(task).ranker.as_ref().expect("the task has a ranker")
    }

    fn parameters(&self, task: Task) -> &Parameters {
        let own = self.by_task[task as usize].as_deref();
        own.or_else(|| BUILT_IN.by_task[task as usize].as_deref())
            .expect("every network is built in")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::graph::KINDS;
    use crate::neural::tensors::{Tensor, write};

    const FORMAT: &str = FORMATS[0];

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
        Task::ALL.into_iter().take(3).flat_map(network).collect()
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
    fn the_built_in_networks_stand_in_for_those_that_a_file_lacks() {
        let model = Networks::from_bytes(&write(FORMATS[1], &tensors(3, 48)[4..8])).unwrap();
        for task in Task::ALL {
            let is_built_in = std::ptr::eq(model.weights(task), BUILT_IN.weights(task));
            assert_eq!(is_built_in, task != Task::Steps);
        }
        assert!(std::ptr::eq(model.predictor(), BUILT_IN.predictor()));
    }

    #[test]
    fn damaged_and_foreign_files_are_refused() {
        let whole = write(FORMAT, &tensors(1, 16));
        for length in [0, 7, 40, whole.len() - 1] {
            assert_refused(&whole[..length], "not a whole safetensors file");
        }
        assert_refused(b"fof(a, axiom, p).", "not a whole safetensors file");
        assert_refused(&write("lazycop-weights-3", &tensors(1, 16)), "is \"lazycop-weights-3\"");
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
