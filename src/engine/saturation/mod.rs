//! The engine `saturate`: superposition with clause splitting. `docs/saturation.md` describes it,
//! and [`search`] holds the main loop.

mod assumptions;
mod clause;
mod criteria;
mod evaluate;
mod export;
mod goals;
mod guide;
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
mod to_bank;
mod victims;

use std::sync::Arc;

pub use options::Saturate;

use super::{Context, Counters, Engine, EngineOptions, Features, Progress, Reason};
use crate::logic::{Clause, ClauseSet, Declaration, Origin, Problem};
use crate::neural::{Lesson, Task};
use crate::preprocess::{Offer, Prepared};
use guide::Guide;
use search::{Ending, Search};

const WORK_A_STEP: u64 = 1 << 10;
/// Any table may double at the next step.
const MEMORY_HEADROOM: usize = 2;
/// A ranker learns most from the mistakes that it makes itself.
const TURNS_IN_TEACHING: u8 = 12;

impl EngineOptions for Saturate {
    fn name(&self) -> &'static str {
        "saturate"
    }

    /// Joinability concerns unit equations only.
    fn suits(&self, problem: &Problem) -> bool {
        !self.join || problem.is_mostly_equations()
    }

    fn is_seeded(&self) -> bool {
        true
    }

    fn traits(&self) -> Vec<(&'static str, f32)> {
        vec![
            ("saturation", 1.0),
            ("learned", (self.learned > 0).into()),
            ("path order", (self.order == options::Ordering::Paths).into()),
            ("splitting", self.split.into()),
            ("limited resource", self.limited.into()),
            ("goal flattening", self.flatten.into()),
            ("joinability", self.join.into()),
            ("goal turns", f32::from(self.nearest).ln_1p()),
        ]
    }

    fn start(&self, context: Context) -> Box<dyn Engine> {
        let embeddings = (self.learned > 0).then(|| context.embeddings(Task::Clauses)).flatten();
        let guide = embeddings.map(|it| Guide::new(it, None));
        Box::new(Saturation { search: Search::new(*self, &context, guide), context, steps: 0 })
    }

    fn teach(&self, context: Context, is_used: Vec<bool>, max_steps: u64) -> Option<Lesson> {
        let guide = Guide::new(context.embeddings(Task::Clauses)?, Some(is_used));
        let options = Self { learned: self.learned.max(TURNS_IN_TEACHING), ..*self };
        let mut search = Search::new(options, &context, Some(guide));
        for _ in 0..max_steps {
            let has_room = search.bytes() <= context.max_bytes / MEMORY_HEADROOM;
            match search.run(WORK_A_STEP) {
                Ok(()) if has_room && !context.cancel.is_set() => {}
                Err(Ending::Refuted(last)) => {
                    let proof = export::steps_of_refutation(&search, last);
                    return search.guide?.lesson(&proof, &search.state, &context.prepared);
                }
                _ => break,
            }
        }
        None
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
        let latest = state.clauses.last();
        Features {
            depth: latest.map_or(0, |it| it.lineage.depth.into()),
            open_goals: latest.map_or(0, |it| it.literals.len()),
            horizon: latest.map_or(0, |it| clause::size(&it.literals, &state.terms)),
            units: splitter.solver.units().len(),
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
            literals: clause.literals.iter().map(|&it| to_bank::spell(it, state)).collect(),
            from_goal: false,
        };
        Some(ClauseSet { signature, clauses: state.active_clauses().map(spell).collect() })
    }
}
