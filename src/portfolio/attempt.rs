//! One strategy at work on one problem. It can be paused between any two steps.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use super::Strategy;
use super::exchange::{FIRST_TRADE, GROWTH_A_TRADE};
use super::scheduler::{FIRST_SLICE_REPORTS, Priority};
use super::trace::{self, Ending, Trace, Tracer, Traits, WORK_A_REPORT};
use crate::engine::{Context, Engine, Progress, Reason};
use crate::neural::Networks;
use crate::preprocess::Prepared;

/// On a large problem, a shorter slice would cost less than preparing for it did.
const LEAST_WORK_A_TERM: u64 = 16;
/// Work is shared in proportion to scores, so these bound how far a mistake can go.
const LEAST_SCORE: f32 = 0.001;
const MOST_SCORE: f32 = 1.0;

pub struct Attempt {
    pub engine: Box<dyn Engine>,
    pub prepared: Arc<Prepared>,
    strategy: Strategy,
    tracer: Tracer,
    traits: OnceCell<Traits>,
    /// The work after which it next gives and takes lemmas.
    next_trade: u64,
}

impl Attempt {
    pub fn new(strategy: Strategy, context: Context, mut tracer: Tracer) -> Self {
        let prepared = context.prepared.clone();
        let engine = strategy.start(context);
        tracer.end_preparation();
        Self {
            engine,
            prepared,
            strategy,
            tracer,
            traits: OnceCell::new(),
            next_trade: FIRST_TRADE,
        }
    }

    /// Takes at least one step, and at most `steps`.
    pub fn advance(&mut self, steps: u64) -> Progress {
        match self.engine.advance(steps) {
            Progress::GaveUp(Reason::OutOfMemory) if self.engine.shrink() => Progress::Paused,
            progress => progress,
        }
    }

    /// If so, it will not be again for a while.
    pub fn is_due_to_trade(&mut self) -> bool {
        let work = self.engine.counters().work;
        let is_due = work >= self.next_trade.max(GROWTH_A_TRADE * self.least_work());
        if is_due {
            self.postpone_trade(work);
        }
        is_due
    }

    /// As after a trade at this much work.
    pub fn postpone_trade(&mut self, work: u64) {
        self.next_trade = GROWTH_A_TRADE.saturating_mul(work);
    }

    /// Returns whether the engine can go on with these clauses.
    pub fn absorb(&mut self, extended: Arc<Prepared>) -> bool {
        self.prepared = extended;
        self.engine.absorb(&self.prepared)
    }

    /// Counts the time of the latest steps, and makes the reports that have fallen due.
    pub fn report(&mut self, time: Duration) {
        self.tracer.count_search_time(time);
        let counters = self.engine.counters();
        if self.tracer.is_due(counters.work) {
            self.tracer.report(&counters, &self.engine.features());
        }
    }

    pub fn time(&self) -> Duration {
        self.tracer.time()
    }

    /// No slice ends sooner.
    pub fn least_work(&self) -> u64 {
        LEAST_WORK_A_TERM * self.prepared.size as u64
    }

    /// It has a score only if there are networks to predict one.
    pub fn priority(&self, networks: Option<&Networks>) -> Priority {
        let reports = self.tracer.reports().max(1);
        let score = |networks: &Networks| {
            let (view, traits) = (self.tracer.view(), self.traits().map(|it| it.1));
            networks.predictor().rate(&view, traits, reports).clamp(LEAST_SCORE, MOST_SCORE)
        };
        let preparation = self.least_work() / WORK_A_REPORT;
        let score = networks.filter(|_| reports >= FIRST_SLICE_REPORTS).map(score);
        Priority { reports, score, preparation }
    }

    /// None unless traces are saved.
    pub fn trace(&self, ending: Ending) -> Option<Trace> {
        let work = self.engine.counters().work;
        let trace = || self.tracer.trace(&self.strategy, self.traits(), work, ending);
        self.tracer.is_saved().then(trace)
    }

    fn traits(&self) -> &Traits {
        self.traits.get_or_init(|| trace::traits(&self.strategy, &self.prepared))
    }
}
