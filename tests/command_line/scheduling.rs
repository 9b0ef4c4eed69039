//! The modes of `--schedule`, and the traces that the predictor learns from.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::support::{ENDLESS, Folder, Run};

const MODES: [&str; 3] = ["predicted", "round-robin", "sequential"];
const REPEATABLE: &str = "--cores 1 --guidance off --step-limit 60000";

/// What `--statistics` says of each strategy, under `% KEY of STRATEGY`.
fn by_strategy<'a>(run: &'a Run, key: &str) -> Vec<(&'a str, f64)> {
    let prefix = format!("% {key} of ");
    let entries =
        run.stdout.lines().filter_map(|line| line.strip_prefix(&prefix)?.split_once(": "));
    entries.map(|(strategy, value)| (strategy, value.parse().unwrap())).collect()
}

fn traces(folder: &Folder, below: &str) -> Vec<Value> {
    let files = walkdir::WalkDir::new(folder.path(below)).min_depth(2).sort_by_file_name();
    let read = |path: PathBuf| serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    files.into_iter().map(|file| read(file.unwrap().into_path())).collect()
}

#[test]
fn every_mode_reaches_every_kind_of_verdict() {
    let folder = Folder::new();
    folder.write("false.p", "fof(a,axiom,p(a) | p(b)). fof(g,conjecture,p(a)).");
    folder.write("group.p", include_str!("../../examples/group.p"));
    for mode in MODES {
        let status =
            |options| folder.run(&format!("--schedule {mode} {options}")).status().to_owned();
        assert_eq!(status("theorem.p"), "Theorem", "{mode}");
        assert_eq!(status("group.p --cores 3"), "Theorem", "{mode}");
        assert_eq!(status("false.p"), "CounterSatisfiable", "{mode}");
        assert_eq!(status("endless.p -m 32 -t 1 --cores 2"), "Timeout", "{mode}");
    }
}

#[test]
fn every_mode_repeats_exactly_and_only_one_has_scores() {
    let folder = Folder::new();
    for mode in MODES {
        let run = || folder.run(&format!("endless.p --statistics --schedule {mode} {REPEATABLE}"));
        let (first, second) = (run(), run());
        assert_eq!(first.status(), "ResourceOut");
        assert_eq!(first.statistic("work"), second.statistic("work"));

        let (times, scores) = (by_strategy(&first, "seconds"), by_strategy(&first, "score"));
        assert_eq!(scores, by_strategy(&second, "score"));
        assert!(times.len() > 1, "{first:?}");
        assert_eq!(scores.len(), if mode == "predicted" { times.len() } else { 0 });
        assert!(scores.iter().all(|&(_, score)| score > 0.0 && score <= 1.0), "{scores:?}");
    }
}

#[test]
fn a_batch_saves_traces_with_their_endings() {
    let folder = Folder::new();
    folder.write("false.p", "fof(a,axiom,p). fof(g,conjecture,q).");
    let options = format!("--strategy depth,cuts=none --traces new/traces {REPEATABLE}");
    assert_eq!(folder.run(&format!("batch endless.p false.p theorem.p {options}")).code, Some(0));
    let traces = traces(&folder, "new/traces");
    let endings: Vec<_> = traces.iter().map(|trace| trace["ending"].as_str().unwrap()).collect();
    assert_eq!(endings, ["stopped", "failed", "proved"]);
    assert!(traces.iter().all(|trace| trace["strategy"] == "depth,cuts=none"));

    let checkpoints = traces[0]["checkpoints"].as_array().unwrap();
    let reports: Vec<_> = checkpoints.iter().map(|it| it["reports"].as_u64().unwrap()).collect();
    assert_eq!(reports[..13], [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20]);
    assert_eq!(folder.run("theorem.p --traces endless.p").status(), "OSError");
}

#[test]
fn statistics_are_printed_although_the_run_overshoots_the_limit() {
    let folder = Folder::new();
    let mut child = folder.lazycop("-t 0.01 --strategy ground --statistics").spawn().unwrap();
    sleep(Duration::from_millis(200));
    child.stdin.take().unwrap().write_all(ENDLESS.as_bytes()).unwrap();
    let run = Run::finish(child);
    assert_eq!(run.status(), "Timeout");
    assert!(run.stdout.contains("% steps: 0\n"), "{}", run.stdout);
}

#[test]
fn traces_repeat_and_keep_the_layout_of_their_version() {
    let folder = Folder::new();
    let [first, second] = ["first", "second"].map(|name| {
        folder.run(&format!("endless.p --strategy ground --traces {name} {REPEATABLE}"));
        traces(&folder, name).remove(0)
    });
    let view =
        |trace: &Value| trace["checkpoints"].as_array().unwrap().last().unwrap()["view"].clone();
    assert_eq!(view(&first), view(&second));

    let fixture = include_str!("../fixtures/traces/endless-1/ground.json");
    let fixture: Value = serde_json::from_str(fixture).unwrap();
    assert!(first.as_object().unwrap().keys().eq(fixture.as_object().unwrap().keys()));
    for key in ["version", "work_a_report", "trait_names", "figure_names"] {
        assert_eq!(first[key], fixture[key], "{key}");
    }
}
