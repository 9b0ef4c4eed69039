//! The workers. Each takes slice after slice, until there is an answer or a limit is reached.
//!
//! A strategy that runs out of memory, panics or offers a flawed proof ends alone.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use super::Strategy;
use super::attempt::Attempt;
use super::exchange::Exchange;
use super::memory::Memory;
use super::schedule::{Schedule, Slot};
use super::scheduler::Slice;
use super::state::{State, Totals};
use super::trace::{Ending, Tracer};
use crate::derive::Refutation;
use crate::engine::{Context, Engine, Progress, Reason};
use crate::logic::stack::STACK_BYTES;
use crate::logic::{Cancel, ClauseSet, Interpretation, Problem, Status};
use crate::neural::{Evaluator, Networks};
use crate::preprocess::{Answers, Cache, Faithfulness, Prepared};

/// Most problems are over sooner, and should not pay for more threads.
const SPAWN_DELAY: Duration = Duration::from_millis(1);
/// A longer run leaves so much to free that the answer should not wait for it.
const SHORT_RUN: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub struct Settings {
    pub deadline: Option<Instant>,
    pub max_bytes: Option<usize>,
    /// The size of the process's heap, if that is known. If not, only the searches' tables count.
    pub heap: Option<fn() -> usize>,
    pub max_steps: Option<u64>,
    pub cores: usize,
    pub stop: Arc<AtomicBool>,
    /// That of the run which this one serves.
    pub cancel: Cancel,
    /// Counts the steps for the progress line.
    pub step_counter: Option<Arc<AtomicU64>>,
    pub seed: u64,
    /// None if guidance is off.
    pub evaluator: Option<Arc<Evaluator>>,
    /// For their predictor.
    pub networks: Networks,
    pub saves_traces: bool,
    /// If given, a question is narrowed to these. Only a proof then says anything of the problem.
    pub answers: Option<Answers>,
}

pub enum Finding {
    Refutation(Box<Refutation>),
    Model(Interpretation),
}

/// An answer that is yet to be checked.
pub struct Found<'a> {
    pub finding: Finding,
    pub strategy: Strategy,
    pub prepared: &'a Prepared,
    pub engine: &'a dyn Engine,
}

/// Why a finding gave no answer.
#[derive(Debug)]
pub enum Refusal {
    Cancelled,
    /// It is a model of clauses that say less than the problem. The search goes on.
    Unfaithful,
    /// What the checker said.
    Flawed(String),
}

pub enum Verdict<P> {
    Checked(Strategy, P),
    /// A complete search has run out, so its clauses have a model. A saturation leaves its set.
    Saturated(Faithfulness, Option<ClauseSet>),
    Undecided(Status),
    /// Undecided, after the checker has said this of a finding.
    Flawed(String),
}

type Verify<'a, P> = &'a (dyn Fn(Found, &Cancel) -> Result<P, Refusal> + Sync);

struct Run<'a, P> {
    slots: &'a [Slot],
    /// None if the schedule has no use for scores.
    networks: Option<&'a Networks>,
    settings: &'a Settings,
    verify: Verify<'a, P>,
    cache: Cache<'a>,
    exchange: Exchange<'a>,
    memory: Memory,
    /// Held for writing by a strategy that needs all the memory to start.
    starting: RwLock<()>,
    began: Instant,
    steps: AtomicU64,
    /// How many shares of a complete search have run out. A split search is always alone in its
    /// schedule, so the shares of different searches are never added up.
    saturated_shares: AtomicUsize,
    state: Mutex<State>,
    faults: Mutex<Faults>,
    answer: OnceLock<Verdict<P>>,
    limit: OnceLock<Status>,
    is_answered: Arc<AtomicBool>,
    /// Set by an answer, the deadline or the caller. The step limit leaves a check to finish.
    cancel: Cancel,
}

/// What has ended single strategies. It counts only if no other gives an answer.
#[derive(Default)]
struct Faults {
    panic: Option<Box<dyn Any + Send>>,
    flaw: Option<String>,
    is_out_of_memory: bool,
}

