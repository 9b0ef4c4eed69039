//! The tables of an interpretation.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{MAX_CELLS, Table, Tables, element_names, truth};
use crate::explain::expression::Expression;
use crate::logic::stack::descend;
use crate::logic::{
    Declaration, Element, Interpretation, Meaning, Origin, Problem, Signature, Sort, SortKind,
    Symbol, Value, cells, tuples,
};

/// Values share their parts, so written out they can be exponentially long.
const MAX_VALUE_BYTES: usize = 2_000;

impl Tables {
    /// Of `goals`, only the signature, the abbreviations and the conjectures are needed. A typed
    /// problem's `$i` is left out unless it `has_individuals`.
    pub fn of_interpretation(
        model: &Interpretation,
        goals: &Problem,
        has_individuals: bool,
    ) -> Self {
        let (names, signature) =
            (Names::new(model, &goals.signature, has_individuals), &goals.signature);
        let domains = signature.sorts().zip(&names.elements).filter(|it| !it.1.is_empty());
        let is_alone = goals.formulas.len() == 1;
        let counterexamples =
            goals.formulas.iter().filter_map(|it| names.counterexample(it, goals, is_alone));
        Self {
            domains: domains
                .map(|(sort, it)| (signature.sort_name(sort).into(), it.clone()))
                .collect(),
            tables: signature.symbols().filter_map(|it| names.table(it)).collect(),
            counterexamples: counterexamples.collect(),
        }
    }
}

pub(super) struct Names<'a> {
    pub model: &'a Interpretation,
    pub signature: &'a Signature,
    /// By sort and element.
    elements: Vec<Vec<String>>,
    values: RefCell<FxHashMap<Element, String>>,
}

impl<'a> Names<'a> {
    /// A distinct object or a constant constructor names its value.
    fn new(model: &'a Interpretation, signature: &'a Signature, has_individuals: bool) -> Self {
        let is_shown =
            |&sort: &Sort| sort != Sort::INDIVIDUAL || has_individuals || !signature.is_typed();
        let has_numerals = signature.symbols().any(|it| signature[it].is_numeral());
        let is_only_sort = signature.sorts().filter(is_shown).count() == 1 && !has_numerals;
        let names = |sort: Sort| {
            let size = if is_shown(&sort) { model.sizes[sort.index()] } else { 0 };
            element_names(signature.sort_name(sort), size, is_only_sort)
        };
        let mut elements = Vec::from_iter(signature.sorts().map(names));
        for symbol in signature.symbols().filter(|&it| signature.is_rigid(it)) {
            if let Declaration { name, arguments, result: Some(sort), .. } = &signature[symbol]
                && arguments.is_empty()
                && let Some(own) =
                    elements[sort.index()].get_mut(model.tables[symbol.index()].value(&[]) as usize)
            {
                own.clone_from(name);
            }
        }
        Self { model, signature, elements, values: RefCell::default() }
    }

    /// For a model that has more values.
    pub fn over<'b>(&self, model: &'b Interpretation) -> Names<'b>
    where
        'a: 'b,
    {
        Names {
            model,
            signature: self.signature,
            elements: self.elements.clone(),
            values: RefCell::default(),
        }
    }

    /// Unless the language says what the symbol's values are.
    fn table(&self, symbol: Symbol) -> Option<Table> {
        let (declared, table) = (&self.signature[symbol], &self.model.tables[symbol.index()]);
        let (shape, is_free) =
            (self.model.shape(self.signature, symbol), declared.meaning == Meaning::Free);
        let is_open = match declared.meaning {
            Meaning::Free => declared.origin == Origin::Input,
            Meaning::Operator(_) | Meaning::Selector { .. } => !table.rows.is_empty(),
            Meaning::Constructor => {
                !shape.is_empty() && declared.result.is_some_and(|it| self.model.is_finite(it))
            }
            _ => false,
        };
        let is_whole = (1..=MAX_CELLS).contains(&cells(&shape));
        let mut rows = match is_open.then_some(is_whole)? {
            true => Vec::from_iter(tuples(&shape)),
            false => table.rows.keys().map(|it| it.to_vec()).collect(),
        };
        rows.sort_unstable();
        let value = |it| declared.result.map_or(truth(it), |sort| self.name(sort, it));
        let row = |row: Vec<Element>| (self.row(symbol, &row), value(table.value(&row)));
        Some(Table {
            name: declared.name.clone(),
            sorts: declared
                .arguments
                .iter()
                .map(|&it| self.signature.sort_name(it).into())
                .collect(),
            is_predicate: declared.result.is_none(),
            is_whole,
            rows: rows.into_iter().map(row).collect(),
            default: (is_free && !is_whole).then(|| value(table.default)),
        })
    }

    fn row(&self, symbol: Symbol, row: &[Element]) -> Vec<String> {
        self.signature[symbol]
            .arguments
            .iter()
            .zip(row)
            .map(|(&sort, &it)| self.name(sort, it))
            .collect()
    }

    pub fn name(&self, sort: Sort, element: Element) -> String {
        if self.model.is_finite(sort) {
            return self.elements[sort.index()].get(element as usize).cloned().unwrap_or_default();
        } else if let Some(known) = self.values.borrow().get(&element) {
            return known.clone();
        }
        let mut name = self.spell(sort, element);
        if name.len() > MAX_VALUE_BYTES {
            name.replace_range(name.floor_char_boundary(MAX_VALUE_BYTES).., "…");
        }
        self.values.borrow_mut().insert(element, name.clone());
        name
    }

    fn spell(&self, sort: Sort, element: Element) -> String {
        descend(|| match (&self.model.values[element as usize], self.signature.sort_kind(sort)) {
            (Value::Number(number), _) => number.to_string(),
            (Value::Constructed(head, fields), _) => {
                let fields =
                    self.row(*head, fields).iter().map(|it| Expression::name(it)).collect();
                Expression::call(&self.signature[*head].name, fields).to_string()
            }
            (Value::Array { default, entries, .. }, SortKind::Array { index, element }) => {
                let entry =
                    |(&at, &it)| format!("{} ↦ {}, ", self.name(index, at), self.name(element, it));
                format!(
                    "[{}_ ↦ {}]",
                    String::from_iter(entries.iter().map(entry)),
                    self.name(element, *default)
                )
            }
            _ => unreachable!("the values of a model are well sorted"),
        })
    }
}
