//! What the workers share: whose turn is next, the paused attempts, and the account of them all.

use std::time::Duration;

use super::Strategy;
use super::agenda::{Agenda, Standing, Turn};
use super::attempt::Attempt;
use super::schedule::Entrant;
use super::trace::{Ending, Trace};
use crate::search::Counters;

pub struct Board<'a> {
    agenda: Agenda,
    seats: Vec<Seat<'a>>,
    /// Of the attempts that have been counted.
    account: Account,
}

enum Seat<'a> {
    /// Without an attempt until its first turn, or after an eviction.
    Waiting(Option<Box<Attempt<'a>>>),
    /// Running, or at an end.
    Taken,
    Won(Box<Attempt<'a>>),
}

#[derive(Default)]
pub struct Account {
    pub counters: Counters,
    /// The most that any strategy searched.
    pub clauses: usize,
    /// One for each entrant.
    pub efforts: Vec<Effort>,
    pub traces: Vec<Trace>,
}

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub strategy: Strategy,
    pub time: Duration,
    /// The latest.
    pub score: Option<f32>,
}

impl<'a> Board<'a> {
    pub fn new(entrants: &[Entrant], agenda: Agenda) -> Self {
        let effort =
            |it: &Entrant| Effort { strategy: it.strategy, time: Duration::ZERO, score: None };
        Self {
            agenda,
            seats: entrants.iter().map(|_| Seat::Waiting(None)).collect(),
            account: Account {
                efforts: entrants.iter().map(effort).collect(),
                ..Account::default()
            },
        }
    }

    /// An entrant that is not paused again has no more turns.
    pub fn take_turn(&mut self) -> Option<(Turn, Option<Box<Attempt<'a>>>)> {
        let turn = self.agenda.take(|entrant| matches!(self.seats[entrant], Seat::Waiting(_)))?;
        let Effort { strategy, score, .. } = self.account.efforts[turn.entrant];
        log::debug!("{strategy} runs until its work is {}, with score {score:?}", turn.until);
        match std::mem::replace(&mut self.seats[turn.entrant], Seat::Taken) {
            Seat::Waiting(attempt) => Some((turn, attempt)),
            _ => unreachable!("it was waiting"),
        }
    }

    pub fn pause(&mut self, turn: Turn, attempt: Box<Attempt<'a>>, standing: Standing) {
        self.seats[turn.entrant] = Seat::Waiting(Some(attempt));
        self.account.efforts[turn.entrant].score = standing.score;
        self.agenda.give_back(turn, standing);
    }

    pub fn win(&mut self, turn: Turn, attempt: Box<Attempt<'a>>) {
        self.seats[turn.entrant] = Seat::Won(attempt);
    }

    pub fn fail(&mut self, turn: Turn, attempt: &Attempt) {
        log::debug!("{} has run out", self.account.efforts[turn.entrant].strategy);
        self.account.count(turn.entrant, attempt, Ending::Failed);
    }

    /// What the paused attempts' tables take.
    pub fn paused_bytes(&self) -> usize {
        paused(&self.seats).map(|(_, bytes)| bytes).sum()
    }

    /// Takes a paused attempt. Its next turn starts it afresh.
    pub fn evict(&mut self) -> Option<Box<Attempt<'a>>> {
        let entrant = self.agenda.evict(paused(&self.seats))?;
        log::debug!("{} is dropped, to make room", self.account.efforts[entrant].strategy);
        let Seat::Waiting(slot) = &mut self.seats[entrant] else { unreachable!("it was paused") };
        slot.take().inspect(|attempt| self.account.count(entrant, attempt, Ending::Stopped))
    }

    /// Also gives what takes long to free.
    pub fn close(mut self) -> (Account, Vec<Box<dyn Send>>) {
        let garbage = self.seats.into_iter().enumerate().filter_map(|(entrant, seat)| {
            let (attempt, ending) = match seat {
                Seat::Waiting(attempt) => (attempt?, Ending::Stopped),
                Seat::Won(attempt) => (attempt, Ending::Proved),
                Seat::Taken => return None,
            };
            self.account.count(entrant, &attempt, ending);
            Some(attempt.into_garbage())
        });
        let garbage = garbage.collect();
        (self.account, garbage)
    }
}

/// Each paused entrant, with its bytes.
fn paused(seats: &[Seat]) -> impl Iterator<Item = (usize, usize)> {
    seats.iter().enumerate().filter_map(|(entrant, seat)| match seat {
        // Even a depth-first search holds a copy of the terms.
        Seat::Waiting(Some(attempt)) => Some((entrant, attempt.counters().bytes.max(1))),
        _ => None,
    })
}

impl Account {
    fn count(&mut self, entrant: usize, attempt: &Attempt, ending: Ending) {
        self.counters += attempt.counters();
        self.clauses = self.clauses.max(attempt.material.prepared.clause_set.clauses.len());
        self.efforts[entrant].time += attempt.time();
        self.traces.extend(attempt.trace(ending));
    }
}
