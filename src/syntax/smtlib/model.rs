//! A model and its values, as SMT-LIB writes them.

use std::fmt::{self, Display, Formatter};

use super::context::{Context, Function};
use super::names::spelling;
use super::script::Script;
use crate::logic::stack::descend;
use crate::logic::{
    Element, Interpretation, Number, Numbers, Sort, SortKind, Symbol, Type, Value, tuples,
};

impl Script {
    /// A definition of each function that the script has declared.
    pub fn model<'a>(&'a self, model: &'a Interpretation) -> impl Display + 'a {
        let printer = Printer { context: &self.state.context, model };
        fmt::from_fn(move |out| {
            writeln!(out, "(")?;
            for (name, function) in &printer.context.functions {
                if let Function::Declared(symbol) = *function {
                    printer.definition(name, symbol, out)?;
                }
            }
            write!(out, ")")
        })
    }

    /// `numbers` says which they are if the value is one, since the script may lack their sort.
    pub fn value<'a>(
        &'a self,
        model: &'a Interpretation,
        (of, numbers): (Type, Option<Numbers>),
        element: Element,
    ) -> impl Display + 'a {
        let printer = Printer { context: &self.state.context, model };
        fmt::from_fn(move |out| match (numbers, model.values.get_index(element as usize)) {
            (Some(numbers), Some(Value::Number(value))) => number(numbers, value, out),
            _ => printer.value(of, element).fmt(out),
        })
    }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    context: &'a Context,
    model: &'a Interpretation,
}

impl Printer<'_> {
    fn definition(self, name: &str, symbol: Symbol, out: &mut Formatter) -> fmt::Result {
        let (declared, table) =
            (&self.context.source.signature[symbol], &self.model.tables[symbol.index()]);
        let sorts = declared.arguments.iter().map(|&it| self.context.spell(Some(it))).enumerate();
        let parameters: Vec<_> = sorts.map(|(place, sort)| format!("(x!{place} {sort})")).collect();
        let (name, result) = (spelling(name), self.context.spell(declared.result));
        write!(out, "  (define-fun {name} ({}) {result} ", parameters.join(" "))?;
        let mut rows: Vec<_> =
            table.rows.iter().filter(|row| !row.0.is_empty() && *row.1 != table.default).collect();
        rows.sort_unstable();
        for &(row, &value) in &rows {
            let cells = declared.arguments.iter().zip(row).enumerate();
            let tests = cells.map(|(place, (&sort, &it))| {
                format!("(= x!{place} {})", self.value(Some(sort), it))
            });
            match Vec::from_iter(tests)[..] {
                [ref only] => write!(out, "(ite {only} ")?,
                ref tests => write!(out, "(ite (and {}) ", tests.join(" "))?,
            }
            write!(out, "{} ", self.value(declared.result, value))?;
        }
        writeln!(
            out,
            "{}{})",
            self.value(declared.result, table.value(&[])),
            ")".repeat(rows.len())
        )
    }

    fn value(self, of: Type, element: Element) -> impl Display {
        fmt::from_fn(move |out| match of {
            None => (element == 1).fmt(out),
            Some(sort) if self.model.is_finite(sort) => descend(|| self.listed(sort, element, out)),
            Some(sort) => descend(|| self.interpreted(sort, element, out)),
        })
    }

    /// An element of a sort that has a size.
    fn listed(self, sort: Sort, element: Element, out: &mut Formatter) -> fmt::Result {
        let signature = &self.context.source.signature;
        for (constructor, _) in self.constructors(sort) {
            let (shape, table) =
                (self.model.shape(signature, constructor), &self.model.tables[constructor.index()]);
            if let Some(fields) = tuples(&shape).find(|fields| table.value(fields) == element) {
                return self.constructed(sort, constructor, &fields, out);
            }
        }
        let sort = self.context.spell(Some(sort));
        write!(out, "(as {} {sort})", spelling(&format!("@{}_{element}", sort.replace('|', ""))))
    }

    fn interpreted(self, sort: Sort, element: Element, out: &mut Formatter) -> fmt::Result {
        match (&self.model.values[element as usize], self.context.source.signature.sort_kind(sort))
        {
            (Value::Number(value), SortKind::Numbers(numbers)) => number(numbers, value, out),
            (Value::Constructed(head, fields), _) => self.constructed(sort, *head, fields, out),
            (Value::Array { default, entries, .. }, SortKind::Array { index, element }) => {
                let (stores, sort) =
                    ("(store ".repeat(entries.len()), self.context.spell(Some(sort)));
                write!(out, "{stores}((as const {sort}) {})", self.value(Some(element), *default))?;
                entries.iter().try_for_each(|(&key, &entry)| {
                    write!(
                        out,
                        " {} {})",
                        self.value(Some(index), key),
                        self.value(Some(element), entry)
                    )
                })
            }
            _ => unreachable!("the checker has verified each value's sort"),
        }
    }

    fn constructed(
        self,
        sort: Sort,
        head: Symbol,
        fields: &[Element],
        out: &mut Formatter,
    ) -> fmt::Result {
        let (_, name) = self.constructors(sort).find(|it| it.0 == head).expect("it is of the sort");
        if fields.is_empty() {
            return out.write_str(name);
        }
        write!(out, "({name}")?;
        for (&sort, &field) in self.context.source.signature[head].arguments.iter().zip(fields) {
            write!(out, " {}", self.value(Some(sort), field))?;
        }
        write!(out, ")")
    }

    fn constructors(&self, sort: Sort) -> impl Iterator<Item = (Symbol, &str)> {
        let truth = self.context.source.truth.filter(|truth| truth.sort == sort);
        let constants =
            truth.into_iter().flat_map(|it| it.constants.into_iter().zip(["false", "true"]));
        let variants = self.context.instances[&sort].variants.iter();
        constants.chain(variants.map(|it| (it.constructor, &*it.spelling)))
    }
}

fn number(numbers: Numbers, value: &Number, out: &mut Formatter) -> fmt::Result {
    let (size, denominator) = (value.abs(), value.denominator());
    let unsigned = match numbers {
        Numbers::Integers => size.to_string(),
        _ if value.is_integer() => format!("{size}.0"),
        _ => format!("(/ {}.0 {denominator}.0)", &size * &denominator),
    };
    if value.is_negative() { write!(out, "(- {unsigned})") } else { out.write_str(&unsigned) }
}
