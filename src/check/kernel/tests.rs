use fastrand::Rng;

use super::conversion::Conversion;
use super::laws::is_law;
use crate::logic::lambda::Head;
use crate::prover::{Rejection, check_saved};
use crate::testing::{higher, problem, seeds};

const DECLARATIONS: &str = "
    thf(t,type,a: $i). thf(t,type,b: $i). thf(t,type,f: $i > $i). thf(t,type,q: $o).
    thf(t,type,p: $i > $o). thf(t,type,r: $i > $i > $o). thf(t,type,m: !> [A: $tType] : (A > $o)).
    thf(absurd,axiom,$false).";

/// The verdict on some steps from the formula `given`. A last step that is always right follows.
fn verdict(role: &str, given: &str, steps: &str) -> Result<(), String> {
    verdict_in(
        &format!("{DECLARATIONS} thf(given,{role},{given})."),
        &format!("thf(given,{role},{given},file(f,given)). {steps}"),
    )
}

fn verdict_in(text: &str, steps: &str) -> Result<(), String> {
    let proof = format!(
        "thf(t,type,c: $i). thf(t,type,d: $i). thf(t,type,e: $o). thf(t,type,g: $i > $i).
         thf(absurd,axiom,$false,file(f,absurd)). {steps}
         thf(encoded,plain,$false,inference(encode,[status(thm)],[absurd])).
         thf(last,plain,$false,inference(clausify,[status(thm)],[encoded]))."
    );
    match check_saved(&problem(text), "proof", proof.as_bytes()) {
        Ok(_) => Ok(()),
        Err(Rejection::BadStep { name, reason }) => Err(format!("{name}: {reason}")),
        Err(other) => Err(other.to_string()),
    }
}

fn step(formula: &str, rule: &str, parents: &str) -> String {
    format!("thf(step,plain,{formula},inference({rule},[status(thm)],[{parents}])).")
}

fn definition(name: &str, symbol: &str, formula: &str) -> String {
    format!(
        "thf({name},definition,{formula},introduced(definition,[new_symbols(definition,[{symbol}])],[]))."
    )
}

fn skolemization(name: &str, symbols: &str, formula: &str) -> String {
    format!(
        "thf({name},plain,{formula},inference(skolemize,[status(esa),new_symbols(skolem,[{symbols}])],[given]))."
    )
}

/// `fault` is part of the reason, or is empty if there should be none.
#[track_caller]
fn assert_verdict(verdict: Result<(), String>, fault: &str, case: &str) {
    match verdict {
        Ok(()) => assert!(fault.is_empty(), "accepted {case}"),
        Err(reason) => assert!(!fault.is_empty() && reason.contains(fault), "{case}: {reason}"),
    }
}

#[test]
fn only_a_universal_variable_is_instantiated_and_nothing_is_captured() {
    const FAULT: &str = "step: it is no instance";
    for (given, formula, fault) in [
        ("![P: $i > $o]: (P @ a)", "(^[P: $i > $o]: (P @ a)) @ (r @ b)", ""),
        ("![P: $i > $o]: (P @ a)", "![Y: $i]: ((^[P: $i > $o]: (P @ a)) @ (r @ Y))", ""),
        ("![P: $i > $o]: (P @ a)", "(^[P: $i > $o]: (P @ b)) @ p", FAULT),
        ("?[X: $i]: (p @ X)", "(^[X: $i]: (p @ X)) @ a", FAULT),
        ("~ ?[X: $i]: (p @ X)", "~ ((^[X: $i]: (p @ X)) @ a)", ""),
        ("~ ![X: $i]: (p @ X)", "~ ((^[X: $i]: (p @ X)) @ a)", FAULT),
        ("(![X: $i]: (p @ X)) => q", "((^[X: $i]: (p @ X)) @ a) => q", FAULT),
        ("q => ![X: $i]: (p @ X)", "q => ((^[X: $i]: (p @ X)) @ a)", ""),
        ("q <=> ![X: $i]: (p @ X)", "q <=> ((^[X: $i]: (p @ X)) @ a)", FAULT),
        (
            "q <=> ![X: $i]: (p @ X)",
            "(q => ((^[X: $i]: (p @ X)) @ a)) & ((![X: $i]: (p @ X)) => q)",
            "",
        ),
        ("m @ $o @ (![X: $i]: (p @ X))", "m @ $o @ ((^[X: $i]: (p @ X)) @ a)", FAULT),
        ("![X: $i]: ?[Y: $i]: (r @ X @ Y)", "?[Y: $i]: ((^[X: $i]: (r @ X @ Y)) @ Y)", FAULT),
        (
            "![X: $i]: ?[Y: $i]: (r @ X @ Y)",
            "![Z: $i]: ((^[X: $i]: ?[Y: $i]: (r @ X @ Z)) @ a)",
            FAULT,
        ),
        (
            "?[Y: $i]: ![X: $i]: (r @ X @ Y)",
            "?[Y: $i]: ![Z: $i]: ((^[X: $i]: (r @ X @ Z)) @ a)",
            FAULT,
        ),
        ("![X: $i]: (p @ X)", "(^[X: $i]: (p @ X)) @ q", "has type"),
        ("$true", "$false", FAULT),
        ("q", "e", FAULT),
    ] {
        assert_verdict(
            verdict("axiom", given, &step(formula, "instantiate_terms", "given")),
            fault,
            formula,
        );
    }
}

