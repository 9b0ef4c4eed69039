//! Tests of the reader as a whole.

mod faults;
mod files;
mod higher;
mod language;
mod limits;
mod random;

use super::{InputError, read_bytes};
use crate::logic::Problem;
use crate::logic::Status;
use crate::syntax::Print;

fn try_read(text: impl AsRef<[u8]>) -> Result<Problem, InputError> {
    read_bytes("t.p", text.as_ref(), &[])
}

#[track_caller]
fn read(text: impl AsRef<[u8]>) -> Problem {
    match try_read(text) {
        Ok(problem) => problem,
        Err(error) => panic!("{error}"),
    }
}

fn printed(problem: &Problem) -> Vec<String> {
    let formulas = problem.formulas.iter();
    formulas.map(|input| input.formula.display(&problem.signature).to_string()).collect()
}

fn names(problem: &Problem) -> Vec<&str> {
    problem.formulas.iter().map(|input| input.name.as_str()).collect()
}

/// Checks that the text is refused, with the caret where `marked` has a `§`.
#[track_caller]
fn assert_refused(marked: &str, status: Status, cause: &str) {
    let (before, after) = marked.split_once('§').expect("the fault is marked");
    let Err(error) = try_read(format!("{before}{after}")) else { panic!("accepted {marked}") };
    let line = before.split('\n').count();
    let column = 1 + before.rsplit('\n').next().unwrap().chars().count();
    let message = error.to_string();
    assert_eq!(error.status(), status, "{message}");
    assert!(message.starts_with(&format!("t.p:{line}:{column}: ")), "{marked}\n{message}");
    assert!(message.lines().next().unwrap().contains(cause), "{message}");
}
