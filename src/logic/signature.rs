//! Sorts and symbols.

use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arithmetic::Arithmetic;
use super::{FreshNames, Numbers, Operator};

/// A sort of individuals. Every sort is inhabited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sort(pub u32);

impl Sort {
    /// `$i`, the only sort of untyped input.
    pub const INDIVIDUAL: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A function or predicate symbol, numbered in order of first occurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a symbol comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Input,
    Skolem,
    Definition,
}

/// What the language says of a symbol, beyond the formulas that mention it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Free,
    /// Such as `"a"`. It differs from every other.
    DistinctObject,
    /// It makes values of the datatype that is its result.
    Constructor,
    /// `$distinct`, at one sort and arity: its arguments differ from each other.
    Distinct,
    /// See [`Signature::value`].
    Numeral,
    Operator(Operator),
    /// The element of an array at an index.
    Read,
    /// An array with one element replaced. Each sort of arrays has one, and one `read`.
    Store {
        read: Symbol,
    },
    /// A field of the values that this constructor makes. Of other values it is unknown.
    Selector {
        constructor: Symbol,
        field: u32,
    },
    /// Whether a value is made by this constructor.
    Tester {
        constructor: Symbol,
    },
}

/// What the language says of a sort's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortKind {
    Free,
    /// Each value is made by exactly one constructor, from exactly one list of arguments, and does
    /// not contain itself.
    Datatype,
    /// The same, but a value may contain itself.
    Codatatype,
    Numbers(Numbers),
    /// All the functions from `index` to `element`.
    Array {
        index: Sort,
        element: Sort,
    },
}

/// A symbol's name and type.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// As TPTP spells it, with quotes only where they are needed.
    pub name: String,
    pub arguments: Vec<Sort>,
    /// `None` for a predicate.
    pub result: Option<Sort>,
    pub origin: Origin,
    pub meaning: Meaning,
}

impl Declaration {
    pub fn free(name: String, arguments: Vec<Sort>, result: Option<Sort>, origin: Origin) -> Self {
        Self { name, arguments, result, origin, meaning: Meaning::Free }
    }

    /// Whether it is a numeral of untyped input, and so a plain constant.
    pub fn is_numeral(&self) -> bool {
        self.meaning == Meaning::Free
            && matches!(self.name.as_bytes(), [b'0'..=b'9' | b'+' | b'-', ..])
    }
}

/// The sorts and symbols of one problem.
#[derive(Clone, Debug)]
pub struct Signature {
    sorts: Vec<(String, SortKind)>,
    /// Every strategy has a copy of the signature, and few add to it.
    declarations: Arc<Vec<Declaration>>,
    interpreted: Arc<Interpreted>,
    pub(super) arithmetic: Arc<Arithmetic>,
    /// Whether formulas over it are spelled as in THF.
    pub is_curried: bool,
}

/// The symbols that are not free.
#[derive(Clone, Debug, Default)]
struct Interpreted {
    by_meaning: FxHashMap<Meaning, BTreeSet<Symbol>>,
    constructors: FxHashMap<Sort, BTreeSet<Symbol>>,
}

impl Default for Signature {
    fn default() -> Self {
        Self {
            sorts: vec![("$i".into(), SortKind::Free)],
            declarations: Arc::default(),
            interpreted: Arc::default(),
            arithmetic: Arc::default(),
            is_curried: false,
        }
    }
}

impl Signature {
    pub fn add_sort(&mut self, name: String) -> Sort {
        self.sorts.push((name, SortKind::Free));
        Sort(self.sorts.len() as u32 - 1)
    }

    pub fn add_symbol(&mut self, declaration: Declaration) -> Symbol {
        let (symbol, meaning) = (Symbol(self.declarations.len() as u32), declaration.meaning);
        Arc::make_mut(&mut self.declarations).push(declaration);
        self.set_meaning(symbol, meaning);
        symbol
    }

    /// A supply of names that no sort or symbol has.
    pub fn fresh_names(&self, prefix: &'static str) -> FreshNames {
        let symbols = self.declarations.iter().map(|declaration| &*declaration.name);
        FreshNames::avoiding(prefix, symbols.chain(self.sorts.iter().map(|sort| &*sort.0)))
    }

