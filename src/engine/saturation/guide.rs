//! Describes conclusions to the ranker `clauses`, and remembers which of them led to a proof.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::{Clause, Literal, Parentage};
use super::criteria::Rating;
use super::history::{Basis, StepId};
use super::inference::{Inference, Rule};
use super::state::{Constant, State};
use super::terms::{Term, Terms};
use crate::neural::{Candidate, CandidateId, Embeddings, Head, Lesson, Origin, Scorer, Slot};
use crate::preprocess::Prepared;

const TICKS_A_TERM: usize = 4;
const TICKS_A_SCORE: usize = 10;

pub struct Guide {
    scorer: Scorer,
    /// By the number of a term, whether the scorer has its vector.
    is_cached: Vec<bool>,
    /// By kept clause.
    ancestries: Vec<Ancestry>,
    candidate: Candidate,
    arguments: Vec<Slot>,
    pub teaching: Option<Teaching>,
}

#[derive(Clone, Copy, Default)]
struct Ancestry {
    origin: Origin,
    /// Whether it has an input that the known proof does without.
    is_stray: bool,
}

#[derive(Default)]
pub struct Teaching {
    /// By input, whether the known proof used it.
    is_used: Vec<bool>,
    rated: FxHashMap<Inference, CandidateId>,
    retained: Vec<(StepId, CandidateId)>,
}

impl Guide {
    /// With `is_used` it teaches.
    pub fn new(embeddings: Arc<Embeddings>, is_used: Option<Vec<bool>>) -> Self {
        let mut scorer =
            if is_used.is_some() { Scorer::recording(embeddings) } else { Scorer::new(embeddings) };
        (0..Head::VARIABLES)
            .for_each(|it| scorer.define(Slot::cached(it), Head::variable(it), &[]));
        let teaching = is_used.map(|is_used| Teaching { is_used, ..Teaching::default() });
        let (is_cached, ancestries, candidate, arguments) = Default::default();
        Self { scorer, is_cached, ancestries, candidate, arguments, teaching }
    }

    pub fn bytes(&self) -> usize {
        let rated = self.teaching.as_ref().map_or(0, |it| it.rated.capacity());
        self.scorer.bytes() + size_of::<(Inference, CandidateId)>() * rated
    }

    pub fn rate(&mut self, inference: Inference, clause: &Clause, state: &State) -> Rating {
        state.terms.tick(TICKS_A_SCORE);
        self.is_cached.resize(state.terms.len(), false);
        self.trace_ancestries(state);
        self.candidate.literals.iter_mut().for_each(Vec::clear);
        for &literal in &clause.literals {
            let atom = self.atom(literal, state);
            self.candidate.push(atom, literal.positive);
        }
        let parents = self.parents(clause);
        self.candidate.origins = parents.map(|it| it.origin);
        self.candidate.set_counts(counts(inference, clause, state));
        let score = self.scorer.score(&self.candidate);
        if let Some(teaching) = &mut self.teaching {
            teaching.rated.extend(self.scorer.latest().map(|it| (inference, it)));
        }
        // The cast saturates, and the scores of one problem differ by far less than its range.
        let place = ((-1024.0 * score) as i32).cast_unsigned() ^ 1 << 31;
        Rating { place, is_favoured: !parents.iter().any(|it| it.is_stray) }
    }

    /// The numbers of collected terms will be used again.
    pub fn forget_garbage(&mut self, terms: &Terms) {
        self.is_cached
            .iter_mut()
            .enumerate()
            .for_each(|(number, it)| *it &= terms.is_pinned(number));
    }

    /// Notes that the conclusion of an inference has been kept, as this step.
    pub fn note(&mut self, inference: Inference, step: StepId) {
        if let Some(Teaching { rated, retained, .. }) = &mut self.teaching {
            retained.extend(rated.get(&inference).map(|&it| (step, it)));
        }
    }

    pub fn lesson(
        &self,
        proof: &FxHashSet<StepId>,
        state: &State,
        prepared: &Prepared,
    ) -> Option<Lesson> {
        let useful = self.teaching.as_ref()?.retained.iter().filter(|it| proof.contains(&it.0));
        let input =
            |&step| if let Basis::Input(id) = state.history.basis(step) { Some(id) } else { None };
        let inputs = FxHashSet::from_iter(proof.iter().filter_map(input));
        let is_used = Vec::from_iter(prepared.ids.iter().map(|it| inputs.contains(it)));
        self.scorer.lesson(prepared.survey(), &is_used, &Vec::from_iter(useful.map(|it| it.1)))
    }

