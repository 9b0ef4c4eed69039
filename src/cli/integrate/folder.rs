//! The one folder that `integrate` may change.

use std::path::{Component, Path};
use std::{fs, io};

use super::text::as_text;
use crate::cli::files::write_whole_as;

/// Every text file of ours has this.
const SIGNATURE: &str = "Written by `lazycop integrate`";

/// An absolute path without `..`. The folder is made when a file is written.
pub struct Folder(pub String);

impl Folder {
    pub fn new(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let existing = path.ancestors().find(|it| it.exists()).unwrap_or(&path);
        let missing = path.components().skip(existing.components().count());
        if missing.clone().any(|it| it == Component::ParentDir) {
            return Err(io::Error::other("`..` follows a folder that does not exist"));
        }
        as_text(existing.canonicalize()?.components().chain(missing).collect()).map(Self)
    }

    pub fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.0)
    }

    pub fn subfolder(&self, name: &str) -> io::Result<Self> {
        let path = self.file(name);
        if Path::new(&path).is_symlink() { Err(foreign(name)) } else { Ok(Self(path)) }
    }

    /// Writes each text under its name, or none if one would replace someone else's file: the
    /// wrappers have other provers' names.
    pub fn write(&self, files: &[(&str, &str)]) -> io::Result<()> {
        for (name, _) in files {
            match fs::read(self.file(name)) {
                Ok(old) if String::from_utf8_lossy(&old).contains(SIGNATURE) => {}
                Ok(_) => return Err(foreign(name)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        files.iter().try_for_each(|(name, text)| {
            let mode = if text.starts_with("#!") { 0o777 } else { 0o666 };
            write_whole_as(mode, self.0.as_ref(), name, text.as_bytes())
        })
    }
}

fn foreign(name: &str) -> io::Error {
    io::Error::other(format!("it has a `{name}` that lazycop did not write; name another folder"))
}
