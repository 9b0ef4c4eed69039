//! The open part of a tableau: a stack of frames, each a list of literals still to be refuted.
//!
//! The first literal of the top frame is the goal, and the first literals of the others are its
//! path. Closing a literal folds it up: its complement becomes a lemma in its *home*, the lowest
//! frame in which every assumption of its refutation still holds.

use super::terms::{Term, Variable};
use crate::logic::Symbol;

#[derive(Clone, Copy, Debug)]
pub struct Literal {
    pub atom: Term,
    /// The head of `atom`. Each sort has an equality symbol of its own.
    pub predicate: Symbol,
    pub positive: bool,
    pub is_equality: bool,
}

impl Literal {
    pub fn shifted(self, offset: Variable) -> Self {
        Self { atom: self.atom.shifted(offset), ..self }
    }

    pub fn negated(self) -> Self {
        Self { positive: !self.positive, ..self }
    }

    pub fn is_equation(self) -> bool {
        self.is_equality && self.positive
    }

    pub fn is_disequation(self) -> bool {
        self.is_equality && !self.positive
    }

    pub fn opposes(self, other: Self) -> bool {
        self.predicate == other.predicate && self.positive != other.positive
    }
}

/// A literal of the context: a path literal by its level, or a lemma by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assumption(pub u32);

impl Assumption {
    fn path(level: usize) -> Self {
        Self((level as u32) << 1)
    }

    fn lemma(index: u32) -> Self {
        Self(index << 1 | 1)
    }

    pub fn is_lemma(self) -> bool {
        self.0 & 1 == 1
    }

    fn index(self) -> usize {
        (self.0 >> 1) as usize
    }
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Frame {
    /// The open literals are `first..end`, never empty.
    first: u32,
    end: u32,
    /// The home of the first literal.
    home: u32,
    latest_lemma: u32,
}

#[derive(Clone, Copy)]
struct Lemma {
    literal: Literal,
    home: u32,
    /// The previous lemma with the same home.
    previous: u32,
}

#[derive(Default)]
pub struct Branch {
    literals: Vec<Literal>,
    lemmas: Vec<Lemma>,
    /// Popped frames stay beyond `depth`, ready for an undo.
    frames: Vec<Frame>,
    depth: u32,
    size: u32,
    /// Each overwritten frame, with its level.
    trail: Vec<(u32, Frame)>,
    closures: u64,
}

#[derive(Clone, Copy)]
pub struct BranchMark {
    literals: u32,
    lemmas: u32,
    depth: u32,
    size: u32,
    trail: u32,
}

impl Branch {
    pub fn mark(&self) -> BranchMark {
        BranchMark {
            literals: self.literals.len() as u32,
            lemmas: self.lemmas.len() as u32,
            depth: self.depth,
            size: self.size,
            trail: self.trail.len() as u32,
        }
    }

    #[inline]
    pub fn undo_to(&mut self, mark: BranchMark) {
        for &(level, frame) in self.trail[mark.trail as usize..].iter().rev() {
            self.frames[level as usize] = frame;
        }
        self.trail.truncate(mark.trail as usize);
        self.literals.truncate(mark.literals as usize);
        self.lemmas.truncate(mark.lemmas as usize);
        (self.depth, self.size) = (mark.depth, mark.size);
    }

    /// How many goals have ever been closed. No undo lowers it.
    pub fn closures(&self) -> u64 {
        self.closures
    }

    /// The number of frames.
    pub fn depth(&self) -> usize {
        self.depth as usize
    }

    /// The number of literals in all frames: open branches plus path length.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// What [`Self::size`] would be after closing the goal.
    pub fn size_after_closing(&self) -> u32 {
        let frames = self.frames[..self.depth()].iter().rev();
        let emptied = frames.take_while(|frame| frame.end - frame.first == 1).count();
        self.size.saturating_sub(emptied as u32 + 1)
    }

    pub fn open_literals(&self, level: usize) -> &[Literal] {
        let frame = &self.frames[level];
        &self.literals[frame.first as usize..frame.end as usize]
    }

    fn first_literal(&self, level: usize) -> Literal {
        self.literals[self.frames[level].first as usize]
    }

    pub fn goal(&self) -> Literal {
        self.first_literal(self.depth() - 1)
    }

    pub fn lemmas(&self, level: usize) -> impl Iterator<Item = (Assumption, Literal)> {
        let mut next = self.frames[level].latest_lemma;
        std::iter::from_fn(move || {
            let lemma = self.lemmas.get(next as usize)?;
            Some((Assumption::lemma(std::mem::replace(&mut next, lemma.previous)), lemma.literal))
        })
    }

    /// Visits the path literals and the lemmas.
    #[inline]
    pub fn for_each_assumption(&self, mut visit: impl FnMut(Assumption, Literal)) {
        for level in 0..self.depth() {
            if level + 1 < self.depth() {
                visit(Assumption::path(level), self.first_literal(level));
            }
            self.lemmas(level).for_each(|(lemma, literal)| visit(lemma, literal));
        }
    }

    pub fn assumption(&self, assumption: Assumption) -> Literal {
        if assumption.is_lemma() {
            self.lemmas[assumption.index()].literal
        } else {
            self.first_literal(assumption.index())
        }
    }

    #[inline]
    fn edit(&mut self, level: usize) -> &mut Frame {
        self.trail.push((level as u32, self.frames[level]));
        &mut self.frames[level]
    }

    /// Starts a frame above the goal, which joins the path. [`Self::add`] must fill it.
    pub fn push_frame(&mut self) {
        let (level, first) = (self.depth(), self.literals.len() as u32);
        if self.frames.len() == level {
            self.frames.push(Frame::default());
        }
        *self.edit(level) = Frame { first, end: first, home: 0, latest_lemma: NONE };
        self.depth += 1;
    }

    /// Adds to the frame that has just been pushed.
    pub fn add(&mut self, literal: Literal) {
        self.literals.push(literal);
        self.frames[self.depth as usize - 1].end += 1;
        self.size += 1;
    }

    /// Records that the goal's refutation uses the path literal just below it, as a mate's does.
    pub fn depend_on_parent(&mut self) {
        self.depend_on(Assumption::path(self.depth() - 2));
    }

    /// Records that the goal's refutation uses `assumption`, and so do those that contain it.
    pub fn depend_on(&mut self, assumption: Assumption) {
        let index = assumption.index();
        let scope = if assumption.is_lemma() { self.lemmas[index].home } else { index as u32 + 1 };
        for level in scope as usize..self.depth() {
            if self.frames[level].home < scope {
                self.edit(level).home = scope;
            }
        }
    }

    /// Closes the goal, and every path literal whose refutation that completes. The goal itself
    /// leaves a lemma only if `fold_up` is set.
    pub fn close(&mut self, mut fold_up: bool) {
        self.closures += 1;
        while let Some(level) = self.depth().checked_sub(1) {
            if fold_up {
                self.fold_up(level);
            }
            self.size -= 1;
            if self.open_literals(level).len() > 1 {
                let frame = self.edit(level);
                (frame.first, frame.home) = (frame.first + 1, 0);
                return;
            }
            self.depth -= 1;
            fold_up = true;
        }
    }

    fn fold_up(&mut self, level: usize) {
        let (refuted, home) = (self.first_literal(level), self.frames[level].home);
        let index = self.lemmas.len() as u32;
        let previous = std::mem::replace(&mut self.edit(home as usize).latest_lemma, index);
        self.lemmas.push(Lemma { literal: refuted.negated(), home, previous });
    }
}
