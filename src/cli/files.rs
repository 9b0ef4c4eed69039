//! The files that a command is given, and those that it writes.

use std::fs;
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::arguments::Common;
use super::report::Failure;
use crate::logic::Problem;
use crate::logic::Status;
use crate::neural::Networks;
use crate::prover;
use crate::syntax;

/// The file's name without its extension, as one printable word.
pub fn problem_name(path: &Path) -> String {
    if is_stdin(path) {
        return "stdin".into();
    }
    let stem = path.file_stem().map_or("unknown".into(), |stem| stem.to_string_lossy());
    stem.replace(|c: char| c.is_whitespace() || c.is_control(), "_")
}

/// Problems may share a name, so a digest of the formulas joins it.
pub fn unique_name(name: &str, problem: &Problem) -> String {
    // So that a file's name stays within the usual limit of 255 bytes.
    const NAME_CHARACTERS: usize = 50;
    let mut hasher = fnv::FnvHasher::default();
    problem.formulas.iter().for_each(|input| input.formula.hash(&mut hasher));
    problem
        .higher
        .iter()
        .flat_map(|it| &it.formulas)
        .for_each(|it| it.wording.text.hash(&mut hasher));
    format!("{name:.NAME_CHARACTERS$}-{:016x}", hasher.finish())
}

/// A short name for a file's contents.
pub fn digest(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// Of the file as it now is. A pipe has none, since reading would empty it.
pub fn file_digest(path: &Path) -> Option<String> {
    path.is_file().then(|| fs::read(path))?.ok().map(|bytes| digest(&bytes))
}

/// Writes the file whole or not at all, and makes its folder if need be.
pub fn write_whole(folder: &Path, name: &str, contents: &[u8]) -> io::Result<()> {
    write_whole_as(0o666, folder, name, contents)
}

pub fn write_whole_as(mode: u32, folder: &Path, name: &str, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let permissions = fs::Permissions::from_mode(mode);
    let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    file.write_all(contents)?;
    file.persist(folder.join(name))?;
    Ok(())
}

pub fn read_problem(path: &Path, common: &Common) -> Result<Problem, Failure> {
    let include_dirs = common.include_dirs();
    let problem = if common.is_smtlib(path) {
        let name = if is_stdin(path) { "stdin".into() } else { path.to_string_lossy() };
        prover::read_smtlib(&name, &read_bytes(path)?)
    } else if is_stdin(path) {
        syntax::read_bytes("stdin", &read_bytes(path)?, &include_dirs)
    } else {
        syntax::read_file(path, &include_dirs)
    };
    Ok(common.interpret(problem?))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let read = || {
        let source: Box<dyn Read> =
            if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(fs::File::open(path)?) };
        let mut bytes = Vec::new();
        // One byte more than the reader accepts, so that it refuses an endless stream.
        source.take(syntax::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    read().map_err(|error| Failure::in_file(Status::InputError, path, error))
}

pub fn read_networks(path: &Path) -> Result<Networks, Failure> {
    let bytes =
        fs::read(path).map_err(|error| Failure::in_file(Status::UsageError, path, error))?;
    Networks::from_bytes(&bytes).map_err(|error| Failure::in_file(Status::UsageError, path, error))
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}
