//! Finite models, as a user meets them.

use std::fs;

use crate::support::{Folder, Run, files_in, listed_problems};

const FALSE_GOAL: &str = include_str!("../cases/preorder-not-symmetric.p");

#[test]
fn a_countermodel_is_printed_unless_it_is_not_wanted() {
    let folder = Folder::new();
    folder.write("false.p", FALSE_GOAL);
    let run = folder.run("false.p");
    assert_eq!(run.status(), "CounterSatisfiable");
    assert!(run.model().unwrap().starts_with("fof(model, interpretation,"));
    assert_eq!(folder.run("--proof none false.p").stdout.lines().count(), 1);

    folder.write("model", run.stdout.replace("& r(\"0\",\"0\")", "& ~ r(\"0\",\"0\")"));
    let check = folder.run("check false.p model");
    assert_eq!(check.status(), "GaveUp");
    assert!(check.stderr.contains("the formula a1 is false"), "{check:?}");
}

#[test]
fn a_saved_model_cannot_make_numbers_finite() {
    let folder = Folder::new();
    folder.write("a.p", "tff(x,type,x: $rat). tff(a,axiom,$less(x,1/1)).");
    let model = "tff(e,type,e: $rat).
        tff(m,interpretation,(! [X: $rat] : X = e) & x = $quotient(e,e)).";
    folder.write("model", model);
    assert_eq!(folder.run("check a.p model").status(), "GaveUp");
}

#[test]
fn a_verdict_without_a_model_says_that_it_is_unchecked() {
    let run = Folder::new().run_with_input("--strategy depth,cuts=none", "fof(g,conjecture,p).");
    assert_eq!((run.status(), run.model()), ("CounterSatisfiable", None));
    assert!(run.stdout.contains("\n% This is unchecked"), "{run:?}");
}

/// cvc5 takes distinct objects for strings, so they become constants that are said to differ.
fn with_plain_elements(text: &str, model: &str) -> String {
    let closure = model.lines().find(|line| line.contains("X0 = \"")).unwrap_or_default();
    let objects: Vec<_> = closure.split('"').skip(1).step_by(2).collect();
    let mut text = format!("{text}\n{}", model.replace(", interpretation,", ", axiom,"));
    for (index, object) in objects.iter().enumerate() {
        text = text.replace(&format!("\"{object}\""), &format!("element_{index}"));
        let differs = |other| format!("cnf(apart,axiom,element_{other} != element_{index}).\n");
        text.extend((0..index).map(differs));
    }
    text
}

/// A model leaves nothing open, so it is right just if it is consistent with the problem.
#[test]
#[ignore = "needs cvc5"]
fn cvc5_finds_no_model_wrong() {
    let (folder, mut problems, mut counts) = (Folder::new(), listed_problems(), [0; 2]);
    if problems.is_empty() {
        problems = files_in(&["tests/cases"]);
    }
    for problem in &problems {
        let library = || std::env::var_os("TPTP").map(|it| ("TPTP", it));
        let run =
            Run::of(folder.lazycop("--step-limit 2000 --cores 1").envs(library()).arg(problem));
        let (Some(model), Ok(text)) = (run.model(), fs::read_to_string(problem)) else { continue };
        if text.replace(' ', "").matches(",conjecture").count() > 1 {
            // cvc5 would deny each of them.
            continue;
        }
        let is_new = |line: &&str| !line.contains(", type, ") || line.contains(", type, e");
        let model = Vec::from_iter(model.lines().filter(is_new)).join("\n");
        folder.write("both.p", with_plain_elements(&text, &model));
        let mut cvc5 = folder.shell("cvc5 --lang tptp --finite-model-find --tlimit 2000 both.p");
        let verdict = Run::of(cvc5.envs(library())).stdout;
        assert!(!verdict.contains("Unsatisfiable") && !verdict.contains("Theorem"), "{problem:?}");
        counts[usize::from(verdict.contains("Satisfiable"))] += 1;
    }
    println!("{} models confirmed, and {} left open", counts[1], counts[0]);
    assert!(counts[1] > counts[0]);
}

#[test]
fn a_saturation_is_printed_as_a_problem_that_saturates_again() {
    let folder = Folder::new();
    folder.write("infinite.p", include_str!("../cases/only-infinite-models.p"));
    let run = folder.run("infinite.p");
    assert_eq!(run.status(), "Satisfiable");
    folder.write("saturated.p", run.block("Saturation").unwrap());
    let again = folder.run("saturated.p --strategy saturate --proof none");
    assert_eq!((again.status(), again.block("Saturation")), ("Satisfiable", None));
}
