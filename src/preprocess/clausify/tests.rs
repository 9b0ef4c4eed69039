use std::process::Command;

use fastrand::Rng;

use super::random::{self, Structure};
use super::*;
use crate::logic::stack::with_room;
use crate::logic::{Inference, Statement};
use crate::syntax::{Print, clause_form};
use crate::testing::{clausified, clausified_as, problem as read, seeds};

fn lines(clausification: &Clausification) -> Vec<String> {
    let ClauseSet { signature, clauses } = &clausification.clause_set;
    clauses.iter().map(|clause| clause.literals.display(signature).to_string()).collect()
}

fn clauses_as(formula: &str, form: ClauseForm) -> Vec<String> {
    lines(&clausified_as(&read(&format!("fof(f,axiom,{formula}).")), form))
}

fn clauses(formula: &str) -> Vec<String> {
    clauses_as(formula, ClauseForm::default())
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

#[test]
fn constants_repeats_and_tautologies_go() {
    assert_eq!(clauses("(p & $true) | $false | p"), ["p"]);
    assert_eq!(clauses("a = b | b = a | c != c"), ["a = b"]);
    assert_eq!(clauses("! [X] : X != X"), ["$false"]);
    assert_eq!(clauses("p <=> $false"), ["~ p"]);
    for tautology in ["p | $true", "p => p", "q | a = a", "a = b | b != a"] {
        assert_eq!(clauses(tautology), [""; 0], "{tautology}");
    }
}

#[test]
fn skolem_terms_take_only_the_variables_they_need() {
    assert_eq!(clauses("! [X,Y] : (p(X) | ? [Z] : r(Y,Z))"), ["p(X0) | r(X1,sK0(X1))"]);
    assert_eq!(clauses("! [X] : ? [Y] : (r(X,Y) & ? [Z] : r(Y,Z))")[1], "r(sK0(X0),sK1(X0))");
    let narrowed = "! [X] : ? [Y] : ! [Z] : (p(X) | r(Y,Z))";
    assert_eq!(clauses(narrowed), ["p(X0) | r(sK0,X1)"]);
    let form = ClauseForm { miniscope: false, ..ClauseForm::default() };
    assert_eq!(clauses_as(narrowed, form), ["p(X0) | r(sK0(X0),X1)"]);
}

#[test]
fn a_name_is_defined_only_in_the_direction_it_needs() {
    let form = ClauseForm { premise_threshold: 1, ..ClauseForm::default() };
    let positive = ["p(X0) | sP0(X1)", "~ sP0(X0) | q(X0)", "~ sP0(X0) | r"];
    assert_eq!(clauses_as("! [X,Y] : (p(X) | (q(Y) & r))", form), positive);
    assert_eq!(clauses_as("(q | r) => p", form), ["~ sP0 | p", "sP0 | ~ q", "sP0 | ~ r"]);
}

#[test]
fn a_wide_disjunction_is_stated_once() {
    assert_eq!(clauses(&joined(100, " | ", |i| format!("(p{i} & q{i})"))).len(), 1 + 2 * 100);
}

#[test]
fn disjuncts_with_fewer_paths_come_first() {
    assert_eq!(clauses("((a | b) & c) | d"), ["d | a | b", "d | c"]);
}

#[test]
fn new_names_avoid_the_users() {
    assert_eq!(clauses("? [X] : sK0(X,sK1)"), ["sK0(sK2,sK1)"]);
    let form = ClauseForm { premise_threshold: 1, ..ClauseForm::default() };
    assert_eq!(clauses_as("sP0 | (q & r)", form)[0], "sP0 | sP1");
}

#[test]
fn conjectures_are_negated_together_at_the_place_of_the_first() {
    let clausification = clausified(&read(
        "fof(g,conjecture,? [X] : p(X)). fof(a,axiom,a). fof(h,conjecture,? [X] : q(X)).
         cnf(n,negated_conjecture,b).",
    ));
    assert_eq!(lines(&clausification), ["~ p(X0) | ~ q(X1)", "a", "b"]);
    let clauses = &clausification.clause_set.clauses;
    assert_eq!(Vec::from_iter(clauses.iter().map(|clause| clause.from_goal)), [true, false, true]);
}

#[test]
fn answer_variables_are_traced_into_the_clauses() {
    let problem = read("fof(a,axiom,a). fof(q,question,? [X] : ? [Y] : (p(Y) & (q(X) | r))).");
    let indices = |clausification: &Clausification, clause| {
        let variables = clausification.answer_variables(clause)?;
        Some(Vec::from_iter(variables.iter().map(|variable| variable.map(|v| v.index))))
    };
    let plain = clausified_as(&problem, ClauseForm::default());
    assert_eq!(lines(&plain), ["a", "~ p(X0) | ~ q(X1)", "~ p(X0) | ~ r"]);
    let expected = [None, Some(vec![Some(1), Some(0)]), Some(vec![None, Some(0)])];
    assert_eq!([0, 1, 2].map(|clause| indices(&plain, clause)), expected);
    let named = clausified_as(&problem, ClauseForm { goal_threshold: 1, ..ClauseForm::default() });
    assert_eq!(lines(&named)[1], "~ p(X0) | ~ sP0(X1)");
    assert_eq!([1, 2].map(|clause| indices(&named, clause)), [Some(vec![Some(1), Some(0)]), None]);
}

#[test]
fn no_shape_of_formula_blows_up() {
    let shapes: [fn(usize) -> String; 5] = [
        |n| joined(n, "", |i| format!("(p{i} <=> ")) + "q" + &")".repeat(n),
        |n| joined(n, " | ", |i| format!("(p{i} & q{i})")),
        |n| {
            let side = |name| joined(n, " & ", |i| format!("{name}{i}"));
            format!("({}) <=> ({})", side("p"), side("q"))
        },
        |n| joined(n, "", |i| format!("(p{i} | (q{i} & ")) + "r" + &"))".repeat(n),
        |n| joined(n, "", |i| format!("((p{i} & $true) <~> ? [X] : ")) + "q(X)" + &")".repeat(n),
    ];
    for (index, shape) in shapes.into_iter().enumerate() {
        let literals = with_room(|| {
            let clauses =
                clausified(&read(&format!("fof(f,axiom,{}).", shape(500)))).clause_set.clauses;
            clauses.iter().map(|clause| clause.literals.len()).sum::<usize>()
        });
        assert!((500..100 * 500).contains(&literals), "shape {index}: {literals} literals");
    }
}

#[test]
fn a_derivation_leaves_out_what_its_clauses_do_not_need() {
    let conjuncts = joined(50, " & ", |i| format!("(? [X] : p{i}(X))"));
    let problem = read(&format!("fof(a,axiom,a). fof(b,axiom,{conjuncts})."));
    let clausification = clausified(&problem);
    let (derivation, stated) = clausification.derive(&problem, &[8], &Cancel::default()).unwrap();
    let print = |statement: &Statement| match statement {
        Statement::Formula(f) => f.display(&clausification.clause_set.signature).to_string(),
        Statement::Clause(c) => c.display(&clausification.clause_set.signature).to_string(),
    };
    let printed = Vec::from_iter(derivation.steps.iter().map(|step| print(&step.statement)));
    assert_eq!(derivation.steps[0].inference, Inference::Input(1));
    assert_eq!(printed[1..], ["(? [X0] : p7(X0))", "p7(sK7)"]);
    assert_eq!(stated[0].step, 2);
}

#[test]
fn the_clauses_have_exactly_the_models_of_the_formulas() {
    let mut verdicts = [0, 0];
    for seed in seeds(1_500) {
        let rng = &mut Rng::with_seed(seed);
        let (text, form) = (random::problem(rng, 7), random::clause_form(rng));
        let problem = read(&text);
        let ClauseSet { signature, clauses } = clausified_as(&problem, form).clause_set;
        for _ in 0..4 {
            let mut structure = Structure::random(rng, &problem.signature);
            let expected = structure.is_countermodel(&problem);
            let found = structure.extends_to_model(&clauses, &signature);
            assert_eq!(found, expected, "seed {seed}, {form:?}\n{text}");
            verdicts[usize::from(expected)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1_000), "{verdicts:?}");
}

/// Whether E finds a refutation, if it decides.
fn e_refutes(text: &str) -> Option<bool> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut e = Command::new("eprover");
    e.args(["--auto", "--silent", "--processed-clauses-limit=300", "--cpu-limit=2"]);
    let output = e.arg(file.path()).output().unwrap();
    assert!(!matches!(output.status.code(), Some(3)), "E cannot read\n{text}");
    let says = |status: &str| String::from_utf8_lossy(&output.stdout).contains(status);
    let refuted = says("status Theorem") || says("Unsatisfiable") || says("ContradictoryAxioms");
    (refuted || says("Satisfiable")).then_some(refuted)
}

#[test]
#[ignore = "needs eprover"]
fn e_gives_formulas_and_clauses_the_same_verdict() {
    let mut verdicts = [0, 0];
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let (text, form) = (random::problem(rng, 10), random::clause_form(rng));
        // E is content to prove one conjecture of several.
        if text.matches("conjecture").count() > 1 {
            continue;
        }
        let problem = read(&text);
        let clause_form =
            clause_form(&problem, &clausified_as(&problem, form).clause_set).to_string();
        if let (Some(expected), Some(found)) = (e_refutes(&text), e_refutes(&clause_form)) {
            assert_eq!(found, expected, "seed {seed}, {form:?}\n{text}");
            verdicts[usize::from(expected)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn a_high_threshold_gives_way_on_a_large_problem() {
    let form = ClauseForm { premise_threshold: 1000, ..ClauseForm::default() };
    let threshold = |count| {
        let text = format!("fof(a,axiom,{}).", vec!["p"; count].join(" & "));
        form.affordable(&crate::testing::problem(&text)).premise_threshold
    };
    assert_eq!([10, 200_000].map(threshold), [1000, 32]);
}

#[test]
fn a_cancelled_clausification_has_no_result() {
    let cancel = Cancel::default().or(|| true);
    assert!(clausify(&read("fof(a,axiom,p)."), ClauseForm::default(), &cancel).is_err());
}
