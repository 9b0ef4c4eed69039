//! Sorts and symbols.

use std::ops::Index;
use std::sync::Arc;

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

/// A symbol's name and type.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// As TPTP spells it, with quotes only where they are needed.
    pub name: String,
    pub arguments: Vec<Sort>,
    /// `None` for a predicate.
    pub result: Option<Sort>,
    pub origin: Origin,
}

/// The sorts and symbols of one problem.
#[derive(Clone, Debug)]
pub struct Signature {
    sort_names: Vec<String>,
    /// Every strategy has a copy of the signature, and few add to it.
    declarations: Arc<Vec<Declaration>>,
}

impl Default for Signature {
    fn default() -> Self {
        Self { sort_names: vec!["$i".into()], declarations: Arc::default() }
    }
}

impl Signature {
    pub fn add_sort(&mut self, name: String) -> Sort {
        self.sort_names.push(name);
        Sort(self.sort_names.len() as u32 - 1)
    }

    pub fn add_symbol(&mut self, declaration: Declaration) -> Symbol {
        Arc::make_mut(&mut self.declarations).push(declaration);
        Symbol(self.declarations.len() as u32 - 1)
    }

    pub fn sort_name(&self, sort: Sort) -> &str {
        &self.sort_names[sort.index()]
    }

    pub fn sorts(&self) -> impl ExactSizeIterator<Item = Sort> + use<> {
        (0..self.sort_names.len() as u32).map(Sort)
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

    /// Whether there is any sort but `$i`.
    pub fn is_typed(&self) -> bool {
        self.sort_names.len() > 1
    }
}

impl Index<Symbol> for Signature {
    type Output = Declaration;

    fn index(&self, symbol: Symbol) -> &Declaration {
        &self.declarations[symbol.index()]
    }
}
