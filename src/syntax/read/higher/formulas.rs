//! Syntax trees to well-typed terms.

use super::types::{applied, is_type_variable};
use super::{Binding, Lowered, Lowering};
use crate::logic::lambda::{Binder, Declaration, Former, Head, Term, Type};
use crate::logic::stack::descend;
use crate::logic::{Meaning, Numbers, Status};
use crate::syntax::read::MAX_NESTING;
use crate::syntax::read::parser::{CONNECTIVES, Dialect};
use crate::syntax::read::text::canonical;
use crate::syntax::read::tree::{Kind, Node};

/// What is known of a term from its surroundings.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// Only a hint, for undeclared symbols and overloaded ones.
    pub expected: Option<Type>,
    /// Its polarity once conjectures are negated, if it has one.
    sign: Option<bool>,
    /// Whether it lies within a universal quantifier.
    is_dependent: bool,
}

impl Place {
    pub fn of(expected: Option<Type>) -> Self {
        Self { expected, ..Self::default() }
    }

    fn negated(self, is_negated: bool) -> Self {
        Self { sign: self.sign.map(|it| it != is_negated), ..self }
    }
}

impl<'a> Lowering<'a, '_> {
    /// `sign` is false for a conjecture.
    pub(super) fn sentence(&mut self, node: &Node<'a>, sign: bool) -> Lowered<Term> {
        let mut free = Vec::new();
        if self.dialect == Dialect::Cnf {
            let mut pending = vec![node];
            while let Some(node) = pending.pop() {
                pending.extend(node.operands.iter().rev());
                if node.kind == Kind::Variable && self.lookup(node.token).is_none() {
                    self.enter(node.token, Type::INDIVIDUAL);
                    free.push(Type::INDIVIDUAL);
                }
            }
        }
        let body = self.formula(node, Place { sign: Some(sign), ..Place::default() })?;
        Ok(self.bank().bind(Binder::ForAll, &free, body))
    }

    fn formula(&mut self, node: &Node<'a>, place: Place) -> Lowered<Term> {
        let term = self.term(node, Place { expected: Some(Type::BOOLEAN), ..place })?;
        match self.names.bank[term].ty {
            Type::BOOLEAN => Ok(term),
            ty => {
                let cause = format!("expected a formula, found a term of type {}", self.show(ty));
                Err(self.ill_typed(node.first_word(), &cause))
            }
        }
    }

    /// `other` says what has the expected type.
    pub(super) fn checked(
        &mut self,
        node: &Node<'a>,
        expected: Type,
        other: impl Fn() -> String,
    ) -> Lowered<Term> {
        let term = self.term(node, Place::of(Some(expected)))?;
        self.require(node, term, expected, other)
    }

    pub(super) fn require(
        &self,
        node: &Node<'a>,
        term: Term,
        expected: Type,
        other: impl Fn() -> String,
    ) -> Lowered<Term> {
        let found = self.names.bank[term].ty;
        if found == expected {
            return Ok(term);
        }
        let [found, expected] = [found, expected].map(|it| self.show(it));
        let cause = format!("this term has type {found}, but {} has type {expected}", other());
        Err(self.ill_typed(node.first_word(), &cause))
    }

    pub(super) fn term(&mut self, node: &Node<'a>, place: Place) -> Lowered<Term> {
        let node = node.unbracketed();
        let term = descend(|| match (node.kind, node.token, &node.operands[..]) {
            (Kind::List, ..) | (Kind::Word, "$ite" | "$let", _) if !self.dialect.is_typed() => Err(
                self.text.error(Status::SyntaxError, node.token, "only `tff` and `thf` have this"),
            ),
            (Kind::Binder | Kind::Infix, sign, _)
                if self.dialect == Dialect::Cnf && !matches!(sign, "|" | "=" | "!=") =>
            {
                Err(self.text.error(
                    Status::SyntaxError,
                    sign,
                    "a clause is a disjunction of literals",
                ))
            }
            (Kind::Not, _, [operand]) => {
                let operand = self.formula(operand, place.negated(true))?;
                Ok(self.bank().not(operand))
            }
            (Kind::Infix, sign @ ("=" | "!="), [left, right]) => {
                let left = self.term(left, Place::default())?;
                let (ty, other) =
                    (self.bank()[left].ty, || "the term that it is compared with".into());
                let right = self.checked(right, ty, other)?;
                Ok(self.connect(sign, &[left, right]))
            }
            (Kind::Infix, sign, operands) if CONNECTIVES.contains(&sign) => {
                let operand = |(at, operand)| match (sign, at) {
                    ("<=>" | "<~>", _) => self.formula(operand, Place::default()),
                    ("=>", 0) | ("<=", 1) | ("~&" | "~|", _) => {
                        self.formula(operand, place.negated(true))
                    }
                    _ => self.formula(operand, place),
                };
                let operands =
                    operands.iter().enumerate().map(operand).collect::<Lowered<Vec<_>>>()?;
                Ok(self.connect(sign, &operands))
            }
            (Kind::Infix, "-->", [conditions, conclusions]) if conclusions.kind == Kind::List => {
                let conditions = conditions.operands.iter().map(|it| (it, true));
                let mut disjuncts = Vec::new();
                for (side, is_negated) in
                    conditions.chain(conclusions.operands.iter().map(|it| (it, false)))
                {
                    let side = self.formula(side, place.negated(is_negated))?;
                    disjuncts.push(if is_negated { self.bank().not(side) } else { side });
                }
                Ok(self.bank().join(Head::Or, &disjuncts))
            }
            (Kind::Binder, "!>" | "?*", _) | (Kind::Infix, ">" | "*", _) => {
                Err(self.ill_typed(node.first_word(), "expected a term, found a type"))
            }
            (Kind::Infix, sign, _) if sign != "@" => {
                Err(self.text.error(Status::SyntaxError, sign, format!("unexpected `{sign}`")))
            }
            (Kind::Binder, ..) => self.binder(node, place),
            (Kind::List, _, components) => self.tuple(components, place.expected),
            _ => self.application(node, place),
        })?;
        match self.names.bank[term].depth as usize > MAX_DEPTH {
            true => Err(self.text.too_deep(node.first_word(), MAX_DEPTH)),
            false => Ok(term),
        }
    }

    /// The operands have the types that the sign calls for.
    pub(super) fn connect(&mut self, sign: &str, operands: &[Term]) -> Term {
        let bank = self.bank();
        let term = match sign {
            "&" | "~&" => bank.add(Head::And, operands),
            "|" | "~|" => bank.add(Head::Or, operands),
            "=>" => bank.add(Head::Implies, operands),
            "<=" => bank.add(Head::Implies, &[operands[1], operands[0]]),
            "~" => operands[0],
            _ => bank.add(Head::Equal, operands),
        };
        if matches!(sign, "~" | "~&" | "~|" | "<~>" | "!=") { bank.not(term) } else { term }
    }

    fn binder(&mut self, node: &Node<'a>, mut place: Place) -> Lowered<Term> {
        let (body, bound) = node.operands.split_last().expect("a binder has a body");
        let binder = match node.token {
            "!" => Binder::ForAll,
            "?" => Binder::Exists,
            "^" => Binder::Lambda,
            "@-" => Binder::Description,
            _ => Binder::Choice,
        };
        if !matches!(binder, Binder::ForAll | Binder::Exists) {
            place = Place::of(place.expected);
        }
        if let (Binder::Choice | Binder::Description, [_, second, ..]) = (binder, bound) {
            return Err(self.text.unsupported(second.token, "a choice of several variables"));
        }
        let (is_universal, mut types) = (place.sign == Some(binder == Binder::ForAll), Vec::new());
        for variable in bound {
            match variable.operands.first() {
                Some(_) if !self.dialect.is_typed() => {
                    let cause = "only `tff` and `thf` give types to variables";
                    return Err(self.text.error(Status::SyntaxError, variable.token, cause));
                }
                Some(_) if is_type_variable(variable) => match place.sign {
                    _ if is_universal => self.enter_type_variable(variable.token),
                    Some(_) if !place.is_dependent => self.enter_witness(variable.token),
                    _ => {
                        let construct = "a type variable that is bound in this place";
                        return Err(self.text.unsupported(variable.token, construct));
                    }
                },
                stated => {
                    let ty = stated.map_or(Ok(Type::INDIVIDUAL), |it| self.first_order_type(it))?;
                    self.enter(variable.token, ty);
                    types.push(ty);
                    let function = place.expected.and_then(|it| self.bank().types.as_function(it));
                    place.expected = function.map(|it| it.1);
                }
            }
        }
        place.is_dependent |= is_universal;
        let body = match binder {
            Binder::Lambda => self.term(body, place)?,
            _ => self.formula(body, place)?,
        };
        bound.iter().rev().for_each(|it| self.leave(it.token));
        Ok(self.bank().bind(binder, &types, body))
    }

    fn tuple(&mut self, components: &[Node<'a>], expected: Option<Type>) -> Lowered<Term> {
        let types = &self.names.bank.types;
        let expected = expected.filter(|&it| types.former(it) == Former::Product);
        let expected = expected.map_or(Vec::new(), |it| types.arguments(it).to_vec());
        let component = |(at, it)| self.term(it, Place::of(expected.get(at).copied()));
        let components =
            components.iter().enumerate().map(component).collect::<Lowered<Vec<_>>>()?;
        Ok(self.bank().add(Head::Tuple, &components))
    }

    /// Of any head, to any number of arguments.
    fn application(&mut self, node: &Node<'a>, place: Place) -> Lowered<Term> {
        let (head, arguments) = applied(node);
        let (mut arguments, name) = (&arguments[..], canonical(head.token));
        let mut values = Vec::new();
        let function = match (head.kind, self.lookup(name)) {
            (Kind::Variable | Kind::Word, Some(Binding::Term(level, ty))) => {
                self.variable(level, ty)
            }
            (Kind::Variable, Some(_)) => {
                return Err(self.ill_typed(name, "expected a term, found a type"));
            }
            (Kind::Variable, None) => return Err(self.unbound(name)),
            (Kind::Number, _) => {
                let numbers = Numbers::of_literal(name);
                let literal = numbers.literal(&self.text.number(name)?).expect("it is a literal");
                self.bank().interpreted(&literal, Type::of_numbers(numbers), Meaning::Numeral)
            }
            (Kind::Object, _) => {
                self.bank().interpreted(name, Type::INDIVIDUAL, Meaning::DistinctObject)
            }
            (Kind::Word, _) if name == "$let" && head.operands.len() == 3 => self
                .local_definitions(
                    &head.operands,
                    place.expected.filter(|_| arguments.is_empty()),
                )?,
            (Kind::Word, _) if !name.starts_with('$') || name.starts_with("$$") => {
                self.constant(head.token, &mut arguments, place.expected)?
            }
            (Kind::Word | Kind::Connective, _) => {
                self.defined(head.token, &mut arguments, place.expected, &mut values)?
            }
            _ => self.term(head, Place::default())?,
        };
        let applied = self.bank().apply(function, &values);
        let (mut ty, name) = (self.bank()[applied].ty, head.first_word());
        for argument in arguments {
            let Some((domain, range)) = self.bank().types.as_function(ty) else {
                let ty = self.show(self.names.bank[function].ty);
                let cause = format!("this is one argument too many for a term of type {ty}");
                return Err(self.ill_typed(argument.first_word(), &cause));
            };
            let number = values.len() + 1;
            values
                .push(self.checked(argument, domain, || format!("argument {number} of `{name}`"))?);
            ty = range;
        }
        if self.dialect != Dialect::Thf && self.bank().types.as_function(ty).is_some() {
            let ty = self.show(self.names.bank[function].ty);
            return Err(
                self.ill_typed(name, &format!("`{name}` has type {ty}, so it lacks arguments"))
            );
        }
        Ok(self.bank().apply(function, &values))
    }

    /// Takes its type arguments. An undeclared one gets TPTP's default type, except in `thf`.
    fn constant(
        &mut self,
        token: &str,
        arguments: &mut &[&Node<'a>],
        expected: Option<Type>,
    ) -> Lowered<Term> {
        let name = canonical(token);
        let constant = match self.names.constants.get(name) {
            Some(&constant) => constant,
            None if self.names.constructors.contains_key(name) => {
                return Err(self.ill_typed(token, "expected a term, found a type"));
            }
            None if self.dialect == Dialect::Thf => {
                return Err(self.ill_typed(token, &format!("`{name}` is not declared")));
            }
            None => {
                let range = expected.filter(|&it| it == Type::BOOLEAN).unwrap_or(Type::INDIVIDUAL);
                let ty =
                    self.bank().types.function(&vec![Type::INDIVIDUAL; arguments.len()], range);
                let constant = self.bank().declare(Declaration::free(name, ty));
                *self.names.constants.entry(name.into()).or_insert(constant)
            }
        };
        let parameters = self.names.bank[constant].parameters;
        let Some(types) = arguments.split_off(..parameters) else {
            let cause =
                format!("`{name}` first takes as many types as it has variables: {parameters}");
            return Err(self.ill_typed(token, &cause));
        };
        let types =
            types.iter().map(|it| self.first_order_type(it)).collect::<Lowered<Vec<_>>>()?;
        let types = self.bank().types.add(Former::Product, &types);
        Ok(self.bank().add(Head::Constant(constant, types), &[]))
    }
}

/// Each variable of a binder adds a level to a term.
const MAX_DEPTH: usize = 3 * MAX_NESTING;
