//! Types and declarations.

use std::sync::Arc;

use super::{Binding, Lowered, Lowering};
use crate::logic::Status;
use crate::logic::lambda::{Constructor, Declaration, Former, Type};
use crate::logic::stack::descend;
use crate::syntax::print::type_text;
use crate::syntax::read::error::abridged;
use crate::syntax::read::parser::Dialect;
use crate::syntax::read::statement::Annotated;
use crate::syntax::read::text::canonical;
use crate::syntax::read::tree::{Kind, Node};
use crate::syntax::read::types::undeclared;
use crate::syntax::read::{InputError, MAX_NESTING};

impl<'a> Lowering<'a, '_> {
    /// Adds a type constructor or a constant. A declaration may be repeated, but not changed.
    pub(super) fn declare(&mut self, line: &Annotated<'a>) -> Lowered<()> {
        let (token, name) = (line.body.token, Arc::<str>::from(canonical(line.body.token)));
        let wording = Some((line.language, line.text.into()));
        let mut stated = line.body.operands[0].unbracketed();
        if let Some(arity) = constructor_arity(stated) {
            let constructor = Constructor { name: name.clone(), arity, wording };
            let types = &mut self.names.bank.types;
            let former = self.names.constructors.entry(name);
            return match *former.or_insert_with(|| types.declare(constructor)) {
                Former::Named(at) if types.constructors[at as usize].arity == arity => Ok(()),
                _ => {
                    Err(self.ill_typed(token, "this type already has another number of arguments"))
                }
            };
        }
        while (stated.kind, stated.token) == (Kind::Binder, "!>") {
            let (body, bound) = stated.operands.split_last().expect("a binder has a body");
            for variable in bound {
                if !is_type_variable(variable) {
                    return Err(self.text.unsupported(variable.token, "a dependent type"));
                }
                self.enter_type_variable(variable.token);
            }
            stated = body.unbracketed();
        }
        let (parameters, ty) = (self.type_variables.len(), self.ty(stated)?);
        let declaration = Declaration { parameters, wording, ..Declaration::free(&name, ty) };
        let bank = &mut self.names.bank;
        let constant =
            *self.names.constants.entry(name).or_insert_with(|| bank.declare(declaration));
        let Declaration { name, parameters: count, ty: known, .. } = &self.names.bank[constant];
        match (*count, *known) == (parameters, ty) {
            true => Ok(()),
            false => Err(self
                .ill_typed(token, &format!("`{name}` already has the type {}", self.show(*known)))),
        }
    }

    pub(super) fn enter_type_variable(&mut self, name: &'a str) {
        let former = Former::Variable(self.type_variables.len() as u32);
        let ty = self.bank().types.add(former, &[]);
        self.type_variables.push(name);
        self.scope.entry(name).or_default().push(Binding::Type(ty));
    }

    /// Gives an existential type variable a new type, which is named once all names are known.
    pub(super) fn enter_witness(&mut self, name: &'a str) {
        if self.witnesses_used == self.witnesses.len() {
            let types = &mut self.names.bank.types;
            let former = types.declare(Constructor { name: "".into(), arity: 0, wording: None });
            self.witnesses.push(types.add(former, &[]));
        }
        self.scope
            .entry(name)
            .or_default()
            .push(Binding::Type(self.witnesses[self.witnesses_used]));
        self.witnesses_used += 1;
    }

    pub(super) fn ty(&mut self, node: &Node<'a>) -> Lowered<Type> {
        let node = node.unbracketed();
        let ty = descend(|| match (node.kind, node.token) {
            (Kind::Infix, ">") => self.function_type(&node.operands),
            (Kind::List, _) => {
                let components = self.types(&node.operands)?;
                Ok(self.bank().types.add(Former::Product, &components))
            }
            (Kind::Variable, name) => match self.lookup(name) {
                Some(Binding::Type(ty)) => Ok(ty),
                Some(_) => Err(self.ill_typed(name, "expected a type, found a term")),
                None => Err(self.unbound(name)),
            },
            (Kind::Word, _) | (Kind::Infix, "@") => self.constructed(node),
            (Kind::Binder, "!>" | "?*") => {
                Err(self.text.unsupported(node.token, "a type with this quantifier within it"))
            }
            _ => Err(self.ill_typed(node.first_word(), "expected a type")),
        })?;
        match self.names.bank.types.size(ty) as usize > MAX_TYPE_SIZE {
            true => Err(self.text.error(
                Status::InputError,
                node.first_word(),
                format!("this type is past the limit of {MAX_TYPE_SIZE} symbols"),
            )),
            false => Ok(ty),
        }
    }

    pub(super) fn types(&mut self, nodes: &[Node<'a>]) -> Lowered<Vec<Type>> {
        nodes.iter().map(|it| self.ty(it)).collect()
    }

    /// `(a * b) > c` is `a > b > c`.
    fn function_type(&mut self, operands: &[Node<'a>]) -> Lowered<Type> {
        let (mut pending, mut types) = (Vec::from_iter(operands.iter().rev()), Vec::new());
        while let Some(operand) = pending.pop() {
            match operand.unbracketed().infix("*").filter(|_| !pending.is_empty()) {
                Some(factors) => pending.extend(factors.iter().rev()),
                None => types.push(self.first_order_type(operand)?),
            }
        }
        let range = types.pop().expect("it has operands");
        Ok(self.bank().types.function(&types, range))
    }

    /// Outside `thf`, only a symbol may have the type of a function.
    pub(super) fn first_order_type(&mut self, node: &Node<'a>) -> Lowered<Type> {
        let ty = self.ty(node)?;
        match self.dialect == Dialect::Thf || self.names.bank.types.as_function(ty).is_none() {
            true => Ok(ty),
            false => Err(self.ill_typed(node.first_word(), "only `thf` has functions as values")),
        }
    }

    fn constructed(&mut self, node: &Node<'a>) -> Lowered<Type> {
        let (head, arguments) = applied(node);
        let name = match (head.kind, canonical(head.token)) {
            (Kind::Word, "$oType") => "$o",
            (Kind::Word, "$iType") => "$i",
            (Kind::Word, "$tType") => {
                return Err(self.text.unsupported(head.token, "`$tType` in this place"));
            }
            (Kind::Word, name) => name,
            _ => return Err(self.ill_typed(head.first_word(), "expected a type constructor")),
        };
        let Some(&former @ Former::Named(at)) = self.names.constructors.get(name) else {
            return Err(undeclared(self.text, head.token));
        };
        let arity = self.names.bank.types.constructors[at as usize].arity;
        if arity != arguments.len() {
            return Err(self.ill_typed(head.token, &format!("the type `{name}` has arity {arity}")));
        }
        let arguments = arguments.iter().map(|it| self.ty(it)).collect::<Lowered<Vec<_>>>()?;
        Ok(self.bank().types.add(former, &arguments))
    }

    /// Whether it can only be meant as a type.
    pub(super) fn is_type(&self, node: &Node<'a>) -> bool {
        let (head, _) = applied(node);
        let name = canonical(head.token);
        match head.kind {
            Kind::Variable => matches!(self.lookup(name), Some(Binding::Type(_))),
            Kind::Word => {
                self.names.constructors.contains_key(name)
                    && !self.names.constants.contains_key(name)
            }
            Kind::List => head.operands.first().is_some_and(|it| descend(|| self.is_type(it))),
            _ => name == ">",
        }
    }

    pub(super) fn show(&self, ty: Type) -> String {
        format!("`{}`", abridged(&type_text(&self.names.bank, ty)))
    }

    pub(super) fn ill_typed(&self, token: &str, cause: &str) -> InputError {
        self.text.error(Status::TypeError, token, cause)
    }

    pub(super) fn unbound(&self, name: &str) -> InputError {
        let cause = format!("the variable `{name}` is not in the scope of a quantifier");
        self.text.error(Status::InputError, name, cause)
    }
}

/// It bounds the depth of a type too.
const MAX_TYPE_SIZE: usize = 2 * MAX_NESTING;

/// The head of a node and all its arguments, however they are bracketed.
pub fn applied<'n, 'a>(node: &'n Node<'a>) -> (&'n Node<'a>, Vec<&'n Node<'a>>) {
    let (mut head, mut arguments) = (node.unbracketed(), Vec::new());
    while let Some([function, rest @ ..]) = head.infix("@") {
        arguments.extend(rest.iter().rev());
        head = function.unbracketed();
    }
    if head.kind == Kind::Word && head.token != "$let" {
        arguments.extend(head.operands.iter().rev());
    }
    arguments.reverse();
    (head, arguments)
}

pub fn is_type_variable(variable: &Node) -> bool {
    variable.operands.first().is_some_and(|it| constructor_arity(it) == Some(0))
}

/// Of `$tType`, `$tType > $tType`, `($tType * $tType) > $tType` and so on.
fn constructor_arity(node: &Node) -> Option<usize> {
    let is_kind = |it: &Node| it.token == "$tType" && it.operands.is_empty();
    let (mut result, mut arguments) = (node.unbracketed(), Vec::new());
    while let Some([left @ .., right]) = result.infix(">") {
        arguments.extend(left);
        result = right.unbracketed();
    }
    let mut count = 0;
    while let Some(argument) = arguments.pop().map(Node::unbracketed) {
        match argument.infix("*") {
            Some(factors) => arguments.extend(factors),
            None if is_kind(argument) => count += 1,
            None => return None,
        }
    }
    is_kind(result).then_some(count)
}
