//! Which strategies run, and by what rule they take slices.

use std::collections::BTreeSet;

use super::Strategy;
use super::scheduler::Scheduler;
use crate::engine::Share;
use crate::logic::Problem;

/// One line for each strategy, with its weight, in the order of their starts.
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
        // `ground` is the best with numbers, so with those each other engine runs just once.
        let mut engines = BTreeSet::new();
        let mut has_place =
            |it| !problem.signature.has_arithmetic() || it == "ground" || engines.insert(it);
        let (slots, weights): (Vec<_>, Vec<_>) = pool()
            .filter(|(it, _)| has_place(it.engine.options().name()))
            .filter(|(it, _)| is_guided || it.recipe.premises.is_none())
            .map(|(it, weight)| (it, weight * it.engine.options().suitability(problem)))
            .filter(|&(_, weight)| weight > 0.0)
            .map(|(strategy, weight)| (Slot { strategy, share: Share::WHOLE }, weight))
            .unzip();
        let scheduler = match mode {
            Mode::Predicted => Scheduler::ranked(weights, OPENERS, 0.03, 0.9),
            Mode::RoundRobin => Scheduler::ranked(vec![1.0; slots.len()], OPENERS, 0.15, 0.95),
            Mode::Sequential => Scheduler::doubling(slots.len(), FIRST_SLICE),
        };
        Self { slots, scheduler, predicts: mode == Mode::Predicted }
    }

    /// Those of every built-in schedule.
    pub fn all_strategies() -> impl Iterator<Item = Strategy> {
        pool().map(|(strategy, _)| strategy)
    }

    /// It is split among the cores if it can be.
    pub fn alone(strategy: Strategy, cores: usize) -> Self {
        let count = if strategy.splits() { cores } else { 1 };
        let slots = (0..count).map(|index| Slot { strategy, share: Share { index, count } });
        let scheduler = Scheduler::doubling(count, FIRST_SLICE);
        Self { slots: slots.collect(), scheduler, predicts: false }
    }
}

fn pool() -> impl Iterator<Item = (Strategy, f32)> {
    let entry = |line: &str| {
        let (weight, strategy) = line.split_once(' ')?;
        Some((strategy.parse().ok()?, weight.parse().ok()?))
    };
    let lines = POOL.lines().filter(|line| !line.starts_with('#'));
    lines.map(move |line| entry(line).expect("a weight and a strategy"))
}
