//! Terms and formulas of any language in a mathematician's notation, with few brackets.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use crate::logic::Operator;
use crate::logic::stack::descend;
use crate::syntax::printable;

/// Shared parts can be exponentially long when they are written out.
const MAX_BYTES: usize = 100_000;

#[derive(Clone)]
pub enum Expression {
    Name(Rc<str>),
    Apply(Rc<Expression>, Rc<[Expression]>),
    Prefix(Sign, Rc<Expression>),
    Infix(Sign, Rc<[Expression]>),
    /// With all that comes before the body, such as `∀X Y.`
    Binder(Rc<str>, Rc<Expression>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sign {
    pub text: &'static str,
    pub binding: Binding,
    /// Whether it needs no brackets within itself.
    pub is_associative: bool,
    /// The sign of the opposite relation, if it has one.
    opposite: Option<&'static str>,
}

/// How tightly something binds its operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Binder,
    Implication,
    Junction,
    Relation,
    Sum,
    Negative,
    Product,
    Atom,
}

impl Sign {
    pub const NOT: Self = Self::new("¬", Binding::Product);
    pub const AND: Self = Self::new(" ∧ ", Binding::Junction).associative();
    pub const OR: Self = Self::new(" ∨ ", Binding::Junction).associative();
    pub const IMPLIES: Self = Self::new(" → ", Binding::Implication);
    pub const EQUIVALENT: Self = Self::new(" ↔ ", Binding::Implication);
    pub const EQUAL: Self = Self::relation(" = ", " ≠ ");
    pub const LESS: Self = Self::new(" < ", Binding::Relation);
    pub const AT_MOST: Self = Self::new(" ≤ ", Binding::Relation);
    pub const MEMBER: Self = Self::relation(" ∈ ", " ∉ ");
    pub const SUBSET: Self = Self::relation(" ⊆ ", " ⊈ ");
    pub const PLUS: Self = Self::new(" + ", Binding::Sum);
    pub const MINUS: Self = Self::new(" − ", Binding::Sum);
    pub const TIMES: Self = Self::new("·", Binding::Product);
    const FRACTION: Self = Self::new("/", Binding::Product);
    const NEGATIVE: Self = Self::new("−", Binding::Negative);

    pub const fn new(text: &'static str, binding: Binding) -> Self {
        Self { text, binding, is_associative: false, opposite: None }
    }

    const fn relation(text: &'static str, opposite: &'static str) -> Self {
        Self { opposite: Some(opposite), ..Self::new(text, Binding::Relation) }
    }

    pub const fn associative(self) -> Self {
        Self { is_associative: true, ..self }
    }

    fn of_operator(operator: Operator) -> Option<Self> {
        Some(match operator {
            Operator::Less => Self::relation(" < ", " ≥ "),
            Operator::LessEq => Self::relation(" ≤ ", " > "),
            Operator::Greater => Self::relation(" > ", " ≤ "),
            Operator::GreaterEq => Self::relation(" ≥ ", " < "),
            Operator::Sum => Self::PLUS.associative(),
            Operator::Difference => Self::MINUS,
            Operator::Product => Self::TIMES.associative(),
            Operator::Quotient => Self::new(" / ", Binding::Product),
            _ => return None,
        })
    }
}

impl Expression {
    pub fn name(name: &str) -> Self {
        match name.strip_prefix('-') {
            Some(magnitude) => Self::Prefix(Sign::NEGATIVE, Self::name(magnitude).into()),
            None => match name
                .split_once('/')
                .filter(|_| name.starts_with(|it: char| it.is_ascii_digit()))
            {
                Some((whole, "1")) => Self::name(whole),
                Some((above, below)) => {
                    Self::Infix(Sign::FRACTION, [above, below].map(Self::name).into())
                }
                None => Self::Name(name.into()),
            },
        }
    }

    pub fn truth(value: bool) -> Self {
        Self::name(if value { "true" } else { "false" })
    }

