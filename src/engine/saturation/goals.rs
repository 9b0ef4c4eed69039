//! Sees when a conclusion is about to end the search, or at least the present model.

use super::clause::{Clause, ClauseId, Literal};
use super::state::State;
use super::subsumption;

/// Each new positive unit is tried against this many negative ones.
const MAX_GOALS: usize = 8;

/// The earliest negative units that are active.
#[derive(Default)]
pub struct Goals(Vec<(ClauseId, Literal)>);

impl Goals {
    pub fn insert(&mut self, clause: ClauseId, state: &State) {
        if let [goal @ Literal { positive: false, .. }] = state.clauses[clause.index()].literals[..]
        {
            self.0.extend((self.0.len() < MAX_GOALS).then_some((clause, goal)));
        }
    }

    pub fn remove(&mut self, clause: ClauseId) {
        self.0.retain(|it| it.0 != clause);
    }

    /// Whether the clause is empty, or one inference away from that.
    pub fn is_urgent(
        &self,
        clause: &Clause,
        State { terms, unifier, matcher, .. }: &mut State,
    ) -> bool {
        match clause.literals[..] {
            [] => true,
            [unit] if unit.positive => {
                let mut alike = self
                    .0
                    .iter()
                    .map(|it| it.1)
                    .filter(|it| it.is_equation() == unit.is_equation());
                alike.any(|goal| match unit.is_equation() {
                    true => subsumption::effect(&[unit], &[goal], terms, matcher).is_some(),
                    false => unifier.unify(terms, (unit.left, false), (goal.left, true)),
                })
            }
            [unit] => {
                unit.is_equation() && unifier.unify(terms, (unit.left, false), (unit.right, false))
            }
            _ => false,
        }
    }
}
