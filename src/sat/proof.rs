//! The proof log.
//!
//! A step refers only to earlier ones. A resolvent is stored as its antecedents alone: its literals
//! are those of theirs whose negation is not among them, and are worked out for the few steps that
//! end up in a proof.

use std::mem;

use super::arena::Arena;
use super::trail::Trail;
use super::{Lit, Var, bytes_of};

/// Some clauses and their ancestors.
pub struct Proof {
    /// Each follows its antecedents.
    pub steps: Vec<Step>,
    /// The indices of the clauses that were asked for.
    pub roots: Vec<usize>,
}

/// A clause of a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Without repeats, in no particular order.
    pub lits: Vec<Lit>,
    /// Why it holds.
    pub origin: Origin,
}

/// Where a step comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The caller or the theory gave it, with this tag.
    Premise(u32),
    /// Indices of earlier steps, in the order of LRAT: if the resolvent is false, each in turn
    /// becomes unit, and the last false. So it is the last, resolved with the others in reverse.
    Resolvent(Vec<usize>),
}

/// The number of a step in the log. Garbage collection changes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StepId(pub u32);

impl StepId {
    pub const NONE: Self = Self(u32::MAX);
}

/// Set in the first word of a premise, which goes on with a tag and literals. The rest of that
/// word counts the words that follow. In a resolvent those are the antecedents.
const PREMISE: u32 = 1 << 31;

#[derive(Default)]
pub struct Log {
    words: Vec<u32>,
    /// Where each step begins.
    starts: Vec<usize>,
    /// For each variable that has a value at level 0, the step of that unit clause.
    units: Vec<StepId>,
    /// How much of the trail has its entry in `units`.
    pub units_logged: usize,
    /// The antecedents of the next resolvent.
    pub chain: Vec<StepId>,
    /// The words that the last collection left.
    live_words: usize,
}

