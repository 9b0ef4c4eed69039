//! Every file in `tests/cases` and `tests/higher`, whose first line gives its true status.

use std::fs;

use crate::support::{Folder, Run, files_in};

#[test]
fn every_case_gets_its_status_and_every_proof_and_model_checks() {
    check_cases("tests/cases", 33);
}

#[test]
fn so_does_every_case_beyond_tf0() {
    check_cases("tests/higher", 25);
}

fn check_cases(path: &str, least: usize) {
    let (folder, cases) = (Folder::new(), files_in(&[path]));
    assert!(cases.len() >= least);
    for case in &cases {
        let text = fs::read_to_string(case).unwrap();
        let expected = text.lines().next().unwrap().strip_prefix("% Status : ").unwrap();
        let run = Run::of(folder.lazycop("--step-limit 20000").arg(case));
        let may_stay_open = text.contains("may stay undecided");
        if !(may_stay_open && matches!(run.status(), "GaveUp" | "ResourceOut")) {
            assert_eq!(run.status(), expected, "{case:?}: {run:?}");
        }
        assert_eq!(run.proof().is_some(), matches!(run.status(), "Theorem" | "Unsatisfiable"));
        assert!(may_stay_open || run.model().is_some() == expected.ends_with("Satisfiable"));
        if run.proof().or(run.model()).is_some() {
            folder.write("proof", &run.stdout);
            let check = Run::of(folder.lazycop("check").arg(case).arg("proof"));
            assert_eq!(check.status(), expected, "{case:?}: {check:?}");
        }
    }
}
