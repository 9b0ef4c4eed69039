//! TPTP, TSTP and SMT-LIB text: reading problems and saved proofs, and printing formulas and derivations.
//!
//! The reader is trusted, since it decides what the problem says.

mod labels;
mod print;
mod read;
mod saved;
pub mod smtlib;

pub use print::{
    Listing, Print, TranslationListing, clause_form, excerpt, interpretation, structure, theory,
    type_text,
};
#[cfg(test)]
pub use read::{GeneralTerm, MAX_NESTING, read_proof};
pub use read::{
    HigherProof, InputError, MAX_BYTES, find_include, load_file, printable, read_bytes, read_file,
    read_file_with, read_higher_proof,
};
pub use saved::{
    Saved, SavedProof, SavedTranslation, first_block, read_saved, saved_translation,
    stated_encoding,
};
