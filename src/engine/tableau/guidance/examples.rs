//! From tableaux to training examples.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::state_graph::encode_tableau;
use super::steps::{encode_steps, step_logits};
use crate::engine::Context;
use crate::engine::tableau::best_first::BestFirst;
use crate::engine::tableau::best_first::{DEFAULT_LAMBDA, STRIDE};
use crate::engine::tableau::calculus::{Action, Layout, Priors, Slot, Tableau};
use crate::engine::tableau::{End, empty_tableau};
use crate::neural::{Decision, Example, Examples, Task};
use crate::preprocess::Prepared;

/// The length of an open tableau, so that any closed one replaces its examples.
const OPEN: u32 = u32::MAX;

/// Searches best first from only those of the problem's clauses that some proof used, which is far
/// easier than the problem was. If no tableau closes in time, the one with most of those clauses
/// teaches just their choice over the others.
pub fn tableau_examples(
    context: &Context,
    is_used: &[bool],
    max_steps: u64,
) -> Vec<(Task, Examples)> {
    let (prepared, mut tableau) = (&context.prepared, empty_tableau(&context.prepared));
    let matrix = tableau.matrix().clone();
    let is_allowed = |slot: Slot| {
        let origin =
            slot.clause(&matrix).and_then(|it| prepared.log.origin(prepared.ids[it.0 as usize]));
        origin.is_none_or(|origin| is_used[origin])
    };
    if !tableau.starts().iter().any(|&it| is_allowed(Slot::Start(it))) {
        tableau.fall_back();
    }
    let layout = Layout::new(&matrix);
    let learned = step_logits(context, &layout);
    let logit = |(index, &slot): (usize, &Slot)| match is_allowed(slot) {
        true => learned.as_ref().map_or(0.0, |logits| logits[index]),
        false => f32::NEG_INFINITY,
    };
    let logits: Vec<_> = layout.slots.iter().enumerate().map(logit).collect();

    let mut search = BestFirst::new(tableau, DEFAULT_LAMBDA, context.max_bytes, context.share);
    search.follow(Arc::new(Priors::new(layout, logits.iter().copied())));
    let (mut most_clauses, mut widest) = (0, Vec::new());
    while !context.cancel.is_set() && search.counters().steps < max_steps {
        match search.advance(STRIDE) {
            Ok(()) => {}
            Err(End::Closed(proof)) => {
                return examples(prepared, search.tableau().emptied(), &proof);
            }
            Err(_) => break,
        }
        let clauses = FxHashSet::from_iter(search.copies().map(|it| it.0)).len();
        if clauses > most_clauses {
            (most_clauses, widest) = (clauses, search.actions_to_leaf().collect());
        }
    }
    let has_unused = |slots: &[u32]| slots.iter().any(|&it| logits[it as usize].is_infinite());
    examples_where(has_unused, prepared, search.tableau().emptied(), &widest, OPEN)
}

/// Those for the policy and for the steps, from each step of `proof` that had a choice. The tableau
/// starts empty, on the matrix of `prepared`.
pub fn examples(prepared: &Prepared, tableau: Tableau, proof: &[Action]) -> Vec<(Task, Examples)> {
    examples_where(|slots| slots.len() > 1, prepared, tableau, proof, proof.len() as u32)
}

/// A step teaches if `is_choice` holds of the slots of its legal actions.
fn examples_where(
    is_choice: impl Fn(&[u32]) -> bool,
    prepared: &Prepared,
    mut tableau: Tableau,
    actions: &[Action],
    length: u32,
) -> Vec<(Task, Examples)> {
    let layout = Layout::new(tableau.matrix());
    let (mut examples, mut decisions, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    for &action in actions {
        tableau.legal_actions(&mut choices);
        let options: Vec<_> = {
            let slot = layout.finder(&tableau);
            choices.iter().map(|choice| slot(choice.action) as u32).collect()
        };
        if is_choice(&options) {
            let taken = choices.iter().position(|choice| choice.action == action);
            let taken = taken.expect("a proof takes legal actions") as u32;
            decisions.push(Decision { options, taken });
            examples.extend(encode_tableau(&tableau, &choices).map(|graph| {
                let options = (0..choices.len() as u32).collect();
                Example { graph, decisions: vec![Decision { options, taken }] }
            }));
        }
        tableau.apply(action);
    }
    let graph = || encode_steps(prepared, &layout.slots);
    let steps = (!decisions.is_empty()).then(|| Example { graph: graph(), decisions });
    let of_proof = |examples| Examples { length, examples };
    vec![(Task::Policy, of_proof(examples)), (Task::Steps, of_proof(Vec::from_iter(steps)))]
}
