//! Sorts. Each use of one with parameters is a sort of its own in the signature.

use std::rc::Rc;

use super::context::Context;
use super::datatypes::{Variant, VariantSymbols};
use super::names::{spelling, tptp_name};
use super::sexp::{Kind, Sexp};
use super::unsupported::unknown;
use super::{MAX_SORT_BYTES, Read};
use crate::logic::stack::descend;
use crate::logic::{Meaning, Numbers, Sort, SortKind, Status, Symbol, Truth, Type};

/// The deepest that a sort may be written.
const MAX_SORT_DEPTH: usize = MAX_SORT_BYTES / 4;

#[derive(Clone)]
pub struct SortSymbol {
    pub arity: usize,
    pub definition: Definition,
}

#[derive(Clone)]
pub enum Definition {
    Boolean,
    Numbers(Numbers),
    Array,
    Free,
    Alias(Rc<Pattern>),
    /// It has no variants while its own declaration is being read.
    Datatype(Option<Rc<[Variant]>>),
}

impl SortSymbol {
    pub const BUILT_IN: [(&str, Self); 4] = [
        ("Bool", Self { arity: 0, definition: Definition::Boolean }),
        ("Int", Self { arity: 0, definition: Definition::Numbers(Numbers::Integers) }),
        ("Real", Self { arity: 0, definition: Definition::Numbers(Numbers::Reals) }),
        ("Array", Self { arity: 2, definition: Definition::Array }),
    ];
}

/// A sort that may have parameters in it.
pub enum Pattern {
    Parameter(usize),
    /// By a place in [`Context::sorts`].
    Applied(usize, Vec<Pattern>),
}

/// Where a sort of the signature comes from, and the symbols that come with it.
pub struct Instance {
    pub spelling: String,
    /// A place in [`Context::sorts`].
    pub symbol: usize,
    pub arguments: Vec<Type>,
    /// For arrays: `select` and `store`.
    pub access: Option<[Symbol; 2]>,
    pub variants: Vec<VariantSymbols>,
}

impl Context {
    pub fn add_sort_symbol(&mut self, name: Sexp, symbol: SortSymbol) -> Read<usize> {
        if self.sorts.contains_key(name.symbol()?) {
            return Err(name.ill_typed(format_args!("the sort {name} is already declared")));
        }
        Ok(self.sorts.insert_full(name.symbol()?.into(), symbol).0)
    }

    pub fn sort(&mut self, sort: Sexp) -> Read<Type> {
        let pattern = self.pattern(sort, &[], 0)?;
        self.resolve(sort, &pattern, &[])
    }

    pub fn pattern(&self, sort: Sexp, parameters: &[&str], depth: usize) -> Read<Pattern> {
        let items = sort.items();
        let (name, arguments) = match items[..] {
            _ if depth > MAX_SORT_DEPTH => return Err(too_long(sort)),
            [first, name, ..] if first.text() == "_" => return Err(unknown("sort", name)),
            [name, _, ..] => (name, &items[1..]),
            _ if sort.kind() == Kind::Symbol => (sort, &[][..]),
            _ => return Err(sort.expected("a sort")),
        };
        let word = name.symbol()?;
        if let Some(place) = parameters.iter().position(|&it| it == word && arguments.is_empty()) {
            return Ok(Pattern::Parameter(place));
        }
        let (place, _, symbol) = self.sorts.get_full(word).ok_or_else(|| unknown("sort", name))?;
        let arguments = arguments.iter().map(|&it| self.pattern(it, parameters, depth + 1));
        let mut arguments = arguments.collect::<Read<Vec<_>>>()?;
        // Z3's older declarations leave out a datatype's own parameters.
        if arguments.is_empty() && matches!(symbol.definition, Definition::Datatype(None)) {
            arguments.extend((0..parameters.len().min(symbol.arity)).map(Pattern::Parameter));
        }
        if arguments.len() != symbol.arity {
            return Err(sort.ill_typed(format_args!("{name} has the arity {}", symbol.arity)));
        }
        Ok(Pattern::Applied(place, arguments))
    }

