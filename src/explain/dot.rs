//! Graphviz's syntax.

/// A quoted label of left-aligned lines. Graphviz reads escapes and HTML entities inside one.
pub fn label(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", String::from_iter(escaped.lines().flat_map(|line| [line, "\\l"])))
}
