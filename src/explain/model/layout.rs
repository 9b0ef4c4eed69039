//! Tables on a page, and as a graph.

use std::fmt::{self, Display, Formatter, Write};

use indexmap::IndexSet;

use super::{Counterexample, Table, Tables};
use crate::explain::dot::label;
use crate::explain::expression::listed;

/// A wider table is a list.
const MAX_COLUMNS: usize = 24;
/// A picture of more elements shows only the tables.
const MAX_NODES: usize = 16;

impl Display for Tables {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut heading = String::new();
        for (sort, elements) in &self.domains {
            let sort = if self.domains.len() == 1 && sort == "$i" { "The domain" } else { sort };
            writeln!(heading, "{sort} is {{{}}}.", elements.join(", "))?;
        }
        let (constants, others): (Vec<_>, Vec<_>) =
            self.tables.iter().partition(|it| it.arity() == Some(0));
        constants.iter().try_for_each(|it| write!(heading, "{it}"))?;
        let verdicts = String::from_iter(self.counterexamples.iter().map(ToString::to_string));
        let parts =
            [heading].into_iter().chain(others.iter().map(ToString::to_string)).chain([verdicts]);
        let text = Vec::from_iter(parts.filter(|it| !it.is_empty())).join("\n");
        out.write_str(&text.replace(|it: char| it.is_control() && it != '\n', " "))
    }
}

impl Display for Counterexample {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "The conjecture {} is false", self.conjecture)?;
        let values = Vec::from_iter(self.values.iter().map(|(name, it)| format!("{name} = {it}")));
        if !values.is_empty() {
            write!(out, " for {}", listed(&values))?;
        }
        let sides = self.sides.iter().flatten().filter(|(side, value)| side != value);
        match Vec::from_iter(sides.map(|(side, value)| format!("{side} = {value}")))[..] {
            [] => writeln!(out, "."),
            ref sides => writeln!(out, ": {}.", sides.join(", but ")),
        }
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { name, rows, default, .. } = self;
        let columns = IndexSet::<_>::from_iter(rows.iter().filter_map(|it| it.0.last()));
        if matches!(self.arity(), Some(1 | 2)) && columns.len() <= MAX_COLUMNS {
            let heading =
                [name].into_iter().chain(columns.iter().copied()).map(|it| &**it).collect();
            let line = |cells: &'_ [(Vec<String>, String)]| {
                let first =
                    if cells[0].0.len() == 2 { cells[0].0[0].clone() } else { String::new() };
                [first].into_iter().chain(cells.iter().map(|it| it.1.clone())).collect()
            };
            return write_grid(heading, rows.chunks(columns.len()).map(line).collect(), out);
        }
        for (arguments, value) in rows {
            let arguments = if arguments.is_empty() {
                String::new()
            } else {
                format!("({})", arguments.join(", "))
            };
            writeln!(out, "{name}{arguments} {} {value}", self.verb())?;
        }
        let rest = if rows.is_empty() { "always" } else { "otherwise" };
        default.iter().try_for_each(|it| writeln!(out, "{name}(…) {} {it} {rest}", self.verb()))
    }
}

impl Table {
    /// Unless it lacks some rows.
    fn arity(&self) -> Option<usize> {
        self.is_whole.then_some(self.sorts.len())
    }

    fn verb(&self) -> &str {
        if self.is_predicate { "is" } else { "=" }
    }
}

fn write_grid(heading: Vec<&str>, lines: Vec<Vec<String>>, out: &mut Formatter) -> fmt::Result {
    let lines = Vec::from_iter(
        [heading].into_iter().chain(lines.iter().map(|it| it.iter().map(|it| &**it).collect())),
    );
    let width =
        |column: usize| lines.iter().map(|it| it[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..lines[0].len()).map(width));
    for (place, line) in lines.iter().enumerate() {
        let cells = Vec::from_iter(
            line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}")),
        );
        let rest = cells[1..].join(" ");
        writeln!(out, "{} │ {rest}", cells[0])?;
        if place == 0 {
            writeln!(out, "{}─┼─{}", "─".repeat(widths[0]), "─".repeat(rest.chars().count()))?;
        }
    }
    Ok(())
}

impl Tables {
    /// Elements are nodes, marked with their constants and properties. Unary functions and binary
    /// relations are arrows. Any other table stands beside them.
    pub fn dot(&self) -> String {
        let mut dot = String::from("digraph model {\n  node [fontname=monospace];\n");
        let mut nodes = IndexSet::<_>::from_iter(self.domains.iter().flat_map(|it| &it.1));
        nodes.truncate(if nodes.len() > MAX_NODES { 0 } else { MAX_NODES });
        let mut marks = Vec::from_iter(nodes.iter().map(|&it| it.clone()));
        for (index, table) in self.tables.iter().enumerate() {
            let tuple = |(arguments, value): &(Vec<String>, String)| -> Option<Vec<usize>> {
                let result = (!table.is_predicate).then_some(value);
                arguments.iter().chain(result).map(|it| nodes.get_index_of(it)).collect()
            };
            let holding = table.rows.iter().filter(|it| !table.is_predicate || it.1 == "true");
            let width = table.arity().map(|it| it + usize::from(!table.is_predicate));
            let Some(tuples): Option<Vec<_>> =
                holding.map(tuple).collect::<Option<_>>().filter(|_| matches!(width, Some(1 | 2)))
            else {
                _ = writeln!(
                    dot,
                    "  t{index} [shape=plaintext, label={}];",
                    label(&table.to_string())
                );
                continue;
            };
            for tuple in tuples {
                match tuple[..] {
                    [from, to] => {
                        _ = writeln!(dot, "  n{from} -> n{to} [label={}];", label(&table.name))
                    }
                    _ => _ = write!(marks[tuple[0]], "\n{}", table.name),
                }
            }
        }
        marks
            .iter()
            .enumerate()
            .for_each(|(at, it)| _ = writeln!(dot, "  n{at} [label={}];", label(it)));
        let verdicts = String::from_iter(self.counterexamples.iter().map(ToString::to_string));
        dot + &format!("  label={};\n}}\n", label(&verdicts))
    }
}
