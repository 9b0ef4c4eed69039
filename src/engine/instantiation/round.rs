//! One round of matching: every clause against one model, keeping the best instances.

use fastrand::Rng;

use super::facts::Facts;
use super::guide::Guide;
use super::instances::{Instances, UNBOUND};
use super::matching::Matcher;
use super::projection;
use super::ranking::{Distance, Ranking};
use super::shortlist::{Proposal, Shortlist};

/// A round adds up to this many instances, and one more for every few that there are.
const LEAST_WANTED: usize = 48;
const INSTANCES_AN_ADDITION: usize = 4;
/// A projection costs far more than a match, so a round makes only so many that follow one.
const MAX_PROJECTIONS: usize = 24;
/// Matching one clause may take this many ticks, and some more for each fact.
const LEAST_BUDGET: u64 = 2000;
const BUDGET_A_FACT: u64 = 3;
/// The work of setting a matcher up, and the rate at which its ticks count as work.
const WORK_A_CLAUSE: u64 = 2;
const TICKS_A_UNIT: u64 = 2;

pub struct Round {
    pub facts: Facts,
    ranking: Ranking,
    /// In random order, since the first to fill the shortlist win its ties.
    unmatched: Vec<usize>,
    shortlist: Shortlist,
    wanted: usize,
}

impl Round {
    /// A round costs as much as all the instances, so it adds a fixed share of them. It finds
    /// `breadth` times as many, for a guide to choose from.
    pub fn new(
        facts: Facts,
        instances: &Instances,
        ranking: Ranking,
        horizon: Distance,
        breadth: usize,
        rng: &mut Rng,
    ) -> Self {
        let mut unmatched: Vec<_> = (0..instances.clauses.len())
            .filter(|&it| !instances.clauses[it].is_automatic)
            .collect();
        rng.shuffle(&mut unmatched);
        let wanted = LEAST_WANTED + instances.len() / INSTANCES_AN_ADDITION;
        Self {
            facts,
            ranking,
            unmatched,
            shortlist: Shortlist::new(breadth * wanted, horizon),
            wanted,
        }
    }

    pub fn retain(&mut self, admits: impl Fn(usize) -> bool) {
        self.unmatched.retain(|&it| admits(it));
    }

    /// Returns the work that one more clause took, if there was one.
    pub fn match_next(&mut self, instances: &Instances) -> Option<u64> {
        let (clause, budget) =
            (self.unmatched.pop()?, LEAST_BUDGET + BUDGET_A_FACT * self.facts.size() as u64);
        let matcher =
            Matcher::new(&self.facts, instances, clause, self.ranking, &mut self.shortlist);
        Some(WORK_A_CLAUSE + matcher.run(budget) / TICKS_A_UNIT)
    }

    /// Adds the instances, best first, and returns the horizon for the next round.
    pub fn finish(&mut self, instances: &mut Instances, guide: Option<&mut Guide>) -> Distance {
        let (mut proposals, horizon) = self.shortlist.take();
        guide.into_iter().for_each(|it| it.choose(&mut proposals, self.wanted, instances));
        let (open, whole): (Vec<_>, Vec<_>) =
            proposals.into_iter().partition(|it| it.values.contains(&UNBOUND));
        let (pure, matched): (Vec<_>, Vec<_>) =
            open.iter().partition(|it| instances.clauses[it.clause].is_pure);
        // Projection reads the solver's model, which lasts only until an instance is added.
        let complete = |it| Some((it, projection::complete(it, instances, &self.facts.classes)?));
        let completed: Vec<_> = pure
            .into_iter()
            .chain(matched.into_iter().take(MAX_PROJECTIONS))
            .filter_map(complete)
            .collect();
        for Proposal { clause, values, distance, .. } in &whole {
            instances.add(*clause, values, *distance);
        }
        for (&Proposal { clause, distance, .. }, [symbolic, plain]) in completed {
            let before = instances.len();
            instances.add(clause, &symbolic, distance);
            if instances.len() == before {
                instances.add(clause, &plain, distance);
            }
        }
        horizon
    }
}

/// Adds to each clause one more instance from the model's terms. In time every tuple comes up, as in
/// Reynolds, Barbosa and Fontaine's enumerative instantiation. `turn` counts the calls.
pub fn enumerate(facts: &Facts, instances: &mut Instances, turn: usize) {
    for index in 0..instances.clauses.len() {
        let (clause, mut rest) = (&instances.clauses[index], turn);
        if clause.is_automatic || clause.is_pure {
            continue;
        }
        // The bits of the turn are dealt out among the variables.
        let mut places = vec![0; clause.sorts.len()];
        for (bit, variable) in (0..)
            .flat_map(|bit| (0..clause.sorts.len()).map(move |it| (bit, it)))
            .take(usize::BITS as usize * places.len().min(1))
        {
            (places[variable], rest) = (places[variable] | (rest & 1) << bit, rest >> 1);
        }
        let value = |(&sort, place): (_, usize)| {
            facts.universe(sort).get(place).copied().unwrap_or(Instances::any_term(sort))
        };
        let values: Vec<_> = clause.sorts.iter().zip(places).map(value).collect();
        instances.add(index, &values, super::ranking::GUESS);
    }
}
