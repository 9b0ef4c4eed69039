//! The network that says how likely a running strategy is to succeed soon.

use std::sync::LazyLock;

use super::trace::{BUCKETS, FIGURES, TRAITS, Traits, View};
use crate::guidance::{FormatError, Reader};

const BUILT_IN: &[u8] = include_bytes!("../../weights/predictor.safetensors");
const FORMAT: &str = "lazycop-predictor-1";
const TENSORS: [&str; 8] = [
    "least",
    "most",
    "hidden.weight",
    "hidden.bias",
    "output.weight",
    "output.bias",
    "example.inputs",
    "example.outputs",
];

const INPUTS: usize = BUCKETS * FIGURES + TRAITS + 1;
const HIDDEN: usize = 32;

/// Work is shared in proportion to scores, so these bound how far a mistake can go.
const LEAST_SCORE: f32 = 0.005;
const MOST_SCORE: f32 = 1.0;

static PREDICTOR: LazyLock<Predictor> =
    LazyLock::new(|| Predictor::read(BUILT_IN).expect("the built-in predictor is whole"));

/// The proofs to expect while the strategy's work doubles.
pub fn score(view: &View, traits: &Traits, reports: u64) -> f32 {
    let context = traits.iter().map(|it| it.1).chain([(reports as f32).ln()]);
    let inputs = view.as_flattened().iter().copied().chain(context);
    PREDICTOR.output(inputs).exp().clamp(LEAST_SCORE, MOST_SCORE)
}

/// One hidden layer, into which standardisation is fused.
struct Predictor {
    /// Each input's range in training. Longer runs go beyond it.
    least: Vec<f32>,
    most: Vec<f32>,
    /// By input and hidden unit.
    hidden: Vec<f32>,
    hidden_bias: Vec<f32>,
    output: Vec<f32>,
    output_bias: f32,
}

impl Predictor {
    fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let file = Reader::open(bytes, FORMAT, &TENSORS)?;
        Ok(Self {
            least: file.floats("least", &[INPUTS])?,
            most: file.floats("most", &[INPUTS])?,
            hidden: file.floats("hidden.weight", &[INPUTS, HIDDEN])?,
            hidden_bias: file.floats("hidden.bias", &[HIDDEN])?,
            output: file.floats("output.weight", &[HIDDEN])?,
            output_bias: file.floats("output.bias", &[1])?[0],
        })
    }

    fn output(&self, inputs: impl Iterator<Item = f32>) -> f32 {
        let mut units: [f32; HIDDEN] = std::array::from_fn(|unit| self.hidden_bias[unit]);
        let rows = self.hidden.as_chunks::<HIDDEN>().0;
        for (index, (input, row)) in inputs.zip(rows).enumerate() {
            let input = input.clamp(self.least[index], self.most[index]);
            units.iter_mut().zip(row).for_each(|(unit, weight)| *unit += input * weight);
        }
        let products = units.iter().zip(&self.output).map(|(unit, weight)| unit.max(0.0) * weight);
        self.output_bias + products.sum::<f32>()
    }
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
