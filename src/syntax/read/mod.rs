//! TPTP text to formulas: FOF, CNF and TF0, with includes.
//!
//! A file is decoded and masked ([`text`], [`mask`]), parsed one [`statement`] at a time, and its
//! formulas are [`lower`]ed over a table of [`symbols`], which checks their types.

mod error;
mod lower;
mod mask;
mod problem;
mod proof;
mod statement;
mod stop;
mod symbols;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod types;

pub use error::{InputError, abridged};
pub use mask::on_one_line;
pub use problem::{find_include, load_file, read_bytes, read_file, read_file_with, too_large};
pub use proof::{GeneralTerm, ProofLine, read_proof};
pub use text::canonical;

/// The most bytes in a problem with all its includes, or in a proof.
pub const MAX_BYTES: usize = 256 << 20;

/// The deepest nesting of brackets, negations and quantifiers in a problem.
pub const MAX_NESTING: usize = 10_000;

/// The most `include` directives that one problem may follow.
const MAX_INCLUDES: usize = 10_000;
