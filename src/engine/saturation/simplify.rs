//! Forward simplification: what the active clauses do to a new one.

use super::clause::{self, Clause, ClauseId, Literal};
use super::evaluate::Evaluator;
use super::history::Basis;
use super::permutations::Permutations;
use super::rewrite::Rules;
use super::state::State;
use super::subsumers::Subsumers;
use super::subsumption::{Effect, Summary};
use super::terms::{MAX_SIZE, Term, Terms};
use crate::logic::Signature;

/// The clause is not needed, for as long as its assumptions hold. They have grown by those of the
/// clauses that showed this.
pub struct Redundant;

#[derive(Default)]
pub struct Simplifier {
    pub rules: Rules,
    subsumers: Subsumers,
    permutations: Permutations,
    evaluator: Option<Evaluator>,
}

impl Simplifier {
    pub fn new(signature: &Signature) -> Self {
        Self {
            evaluator: signature.has_arithmetic().then(|| Evaluator::new(signature)),
            ..Self::default()
        }
    }

    pub fn bytes(&self) -> usize {
        self.rules.bytes()
            + self.subsumers.bytes()
            + self.evaluator.as_ref().map_or(0, Evaluator::bytes)
    }

    pub fn insert(&mut self, clause: ClauseId, summary: Summary, state: &mut State) {
        self.subsumers.insert(clause, summary, state);
        if let Some(equation) = state.clauses[clause.index()].as_unit_equation() {
            self.rules.insert(clause, equation, state);
            self.permutations.note(&state.clauses[clause.index()], &state.terms);
        }
    }

    pub fn remove(&mut self, clause: ClauseId, state: &State) {
        self.subsumers.remove(clause, state);
        if let Some(equation) = state.clauses[clause.index()].as_unit_equation() {
            self.rules.remove(clause, equation, &state.terms);
        }
    }

    /// All that needs only unit clauses. `recalls` is as for [`Rules::normalise`].
    pub fn cheaply(
        &mut self,
        clause: &mut Clause,
        recalls: bool,
        state: &mut State,
    ) -> Result<(), Redundant> {
        while resolve_variable(clause, state) {
            check_size(clause, state)?;
        }
        let length = clause.literals.len();
        let is_rewritten = self.rules.normalise(clause, recalls, state);
        check_size(clause, state)?;
        let mut kept = 0;
        for place in 0..length {
            let literal = clause.literals[place];
            let truth = self.truth(literal, kept, clause, state);
            if truth == Some(true) {
                return Err(Redundant);
            }
            clause.literals[kept] = literal;
            kept += usize::from(truth.is_none());
        }
        clause.literals.truncate(kept);
        if is_rewritten || kept < length {
            state.history.revise(clause);
        }
        if is_rewritten && clause.literals.iter().any(|&it| binding(it, &state.terms).is_some()) {
            return self.cheaply(clause, recalls, state);
        }
        Ok(())
    }

    /// The value of a literal, if the first `earlier` literals of its clause are false.
    fn truth(
        &mut self,
        literal: Literal,
        earlier: usize,
        clause: &mut Clause,
        state: &mut State,
    ) -> Option<bool> {
        let (Literal { left, right, positive, .. }, terms) = (literal, &state.terms);
        terms.tick(2 + earlier / 2);
        if left == right {
            return Some(positive);
        } else if let Some(twin) =
            clause.literals[..earlier].iter().find(|it| it.has_atom_of(literal))
        {
            return Some(twin.positive != positive);
        } else if positive && literal.is_equation() {
            if are_apart(left, right, terms) {
                return Some(false);
            } else if self.permutations.are_equal(left, right, terms) {
                state.is_complete = false;
                return Some(true);
            }
        }
        let (unit, value) = self.subsumers.decide(literal, state)?;
        clause.assumptions =
            state.sets.union(clause.assumptions, state.clauses[unit.index()].assumptions);
        Some(value == positive)
    }

    pub fn fully(&mut self, clause: &mut Clause, state: &mut State) -> Result<(), Redundant> {
        self.cheaply(clause, false, state)?;
        if let Some(evaluator) = &mut self.evaluator
            && evaluator.simplify(clause, state)?
        {
            self.cheaply(clause, false, state)?;
        }
        while let Some((other, effect)) = self.subsumers.find(clause, state) {
            let State { terms, matcher, clauses, sets, history, .. } = state;
            let other = &clauses[other.index()];
            clause.assumptions = sets.union(clause.assumptions, other.assumptions);
            let Effect::Resolves(literal) = effect else { return Err(Redundant) };
            clause.literals.remove(literal);
            history.cite(terms, other, |_, it| matcher.values[it.index()]);
            history.revise(clause);
        }
        Ok(())
    }
}

fn check_size(clause: &Clause, state: &mut State) -> Result<(), Redundant> {
    let fits = clause::size(&clause.literals, &state.terms) <= MAX_SIZE;
    state.is_complete &= fits;
    if fits { Ok(()) } else { Err(Redundant) }
}

fn are_apart(left: Term, right: Term, terms: &Terms) -> bool {
    let is_rigid = |it: Term| !it.is_variable() && terms.head(it).is_rigid;
    is_rigid(left) && is_rigid(right) && terms[left].head != terms[right].head
}

/// The two sides of `X != t`, where `t` lacks `X`.
fn binding(literal: Literal, terms: &Terms) -> Option<[Term; 2]> {
    let binds = |&[left, right]: &[Term; 2]| left.is_variable() && !terms.contains(right, left);
    (!literal.positive && literal.is_equation())
        .then(|| [false, true].map(|it| literal.sides(it)).into_iter().find(binds))?
}

/// Turns `X != t | C` into `C` with `t` for `X`, if it can.
fn resolve_variable(clause: &mut Clause, state: &mut State) -> bool {
    let State { terms, unifier, history, .. } = state;
    let mut literals = clause.literals.iter().enumerate();
    let Some((place, [variable, value])) =
        literals.find_map(|(at, &it)| Some((at, binding(it, terms)?)))
    else {
        return false;
    };
    if !unifier.unify(terms, (variable, false), (value, false)) {
        return false;
    }
    history.cite(terms, clause, |terms, it| unifier.instance(terms, (it, false)));
    clause.literals.remove(place);
    for literal in &mut clause.literals {
        *literal = literal.map(|it| unifier.instance(terms, (it, false)));
    }
    history.conclude(Basis::Instance, clause);
    true
}
