//! The network that says how likely a running strategy is to succeed soon.

use std::sync::LazyLock;

use super::trace::{BUCKETS, FIGURES, TRAITS, Traits, View};
use crate::neural::{FormatError, Reader};

const BUILT_IN: &[u8] = include_bytes!("../../weights/predictor.safetensors");
const FORMAT: &str = "lazycop-predictor-1";
const TENSORS: [&str; 10] = [
    "least",
    "most",
    "convolution.weight",
    "convolution.bias",
    "hidden.weight",
    "hidden.bias",
    "output.weight",
    "output.bias",
    "example.inputs",
    "example.outputs",
];

/// The traits, and the work done.
const CONTEXT: usize = TRAITS + 1;
const INPUTS: usize = BUCKETS * FIGURES + CONTEXT;
/// The buckets that the convolution reads at once.
const WINDOW: usize = 3;
const CHANNELS: usize = 16;
const HIDDEN: usize = 32;

/// Work is shared in proportion to scores, so these bound how far a mistake can go.
const LEAST_SCORE: f32 = 0.005;
const MOST_SCORE: f32 = 1.0;
/// For an engine that was not in the training data: what a new strategy is taken to have.
pub const SCORE_OF_UNSEEN: f32 = 0.04;

static PREDICTOR: LazyLock<Predictor> =
    LazyLock::new(|| Predictor::read(BUILT_IN).expect("the built-in predictor is whole"));

/// The proofs to expect while the strategy's work doubles.
pub fn score(view: &View, traits: &Traits, reports: u64) -> f32 {
    let context = traits.iter().map(|it| it.1).chain([(reports as f32).ln()]);
    let inputs = view.as_flattened().iter().copied().chain(context);
    PREDICTOR.output(inputs).exp().clamp(LEAST_SCORE, MOST_SCORE)
}

/// A convolution over time and one hidden layer, into which standardisation is fused.
struct Predictor {
    /// Each input's range in training. Longer runs go beyond it.
    least: Vec<f32>,
    most: Vec<f32>,
    convolution: Layer<CHANNELS>,
    hidden: Layer<HIDDEN>,
    output: Layer<1>,
}

struct Layer<const UNITS: usize> {
    /// By input and unit.
    weights: Vec<f32>,
    bias: Vec<f32>,
}

impl Predictor {
    fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let file = Reader::open(bytes, FORMAT, &TENSORS)?;
        Ok(Self {
            least: file.floats("least", &[INPUTS])?,
            most: file.floats("most", &[INPUTS])?,
            convolution: Layer::read(&file, "convolution", WINDOW * FIGURES)?,
            hidden: Layer::read(&file, "hidden", (BUCKETS - WINDOW + 1) * CHANNELS + CONTEXT)?,
            output: Layer::read(&file, "output", HIDDEN)?,
        })
    }

    fn output(&self, inputs: impl Iterator<Item = f32>) -> f32 {
        let clamp = |(index, input): (usize, f32)| input.clamp(self.least[index], self.most[index]);
        let inputs: Vec<_> = inputs.enumerate().map(clamp).collect();
        let (view, context) = inputs.split_at(BUCKETS * FIGURES);
        let windows = view.windows(WINDOW * FIGURES).step_by(FIGURES);
        let channels = windows.flat_map(|it| self.convolution.apply(it.iter().copied()).map(relu));
        let hidden = self.hidden.apply(channels.chain(context.iter().copied()));
        self.output.apply(hidden.into_iter().map(relu))[0]
    }
}

impl<const UNITS: usize> Layer<UNITS> {
    fn read(file: &Reader, name: &str, inputs: usize) -> Result<Self, FormatError> {
        Ok(Self {
            weights: file.floats(&format!("{name}.weight"), &[inputs, UNITS])?,
            bias: file.floats(&format!("{name}.bias"), &[UNITS])?,
        })
    }

    fn apply(&self, inputs: impl Iterator<Item = f32>) -> [f32; UNITS] {
        let mut units = std::array::from_fn(|unit| self.bias[unit]);
        for (input, row) in inputs.zip(self.weights.as_chunks::<UNITS>().0) {
            units.iter_mut().zip(row).for_each(|(unit, weight)| *unit += input * weight);
        }
        units
    }
}

fn relu(value: f32) -> f32 {
    value.max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Training saves some inputs with what the unfused network made of them.
    #[test]
    fn it_agrees_with_pytorch() {
        let file = Reader::open(BUILT_IN, FORMAT, &TENSORS).unwrap();
        let inputs = file.floats("example.inputs", &[8, INPUTS]).unwrap();
        let outputs = file.floats("example.outputs", &[8]).unwrap();
        for (inputs, expected) in inputs.chunks(INPUTS).zip(outputs) {
            let found = PREDICTOR.output(inputs.iter().copied());
            assert!((found - expected).abs() < 1e-3, "{found}, not {expected}");
        }
    }
}
