//! The commands that work on one problem, and `strategies`.
//!
//! The process ends as soon as they return, so they free nothing large.

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use super::arguments::{Backend, Common, ProofFormat, Proving, ScheduleMode};
use super::files::{is_stdin, problem_name, read_bytes, read_networks, read_problem};
use super::memory::{self, Budget};
use super::report::{self, Exit, Failure};
use super::watchdog::Watchdog;
use super::{includes, progress};
use crate::logic::Problem;
use crate::logic::Status;
use crate::logic::{Cancel, stack};
use crate::neural::Guidance;
use crate::portfolio::{Mode, Schedule};
use crate::preprocess::clausify::{self, ClauseForm};
use crate::prover::{self, Options, Outcome};
use crate::syntax::clause_form;

/// How long statistics and traces wait for a step that outlasts the status line. Without it, the
/// slowest runs would be the ones that go unreported.
const OVERTIME: Duration = Duration::from_secs(2);

pub fn prove(path: &Path, arguments: &Proving) -> Result<Exit, Failure> {
    let (start, cores) = (Instant::now(), search_threads(arguments));
    let reports = arguments.statistics || arguments.traces.is_some();
    let overtime = if reports { OVERTIME } else { Duration::ZERO };
    within_limits(path, &arguments.common, cores, overtime, |run| {
        let mut options = options(&run, arguments, cores)?;
        let problem = keep(if includes::are_wanted() {
            includes::read_and_report(path, &arguments.common)?
        } else {
            read_problem(path, &arguments.common)?
        });
        options.memory_limit = run.budget.for_search();
        options.step_counter = progress::show(start, arguments.common.time_limit());
        answer(&run, problem, arguments, &options, start, keep(prover::prove(problem, &options)?))
    })
}

pub fn search_threads(arguments: &Proving) -> NonZeroUsize {
    arguments.cores.unwrap_or_else(available_cores).min(memory::most_search_threads())
}

/// All but the memory limit, which depends on what the problem takes. Also makes the folders that
/// the run will write to.
pub fn options(run: &Run, arguments: &Proving, cores: NonZeroUsize) -> Result<Options, Failure> {
    let networks = arguments.weights.as_deref().map(read_networks).transpose()?.unwrap_or_default();
    for folder in arguments.examples.iter().chain(&arguments.traces) {
        fs::create_dir_all(folder)
            .map_err(|error| Failure::in_file(Status::OSError, folder, error))?;
    }
    Ok(Options {
        deadline: run.watchdog.deadline,
        memory_limit: None,
        step_limit: arguments.step_limit,
        strategy: arguments.strategy,
        cores: Some(cores),
        seed: arguments.seed,
        guidance: match arguments.guidance {
            Backend::Auto => Guidance::Auto,
            Backend::Cuda => Guidance::Cuda,
            Backend::Cpu => Guidance::Cpu,
            Backend::Off => Guidance::Off,
        },
        mode: match arguments.schedule.unwrap_or_default() {
            ScheduleMode::Predicted => Mode::Predicted,
            ScheduleMode::RoundRobin => Mode::RoundRobin,
            ScheduleMode::Sequential => Mode::Sequential,
        },
        networks,
        heap: Some(super::allocator::bytes_in_use),
        step_counter: None,
        draw_proof: arguments.proof == Some(ProofFormat::Dot),
        saves_traces: arguments.traces.is_some(),
        saves_examples: arguments.examples.is_some(),
        stop: run.watchdog.stop.clone(),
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
            write_proof(out, run.name, outcome, format)?;
            write_model(out, run.name, outcome, format)?;
            if let (Some(clauses), ProofFormat::Tstp) = (&outcome.saturation, format) {
                let (name, clauses) = (run.name, clause_form(problem, clauses));
                writeln!(out, "% SZS output start Saturation for {name}")?;
                writeln!(out, "{clauses}% SZS output end Saturation for {name}")?;
            }
        }
        if arguments.statistics {
            write_statistics(out, '%', outcome, seconds)?;
        }
        Ok(())
    })?;
    save_traces(run, problem, arguments, outcome)?;
    if is_in_time {
        save_examples(run, problem, arguments, options, outcome)?;
    }
    Ok(status.into())
}

pub fn save_traces(
    run: &Run,
    problem: &Problem,
    arguments: &Proving,
    outcome: &Outcome,
) -> Result<(), Failure> {
    let Some(folder) = &arguments.traces else { return Ok(()) };
    super::traces::save(folder, run.name, problem, &outcome.traces)
        .map_err(|error| Failure::in_file(Status::OSError, folder, error))
}

