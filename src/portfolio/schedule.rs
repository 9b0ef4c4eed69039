//! Which strategies run, and by what rule they take slices.

use std::collections::BTreeSet;

use super::Strategy;
use super::scheduler::Scheduler;
use crate::engine::Share;
use crate::logic::Problem;

/// One line for each strategy, in the order of their starts.
const POOL: &str = include_str!("pool.txt");

/// The pool begins with one strategy of each of these many kinds.
const OPENERS: usize = 3;

/// The work in a first slice, where slices double. A strategy that runs alone has them only so that
/// its shares can alternate, should a thread not start.
const FIRST_SLICE: u64 = 1 << 20;

/// How the portfolio shares its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// In proportion to the scores that the predictor gives.
    #[default]
    Predicted,
    /// Equally among the strategies that have started.
    RoundRobin,
    /// In the order of the pool, with slices that double on each pass.
    Sequential,
}

/// A strategy's place in a run.
#[derive(Clone, Copy)]
pub struct Slot {
    pub strategy: Strategy,
    pub share: Share,
}

pub struct Schedule {
    pub(super) slots: Vec<Slot>,
    pub(super) scheduler: Scheduler,
    pub(super) predicts: bool,
}

impl Schedule {
    /// The figures are those that `benches/portfolio/tune.py` finds best without saturation, whose
    /// strategies double the pool. So each decay is about the root of the one found.
    pub fn built_in(problem: &Problem, mode: Mode, is_guided: bool) -> Self {
        // Only `ground` knows what numbers mean, so with those each other engine runs just once.
        let mut engines = BTreeSet::new();
        let mut has_place =
            |it| !problem.signature.has_arithmetic() || it == "ground" || engines.insert(it);
        let slots: Vec<_> = Self::all_strategies()
            .filter(|strategy| has_place(strategy.engine.options().name()))
            .map(|strategy| Slot { strategy, share: Share::WHOLE })
            .filter(|it| it.strategy.engine.options().applies_to(problem))
            .filter(|it| is_guided || it.strategy.recipe.premises.is_none())
            .collect();
        let scheduler = match mode {
            Mode::Predicted => Scheduler::ranked(slots.len(), OPENERS, 0.04, 0.9),
            Mode::RoundRobin => Scheduler::ranked(slots.len(), OPENERS, 0.15, 0.95),
            Mode::Sequential => Scheduler::doubling(slots.len(), FIRST_SLICE),
        };
        Self { slots, scheduler, predicts: mode == Mode::Predicted }
    }

    /// Those of every built-in schedule.
    pub fn all_strategies() -> impl Iterator<Item = Strategy> {
        let lines = POOL.lines().filter(|line| !line.starts_with('#'));
        lines.map(|line| line.parse().expect("a valid strategy"))
    }

    /// It is split among the cores if it can be.
    pub fn alone(strategy: Strategy, cores: usize) -> Self {
        let count = if strategy.splits() { cores } else { 1 };
        let slots = (0..count).map(|index| Slot { strategy, share: Share { index, count } });
        let scheduler = Scheduler::doubling(count, FIRST_SLICE);
        Self { slots: slots.collect(), scheduler, predicts: false }
    }
}
