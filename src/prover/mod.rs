//! From a problem to its status: clausify, search, check.

mod picture;
mod run;
mod statistics;
mod strategy;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

pub use statistics::Statistics;
pub use strategy::Strategy;

use crate::clausify::clausify;
use crate::guidance::examples::Example;
use crate::guidance::network::Weights;
use crate::guidance::{self, Guidance};
use crate::logic::Problem;
use crate::proof::{self, Proof};
use crate::stack;
use crate::status::Status;
use crate::tableau::{Matrix, Tableau};
use run::Verdict;

/// How to prove, and for how long. The default has no limits.
#[derive(Clone, Default)]
pub struct Options {
    /// When to end the search, with [`Status::Timeout`].
    pub deadline: Option<Instant>,
    /// The most bytes that the search may take, before [`Status::MemoryOut`].
    pub memory_limit: Option<usize>,
    /// The most search steps, before [`Status::ResourceOut`].
    pub step_limit: Option<u64>,
    /// How to search.
    pub strategy: Strategy,
    /// Where the network runs.
    pub guidance: Guidance,
    /// Set from another thread to end the search, with [`Status::User`].
    pub stop: Arc<AtomicBool>,
    /// A policy in place of the compiled-in one.
    pub(crate) weights: Option<Arc<Weights>>,
    pub(crate) collect_examples: bool,
    pub(crate) draw_tableau: bool,
}

/// How a run ended.
pub struct Outcome {
    /// The verdict, or why there is none.
    pub status: Status,
    /// Present exactly for [`Status::Theorem`] and [`Status::Unsatisfiable`].
    pub proof: Option<Proof>,
    /// What the search did.
    pub statistics: Statistics,
    /// The proof's choices, if they were asked for.
    pub(crate) examples: Vec<Example>,
    /// The closed tableau in Graphviz syntax, if it was asked for.
    pub(crate) picture: Option<String>,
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

/// Searches for a proof on the calling thread, and checks it.
///
/// Limits are looked at between search steps. Clausification and checking run to their end.
pub fn prove(problem: &Problem, options: &Options) -> Result<Outcome, ProveError> {
    stack::with_room(|| prove_in_place(problem, options))
}

fn prove_in_place(problem: &Problem, options: &Options) -> Result<Outcome, ProveError> {
    let clausification = clausify(problem);
    let matrix = Arc::new(Matrix::new(&clausification.clause_set));
    let (verdict, statistics) = run::refute(&clausification.clause_set, &matrix, options)
        .map_err(|error| ProveError::Gpu(error.to_string()))?;
    let status = status(problem, &verdict);
    let mut outcome =
        Outcome { status, proof: None, statistics, examples: Vec::new(), picture: None };
    if let Verdict::Closed { starts, actions } = verdict {
        let tableau = || Tableau::new(&matrix, starts.clone());
        let proof = proof::certify(problem, &clausification, &tableau().instances(&actions));
        outcome.proof = Some(proof.map_err(|flaw| ProveError::Flaw(flaw.to_string()))?);
        outcome.statistics.proof_steps = actions.len();
        if options.collect_examples {
            outcome.examples = guidance::examples_from(tableau(), &actions);
        }
        if options.draw_tableau {
            outcome.picture =
                Some(picture::graphviz(&matrix.signature, &tableau().vertices(&actions)));
        }
    }
    Ok(outcome)
}

fn status(problem: &Problem, verdict: &Verdict) -> Status {
    match verdict {
        Verdict::Closed { .. } if problem.has_conjecture() => Status::Theorem,
        Verdict::Closed { .. } => Status::Unsatisfiable,
        Verdict::Saturated if problem.is_approximate => Status::GaveUp,
        Verdict::Saturated if problem.has_conjecture() => Status::CounterSatisfiable,
        Verdict::Saturated => Status::Satisfiable,
        Verdict::Undecided(status) => *status,
    }
}
