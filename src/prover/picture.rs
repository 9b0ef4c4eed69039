//! Proofs as Graphviz pictures.

use std::fmt::Write;

use crate::logic::{Print, Signature};
use crate::proof::Proof;
use crate::tableau::{Rule, Vertex};

/// Each literal is a box under its parent, captioned with the rule that was applied to it.
pub fn of_tableau(signature: &Signature, vertices: &[Vertex]) -> String {
    let mut dot = String::from("digraph tableau {\n");
    dot += "  ordering=out;\n  node [shape=box, style=rounded];\n  edge [arrowhead=none];\n";
    dot += "  root [shape=point];\n";
    for (index, Vertex { literal, parent, rule }) in vertices.iter().enumerate() {
        let literal = escape(&literal.display(signature).to_string());
        let caption = rule.map_or("mate", Rule::name);
        let parent = parent.map_or("root".into(), |parent| format!("n{parent}"));
        _ = writeln!(dot, "  n{index} [label=\"{literal}\\n{caption}\"];\n  {parent} -> n{index};");
    }
    dot + "}\n"
}

/// For a proof that is no tableau. Each step is a box under its parents, captioned with its rule.
pub fn of_derivation(proof: &Proof) -> String {
    let mut dot = String::from("digraph derivation {\n  node [shape=box, style=rounded];\n");
    for (index, (statement, caption, parents)) in proof.outline().enumerate() {
        _ = writeln!(dot, "  n{index} [label=\"{}\\n{}\"];", escape(&statement), escape(caption));
        parents.iter().for_each(|parent| _ = writeln!(dot, "  n{parent} -> n{index};"));
    }
    dot + "}\n"
}

/// Graphviz reads escapes and HTML entities inside a quoted label.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
