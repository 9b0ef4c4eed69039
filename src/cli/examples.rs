//! The folder that `--examples` fills.

use std::fs::{self, Permissions};
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use fnv::FnvHasher;

use crate::guidance::{Lesson, Task};
use crate::logic::Problem;

/// So that a file's name stays within the usual limit of 255 bytes.
const NAME_CHARACTERS: usize = 50;

/// Problems may share a name, so a digest of the formulas joins it.
pub fn save(
    folder: &Path,
    name: &str,
    problem: &Problem,
    lessons: &[(Task, Lesson)],
) -> io::Result<()> {
    let mut hasher = FnvHasher::default();
    problem.formulas.iter().for_each(|input| input.formula.hash(&mut hasher));
    let name = format!("{name:.NAME_CHARACTERS$}-{:016x}", hasher.finish());
    lessons.iter().try_for_each(|(task, lesson)| save_one(folder, *task, &name, lesson))
}

/// Writes `TASK/NAME.safetensors`, whole or not at all, unless that holds a lesson from a proof
/// that is no longer.
fn save_one(folder: &Path, task: Task, name: &str, lesson: &Lesson) -> io::Result<()> {
    let folder = folder.join(task.name());
    fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{name}.safetensors"));
    let earlier = fs::read(&path).ok().and_then(|bytes| Lesson::from_bytes(&bytes).ok());
    if earlier.is_none_or(|earlier| lesson.length < earlier.length) {
        let permissions = Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
        file.write_all(&lesson.to_bytes())?;
        file.persist(path)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_proof_stays() {
        let folder = tempfile::tempdir().unwrap();
        for (length, kept) in [(5, 5), (6, 5), (3, 3), (5, 3)] {
            let lesson = Lesson { length, examples: Vec::new() };
            save_one(folder.path(), Task::Steps, "x", &lesson).unwrap();
            let bytes = fs::read(folder.path().join("steps/x.safetensors")).unwrap();
            assert_eq!(Lesson::from_bytes(&bytes).unwrap().length, kept);
        }
        assert_eq!(fs::read_dir(folder.path().join("steps")).unwrap().count(), 1);
    }
}
