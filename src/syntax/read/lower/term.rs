//! Terms and their symbols, with the checks of their sorts.

use tptp::tfx;

use super::{Lowered, Lowering};
use crate::logic::Status;
use crate::logic::{Sort, Symbol, Term, Variable};
use crate::syntax::InputError;
use crate::syntax::read::statement::Dialect;
use crate::syntax::read::text::canonical;
use crate::syntax::read::tree::Node;

const ARITHMETIC: &str = "$less $lesseq $greater $greatereq $is_int $is_rat $uminus $sum \
    $difference $product $quotient $quotient_e $quotient_t $quotient_f $remainder_e $remainder_t \
    $remainder_f $floor $ceiling $truncate $round $abs $to_int $to_rat $to_real";

impl<'a> Lowering<'a, '_> {
    pub(super) fn comparable_term(&mut self, node: Node, other: &Term) -> Lowered<Term> {
        let expected = other.sort(&self.symbols.signature);
        let term = self.side(node)?;
        self.check_sort(node, &term, expected, || "the term that it is compared with".into())?;
        Ok(term)
    }

    pub(super) fn arguments(
        &mut self,
        head: Symbol,
        arguments: &[tfx::Term],
    ) -> Lowered<Box<[Term]>> {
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
                if is_typed && self.symbols.find(numeral, 0, false).is_none() {
                    return Err(self
                        .text
                        .unsupported(numeral, format!("arithmetic (`{numeral}`)")));
                }
                Ok(Term::Application(self.symbol(numeral, 0, false)?, Box::default()))
            }
            Node::Application(head, arguments) => {
                let function = self.symbol(self.text.token(head), arguments.len(), false)?;
                Ok(Term::Application(function, self.arguments(function, arguments)?))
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

    pub(super) fn symbol(
        &mut self,
        token: &str,
        arity: usize,
        is_predicate: bool,
    ) -> Lowered<Symbol> {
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
        _ if ARITHMETIC.split(' ').any(|word| word == name) => format!("arithmetic (`{name}`)"),
        _ => format!("the defined symbol `{name}`"),
    }
}
