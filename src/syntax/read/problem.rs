//! Reads a problem, following its includes.

use std::fs::File;
use std::io::{self, Read};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fnv::FnvHashMap;

use super::first_order::FirstOrder;
use super::higher::HigherOrder;
use super::parser::Parser;
use super::statement::{Annotated, Statement};
use super::text::{Text, canonical};
use super::{InputError, MAX_BYTES, MAX_INCLUDES, MAX_NESTING};
use crate::logic::Problem;
use crate::logic::Status;
use crate::logic::stack::{descend, with_room};

/// Is told of each include before it is parsed: how many others it lies within, the name that the
/// directive gives, and the file's contents.
pub type OnInclude<'a> = &'a mut dyn FnMut(usize, &str, &[u8]);

/// What makes a problem of the statements.
pub trait Builder: Default {
    fn declare(&mut self, text: &Text, declaration: &Annotated) -> Result<(), InputError>;
    fn add(&mut self, text: &Text, file: &Arc<str>, formula: &Annotated) -> Result<(), InputError>;
    fn finish(self) -> Problem;
}

/// Reads a TPTP problem. Includes are sought beside the including file, then in `include_dirs`.
pub fn read_file(path: &Path, include_dirs: &[PathBuf]) -> Result<Problem, InputError> {
    read_file_with(path, include_dirs, &mut |_, _, _| {})
}

pub fn read_file_with(
    path: &Path,
    include_dirs: &[PathBuf],
    on_include: OnInclude,
) -> Result<Problem, InputError> {
    let (name, bytes) = (path.to_string_lossy(), load_file(path)?);
    read(&name, path.parent().unwrap_or(path), &bytes, include_dirs, on_include)
}

pub fn load_file(path: &Path) -> Result<Vec<u8>, InputError> {
    load(path, MAX_BYTES).map_err(|error| InputError::in_file(&path.to_string_lossy(), error))
}

/// Reads a TPTP problem from memory, as if from a file `name` in the working directory.
pub fn read_bytes(
    name: &str,
    bytes: &[u8],
    include_dirs: &[PathBuf],
) -> Result<Problem, InputError> {
    check_size(name, bytes)?;
    read(name, Path::new(""), bytes, include_dirs, &mut |_, _, _| {})
}

pub fn check_size(name: &str, bytes: &[u8]) -> Result<(), InputError> {
    if bytes.len() > MAX_BYTES { Err(InputError::in_file(name, too_large())) } else { Ok(()) }
}

fn read(
    name: &str,
    directory: &Path,
    bytes: &[u8],
    include_dirs: &[PathBuf],
    on_include: OnInclude,
) -> Result<Problem, InputError> {
    // Most problems are first-order, and the rest soon show that they are not.
    let mut reported = 0;
    let mut counted = |depth, name: &str, bytes: &[u8]| {
        reported += 1;
        on_include(depth, name, bytes);
    };
    with_room(|| Reader::<FirstOrder>::new(include_dirs, &mut counted).read(name, directory, bytes))
        .or_else(|error| {
            let mut unreported = |depth, name: &str, bytes: &[u8]| match reported {
                0 => on_include(depth, name, bytes),
                _ => reported -= 1,
            };
            let reader = Reader::<HigherOrder>::new(include_dirs, &mut unreported);
            match error.is_beyond_first_order {
                true => with_room(|| reader.read(name, directory, bytes)),
                false => Err(hint_at_smtlib(error, bytes)),
            }
        })
}

fn hint_at_smtlib(error: InputError, bytes: &[u8]) -> InputError {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match text.trim_start().starts_with(['(', ';']) {
        true => error.with_hint(
            "this looks like SMT-LIB: use `--input smtlib`, or a name that ends in .smt2",
        ),
        false => error,
    }
}

struct Reader<'a, B> {
    include_dirs: &'a [PathBuf],
    on_include: OnInclude<'a>,
    builder: B,
    /// The canonical paths of the includes being read, outermost first.
    open_files: Vec<PathBuf>,
    /// For each of those that has a selection: how many statements each listed name has matched.
    selections: Vec<FnvHashMap<String, usize>>,
    bytes_read: usize,
    includes_followed: usize,
}

impl<'a, B: Builder> Reader<'a, B> {
    fn new(include_dirs: &'a [PathBuf], on_include: OnInclude<'a>) -> Self {
        let (builder, open_files, selections, bytes_read, includes_followed) = Default::default();
        Self {
            include_dirs,
            on_include,
            builder,
            open_files,
            selections,
            bytes_read,
            includes_followed,
        }
    }

