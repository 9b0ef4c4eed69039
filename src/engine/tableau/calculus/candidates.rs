//! The actions worth trying on the goal. Cheap filters run here; the rules have the last word.

use std::cmp::Ordering;

use super::branch::Literal;
use super::index::Fingerprint;
use super::terms::{Position, Term};
use super::{Action, Rule, Tableau, order};

impl Tableau {
    /// Start, Reflexivity and Reduction: the rules that regularity does not restrict.
    pub(super) fn unrestricted_candidates(&self, out: &mut Vec<Action>) {
        if self.branch.depth() == 0 {
            return out.extend(self.starts.iter().map(|start| Action::new(Rule::Start, start.0)));
        }
        let goal = self.branch.goal();
        if goal.is_disequation() || goal.is_equality && self.has_sides_apart(goal) {
            out.push(Action::REFLEXIVITY);
        } else if !goal.is_equality {
            self.branch.for_each_assumption(|assumption, literal| {
                if goal.opposes(literal) {
                    out.push(Action::new(Rule::Reduction, assumption.0));
                }
            });
        }
    }

    /// Extension and paramodulation.
    pub(super) fn regular_candidates(&self, out: &mut Vec<Action>) {
        let goal = self.branch.goal();
        if !goal.is_equality {
            self.extensions(goal, out);
        }
        if self.matrix.can_rewrite() {
            self.branch.for_each_assumption(|assumption, literal| {
                if literal.is_equation() {
                    self.rewrites(Action::new(Rule::RewriteGoal, assumption.0), literal, goal, out);
                }
                if goal.is_equation() {
                    self.rewrites(Action::new(Rule::RewritePath, assumption.0), goal, literal, out);
                }
            });
            self.terms.for_each_target(goal.atom, &mut |position, target| {
                self.paramodulations_in(position, target, out);
            });
            if goal.is_equation() {
                (0..2).for_each(|side| self.paramodulations_out(goal, side, out));
            }
        }
    }

    /// The extensions that leave no subgoal.
    pub(super) fn unit_extensions(&self, out: &mut Vec<Action>) {
        let goal = self.branch.goal();
        let units = self.matrix.index.units_opposing(goal);
        if !units.is_empty() {
            let fingerprint = Fingerprint::of(&self.terms, goal.atom);
            let mates = units.iter().filter(|entry| fingerprint.may_unify(entry.fingerprint));
            out.extend(mates.map(|entry| Action::new(Rule::ExtendStrict, entry.mate.0)));
        }
    }

    fn extensions(&self, goal: Literal, out: &mut Vec<Action>) {
        let fingerprint = Fingerprint::of(&self.terms, goal.atom);
        let lazy = self.matrix.can_rewrite() && self.terms.arity(goal.atom) > 0;
        for entry in self.matrix.index.atoms_opposing(goal) {
            if fingerprint.may_unify(entry.fingerprint) {
                out.push(Action::new(Rule::ExtendStrict, entry.mate.0));
            }
            if lazy {
                out.push(Action::new(Rule::ExtendLazy, entry.mate.0));
            }
        }
    }

    fn rewrites(&self, action: Action, equation: Literal, into: Literal, out: &mut Vec<Action>) {
        let (terms, sort) = (&self.terms, self.matrix.side_sort(equation));
        let heads = [0, 1].map(|side| {
            let left = terms.resolve(terms.argument(equation.atom, side));
            left.as_variable().is_none().then(|| terms.head(left))
        });
        terms.for_each_target(into.atom, &mut |position, target| {
            let head = terms.head(target);
            for (side, wanted) in heads.into_iter().enumerate() {
                if wanted.map_or_else(|| self.matrix.result_sort(head) == sort, |f| f == head) {
                    out.push(action.rewriting(side, position));
                }
            }
        });
    }

    fn paramodulations_in(&self, position: Position, target: Term, out: &mut Vec<Action>) {
        let (index, head) = (&self.matrix.index, self.terms.head(target));
        let fingerprint = Fingerprint::of(&self.terms, target);
        let lazy = self.terms.arity(target) > 0;
        for entry in index.sides(head) {
            let action =
                |rule| Action::new(rule, entry.mate.0).rewriting(entry.place as usize, position);
            if fingerprint.may_unify(entry.fingerprint) {
                out.push(action(Rule::InStrict));
            }
            if lazy {
                out.push(action(Rule::InLazy));
            }
        }
        for entry in index.variable_sides(self.matrix.result_sort(head)) {
            let action = Action::new(Rule::InVariable, entry.mate.0);
            out.push(action.rewriting(entry.place as usize, position));
        }
    }

    fn paramodulations_out(&self, goal: Literal, side: usize, out: &mut Vec<Action>) {
        let (left, right) = self.oriented(goal, side);
        if order::compare(&self.terms, left, right).is_some_and(Ordering::is_le) {
            return;
        }
        let (index, left) = (&self.matrix.index, self.terms.resolve(left));
        let (heads, fingerprint) = match left.as_variable() {
            Some(_) => (index.target_heads(self.matrix.side_sort(goal)), Fingerprint::default()),
            None => (&[self.terms.head(left)][..], Fingerprint::of(&self.terms, left)),
        };
        for &head in heads {
            let lazy = !self.matrix.signature[head].arguments.is_empty();
            for entry in index.targets(head) {
                let action = |rule| Action::new(rule, entry.mate.0).rewriting(side, entry.place);
                if fingerprint.may_unify(entry.fingerprint) {
                    out.push(action(Rule::OutStrict));
                }
                if lazy {
                    out.push(action(Rule::OutLazy));
                }
            }
        }
    }
}
