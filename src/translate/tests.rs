use fastrand::Rng;

use super::{Choices, Definitions, translate};
use crate::logic::{Cancel, Status};
use crate::neural::Guidance;
use crate::prover::{Options, Outcome, Rejection, check_saved, prove};
use crate::testing::{higher, problem, seeds};

fn outcome(text: &str, strategy: &str, steps: u64) -> Outcome {
    let (strategy, step_limit) = (Some(strategy.parse().unwrap()), Some(steps));
    let options = Options { strategy, step_limit, guidance: Guidance::Off, ..Options::default() };
    prove(&problem(text), &options).unwrap_or_else(|error| panic!("{error}\n{strategy:?}\n{text}"))
}

fn random_strategy(rng: &mut Rng) -> String {
    const SETTINGS: &str = "definitions=all guesses=6 matches=4 inductions=2 lambdas=lifted \
        lambdas=combinators arity=least extensionality=axioms bridges=on sharing=on";
    let engine = ["ground", "saturate", "model"][rng.usize(..3)];
    Vec::from_iter([engine].into_iter().chain(SETTINGS.split(' ').filter(|_| rng.usize(..3) == 0)))
        .join(",")
}

fn axioms(formulas: &[String]) -> String {
    let lines = formulas.iter().enumerate().map(|(at, it)| format!("thf(f{at},axiom,{it}).\n"));
    higher::declarations() + &String::from_iter(lines)
}

/// Random formulas, each negated if it is false in one random structure.
fn planted(rng: &mut Rng) -> Vec<String> {
    let formulas: Vec<_> = (0..rng.usize(1..6)).map(|_| higher::formula(rng, 4)).collect();
    let drawn = problem(&axioms(&formulas)).higher.unwrap();
    let structure = higher::structure(&drawn, rng);
    let truths = drawn.formulas.iter().map(|it| higher::holds(&drawn.bank, &structure, it.formula));
    formulas
        .iter()
        .zip(truths)
        .map(|(it, holds)| if holds { it.clone() } else { format!("~ {it}") })
        .collect()
}

#[test]
fn no_strategy_refutes_a_problem_with_a_model_and_saved_models_check() {
    let mut models = 0;
    for seed in seeds(400) {
        let mut rng = Rng::with_seed(seed);
        let text = axioms(&planted(&mut rng));
        let outcome = outcome(&text, &random_strategy(&mut rng), 100);
        assert!(outcome.proof.is_none(), "seed {seed}");
        assert_eq!(outcome.model.is_some(), outcome.status == Status::Satisfiable, "seed {seed}");
        if let Some(model) = outcome.model {
            let verdict =
                check_saved(&problem(&text), "model", model.tptp().to_string().as_bytes());
            assert!(matches!(verdict, Ok(Status::Satisfiable)), "seed {seed}: {verdict:?}");
            models += 1;
        }
    }
    assert!(models > 50, "{models}");
}

/// Without the one formula that its model makes false, a problem has no proof, however like one.
#[test]
fn proofs_check_as_text_and_not_once_the_problem_has_a_model() {
    let mut proofs = 0;
    for seed in seeds(400) {
        let mut rng = Rng::with_seed(seed);
        let mut formulas = planted(&mut rng);
        let denial = format!("~ ({})", formulas[0]);
        formulas.push(denial.clone());
        let text = axioms(&formulas);
        let outcome = outcome(&text, &random_strategy(&mut rng), 200);
        assert!(outcome.model.is_none(), "seed {seed}");
        let Some(proof) = outcome.proof.map(|it| it.tstp().to_string()) else { continue };
        let verdict = check_saved(&problem(&text), "proof", proof.as_bytes());
        assert!(matches!(verdict, Ok(Status::Unsatisfiable)), "seed {seed}: {verdict:?}\n{proof}");
        proofs += 1;

        let last = formulas.len() - 1;
        formulas[last] = format!("~ {denial}");
        let forged = proof.replace(&format!("(f{last}, axiom, "), &format!("(f{last}, axiom, ~ "));
        let verdict = check_saved(&problem(&axioms(&formulas)), "proof", forged.as_bytes());
        assert!(matches!(verdict, Err(Rejection::BadStep { .. })), "seed {seed}: {verdict:?}");
    }
    assert!(proofs > 200, "{proofs}");
}