    fn read(mut self, name: &str, directory: &Path, bytes: &[u8]) -> Result<Problem, InputError> {
        self.file(name, directory, bytes).map(|()| self.builder.finish())
    }

    fn file(&mut self, name: &str, directory: &Path, bytes: &[u8]) -> Result<(), InputError> {
        self.bytes_read += bytes.len();
        let (text, path) = (&Text::new(name, bytes), Arc::from(name));
        // An export that failed is likelier than a question about no formulas.
        if self.open_files.is_empty() && text.all().trim_ascii_start().is_empty() {
            return Err(InputError::in_file(name, "the problem is empty"));
        }
        let mut parser = Parser::new(text, MAX_NESTING);
        while let Some(statement) = parser.statement()? {
            match statement {
                Statement::Include { file, selection: None } => {
                    self.include(text, directory, file)?;
                }
                Statement::Include { file, selection: Some(names) } => {
                    self.include_selection(text, directory, file, &names)?;
                }
                Statement::Declaration(it) if self.select(it.name) => {
                    self.builder.declare(text, &it)?
                }
                Statement::Formula(it) if self.select(it.name) => {
                    self.builder.add(text, &path, &it)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a statement passes every selection, from the innermost outwards.
    fn select(&mut self, name: &str) -> bool {
        let mut selections = self.selections.iter_mut().rev();
        selections.all(|listed| listed.get_mut(canonical(name)).map(|count| *count += 1).is_some())
    }

    fn include_selection(
        &mut self,
        text: &Text,
        directory: &Path,
        file: &str,
        names: &[&str],
    ) -> Result<(), InputError> {
        self.selections.push(names.iter().map(|name| (canonical(name).into(), 0)).collect());
        self.include(text, directory, file)?;
        let matches = self.selections.pop().unwrap_or_default();
        for name in names {
            let cause = match matches[canonical(name)] {
                1 => continue,
                0 => format!("{file} has no formula named `{name}`"),
                count => format!("{file} has {count} formulas named `{name}`"),
            };
            return Err(text.error(Status::InputError, name, cause));
        }
        Ok(())
    }

    fn include(&mut self, text: &Text, directory: &Path, file: &str) -> Result<(), InputError> {
        let refuse = |cause: String| text.error(Status::InputError, file, cause);
        self.includes_followed += 1;
        if self.includes_followed > MAX_INCLUDES {
            return Err(refuse(format!(
                "the problem is past the limit of {MAX_INCLUDES} includes"
            )));
        }
        let name = unquoted(file);
        let path = find_include(&name, directory, self.include_dirs).ok_or_else(|| {
            refuse(format!(
                "cannot find {file} beside this file, in an include directory or under $TPTP"
            ))
        })?;
        let unreadable = |error| refuse(format!("cannot read {}: {error}", path.display()));
        let identity = path.canonicalize().map_err(unreadable)?;
        if self.open_files.contains(&identity) {
            return Err(refuse(format!("the includes form a cycle: {file} is already being read")));
        }
        let bytes = load(&path, MAX_BYTES - self.bytes_read).map_err(unreadable)?;
        (self.on_include)(self.open_files.len(), &name, &bytes);
        self.open_files.push(identity);
        descend(|| self.file(&path.to_string_lossy(), path.parent().unwrap_or(directory), &bytes))?;
        self.open_files.pop();
        Ok(())
    }
}

/// The file that `name` stands for, when a file in `directory` includes it.
pub fn find_include(name: &str, directory: &Path, include_dirs: &[PathBuf]) -> Option<PathBuf> {
    let roots = include_dirs.iter().map(PathBuf::as_path);
    iter::once(directory).chain(roots).map(|root| root.join(name)).find(|path| path.is_file())
}

fn load(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > max_bytes as u64 {
        return Err(too_large());
    }
    // A pipe does not know its length.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes { Err(too_large()) } else { Ok(bytes) }
}

pub fn too_large() -> io::Error {
    io::Error::other(format!("the input is larger than the limit of {} MiB", MAX_BYTES >> 20))
}

/// The text that a word stands for, without quotes or escapes.
fn unquoted(token: &str) -> String {
    let quoted = token.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let mut characters = quoted.unwrap_or(token).chars();
    let unescaped =
        || characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) });
    iter::from_fn(unescaped).collect()
}
