//! Finite interpretations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, Meaning, Signature, Symbol, Term};

/// The elements of each sort are numbered from 0. A truth value is 0 or 1.
pub type Element = u32;

#[derive(Clone, Debug, Default)]
pub struct Interpretation {
    /// By sort.
    pub sizes: Vec<u32>,
    /// By symbol. That of `$distinct` is not read.
    pub tables: Vec<Table>,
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
        Self { sizes: vec![1; signature.sorts().len()], tables }
    }

    /// The size of the sort of each argument.
    pub fn shape(&self, signature: &Signature, symbol: Symbol) -> Vec<u32> {
        signature[symbol].arguments.iter().map(|sort| self.sizes[sort.index()]).collect()
    }

    /// `values` are those of the variables, by index. `stack` is scratch space.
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