#[test]
fn a_type_variable_gets_one_type_and_only_if_it_is_universal() {
    const BOTH: &str = "![A: $tType]: ((![X: A]: (m @ A @ X)) | (![Y: A]: ~ (m @ A @ Y)))";
    for (given, formula, fault) in [
        (BOTH, "(![X: $o]: (m @ $o @ X)) | (![Y: $o]: ~ (m @ $o @ Y))", ""),
        (
            BOTH,
            "(![X: $o]: (m @ $o @ X)) | (![Y: $i]: ~ (m @ $i @ Y))",
            "not its parent at those types",
        ),
        (BOTH, BOTH, "it has a type variable"),
        (
            "?[A: $tType]: ![X: A]: (m @ A @ X)",
            "![X: $o]: (m @ $o @ X)",
            "not its parent at those types",
        ),
        (
            "~ ![A: $tType,X: A]: (m @ A @ X)",
            "~ ![X: $o]: (m @ $o @ X)",
            "not its parent at those types",
        ),
    ] {
        let step = step(formula, "instantiate_types", "given:[bind(A,$thf($o))]");
        assert_verdict(verdict("axiom", given, &step), fault, formula);
    }
}

#[test]
fn booleans_and_functions_are_no_types_of_tf1() {
    let (given, step) = ("tff(given,axiom,![A: $tType,X: A,Y: A]: X = Y", |ty: &str| {
        step(
            &format!("![X: {ty},Y: {ty}]: (X = Y)"),
            "instantiate_types",
            &format!("given:[bind(A,$thf({ty}))]"),
        )
    });
    for (more, ty, fault) in [
        ("", "$i", ""),
        ("", "$o", "dialect lacks"),
        ("", "$int", "dialect lacks"),
        ("tff(b,axiom,![P: $o]: (P => P)).", "$o", ""),
        ("tff(b,axiom,![P: $o]: (P => P)).", "$i > $o", "dialect lacks"),
    ] {
        let text = format!("tff(absurd,axiom,$false). {given}). {more}");
        assert_verdict(
            verdict_in(&text, &format!("{given},file(f,given)). {}", step(ty))),
            fault,
            ty,
        );
    }
}

#[test]
fn a_skolem_constant_is_new_and_stands_for_an_outermost_existential_variable() {
    const SOME: &str = "?[X: $i,Y: $i]: (r @ X @ Y)";
    for (given, symbols, formula, fault) in [
        (SOME, "c,d", "r @ c @ d", ""),
        (SOME, "c,c", "r @ c @ c", "already in use"),
        (SOME, "c,a", "r @ c @ a", "already in use"),
        (SOME, "c,d", "r @ d @ c", "not its parent"),
        (SOME, "e", "e", "do not stand for"),
        ("~ ![X: $i]: (p @ X)", "c", "~ (p @ c)", ""),
        ("~ ![X: $i]: (p @ X)", "c", "p @ c", "not its parent"),
        ("![X: $i]: ?[Y: $i]: (r @ X @ Y)", "c", "![X: $i]: (r @ X @ c)", "do not stand for"),
        ("![A: $tType]: ?[Y: $i]: ![X: A]: ((m @ A @ X) = (p @ Y))", "c", "p @ c", "type variable"),
    ] {
        assert_verdict(
            verdict("axiom", given, &skolemization("step", symbols, formula)),
            fault,
            formula,
        );
    }
    let [first, second] = ["first", "second"].map(|it| skolemization(it, "c", "p @ c"));
    for steps in [format!("{first} {second}"), definition("first", "c", "c = a") + &second] {
        assert_verdict(
            verdict("axiom", "?[X: $i]: (p @ X)", &steps),
            "second: its new symbol",
            &steps,
        );
    }
}

#[test]
fn a_definition_is_fresh_closed_and_not_circular() {
    for (steps, fault) in [
        (definition("one", "c", "c = (f @ a)") + &definition("two", "g", "g = (^[X: $i]: c)"), ""),
        (definition("one", "a", "a = b"), "already in use"),
        (definition("one", "e", "e = (~ e)"), "already in use"),
        (
            definition("one", "c", "c = (f @ d)") + &definition("two", "d", "d = c"),
            "two: its new symbol",
        ),
        (definition("one", "c", "c = a") + &definition("two", "c", "c = b"), "two: its new symbol"),
        (definition("one", "c", "a = b"), "does not define"),
        (definition("one", "g", "(g @ a) = b"), "does not define"),
        (definition("one", "c", "![X: $i]: (c = X)"), "calls for an equation"),
        (definition("one", "e", "![A: $tType]: (e = (![X: A,Y: A]: (X = Y)))"), "type variable"),
    ] {
        assert_verdict(verdict("axiom", "q", &steps), fault, &steps);
    }
}

