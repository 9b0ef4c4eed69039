//! From a problem to the clauses that a strategy searches.
//!
//! No proof trusts this: each new clause is logged with the instances that it follows from. A
//! verdict of satisfiability without a model has no such check, and rests on [`Faithfulness`].

mod cache;
pub mod clausify;
mod eliminate;
mod encode;
mod graph;
mod meaning;
mod offers;
mod question;
mod restore;
mod select;
mod simplify;
#[cfg(test)]
mod tests;
mod unfold;
mod unused;

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use cache::Cache;
pub use encode::{encode, encode_terms};
pub use graph::{ClauseGraph, premise_examples};
pub use offers::{Lemma, MOST_LEMMAS, Offer};
pub use question::besides;
pub use select::{Sine, level_of_prior};

use crate::derive::{ClauseId, Log};
use crate::logic::{Cancel, Cancelled, Clause, ClauseSet, Interpretation, Pattern, Problem};
use crate::neural::{Embeddings, Evaluator, Survey, Task};
use crate::translate::{Choices, Translation};
use clausify::{ClauseForm, Clausification, clausify};
use restore::Removal;

/// What to do to the clauses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recipe {
    pub sine: Option<Sine>,
    /// If given, the network's priors order and rank the clauses, and only so many are kept.
    pub premises: Option<usize>,
    /// Whether to replace functions that unit equations define.
    pub unfold: bool,
    /// Whether to resolve predicates away, and remove blocked clauses.
    pub eliminate: bool,
    /// How a higher-order problem becomes first-order.
    pub translation: Choices,
}

/// What a model of the prepared clauses says of the problem. A refutation always carries over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faithfulness {
    /// The problem has a model too.
    Exact,
    /// The problem's formulas have one, so no strategy can find a proof. But they mean more than they say.
    Approximate,
    /// Nothing, since the clauses leave something out.
    Weakened,
}

/// Tuples of patterns, with one for each variable of a question.
pub type Answers = Arc<[Vec<Pattern>]>;

/// A problem's clauses in one form, which all recipes start from.
pub struct Source {
    pub clausification: Clausification,
    /// What was clausified, if the problem is higher-order.
    pub translation: Option<Arc<Translation>>,
    /// For each clause, how many rounds of SInE lie between it and the goal, up to a few.
    pub sine_levels: Vec<u32>,
    definitions: Vec<unused::Definition>,
    is_approximate: bool,
    /// If given, a question may have only instances of these for its answers.
    answers: Option<Answers>,
    premise_logits: OnceLock<Option<Vec<f32>>>,
}

impl Source {
    pub fn new(problem: &Problem, form: ClauseForm, cancel: &Cancel) -> Result<Self, Cancelled> {
        let clausification = clausify(problem, form, cancel)?;
        Ok(Self {
            sine_levels: select::sine_levels(&clausification),
            definitions: unused::definitions(problem, &clausification),
            clausification,
            translation: None,
            answers: None,
            is_approximate: problem.is_approximate,
            premise_logits: OnceLock::new(),
        })
    }

    /// For each clause, the log-odds that a proof uses it.
    pub fn premise_logits(
        &self,
        evaluator: &Evaluator,
        cancel: &Cancel,
    ) -> Result<Option<&[f32]>, Cancelled> {
        let (encode, halt) = (|| graph::encode_premises(self), || cancel.is_set());
        if self.premise_logits.get().is_none() {
            let logits = evaluator.logits(Task::Premises, encode, &halt);
            cancel.check()?;
            _ = self.premise_logits.set(logits);
        }
        Ok(self.premise_logits.get().and_then(Option::as_deref))
    }
}

/// A clause with its number in the log.
#[derive(Clone)]
pub struct Logged {
    pub clause: Clause,
    pub id: ClauseId,
    pub sine_level: u32,
}

