//! One run over a clause set: the searches, their limits and their guidance.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Options, Statistics};
use crate::guidance::network::GpuError;
use crate::guidance::{Evaluator, Guidance};
use crate::logic::{Clause, ClauseSet};
use crate::search::{BestFirst, End};
use crate::status::Status;
use crate::tableau::{Action, ClauseId, Matrix, Tableau};

/// Expansions between two looks at the clock and the evaluator.
const SLICE: u64 = 16;
/// Most problems are over sooner, and should pay for neither the network nor CUDA.
const GUIDANCE_DELAY: Duration = Duration::from_millis(10);

pub enum Verdict {
    Closed {
        starts: Arc<[ClauseId]>,
        actions: Vec<Action>,
    },
    /// A complete search has run out, so the clauses have a model.
    Saturated,
    Undecided(Status),
}

pub struct Run<'a> {
    matrix: &'a Arc<Matrix>,
    options: &'a Options,
    began: Instant,
    evaluator: Option<Evaluator>,
    statistics: Statistics,
}

/// Tries to refute `clause_set`, which `matrix` is compiled from.
pub fn refute(
    clause_set: &ClauseSet,
    matrix: &Arc<Matrix>,
    options: &Options,
) -> Result<(Verdict, Statistics), GpuError> {
    let statistics = Statistics { clauses: clause_set.clauses.len(), ..Statistics::default() };
    let mut run = Run { matrix, options, began: Instant::now(), evaluator: None, statistics };
    if options.guidance == Guidance::Cuda {
        run.start_evaluator();
    }
    let verdict = run.search_from_each(start_sets(clause_set, matrix))?;
    run.statistics.search_time = run.began.elapsed();
    if let Some(evaluator) = &run.evaluator {
        // Whether a demand for the GPU fails must not depend on how quick the search was.
        if options.guidance == Guidance::Cuda {
            evaluator.await_gpu()?;
        }
        run.statistics.backend = evaluator.backend();
    }
    Ok((verdict, run.statistics))
}

/// The goal's clauses, and then those needed to find a contradiction among the axioms.
fn start_sets(clause_set: &ClauseSet, matrix: &Matrix) -> [Arc<[ClauseId]>; 2] {
    let select = |wanted: &dyn Fn(&Clause) -> bool| {
        let clauses = (0..).map(ClauseId).zip(&clause_set.clauses);
        clauses.filter(|(_, clause)| wanted(clause)).map(|(id, _)| id).collect()
    };
    let has_goal = clause_set.clauses.iter().any(|clause| clause.from_goal);
    let is_first = |clause: &Clause| !has_goal || clause.from_goal || clause.literals.is_empty();
    // Without equations, every unsatisfiable set has a refutation from an all-negative clause.
    let may_be_needed = |clause: &Clause| {
        matrix.has_equations() || clause.literals.iter().all(|literal| !literal.positive)
    };
    [select(&is_first), select(&|clause| !is_first(clause) && may_be_needed(clause))]
}

impl Run<'_> {
    fn search_from_each(&mut self, start_sets: [Arc<[ClauseId]>; 2]) -> Result<Verdict, GpuError> {
        for starts in start_sets.into_iter().filter(|starts| !starts.is_empty()) {
            let tableau = Tableau::new(self.matrix, starts.clone());
            let max_bytes = self.options.memory_limit.unwrap_or(usize::MAX);
            let mut search = BestFirst::new(tableau, self.options.strategy.lambda, max_bytes);
            let verdict = self.drive(&mut search, starts)?;
            self.statistics.counters += search.counters();
            self.statistics.tree_bytes = self.statistics.tree_bytes.max(search.tree_bytes());
            search.discard();
            if let Some(verdict) = verdict {
                return Ok(verdict);
            }
        }
        // With equations, regularity and tautology deletion are not known to be complete.
        Ok(if self.matrix.has_equations() {
            Verdict::Undecided(Status::GaveUp)
        } else {
            Verdict::Saturated
        })
    }

    /// Returns `None` if the search is exhausted.
    fn drive(
        &mut self,
        search: &mut BestFirst,
        starts: Arc<[ClauseId]>,
    ) -> Result<Option<Verdict>, GpuError> {
        loop {
            let steps = self.statistics.counters.expansions + search.counters().expansions;
            let steps_left = self.options.step_limit.map_or(u64::MAX, |limit| limit - steps);
            let now = Instant::now();
            if let Some(status) = self.reached_limit(steps_left, now) {
                return Ok(Some(Verdict::Undecided(status)));
            }
            match search.advance(SLICE.min(steps_left)) {
                Ok(()) => self.guide(search, &starts, now)?,
                Err(End::Closed(actions)) => return Ok(Some(Verdict::Closed { starts, actions })),
                Err(End::OutOfMemory) => return Ok(Some(Verdict::Undecided(Status::MemoryOut))),
                Err(End::Exhausted) => return Ok(None),
            }
        }
    }

    fn reached_limit(&self, steps_left: u64, now: Instant) -> Option<Status> {
        if steps_left == 0 {
            Some(Status::ResourceOut)
        } else if self.options.deadline.is_some_and(|deadline| now >= deadline) {
            Some(Status::Timeout)
        } else {
            self.options.stop.load(Ordering::Relaxed).then_some(Status::User)
        }
    }

    fn guide(
        &mut self,
        search: &mut BestFirst,
        starts: &Arc<[ClauseId]>,
        now: Instant,
    ) -> Result<(), GpuError> {
        if let Some(evaluator) = &mut self.evaluator {
            evaluator.check_gpu()?;
            evaluator.exchange(search, starts);
        } else if self.options.guidance != Guidance::Off && now >= self.began + GUIDANCE_DELAY {
            self.start_evaluator();
        }
        Ok(())
    }

    fn start_evaluator(&mut self) {
        let Options { guidance, weights, .. } = self.options;
        self.evaluator = Some(Evaluator::start(self.matrix.clone(), *guidance, weights.clone()));
    }
}
