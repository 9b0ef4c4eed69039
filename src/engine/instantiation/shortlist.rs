//! The best instances that a round of matching has found.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::pattern::Application;
use super::ranking::Distance;
use crate::term::TermId;

/// The next horizon lies this far past the last rank of a full shortlist, or past the horizon of
/// one that had room left.
const MARGIN: Distance = 8;
const WIDENING: Distance = 4;

pub struct Proposal {
    pub rank: Distance,
    pub distance: Distance,
    pub clause: usize,
    /// Projection completes those that are `UNBOUND`.
    pub values: Vec<TermId>,
    /// Polynomials in those, each with the term that it should equal.
    pub wishes: Vec<(Application, TermId)>,
    pub effect: Effect,
}

/// How an instance stands to the model.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    /// The greatest distance of anything that it matches.
    pub base: Distance,
    pub cost: Distance,
    /// The literals that the model leaves open, a bit for each.
    pub open: u64,
    pub new_terms: u32,
}

impl Ord for Proposal {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.rank, self.distance, self.clause, &self.values).cmp(&(
            other.rank,
            other.distance,
            other.clause,
            &other.values,
        ))
    }
}

impl PartialOrd for Proposal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Proposal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Proposal {}

pub struct Shortlist {
    /// The best so far, with the worst of them on top.
    proposals: BinaryHeap<Proposal>,
    wanted: usize,
    /// Only instances ranked below this are of interest.
    horizon: Distance,
}

impl Shortlist {
    pub fn new(wanted: usize, horizon: Distance) -> Self {
        Self { proposals: BinaryHeap::new(), wanted, horizon }
    }

    pub fn admits(&self, rank: Distance) -> bool {
        rank < self.horizon
    }

    /// If it is full, the worst proposal goes, and its rank becomes the horizon.
    pub fn push(&mut self, proposal: Proposal) {
        self.proposals.push(proposal);
        if self.proposals.len() > self.wanted {
            self.horizon = self.proposals.pop().expect("it is not empty").rank;
        }
    }

    /// The proposals, best first, and the horizon for the next round.
    pub fn take(&mut self) -> (Vec<Proposal>, Distance) {
        let proposals = std::mem::take(&mut self.proposals).into_sorted_vec();
        let horizon = match proposals.last() {
            Some(last) if proposals.len() == self.wanted => last.rank + MARGIN,
            _ => self.horizon.saturating_add(WIDENING),
        };
        (proposals, horizon)
    }
}
