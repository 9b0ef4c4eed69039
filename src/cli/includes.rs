//! How a batch's child tells which includes it read: by one line on standard error.
//!
//! The digests are of the very bytes that were parsed, so an edit during the search is noticed.

use std::env;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::arguments::Common;
use super::files::{digest, read_problem};
use super::report::Failure;
use crate::logic::Problem;
use crate::syntax;

/// The environment variable by which a batch asks for the line.
pub const REQUEST: &str = "LAZYCOP_REPORT_INCLUDES";
/// Starts the line, which goes on with a JSON array in the order of reading.
pub const PREFIX: &str = "lazycop: includes: ";

#[derive(Debug, Serialize, Deserialize)]
pub struct Include {
    /// As the directive gives it.
    pub name: String,
    /// How many other includes it lies within.
    pub depth: usize,
    pub digest: String,
}

pub fn is_in_batch() -> bool {
    env::var_os(REQUEST).is_some()
}

/// Reports nothing unless the whole problem is read.
pub fn read_and_report(path: &Path, common: &Common) -> Result<Problem, Failure> {
    let mut includes = Vec::new();
    let problem = match common.is_smtlib(path) {
        true => read_problem(path, common)?,
        false => {
            let mut note = |depth, name: &str, bytes: &[u8]| {
                includes.push(Include { name: name.into(), depth, digest: digest(bytes) });
            };
            common.interpret(syntax::read_file_with(path, &common.include_dirs(), &mut note)?)
        }
    };
    let includes = serde_json::to_string(&includes).map_err(Failure::bug)?;
    let _ = io::stderr().write_all(format!("{PREFIX}{includes}\n").as_bytes());
    Ok(problem)
}
