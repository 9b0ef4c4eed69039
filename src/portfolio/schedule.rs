//! Which strategies run, and by what rule they take slices.

use std::collections::BTreeSet;

use super::Strategy;
use super::scheduler::Scheduler;
use crate::engine::Share;
use crate::logic::Problem;

/// One line for each strategy, with its weight, in the order of their starts.
const POOL: &str = include_str!("pool.txt");
const HIGHER_POOL: &str = include_str!("higher.txt");

/// The pool begins with one strategy of each of these many kinds.
const OPENERS: usize = 3;

/// Some strategies end early, and their cores should find others.
const STRATEGIES_A_CORE: usize = 2;

/// The score that the next new strategy is taken to have, and what each start multiplies it by.
const NEW_SCORE: f32 = 0.03;
const DECAY: f32 = 0.9;
/// The same, where every score is 1.
const NEW_EQUAL_SCORE: f32 = 0.15;
const EQUAL_DECAY: f32 = 0.95;

/// The work in a first slice, where slices double. A strategy that runs alone has them only so that
/// its shares can alternate, should a thread not start.
const FIRST_SLICE_WORK: u64 = 1 << 20;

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
    /// What it adds to the run's seed.
    pub variant: u64,
}

impl Slot {
    pub fn whole(strategy: Strategy) -> Self {
        Self { strategy, share: Share::WHOLE, variant: 0 }
    }
}

pub struct Schedule {
    pub(super) slots: Vec<Slot>,
    pub(super) scheduler: Scheduler,
    pub(super) predicts: bool,
}

impl Schedule {
    pub fn built_in(problem: &Problem, mode: Mode, is_guided: bool, cores: usize) -> Self {
        // `ground` is the best with numbers, so with those each other engine runs just once.
        let mut engines = BTreeSet::new();
        let has_arithmetic = problem.signature.has_arithmetic()
            || problem.higher.as_ref().is_some_and(|it| it.has_arithmetic());
        let mut has_place = |it| !has_arithmetic || it == "ground" || engines.insert(it);
        let mut entries: Vec<_> = pool(problem.higher.is_some())
            .filter(|(it, _)| has_place(it.engine.options().name()))
            .filter(|(it, _)| is_guided || it.recipe.premises.is_none())
            .filter(|(it, _)| it.engine.options().suits(problem))
            .map(|(strategy, weight)| (Slot::whole(strategy), weight))
            .collect();
        entries
            .extend(variants(&entries, (STRATEGIES_A_CORE * cores).saturating_sub(entries.len())));
        let (slots, weights): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let scheduler = match mode {
            Mode::Predicted => Scheduler::ranked(weights, OPENERS, NEW_SCORE, DECAY),
            Mode::RoundRobin => {
                Scheduler::ranked(vec![1.0; slots.len()], OPENERS, NEW_EQUAL_SCORE, EQUAL_DECAY)
            }
            Mode::Sequential => Scheduler::doubling(slots.len(), FIRST_SLICE_WORK),
        };
        Self { slots, scheduler, predicts: mode == Mode::Predicted }
    }

    /// Those of every built-in schedule, for problems beyond TF0 or for the others.
    pub fn strategies(is_higher_order: bool) -> impl Iterator<Item = Strategy> {
        pool(is_higher_order).map(|(strategy, _)| strategy)
    }

    /// It is split among the cores if it can be.
    pub fn alone(strategy: Strategy, cores: usize) -> Self {
        let count = if strategy.splits() { cores } else { 1 };
        let slot = |index| Slot { share: Share { index, count }, ..Slot::whole(strategy) };
        Self::side_by_side((0..count).map(slot).collect())
    }

    /// One search decides a ground problem, so each further core tries it with another seed.
    pub fn for_ground_problem(cores: usize) -> Self {
        let strategy = "ground".parse().expect("it is an engine");
        let slot = |variant| Slot { variant, ..Slot::whole(strategy) };
        Self::side_by_side((0..cores as u64).map(slot).collect())
    }

    fn side_by_side(slots: Vec<Slot>) -> Self {
        Self {
            scheduler: Scheduler::doubling(slots.len(), FIRST_SLICE_WORK),
            slots,
            predicts: false,
        }
    }
}

/// So many repeats of the strategies that another seed sends another way.
fn variants(entries: &[(Slot, f32)], count: usize) -> Vec<(Slot, f32)> {
    let seeded = entries.iter().filter(|(it, _)| it.strategy.engine.options().is_seeded());
    let vary = |(&(slot, weight), variant)| (Slot { variant, ..slot }, weight);
    seeded.cycle().zip(1..).map(vary).take(count).collect()
}

fn pool(is_higher_order: bool) -> impl Iterator<Item = (Strategy, f32)> {
    let entry = |line: &str| {
        let (weight, strategy) = line.split_once(' ')?;
        Some((strategy.parse().ok()?, weight.parse().ok()?))
    };
    let pool = if is_higher_order { HIGHER_POOL } else { POOL };
    let lines = pool.lines().filter(|line| !line.starts_with('#'));
    lines.map(move |line| entry(line).expect("a weight and a strategy"))
}
