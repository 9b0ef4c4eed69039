//! The folder that `--traces` fills.

use std::io;
use std::path::Path;

use super::arguments::Proving;
use super::files::{unique_name, write_whole};
use super::report::Failure;
use super::run::Run;
use crate::logic::{Problem, Status};
use crate::portfolio::{Ending, Trace};
use crate::prover::Outcome;

pub fn save(
    run: &Run,
    problem: &Problem,
    arguments: &Proving,
    outcome: &Outcome,
) -> Result<(), Failure> {
    let Some(folder) = &arguments.traces else { return Ok(()) };
    write(folder, run.name, problem, &outcome.traces)
        .map_err(|error| Failure::in_file(Status::OSError, folder, error))
}

/// Writes `NAME-DIGEST/STRATEGY.json` for each trace.
fn write(folder: &Path, name: &str, problem: &Problem, traces: &[Trace]) -> io::Result<()> {
    let folder = folder.join(unique_name(name, problem));
    let mut traces: Vec<_> = traces.iter().collect();
    // A strategy that ran on several cores has a trace for each, and the last one stays.
    traces.sort_by_key(|trace| trace.ending == Ending::Proved);
    traces.into_iter().try_for_each(|trace| {
        write_whole(&folder, &format!("{}.json", trace.strategy), &serde_json::to_vec(trace)?)
    })
}
