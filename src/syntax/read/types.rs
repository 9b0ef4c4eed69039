//! TF0's types and declarations.

use super::InputError;
use super::symbols::Symbols;
use super::text::{Text, canonical};
use super::tree::{Kind, Node};
use crate::logic::Status;
use crate::logic::{Meaning, Numbers, Signature, Sort, SortKind, Symbol};

#[derive(Clone, Copy)]
pub enum Declared {
    Sort(Sort),
    Symbol(Symbol),
}

impl Declared {
    /// Gives it the meaning of its declaration's subrole, and returns whether that has a known one.
    pub fn interpret(self, subrole: &str, signature: &mut Signature) -> bool {
        let is_datatype =
            |sort| matches!(signature.sort_kind(sort), SortKind::Datatype | SortKind::Codatatype);
        match (self, subrole) {
            (Self::Sort(sort), "datatype") => signature.set_sort_kind(sort, SortKind::Datatype),
            (Self::Sort(sort), "codatatype") => signature.set_sort_kind(sort, SortKind::Codatatype),
            (Self::Symbol(symbol), "datatype_constructor" | "codatatype_constructor")
                if signature[symbol].result.is_some_and(is_datatype) =>
            {
                signature.set_meaning(symbol, Meaning::Constructor);
            }
            _ => return false,
        }
        true
    }
}

/// Adds a sort or a symbol. A declaration may be repeated, but not changed.
pub fn declare(text: &Text, typing: &Node, symbols: &mut Symbols) -> Result<Declared, InputError> {
    let (token, name, ty) =
        (typing.token, canonical(typing.token), typing.operands[0].unbracketed());
    let mut arguments = Vec::new();
    if let Some([domain, _]) = ty.infix(">") {
        argument_sorts(text, domain, symbols, &mut arguments)?;
    }
    let result = ty.infix(">").map_or(ty, |it| &it[1]);
    let result = match (result.token, &result.operands[..]) {
        ("$tType", []) if arguments.is_empty() => {
            return Ok(Declared::Sort(symbols.declare_sort(name)));
        }
        ("$o" | "$oType", []) => None,
        _ => Some(sort(text, result, symbols)?),
    };
    symbols.declare(name, arguments, result).map(Declared::Symbol).map_err(|symbol| {
        let cause =
            format!("`{name}` already has the type `{}`", symbols.signature.type_of(symbol));
        text.error(Status::TypeError, token, cause)
    })
}

/// The sort of a variable, an argument or a function's result.
pub fn sort(text: &Text, ty: &Node, symbols: &mut Symbols) -> Result<Sort, InputError> {
    let Node { kind, token, operands } = ty.unbracketed();
    match *token {
        _ if let Some(sort) =
            symbols.sort(canonical(ty.token)).filter(|_| ty.spine().1.is_empty()) =>
        {
            Ok(sort)
        }
        _ if *kind != Kind::Word || !operands.is_empty() => Err(text.beyond_first_order(token)),
        "$tType" | "$o" | "$oType" => Err(text.beyond_first_order(token)),
        "$iType" => Ok(Sort::INDIVIDUAL),
        _ if let Some(numbers) = Numbers::ALL.into_iter().find(|it| it.name() == *token) => {
            Ok(symbols.signature.number_sort(numbers))
        }
        _ => symbols.sort(canonical(token)).ok_or_else(|| undeclared(text, token)),
    }
}

pub fn undeclared(text: &Text, token: &str) -> InputError {
    match token.starts_with('$') {
        true => text.unsupported(token, format!("the defined type `{token}`")),
        false => {
            text.error(Status::TypeError, token, format!("the type `{token}` is not declared"))
        }
    }
}

fn argument_sorts(
    text: &Text,
    domain: &Node,
    symbols: &mut Symbols,
    sorts: &mut Vec<Sort>,
) -> Result<(), InputError> {
    match domain.unbracketed().infix("*") {
        Some(factors) => factors.iter().try_for_each(|it| argument_sorts(text, it, symbols, sorts)),
        None => sort(text, domain, symbols).map(|it| sorts.push(it)),
    }
}
