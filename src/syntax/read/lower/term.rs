//! Terms and their symbols, with the checks of their sorts.

use tptp::tfx;

use super::{Lowered, Lowering};
use crate::logic::Status;
use crate::logic::{MAX_EXPONENT, Number, Numbers, Operator, Sort, Symbol, Term, Variable};
use crate::syntax::InputError;
use crate::syntax::read::statement::Dialect;
use crate::syntax::read::text::canonical;
use crate::syntax::read::tree::Node;

impl<'a> Lowering<'a, '_> {
    pub(super) fn comparable_term(&mut self, node: Node, other: &Term) -> Lowered<Term> {
        let expected = other.sort(&self.symbols.signature);
        let term = self.side(node)?;
        self.check_sort(node, &term, expected, || "the term that it is compared with".into())?;
        Ok(term)
    }

    pub(super) fn application(
        &mut self,
        head: &str,
        arguments: &[tfx::Term],
        is_predicate: bool,
    ) -> Lowered<(Symbol, Box<[Term]>)> {
        let Some(operator) = Operator::named(head) else {
            let symbol = self.symbol(head, arguments.len(), is_predicate)?;
            return Ok((symbol, self.arguments(symbol, arguments)?));
        };
        if self.dialect != Dialect::Typed && !self.symbols.signature.has_arithmetic() {
            return Err(self
                .text
                .unsupported(head, format!("arithmetic (`{head}`) outside `tff`")));
        } else if (operator.is_predicate(), operator.arity()) != (is_predicate, arguments.len()) {
            let kind = if operator.is_predicate() { "predicate" } else { "function" };
            let cause = format!("`{head}` is a {kind} of arity {}", operator.arity());
            return Err(self.text.error(Status::TypeError, head, cause));
        }
        let mut terms = vec![self.term((&arguments[0]).into())?];
        let sort = terms[0].sort(&self.symbols.signature);
        let Some(numbers) = self.symbols.signature.numbers(sort) else {
            let cause = format!(
                "this term has type `{}`, but `{head}` takes numbers",
                self.symbols.signature.sort_name(sort)
            );
            return Err(self.error(Status::TypeError, (&arguments[0]).into(), &cause));
        };
        for argument in arguments[1..].iter().map(Node::from) {
            terms.push(self.term(argument)?);
            self.check_sort(argument, &terms[1], sort, || {
                format!("the first argument of `{head}`")
            })?;
        }
        Ok((self.symbols.signature.operator(operator, numbers), terms.into()))
    }

    fn number(&mut self, literal: &str) -> Lowered<Symbol> {
        let too_large = || {
            self.text.error(
                Status::InputError,
                literal,
                format!("the exponent is past the limit of {MAX_EXPONENT}"),
            )
        };
        let value = Number::parse(literal).ok_or_else(too_large)?;
        Ok(self.symbols.signature.numeral(Numbers::of_literal(literal), value))
    }

    fn arguments(&mut self, head: Symbol, arguments: &[tfx::Term]) -> Lowered<Box<[Term]>> {
        let mut terms = Vec::with_capacity(arguments.len());
        for (index, argument) in arguments.iter().map(Node::from).enumerate() {
            let term = self.term(argument)?;
            let declaration = &self.symbols.signature[head];
            let place = || format!("argument {} of `{}`", index + 1, declaration.name);
            self.check_sort(argument, &term, declaration.arguments[index], place)?;
            terms.push(term);
        }
        Ok(terms.into())
    }

    fn check_sort(
        &self,
        node: Node,
        term: &Term,
        expected: Sort,
        place: impl Fn() -> String,
    ) -> Lowered<()> {
        let signature = &self.symbols.signature;
        let found = term.sort(signature);
        if found == expected {
            return Ok(());
        }
        let [found, expected] = [found, expected].map(|sort| signature.sort_name(sort));
        let cause = format!("this term has type `{found}`, but {} has type `{expected}`", place());
        Err(self.error(Status::TypeError, node, &cause))
    }

    /// One side of an equation. A formula here is not ill-typed, since TXF can equate formulas.
    pub(super) fn side(&mut self, node: Node) -> Lowered<Term> {
        if self.dialect == Dialect::Typed
            && let Node::Application(head, arguments) = node.unbracketed()
        {
            let name = canonical(self.text.token(head));
            let find = |is_predicate| self.symbols.find(name, arguments.len(), is_predicate);
            if find(true).is_some() && find(false).is_none() {
                return Err(self.formula_as_term(node));
            }
        }
        self.term(node)
    }

    fn term(&mut self, node: Node) -> Lowered<Term> {
        let is_typed = self.dialect == Dialect::Typed;
        match node {
            Node::Variable(name) => self.variable(self.text.token(name)).map(Term::Variable),
            Node::Number(numeral) => {
                // A numeral that untyped formulas have made a constant stays one.
                let numeral = self.text.token(numeral);
                let is_number = (is_typed || self.symbols.signature.has_arithmetic())
                    && self.symbols.find(numeral, 0, false).is_none();
                let constant =
                    if is_number { self.number(numeral)? } else { self.symbol(numeral, 0, false)? };
                Ok(Term::Application(constant, Box::default()))
            }
            Node::Application(head, arguments) => {
                let (function, terms) =
                    self.application(self.text.token(head), arguments, false)?;
                Ok(Term::Application(function, terms))
            }
            Node::Bracketed(inner) if is_typed => self.term(inner.into()),
            Node::Bracketed(_) => Err(self.error(
                Status::SyntaxError,
                node,
                "only `tff` allows brackets around an argument or a side of an equation",
            )),
            _ if is_typed => Err(self.formula_as_term(node)),
            _ => Err(self.error(Status::SyntaxError, node, "expected a term, found a formula")),
        }
    }

    fn variable(&mut self, name: &'a str) -> Lowered<Variable> {
        if let Some(&variable) = self.scope.get(name) {
            return Ok(variable);
        }
        if self.dialect != Dialect::Cnf {
            let cause = format!("the variable `{name}` is not in the scope of a quantifier");
            return Err(self.text.error(Status::InputError, name, cause));
        }
        let variable = self.new_variable(name, Sort::INDIVIDUAL);
        self.scope.insert(name, variable);
        Ok(variable)
    }

    fn symbol(&mut self, token: &str, arity: usize, is_predicate: bool) -> Lowered<Symbol> {
        let name = canonical(token);
        if let Some(symbol) = self.symbols.find(name, arity, is_predicate) {
            return Ok(symbol);
        }
        if name.starts_with('$') && !name.starts_with("$$") {
            return Err(self.text.unsupported(token, defined_construct(name)));
        }
        if let Some(declared) = self.symbols.find_declared(name) {
            let kind = if is_predicate { "predicate" } else { "function" };
            let stated = self.symbols.signature.type_of(declared);
            let cause =
                format!("`{name}` has type `{stated}`, so it is no {kind} of arity {arity}");
            return Err(self.text.error(Status::TypeError, token, cause));
        }
        Ok(self.symbols.assume(name, arity, is_predicate))
    }

    fn formula_as_term(&self, node: Node) -> InputError {
        self.text.unsupported(self.text.token(node.first_word()), "a formula as a term (TXF)")
    }
}

/// Names what a defined symbol belongs to.
fn defined_construct(name: &str) -> String {
    match name {
        "$true" | "$false" | "$distinct" => format!("this use of `{name}` (TXF)"),
        "$ite" | "$ite_f" | "$ite_t" | "$let" => format!("`{name}` (TXF)"),
        _ if Operator::named(name).is_some() => format!("this use of `{name}`"),
        _ => format!("the defined symbol `{name}`"),
    }
}
