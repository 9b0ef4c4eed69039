//! What a run did.

use std::time::Duration;

use crate::portfolio::Strategy;
use crate::search::Counters;

/// Figures about one run.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub(super) clauses: usize,
    pub(super) counters: Counters,
    pub(super) winner: Option<Strategy>,
    pub(super) proof_instances: usize,
    pub(super) backend: Option<&'static str>,
    pub(super) search_time: Duration,
}

impl Statistics {
    /// Each figure's name and value.
    pub fn entries(&self) -> Vec<(&'static str, String)> {
        vec![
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
        ]
    }
}