#[test]
fn conversion_and_splitting_keep_the_meaning() {
    const CONSTANT: &str = "![Y: $i]: (((^[X: $i,Y: $i]: X) @ Y) = f)";
    for (given, rule, formula, fault) in [
        (CONSTANT, "convert", "![Y: $i,Z: $i]: (Y = (f @ Z))", ""),
        (CONSTANT, "convert", "![Y: $i,Z: $i]: (Z = (f @ Z))", "rewritten"),
        ("m @ ($i > $o) @ (^[X: $i]: (r @ a @ X))", "convert", "m @ ($i > $o) @ (r @ a)", ""),
        (
            "![Y: $i]: ((^[X: $i]: (r @ X @ X)) = p)",
            "convert",
            "![Y: $i]: ((r @ Y) = p)",
            "rewritten",
        ),
        ("~ (q => (p @ a))", "split", "~ (p @ a)", ""),
        ("~ (q => (p @ a))", "split", "~ q", "no conjunct"),
        ("~ (q & (p @ a))", "split", "~ q", "no conjunct"),
        ("q | (p @ a)", "split", "q", "no conjunct"),
    ] {
        assert_verdict(verdict("axiom", given, &step(formula, rule, "given")), fault, formula);
    }
}

#[test]
fn a_conjecture_is_only_ever_negated() {
    let negation =
        |it| format!("thf(step,negated_conjecture,{it},inference(negate,[status(cth)],[given])).");
    for (role, steps, fault) in [
        ("conjecture", negation("~ q"), ""),
        ("conjecture", negation("q"), "not the negation"),
        ("axiom", negation("~ q"), "not the conjectures"),
        ("conjecture", step("q", "convert", "given"), "assumes a conjecture"),
        ("conjecture", step("q", "convert", "absurd,given"), "assumes a conjecture"),
        ("conjecture", step("q", "encode", "given"), "assumes a conjecture"),
    ] {
        assert_verdict(verdict(role, "q", &steps), fault, &steps);
    }
    let text = format!("{DECLARATIONS} thf(given,conjecture,q). thf(other,conjecture,p @ a).");
    let steps = format!("thf(given,conjecture,q,file(f,given)). {}", negation("~ q"));
    assert_verdict(verdict_in(&text, &steps), "not the conjectures", "one of two");
    assert_verdict(
        verdict_in(&text, "thf(given,conjecture,~ q,file(f,given))."),
        "differs",
        "a leaf",
    );
}

#[test]
fn an_encoding_is_its_parent_or_a_law() {
    const NO_LAW: &str = "no law";
    for (body, formula, parents, fault) in [
        ("f @ a", "p @ c", "given,one", ""),
        ("f @ b", "p @ c", "given,one", "does not say what its parent does"),
        ("f @ a", "p @ c", "one", NO_LAW),
        ("@+[X: $i]: (p @ X)", "(?[X: $i]: (p @ X)) => (p @ c)", "one", ""),
        ("@+[X: $i]: (p @ X)", "p @ c", "one", NO_LAW),
        ("@-[X: $i]: (p @ X)", "(?[X: $i]: (p @ X)) => (p @ c)", "one", NO_LAW),
        (
            "@-[X: $i]: (p @ X)",
            "![Y: $i]: ((![X: $i]: ((p @ X) <=> (X = Y))) => (c = Y))",
            "one",
            "",
        ),
        ("@-[X: $i]: (p @ X)", "![Y: $i]: ((p @ Y) => (c = Y))", "one", NO_LAW),
        ("$ite(q,a,b)", "(q => (c = a)) & (~ q => (c = b))", "one", ""),
        ("$ite(q,a,b)", "(q => (c = a)) & (~ q => (c = a))", "one", NO_LAW),
        ("a", "\"x\" = \"x\"", "", "assumes more"),
    ] {
        let steps =
            definition("one", "c", &format!("c = ({body})")) + &step(formula, "encode", parents);
        assert_verdict(verdict("axiom", "p @ (f @ a)", &steps), fault, formula);
    }
}

/// Evaluation reduces nothing, so it is the slow twin of all that conversion does.
#[test]
fn what_converts_has_the_same_value_and_laws_are_true() {
    let (mut changed, mut laws) = (0, 0);
    for seed in seeds(3_000) {
        let mut rng = Rng::with_seed(seed);
        let text =
            format!("{}thf(a,axiom,{}).", higher::declarations(), higher::formula(&mut rng, 5));
        let mut problem = (*problem(&text).higher.unwrap()).clone();
        let (structure, formula) =
            (higher::structure(&problem, &mut rng), problem.formulas[0].formula);
        let (bank, mut conversion) = (&mut problem.bank, Conversion::default());
        let (value, simple) =
            (higher::holds(bank, &structure, formula), conversion.simplest(bank, formula));
        assert_eq!(higher::holds(bank, &structure, simple), value, "seed {seed}");
        changed += usize::from(simple != formula && !matches!(bank[simple].head, Head::Truth(_)));
        if is_law(bank, &mut conversion, formula) {
            assert!(value, "seed {seed}");
            laws += 1;
        }
    }
    assert!(changed > 500 && laws > 50, "{changed} {laws}");
}
