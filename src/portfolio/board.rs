//! What the workers share: whose turn is next, the paused attempts, and the account of them all.

use std::time::{Duration, Instant};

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
    /// With what the attempt had done before this turn.
    Running {
        counters: Counters,
        time: Duration,
        since: Instant,
    },
    /// Until there is room for its clauses.
    Postponed(Turn),
    Ended,
    Won(Box<Attempt<'a>>),
}

#[derive(Clone, Default)]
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

    pub fn take_turn(&mut self) -> Option<(Turn, Option<Box<Attempt<'a>>>)> {
        let turn = self.agenda.take(|entrant| matches!(self.seats[entrant], Seat::Waiting(_)))?;
        let Effort { strategy, score, .. } = self.account.efforts[turn.entrant];
        log::debug!("{strategy} runs until its work is {}, with score {score:?}", turn.until);
        let attempt = self.take_attempt(turn.entrant);
        let (counters, time) =
            attempt.as_ref().map(|it| (it.counters(), it.time())).unwrap_or_default();
        self.seats[turn.entrant] = Seat::Running { counters, time, since: Instant::now() };
        Some((turn, attempt))
    }

    fn take_attempt(&mut self, entrant: usize) -> Option<Box<Attempt<'a>>> {
        let Seat::Waiting(slot) = &mut self.seats[entrant] else { unreachable!("it was waiting") };
        slot.take()
    }

    pub fn is_any_running(&self) -> bool {
        self.seats.iter().any(|seat| matches!(seat, Seat::Running { .. }))
    }

    pub fn postpone(&mut self, turn: Turn) {
        log::debug!("{} waits for memory", self.account.efforts[turn.entrant].strategy);
        self.seats[turn.entrant] = Seat::Postponed(turn);
    }

    pub fn readmit_postponed(&mut self) {
        for seat in &mut self.seats {
            if let Seat::Postponed(turn) = *seat {
                self.agenda.put_back(turn);
                *seat = Seat::Waiting(None);
            }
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
        self.end(turn);
    }

    pub fn end(&mut self, turn: Turn) {
        self.seats[turn.entrant] = Seat::Ended;
        self.readmit_postponed();
    }

    /// What the paused attempts' tables take.
    pub fn paused_bytes(&self) -> usize {
        paused(&self.seats).map(|(_, bytes)| bytes).sum()
    }

    /// Takes a paused attempt. Its next turn starts it afresh.
    pub fn evict(&mut self) -> Option<Box<Attempt<'a>>> {
        let entrant = self.agenda.evict(paused(&self.seats))?;
        log::debug!("{} is dropped, to make room", self.account.efforts[entrant].strategy);
        let attempt = self.take_attempt(entrant);
        attempt.inspect(|attempt| self.account.count(entrant, attempt, Ending::Stopped))
    }

    /// Of a turn that is under way, only the time counts.
    pub fn account(&self) -> Account {
        let mut account = self.account.clone();
        for (entrant, seat) in self.seats.iter().enumerate() {
            match seat {
                Seat::Waiting(Some(attempt)) => account.count(entrant, attempt, Ending::Stopped),
                Seat::Won(attempt) => account.count(entrant, attempt, Ending::Proved),
                &Seat::Running { counters, time, since } => {
                    account.counters += counters;
                    account.efforts[entrant].time += time + since.elapsed();
                }
                _ => {}
            }
        }
        account
    }

    /// What takes long to free.
    pub fn into_garbage(self) -> Vec<Box<dyn Send>> {
        let garbage = |seat| match seat {
            Seat::Waiting(Some(attempt)) | Seat::Won(attempt) => Some(attempt.into_garbage()),
            _ => None,
        };
        self.seats.into_iter().filter_map(garbage).collect()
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
