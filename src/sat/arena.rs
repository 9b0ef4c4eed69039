//! All clauses in one vector, each a header followed by its literals, so that a visit usually
//! touches one cache line.
//!
//! The words are typed as literals, which lets a clause be a slice without a cast. While the proof
//! log is on, one more word after the literals holds the clause's step.

use super::proof::StepId;
use super::{Lit, bytes_of};

const LEN: usize = 0;
/// Where the last search for a new watch ended.
const POSITION: usize = 1;
const INFO: usize = 2;
const HEADER: usize = 3;

/// The offset of a clause's header, below 2³¹. Garbage collection changes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ClauseRef(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Stays until it is true at level 0.
    Permanent,
    /// Follows from the permanent clauses and the theory, so it may be deleted.
    Learned,
    /// Stays only while it is a reason.
    Garbage,
}

/// What decides how long a clause is kept.
#[derive(Clone, Copy)]
pub struct Info {
    pub kind: Kind,
    /// The fewest decision levels that its literals were seen to span (Audemard and Simon).
    pub glue: u8,
    /// How many more reductions it survives without taking part in a conflict.
    pub grace: u8,
}

impl Info {
    pub const PERMANENT: Self = Self { kind: Kind::Permanent, glue: 0, grace: 0 };
    pub const GARBAGE: Self = Self { kind: Kind::Garbage, ..Self::PERMANENT };

    pub fn learned(glue: usize) -> Self {
        let glue = u8::try_from(glue).unwrap_or(u8::MAX);
        Self { kind: Kind::Learned, glue, ..Self::PERMANENT }.used()
    }

    fn pack(self) -> Lit {
        Lit(u32::from_le_bytes([self.kind as u8, self.glue, self.grace, 0]))
    }

    fn unpack(word: Lit) -> Self {
        let [kind, glue, grace, _] = word.0.to_le_bytes();
        let kind = match kind {
            0 => Kind::Permanent,
            1 => Kind::Learned,
            _ => Kind::Garbage,
        };
        Self { kind, glue, grace }
    }
}

#[derive(Default)]
pub struct Arena {
    words: Vec<Lit>,
    has_steps: bool,
    clauses: usize,
}

impl Arena {
    pub fn with_steps() -> Self {
        Self { has_steps: true, ..Self::default() }
    }

    /// An empty arena with room for the clauses of this one.
    pub fn successor(&self) -> Self {
        Self { words: Vec::with_capacity(self.words.len()), has_steps: self.has_steps, clauses: 0 }
    }

    /// Steps are not counted, so that the log does not change the search.
    pub fn words(&self) -> usize {
        self.words.len() - self.clauses * usize::from(self.has_steps)
    }

    pub fn clauses(&self) -> usize {
        self.clauses
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.words)
    }

    pub fn push(&mut self, lits: &[Lit], info: Info, step: StepId) -> ClauseRef {
        let start = i32::try_from(self.words.len()).expect("the clauses fit in 8 GiB");
        self.words.extend([Lit(lits.len() as u32), Lit(2), info.pack()]);
        self.words.extend_from_slice(lits);
        if self.has_steps {
            self.words.push(Lit(step.0));
        }
        self.clauses += 1;
        ClauseRef(start as u32)
    }

    pub fn lits(&self, clause: ClauseRef) -> &[Lit] {
        &self.words[clause.0 as usize + HEADER..self.end(clause)]
    }

    /// The literals, and the position at which to resume the search for a watch.
    #[inline]
    pub fn visit(&mut self, clause: ClauseRef) -> (&mut [Lit], &mut u32) {
        let (header, rest) = self.words[clause.0 as usize..].split_at_mut(HEADER);
        (&mut rest[..header[LEN].index()], &mut header[POSITION].0)
    }

    pub fn info(&self, clause: ClauseRef) -> Info {
        Info::unpack(self.words[clause.0 as usize + INFO])
    }

    pub fn set_info(&mut self, clause: ClauseRef, info: Info) {
        self.words[clause.0 as usize + INFO] = info.pack();
    }

    pub fn step(&self, clause: ClauseRef) -> StepId {
        if self.has_steps { StepId(self.words[self.end(clause)].0) } else { StepId::NONE }
    }

    /// Applies `update` to the step of every clause.
    pub fn update_steps(&mut self, mut update: impl FnMut(StepId) -> StepId) {
        debug_assert!(self.has_steps);
        let mut start = 0;
        while start < self.words.len() {
            let end = self.end(ClauseRef(start as u32));
            self.words[end] = Lit(update(StepId(self.words[end].0)).0);
            start = end + 1;
        }
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = ClauseRef> {
        let at = |start: usize| (start < self.words.len()).then_some(ClauseRef(start as u32));
        std::iter::successors(at(0), move |&it| at(self.end(it) + usize::from(self.has_steps)))
    }

    fn end(&self, clause: ClauseRef) -> usize {
        clause.0 as usize + HEADER + self.words[clause.0 as usize + LEN].index()
    }
}
