//! SMT-LIB scripts: their meaning, their responses, their errors and their limits.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use crate::support::{Folder, Run, files_in, send};

const SESSION: &str = "--input smtlib --step-limit 20000 --cores 1";

/// Has each kind of abbreviation, and names that TPTP must quote.
const ENCODED: &str = r"
    (declare-sort |a 'sort'| 0)
    (declare-fun f (Bool |a 'sort'|) |a 'sort'|)
    (declare-const |é
c| |a 'sort'|)
    (declare-const p Bool) (declare-const Q Bool)
    (assert (! (forall ((x |a 'sort'|)) (= (f (and p Q) x) (ite (or p Q) x |é
c|))) :named rule))
    (assert (or p Q))
    (assert (and p Q (exists ((y |a 'sort'|)) (distinct (f true y) y))))
    (check-sat)";

/// Too hard for a search of seconds.
fn pigeons() -> String {
    let declared = (0..40).map(|it| format!("(declare-const p{it} U) (declare-const h{it} U)"));
    let placed = (0..40).map(|pigeon| {
        let holes: String = (1..40).map(|hole| format!(" (= p{pigeon} h{hole})")).collect();
        let others = (0..pigeon).map(|other| format!("(assert (distinct p{pigeon} p{other}))"));
        format!("(assert (or{holes})) {}", String::from_iter(others))
    });
    format!("(declare-sort U 0) {}", String::from_iter(declared.chain(placed)))
}

#[track_caller]
fn responses(script: &str) -> String {
    let folder = Folder::new();
    folder.write("a.smt2", script);
    let run = folder.run(&format!("{SESSION} a.smt2"));
    assert_eq!((run.code, &*run.stderr), (Some(0), ""), "{run:?}");
    Vec::from_iter(run.stdout.split_whitespace()).join(" ")
}

#[test]
fn every_case_gets_its_verdict_and_every_proof_checks() {
    let (folder, cases) = (Folder::new(), files_in(&["tests/scripts"]));
    assert!(cases.len() >= 9);
    for case in &cases {
        let is_unsat = fs::read_to_string(case).unwrap().starts_with("; Status : Unsatisfiable");
        let run = Run::of(folder.lazycop("--step-limit 20000 --proof tstp").arg(case));
        assert_eq!(
            run.stdout.lines().next(),
            Some(["sat", "unsat"][is_unsat as usize]),
            "{case:?}"
        );
        if is_unsat {
            folder.write("proof", &run.stdout);
            let check = Run::of(folder.lazycop("check").arg(case).arg("proof"));
            assert_eq!(check.status(), "Unsatisfiable", "{case:?}: {check:?}");
        }
    }
}

#[test]
fn each_construct_has_its_meaning() {
    let declarations = "
        (declare-datatypes ((L 1)) ((par (T) ((nil) (cons (hd T) (tl (L T)))))))
        (declare-datatypes (T) ((Old none (some (it T) (more Old)))))
        (define-sort Set (T) (Array T Bool))
        (declare-const s (Set Int)) (declare-const l (L Int)) (declare-const o (Old Bool))
        (declare-const x Int) (declare-const r Real) (declare-const p Bool) (declare-const q Bool)
        (declare-fun g (Int Int) Bool)
        (define-fun all ((x Int)) Bool (forall ((y Int)) (g x y)))";
    for valid in [
        "(= (=> p q p) true)",
        "(= (xor p q p) q)",
        "(= (- 10 3 2) 5 (div 20 2 2) (abs -5))",
        "(= (mod (- 7) 2) 1 (to_int 1.5))",
        "(= (+ r 1) (+ 1.0 r) (- r (/ (- 2) 2)))",
        "(=> (= x 6) ((_ divisible 3) x))",
        "(select (store s x (or p (not p))) x)",
        "(not (select ((as const (Set Int)) false) x))",
        "(= (hd (cons x (as nil (L Int)))) x)",
        "(= (match (cons 1 l) ((nil 0) ((cons h _) h))) 1)",
        "(= (is-some o) ((_ is some) o) (match o ((none false) (other true))))",
        "(=> (forall ((y Int)) (all y)) (g 1 2))",
        "(forall ((b Bool)) (! (or b (= b false)) :pattern ((not b)) :qid name))",
        "(= |x| (let ((x 1) (y x)) y))",
    ] {
        let script = format!("{declarations} (assert (not {valid})) (check-sat)");
        assert_eq!(responses(&script), "unsat", "{valid}");
    }
    let recursive = "(define-fun-rec f ((n Int)) Int (ite (<= n 0) 0 (+ 2 (f (- n 1)))))";
    assert_eq!(responses(&format!("{recursive} (assert (distinct (f 1) 2)) (check-sat)")), "unsat");
}

