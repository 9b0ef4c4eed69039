//! The engine `saturate`: superposition with clause splitting. `docs/saturation.md` describes it,
//! and [`search`] holds the main loop.

mod assumptions;
mod clause;
mod evaluate;
mod export;
mod goals;
mod heads;
mod history;
mod inference;
mod input;
mod judge;
mod options;
mod partners;
mod passive;
mod permutations;
mod rewrite;
mod search;
mod selection;
mod simplify;
mod splitting;
mod state;
mod subsumers;
mod subsumption;
mod terms;
#[cfg(test)]
mod tests;
mod translate;
mod victims;

use std::sync::Arc;

pub use options::Saturate;

use super::{Context, Counters, Engine, EngineOptions, Features, Progress, Reason, equations};
use crate::logic::{Clause, ClauseSet, Declaration, Origin, Problem};
use crate::preprocess::{Offer, Prepared};
use search::{Ending, Search};

const WORK_A_STEP: u64 = 1 << 10;
/// Any table may double at the next step.
const MEMORY_HEADROOM: usize = 2;

impl EngineOptions for Saturate {
    fn name(&self) -> &'static str {
        "saturate"
    }

    /// Joinability concerns unit equations only.
    fn suitability(&self, problem: &Problem) -> f32 {
        match self.join.then(|| equations::share(problem)) {
            Some(..=0.5) => 0.0,
            Some(1.0) => equations::SUITABILITY,
            _ => 1.0,
        }
    }

    fn start(&self, context: Context) -> Box<dyn Engine> {
        Box::new(Saturation { search: Search::new(*self, &context), context, steps: 0 })
    }
}

struct Saturation {
    search: Search,
    context: Context,
    steps: u64,
}

impl Engine for Saturation {
    fn advance(&mut self, _: u64) -> Progress {
        self.steps += 1;
        match self.search.run(WORK_A_STEP) {
            Ok(()) if self.search.bytes() <= self.context.max_bytes / MEMORY_HEADROOM => {
                Progress::Paused
            }
            Ok(()) => Progress::GaveUp(Reason::OutOfMemory),
            Err(Ending::Refuted(step)) => {
                Progress::Refuted(export::refutation(&self.search, step, &self.context.prepared))
            }
            Err(Ending::Exhausted) if self.search.is_complete() => Progress::Saturated,
            Err(Ending::Exhausted) => Progress::GaveUp(Reason::Incomplete),
        }
    }

    fn counters(&self) -> Counters {
        let Self { search, steps, .. } = self;
        Counters {
            steps: *steps,
            work: search.work(),
            expansions: search.selected as u64,
            children: search.generated,
            bytes: search.bytes(),
            ..Counters::default()
        }
    }

    fn features(&self) -> Features {
        let Search { state, splitter, passive, active, .. } = &self.search;
        Features {
            kept: *active,
            queued: passive.len(),
            terms: state.terms.len(),
            new_clauses: state.clauses.len() as u64,
            conflicts: splitter.solver.conflicts(),
            ..Features::default()
        }
    }

    /// Pruning is worth its while only if the passive set is a good part of the whole.
    fn shrink(&mut self) -> bool {
        let is_worthwhile = self.search.passive.bytes() > self.search.bytes() / 16;
        if is_worthwhile {
            self.search.halve_passive();
        }
        is_worthwhile
    }

    fn offer(&self) -> Option<Offer> {
        Some(export::offer(&self.search, &self.context.prepared))
    }

    /// A clause that has come nearer to the goal enters again, and so passes its earlier copy.
    fn absorb(&mut self, extended: &Arc<Prepared>) -> bool {
        let earlier = std::mem::replace(&mut self.context.prepared, extended.clone());
        let is_new = |&it: &usize| earlier.sine_levels.get(it) != Some(&extended.sine_levels[it]);
        (0..extended.ids.len()).filter(is_new).for_each(|it| self.search.add_input(extended, it));
        true
    }

    fn saturated_set(&self) -> Option<ClauseSet> {
        let (state, mut signature) =
            (&self.search.state, self.context.prepared.clause_set.signature.clone());
        let mut names = signature.fresh_names("sF");
        for head in &state.terms.heads[state.terms.symbols..] {
            signature.add_symbol(Declaration::free(
                names.fresh(),
                Vec::new(),
                head.sort,
                Origin::Definition,
            ));
        }
        let spell = |clause: &clause::Clause| Clause {
            literals: clause.literals.iter().map(|&it| translate::spell(it, state)).collect(),
            from_goal: false,
        };
        Some(ClauseSet { signature, clauses: state.active_clauses().map(spell).collect() })
    }
}
