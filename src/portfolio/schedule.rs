//! Which strategies run, and by what rule they take turns.

use super::agenda::{Agenda, Turn};
use super::strategy::{Engine, Strategy};
use crate::search::Share;

/// One line for each turn: the strategy's total work at its end, and the strategy.
const GUIDED: &str = include_str!("guided.txt");
const UNGUIDED: &str = include_str!("unguided.txt");
/// One line for each strategy, in the order of their starts.
const POOL: &str = include_str!("pool.txt");

/// The work in the first turn of a strategy that runs alone. Its turns end only so that its shares
/// can take turns, should a thread not start.
const LONE_FIRST_TURN: u64 = 1 << 20;

/// How the portfolio shares its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// In proportion to the scores that the predictor gives.
    #[default]
    Predicted,
    /// Equally among the strategies that have started.
    RoundRobin,
    /// By a fitted list of turns.
    Sequential,
}

/// A strategy's place in a run.
#[derive(Clone, Copy)]
pub struct Entrant {
    pub strategy: Strategy,
    pub share: Share,
}

pub struct Schedule {
    pub(super) entrants: Vec<Entrant>,
    pub(super) agenda: Agenda,
    pub(super) predicts: bool,
}

impl Schedule {
    /// The figures are those that `benches/portfolio/tune.py` finds best.
    pub fn built_in(mode: Mode, is_guided: bool) -> Self {
        let (new_score, decay) = match mode {
            Mode::Predicted => (0.04, 0.8),
            Mode::RoundRobin => (0.15, 0.9),
            Mode::Sequential => return Self::listed(if is_guided { GUIDED } else { UNGUIDED }),
        };
        let entrants: Vec<_> = Self::all_strategies()
            .map(|strategy| Entrant { strategy, share: Share::WHOLE })
            .filter(|it| is_guided || it.strategy.recipe.premises.is_none())
            .collect();
        let agenda = Agenda::ranked(entrants.len(), new_score, decay);
        Self { entrants, agenda, predicts: mode == Mode::Predicted }
    }

    /// Those of every built-in schedule.
    pub fn all_strategies() -> impl Iterator<Item = Strategy> {
        lines(POOL).map(parse)
    }

    fn listed(text: &str) -> Self {
        Self::of_turns(lines(text).map(|line| {
            let (until, strategy) = line.split_once(' ').expect("a turn has two fields");
            (until.parse().expect("work is a number"), parse(strategy))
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
        let agenda = Agenda::Listed(turns.into_iter().map(turn).collect());
        Self { entrants, agenda, predicts: false }
    }

    /// A best-first search is split among the cores. The other engines use one.
    pub fn alone(strategy: Strategy, cores: usize) -> Self {
        let count = if strategy.engine == Engine::BestFirst { cores } else { 1 };
        let entrant = |index| Entrant { strategy, share: Share { index, count } };
        Self {
            entrants: (0..count).map(entrant).collect(),
            agenda: Agenda::Listed(
                (0..count).map(|entrant| Turn { entrant, until: LONE_FIRST_TURN }).collect(),
            ),
            predicts: false,
        }
    }

    /// In the order of their first turns.
    pub fn strategies(&self) -> impl Iterator<Item = Strategy> {
        self.entrants.iter().map(|entrant| entrant.strategy)
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('#'))
}

fn parse(strategy: &str) -> Strategy {
    strategy.parse().expect("a valid strategy")
}
