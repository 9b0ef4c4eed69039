//! The training examples that a proof gives, whichever engine found it.

use std::sync::Arc;
use std::time::Instant;

use super::Options;
use crate::derive::Refutation;
use crate::engine::{Context, Engine, Share, tableau_examples};
use crate::logic::Cancel;
use crate::neural::{Examples, Guidance, Lesson, Task};
use crate::portfolio::Strategy;
use crate::preprocess::{Prepared, Recipe, Source, premise_examples};

/// What one proof has for the networks.
pub struct Teachings {
    pub examples: Vec<(Task, Examples)>,
    pub lessons: Vec<(Task, Lesson)>,
}

/// The clauses that a proof used.
pub struct Teacher {
    source: Arc<Source>,
    is_used: Vec<bool>,
    winner: Strategy,
    /// Those that the engine made of its own proof.
    found: Vec<(Task, Examples)>,
}

impl Teacher {
    pub(super) fn new(
        refutation: &Refutation,
        prepared: &Prepared,
        engine: &dyn Engine,
        winner: Strategy,
    ) -> Self {
        let mut is_used = vec![false; prepared.source.clausification.clause_set.clauses.len()];
        refutation.inputs().into_iter().for_each(|clause| is_used[clause] = true);
        Self { source: prepared.source.clone(), is_used, winner, found: engine.examples() }
    }

    /// For the networks of `tasks`. Each search for them may last until `deadline` says.
    pub fn examples(
        &self,
        tasks: &[Task],
        options: &Options,
        deadline: impl Fn() -> Option<Instant>,
    ) -> Teachings {
        let mut examples = vec![(Task::Premises, premise_examples(&self.source, &self.is_used))];
        if tasks.contains(&Task::Policy) || tasks.contains(&Task::Steps) {
            examples.extend(self.tableau_examples(options, deadline()));
        }
        examples.retain(|(task, it)| tasks.contains(task) && !it.examples.is_empty());
        let rankers = Task::RANKERS.into_iter().filter(|it| tasks.contains(it));
        let lessons =
            rankers.filter_map(|task| Some((task, self.lesson(task, options, deadline())?)));
        Teachings { examples, lessons: lessons.collect() }
    }

    /// The tableau that is taught is the shorter of the proof and one that is found afresh.
    fn tableau_examples(
        &self,
        options: &Options,
        deadline: Option<Instant>,
    ) -> Vec<(Task, Examples)> {
        let context = self.context(Recipe { unfold: true, ..Recipe::default() }, options, deadline);
        let max_steps = options.step_limit.unwrap_or(u64::MAX);
        let afresh = context.map(|it| tableau_examples(&it, &self.is_used, max_steps));
        let tableaux = afresh.into_iter().chain([self.found.clone()]).filter(|it| !it.is_empty());
        tableaux.min_by_key(|it| it[0].1.length).unwrap_or_default()
    }

    /// A ranker takes part in its own lesson, even if the proof was found without guidance.
    fn lesson(&self, task: Task, options: &Options, deadline: Option<Instant>) -> Option<Lesson> {
        let (recipe, engine) = self.winner.for_lesson(task);
        let options = Options { guidance: Guidance::Cpu, ..options.clone() };
        let context = self.context(recipe, &options, deadline)?;
        let is_used = context.prepared.used(&self.is_used);
        engine.options().teach(context, is_used, options.step_limit.unwrap_or(u64::MAX))
    }

    fn context(
        &self,
        recipe: Recipe,
        options: &Options,
        deadline: Option<Instant>,
    ) -> Option<Context> {
        let cancel = Cancel::default().or_at(deadline);
        Some(Context {
            prepared: Prepared::new(&self.source, recipe, None, &cancel).ok()?.into(),
            max_bytes: options.memory_limit.map_or(usize::MAX, |bytes| bytes / 2),
            seed: options.seed,
            share: Share::WHOLE,
            evaluator: options.evaluator(),
            cancel,
        })
    }
}