impl Log {
    pub fn grow(&mut self, vars: usize) {
        self.units.resize(vars, StepId::NONE);
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.words) + bytes_of(&self.starts) + bytes_of(&self.units)
    }

    pub fn unit(&self, var: Var) -> StepId {
        debug_assert!(self.units[var.index()] != StepId::NONE);
        self.units[var.index()]
    }

    pub fn set_unit(&mut self, var: Var, step: StepId) {
        self.units[var.index()] = step;
    }

    pub fn premise(&mut self, tag: u32, lits: &[Lit]) -> StepId {
        let step = self.begin(PREMISE | (1 + lits.len() as u32));
        self.words.push(tag);
        self.words.extend(lits.iter().map(|lit| lit.0));
        step
    }

    pub fn resolve_chain(&mut self) -> StepId {
        if let [only] = self.chain[..] {
            return only;
        }
        let step = self.begin(self.chain.len() as u32);
        self.words.extend(self.chain.iter().map(|step| step.0));
        step
    }

    /// Resolves away those of a step's literals that are false at level 0.
    pub fn remove_false_units(&mut self, step: StepId, lits: &[Lit], trail: &Trail) -> StepId {
        self.chain.clear();
        for lit in lits.iter().filter(|&&lit| trail.is_unit(!lit)) {
            self.chain.push(self.unit(lit.var()));
        }
        self.chain.push(step);
        self.resolve_chain()
    }

    fn begin(&mut self, header: u32) -> StepId {
        let step = i32::try_from(self.starts.len()).expect("the log has under 2³¹ steps");
        self.starts.push(self.words.len());
        self.words.push(header);
        StepId(step as u32)
    }

    /// Whether a step is a premise, and the words after its first.
    fn read(&self, step: usize) -> (bool, &[u32]) {
        let (&header, rest) = self.words[self.starts[step]..].split_first().expect("a header");
        (header & PREMISE != 0, &rest[..(header & !PREMISE) as usize])
    }

    /// For each step, its number among the roots and their ancestors, or `NONE`.
    fn number_ancestors(&self, roots: impl Iterator<Item = StepId>) -> Vec<StepId> {
        let mut is_needed = vec![false; self.starts.len()];
        roots.filter(|&it| it != StepId::NONE).for_each(|it| is_needed[it.0 as usize] = true);
        for step in (0..self.starts.len()).rev() {
            if is_needed[step]
                && let (false, antecedents) = self.read(step)
            {
                antecedents.iter().for_each(|&it| is_needed[it as usize] = true);
            }
        }
        let mut count = 0;
        let number = |is_needed| {
            count += u32::from(is_needed);
            if is_needed { StepId(count - 1) } else { StepId::NONE }
        };
        is_needed.into_iter().map(number).collect()
    }

    /// If the log has doubled, drops the steps on which no clause and no unit depends.
    pub fn collect_garbage(&mut self, arena: &mut Arena) {
        if self.words.len() < 2 * self.live_words {
            return;
        }
        let clauses = arena.iter().map(|clause| arena.step(clause));
        let numbers = self.number_ancestors(clauses.chain(self.units.iter().copied()));
        let renumber = |step: StepId| numbers.get(step.0 as usize).copied().unwrap_or(step);
        arena.update_steps(renumber);
        self.units.iter_mut().for_each(|unit| *unit = renumber(*unit));
        let (mut steps, mut end) = (0, 0);
        for step in (0..numbers.len()).filter(|&step| numbers[step] != StepId::NONE) {
            let (is_premise, body) = self.read(step);
            let (start, len) = (self.starts[step], 1 + body.len());
            self.words.copy_within(start..start + len, end);
            if !is_premise {
                self.words[end + 1..end + len]
                    .iter_mut()
                    .for_each(|it| *it = numbers[*it as usize].0);
            }
            self.starts[steps] = end;
            (steps, end) = (steps + 1, end + len);
        }
        self.starts.truncate(steps);
        self.words.truncate(end);
        self.starts.shrink_to(2 * steps);
        self.words.shrink_to(2 * end);
        self.live_words = end;
    }

    /// The tags of the premises that these steps rest on.
    pub fn premises(&self, roots: impl Iterator<Item = StepId>) -> Vec<u32> {
        let needed = self.number_ancestors(roots).into_iter().enumerate();
        let steps = needed.filter(|it| it.1 != StepId::NONE).map(|it| self.read(it.0));
        steps.filter(|(is_premise, _)| *is_premise).map(|(_, body)| body[0]).collect()
    }

    pub fn extract(&self, roots: &[StepId]) -> Proof {
        let numbers = self.number_ancestors(roots.iter().copied());
        let mut steps: Vec<Step> = Vec::new();
        let (mut is_met, mut met) = (vec![false; 2 * self.units.len()], Vec::new());
        for step in (0..numbers.len()).filter(|&step| numbers[step] != StepId::NONE) {
            let (is_premise, body) = self.read(step);
            if is_premise {
                let lits = body[1..].iter().map(|&word| Lit(word)).collect();
                steps.push(Step { lits, origin: Origin::Premise(body[0]) });
                continue;
            }
            let antecedents =
                Vec::from_iter(body.iter().map(|&it| numbers[it as usize].0 as usize));
            let lits = antecedents.iter().flat_map(|&it| &steps[it].lits);
            met.extend(lits.filter(|lit| !mem::replace(&mut is_met[lit.index()], true)));
            let lits = met.iter().copied().filter(|&lit: &Lit| !is_met[(!lit).index()]).collect();
            met.drain(..).for_each(|lit| is_met[lit.index()] = false);
            steps.push(Step { lits, origin: Origin::Resolvent(antecedents) });
        }
        let roots = roots.iter().filter(|&&it| it != StepId::NONE);
        Proof { steps, roots: roots.map(|it| numbers[it.0 as usize].0 as usize).collect() }
    }
}
