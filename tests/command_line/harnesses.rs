//! lazycop as StarExec and BenchExec run it.

use crate::support::{AWKWARD, Folder, Run};

fn starexec_solver() -> Folder {
    let folder = Folder::new();
    let archive = folder.integrate("starexec");
    let unpack = Run::of(folder.shell(r#"tar -xf - <"$ARCHIVE""#).env("ARCHIVE", archive));
    assert_eq!(unpack.code, Some(0), "{unpack:?}");
    folder
}

fn starexec(folder: &Folder, limits: [&str; 3], problem: &str) -> Run {
    let mut job = folder.shell(&format!("cd bin && exec ./starexec_run_default ../{problem} out"));
    let names = ["STAREXEC_WALLCLOCK_LIMIT", "STAREXEC_CPU_LIMIT", "STAREXEC_MAX_MEM"];
    Run::of(job.envs(names.into_iter().zip(limits)))
}

#[test]
fn the_starexec_archive_proves_and_stops_at_either_time_limit() {
    let folder = starexec_solver();
    assert!(starexec(&folder, ["120", "960", "131072"], "theorem.p").proof().is_some());
    assert_eq!(starexec(&folder, ["1", "100", "2000"], "endless.p").status(), "Timeout");
    assert_eq!(starexec(&folder, ["0", "2", "2000"], "endless.p").status(), "Timeout");
}

#[test]
fn the_starexec_script_turns_limits_into_options() {
    let folder = starexec_solver();
    folder.write("bin/lazycop", "#!/bin/sh\necho $* $(ulimit -t) $(ulimit -v)\n");
    let cores = Run::of(&mut folder.shell("nproc")).stdout.trim().parse::<usize>().unwrap();
    for (limits, options, most_cores, caps) in [
        (["120", "960", "1024"], "--memory-limit 950 --time-limit 119.5", 8, "959 972800"),
        (["300.0", "300.0", "0"], "--time-limit 299.5", 1, "299 unlimited"),
        (["60", "0", ""], "--time-limit 59.5", cores, "unlimited unlimited"),
        (["", "", ""], "--time-limit 0", cores, "unlimited unlimited"),
    ] {
        let expected = format!("{options} --cores {} -- ../x.p {caps}\n", cores.min(most_cores));
        assert_eq!(starexec(&folder, limits, "x.p").stdout, expected);
    }
}

/// Ubuntu 24.04 has these libraries in its base system, with glibc 2.39.
#[test]
#[ignore = "needs objdump, and a system no newer than Ubuntu 24.04"]
fn the_starexec_binary_needs_only_a_base_system() {
    let headers = Run::of(&mut starexec_solver().shell("objdump -p bin/lazycop")).stdout;
    let words: Vec<_> = headers.split_whitespace().collect();
    let libraries: Vec<_> = words.windows(2).filter(|it| it[0] == "NEEDED").collect();
    let is_base = |name: &str| {
        ["libc.so.6", "libm.so.6", "libgcc_s.so.1", "ld-linux"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    assert!(!libraries.is_empty() && libraries.iter().all(|it| is_base(it[1])), "{libraries:?}");
    let versions = words.iter().filter_map(|it| it.strip_prefix("GLIBC_2.")?.split('.').next());
    assert!(versions.map(|it| it.parse::<u32>().unwrap()).max().unwrap() <= 39);
}

#[test]
#[ignore = "needs BenchExec, and a freezer cgroup for it"]
fn benchexec_runs_the_definition() {
    let folder = Folder::new();
    let step = folder.integrate("benchexec");
    for (name, text) in [
        ("a.p", &*folder.read("theorem.p")),
        ("b.p", "fof(goal, conjecture, p)."),
        ("c.p", "fof("),
        ("more/d.p", &*folder.read("endless.p")),
    ] {
        folder.write(format!("{AWKWARD}/problems/{name}"), text);
    }
    // The other limits need more cgroups than every machine has.
    let limits = "--no-container -T -1 -M -1 -c -1 --walltimelimit 2 --no-compress-results";
    let run = Run::of(&mut folder.shell(&format!("{step} {limits} && cat results/*.xml")));
    let values = |title: &str| -> Vec<&str> {
        let start = format!(r#"title="{title}" value=""#);
        let rests = run.stdout.split(&start).skip(1);
        rests.map(|rest| rest.split('"').next().unwrap()).collect()
    };
    assert_eq!(values("status"), ["true", "false", "ERROR (SyntaxError)", "TIMEOUT"], "{run:?}");
    let words = ["Theorem", "CounterSatisfiable", "SyntaxError", "Timeout"];
    assert_eq!(values("SZS status"), words, "{run:?}");
}
