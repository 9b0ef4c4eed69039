//! From a problem's clauses to those that a strategy searches.
//!
//! Nothing here is trusted. Each new clause records the instances that it follows from, so that a
//! refutation of the prepared clauses turns back into instances of the problem's own.

mod lemmas;
mod lineage;
mod select;
mod simplify;
#[cfg(test)]
mod tests;
mod unfold;

use crate::clausify::Clausification;
use crate::logic::{Claim, ClauseSet, Instance, Signature};
pub use lemmas::Lemmas;
use lineage::{Lineage, Traced};
pub use select::Sine;

const REMOTENESS_TOLERANCE: f32 = 1.5;
const MAX_REMOTENESS: u32 = 4;

/// What to do to the clauses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub sine: Option<Sine>,
    /// Whether to replace functions that unit equations define.
    pub unfold: bool,
}

pub struct Prepared {
    pub clause_set: ClauseSet,
    /// Whether these clauses have a model only if the problem's do.
    pub is_whole: bool,
    /// For each clause, how many rounds of SInE lie between it and the goal, up to a few.
    pub remoteness: Vec<u32>,
    asks_question: bool,
    lineage: Lineage,
    /// Each clause's number in `lineage`.
    numbers: Vec<usize>,
}

impl Prepared {
    pub fn new(source: &Clausification, recipe: Recipe) -> Self {
        let ClauseSet { signature, clauses: all } = &source.clause_set;
        let selected: Vec<_> = match recipe.sine {
            Some(Sine { tolerance, depth }) => {
                let rounds = select::rounds(source, tolerance);
                (0..all.len())
                    .filter(|&it| rounds[it].is_some_and(|round| round <= depth))
                    .collect()
            }
            None => (0..all.len()).collect(),
        };
        let is_whole = selected.len() == all.len();
        let rounds = select::rounds(source, REMOTENESS_TOLERANCE);
        let mut lineage = Lineage::new(all.len());
        let traced = |number: usize| Traced {
            clause: all[number].clone(),
            number,
            remoteness: rounds[number].map_or(MAX_REMOTENESS, |it| it.min(MAX_REMOTENESS)),
        };
        let substituted = |number| simplify::substitute(traced(number), &mut lineage);
        let mut clauses: Vec<_> = selected.into_iter().filter_map(substituted).collect();
        // Answers are read off a question's instances, which a lemma would hide.
        let asks_question = source.asks_question();
        if recipe.unfold && !asks_question {
            clauses = unfold::unfold(clauses, &mut lineage);
        }
        simplify::remove_pure(&mut clauses, signature);
        let (clause_set, numbers, remoteness) = split(signature, clauses);
        Self { clause_set, is_whole, remoteness, asks_question, lineage, numbers }
    }

    fn replaced(&self, lineage: Lineage, clauses: Vec<Traced>) -> Self {
        let (clause_set, numbers, remoteness) = split(&self.clause_set.signature, clauses);
        Self { clause_set, remoteness, lineage, numbers, ..*self }
    }

    fn traced(&self) -> impl Iterator<Item = Traced> {
        self.clause_set.clauses.iter().enumerate().map(|(index, clause)| Traced {
            clause: clause.clone(),
            number: self.numbers[index],
            remoteness: self.remoteness[index],
        })
    }

    /// Restates a refutation of the prepared clauses as one of the problem's.
    pub fn claim(&self, mut instances: Vec<Instance>) -> Claim {
        instances.iter_mut().for_each(|instance| instance.clause = self.numbers[instance.clause]);
        self.lineage.claim(&instances)
    }
}

fn split(signature: &Signature, clauses: Vec<Traced>) -> (ClauseSet, Vec<usize>, Vec<u32>) {
    let (clauses, numbers, remoteness) =
        clauses.into_iter().map(|it| (it.clause, it.number, it.remoteness)).collect();
    (ClauseSet { signature: signature.clone(), clauses }, numbers, remoteness)
}
