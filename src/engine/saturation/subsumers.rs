//! Finds the active clauses that subsume a new one, or cut a literal from it.

use super::clause::{Clause, ClauseId, Literal};
use super::state::State;
use super::subsumption::{self, Effect, Summary};
use super::terms::{Term, Terms, Tree};

/// Literals of either sign. An equation is in it both ways round.
struct Literals<T>(Tree<(ClauseId, T)>);

fn group_of_equation(side: Term, terms: &Terms) -> usize {
    terms.symbols + terms.sort(side).expect("it is a term").index()
}

impl<T: Copy> Literals<T> {
    fn for_each_key(literal: Literal, terms: &Terms, mut visit: impl FnMut(usize, &[Term])) {
        if literal.is_equation() {
            let group = group_of_equation(literal.left, terms);
            [false, true].into_iter().for_each(|it| visit(group, &literal.sides(it)));
        } else {
            visit(terms[literal.left].head as usize, terms.arguments(literal.left));
        }
    }

    fn insert(&mut self, literal: Literal, clause: ClauseId, item: T, terms: &Terms) {
        Self::for_each_key(literal, terms, |group, key| {
            self.0.insert(terms, group, key, (clause, item))
        });
    }

    fn remove(&mut self, literal: Literal, clause: ClauseId, terms: &Terms) {
        Self::for_each_key(literal, terms, |group, key| {
            self.0.remove(terms, group, key, |it| it.0 == clause);
        });
    }

    /// The first item that `accept` takes, among those whose atoms match this one.
    fn find(
        &mut self,
        sides @ [left, right]: [Term; 2],
        terms: &mut Terms,
        mut accept: impl FnMut(&Terms, ClauseId, &T) -> bool,
    ) -> Option<(ClauseId, T)> {
        let mut found = None;
        let accept = |terms: &mut Terms, item: &(ClauseId, T), _: &_| {
            accept(terms, item.0, &item.1) && found.replace(*item).is_none()
        };
        match right {
            Term::TRUE => self.0.find_application(terms, left, 0, accept),
            _ => self.0.find_sides(terms, group_of_equation(left, terms), sides, accept),
        };
        found
    }
}

pub struct Subsumers {
    /// Each with its sign.
    units: Literals<bool>,
    /// Each of the other clauses, under its largest literal.
    others: Literals<Summary>,
    /// By clause, the latest query that tried it.
    tried: Vec<u32>,
    queries: u32,
}

impl Default for Subsumers {
    fn default() -> Self {
        let (units, others) = (Literals(Tree::default()), Literals(Tree::default()));
        Self { units, others, tried: Vec::new(), queries: 0 }
    }
}

impl Subsumers {
    pub fn bytes(&self) -> usize {
        self.units.0.bytes() + self.others.0.bytes()
    }

    pub fn insert(&mut self, clause: ClauseId, summary: Summary, state: &State) {
        self.tried.resize(state.clauses.len(), 0);
        match state.clauses[clause.index()].literals[..] {
            [only] => self.units.insert(only, clause, only.positive, &state.terms),
            ref all => self.others.insert(all[0], clause, summary, &state.terms),
        }
    }

    pub fn remove(&mut self, clause: ClauseId, state: &State) {
        match state.clauses[clause.index()].literals[..] {
            [only] => self.units.remove(only, clause, &state.terms),
            ref all => self.others.remove(all[0], clause, &state.terms),
        }
    }

    /// A unit that decides the literal's atom, and the truth value. An equation also decides those
    /// that put one context around its sides. If it is recorded, the unit is cited.
    pub fn decide(&mut self, literal: Literal, state: &mut State) -> Option<(ClauseId, bool)> {
        let State { terms, matcher, clauses, history, .. } = state;
        let mut sides = literal.sides(false);
        let mut found = self.units.find(sides, terms, |_, _, _| true);
        while found.is_none() && literal.is_equation() {
            sides = only_difference(sides, terms)?;
            found = self.units.find(sides, terms, |_, _, &positive| positive);
        }
        let (unit, positive) = found?;
        if history.is_recording && positive != literal.positive {
            let unit = &clauses[unit.index()];
            subsumption::effect(
                &unit.literals,
                &[Literal::new(sides[0], sides[1], positive)],
                terms,
                matcher,
            );
            history.cite(terms, unit, |_, it| matcher.values[it.index()]);
        }
        found
    }

    /// A clause of several literals that simplifies this one. The matcher has the substitution.
    pub fn find(&mut self, clause: &Clause, state: &mut State) -> Option<(ClauseId, Effect)> {
        let State { terms, matcher, clauses, .. } = state;
        if clause.literals.len() < 2 {
            return None;
        }
        self.queries += 1;
        let (summary, mut effect) = (Summary::new(&clause.literals, terms), None);
        let mut accept = |terms: &Terms, other: ClauseId, theirs: &Summary| {
            terms.tick(1);
            if theirs.may_simplify(&summary)
                && std::mem::replace(&mut self.tried[other.index()], self.queries) != self.queries
            {
                terms.tick(8);
                let general = &clauses[other.index()].literals;
                effect = subsumption::effect(general, &clause.literals, terms, matcher);
            }
            effect.is_some()
        };
        let mut literals = clause.literals.iter();
        let (other, _) =
            literals.find_map(|it| self.others.find(it.sides(false), terms, &mut accept))?;
        Some((other, effect?))
    }
}

/// The one pair of arguments in which two applications differ.
fn only_difference([left, right]: [Term; 2], terms: &Terms) -> Option<[Term; 2]> {
    if left.is_variable() || right.is_variable() || terms[left].head != terms[right].head {
        return None;
    }
    let pairs = terms.arguments(left).iter().zip(terms.arguments(right));
    let mut differences = pairs.filter(|(s, t)| s != t).map(|(&s, &t)| [s, t]);
    differences.next().filter(|_| differences.next().is_none())
}
