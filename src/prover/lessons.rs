//! What a proof has to teach, whichever engine found it.

use std::sync::Arc;
use std::time::Instant;

use super::Options;
use crate::clausify::ClauseForm;
use crate::guidance::{self, Lesson, Task};
use crate::logic::{Claim, Problem};
use crate::portfolio::{Material, Strategy, Workbench};
use crate::search::{BestFirst, End, Share};
use crate::tableau::{Action, ClauseId, Layout, Priors, Slot, Tableau};

/// The steps between two looks at the limits.
const STRIDE: u64 = 16;

/// The clauses that a proof used.
pub struct Core {
    form: ClauseForm,
    is_used: Vec<bool>,
    /// The proof itself, if it is one that the networks can learn as it stands.
    found: Option<Closed>,
}

/// A closed tableau, as the way to make it.
#[derive(Clone)]
pub struct Closed {
    pub starts: Arc<[ClauseId]>,
    pub actions: Vec<Action>,
}

impl Core {
    pub(super) fn new(material: &Material, claim: &Claim, found: Option<Closed>) -> Self {
        let clausification = &material.source.clausification;
        let mut is_used = vec![false; clausification.clause_set.clauses.len()];
        for instance in claim.lemmas.iter().flat_map(|it| &it.parents).chain(&claim.instances) {
            if let Some(is_used) = is_used.get_mut(instance.clause) {
                *is_used = true;
            }
        }
        Self { form: clausification.form(), is_used, found }
    }

    /// The tableau that is taught is the shorter of the proof and one that is found afresh.
    pub fn lessons(&self, problem: &Problem, options: &Options) -> Vec<(Task, Lesson)> {
        let strategy = Strategy::lazy(self.form);
        let workbench = Workbench::new(problem, [strategy].into_iter(), options.setting());
        let material = workbench.material(&strategy);
        let Material { source, prepared, matrix, .. } = material;
        let premises = guidance::premise_lesson(
            &source.clausification.clause_set,
            &source.remoteness,
            &self.is_used,
        );
        let mut lessons = vec![(Task::Premises, premises)];

        let again = self.prove_again(&workbench, &strategy, options);
        let shortest =
            again.into_iter().chain(self.found.clone()).min_by_key(|it| it.actions.len());
        if let Some(Closed { starts, actions }) = shortest {
            let (clauses, remoteness) = (&prepared.clause_set, &prepared.remoteness);
            let empty = Tableau::new(matrix, starts);
            lessons.extend(guidance::tableau_lessons(clauses, remoteness, empty, &actions));
        }
        lessons.retain(|(_, lesson)| !lesson.examples.is_empty());
        lessons
    }

    /// Searches best first from these clauses alone, which is far easier than the problem was.
    fn prove_again(
        &self,
        workbench: &Workbench,
        strategy: &Strategy,
        options: &Options,
    ) -> Option<Closed> {
        let material = workbench.material(strategy);
        let priors = self.priors(workbench, material);
        let may_start =
            |set: &Arc<[ClauseId]>| set.iter().any(|&it| self.allows(material, Slot::Start(it)));
        let starts = material.start_sets().into_iter().rfind(may_start)?;
        let empty = Tableau::new(&material.matrix, starts.clone());
        Some(Closed { starts, actions: close(empty, strategy, &priors, options)? })
    }

    /// The network's, if there is one, but with every other clause forbidden.
    fn priors(&self, workbench: &Workbench, material: &Material) -> Priors {
        let layout = Layout::new(&material.matrix);
        let learned = workbench.step_logits(material, &layout);
        let logit = |(index, &slot): (usize, &Slot)| match self.allows(material, slot) {
            true => learned.as_ref().map_or(0.0, |logits| logits[index]),
            false => f32::NEG_INFINITY,
        };
        let logits: Vec<_> = layout.slots.iter().enumerate().map(logit).collect();
        Priors::new(layout, logits)
    }

    fn allows(&self, Material { prepared, matrix, .. }: &Material, slot: Slot) -> bool {
        let origin = slot.clause(matrix).and_then(|it| prepared.origin(it.0 as usize));
        origin.is_none_or(|origin| self.is_used[origin])
    }
}

/// Gives up at the deadline or the step limit.
fn close(
    tableau: Tableau,
    strategy: &Strategy,
    priors: &Priors,
    options: &Options,
) -> Option<Vec<Action>> {
    let max_bytes = options.memory_limit.map_or(usize::MAX, |bytes| bytes / 2);
    let mut search = BestFirst::new(tableau, strategy.lambda(), max_bytes, Share::WHOLE);
    search.follow(priors);
    while options.deadline.is_none_or(|deadline| Instant::now() < deadline)
        && options.step_limit.is_none_or(|limit| search.counters().steps < limit)
    {
        match search.advance(STRIDE) {
            Ok(()) => {}
            Err(End::Closed(actions)) => return Some(actions),
            Err(_) => break,
        }
    }
    None
}