/// The first worker is the calling thread. `verify` turns a finding into a proof or a model.
pub fn run<P: Send + Sync>(
    problem: &Problem,
    Schedule { slots, scheduler, predicts }: Schedule,
    settings: &Settings,
    verify: Verify<P>,
) -> (Verdict<P>, Totals) {
    let &Settings { deadline, max_bytes, heap, cores, .. } = settings;
    let is_answered = Arc::<AtomicBool>::default();
    let flags = [is_answered.clone(), settings.stop.clone()];
    let run = Run {
        networks: predicts.then_some(&settings.networks),
        settings,
        verify,
        cache: Cache::new(problem, settings.answers.clone()),
        exchange: Exchange::new(&slots, problem),
        memory: Memory::new(max_bytes.unwrap_or(usize::MAX), heap, slots.len(), cores),
        starting: RwLock::default(),
        began: Instant::now(),
        steps: AtomicU64::new(0),
        saturated_shares: AtomicUsize::new(0),
        state: Mutex::new(State::new(&slots, scheduler)),
        faults: Mutex::default(),
        answer: OnceLock::new(),
        limit: OnceLock::new(),
        is_answered,
        cancel: settings
            .cancel
            .or(move || flags.iter().any(|flag| flag.load(Relaxed)))
            .or_at(deadline),
        slots: &slots,
    };
    thread::scope(|scope| {
        let mut helpers = 1..cores.min(run.slots.len());
        run.work(&mut || {
            for _ in &mut helpers {
                let builder = thread::Builder::new().name("search".into()).stack_size(STACK_BYTES);
                if let Err(error) = builder.spawn_scoped(scope, || run.work(&mut || {})) {
                    log::warn!("using fewer cores, since a thread would not start: {error}");
                }
            }
        });
    });
    run.finish()
}

