//! From a problem to its status: clausify, search, check.

mod lessons;
mod picture;
mod statistics;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::{Duration, Instant};

pub use statistics::Statistics;

use lessons::{Closed, Core};

use crate::guidance::{Allowance, Evaluator, Guidance, Model};
use crate::logic::Problem;
use crate::portfolio::{
    self, Account, Finding, Limits, Material, Mode, Report, Schedule, Setting, Strategy, Trace,
    Verdict, Workbench,
};
use crate::proof::{self, Proof};
use crate::stack;
use crate::status::Status;
use crate::tableau::Tableau;

/// How to prove, and for how long. The default has no limits.
#[derive(Clone, Default)]
pub struct Options {
    /// When to end the search, with [`Status::Timeout`].
    pub deadline: Option<Instant>,
    /// The most bytes that the searches may take. Those that cannot go on within their share end,
    /// and if all do, the status is [`Status::MemoryOut`].
    pub memory_limit: Option<usize>,
    /// The most search steps, before [`Status::ResourceOut`].
    pub step_limit: Option<u64>,
    /// The one strategy to run, in place of the portfolio.
    pub strategy: Option<Strategy>,
    /// The most search threads. The default is one.
    pub cores: Option<NonZeroUsize>,
    /// Varies every random choice.
    pub seed: u64,
    /// Where the network runs.
    pub guidance: Guidance,
    /// Set from another thread to end the search, with [`Status::User`].
    pub stop: Arc<AtomicBool>,
    pub(crate) mode: Mode,
    pub(crate) model: Model,
    /// Tells the size of the process's heap.
    pub(crate) heap: Option<fn() -> usize>,
    /// Counts the steps as they are taken.
    pub(crate) odometer: Option<Arc<AtomicU64>>,
    pub(crate) draw_proof: bool,
    pub(crate) saves_traces: bool,
}

impl Options {
    fn setting(&self) -> Setting {
        Setting {
            seed: self.seed,
            model: (self.guidance != Guidance::Off).then(|| self.model.clone()),
            allowance: Allowance::new(self.memory_limit.map_or(usize::MAX, |bytes| bytes / 4)),
            saves_traces: self.saves_traces,
        }
    }
}

/// How a run ended.
pub struct Outcome {
    /// The verdict, or why there is none.
    pub status: Status,
    /// Present exactly for [`Status::Theorem`] and [`Status::Unsatisfiable`].
    pub proof: Option<Proof>,
    /// What the search did.
    pub statistics: Statistics,
    /// The clauses that the proof used.
    pub(crate) core: Option<Core>,
    /// The proof in Graphviz syntax, if it was asked for.
    pub(crate) picture: Option<String>,
    pub(crate) traces: Vec<Trace>,
}

/// Why a run has no outcome.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProveError {
    /// [`Guidance::Cuda`] was asked for, and no GPU would start.
    #[error("{0}")]
    Gpu(String),
    /// The checker rejected what the search found, which is a bug in lazycop.
    #[error("the checker rejected a proof: {0}")]
    Flaw(String),
}

/// Searches for a proof, and checks it. The first search thread is the calling one.
///
/// Limits are looked at between search steps. Clausification and checking run to their end.
pub fn prove(problem: &Problem, options: &Options) -> Result<Outcome, ProveError> {
    stack::with_room(|| prove_in_place(problem, options, None))
}

/// Takes the answer early, if another thread's long step would hold it up.
pub(crate) type Hurry<'a> = &'a (dyn Fn(Result<Outcome, ProveError>) + Sync);

