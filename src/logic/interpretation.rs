//! Interpretations that have finite tables.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, Meaning, Number, Signature, Sort, SortKind, Symbol, Term};

/// The elements of a sort that has a size are numbered from 0, and those of any other by their
/// places among [`Interpretation::values`]. A truth value is 0 or 1.
pub type Element = u32;

#[derive(Clone, Debug, Default)]
pub struct Interpretation {
    /// By sort. It is 0 for one whose elements are values.
    pub sizes: Vec<u32>,
    /// By symbol. Each is read only where the language leaves the symbol's value open.
    pub tables: Vec<Table>,
    pub values: IndexSet<Value, rustc_hash::FxBuildHasher>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Number(Number),
    Constructed(Symbol, Box<[Element]>),
    /// See [`Interpretation::array`].
    Array {
        sort: Sort,
        default: Element,
        entries: BTreeMap<Element, Element>,
    },
}

/// A symbol's values. Most may be the default, so that a wide predicate stays small.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub rows: FxHashMap<Box<[Element]>, Element>,
    pub default: Element,
}

impl Table {
    pub fn constantly(default: Element) -> Self {
        Self { default, ..Self::default() }
    }

    pub fn value(&self, arguments: &[Element]) -> Element {
        self.rows.get(arguments).copied().unwrap_or(self.default)
    }
}

impl Interpretation {
    /// One element of each sort, and every predicate false.
    pub fn trivial(signature: &Signature) -> Self {
        let tables = vec![Table::default(); signature.symbols().len()];
        Self { sizes: vec![1; signature.sorts().len()], tables, values: IndexSet::default() }
    }

    /// The same, but every interpreted sort has its values. Fails if a datatype has none.
    pub fn with_values(signature: &Signature) -> Option<Self> {
        let mut model = Self::trivial(signature);
        let defaults = model.first_elements(signature)?;
        for (symbol, table) in signature.symbols().zip(&mut model.tables) {
            table.default = signature[symbol].result.map_or(0, |sort| defaults[sort.index()]);
        }
        Some(model)
    }

    /// One element of each sort. An interpreted sort loses its size.
    pub fn first_elements(&mut self, signature: &Signature) -> Option<Vec<Element>> {
        let is_free = |sort| signature.sort_kind(sort) == SortKind::Free;
        signature.sorts().filter(|&it| !is_free(it)).for_each(|it| self.sizes[it.index()] = 0);
        let mut found: Vec<_> = signature.sorts().map(|it| is_free(it).then_some(0)).collect();
        for head in signature
            .symbols_meaning(Meaning::Constructor)
            .filter(|&it| signature[it].arguments.is_empty())
        {
            self.add_value(Value::Constructed(head, [].into()));
        }
        loop {
            let made = |head: Symbol| {
                let fields = signature[head].arguments.iter().map(|it| found[it.index()]);
                Some(Value::Constructed(head, fields.collect::<Option<_>>()?))
            };
            let value = |sort: Sort| match signature.sort_kind(sort) {
                SortKind::Numbers(_) => Some(Value::Number(Number::ZERO)),
                SortKind::Array { element, .. } => Some(Value::Array {
                    sort,
                    default: found[element.index()]?,
                    entries: BTreeMap::new(),
                }),
                _ => signature.constructors(sort).find_map(made),
            };
            let open = signature.sorts().filter(|it| found[it.index()].is_none());
            let values: Vec<_> = open.filter_map(|sort| Some((sort, value(sort)?))).collect();
            if values.is_empty() {
                return found.into_iter().collect();
            }
            values
                .into_iter()
                .for_each(|(sort, it)| found[sort.index()] = Some(self.add_value(it)));
        }
    }

    pub fn is_finite(&self, sort: Sort) -> bool {
        self.sizes[sort.index()] > 0
    }

    /// All the elements of a sort that has a size, or of an enumeration whose values it has.
    pub fn listed(&self, signature: &Signature, sort: Sort) -> Option<Vec<Element>> {
        if self.is_finite(sort) {
            return Some((0..self.sizes[sort.index()]).collect());
        }
        (signature.sort_kind(sort) == SortKind::Datatype).then_some(())?;
        signature
            .constructors(sort)
            .map(
                |it| Some(self.values.get_index_of(&Value::Constructed(it, [].into()))? as Element),
            )
            .collect()
    }

    pub fn add_value(&mut self, value: Value) -> Element {
        self.values.insert_full(value).0 as Element
    }

    /// An array in its one form: no entry is the default, and over a listed sort that is the
    /// element at the first index.
    pub fn array(
        &self,
        signature: &Signature,
        sort: Sort,
        mut default: Element,
        mut entries: BTreeMap<Element, Element>,
    ) -> Value {
        if let SortKind::Array { index, .. } = signature.sort_kind(sort)
            && let Some(indices) = self.listed(signature, index)
            && let Some(&first) = indices.first().and_then(|it| entries.get(it))
        {
            indices.into_iter().for_each(|at| _ = entries.entry(at).or_insert(default));
            default = first;
        }
        entries.retain(|_, entry| *entry != default);
        Value::Array { sort, default, entries }
    }

    /// The size of the sort of each argument.
    pub fn shape(&self, signature: &Signature, symbol: Symbol) -> Vec<u32> {
        signature[symbol].arguments.iter().map(|sort| self.sizes[sort.index()]).collect()
    }

    /// It reads every symbol from its table. `values` are those of the variables, by index. `stack` is scratch space.
    pub fn value(&self, term: &Term, values: &[Element], stack: &mut Vec<Element>) -> Element {
        match term {
            Term::Variable(variable) => values[variable.index as usize],
            Term::Application(head, terms) => self.apply(*head, terms, values, stack),
        }
    }

    pub fn holds(
        &self,
        signature: &Signature,
        atom: &Atom,
        values: &[Element],
        stack: &mut Vec<Element>,
    ) -> bool {
        let mut value = |term| self.value(term, values, stack);
        match atom {
            Atom::Equality(sides) => value(&sides[0]) == value(&sides[1]),
            Atom::Predicate(head, terms) if signature.meaning(*head) == Meaning::Distinct => {
                let mut seen = FxHashSet::default();
                terms.iter().all(|term| seen.insert(value(term)))
            }
            Atom::Predicate(head, terms) => self.apply(*head, terms, values, stack) == 1,
        }
    }

    fn apply(
        &self,
        head: Symbol,
        terms: &[Term],
        values: &[Element],
        stack: &mut Vec<Element>,
    ) -> Element {
        let (table, first) = (&self.tables[head.index()], stack.len());
        if table.rows.is_empty() {
            return table.default;
        }
        for term in terms {
            let value = self.value(term, values, stack);
            stack.push(value);
        }
        let value = table.value(&stack[first..]);
        stack.truncate(first);
        value
    }
}

/// How many tuples there are of these sizes. It saturates.
pub fn cells(shape: &[u32]) -> u64 {
    shape.iter().fold(1, |cells, &size| cells.saturating_mul(size.into()))
}

/// Every tuple of these sizes, in lexical order.
pub fn tuples(shape: &[u32]) -> impl Iterator<Item = Vec<Element>> {
    std::iter::successors(Some(vec![0; shape.len()]), |tuple| {
        let mut next = tuple.clone();
        advance(&mut next, shape).then_some(next)
    })
}

/// Steps to the next tuple, and returns whether there is one.
pub fn advance(tuple: &mut [Element], shape: &[u32]) -> bool {
    tuple.iter_mut().zip(shape).rev().any(|(element, &size)| {
        *element = if *element + 1 < size { *element + 1 } else { 0 };
        *element > 0
    })
}
