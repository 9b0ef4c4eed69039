//! Hunts for wrong answers. A run that ends in [`ProveError::Flaw`] is a fault of the search.

use std::io::Write;
use std::process::{Command, Stdio};

use super::*;
use crate::testing::{Generator, problem, seeds};

fn unguided(steps: u64) -> Options {
    Options { step_limit: Some(steps), guidance: Guidance::Off, ..Options::default() }
}

fn random_options(generator: &mut Generator) -> Options {
    let lambda = [0.25, 1.0, 4.0][generator.rng.usize(..3)];
    Options { strategy: Strategy { lambda }, ..unguided(150) }
}

fn status_of(text: &str, options: &Options) -> Status {
    prove(&problem(text), options).unwrap_or_else(|error| panic!("{error}\n{text}")).status
}

#[test]
fn a_problem_with_a_model_is_never_refuted() {
    for seed in seeds(1_000) {
        let mut generator = Generator::new(seed);
        let (text, options) = (generator.satisfiable_problem(), random_options(&mut generator));
        assert_ne!(status_of(&text, &options), Status::Unsatisfiable, "{text}");
    }
}

#[test]
fn every_closed_tableau_passes_the_checker() {
    let refuted = seeds(1_500).filter(|&seed| {
        let mut generator = Generator::new(seed);
        let (text, options) = (generator.any_problem(), random_options(&mut generator));
        status_of(&text, &options) == Status::Unsatisfiable
    });
    assert!(refuted.count() > 300);
}

/// Dense propositional clauses need many lemmas and reductions, and have a verdict by truth table.
#[test]
fn propositional_verdicts_match_the_truth_table() {
    for seed in seeds(600) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut literal = || (rng.u32(..5), rng.bool());
        let clauses: Vec<_> =
            (0..18 + seed % 12).map(|_| [literal(), literal(), literal()]).collect();
        let holds = |row: u32| {
            clauses.iter().all(|clause| clause.iter().any(|&(p, sign)| (row >> p & 1 == 1) == sign))
        };
        let spell = |(p, sign)| format!("{}p{p}", if sign { "" } else { "~" });
        let line = |clause: &[_; 3]| format!("cnf(c,axiom,{}).\n", clause.map(spell).join(" | "));
        let text: String = clauses.iter().map(line).collect();
        let truth = if (0..32).any(holds) { Status::Satisfiable } else { Status::Unsatisfiable };
        let status = status_of(&text, &unguided(20_000));
        assert!(status == truth || status == Status::ResourceOut, "{status} for\n{text}");
    }
}

#[test]
#[ignore = "needs eprover"]
fn verdicts_match_those_of_e() {
    let mut compared = 0;
    for seed in seeds(400) {
        let text = Generator::new(seed).any_problem();
        let opposite = match status_of(&text, &unguided(2_000)) {
            Status::Unsatisfiable => "SZS status Satisfiable",
            Status::Satisfiable => "SZS status Unsatisfiable",
            _ => continue,
        };
        let mut e = Command::new("eprover");
        e.args(["--auto", "--silent", "--tstp-format", "--processed-clauses-limit=500"]);
        let mut e = e.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        e.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let output = String::from_utf8(e.wait_with_output().unwrap().stdout).unwrap();
        assert!(!output.contains(opposite), "{output}\n{text}");
        compared += u32::from(output.contains("atisfiable"));
    }
    assert!(compared > 150, "E decided only {compared}");
}

#[test]
fn satisfiable_is_said_only_when_earned() {
    let cases = [
        ("fof(a,axiom,p). fof(g,conjecture,q).", Status::CounterSatisfiable),
        ("cnf(a,axiom,p(X) | a != b).", Status::Satisfiable),
        ("", Status::Satisfiable),
        ("fof(a,axiom,p). fof(b,axiom,~p). fof(g,conjecture,q).", Status::Theorem),
        ("fof(a,axiom,a = b). fof(b,axiom,a != b). fof(g,conjecture,q).", Status::Theorem),
        ("fof(a,axiom,a != a). fof(g,conjecture,q).", Status::Theorem),
        ("fof(a,axiom,p | a = b). fof(g,conjecture,q).", Status::GaveUp),
        ("fof(g,conjecture,p(1) | p(2)).", Status::GaveUp),
    ];
    for (text, status) in cases {
        assert_eq!(status_of(text, &unguided(1_000)), status, "{text}");
    }
}

#[test]
fn a_step_limit_is_met_exactly() {
    let endless = problem("cnf(s,negated_conjecture,p(a)). cnf(f,axiom,~p(X) | p(f(X))).");
    let outcome = prove(&endless, &unguided(37)).unwrap();
    assert_eq!((outcome.status, outcome.statistics.counters.expansions), (Status::ResourceOut, 37));
}

#[test]
fn the_picture_shows_every_literal_as_text() {
    let text = r#"cnf(s,negated_conjecture,'a"&lt;\\N'(X)). cnf(n,axiom,~'a"&lt;\\N'(b) | q). cnf(q,axiom,~q)."#;
    let outcome = prove(&problem(text), &Options { draw_tableau: true, ..unguided(100) }).unwrap();
    let picture = outcome.picture.unwrap();
    assert!(picture.contains(r#"n0 [label="'a\"&amp;lt;\\\\N'(b)\nExtendStrict"];"#), "{picture}");
    assert!(picture.contains("n1 [label=\"q\\nExtendStrict\"];\n  n0 -> n1;"), "{picture}");
}
