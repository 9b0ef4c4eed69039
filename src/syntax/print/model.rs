//! A model as one TPTP formula of the role `interpretation`.

use std::fmt::{self, Display, Formatter};

use super::vocabulary::Vocabulary;
use crate::logic::stack::descend;
use crate::logic::{
    Element, FreshNames, Interpretation, Meaning, Origin, Signature, Sort, SortKind, Symbol, Table,
    Value, cells, tuples,
};

/// A table with more cells, most of which have the default, lists only the others.
const MAX_CELLS: u64 = 1 << 12;

/// A typed problem's `$i` is left out unless it `has_individuals`.
pub fn interpretation<'a>(
    model: &'a Interpretation,
    signature: &'a Signature,
    has_individuals: bool,
) -> impl Display + 'a {
    fmt::from_fn(move |out| Printer::new(model, signature, has_individuals).print(out))
}

struct Printer<'a> {
    model: &'a Interpretation,
    signature: &'a Signature,
    /// By sort and element.
    names: Vec<Vec<String>>,
}

impl<'a> Printer<'a> {
    /// Typed elements are new constants. Untyped ones are distinct objects, the problem's own if
    /// they are the values of those.
    fn new(model: &'a Interpretation, signature: &'a Signature, has_individuals: bool) -> Self {
        let objects = || signature.symbols_meaning(Meaning::DistinctObject);
        let mut constants = signature.fresh_names("e");
        let taken: fnv::FnvHashSet<_> = objects().map(|it| &signature[it].name).collect();
        let mut numerals = (0..).map(|it| format!("\"{it}\"")).filter(|it| !taken.contains(it));
        let mut fresh = |_| {
            if signature.is_typed() {
                constants.fresh()
            } else {
                numerals.next().unwrap_or_default()
            }
        };
        let mut sizes = model.sizes.clone();
        sizes[Sort::INDIVIDUAL.index()] *= u32::from(has_individuals || !signature.is_typed());
        let mut names: Vec<Vec<_>> =
            sizes.iter().map(|&size| (0..size).map(&mut fresh).collect()).collect();
        for object in objects().filter(|_| !signature.is_typed()) {
            names[0][model.tables[object.index()].value(&[]) as usize]
                .clone_from(&signature[object].name);
        }
        Self { model, signature, names }
    }

    fn print(&self, out: &mut Formatter) -> fmt::Result {
        let (signature, mut names) = (self.signature, FreshNames::avoiding("t", [].into_iter()));
        if signature.is_typed() {
            let (sorts, symbols) = (signature.sorts().collect(), signature.symbols().collect());
            Vocabulary { signature, sorts, symbols }.declare(false, &mut names, out)?;
            for (sort, elements) in signature.sorts().zip(&self.names) {
                let sort = signature.sort_name(sort);
                elements.iter().try_for_each(|it| {
                    writeln!(out, "tff({}, type, {it}: {sort}).", names.fresh())
                })?;
            }
        }
        let (language, mut joint) = (if signature.is_typed() { "tff" } else { "fof" }, "    (");
        writeln!(out, "{language}(model, interpretation,")?;
        let domains = signature
            .sorts()
            .filter(|it| !self.names[it.index()].is_empty())
            .flat_map(|sort| self.domain(sort));
        for line in domains.chain(signature.symbols().flat_map(|symbol| self.table(symbol))) {
            writeln!(out, "{joint} {line}")?;
            joint = "    &";
        }
        if joint == "    (" {
            writeln!(out, "{joint} $true")?;
        }
        out.write_str("    )).\n")
    }

    fn domain(&self, sort: Sort) -> impl Iterator<Item = String> {
        let elements = &self.names[sort.index()];
        let cases: Vec<_> = elements.iter().map(|element| format!("X0 = {element}")).collect();
        let closure = format!("! [{}] : ({})", self.binder(0, sort), cases.join(" | "));
        let are_constants = self.signature.is_typed() && elements.len() > 1;
        [closure]
            .into_iter()
            .chain(are_constants.then(|| format!("$distinct({})", elements.join(","))))
    }