    pub fn resolve(&mut self, at: Sexp, pattern: &Pattern, parameters: &[Type]) -> Read<Type> {
        descend(|| match pattern {
            Pattern::Parameter(place) => Ok(parameters[*place]),
            Pattern::Applied(symbol, arguments) => {
                let arguments = arguments.iter().map(|it| self.resolve(at, it, parameters));
                let arguments = arguments.collect::<Read<_>>()?;
                self.instantiate(at, *symbol, arguments)
            }
        })
    }

    pub fn instantiate(&mut self, at: Sexp, symbol: usize, arguments: Vec<Type>) -> Read<Type> {
        let key = (symbol, arguments);
        if let Some(&known) = self.applied_sorts.get(&key) {
            return Ok(known);
        }
        let (definition, arguments) = (self.sorts[symbol].definition.clone(), key.1.clone());
        let result = match &definition {
            Definition::Boolean => None,
            Definition::Numbers(numbers) => Some(self.source.signature.number_sort(*numbers)),
            Definition::Alias(pattern) => self.resolve(at, pattern, &arguments)?,
            _ => Some(self.add_sort(symbol, &arguments)),
        };
        if self.spell(result).len() > MAX_SORT_BYTES {
            return Err(too_long(at));
        }
        // A datatype's fields may be of this very sort.
        self.applied_sorts.insert(key, result);
        match (definition, result) {
            (Definition::Array, Some(sort)) => self.add_access(sort, &arguments),
            (Definition::Datatype(Some(variants)), Some(sort)) => {
                self.add_variants(at, sort, &variants, &arguments)?;
            }
            _ => {}
        }
        Ok(result)
    }

    fn add_sort(&mut self, symbol: usize, arguments: &[Type]) -> Sort {
        let (name, _) = self.sorts.get_index(symbol).expect("it is declared");
        let words: Vec<_> = arguments.iter().map(|&it| self.spell(it)).collect();
        let spelling = match words[..] {
            [] => spelling(name).into(),
            _ => format!("({} {})", spelling(name), words.join(" ")),
        };
        let is_taken = self.functions.contains_key(name);
        let name =
            tptp_name(&if is_taken { format!("(sort {spelling})") } else { spelling.clone() });
        let (sort, arguments) = (self.source.signature.add_sort(name), arguments.to_vec());
        let instance = Instance { spelling, symbol, arguments, access: None, variants: Vec::new() };
        self.instances.insert(sort, instance);
        sort
    }

    fn add_access(&mut self, array: Sort, arguments: &[Type]) {
        let [index, element] = [0, 1].map(|place| self.sort_of(arguments[place]));
        self.source.signature.set_sort_kind(array, SortKind::Array { index, element });
        let [select, store] =
            ["select", "store"].map(|name| format!("(as {name} {})", self.spell(Some(array))));
        let read = self.add_symbol(&select, vec![array, index], Some(element), Meaning::Read);
        let store = self.add_symbol(
            &store,
            vec![array, index, element],
            Some(array),
            Meaning::Store { read },
        );
        self.instances[&array].access = Some([read, store]);
    }

    /// The sort of an argument of this type.
    pub fn sort_of(&mut self, of: Type) -> Sort {
        of.or(self.source.truth.map(|truth| truth.sort)).unwrap_or_else(|| {
            let sort = self.add_sort(0, &[]);
            self.source.signature.set_sort_kind(sort, SortKind::Datatype);
            let constants = ["false", "true"]
                .map(|name| self.add_symbol(name, Vec::new(), Some(sort), Meaning::Constructor));
            self.source.truth.insert(Truth { sort, constants }).sort
        })
    }

    pub fn instance(&self, of: Type) -> Option<&Instance> {
        self.instances.get(&of?)
    }

    pub fn numbers(&self, of: Type) -> Option<Numbers> {
        self.source.signature.numbers(of?)
    }

    pub fn spell(&self, of: Type) -> &str {
        match self.numbers(of) {
            Some(Numbers::Integers) => "Int",
            Some(_) => "Real",
            None => self.instance(of).map_or("Bool", |instance| &instance.spelling),
        }
    }
}

fn too_long(sort: Sexp) -> Box<super::Fault> {
    let cause = format!("a sort is longer than the limit of {MAX_SORT_BYTES} bytes");
    sort.fault(Status::InputError, cause)
}
