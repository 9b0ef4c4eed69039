//! The tableau as a source of instances.

use super::grounder::Grounder;
use super::instances::Instances;
use crate::engine::Features;
use crate::engine::tableau::Backtracker;

/// Passes that find nothing new and stay within the depth limit, before the search gives up.
const MAX_IDLE_PASSES: u32 = 64;

/// No pass will find a new instance.
pub struct Exhausted;

pub struct TopDown {
    search: Backtracker,
    grounder: Grounder,
    /// The number of instances when this pass over the start clauses began.
    instances_before: usize,
    idle_passes: u32,
    pub inferences: u64,
}

impl TopDown {
    pub fn new(search: Backtracker) -> Self {
        let grounder = Grounder::default();
        Self { search, grounder, instances_before: 0, idle_passes: 0, inferences: 0 }
    }

    /// Begins again, once the instances have been forgotten.
    pub fn restart(&mut self) {
        self.search.restart();
        self.search.depth_limit = 1;
        (self.instances_before, self.idle_passes) = (0, 0);
    }

    pub fn features(&self) -> Features {
        self.search.features()
    }

    pub fn work(&self) -> u64 {
        self.search.tableau.work() + self.grounder.work()
    }

    /// Acts on the next goal that the model does not refute, and grounds the tableau. Returns
    /// whether it can go on without a new model.
    pub fn step(&mut self, instances: &mut Instances) -> Result<bool, Exhausted> {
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
    fn begin_pass(&mut self, instances: usize) -> Result<bool, Exhausted> {
        if instances > std::mem::replace(&mut self.instances_before, instances) {
            self.idle_passes = 0;
        } else if self.search.met_limit {
            self.search.depth_limit += 1;
        } else {
            self.idle_passes += 1;
        }
        self.search.restart();
        if self.idle_passes > MAX_IDLE_PASSES {
            self.idle_passes = 0;
            return self.search.fall_back().then_some(false).ok_or(Exhausted);
        }
        Ok(self.idle_passes == 0)
    }
}
