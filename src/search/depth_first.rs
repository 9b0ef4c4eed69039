//! Depth-first search with iterative deepening.

use super::backtrack::Backtracker;
use super::{Counters, End, Readings};

pub struct DepthFirst<'a> {
    backtracker: Backtracker<'a>,
    counters: Counters,
}

impl<'a> DepthFirst<'a> {
    pub fn new(backtracker: Backtracker<'a>) -> Self {
        Self { backtracker, counters: Counters::default() }
    }

    pub fn counters(&self) -> Counters {
        Counters { work: self.backtracker.tableau.work(), ..self.counters }
    }

    pub fn readings(&self) -> Readings {
        self.backtracker.readings()
    }

    /// Takes up to `budget` steps.
    pub fn advance(&mut self, budget: u64) -> Result<(), End> {
        let search = &mut self.backtracker;
        for _ in 0..budget {
            self.counters.steps += 1;
            match search.step() {
                Some(_) if search.is_closed() => return Err(End::Closed(search.actions().into())),
                Some(action) => self.counters.inferences += u64::from(action.rule().has_mate()),
                None if search.met_limit => {
                    search.depth_limit += 1;
                    search.restart();
                }
                None => return Err(End::Exhausted),
            }
        }
        Ok(())
    }
}
