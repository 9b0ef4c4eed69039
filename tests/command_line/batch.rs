//! `lazycop batch`.

use std::fs;
use std::os::unix::fs::symlink;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::support::{Folder, Run, THEOREM};

fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// "PROBLEM STATUS" for each record, sorted.
fn verdicts(text: &str) -> Vec<String> {
    let verdict = |record: &Value| format!("{} {}", record["problem"], record["status"]);
    let mut verdicts: Vec<_> = records(text).iter().map(|r| verdict(r).replace('"', "")).collect();
    verdicts.sort();
    verdicts
}

fn row(summary: &str, label: &str) -> usize {
    let rest = summary.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

/// Resumes the batch in `r`. Gives the verdicts that this adds, and asserts that it alters none.
#[track_caller]
fn resume(folder: &Folder, arguments: &str, library: &str) -> Vec<String> {
    let before = fs::read_to_string(folder.path("r")).unwrap_or_default();
    let mut batch = folder.lazycop(&format!("batch {arguments} --results r"));
    let run = Run::of(batch.env("TPTP", library));
    assert_eq!(run.code, Some(0), "{run:?}");
    verdicts(folder.read("r").strip_prefix(&before).unwrap())
}

const INCLUDER: &str = "include('a.ax'). fof(g, conjecture, p).";
const P: &str = "fof(a, axiom, p).";
const Q: &str = "fof(a, axiom, q).";

fn wait_until(mut condition: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

#[test]
fn every_problem_gets_one_result() {
    let folder = Folder::new();
    folder.write("set/list.txt", "../theorem.p\n../endless.p\nbad.p\nmissing.p\n../theorem.p\n");
    folder.write("set/bad.p", "fof(");
    folder.write("tree/deep/a.tptp", "cnf(a,axiom,$false).");
    folder.write("tree/axioms.ax", "");
    folder.write("-one.p", THEOREM);
    let run = folder.run("batch --step-limit 99 --jobs 3 --results r -- set/list.txt tree -one.p");
    assert_eq!(run.code, Some(0), "{run:?}");
    let expected = [
        "-one.p Theorem",
        "../endless.p ResourceOut",
        "../theorem.p Theorem",
        "bad.p SyntaxError",
        "missing.p InputError",
        "tree/deep/a.tptp Unsatisfiable",
    ];
    assert_eq!(verdicts(&folder.read("r")), expected);
    for record in records(&folder.read("r")) {
        let is_error = record["status"].as_str().unwrap().ends_with("Error");
        assert_eq!(record["message"].is_string(), is_error);
        assert_eq!(record["statistics"]["expansions"].is_u64(), !is_error);
        assert!(record["seconds"].is_f64() && record["version"] == 1);
    }
    let rows =
        ["Problems", "Theorem", "SyntaxError", "Proved"].map(|label| row(&run.stdout, label));
    assert_eq!(rows, [6, 2, 1, 3]);
}

#[test]
fn without_a_results_file_they_go_to_standard_output() {
    let run = Folder::new().run("batch theorem.p --proof core");
    assert_eq!(verdicts(&run.stdout), ["theorem.p Theorem"]);
    assert_eq!(records(&run.stdout)[0]["proof"].as_str().unwrap().lines().count(), 3);
    assert_eq!(row(&run.stderr, "Proved"), 1);
}

#[test]
fn lists_are_read_as_people_save_them() {
    let folder = Folder::new();
    folder.write("é b.p", THEOREM);
    let text = "\u{feff}theorem.p \r\n\r\n  é b.p";
    folder.write("utf8", text);
    folder.write("utf16", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for list in ["utf8", "utf16"] {
        let run = folder.run(&format!("batch {list}"));
        assert_eq!(verdicts(&run.stdout), ["theorem.p Theorem", "é b.p Theorem"]);
    }
}

#[test]
fn faults_that_would_spoil_every_result_stop_the_batch() {
    let folder = Folder::new();
    folder.write("empty/list", "\n");
    folder.write("elsewhere/list", "theorem.p\n");
    for (arguments, cause) in [
        ("nothing", "nothing"),
        ("empty", "directory"),
        ("empty/list", "list"),
        ("elsewhere/list", "relative"),
        ("theorem.p --weights endless.p", "endless.p"),
        ("theorem.p --examples endless.p", "endless.p"),
        ("theorem.p --results elsewhere/list", "not a result"),
    ] {
        let run = folder.run(&format!("batch {arguments}"));
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
        assert_eq!(run.stdout, "");
    }
    assert_eq!(folder.read("elsewhere/list"), "theorem.p\n");
}

#[test]
fn a_resumed_batch_runs_only_what_is_missing() {
    let folder = Folder::new();
    folder.write("sub/list", "../theorem.p\n../endless.p\n");
    folder.run("batch sub/list --step-limit 99 --jobs 1 --results r");
    let whole = folder.read("r");
    let first = whole.lines().next().unwrap();
    folder.write("r", &whole[..whole.len() - 20]);

    let mut again = folder.lazycop("batch list --step-limit 99 --jobs 2 --results ../r");
    let run = Run::of(again.current_dir(folder.path("sub")));
    assert_eq!((row(&run.stdout, "Problems"), row(&run.stdout, "Proved")), (2, 1));
    let resumed = folder.read("r");
    assert!(resumed.starts_with(first));
    assert_eq!(verdicts(&resumed), verdicts(&whole));

    let other = folder.run("batch sub/list --step-limit 100 --results r");
    assert!(other.code == Some(2) && other.stderr.contains("other options"), "{other:?}");
    assert_eq!(folder.read("r"), resumed);
}

#[test]
fn a_resumed_batch_tries_an_edited_problem_again() {
    let folder = Folder::new();
    let proved = || row(&folder.run("batch theorem.p --results r").stdout, "Proved");
    assert_eq!(proved(), 1);
    folder.write("theorem.p", "fof(goal, conjecture, p).");
    assert_eq!([proved(), proved()], [0, 0]);
    assert_eq!(verdicts(&folder.read("r")), ["theorem.p CounterSatisfiable", "theorem.p Theorem"]);
}

#[test]
fn a_result_stands_only_while_its_includes_are_unchanged() {
    let folder = Folder::new();
    folder.write("g.p", INCLUDER);
    for (name, text) in [("one/a.ax", P), ("two/a.ax", Q), ("two/deep/c.ax", P), ("two/d.ax", "")] {
        folder.write(name, text);
    }
    let expect = |status: &str, options: &str, library: &str| {
        let arguments = format!("g.p {options}");
        assert_eq!(resume(&folder, &arguments, library), [format!("g.p {status}")]);
        let again = resume(&folder, &arguments, library);
        assert_eq!(again.len(), usize::from(status == "InputError"), "{again:?}");
    };
    expect("InputError", "", "");
    expect("Theorem", "", "one");
    expect("CounterSatisfiable", "", "two");
    expect("Theorem", "--include-dir one", "two");
    for (status, name, text) in [
        // Shadows the library's.
        ("CounterSatisfiable", "a.ax", Q),
        ("Theorem", "a.ax", "include('deep/b.ax'). include('d.ax')."),
        ("CounterSatisfiable", "two/deep/c.ax", Q),
        ("Theorem", "d.ax", P),
    ] {
        folder.write("two/deep/b.ax", "include('c.ax').");
        folder.write(name, text);
        expect(status, "", "two");
    }
    fs::remove_file(folder.path("two/deep/c.ax")).unwrap();
    expect("InputError", "", "two");
}

#[test]
fn a_fault_in_an_include_is_tried_again() {
    let folder = Folder::new();
    folder.write("g.p", INCLUDER);
    for (text, status) in [("fof(", "SyntaxError"), ("tff(a,logic,$modal == []).", "Inappropriate")]
    {
        for (text, status) in [(text, status), (P, "Theorem")] {
            folder.write("a.ax", text);
            assert_eq!(resume(&folder, "g.p", ""), [format!("g.p {status}")]);
        }
    }
}

#[test]
fn lines_of_an_earlier_release_are_kept_and_the_doubtful_ones_redone() {
    let folder = Folder::new();
    folder.write("g.p", INCLUDER);
    folder.write("a.ax", P);
    folder.write("model.p", P);
    folder.write("objects.p", r#"fof(g, conjecture, "a" != "b")."#);
    let arguments =
        "theorem.p endless.p g.p model.p objects.p --strategy lazy --step-limit 99 --proof core";
    resume(&folder, arguments, "");
    let as_earlier = |mut record: Value| {
        record.as_object_mut().unwrap().remove("includes");
        let options = record["options"].as_str().unwrap();
        record["options"] = options.replacen(env!("CARGO_PKG_VERSION"), "0.0.1", 1).into();
        format!("{record}\n")
    };
    folder.write("r", records(&folder.read("r")).into_iter().map(as_earlier).collect::<String>());
    folder.write("a.ax", Q);
    let redone = ["g.p CounterSatisfiable", "model.p Satisfiable", "objects.p Theorem"];
    assert_eq!(resume(&folder, arguments, ""), redone);
    assert_eq!(resume(&folder, arguments, ""), [""; 0]);
}

#[test]
fn linked_folders_are_walked_and_each_link_has_its_own_includes() {
    let folder = Folder::new();
    for (name, text) in [("g.p", INCLUDER), ("set/one/a.ax", P), ("elsewhere/a.ax", Q)] {
        folder.write(name, text);
    }
    for (link, target) in [
        ("set/one/g.p", "../../g.p"),
        ("elsewhere/g.p", "../g.p"),
        ("set/two", "../elsewhere"),
        ("set/two-again", "two"),
        ("set/one/loop", ".."),
        ("set/gone.p", "nothing"),
        ("set/unmounted", "nothing"),
    ] {
        symlink(target, folder.path(link)).unwrap();
    }
    let run = folder.run("batch set");
    let all = ["set/gone.p InputError", "set/one/g.p Theorem", "set/two/g.p CounterSatisfiable"];
    assert_eq!(verdicts(&run.stdout), all);
    assert!(run.stderr.contains("set/unmounted: the link is broken"), "{run:?}");
}

/// At the hard limit on CPU time the system sends SIGKILL, as it does for want of memory.
#[test]
#[cfg(target_os = "linux")]
fn a_child_that_the_system_kills_has_a_result() {
    let folder = Folder::new();
    let script = r#"ulimit -t 1; exec "$LAZYCOP" batch endless.p -t 0 --results r"#;
    let run = Run::of(&mut folder.shell(script));
    assert_eq!((run.code, row(&run.stdout, "MemoryOut")), (Some(0), 1), "{run:?}");
    assert!(records(&folder.read("r"))[0]["message"].as_str().unwrap().contains("SIGKILL"));
    assert!(Run::of(&mut folder.shell(script)).stderr.contains("1 of 1 done"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_batch_leaves_no_child_and_no_false_result() {
    use std::io::Write;
    use std::os::unix::process::CommandExt;

    for kill in ["kill -s KILL ", "kill -s TERM ", "kill -s INT -- -", "kill -s TERM -- -"] {
        let folder = Folder::new();
        assert_eq!(Run::of(&mut folder.shell("mkfifo stalled.p")).code, Some(0));
        let arguments = "batch theorem.p stalled.p -t 0 --jobs 1 --results r";
        let mut batch = folder.lazycop(arguments).process_group(0).spawn().unwrap();
        // Opening waits for the child, and writing fails once it is gone.
        let mut stalled = fs::File::create(folder.path("stalled.p")).unwrap();
        wait_until(|| folder.read("r").ends_with('\n'));
        assert!(folder.run(arguments).stderr.contains("another batch"));

        assert_eq!(Run::of(&mut folder.shell(&format!("{kill}{}", batch.id()))).code, Some(0));
        wait_until(|| stalled.write(b"\n").is_err());
        batch.wait().unwrap();
        assert_eq!(verdicts(&folder.read("r")), ["theorem.p Theorem"]);

        fs::remove_file(folder.path("stalled.p")).unwrap();
        folder.write("stalled.p", THEOREM);
        assert_eq!(folder.run(arguments).code, Some(0));
        assert_eq!(verdicts(&folder.read("r")), ["stalled.p Theorem", "theorem.p Theorem"]);
    }
}

#[test]
fn problems_with_one_name_keep_their_own_examples() {
    let folder = Folder::new();
    folder.write("a/x.p", THEOREM);
    folder.write("b/x.p", THEOREM.replace("socrates", "son(of,sophroniscus)"));
    assert_eq!(folder.run("batch a b --examples examples").code, Some(0));
    assert_eq!(fs::read_dir(folder.path("examples/premises")).unwrap().count(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn many_jobs_fit_under_a_cap_on_address_space() {
    let folder = Folder::new();
    (0..32).for_each(|index| folder.write(format!("many/{index}.p"), THEOREM));
    let script = r#"ulimit -v 512000; exec "$LAZYCOP" batch many --jobs 32 --results r"#;
    let run = Run::of(&mut folder.shell(script));
    assert_eq!((run.code, row(&run.stdout, "Proved")), (Some(0), 32), "{run:?}");
}

/// `launch` runs `$BATCH --shard I/5 --results shard-I` for each I.
fn assert_shards_merge_into_one_run(launch: &str) {
    let folder = Folder::new();
    for name in ["a", "b", "c"] {
        folder.write(format!("set/{name}.p"), THEOREM.replace("socrates", name));
    }
    let batch = "batch set endless.p --step-limit 999 --cores 1 --guidance off --examples examples";
    let examples = || Run::of(&mut folder.shell("cksum examples/*/* && rm -r examples")).stdout;
    let counts = |run: Run| ["Problems", "Theorem", "ResourceOut"].map(|it| row(&run.stdout, it));
    let whole = (counts(folder.run(&format!("{batch} --results whole"))), examples());

    let script = format!(r#"export BATCH="$LAZYCOP {batch}"; {launch} && cat shard-* >merged"#);
    let shards = Run::of(folder.shell(&script).env("HOME", folder.path("")));
    assert_eq!(shards.code, Some(0), "{shards:?}");
    let sizes = [1, 2, 3, 4, 5].map(|it| folder.read(&format!("shard-{it}")).lines().count());
    assert_eq!(sizes, [1, 1, 1, 1, 0]);
    let report = folder.run(&format!("{batch} --results merged"));
    assert!(report.stderr.contains("4 of 4 done"), "{report:?}");
    assert_eq!(verdicts(&folder.read("merged")), verdicts(&folder.read("whole")));
    assert_eq!(whole.0, [4, 3, 1]);
    assert!(whole.1.contains("premises/c-"), "{whole:?}");
    assert_eq!((counts(report), examples()), whole);
}

#[test]
fn shards_merge_into_one_run() {
    assert_shards_merge_into_one_run(
        "for i in 1 2 3 4 5; do $BATCH --shard $i/5 --results shard-$i || exit; done",
    );
    for bad in ["0/2", "3/2", "1/0", "1", "a/b"] {
        let run = Folder::new().run(&format!("batch theorem.p --shard {bad}"));
        assert!(run.code == Some(2) && run.stderr.contains("from 1 to N"), "{run:?}");
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_run_under_gnu_parallel() {
    assert_shards_merge_into_one_run("seq 5 | parallel $BATCH --shard {}/5 --results shard-{}");
}
