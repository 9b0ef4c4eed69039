//! An argument on a page, and as a graph.

use std::fmt::{self, Display, Formatter, Write};

use super::{Argument, Kind, Line, Step};
use crate::explain::dot::label;
use crate::explain::expression::listed;

/// A longer first term has a line to itself.
const MAX_MARGIN: usize = 28;
/// Reasons stand in a column, but a longer line does not push it further out.
const MAX_WIDTH: usize = 64;

impl Display for Argument {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let of_kind = |kind| self.steps.iter().filter(move |it| it.kind == kind);
        if of_kind(Kind::Given).next().is_some() {
            writeln!(out, "Given")?;
        }
        of_kind(Kind::Given)
            .try_for_each(|it| writeln!(out, "    {}: {}", it.name, it.statement))?;
        of_kind(Kind::Goal).try_for_each(|it| write!(out, "{it}"))?;
        self.legend.iter().try_for_each(|it| writeln!(out, "{it}"))?;
        let mut rest = self.steps.iter().filter(|it| !matches!(it.kind, Kind::Given | Kind::Goal));
        writeln!(out, "\nProof.")?;
        rest.try_for_each(|it| write!(out, "{it}"))?;
        writeln!(out, "∎")
    }
}

/// Its lines in the text of the proof.
impl Display for Step {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { name, statement, kind, reasons, working, .. } = self;
        match kind {
            Kind::Given => writeln!(out, "{name}: {statement}")?,
            Kind::Goal => writeln!(out, "Theorem {name}: {statement}")?,
            Kind::Supposition => writeln!(out, "Suppose {statement}.")?,
            Kind::Numbered if working.is_empty() && !reasons.is_empty() => {
                writeln!(out, "{name}. {statement}, by {}.", listed(reasons))?
            }
            Kind::Numbered => writeln!(out, "{name}. {statement}")?,
            Kind::Conclusion => writeln!(out, "{statement}:")?,
        }
        write_working(working, out)
    }
}

fn write_working(lines: &[Line], out: &mut Formatter) -> fmt::Result {
    let mut texts = Vec::new();
    for (place, Line { margin, text, .. }) in lines.iter().enumerate() {
        texts.push(match margin.chars().count() {
            0 => text.clone(),
            1..=MAX_MARGIN if place == 0 => format!("{margin} {text}"),
            width @ 1..=MAX_MARGIN => format!("{:width$} {text}", ""),
            _ if place == 0 => writeln!(out, "    {margin}").map(|()| format!("  {text}"))?,
            _ => format!("  {text}"),
        });
    }
    let widths = texts.iter().map(|it| it.chars().count()).filter(|&it| it <= MAX_WIDTH);
    let width = widths.max().unwrap_or(0);
    texts.iter().zip(lines).try_for_each(|(text, Line { reasons, .. })| match reasons[..] {
        [] => writeln!(out, "    {text}"),
        _ => writeln!(out, "    {text:width$}   by {}", listed(reasons)),
    })
}

impl Argument {
    /// Each step is a box, under those that it follows from.
    pub fn dot(&self) -> String {
        let mut dot = String::from("digraph proof {\n");
        dot += "  node [shape=box, style=rounded, fontname=monospace];\n";
        if !self.legend.is_empty() {
            _ = writeln!(dot, "  label={};", label(&self.legend.join("\n")));
        }
        for (index, step) in self.steps.iter().enumerate() {
            _ = writeln!(dot, "  n{index} [label={}];", label(&step.to_string()));
            step.premises.iter().for_each(|it| _ = writeln!(dot, "  n{it} -> n{index};"));
        }
        dot + "}\n"
    }
}
