//! The workers. Each takes the first turn whose strategy is not running, until there is a verdict.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::Strategy;
use super::attempt::Attempt;
use super::schedule::{Entrant, Schedule, Turn};
use super::workbench::{Material, Workbench};
use crate::guidance::Evaluator;
use crate::logic::Instance;
use crate::search::{Counters, End};
use crate::stack::STACK_BYTES;
use crate::status::Status;
use crate::tableau::{Action, ClauseId};

/// Most problems are over sooner, and should pay for neither the network nor CUDA.
const GUIDANCE_DELAY: Duration = Duration::from_millis(10);
/// Likewise for more threads.
const HELP_DELAY: Duration = Duration::from_millis(1);

/// On a large problem, a shorter turn would cost less than preparing for it did.
const LEAST_WORK_A_TERM: u64 = 16;

pub struct Limits<'a> {
    pub deadline: Option<Instant>,
    pub bytes: usize,
    /// The size of the process's heap, if that is known. If not, only the searches' tables count.
    pub heap: Option<fn() -> usize>,
    pub steps: Option<u64>,
    pub cores: usize,
    pub stop: &'a AtomicBool,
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
    pub counters: Counters,
    /// The most that any strategy searched.
    pub clauses: usize,
    /// What takes long to free.
    pub garbage: Vec<Box<dyn Send>>,
}

struct Run<'a, 'r> {
    workbench: &'a Workbench<'a>,
    entrants: &'r [Entrant],
    limits: &'r Limits<'r>,
    /// What a running strategy may take.
    memory_share: usize,
    /// What the paused ones and all the clauses may take, if strategies have to wait for cores.
    resting_bytes: Option<usize>,
    heap_before: usize,
    evaluator: Option<&'r Evaluator>,
    began: Instant,
    steps: AtomicU64,
    verdict: OnceLock<Verdict<'a>>,
    board: Mutex<Board<'a>>,
}

#[derive(Default)]
struct Board<'a> {
    turns: VecDeque<Turn>,
    seats: Vec<Seat<'a>>,
    /// Those of the attempts that have ended.
    counters: Counters,
    clauses: usize,
    /// How many shares of a complete search have run out.
    exhausted_shares: usize,
    is_out_of_memory: bool,
    panic: Option<Box<dyn Any + Send>>,
}

enum Seat<'a> {
    /// Without an attempt until its first turn, or after an eviction.
    Waiting(Option<Box<Attempt<'a>>>),
    Running,
    Ended,
}

