//! Everything that a scorer has been asked.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::Head;
use super::scorer::{BySlot, Candidate, Origin, Slot};
use crate::neural::simd::LANES;

#[derive(Default)]
pub struct Tape {
    /// Each follows its arguments.
    pub terms: Vec<Term>,
    pub entries: Vec<Entry>,
    /// The origins beyond the inputs.
    pub blends: Vec<[Origin; 2]>,
    /// Runs of numbers of terms.
    members: Vec<u32>,
    numbers: BySlot<u32>,
}

pub struct Term {
    pub head: Head,
    pub arguments: Range<u32>,
    pub height: u32,
    /// The same for equal terms.
    pub digest: u64,
}

pub struct Entry {
    pub literals: [Range<u32>; 2],
    pub origins: [Origin; 2],
    pub counts: [u16; LANES],
    pub score: f32,
}

impl Tape {
    pub fn bytes(&self) -> usize {
        size_of::<Term>() * self.terms.capacity()
            + size_of::<Entry>() * self.entries.capacity()
            + size_of::<u32>() * self.members.capacity()
    }

    pub fn define(&mut self, slot: Slot, head: Head, arguments: &[Slot]) {
        let (arguments, mut height, mut digest) = (self.run(arguments), 0, u64::from(head.0) + 1);
        for argument in self.terms_of(&arguments) {
            height = height.max(argument.height + 1);
            digest = FxBuildHasher.hash_one((digest, argument.digest));
        }
        self.numbers.set(slot, self.terms.len() as u32);
        self.terms.push(Term { head, arguments, height, digest });
    }

    pub fn note(&mut self, &Candidate { ref literals, origins, counts }: &Candidate, score: f32) {
        let literals = literals.each_ref().map(|it| self.run(it));
        self.entries.push(Entry { literals, origins, counts, score });
    }

    fn run(&mut self, slots: &[Slot]) -> Range<u32> {
        let first = self.members.len() as u32;
        self.members.extend(slots.iter().map(|&it| self.numbers[it]));
        first..self.members.len() as u32
    }

    pub fn members(&self, run: &Range<u32>) -> &[u32] {
        &self.members[run.start as usize..run.end as usize]
    }

    pub fn terms_of(&self, run: &Range<u32>) -> impl Iterator<Item = &Term> {
        self.members(run).iter().map(|&it| &self.terms[it as usize])
    }

    /// The same for candidates with the same literals.
    pub fn digest(&self, entry: &Entry) -> [u64; 2] {
        let mix = |it: &Term| FxBuildHasher.hash_one(it.digest);
        entry.literals.each_ref().map(|it| self.terms_of(it).map(mix).fold(0, u64::wrapping_add))
    }

    pub fn height(&self, entry: &Entry) -> u32 {
        entry
            .literals
            .iter()
            .flat_map(|it| self.terms_of(it))
            .map(|it| it.height)
            .max()
            .unwrap_or(0)
    }
}
