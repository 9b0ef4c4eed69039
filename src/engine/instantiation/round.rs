//! One round of matching: every clause against one model, keeping the best instances.

use fastrand::Rng;

use super::facts::Facts;
use super::instances::Instances;
use super::matching::Matcher;
use super::ranking::{Distance, Ranking};
use super::shortlist::{Proposal, Shortlist};

/// A round adds up to this many instances, and one more for every few that there are.
const LEAST_WANTED: usize = 48;
const INSTANCES_AN_ADDITION: usize = 4;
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
}

impl Round {
    /// A round costs as much as all the instances, so it adds a fixed share of them.
    pub fn new(
        facts: Facts,
        instances: &Instances,
        ranking: Ranking,
        horizon: Distance,
        rng: &mut Rng,
    ) -> Self {
        let mut unmatched: Vec<_> = (0..instances.clauses.len()).collect();
        rng.shuffle(&mut unmatched);
        let wanted = LEAST_WANTED + instances.len() / INSTANCES_AN_ADDITION;
        Self { facts, ranking, unmatched, shortlist: Shortlist::new(wanted, horizon) }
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
    pub fn finish(&mut self, instances: &mut Instances) -> Distance {
        let (proposals, horizon) = self.shortlist.take();
        for Proposal { clause, values, distance, .. } in &proposals {
            instances.add(*clause, values, *distance);
        }
        horizon
    }
}
