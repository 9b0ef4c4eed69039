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
    // `nproc` gives this number, whatever the machine has.
    Run::of(job.envs(names.into_iter().zip(limits)).env("OMP_NUM_THREADS", "8"))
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
    for (limits, options, cores, caps) in [
        (["120", "960", "1024"], "--memory-limit 950 --time-limit 119.5", 8, "959 972800"),
        // The evaluator's thread needs its share of the CPU time too.
        (["60", "240", ""], "--time-limit 59.5", 3, "239 unlimited"),
        (["60", "479", ""], "--time-limit 59.5", 6, "478 unlimited"),
        (["60", "30", ""], "--time-limit 59.5", 1, "29 unlimited"),
        (["300.0", "300.0", "0"], "--time-limit 299.5", 1, "299 unlimited"),
        (["60", "0", ""], "--time-limit 59.5", 8, "unlimited unlimited"),
        (["", "", ""], "--time-limit 0", 8, "unlimited unlimited"),
    ] {
        let expected = format!("{options} --cores {cores} -- ../x.p {caps}\n");
        assert_eq!(starexec(&folder, limits, "x.p").stdout, expected);
    }
}

#[test]
fn the_starexec_description_has_no_character_that_fails_the_upload() {
    let description = starexec_solver().read("starexec_description.txt");
    let is_forbidden = |character| r#"<>"'%;()&+-"#.contains(character);
    assert!(description.starts_with("lazycop ") && !description.contains(is_forbidden));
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
#[ignore = "needs BenchExec"]
fn the_benchexec_module_counts_the_evaluator_against_cpu_time() {
    let folder = Folder::new();
    assert_eq!(folder.run("integrate benchexec .").code, Some(0));
    let script = "
from lazycop_benchexec.tool import Tool
task = Tool.Task.with_files(['x.p'])
for cores in None, 1, 4:
    limits = Tool.ResourceLimits(cputime=80, walltime=100, cpu_cores=cores)
    print(*Tool().cmdline('lazycop', [], task, limits)[1:3])";
    let run = Run::of(folder.shell(r#"python3 -c "$SCRIPT""#).env("SCRIPT", script));
    let expected = "--time-limit=38.0 --cores=1\n--time-limit=76.0 --cores=1\n\
                    --time-limit=19.0 --cores=4\n";
    assert_eq!(run.stdout, expected, "{run:?}");
}

#[test]
fn the_manuals_slurm_line_asks_for_what_its_one_job_takes() {
    let manual = include_str!("../../docs/integrations.md");
    let line = manual.lines().find(|line| line.starts_with("sbatch ")).unwrap();
    let number = |flag: &str| -> usize {
        let (_, rest) = line.split_once(flag).unwrap_or_else(|| panic!("no {flag} in {line}"));
        rest.split(' ').next().unwrap().parse().unwrap()
    };
    assert_eq!(number(" --jobs "), 1);
    assert!(
        number(" --mem=") > number(" -m ") && number(" --cpus-per-task=") > number(" --cores ")
    );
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
