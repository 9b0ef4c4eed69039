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
use crate::guidance::network::{GpuError, Weights};
use crate::guidance::{self, Guidance};
use crate::logic::Problem;
use crate::proof::{self, Flaw, Proof};
use crate::stack;
use crate::status::Status;
use crate::tableau::{Matrix, Tableau};
use run::Verdict;

/// How to prove, and for how long. The default has no limits.
#[derive(Clone, Default)]
pub struct Options {
    pub deadline: Option<Instant>,
    /// The most bytes that the search tree may take.
    pub memory_limit: Option<usize>,
    /// The most expansions.
    pub step_limit: Option<u64>,
    pub strategy: Strategy,
    pub guidance: Guidance,
    /// A policy in place of the compiled-in one.
    pub weights: Option<Arc<Weights>>,
    pub collect_examples: bool,
    pub draw_tableau: bool,
    /// Set from another thread to end the search, with [`Status::User`].
    pub stop: Arc<AtomicBool>,
}

pub struct Outcome {
    pub status: Status,
    pub proof: Option<Proof>,
    pub statistics: Statistics,
    /// The proof's choices, if they were asked for.
    pub examples: Vec<Example>,
    /// The closed tableau in Graphviz syntax, if it was asked for.
    pub picture: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ProveError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// A bug in the search.
    #[error("the checker rejected a proof: {0}")]
    Flaw(#[from] Flaw),
}

pub fn prove(problem: &Problem, options: &Options) -> Result<Outcome, ProveError> {
    stack::with_room(|| prove_in_place(problem, options))
}

fn prove_in_place(problem: &Problem, options: &Options) -> Result<Outcome, ProveError> {
    let clausification = clausify(problem);
    let matrix = Arc::new(Matrix::new(&clausification.clause_set));
    let (verdict, statistics) = run::refute(&clausification.clause_set, &matrix, options)?;
    let status = status(problem, &verdict);
    let mut outcome =
        Outcome { status, proof: None, statistics, examples: Vec::new(), picture: None };
    if let Verdict::Closed { starts, actions } = verdict {
        let tableau = || Tableau::new(&matrix, starts.clone());
        outcome.proof =
            Some(proof::certify(problem, &clausification, &tableau().instances(&actions))?);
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
