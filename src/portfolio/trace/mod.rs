//! What a strategy reports as it runs, prepared as in Rawson and Reger's "Dynamic Strategy
//! Priority". The predictor reads a [`View`], whether in training or in a run.

mod features;
mod summary;

use std::time::{Duration, Instant};

use serde::Serialize;

use super::Strategy;
use crate::engine::{Counters, Features};
use crate::neural::predictor::{BUCKETS, FIGURES};
use features::{LEVELS, TOTALS};
pub use features::{Traits, traits};
use summary::Summary;

/// About a millisecond.
pub const WORK_A_REPORT: u64 = 1 << 14;

const VERSION: u32 = 2;

/// `ln(1 + x)` of each figure's mean over each tenth of the run so far.
pub type View = [[f32; FIGURES]; BUCKETS];

/// Checkpoints come at the numbers of reports that have three significant bits: four to a doubling.
pub fn checkpoint_after(reports: u64) -> u64 {
    let step = 1 << (reports.max(4).ilog2() - 2);
    (reports / step + 1) * step
}

pub struct Tracer {
    summary: Summary<FIGURES>,
    /// At the last report.
    totals: [u64; TOTALS],
    /// Kept only for a trace that is to be saved.
    checkpoints: Option<Vec<Checkpoint>>,
    began: Instant,
    preparing: Duration,
    searching: Duration,
}

/// One strategy's run on one problem, as it is saved.
#[derive(Clone, Serialize)]
pub struct Trace {
    version: u32,
    pub strategy: String,
    pub ending: Ending,
    work: u64,
    seconds: f64,
    preparing_seconds: f64,
    work_a_report: u64,
    trait_names: Vec<&'static str>,
    traits: Vec<f32>,
    figure_names: Vec<&'static str>,
    checkpoints: Vec<Checkpoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Proved,
    /// It ran out of things to try, or of memory.
    Failed,
    /// It could have gone on.
    Stopped,
}

#[derive(Clone, Serialize)]
struct Checkpoint {
    reports: u64,
    seconds: f64,
    view: View,
}

impl Tracer {
    pub fn new(is_saved: bool) -> Self {
        Self {
            summary: Summary::new(),
            totals: [0; TOTALS],
            checkpoints: is_saved.then(Vec::new),
            began: Instant::now(),
            preparing: Duration::ZERO,
            searching: Duration::ZERO,
        }
    }

    pub fn is_saved(&self) -> bool {
        self.checkpoints.is_some()
    }

    pub fn end_preparation(&mut self) {
        self.preparing = self.began.elapsed();
    }

    pub fn count_search_time(&mut self, time: Duration) {
        self.searching += time;
    }

    pub fn time(&self) -> Duration {
        self.preparing + self.searching
    }

    pub fn reports(&self) -> u64 {
        self.summary.reports()
    }

    pub fn is_due(&self, work: u64) -> bool {
        work / WORK_A_REPORT > self.reports()
    }

    /// A step that lasted several intervals makes a like report for each.
    pub fn report(&mut self, counters: &Counters, features: &Features) {
        let intervals = counters.work / WORK_A_REPORT - self.reports();
        let (levels, totals) =
            (features::levels(counters, features), features::totals(counters, features));
        let before = std::mem::replace(&mut self.totals, totals.map(|it| it.1));
        // A search that starts afresh counts from zero again.
        let rate = |it: usize| totals[it].1.saturating_sub(before[it]) as f32 / intervals as f32;
        let report =
            std::array::from_fn(|it| it.checked_sub(LEVELS).map_or_else(|| levels[it].1, rate));
        for _ in 0..intervals {
            let next = checkpoint_after(self.reports());
            self.summary.push(&report);
            if let Some(saved) =
                self.checkpoints.as_mut().filter(|_| self.summary.reports() == next)
            {
                let seconds = self.searching.as_secs_f64();
                saved.push(Checkpoint { reports: next, seconds, view: view(&self.summary) });
            }
        }
    }

    pub fn view(&self) -> View {
        view(&self.summary)
    }

    pub fn trace(&self, strategy: &Strategy, traits: &Traits, work: u64, ending: Ending) -> Trace {
        let (counters, features) = (Counters::default(), Features::default());
        let levels = features::levels(&counters, &features).map(|it| it.0);
        let rates = features::totals(&counters, &features).map(|it| it.0);
        Trace {
            version: VERSION,
            strategy: strategy.to_string(),
            ending,
            work,
            seconds: self.searching.as_secs_f64(),
            preparing_seconds: self.preparing.as_secs_f64(),
            work_a_report: WORK_A_REPORT,
            trait_names: traits.map(|it| it.0).into(),
            traits: traits.map(|it| it.1).into(),
            figure_names: levels.into_iter().chain(rates).collect(),
            checkpoints: self.checkpoints.clone().unwrap_or_default(),
        }
    }
}

fn view(summary: &Summary<FIGURES>) -> View {
    summary.buckets().map(|bucket| bucket.map(f32::ln_1p))
}
