//! The tableau as a source of instances.

use super::grounder::Grounder;
use super::instances::Instances;
use crate::logic::Signature;
use crate::search::{Backtracker, End, Readings};

/// Passes that find nothing new and stay within the depth limit, before the search gives up.
const BARREN_PASSES: u32 = 64;

pub struct TopDown<'a> {
    search: Backtracker<'a>,
    grounder: Grounder,
    /// The number of instances when this pass over the start clauses began.
    instances_before: usize,
    barren_passes: u32,
    pub inferences: u64,
}

impl<'a> TopDown<'a> {
    pub fn new(search: Backtracker<'a>) -> Self {
        let grounder = Grounder::default();
        Self { search, grounder, instances_before: 0, barren_passes: 0, inferences: 0 }
    }

    pub fn signature(&self) -> &'a Signature {
        &self.search.tableau.matrix().signature
    }

    pub fn readings(&self) -> Readings {
        self.search.readings()
    }

    pub fn work(&self) -> u64 {
        self.search.tableau.work() + self.grounder.work()
    }

    /// Acts on the next goal that the model does not refute, and grounds the tableau. Returns
    /// whether it can go on without a new model.
    pub fn step(&mut self, instances: &mut Instances) -> Result<bool, End> {
        let Self { search, grounder, .. } = self;
        // Working on every literal of the start clause, true or not, proves more.
        while search.tableau.branch().depth() > 1
            && grounder.is_goal_false(&search.tableau, instances)
        {
            search.skip_goal();
        }
        let Some(action) = search.step() else { return self.begin_pass(instances.len()) };
        self.inferences += u64::from(action.rule().has_mate());
        grounder.ground(&search.tableau, action, search.step_began(), instances);
        Ok(true)
    }

    /// Restarts, and deepens only if the last pass found nothing new.
    fn begin_pass(&mut self, instances: usize) -> Result<bool, End> {
        if instances > std::mem::replace(&mut self.instances_before, instances) {
            self.barren_passes = 0;
        } else if self.search.met_limit {
            self.search.depth_limit += 1;
        } else {
            self.barren_passes += 1;
        }
        self.search.restart();
        if self.barren_passes > BARREN_PASSES {
            Err(End::Exhausted)
        } else {
            Ok(self.barren_passes == 0)
        }
    }
}
