//! The symbols that TPTP defines, and connectives as terms.

use super::formulas::Place;
use super::{Lowered, Lowering};
use crate::logic::lambda::{Binder, Head, Term, Type};
use crate::logic::{Meaning, Operator, Status};
use crate::syntax::read::tree::Node;

/// `$distinct` becomes a disequation for each pair.
const MAX_DISTINCT: usize = 1_000;

impl<'a> Lowering<'a, '_> {
    /// Takes some of the arguments. Those that it has lowered but not used join `values`.
    pub(super) fn defined(
        &mut self,
        token: &str,
        arguments: &mut &[&Node<'a>],
        expected: Option<Type>,
        values: &mut Vec<Term>,
    ) -> Lowered<Term> {
        match (token, *arguments) {
            ("$true" | "$false", _) => Ok(self.bank().add(Head::Truth(token == "$true"), &[])),
            ("$ite", [condition, then, otherwise, rest @ ..]) => {
                *arguments = rest;
                let condition = self.checked(condition, Type::BOOLEAN, || "a condition".into())?;
                let then = self.term(then, Place::of(expected.filter(|_| rest.is_empty())))?;
                let ty = self.bank()[then].ty;
                let otherwise = self.checked(otherwise, ty, || "the other branch".into())?;
                Ok(self.bank().add(Head::Conditional, &[condition, then, otherwise]))
            }
            ("$ite", _) => Err(self.ill_typed(token, "`$ite` takes three arguments")),
            ("$distinct", [_, ..]) => self.distinct(token, std::mem::take(arguments)),
            ("=" | "!=" | "@=", _) => {
                let ty = self.first_domain(token, arguments, expected, values)?;
                Ok(self.connective(token, &[ty; 2]))
            }
            ("!!" | "??" | "@@+" | "@@-", _) => {
                self.binder_as_term(token, arguments, expected, values)
            }
            _ if let Some(operator) = Operator::named(token) => {
                let ty = self.first_domain(token, arguments, expected, values)?;
                self.operator(token, operator, ty)
            }
            _ if token.starts_with('$') => {
                Err(self.text.unsupported(token, format!("this use of `{token}`")))
            }
            _ => Ok(self.connective(token, &[Type::BOOLEAN; 2][usize::from(token == "~")..])),
        }
    }

    fn connective(&mut self, sign: &str, types: &[Type]) -> Term {
        let variables = self.bank().variables(types);
        let body = self.connect(sign, &variables);
        self.bank().bind(Binder::Lambda, types, body)
    }

    /// The type that an overloaded symbol works on: stated, or that of its first argument.
    fn first_domain(
        &mut self,
        token: &str,
        arguments: &mut &[&Node<'a>],
        expected: Option<Type>,
        values: &mut Vec<Term>,
    ) -> Lowered<Type> {
        match arguments.split_off_first() {
            Some(first) if token == "@=" && self.is_type(first) => self.ty(first),
            Some(first) => {
                values.push(self.term(first, Place::default())?);
                Ok(self.bank()[values[0]].ty)
            }
            None => expected
                .and_then(|it| self.bank().types.as_function(it))
                .map(|it| it.0)
                .ok_or_else(|| {
                    self.ill_typed(token, &format!("nothing shows what type `{token}` has here"))
                }),
        }
    }

    fn binder_as_term(
        &mut self,
        token: &str,
        arguments: &mut &[&Node<'a>],
        expected: Option<Type>,
        values: &mut Vec<Term>,
    ) -> Lowered<Term> {
        let ty = match *arguments {
            [first, rest @ ..] if self.is_type(first) => {
                *arguments = rest;
                self.ty(first)?
            }
            _ => {
                let predicate = self.first_domain(token, arguments, expected, values)?;
                let Some((ty, Type::BOOLEAN)) = self.bank().types.as_function(predicate) else {
                    return Err(self.ill_typed(token, &format!("`{token}` takes a predicate")));
                };
                ty
            }
        };
        let binder = match token {
            "!!" => Binder::ForAll,
            "??" => Binder::Exists,
            "@@+" => Binder::Choice,
            _ => Binder::Description,
        };
        let bank = self.bank();
        let predicate = bank.types.function(&[ty], Type::BOOLEAN);
        let variables = bank.variables(&[predicate, ty]);
        let holds = bank.add(Head::Apply, &variables);
        let body = bank.bind(binder, &[ty], holds);
        Ok(bank.bind(Binder::Lambda, &[predicate], body))
    }

    fn operator(&mut self, token: &str, operator: Operator, ty: Type) -> Lowered<Term> {
        let Some(numbers) = ty.numbers() else {
            let cause = format!("`{token}` takes numbers, not a term of type {}", self.show(ty));
            return Err(self.ill_typed(token, &cause));
        };
        let range = operator.result(numbers).map_or(Type::BOOLEAN, Type::of_numbers);
        let ty = self.bank().types.function(&vec![ty; operator.arity()], range);
        Ok(self.bank().interpreted(token, ty, Meaning::Operator(operator)))
    }

    fn distinct(&mut self, token: &str, arguments: &[&Node<'a>]) -> Lowered<Term> {
        if arguments.len() > MAX_DISTINCT {
            let cause = format!("beyond TF0, `$distinct` has a limit of {MAX_DISTINCT} arguments");
            return Err(self.text.error(Status::InputError, token, cause));
        }
        let mut terms = vec![self.term(arguments[0], Place::default())?];
        let (ty, mut disequations) = (self.bank()[terms[0]].ty, Vec::new());
        for argument in &arguments[1..] {
            let term = self.checked(argument, ty, || "the term that it is compared with".into())?;
            disequations.extend(terms.iter().map(|&it| self.connect("!=", &[it, term])));
            terms.push(term);
        }
        Ok(self.bank().join(Head::And, &disequations))
    }
}
