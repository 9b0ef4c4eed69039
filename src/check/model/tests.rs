//! The model checker against the textbook definition of truth, and against damaged models.

use fastrand::Rng;

use super::{Evaluator, ModelFailure, check_model};
use crate::logic::{Cancel, Element, Formula, Interpretation, Problem, Variable, tuples};
use crate::preprocess::clausify::random;
use crate::prover::check_saved;
use crate::testing::{problem, seeds};

fn random_interpretation(problem: &Problem, rng: &mut Rng) -> Interpretation {
    let (signature, mut model) = (&problem.signature, Interpretation::trivial(&problem.signature));
    model.sizes.fill_with(|| rng.u32(1..4));
    for symbol in signature.symbols() {
        let range = signature[symbol].result.map_or(2, |sort| model.sizes[sort.index()]);
        let shape = model.shape(signature, symbol);
        let rows = tuples(&shape).map(|row| (row.into(), rng.u32(..range)));
        model.tables[symbol.index()].rows = rows.collect();
    }
    model
}

fn tarski(
    formula: &Formula,
    problem: &Problem,
    model: &Interpretation,
    values: &[Element],
) -> bool {
    let holds = |operand| tarski(operand, problem, model, values);
    let instances = |bound: &[Variable], body| -> Vec<bool> {
        let shape: Vec<_> = bound.iter().map(|it| model.sizes[it.sort.index()]).collect();
        let instance = |tuple: Vec<Element>| {
            let mut values = values.to_vec();
            bound.iter().zip(tuple).for_each(|(it, value)| values[it.index as usize] = value);
            tarski(body, problem, model, &values)
        };
        tuples(&shape).map(instance).collect()
    };
    match formula {
        Formula::Constant(value) => *value,
        Formula::Atom(atom) => model.holds(&problem.signature, atom, values, &mut Vec::new()),
        Formula::Not(operand) => !holds(operand),
        Formula::And(operands) => operands.iter().all(holds),
        Formula::Or(operands) => operands.iter().any(holds),
        Formula::Implies(sides) => !holds(&sides[0]) || holds(&sides[1]),
        Formula::Equivalent(sides) => holds(&sides[0]) == holds(&sides[1]),
        Formula::ForAll(bound, body) => !instances(bound, body).contains(&false),
        Formula::Exists(bound, body) => instances(bound, body).contains(&true),
    }
}

