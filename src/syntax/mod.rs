//! TPTP, TSTP and SMT-LIB text: reading problems and saved proofs, and printing formulas and derivations.
//!
//! The reader is trusted, since it decides what the problem says.

mod labels;
mod print;
mod read;
mod saved;
pub mod smtlib;

pub use print::{Listing, Print, clause_form, interpretation};
#[cfg(test)]
pub use read::{GeneralTerm, MAX_NESTING, read_proof};
pub use read::{
    InputError, MAX_BYTES, find_include, load_file, read_bytes, read_file, read_file_with,
};
pub use saved::{Saved, SavedProof, first_block, read_saved, stated_encoding};
