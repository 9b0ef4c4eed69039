//! From a problem to its status: clausify, search, check.

mod advice;
mod answers;
mod build;
mod examples;
mod hints;
mod input;
mod model;
mod oracle;
mod proof;
mod saved;
mod shorter;
mod statistics;
#[cfg(test)]
mod tests;
mod values;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

pub use advice::advise;
pub use build::{Builder, Formula, Term};
pub use examples::Teachings;
pub use hints::hints;
pub use input::{is_smtlib, read_bytes, read_file, read_smtlib};
pub use model::Model;
pub use proof::Proof;
#[cfg(test)]
pub use proof::tests::try_to_prove;
pub use saved::{Rejection, check_saved};
pub use statistics::Statistics;

use crate::check::check_encoding;
use crate::logic::{Cancel, ClauseSet, Problem, Status, stack};
use crate::neural::{Evaluator, Guidance, Networks};
use crate::portfolio::{
    self, Finding, Found, Mode, Refusal, Schedule, Settings, Strategy, Totals, Trace, Verdict,
};
use crate::preprocess::{Faithfulness, Source};
use answers::Inquiry;
use examples::Teacher;

/// How long the model finder may seek a model to show, once a complete search has run out.
const STEPS_FOR_A_MODEL: u64 = 1_000;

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
    /// The built-in ones, unless others are [read from a file](Networks::from_bytes).
    pub networks: Networks,
    /// How many answers to seek to a question, if more than one.
    pub answers: usize,
    pub(crate) mode: Mode,
    /// Tells the size of the process's heap.
    pub(crate) heap: Option<fn() -> usize>,
    /// Counts the steps as they are taken.
    pub(crate) step_counter: Option<Arc<AtomicU64>>,
    /// Whether the proof is for a person to read.
    pub(crate) seeks_shorter: bool,
    pub(crate) saves_traces: bool,
    pub(crate) saves_examples: bool,
}

impl Options {
    fn evaluator(&self) -> Option<Arc<Evaluator>> {
        let max_pass_bytes = self.memory_limit.map_or(usize::MAX, |bytes| bytes / 4);
        let evaluator = || Evaluator::new(self.guidance, self.networks.clone(), max_pass_bytes);
        (self.guidance != Guidance::Off).then(|| Arc::new(evaluator()))
    }

    fn settings(&self) -> Settings {
        Settings {
            deadline: self.deadline,
            max_bytes: self.memory_limit,
            heap: self.heap,
            max_steps: self.step_limit,
            cores: self.cores.map_or(1, NonZeroUsize::get),
            stop: self.stop.clone(),
            cancel: Cancel::default(),
            step_counter: self.step_counter.clone(),
            seed: self.seed,
            evaluator: self.evaluator(),
            networks: self.networks.clone(),
            saves_traces: self.saves_traces,
            answers: None,
        }
    }
}

/// How a run ended.
pub struct Outcome {
    /// The verdict, or why there is none.
    pub status: Status,
    /// Present exactly for [`Status::Theorem`] and [`Status::Unsatisfiable`].
    pub proof: Option<Proof>,
    /// For [`Status::CounterSatisfiable`] and [`Status::Satisfiable`], unless the verdict rests on
    /// a complete search alone. It is then unchecked.
    pub model: Option<Model>,
    /// What the search did.
    pub statistics: Statistics,
    /// The saturated clauses, if the verdict rests on them.
    pub(crate) saturation: Option<ClauseSet>,
    /// The clauses that the proof used, if examples are saved.
    pub(crate) teacher: Option<Teacher>,
    pub(crate) traces: Vec<Trace>,
}

/// Why a run has no outcome.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProveError {
    /// [`Guidance::Cuda`] was asked for, and no GPU would start.
    #[error("{0}")]
    Gpu(String),
    /// The checker rejected what a strategy found, which is a bug in lazycop, and no other gave
    /// an answer.
    #[error("the checker rejected an answer: {0}")]
    Flaw(String),
}

