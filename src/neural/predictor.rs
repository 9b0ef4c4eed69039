//! The network that says how likely a running strategy is to succeed soon.

use super::tensors::{FormatError, Reader};

/// A view of a run has so many figures for each of so many parts of it.
pub const FIGURES: usize = 23;
pub const BUCKETS: usize = 10;
/// What is known of the strategy and its clauses before it starts.
pub const TRAITS: usize = 52;

/// The traits, and the work done.
const CONTEXT: usize = TRAITS + 1;
const INPUTS: usize = BUCKETS * FIGURES + CONTEXT;
/// The buckets that the convolution reads at once.
const WINDOW: usize = 3;
const CHANNELS: usize = 16;
const HIDDEN: usize = 32;

/// A convolution over time and one hidden layer, into which standardisation is fused.
pub struct Predictor {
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
    pub(super) const TENSORS: [&str; 10] = [
        "predictor.least",
        "predictor.most",
        "predictor.convolution.weight",
        "predictor.convolution.bias",
        "predictor.hidden.weight",
        "predictor.hidden.bias",
        "predictor.output.weight",
        "predictor.output.bias",
        "predictor.example.inputs",
        "predictor.example.outputs",
    ];

    pub(super) fn read(file: &Reader) -> Result<Self, FormatError> {
        Ok(Self {
            least: file.floats("predictor.least", &[INPUTS])?,
            most: file.floats("predictor.most", &[INPUTS])?,
            convolution: Layer::read(file, "convolution", WINDOW * FIGURES)?,
            hidden: Layer::read(file, "hidden", (BUCKETS - WINDOW + 1) * CHANNELS + CONTEXT)?,
            output: Layer::read(file, "output", HIDDEN)?,
        })
    }

    /// The proofs to expect while a strategy's work doubles, after so many reports.
    pub fn rate(
        &self,
        view: &[[f32; FIGURES]; BUCKETS],
        traits: [f32; TRAITS],
        reports: u64,
    ) -> f32 {
        let context = traits.into_iter().chain([(reports as f32).ln()]);
        self.output(view.as_flattened().iter().copied().chain(context)).exp()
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
            weights: file.floats(&format!("predictor.{name}.weight"), &[inputs, UNITS])?,
            bias: file.floats(&format!("predictor.{name}.bias"), &[UNITS])?,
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
    use crate::neural::Networks;

    /// Training saves some inputs with what the unfused network made of them.
    #[test]
    fn it_agrees_with_pytorch() {
        let file = Networks::open(Networks::BUILT_IN_FILE).unwrap();
        let inputs = file.floats("predictor.example.inputs", &[8, INPUTS]).unwrap();
        let outputs = file.floats("predictor.example.outputs", &[8]).unwrap();
        for (inputs, expected) in inputs.chunks(INPUTS).zip(outputs) {
            let found = Networks::default().predictor().output(inputs.iter().copied());
            assert!((found - expected).abs() < 1e-3, "{found}, not {expected}");
        }
    }
}