/// The first worker is the calling thread.
pub fn run<'a>(
    workbench: &'a Workbench,
    schedule: Schedule,
    limits: &Limits,
    evaluator: Option<&Evaluator>,
) -> Report<'a> {
    let Schedule { entrants, turns } = schedule;
    let resting_bytes = (entrants.len() > limits.cores).then_some(limits.bytes / 2);
    let memory_share = resting_bytes.unwrap_or(limits.bytes) / limits.cores.min(entrants.len());
    let seats = entrants.iter().map(|_| Seat::Waiting(None)).collect();
    let run = Run {
        workbench,
        entrants: &entrants,
        limits,
        memory_share,
        resting_bytes,
        heap_before: limits.heap.map_or(0, |heap| heap()),
        evaluator,
        began: Instant::now(),
        steps: AtomicU64::new(0),
        verdict: OnceLock::new(),
        board: Mutex::new(Board { turns, seats, ..Board::default() }),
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
                let mut board = self.board();
                (board.seats[turn.entrant], board.is_out_of_memory) = (Seat::Ended, true);
                continue;
            }
            let played = panic::catch_unwind(AssertUnwindSafe(|| {
                let begin = || Box::new(Attempt::new(self.workbench, entrant, self.memory_share));
                let mut attempt = paused.unwrap_or_else(begin);
                let result = self.play(&mut attempt, turn.until, call_for_help);
                (attempt, result)
            }));
            match played {
                Ok((attempt, Ok(()))) => self.board().pause(turn, attempt),
                Ok((attempt, Err(end))) => self.conclude(turn, attempt, end),
                Err(panic) => {
                    let mut board = self.board();
                    (board.seats[turn.entrant], board.panic) = (Seat::Ended, Some(panic));
                }
            }
        }
    }

    /// Drops paused attempts until the rest fit, and returns whether they do.
    fn make_room(&self) -> bool {
        loop {
            let mut board = self.board();
            let used = match self.limits.heap {
                Some(heap) => heap().saturating_sub(self.heap_before),
                None => board.seats.iter().map(Seat::bytes).sum(),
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
        let until = until.max(LEAST_WORK_A_TERM * attempt.material.matrix.size() as u64);
        while attempt.counters().work < until && self.verdict.get().is_none() {
            let now = Instant::now();
            let steps_left = self
                .limits
                .steps
                .map_or(u64::MAX, |it| it.saturating_sub(self.steps.load(Relaxed)));
            if let Some(status) = self.reached_limit(steps_left, now) {
                _ = self.verdict.set(Verdict::Undecided(status));
                break;
            }
            if now >= self.began + HELP_DELAY {
                call_for_help();
            }
            let before = attempt.counters().steps;
            let result = attempt.advance(steps_left);
            if self.limits.steps.is_some() {
                self.steps.fetch_add(attempt.counters().steps - before, Relaxed);
            }
            result?;
            if let Some(evaluator) = self.evaluator.filter(|_| now >= self.began + GUIDANCE_DELAY) {
                attempt.consult(evaluator);
            }
        }
        Ok(())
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
        let (Entrant { strategy, share }, mut board) = (self.entrants[turn.entrant], self.board());
        let finding = match end {
            End::Closed(actions) => Finding::Tableau { starts: attempt.starts().clone(), actions },
            End::Refuted(instances) => Finding::Instances(instances),
            End::Exhausted | End::OutOfMemory => {
                board.is_out_of_memory |= end == End::OutOfMemory;
                board.exhausted_shares +=
                    usize::from(end == End::Exhausted && attempt.is_complete());
                if board.exhausted_shares == share.count {
                    _ = self.verdict.set(Verdict::Saturated);
                }
                board.seats[turn.entrant] = Seat::Ended;
                return board.count(&attempt);
            }
        };
        _ = self.verdict.set(Verdict::Refuted(strategy, attempt.material, finding));
        board.pause(turn, attempt);
    }

    fn board(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().expect("no worker panics while it holds the board")
    }

    fn into_report(self) -> Report<'a> {
        let (mut board, mut garbage) = (std::mem::take(&mut *self.board()), Vec::new());
        for seat in std::mem::take(&mut board.seats) {
            if let Seat::Waiting(Some(attempt)) = seat {
                board.count(&attempt);
                garbage.push(attempt.into_garbage());
            }
        }
        let verdict = self.verdict.into_inner().unwrap_or_else(|| match board.panic {
            Some(panic) => panic::resume_unwind(panic),
            None if board.is_out_of_memory => Verdict::Undecided(Status::MemoryOut),
            None => Verdict::Undecided(Status::GaveUp),
        });
        Report { verdict, counters: board.counters, clauses: board.clauses, garbage }
    }
}

impl Seat<'_> {
    fn bytes(&self) -> usize {
        match self {
            // Even a depth-first search holds a copy of the terms.
            Self::Waiting(Some(attempt)) => attempt.counters().bytes.max(1),
            _ => 0,
        }
    }
}

impl<'a> Board<'a> {
    /// Takes the largest paused attempt. Its next turn starts it afresh.
    fn evict(&mut self) -> Option<Box<Attempt<'a>>> {
        let Seat::Waiting(slot) = self.seats.iter_mut().max_by_key(|seat| seat.bytes())? else {
            return None;
        };
        let attempt = slot.take()?;
        self.count(&attempt);
        Some(attempt)
    }

    fn take_turn(&mut self) -> Option<(Turn, Option<Box<Attempt<'a>>>)> {
        let is_waiting = |turn: &Turn| matches!(self.seats[turn.entrant], Seat::Waiting(_));
        let turn = self.turns.remove(self.turns.iter().position(is_waiting)?)?;
        match std::mem::replace(&mut self.seats[turn.entrant], Seat::Running) {
            Seat::Waiting(attempt) => Some((turn, attempt)),
            _ => unreachable!("it was waiting"),
        }
    }

    fn pause(&mut self, turn: Turn, attempt: Box<Attempt<'a>>) {
        self.seats[turn.entrant] = Seat::Waiting(Some(attempt));
        if self.turns.iter().all(|later| later.entrant != turn.entrant) {
            self.turns.push_back(Turn { until: turn.until.saturating_mul(2), ..turn });
        }
    }

    fn count(&mut self, attempt: &Attempt) {
        self.counters += attempt.counters();
        self.clauses = self.clauses.max(attempt.material.prepared.clause_set.clauses.len());
    }
}
