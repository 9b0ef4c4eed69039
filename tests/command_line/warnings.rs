//! Options that have no effect are accepted, with a warning.

use crate::support::{Folder, Run};

const NO_FOLDER: &str = "lazycop: warning: --include-dir nowhere: no such directory\n";

#[test]
fn an_option_without_effect_gets_one_warning() {
    let folder = Folder::new();
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/model.safetensors");
    folder.write("w", std::fs::read(weights).unwrap());
    folder.write("other.p", folder.read("theorem.p"));
    for (options, cause) in [
        ("--schedule predicted --strategy lazy", "--schedule has no effect"),
        ("--strategy lazy,lambda=1,lambda=2,lambda=3", "`lambda` more than once"),
        ("--include-dir nowhere", "nowhere: no such directory"),
        ("--include-dir theorem.p", "theorem.p: no such directory"),
        ("--weights w --guidance off", "--weights gives only the predictor"),
    ] {
        let single = folder.run(&format!("theorem.p {options}"));
        assert_eq!(single.status(), "Theorem");
        assert!(single.stderr.starts_with("lazycop: warning: "), "{single:?}");
        assert!(single.stderr.contains(cause) && single.stderr.lines().count() == 1, "{single:?}");

        let batch = folder.run(&format!("batch theorem.p other.p {options}"));
        assert_eq!((batch.code, batch.stderr.matches(cause).count()), (Some(0), 1), "{batch:?}");
        assert!(!batch.stdout.contains("message"), "{batch:?}");
    }
    for options in ["--schedule sequential", "--strategy lazy,lambda=1 --include-dir ."] {
        assert_eq!(folder.run(&format!("theorem.p {options}")).stderr, "");
    }
}

#[test]
fn check_and_clausify_warn_of_a_missing_include_directory() {
    let folder = Folder::new();
    folder.write("proof", folder.run("theorem.p").stdout);
    for command in ["check theorem.p proof", "clausify theorem.p"] {
        let Run { code, stderr, .. } = folder.run(&format!("{command} --include-dir nowhere"));
        assert_eq!((code, &*stderr), (Some(0), NO_FOLDER));
    }
}
