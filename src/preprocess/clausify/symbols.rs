//! Skolem symbols and defined predicates.

use fnv::FnvHashSet;

use crate::logic::{Declaration, Origin, Signature, Sort, Symbol, Term, Variable};

const SKOLEM_PREFIX: &str = "sK";
const DEFINITION_PREFIX: &str = "sP";

pub trait NewSymbols {
    /// A Skolem function, or without a `result` a defined predicate.
    fn symbol(&mut self, arguments: &[Variable], result: Option<Sort>) -> Symbol;
}

pub fn as_terms(variables: &[Variable]) -> Box<[Term]> {
    variables.iter().copied().map(Term::Variable).collect()
}

/// Adds symbols to a signature, under names that it does not use yet.
pub struct Declare {
    signature: Signature,
    taken: FnvHashSet<String>,
    skolems: usize,
    definitions: usize,
}

impl Declare {
    pub fn new(signature: Signature) -> Self {
        let symbols = signature.symbols().map(|symbol| signature[symbol].name.as_str());
        let taken = symbols
            .chain(signature.sorts().map(|sort| signature.sort_name(sort)))
            .filter(|name| name.starts_with(SKOLEM_PREFIX) || name.starts_with(DEFINITION_PREFIX))
            .map(String::from)
            .collect();
        Self { signature, taken, skolems: 0, definitions: 0 }
    }

    pub fn upcoming(&self) -> Symbol {
        Symbol(self.signature.symbols().len() as u32)
    }

    pub fn into_signature(self) -> Signature {
        self.signature
    }
}

impl NewSymbols for Declare {
    fn symbol(&mut self, arguments: &[Variable], result: Option<Sort>) -> Symbol {
        let (prefix, counter, origin) = match result {
            Some(_) => (SKOLEM_PREFIX, &mut self.skolems, Origin::Skolem),
            None => (DEFINITION_PREFIX, &mut self.definitions, Origin::Definition),
        };
        let name = loop {
            let name = format!("{prefix}{counter}");
            *counter += 1;
            if !self.taken.contains(&name) {
                break name;
            }
        };
        let arguments = arguments.iter().map(|variable| variable.sort).collect();
        self.signature.add_symbol(Declaration::free(name, arguments, result, origin))
    }
}

/// Hands out again the symbols that were declared from this one on.
pub struct Replay(pub Symbol);

impl NewSymbols for Replay {
    fn symbol(&mut self, _: &[Variable], _: Option<Sort>) -> Symbol {
        let symbol = self.0;
        self.0 = Symbol(symbol.0 + 1);
        symbol
    }
}
