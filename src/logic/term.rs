//! Terms and atoms.

use super::{Signature, Sort, Symbol};

/// A variable, local to its formula or clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable {
    pub index: u32,
    pub sort: Sort,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Variable(Variable),
    Application(Symbol, Box<[Term]>),
}

impl Term {
    pub fn sort(&self, signature: &Signature) -> Sort {
        match self {
            Self::Variable(variable) => variable.sort,
            Self::Application(function, _) => {
                signature[*function].result.expect("a term's head is a function")
            }
        }
    }

    /// Visits every occurrence of a variable, from left to right.
    pub fn for_each_variable(&self, visit: &mut impl FnMut(Variable)) {
        match self {
            Self::Variable(variable) => visit(*variable),
            Self::Application(_, arguments) => {
                arguments.iter().for_each(|argument| argument.for_each_variable(visit));
            }
        }
    }

    /// Replaces all variables at once.
    pub fn substitute(&self, image: &mut impl FnMut(Variable) -> Term) -> Term {
        match self {
            Self::Variable(variable) => image(*variable),
            Self::Application(function, arguments) => {
                Self::Application(*function, substitute_all(arguments, image))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Predicate(Symbol, Box<[Term]>),
    Equality(Box<[Term; 2]>),
}

impl Atom {
    pub fn equality(left: Term, right: Term) -> Self {
        Self::Equality(Box::new([left, right]))
    }

    /// A predicate's arguments, or the two sides of an equation.
    pub fn arguments(&self) -> &[Term] {
        match self {
            Self::Predicate(_, arguments) => arguments,
            Self::Equality(sides) => &sides[..],
        }
    }

    /// Visits every occurrence of a variable, from left to right.
    pub fn for_each_variable(&self, visit: &mut impl FnMut(Variable)) {
        self.arguments().iter().for_each(|argument| argument.for_each_variable(visit));
    }

    /// Replaces all variables at once.
    pub fn substitute(&self, image: &mut impl FnMut(Variable) -> Term) -> Atom {
        match self {
            Self::Predicate(predicate, arguments) => {
                Self::Predicate(*predicate, substitute_all(arguments, image))
            }
            Self::Equality(sides) => {
                Self::equality(sides[0].substitute(image), sides[1].substitute(image))
            }
        }
    }
}

fn substitute_all(terms: &[Term], image: &mut impl FnMut(Variable) -> Term) -> Box<[Term]> {
    terms.iter().map(|term| term.substitute(image)).collect()
}
