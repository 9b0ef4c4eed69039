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

const DECLARATIONS: &str = "thf(a,type,a: $i). thf(f,type,f: $i > $i). thf(g,type,g: $i > $i > $i).
    thf(p,type,p: $i > $o). thf(n,type,n: ($i > $i) > $i).";

#[test]
fn local_definitions_that_are_exponential_as_a_tree() {
    let lets = "$let(a: $i, a := g(a,a), ".repeat(200);
    let goal = format!("tff(goal,conjecture,{lets}p(a){}).", ")".repeat(200));
    assert_has_short_proof(&format!("{DECLARATIONS} tff(all,axiom,![X]:p(X)). {goal}"));
}

#[test]
fn higher_order_terms_as_deep_as_the_input_may_be() {
    for (opening, closing, depth) in
        [("(f @ ", ")", 9_000), ("(n @ ^[X: $i]: (g @ X @ ", "))", 300)]
    {
        let term = format!("{}a{}", opening.repeat(depth), closing.repeat(depth));
        let text = format!("thf(all,axiom,![X: $i]:(p @ X)). thf(goal,conjecture,p @ {term}).");
        assert_has_short_proof(&format!("{DECLARATIONS} {text}"));
    }
}

/// Five twos in a tower are Church's numeral for 2 to the 65,536.
#[test]
fn a_term_whose_normal_form_is_out_of_reach_is_refused() {
    let (mut ty, mut tower) = ("$i".to_owned(), String::new());
    for _ in 0..5 {
        tower = format!("(^[F: {ty} > {ty},X: {ty}]: (F @ (F @ X))) @ {tower}");
        ty = format!("({ty} > {ty})");
    }
    let text = format!("thf(goal,conjecture,p @ ({tower}f @ a)).");
    let run = Folder::new().run_with_input("-t 0", &format!("{DECLARATIONS} {text}"));
    assert!(run.status() == "InputError" && run.stderr.contains("steps of reduction"), "{run:?}");
}
