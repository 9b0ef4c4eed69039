//! What `integrate` does for every caller.

use std::os::unix::fs::symlink;

use crate::support::{AWKWARD, Folder, Run};

#[test]
fn it_can_be_run_again_and_writes_only_in_its_folder() {
    let folder = Folder::new();
    for caller in ["coqhammer", "isabelle", "starexec", "benchexec"] {
        assert_eq!(folder.integrate(caller), folder.integrate(caller));
    }
    let listing = Run::of(&mut folder.shell("find . -type f | LC_ALL=C sort")).stdout;
    let expected = "./bin A/lazycop\n./endless.p\n./A/iprover\n./A/lazycop-starexec.tar\n\
                    ./A/lazycop.xml\n./A/lazycop_benchexec/tool.py\n./A/vampire\n./theorem.p\n";
    assert_eq!(listing.replace(AWKWARD, "A"), expected);
}

#[test]
fn it_replaces_no_other_prover_and_follows_no_link_out() {
    let folder = Folder::new();
    folder.write("tools/vampire", "the real one");
    folder.write("outside/keep", "");
    symlink("../outside", folder.path("tools/lazycop_benchexec")).unwrap();
    symlink("../outside/new", folder.path("tools/iprover")).unwrap();
    for caller in ["coqhammer", "benchexec"] {
        let run = folder.run(&format!("integrate {caller} tools"));
        assert!(run.code == Some(2) && run.stderr.contains("did not write"), "{run:?}");
    }
    assert_eq!(folder.run("integrate isabelle tools").code, Some(0));
    assert_eq!(folder.read("tools/vampire"), "the real one");
    assert_eq!(folder.path("outside").read_dir().unwrap().count(), 1);
}

#[test]
fn a_refusal_names_its_cause_and_leaves_nothing() {
    let folder = Folder::new();
    for (caller, path, cause) in [
        ("why3", "new", "install Why3"),
        ("coqhammer", "a:b", "colon"),
        ("isabelle", "a\nb", "control character"),
        ("isabelle", "theorem.p/x", "Not a directory"),
        ("isabelle", "new/../other", "`..` follows"),
        ("lean", "new", "possible values: why3, coqhammer"),
    ] {
        let run = Run::of(folder.lazycop("integrate").args([caller, path]).env("PATH", "/nowhere"));
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
        assert!(!folder.path(path).exists());
    }
}

#[test]
fn a_binary_that_why3_could_not_run_is_refused() {
    let script = r#"mkdir 'a;b' && cp "$LAZYCOP" 'a;b' && 'a;b/lazycop' integrate why3 new"#;
    let run = Run::of(&mut Folder::new().shell(script));
    assert!(run.code == Some(2) && run.stderr.contains("cuts a command at `;`"), "{run:?}");
}

#[test]
fn an_edited_benchmark_definition_is_kept_and_a_path_is_printed_plainly() {
    let folder = Folder::new();
    folder.write("bench/lazycop.xml", "Written by `lazycop integrate`, then edited");
    let run = folder.run("integrate benchexec bench/../bench/.");
    assert!(run.stdout.contains("/bench' &&") && !run.stdout.contains(".."), "{run:?}");
    assert!(folder.read("bench/lazycop.xml").ends_with("edited"));
}
