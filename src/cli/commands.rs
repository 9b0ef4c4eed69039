//! The commands that work on one problem, and `strategies`.
//!
//! The process ends as soon as they return, so they free nothing large.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use super::arguments::{Common, ProofFormat, Proving};
use super::files::{is_stdin, read_bytes, read_problem};
use super::report::{self, Exit, Failure};
use super::run::{Run, keep, options, search_threads, within_limits};
use super::{examples, includes, output, progress, traces};
use crate::logic::{Cancel, Problem, Status};
use crate::neural::Guidance;
use crate::portfolio::Schedule;
use crate::preprocess::clausify::{self, ClauseForm};
use crate::prover::{self, Options, Outcome};
use crate::syntax::clause_form;
use crate::translate::{Choices, translate};

/// How long statistics and traces wait for a step that outlasts the status line. Without it, the
/// slowest runs would be the ones that go unreported.
const OVERTIME: Duration = Duration::from_secs(2);
/// When the search of `advise` ends, so that the whole takes under a second.
const ADVICE_SEARCH: Duration = Duration::from_millis(700);

pub fn prove(path: &Path, arguments: &Proving) -> Result<Exit, Failure> {
    let (start, cores) = (Instant::now(), search_threads(arguments));
    let reports = arguments.statistics || arguments.traces.is_some();
    let overtime = if reports { OVERTIME } else { Duration::ZERO };
    within_limits(path, &arguments.common, cores, overtime, |run| {
        let mut options = options(&run, arguments, cores)?;
        let problem = keep(if includes::is_in_batch() {
            includes::read_and_report(path, &arguments.common)?
        } else {
            read_problem(path, &arguments.common)?
        });
        options.memory_limit = run.budget.for_search();
        options.step_counter = progress::show(start, arguments.common.time_limit());
        answer(&run, problem, arguments, &options, start, keep(prover::prove(problem, &options)?))
    })
}

/// Prints the outcome, and saves what was asked for.
fn answer(
    run: &Run,
    problem: &Problem,
    arguments: &Proving,
    options: &Options,
    start: Instant,
    outcome: &Outcome,
) -> Result<Exit, Failure> {
    let is_undecided = Exit::from(outcome.status) == Exit::Undecided;
    let status = run.watchdog.cause().filter(|_| is_undecided).unwrap_or(outcome.status);
    let seconds = start.elapsed().as_secs_f64();
    let status = report::announce(status)?;
    let is_in_time = status == outcome.status;
    report::print(|out| {
        if is_in_time {
            let format = arguments.proof.unwrap_or(ProofFormat::Tstp);
            output::write_remarks(out, problem, outcome, arguments.common.any_conjecture)?;
            output::write_evidence(out, run.name, problem, outcome, format)?;
        }
        if arguments.statistics {
            output::write_statistics(out, '%', outcome, seconds)?;
        }
        Ok(())
    })?;
    if matches!(
        status,
        Status::CounterSatisfiable
            | Status::Satisfiable
            | Status::GaveUp
            | Status::Timeout
            | Status::ResourceOut
    ) && !includes::is_in_batch()
    {
        prover::hints(problem).iter().for_each(|it| report::complain(format_args!("hint: {it}")));
    }
    traces::save(run, problem, arguments, outcome)?;
    if is_in_time {
        examples::save(run, problem, arguments, options, outcome)?;
    }
    Ok(status.into())
}

/// The status is what the saved proof or model establishes about the problem.
pub fn check(path: &Path, proof_path: &Path, common: &Common) -> Result<Exit, Failure> {
    within_limits(path, common, NonZeroUsize::MIN, Duration::ZERO, |_| {
        if is_stdin(path) && is_stdin(proof_path) {
            let message = "the problem and the proof cannot both come from standard input";
            return Err(Failure::new(Status::UsageError, message));
        }
        let problem = keep(read_problem(path, common)?);
        let text = read_bytes(proof_path)?;
        let status = prover::check_saved(problem, &proof_path.to_string_lossy(), &text).map_err(
            |rejection| match rejection {
                prover::Rejection::Unreadable(error) => Failure::new(error.status(), error),
                _ => Failure::new(Status::GaveUp, rejection),
            },
        )?;
        report::announce(status)?;
        Ok(Exit::Success)
    })
}

pub fn clausify(path: &Path, common: &Common) -> Result<Exit, Failure> {
    within_limits(path, common, NonZeroUsize::MIN, Duration::ZERO, |_| {
        let mut problem = keep(read_problem(path, common)?);
        if let Some(higher) = &problem.higher {
            let translation = translate(higher, Choices::default(), &Cancel::default());
            let first_order = translation.expect("nothing cancels it").problem;
            // The clauses then say that they are incomplete, so no model of them is reported.
            problem = keep(Problem { is_incomplete: true, ..first_order });
        }
        let clausification = clausify::clausify(problem, ClauseForm::default(), &Cancel::default());
        let clause_set = &keep(clausification.expect("nothing cancels it")).clause_set;
        report::waive_status();
        report::print(|out| write!(out, "{}", clause_form(problem, clause_set)))?;
        Ok(Exit::Success)
    })
}

pub fn advise(path: &Path, top: usize, common: &Common) -> Result<Exit, Failure> {
    let patience = common.time_limit().map_or(ADVICE_SEARCH, |it| ADVICE_SEARCH.min(it / 2));
    let deadline = Some(Instant::now() + patience);
    within_limits(path, common, NonZeroUsize::MIN, Duration::ZERO, |run| {
        if common.is_smtlib(path) {
            return Err(Failure::new(Status::Inappropriate, "`advise` takes only TPTP"));
        }
        let problem = keep(read_problem(path, common)?);
        let (memory_limit, guidance) = (run.budget.for_search(), Guidance::Cpu);
        let options = Options {
            deadline,
            memory_limit,
            guidance,
            stop: run.watchdog.stop,
            ..Options::default()
        };
        let advice = prover::advise(problem, top, &options)?;
        report::waive_status();
        report::print(|out| out.write_all(advice.as_bytes()))?;
        Ok(Exit::Success)
    })
}

pub fn strategies(is_higher_order: bool) -> Result<Exit, Failure> {
    report::print(|out| {
        Schedule::strategies(is_higher_order).try_for_each(|it| writeln!(out, "{it}"))
    })?;
    Ok(Exit::Success)
}
