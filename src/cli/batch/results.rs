//! The results file: one JSON object a line, only ever appended to.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::cli::includes::Include;
use crate::cli::report::{self, Exit, Failure};
use crate::logic::Status;

pub const VERSION: u32 = 1;

/// One line. `docs/usage.md` describes the fields.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub problem: String,
    pub status: String,
    pub seconds: f64,
    pub statistics: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<String>,
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub includes: Option<Vec<Include>>,
    pub options: String,
}

impl Record {
    pub fn has_status(&self, statuses: &[Status]) -> bool {
        statuses.iter().any(|status| self.status == status.word())
    }
}

/// The latest result for each `path`.
type Earlier = HashMap<String, Record>;

pub enum Results {
    File(File, PathBuf),
    Stdout,
}

impl Results {
    /// Fails if the file holds anything but results made with `options`.
    pub fn open(path: Option<&Path>, options: &str) -> Result<(Self, Earlier), Failure> {
        let Some(path) = path else { return Ok((Self::Stdout, Earlier::new())) };
        let open = || {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            let earlier = resume(&mut file, options)?;
            io::Result::Ok((Self::File(file, path.into()), earlier))
        };
        open().map_err(|error| Failure::in_file(Status::InputError, path, error))
    }

    pub fn append(&mut self, record: &Record, bar: &ProgressBar) -> Result<(), Failure> {
        let line = serde_json::to_string(record).map_err(Failure::bug)? + "\n";
        let (written, path) = match self {
            Self::File(file, path) => (file.write_all(line.as_bytes()), path.as_path()),
            Self::Stdout => {
                let written = bar.suspend(|| io::stdout().write_all(line.as_bytes()));
                (written, Path::new("standard output"))
            }
        };
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => report::exit(Exit::Undecided),
            _ => written.map_err(|error| Failure::in_file(Status::OSError, path, error)),
        }
    }
}

/// Reads the file, and leaves it ending in a whole line.
fn resume(file: &mut File, options: &str) -> io::Result<Earlier> {
    let mut earlier = Earlier::new();
    if !file.metadata()?.is_file() {
        return Ok(earlier);
    }
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::other("another batch is writing to this file"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        if is_torn(line) {
            file.set_len((bytes.len() - line.len()) as u64)?;
            return Ok(earlier);
        }
        if !line.trim_ascii().is_empty() {
            let record = parse(line, options)
                .map_err(|cause| io::Error::other(format!("line {number} {cause}")))?;
            earlier.insert(record.path.clone(), record);
        }
    }
    if text.last().is_some_and(|&byte| byte != b'\n') {
        file.write_all(b"\n")?;
    }
    Ok(earlier)
}

/// Whether this is the start of a record whose writer was killed. A whole one with more after it is
/// not, and must not be dropped.
fn is_torn(line: &[u8]) -> bool {
    let mut values = serde_json::Deserializer::from_slice(line).into_iter::<Value>();
    !line.ends_with(b"\n")
        && line.iter().zip(br#"{"version":"#).all(|(found, expected)| found == expected)
        && values.next().is_some_and(|first| first.is_err())
}

fn parse(line: &[u8], options: &str) -> Result<Record, String> {
    let not_a_result = |error: serde_json::Error| format!("is not a result ({error})");
    let value: Value = serde_json::from_slice(line).map_err(not_a_result)?;
    if let Some(version) = value.get("version").filter(|&version| version != VERSION) {
        return Err(format!("has format version {version}, and this lazycop reads {VERSION}"));
    }
    let record: Record = serde_json::from_value(value).map_err(not_a_result)?;
    if !settings(&record.options).eq(settings(options)) {
        let then = &record.options;
        return Err(format!(
            "was made with other options; name a new file\n  then: {then}\n  now:  {options}"
        ));
    }
    Ok(record)
}

/// The options that all of a file's lines share. The program's version is not one, and nor are the
/// include directories, whose effect each line's `includes` show.
fn settings(options: &str) -> impl Iterator<Item = &str> {
    options.split(" --").skip(1).filter(|option| !option.starts_with("include-dir="))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const FIXTURE: &str = include_str!("../../../tests/fixtures/results-v1.jsonl");
    const WITH_INCLUDES: &str = include_str!("../../../tests/fixtures/results-v1-includes.jsonl");
    const OPTIONS: &str = "lazycop 0.1.0 --time-limit=1 --guidance=off --proof=core";

    #[test]
    fn the_fixtures_are_written_back_as_they_were_read() {
        for line in FIXTURE.lines().chain(WITH_INCLUDES.lines()) {
            let record = parse(line.as_bytes(), OPTIONS).unwrap();
            assert_eq!(serde_json::to_string(&record).unwrap(), line);
        }
    }

    #[test]
    fn records_that_lost_their_line_feeds_are_refused_and_kept() {
        let (file, joined) = (tempfile::NamedTempFile::new().unwrap(), FIXTURE.replace('\n', "\r"));
        fs::write(&file, &joined).unwrap();
        let failure = Results::open(Some(file.path()), OPTIONS).err().unwrap();
        assert!(failure.message.contains("line 1 is not a result"), "{failure:?}");
        assert_eq!(fs::read_to_string(&file).unwrap(), joined);
    }

    #[test]
    fn a_file_cut_at_any_byte_keeps_exactly_its_whole_records() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.jsonl");
        for length in 0..=FIXTURE.len() {
            fs::write(&path, &FIXTURE.as_bytes()[..length]).unwrap();
            let (results, earlier) = Results::open(Some(&path), OPTIONS).unwrap();
            // Closing is not enough while another test is between fork and exec.
            let Results::File(file, _) = results else { unreachable!() };
            file.unlock().unwrap();
            let whole = FIXTURE.match_indices('\n').filter(|&(end, _)| end <= length).count();
            let expected: String = FIXTURE.split_inclusive('\n').take(whole).collect();
            assert_eq!((earlier.len(), fs::read_to_string(&path).unwrap()), (whole, expected));
        }
    }
}
