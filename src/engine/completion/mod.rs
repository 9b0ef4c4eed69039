//! Unit lemmas, made bottom-up from the Horn clauses: Knuth and Bendix's completion, and resolution
//! with positive units. Chains of rewriting are what a tableau is worst at finding.

mod flat;
mod horn;
mod inference;
mod lemmas;
mod order;
mod overlaps;
mod passive;
mod simplifier;
#[cfg(test)]
mod tests;
mod tree;
mod unifier;

use super::{AnyEngine, Context, Counters, Engine, Features, Progress, Reason};
use lemmas::Lemmas;

/// Spends up to `work` on lemmas, and then starts `next` on the clauses and the best of them.
pub fn before(next: AnyEngine, work: u64, context: Context) -> Box<dyn Engine> {
    let stage = Stage::Lemmas(Box::new(Lemmas::new(context.prepared.clone())));
    Box::new(Completion { stage, work, earlier: Counters::default(), next, context })
}

struct Completion {
    stage: Stage,
    work: u64,
    /// Of the first stage.
    earlier: Counters,
    next: AnyEngine,
    context: Context,
}

enum Stage {
    Lemmas(Box<Lemmas>),
    Search(Box<dyn Engine>),
    /// While the search is set up, which may need the room of the lemmas.
    Between,
}

impl Engine for Completion {
    fn advance(&mut self, steps: u64) -> Progress {
        let lemmas = match &mut self.stage {
            Stage::Search(search) => return search.advance(steps),
            Stage::Between => unreachable!("only an engine that has ended stays there"),
            Stage::Lemmas(lemmas) => lemmas,
        };
        self.earlier.steps += 1;
        let has_room = lemmas.bytes() + lemmas.log_bytes() < self.context.max_bytes / 2;
        if lemmas.work() < self.work && has_room && lemmas.step() {
            return Progress::Paused;
        }
        self.earlier.work = lemmas.work();
        let Stage::Lemmas(lemmas) = std::mem::replace(&mut self.stage, Stage::Between) else {
            unreachable!("it was making lemmas")
        };
        let (best, log) = match lemmas.finish() {
            Ok(finished) => finished,
            Err(refutation) => return Progress::Refuted(refutation),
        };
        let Context { prepared, cancel, .. } = &self.context;
        let Ok(prepared) = prepared.with_lemmas(best, log, cancel) else {
            return Progress::GaveUp(Reason::OutOfMemory);
        };
        let context = Context { prepared: prepared.into(), ..self.context.clone() };
        self.stage = Stage::Search(self.next.options().start(context));
        Progress::Paused
    }

    fn counters(&self) -> Counters {
        let mut counters = match &self.stage {
            Stage::Lemmas(lemmas) => {
                Counters { work: lemmas.work(), bytes: lemmas.bytes(), ..Counters::default() }
            }
            Stage::Search(search) => search.counters(),
            Stage::Between => Counters::default(),
        };
        counters += self.earlier;
        counters
    }

    fn features(&self) -> Features {
        match &self.stage {
            Stage::Lemmas(lemmas) => lemmas.features(),
            Stage::Search(search) => search.features(),
            Stage::Between => Features::default(),
        }
    }

    fn shrink(&mut self) -> bool {
        let Stage::Search(search) = &mut self.stage else { return false };
        search.shrink()
    }
}
