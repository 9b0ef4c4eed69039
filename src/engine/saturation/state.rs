//! What all the rules work on.

use super::assumptions::Sets;
use super::clause::{Clause, ClauseId, Literal};
use super::heads;
use super::history::{Basis, History};
use super::terms::{Matcher, Order, Term, Terms, Unifier};
use crate::logic::{Number, Numbers, Sort};

pub struct State {
    pub terms: Terms,
    pub order: Order,
    pub unifier: Unifier,
    pub matcher: Matcher,
    /// Every clause that was ever kept. One that becomes active again does so under a new number.
    pub clauses: Vec<Clause>,
    /// Whether it simplifies others. It makes inferences as well once it has been selected.
    pub is_active: Vec<bool>,
    pub sets: Sets,
    pub history: History,
    /// What each head beyond the problem's symbols stands for.
    pub constants: Vec<Constant>,
    /// Cleared by whatever might lose a refutation. Only while it is set does a search that runs
    /// out show that the clauses have a model.
    pub is_complete: bool,
    literals: usize,
}

pub enum Constant {
    /// Of a term of the goal.
    Name(Term),
    Numeral(Numbers, Number),
}

impl State {
    pub fn new(terms: Terms, order: Order) -> Self {
        let (unifier, matcher, clauses, is_active, sets, history) = Default::default();
        let (is_complete, literals) = (true, 0);
        Self {
            terms,
            order,
            unifier,
            matcher,
            clauses,
            is_active,
            sets,
            history,
            constants: Vec::new(),
            is_complete,
            literals,
        }
    }

    pub fn bytes(&self) -> usize {
        let clauses = (size_of::<Clause>() + 16) * self.clauses.capacity();
        let literals = size_of::<Literal>() * self.literals;
        self.terms.bytes() + self.sets.bytes() + self.history.bytes() + clauses + literals
    }

    pub fn active_clauses(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().zip(&self.is_active).filter(|it| *it.1).map(|it| it.0)
    }

    pub fn add_constant(&mut self, constant: Constant, sort: Sort, cost: u32) -> Term {
        let head = self.terms.heads.len() as u32;
        self.terms.heads.push(heads::least(Some(sort), head, cost));
        self.constants.push(constant);
        let term = self.terms.apply(head, &[]);
        self.terms.pin(term);
        term
    }

    /// Keeps a clause, which is not yet active, and its derivation.
    pub fn keep(&mut self, clause: Clause) -> ClauseId {
        self.history.commit(&mut self.terms);
        self.literals += clause.literals.len();
        self.clauses.push(clause);
        self.is_active.push(false);
        ClauseId(self.clauses.len() as u32 - 1)
    }

    /// Orients the equations, puts large literals first, and numbers the variables from 0. Most
    /// variants of a clause then look the same.
    pub fn standardise(&mut self, literals: &mut [Literal]) {
        let Self { terms, order, unifier, .. } = self;
        literals.iter_mut().for_each(|it| *it = it.oriented(terms, *order));
        literals.sort_by_key(|it| {
            let head = (!it.left.is_variable()).then(|| terms[it.left].head);
            (!it.size(terms), head, it.positive)
        });
        unifier.clear();
        for literal in literals {
            *literal = literal.map(|it| unifier.instance(terms, (it, false)));
        }
    }

    /// A standard copy of a clause, with the step that says so.
    pub fn standardised(&mut self, clause: &Clause) -> Clause {
        let mut copy = clause.clone();
        self.standardise(&mut copy.literals);
        let Self { terms, unifier, history, .. } = self;
        history.cite(terms, clause, |terms, it| unifier.instance(terms, (it, false)));
        history.conclude(Basis::Instance, &mut copy);
        copy
    }
}
