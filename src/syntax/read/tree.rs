//! One view of the `tptp` crate's syntax trees, which have a type for each rule of the grammar.
//!
//! Words are slices of the masked text.

use tptp::common::{AtomicWord, DefinedTerm, NonassocConnective, Number};
use tptp::tfx::*;

/// A formula or a term: TFF's grammar does not tell them apart.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Variable(&'a str),
    Number(&'a str),
    /// A symbol or a distinct object, with any arguments.
    Application(&'a str, &'a [Term<'a>]),
    /// The flag is false for `!=`.
    Equation(bool, &'a UnitaryTerm<'a>, &'a UnitaryTerm<'a>),
    Not(&'a PreunitFormula<'a>),
    And(&'a [UnitFormula<'a>]),
    Or(&'a [UnitFormula<'a>]),
    Binary(NonassocConnective, &'a UnitFormula<'a>, &'a UnitFormula<'a>),
    Quantified(&'a QuantifiedFormula<'a>),
    Bracketed(&'a LogicFormula<'a>),
}

impl<'a> Node<'a> {
    pub fn unbracketed(self) -> Self {
        if let Self::Bracketed(inner) = self { Self::from(inner).unbracketed() } else { self }
    }

    pub fn first_word(self) -> &'a str {
        match self {
            Self::Variable(word) | Self::Number(word) | Self::Application(word, _) => word,
            Self::Equation(_, left, _) => Self::from(left).first_word(),
            Self::Not(operand) => Self::from(operand).first_word(),
            Self::And(operands) | Self::Or(operands) => Self::from(&operands[0]).first_word(),
            Self::Binary(_, left, _) => Self::from(left).first_word(),
            Self::Quantified(quantified) => binder(&quantified.bound.0[0]).0,
            Self::Bracketed(inner) => Self::from(inner).first_word(),
        }
    }
}

/// A bound variable's name, and its type if one is given.
pub fn binder<'a>(variable: &'a Variable<'a>) -> (&'a str, Option<&'a AtomicType<'a>>) {
    match variable {
        Variable::Typed(typed) => (typed.variable.0.0, Some(&typed.typ)),
        Variable::Untyped(variable) => (variable.0.0, None),
    }
}

pub fn word<'a>(word: &AtomicWord<'a>) -> &'a str {
    match word {
        AtomicWord::Lower(word) => word.0,
        AtomicWord::SingleQuoted(word) => word.0,
    }
}

pub fn numeral<'a>(number: &Number<'a>) -> &'a str {
    match number {
        Number::Integer(number) => number.0,
        Number::Rational(number) => number.0,
        Number::Real(number) => number.0,
    }
}

impl<'a> From<&'a LogicFormula<'a>> for Node<'a> {
    fn from(formula: &'a LogicFormula<'a>) -> Self {
        match formula {
            LogicFormula::Unary(unary) => unary.into(),
            LogicFormula::Unitary(unitary) => unitary.into(),
            LogicFormula::DefinedInfix(infix) => Self::Equation(true, &infix.left, &infix.right),
            LogicFormula::Binary(binary) => match binary {
                BinaryFormula::Assoc(BinaryAssoc::And(operands)) => Self::And(&operands.0),
                BinaryFormula::Assoc(BinaryAssoc::Or(operands)) => Self::Or(&operands.0),
                BinaryFormula::Nonassoc(pair) => Self::Binary(pair.op, &pair.left, &pair.right),
            },
        }
    }
}

impl<'a> From<&'a UnitFormula<'a>> for Node<'a> {
    fn from(formula: &'a UnitFormula<'a>) -> Self {
        match formula {
            UnitFormula::Unary(unary) => unary.into(),
            UnitFormula::Unitary(unitary) => unitary.into(),
            UnitFormula::DefinedInfix(infix) => Self::Equation(true, &infix.left, &infix.right),
        }
    }
}

impl<'a> From<&'a UnaryFormula<'a>> for Node<'a> {
    fn from(formula: &'a UnaryFormula<'a>) -> Self {
        match formula {
            UnaryFormula::Prefix(prefix) => Self::Not(&prefix.formula),
            UnaryFormula::Infix(infix) => Self::Equation(false, &infix.left, &infix.right),
        }
    }
}

impl<'a> From<&'a PreunitFormula<'a>> for Node<'a> {
    fn from(formula: &'a PreunitFormula<'a>) -> Self {
        match formula {
            PreunitFormula::Prefix(prefix) => Self::Not(&prefix.formula),
            PreunitFormula::Unitary(unitary) => unitary.into(),
        }
    }
}

impl<'a> From<&'a UnitaryFormula<'a>> for Node<'a> {
    fn from(formula: &'a UnitaryFormula<'a>) -> Self {
        match formula {
            UnitaryFormula::Quantified(quantified) => Self::Quantified(quantified),
            UnitaryFormula::Atomic(atomic) => atomic.into(),
            UnitaryFormula::Variable(variable) => Self::Variable(variable.0.0),
            UnitaryFormula::Logic(inner) => Self::Bracketed(inner),
        }
    }
}

impl<'a> From<&'a AtomicFormula<'a>> for Node<'a> {
    fn from(atomic: &'a AtomicFormula<'a>) -> Self {
        let (head, arguments) = match atomic {
            AtomicFormula::Plain(plain) => match plain {
                PlainAtomic::Constant(head) => (word(&head.0.0), None),
                PlainAtomic::Function(head, arguments) => (word(&head.0), Some(arguments)),
            },
            AtomicFormula::Defined(defined) => match &defined.0 {
                DefinedPlain::Constant(head) => (head.0.0.0.0.0, None),
                DefinedPlain::Function(head, arguments) => (head.0.0.0.0, Some(arguments)),
            },
            AtomicFormula::System(system) => match system {
                SystemAtomic::Constant(head) => (head.0.0.0.0.0, None),
                SystemAtomic::Function(head, arguments) => (head.0.0.0.0, Some(arguments)),
            },
        };
        Self::Application(head, arguments.map_or(&[], |arguments| &arguments.0))
    }
}

impl<'a> From<&'a Term<'a>> for Node<'a> {
    fn from(term: &'a Term<'a>) -> Self {
        match term {
            Term::Logic(formula) => formula.as_ref().into(),
            Term::Defined(defined) => defined.into(),
        }
    }
}

impl<'a> From<&'a UnitaryTerm<'a>> for Node<'a> {
    fn from(term: &'a UnitaryTerm<'a>) -> Self {
        match term {
            UnitaryTerm::Atomic(atomic) => atomic.into(),
            UnitaryTerm::Defined(defined) => defined.into(),
            UnitaryTerm::Variable(variable) => Self::Variable(variable.0.0),
            UnitaryTerm::Logic(inner) => Self::Bracketed(inner),
        }
    }
}

impl<'a> From<&'a DefinedTerm<'a>> for Node<'a> {
    fn from(term: &'a DefinedTerm<'a>) -> Self {
        match term {
            DefinedTerm::Number(number) => Self::Number(numeral(number)),
            DefinedTerm::Distinct(object) => Self::Application(object.0, &[]),
        }
    }
}
