//! The workers. Each takes turn after turn from the board, until there is a verdict.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::Strategy;
use super::agenda::Turn;
use super::attempt::Attempt;
use super::board::{Account, Board};
use super::room::Room;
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
/// How long a verdict waits for the other workers. Preparing clauses can take them seconds.
const PATIENCE: Duration = Duration::from_millis(10);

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
    /// Gets the report early, if a worker that cannot stop yet holds up a proof or a model.
    pub hurry: Option<&'a (dyn Fn(Report) + Sync)>,
}

#[derive(Clone)]
pub enum Verdict<'a> {
    Refuted(Strategy, &'a Material, Finding),
    /// A complete search has run out, so the clauses have a model.
    Saturated,
    Undecided(Status),
}

#[derive(Clone)]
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
    room: Room,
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
    worker_left: Condvar,
}

/// The first worker is the calling thread.
pub fn run<'a>(
    workbench: &'a Workbench,
    schedule: Schedule,
    limits: &Limits,
    evaluator: Option<&Evaluator>,
) -> Report<'a> {
    let Schedule { entrants, agenda, predicts } = schedule;
    let run = Run {
        workbench,
        entrants: &entrants,
        predicts,
        limits,
        room: Room::new(limits.bytes, limits.heap, entrants.len(), limits.cores),
        evaluator,
        began: Instant::now(),
        steps: AtomicU64::new(0),
        exhausted_shares: AtomicUsize::new(0),
        is_out_of_memory: AtomicBool::new(false),
        panic: Mutex::new(None),
        verdict: OnceLock::new(),
        board: Mutex::new(Board::new(&entrants, agenda)),
        worker_left: Condvar::new(),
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
        while let Some((turn, paused)) = self.take_turn() {
            let entrant = self.entrants[turn.entrant];
            if self.make_room() {
                self.board().readmit_postponed();
            } else if !self.workbench.has_material(&entrant.strategy) {
                self.is_out_of_memory.store(true, Relaxed);
                self.board().postpone(turn);
                continue;
            }
            let played = panic::catch_unwind(AssertUnwindSafe(|| {
                let begin = || Box::new(Attempt::new(self.workbench, entrant, self.room.share()));
                let mut attempt = paused.unwrap_or_else(begin);
                let result = self.play(&mut attempt, turn.until, call_for_help);
                (result.map(|()| attempt.standing(self.predicts)), attempt)
            }));
            match played {
                Ok((Ok(standing), attempt)) => self.board().pause(turn, attempt, standing),
                Ok((Err(end), attempt)) => self.conclude(turn, attempt, end),
                Err(panic) => {
                    *self.panic.lock().expect("storing does not panic") = Some(panic);
                    self.board().end(turn);
                }
            }
        }
        self.worker_left.notify_all();
    }

    /// Looks for a verdict under the lock, so that no turn begins behind the back of `answer`.
    fn take_turn(&self) -> Option<(Turn, Option<Box<Attempt<'a>>>)> {
        let mut board = self.board();
        self.verdict.get().is_none().then(|| board.take_turn())?
    }

    /// Drops paused attempts until the rest fit, and returns whether they do.
    fn make_room(&self) -> bool {
        loop {
            let mut board = self.board();
            if !self.room.is_short(board.paused_bytes()) {
                return true;
            }
            let Some(_attempt) = board.evict() else { return false };
            // The other workers need not wait while that is freed.
            drop(board);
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
                self.board().fail(turn, &attempt);
                if end == End::Exhausted
                    && attempt.is_complete()
                    && self.exhausted_shares.fetch_add(1, Relaxed) + 1 == share.count
                {
                    self.answer(Verdict::Saturated);
                }
                return;
            }
        };
        let verdict = Verdict::Refuted(strategy, attempt.material, finding);
        self.board().win(turn, attempt);
        self.answer(verdict);
    }

    /// The first verdict stands. Returns whether this is it.
    fn decide(&self, verdict: Verdict<'a>) -> bool {
        let is_first = self.verdict.set(verdict).is_ok();
        self.workbench.setting.allowance.withdraw();
        is_first
    }

    fn answer(&self, verdict: Verdict<'a>) {
        let (true, Some(hurry)) = (self.decide(verdict), self.limits.hurry) else { return };
        let is_busy = |board: &mut Board| board.is_any_running();
        let waited = self.worker_left.wait_timeout_while(self.board(), PATIENCE, is_busy);
        let (board, wait) = waited.expect("no worker panics while it holds the board");
        if wait.timed_out() {
            let account = board.account();
            drop(board);
            hurry(Report { verdict: self.verdict.wait().clone(), account, garbage: Vec::new() });
        }
    }

    fn board(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().expect("no worker panics while it holds the board")
    }

    fn into_report(self) -> Report<'a> {
        let board = self.board.into_inner().expect("no worker panicked");
        let panic = self.panic.into_inner().expect("storing does not panic");
        let verdict = self.verdict.into_inner().unwrap_or_else(|| {
            let is_out_of_memory = self.is_out_of_memory.into_inner();
            Verdict::Undecided(if is_out_of_memory { Status::MemoryOut } else { Status::GaveUp })
        });
        // Another strategy's answer stands, but a bug must not pass for a limit.
        if let (Verdict::Undecided(_), Some(panic)) = (&verdict, panic) {
            panic::resume_unwind(panic);
        }
        Report { verdict, account: board.account(), garbage: board.into_garbage() }
    }
}
