//! Rewriting with the active unit equations.
//!
//! As in E, each term remembers what it was rewritten to, or else when it was last irreducible.

use std::mem;

use super::assumptions::{Assumptions, Sets};
use super::clause::{Clause, ClauseId, Literal};
use super::history::History;
use super::state::State;
use super::terms::{MAX_SIZE, Matcher, Order, Term, Terms, Tree, Values};
use crate::logic::stack::descend;

/// A normal form can be exponentially far away, so a clause gets this many steps at most.
const MAX_STEPS: u32 = 2_000;

/// One direction of an equation.
#[derive(Clone, Copy)]
struct Rule {
    /// In the variables of the tree.
    right: Term,
    clause: ClauseId,
    assumptions: Assumptions,
    is_flipped: bool,
    is_oriented: bool,
    /// Whether the sides have one head and one size, as in commutativity.
    is_permutative: bool,
}

#[derive(Clone, Copy)]
struct Memo {
    /// [`Term::TRUE`] if none is known.
    reduct: Term,
    /// Those of the rules that lead to the reduct.
    assumptions: Assumptions,
    /// With a reduct, the epoch in which it was found. Else no rule up to this date applies.
    date: u32,
}

const UNKNOWN: Memo = Memo { reduct: Term::TRUE, assumptions: Assumptions::NONE, date: 0 };

#[derive(Default)]
pub struct Rules {
    tree: Tree<Rule>,
    /// By term.
    memos: Vec<Memo>,
    /// Counts the times that components have been retracted.
    epoch: u32,
}

/// The directions in which an equation can rewrite.
pub fn directions(equation: Literal, terms: &Terms) -> Vec<bool> {
    let is_rule = |&is_flipped: &bool| {
        let ([left, right], mut is_closed) = (equation.sides(is_flipped), true);
        terms.for_each_variable(right, &mut |it| is_closed &= terms.contains(left, it));
        is_closed && !left.is_variable()
    };
    equation.directions().filter(is_rule).collect()
}

impl Rules {
    pub fn bytes(&self) -> usize {
        self.tree.bytes() + size_of::<Memo>() * self.memos.capacity()
    }

    pub fn insert(&mut self, clause: ClauseId, equation: Literal, state: &mut State) {
        let State { terms, unifier, clauses, .. } = state;
        let (assumptions, mut earlier) = (clauses[clause.index()].assumptions, None);
        for is_flipped in directions(equation, terms) {
            unifier.clear();
            let sides @ [left, right] =
                equation.sides(is_flipped).map(|it| unifier.instance(terms, (it, false)));
            if earlier.replace(sides) == Some(sides) {
                continue;
            }
            terms.pin(right);
            let shape = |it: Term| (!it.is_variable()).then(|| (terms[it].head, terms[it].size));
            let (is_oriented, is_permutative) = (equation.is_oriented, shape(left) == shape(right));
            let rule = Rule { right, clause, assumptions, is_flipped, is_oriented, is_permutative };
            self.tree.insert(terms, terms[left].head as usize, terms.arguments(left), rule);
        }
    }

    pub fn remove(&mut self, clause: ClauseId, equation: Literal, terms: &Terms) {
        for [left, _] in directions(equation, terms).into_iter().map(|it| equation.sides(it)) {
            let (group, key) = (terms[left].head as usize, terms.arguments(left));
            self.tree.remove(terms, group, key, |it| it.clause == clause);
        }
    }

    pub fn forget_conditional_reducts(&mut self) {
        self.epoch += 1;
    }

    /// To be called when the terms have been collected.
    pub fn forget_garbage(&mut self, terms: &Terms) {
        for (number, memo) in self.memos.iter_mut().enumerate() {
            if memo.reduct != Term::TRUE || !terms.is_pinned(number) {
                *memo = UNKNOWN;
            }
        }
    }

