//! From a problem's clauses to those that a strategy searches.
//!
//! Nothing here is trusted. Each new clause records the instances that it follows from, so that a
//! refutation of the prepared clauses turns back into instances of the problem's own.

mod axioms;
mod lemmas;
mod lineage;
mod order;
mod select;
mod simplify;
#[cfg(test)]
mod tests;

use fastrand::Rng;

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
    /// Whether to resolve away disequations `X != t`.
    pub substitute: bool,
    pub literal_order: LiteralOrder,
    pub clause_order: ClauseOrder,
}

/// The order of a clause's literals, and so of goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralOrder {
    Given,
    Reversed,
    /// Those with the fewest possible mates first.
    FewestMates,
    /// Those with the most symbols first.
    Heaviest,
    Random,
}

/// The order of the clauses, and so of a goal's actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClauseOrder {
    Given,
    Reversed,
    /// The goal's, and then those with the fewest literals.
    Shortest,
    Random,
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
    pub fn new(
        source: &Clausification,
        recipe: Recipe,
        with_equality_axioms: bool,
        rng: &mut Rng,
    ) -> Self {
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
        let is_whole =
            selected.len() == all.len() && (!with_equality_axioms || axioms::are_whole(signature));
        let rounds = select::rounds(source, REMOTENESS_TOLERANCE);
        let mut lineage = Lineage::new(all.len());
        let mut clauses: Vec<_> = selected
            .into_iter()
            .map(|number| Traced {
                clause: all[number].clone(),
                number,
                remoteness: rounds[number].map_or(MAX_REMOTENESS, |it| it.min(MAX_REMOTENESS)),
            })
            .collect();
        if recipe.substitute {
            clauses = clauses
                .into_iter()
                .filter_map(|it| simplify::substitute(it, &mut lineage))
                .collect();
        }
        simplify::remove_pure(&mut clauses, signature);
        order::literals(&mut clauses, recipe.literal_order, rng);
        order::clauses(&mut clauses, recipe.clause_order, rng);
        if with_equality_axioms {
            let axioms = axioms::of_equality(clauses.iter().map(|it| &it.clause), signature);
            clauses.extend(axioms.into_iter().map(|axiom| lineage.record_valid(axiom)));
        }
        Self {
            is_whole,
            asks_question: source.asks_question(),
            ..Self::of(signature, lineage, clauses)
        }
    }

    fn of(signature: &Signature, lineage: Lineage, clauses: Vec<Traced>) -> Self {
        let (clauses, numbers, remoteness) =
            clauses.into_iter().map(|it| (it.clause, it.number, it.remoteness)).collect();
        let clause_set = ClauseSet { signature: signature.clone(), clauses };
        Self { clause_set, is_whole: false, remoteness, asks_question: false, lineage, numbers }
    }

    fn replaced(&self, lineage: Lineage, clauses: Vec<Traced>) -> Self {
        let Self { is_whole, asks_question, .. } = *self;
        Self { is_whole, asks_question, ..Self::of(&self.clause_set.signature, lineage, clauses) }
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
