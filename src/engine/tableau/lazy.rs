//! The engine `lazy`: a best-first search, with the network's policy as it arrives.

use super::best_first::BestFirst;
use super::guidance::{self, Guide};
use super::{End, empty_tableau, priors};
use crate::engine::options::options;
use crate::engine::{Context, Counters, Engine, EngineOptions, Features, Progress};
use crate::neural::{Examples, Task};
use crate::preprocess::Recipe;

/// The most expansions between two looks at the clock.
pub const STRIDE: u64 = 16;

options! {
    pub struct Lazy {
        /// `λ`: what each open branch and each path literal costs, in units of `ln π`.
        lambda: f32 = DEFAULT_LAMBDA,
        /// Whether to discard the worst leaves when memory is full, and go on.
        limited: bool = false,
    }
}

pub const DEFAULT_LAMBDA: f32 = 0.1;

impl EngineOptions for Lazy {
    fn name(&self) -> &'static str {
        "lazy"
    }

    fn splits(&self) -> bool {
        true
    }

    fn traits(&self) -> Vec<(&'static str, f32)> {
        vec![("best first", 1.0)]
    }

    fn start(&self, context: Context) -> Box<dyn Engine> {
        let tableau = empty_tableau(&context.prepared);
        let priors = priors(&context, tableau.matrix());
        // A quarter is left for the tables that discarding makes.
        let max_bytes = if self.limited { context.max_bytes / 4 * 3 } else { context.max_bytes };
        let mut search = BestFirst::new(tableau, self.lambda, max_bytes, context.share);
        priors.into_iter().for_each(|priors| search.follow(priors));
        let (guide, has_discarded, end) = Default::default();
        Box::new(Guided { search, guide, may_discard: self.limited, has_discarded, end, context })
    }
}

struct Guided {
    search: BestFirst,
    guide: Option<Guide>,
    may_discard: bool,
    has_discarded: bool,
    end: Option<End>,
    context: Context,
}

impl Engine for Guided {
    fn advance(&mut self, steps: u64) -> Progress {
        let Self { search, guide, context, .. } = self;
        match search.advance(steps.min(STRIDE)) {
            Ok(()) => {
                if let Some(evaluator) = context.evaluator.as_ref().filter(|it| it.wants_jobs()) {
                    guide.get_or_insert_default().exchange(search, evaluator);
                }
            }
            // Answers that are on their way concern the old tree.
            Err(End::Exhausted) if search.fall_back() => *guide = None,
            Err(end) => {
                let end = self.end.insert(end);
                return end.progress(search.tableau(), &context.prepared, !self.has_discarded);
            }
        }
        Progress::Paused
    }

    fn counters(&self) -> Counters {
        self.search.counters()
    }

    fn features(&self) -> Features {
        self.search.features()
    }

    fn shrink(&mut self) -> bool {
        self.has_discarded = true;
        self.may_discard && self.search.discard_worst()
    }

    /// The networks are trained on searches that have all the clauses.
    fn examples(&self) -> Vec<(Task, Examples)> {
        let prepared = &self.context.prepared;
        match (&self.end, prepared.recipe) {
            (Some(End::Closed(actions)), Recipe { sine: None, premises: None, .. }) => {
                guidance::examples(prepared, self.search.tableau().emptied(), actions)
            }
            _ => Vec::new(),
        }
    }
}
