//! `lazycop batch`: many problems, each in a process of its own.
//!
//! A result is written as soon as it is known and children die with their parent, so the batch
//! needs no signal handling: it may be killed at any moment and resumed.

mod child;
mod problems;
mod results;
mod summary;
mod validity;

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::child::{Attempt, Launcher};
use self::problems::Entry;
use self::results::{Record, Results};
use self::summary::Summary;
use self::validity::Validator;
use super::arguments::Batch;
use super::report::{self, Exit, Failure};
use crate::logic::Status;

pub fn run(arguments: &Batch) -> Result<Exit, Failure> {
    report::waive_status();
    super::memory::spare_addresses_if_capped();
    let mut problems = problems::gather(&arguments.sources)?;
    // From the whole batch, so that every shard gives a problem the same cores and memory.
    let jobs = arguments.jobs.unwrap_or_else(super::run::available_cores);
    let jobs = jobs.get().min(problems.len());
    if let Some(shard) = arguments.shard {
        problems = shard.of(problems);
    }
    let launcher = Launcher::new(&arguments.proving, jobs)?;
    let (mut results, earlier) = Results::open(arguments.results.as_deref(), launcher.options())?;

    let mut summary = Summary::new(problems.len());
    let mut pending = Vec::new();
    let mut validator = Validator::new(arguments.proving.common.include_dirs());
    for problem in &problems {
        match earlier.get(&problem.identity).filter(|it| validator.holds(it, &problem.path)) {
            Some(record) => summary.add(record),
            None => pending.push(problem),
        }
    }
    let resumed = problems.len() - pending.len();
    if resumed > 0 {
        report::complain(format_args!("resuming, with {resumed} of {} done", problems.len()));
    }

    let bar = progress_bar(resumed, problems.len());
    bar.set_message(summary.headline());
    run_all(&launcher, &pending, jobs, |problem, Attempt { record, warnings }| {
        for warning in warnings {
            bar.suspend(|| report::warn(warning));
        }
        match record {
            Some(record) => {
                results.append(&record, &bar)?;
                summary.add(&record);
                if let Some(cause) = record.message.as_deref().and_then(|text| text.lines().next())
                {
                    let Record { problem, status, .. } = &record;
                    bar.suspend(|| report::complain(format_args!("{problem}: {status}: {cause}")));
                }
            }
            None => bar.suspend(|| report::complain(format_args!("{}: interrupted", problem.name))),
        }
        bar.set_message(summary.headline());
        bar.inc(1);
        Ok(())
    });
    bar.finish_and_clear();

    if arguments.results.is_some() {
        report::print(|out| write!(out, "{summary}"))?;
    } else {
        let _ = write!(io::stderr(), "{summary}");
    }
    Ok(if summary.count(Status::Error) > 0 {
        Exit::Bug
    } else if summary.missing() > 0 {
        Exit::Undecided
    } else {
        Exit::Success
    })
}

/// Runs `jobs` problems at a time, and hands each result to `receive` on this thread. A failure
/// ends the process there and then, which also ends the children.
fn run_all(
    launcher: &Launcher,
    problems: &[&Entry],
    jobs: usize,
    mut receive: impl FnMut(&Entry, Attempt) -> Result<(), Failure>,
) {
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; jobs] {
            let next = &next;
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                while let Some(&problem) = problems.get(next.fetch_add(1, Relaxed))
                    && sender.send((problem, launcher.run(problem))).is_ok()
                {}
            });
            if let Err(error) = worker {
                report::exit(report::fail(child::cannot_run(error)));
            }
        }
        for (problem, attempt) in receiver {
            if let Err(failure) = attempt.and_then(|attempt| receive(problem, attempt)) {
                report::exit(report::fail(failure));
            }
        }
    });
}

/// Drawn on standard error, and only if that is a terminal.
fn progress_bar(done: usize, total: usize) -> ProgressBar {
    let template = "{elapsed_precise} {wide_bar} {pos}/{len}, {msg}, {eta} left";
    let bar = ProgressBar::new(total as u64)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
        .with_position(done as u64);
    bar.reset_eta();
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}
