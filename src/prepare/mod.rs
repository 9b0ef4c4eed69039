//! From a problem's clauses to those that a strategy searches.
//!
//! No proof trusts this. Each new clause records the instances that it follows from, so that a
//! refutation of the prepared clauses turns back into instances of the problem's own. A verdict of
//! satisfiability has no such check.

mod lemmas;
mod lineage;
mod meaning;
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

/// What to do to the clauses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub sine: Option<Sine>,
    /// If given, the network's priors order and rank the clauses, and only so many are kept.
    pub premises: Option<usize>,
    /// Whether to replace functions that unit equations define.
    pub unfold: bool,
}

/// What all recipes start from.
pub struct Source {
    pub clausification: Clausification,
    /// For each clause, how many rounds of SInE lie between it and the goal, up to a few.
    pub remoteness: Vec<u32>,
}

impl Source {
    pub fn new(clausification: Clausification) -> Self {
        Self { remoteness: select::remoteness(&clausification), clausification }
    }
}

pub struct Prepared {
    pub clause_set: ClauseSet,
    /// Whether these clauses have a model only if the problem's do.
    pub is_whole: bool,
    /// As in [`Source`], or what the network's priors make of it.
    pub remoteness: Vec<u32>,
    asks_question: bool,
    lineage: Lineage,
    /// Each clause's number in `lineage`.
    numbers: Vec<usize>,
}

impl Prepared {
    /// `logits` are the network's, one for each clause, if the recipe wants them and they can be had.
    pub fn new(source: &Source, recipe: Recipe, logits: Option<&[f32]>) -> Self {
        let ClauseSet { signature, clauses: all } = &source.clausification.clause_set;
        let mut selected: Vec<_> = (0..all.len()).collect();
        if let Some(Sine { tolerance, depth }) = recipe.sine {
            let rounds = select::rounds(&source.clausification, tolerance);
            selected.retain(|&it| rounds[it].is_some_and(|round| round <= depth));
        }
        let remoteness = match logits.zip(recipe.premises) {
            Some((logits, count)) => select::by_priors(all, logits, count, &mut selected),
            None => source.remoteness.clone(),
        };
        let (has_all, mut lineage) = (selected.len() == all.len(), Lineage::new(all.len()));
        let traced = |number: usize| Traced {
            clause: all[number].clone(),
            number,
            remoteness: remoteness[number],
        };
        let substituted = |number| simplify::substitute(traced(number), &mut lineage);
        let mut clauses: Vec<_> = selected.into_iter().filter_map(substituted).collect();
        // Answers are read off a question's instances, which a lemma would hide.
        let asks_question = source.clausification.asks_question();
        if recipe.unfold && !asks_question {
            clauses = unfold::unfold(clauses, signature, &mut lineage);
        }
        simplify::remove_pure(&mut clauses, signature);
        let (clause_set, numbers, remoteness) = split(signature, clauses);
        let is_whole = has_all && meaning::is_stated(&clause_set);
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

    /// The problem's clause that this one is a simpler form of.
    pub fn origin(&self, clause: usize) -> Option<usize> {
        self.lineage.origin(self.numbers[clause])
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
