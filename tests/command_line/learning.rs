//! The rankers, their lessons, and `advise`.

use std::fs;

use crate::support::{Folder, Run, files_in};

/// Ten steps from `p0(a)` to the goal, among many rules that lead elsewhere.
fn chain() -> String {
    let rule = |name: &str, n: usize, to: &str| {
        format!("fof({name}{n},axiom,! [X] : (p{n}(X) => {to})).\n")
    };
    let needed = (0..10).map(|n| rule("step", n, &format!("p{}(f(X))", n + 1)));
    let stray = (0..10).map(|n| rule("stray", n, &format!("p{}(g(X,X))", n / 2)));
    let ends = "fof(start,axiom,p0(a)). fof(goal,conjecture,? [X] : p10(X)).";
    stray.chain(needed).collect::<String>() + ends
}

#[test]
fn a_ranker_changes_the_search_unless_guidance_is_off() {
    let folder = Folder::new();
    folder.write("a.p", include_str!("../strength/jacobi-identity.p"));
    for engine in ["saturate", "ground"] {
        let work = |learned, guidance| {
            let options = format!("--strategy {engine},learned={learned} --guidance {guidance}");
            let run = folder.run(&format!("a.p --step-limit 200 --statistics {options}"));
            run.statistic("work").to_owned()
        };
        assert_eq!(work(4, "off"), work(0, "cpu"), "{engine}");
        assert_ne!(work(4, "cpu"), work(0, "cpu"), "{engine}");
    }
}

#[test]
fn any_engine_s_proof_teaches_the_rankers_that_are_asked_for() {
    let folder = Folder::new();
    folder.write("a.p", chain());
    for strategy in ["saturate", "ground", "depth"] {
        let options =
            format!("--strategy {strategy} --examples {strategy} --teach clauses,instances");
        assert_eq!(folder.run(&format!("a.p {options}")).status(), "Theorem");
        let entries = fs::read_dir(folder.path(strategy)).unwrap();
        let mut networks = Vec::from_iter(entries.map(|it| it.unwrap().file_name()));
        networks.sort();
        assert_eq!(networks, ["clauses", "instances"], "{strategy}");
    }
    assert_eq!(folder.run("a.p --examples e --teach nothing").status(), "UsageError");
}

#[test]
fn released_and_built_in_weights_load() {
    let folder = Folder::new();
    folder.write("a.p", chain());
    folder.write("old", include_bytes!("../fixtures/weights-v1.safetensors"));
    assert_eq!(Run::of(&mut folder.shell("$LAZYCOP generate weights > own")).code, Some(0));
    let work = |weights| {
        let run = folder.run(&format!("a.p --strategy saturate,learned=9 --statistics {weights}"));
        assert_eq!(run.status(), "Theorem");
        run.statistic("work").to_owned()
    };
    assert_eq!([work("--weights old"), work("--weights own")], [work(""), work("")]);
}

#[test]
fn advice_is_a_problem_that_leads_with_the_premises_of_a_proof() {
    let folder = Folder::new();
    let typed = "tff(t,type,t: $tType). tff(c,type,c: t). tff(p,type,p: t > $o). tff(q,type,q: $o).
        tff(x,axiom,q). tff(y,axiom,! [X: t] : p(X)). tff(goal,conjecture,p(c)).";
    let higher = "thf(p,type,p: ($i > $i) > $o). thf(q,type,q: $o). thf(x,axiom,q).
        thf(y,axiom,! [F: $i > $i] : (p @ F)). thf(goal,conjecture,p @ (^ [X: $i] : X)).";
    for (problem, top) in [(typed, 1), (higher, 1), (&chain(), 21)] {
        let advice = folder.run_with_input(&format!("advise --top {top}"), problem);
        assert_eq!(advice.code, Some(0), "{advice:?}");
        assert_eq!(advice.stdout.matches(", axiom, ").count(), top, "{advice:?}");
        assert_eq!(folder.run_with_input("", &advice.stdout).status(), "Theorem");
    }
    let none = folder.run_with_input("advise --top 0", typed).stdout;
    assert_eq!(folder.run_with_input("", &none).status(), "CounterSatisfiable");
    assert_eq!(
        folder.run_with_input("advise --input smtlib", "(check-sat)").status(),
        "Inappropriate"
    );
}

#[test]
fn every_valid_case_gets_advice_that_can_be_read() {
    let folder = Folder::new();
    let files = files_in(&["examples", "tests/cases", "tests/higher"]).into_iter();
    let problems = Vec::from_iter(files.filter(|it| it.extension().is_some_and(|it| it == "p")));
    assert!(problems.len() > 50);
    for problem in problems {
        let advice = Run::of(folder.lazycop("advise").arg(&problem));
        let expected = Run::of(folder.lazycop("clausify").arg(&problem)).code;
        let again = folder.run_with_input("clausify", &advice.stdout);
        assert_eq!((advice.code, again.code), (expected, Some(0)), "{problem:?}: {advice:?}");
    }
}
