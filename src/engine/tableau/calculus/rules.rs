//! The inference rules, in two halves: `constrain` decides whether an action is legal, and `grow`
//! builds its subgoals. Most actions are only ever tried, and need just the first.

use super::branch::Literal;
use super::constraints::Constraint::{Differ, DifferMirrored, Greater};
use super::matrix::{self, ClauseId};
use super::terms::{Position, Term, Variable};
use super::{Action, Rule, Tableau};
use crate::logic::Sort;

impl Tableau {
    /// The input clause that `action` copies.
    pub fn clause_used(&self, action: Action) -> Option<ClauseId> {
        match action.rule() {
            Rule::Start => Some(action.clause()),
            rule => rule.has_mate().then(|| self.matrix.owner(action.mate())),
        }
    }

    /// An equation's sides, with `side` first.
    pub(super) fn oriented(&self, equation: Literal, side: usize) -> (Term, Term) {
        (self.terms.argument(equation.atom, side), self.terms.argument(equation.atom, 1 - side))
    }

    /// Whether the sides are different distinct objects, or are made by different constructors.
    pub(super) fn has_sides_apart(&self, equation: Literal) -> bool {
        let (left, right) = self.oriented(equation, 0);
        let [left, right] = [left, right].map(|side| self.terms.resolve(side));
        left.as_variable().or(right.as_variable()).is_none()
            && self.matrix.signature.are_apart(self.terms.head(left), self.terms.head(right))
    }

    /// For an action that rewrites, the equation and the literal that holds the target. A mate is
    /// taken from the copy whose variables start at `copy`.
    #[inline]
    pub fn equation_and_host(&self, action: Action, copy: Variable) -> (Literal, Literal) {
        let goal = self.branch.goal();
        match action.rule() {
            Rule::RewriteGoal => (self.branch.assumption(action.assumption()), goal),
            Rule::RewritePath => (goal, self.branch.assumption(action.assumption())),
            Rule::InStrict | Rule::InLazy | Rule::InVariable => (self.mate(action, copy), goal),
            _ => (goal, self.mate(action, copy)),
        }
    }

    pub fn mate(&self, action: Action, copy: Variable) -> Literal {
        self.matrix.literal(action.mate()).shifted(copy)
    }

    /// Imposes path, strong and reflexive regularity on the goal.
    pub(super) fn demand_regularity(&mut self) -> bool {
        let Self { terms, constraints, branch, .. } = self;
        let goal = branch.goal();
        let mut regular = true;
        let mut demand =
            |constraint| regular = regular && constraints.impose::<true>(terms, constraint);
        if goal.is_disequation() {
            demand(Differ(terms.argument(goal.atom, 0), terms.argument(goal.atom, 1)));
        }
        branch.for_each_assumption(|assumption, literal| {
            if literal.predicate != goal.predicate {
                return;
            }
            let repeats_path = literal.positive == goal.positive && !assumption.is_lemma();
            let reduces = literal.positive != goal.positive && !goal.is_equality;
            if repeats_path || reduces {
                demand(Differ(goal.atom, literal.atom));
                if goal.is_equality {
                    demand(DifferMirrored(goal.atom, literal.atom));
                }
            }
        });
        regular
    }

    /// Imposes the action's own constraints and tautology deletion, and wakes the pending ones.
    /// The clause copy, if any, takes the next variables. Without `KEEP` the action is only
    /// tried, and must be undone.
    #[inline]
    pub(super) fn constrain<const KEEP: bool>(&mut self, action: Action) -> bool {
        self.work += 1;
        let (clause, before) = (self.clause_used(action), self.terms.mark());
        let copy = self.terms.fresh_variables(clause.map_or(0, |id| self.matrix.clause(id).span()));
        if !self.connect::<KEEP>(action, copy) {
            self.failures.clashes += 1;
            return false;
        }
        // Without a new binding no other constraint can fail, as after most lazy rules.
        if !KEEP && self.terms.bound_since(before).is_empty() {
            return true;
        }
        let matrix = &self.matrix;
        let mut tautologies =
            clause.map_or(&[][..], |id| matrix.constraints(matrix.clause(id))).iter();
        let holds = self.constraints.propagate::<KEEP>(&self.terms, before)
            && tautologies.all(|it| self.constraints.impose::<KEEP>(&self.terms, it.shifted(copy)));
        self.failures.violations += u64::from(!holds);
        holds
    }