    /// A symbol at its arguments. Arithmetic's have their usual signs.
    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        let operator = Operator::named(name).filter(|it| it.arity() == arguments.len());
        match (operator, operator.and_then(Sign::of_operator)) {
            (_, Some(sign)) => Self::Infix(sign, arguments.into()),
            (Some(Operator::Negate), _) => {
                Self::Prefix(Sign::NEGATIVE, arguments[0].clone().into())
            }
            _ => Self::name(name).at(arguments),
        }
    }

    pub fn at(self, arguments: Vec<Self>) -> Self {
        match self {
            _ if arguments.is_empty() => self,
            Self::Apply(head, first) => {
                Self::Apply(head, first.iter().cloned().chain(arguments).collect())
            }
            _ => Self::Apply(self.into(), arguments.into()),
        }
    }

    pub fn negated(self) -> Self {
        if let Self::Infix(sign, operands) = &self
            && let Some(opposite) = sign.opposite
        {
            return Self::Infix(Sign::relation(opposite, sign.text), operands.clone());
        }
        Self::Prefix(Sign::NOT, self.into())
    }

    /// A conjunction or a disjunction of any length.
    pub fn junction(sign: Sign, mut operands: Vec<Self>) -> Self {
        match operands.len() {
            0 => Self::truth(sign == Sign::AND),
            1 => operands.remove(0),
            _ => Self::Infix(sign, operands.into()),
        }
    }

    /// Each variable comes with its type, unless there is just one type.
    pub fn bound(binder: &str, variables: &[(String, Option<String>)], body: Self) -> Self {
        let group = |group: &[(String, Option<String>)]| {
            let names = Vec::from_iter(group.iter().map(|it| &*it.0)).join(" ");
            group[0].1.as_ref().map_or(names.clone(), |ty| format!("{names}: {ty}"))
        };
        let groups = Vec::from_iter(variables.chunk_by(|a, b| a.1 == b.1).map(group));
        match groups[..] {
            [] => body,
            _ => Self::Binder(format!("{binder}{}.", groups.join(", ")).into(), body.into()),
        }
    }

    fn binding(&self) -> Binding {
        match self {
            Self::Name(_) | Self::Apply(..) => Binding::Atom,
            Self::Prefix(sign, _) | Self::Infix(sign, _) => sign.binding,
            Self::Binder(..) => Binding::Binder,
        }
    }

    fn write(&self, out: &mut String) {
        if out.len() > MAX_BYTES {
            return out.push('…');
        }
        descend(|| match self {
            Self::Name(name) => out.push_str(name),
            Self::Apply(head, arguments) => {
                head.write_operand(head.binding() == Binding::Atom, out);
                for (place, argument) in arguments.iter().enumerate() {
                    out.push_str(if place == 0 { "(" } else { ", " });
                    argument.write(out);
                }
                out.push(')');
            }
            Self::Prefix(sign, operand) => {
                out.push_str(sign.text);
                operand.write_operand(operand.binding() == Binding::Atom, out);
            }
            Self::Infix(sign, operands) => {
                for (place, operand) in operands.iter().enumerate() {
                    out.push_str(if place == 0 { "" } else { sign.text });
                    let is_same = matches!(operand, Self::Infix(inner, _) if inner == sign);
                    let is_tighter = operand.binding() > sign.binding;
                    operand.write_operand(is_tighter || is_same && sign.is_associative, out);
                }
            }
            Self::Binder(variables, body) => {
                out.extend([variables, " "]);
                body.write(out);
            }
        })
    }

    fn write_operand(&self, is_bare: bool, out: &mut String) {
        out.extend((!is_bare).then_some('('));
        self.write(out);
        out.extend((!is_bare).then_some(')'));
    }
}

impl Display for Expression {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        out.write_str(&printable(&text))
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let items = Vec::from_iter(items.iter().map(AsRef::as_ref));
    match &items[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
