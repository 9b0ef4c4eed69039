//! How SMT-LIB and TPTP spell a name.

use std::borrow::Cow;

use crate::syntax::read::canonical;

const RESERVED: &str =
    "! _ as BINARY DECIMAL exists forall HEXADECIMAL let match NUMERAL par STRING";

/// With bars only where they are needed.
pub fn spelling(symbol: &str) -> Cow<'_, str> {
    let is_simple = symbol.starts_with(|first: char| !first.is_ascii_digit())
        && symbol
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || b"~!@$%^&*_-+=<>.?/".contains(&it))
        && !RESERVED.split(' ').any(|word| word == symbol);
    if is_simple { symbol.into() } else { format!("|{symbol}|").into() }
}

/// A word of printable ASCII. Different spellings give different words.
pub fn tptp_name(spelling: &str) -> String {
    let mut quoted = String::from("'");
    for character in spelling.chars() {
        match character {
            '\'' => quoted.push_str("\\'"),
            ' '..='~' if character != '\\' => quoted.push(character),
            _ => quoted.extend(['\\'].into_iter().chain(character.escape_unicode())),
        }
    }
    quoted.push('\'');
    canonical(&quoted).into()
}

pub fn string_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