    #[inline]
    fn connect<const KEEP: bool>(&mut self, action: Action, copy: Variable) -> bool {
        let rule = action.rule();
        match rule {
            Rule::Start => true,
            Rule::Reflexivity => {
                let goal = self.branch.goal();
                let (left, right) = self.oriented(goal, 0);
                goal.positive || self.terms.unify(left, right)
            }
            Rule::Reduction => {
                let assumed = self.branch.assumption(action.assumption());
                self.terms.unify(self.branch.goal().atom, assumed.atom)
            }
            Rule::ExtendStrict => self.terms.unify_with_copy(
                self.branch.goal().atom,
                self.mate(action, copy).atom,
                copy,
            ),
            Rule::ExtendLazy => {
                let not_strict = Differ(self.branch.goal().atom, self.mate(action, copy).atom);
                self.constraints.impose::<KEEP>(&self.terms, not_strict)
            }
            _ => {
                let (equation, host) = self.equation_and_host(action, copy);
                let (left, right) = self.oriented(equation, action.side());
                let target = self.terms.at(host.atom, action.position());
                let matched = match rule {
                    Rule::InLazy | Rule::OutLazy => {
                        self.match_head(left, target)
                            && self.constraints.impose::<KEEP>(&self.terms, Differ(left, target))
                    }
                    Rule::InStrict | Rule::InVariable => {
                        self.terms.unify_with_copy(target, left, copy)
                    }
                    Rule::OutStrict => self.terms.unify_with_copy(left, target, copy),
                    _ => self.terms.unify(left, target),
                };
                // An input equation may be used upwards: `grow` orders what replaces the target.
                let unordered = matches!(rule, Rule::InStrict | Rule::InLazy | Rule::InVariable);
                matched
                    && (unordered
                        || self.constraints.impose::<KEEP>(&self.terms, Greater(left, right)))
            }
        }
    }

    /// Gives `term` the head of `pattern`, and leaves its arguments open.
    fn match_head(&mut self, term: Term, pattern: Term) -> bool {
        let (term, head) = (self.terms.resolve(term), self.terms.head(pattern));
        if term.as_variable().is_none() {
            return self.terms.head(term) == head;
        }
        let arity = self.terms.arity(pattern) as u32;
        let first = self.terms.fresh_variables(arity);
        let general = self.terms.application(head, (first..first + arity).map(Term::variable));
        self.terms.unify(term, general)
    }

    /// What `grow` would make the size of the tableau.
    #[inline]
    pub(super) fn size_after(&self, action: Action) -> u32 {
        let width = self.clause_used(action).map_or(0, |id| self.matrix.clause(id).width());
        let target_arity = || {
            let (_, host) = self.equation_and_host(action, 0);
            self.terms.arity(self.terms.at(host.atom, action.position())) as u32
        };
        let added = match action.rule() {
            Rule::Start => width,
            Rule::Reflexivity | Rule::Reduction => return self.branch.size_after_closing(),
            Rule::ExtendStrict if width == 1 => return self.branch.size_after_closing(),
            Rule::ExtendStrict => width - 1,
            Rule::ExtendLazy => width + self.terms.arity(self.branch.goal().atom) as u32,
            Rule::RewriteGoal | Rule::RewritePath => 1,
            Rule::InStrict | Rule::InVariable => width + 2,
            Rule::InLazy => width + target_arity() + 2,
            Rule::OutStrict => width + 1,
            Rule::OutLazy => width + target_arity() + 1,
        };
        self.branch.size() + added
    }

