//! Saturation before another engine, which gets its best unit clauses. Chains of rewriting are what
//! the others are worst at finding.

use super::export::{self, Exporter};
use super::{Saturate, Saturation, clause};
use crate::engine::{AnyEngine, Context, Counters, Engine, Features, Progress, Reason};
use crate::logic::{Cancelled, Clause, ClauseSet};
use crate::preprocess::{Logged, Prepared};

/// How many lemmas the search is given. More of them widen it by more than they help.
const KEPT: usize = 24;
const MAX_SIZE: u32 = 64;
/// A lemma counts as next to the goal.
const SINE_LEVEL: u32 = 1;

/// Spends up to `work` on lemmas, and then starts `next` on the clauses and the best of them.
pub fn before(next: AnyEngine, work: u64, context: Context) -> Box<dyn Engine> {
    // A lemma must hold without assumptions.
    let options = Saturate { split: false, ..Saturate::default() };
    let stage = Stage::Lemmas(Box::new(Saturation::new(options, context)));
    Box::new(Relay { stage, work, earlier: Counters::default(), next })
}

struct Relay {
    stage: Stage,
    work: u64,
    /// Of the first stage, once that is over.
    earlier: Counters,
    next: AnyEngine,
}

enum Stage {
    Lemmas(Box<Saturation>),
    Search(Box<dyn Engine>),
    /// While the search is set up, which may need the room of the saturation.
    Between,
}

impl Stage {
    fn engine(&self) -> Option<&dyn Engine> {
        match self {
            Self::Lemmas(saturation) => Some(&**saturation),
            Self::Search(search) => Some(&**search),
            Self::Between => None,
        }
    }
}

impl Engine for Relay {
    fn advance(&mut self, steps: u64) -> Progress {
        let saturation = match &mut self.stage {
            Stage::Lemmas(saturation) => saturation,
            Stage::Search(search) => return search.advance(steps),
            Stage::Between => unreachable!("only an engine that has ended stays there"),
        };
        match saturation.advance(steps) {
            Progress::Paused if saturation.search.work() < self.work => return Progress::Paused,
            refuted @ Progress::Refuted(_) => return refuted,
            _ => {}
        }
        let Ok(prepared) = with_lemmas(saturation) else {
            return Progress::GaveUp(Reason::OutOfMemory);
        };
        let context = Context { prepared: prepared.into(), ..saturation.context.clone() };
        self.earlier = Counters { bytes: 0, ..saturation.counters() };
        self.stage = Stage::Between;
        self.stage = Stage::Search(self.next.options().start(context));
        Progress::Paused
    }

    fn counters(&self) -> Counters {
        let mut counters = self.earlier;
        counters += self.stage.engine().map(Engine::counters).unwrap_or_default();
        counters
    }

    fn features(&self) -> Features {
        self.stage.engine().map(Engine::features).unwrap_or_default()
    }

    fn shrink(&mut self) -> bool {
        let Stage::Search(search) = &mut self.stage else { return false };
        search.shrink()
    }

    fn saturated_set(&self) -> Option<ClauseSet> {
        self.stage.engine()?.saturated_set()
    }
}

fn with_lemmas(saturation: &Saturation) -> Result<Prepared, Cancelled> {
    let Saturation { search, context: Context { prepared, cancel, .. }, .. } = saturation;
    let size = |clause: &clause::Clause| clause.literals[0].size(&search.state.terms);
    let is_derived_unit = |it: &&clause::Clause| it.literals.len() == 1 && it.lineage.is_derived;
    let mut units: Vec<_> = saturation.active_clauses().filter(is_derived_unit).collect();
    units.retain(|it| size(it) <= MAX_SIZE);
    units.sort_by_key(|it| size(it));
    let mut exporter = Exporter::new(search, prepared);
    let lemmas = units.into_iter().take(KEPT).map(|unit| {
        let (literals, from_goal) =
            (export::spell(&unit.literals, search), unit.lineage.level == 0);
        let id = exporter.derivation(unit.step);
        Logged { clause: Clause { literals, from_goal }, id, sine_level: SINE_LEVEL }
    });
    prepared.with_lemmas(lemmas.collect(), exporter.log, cancel)
}
