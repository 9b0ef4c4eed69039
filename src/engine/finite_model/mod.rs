//! The engine `model`: finite model finding by SAT, after McCune's Mace2 and Claessen and Sörensson's
//! Paradox. `docs/models.md` describes it.

mod encoding;
mod estimate;
mod grounding;
mod padding;
mod sizes;
mod sorts;
mod split;
mod symmetry;
#[cfg(test)]
mod tests;

use super::assignments::Assignments;
use super::instantiation::Ground;
use super::options::options;
use super::{Context, Counters, Engine, EngineOptions, Features, Progress, Reason};
use crate::logic::{ClauseSet, Meaning, Problem, SortKind};
use grounding::{Grounding, Outcome};
use sizes::Sizes;
use sorts::Subsort;
use symmetry::Generators;

const WORK_A_STEP: u64 = 1 << 11;
/// Any table may double at the next step.
const MEMORY_HEADROOM: usize = 2;

options! {
    pub struct FiniteModel {
        /// The least size to try.
        size: u8 = 1,
        /// A clause that takes more propositional clauses gets only its violated instances.
        eager: u64 = 30_000,
        /// Whether constants that nothing equates get elements of their own, without a search.
        apart: bool = false,
    }
}

impl EngineOptions for FiniteModel {
    fn name(&self) -> &'static str {
        "model"
    }

    fn suits(&self, problem: &Problem) -> bool {
        let is_finite = |sort| {
            !matches!(
                problem.signature.sort_kind(sort),
                SortKind::Numbers(_) | SortKind::Array { .. }
            )
        };
        let is_evaluable =
            problem.higher.as_ref().is_none_or(|it| it.is_monomorphic() && !it.has_arithmetic());
        !problem.is_approximate && is_evaluable && problem.signature.sorts().all(is_finite)
    }

    fn traits(&self) -> Vec<(&'static str, f32)> {
        vec![("model finder", 1.0), ("constants apart", self.apart.into())]
    }

    fn start(&self, context: Context) -> Box<dyn Engine> {
        let (mut clause_set, subsorts) = sorts::infer(&context.prepared.clause_set);
        let mut generators = symmetry::generators(&clause_set);
        if self.apart {
            symmetry::keep_apart(&mut generators, &clause_set);
        }
        split::split(&mut clause_set);
        Box::new(Finder {
            options: *self,
            sizes: Sizes::new(&subsorts, &generators, self.size.into()),
            searches: clause_set.clauses.iter().map(Assignments::new).collect(),
            context,
            clause_set,
            subsorts,
            generators,
            stage: Stage::Choosing,
            counters: Counters::default(),
        })
    }
}

struct Finder {
    options: FiniteModel,
    context: Context,
    /// Over subsorts, and split.
    clause_set: ClauseSet,
    subsorts: Vec<Subsort>,
    generators: Vec<Generators>,
    searches: Vec<Assignments>,
    sizes: Sizes,
    stage: Stage,
    /// Without the work of the present stage.
    counters: Counters,
}

enum Stage {
    Choosing,
    Trying(Box<Grounding>),
    /// It has offered its model.
    Over,
    /// No size has a model. Symmetry breaking is no inference, so instantiation finds the proof.
    Refuting(Box<dyn Engine>),
}

impl Engine for Finder {
    fn advance(&mut self, steps: u64) -> Progress {
        if let Stage::Refuting(engine) = &mut self.stage {
            return engine.advance(steps);
        }
        self.counters.steps += 1;
        let Stage::Trying(grounding) = &mut self.stage else { return self.choose_sizes() };
        match grounding.step(&self.clause_set, &mut self.searches) {
            Some(Outcome::Model) => {
                let (inferred, own) =
                    (&self.clause_set.signature, &self.context.prepared.clause_set.signature);
                let padded = padding::pad(&grounding.candidate, inferred, &self.subsorts, own);
                self.counters.work += grounding.work();
                self.stage = Stage::Over;
                padded.map_or(Progress::GaveUp(Reason::OutOfMemory), Progress::Model)
            }
            Some(Outcome::NoModel(nogood)) => {
                self.counters.work += grounding.work();
                self.sizes.exclude(nogood);
                self.stage = Stage::Choosing;
                Progress::Paused
            }
            None if grounding.encoding.bytes() > self.context.max_bytes / MEMORY_HEADROOM => {
                Progress::GaveUp(Reason::OutOfMemory)
            }
            None => Progress::Paused,
        }
    }

    fn counters(&self) -> Counters {
        let mut counters = self.counters;
        counters += match &self.stage {
            Stage::Choosing | Stage::Over => Counters::default(),
            Stage::Trying(it) => {
                Counters { work: it.work(), bytes: it.encoding.bytes(), ..<_>::default() }
            }
            Stage::Refuting(engine) => engine.counters(),
        };
        counters
    }

    fn features(&self) -> Features {
        let Stage::Trying(grounding) = &self.stage else { return Features::default() };
        let Grounding { encoding, candidates, instances, .. } = &**grounding;
        Features {
            horizon: encoding.sizes().iter().copied().max().unwrap_or(0),
            kept: *instances,
            terms: encoding.len(),
            units: encoding.sat.units().len(),
            conflicts: encoding.sat.conflicts(),
            models: *candidates,
            ..Features::default()
        }
    }
}

impl Finder {
    fn choose_sizes(&mut self) -> Progress {
        if matches!(self.stage, Stage::Over)
            || self.clause_set.signature.symbols_meaning(Meaning::Distinct).next().is_some()
        {
            return Progress::GaveUp(Reason::Incomplete);
        }
        self.stage = match self.sizes.next() {
            Some(point) => {
                log::debug!("trying the sizes {point:?}");
                let (eager, room) =
                    (self.options.eager, self.context.max_bytes / MEMORY_HEADROOM / 2);
                let Self { clause_set, generators, sizes, .. } = self;
                Stage::Trying(
                    Grounding::new(clause_set, generators, sizes, point, eager, room).into(),
                )
            }
            None => Stage::Refuting(Ground::default().start(self.context.clone())),
        };
        Progress::Paused
    }
}
