use super::*;
use crate::syntax::Print;
use crate::testing::{prepared_with, problem};

const PLAIN: Recipe = Recipe {
    sine: None,
    premises: None,
    unfold: false,
    eliminate: false,
    translation: Choices::DEFAULT,
};

fn prepared(text: &str, recipe: Recipe) -> Prepared {
    prepared_with(text, recipe, None)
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
        assert_eq!(prepared.faithfulness, Faithfulness::Weakened);
        clauses(&prepared).join(", ")
    };
    assert_eq!(select(1.0, 1), "a = b, a != g");
    assert_eq!(select(1.0, 9), "a = b, b = c, a != g");
    assert_eq!(select(3.0, 9), "a = b, b = c, c = d, c = x, a != g");
    assert_eq!(prepared(text, PLAIN).sine_levels, [1, 2, 4, 4, 4, 0]);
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
fn substitution_stops_before_terms_explode() {
    let chain: String = (0..60).map(|i| format!("X{i} != f(X{0},X{0}) | ", i + 1)).collect();
    let prepared = prepared(&format!("cnf(c,axiom,{chain}a = b)."), PLAIN);
    assert!(prepared.clause_set.clauses[0].literals.len() > 50);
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
    let prepared = prepared_with(text, recipe, Some(&logits));
    assert_eq!(clauses(&prepared), ["a != f", "e = f", "a = b"]);
    assert_eq!(
        (prepared.sine_levels, prepared.faithfulness),
        (vec![0, 0, 2], Faithfulness::Weakened)
    );
}

#[test]
fn clauses_are_shared_only_while_someone_holds_them() {
    let problem = problem("cnf(a,axiom,p). cnf(b,axiom,~p).");
    let (cache, never, always) =
        (Cache::new(&problem, None), Cancel::default(), Cancel::default().or(|| true));
    let get = |recipe, cancel| cache.prepared(ClauseForm::default(), recipe, None, cancel);
    let (first, other) = (get(PLAIN, &never).unwrap(), Recipe { unfold: true, ..PLAIN });
    assert!(Arc::ptr_eq(&first, &get(PLAIN, &always).unwrap()));
    assert!(Arc::ptr_eq(&first.source, &get(other, &never).unwrap().source));
    drop(first);
    assert!(get(PLAIN, &always).is_err());
}

#[test]
fn a_predicate_is_resolved_away_and_a_blocked_clause_goes() {
    let eliminated = |text| clauses(&prepared(text, Recipe { eliminate: true, ..PLAIN }));
    let defined = "cnf(a,axiom,p(X) | f(X) = a). cnf(b,axiom,~p(g(Y)) | Y = b).";
    assert_eq!(eliminated(defined), ["f(g(X0)) = a | X0 = b"]);
    // The arguments may be equal although they do not unify.
    assert_eq!(eliminated("cnf(a,axiom,p(a)). cnf(b,axiom,~p(b)).").len(), 2);
    let blocked = "cnf(a,axiom,p(a)). cnf(b,axiom,~p(b) | b = c). cnf(c,axiom,p(X) | b != c).";
    assert_eq!(eliminated(blocked).len(), 2);
}

#[test]
fn only_the_direction_of_a_definition_that_is_used_stays() {
    let defined = "fof(d,axiom,p <=> a = b).";
    let kept = |rest| clauses(&prepared(&format!("{defined} fof(r,axiom,{rest})."), PLAIN));
    assert_eq!(kept("p"), ["~ p | a = b", "p"]);
    assert_eq!(kept("~ p").len(), 2);
    assert_eq!(kept("(p | c = d) & (~ p | c = e)").len(), 4);
}