pub fn save_examples(
    run: &Run,
    problem: &Problem,
    arguments: &Proving,
    options: &Options,
    outcome: &Outcome,
) -> Result<(), Failure> {
    let Some((folder, core)) = arguments.examples.as_ref().zip(outcome.core.as_ref()) else {
        return Ok(());
    };
    report::note_answered();
    let deadline = arguments.common.time_limit().map(|limit| Instant::now() + limit);
    let examples = core.examples(&Options { deadline, ..options.clone() });
    super::examples::save(folder, run.name, problem, &examples)
        .map_err(|error| Failure::in_file(Status::OSError, folder, error))
}

/// Each line is a comment, which starts with `mark`.
pub fn write_statistics(
    out: &mut dyn Write,
    mark: char,
    outcome: &Outcome,
    seconds: f64,
) -> io::Result<()> {
    for (key, value) in outcome.statistics.entries() {
        writeln!(out, "{mark} {key}: {value}")?;
    }
    writeln!(out, "{mark} seconds: {seconds:.6}")
}

pub fn write_proof(
    out: &mut dyn Write,
    name: &str,
    outcome: &Outcome,
    format: ProofFormat,
) -> io::Result<()> {
    let Some(proof) = &outcome.proof else { return Ok(()) };
    if let Some(answers) = proof.answers() {
        writeln!(out, "% SZS answers Tuple {answers} for {name}")?;
    }
    if outcome.status == Status::Theorem && !proof.uses_conjecture() {
        writeln!(out, "% The axioms are contradictory, so the proof does not use the conjecture.")?;
    }
    let body: &dyn std::fmt::Display = match format {
        ProofFormat::Tstp => &proof.tstp(),
        ProofFormat::Core => &proof.core(),
        ProofFormat::Dot => &outcome.picture.as_deref().unwrap_or_default(),
        ProofFormat::None => return Ok(()),
    };
    write!(out, "% SZS output start Proof for {name}\n{body}% SZS output end Proof for {name}\n")
}

pub fn write_model(
    out: &mut dyn Write,
    name: &str,
    outcome: &Outcome,
    format: ProofFormat,
) -> io::Result<()> {
    match (&outcome.model, outcome.status, format) {
        (None, Status::Satisfiable | Status::CounterSatisfiable, _) => {
            writeln!(
                out,
                "% This is unchecked: a complete search found no proof, but there is no model to show."
            )
        }
        (Some(model), _, ProofFormat::Tstp | ProofFormat::Core) => {
            writeln!(out, "% SZS output start FiniteModel for {name}")?;
            writeln!(out, "{}% SZS output end FiniteModel for {name}", model.tptp())
        }
        _ => Ok(()),
    }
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
        let problem = keep(read_problem(path, common)?);
        let clausification = clausify::clausify(problem, ClauseForm::default(), &Cancel::default());
        let clause_set = &keep(clausification.expect("nothing cancels it")).clause_set;
        report::waive_status();
        report::print(|out| write!(out, "{}", clause_form(problem, clause_set)))?;
        Ok(Exit::Success)
    })
}

pub fn strategies() -> Result<Exit, Failure> {
    report::print(|out| Schedule::all_strategies().try_for_each(|it| writeln!(out, "{it}")))?;
    Ok(Exit::Success)
}

pub fn available_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

pub struct Run {
    pub name: &'static str,
    pub budget: Budget,
    pub watchdog: Watchdog,
}

impl Run {
    /// Puts the limits in force.
    pub fn start(
        problem: &Path,
        memory_limit: Option<usize>,
        time_limit: Option<Duration>,
        search_threads: NonZeroUsize,
        overtime: Duration,
    ) -> Result<Self, Failure> {
        let name = keep(problem_name(problem));
        report::name_problem(name);
        let budget = Budget::enforce(memory_limit, search_threads);
        Ok(Self {
            name,
            budget,
            watchdog: Watchdog::start(time_limit, overtime).map_err(no_thread)?,
        })
    }
}

pub fn no_thread(error: io::Error) -> Failure {
    Failure::new(Status::OSError, format_args!("cannot start a thread: {error}"))
}

fn within_limits(
    problem: &Path,
    common: &Common,
    search_threads: NonZeroUsize,
    overtime: Duration,
    work: impl FnOnce(Run) -> Result<Exit, Failure>,
) -> Result<Exit, Failure> {
    let run =
        Run::start(problem, common.memory_limit, common.time_limit(), search_threads, overtime)?;
    stack::with_room(|| work(run))
}

/// Leaves a value for the system to reclaim at exit.
fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