#[test]
fn queries_follow_the_stack() {
    let script = r#"
        (declare-const x Int) (declare-const |a b| Real) (declare-const p Bool)
        (assert (! (= (+ x 2) 0) :named low)) (assert (! (= (* 3 |a b|) x) :named spare)) (assert p)
        (check-sat) (get-model) (get-value (x (ite p (div x 2) 7) (< x 0))) (get-assignment)
        (push 2) (assert (! (> x 0) :named high)) (check-sat) (get-unsat-core) (get-model)
        (pop 1) (get-info :assertion-stack-levels)
        (check-sat-assuming ((not p))) (get-unsat-assumptions) (check-sat)
        (reset) (declare-const x Bool) (check-sat) (set-option :other 1) (echo "a ""b""")
        (exit) (check-sat)"#;
    let expected = [
        "sat ( (define-fun x () Int (- 2)) (define-fun |a b| () Real (- (/ 2.0 3.0)))",
        "(define-fun p () Bool true) ) ((x (- 2)) ((ite p (div x 2) 7) (- 1)) ((< x 0) true))",
        "((low true) (spare true))",
        r#"unsat (low high) (error "there is a model only just after `sat`")"#,
        r#"(:assertion-stack-levels 1) unsat ((not p)) sat sat unsupported "a ""b""""#,
    ];
    assert_eq!(responses(script), expected.join(" "));
}

