//! TF0's types and declarations.

use tptp::common::UntypedAtom;
use tptp::tfx::{AtomTyping, AtomicType, NonAtomicType, TopLevelType, UnitaryType};

use super::InputError;
use super::symbols::Symbols;
use super::text::{Text, canonical};
use super::tree::word;
use crate::logic::Status;
use crate::logic::{Meaning, Numbers, Signature, Sort, SortKind, Symbol};

const POLYMORPHISM: &str = "polymorphism (TF1)";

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
pub fn declare(
    text: &Text,
    typing: &AtomTyping,
    symbols: &mut Symbols,
) -> Result<Declared, InputError> {
    let (atom, top_level) = match typing {
        AtomTyping::Typing(atom, top_level) => (atom, top_level),
        AtomTyping::Parenthesised(inner) => return declare(text, inner, symbols),
    };
    let token = text.token(match atom {
        UntypedAtom::Constant(constant) => word(&constant.0.0),
        UntypedAtom::System(constant) => constant.0.0.0.0.0,
    });
    let name = canonical(token);

    let mut arguments = Vec::new();
    let result = match top_level {
        TopLevelType::Atomic(result) => &**result,
        TopLevelType::NonAtomic(mapping) => {
            let mut mapping = &**mapping;
            while let NonAtomicType::Parenthesised(inner) = mapping {
                mapping = inner;
            }
            let NonAtomicType::Mapping(mapping) = mapping else {
                return Err(text.unsupported(token, POLYMORPHISM));
            };
            argument_sorts(text, &mapping.domain, symbols, &mut arguments)?;
            &mapping.range
        }
    };
    let result = match head(text, result) {
        "$tType" if arguments.is_empty() => return Ok(Declared::Sort(symbols.declare_sort(name))),
        "$o" | "$oType" => None,
        _ => Some(sort(text, result, symbols)?),
    };
    symbols.declare(name, arguments, result).map(Declared::Symbol).map_err(|symbol| {
        let cause =
            format!("`{name}` already has the type `{}`", symbols.signature.type_of(symbol));
        text.error(Status::TypeError, token, cause)
    })
}

/// The sort of a variable, an argument or a function's result.
pub fn sort(text: &Text, atomic: &AtomicType, symbols: &mut Symbols) -> Result<Sort, InputError> {
    let token = head(text, atomic);
    if matches!(atomic, AtomicType::Variable(_) | AtomicType::Function(..)) {
        return Err(text.unsupported(token, POLYMORPHISM));
    }
    match token {
        "$iType" => Ok(Sort::INDIVIDUAL),
        "$tType" => Err(text.unsupported(token, POLYMORPHISM)),
        "$o" | "$oType" => Err(text.unsupported(token, "a Boolean variable or argument (TXF)")),
        _ if let Some(numbers) = Numbers::ALL.into_iter().find(|it| it.name() == token) => {
            Ok(symbols.signature.number_sort(numbers))
        }
        _ => symbols.sort(canonical(token)).ok_or_else(|| {
            if token.starts_with('$') {
                return text.unsupported(token, format!("the defined type `{token}`"));
            }
            text.error(Status::TypeError, token, format!("the type `{token}` is not declared"))
        }),
    }
}

fn argument_sorts(
    text: &Text,
    domain: &UnitaryType,
    symbols: &mut Symbols,
    sorts: &mut Vec<Sort>,
) -> Result<(), InputError> {
    match domain {
        UnitaryType::Atomic(atomic) => sorts.push(sort(text, atomic, symbols)?),
        UnitaryType::Product(factors) => {
            for factor in &factors.0 {
                argument_sorts(text, factor, symbols, sorts)?;
            }
        }
    }
    Ok(())
}

fn head<'a>(text: &'a Text, atomic: &AtomicType) -> &'a str {
    text.token(match atomic {
        AtomicType::Constant(constant) => word(&constant.0.0),
        AtomicType::Defined(defined) => defined.0.0.0.0,
        AtomicType::Variable(variable) => variable.0.0,
        AtomicType::Function(functor, _) => word(&functor.0),
    })
}
