//! Formulas, clause sets and derivations as TPTP text, one statement to a line.

mod clauses;
mod declarations;
mod excerpt;
mod formula;
mod lambda;
mod model;
mod proof;
mod structure;
mod translation;
mod vocabulary;

pub use clauses::clause_form;
pub use excerpt::excerpt;
pub use formula::Print;
pub use lambda::type_text;
pub use model::interpretation;
pub use proof::{Listing, theory};
pub use structure::structure;
pub use translation::TranslationListing;
