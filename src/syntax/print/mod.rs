//! Formulas, clause sets and derivations as TPTP text, one statement to a line.

mod clauses;
mod formula;
mod proof;
mod vocabulary;

pub use clauses::clause_form;
pub use formula::Print;
pub use proof::Listing;
