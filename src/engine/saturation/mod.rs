//! The engine `saturate`: superposition with clause splitting. `docs/saturation.md` describes it,
//! and [`search`] holds the main loop.

mod assumptions;
mod clause;
mod export;
mod heads;
mod history;
mod inference;
mod input;
pub mod lemmas;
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
mod victims;

pub use options::Saturate;

use super::{Context, Counters, Engine, EngineOptions, Features, Progress, Reason};
use crate::logic::{Atom, Clause, ClauseSet, Declaration, Formula, Origin, Problem};
use crate::preprocess::Prepared;
use search::Search;

const SHARES_ON_EQUATIONS: f32 = 10.0;
const WORK_A_STEP: u64 = 1 << 10;
/// Any table may double at the next step.
const MEMORY_HEADROOM: usize = 2;

impl EngineOptions for Saturate {
    fn name(&self) -> &'static str {
        "saturate"
    }

    /// Joinability concerns unit equations only.
    fn applies_to(&self, problem: &Problem) -> bool {
        let is_equation = |formula: &Formula| {
            formula.as_clause().is_some_and(|it| matches!(it[..], [(_, Atom::Equality(_))]))
        };
        let premises = || problem.formulas.iter().filter(|it| !it.role.is_to_be_proved());
        !self.join
            || 2 * premises().filter(|it| is_equation(&it.formula)).count() > premises().count()
    }

    /// No other engine comes near it on unit equations.
    fn shares(&self, prepared: &Prepared) -> f32 {
        let is_equation =
            |it: &Clause| matches!(&it.literals[..], [it] if it.atom.predicate().is_none());
        let is_equational =
            prepared.clause_set.clauses.iter().all(|it| it.from_goal || is_equation(it));
        if self.join && is_equational { SHARES_ON_EQUATIONS } else { 1.0 }
    }

    fn unfolds(&self) -> bool {
        self.unfold
    }

    fn start(&self, context: Context) -> Box<dyn Engine> {
        Box::new(Saturation::new(*self, context))
    }
}

struct Saturation {
    search: Search,
    context: Context,
    steps: u64,
}

impl Saturation {
    fn new(options: Saturate, context: Context) -> Self {
        Self { search: Search::new(options, &context), context, steps: 0 }
    }

    fn active_clauses(&self) -> impl Iterator<Item = &clause::Clause> {
        let state = &self.search.state;
        state.clauses.iter().zip(&state.is_active).filter(|it| *it.1).map(|it| it.0)
    }
}

impl Engine for Saturation {
    fn advance(&mut self, _: u64) -> Progress {
        self.steps += 1;
        let Some(ending) = self.search.run(WORK_A_STEP) else {
            let has_room = self.search.bytes() <= self.context.max_bytes / MEMORY_HEADROOM;
            return if has_room { Progress::Paused } else { Progress::GaveUp(Reason::OutOfMemory) };
        };
        match export::refutation(&self.search, ending, &self.context.prepared) {
            Some(refutation) => Progress::Refuted(refutation),
            None if self.search.is_complete() => Progress::Saturated,
            None => Progress::GaveUp(Reason::Incomplete),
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

    fn saturated_set(&self) -> Option<ClauseSet> {
        let mut signature = self.context.prepared.clause_set.signature.clone();
        let mut names = signature.fresh_names("sF");
        for &term in &self.search.definitions {
            let sort = self.search.state.terms.sort(term);
            signature.add_symbol(Declaration::free(
                names.fresh(),
                Vec::new(),
                sort,
                Origin::Definition,
            ));
        }
        let spell = |it: &clause::Clause| export::spell(&it.literals, &self.search);
        let clauses =
            self.active_clauses().map(|it| Clause { literals: spell(it), from_goal: false });
        Some(ClauseSet { signature, clauses: clauses.collect() })
    }
}