    /// The same, spelled as in THF and with these names for its sorts.
    pub fn curried(&self, name: impl Fn(Sort) -> String) -> Self {
        let sorts = self.sorts().map(|sort| (name(sort), self.sort_kind(sort))).collect();
        Self { sorts, is_curried: true, ..self.clone() }
    }

    pub fn sort_name(&self, sort: Sort) -> &str {
        &self.sorts[sort.index()].0
    }

    pub fn sort_kind(&self, sort: Sort) -> SortKind {
        self.sorts[sort.index()].1
    }

    pub fn set_sort_kind(&mut self, sort: Sort, kind: SortKind) {
        self.sorts[sort.index()].1 = kind;
    }

    /// A symbol that was added after this signature was copied is free.
    pub fn meaning(&self, symbol: Symbol) -> Meaning {
        self.declarations.get(symbol.index()).map_or(Meaning::Free, |it| it.meaning)
    }

    /// A symbol that has a meaning keeps it.
    pub fn set_meaning(&mut self, symbol: Symbol, meaning: Meaning) {
        let declared = &mut Arc::make_mut(&mut self.declarations)[symbol.index()];
        debug_assert!([Meaning::Free, meaning].contains(&declared.meaning));
        declared.meaning = meaning;
        if !matches!(meaning, Meaning::Free | Meaning::Numeral) {
            let Interpreted { by_meaning, constructors } = Arc::make_mut(&mut self.interpreted);
            by_meaning.entry(meaning).or_default().insert(symbol);
            if let (Meaning::Constructor, Some(sort)) = (meaning, declared.result) {
                constructors.entry(sort).or_default().insert(symbol);
            }
        }
    }

    /// In order. Free symbols and numerals are not listed.
    pub fn symbols_meaning(&self, meaning: Meaning) -> impl Iterator<Item = Symbol> {
        self.interpreted.by_meaning.get(&meaning).into_iter().flatten().copied()
    }

    /// In order.
    pub fn constructors(&self, sort: Sort) -> impl Iterator<Item = Symbol> {
        self.interpreted.constructors.get(&sort).into_iter().flatten().copied()
    }

    /// Whether it is a distinct object or a constructor. Terms with different such heads differ.
    pub fn is_rigid(&self, symbol: Symbol) -> bool {
        matches!(self.meaning(symbol), Meaning::DistinctObject | Meaning::Constructor)
    }

    /// Whether no term with the one head equals a term with the other.
    pub fn are_apart(&self, left: Symbol, right: Symbol) -> bool {
        left != right && self.is_rigid(left) && self.is_rigid(right)
    }

    /// Whether it is a constructor whose values differ from all that they contain.
    pub fn is_inductive(&self, symbol: Symbol) -> bool {
        self.meaning(symbol) == Meaning::Constructor
            && self[symbol].result.is_some_and(|sort| self.sort_kind(sort) == SortKind::Datatype)
    }

    pub fn sorts(&self) -> impl ExactSizeIterator<Item = Sort> + use<> {
        (0..self.sorts.len() as u32).map(Sort)
    }

    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.declarations.len() as u32).map(Symbol)
    }

    /// The type of a symbol, as TPTP spells it.
    pub fn type_of(&self, symbol: Symbol) -> String {
        let Declaration { arguments, result, .. } = &self[symbol];
        let name = |&sort| self.sort_name(sort);
        let result = result.as_ref().map_or("$o", name);
        match arguments.iter().map(name).collect::<Vec<_>>().as_slice() {
            [] => result.into(),
            [argument] => format!("{argument} > {result}"),
            arguments => format!("({}) > {result}", arguments.join(" * ")),
        }
    }

    /// Whether it has numbers, arrays or selectors.
    pub fn has_theories(&self) -> bool {
        let is_of_theory = |it: &Meaning| {
            matches!(it, Meaning::Read | Meaning::Selector { .. } | Meaning::Tester { .. })
        };
        self.has_arithmetic() || self.interpreted.by_meaning.keys().any(is_of_theory)
    }

    /// Whether there is any sort but `$i`.
    pub fn is_typed(&self) -> bool {
        self.sorts.len() > 1 || self.is_curried
    }
}

impl Index<Symbol> for Signature {
    type Output = Declaration;

    fn index(&self, symbol: Symbol) -> &Declaration {
        &self.declarations[symbol.index()]
    }
}
