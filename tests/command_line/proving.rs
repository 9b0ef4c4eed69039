//! Options and output of a single run.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::support::{Folder, Run, THEOREM};

#[test]
fn a_problem_comes_from_a_file_or_standard_input() {
    let folder = Folder::new();
    for (run, name) in [
        (folder.run("theorem.p"), "theorem"),
        (folder.run_with_input("", THEOREM), "stdin"),
        (folder.run_with_input("-t 0 -m 0 --cores 4 --strategy lazy -", THEOREM), "stdin"),
    ] {
        assert_eq!(run.status(), "Theorem");
        assert!(run.stdout.starts_with(&format!("% SZS status Theorem for {name}\n")));
        assert!(run.proof().unwrap().contains("$false"));
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn each_proof_format_prints_its_own_block() {
    let folder = Folder::new();
    let proof = |format: &str| {
        let run = folder.run(&format!("theorem.p --proof {format}"));
        assert_eq!(run.status(), "Theorem");
        run.proof().map(str::to_owned)
    };
    assert!(proof("tstp").unwrap().contains("inference("));
    let core = proof("core").unwrap();
    assert_eq!(core.lines().count(), 3, "{core}");
    assert!(!core.contains("spare"));
    assert!(proof("dot").unwrap().contains("graph"));
    assert_eq!(proof("none"), None);
}

#[test]
fn a_question_gets_its_answer() {
    let run = Folder::new().run_with_input("", "fof(a,axiom,p(c)). fof(q,question,? [X] : p(X)).");
    assert_eq!(run.status(), "Theorem");
    assert!(run.stdout.contains("\n% SZS answers Tuple [[c]|_] for stdin\n"), "{run:?}");
}

#[test]
fn contradictory_axioms_are_pointed_out() {
    let folder = Folder::new();
    let is_noted = |problem| folder.run_with_input("", problem).stdout.contains("contradictory");
    assert!(is_noted("fof(a,axiom,p & ~p). fof(g,conjecture,q)."));
    assert!(!is_noted("fof(a,axiom,p & ~p)."));
    assert!(!is_noted(THEOREM));
}

#[test]
fn bad_usage_gets_a_status_and_names_the_cause() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("--frobnicate", "--frobnicate"),
        ("-t -1", "seconds"),
        ("-t soon", "seconds"),
        ("-m 1.5", "--memory-limit"),
        ("--cores 0", "--cores"),
        ("--strategy eager?", "eager?"),
        ("--strategy lazy,cuts=rex", "cuts"),
        ("--guidance tpu", "tpu"),
        ("--weights nothing theorem.p", "nothing"),
        ("--weights endless.p theorem.p", "endless.p"),
        ("theorem.p endless.p", "endless.p"),
        ("theorem.p endless.p", "lazycop batch"),
        ("-t 1 batch theorem.p", "before its options"),
        ("check theorem.p", "PROOF"),
        ("check - -", "standard input"),
        ("batch", "LIST"),
    ] {
        let run = folder.run(arguments);
        assert_eq!(run.status(), "UsageError", "{arguments}");
        assert!(run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn help_and_version_succeed() {
    let folder = Folder::new();
    let (version, help) = (folder.run("--version"), folder.run("--help"));
    assert_eq!(version.stdout, format!("lazycop {}\n", env!("CARGO_PKG_VERSION")));
    assert!(help.stdout.contains("--time-limit"));
    assert_eq!((version.code, help.code), (Some(0), Some(0)));
    assert_eq!(version.stderr + &help.stderr, "");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_arguments_a_terminal_gets_the_usage() {
    let terminal = fs::File::open("/dev/ptmx").unwrap();
    let run = Run::of(Folder::new().lazycop("").stdin(terminal));
    assert!(run.stdout.contains("Usage: lazycop"));
    assert_eq!(run.code, Some(2));
}

#[test]
fn an_unreadable_problem_is_an_input_error() {
    let folder = Folder::new();
    assert_eq!(folder.run("nothing.p").status(), "InputError");
    assert_eq!(folder.run(".").status(), "InputError");
}

#[test]
#[cfg(target_os = "linux")]
fn odd_file_names_stay_text() {
    let folder = Folder::new();
    for name in [&b"two words.p"[..], b"x\n% SZS status Satisfiable for y.p", b"\xff'\\\r.p", b"-t"]
    {
        let name = OsStr::from_bytes(name);
        folder.write(name, THEOREM);
        let run = Run::of(folder.lazycop("--").arg(name));
        assert_eq!(run.status(), "Theorem");
        folder.write("proof", &run.stdout);
        let check = Run::of(folder.lazycop("check --").arg(name).arg("proof"));
        assert_eq!(check.status(), "Theorem");
    }
}

#[test]
fn includes_are_found_in_include_dirs_and_then_under_tptp() {
    let folder = Folder::new();
    folder.write("problem.p", "include('Axioms/a.ax'). fof(goal,conjecture,p).");
    folder.write("good/Axioms/a.ax", "fof(a,axiom,p).");
    folder.write("bad/Axioms/a.ax", "fof(");
    assert_eq!(folder.run("problem.p").status(), "InputError");
    assert_eq!(Run::of(folder.lazycop("problem.p").env("TPTP", "good")).status(), "Theorem");
    let mut both = folder.lazycop("problem.p --include-dir nothing --include-dir good");
    assert_eq!(Run::of(both.env("TPTP", "bad")).status(), "Theorem");
}

#[test]
fn examples_are_saved_for_proofs_only() {
    let folder = Folder::new();
    let files = |below| fs::read_dir(folder.path("new/examples").join(below)).unwrap().count();
    folder.run("endless.p --step-limit 10 --examples new/examples");
    assert_eq!(files(""), 0);
    for strategy in ["ground", "lazy", "depth,naming=1,goal-naming=1"] {
        let run = folder.run(&format!("theorem.p --strategy {strategy} --examples new/examples"));
        assert_eq!(run.status(), "Theorem");
        assert_eq!(["policy", "steps", "premises"].map(files), [1; 3]);
    }
    assert_eq!(folder.run("theorem.p --examples endless.p").status(), "OSError");
    let long = "x".repeat(250);
    folder.write(&long, THEOREM);
    assert_eq!(folder.run(&format!("{long} --examples new/examples")).status(), "Theorem");
}

#[test]
fn other_weights_guide_the_search() {
    let folder = Folder::new();
    folder.write("other", include_bytes!("../fixtures/weights-v1.safetensors"));
    let children = |weights: &str| {
        let options = "endless.p --strategy lazy --cores 1 --step-limit 15 --statistics";
        let run = folder.run(&format!("{options} {weights}"));
        assert_eq!(run.status(), "ResourceOut");
        run.statistic("children").to_owned()
    };
    assert_ne!(children("--weights other"), children(""));
}

#[test]
fn only_a_demand_for_cuda_fails_without_a_card() {
    let folder = Folder::new();
    let run = |arguments| Run::of(folder.lazycop(arguments).env("CUDA_VISIBLE_DEVICES", ""));
    let (demanded, offered) =
        (run("theorem.p --guidance cuda"), run("endless.p --strategy lazy -t 0.2"));
    assert_eq!(demanded.status(), "OSError");
    assert!(demanded.stderr.contains("driver"), "{demanded:?}");
    assert_eq!((offered.status(), offered.stderr.as_str()), ("Timeout", ""));
}
