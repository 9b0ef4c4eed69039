//! Which strategy runs when.

use std::collections::VecDeque;

use super::strategy::{Engine, Strategy};
use crate::search::Share;

/// One line for each turn: the strategy's total work at its end, and the strategy.
const GUIDED: &str = include_str!("guided.txt");
const UNGUIDED: &str = include_str!("unguided.txt");

/// A strategy's place in a run.
#[derive(Clone, Copy)]
pub struct Entrant {
    pub strategy: Strategy,
    pub share: Share,
}

#[derive(Clone, Copy)]
pub struct Turn {
    pub entrant: usize,
    /// The turn ends when the entrant has done this much work in all its turns.
    pub until: u64,
}

/// After its last listed turn, an entrant has further ones that each double its work.
pub struct Schedule {
    pub(super) entrants: Vec<Entrant>,
    pub(super) turns: VecDeque<Turn>,
}

impl Schedule {
    pub fn built_in(is_guided: bool) -> Self {
        let lines = if is_guided { GUIDED } else { UNGUIDED }.lines();
        Self::of_turns(lines.filter(|line| !line.starts_with('#')).map(|line| {
            let (until, strategy) = line.split_once(' ').expect("a turn has two fields");
            (until.parse().expect("work is a number"), strategy.parse().expect("a valid strategy"))
        }))
    }

    pub(super) fn of_turns(turns: impl IntoIterator<Item = (u64, Strategy)>) -> Self {
        let mut entrants: Vec<Entrant> = Vec::new();
        let turn = |(until, strategy)| {
            let known = entrants.iter().position(|entrant| entrant.strategy == strategy);
            let entrant = known.unwrap_or_else(|| {
                entrants.push(Entrant { strategy, share: Share::WHOLE });
                entrants.len() - 1
            });
            Turn { entrant, until }
        };
        Self { turns: turns.into_iter().map(turn).collect(), entrants }
    }

    /// A best-first search is split among the cores. The other engines use one.
    pub fn alone(strategy: Strategy, cores: usize) -> Self {
        let count = if strategy.engine == Engine::BestFirst { cores } else { 1 };
        let entrant = |index| Entrant { strategy, share: Share { index, count } };
        Self {
            entrants: (0..count).map(entrant).collect(),
            turns: (0..count).map(|entrant| Turn { entrant, until: 1 << 20 }).collect(),
        }
    }

    /// In the order of their first turns.
    pub fn strategies(&self) -> impl Iterator<Item = Strategy> {
        self.entrants.iter().map(|entrant| entrant.strategy)
    }
}
