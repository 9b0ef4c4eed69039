//! The workers. Each takes turn after turn from the board, until there is a verdict.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::Strategy;
use super::agenda::Turn;
use super::attempt::Attempt;
use super::board::{Account, Board};
use super::schedule::{Entrant, Schedule};
use super::workbench::{Material, Workbench};
use crate::guidance::Evaluator;
use crate::logic::Instance;
use crate::search::End;
use crate::stack::STACK_BYTES;
use crate::status::Status;
use crate::tableau::{Action, ClauseId};

/// Most problems are over sooner, and should pay for neither the network nor CUDA.
const GUIDANCE_DELAY: Duration = Duration::from_millis(10);
/// Likewise for more threads.
const HELP_DELAY: Duration = Duration::from_millis(1);

pub struct Limits<'a> {
    pub deadline: Option<Instant>,
    pub bytes: usize,
    /// The size of the process's heap, if that is known. If not, only the searches' tables count.
    pub heap: Option<fn() -> usize>,
    pub steps: Option<u64>,
    pub cores: usize,
    pub stop: &'a AtomicBool,
    /// Counts the steps for an onlooker.
    pub odometer: Option<&'a AtomicU64>,
}

pub enum Verdict<'a> {
    Refuted(Strategy, &'a Material, Finding),
    /// A complete search has run out, so the clauses have a model.
    Saturated,
    Undecided(Status),
}

pub enum Finding {
    Tableau { starts: Arc<[ClauseId]>, actions: Vec<Action> },
    Instances(Vec<Instance>),
}

pub struct Report<'a> {
    pub verdict: Verdict<'a>,
    pub account: Account,
    /// What takes long to free.
    pub garbage: Vec<Box<dyn Send>>,
}

struct Run<'a, 'r> {
    workbench: &'a Workbench<'a>,
    entrants: &'r [Entrant],
    predicts: bool,
    limits: &'r Limits<'r>,
    /// What a running strategy may take.
    memory_share: usize,
    /// What the paused ones and all the clauses may take, if strategies have to wait for cores.
    resting_bytes: Option<usize>,
    heap_before: usize,
    evaluator: Option<&'r Evaluator>,
    began: Instant,
    steps: AtomicU64,
    /// How many shares of a complete search have run out. A split search is always alone in its
    /// schedule, so the shares of different searches are never added up.
    exhausted_shares: AtomicUsize,
    is_out_of_memory: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    verdict: OnceLock<Verdict<'a>>,
    board: Mutex<Board<'a>>,
}

/// The first worker is the calling thread.
pub fn run<'a>(
    workbench: &'a Workbench,
    schedule: Schedule,
    limits: &Limits,
    evaluator: Option<&Evaluator>,
) -> Report<'a> {
    let Schedule { entrants, agenda, predicts } = schedule;
    let resting_bytes = (entrants.len() > limits.cores).then_some(limits.bytes / 2);
    let memory_share = resting_bytes.unwrap_or(limits.bytes) / limits.cores.min(entrants.len());
    let run = Run {
        workbench,
        entrants: &entrants,
        predicts,
        limits,
        memory_share,
        resting_bytes,
        heap_before: limits.heap.map_or(0, |heap| heap()),
        evaluator,
        began: Instant::now(),
        steps: AtomicU64::new(0),
        exhausted_shares: AtomicUsize::new(0),
        is_out_of_memory: AtomicBool::new(false),
        panic: Mutex::new(None),
        verdict: OnceLock::new(),
        board: Mutex::new(Board::new(&entrants, agenda)),
    };
    thread::scope(|scope| {
        let mut helpers = 1..limits.cores.min(entrants.len());
        run.work(&mut || {
            for _ in &mut helpers {
                let builder = thread::Builder::new().name("search".into()).stack_size(STACK_BYTES);
                if let Err(error) = builder.spawn_scoped(scope, || run.work(&mut || {})) {
                    log::warn!("using fewer cores, since a thread would not start: {error}");
                }
            }
        });
    });
    run.into_report()
}

