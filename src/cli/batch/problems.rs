//! From lists, directories and files to the problems that they name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::cli::report::{self, Failure};
use crate::logic::Status;

pub struct Entry {
    /// As the list or the command line spells it.
    pub name: String,
    pub path: PathBuf,
    /// The absolute path, which is the same from every working directory. Only the folder's links
    /// are resolved, since a link to a problem has the includes that lie beside the link.
    pub identity: String,
}

impl Entry {
    fn new(name: &Path, path: PathBuf) -> Self {
        let absolute = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
        let resolve = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
        // A missing problem is still tried, and so gets a result that says what is wrong.
        Self { name: text(name), identity: text(&resolve().unwrap_or(absolute)), path }
    }
}

/// Unlike a lossy conversion, this keeps different paths apart.
fn text(path: &Path) -> String {
    let escaped = || path.as_os_str().as_encoded_bytes().escape_ascii().to_string();
    path.to_str().map_or_else(escaped, str::to_owned)
}

/// Every problem once, in the order given. No source may be empty.
pub fn gather(sources: &[PathBuf]) -> Result<Vec<Entry>, Failure> {
    let mut entries = Vec::new();
    for source in sources {
        let found = expand(source);
        entries.extend(found.map_err(|error| Failure::in_file(Status::InputError, source, error))?);
    }
    let mut seen = HashSet::new();
    entries.retain(|entry: &Entry| seen.insert(entry.identity.clone()));
    Ok(entries)
}

fn expand(source: &Path) -> io::Result<Vec<Entry>> {
    if fs::metadata(source)?.is_dir() {
        walk(source)
    } else if is_problem(source) {
        Ok(vec![Entry::new(source, source.into())])
    } else {
        read_list(source)
    }
}

fn walk(directory: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for file in walkdir::WalkDir::new(directory).follow_links(true).sort_by_file_name() {
        let path = match file {
            Ok(file) if file.file_type().is_dir() => continue,
            Ok(file) => file.into_path(),
            // The folder that it leads back to is being walked already.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                Some(link) => {
                    report::warn(format_args!("{}: the link is broken", link.display()));
                    link.into()
                }
                None => return Err(error.into()),
            },
        };
        if is_problem(&path) {
            entries.push(Entry::new(&path, path.clone()));
        }
    }
    if entries.is_empty() {
        return Err(io::Error::other("no *.p, *.tptp or *.smt2 file is in this directory"));
    }
    Ok(entries)
}

fn read_list(list: &Path) -> io::Result<Vec<Entry>> {
    let bytes = fs::read(list)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let folder = list.parent().unwrap_or(list);
    let names = text.split(['\n', '\r']).map(str::trim).filter(|name| !name.is_empty());
    let entries: Vec<_> = names.map(|name| Entry::new(name.as_ref(), folder.join(name))).collect();
    if !entries.iter().any(|entry| entry.path.exists()) {
        let cause = "no line of this list names a file (paths are relative to the list's folder)";
        return Err(io::Error::other(cause));
    }
    Ok(entries)
}

fn is_problem(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["p", "tptp", "smt2"].iter().any(|&it| extension == it))
}