    /// Brings a clause into normal form, cites the rules, and returns whether it has changed.
    ///
    /// Remembered reducts leave no citations, and may rest on rules that have gone. So `recalls`
    /// must be off for a clause that is recorded, or that has itself been a rule.
    pub fn normalise(&mut self, clause: &mut Clause, recalls: bool, state: &mut State) -> bool {
        if self.tree.date() == 0 {
            return false;
        }
        let (mut rewriter, terms) = self.rewriter(recalls, state);
        let mut has_changed = false;
        if let Some(old @ Literal { left, right, .. }) = clause.as_unit_equation() {
            let left = rewriter.side_of_unit(terms, left, right);
            let right = rewriter.side_of_unit(terms, right, left);
            has_changed = [left, right] != old.sides(false);
            clause.literals[0] = Literal::new(left, right, true);
        } else {
            for literal in &mut clause.literals {
                let old = mem::replace(literal, literal.map(|it| rewriter.normal_form(terms, it)));
                has_changed |= old != *literal;
            }
        }
        clause.assumptions = rewriter.sets.union(clause.assumptions, rewriter.used);
        has_changed
    }

    /// Whether rules without assumptions join two terms, if variables are ordered by their indexes.
    pub fn join(&mut self, sides: [Term; 2], state: &mut State) -> bool {
        let (mut rewriter, terms) = self.rewriter(false, state);
        rewriter.order.ranks_variables = true;
        let [left, right] = sides.map(|it| rewriter.normal_form_afresh(terms, it));
        left == right && rewriter.used == Assumptions::NONE
    }

    fn rewriter<'a>(
        &'a mut self,
        recalls: bool,
        state: &'a mut State,
    ) -> (Rewriter<'a>, &'a mut Terms) {
        let State { terms, order, matcher, clauses, sets, history, .. } = state;
        let (order, used, steps) = (*order, Assumptions::NONE, 0);
        (
            Rewriter { rules: self, order, matcher, clauses, sets, history, recalls, used, steps },
            terms,
        )
    }
}

struct Rewriter<'a> {
    rules: &'a mut Rules,
    order: Order,
    matcher: &'a mut Matcher,
    clauses: &'a [Clause],
    sets: &'a mut Sets,
    history: &'a mut History,
    recalls: bool,
    /// The assumptions of the rules that have been applied.
    used: Assumptions,
    steps: u32,
}

