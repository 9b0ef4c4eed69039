//! The part of a ranker that runs in a search's inner loop.

use std::ops::Index;
use std::sync::Arc;

use super::kernels::{self, dispatch};
use super::lesson::Lesson;
use super::tape::Tape;
use super::{Embeddings, Head, Survey};
use crate::neural::simd::{InstructionSet, LANES, Lanes, Portable};

/// Where a term's vector is: in the cache, or among those that last until the next score.
#[derive(Clone, Copy, Debug)]
pub struct Slot(u32);

const TEMPORARY: u32 = 1 << 31;

impl Slot {
    /// The caller numbers the cache.
    pub fn cached(number: usize) -> Self {
        Self(number as u32)
    }
}

/// A value for each slot.
#[derive(Default)]
pub struct BySlot<T>([Vec<T>; 2]);

impl<T: Clone + Default> BySlot<T> {
    pub fn set(&mut self, slot: Slot, value: T) {
        let (table, index) = (&mut self.0[(slot.0 >> 31) as usize], (slot.0 & !TEMPORARY) as usize);
        if index >= table.len() {
            table.resize(index + 1, T::default());
        }
        table[index] = value;
    }

    fn bytes(&self) -> usize {
        size_of::<T>() * (self.0[0].capacity() + self.0[1].capacity())
    }
}

impl<T> Index<Slot> for BySlot<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &T {
        &self.0[(slot.0 >> 31) as usize][(slot.0 & !TEMPORARY) as usize]
    }
}

/// A mixture of the inputs that something descends from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin(pub(super) u32);

impl Origin {
    pub const NONE: Self = Self(0);
}

/// A clause or an instance, as the scorer sees it.
#[derive(Default)]
pub struct Candidate {
    /// The positive ones, and the negative ones.
    pub literals: [Vec<Slot>; 2],
    /// Their mean counts.
    pub origins: [Origin; 2],
    /// Whatever else the search knows of it. The first should grow with its size.
    pub counts: [u16; LANES],
}

impl Default for Origin {
    fn default() -> Self {
        Self::NONE
    }
}

impl Candidate {
    /// Adds a literal, by its atom.
    pub fn push(&mut self, literal: Slot, positive: bool) {
        self.literals[usize::from(!positive)].push(literal);
    }

    /// Large ones saturate.
    pub fn set_counts(&mut self, counts: [u32; LANES]) {
        self.counts = counts.map(|it| it.min(u16::MAX.into()) as u16);
    }
}

/// Candidates are numbered in the order of their scoring.
#[derive(Clone, Copy, Debug)]
pub struct CandidateId(pub(super) u32);

/// Keeps the vectors of one search's terms and origins.
pub struct Scorer {
    /// Those of the problem.
    pub embeddings: Arc<Embeddings>,
    pub(super) instructions: InstructionSet,
    vectors: BySlot<Lanes>,
    temporaries: u32,
    /// No origin, each input, and then the blends.
    origins: Vec<Lanes>,
    tape: Option<Tape>,
}

impl Scorer {
    /// On the fastest instruction set.
    pub fn new(embeddings: Arc<Embeddings>) -> Self {
        Self {
            instructions: InstructionSet::available(LANES).next().expect("one runs anywhere"),
            vectors: BySlot::default(),
            temporaries: 0,
            origins: [&[Lanes::default()], &embeddings.input_vectors[..]].concat(),
            embeddings,
            tape: None,
        }
    }

    /// One for each instruction set that the processor has, with its name.
    pub fn every_cpu(embeddings: Arc<Embeddings>) -> impl Iterator<Item = (&'static str, Self)> {
        let scorer = move |instructions| Self { instructions, ..Self::new(embeddings.clone()) };
        InstructionSet::available(LANES).map(move |it| (it.name(), scorer(it)))
    }

    /// One that remembers everything, for a [`Lesson`].
    pub fn recording(embeddings: Arc<Embeddings>) -> Self {
        Self { tape: Some(Tape::default()), ..Self::new(embeddings) }
    }

    /// What its tables take.
    pub fn bytes(&self) -> usize {
        let origins = size_of::<Lanes>() * self.origins.capacity();
        self.vectors.bytes() + origins + self.tape.as_ref().map_or(0, Tape::bytes)
    }

    /// Computes the vector of a term whose arguments have theirs.
    pub fn define(&mut self, slot: Slot, head: Head, arguments: &[Slot]) {
        let Embeddings { ranker, head_vectors, .. } = &*self.embeddings;
        let (own, mut vector) = (&head_vectors[head.0 as usize], Lanes::default());
        let below = arguments.iter().map(|&it| &self.vectors[it]);
        dispatch!(self.instructions, |simd| vector = kernels::compose(simd, ranker, own, below));
        self.vectors.set(slot, vector);
        if let Some(tape) = &mut self.tape {
            tape.define(slot, head, arguments);
        }
    }

    /// Likewise, until the next score.
    pub fn define_temporary(&mut self, head: Head, arguments: &[Slot]) -> Slot {
        let slot = Slot(TEMPORARY | self.temporaries);
        self.temporaries += 1;
        self.define(slot, head, arguments);
        slot
    }

    /// An input that came after the survey has none.
    pub fn input(&self, index: usize) -> Origin {
        if index < self.embeddings.logits.len() { Origin(index as u32 + 1) } else { Origin::NONE }
    }

    /// The origin of a child of these.
    pub fn blend(&mut self, pair: [Origin; 2]) -> Origin {
        if pair[0] == pair[1] {
            return pair[0];
        }
        self.origins.push(kernels::mean(Portable, pair.map(|it| &self.origins[it.0 as usize])));
        self.tape.iter_mut().for_each(|tape| tape.blends.push(pair));
        Origin(self.origins.len() as u32 - 1)
    }

    /// The higher, the likelier to be in a proof. Huge weights can make it infinite or NaN.
    pub fn score(&mut self, candidate: &Candidate) -> f32 {
        let Candidate { literals: [positive, negative], origins, counts } = candidate;
        let origins = origins.map(|it| &self.origins[it.0 as usize]);
        let (vector, mut score) = (|&it: &Slot| &self.vectors[it], 0.0);
        dispatch!(self.instructions, |simd| {
            let inputs = [
                simd.store(kernels::total(simd, positive.iter().map(vector))),
                simd.store(kernels::total(simd, negative.iter().map(vector))),
                kernels::mean(simd, origins),
                kernels::squash(counts),
            ];
            score = kernels::rate(simd, &self.embeddings.ranker, &inputs);
        });
        self.temporaries = 0;
        if let Some(tape) = &mut self.tape {
            tape.note(candidate, score);
        }
        score
    }

    /// The candidate that was scored last, if it is recording.
    pub fn latest(&self) -> Option<CandidateId> {
        Some(CandidateId(self.tape.as_ref()?.entries.len().checked_sub(1)? as u32))
    }

    /// `is_used` says of each input whether the proof used it. There is no lesson unless some
    /// candidate was useful and another was not.
    pub fn lesson(
        &self,
        survey: Survey,
        is_used: &[bool],
        useful: &[CandidateId],
    ) -> Option<Lesson> {
        Lesson::new(self.tape.as_ref()?, survey, is_used, useful)
    }
}
