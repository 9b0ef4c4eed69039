//! What a run did.

use std::time::Duration;

use crate::engine::Counters;
use crate::portfolio::{Effort, Strategy};

/// Figures about one run.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub(super) clauses: usize,
    pub(super) counters: Counters,
    pub(super) efforts: Vec<Effort>,
    pub(super) winner: Option<Strategy>,
    pub(super) proof_instances: usize,
    pub(super) backend: Option<&'static str>,
    pub(super) search_time: Duration,
}

impl Statistics {
    /// Each figure's name and value.
    pub fn entries(&self) -> Vec<(String, String)> {
        let totals = [
            ("clauses", self.clauses.to_string()),
            ("winner", self.winner.map_or("none".into(), |winner| winner.to_string())),
            ("steps", self.counters.steps.to_string()),
            ("work", self.counters.work.to_string()),
            ("inferences", self.counters.inferences.to_string()),
            ("expansions", self.counters.expansions.to_string()),
            ("children", self.counters.children.to_string()),
            ("evaluations", self.counters.evaluations.to_string()),
            ("backend", self.backend.unwrap_or("none").to_string()),
            ("search bytes", self.counters.bytes.to_string()),
            ("proof instances", self.proof_instances.to_string()),
            ("search seconds", format!("{:.6}", self.search_time.as_secs_f64())),
        ];
        let mut entries = Vec::from(totals.map(|(key, value)| (key.to_owned(), value)));
        // The shares of one strategy are neighbours.
        for shares in self.efforts.chunk_by(|a, b| a.strategy == b.strategy) {
            let Effort { strategy, score, .. } = shares[0];
            let seconds = shares.iter().map(|it| it.time).sum::<Duration>().as_secs_f64();
            if seconds > 0.0 {
                entries.push((format!("seconds of {strategy}"), format!("{seconds:.6}")));
            }
            entries.extend(score.map(|it| (format!("score of {strategy}"), format!("{it:.4}"))));
        }
        entries
    }
}
