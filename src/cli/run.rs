//! From the arguments to limits that are in force, and to the prover's options.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::arguments::{Backend, Common, ProofFormat, Proving, ScheduleMode};
use super::files::{problem_name, read_networks};
use super::memory::{self, Budget};
use super::report::{self, Exit, Failure};
use super::watchdog::Watchdog;
use crate::logic::{Status, stack};
use crate::neural::Guidance;
use crate::portfolio::Mode;
use crate::prover::Options;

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

pub fn within_limits(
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

pub fn available_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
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
        answers: arguments.answers.map_or(1, NonZeroUsize::get),
        seeks_shorter: matches!(arguments.proof, Some(ProofFormat::Text | ProofFormat::Dot)),
        saves_traces: arguments.traces.is_some(),
        saves_examples: arguments.examples.is_some(),
        stop: run.watchdog.stop.clone(),
    })
}

/// Leaves a value for the system to reclaim at exit.
pub fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
