//! The folder that `--examples` fills.

use std::path::Path;
use std::time::Instant;
use std::{fs, io};

use super::arguments::Proving;
use super::files::{unique_name, write_whole};
use super::report::{self, Failure};
use super::run::Run;
use crate::logic::{Problem, Status};
use crate::neural::{Examples, Task};
use crate::prover::{Options, Outcome, Teachings};

pub fn save(
    run: &Run,
    problem: &Problem,
    arguments: &Proving,
    options: &Options,
    outcome: &Outcome,
) -> Result<(), Failure> {
    let Some((folder, teacher)) = arguments.examples.as_ref().zip(outcome.teacher.as_ref()) else {
        return Ok(());
    };
    report::note_answered();
    let deadline = || arguments.common.time_limit().map(|limit| Instant::now() + limit);
    let tasks = if arguments.teach.is_empty() { &Task::ALL[..] } else { &arguments.teach };
    let examples = teacher.examples(tasks, options, deadline);
    write(folder, run.name, problem, &examples)
        .map_err(|error| Failure::in_file(Status::OSError, folder, error))
}

fn write(
    folder: &Path,
    name: &str,
    problem: &Problem,
    Teachings { examples, lessons }: &Teachings,
) -> io::Result<()> {
    let name = unique_name(name, problem);
    examples.iter().try_for_each(|(task, examples)| save_one(folder, *task, &name, examples))?;
    // The latest lesson has the mistakes of the latest weights.
    lessons.iter().try_for_each(|(task, lesson)| {
        write_whole(&folder.join(task.name()), &format!("{name}.safetensors"), &lesson.to_bytes())
    })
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
