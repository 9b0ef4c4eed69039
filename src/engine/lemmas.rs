//! Saturation before another engine, which gets its best lemmas. Chains of rewriting are what the
//! others are worst at finding.

use super::saturation::Saturate;
use super::{AnyEngine, Context, Counters, Engine, EngineOptions, Features, Progress, Reason};
use crate::logic::ClauseSet;
use crate::preprocess::Offer;

/// Spends up to `work` on lemmas, and then starts `next` on the clauses and the best of them.
pub fn before(next: AnyEngine, work: u64, context: Context) -> Box<dyn Engine> {
    // A lemma must hold without assumptions.
    let engine = Saturate { split: false, ..Saturate::default() }.start(context.clone());
    Box::new(Relay {
        engine: Some(engine),
        work,
        earlier: Counters::default(),
        next: Some((next, context)),
    })
}

struct Relay {
    /// None while the second is set up, which may need the room of the first.
    engine: Option<Box<dyn Engine>>,
    work: u64,
    /// Of the saturation, once that is over.
    earlier: Counters,
    next: Option<(AnyEngine, Context)>,
}

impl Engine for Relay {
    fn advance(&mut self, steps: u64) -> Progress {
        let engine = self.engine.as_mut().expect("it has not ended");
        let progress = engine.advance(steps);
        let is_over = match progress {
            Progress::Paused => engine.counters().work >= self.work,
            Progress::Refuted(_) => false,
            _ => true,
        };
        let Some((next, context)) = self.next.take_if(|_| is_over) else { return progress };
        let offer = engine.offer();
        self.earlier = Counters { bytes: 0, ..engine.counters() };
        self.engine = None;
        let Ok(prepared) = context.prepared.with_offers(&Vec::from_iter(&offer), &context.cancel)
        else {
            return Progress::GaveUp(Reason::OutOfMemory);
        };
        self.engine = Some(next.options().start(Context { prepared: prepared.into(), ..context }));
        Progress::Paused
    }

    fn counters(&self) -> Counters {
        let mut counters = self.earlier;
        counters += self.engine.as_ref().map(|it| it.counters()).unwrap_or_default();
        counters
    }

    fn features(&self) -> Features {
        self.engine.as_ref().map(|it| it.features()).unwrap_or_default()
    }

    fn shrink(&mut self) -> bool {
        self.engine.as_mut().is_some_and(|it| it.shrink())
    }

    fn offer(&self) -> Option<Offer> {
        self.engine.as_ref()?.offer()
    }

    fn saturated_set(&self) -> Option<ClauseSet> {
        self.engine.as_ref()?.saturated_set()
    }
}