impl<P> Run<'_, P> {
    fn work(&self, spawn_workers: &mut dyn FnMut()) {
        while !self.is_over(Instant::now()) {
            let Some((slice, paused)) = lock(&self.state).take_slice() else { return };
            let run = AssertUnwindSafe(|| self.run_slice(slice, paused, spawn_workers));
            if let Err(panic) = panic::catch_unwind(run) {
                lock(&self.faults).panic = Some(panic);
            }
        }
    }

    fn run_slice(&self, slice: Slice, paused: Option<Attempt>, spawn_workers: &mut dyn FnMut()) {
        let slot = self.slots[slice.slot];
        let attempt = match paused {
            Some(attempt) => self.trade(slice, attempt),
            None => self.start(slice.slot),
        };
        let Some(mut attempt) = attempt else { return };
        self.evict_while(|state| self.memory.is_short(state.paused_bytes()));
        let ending = match self.advance(&mut attempt, slice.until, spawn_workers) {
            Progress::Paused => {
                let priority = attempt.priority(self.networks);
                return lock(&self.state).pause(slice, attempt, priority);
            }
            Progress::Refuted(it) => self.check(slot.strategy, &attempt, Finding::Refutation(it)),
            Progress::Model(it) => match self.check(slot.strategy, &attempt, Finding::Model(it)) {
                Ending::Stopped => {
                    let priority = attempt.priority(self.networks);
                    return lock(&self.state).pause(slice, attempt, priority);
                }
                ending => ending,
            },
            Progress::Saturated => {
                let faithfulness = attempt.prepared.faithfulness;
                if attempt.prepared.is_whole()
                    && self.saturated_shares.fetch_add(1, Relaxed) + 1 == slot.share.count
                {
                    self.answer(Verdict::Saturated(faithfulness, attempt.engine.saturated_set()));
                }
                Ending::Failed
            }
            Progress::GaveUp(reason) => {
                log::debug!("{} gives up: {reason:?}", slot.strategy);
                lock(&self.faults).is_out_of_memory |= reason == Reason::OutOfMemory;
                Ending::Failed
            }
        };
        lock(&self.state).count(slice.slot, &attempt, ending);
        if self.is_answered.load(Relaxed) {
            self.free(attempt);
        }
    }

    /// Gives and takes lemmas, if it is time. An engine that cannot take them starts afresh.
    fn trade(&self, Slice { slot, until }: Slice, mut attempt: Attempt) -> Option<Attempt> {
        if attempt.is_due_to_trade() {
            self.exchange.give(slot, || attempt.engine.offer());
            if let Some(extended) = self.exchange.take(slot, &attempt.prepared, &self.cancel)
                && !attempt.absorb(extended)
            {
                lock(&self.state).count(slot, &attempt, Ending::Stopped);
                drop(attempt);
                attempt = self.start(slot)?;
                attempt.postpone_trade(until);
            }
        }
        Some(attempt)
    }

    /// If memory is short, it tries once more with every paused strategy gone.
    fn start(&self, slot: usize) -> Option<Attempt> {
        let beside_others = self.starting.read();
        if let Some(attempt) = self.try_start(slot) {
            return Some(attempt);
        }
        drop(beside_others);
        let _alone = self.starting.write();
        self.evict_while(|_| !self.cancel.is_set());
        let attempt = self.try_start(slot);
        if attempt.is_none() && !self.is_over(Instant::now()) {
            log::debug!("{} has no room to start", self.slots[slot].strategy);
            lock(&self.faults).is_out_of_memory = true;
        }
        attempt
    }

    fn try_start(&self, slot: usize) -> Option<Attempt> {
        let Slot { strategy, share, variant } = self.slots[slot];
        let (&Settings { seed, saves_traces, .. }, memory) = (self.settings, self.memory);
        let (tracer, evaluator) = (Tracer::new(saves_traces), self.settings.evaluator.clone());
        let cancel = self.cancel.or(move || memory.is_full());
        let prepared = self
            .cache
            .prepared(strategy.form, strategy.recipe, evaluator.as_deref(), &cancel)
            .ok()?;
        let prepared = self.exchange.take(slot, &prepared, &cancel).unwrap_or(prepared);
        let max_bytes = memory.budget(prepared.size).filter(|_| !self.cancel.is_set())?;
        let seed = seed.wrapping_add(variant);
        let context = Context { prepared, max_bytes, seed, share, evaluator, cancel };
        Some(Attempt::new(strategy, context, tracer))
    }

    /// The other workers need not wait while an attempt is freed.
    fn evict_while(&self, is_short: impl Fn(&State) -> bool) {
        let evict = |mut state: MutexGuard<State>| is_short(&state).then(|| state.evict())?;
        while evict(lock(&self.state)).is_some() {}
    }

    fn advance(
        &self,
        attempt: &mut Attempt,
        until: u64,
        spawn_workers: &mut dyn FnMut(),
    ) -> Progress {
        let until = until.max(attempt.least_work());
        loop {
            let (before, now) = (attempt.engine.counters(), Instant::now());
            if before.work >= until || self.is_over(now) {
                return Progress::Paused;
            } else if now >= self.began + SPAWN_DELAY {
                spawn_workers();
            }
            let progress = attempt.advance(self.steps_left().max(1));
            self.count_steps(attempt.engine.counters().steps - before.steps);
            attempt.report(now.elapsed());
            if !matches!(progress, Progress::Paused) {
                return progress;
            }
        }
    }

    fn check(&self, strategy: Strategy, attempt: &Attempt, finding: Finding) -> Ending {
        let found =
            Found { finding, strategy, prepared: &attempt.prepared, engine: &*attempt.engine };
        match (self.verify)(found, &self.cancel) {
            Ok(answer) => self.answer(Verdict::Checked(strategy, answer)),
            Err(Refusal::Cancelled) => {}
            Err(Refusal::Unfaithful) => return Ending::Stopped,
            Err(Refusal::Flawed(flaw)) => {
                log::warn!(
                    "the checker rejected an answer by `{strategy}`, which is a bug: {flaw}"
                );
                lock(&self.faults).flaw = Some(flaw);
                return Ending::Failed;
            }
        }
        Ending::Proved
    }

    /// The first answer stands.
    fn answer(&self, verdict: Verdict<P>) {
        _ = self.answer.set(verdict);
        self.is_answered.store(true, Relaxed);
    }

    fn steps_left(&self) -> u64 {
        self.settings.max_steps.map_or(u64::MAX, |it| it.saturating_sub(self.steps.load(Relaxed)))
    }

    /// Shared counters are touched only if something reads them.
    fn count_steps(&self, steps: u64) {
        let for_limit = self.settings.max_steps.map(|_| &self.steps);
        for counter in for_limit.into_iter().chain(self.settings.step_counter.as_deref()) {
            counter.fetch_add(steps, Relaxed);
        }
    }

    /// Notes the first limit that is reached.
    fn is_over(&self, now: Instant) -> bool {
        let Settings { deadline, evaluator, stop, .. } = self.settings;
        let limits = [
            (self.steps_left() == 0, Status::ResourceOut),
            (deadline.is_some_and(|deadline| now >= deadline), Status::Timeout),
            (evaluator.as_deref().is_some_and(Evaluator::lacks_demanded_gpu), Status::OSError),
            (stop.load(Relaxed) || self.settings.cancel.is_set(), Status::User),
        ];
        if let Some((_, status)) = limits.into_iter().find(|it| it.0) {
            _ = self.limit.set(status);
        }
        self.limit.get().is_some() || self.is_answered.load(Relaxed)
    }

    fn free(&self, garbage: impl Send + 'static) {
        if self.began.elapsed() > SHORT_RUN {
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(garbage));
        }
    }

    fn finish(mut self) -> (Verdict<P>, Totals) {
        let (totals, attempts) = lock(&self.state).finish();
        self.free(attempts);
        let Faults { panic, flaw, is_out_of_memory } = std::mem::take(&mut *lock(&self.faults));
        // Another strategy's answer stands, but a bug must not pass for a limit.
        let verdict = match (self.answer.take(), panic, flaw) {
            (Some(answer), ..) => answer,
            (None, Some(panic), _) => panic::resume_unwind(panic),
            (None, None, Some(flaw)) => Verdict::Flawed(flaw),
            (None, None, None) => Verdict::Undecided(match self.limit.take() {
                Some(status) => status,
                None if is_out_of_memory => Status::MemoryOut,
                None => Status::GaveUp,
            }),
        };
        (verdict, totals)
    }
}

/// A strategy that panics must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
