//! The folder that `--traces` fills.

use std::io;
use std::path::Path;

use super::files::{unique_name, write_whole};
use crate::logic::Problem;
use crate::portfolio::{Ending, Trace};

/// Writes `NAME-DIGEST/STRATEGY.json` for each trace.
pub fn save(folder: &Path, name: &str, problem: &Problem, traces: &[Trace]) -> io::Result<()> {
    let folder = folder.join(unique_name(name, problem));
    let mut traces: Vec<_> = traces.iter().collect();
    // A strategy that ran on several cores has a trace for each, and the last one stays.
    traces.sort_by_key(|trace| trace.ending == Ending::Proved);
    traces.into_iter().try_for_each(|trace| {
        write_whole(&folder, &format!("{}.json", trace.strategy), &serde_json::to_vec(trace)?)
    })
}
