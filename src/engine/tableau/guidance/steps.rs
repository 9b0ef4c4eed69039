//! A clause set as a graph, with an action for each slot of a table of priors.

use crate::engine::Context;
use crate::engine::tableau::calculus::{Layout, LiteralId, Rule, Slot};
use crate::neural::{Graph, KINDS, Task};
use crate::preprocess::{ClauseGraph, Prepared};

/// The numbering is part of the weights and examples formats.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Kind {
    Start = ClauseGraph::FIRST_FREE_KIND,
    Reflexivity,
    Reduction,
    LemmaReduction,
    RewriteGoal,
    RewritePath,
    Connection,
    /// Strict, and then lazy.
    Extension = 26,
    In = 28,
    Out = 30,
}

const _: () = assert!(Kind::Out as usize + 2 <= KINDS);

/// A logit for each slot of `layout`.
pub fn step_logits(context: &Context, layout: &Layout) -> Option<Vec<f32>> {
    let encode = || encode_steps(&context.prepared, &layout.slots);
    context.evaluator.as_ref()?.logits(Task::Steps, encode, &|| context.cancel.is_set())
}

pub fn encode_steps(prepared: &Prepared, slots: &[Slot]) -> Graph {
    let ClauseGraph { mut graph, clauses, literals, applications, .. } =
        ClauseGraph::new(&prepared.clause_set, &prepared.sine_levels);
    for &slot in slots {
        let mut node = |sources: &[u32], kind: Kind, variant: bool, targets: &[u32]| {
            graph.link(sources, kind as u8 + u8::from(variant), targets)
        };
        let literal = |id: LiteralId| &literals[id.0 as usize];
        let action = match slot {
            Slot::Mateless(Rule::Reflexivity) => node(&[], Kind::Reflexivity, false, &[]),
            Slot::Mateless(Rule::RewriteGoal) => node(&[], Kind::RewriteGoal, false, &[]),
            Slot::Mateless(Rule::RewritePath) => node(&[], Kind::RewritePath, false, &[]),
            Slot::Mateless(_) => node(&[], Kind::Reduction, false, &[]),
            Slot::LemmaReduction => node(&[], Kind::LemmaReduction, false, &[]),
            Slot::Start(clause) => node(&[], Kind::Start, false, &[clauses[clause.0 as usize]]),
            Slot::Connection(goal, mate) => {
                node(&[literal(goal).node], Kind::Connection, false, &[literal(mate).node])
            }
            Slot::Extension { mate, is_lazy } => {
                node(&[], Kind::Extension, is_lazy, &[literal(mate).node])
            }
            Slot::In { mate, side, is_lazy } => {
                node(&[literal(mate).sides[side]], Kind::In, is_lazy, &[literal(mate).node])
            }
            Slot::Out { mate, position, is_lazy } => {
                let target = applications[literal(mate).first_application + position as usize - 1];
                node(&[target], Kind::Out, is_lazy, &[literal(mate).node])
            }
        };
        graph.actions.push(action);
    }
    graph
}