    fn trace_ancestries(&mut self, state: &State) {
        for clause in &state.clauses[self.ancestries.len()..] {
            let [first, second] = self.parents(clause);
            let origin = self.scorer.blend([first.origin, second.origin]);
            self.ancestries.push(Ancestry { origin, is_stray: first.is_stray || second.is_stray });
        }
    }

    fn parents(&self, clause: &Clause) -> [Ancestry; 2] {
        match clause.lineage.parentage {
            Parentage::Definition => [Ancestry::default(); 2],
            Parentage::Input(index) => {
                let is_stray = self.teaching.as_ref().is_some_and(|it| !it.is_used[index as usize]);
                [Ancestry { origin: self.scorer.input(index as usize), is_stray }; 2]
            }
            Parentage::Derived(parents) => parents.map(|it| self.ancestries[it.index()]),
        }
    }

    /// An equation has its larger side first.
    fn atom(&mut self, literal: Literal, state: &State) -> Slot {
        if !literal.is_equation() {
            return self.term(literal.left, state);
        }
        let is_flipped = state.terms.size(literal.left) < state.terms.size(literal.right);
        let sides = literal.sides(is_flipped).map(|it| self.term(it, state));
        state.terms.tick(TICKS_A_TERM);
        self.scorer.define_temporary(Head::EQUALITY, &sides)
    }

    #[inline]
    fn term(&mut self, term: Term, state: &State) -> Slot {
        if term.is_variable() {
            return Slot::cached(term.index().min(Head::VARIABLES - 1));
        }
        let slot = Slot::cached(Head::VARIABLES + term.number());
        if !std::mem::replace(&mut self.is_cached[term.number()], true) {
            self.define(slot, term, state);
        }
        slot
    }

    /// The name of a goal's term has that term for its argument.
    fn define(&mut self, slot: Slot, term: Term, state: &State) {
        let (terms, first) = (&state.terms, self.arguments.len());
        let head = terms[term].head as usize;
        let arguments = match head.checked_sub(terms.symbols).map(|it| &state.constants[it]) {
            Some(Constant::Name(named)) => std::slice::from_ref(named),
            _ => terms.arguments(term),
        };
        for &argument in arguments {
            let below = self.term(argument, state);
            self.arguments.push(below);
        }
        terms.tick(TICKS_A_TERM);
        self.scorer.define(slot, self.scorer.embeddings.head(head), &self.arguments[first..]);
        self.arguments.truncate(first);
    }
}

/// Their order is part of the formats of weights and lessons.
fn counts(
    inference: Inference,
    clause: &Clause,
    State { terms, sets, clauses, .. }: &State,
) -> [u32; 16] {
    let [mut size, mut largest, mut positive, mut equations, mut ground, mut variables, mut naked] =
        [0; 7];
    for literal in &clause.literals {
        let [left, right] = literal.sides(false);
        size += literal.size(terms);
        largest = terms.size(left).max(terms.size(right)).max(largest);
        positive += u32::from(literal.positive);
        equations += u32::from(literal.is_equation());
        ground += u32::from(literal.is_ground(terms));
        variables |= terms.variables(left) | terms.variables(right);
        naked += u32::from(left.is_variable()) + u32::from(right.is_variable());
    }
    let premises = inference.premises.map(|it| &clauses[it.index()]);
    let flag = |holds| 3 * u32::from(holds);
    [
        size,
        clause.lineage.depth.into(),
        clause.lineage.level.into(),
        largest,
        positive,
        clause.literals.len() as u32 - positive,
        equations,
        ground,
        variables.count_ones(),
        naked,
        sets.members(clause.assumptions).len() as u32,
        premises.iter().map(|it| it.literals.len() as u32).max().unwrap_or(0),
        premises.iter().map(|it| it.lineage.depth.into()).min().unwrap_or(0),
        flag(clause.lineage.is_derived()),
        flag(inference.rule == Rule::Copy),
        flag(inference.rule == Rule::Superposition),
    ]
}
