//! Where the parser stopped, and why.

use std::cell::Cell;

use nom::error::{ErrorKind, ParseError};

use super::InputError;
use super::error::abridged;
use super::mask::is_in_word;
use super::text::Text;
use crate::logic::Status;

/// Signs that the parser may stop in the middle of, having taken their start for something else.
const LONG_SIGNS: [&str; 9] = ["<=>", "<~>", "(.)", "=>", "<=", "!=", "==", "!>", "?*"];

const BINARY_CONNECTIVES: [&str; 7] = ["&", "|", "=>", "<=", "<~>", "~&", "~|"];

const NON_CLASSICAL: &str = "a non-classical connective (NXF)";

/// Valid TFF that the parser does not know, where an operand is due.
const PREFIX_EXTENSIONS: [(&str, &str); 8] = [
    ("{", NON_CLASSICAL),
    ("[.]", NON_CLASSICAL),
    ("<.>", NON_CLASSICAL),
    ("(.)", NON_CLASSICAL),
    ("[", "a tuple or sequent (TXF)"),
    ("#", "a choice term (TXF)"),
    ("?*", "polymorphism (TF1)"),
    ("!>", "polymorphism (TF1)"),
];

/// The same, after an operand.
const INFIX_EXTENSIONS: [(&str, &str); 2] =
    [("==", "a definition with `==` (TXF)"), ("<<", "a subtype")];

thread_local! {
    /// The least input that any rule has left unread on failing.
    static LEAST_UNREAD: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// A parse error that notes how far the parser got. The note is kept on the side, because the
/// parser drops the errors of optional parts, and the true fault is usually among those.
pub struct Furthest;

impl Furthest {
    pub fn reset() {
        LEAST_UNREAD.set(usize::MAX);
    }

    /// What is left of `unread` at the first place that no rule could pass.
    pub fn within(unread: &[u8]) -> &[u8] {
        unread[unread.len().saturating_sub(LEAST_UNREAD.get())..].trim_ascii_start()
    }
}

impl ParseError<&[u8]> for Furthest {
    fn from_error_kind(unread: &[u8], _: ErrorKind) -> Self {
        LEAST_UNREAD.set(LEAST_UNREAD.get().min(unread.len()));
        Self
    }

    fn append(_: &[u8], _: ErrorKind, other: Self) -> Self {
        other
    }
}

/// A place in a statement that the parser could not pass.
pub struct Stop<'a> {
    text: &'a Text<'a>,
    /// The masked statement up to its last token before the stop.
    before: &'a [u8],
    /// The original text from the stop on.
    rest: &'a str,
}

impl<'a> Stop<'a> {
    /// `statement` and `unread` are ends of the masked text.
    pub fn new(text: &'a Text<'a>, statement: &'a [u8], unread: &[u8]) -> Self {
        let stop = statement.len() - unread.len();
        let is_in_sign = |&start: &usize| {
            LONG_SIGNS.iter().any(|sign| statement[start..].starts_with(sign.as_bytes()))
        };
        let (before, after) =
            statement.split_at(stop.checked_sub(1).filter(is_in_sign).unwrap_or(stop));
        Self { text, before: before.trim_ascii_end(), rest: text.unmasked(after) }
    }

    /// The refusal of the extension of TF0 that starts here, if one does.
    pub fn extension(&self) -> Option<InputError> {
        if let Some(start) = self.before.windows(4).position(|window| window == b"$let") {
            let token = self.text.unmasked(&self.before[start..]);
            return Some(self.text.unsupported(token, "`$let` (TXF)"));
        }
        let extensions: &[_] =
            if self.follows_operand() { &INFIX_EXTENSIONS } else { &PREFIX_EXTENSIONS };
        let (_, construct) = extensions.iter().find(|(sign, _)| self.rest.starts_with(sign))?;
        Some(self.text.unsupported(self.rest, construct))
    }

    pub fn expected(&self, wanted: &str) -> InputError {
        self.syntax_error(|found| format!("expected {wanted}, found {found}"))
    }

    pub fn unexpected(&self) -> InputError {
        let is_connective = BINARY_CONNECTIVES.iter().any(|sign| self.rest.starts_with(sign));
        let hint = if is_connective && self.follows_operand() {
            ": connectives have no precedence, so check the brackets"
        } else {
            ""
        };
        self.syntax_error(|found| format!("unexpected {found}{hint}"))
    }

    fn follows_operand(&self) -> bool {
        self.before.last().is_some_and(|&last| is_in_word(last.into()) || b")]'\"".contains(&last))
    }

    fn syntax_error(&self, cause: impl Fn(String) -> String) -> InputError {
        let rest = self.rest;
        let found = match rest.chars().next() {
            None => {
                let end = self.text.unmasked(&self.before[self.before.len()..]);
                let cause = "the file ends in the middle of a statement";
                return self.text.error(Status::SyntaxError, end, cause);
            }
            Some(first) if is_in_word(first) => {
                format!("`{}`", abridged(rest.split(|c| !is_in_word(c)).next().unwrap_or(rest)))
            }
            Some(first) if first.is_ascii_graphic() => {
                let sign = LONG_SIGNS.into_iter().find(|sign| rest.starts_with(sign));
                format!("`{}`", sign.unwrap_or(&rest[..1]))
            }
            Some(first) => format!("character U+{:04X}", u32::from(first)),
        };
        self.text.error(Status::SyntaxError, rest, cause(found))
    }
}
