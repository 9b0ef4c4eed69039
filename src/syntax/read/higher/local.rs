//! `$let`, which is read as a β-redex. Its definitions are simultaneous and not recursive.

use super::formulas::Place;
use super::types::applied;
use super::{Binding, Lowered, Lowering};
use crate::logic::Status;
use crate::logic::lambda::{Binder, Former, Head, Term, Type};
use crate::syntax::read::text::canonical;
use crate::syntax::read::tree::{Kind, Node};

/// The symbols that have been declared, and not yet defined.
type Undefined<'a> = Vec<(&'a str, Type)>;

impl<'a> Lowering<'a, '_> {
    /// `$let([a: s, b: t], [a,b] := pair, body)` is `(^ [P] : (^ [a,b] : body) @ P.0 @ P.1) @ pair`.
    pub(super) fn local_definitions(
        &mut self,
        operands: &[Node<'a>],
        expected: Option<Type>,
    ) -> Lowered<Term> {
        let mut undefined = Vec::new();
        for typing in items(&operands[0]) {
            let name = canonical(typing.token);
            if undefined.iter().any(|it: &(&str, Type)| it.0 == name) {
                return Err(self.ill_typed(typing.token, &format!("`{name}` is declared twice")));
            }
            undefined.push((name, self.ty(&typing.operands[0])?));
        }
        // Each symbol, with the number of its definition and its place in that one's tuple.
        let (mut symbols, mut values) = (Vec::new(), Vec::new());
        for (number, definition) in items(&operands[1]).iter().enumerate() {
            let Some([left, right]) = definition.infix(":=") else {
                let cause = "expected a definition with `:=`";
                return Err(self.text.error(Status::SyntaxError, definition.first_word(), cause));
            };
            if left.kind == Kind::List {
                let mut types = Vec::new();
                for (component, index) in left.operands.iter().zip(0..) {
                    let (name, ty) = self.take_symbol(component, &mut undefined)?;
                    if !component.operands.is_empty() {
                        return Err(self.ill_typed(name, "a symbol in a tuple takes no arguments"));
                    }
                    symbols.push((name, ty, number, Some(index)));
                    types.push(ty);
                }
                let ty = self.bank().types.add(Former::Product, &types);
                values.push(self.checked(right, ty, || "the tuple that it defines".into())?);
            } else {
                let (head, parameters) = applied(left);
                let (name, ty) = self.take_symbol(head, &mut undefined)?;
                symbols.push((name, ty, number, None));
                values.push(self.local_function(name, ty, &parameters, right)?);
            }
        }
        if let Some((name, _)) = undefined.first() {
            return Err(self.ill_typed(name, &format!("`{name}` is declared but not defined")));
        }
        let has_tuple = items(&operands[1]).iter().any(|it| it.operands[0].kind == Kind::List);
        let outer = if has_tuple { values.len() } else { 0 };
        self.depth += outer;
        symbols.iter().for_each(|&(name, ty, ..)| self.enter(name, ty));
        let body = self.term(&operands[2], Place::of(expected))?;
        symbols.iter().for_each(|it| self.leave(it.0));
        self.depth -= outer;

        let bank = self.bank();
        let mut function =
            bank.bind(Binder::Lambda, &Vec::from_iter(symbols.iter().map(|it| it.1)), body);
        if has_tuple {
            let types: Vec<_> = values.iter().map(|&it| bank[it].ty).collect();
            let variables = bank.variables(&types);
            let part = |&(.., number, index): &(_, _, usize, Option<u32>)| match index {
                Some(index) => bank.add(Head::Project(index), &[variables[number]]),
                None => variables[number],
            };
            let parts: Vec<_> = symbols.iter().map(part).collect();
            let body = bank.apply(function, &parts);
            function = bank.bind(Binder::Lambda, &types, body);
        }
        Ok(bank.apply(function, &values))
    }

    fn take_symbol(
        &self,
        node: &Node<'a>,
        undefined: &mut Undefined<'a>,
    ) -> Lowered<(&'a str, Type)> {
        let cause = "this `$let` does not declare that symbol, or has defined it already";
        let place = undefined.iter().position(|it| it.0 == canonical(node.token));
        place.map(|at| undefined.remove(at)).ok_or_else(|| self.ill_typed(node.first_word(), cause))
    }

    fn local_function(
        &mut self,
        name: &str,
        mut ty: Type,
        parameters: &[&Node<'a>],
        body: &Node<'a>,
    ) -> Lowered<Term> {
        let (mut types, outer) = (Vec::new(), self.depth);
        for parameter in parameters {
            let is_repeated = matches!(self.lookup(parameter.token), Some(Binding::Term(level, _)) if level >= outer);
            let function = self.bank().types.as_function(ty);
            let (Kind::Variable, false, Some((domain, range))) =
                (parameter.kind, is_repeated, function)
            else {
                let cause =
                    format!("`{name}` takes a different variable for each argument of its type");
                return Err(self.ill_typed(parameter.first_word(), &cause));
            };
            self.enter(parameter.token, domain);
            types.push(domain);
            ty = range;
        }
        let body = self.checked(body, ty, || format!("the result of `{name}`"))?;
        parameters.iter().for_each(|it| self.leave(it.token));
        Ok(self.bank().bind(Binder::Lambda, &types, body))
    }
}

/// Those of a list, or else the node alone.
fn items<'n, 'a>(node: &'n Node<'a>) -> &'n [Node<'a>] {
    if node.kind == Kind::List { &node.operands } else { std::slice::from_ref(node) }
}