/// What an engine searches.
pub struct Prepared {
    pub source: Arc<Source>,
    pub recipe: Recipe,
    pub has_lemmas: bool,
    pub clause_set: ClauseSet,
    /// Each clause's number in `log`.
    pub ids: Vec<ClauseId>,
    /// As in [`Source`], or what the network's priors make of them.
    pub sine_levels: Vec<u32>,
    pub log: Arc<Log>,
    pub faithfulness: Faithfulness,
    /// The number of atoms and applications.
    pub size: usize,
    removals: Vec<Removal>,
    shared: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

impl Prepared {
    /// `logits` are the network's, one for each clause, if the recipe wants them and they can be had.
    pub fn new(
        source: &Arc<Source>,
        recipe: Recipe,
        logits: Option<&[f32]>,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let input @ ClauseSet { signature, clauses: all } = &source.clausification.clause_set;
        let mut selected: Vec<_> = (0..all.len()).collect();
        if let Some(Sine { tolerance, depth }) = recipe.sine {
            let rounds = select::rounds(&source.clausification, tolerance);
            selected.retain(|&it| rounds[it].is_some_and(|round| round <= depth));
        }
        let levels = match logits.zip(recipe.premises) {
            Some((logits, count)) => select::by_priors(all, logits, count, &mut selected),
            None => source.sine_levels.clone(),
        };
        let (has_all, mut log, mut clauses) =
            (selected.len() == all.len(), Log::new(input), vec![]);
        let has_theories = signature.has_theories();
        for index in selected {
            cancel.check()?;
            let (clause, id, sine_level) = (all[index].clone(), ClauseId(index), levels[index]);
            let logged = Logged { clause, id, sine_level };
            if let Some((tuples, asked)) =
                source.answers.as_ref().zip(source.clausification.answer_variables(index))
            {
                clauses.extend(question::narrow(&logged, &asked, tuples, &mut log));
                continue;
            }
            // A law or a definition is instantiated by its head, whose variables must stay distinct.
            let is_law = has_theories && source.clausification.subjects[index].is_some();
            clauses.extend(if is_law {
                Some(logged)
            } else {
                simplify::substitute(logged, &mut log)
            });
        }
        let unfold = || unfold::unfold(&mut clauses, signature, &mut log, cancel);
        let unfolded = recipe.unfold.then(unfold).transpose()?.unwrap_or_default();
        let mut removals = Vec::from_iter(simplify::remove_pure(&mut clauses, signature));
        removals.extend(unused::remove(&mut clauses, &source.definitions, &log, cancel)?);
        if recipe.eliminate {
            removals.extend(eliminate::eliminate(&mut clauses, signature, &mut log, cancel)?);
            removals.extend(simplify::remove_pure(&mut clauses, signature));
        }
        // These are undone first, since an unused definition is restored from its original formula.
        removals.extend(unfolded);
        let mut prepared = Self { removals, ..Self::of_clauses(source, recipe, clauses, log) };
        if has_all && source.translation.is_none() && meaning::is_stated(&prepared.clause_set) {
            prepared.faithfulness =
                if source.is_approximate { Faithfulness::Approximate } else { Faithfulness::Exact };
        }
        Ok(prepared)
    }

    /// Whether a model of these clauses shows that no other strategy can refute its own.
    pub fn is_whole(&self) -> bool {
        self.faithfulness != Faithfulness::Weakened
    }

    /// Extends a model of these clauses to the symbols that preprocessing removed. Fails if it is
    /// too large for that.
    pub fn restore(&self, model: &mut Interpretation) -> bool {
        restore::restore(model, &self.removals, &self.clause_set.signature)
    }

    fn of_clauses(source: &Arc<Source>, recipe: Recipe, clauses: Vec<Logged>, log: Log) -> Self {
        let (clauses, ids, sine_levels) =
            clauses.into_iter().map(|it| (it.clause, it.id, it.sine_level)).collect();
        let clause_set = ClauseSet { signature: log.bank.signature().clone(), clauses };
        let mut size = 0;
        for literal in clause_set.literals() {
            size += usize::from(literal.atom.predicate().is_none());
            literal.atom.for_each_symbol(&mut |_| size += 1);
        }
        Self {
            source: source.clone(),
            recipe,
            has_lemmas: false,
            clause_set,
            ids,
            sine_levels,
            log: Arc::new(log),
            faithfulness: Faithfulness::Weakened,
            size,
            removals: Vec::new(),
            shared: Mutex::default(),
        }
    }

    pub fn survey(&self) -> Survey {
        ClauseGraph::new(&self.clause_set, &self.sine_levels).survey()
    }

    /// What a ranker's network makes of these clauses, unless they are too many or `cancel` is set.
    pub fn embeddings(
        &self,
        task: Task,
        evaluator: &Evaluator,
        cancel: &Cancel,
    ) -> Option<Arc<Embeddings>> {
        let known = self.shared::<[OnceLock<Arc<Embeddings>>; Task::ALL.len()]>();
        if known[task as usize].get().is_none() {
            let embeddings = evaluator.embed(task, &self.survey(), &|| cancel.is_set())?;
            _ = known[task as usize].set(embeddings.into());
        }
        known[task as usize].get().cloned()
    }

    /// For each of these clauses, whether it comes from one of the source's that `is_used` marks.
    pub fn used(&self, is_used: &[bool]) -> Vec<bool> {
        self.ids.iter().map(|&it| self.log.origin(it).is_none_or(|it| is_used[it])).collect()
    }

    /// The one `T` of these clauses, where engines keep the indexes that they have in common.
    pub fn shared<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        shared.iter().find_map(|it| it.clone().downcast().ok()).unwrap_or_else(|| {
            let new = Arc::<T>::default();
            shared.push(new.clone());
            new
        })
    }
}
