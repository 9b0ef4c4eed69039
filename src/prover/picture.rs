//! A closed tableau as a Graphviz picture.

use std::fmt::Write;

use crate::logic::{Print, Signature};
use crate::tableau::Vertex;

/// Each literal is a box under its parent, captioned with the rule that was applied to it.
pub fn graphviz(signature: &Signature, vertices: &[Vertex]) -> String {
    let mut dot = String::from("digraph tableau {\n");
    dot += "  ordering=out;\n  node [shape=box, style=rounded];\n  edge [arrowhead=none];\n";
    dot += "  root [shape=point];\n";
    for (index, Vertex { literal, parent, rule }) in vertices.iter().enumerate() {
        let literal = escape(&literal.display(signature).to_string());
        let caption = rule.map_or("mate".into(), |rule| format!("{rule:?}"));
        let parent = parent.map_or("root".into(), |parent| format!("n{parent}"));
        _ = writeln!(dot, "  n{index} [label=\"{literal}\\n{caption}\"];\n  {parent} -> n{index};");
    }
    dot + "}\n"
}

/// Graphviz reads escapes and HTML entities inside a quoted label.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
