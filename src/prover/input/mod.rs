//! Reads a problem in either language.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use crate::logic::Problem;
use crate::logic::stack::with_room;
use crate::preprocess::encode;
use crate::syntax::{self, InputError, smtlib};

/// Reads a problem: SMT-LIB if the name ends in `.smt2`, and else TPTP.
///
/// Includes are sought beside the including file, then in `include_dirs`. The problem of an
/// SMT-LIB script is that of its first `check-sat`.
pub fn read_file(path: &Path, include_dirs: &[PathBuf]) -> Result<Problem, InputError> {
    match is_smtlib(path) {
        true => read_smtlib(&path.to_string_lossy(), &syntax::load_file(path)?),
        false => syntax::read_file(path, include_dirs),
    }
}

/// Reads a problem from memory, as if from a file `name` in the working directory.
pub fn read_bytes(
    name: &str,
    bytes: &[u8],
    include_dirs: &[PathBuf],
) -> Result<Problem, InputError> {
    match is_smtlib(name.as_ref()) {
        true => read_smtlib(name, bytes),
        false => syntax::read_bytes(name, bytes, include_dirs),
    }
}

pub fn read_smtlib(name: &str, bytes: &[u8]) -> Result<Problem, InputError> {
    with_room(|| smtlib::read_source(name, bytes).map(encode))
}

pub fn is_smtlib(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "smt2")
}
