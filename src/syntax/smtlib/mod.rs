//! SMT-LIB 2.6 text to source expressions, and models back to text.
//!
//! A [`script`] is cut into commands by [`sexp`]. Their [`sorts`], [`datatypes`] and [`terms`] are
//! checked against a [`context`], in which `let` and definitions become shared expressions.

mod context;
mod datatypes;
mod model;
mod names;
mod script;
mod sexp;
mod sorts;
mod terms;
mod theories;
mod unsupported;

pub use names::string_literal;
pub use script::{Command, Query, Script, read_source};

use crate::logic::Status;

/// The deepest nesting of brackets. Benchmarks nest `let` thousands deep.
pub const MAX_NESTING: usize = 200_000;

/// The most expressions that applying definitions may lead to.
const MAX_EXPRESSIONS: usize = 1 << 24;

/// The longest sort, with its abbreviations written out.
const MAX_SORT_BYTES: usize = 4_096;

struct Fault {
    status: Status,
    /// In bytes, from the start of the script.
    offset: usize,
    cause: String,
}

type Read<T> = Result<T, Box<Fault>>;
