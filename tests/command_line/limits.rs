//! Time, memory, steps, signals and pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use crate::support::{ENDLESS, Folder, Run, THEOREM, send};

const SIGNALS: [(&str, &str); 4] =
    [("ALRM", "Timeout"), ("XCPU", "Timeout"), ("TERM", "Forced"), ("INT", "User")];

/// Returns once the child is reading, since the text is more than a pipe holds.
fn start_reading(folder: &Folder) -> Child {
    let mut child = folder.lazycop("-t 0").spawn().unwrap();
    let text = format!("{ENDLESS}%{}\n", "-".repeat(2 << 20));
    child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    child
}

/// Keeps standard input open, and silent, until the child ends.
fn finish_stalled(mut child: Child) -> Run {
    let _stdin = child.stdin.take();
    Run::finish(child)
}

/// Returns once the status is out and the child is stuck printing a long proof.
fn start_printing(folder: &Folder, options: &str) -> (Child, impl Read + use<>) {
    let atom = "p".repeat(2 << 20);
    folder.write("long.p", format!("fof(a,axiom,{atom}). fof(g,conjecture,{atom})."));
    let mut child = folder.lazycop(options).arg("long.p").spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let mut line = String::new();
    stdout.read_line(&mut line).unwrap();
    assert_eq!(line, "% SZS status Theorem for long\n");
    (child, stdout)
}

#[test]
fn the_time_limit_ends_a_search_and_a_stalled_read() {
    let folder = Folder::new();
    assert_eq!(folder.run("endless.p -t 0.1").status(), "Timeout");
    assert_eq!(folder.run("endless.p -t 1e-12").status(), "Timeout");
    for arguments in
        ["-t 0.1", "-t 0.1 --statistics", "clausify -t 0.1", "check theorem.p - -t 0.1"]
    {
        let child = folder.lazycop(arguments).spawn().unwrap();
        assert_eq!(finish_stalled(child).status(), "Timeout");
    }
}

#[test]
fn statistics_follow_a_status_that_could_not_wait_and_nothing_overturns_it() {
    let folder = Folder::new();
    for (text, has_statistics) in [(THEOREM, true), ("fof(torn,", false)] {
        let mut child = folder.lazycop("-t 0.01 --statistics").spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let (mut status, mut rest) = (String::new(), String::new());
        stdout.read_line(&mut status).unwrap();
        assert_eq!(status, "% SZS status Timeout for stdin\n");
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        stdout.read_to_string(&mut rest).unwrap();
        assert_eq!(rest.contains("% winner: "), has_statistics, "{rest}");
        assert!(!rest.contains("SZS"), "{rest}");
        assert_eq!(Run::finish(child).code, Some(1));
    }
}

#[test]
fn the_time_limit_does_not_cut_a_proof_short() {
    let (child, mut stdout) = start_printing(&Folder::new(), "-t 3");
    sleep(Duration::from_millis(3200));
    let mut rest = String::new();
    stdout.read_to_string(&mut rest).unwrap();
    assert!(rest.ends_with("% SZS output end Proof for long\n"));
    assert_eq!(Run::finish(child).code, Some(0));
}

#[test]
fn a_step_limit_repeats() {
    let folder = Folder::new();
    let runs = [(); 2]
        .map(|()| folder.run("endless.p --step-limit 5000 --cores 1 --guidance off --statistics"));
    for run in &runs {
        assert_eq!(run.status(), "ResourceOut");
        assert_eq!(run.statistic("work"), runs[0].statistic("work"));
        assert_eq!(run.statistic("evaluations"), "0");
        assert!(run.statistic("seconds").parse::<f64>().is_ok());
        assert!(!run.statistic("backend").is_empty());
    }
}

#[test]
fn each_signal_ends_a_stalled_read_in_its_status() {
    let folder = Folder::new();
    for (signal, status) in SIGNALS {
        let child = start_reading(&folder);
        send(signal, &child);
        assert_eq!(finish_stalled(child).status(), status);
    }
}

#[test]
fn each_signal_ends_a_search_in_its_status() {
    let folder = Folder::new();
    for (signal, status) in SIGNALS {
        let mut child = start_reading(&folder);
        drop(child.stdin.take());
        sleep(Duration::from_millis(200));
        send(signal, &child);
        assert_eq!(Run::finish(child).status(), status);
    }
}

#[test]
fn a_signal_ends_a_stalled_print_without_a_second_status() {
    let (mut child, mut stdout) = start_printing(&Folder::new(), "");
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    let mut rest = String::new();
    stdout.read_to_string(&mut rest).unwrap();
    assert!(!rest.contains("SZS status"));
}