    /// One line for each row of the table, and one for the default if it is abridged.
    fn table(&self, symbol: Symbol) -> Vec<String> {
        let (table @ Table { rows, default }, shape) =
            (&self.model.tables[symbol.index()], self.model.shape(self.signature, symbol));
        let entry = |row: &[Element]| self.entry(symbol, &self.row(symbol, row), table.value(row));
        match self.signature.meaning(symbol) {
            Meaning::Distinct | Meaning::Numeral | Meaning::Read | Meaning::Store { .. } => {
                return Vec::new();
            }
            // Only a division by zero is open, and it is listed only where the model needs it.
            Meaning::Operator(_) => return rows.keys().map(|row| entry(row)).collect(),
            Meaning::Constructor
                if self.signature[symbol].result.is_some_and(|it| !self.model.is_finite(it)) =>
            {
                return Vec::new();
            }
            Meaning::Tester { .. } if shape == [0] => return Vec::new(),
            _ if self.signature[symbol].origin != Origin::Input => return Vec::new(),
            Meaning::DistinctObject if !self.signature.is_typed() => return Vec::new(),
            _ if (1..=MAX_CELLS.max(2 * rows.len() as u64)).contains(&cells(&shape)) => {
                let entries: Vec<_> = tuples(&shape).map(|row| entry(&row)).collect();
                let width = shape.last().map_or(1, |&size| size as usize);
                return entries.chunks(width).map(|line| line.join(" & ")).collect();
            }
            _ => {}
        }
        let mut listed: Vec<_> = rows.keys().map(|row| &**row).collect();
        listed.sort_unstable();
        let variables: Vec<_> = (0..shape.len()).map(|index| format!("X{index}")).collect();
        let is_row = |row: &&[Element]| {
            let pairs = variables.iter().zip(self.row(symbol, row));
            format!("({})", Vec::from_iter(pairs.map(|(x, it)| format!("{x} = {it}"))).join(" & "))
        };
        let mut cases: Vec<_> = listed.iter().map(is_row).collect();
        cases.push(self.entry(symbol, &variables, *default));
        let binders = self.signature[symbol].arguments.iter().enumerate();
        let binders: Vec<_> = binders.map(|(index, &sort)| self.binder(index, sort)).collect();
        let rest = format!("! [{}] : ({})", binders.join(","), cases.join(" | "));
        listed.into_iter().map(entry).chain([rest]).collect()
    }

    fn row(&self, symbol: Symbol, row: &[Element]) -> Vec<String> {
        let pairs = self.signature[symbol].arguments.iter().zip(row);
        pairs.map(|(&sort, &element)| self.name(sort, element)).collect()
    }

    fn entry(&self, symbol: Symbol, arguments: &[String], value: Element) -> String {
        let declared = &self.signature[symbol];
        let cell = match arguments {
            [] => declared.name.clone(),
            _ => format!("{}({})", declared.name, arguments.join(",")),
        };
        match declared.result {
            Some(sort) => format!("{cell} = {}", self.name(sort, value)),
            None if value == 1 => cell,
            None => format!("~ {cell}"),
        }
    }

    fn name(&self, sort: Sort, element: Element) -> String {
        if self.model.is_finite(sort) {
            return self.names[sort.index()][element as usize].clone();
        }
        descend(|| match (&self.model.values[element as usize], self.signature.sort_kind(sort)) {
            (Value::Number(number), SortKind::Numbers(numbers)) => {
                numbers.literal(number).unwrap_or_else(|| {
                    format!(
                        "$quotient({}.0,{}.0)",
                        number * &number.denominator(),
                        number.denominator()
                    )
                })
            }
            (Value::Constructed(head, fields), _) if fields.is_empty() => {
                self.signature[*head].name.clone()
            }
            (Value::Constructed(head, fields), _) => {
                format!("{}({})", self.signature[*head].name, self.row(*head, fields).join(","))
            }
            // TPTP has no arrays, so these names are a system's own.
            (Value::Array { default, entries, .. }, SortKind::Array { index, element }) => {
                let store = |array, (&at, &it)| {
                    format!("$$store({array},{},{})", self.name(index, at), self.name(element, it))
                };
                entries
                    .iter()
                    .fold(format!("$$constantly({})", self.name(element, *default)), store)
            }
            _ => unreachable!("the values of a model are well sorted"),
        })
    }

    fn binder(&self, index: usize, sort: Sort) -> String {
        match self.signature.is_typed() {
            true => format!("X{index}: {}", self.signature.sort_name(sort)),
            false => format!("X{index}"),
        }
    }
}
