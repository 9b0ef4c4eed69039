//! A solver for the instances in the tableaux of some other search.

use super::grounder::Grounder;
use super::instances::Instances;
use super::{BUDGET_A_STEP, PATIENCE, ranking};
use crate::derive::Refutation;
use crate::engine::tableau::calculus::{ClauseId, Tableau, Variable};
use crate::preprocess::Prepared;
use crate::smt::Outcome;

/// Solving reads every instance, so it waits until they have grown by one part in this many.
const INSTANCES_AN_ADDITION: usize = 16;

pub struct Collector {
    grounder: Grounder,
    instances: Instances,
    /// So many instances are known to have a model.
    satisfied: usize,
}

impl Collector {
    pub fn new(prepared: &Prepared) -> Self {
        Self { grounder: Grounder::default(), instances: Instances::new(prepared), satisfied: 0 }
    }

    pub fn work(&self) -> u64 {
        self.grounder.work() + self.instances.work()
    }

    pub fn bytes(&self) -> usize {
        self.instances.bytes()
    }

    pub fn add(&mut self, tableau: &Tableau, copies: impl Iterator<Item = (ClauseId, Variable)>) {
        self.grounder.ground_all(tableau, copies, &mut self.instances);
    }

    /// Takes at most one step of solving.
    pub fn solve(&mut self, prepared: &Prepared) -> Option<Refutation> {
        if self.instances.len() > self.satisfied + self.satisfied / INSTANCES_AN_ADDITION {
            match self.instances.solver.solve(BUDGET_A_STEP, PATIENCE) {
                Outcome::Refuted => return Some(self.instances.refutation(prepared)),
                Outcome::Model(_) => self.satisfied = self.instances.len(),
                _ => {}
            }
            self.instances.add_laws(ranking::EQUALITY_ATOM);
        }
        None
    }
}
