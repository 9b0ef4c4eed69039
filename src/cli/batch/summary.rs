//! The table printed at the end of a batch.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use super::results::Record;
use crate::logic::Status;

pub struct Summary {
    problems: usize,
    by_status: BTreeMap<String, usize>,
    proof_seconds: Vec<f64>,
}

impl Summary {
    pub fn new(problems: usize) -> Self {
        Self { problems, by_status: BTreeMap::new(), proof_seconds: Vec::new() }
    }

    pub fn add(&mut self, record: &Record) {
        *self.by_status.entry(record.status.clone()).or_default() += 1;
        if record.has_status(&[Status::Theorem, Status::Unsatisfiable]) {
            self.proof_seconds.push(record.seconds);
        }
    }

    pub fn count(&self, status: Status) -> usize {
        self.by_status.get(status.word()).copied().unwrap_or(0)
    }

    /// How many problems have no result.
    pub fn missing(&self) -> usize {
        self.problems - self.by_status.values().sum::<usize>()
    }

    pub fn headline(&self) -> String {
        format!("{} proved", self.proof_seconds.len())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |label: &str, count: usize| {
            let share = 100.0 * count as f64 / self.problems.max(1) as f64;
            writeln!(f, "{label:<20} {count:>7} {share:>6.1}%")
        };
        row("Problems", self.problems)?;
        let mut statuses: Vec<_> = self.by_status.iter().collect();
        statuses.sort_by_key(|&(_, count)| Reverse(count));
        for (status, &count) in statuses {
            row(&format!("  {status}"), count)?;
        }
        if self.missing() > 0 {
            row("  interrupted", self.missing())?;
        }
        row("Proved", self.proof_seconds.len())?;
        for limit in [0.1, 1.0, 10.0] {
            let count = self.proof_seconds.iter().filter(|&&seconds| seconds <= limit).count();
            row(&format!("  within {limit} s"), count)?;
        }
        Ok(())
    }
}
