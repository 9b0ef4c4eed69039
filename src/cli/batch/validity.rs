//! Whether an earlier result still holds.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::results::Record;
use crate::cli::files::file_digest;
use crate::cli::includes::Include;
use crate::logic::Status;
use crate::syntax::find_include;

pub struct Validator {
    include_dirs: Vec<PathBuf>,
    /// Of the includes met so far, since many problems share large ones.
    digests: HashMap<PathBuf, Option<String>>,
}

impl Validator {
    pub fn new(include_dirs: Vec<PathBuf>) -> Self {
        Self { include_dirs, digests: HashMap::new() }
    }

    /// Whether reading `problem` now would give what `record` was made from.
    pub fn holds(&mut self, record: &Record, problem: &Path) -> bool {
        use Status::*;
        !record.has_status(&[InputError, SyntaxError, TypeError, Inappropriate])
            && record.digest.is_some()
            && record.digest == file_digest(problem)
            && match &record.includes {
                Some(includes) => self.are_unchanged(includes, problem),
                None => holds_without_includes(record, problem),
            }
    }

    /// Seeks each include afresh, since another file may now come first.
    fn are_unchanged(&mut self, includes: &[Include], problem: &Path) -> bool {
        let mut open_files = vec![problem.to_owned()];
        includes.iter().all(|Include { name, depth, digest }| {
            let folder = open_files.get(*depth).and_then(|file| file.parent());
            let Some(path) = folder.and_then(|it| find_include(name, it, &self.include_dirs))
            else {
                return false;
            };
            open_files.truncate(depth + 1);
            open_files.push(path.clone());
            let now = self.digests.entry(path).or_insert_with_key(|path| file_digest(path));
            now.as_ref() == Some(digest)
        })
    }
}

/// A line lists no includes if its run ended while reading, or if lazycop 0.1.0 wrote it. That
/// release also found models by ignoring subroles, and left distinct objects out of cores.
fn holds_without_includes(record: &Record, problem: &Path) -> bool {
    let Ok(bytes) = fs::read(problem) else { return false };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let is_doubtful = text.contains("include")
        || record.has_status(&[Status::CounterSatisfiable, Status::Satisfiable])
        || record.proof.is_some() && text.contains('"');
    !is_doubtful
}