#[test]
fn a_soft_cpu_limit_is_a_timeout() {
    let folder = Folder::new();
    let run = Run::of(&mut folder.shell(r#"ulimit -S -t 1; exec "$LAZYCOP" -t 0 endless.p"#));
    assert_eq!(run.status(), "Timeout");
}

#[test]
fn the_memory_limit_holds_in_reading_and_in_search() {
    let folder = Folder::new();
    let large: String = (0..100_000).map(|i| format!("fof(a{i},axiom,p{i}(f(c{i}))).\n")).collect();
    folder.write("large.p", large);
    for arguments in [
        "-m 16 large.p",
        "clausify -m 16 large.p",
        "-m 16 --strategy lazy endless.p",
        "-m 1 endless.p",
    ] {
        assert_eq!(folder.run(arguments).status(), "MemoryOut", "{arguments}");
    }
    assert_eq!(folder.run("-m 16 theorem.p").status(), "Theorem");
    assert_eq!(folder.run("-m 32 -t 2 --cores 2 endless.p").status(), "Timeout");
}

#[test]
#[cfg(target_os = "linux")]
fn resident_memory_stays_within_the_limit_as_strategies_come_and_go() {
    let folder = Folder::new();
    let mut child = folder.lazycop("-m 40 -t 0 --cores 2 endless.p").spawn().unwrap();
    sleep(Duration::from_secs(3));
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
    let kib: usize = peak.expect("it is still searching").parse().unwrap();
    assert!(kib < 40 << 10, "{kib} KiB");
}

#[test]
fn lemmas_stop_before_their_derivations_fill_the_memory() {
    let options = "-m 24 --cores 1 --strategy depth,lemmas=1000 --step-limit 100000 endless.p";
    assert_eq!(Folder::new().run(options).status(), "ResourceOut");
}

#[test]
fn examples_that_do_not_fit_leave_the_proof_standing() {
    let folder = Folder::new();
    let spare = |i| format!("fof(a{i},axiom,p{0}(c{i}) => p{0}(f(c{i}))).\n", i / 20);
    folder.write("large.p", (0..6_000).map(spare).collect::<String>() + THEOREM);
    let options = "large.p --cores 1 --guidance off --examples examples -m";
    let runs = (12..).map(|mib| folder.run(&format!("{options} {mib}")));
    let tightest = runs.take(30).find(|run| run.stdout.contains("% SZS output end")).unwrap();
    assert_eq!(tightest.status(), "Theorem");
    assert!(tightest.stderr.contains("examples do not fit"), "{tightest:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_address_space_is_a_memory_limit() {
    let folder = Folder::new();
    for (mib, arguments, status) in [
        (1000, "-m 1000 theorem.p", "Theorem"),
        (1000, "-m 1000 -t 0.2 --guidance cpu endless.p", "Timeout"),
        (180, "-m 0 --strategy lazy --guidance cpu endless.p", "MemoryOut"),
        (180, "-m 1000 < /dev/zero", "MemoryOut"),
        (60, "theorem.p", "MemoryOut"),
    ] {
        let script = format!(r#"ulimit -v {}; exec "$LAZYCOP" {arguments}"#, mib * 1024);
        let run = Run::of(&mut folder.shell(&script));
        assert_eq!((run.status(), run.stderr.as_str()), (status, ""), "{script}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let (child, stdout) = start_printing(&folder, "");
    drop(stdout);
    let run = Run::finish(child);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));

    for arguments in ["theorem.p", "endless.p -t 0.05", "clausify theorem.p", "batch theorem.p"] {
        let (_, writer) = std::io::pipe().unwrap();
        let run = Run::of(folder.lazycop(arguments).stdout(writer));
        assert!(matches!(run.code, Some(0 | 1)) && !run.stderr.contains("lazycop"), "{run:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_no_success() {
    let run = Run::of(&mut Folder::new().shell(r#""$LAZYCOP" theorem.p > /dev/full"#));
    assert_eq!(run.code, Some(2));
    assert!(run.stderr.contains("standard output"));
}

#[test]
fn an_endless_branch_does_not_fill_the_memory() {
    let text = "cnf(goal, negated_conjecture, ~p(X,a)). cnf(never, axiom, p(b,b)).
        cnf(step, axiom, p(f(X),Y) | ~p(X,g(Y))).";
    let arguments = "-m 40 --strategy lazy --cores 1 --guidance off --step-limit 2000";
    assert_eq!(Folder::new().run_with_input(arguments, text).status(), "ResourceOut");
}
