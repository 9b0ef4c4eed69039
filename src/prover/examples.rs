//! The training examples that a proof gives, whichever engine found it.

use std::sync::Arc;
use std::time::Instant;

use super::Options;
use crate::derive::Refutation;
use crate::engine::{Context, Engine, Share, tableau_examples};
use crate::logic::Cancel;
use crate::neural::{Examples, Task};
use crate::preprocess::{Prepared, Recipe, Source, premise_examples};

/// The clauses that a proof used.
pub struct Core {
    source: Arc<Source>,
    is_used: Vec<bool>,
    /// Those that the engine made of its own proof.
    found: Vec<(Task, Examples)>,
}

impl Core {
    pub(super) fn new(refutation: &Refutation, prepared: &Prepared, engine: &dyn Engine) -> Self {
        let mut is_used = vec![false; prepared.source.clausification.clause_set.clauses.len()];
        refutation.inputs().into_iter().for_each(|clause| is_used[clause] = true);
        Self { source: prepared.source.clone(), is_used, found: engine.examples() }
    }

    /// The tableau that is taught is the shorter of the proof and one that is found afresh.
    pub fn examples(&self, options: &Options) -> Vec<(Task, Examples)> {
        let tableaux = [self.prove_again(options).unwrap_or_default(), self.found.clone()];
        let shortest =
            tableaux.into_iter().filter(|it| !it.is_empty()).min_by_key(|it| it[0].1.length);
        let mut examples = vec![(Task::Premises, premise_examples(&self.source, &self.is_used))];
        examples.extend(shortest.into_iter().flatten().filter(|it| !it.1.examples.is_empty()));
        examples
    }

    fn prove_again(&self, options: &Options) -> Option<Vec<(Task, Examples)>> {
        let (deadline, recipe) = (options.deadline, Recipe { unfold: true, ..Recipe::default() });
        let cancel = Cancel::default().or(move || deadline.is_some_and(|it| Instant::now() >= it));
        let context = Context {
            prepared: Prepared::new(&self.source, recipe, None, &cancel).ok()?.into(),
            max_bytes: options.memory_limit.map_or(usize::MAX, |bytes| bytes / 2),
            seed: options.seed,
            share: Share::WHOLE,
            evaluator: options.evaluator(),
            cancel,
        };
        Some(tableau_examples(&context, &self.is_used, options.step_limit.unwrap_or(u64::MAX)))
    }
}
