//! Backward simplification: finds the active clauses that a new one simplifies.

use super::clause::{ClauseId, Literal};
use super::rewrite;
use super::state::State;
use super::subsumption::{self, Effect, Summary};
use super::terms::{Fingerprints, MAX_SIZE};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Subsumed,
    Simplified,
}

/// The active clauses. Retired ones linger until a purge.
#[derive(Default)]
pub struct Victims {
    has_equations: bool,
    summaries: Vec<(Summary, ClauseId)>,
    subterms: Fingerprints<ClauseId>,
}

impl Victims {
    pub fn new(has_equations: bool) -> Self {
        Self { has_equations, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        size_of::<(Summary, ClauseId)>() * self.summaries.capacity() + self.subterms.bytes()
    }

    pub fn purge(&mut self, State { terms, is_active, .. }: &State) {
        self.summaries.retain(|it| is_active[it.1.index()]);
        self.subterms.retain(terms, |it| is_active[it.index()]);
    }

    pub fn insert(&mut self, clause: ClauseId, summary: Summary, state: &State) {
        self.summaries.push((summary, clause));
        let (terms, mut subterms) = (&state.terms, Vec::new());
        for literal in state.clauses[clause.index()].literals.iter().filter(|_| self.has_equations)
        {
            let sides = literal.sides(false);
            let tops = if literal.is_equation() { &sides } else { terms.arguments(literal.left) };
            tops.iter().for_each(|&top| terms.for_each_subterm(top, &mut |it| subterms.push(it)));
        }
        subterms.sort_unstable();
        subterms.dedup();
        subterms.into_iter().for_each(|it| self.subterms.insert(terms, it, clause));
    }

    /// Each victim once.
    pub fn of(
        &self,
        clause: ClauseId,
        summary: Summary,
        state: &mut State,
    ) -> Vec<(ClauseId, Fate)> {
        let mut victims = Vec::new();
        let equation = state.clauses[clause.index()].as_unit_equation();
        equation.into_iter().for_each(|it| self.find_rewritten(it, state, &mut victims));
        // Rewriting does all that an oriented equation could do by subsumption.
        if equation.is_none_or(|it| !it.is_oriented) {
            self.find_subsumed(clause, summary, state, &mut victims);
        }
        victims.sort_unstable();
        victims.dedup_by_key(|it| it.0);
        victims
    }

    fn find_subsumed(
        &self,
        clause: ClauseId,
        summary: Summary,
        state: &mut State,
        out: &mut Vec<(ClauseId, Fate)>,
    ) {
        let State { terms, matcher, clauses, is_active, .. } = state;
        terms.tick(self.summaries.len() / 4);
        for (theirs, other) in &self.summaries {
            if summary.may_simplify(theirs) && is_active[other.index()] {
                terms.tick(8);
                let [general, special] = [clause, *other].map(|it| &clauses[it.index()].literals);
                out.extend(subsumption::effect(general, special, terms, matcher).map(|effect| {
                    (
                        *other,
                        if effect == Effect::Subsumes { Fate::Subsumed } else { Fate::Simplified },
                    )
                }));
            }
        }
    }

    fn find_rewritten(
        &self,
        equation: Literal,
        state: &mut State,
        out: &mut Vec<(ClauseId, Fate)>,
    ) {
        let State { terms, order, matcher, clauses, is_active, .. } = state;
        for [left, right] in
            rewrite::directions(equation, terms).into_iter().map(|it| equation.sides(it))
        {
            let mut instances = Vec::new();
            self.subterms.instances(terms, left, |term, owners| {
                if matcher.matches(terms, left, term) {
                    instances.push((term, owners.to_vec()));
                }
            });
            for (term, owners) in instances {
                matcher.matches(terms, left, term);
                let reduct = terms.substitute(right, &matcher.values);
                let is_smaller =
                    || terms.size(reduct) <= MAX_SIZE && order.is_greater(terms, term, reduct);
                if !equation.is_oriented && !is_smaller() {
                    continue;
                }
                let is_protected = |unit: Literal| {
                    [false, true].map(|it| unit.sides(it)).into_iter().any(|[side, other]| {
                        side == term
                            && matcher.is_renaming()
                            && !rewrite::is_below(reduct, other, terms, *order)
                    })
                };
                let is_victim = |it: &ClauseId| {
                    is_active[it.index()]
                        && !clauses[it.index()].as_unit_equation().is_some_and(is_protected)
                };
                out.extend(owners.into_iter().filter(is_victim).map(|it| (it, Fate::Simplified)));
            }
        }
    }
}
