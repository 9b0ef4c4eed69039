//! The finder, through whole runs, so that the checker sees each model.

use crate::logic::Status;
use crate::prover::{Options, Outcome, check_saved, prove};
use crate::testing::{Generator, problem, seeds};

/// Any model must also pass the check once it is printed.
fn outcome(text: &str, strategy: &str) -> Outcome {
    let (problem, strategy) = (problem(text), Some(strategy.parse().unwrap()));
    let options = Options { strategy, step_limit: Some(2_000), ..Options::default() };
    let outcome = prove(&problem, &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
    if let Some(printed) = outcome.model.as_ref().map(|model| model.tptp().to_string()) {
        assert_eq!(check_saved(&problem, "model", printed.as_bytes()).unwrap(), outcome.status);
    }
    outcome
}

/// A planted model has at most three elements, so a wrong symmetry clause or nogood would show.
#[test]
fn a_planted_model_is_never_passed_over() {
    for seed in seeds(500) {
        let text = Generator::new(seed).satisfiable_problem();
        let bounded = format!("{text} fof(few,axiom,! [W,X,Y,Z] : ~ $distinct(W,X,Y,Z)).");
        for (text, strategy) in [(&text, "model"), (&bounded, "model"), (&bounded, "model,eager=0")]
        {
            assert!(outcome(text, strategy).model.is_some(), "seed {seed}");
        }
    }
}

#[test]
fn exhausting_a_bounded_size_gives_a_checked_proof() {
    for text in [
        "cnf(a,axiom,p(X,Y) | p(Y,X)). cnf(b,axiom,~p(a,b)). cnf(c,axiom,~p(b,a)).",
        include_str!("../../../tests/cases/inferred-sorts-share-a-bound.p"),
    ] {
        assert!(outcome(text, "model").proof.is_some());
    }
}

#[test]
fn a_term_with_many_arguments_is_flattened_on_demand() {
    let text = "fof(a,axiom,$distinct(u,v,w,x,y,z) & f(a,b,c,d,e) != f(b,c,d,e,a) & a = b & c = d).
        fof(b,axiom,p(a,b,c,d,e) & ~ p(e,d,c,b,a) & a != u & f(u,v,w,x,y) = a & p(f(a,a,a,a,a),u,u,u,u)).";
    assert_eq!(outcome(text, "model").status, Status::Satisfiable);
}

#[test]
fn a_wide_table_is_printed_by_its_default() {
    let text = "fof(a,axiom,$distinct(a,b,c,d) & p(a,b,c,d,a,b,c) & ! [X] : ~ p(X,X,X,X,X,X,X)).";
    for strategy in ["model", "ground"] {
        assert!(outcome(text, strategy).model.unwrap().tptp().to_string().len() < 1_000);
    }
}

#[test]
fn a_model_covers_what_preprocessing_removed_and_nothing_that_it_added() {
    let text = "fof(a,axiom,! [X] : (pure(X) | ? [Y] : r(X,Y))). fof(b,axiom,~ absent).";
    for strategy in ["model,naming=1", "ground"] {
        let printed = outcome(text, strategy).model.unwrap().tptp().to_string();
        assert!(
            printed.contains(" pure(") && printed.contains("~ absent") && !printed.contains("sK")
        );
    }
}

#[test]
fn a_model_of_selected_premises_is_no_answer_and_no_bug() {
    let text = "fof(a,axiom,r). fof(b,axiom,~ r). fof(g,conjecture,p).";
    assert_eq!(outcome(text, "model,sine=1:1").status, Status::GaveUp);
}
