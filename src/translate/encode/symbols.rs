//! The first-order sorts and symbols, and what each stands for.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::logic::lambda::{Bank, Former, Head, Term, Type};
use crate::logic::{Declaration, Meaning, Number, Origin, Signature, Sort, Symbol};

#[derive(Default)]
pub struct Dictionary {
    /// By sort.
    pub types: Vec<Type>,
    pub sorts: FxHashMap<Type, Sort>,
    pub symbols: FxHashMap<Key, Symbol>,
    /// The symbol that applies a function or says that a Boolean holds, with 0, or that gives the
    /// component of a tuple with this index.
    pub eliminators: FxHashMap<(Type, u32), Symbol>,
    /// The closed term of each free symbol.
    pub meanings: FxHashMap<Symbol, Term>,
    /// Some large terms that are a symbol's meaning applied to arguments.
    pub applications: FxHashMap<Term, (Symbol, Vec<Term>)>,
    /// For each formula, the step that it encodes, unless it is a law.
    pub steps: Vec<Option<usize>>,
}

/// A closed term, how many arguments its symbol takes, and whether that is a predicate.
pub type Key = (Term, usize, bool);

pub struct Symbols {
    pub signature: Signature,
    pub dictionary: Dictionary,
    /// The names of the higher-order problem.
    taken: FxHashSet<Arc<str>>,
    /// The constants whose own names are in use.
    named: FxHashSet<Term>,
    last_number: usize,
}

impl Symbols {
    pub fn new(bank: &Bank) -> Self {
        let mut signature = Signature::default();
        // The clausifier and the proof name their symbols so, and avoid only the signature's names.
        let could_recur = |name: &&str| matches!(name.as_bytes(), [b's', b'K' | b'P' | b'F', ..]);
        for name in bank.names().filter(could_recur) {
            signature.add_sort(format!("'{name}'"));
        }
        let types = vec![Type::INDIVIDUAL; signature.sorts().len()];
        let sorts = [(Type::INDIVIDUAL, Sort::INDIVIDUAL)].into_iter().collect();
        Self {
            signature,
            dictionary: Dictionary { types, sorts, ..Dictionary::default() },
            taken: bank.names().map(Arc::from).collect(),
            named: FxHashSet::default(),
            last_number: 0,
        }
    }

    pub fn sort(&mut self, bank: &Bank, ty: Type) -> Sort {
        if let Some(&sort) = self.dictionary.sorts.get(&ty) {
            return sort;
        }
        let sort = match (ty.numbers(), bank.types.former(ty)) {
            (Some(numbers), _) => self.signature.number_sort(numbers),
            (_, Former::Named(at)) if ty != Type::BOOLEAN && bank.types.size(ty) == 1 => {
                self.signature.add_sort(bank.types.constructors[at as usize].name.to_string())
            }
            _ => {
                let name = self.fresh("sort");
                self.signature.add_sort(name)
            }
        };
        self.dictionary.types.resize(self.signature.sorts().len(), ty);
        *self.dictionary.sorts.entry(ty).or_insert(sort)
    }

    pub fn has_sort(&self, ty: Type) -> bool {
        self.dictionary.sorts.contains_key(&ty)
    }

    /// Also says whether it is new. A new name starts with `stem`, unless the term is a constant.
    pub fn symbol(&mut self, bank: &Bank, key: Key, stem: &str, origin: Origin) -> (Symbol, bool) {
        if let Some(&symbol) = self.dictionary.symbols.get(&key) {
            return (symbol, false);
        }
        let (meaning, arity, is_predicate) = key;
        let (mut ty, mut arguments) = (bank[meaning].ty, Vec::new());
        while let Some((domain, range)) =
            bank.types.as_function(ty).filter(|_| arguments.len() < arity)
        {
            arguments.push(self.sort(bank, domain));
            ty = range;
        }
        let result = (!is_predicate).then(|| self.sort(bank, ty));
        let constant = match bank[meaning].head {
            Head::Constant(constant, _) => Some(&bank[constant]),
            _ => None,
        };
        let symbol = match constant.map(|it| (it.meaning, &*it.name)) {
            Some((Meaning::Numeral, name)) => {
                let value = Number::parse(name).expect("a numeral has a value");
                self.signature.numeral(ty.numbers().expect("it is a number"), value)
            }
            Some((Meaning::Operator(operator), _)) if arity == operator.arity() => {
                let numbers = self.signature.numbers(arguments[0]).expect("it takes numbers");
                self.signature.operator(operator, numbers)
            }
            Some((meaning @ Meaning::DistinctObject, name)) => {
                let declaration = Declaration::free(name.into(), arguments, result, origin);
                self.signature.add_symbol(Declaration { meaning, ..declaration })
            }
            _ => {
                let name = match constant {
                    Some(it)
                        if (it.meaning, it.parameters) == (Meaning::Free, 0)
                            && self.named.insert(meaning) =>
                    {
                        it.name.to_string()
                    }
                    Some(it) if it.name.starts_with(|first: char| first.is_ascii_lowercase()) => {
                        self.fresh(&it.name)
                    }
                    _ => self.fresh(stem),
                };
                let symbol =
                    self.signature.add_symbol(Declaration::free(name, arguments, result, origin));
                self.dictionary.meanings.insert(symbol, meaning);
                symbol
            }
        };
        self.dictionary.symbols.insert(key, symbol);
        (symbol, true)
    }

    fn fresh(&mut self, stem: &str) -> String {
        loop {
            self.last_number += 1;
            let name = format!("{stem}_{}", self.last_number);
            if !self.taken.contains(&*name) {
                return name;
            }
        }
    }
}
