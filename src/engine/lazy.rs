//! The engine `lazy`: a best-first search, with the network's policy as it arrives. The instances
//! in its tableaux go to a solver, which may refute them before any tableau closes.

use super::instantiation::Collector;
use super::options::options;
use super::tableau::guidance::{self, Guide};
use super::tableau::{BestFirst, DEFAULT_LAMBDA, End, STRIDE, empty_tableau, priors};
use super::{Context, Counters, Engine, EngineOptions, Features, Progress};
use crate::neural::{Examples, Task};
use crate::preprocess::Recipe;

/// A tableau that closes within this much work is the better proof, so it has no rival.
const WORK_BEFORE_COLLECTING: u64 = 100_000;

options! {
    pub struct Lazy {
        /// `λ`: what each open branch and each path literal costs, in units of `ln π`.
        lambda: f32 = DEFAULT_LAMBDA,
        /// Whether to discard the worst leaves when memory is full, and go on.
        limited: bool = false,
        /// The percentage of the work that may go to a solver of its tableaux' ground instances.
        solving: u8 = 50,
    }
}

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
        let solving =
            if context.prepared.clause_set.signature.has_theories() { 0 } else { self.solving };
        let (guide, collector, has_discarded, end) = Default::default();
        let options = Self { solving, ..*self };
        Box::new(Guided { search, guide, collector, options, has_discarded, end, context })
    }
}

struct Guided {
    search: BestFirst,
    guide: Option<Guide>,
    collector: Option<Collector>,
    options: Lazy,
    has_discarded: bool,
    end: Option<End>,
    context: Context,
}

impl Guided {
    /// The instances may take a small part of the memory, since their tables double.
    fn is_collecting(&self) -> bool {
        let (own, all) = (self.search.counters(), self.counters());
        own.work > WORK_BEFORE_COLLECTING
            && 100 * (all.work - own.work) < u64::from(self.options.solving) * all.work
            && all.bytes - own.bytes < self.context.max_bytes / 16
    }
}

impl Engine for Guided {
    fn advance(&mut self, steps: u64) -> Progress {
        let is_collecting = self.is_collecting();
        let Self { search, guide, collector, context, .. } = self;
        let outcome = if is_collecting {
            let collector = collector.get_or_insert_with(|| Collector::new(&context.prepared));
            let outcome = (0..steps.min(STRIDE)).try_for_each(|_| {
                search.advance(1).map(|()| collector.add(search.tableau(), search.copies()))
            });
            if let Some(refutation) = collector.solve(&context.prepared) {
                return Progress::Refuted(Box::new(refutation));
            }
            outcome
        } else {
            search.advance(steps.min(STRIDE))
        };
        match outcome {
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
        let (mut counters, collector) = (self.search.counters(), self.collector.as_ref());
        counters.work += collector.map_or(0, Collector::work);
        counters.bytes += collector.map_or(0, Collector::bytes);
        counters
    }

    fn features(&self) -> Features {
        self.search.features()
    }

    fn shrink(&mut self) -> bool {
        self.has_discarded = true;
        self.options.limited && self.search.discard_worst()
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
