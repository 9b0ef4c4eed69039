//! `check`, `clausify` and `strategies`.

use crate::support::{Folder, THEOREM};

#[test]
fn check_accepts_a_proof_of_this_problem_only() {
    let folder = Folder::new();
    let proof = folder.run("theorem.p").stdout;
    assert_eq!(folder.run_with_input("check theorem.p -", &proof).status(), "Theorem");

    folder.write("other.p", THEOREM.replace("man(socrates)", "man(plato)"));
    let other = folder.run_with_input("check other.p -", &proof);
    assert_eq!(other.status(), "GaveUp");
    assert!(other.stderr.contains("fact"), "{other:?}");
}

#[test]
fn check_refuses_what_is_no_proof() {
    let folder = Folder::new();
    let proof = folder.run("theorem.p").stdout;
    let last_line = proof.rfind("\ncnf(").unwrap();
    let torn = folder.run_with_input("check theorem.p -", &proof[..last_line + 8]);
    assert_eq!(torn.status(), "SyntaxError");
    for text in ["", "% SZS status Theorem for theorem\n", &proof[..last_line]] {
        assert_eq!(folder.run_with_input("check theorem.p -", text).status(), "GaveUp");
    }
    assert_eq!(folder.run("check theorem.p nothing").status(), "InputError");
}

/// Comparing each leaf with every formula of its name would not end within the default limit.
#[test]
fn check_finds_a_leaf_among_many_formulas_of_one_name() {
    let folder = Folder::new();
    let formulas = || (0..150_000).map(|n| format!("fof(a,axiom,p{n}"));
    let problem: String = formulas().map(|it| it + ").\n").collect();
    folder.write("problem.p", problem + "fof(b,axiom,$false).");
    let leaf = |(n, it): (usize, String)| it.replace("(a,", &format!("(s{n},")) + ",file(f,a)).\n";
    let proof = formulas().enumerate().map(leaf).collect::<String>()
        + "fof(b,axiom,$false,file(f,b)). cnf(c,plain,$false,inference(clausify,[status(thm)],[b])).";
    assert_eq!(folder.run_with_input("check problem.p -", &proof).status(), "Unsatisfiable");
}

#[test]
fn the_clause_form_of_a_theorem_is_unsatisfiable() {
    let folder = Folder::new();
    let clauses = folder.run("clausify theorem.p");
    assert_eq!(clauses.code, Some(0));
    assert!(clauses.stdout.lines().all(|line| line.starts_with("cnf(")), "{clauses:?}");
    assert_eq!(folder.run_with_input("", &clauses.stdout).status(), "Unsatisfiable");
    assert_eq!(folder.run_with_input("clausify", "fof(").status(), "SyntaxError");
}

#[test]
fn every_listed_strategy_can_be_run() {
    let folder = Folder::new();
    let listed = folder.run("strategies").stdout;
    assert!(listed.lines().count() > 2);
    for strategy in listed.lines() {
        let run = folder.run(&format!("theorem.p --statistics --strategy {strategy}"));
        assert_eq!((run.status(), run.statistic("winner")), ("Theorem", strategy));
    }
}