#[test]
fn each_kind_of_instance_proves_what_the_plain_translation_cannot() {
    for (text, setting) in [
        (include_str!("../../tests/higher/axiom-of-choice.p"), "guesses=10"),
        (include_str!("../../tests/higher/cantor.p"), "guesses=10"),
        (include_str!("../../tests/higher/leibniz.p"), "guesses=1"),
        (include_str!("../../tests/higher/induction-with-generalisation.p"), "inductions=6"),
        (include_str!("../../tests/higher/coinduction.p"), "inductions=1"),
        (include_str!("../../tests/higher/pattern-under-a-lambda.p"), "matches=2"),
    ] {
        assert!(outcome(text, "saturate", 300).proof.is_none(), "{text}");
        assert!(outcome(text, &format!("saturate,{setting}"), 3_000).proof.is_some(), "{text}");
    }
}

#[test]
fn a_saved_model_is_rejected_for_each_kind_of_damage() {
    let text = include_str!("../../tests/higher/let-hides-a-dependency.p");
    let model = "tff(t,type,e1: $i). tff(t,type,e2: $i).
        tff(model,interpretation,(! [X: $i] : (X = e1 | X = e2)) & $distinct(e1,e2)
        & likes(e1,e1) & ~ likes(e1,e2) & ~ likes(e2,e1) & likes(e2,e2)).";
    let verdict = |model: &str| check_saved(&problem(text), "model", model.as_bytes());
    assert_eq!(verdict(model).unwrap(), Status::CounterSatisfiable);
    for (old, new, fault) in [
        ("& likes(e2,e2)", "& ~ likes(e2,e2)", "self is false"),
        ("~ likes(e1,e2)", "likes(e1,e2)", "goal is true"),
        ("& likes(e2,e2)", "", "`likes` a value everywhere"),
        ("& likes(e2,e2)", "& ~ likes(e2,e2) & likes(e2,e2)", "contradicts"),
        ("(X = e1 | X = e2)", "$true", "lists no elements"),
    ] {
        let error = verdict(&model.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    let general = format!("{text} tff(all,axiom,! [A: $tType,X: A,Y: A] : (X = Y | Y = X)).");
    let error = check_saved(&problem(&general), "model", model.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("all types"), "{error}");
}

/// The names of the problem's own formulas that the translation states.
fn kept(text: &str, choices: Choices) -> Vec<String> {
    let problem = problem(text).higher.unwrap();
    let translation = translate(&problem, choices, &Cancel::default()).unwrap();
    let inputs =
        translation.dictionary.steps.iter().flatten().filter_map(|&it| problem.formulas.get(it));
    inputs.map(|it| it.name.clone()).collect()
}

#[test]
fn selection_heeds_ranks_symbols_and_definitions() {
    let text = "thf(t,type,p: $o). thf(t,type,q: $o). thf(t,type,r: $o). thf(t,type,s: $o). thf(t,type,u: $o).
        thf(first,axiom,r). thf(ranked,axiom,s,[],[isabelle_rank(900)]). thf(near,axiom,~ ~ q | q).
        thf(of_p,definition,p = q). thf(of_u,definition,u = r). thf(goal,conjecture,p).";
    let choices = Choices { definitions: Definitions::None, ..Choices::default() };
    assert_eq!(kept(text, Choices { facts: Some(0), leading: 1, ..choices }), ["ranked", "of_p"]);
    assert_eq!(kept(text, Choices { facts: Some(1), ..choices }), ["near", "of_p"]);
}