/// Needs the room of [`stack::with_room`].
pub(crate) fn prove_in_place(
    problem: &Problem,
    options: &Options,
    hurry: Option<Hurry>,
) -> Result<Outcome, ProveError> {
    let (began, cores) = (Instant::now(), options.cores.map_or(1, NonZeroUsize::get));
    let schedule = options.strategy.map_or_else(
        || Schedule::built_in(options.mode, options.guidance != Guidance::Off),
        |it| Schedule::alone(it, cores),
    );
    let setting = options.setting();
    let evaluator = setting.model.clone().map(|model| Evaluator::new(options.guidance, model));
    let workbench = Workbench::new(problem, schedule.strategies(), setting);
    let conclude = |verdict: Verdict<'_>, account| {
        Outcome::new(problem, options, verdict, account, evaluator.as_ref(), began.elapsed())
    };
    let hurry = hurry.map(|it| move |report: Report| it(conclude(report.verdict, report.account)));
    let limits = Limits {
        deadline: options.deadline,
        bytes: options.memory_limit.unwrap_or(usize::MAX),
        heap: options.heap,
        steps: options.step_limit,
        cores,
        stop: &options.stop,
        odometer: options.odometer.as_deref(),
        hurry: hurry.as_ref().map(|it| it as _),
    };
    let report = portfolio::run(&workbench, schedule, &limits, evaluator.as_ref());
    let outcome = conclude(report.verdict, report.account);
    let garbage = (report.garbage, workbench.into_garbage());
    if began.elapsed() > Duration::from_millis(20) {
        // A long search leaves much to free, and the answer need not wait for that.
        _ = thread::Builder::new().stack_size(stack::STACK_BYTES).spawn(move || drop(garbage));
    }
    outcome
}

impl Outcome {
    fn new(
        problem: &Problem,
        options: &Options,
        verdict: Verdict,
        Account { counters, clauses, efforts, traces }: Account,
        evaluator: Option<&Evaluator>,
        search_time: Duration,
    ) -> Result<Self, ProveError> {
        let backend = evaluator.and_then(Evaluator::backend);
        let statistics = Statistics {
            clauses,
            counters,
            efforts,
            backend,
            search_time,
            ..Statistics::default()
        };
        // Whether a demand for the GPU fails must not depend on how quick the search was.
        evaluator.map_or(Ok(()), Evaluator::await_gpu).map_err(ProveError::Gpu)?;

        let status = status(problem, &verdict);
        let mut outcome =
            Self { status, proof: None, statistics, core: None, picture: None, traces };
        if let Verdict::Refuted(strategy, material, finding) = verdict {
            outcome.statistics.winner = Some(strategy);
            outcome.add_proof(problem, material, finding, options)?;
        }
        Ok(outcome)
    }

    fn add_proof(
        &mut self,
        problem: &Problem,
        material @ Material { source, prepared, matrix, .. }: &Material,
        finding: Finding,
        options: &Options,
    ) -> Result<(), ProveError> {
        let (instances, closed) = match finding {
            Finding::Instances(instances) => (instances, None),
            Finding::Tableau { starts, actions } => {
                let tableau = || Tableau::new(matrix, starts.clone());
                let draw = || picture::of_tableau(&matrix.signature, &tableau().vertices(&actions));
                self.picture = options.draw_proof.then(draw);
                (tableau().instances(&actions), Some(Closed { starts, actions }))
            }
        };
        self.statistics.proof_instances = instances.len();
        let claim = prepared.claim(instances);
        let can_teach = self.statistics.winner.is_some_and(|it| it.is_like_lazy());
        self.core = Some(Core::new(material, &claim, closed.filter(|_| can_teach)));
        let proof = proof::certify(problem, &source.clausification, &claim);
        let proof = self.proof.insert(proof.map_err(|flaw| ProveError::Flaw(flaw.to_string()))?);
        if options.draw_proof && self.picture.is_none() {
            self.picture = Some(picture::of_derivation(proof));
        }
        Ok(())
    }
}

fn status(problem: &Problem, verdict: &Verdict) -> Status {
    match verdict {
        Verdict::Refuted(..) if problem.has_conjecture() => Status::Theorem,
        Verdict::Refuted(..) => Status::Unsatisfiable,
        Verdict::Saturated if problem.is_approximate => Status::GaveUp,
        Verdict::Saturated if problem.has_conjecture() => Status::CounterSatisfiable,
        Verdict::Saturated => Status::Satisfiable,
        Verdict::Undecided(status) => *status,
    }
}
