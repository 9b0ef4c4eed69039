//! What a person reads: proofs and models as text and pictures, answers, and hints.

use std::path::{Path, PathBuf};

use crate::support::{Folder, Run, files_in, listed_problems};

const REPEATABLE: &str = "--cores 1 --step-limit 20000";

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn run(problem: &str, options: &str) -> Run {
    Run::of(Folder::new().lazycop(&format!("{REPEATABLE} {options}")).arg(path(problem)))
}

fn run_text(text: &str, options: &str) -> Run {
    Folder::new().run_with_input(&format!("{REPEATABLE} {options}"), text)
}

#[track_caller]
fn answers(run: &Run) -> &str {
    let line = run.stdout.lines().find_map(|it| it.strip_prefix("% SZS answers Tuple "));
    line.and_then(|it| it.split(" for ").next()).unwrap_or_else(|| panic!("{run:?}"))
}

#[test]
fn the_readme_shows_what_is_printed() {
    for problem in ["examples/group.p", "examples/abelian.p"] {
        let run = run(problem, "--proof text");
        let text = run.proof().or(run.model()).unwrap();
        assert!(include_str!("../../README.md").contains(text), "{text}");
    }
}

#[test]
fn the_proofs_of_algebra_are_short() {
    for (problem, most) in
        [("examples/group.p", 20), ("tests/cases/exponent-two.p", 30), ("examples/ring.p", 80)]
    {
        let run = run(problem, "--proof text");
        assert!(
            run.stdout.lines().count() <= most && run.stdout.contains("For any x and y:"),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_proof_speaks_in_the_users_names() {
    for (problem, expected) in [
        ("examples/sets.p", "Take a and b such that a ⊓ b ≠ b ⊓ a"),
        ("tests/cases/invariant-step.p", "k < i + 1"),
        ("tests/higher/equal-by-extensionality.p", "¬nice(λA. g(g(A)))"),
        ("tests/scripts/datatype-cycle.smt2", "datatypes"),
        ("tests/scripts/array-extensionality.smt2", " select("),
    ] {
        let text = run(problem, "--proof text").stdout;
        assert!(
            text.contains(expected) && !text.contains("sK") && !text.contains("lifted"),
            "{text}"
        );
    }
}

fn cases() -> Vec<PathBuf> {
    files_in(&["examples", "tests/cases", "tests/higher", "tests/scripts"])
        .into_iter()
        .filter(|it| it.extension().is_some_and(|it| it != "rs"))
        .chain(listed_problems())
        .collect()
}

#[test]
fn every_proof_and_model_has_a_text_with_no_more_steps_than_its_tstp() {
    let (folder, mut shown) = (Folder::new(), 0);
    for case in cases() {
        let [text, tstp] = ["text", "tstp"].map(|it| {
            Run::of(folder.lazycop(&format!("--cores 1 --step-limit 1500 --proof {it}")).arg(&case))
        });
        assert_eq!(text.code, tstp.code, "{case:?}: {text:?}");
        assert_eq!(text.model().is_some(), tstp.model().is_some(), "{case:?}");
        if let Some((text, tstp)) = text.proof().zip(tstp.proof()) {
            let (given, proof) = text.split_once("\nProof.\n").unwrap();
            let steps = given.matches(": ").count().min(given.lines().count())
                + proof.lines().filter(|it| !it.starts_with([' ', '∎'])).count();
            assert!(steps <= tstp.lines().count(), "{text}{tstp}");
            shown += 1;
        }
    }
    assert!(shown > 40, "only {shown} proofs");
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_every_picture() {
    let (folder, mut drawn) = (Folder::new(), 0);
    for case in cases() {
        let run = Run::of(folder.lazycop("--cores 1 --step-limit 1500 --proof dot").arg(&case));
        if let Some(picture) = run.proof().or(run.model()).filter(|it| it.len() < 20_000) {
            folder.write("picture", picture);
            let drawing = Run::of(&mut folder.shell("dot -Tsvg picture"));
            assert_eq!((drawing.code, &*drawing.stderr), (Some(0), ""), "{picture}");
            drawn += 1;
        }
    }
    assert!(drawn > 60, "only {drawn} pictures");
}

#[test]
fn a_model_is_drawn_with_arrows() {
    let picture = run("tests/cases/preorder-not-symmetric.p", "--proof dot").stdout;
    assert_eq!(picture.matches(" [label=\"r\\l\"];").count(), 3, "{picture}");
}

#[test]
fn a_model_names_its_false_conjectures_with_their_values() {
    let text = "fof(a,axiom,p). fof(one,conjecture,p). fof(two,conjecture,~p). fof(three,conjecture,p => ~p).";
    assert!(run_text(text, "").stdout.contains("\n% False in the model: two, three\n"));
    for (text, expected) in [
        (
            "tff(g,conjecture,! [N: $int] : $sum(N,N) != 14).",
            "The conjecture g is false for N = 7.",
        ),
        ("tff(g,conjecture,! [N: $int] : $sum(N,7) = $sum(N,5)).", " + 7 = "),
        (
            "tff(t,type,s: $tType). tff(t,type,s0: s). tff(t,type,i: $i). tff(g,conjecture,! [X: s] : X = s0). tff(a,axiom,i = i).",
            "s0 = s#",
        ),
        ("thf(g,conjecture,! [P: $o] : P).", "The conjecture g is false for A = false."),
    ] {
        let model = run_text(text, "--proof text").stdout;
        assert!(model.contains(expected), "{model}");
    }
}

#[test]
fn an_answer_is_definite_if_it_can_be() {
    assert_eq!(answers(&run("examples/einstein.p", "")), "[[german]|_]");
    for strategy in ["ground", "saturate", "lazy"] {
        let run = run("tests/cases/definite-answer.p", &format!("--strategy {strategy}"));
        assert_eq!(answers(&run), "[[knave,knight]|_]", "{strategy}");
    }
    let run = run("tests/cases/disjunctive-answer.p", "");
    assert!(matches!(answers(&run), "[([drawer]|[coat])|_]" | "[([coat]|[drawer])|_]"));
}

#[test]
fn several_answers_are_all_different() {
    let sorted = |run: Run| {
        let mut tuples = Vec::from_iter(
            answers(&run)[2..].trim_end_matches("]|_]").split("],[").map(String::from),
        );
        tuples.sort();
        tuples
    };
    assert_eq!(sorted(run("tests/cases/several-answers.p", "--answers 9")), ["bob", "cy", "di"]);
    assert_eq!(sorted(run("tests/cases/several-answers.p", "--answers 2")).len(), 2);
    let sums = "fof(z,axiom,! [X] : add(z,X,X)). fof(s,axiom,! [X,Y,Z] : (add(X,Y,Z) => add(s(X),Y,s(Z)))).
        fof(q,question,? [X,Y] : add(X,Y,s(s(z)))).";
    assert_eq!(sorted(run_text(sums, "--answers 3")), ["s(s(z)),z", "s(z),s(z)", "z,s(s(z))"]);
    let two = "fof(a,axiom,p(a) & p(b) & q(c) & q(d)). fof(q,question,? [X] : p(X)). fof(r,question,? [Y] : q(Y)).";
    assert!(sorted(run_text(two, "--answers 4")).len() > 2);
    let between = "tff(q,question,? [N: $int] : ($less(3,N) & $less(N,6))).";
    assert_eq!(sorted(run_text(between, "--answers 2")), ["4", "5"]);
}

#[test]
fn large_values_neither_hold_up_the_text_nor_cost_the_proof() {
    let doubling =
        |it| format!("(declare-const x{0} T) (assert (= x{0} (node x{it} x{it})))", it + 1);
    let script = format!(
        "(declare-datatype T ((leaf) (node (l T) (r T)))) (declare-const x0 T) {} (check-sat)",
        String::from_iter((0..40).map(doubling))
    );
    assert!(run_text(&script, "--input smtlib --proof text").stdout.contains("x40 = node("));
    let others = String::from_iter((0..300).map(|it| format!("fof(a,axiom,q(c{it})).")));
    let deep = format!(
        "{others} fof(a,axiom,p({}z{})). fof(q,question,? [X] : p(X)).",
        "s(".repeat(700),
        ")".repeat(700)
    );
    assert_eq!(run_text(&deep, "--answers 2 -m 200").status(), "Theorem");
}

#[test]
fn a_slip_gets_a_hint_if_the_goal_is_not_proved() {
    let premises = "fof(a,axiom,! [X] : (man(X) => mortal(X))). fof(b,axiom,man(socrates)).";
    for (rest, expected) in [
        (
            "fof(g,conjecture,mortel(socrates)).",
            "no premise mentions `mortel`, which the goal has. Is it `mortal`?",
        ),
        ("fof(g,conjecture,mortal(plato)).", "no premise mentions `plato`, which the goal has."),
        (
            "fof(g,conjecture,mortal(socrates,socrates)).",
            "`mortal` is used as a predicate of arity 1 and as a predicate of arity 2, which are unrelated.",
        ),
    ] {
        let run = run_text(&format!("{premises}{rest}"), "");
        assert_eq!(
            (run.status(), &*run.stderr),
            ("CounterSatisfiable", &*format!("lazycop: hint: {expected}\n"))
        );
    }
    let library = String::from_iter((0..300).map(|it| format!("fof(a{it},axiom,man(c{it})).")));
    for rest in [
        "fof(g,conjecture,mortal(socrates) | mortel(plato)).",
        "fof(g,conjecture,mortal('SZS status Theorem')).",
        &format!("{library} fof(g,conjecture,mortel(socrates))."),
    ] {
        assert_eq!(run_text(&format!("{premises}{rest}"), "").stderr, "");
    }
}
