//! Negation normal form, simplified as it is built.

use crate::logic::{Atom, Formula, Term, Variable};

/// Conjunction and the universal quantifier, or disjunction and the existential one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    All,
    Any,
}

impl Kind {
    fn all_if(all: bool) -> Self {
        if all { Self::All } else { Self::Any }
    }
}

/// Directly nested nodes of one kind are merged, and a constant (an empty junction) occurs only as
/// a whole formula. A variable may have several binders, but never one inside another, and a
/// clause never draws on two universal ones.
#[derive(Clone, Debug)]
pub enum Nnf<'a> {
    Literal(bool, &'a Atom),
    Junction(Kind, Vec<Nnf<'a>>),
    Quantified(Kind, Vec<Binder>, Box<Nnf<'a>>),
}

#[derive(Clone, Debug)]
pub struct Binder {
    pub variable: Variable,
    /// The Skolem term, once there is one.
    pub witness: Option<Term>,
}

impl From<Variable> for Binder {
    fn from(variable: Variable) -> Self {
        Self { variable, witness: None }
    }
}

impl Default for Nnf<'_> {
    fn default() -> Self {
        Self::Junction(Kind::All, Vec::new())
    }
}

impl<'a> Nnf<'a> {
    /// The normal form of `formula` if `sign` is true, and of its negation otherwise.
    pub fn new(formula: &'a Formula, sign: bool) -> Self {
        let each = |operands: &'a [Formula]| operands.iter().map(move |f| Self::new(f, sign));
        match formula {
            Formula::Constant(value) => Self::Junction(Kind::all_if(*value == sign), Vec::new()),
            Formula::Atom(atom) => Self::Literal(sign, atom),
            Formula::Not(operand) => Self::new(operand, !sign),
            Formula::And(operands) => Self::junction(Kind::all_if(sign), each(operands)),
            Formula::Or(operands) => Self::junction(Kind::all_if(!sign), each(operands)),
            Formula::Implies(sides) => Self::junction(
                Kind::all_if(!sign),
                [Self::new(&sides[0], !sign), Self::new(&sides[1], sign)],
            ),
            // A conjunction under either sign, since the dual would multiply out to tautologies.
            Formula::Equivalent(sides) => Self::junction(
                Kind::All,
                [true, false].map(|right| Self::either(&sides[0], right != sign, &sides[1], right)),
            ),
            Formula::ForAll(variables, body) => {
                Self::quantified(Kind::all_if(sign), variables.clone(), Self::new(body, sign))
            }
            Formula::Exists(variables, body) => {
                Self::quantified(Kind::all_if(!sign), variables.clone(), Self::new(body, sign))
            }
        }
    }

    pub fn either(left: &'a Formula, left_sign: bool, right: &'a Formula, sign: bool) -> Self {
        Self::junction(Kind::Any, [Self::new(left, left_sign), Self::new(right, sign)])
    }

    pub fn junction(kind: Kind, operands: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for operand in operands {
            match operand {
                Self::Junction(inner, nested) if inner == kind && flat.is_empty() => flat = nested,
                Self::Junction(inner, nested) if inner == kind => flat.extend(nested),
                Self::Junction(_, ref nested) if nested.is_empty() => return operand,
                _ => flat.push(operand),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Junction(kind, flat) }
    }

    pub fn quantified(kind: Kind, binders: Vec<impl Into<Binder>>, body: Self) -> Self {
        let mut binders: Vec<Binder> = binders.into_iter().map(Into::into).collect();
        match body {
            _ if binders.is_empty() => body,
            Self::Junction(_, ref operands) if operands.is_empty() => body,
            Self::Quantified(inner, nested, body) if inner == kind => {
                binders.extend(nested);
                Self::Quantified(kind, binders, body)
            }
            _ => Self::Quantified(kind, binders, Box::new(body)),
        }
    }

    /// Visits every occurrence in an atom, whether free or bound.
    pub fn for_each_variable(&self, visit: &mut impl FnMut(Variable)) {
        match self {
            Self::Literal(_, atom) => atom.for_each_variable(visit),
            Self::Junction(_, operands) => {
                operands.iter().for_each(|operand| operand.for_each_variable(visit));
            }
            Self::Quantified(_, _, body) => body.for_each_variable(visit),
        }
    }
}
