//! Premise selection for other provers.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Options, ProveError, prove};
use crate::logic::{Cancel, Problem, Role};
use crate::neural::Task;
use crate::preprocess::clausify::ClauseForm;
use crate::preprocess::{Prepared, Recipe, Source};
use crate::syntax::excerpt;
use crate::translate::relevant_formulas;

/// The problem with its `count` most promising premises, best first. Those of a proof lead, if a
/// search within `options` finds one.
pub fn advise(problem: &Problem, count: usize, options: &Options) -> Result<String, ProveError> {
    let (roles, ranked): (Vec<_>, _) = match &problem.higher {
        Some(higher) => {
            (higher.formulas.iter().map(|it| it.role).collect(), relevant_formulas(higher, count))
        }
        None => (problem.formulas.iter().map(|it| it.role).collect(), by_priors(problem, options)),
    };
    // Implicit axioms, such as those of distinct objects, come after the formulas.
    let is_premise = |&it: &usize| matches!(roles.get(it), Some(Role::Premise(_)));
    let used = prove(problem, options)?
        .proof
        .map(|it| IndexSet::<_>::from_iter(it.inputs()))
        .unwrap_or_default();
    let all = ranked.into_iter().chain(0..roles.len()).filter(is_premise);
    let (leading, others): (Vec<_>, Vec<_>) =
        IndexSet::<_>::from_iter(all).into_iter().partition(|it| used.contains(it));
    let goals = (0..roles.len()).filter(|it| !is_premise(it));
    Ok(excerpt(
        problem,
        &Vec::from_iter(leading.into_iter().chain(others).take(count).chain(goals)),
    ))
}

/// A formula is as likely as its likeliest clause, by all the networks that have an opinion by the
/// deadline, and by SInE if none has. One whose clauses can all be removed comes last.
fn by_priors(problem: &Problem, options: &Options) -> Vec<usize> {
    let (never, evaluator) = (&Cancel::default(), options.evaluator());
    let source =
        Arc::new(Source::new(problem, ClauseForm::default(), never).expect("nothing cancels it"));
    let prepared =
        Prepared::new(&source, Recipe::default(), None, never).expect("nothing cancels it");
    let late = &Cancel::default().or_at(options.deadline);
    let of_source = evaluator.as_ref().and_then(|it| source.premise_logits(it, late).ok()?);
    let rankers = Task::RANKERS.map(|task| prepared.embeddings(task, evaluator.as_ref()?, late));

    let mut priors = vec![f32::NEG_INFINITY; source.sine_levels.len()];
    for (index, &id) in prepared.ids.iter().enumerate() {
        let Some(clause) = prepared.log.origin(id) else { continue };
        let logits = rankers
            .iter()
            .flatten()
            .map(|it| it.logits[index])
            .chain(of_source.map(|it| it[clause]));
        priors[clause] =
            logits.reduce(|a, b| a + b).unwrap_or(-(source.sine_levels[clause] as f32));
    }
    let best =
        |clauses: Range<usize>| priors[clauses].iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let formulas = source.clausification.clauses_by_formula().map(best);
    let mut formulas = Vec::from_iter(formulas.zip(source.clausification.inputs()));
    formulas.sort_by(|a, b| b.0.total_cmp(&a.0));
    formulas.into_iter().map(|it| it.1).collect()
}