#[test]
fn evaluation_agrees_with_the_definition_of_truth() {
    let mut counts = [0; 2];
    for seed in seeds(2_000) {
        let rng = &mut Rng::with_seed(seed);
        let problem = problem(&random::problem(rng, 12));
        let model = random_interpretation(&problem, rng);
        for formula in problem.formulas.iter().map(|input| &input.formula) {
            let expected = tarski(formula, &problem, &model, &[0; 64]);
            let found =
                Evaluator::new(&problem, model.clone(), &Cancel::default()).formula(formula);
            assert_eq!(found, Ok(expected), "seed {seed}");
            counts[usize::from(expected)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

/// No literal is true before the last variable has a value, so a plain search would take 3⁶⁰ steps.
#[test]
fn a_chain_of_sixty_variables_is_evaluated_and_can_be_cancelled() {
    let links: Vec<_> = (0..60).map(|it| format!("p(X{it},X{})", it + 1)).collect();
    let problem = problem(&format!("cnf(a,axiom,{} | f(X60) = f(f(X60))).", links.join(" | ")));
    let model = Interpretation { sizes: vec![3], ..Interpretation::trivial(&problem.signature) };
    assert!(check_model(&problem, model.clone(), &|_| None, &Cancel::default()).is_ok());
    let verdict = check_model(&problem, model, &|_| None, &Cancel::default().or(|| true));
    assert_eq!(verdict.unwrap_err(), ModelFailure::Cancelled);
}

#[test]
fn tables_must_fit_their_sorts() {
    let problem = problem("cnf(a,axiom,~p(f(X))).");
    let damages: [fn(&mut Interpretation); 6] = [
        |model| model.sizes[0] = 0,
        |model| _ = model.tables.pop(),
        |model| model.tables[0].default = 2,
        |model| model.tables[1].default = 1,
        |model| _ = model.tables[1].rows.insert([1].into(), 0),
        |model| _ = model.tables[1].rows.insert([0, 0].into(), 0),
    ];
    for damage in damages {
        let mut model = Interpretation::trivial(&problem.signature);
        damage(&mut model);
        let verdict = check_model(&problem, model, &|_| None, &Cancel::default());
        assert!(matches!(verdict, Err(ModelFailure::Malformed(_))));
    }
}

#[track_caller]
fn assert_verdict(text: &str, model: &str, fault: Option<&str>) {
    match (check_saved(&problem(text), "model", model.as_bytes()), fault) {
        (Ok(_), None) => {}
        (Err(error), Some(fault)) if error.to_string().contains(fault) => {}
        (verdict, _) => panic!("{verdict:?} for {model}"),
    }
}

#[test]
fn each_damage_to_a_saved_model_is_named() {
    let (text, model) = (
        include_str!("../../../tests/fixtures/finite.p"),
        include_str!("../../../tests/fixtures/finite.model"),
    );
    assert_verdict(text, model, None);
    for (old, new, fault) in [
        ("~ less(e2,e1)", "less(e2,e1)", "asymmetric is false"),
        ("& less(e1,e2)", "& ~ less(e1,e2)", "conjecture empty is true"),
        ("& ~ less(e2,e2)", "", "`less` exactly one value"),
        ("& ~ less(e2,e2)", "& ~ less(e2,e2) & less(e2,e2)", "contradicts"),
        ("& $distinct(e1,e2)", "", "no distinct elements of `point`"),
        ("X0 = e1 | X0 = e2", "X0 = e1", "no entry"),
        ("X0 = e1 | X0 = e2", "X0 = e1 | X0 = e2 | X0 = e1", "no entry"),
        ("& $distinct(e1,e2)", "& $distinct(e1,e2) & $false", "no entry"),
        ("& $distinct(e1,e2)", "& $distinct(e1,e2) & e1 = e2", "contradicts"),
    ] {
        assert!(model.contains(old), "{old}");
        assert_verdict(text, &model.replace(old, new), Some(fault));
    }
}

#[test]
fn a_default_covers_just_the_rows_that_it_does_not_list() {
    let model = |rest| format!(r#"fof(m,interpretation,! [X] : (X = "0" | X = "1") & {rest})."#);
    for (rest, fault) in [
        (r#"p("0") & ! [X] : (X = "0" | ~ p(X))"#, None),
        (r#"p("0") & ! [X] : ~ p(X)"#, Some("exactly one value")),
        (r#"p("0") & ! [X] : (X = "0" | X = "1" | ~ p(X))"#, Some("exactly one value")),
        (r#"! [X] : p(X) & ! [X] : ~ p(X)"#, Some("contradicts")),
    ] {
        assert_verdict("fof(a,axiom,? [X,Y] : (p(X) & ~ p(Y))).", &model(rest), fault);
    }
}

#[test]
fn a_model_respects_what_the_language_means() {
    let one = r#"fof(m,interpretation,! [X] : X = e & "a" = e & "b" = e & p(e,e))."#;
    assert_verdict(r#"fof(a,axiom,p("a","b"))."#, one, Some("two distinct objects"));
    let one = "fof(m,interpretation,! [X] : X = e & a = e & b = e).";
    assert_verdict("fof(a,axiom,$distinct(a,b)).", one, Some("is false"));
    let one = "fof(m,interpretation,! [X] : X = e & 1 = e & 2 = e).";
    assert_verdict("fof(a,axiom,1 = 2).", one, Some("means more"));

    let datatype = |constructors: &[&str]| {
        let declare = |it| format!("tff(t,type-datatype_constructor,{it}).");
        "tff(t,type-datatype,d:$tType).".to_owned()
            + &String::from_iter(constructors.iter().map(declare))
    };
    let [one, two] = ["! [X:d] : X = x", "! [X:d] : (X = x | X = y) & $distinct(x,y)"];
    for (constructors, domain, tables, fault) in [
        (&["a:d", "b:d"][..], two, "a = x & b = y", None),
        (&["a:d", "b:d"], one, "a = x & b = x", Some("in two ways")),
        (&["a:d"], two, "a = x", Some("no constructor")),
        (&["s:d>d"], one, "s(x) = x", Some("contains itself")),
    ] {
        let model =
            format!("tff(t,type,x:d). tff(t,type,y:d). tff(m,interpretation,{domain} & {tables}).");
        assert_verdict(&datatype(constructors), &model, fault);
    }
}
