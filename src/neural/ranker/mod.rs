//! Ranks the things that a search makes, after Suda's "Efficient neural clause-selection
//! reinforcement". A graph network embeds the problem's symbols and inputs once. A small scorer then
//! composes vectors for terms, and rates each candidate. See `docs/ranking.md`.

mod kernels;
mod lesson;
mod scorer;
mod tape;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use lesson::Lesson;
pub use scorer::{Candidate, CandidateId, Origin, Scorer, Slot};

use super::graph::Graph;
use super::network::Pass;
use super::simd::{LANES, Lanes, aligned};
use super::tensors::{FormatError, Reader};

/// The hidden layer's width, in vectors.
const HIDDEN: usize = 2;
/// It reads the positive literals, the negative ones, the origin and the counts.
const INPUTS: usize = 4;

/// The first row of a term's vector: a number in the table of heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head(u32);

impl Head {
    /// So many variables have a vector each. The last serves all others too.
    pub const VARIABLES: usize = 6;
    /// For an equation, whose arguments are its sides.
    pub const EQUALITY: Self = Self(6);
    /// For a symbol that the graph lacked.
    pub const OTHER: Self = Self(7);
    const FIXED: usize = 8;

    /// By its number in its clause.
    pub fn variable(index: usize) -> Self {
        Self(index.min(Self::VARIABLES - 1) as u32)
    }
}

/// The parameters that follow the graph network's. A matrix is by input, and ends with its bias.
pub struct Ranker {
    symbols: Vec<Lanes>,
    origins: Vec<Lanes>,
    fixed: Vec<Lanes>,
    /// For the first argument, and for the mean of the others. The head stands in for a bias.
    compose: Box<[[Lanes; LANES]; 2]>,
    hidden: Box<[[[Lanes; HIDDEN]; LANES]; INPUTS]>,
    bias: [Lanes; HIDDEN],
    output: [Lanes; HIDDEN],
}

impl Ranker {
    pub fn tensor_names(network: &str) -> [String; 6] {
        let parts = ["symbols", "origins", "fixed", "compose", "hidden", "output"];
        parts.map(|part| format!("{network}.{part}"))
    }

    pub fn read(file: &Reader, network: &str, channels: usize) -> Result<Self, FormatError> {
        use std::array::from_fn;
        let [symbols, origins, fixed, compose, hidden, output] = Self::tensor_names(network);
        let read = |name, shape: &[usize]| file.floats(name, shape).map(|it| aligned(&it));
        let compose = read(&compose, &[2 * LANES, LANES])?;
        let hidden = read(&hidden, &[INPUTS * LANES + 1, HIDDEN * LANES])?;
        let (hidden, output) = (hidden.as_chunks().0, read(&output, &[HIDDEN * LANES])?);
        Ok(Self {
            symbols: read(&symbols, &[channels + 1, LANES])?,
            origins: read(&origins, &[channels + 1, LANES])?,
            fixed: read(&fixed, &[Head::FIXED, LANES])?,
            compose: Box::new(from_fn(|part| from_fn(|lane| compose[part * LANES + lane]))),
            hidden: Box::new(from_fn(|part| from_fn(|lane| hidden[part * LANES + lane]))),
            bias: hidden[INPUTS * LANES],
            output: from_fn(|it| output[it]),
        })
    }
}

/// A problem as a ranker reads it.
pub struct Survey {
    /// Its actions are the inputs, and then the symbols.
    pub graph: Graph,
    /// How many there are.
    pub inputs: usize,
    /// By the caller's number for a symbol.
    heads: Vec<Head>,
}

impl Survey {
    /// From the nodes of the inputs, and that of each symbol that occurs.
    pub fn new(graph: Graph, mut inputs: Vec<u32>, symbols: &[Option<u32>]) -> Self {
        let count = inputs.len();
        let mut head = |node| {
            inputs.push(node);
            Head((Head::FIXED + inputs.len() - count - 1) as u32)
        };
        let heads = symbols.iter().map(|it| it.map_or(Head::OTHER, &mut head)).collect();
        Self { graph: Graph { actions: inputs, ..graph }, inputs: count, heads }
    }
}

/// What the graph network has made of one problem. Any number of searches may share it.
pub struct Embeddings {
    ranker: Arc<Ranker>,
    heads: Vec<Head>,
    head_vectors: Vec<Lanes>,
    input_vectors: Vec<Lanes>,
    /// For each input, the log-odds that a proof uses it.
    pub logits: Vec<f32>,
}

impl Embeddings {
    pub(super) fn new(ranker: Arc<Ranker>, survey: &Survey, pass: &Pass) -> Self {
        let project = |action, matrix| kernels::project(pass.features(action), matrix);
        let symbols = survey.inputs..survey.graph.actions.len();
        let symbols = symbols.map(|it| project(it, &ranker.symbols));
        Self {
            heads: survey.heads.clone(),
            head_vectors: ranker.fixed.iter().copied().chain(symbols).collect(),
            input_vectors: (0..survey.inputs).map(|it| project(it, &ranker.origins)).collect(),
            logits: pass.logits[..survey.inputs].to_vec(),
            ranker,
        }
    }

    pub fn head(&self, symbol: usize) -> Head {
        self.heads.get(symbol).copied().unwrap_or(Head::OTHER)
    }
}