/// Searches for a proof or a model, and checks it. The first search thread is the calling one.
///
/// Clausification, search and checking all heed the deadline and [`Options::stop`].
pub fn prove(problem: &Problem, options: &Options) -> Result<Outcome, ProveError> {
    let began = Instant::now();
    stack::with_room(|| check_encoding(problem)).map_err(|(name, reason)| {
        ProveError::Flaw(format!("{name} is encoded wrongly: {reason}"))
    })?;
    let settings = options.settings();
    let (verdict, totals) = stack::with_room(|| search(problem, options, &settings));

    let (Totals { counters, clauses, efforts, traces }, evaluator) = (totals, &settings.evaluator);
    let (backend, search_time) =
        (evaluator.as_deref().and_then(Evaluator::backend), began.elapsed());
    let statistics =
        Statistics { clauses, counters, efforts, backend, search_time, ..Statistics::default() };
    // Whether a demand for the GPU fails must not depend on how quick the search was.
    evaluator.as_deref().map_or(Ok(()), Evaluator::await_gpu).map_err(ProveError::Gpu)?;

    let (status, (proof, model, teacher)) = (status(problem, &verdict)?, Default::default());
    let mut outcome =
        Outcome { status, proof, model, statistics, saturation: None, teacher, traces };
    if let Verdict::Saturated(Faithfulness::Exact, clauses) = verdict {
        outcome.saturation = clauses;
    } else if let Verdict::Checked(winner, answer) = verdict {
        outcome.statistics.winner = Some(winner);
        match answer {
            Evidence::Model(model) => outcome.model = Some(model),
            Evidence::Proof { proof, instances, teacher } => {
                outcome.statistics.proof_instances = instances;
                let proof = stack::with_room(|| {
                    improve(problem, *proof, options, &settings, counters.steps)
                });
                outcome = Outcome { proof: Some(proof), teacher, ..outcome };
            }
        }
    }
    Ok(outcome)
}

fn search(
    problem: &Problem,
    options: &Options,
    settings: &Settings,
) -> (Verdict<Evidence>, Totals) {
    let verify = |found: Found, cancel: &Cancel| Evidence::new(problem, found, options, cancel);
    let (verdict, totals) =
        portfolio::run(problem, schedule(problem, options, settings), settings, &verify);
    if let (Verdict::Saturated(Faithfulness::Exact, _), None) = (&verdict, options.strategy) {
        let left = settings.max_steps.unwrap_or(u64::MAX).saturating_sub(totals.counters.steps);
        let settings =
            Settings { max_steps: Some(left.min(STEPS_FOR_A_MODEL)), ..settings.clone() };
        let finder = Schedule::alone("model".parse().expect("it is an engine"), 1);
        if let (model @ Verdict::Checked(..), _) =
            portfolio::run(problem, finder, &settings, &verify)
        {
            return (model, totals);
        }
    }
    (verdict, totals)
}

/// The first proof has taken so many steps.
fn improve(
    problem: &Problem,
    proof: Proof,
    options: &Options,
    settings: &Settings,
    steps: u64,
) -> Proof {
    match proof.answers.is_empty() {
        false if problem.higher.is_none() => {
            Inquiry::new(problem, options, settings, steps).answer(proof)
        }
        true if options.seeks_shorter && options.strategy.is_none() => {
            shorter::shortest(problem, proof, options, settings)
        }
        _ => proof,
    }
}

fn schedule(problem: &Problem, options: &Options, settings: &Settings) -> Schedule {
    match options.strategy {
        Some(strategy) => Schedule::alone(strategy, settings.cores),
        None if problem.is_ground() => Schedule::for_ground_problem(settings.cores),
        None => {
            Schedule::built_in(problem, options.mode, settings.evaluator.is_some(), settings.cores)
        }
    }
}

fn status(problem: &Problem, verdict: &Verdict<Evidence>) -> Result<Status, ProveError> {
    Ok(match verdict {
        Verdict::Checked(_, Evidence::Proof { .. }) => problem.status_if_refuted(),
        // SMT-LIB's `sat` has no room for a remark that it is unchecked.
        Verdict::Saturated(..) if problem.source.is_some() => Status::GaveUp,
        Verdict::Checked(_, Evidence::Model(_)) | Verdict::Saturated(Faithfulness::Exact, _) => {
            problem.status_if_satisfied()
        }
        Verdict::Saturated(..) => Status::GaveUp,
        Verdict::Undecided(status) => *status,
        Verdict::Flawed(flaw) => return Err(ProveError::Flaw(flaw.clone())),
    })
}

/// What the checker has accepted.
enum Evidence {
    /// With what else has been asked of its refutation.
    Proof {
        proof: Box<Proof>,
        instances: usize,
        teacher: Option<Teacher>,
    },
    Model(Model),
}

impl Evidence {
    fn new(
        problem: &Problem,
        Found { finding, strategy, prepared, engine }: Found,
        options: &Options,
        cancel: &Cancel,
    ) -> Result<Self, Refusal> {
        let refutation = match finding {
            Finding::Refutation(refutation) => refutation,
            Finding::Model(it) => {
                return Model::new(problem, prepared, it, engine.counters().steps, cancel)
                    .map(Self::Model);
            }
        };
        let Source { clausification, translation, .. } = &*prepared.source;
        let first_order = translation.as_ref().map_or(problem, |it| &it.problem);
        let mut proof = Proof::new(first_order, clausification, &refutation, cancel)?;
        if let Some((higher, translation)) = problem.higher.as_ref().zip(translation.as_ref()) {
            proof = proof.of_translation(higher, translation, cancel)?;
        }
        Ok(Self::Proof {
            instances: refutation.instances(),
            teacher: options
                .saves_examples
                .then(|| Teacher::new(&refutation, prepared, engine, strategy)),
            proof: Box::new(proof),
        })
    }
}