impl Rewriter<'_> {
    #[inline]
    fn normal_form(&mut self, terms: &mut Terms, term: Term) -> Term {
        if term.is_variable() {
            return term;
        }
        match self.rules.memos.get(term.number()).copied().unwrap_or(UNKNOWN) {
            Memo { reduct: Term::TRUE, date, .. } if date == self.rules.tree.date() => term,
            memo => self.reduce(terms, term, memo),
        }
    }

    fn reduce(&mut self, terms: &mut Terms, term: Term, memo: Memo) -> Term {
        terms.tick(3);
        if terms.size(term) > MAX_SIZE {
            return term;
        }
        let outer = mem::take(&mut self.used);
        let is_valid = memo.assumptions == Assumptions::NONE || memo.date == self.rules.epoch;
        let normal = if memo.reduct != Term::TRUE && self.recalls && is_valid {
            self.used = memo.assumptions;
            descend(|| self.normal_form(terms, memo.reduct))
        } else {
            let inner = terms.map(term, |terms, it| self.normal_form(terms, it));
            let since = if memo.reduct == Term::TRUE { memo.date } else { 0 };
            if inner != term {
                self.normal_form(terms, inner)
            } else if let Some(reduct) = self.step(terms, term, since, None) {
                descend(|| self.normal_form(terms, reduct))
            } else {
                term
            }
        };
        let Rules { tree, memos, epoch } = self.rules;
        if memos.len() <= term.number() {
            memos.resize(terms.len(), UNKNOWN);
        }
        if self.steps < MAX_STEPS {
            memos[term.number()] = match normal == term {
                true => Memo { date: tree.date(), ..UNKNOWN },
                false => Memo { reduct: normal, assumptions: self.used, date: *epoch },
            };
        }
        self.used = self.sets.union(outer, self.used);
        normal
    }

    fn normal_form_afresh(&mut self, terms: &mut Terms, term: Term) -> Term {
        if term.is_variable() || terms.size(term) > MAX_SIZE {
            return term;
        }
        let term = terms.map(term, |terms, it| self.normal_form_afresh(terms, it));
        let reduct = self.step(terms, term, 0, None);
        reduct.map_or(term, |it| descend(|| self.normal_form_afresh(terms, it)))
    }

    /// The first step at the top of a positive unit must be by an equation that is smaller than it.
    fn side_of_unit(&mut self, terms: &mut Terms, side: Term, other: Term) -> Term {
        if side.is_variable() {
            return side;
        }
        let inner = terms.map(side, |terms, it| self.normal_form(terms, it));
        if inner != side {
            return self.normal_form(terms, inner);
        }
        let memo = self.rules.memos.get(side.number()).filter(|it| it.reduct == Term::TRUE);
        let reduct = self.step(terms, side, memo.map_or(0, |it| it.date), Some(other));
        reduct.map_or(side, |it| self.normal_form(terms, it))
    }

    /// Rewrites at the top. `other` is the other side, if the term is a side of a positive unit.
    #[inline]
    fn step(
        &mut self,
        terms: &mut Terms,
        term: Term,
        since: u32,
        other: Option<Term>,
    ) -> Option<Term> {
        let Self { order, matcher, clauses, .. } = self;
        let mut match_again = |terms: &Terms, rule: &Rule| {
            let [left, _] = clauses[rule.clause.index()].literals[0].sides(rule.is_flipped);
            matcher.matches(terms, left, term) && matcher.is_renaming()
        };
        let mut found = None;
        if self.steps < MAX_STEPS && terms.size(term) <= MAX_SIZE {
            self.rules.tree.find_application(terms, term, since, |terms, rule, values| {
                let reduct = rule.apply(terms, *order, term, values).filter(|&reduct| {
                    other.is_none_or(|it| {
                        !match_again(terms, rule) || is_below(reduct, it, terms, *order)
                    })
                });
                found = reduct.map(|it| (*rule, it));
                found.is_some()
            });
        }
        let (rule, reduct) = found?;
        self.steps += 1;
        if self.history.is_recording {
            match_again(terms, &rule);
            let equation = &self.clauses[rule.clause.index()];
            self.history.cite(terms, equation, |_, it| self.matcher.values[it.index()]);
        }
        self.used = self.sets.union(self.used, rule.assumptions);
        Some(reduct)
    }
}

/// Whether a variant of a side of a positive unit may be rewritten to `reduct`, given the other
/// side. This is Duarte and Korovin's encompassment demodulation.
pub fn is_below(reduct: Term, other: Term, terms: &Terms, order: Order) -> bool {
    reduct == other || terms.size(reduct) <= MAX_SIZE && order.is_greater(terms, other, reduct)
}

impl Rule {
    /// The instance of the right side, if it is smaller than `term`.
    fn apply(&self, terms: &mut Terms, order: Order, term: Term, values: &Values) -> Option<Term> {
        if self.is_oriented {
            return Some(terms.substitute(self.right, values));
        }
        // Most such attempts fail, and the first argument that changes shows it.
        for place in (0..usize::from(terms[term].arity)).filter(|_| self.is_permutative) {
            let (old, new) = (terms.arguments(term)[place], terms.arguments(self.right)[place]);
            let new = terms.substitute(new, values);
            if terms.size(new) > MAX_SIZE || order.is_greater(terms, old, new) {
                break;
            } else if old != new {
                return None;
            }
        }
        let reduct = terms.substitute(self.right, values);
        (terms.size(reduct) <= MAX_SIZE && order.is_greater(terms, term, reduct)).then_some(reduct)
    }
}
