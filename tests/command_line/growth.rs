//! Easy theorems of great size. Each has a proof in proportion to its text, which `check` accepts.

use crate::support::Folder;

fn axioms(count: usize, formula: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| format!("fof(a{index},axiom,{}).\n", formula(index))).collect()
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn nested(depth: usize, inner: &str) -> String {
    format!("{}{inner}{}", "f(".repeat(depth), ")".repeat(depth))
}

/// Each rule wraps the witness in `term`.
fn growing_witness(rules: usize, term: &str) -> String {
    axioms(rules, |it| format!("![X]:(p{it}(X)=>p{}({term}))", it + 1))
        + &format!("fof(start,axiom,p0(a)). fof(goal,conjecture,?[X]:p{rules}(X)).")
}

#[track_caller]
fn assert_has_short_proof(text: &str) {
    let folder = Folder::new();
    folder.write("large.p", text);
    let run = folder.run("-t 0 --step-limit 1000000 large.p");
    assert_eq!(run.status(), "Theorem");
    assert!(run.stdout.len() <= 50 * text.len() + 100_000, "{} bytes", run.stdout.len());
    folder.write("proof", &run.stdout);
    assert_eq!(folder.run("check -t 0 large.p proof").status(), "Theorem");
}

#[test]
fn a_witness_that_is_exponential_as_a_tree() {
    assert_has_short_proof(&growing_witness(30, "f(X,X)"));
}

#[test]
fn a_witness_far_deeper_than_the_input_may_be() {
    assert_has_short_proof(&growing_witness(30, &nested(9_000, "X")));
}

#[test]
fn an_equation_used_far_down() {
    let [left, right] = ["a", "b"].map(|it| nested(2_000, it));
    assert_has_short_proof(&format!("fof(a,axiom,a=b). fof(goal,conjecture,{left}={right})."));
}

#[test]
fn many_conjectures() {
    let goals = joined(3_000, "\n", |it| format!("fof(g{it},conjecture,p(c{it}))."));
    assert_has_short_proof(&format!("fof(a,axiom,![X]:p(X)).\n{goals}"));
}

#[test]
fn a_long_clause() {
    let atom = |index| format!("p{index}");
    let goal = format!("fof(goal,conjecture,{}).", joined(7_500, "&", atom));
    assert_has_short_proof(&(axioms(7_500, atom) + &goal));
}

#[test]
fn nested_assignments() {
    let body = joined(1_000, "", |it| format!("![X{0}]:(X{0}=X{it}=>", it + 1));
    let closing = ")".repeat(1_001);
    assert_has_short_proof(&format!("fof(g,conjecture,![X0]:(p(X0)=>{body}p(X1000){closing})."));
}
