//! The generating rules of Bachmair and Ganzinger's superposition calculus.
//!
//! A passive clause is kept as the inference that makes it, as in Waldmeister and Twee, and is
//! drawn again if it is ever selected.

use super::clause::{self, Clause, ClauseId, Literal, MAX_LITERALS};
use super::history::Basis;
use super::state::State;
use super::terms::{MAX_SIZE, Term};

/// A literal of an active clause, read in one direction.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub clause: ClauseId,
    pub literal: u8,
    pub is_flipped: bool,
}

/// In place of a literal, for a subterm that is in several eligible sides.
pub const SEVERAL: u8 = MAX_LITERALS as u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// A kept clause as it is.
    Copy,
    /// An active clause is to take part in inferences, besides simplifying.
    Activation,
    Resolution,
    /// Gupta and others' resolution of `X = Y` with a disequation, whatever the ordering says.
    Extensionality,
    /// From the first place, into every occurrence of the target in the second clause.
    Superposition,
    Factoring,
    EqualityFactoring,
    EqualityResolution,
}

/// Two places, packed. A rule with one premise has it twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inference {
    pub rule: Rule,
    pub premises: [ClauseId; 2],
    literals: [u8; 2],
    flips: u8,
    pub target: Term,
}

const _: () = assert!(size_of::<Inference>() == 16);

impl Inference {
    pub fn new(rule: Rule, first: Place, second: Place, target: Term) -> Self {
        let flips = u8::from(first.is_flipped) | u8::from(second.is_flipped) << 1;
        let (premises, literals) = ([first.clause, second.clause], [first.literal, second.literal]);
        Self { rule, premises, literals, flips, target }
    }

    pub fn copy(clause: ClauseId) -> Self {
        let place = Place { clause, literal: 0, is_flipped: false };
        Self::new(Rule::Copy, place, place, Term::TRUE)
    }

    pub fn activation(clause: ClauseId) -> Self {
        Self { rule: Rule::Activation, ..Self::copy(clause) }
    }

    /// Whether a premise has gone. Whatever replaces it makes its own inferences.
    pub fn is_orphan(&self, is_active: &[bool]) -> bool {
        self.rule != Rule::Copy && self.premises.iter().any(|it| !is_active[it.index()])
    }

    fn literal(&self, premise: usize) -> usize {
        self.literals[premise].into()
    }

    fn sides(&self, premise: usize, clauses: &[Clause]) -> [Term; 2] {
        let literal = clauses[self.premises[premise].index()].literals[self.literal(premise)];
        literal.sides(self.flips >> premise & 1 == 1)
    }

    /// Writes the conclusion, unless the rule's conditions fail.
    pub fn draw(&self, state: &mut State, conclusion: &mut Clause) -> bool {
        conclusion.literals.clear();
        if self.rule == Rule::Copy {
            let first = &state.clauses[self.premises[0].index()];
            conclusion.literals.extend_from_slice(&first.literals);
            (conclusion.assumptions, conclusion.lineage) = (first.assumptions, first.lineage);
            conclusion.step = first.step;
            return true;
        } else if !self.unify(state) {
            return false;
        }
        self.instantiate(state, &mut conclusion.literals);
        let (literals, terms) = (&conclusion.literals, &state.terms);
        if literals.len() > MAX_LITERALS || clause::size(literals, terms) > MAX_SIZE {
            state.is_complete = false;
            return false;
        }
        let is_binary =
            matches!(self.rule, Rule::Resolution | Rule::Extensionality | Rule::Superposition);
        let is_ordered = self.rule == Rule::Extensionality
            || self.is_ordered(0, state) && (!is_binary || self.is_ordered(1, state));
        if is_ordered {
            let State { terms, unifier, clauses, sets, history, .. } = state;
            let premises @ [first, second] = self.premises.map(|it| &clauses[it.index()]);
            conclusion.assumptions = sets.union(first.assumptions, second.assumptions);
            conclusion.lineage = first.lineage.child(second.lineage, self.premises);
            for (premise, scope) in
                premises.iter().zip([false, true]).take(1 + usize::from(is_binary))
            {
                history.cite(terms, premise, |terms, it| unifier.instance(terms, (it, scope)));
            }
            history.conclude(Basis::Chain, conclusion);
        }
        state.is_complete &= !state.unifier.has_overflowed();
        is_ordered && !state.unifier.has_overflowed()
    }

    fn unify(&self, State { terms, unifier, clauses, .. }: &mut State) -> bool {
        let [left, right] = self.sides(0, clauses);
        let partner = match self.rule {
            Rule::Superposition => (self.target, true),
            Rule::EqualityResolution => (right, false),
            Rule::Extensionality => {
                let [first, second] = self.sides(1, clauses);
                return unifier.unify(terms, (left, false), (first, true))
                    && unifier.unify_too(terms, (right, false), (second, true));
            }
            rule => (self.sides(1, clauses)[0], rule == Rule::Resolution),
        };
        unifier.unify(terms, (left, false), partner)
    }

    fn instantiate(&self, state: &mut State, literals: &mut Vec<Literal>) {
        let State { terms, unifier, clauses, .. } = state;
        let rest = |premise: usize| {
            let all = clauses[self.premises[premise].index()].literals.iter().enumerate();
            all.filter(move |it| it.0 != self.literal(premise)).map(|it| *it.1)
        };
        let [_, right] = self.sides(0, clauses);
        match self.rule {
            Rule::Superposition => {
                let mut image =
                    |it| unifier.replaced(terms, (it, true), self.target, (right, false));
                let into = &clauses[self.premises[1].index()].literals;
                literals.extend(into.iter().map(|it| it.map(&mut image)));
            }
            Rule::Resolution | Rule::Extensionality => {
                literals.extend(rest(1).map(|it| it.map(|it| unifier.instance(terms, (it, true)))));
            }
            Rule::EqualityFactoring => {
                let condition = Literal::new(right, self.sides(1, clauses)[1], false);
                literals.push(condition.map(|it| unifier.instance(terms, (it, false))));
            }
            _ => {}
        }
        literals.extend(rest(0).map(|it| it.map(|it| unifier.instance(terms, (it, false)))));
    }

    /// Whether, after unification, the premise's side and literal may still be the greatest.
    fn is_ordered(&self, premise: usize, state: &mut State) -> bool {
        let State { terms, order, unifier, clauses, .. } = state;
        let clause = &clauses[self.premises[premise].index()];
        let Some(literal) = clause.literals.get(self.literal(premise)) else { return true };
        let has_rival_side = !literal.is_oriented && self.rule != Rule::EqualityResolution;
        if !has_rival_side && !clause.has_rivals {
            return true;
        }
        // Weights overflow in larger terms. Leaving a condition untested loses nothing.
        let mut instance = |terms: &mut _, literal: Literal| {
            let literal = literal.map(|it| unifier.instance(terms, (it, premise == 1)));
            (literal.size(terms) <= MAX_SIZE).then_some(literal)
        };
        let [left, right] = self.sides(premise, clauses);
        let Some(own) = instance(terms, Literal::new(left, right, literal.positive)) else {
            return true;
        };
        if has_rival_side && (own.left == own.right || order.is_greater(terms, own.right, own.left))
        {
            return false;
        }
        !clause.has_rivals
            || !clause.literals.iter().any(|&rival| {
                instance(terms, rival).is_some_and(|it| it.is_greater(own, terms, *order))
            })
    }
}
