//! Strategies that need the same clauses share them, for as long as one of them is alive.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::clausify::ClauseForm;
use super::{Answers, Prepared, Recipe, Source};
use crate::logic::{Cancel, Cancelled, Problem};
use crate::neural::Evaluator;
use crate::translate::{Choices, Translation, translate};

pub struct Cache<'a> {
    problem: &'a Problem,
    answers: Option<Answers>,
    translations: WeakMap<Choices, Translation>,
    sources: WeakMap<(ClauseForm, Option<Choices>), Source>,
    prepared: WeakMap<(ClauseForm, Recipe), Prepared>,
}

impl<'a> Cache<'a> {
    pub fn new(problem: &'a Problem, answers: Option<Answers>) -> Self {
        Self {
            problem,
            answers,
            translations: WeakMap(Mutex::default()),
            sources: WeakMap(Mutex::default()),
            prepared: WeakMap(Mutex::default()),
        }
    }

    pub fn prepared(
        &self,
        form: ClauseForm,
        recipe: Recipe,
        evaluator: Option<&Evaluator>,
        cancel: &Cancel,
    ) -> Result<Arc<Prepared>, Cancelled> {
        self.prepared.get_or_make((form, recipe), || {
            let source = self.source(form, recipe.translation, cancel)?;
            let logits = match recipe.premises.and(evaluator) {
                Some(evaluator) => source.premise_logits(evaluator, cancel)?,
                None => None,
            };
            Prepared::new(&source, recipe, logits, cancel)
        })
    }

    fn source(
        &self,
        form: ClauseForm,
        choices: Choices,
        cancel: &Cancel,
    ) -> Result<Arc<Source>, Cancelled> {
        let Some(higher) = &self.problem.higher else {
            return self.sources.get_or_make((form, None), || {
                Ok(Source {
                    answers: self.answers.clone(),
                    ..Source::new(self.problem, form, cancel)?
                })
            });
        };
        self.sources.get_or_make((form, Some(choices)), || {
            let translation =
                self.translations.get_or_make(choices, || translate(higher, choices, cancel))?;
            let source = Source::new(&translation.problem, form, cancel)?;
            Ok(Source { translation: Some(translation), ..source })
        })
    }
}

/// Locked while its value is made, so that a second caller waits for that.
type Entry<V> = Arc<Mutex<Weak<V>>>;

struct WeakMap<K, V>(Mutex<Vec<(K, Entry<V>)>>);

impl<K: PartialEq, V> WeakMap<K, V> {
    fn get_or_make(
        &self,
        key: K,
        make: impl FnOnce() -> Result<V, Cancelled>,
    ) -> Result<Arc<V>, Cancelled> {
        let entry = self.entry(key);
        let mut weak = lock(&entry);
        let value = weak.upgrade().map_or_else(|| make().map(Arc::new), Ok)?;
        *weak = Arc::downgrade(&value);
        Ok(value)
    }

    fn entry(&self, key: K) -> Entry<V> {
        let mut entries = lock(&self.0);
        let index = entries.iter().position(|it| it.0 == key).unwrap_or_else(|| {
            entries.push((key, Entry::default()));
            entries.len() - 1
        });
        entries[index].1.clone()
    }
}

/// A panic while a value is made leaves its entry as it was.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
