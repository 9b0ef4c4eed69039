//! From proofs to lessons.

use super::encode::{encode_premises, encode_steps, encode_tableau};
use super::lesson::{Decision, Example, Lesson};
use super::model::Task;
use crate::logic::ClauseSet;
use crate::tableau::{Action, Layout, Tableau};

/// Each clause is a choice between its own logit and 0.
pub fn premise_lesson(clause_set: &ClauseSet, remoteness: &[u32], is_used: &[bool]) -> Lesson {
    let none = is_used.len() as u32;
    let decision = |(clause, &is_used): (u32, &bool)| Decision {
        options: vec![none, clause],
        taken: is_used.into(),
    };
    let decisions = (0..).zip(is_used).map(decision).collect();
    Lesson {
        length: is_used.iter().filter(|&&it| it).count() as u32,
        examples: vec![Example { graph: encode_premises(clause_set, remoteness), decisions }],
    }
}

/// Those for the policy and for the steps, from each step of `proof` that had a choice. The tableau
/// starts empty, on the matrix of `clause_set`.
pub fn tableau_lessons(
    clause_set: &ClauseSet,
    remoteness: &[u32],
    mut tableau: Tableau,
    proof: &[Action],
) -> [(Task, Lesson); 2] {
    let layout = Layout::new(tableau.matrix());
    let (mut examples, mut decisions, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    for &action in proof {
        tableau.legal_actions(&mut choices);
        if choices.len() > 1 {
            let taken = choices.iter().position(|choice| choice.action == action);
            let taken = taken.expect("a proof takes legal actions") as u32;
            let slot = layout.finder(&tableau);
            let options = choices.iter().map(|choice| slot(choice.action) as u32).collect();
            decisions.push(Decision { options, taken });
            examples.extend(encode_tableau(&tableau, &choices).map(|graph| {
                let options = (0..choices.len() as u32).collect();
                Example { graph, decisions: vec![Decision { options, taken }] }
            }));
        }
        tableau.apply(action);
    }
    let graph = || encode_steps(clause_set, remoteness, &layout.slots);
    let steps = (!decisions.is_empty()).then(|| Example { graph: graph(), decisions });
    let lesson = |examples| Lesson { length: proof.len() as u32, examples };
    [(Task::Policy, lesson(examples)), (Task::Steps, lesson(Vec::from_iter(steps)))]
}