impl<'a> Run<'a, '_> {
    fn work(&self, call_for_help: &mut dyn FnMut()) {
        while self.verdict.get().is_none() {
            let Some((turn, paused)) = self.board().take_turn() else { return };
            let entrant = self.entrants[turn.entrant];
            if !self.make_room() && !self.workbench.has_material(&entrant.strategy) {
                self.is_out_of_memory.store(true, Relaxed);
                continue;
            }
            let played = panic::catch_unwind(AssertUnwindSafe(|| {
                let begin = || Box::new(Attempt::new(self.workbench, entrant, self.memory_share));
                let mut attempt = paused.unwrap_or_else(begin);
                let result = self.play(&mut attempt, turn.until, call_for_help);
                (result.map(|()| attempt.standing(self.predicts)), attempt)
            }));
            match played {
                Ok((Ok(standing), attempt)) => self.board().pause(turn, attempt, standing),
                Ok((Err(end), attempt)) => self.conclude(turn, attempt, end),
                Err(panic) => *self.panic.lock().expect("storing does not panic") = Some(panic),
            }
        }
    }

    /// Drops paused attempts until the rest fit, and returns whether they do.
    fn make_room(&self) -> bool {
        loop {
            let mut board = self.board();
            let used = match self.limits.heap {
                Some(heap) => heap().saturating_sub(self.heap_before),
                None => board.paused_bytes(),
            };
            if self.resting_bytes.is_none_or(|room| used <= room) {
                return true;
            }
            let Some(_dropped) = board.evict() else { return false };
        }
    }

    fn play(
        &self,
        attempt: &mut Attempt,
        until: u64,
        call_for_help: &mut dyn FnMut(),
    ) -> Result<(), End> {
        let until = until.max(attempt.least_work());
        while attempt.counters().work < until && self.verdict.get().is_none() {
            let now = Instant::now();
            let steps_left = self
                .limits
                .steps
                .map_or(u64::MAX, |it| it.saturating_sub(self.steps.load(Relaxed)));
            if let Some(status) = self.reached_limit(steps_left, now) {
                self.decide(Verdict::Undecided(status));
                break;
            }
            if now >= self.began + HELP_DELAY {
                call_for_help();
            }
            let before = attempt.counters().steps;
            let result = attempt.advance(steps_left);
            self.count_steps(attempt.counters().steps - before);
            let is_guided = result.is_ok() && now >= self.began + GUIDANCE_DELAY;
            if let Some(evaluator) = self.evaluator.filter(|_| is_guided) {
                attempt.consult(evaluator);
            }
            attempt.report(now.elapsed());
            result?;
        }
        Ok(())
    }

    /// Shared counters are touched only if something reads them.
    fn count_steps(&self, steps: u64) {
        let for_limit = self.limits.steps.map(|_| &self.steps);
        for counter in for_limit.into_iter().chain(self.limits.odometer) {
            counter.fetch_add(steps, Relaxed);
        }
    }

    fn reached_limit(&self, steps_left: u64, now: Instant) -> Option<Status> {
        if steps_left == 0 {
            Some(Status::ResourceOut)
        } else if self.limits.deadline.is_some_and(|deadline| now >= deadline) {
            Some(Status::Timeout)
        } else if self.evaluator.is_some_and(Evaluator::lacks_demanded_gpu) {
            Some(Status::OSError)
        } else {
            self.limits.stop.load(Relaxed).then_some(Status::User)
        }
    }

    fn conclude(&self, turn: Turn, attempt: Box<Attempt<'a>>, end: End) {
        let Entrant { strategy, share } = self.entrants[turn.entrant];
        let finding = match end {
            End::Closed(actions) => Finding::Tableau { starts: attempt.starts().clone(), actions },
            End::Refuted(instances) => Finding::Instances(instances),
            End::Exhausted | End::OutOfMemory => {
                self.is_out_of_memory.fetch_or(end == End::OutOfMemory, Relaxed);
                if end == End::Exhausted
                    && attempt.is_complete()
                    && self.exhausted_shares.fetch_add(1, Relaxed) + 1 == share.count
                {
                    self.decide(Verdict::Saturated);
                }
                return self.board().fail(turn, &attempt);
            }
        };
        self.decide(Verdict::Refuted(strategy, attempt.material, finding));
        self.board().win(turn, attempt);
    }

    /// The first verdict stands. It is reported once every worker has stopped.
    fn decide(&self, verdict: Verdict<'a>) {
        _ = self.verdict.set(verdict);
        self.workbench.setting.allowance.withdraw();
    }

    fn board(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().expect("no worker panics while it holds the board")
    }

    fn into_report(self) -> Report<'a> {
        let (account, garbage) = self.board.into_inner().expect("no worker panicked").close();
        let panic = self.panic.into_inner().expect("storing does not panic");
        let verdict = self.verdict.into_inner().unwrap_or_else(|| {
            let is_out_of_memory = self.is_out_of_memory.into_inner();
            Verdict::Undecided(if is_out_of_memory { Status::MemoryOut } else { Status::GaveUp })
        });
        // Another strategy's answer stands, but a bug must not pass for a limit.
        if let (Verdict::Undecided(_), Some(panic)) = (&verdict, panic) {
            panic::resume_unwind(panic);
        }
        Report { verdict, account, garbage }
    }
}
