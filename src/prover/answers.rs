//! Better answers to a question than its first proof gave, and further ones.
//!
//! Each comes from a checked proof of the question itself, by a search that had only some instances of it.

use std::time::Instant;

use super::{Evidence, Options, Proof, schedule};
use crate::logic::{Cancel, Formula, Pattern, Problem, Role, Sort, Tuple};
use crate::portfolio::{self, Finding, Found, Settings, Verdict};
use crate::preprocess::besides;

/// A search may take these steps, and some for each that the first proof took.
const LEAST_STEPS: u64 = 5_000;
const STEPS_A_STEP: u64 = 4;
/// A longer disjunction stands as it is.
const MAX_ALTERNATIVES: usize = 32;
/// No further answer is sought if the instances that are left could have more symbols.
const MAX_COMPLEMENT: usize = 500_000;

pub struct Inquiry<'a> {
    problem: &'a Problem,
    options: &'a Options,
    settings: Settings,
}

impl<'a> Inquiry<'a> {
    /// It leaves half of the time, so that the first proof is not lost to the limit.
    pub fn new(
        problem: &'a Problem,
        options: &'a Options,
        settings: &Settings,
        steps: u64,
    ) -> Self {
        let (now, left) = (Instant::now(), settings.max_steps.map(|it| it.saturating_sub(steps)));
        let deadline = settings.deadline.map(|it| now + it.saturating_duration_since(now) / 2);
        let max_steps = Some((LEAST_STEPS + STEPS_A_STEP * steps).min(left.unwrap_or(u64::MAX)));
        Self {
            problem,
            options,
            settings: Settings { deadline, max_steps, saves_traces: false, ..settings.clone() },
        }
    }

    /// The proof that is to be shown, with all the answers.
    pub fn answer(&self, first: Proof) -> Proof {
        let mut proof = self.sharpen(first);
        while proof.answers.len() < self.options.answers
            && let known =
                Vec::from_iter(proof.answers.iter().flatten().map(|it| it.patterns.clone()))
            && self.is_affordable(&known)
            && let Some(next) = self.among(besides(&known, &self.sorts(), &self.problem.signature))
            && let Some(answer) =
                self.sharpen(next).answers.pop().filter(|it| !proof.answers.contains(it))
        {
            proof.answers.push(answer);
        }
        proof
    }

    /// A proof with one of this one's alternatives, or else with none that it could do without.
    fn sharpen(&self, mut proof: Proof) -> Proof {
        let patterns = |it: &Tuple| it.patterns.clone();
        let alternatives = proof.answers.concat();
        if !(2..=MAX_ALTERNATIVES).contains(&alternatives.len()) {
            return proof;
        }
        let is_shorter =
            |new: &Proof, old: &Proof| new.answers.concat().len() < old.answers.concat().len();
        let mut singles = alternatives.iter().filter_map(|it| self.among(vec![patterns(it)]));
        if let Some(definite) = singles.find(|it| it.answers.concat().len() == 1) {
            return definite;
        }
        for dropped in &alternatives {
            let others = Vec::from_iter(
                proof.answers.iter().flatten().filter(|&it| it != dropped).map(patterns),
            );
            let found = (others.len() > 1).then(|| self.among(others)).flatten();
            proof = found.filter(|it| is_shorter(it, &proof)).unwrap_or(proof);
        }
        proof
    }

    /// A proof whose answers are instances of these tuples. A model of the instances ends the search.
    fn among(&self, tuples: Vec<Vec<Pattern>>) -> Option<Proof> {
        let Self { problem, options, .. } = *self;
        let settings = Settings { answers: Some(tuples.into()), ..self.settings.clone() };
        let verify = |found: Found, cancel: &Cancel| match found.finding {
            Finding::Refutation(_) => Evidence::new(problem, found, options, cancel).map(Some),
            Finding::Model(_) if found.prepared.is_whole() => Ok(None),
            Finding::Model(_) => Err(portfolio::Refusal::Unfaithful),
        };
        match portfolio::run(problem, schedule(problem, options, &settings), &settings, &verify).0 {
            Verdict::Checked(_, Some(Evidence::Proof { proof, .. })) => {
                Some(*proof).filter(|it| !it.answers.is_empty())
            }
            _ => None,
        }
    }

    /// Each symbol of an answer has a sibling tuple for every other symbol.
    fn is_affordable(&self, known: &[Vec<Pattern>]) -> bool {
        let sizes = known.iter().map(|it| it.iter().map(Pattern::size).sum::<usize>());
        let squares = sizes.fold(0_usize, |sum, size| sum.saturating_add(size * size));
        squares.saturating_mul(self.problem.signature.symbols().len()) <= MAX_COMPLEMENT
    }

    /// Of the variables that are asked for.
    fn sorts(&self) -> Vec<Sort> {
        let mut sorts = Vec::new();
        for input in self.problem.formulas.iter().filter(|it| it.role == Role::Question) {
            let mut formula = &input.formula;
            while let Formula::Exists(variables, body) = formula {
                sorts.extend(variables.iter().map(|it| it.sort));
                formula = body;
            }
        }
        sorts
    }
}
