//! Paths as text in scripts and configurations.

use std::io;
use std::path::PathBuf;

/// Not every caller's files can spell other paths.
pub fn as_text(path: PathBuf) -> io::Result<String> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    let cause = || format!("{path:?} is not UTF-8, or has a control character");
    text.map(str::to_owned).ok_or_else(|| io::Error::other(cause()))
}

/// Puts each value in place of its `{{key}}`. Values are not searched for keys.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (key, rest) = piece.split_once("}}").expect("a key is closed");
        let (_, value) = values.iter().find(|(it, _)| *it == key).expect("a key has a value");
        text.extend([value, rest]);
    }
    text
}

/// One word of a shell's command.
pub fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// One word of a prover's command, in which Why3 expands `\` and `%` even between quotes.
pub fn why3_word(text: &str) -> String {
    shell_word(&text.replace('\\', r"\\").replace('%', "%%"))
}

/// The inside of a string in Why3's files.
pub fn why3_string(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', r#"\""#)
}
