//! The folder that `--examples` fills.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::digest;

/// Writes `NAME.safetensors`, whole or not at all. Problems in different folders may share a name,
/// so if that file holds something else, the new one is `NAME-DIGEST.safetensors`.
pub fn save(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let permissions = Permissions::from_mode(0o666);
    let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    file.write_all(bytes)?;
    let path = folder.join(format!("{name}.safetensors"));
    let Err(refusal) = file.persist_noclobber(&path) else { return Ok(()) };
    if refusal.error.kind() != ErrorKind::AlreadyExists {
        return Err(refusal.error);
    }
    if fs::read(path)? != bytes {
        refusal.file.persist(folder.join(format!("{name}-{}.safetensors", digest(bytes))))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_names_lose_nothing_and_equal_contents_are_kept_once() {
        let folder = tempfile::tempdir().unwrap();
        for contents in ["first", "second", "first", "second"] {
            save(folder.path(), "x", contents.as_bytes()).unwrap();
        }
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(read("x.safetensors"), "first");
        assert_eq!(read(&format!("x-{}.safetensors", digest(b"second"))), "second");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
