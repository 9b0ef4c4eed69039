//! The engine `depth`: depth-first search with iterative deepening.

use std::sync::Arc;

use super::backtrack::{Backtracker, Cuts, ExtensionCut};
use super::calculus::Order;
use super::{End, empty_tableau, priors};
use crate::engine::options::options;
use crate::engine::{Context, Counters, Engine, EngineOptions, Features, Progress};
use crate::preprocess::Prepared;

/// The most steps between two looks at the clock.
const STRIDE: u64 = 256;

options! {
    pub struct Depth {
        cuts: Cuts = Cuts { reduction: true, extension: ExtensionCut::Exclusive },
    }
}

impl EngineOptions for Depth {
    fn name(&self) -> &'static str {
        "depth"
    }

    fn traits(&self) -> Vec<(&'static str, f32)> {
        vec![("depth first", 1.0), ("cuts", self.cuts.any().into())]
    }

    fn start(&self, context: Context) -> Box<dyn Engine> {
        let tableau = empty_tableau(&context.prepared);
        // Order decides what the cuts lose. Without them, or after lemmas, priors gain too little
        // to pay for the network's pass.
        let wants_priors = self.cuts.any() && !context.prepared.has_lemmas;
        let priors = wants_priors.then(|| priors(&context, tableau.matrix())).flatten();
        let order = priors.map_or(Order::ByClause, Order::LikeliestFirst);
        let search = DepthFirst::new(Backtracker::new(tableau, self.cuts, order));
        Box::new(Deepening { search, is_complete: !self.cuts.any(), prepared: context.prepared })
    }
}

pub(super) struct DepthFirst {
    backtracker: Backtracker,
    counters: Counters,
}

impl DepthFirst {
    pub fn new(backtracker: Backtracker) -> Self {
        Self { backtracker, counters: Counters::default() }
    }

    pub fn advance(&mut self, steps: u64) -> Result<(), End> {
        let search = &mut self.backtracker;
        for _ in 0..steps {
            self.counters.steps += 1;
            match search.step() {
                Some(_) if search.is_closed() => return Err(End::Closed(search.actions().into())),
                Some(action) => self.counters.inferences += u64::from(action.rule().has_mate()),
                None if search.met_limit => {
                    search.depth_limit += 1;
                    search.restart();
                }
                None if search.fall_back() => {}
                None => return Err(End::Exhausted),
            }
        }
        Ok(())
    }
}

struct Deepening {
    search: DepthFirst,
    is_complete: bool,
    prepared: Arc<Prepared>,
}

impl Engine for Deepening {
    fn advance(&mut self, steps: u64) -> Progress {
        let Err(end) = self.search.advance(steps.min(STRIDE)) else { return Progress::Paused };
        end.progress(&self.search.backtracker.tableau, &self.prepared, self.is_complete)
    }

    fn counters(&self) -> Counters {
        Counters { work: self.search.backtracker.tableau.work(), ..self.search.counters }
    }

    fn features(&self) -> Features {
        self.search.backtracker.features()
    }
}
