//! What TPTP means beyond the formulas: datatypes, distinct objects, `$distinct` and subroles.

use crate::support::{Folder, Run};

const LISTS: &str = "
    tff(t,type-datatype,list: $tType).
    tff(t,type-datatype_constructor,nil: list).
    tff(t,type-datatype_constructor,cons: ($i * list) > list).
    tff(t,type,k: list). tff(t,type,l: list).";

fn prove(text: &str, options: &str) -> Run {
    Folder::new().run_with_input(&format!("--cores 1 --step-limit 200000 {options}"), text)
}

/// The saved proof, the core and the clause form must each stand on their own.
#[track_caller]
fn assert_proved(text: &str) {
    let folder = Folder::new();
    folder.write("problem.p", text);
    let is_proved = |run: &Run| matches!(run.status(), "Theorem" | "Unsatisfiable");
    let run = prove(text, "");
    assert!(is_proved(&run), "{run:?}");
    let check = folder.run_with_input("check problem.p -", &run.stdout);
    assert!(is_proved(&check), "{check:?}");
    for derived in [prove(text, "--proof core"), folder.run("clausify problem.p")] {
        assert!(is_proved(&prove(&derived.stdout, "")), "{derived:?}");
    }
}

#[track_caller]
fn assert_undecided(text: &str) {
    let clauses = Folder::new().run_with_input("clausify", text).stdout;
    for text in [text, &clauses] {
        let run = Folder::new().run_with_input("--step-limit 3000", text);
        assert!(matches!(run.status(), "GaveUp" | "ResourceOut"), "{text}: {run:?}");
    }
}

fn listed(count: usize, item: impl Fn(usize) -> String, separator: &str) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

#[test]
fn datatypes_are_exhaustive_disjoint_injective_and_acyclic() {
    for goal in [
        "k = nil | ? [X,L: list] : k = cons(X,L)",
        "nil != cons(a,k)",
        "cons(a,k) = cons(b,l) => (a = b & k = l)",
        "! [L: list] : L != cons(a,L)",
        "k = cons(a,l) => l != cons(b,cons(c,k))",
        "? [K: list,L: list] : K != L",
    ] {
        assert_proved(&format!("{LISTS} tff(goal,conjecture,{goal})."));
    }
}

#[test]
fn a_codatatype_may_hold_a_cycle() {
    let streams = LISTS.replace("-datatype", "-codatatype");
    assert_proved(&format!("{streams} tff(goal,conjecture,nil != cons(a,k))."));
    assert_undecided(&format!("{streams} tff(goal,conjecture,k != cons(a,k))."));
}

#[test]
fn unstated_meaning_forbids_a_claim_of_satisfiability() {
    for text in [
        "fof(a,axiom-local,p).",
        "tff(t,type-finite(2),s: $tType). fof(a,axiom,p).",
        "tff(t,type-datatype_constructor,c: $i). fof(a,axiom,p(c)).",
        "tff(t,type-datatype,s: $tType). tff(a,axiom,? [X: s,Y: s] : X != Y).",
        "fof(a,axiom,`P & ~ 'P').",
        // This holds by induction.
        &format!(
            "{LISTS} tff(t,type,p: list > $o). tff(a,axiom,p(nil)).
             tff(a,axiom,! [X,L: list] : (p(L) => p(cons(X,L)))). tff(g,conjecture,p(k))."
        ),
    ] {
        assert_undecided(text);
    }
}

#[test]
fn any_number_of_objects_are_distinct_for_every_engine() {
    for count in [2, 33, 142, 1000] {
        let keys = listed(count, |n| format!("fof(a{n},axiom,key(k{n}) = \"o{n}\")."), "\n");
        let text = format!("{keys} fof(goal,conjecture,key(k0) != key(k{})).", count - 1);
        assert_proved(&text);
        for strategy in ["lazy", "depth,lemmas=1", "ground"].into_iter().filter(|_| count < 1000) {
            assert_eq!(prove(&text, &format!("--strategy {strategy}")).status(), "Theorem");
        }
    }
}

#[test]
fn many_objects_are_neither_defined_away_nor_a_bar_to_a_model() {
    let known = listed(200, |n| format!("fof(a{n},axiom,p(\"o{n}\"))."), "\n");
    assert_eq!(prove(&known, "").status(), "Satisfiable");
    let equated = format!(r#"{known} fof(a,axiom,"o7" = c). fof(b,axiom,"o70" = c)."#);
    assert_eq!(prove(&equated, "--strategy depth,cuts=none").status(), "Unsatisfiable");
}

#[test]
fn any_number_of_constructors_are_distinct() {
    let colours = listed(200, |n| format!("tff(t,type-datatype_constructor,c{n}: colour)."), "\n");
    assert_proved(&format!(
        "tff(t,type-datatype,colour: $tType). {colours} tff(g,conjecture,c7 != c170)."
    ));
}

#[test]
fn distinct_takes_any_number_of_arguments() {
    let distinct = |count| format!("$distinct({})", listed(count, |n| format!("c{n}"), ","));
    assert_proved(&format!("fof(a,axiom,{}). fof(g,conjecture,c1 != c2999).", distinct(3000)));
    assert_proved(&format!("fof(a,axiom,{}). fof(g,conjecture,{}).", distinct(50), distinct(40)));
    assert_proved(&format!("fof(a,axiom,{}).", distinct(50).replace("c49", "c3")));
    assert_proved(&format!("fof(a,axiom,{} | p). fof(g,conjecture,c1 = c9 => p).", distinct(50)));
    assert_eq!(prove(&format!("fof(a,axiom,{}).", distinct(50)), "").status(), "Satisfiable");
}

#[test]
fn a_core_states_the_objects_that_it_needs() {
    assert_proved(include_str!("../cases/core-needs-objects.p"));
    assert_proved(r#"fof(one,axiom,! [X,Y] : X = Y). fof(other,axiom,p("a","b") | $true)."#);
}

#[test]
fn the_clause_form_is_always_a_problem() {
    let folder = Folder::new();
    for text in ["fof(a,axiom,$true).", "fof(a,conjecture,$false).", "tff(t,type,s: $tType)."] {
        let clauses = folder.run_with_input("clausify", text).stdout;
        assert_eq!(prove(&clauses, "").status(), "Satisfiable", "{text}");
    }
    let sorted = "tff(t,type,s: $tType). tff(t,type,p: $i > $o). tff(t,type,p: (s * s) > $o).
                  tff(a,axiom,! [X: s] : (p(X,X) | p(a))). tff(b,axiom,! [X: s] : ~ p(X,X)).";
    assert_proved(&format!("{sorted} fof(c,conjecture,p(a))."));
    assert_proved(&format!("{sorted} fof(c,axiom,p(a) => q(1)). fof(g,conjecture,q(1))."));
}

#[test]
fn a_clause_as_a_conjecture_is_closed_universally() {
    assert_proved("cnf(a,axiom,p(X)). cnf(g,conjecture,p(Y) | q(Y)).");
    let run = prove(include_str!("../cases/clause-as-conjecture.p"), "");
    assert_eq!(run.status(), "CounterSatisfiable");
}
