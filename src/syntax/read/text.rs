//! The text of one file. A token is a slice of it, and so knows its own position.

use std::borrow::Cow;

use super::InputError;
use crate::logic::{MAX_EXPONENT, Number, Status};

pub struct Text<'a> {
    name: &'a str,
    decoded: Cow<'a, str>,
}

impl<'a> Text<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name, decoded: encoding_rs::UTF_8.decode(bytes).0 }
    }

    pub fn all(&self) -> &str {
        &self.decoded
    }

    pub fn offset(&self, token: &str) -> usize {
        token.as_ptr().addr() - self.decoded.as_ptr().addr()
    }

    pub fn error(&self, status: Status, token: &str, cause: impl AsRef<str>) -> InputError {
        InputError::at(status, self.name, &self.decoded, self.offset(token), cause.as_ref())
    }

    /// Refuses valid TPTP.
    pub fn unsupported(&self, token: &str, construct: impl AsRef<str>) -> InputError {
        self.error(Status::Inappropriate, token, format!("{} is not supported", construct.as_ref()))
    }

    /// Ends a reading as TF0. A problem is then read again, in higher-order logic.
    pub fn beyond_first_order(&self, token: &str) -> InputError {
        let cause = "this is not first-order, as it must be here";
        self.error(Status::TypeError, token, cause).beyond_first_order()
    }

    pub fn number(&self, literal: &str) -> Result<Number, InputError> {
        let cause = || format!("the exponent is past the limit of {MAX_EXPONENT}");
        Number::parse(literal).ok_or_else(|| self.error(Status::InputError, literal, cause()))
    }

    pub fn too_deep(&self, token: &str, limit: usize) -> InputError {
        let cause = format!("nesting is deeper than the limit of {limit} levels");
        self.error(Status::InputError, token, cause)
    }
}

/// Drops quotes that change nothing: `'a'` is `a`, but `'A'` and `'1'` keep theirs.
pub fn canonical(token: &str) -> &str {
    let is_plain = |word: &&str| {
        word.starts_with(|first: char| first.is_ascii_lowercase())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let unquoted = token.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    unquoted.filter(is_plain).unwrap_or(token)
}
