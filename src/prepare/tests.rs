use super::*;
use crate::clausify::clausify;
use crate::logic::Print;
use crate::testing::problem;

const PLAIN: Recipe = Recipe { sine: None, premises: None, unfold: false };

fn prepared(text: &str, recipe: Recipe) -> Prepared {
    Prepared::new(&Source::new(clausify(&problem(text))), recipe, None)
}

fn clauses(prepared: &Prepared) -> Vec<String> {
    let ClauseSet { signature, clauses } = &prepared.clause_set;
    clauses.iter().map(|it| it.literals.display(signature).to_string()).collect()
}

#[test]
fn sine_spreads_from_the_goal_by_rare_symbols() {
    let text = "fof(ab,axiom,a = b). fof(bc,axiom,b = c). fof(cd,axiom,c = d).
        fof(cx,axiom,c = x). fof(uv,axiom,u = v). fof(g,conjecture,a = g).";
    let select = |tolerance, depth| {
        let prepared = prepared(text, Recipe { sine: Some(Sine { tolerance, depth }), ..PLAIN });
        assert!(!prepared.is_whole);
        clauses(&prepared).join(", ")
    };
    assert_eq!(select(1.0, 1), "a = b, a != g");
    assert_eq!(select(1.0, 9), "a = b, b = c, a != g");
    assert_eq!(select(3.0, 9), "a = b, b = c, c = d, c = x, a != g");
    assert_eq!(prepared(text, PLAIN).remoteness, [1, 2, 4, 4, 4, 0]);
}

#[test]
fn a_disequation_with_a_variable_is_resolved_away() {
    let text = "cnf(a,axiom,X != f(Y) | g(X) = Y). cnf(b,axiom,X != f(X) | g(X) = a).
        cnf(c,axiom,X != a | g(X) = g(a)).";
    assert_eq!(clauses(&prepared(text, PLAIN)), ["g(f(X0)) = X0", "X0 != f(X0) | g(X0) = a"]);
}

#[test]
fn pure_clauses_go_until_none_is_left() {
    let text = "cnf(a,axiom,p | q). cnf(b,axiom,~q | r). cnf(c,axiom,~r | s). cnf(d,axiom,s).
        cnf(e,axiom,~s | a = b).";
    assert_eq!(clauses(&prepared(text, PLAIN)), ["s", "~ s | a = b"]);
}

#[test]
fn completion_finds_the_laws_of_groups() {
    let text = "cnf(unit,axiom,m(e,X) = X). cnf(inverse,axiom,m(i(X),X) = e).
        cnf(associative,axiom,m(m(X,Y),Z) = m(X,m(Y,Z))).";
    let source = prepared(text, PLAIN);
    let mut lemmas = Lemmas::new(&source);
    (0..300).for_each(|_| _ = lemmas.step());
    let found = clauses(&lemmas.finish());
    for [left, right] in [["m(X0,e)", "X0"], ["i(i(X0))", "X0"], ["m(X0,i(X0))", "e"]] {
        let spellings = [format!("{left} = {right}"), format!("{right} = {left}")];
        assert!(spellings.iter().any(|it| found.contains(it)), "{left} in {found:?}");
    }
}

#[test]
fn substitution_stops_before_terms_explode() {
    let chain: String = (0..60).map(|i| format!("X{i} != f(X{0},X{0}) | ", i + 1)).collect();
    let prepared = prepared(&format!("cnf(c,axiom,{chain}a = b)."), PLAIN);
    assert!(prepared.clause_set.clauses[0].literals.len() > 50);
}

#[test]
fn a_step_of_completion_is_short_even_if_normal_forms_are_far() {
    let bits = |bit: &str, last| format!("{}{last}{}", bit.repeat(40), ")".repeat(40));
    // A counter, in which `l` carries leftwards and `r` returns. Being common, `z` is the least.
    let text = format!(
        "cnf(a,axiom,z(l(X)) = l(o(X))). cnf(b,axiom,o(l(X)) = z(r(X))).
        cnf(c,axiom,r(o(X)) = o(r(X))). cnf(d,axiom,r(e) = l(e)).
        cnf(z,axiom,{0} = a | {0} = b). cnf(start,axiom,{1} != c).",
        bits("z(", "e"),
        bits("o(", "l(e)")
    );
    let source = prepared(&text, PLAIN);
    let mut lemmas = Lemmas::new(&source);
    (0..100).for_each(|_| _ = lemmas.step());
    assert!(lemmas.work() < 10_000_000);
}

#[test]
fn a_definition_is_unfolded_unless_it_is_circular_or_loses_a_variable() {
    let text = "cnf(a,axiom,swap(X,Y) = pair(Y,X)). cnf(b,axiom,f(X) = g(f(X),X)).
        cnf(c,axiom,h(X) = g(X,g(Y,Y))). cnf(d,axiom,swap(swap(a,b),h(X)) != f(X)).";
    let unfolded = clauses(&prepared(text, Recipe { unfold: true, ..PLAIN }));
    let kept = ["f(X0) = g(f(X0),X0)", "h(X0) = g(X0,g(X1,X1))"];
    assert_eq!(unfolded, [kept[0], kept[1], "pair(h(X0),pair(b,a)) != f(X0)"]);
}

#[test]
fn priors_keep_the_goal_and_the_likeliest_premises() {
    let text = "cnf(a,axiom,a = b). cnf(c,axiom,c = d). cnf(e,axiom,e = f).
        cnf(g,negated_conjecture,a != f).";
    let (recipe, logits) = (Recipe { premises: Some(2), ..PLAIN }, [-3.0, -9.0, 5.0, -20.0]);
    let prepared = Prepared::new(&Source::new(clausify(&problem(text))), recipe, Some(&logits));
    assert_eq!(clauses(&prepared), ["a != f", "e = f", "a = b"]);
    assert_eq!((prepared.remoteness, prepared.is_whole), (vec![0, 0, 2], false));
}
