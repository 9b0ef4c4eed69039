//! Why input was refused, and where.

use std::fmt::Display;

use crate::logic::Status;

/// How many characters of a long line are shown on each side of a fault.
const CONTEXT: usize = 60;

/// Input that cannot be used. It displays as a whole message, with the line at fault and a caret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    status: Status,
    message: String,
    pub(super) is_beyond_first_order: bool,
}

impl InputError {
    /// The SZS status that names this kind of fault.
    pub fn status(&self) -> Status {
        self.status
    }

    pub(super) fn with_hint(self, hint: &str) -> Self {
        Self { message: format!("{}\n{hint}", self.message), ..self }
    }

    pub(super) fn beyond_first_order(self) -> Self {
        Self { is_beyond_first_order: true, ..self }
    }

    /// A fault of a file as a whole.
    pub(in crate::syntax) fn in_file(name: &str, cause: impl Display) -> Self {
        let message = format!("{}: {cause}", printable(name));
        Self { status: Status::InputError, message, is_beyond_first_order: false }
    }

    /// A fault at a byte offset of `text`.
    pub(in crate::syntax) fn at(
        status: Status,
        name: &str,
        text: &str,
        offset: usize,
        cause: &str,
    ) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let left = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let right = after.split(['\n', '\r']).next().unwrap_or_default();
        let column = 1 + left.chars().count();

        let left = match left.char_indices().nth_back(CONTEXT) {
            Some((start, _)) => printable(&format!("...{}", &left[start..])),
            None => printable(left),
        };
        let (name, cause, right) = (printable(name), printable(cause), printable(&abridged(right)));
        let indent = " ".repeat(left.chars().count());
        let message = format!("{name}:{line}:{column}: {cause}\n  {left}{right}\n  {indent}^");
        Self { status, message, is_beyond_first_order: false }
    }
}

/// The start of `text`, if it is too long for a message.
pub fn abridged(text: &str) -> String {
    match text.char_indices().nth(CONTEXT) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Keeps users' text from steering a terminal, and tabs from moving the caret.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
