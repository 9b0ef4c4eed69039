//! A problem with Boolean terms, polymorphism or higher order, as the user stated it.

use rustc_hash::FxHashSet;

use super::{Bank, Former, Head, Term, Type};
use crate::logic::{FreshNames, Meaning, Role, Wording};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub bank: Bank,
    pub formulas: Vec<InputFormula>,
}

/// The formula has no quantifier over types. One that is universal once conjectures are negated
/// has left a type variable, and one that is existential a type of its own.
#[derive(Clone, Debug)]
pub struct InputFormula {
    /// Spelled exactly as in the input.
    pub name: String,
    pub role: Role,
    pub formula: Term,
    /// Its variables are the type variables.
    pub wording: Wording,
    /// The types that stand for its existential type variables.
    pub witnesses: Vec<Type>,
    /// Isabelle's estimate of its relevance, if it is annotated with one. Less is better.
    pub rank: Option<u32>,
}

impl InputFormula {
    pub fn type_variables(&self) -> impl Iterator<Item = &str> {
        self.wording.variables.split_terminator(' ')
    }
}

impl Problem {
    /// Their indices.
    pub fn conjectures(&self) -> Vec<usize> {
        (0..self.formulas.len()).filter(|&it| self.formulas[it].role.is_to_be_proved()).collect()
    }

    /// Whether any formula is in THF.
    pub fn is_curried(&self) -> bool {
        self.formulas.iter().any(|it| it.wording.language == "thf")
    }

    pub fn is_monomorphic(&self) -> bool {
        self.formulas.iter().all(|it| it.type_variables().next().is_none())
    }

    pub fn has_arithmetic(&self) -> bool {
        let is_of_numbers = |it| matches!(it, Meaning::Numeral | Meaning::Operator(_));
        self.bank.declarations().iter().any(|it| is_of_numbers(it.meaning))
    }

    /// Those of its formulas, once each.
    pub fn subterms(&self) -> Vec<Term> {
        let mut seen = FxHashSet::default();
        self.formulas.iter().flat_map(|it| self.bank.subterms(it.formula, &mut seen)).collect()
    }

    /// What a [`Structure`](super::Structure) must give a size, and what it must give a value.
    pub fn vocabulary(&self) -> (Vec<Type>, Vec<Term>) {
        let (bank, mut terms) = (&self.bank, self.subterms());
        let stated = terms.iter().map(|&it| match bank[it].head {
            Head::Bind(_, ty) => ty,
            _ => bank[it].ty,
        });
        let is_named = |ty| matches!(bank.types.former(ty), Former::Named(_));
        let mut types = bank.types.parts(stated.collect(), |it| !is_named(it));
        types.retain(|&it| is_named(it) && it != Type::BOOLEAN);
        terms.retain(|&it| matches!(bank[it].head, Head::Constant(..)));
        (types, terms)
    }
}

impl Bank {
    /// Of its constants and type constructors.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let constants = self.declarations().iter().map(|it| &*it.name);
        constants.chain(self.types.constructors.iter().map(|it| &*it.name))
    }

    pub fn fresh_names(&self, prefix: &'static str) -> FreshNames {
        FreshNames::avoiding(prefix, self.names())
    }
}
