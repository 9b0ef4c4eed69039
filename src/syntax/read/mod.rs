//! TPTP text to formulas: every classical dialect, with includes.
//!
//! A [`text`] is split into [`tokens`], and the [`parser`] makes a [`tree`] of one [`statement`] at a
//! time. A problem within TF0 is [`lower`]ed over a table of [`symbols`]. Any other is read as
//! [`higher`]-order. Both check types as they go.

mod error;
mod first_order;
mod higher;
mod lower;
mod parser;
mod problem;
mod proof;
mod statement;
mod symbols;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod tree;
mod types;

pub use error::{InputError, abridged, printable};
pub use higher::{HigherLine, HigherProof, read_higher_proof};
pub use problem::{find_include, load_file, read_bytes, read_file, read_file_with, too_large};
pub use proof::{GeneralTerm, ProofLine, read_proof};
pub use text::canonical;
pub use tokens::on_one_line;

/// The most bytes in a problem with all its includes, or in a proof.
pub const MAX_BYTES: usize = 256 << 20;

/// The deepest nesting of brackets, negations and quantifiers in a problem.
pub const MAX_NESTING: usize = 10_000;

/// The most `include` directives that one problem may follow.
const MAX_INCLUDES: usize = 10_000;
