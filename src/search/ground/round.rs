//! One round of matching: every clause against one model, keeping the best instances.

use std::collections::BinaryHeap;

use fastrand::Rng;

use super::facts::Facts;
use super::instances::Instances;
use super::matching::{Matcher, Proposal, Shortlist};
use super::ranking::{Distance, Ranking};

const LEAST_WANTED: usize = 48;
/// Matching one clause may take this much work, and some more for each fact.
const LEAST_BUDGET: u64 = 2000;
const BUDGET_A_FACT: u64 = 3;
/// The next horizon lies this far past the last rank of a full shortlist, or past the horizon of
/// one that had room left.
const MARGIN: Distance = 8;
const WIDENING: Distance = 4;

pub struct Round {
    facts: Facts,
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
        let wanted = LEAST_WANTED + instances.len() / 4;
        Self {
            facts,
            ranking,
            unmatched,
            shortlist: Shortlist { proposals: BinaryHeap::new(), wanted, horizon },
        }
    }

    /// Returns the work that one more clause took, if there was one.
    pub fn match_next(&mut self, instances: &Instances) -> Option<u64> {
        let (clause, budget) =
            (self.unmatched.pop()?, LEAST_BUDGET + BUDGET_A_FACT * self.facts.size() as u64);
        let matcher =
            Matcher::new(&self.facts, instances, clause, self.ranking, &mut self.shortlist);
        Some(2 + matcher.run(budget) / 2)
    }

    /// Adds the instances, best first, and returns the horizon for the next round.
    pub fn finish(&mut self, instances: &mut Instances) -> Distance {
        let proposals = std::mem::take(&mut self.shortlist.proposals).into_sorted_vec();
        for Proposal { clause, values, distance, .. } in &proposals {
            instances.add(*clause, values, *distance);
        }
        match proposals.last() {
            Some(last) if proposals.len() == self.shortlist.wanted => last.rank + MARGIN,
            _ => self.shortlist.horizon.saturating_add(WIDENING),
        }
    }
}
