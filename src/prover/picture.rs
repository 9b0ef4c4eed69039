//! Proofs as Graphviz pictures.

use std::fmt::Write;

use super::Proof;
use crate::derive::{Refutation, Vertex, abridged};
use crate::logic::{Derivation, Step};
use crate::syntax::Print;
use crate::term::{Bank, Literal};

/// A term in a box is cut short after this many symbols, since it may be exponentially large.
const MAX_SYMBOLS: u32 = 1_000;

/// The closed tableau if there is one, and otherwise the derivation.
pub fn draw(refutation: &Refutation, proof: &Proof) -> String {
    match &refutation.tableau[..] {
        [] => of_derivation(proof),
        vertices => of_tableau(&refutation.log.bank, vertices),
    }
}

/// Each literal is a box under its parent, captioned with the rule that was applied to it.
fn of_tableau(bank: &Bank, vertices: &[Vertex]) -> String {
    let mut dot = String::from("digraph tableau {\n");
    dot += "  ordering=out;\n  node [shape=box, style=rounded];\n  edge [arrowhead=none];\n";
    dot += "  root [shape=point];\n";
    for (index, Vertex { literal, parent, rule }) in vertices.iter().enumerate() {
        let literal = escape(&spell(bank, *literal));
        let parent = parent.map_or("root".into(), |parent| format!("n{parent}"));
        _ = writeln!(dot, "  n{index} [label=\"{literal}\\n{rule}\"];\n  {parent} -> n{index};");
    }
    dot + "}\n"
}

fn spell(bank: &Bank, Literal { atom, positive }: Literal) -> String {
    let name = |term| match bank.head(term).symbol() {
        Some(symbol) => Some(bank.signature()[symbol].name.clone()),
        None => Some(bank.as_variable(term)?.to_string()),
    };
    let text = |term| abridged(bank, term, MAX_SYMBOLS, &name);
    match (bank.sides(atom), positive) {
        (Some((left, right)), true) => format!("{} = {}", text(left), text(right)),
        (Some((left, right)), false) => format!("{} != {}", text(left), text(right)),
        (None, true) => text(atom),
        (None, false) => format!("~ {}", text(atom)),
    }
}

/// Each step is a box under its parents, captioned with its rule.
fn of_derivation(proof: &Proof) -> String {
    let mut dot = String::from("digraph derivation {\n  node [shape=box, style=rounded];\n");
    let derivation @ Derivation { signature, steps } = proof.verified.derivation();
    for (index, Step { statement, parents, .. }) in steps.iter().enumerate() {
        let statement = statement.display(signature).to_string();
        let caption = proof.listing.caption(derivation, index);
        _ = writeln!(dot, "  n{index} [label=\"{}\\n{}\"];", escape(&statement), escape(caption));
        parents.iter().for_each(|parent| _ = writeln!(dot, "  n{parent} -> n{index};"));
    }
    dot + "}\n"
}

/// Graphviz reads escapes and HTML entities inside a quoted label.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
