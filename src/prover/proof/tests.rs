use super::*;
use crate::derive::{ClauseId, Log};
use crate::logic::{ClauseSet, Signature, Sort, Term, Variable};
use crate::prover::check_saved;
use crate::sat::{self, Budget};
use crate::smt::{Outcome, Solver};
use crate::syntax::clause_form;
use crate::term::Bank;
use crate::testing::{Generator, clausified, problem, seeds};

/// A clause's number, and the values of its variables.
type Instance = (usize, Vec<Term>);

/// `None` if the instances have a model.
fn refute(set: &ClauseSet, instances: &[Instance]) -> Option<Refutation> {
    let (mut solver, mut values) =
        (Solver::new(Bank::new(set.signature.clone()), sat::Solver::with_proof_log()), Vec::new());
    for (tag, (clause, terms)) in (0..).zip(instances) {
        let (atoms, mut lits) = (&mut solver.atoms, Vec::new());
        values.push(Vec::from_iter(terms.iter().map(|term| atoms.bank.add_term(term))));
        for mut literal in set.clauses[*clause].literals.clone() {
            literal.atom = literal.atom.substitute(&mut |it| terms[it.index as usize].clone());
            let literal = atoms.bank.add_literal(&literal);
            lits.push(atoms.lit(literal.atom, literal.positive));
        }
        solver.add_premise(&mut lits, tag);
    }
    loop {
        match solver.solve(Budget { conflicts: 64, ..Budget::UNLIMITED }, 0) {
            Outcome::Refuted => break,
            Outcome::Model(_) => return None,
            Outcome::Paused => {}
        }
    }
    let mut log = Log::new(set);
    let premise = |tag: u32| (ClauseId(instances[tag as usize].0), &values[tag as usize][..]);
    let empty_clause = log.record_ground(&solver, solver.sat.proof().unwrap(), premise)[0];
    Some(Refutation { log, empty_clause })
}

fn tuples(choices: impl Iterator<Item = Vec<Term>>) -> Vec<Vec<Term>> {
    choices.fold(vec![Vec::new()], |tuples, terms| {
        let longer = |tuple: &Vec<Term>| {
            terms.iter().map(|term| [tuple, &[term.clone()][..]].concat()).collect::<Vec<_>>()
        };
        tuples.iter().flat_map(longer).collect()
    })
}

/// A variable is used only for a sort that has no constant.
fn terms(signature: &Signature, sort: Sort, depth: u32) -> Vec<Term> {
    let mut found = Vec::new();
    for head in signature.symbols().filter(|&head| signature[head].result == Some(sort)) {
        let sorts = &signature[head].arguments;
        if depth > 0 || sorts.is_empty() {
            let arguments = tuples(sorts.iter().map(|&sort| terms(signature, sort, depth - 1)));
            found.extend(arguments.into_iter().map(|terms| Term::Application(head, terms.into())));
        }
    }
    if found.is_empty() { vec![Term::Variable(Variable { index: 7, sort })] } else { found }
}

/// Stands in for a search: all instances by terms up to a depth.
fn all_instances(set: &ClauseSet, depth: u32) -> Vec<Instance> {
    let mut instances = Vec::new();
    for (clause, stated) in set.clauses.iter().enumerate() {
        let values =
            tuples(stated.variables().iter().map(|v| terms(&set.signature, v.sort, depth)));
        instances.extend(values.into_iter().map(|values| (clause, values)));
    }
    instances
}

fn certify(stated: &Problem, depth: u32) -> Option<Proof> {
    let clausification @ Clausification { clause_set, .. } = &clausified(stated);
    let refutation = refute(clause_set, &all_instances(clause_set, depth))?;
    Some(Proof::new(stated, clausification, &refutation, &Cancel::default()).unwrap())
}

/// Whatever is proved must pass `check_saved` once printed, and its core must read back.
pub fn try_to_prove(text: &str, depth: u32) -> Option<Proof> {
    let stated = problem(text);
    let proof = certify(&stated, depth)?;
    let printed = proof.tstp().to_string();
    let verdict = check_saved(&stated, "proof", printed.as_bytes());
    verdict.unwrap_or_else(|rejection| panic!("{rejection}\n{text}\n{printed}"));
    problem(&proof.core().to_string());
    Some(proof)
}

fn prove(text: &str) -> Proof {
    try_to_prove(text, 1).unwrap()
}

const UNTYPED: &str = include_str!("../../../tests/fixtures/untyped.p");
const TYPED: &str = include_str!("../../../tests/fixtures/typed.p");

#[test]
fn random_proofs_pass_the_check_once_printed() {
    let is_proved = |&seed: &u64| try_to_prove(&Generator::new(seed).any_problem(), 0).is_some();
    assert!(seeds(400).filter(is_proved).count() > 80);
}

#[test]
fn nothing_with_a_model_is_certified() {
    for seed in seeds(100) {
        let verdict = try_to_prove(&Generator::new(seed).satisfiable_problem(), 0);
        assert!(verdict.is_none(), "seed {seed}");
    }
}

#[test]
fn trivial_problems_have_proofs() {
    for text in [
        "fof(g,conjecture,$true).",
        "fof(a,axiom,$false).",
        "cnf(a,axiom,$false).",
        "cnf(a,axiom,a != a).",
        "cnf(a,axiom,X != a).",
        "cnf(a,axiom,p(X) | p(Y)). cnf(b,axiom,~p(X) | ~p(Y) | $false).",
        "cnf(a,axiom,a = b). cnf(b,axiom,b != a).",
        "fof(a,axiom,$distinct(a,b,c)). fof(g,conjecture,a != c & $distinct(b,a)).",
        "fof(a,axiom,(p ~| q) & (p <~> r) & (s <= r)). fof(g,conjecture,(s ~& q) & s).",
        "fof(a,axiom,p(1) & p(p,p)). fof(g,conjecture,? [X] : (p(X) & ? [X] : p(X,X))).",
    ] {
        let printed = prove(text).tstp().to_string();
        assert!(printed.lines().last().unwrap().contains("plain, $false"), "{printed}");
    }
}

