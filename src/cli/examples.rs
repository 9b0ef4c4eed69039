//! The folder that `--examples` fills.

use std::path::Path;
use std::{fs, io};

use super::files::{unique_name, write_whole};
use crate::logic::Problem;
use crate::neural::{Examples, Task};

pub fn save(
    folder: &Path,
    name: &str,
    problem: &Problem,
    all: &[(Task, Examples)],
) -> io::Result<()> {
    let name = unique_name(name, problem);
    all.iter().try_for_each(|(task, examples)| save_one(folder, *task, &name, examples))
}

/// Writes `TASK/NAME.safetensors`, whole or not at all, unless that holds examples from a proof
/// that is no longer.
fn save_one(folder: &Path, task: Task, name: &str, examples: &Examples) -> io::Result<()> {
    let (folder, file) = (folder.join(task.name()), format!("{name}.safetensors"));
    let earlier = fs::read(folder.join(&file)).ok().and_then(|it| Examples::from_bytes(&it).ok());
    if earlier.is_none_or(|earlier| examples.length < earlier.length) {
        write_whole(&folder, &file, &examples.to_bytes())?;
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
            let examples = Examples { length, examples: Vec::new() };
            save_one(folder.path(), Task::Steps, "x", &examples).unwrap();
            let bytes = fs::read(folder.path().join("steps/x.safetensors")).unwrap();
            assert_eq!(Examples::from_bytes(&bytes).unwrap().length, kept);
        }
        assert_eq!(fs::read_dir(folder.path().join("steps")).unwrap().count(), 1);
    }
}
