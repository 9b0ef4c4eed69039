//! Formulas, clause sets and derivations as TPTP text, one statement to a line.

mod clauses;
mod formula;
mod model;
mod proof;
mod vocabulary;

pub use clauses::clause_form;
pub use formula::Print;
pub use model::interpretation;
pub use proof::Listing;
