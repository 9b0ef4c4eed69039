//! What the workers share: whose slice is next, the paused attempts, and the totals of them all.

use std::time::Duration;

use super::Strategy;
use super::attempt::Attempt;
use super::schedule::Slot;
use super::scheduler::{Priority, Scheduler, Slice};
use super::trace::{Ending, Trace};
use crate::engine::Counters;

pub struct State {
    scheduler: Scheduler,
    /// By slot. None before its first slice, during a slice, and after an eviction.
    paused: Vec<Option<Attempt>>,
    /// The totals of the attempts that are over.
    totals: Totals,
}

#[derive(Clone, Default)]
pub struct Totals {
    pub counters: Counters,
    /// The most that any strategy searched.
    pub clauses: usize,
    /// One for each slot.
    pub efforts: Vec<Effort>,
    pub traces: Vec<Trace>,
}

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub strategy: Strategy,
    pub time: Duration,
    /// The latest score.
    pub score: Option<f32>,
}

impl State {
    pub fn new(slots: &[Slot], scheduler: Scheduler) -> Self {
        let effort =
            |it: &Slot| Effort { strategy: it.strategy, time: Duration::ZERO, score: None };
        let totals = Totals { efforts: slots.iter().map(effort).collect(), ..Totals::default() };
        Self { scheduler, paused: slots.iter().map(|_| None).collect(), totals }
    }

    /// A slot whose slice is not followed by [`Self::pause`] gets no other.
    pub fn take_slice(&mut self) -> Option<(Slice, Option<Attempt>)> {
        let slice = self.scheduler.take()?;
        let Effort { strategy, score, .. } = self.totals.efforts[slice.slot];
        log::debug!("{strategy} runs until its work is {}, with score {score:?}", slice.until);
        Some((slice, self.paused[slice.slot].take()))
    }

    pub fn pause(&mut self, slice: Slice, attempt: Attempt, priority: Priority) {
        self.paused[slice.slot] = Some(attempt);
        self.totals.efforts[slice.slot].score = priority.score;
        self.scheduler.give_back(slice, priority);
    }

    /// Adds an attempt that is over to the totals.
    pub fn count(&mut self, slot: usize, attempt: &Attempt, ending: Ending) {
        let totals = &mut self.totals;
        totals.counters += attempt.engine.counters();
        totals.clauses = totals.clauses.max(attempt.prepared.clause_set.clauses.len());
        totals.efforts[slot].time += attempt.time();
        totals.traces.extend(attempt.trace(ending));
    }

    /// What the paused attempts' tables take.
    pub fn paused_bytes(&self) -> usize {
        sizes(&self.paused).map(|(_, bytes)| bytes).sum()
    }

    /// Takes a paused attempt. Its next slice starts it afresh.
    pub fn evict(&mut self) -> Option<Attempt> {
        let slot = self.scheduler.evict(sizes(&self.paused))?;
        log::debug!("{} is dropped, to make room", self.totals.efforts[slot].strategy);
        self.stop(slot)
    }

    fn stop(&mut self, slot: usize) -> Option<Attempt> {
        self.paused[slot].take().inspect(|attempt| self.count(slot, attempt, Ending::Stopped))
    }

    /// Also returns the attempts that were paused, which take long to free.
    pub fn finish(&mut self) -> (Totals, Vec<Attempt>) {
        let attempts = (0..self.paused.len()).filter_map(|slot| self.stop(slot)).collect();
        (std::mem::take(&mut self.totals), attempts)
    }
}

/// Each paused slot, with its bytes. Even a depth-first search holds a copy of the terms.
fn sizes(paused: &[Option<Attempt>]) -> impl Iterator<Item = (usize, usize)> {
    let bytes = |attempt: &Attempt| attempt.engine.counters().bytes.max(1);
    paused.iter().enumerate().filter_map(move |(slot, it)| Some((slot, bytes(it.as_ref()?))))
}
