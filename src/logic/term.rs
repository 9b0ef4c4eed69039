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

    /// Visits every occurrence of a function.
    pub fn for_each_symbol(&self, visit: &mut impl FnMut(Symbol)) {
        if let Self::Application(function, arguments) = self {
            visit(*function);
            arguments.iter().for_each(|argument| argument.for_each_symbol(visit));
        }
    }

    pub fn contains(&self, variable: Variable) -> bool {
        match self {
            Self::Variable(own) => *own == variable,
            Self::Application(_, arguments) => arguments.iter().any(|it| it.contains(variable)),
        }
    }

    /// The number of occurrences of functions and variables.
    pub fn size(&self) -> usize {
        match self {
            Self::Variable(_) => 1,
            Self::Application(_, arguments) => 1 + arguments.iter().map(Self::size).sum::<usize>(),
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

    /// `None` for an equation.
    pub fn predicate(&self) -> Option<Symbol> {
        match self {
            Self::Predicate(predicate, _) => Some(*predicate),
            Self::Equality(_) => None,
        }
    }

    /// Whether it is `t = t`.
    pub fn is_reflexive(&self) -> bool {
        matches!(self, Self::Equality(sides) if sides[0] == sides[1])
    }

    pub fn size(&self) -> usize {
        1 + self.arguments().iter().map(Term::size).sum::<usize>()
    }

    /// Visits every occurrence of a predicate or a function.
    pub fn for_each_symbol(&self, visit: &mut impl FnMut(Symbol)) {
        self.predicate().into_iter().for_each(&mut *visit);
        self.arguments().iter().for_each(|argument| argument.for_each_symbol(visit));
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
