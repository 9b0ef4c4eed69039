//! What one search has to teach a ranker, and the file that holds it. See `docs/ranking.md`.

use std::collections::BTreeMap;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::scorer::{CandidateId, Origin};
use super::tape::{Entry, Tape};
use crate::neural::simd::LANES;
use crate::neural::tensors::{self, Tensor};

const FORMAT: &str = "lazycop-lesson-1";
const MOST_USEFUL: usize = 96;
/// The useless candidates that scored best are all kept, and the `n`th beyond them with a chance of
/// `RIVALS / n`.
const RIVALS: f32 = 40.0;
/// Training takes a step for each level of the highest term.
const MAX_HEIGHT: u32 = 14;
/// A lesser share in an origin is left out.
const LEAST_SHARE: f32 = 1.0 / 1024.0;

/// The tensors of a sample of a search's candidates.
pub struct Lesson(Vec<(&'static str, Tensor)>);

struct Sample<'a> {
    entry: &'a Entry,
    is_useful: bool,
    /// How many candidates it stands for.
    weight: f32,
}

impl Lesson {
    pub(super) fn new(
        tape: &Tape,
        Survey { graph, inputs, .. }: Survey,
        is_used: &[bool],
        useful: &[CandidateId],
    ) -> Option<Self> {
        let samples = sample(tape, useful)?;
        let (mut terms, mut literals, mut signs) = (Terms::default(), Vec::new(), Vec::new());
        for run in samples.iter().flat_map(|it| &it.entry.literals) {
            signs.push(run.len() as u32);
            literals.extend(tape.members(run).iter().map(|&it| terms.add(tape, it)));
        }
        let mixtures =
            Vec::from_iter(samples.iter().map(|it| mixture(tape, inputs, it.entry.origins)));
        let (ancestors, shares): (Vec<_>, Vec<_>) = mixtures.iter().flatten().copied().unzip();

        let list = |values: &[u32]| Tensor::integers(&[values.len()], values);
        let table =
            |width, values: &[u32]| Tensor::integers(&[values.len() / width, width], values);
        let floats = |values: &[f32]| Tensor::floats(&[values.len()], values);
        let counts = samples.iter().flat_map(|it| it.entry.counts).map(u32::from);
        Some(Self(vec![
            ("kinds", list(&Vec::from_iter(graph.kinds.iter().map(|&it| it.into())))),
            ("edges", table(2, graph.edges.as_flattened())),
            ("actions", list(&graph.actions)),
            ("used", list(&Vec::from_iter(is_used[..inputs].iter().map(|&it| it.into())))),
            ("terms", table(3, terms.rows.as_flattened())),
            ("arguments", list(&terms.arguments)),
            ("signs", table(2, &signs)),
            ("literals", list(&literals)),
            ("counts", table(LANES, &Vec::from_iter(counts))),
            ("breadths", list(&Vec::from_iter(mixtures.iter().map(|it| it.len() as u32)))),
            ("ancestors", list(&ancestors)),
            ("shares", floats(&shares)),
            ("useful", list(&Vec::from_iter(samples.iter().map(|it| it.is_useful.into())))),
            ("weights", floats(&Vec::from_iter(samples.iter().map(|it| it.weight)))),
            ("scores", floats(&Vec::from_iter(samples.iter().map(|it| it.entry.score)))),
        ]))
    }

    /// As a safetensors file.
    pub fn to_bytes(&self) -> Vec<u8> {
        tensors::write(FORMAT, &self.0)
    }
}

/// Another way to the same literals is no rival of a useful candidate.
fn sample<'a>(tape: &'a Tape, useful: &[CandidateId]) -> Option<Vec<Sample<'a>>> {
    let (mut rng, mut digests) = (Rng::with_seed(0), FxHashSet::default());
    let is_low = |it: &&Entry| tape.height(it) <= MAX_HEIGHT;
    let useful = useful.iter().map(|it| &tape.entries[it.0 as usize]);
    let mut useful =
        Vec::from_iter(useful.filter(is_low).filter(|it| digests.insert(tape.digest(it))));
    let rivals =
        tape.entries.iter().filter(is_low).filter(|it| !digests.contains(&tape.digest(it)));
    let mut rivals = Vec::from_iter(rivals);
    if useful.is_empty() || rivals.is_empty() {
        return None;
    }
    rng.shuffle(&mut useful);
    rivals.sort_by(|a, b| b.score.total_cmp(&a.score));
    let useful = useful.into_iter().take(MOST_USEFUL);
    let mut samples =
        Vec::from_iter(useful.map(|entry| Sample { entry, is_useful: true, weight: 1.0 }));
    for (place, entry) in rivals.into_iter().enumerate() {
        let weight = (place as f32 / RIVALS).max(1.0);
        samples.extend((rng.f32() * weight < 1.0).then_some(Sample {
            entry,
            is_useful: false,
            weight,
        }));
    }
    Some(samples)
}

/// The inputs in the mean of two origins, each with its share.
fn mixture(tape: &Tape, inputs: usize, origins: [Origin; 2]) -> Vec<(u32, f32)> {
    let (mut pending, mut shares) = (BTreeMap::<u32, f32>::new(), Vec::new());
    origins.iter().for_each(|it| *pending.entry(it.0).or_default() += 0.5);
    // A blend is later than its parts, so it has its whole share when its turn comes.
    while let Some((origin @ 1.., share)) = pending.pop_last() {
        match (origin as usize).checked_sub(inputs + 1) {
            _ if share < LEAST_SHARE => {}
            Some(blend) => tape.blends[blend]
                .iter()
                .for_each(|it| *pending.entry(it.0).or_default() += share / 2.0),
            None => shares.push((origin - 1, share)),
        }
    }
    shares
}

/// The terms of the sample, once each.
#[derive(Default)]
struct Terms {
    /// Head, arity and height.
    rows: Vec<[u32; 3]>,
    arguments: Vec<u32>,
    numbers: FxHashMap<u64, u32>,
}

impl Terms {
    fn add(&mut self, tape: &Tape, term: u32) -> u32 {
        let term = &tape.terms[term as usize];
        if let Some(&number) = self.numbers.get(&term.digest) {
            return number;
        }
        let arguments =
            Vec::from_iter(tape.members(&term.arguments).iter().map(|&it| self.add(tape, it)));
        let number = self.rows.len() as u32;
        self.rows.push([term.head.0, arguments.len() as u32, term.height]);
        self.arguments.extend(arguments);
        self.numbers.insert(term.digest, number);
        number
    }
}
