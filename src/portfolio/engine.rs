//! The engines behind one face.

use std::sync::Arc;

use fastrand::Rng;

use super::schedule::Entrant;
use super::strategy::Engine;
use super::workbench::{Material, Workbench};
use crate::guidance::{Evaluator, Guide};
use crate::search::{Backtracker, BestFirst, Counters, Cuts, DepthFirst, End, Ground, Readings};
use crate::tableau::{ClauseId, Order, Tableau};

// The most steps between two looks at the clock: the dearer an engine's step, the fewer.
const BEST_FIRST_STRIDE: u64 = 16;
const DEPTH_FIRST_STRIDE: u64 = 256;
const GROUND_STRIDE: u64 = 64;

pub enum Search<'a> {
    BestFirst(BestFirst<'a>, Option<Guide>),
    DepthFirst(DepthFirst<'a>),
    Ground(Box<Ground<'a>>),
}

impl<'a> Search<'a> {
    pub fn new(
        workbench: &Workbench,
        material: &'a Material,
        starts: &Arc<[ClauseId]>,
        Entrant { strategy, share }: Entrant,
        max_bytes: usize,
        rng: &mut Rng,
    ) -> Self {
        let tableau = Tableau::new(&material.matrix, starts.clone());
        match strategy.engine {
            Engine::BestFirst => {
                // A quarter is left for the tables that discarding makes.
                let max_bytes = if strategy.limited { max_bytes / 4 * 3 } else { max_bytes };
                let mut search = BestFirst::new(tableau, strategy.lambda, max_bytes, share);
                if let Some(priors) = workbench.priors(material) {
                    search.follow(priors);
                }
                Self::BestFirst(search, None)
            }
            Engine::DepthFirst => {
                // Order decides what the cuts lose. Without them, or after lemmas, priors gain
                // too little to pay for the network's pass.
                let wants_priors = strategy.cuts != Cuts::default() && strategy.lemmas == 0;
                let priors = wants_priors.then(|| workbench.priors(material)).flatten();
                let order = priors.map_or(Order::ByClause, Order::LikeliestFirst);
                Self::DepthFirst(DepthFirst::new(Backtracker::new(tableau, strategy.cuts, order)))
            }
            Engine::Ground => Self::Ground(Box::new(Ground::new(
                Backtracker::new(tableau, strategy.cuts, Order::Random(rng.fork())),
                &material.prepared.clause_set,
                &material.prepared.remoteness,
                strategy.matching,
                rng.fork(),
                max_bytes,
            ))),
        }
    }

    /// Takes up to `budget` steps, and no more than fit between two looks at the clock.
    pub fn advance(&mut self, budget: u64) -> Result<(), End> {
        match self {
            Self::BestFirst(search, _) => search.advance(budget.min(BEST_FIRST_STRIDE)),
            Self::DepthFirst(search) => search.advance(budget.min(DEPTH_FIRST_STRIDE)),
            Self::Ground(search) => search.advance(budget.min(GROUND_STRIDE)),
        }
    }

    /// Trades a query for a policy with the evaluator, which only a best-first search asks for.
    pub fn consult(&mut self, evaluator: &Evaluator, material: &Material) {
        if let Self::BestFirst(search, guide) = self {
            guide.get_or_insert_with(|| evaluator.guide(&material.matrix)).exchange(search);
        }
    }

    pub fn counters(&self) -> Counters {
        match self {
            Self::BestFirst(search, _) => search.counters(),
            Self::DepthFirst(search) => search.counters(),
            Self::Ground(search) => search.counters(),
        }
    }

    pub fn readings(&self) -> Readings {
        match self {
            Self::BestFirst(search, _) => search.readings(),
            Self::DepthFirst(search) => search.readings(),
            Self::Ground(search) => search.readings(),
        }
    }

    /// What takes long to free.
    pub fn into_garbage(self) -> Box<dyn Send> {
        match self {
            Self::BestFirst(search, _) => Box::new(search.into_garbage()),
            Self::DepthFirst(_) => Box::new(()),
            Self::Ground(search) => Box::new(search.into_garbage()),
        }
    }
}