#[test]
fn an_instance_must_fit_its_clause() {
    let stated = problem(
        "tff(s,type,s:$tType). tff(c,type,c:s). tff(f,type,f:$i>s).
         tff(a,axiom,! [X:s,Y:s] : X = Y). tff(b,axiom,a != b).",
    );
    let symbol = |name| stated.signature.symbols().find(|&s| stated.signature[s].name == name);
    let term =
        |name, arguments: &[Term]| Term::Application(symbol(name).unwrap(), arguments.into());
    let (clausification, c) = (clausified(&stated), term("c", &[]));
    let is_accepted = |values: [Term; 2]| {
        let mut log = Log::new(&clausification.clause_set);
        let parents = vec![(ClauseId(1), Vec::new()), (ClauseId(0), values.into())];
        let empty_clause = log.record_trees(crate::derive::Rule::Chain, &mut [], parents);
        let refutation = Refutation { log, empty_clause };
        Proof::new(&stated, &clausification, &refutation, &Cancel::default()).is_ok()
    };
    assert!(!is_accepted([term("a", &[]), term("b", &[])]));
    assert!(!is_accepted([c.clone(), term("f", &[c])]));
}

#[test]
fn the_core_is_the_used_formulas_under_their_own_names() {
    let proof = prove(
        r"fof('A\'s',lemma,p). fof(idle,axiom,r). cnf(12,axiom,~p | q). fof('goal',conjecture,q).",
    );
    let core = proof.core().to_string();
    let expected = [
        r"fof('A\'s', lemma, p, file('test.p','A\'s')).",
        "cnf(12, axiom, ~p | q, file('test.p',12)).",
        "fof('goal', conjecture, q, file('test.p','goal')).",
    ];
    assert_eq!(core.lines().collect::<Vec<_>>(), expected);
    assert!(proof.tstp().to_string().starts_with(&core));
    assert!(proof.uses_conjecture());
    assert!(!prove("fof(a,axiom,p & ~p). fof(g,conjecture,q).").uses_conjecture());
}

#[test]
fn a_path_cannot_break_out_of_its_quotes() {
    let stated = crate::syntax::read_bytes("a'b%c\\é\n.p", b"fof(a,axiom,$false).", &[]).unwrap();
    let core = certify(&stated, 0).unwrap().core().to_string();
    assert_eq!(core, "fof(a, axiom, $false, file('a_b_c___.p',a)).\n");
}

#[test]
fn generated_names_avoid_the_users_even_when_those_repeat() {
    let printed = prove(
        "tff(t,type,'sC1':$tType). tff(t,type,sC2:sC1>$o). tff('s2',axiom,r).
         tff(s1,axiom,! [X:sC1] : sC2(X)). tff('s1',axiom,! [X:sC1] : ~sC2(X)).",
    );
    let printed = printed.tstp().to_string();
    let names: Vec<_> = printed.lines().map(|line| &line[4..line.find(',').unwrap()]).collect();
    assert_eq!(names, ["s3", "s4", "s1", "s5", "s6"]);
    assert!(printed.contains("file('test.p','s1')"), "{printed}");
}

#[test]
fn answers_claim_no_more_than_was_proved() {
    let answer = |premise: &str, question: &str| {
        prove(&format!("fof(a,axiom,{premise}). fof(q,question,{question}).")).answers()
    };
    assert_eq!(answer("r(a,f(b))", "? [X,Y] : r(X,Y)").unwrap(), "[[a,f(b)]|_]");
    assert_eq!(answer("r(a,b)", "? [Y] : ? [Z,X] : r(X,Y)").unwrap(), "[[b,_,a]|_]");
    assert_eq!(answer("? [Y] : p(f(Y))", "? [X] : p(X)").unwrap(), "[[f(_)]|_]");
    assert_eq!(answer("! [Y] : p(Y)", "? [X] : p(X)").unwrap(), "[[_]|_]");
    let either = answer("p(a) | p(b)", "? [X] : p(X)").unwrap();
    assert!(["[([a]|[b])|_]", "[([b]|[a])|_]"].contains(&&*either), "{either}");
    assert_eq!(answer("p", "p"), None);
    assert_eq!(answer("q & ~q", "? [X] : p(X)"), None);
    assert_eq!(prove("fof(a,axiom,p(a)). fof(g,conjecture,? [X] : p(X)).").answers(), None);
}

#[test]
fn the_clause_form_reads_back_as_the_same_clauses() {
    for text in [UNTYPED, TYPED] {
        let (stated, clausification) = (problem(text), clausified(&problem(text)));
        let printed = clause_form(&stated, &clausification.clause_set).to_string();
        let goals = |set: &ClauseSet| set.clauses.iter().filter(|clause| clause.from_goal).count();
        assert_eq!(
            printed.matches("negated_conjecture").count(),
            goals(&clausification.clause_set)
        );
        let written = problem(&printed).formulas.len();
        assert_eq!(written, clausification.clause_set.clauses.len());
        assert_eq!(printed.contains("cnf("), text == UNTYPED);
        assert!(!prove(&printed).uses_conjecture());
    }
}
