//! The engines' terms. Each is stored once in a bank, so it is copied, hashed and compared as a
//! number, and a term that is exponentially large as a tree stays small.

mod bank;
mod table;
#[cfg(test)]
mod tests;

pub use bank::{Bank, Head, Images, Literal};
pub use table::{Table, TermId, hash, spread};
