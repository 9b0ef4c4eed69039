//! The text of one file. A token is a slice of it, and so knows its own position.

use std::borrow::Cow;

use super::InputError;
use super::mask::{Fault, Mask};
use crate::logic::Status;
use crate::logic::stack::with_room_for;

/// Stack for each level of nesting. The worst seen are 1.8 KB optimised and 15 KB unoptimised.
const PARSER_FRAME_BYTES: usize = if cfg!(debug_assertions) { 20 << 10 } else { 4 << 10 };
/// Levels' worth of stack for everything else.
const SPARE_FRAMES: usize = 32;

pub struct Text<'a> {
    name: &'a str,
    original: Cow<'a, str>,
    mask: Mask,
}

impl<'a> Text<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8], max_nesting: usize) -> Result<Self, InputError> {
        let (original, ..) = encoding_rs::UTF_8.decode(bytes);
        match Mask::new(&original, max_nesting) {
            Ok(mask) => Ok(Self { name, original, mask }),
            Err(Fault::Syntax(offset, cause)) => {
                Err(InputError::at(Status::SyntaxError, name, &original, offset, cause))
            }
            Err(Fault::TooDeep(offset)) => {
                let cause = format!("nesting is deeper than the limit of {max_nesting} levels");
                Err(InputError::at(Status::InputError, name, &original, offset, &cause))
            }
        }
    }

    /// Runs `work` on a stack that is deep enough to parse this text.
    pub fn with_room<T>(&self, work: impl FnOnce() -> T) -> T {
        with_room_for((self.mask.nesting + SPARE_FRAMES) * PARSER_FRAME_BYTES, work)
    }

    pub fn is_blank(&self) -> bool {
        self.original.trim_ascii_start().is_empty()
    }

    /// What the parser reads.
    pub fn masked(&self) -> &[u8] {
        &self.mask.bytes
    }

    /// The original text from where a slice of the masked text starts.
    pub fn unmasked(&self, masked: &[u8]) -> &str {
        &self.original[self.original.floor_char_boundary(self.masked_offset(masked))..]
    }

    /// The token of which the parser has kept `word`: it drops quotes and dollar signs.
    pub fn token(&self, word: &str) -> &str {
        let start = self.masked_offset(word.as_bytes());
        let end = start + word.len();
        match self.mask.bytes[..start] {
            [.., b'\'' | b'"'] => &self.original[start - 1..end + 1],
            [.., b'$', b'$'] => &self.original[start - 2..end],
            [.., b'$'] => &self.original[start - 1..end],
            _ => &self.original[start..end],
        }
    }

    /// Whether the equation that starts with `token` has a negation that the parser did not see.
    pub fn is_negated(&self, token: &str) -> bool {
        self.mask.negated_equations.contains(&self.offset(token))
    }

    pub fn error(&self, status: Status, token: &str, cause: impl AsRef<str>) -> InputError {
        InputError::at(status, self.name, &self.original, self.offset(token), cause.as_ref())
    }

    /// Refuses valid TPTP that is outside FOF, CNF and TF0.
    pub fn unsupported(&self, token: &str, construct: impl AsRef<str>) -> InputError {
        self.error(Status::Inappropriate, token, format!("{} is not supported", construct.as_ref()))
    }

    fn offset(&self, token: &str) -> usize {
        token.as_ptr().addr() - self.original.as_ptr().addr()
    }

    fn masked_offset(&self, masked: &[u8]) -> usize {
        masked.as_ptr().addr() - self.mask.bytes.as_ptr().addr()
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
