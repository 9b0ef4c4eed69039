//! The search's terms in a shared bank, and as trees.

use rustc_hash::FxHashMap;

use super::clause::Literal;
use super::state::{Constant, State};
use super::terms::Term;
use crate::logic::{self, Sort, Symbol, Variable};
use crate::term::{self, Bank, Head, TermId};

/// What terms have become in one bank. It lasts only as long as they are not collected.
#[derive(Default)]
pub struct ToBank(FxHashMap<Term, TermId>);

impl ToBank {
    pub fn literal(&mut self, literal: Literal, state: &State, bank: &mut Bank) -> term::Literal {
        let mut atom = self.term(literal.left, state, bank);
        if literal.is_equation() {
            let sides = [atom, self.term(literal.right, state, bank)];
            atom = bank.add(Head::EQUALITY, &sides);
        }
        term::Literal { atom, positive: literal.positive }
    }

    /// The constants of a flattened goal give way to their terms.
    pub fn term(&mut self, term: Term, state: &State, bank: &mut Bank) -> TermId {
        if term == Term::TRUE {
            // It fills a gap among values, which is never read.
            return bank.add_variable(Variable { index: 0, sort: Sort::INDIVIDUAL });
        } else if term.is_variable() {
            return bank.add_variable(variable(term));
        } else if let Some(&known) = self.0.get(&term) {
            return known;
        }
        let (terms, head) = (&state.terms, state.terms[term].head);
        let image = match (head as usize).checked_sub(terms.symbols).map(|it| &state.constants[it])
        {
            Some(Constant::Name(named)) => self.term(*named, state, bank),
            Some(Constant::Numeral(numbers, value)) => bank.add_numeral(*numbers, value.clone()),
            None => {
                let arguments: Vec<_> =
                    terms.arguments(term).iter().map(|&it| self.term(it, state, bank)).collect();
                bank.add(Symbol(head).into(), &arguments)
            }
        };
        self.0.insert(term, image);
        image
    }
}

fn variable(term: Term) -> Variable {
    Variable { index: term.index() as u32, sort: term.sort() }
}

/// Each head becomes the symbol of its number.
pub fn spell(Literal { left, right, positive, .. }: Literal, state: &State) -> logic::Literal {
    let atom = match right {
        Term::TRUE => {
            logic::Atom::Predicate(Symbol(state.terms[left].head), arguments(left, state))
        }
        _ => logic::Atom::equality(tree(left, state), tree(right, state)),
    };
    logic::Literal { positive, atom }
}

fn tree(term: Term, state: &State) -> logic::Term {
    match term.is_variable() {
        true => logic::Term::Variable(variable(term)),
        false => logic::Term::Application(Symbol(state.terms[term].head), arguments(term, state)),
    }
}

fn arguments(term: Term, state: &State) -> Box<[logic::Term]> {
    state.terms.arguments(term).iter().map(|&it| tree(it, state)).collect()
}
