//! The folder that `--examples` fills.

use std::path::Path;
use std::{fs, io};

use super::files::{unique_name, write_whole};
use crate::guidance::{Lesson, Task};
use crate::logic::Problem;

pub fn save(
    folder: &Path,
    name: &str,
    problem: &Problem,
    lessons: &[(Task, Lesson)],
) -> io::Result<()> {
    let name = unique_name(name, problem);
    lessons.iter().try_for_each(|(task, lesson)| save_one(folder, *task, &name, lesson))
}

/// Writes `TASK/NAME.safetensors`, whole or not at all, unless that holds a lesson from a proof
/// that is no longer.
fn save_one(folder: &Path, task: Task, name: &str, lesson: &Lesson) -> io::Result<()> {
    let (folder, file) = (folder.join(task.name()), format!("{name}.safetensors"));
    let earlier = fs::read(folder.join(&file)).ok().and_then(|it| Lesson::from_bytes(&it).ok());
    if earlier.is_none_or(|earlier| lesson.length < earlier.length) {
        write_whole(&folder, &file, &lesson.to_bytes())?;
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