    /// Closes the goal or pushes the subgoals of an action that has passed `constrain`.
    pub(super) fn grow(&mut self, action: Action, copy: Variable) {
        match action.rule() {
            Rule::Start => {
                let clause = self.matrix.clause(action.clause());
                if clause.width() > 0 {
                    self.branch.push_frame();
                    clause
                        .literals()
                        .for_each(|id| self.branch.add(self.matrix.literal(id).shifted(copy)));
                }
            }
            Rule::Reflexivity => self.branch.close(false),
            Rule::Reduction => {
                self.branch.depend_on(action.assumption());
                self.branch.close(false);
            }
            Rule::ExtendStrict
                if self.matrix.clause(self.matrix.owner(action.mate())).width() == 1 =>
            {
                self.branch.close(true);
            }
            Rule::ExtendStrict => {
                self.branch.push_frame();
                self.add_rest_of_clause(action, copy);
            }
            Rule::ExtendLazy => {
                let goal = self.branch.goal();
                self.push_mate(action, copy);
                self.add_argument_disequations(goal.atom, self.mate(action, copy).atom);
            }
            _ => self.paramodulate(action, copy),
        }
    }

    fn paramodulate(&mut self, action: Action, copy: Variable) {
        let (equation, host) = self.equation_and_host(action, copy);
        let (left, right) = self.oriented(equation, action.side());
        let target = self.terms.at(host.atom, action.position());
        let replacement = match action.rule() {
            Rule::RewriteGoal | Rule::RewritePath => {
                self.branch.depend_on(action.assumption());
                self.branch.push_frame();
                self.terms.hide(right)
            }
            rule @ (Rule::OutStrict | Rule::OutLazy) => {
                self.push_mate(action, copy);
                if rule == Rule::OutLazy {
                    self.add_argument_disequations(self.terms.resolve(left), target);
                }
                self.terms.hide(right)
            }
            rule => {
                self.push_mate(action, copy);
                if rule == Rule::InLazy {
                    self.add_argument_disequations(target, left);
                }
                let smaller = self.terms.fresh_variable();
                let pending =
                    self.constraints.impose::<true>(&self.terms, Greater(target, smaller));
                debug_assert!(pending, "nothing is known of a fresh variable");
                self.add_disequation(self.matrix.side_sort(equation), smaller, right);
                smaller
            }
        };
        self.add_rewritten(host, action.position(), replacement);
    }

    /// Pushes the mate's clause with the mate first, and starts the frame that refutes the mate.
    fn push_mate(&mut self, action: Action, copy: Variable) {
        self.branch.push_frame();
        self.branch.add(self.mate(action, copy));
        self.add_rest_of_clause(action, copy);
        self.branch.depend_on_parent();
        self.branch.push_frame();
    }

    fn add_rest_of_clause(&mut self, action: Action, copy: Variable) {
        let clause = self.matrix.clause(self.matrix.owner(action.mate()));
        for id in clause.literals().filter(|&id| id != action.mate()) {
            self.branch.add(self.matrix.literal(id).shifted(copy));
        }
    }

    /// Only the input clause's arguments stay open to rewriting: the tableau's are hidden.
    fn add_argument_disequations(&mut self, from_tableau: Term, from_input: Term) {
        for index in 0..self.terms.arity(from_input) {
            let sort = self.matrix.signature[self.terms.head(from_input)].arguments[index];
            let hidden = self.terms.hide(self.terms.argument(from_tableau, index));
            self.add_disequation(sort, hidden, self.terms.argument(from_input, index));
        }
    }

    fn add_disequation(&mut self, sort: Sort, left: Term, right: Term) {
        let signature = &self.matrix.signature;
        self.branch.add(matrix::equality(&mut self.terms, signature, sort, false, [left, right]));
    }

    fn add_rewritten(&mut self, literal: Literal, position: Position, replacement: Term) {
        let atom = self.terms.replace(literal.atom, position, replacement);
        self.branch.add(Literal { atom, ..literal });
    }
}