#[test]
fn each_command_is_answered_before_the_next_is_sent() {
    let folder = Folder::new();
    let mut child = folder.lazycop(SESSION).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    for (command, response) in [
        ("(set-option :print-success true)", "success"),
        ("(declare-const p Bool) (asse", "success"),
        ("rt p)", "success"),
        ("(check-sat)", "sat"),
        ("(get-value (p))", "((p true))"),
        ("(exit)", "success"),
    ] {
        input.write_all(command.as_bytes()).unwrap();
        assert_eq!(output.next().unwrap().unwrap(), response);
    }
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn an_error_names_its_cause_and_no_verdict_follows() {
    let folder = Folder::new();
    for (script, cause) in [
        ("(declare-const b (_ BitVec 8))", "1:21: the theory of bit vectors is not supported"),
        ("(assert (= #xff #xff))", "bit vectors"),
        ("(declare-const f Float32)", "floating-point"),
        ("(assert (= (str.len \"a\") 1))", "strings"),
        ("(assert (+ 1 2))", "has the sort Int, not Bool"),
        ("(assert (not true false))", "takes 1 argument, not 2"),
        ("(push) (declare-const p Bool) (pop) (assert p)", "`p` is not declared"),
        ("(assert (> 1 rounds))", "`rounds` is not declared"),
        ("(declare-const p Bool) (declare-const |p| Int)", "already declared"),
        ("(declare-datatype S ((next (rest S))))", "no finite value"),
        (
            "(declare-datatype N (par (T) ((z) (s (p (N (N T))))))) (declare-const n (N Int))",
            "limit",
        ),
        ("(assert (forall ((x Int)) (! (> x 0) :named n)))", "no free variable"),
        ("(pop 1)", "more levels"),
        ("(assert (and true", "never closed"),
        ("fof(a,axiom,p).", "a command starts with"),
    ] {
        let run = folder.run_with_input(SESSION, &format!("{script} (check-sat)"));
        assert!(run.stdout.starts_with("(error \"stdin:") && run.stdout.contains(cause), "{run:?}");
        assert_eq!((run.stdout.lines().count(), run.code), (1, Some(2)), "{run:?}");
    }
    folder.write("empty.smt2", "\n");
    assert_eq!(folder.run("empty.smt2").stdout, "(error \"empty.smt2: the script is empty\")\n");
    let as_tptp = folder.run_with_input("-", "; a comment\n(check-sat)");
    assert!(as_tptp.status() == "SyntaxError" && as_tptp.stderr.contains("--input smtlib"));
}

#[test]
fn a_limit_gives_unknown_and_the_session_goes_on() {
    let (folder, pigeons) = (Folder::new(), pigeons());
    let asked = "(check-sat) (get-info :reason-unknown) (assert false) (check-sat)";
    folder.write("hard.smt2", format!("{pigeons} {asked}"));
    for (limit, reason) in [("-t 2", "timeout"), ("--step-limit 50", "resourceout")] {
        let run = folder.run(&format!("hard.smt2 --cores 1 {limit}"));
        assert_eq!(run.stdout, format!("unknown\n(:reason-unknown {reason})\nunsat\n"), "{run:?}");
        assert_eq!(run.code, Some(1));
    }
    let doubling =
        (1..40).map(|n| format!("(define-fun f{n} ((x Int)) Int (f{0} (f{0} x)))", n - 1));
    folder
        .write("huge.smt2", format!("(declare-fun f0 (Int) Int) {}", String::from_iter(doubling)));
    for (limit, status) in [("-m 30", "MemoryOut"), ("-t 0.05", "Timeout")] {
        let run = folder.run(&format!("huge.smt2 {limit}"));
        assert_eq!((&*run.stdout, run.code), ("unknown\n", Some(1)), "{run:?}");
        assert!(run.stderr.contains(status), "{run:?}");
    }
}

#[test]
fn a_signal_ends_the_session() {
    let folder = Folder::new();
    folder.write("hard.smt2", format!("(echo \"\") {} (check-sat) (check-sat)", pigeons()));
    let mut child = folder.lazycop("hard.smt2 --cores 1").spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(output.next().unwrap().unwrap(), "\"\"");
    send("TERM", &child);
    assert_eq!(Vec::from_iter(output.map(Result::unwrap)), ["unknown"]);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn deep_and_shared_terms_are_not_written_out() {
    let declarations =
        "(declare-sort U 0) (declare-fun g (U U) U) (declare-const x U) (declare-const p Bool)";
    for (binding, depth) in
        [("(x (g x x))", 200), ("(p (and p (or p p)))", 200), ("(x x)", 100_000)]
    {
        let lets = format!("(let ({binding}) ").repeat(depth);
        let body = format!("{lets}(or (not (= x x)) (and p (not p))){}", ")".repeat(depth));
        assert_eq!(responses(&format!("{declarations} (assert {body}) (check-sat)")), "unsat");
    }
    let folder = Folder::new();
    folder.write("deep.smt2", "(".repeat(300_000));
    assert!(folder.run("deep.smt2").stdout.contains("deeper than the limit"));
}

#[test]
fn many_values_of_a_datatype_make_a_small_model() {
    let lists: String =
        (0..400).map(|n| format!("(declare-const k{n} L) (assert ((_ is cons) k{n}))")).collect();
    let colours: String = (0..1000).map(|n| format!("(c{n})")).collect();
    let script = format!(
        "(declare-datatype L ((nil) (cons (hd Int) (tl L)))) (declare-datatype E ({colours}))
         (declare-const e E) (assert (distinct e c0)) {lists} (check-sat) (get-model)"
    );
    let model = responses(&script);
    assert!(model.starts_with("sat (") && model.len() < 200_000, "{}", model.len());
}

#[test]
fn a_saved_model_with_an_array_is_refused_for_that() {
    let folder = Folder::new();
    folder.write(
        "a.smt2",
        "(declare-const a (Array Int Int)) (assert (= (select a 1) 2)) (check-sat)",
    );
    folder.write("model", folder.run("a.smt2 --proof tstp").stdout);
    let run = folder.run("check a.smt2 model");
    assert!(run.status() == "GaveUp" && run.stderr.contains("arrays"), "{run:?}");
}

#[test]
fn a_saved_proof_is_compared_with_the_source() {
    let folder = Folder::new();
    folder.write("a.smt2", ENCODED);
    let proof = folder.run("a.smt2 --proof tstp --step-limit 20000").stdout;
    let status = |script: &str, proof: &str| {
        folder.write("a.smt2", script);
        folder.write("proof", proof);
        folder.run("check a.smt2 proof").status().to_owned()
    };
    assert_eq!(status(ENCODED, &proof), "Unsatisfiable", "{proof}");
    // Another encoder may choose other names.
    assert_eq!(status(ENCODED, &proof.replace("sA", "other")), "Unsatisfiable");
    for (original, changed) in [("(ite (or p Q)", "(ite (and p Q)"), ("(f true y)", "(f false y)")]
    {
        assert_eq!(status(&ENCODED.replace(original, changed), &proof), "GaveUp");
    }
}

#[test]
fn a_definition_in_a_proof_cannot_assume_anything() {
    let folder = Folder::new();
    folder.write("a.smt2", "(declare-const p Bool) (assert p)");
    for (symbol, body, reason) in
        [("p", "$false", "not new"), ("d", "~ d", "not yet defined"), ("d", "e", "not yet defined")]
    {
        let source = format!("introduced(definition,[new_symbols(abbreviation,[{symbol}])],[])");
        folder.write("proof", format!("tff(s1, definition, {symbol} <=> {body}, {source})."));
        let run = folder.run("check a.smt2 proof");
        assert!(run.status() == "GaveUp" && run.stderr.contains(reason), "{run:?}");
    }
}

#[test]
fn a_batch_takes_scripts() {
    let folder = Folder::new();
    folder.write("scripts/a.smt2", ENCODED);
    folder.write("scripts/b.smt2", "(declare-const p Bool) (check-sat) (assert false) (check-sat)");
    folder.write("scripts/c.smt2", "(declare-const s String) (check-sat)");
    let run = folder.run("batch scripts --jobs 1 --step-limit 20000");
    let records =
        run.stdout.lines().map(|it| serde_json::from_str::<serde_json::Value>(it).unwrap());
    let statuses: Vec<_> = records.map(|record| record["status"].clone()).collect();
    assert_eq!(statuses, ["Unsatisfiable", "Satisfiable", "Inappropriate"]);
}

#[test]
#[ignore = "needs pySMT"]
fn pysmt_drives_a_session() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pysmt_session.py");
    let folder = Folder::new();
    let run = Run::of(folder.shell(r#"python3 "$S" "$LAZYCOP""#).env("S", script));
    assert_eq!(run.stdout, "False\nTrue 7 3 1/3\nTrue\nTrue\n", "{run:?}");
}
