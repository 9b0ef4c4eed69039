//! Terms and their symbols, with the checks of their sorts.

use super::{Lowered, Lowering};
use crate::logic::Status;
use crate::logic::stack::descend;
use crate::logic::{Numbers, Operator, Sort, Symbol, Term, Variable};
use crate::syntax::read::parser::Dialect;
use crate::syntax::read::text::canonical;
use crate::syntax::read::tree::{Kind, Node};

impl<'a> Lowering<'a, '_> {
    pub(super) fn comparable_term(&mut self, node: &Node<'a>, other: &Term) -> Lowered<Term> {
        let expected = other.sort(&self.symbols.signature);
        let term = self.side(node)?;
        self.check_sort(node, &term, expected, || "the term that it is compared with".into())?;
        Ok(term)
    }

    /// The symbol of an application, and its arguments.
    pub(super) fn spine<'n>(&self, node: &'n Node<'a>) -> Lowered<(&'a str, &'n [Node<'a>])> {
        let (head, arguments) = node.spine();
        match head.kind == Kind::Word && (node.kind == Kind::Word || head.operands.is_empty()) {
            true => Ok((head.token, arguments)),
            false => Err(self.text.beyond_first_order(head.token)),
        }
    }

    pub(super) fn application(
        &mut self,
        head: &str,
        arguments: &[Node<'a>],
        is_predicate: bool,
    ) -> Lowered<(Symbol, Box<[Term]>)> {
        let Some(operator) = Operator::named(head) else {
            let symbol = self.symbol(head, arguments.len(), is_predicate)?;
            return Ok((symbol, self.arguments(head, symbol, arguments)?));
        };
        if !self.dialect.is_typed() && !self.symbols.signature.has_arithmetic() {
            return Err(self
                .text
                .unsupported(head, format!("arithmetic (`{head}`) outside `tff`")));
        } else if (operator.is_predicate(), operator.arity()) != (is_predicate, arguments.len()) {
            let kind = if operator.is_predicate() { "predicate" } else { "function" };
            let cause = format!("`{head}` is a {kind} of arity {}", operator.arity());
            return Err(self.text.error(Status::TypeError, head, cause));
        }
        let mut terms = vec![self.term(&arguments[0])?];
        let sort = terms[0].sort(&self.symbols.signature);
        let Some(numbers) = self.symbols.signature.numbers(sort) else {
            let cause = format!(
                "this term has type `{}`, but `{head}` takes numbers",
                self.symbols.signature.sort_name(sort)
            );
            return Err(self.error(Status::TypeError, &arguments[0], &cause));
        };
        for argument in &arguments[1..] {
            terms.push(self.term(argument)?);
            self.check_sort(argument, &terms[1], sort, || {
                format!("the first argument of `{head}`")
            })?;
        }
        Ok((self.symbols.signature.operator(operator, numbers), terms.into()))
    }

    fn number(&mut self, literal: &str) -> Lowered<Symbol> {
        let value = self.text.number(literal)?;
        Ok(self.symbols.signature.numeral(Numbers::of_literal(literal), value))
    }

    fn arguments(
        &mut self,
        token: &str,
        head: Symbol,
        arguments: &[Node<'a>],
    ) -> Lowered<Box<[Term]>> {
        let mut terms = Vec::with_capacity(arguments.len());
        for (index, argument) in arguments.iter().enumerate() {
            let term = self.term(argument)?;
            if self.symbols.is_undeclared(head)
                && term.sort(&self.symbols.signature) != Sort::INDIVIDUAL
            {
                let sort = self.symbols.signature.sort_name(term.sort(&self.symbols.signature));
                let cause = format!(
                    "`{token}` is not declared, so it takes only `$i`, but argument {} has type `{sort}`",
                    index + 1
                );
                return Err(self.text.error(Status::TypeError, token, cause));
            }
            let declaration = &self.symbols.signature[head];
            let place = || format!("argument {} of `{}`", index + 1, declaration.name);
            self.check_sort(argument, &term, declaration.arguments[index], place)?;
            terms.push(term);
        }
        Ok(terms.into())
    }

    fn check_sort(
        &self,
        node: &Node<'a>,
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
        let subject = match term {
            Term::Application(head, _) if self.symbols.is_undeclared(*head) => {
                format!("`{}` is not declared, so it", signature[*head].name)
            }
            _ => "this term".into(),
        };
        let cause = format!("{subject} has type `{found}`, but {} has type `{expected}`", place());
        Err(self.error(Status::TypeError, node, &cause))
    }

    /// One side of an equation. A formula here is not ill-typed, since TXF can equate formulas.
    pub(super) fn side(&mut self, node: &Node<'a>) -> Lowered<Term> {
        if self.dialect == Dialect::Tff
            && let Node { kind: Kind::Word, token, operands } = node.unbracketed()
        {
            let find =
                |is_predicate| self.symbols.find(canonical(token), operands.len(), is_predicate);
            let is_comparison = Operator::named(token).is_some_and(|it| it.is_predicate());
            if is_comparison || find(true).is_some() && find(false).is_none() {
                return Err(self.text.beyond_first_order(token));
            }
        }
        self.term(node)
    }

    fn term(&mut self, node: &Node<'a>) -> Lowered<Term> {
        let is_typed = self.dialect.is_typed();
        let node = if is_typed { node.unbracketed() } else { node };
        let constant = |symbol| Term::Application(symbol, Box::default());
        match (node.kind, node.token) {
            (Kind::Variable, name) => self.variable(name).map(Term::Variable),
            // A numeral that untyped formulas have made a constant stays one.
            (Kind::Number, numeral)
                if (is_typed || self.symbols.signature.has_arithmetic())
                    && self.symbols.find(numeral, 0, false).is_none() =>
            {
                self.number(numeral).map(constant)
            }
            (Kind::Number | Kind::Object, token) => self.symbol(token, 0, false).map(constant),
            (Kind::Word, _) | (Kind::Infix, "@") => {
                let (head, arguments) = self.spine(node)?;
                let (function, terms) = descend(|| self.application(head, arguments, false))?;
                Ok(Term::Application(function, terms))
            }
            _ if is_typed => Err(self.text.beyond_first_order(node.token)),
            (Kind::Bracketed, _) => Err(self.error(
                Status::SyntaxError,
                node,
                "only `tff` allows brackets around an argument or a side of an equation",
            )),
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
            return Err(match name {
                "$true" | "$false" | "$distinct" | "$ite" | "$let" if self.dialect.is_typed() => {
                    self.text.beyond_first_order(token)
                }
                _ => self.text.unsupported(token, format!("this use of `{name}`")),
            });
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
}
