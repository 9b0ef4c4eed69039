//! Sorts and symbols by name. One name may stand for several symbols, which differ in arity or in
//! being functions or predicates.

use std::hash::BuildHasher;

use fnv::{FnvBuildHasher, FnvHashMap, FnvHashSet};
use hashbrown::HashTable;

use crate::logic::{Declaration, Meaning, Origin, Signature, Sort, Symbol};

/// Names are canonical.
pub struct Symbols {
    pub signature: Signature,
    sorts: FnvHashMap<String, Sort>,
    /// Each symbol with the hash of its name, so that growing the table reads no name.
    by_name: HashTable<(Symbol, u64)>,
    /// Those whose type was stated, not assumed.
    declared: FnvHashSet<Symbol>,
}

impl Symbols {
    pub fn new(signature: Signature) -> Self {
        let sorts =
            signature.sorts().map(|sort| (signature.sort_name(sort).into(), sort)).collect();
        let mut by_name = HashTable::new();
        // Arithmetic is overloaded, so the signature finds its symbols by their meaning.
        let named = signature.symbols().filter(|&it| {
            !matches!(signature.meaning(it), Meaning::Numeral | Meaning::Operator(_))
        });
        named.for_each(|symbol| enter(&mut by_name, symbol, &signature[symbol].name));
        Self { signature, sorts, by_name, declared: FnvHashSet::default() }
    }

    pub fn sort(&self, name: &str) -> Option<Sort> {
        self.sorts.get(name).copied()
    }

    pub fn declare_sort(&mut self, name: &str) -> Sort {
        *self.sorts.entry(name.into()).or_insert_with(|| self.signature.add_sort(name.into()))
    }

    /// Lets another spelling stand for a sort.
    pub fn alias(&mut self, name: &str, sort: Sort) {
        self.sorts.insert(name.into(), sort);
    }

    pub fn find(&self, name: &str, arity: usize, is_predicate: bool) -> Option<Symbol> {
        self.named(name).find(|&symbol| {
            let Declaration { arguments, result, .. } = &self.signature[symbol];
            arguments.len() == arity && result.is_none() == is_predicate
        })
    }

    /// The first symbol of this name whose type was stated.
    pub fn find_declared(&self, name: &str) -> Option<Symbol> {
        self.named(name).filter(|symbol| self.declared.contains(symbol)).min()
    }

    /// Whether it is a plain symbol whose type was only assumed.
    pub fn is_undeclared(&self, symbol: Symbol) -> bool {
        let Declaration { meaning, arguments, result, .. } = &self.signature[symbol];
        *meaning == Meaning::Free
            && !self.declared.contains(&symbol)
            && arguments.iter().chain(result).all(|&it| it == Sort::INDIVIDUAL)
    }

    /// In no particular order.
    fn named(&self, name: &str) -> impl Iterator<Item = Symbol> {
        let candidates = self.by_name.iter_hash(hash(name)).map(|entry| entry.0);
        candidates.filter(move |&symbol| self.signature[symbol].name == name)
    }

    /// Adds a symbol with TPTP's default type, in which everything is `$i`.
    pub fn assume(&mut self, name: &str, arity: usize, is_predicate: bool) -> Symbol {
        self.add(name, vec![Sort::INDIVIDUAL; arity], (!is_predicate).then_some(Sort::INDIVIDUAL))
    }

    pub fn distinct(&mut self, sort: Sort, arity: usize) -> Symbol {
        let arguments = vec![sort; arity];
        let known = self.named("$distinct").find(|&it| self.signature[it].arguments == arguments);
        known.unwrap_or_else(|| self.add("$distinct", arguments, None))
    }

    /// Whether some name is both back-quoted and quoted, which may or may not make one symbol.
    pub fn has_two_spellings(&self) -> bool {
        let names = self.signature.symbols().map(|symbol| &self.signature[symbol].name);
        let mut words = names.filter_map(|name| name.strip_prefix('`'));
        words.any(|word| self.named(&format!("'{word}'")).next().is_some())
    }

    /// Fails with the symbol if it already has another type.
    pub fn declare(
        &mut self,
        name: &str,
        arguments: Vec<Sort>,
        result: Option<Sort>,
    ) -> Result<Symbol, Symbol> {
        let known = self.find(name, arguments.len(), result.is_none());
        let symbol = known.unwrap_or_else(|| self.add(name, arguments.clone(), result));
        self.declared.insert(symbol);
        let known = &self.signature[symbol];
        if known.arguments == arguments && known.result == result {
            Ok(symbol)
        } else {
            Err(symbol)
        }
    }

    fn add(&mut self, name: &str, arguments: Vec<Sort>, result: Option<Sort>) -> Symbol {
        let meaning = match name {
            "$distinct" => Meaning::Distinct,
            _ if name.starts_with('"') => Meaning::DistinctObject,
            _ => Meaning::Free,
        };
        let declaration =
            Declaration { name: name.into(), arguments, result, origin: Origin::Input, meaning };
        let symbol = self.signature.add_symbol(declaration);
        enter(&mut self.by_name, symbol, name);
        symbol
    }
}

fn enter(by_name: &mut HashTable<(Symbol, u64)>, symbol: Symbol, name: &str) {
    let hash = hash(name);
    by_name.insert_unique(hash, (symbol, hash), |entry| entry.1);
}

fn hash(name: &str) -> u64 {
    FnvBuildHasher::default().hash_one(name)
}
