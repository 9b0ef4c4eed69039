//! Evaluates arithmetic: a term gives way to its polynomial if that is smaller, and a comparison to
//! its truth value if its sides differ by a constant.

use rustc_hash::FxHashMap;

use super::clause::{Clause, Literal};
use super::heads::SYMBOL_COST;
use super::history::Basis;
use super::simplify::Redundant;
use super::state::{Constant, State};
use super::terms::Term;
use super::to_bank::ToBank;
use crate::logic::{Meaning, Number, Operator, Signature, Symbol};
use crate::smt::arithmetic::Arithmetic;
use crate::term::{Bank, TermId};

const TICKS_A_POLYNOMIAL: usize = 80;

pub struct Evaluator {
    bank: Bank,
    polynomials: Arithmetic,
    /// The constants for the numerals that the problem lacks.
    numerals: FxHashMap<TermId, Term>,
    /// These two are of the present clause.
    to_bank: ToBank,
    lemmas: Vec<Literal>,
}

impl Evaluator {
    pub fn new(signature: &Signature) -> Self {
        let (polynomials, numerals, to_bank, lemmas) = Default::default();
        Self { bank: Bank::new(signature.clone()), polynomials, numerals, to_bank, lemmas }
    }

    pub fn bytes(&self) -> usize {
        self.bank.bytes() + self.polynomials.bytes()
    }

    /// Returns whether the clause has changed. It spares the laws, which unification needs.
    pub fn simplify(&mut self, clause: &mut Clause, state: &mut State) -> Result<bool, Redundant> {
        let is_law = !clause.lineage.is_derived()
            && clause.literals.iter().any(|it| !it.is_ground(&state.terms));
        (self.to_bank, self.lemmas) = Default::default();
        let mut literals = Vec::new();
        for literal in clause.literals.iter().filter(|_| !is_law) {
            let [left, right] = literal.sides(false).map(|it| self.normal_form(it, state));
            let literal = Literal::new(left, right, literal.positive);
            match self.truth(literal, state) {
                Some(truth) if truth == literal.positive => return Err(Redundant),
                Some(positive) => self.lemmas.push(Literal { positive, ..literal }),
                None => literals.push(literal),
            }
        }
        if self.lemmas.is_empty() {
            return Ok(false);
        }
        let state_lemma = |&lemma: &Literal| {
            let mut lemma = Clause { literals: vec![lemma], ..Clause::default() };
            state.history.conclude(Basis::Evaluation, &mut lemma);
            lemma.step
        };
        let steps: Vec<_> = self.lemmas.iter().map(state_lemma).collect();
        steps.into_iter().for_each(|step| state.history.cite_with(step, &[]));
        clause.literals = literals;
        state.history.revise(clause);
        Ok(true)
    }

    fn normal_form(&mut self, term: Term, state: &mut State) -> Term {
        if term.is_variable() || state.terms[term].arity == 0 {
            return term;
        }
        let mut arguments = state.terms.arguments(term).to_vec();
        arguments.iter_mut().for_each(|it| *it = self.normal_form(*it, state));
        let term = state.terms.apply(state.terms[term].head, &arguments);
        let smaller = self
            .polynomial(term, state)
            .filter(|&it| state.terms.size(it) < state.terms.size(term));
        self.lemmas.extend(smaller.map(|it| Literal::new(term, it, true)));
        smaller.unwrap_or(term)
    }

    fn polynomial(&mut self, term: Term, state: &mut State) -> Option<Term> {
        self.operator(term, state).filter(|it| !it.is_predicate())?;
        state.terms.tick(TICKS_A_POLYNOMIAL);
        let own = self.to_bank.term(term, state, &mut self.bank);
        let (form, numbers) =
            (self.polynomials.linear(own, &mut self.bank), self.bank.numbers(own)?);
        let polynomial = self.polynomials.term(&form, numbers, &mut self.bank);
        (self.bank.weight(polynomial) < self.bank.weight(own))
            .then(|| self.import(polynomial, state))?
    }

    /// Of the literal's atom.
    fn truth(&mut self, literal: Literal, state: &State) -> Option<bool> {
        let comparison = match literal.is_equation() {
            true => self.bank.signature().numbers(state.terms.sort(literal.left)?).map(|_| None)?,
            false => Some(self.operator(literal.left, state).filter(|it| it.is_comparison())?),
        };
        state.terms.tick(TICKS_A_POLYNOMIAL);
        let atom = self.to_bank.literal(literal, state, &mut self.bank).atom;
        let [left, right] = [0, 1]
            .map(|side| self.polynomials.linear(self.bank.arguments(atom)[side], &mut self.bank));
        let [x, y] = [&left.constant, &right.constant];
        (left.terms == right.terms)
            .then(|| comparison.map_or(x == y, |it| it.apply(x, y) == Some(Number::ONE)))
    }

    fn operator(&self, term: Term, State { terms, .. }: &State) -> Option<Operator> {
        let head = Some(Symbol(terms[term].head)).filter(|it| it.index() < terms.symbols)?;
        if let Meaning::Operator(it) = self.bank.signature().meaning(head) {
            Some(it)
        } else {
            None
        }
    }

    /// Fails for an operator that the problem lacks.
    fn import(&mut self, term: TermId, state: &mut State) -> Option<Term> {
        if let Some(variable) = self.bank.as_variable(term) {
            return Some(Term::variable(variable.index as usize, variable.sort));
        }
        let (head, bank) = (self.bank.head(term).symbol()?, &self.bank);
        if head.index() >= state.terms.symbols {
            let (numeral, sort) = (
                Constant::Numeral(bank.numbers(term)?, bank.value(term)?.clone()),
                bank.sort(term)?,
            );
            return Some(
                *self
                    .numerals
                    .entry(term)
                    .or_insert_with(|| state.add_constant(numeral, sort, SYMBOL_COST)),
            );
        }
        let arguments = bank.arguments(term).to_vec().into_iter().map(|it| self.import(it, state));
        let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
        Some(state.terms.apply(head.0, &arguments))
    }
}
