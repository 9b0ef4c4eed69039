//! What valid input means.

use super::{names, printed, read};
use crate::logic::Role;
use crate::syntax::{GeneralTerm, read_proof};

#[track_caller]
fn assert_means(dialect: &str, formula: &str, meaning: &str) {
    assert_eq!(printed(&read(format!("{dialect}(a,axiom,{formula})."))), [meaning], "{formula}");
}

#[test]
fn connectives_and_scopes_mean_what_tptp_says() {
    for (formula, meaning) in [
        ("p & q & r", "(p & q & r)"),
        ("p | (q | $false)", "(p | (q | $false))"),
        ("p => $true", "(p => $true)"),
        ("p <= q", "(q => p)"),
        ("p <=> q", "(p <=> q)"),
        ("p <~> q", "~ (p <=> q)"),
        ("p ~| q", "~ (p | q)"),
        ("p ~& q", "~ (p & q)"),
        ("! [X] : p(X) => q", "((! [X0] : p(X0)) => q)"),
        ("~ p & q", "(~ p & q)"),
        ("! [X] : (? [X] : p(X) & q(X))", "(! [X0] : ((? [X1] : p(X1)) & q(X0)))"),
        ("! [X,X] : p(X)", "(! [X0,X1] : p(X1))"),
        ("/* a */ p /* ' */ ( % (\n a ) /**/", "p(a)"),
        ("$$f(a) = $$c", "($$f(a) = $$c)"),
        ("`P(`A)", "`P(`A)"),
        ("$distinct(a,b,c)", "$distinct(a,b,c)"),
        ("~ $distinct(a,f(b)) | $distinct(a)", "(~ $distinct(a,f(b)) | $distinct(a))"),
    ] {
        assert_means("fof", formula, meaning);
        assert_means("tff", formula, meaning);
    }
}

#[test]
fn a_sequent_is_a_disjunction() {
    assert_means("fof", "[p, ~ a = b] --> [q & r, s]", "(~ p | ~ ~ (a = b) | (q & r) | s)");
    assert_means("fof", "( ([] --> [! [X] : p(X)]) )", "(! [X0] : p(X0))");
    assert_means("fof", "[]-->[]", "$false");
    super::assert_refused("fof(a,axiom,§[p] => [q]).", super::Status::SyntaxError, "`-->`");
}

#[test]
fn a_negation_covers_a_whole_equation() {
    for (formula, meaning) in [
        ("~ a = b", "~ (a = b)"),
        ("~ /* ~ */ f(a,b) = b", "~ (f(a,b) = b)"),
        ("~\x0C'A' = b", "~ ('A' = b)"),
        ("~ ~ a = b", "(a = b)"),
        ("~ a != b", "(a = b)"),
        ("~ \"a\" = b | ~ $$c = b", "(~ (\"a\" = b) | ~ ($$c = b))"),
        ("~ p | a = b", "(~ p | (a = b))"),
    ] {
        ["cnf", "fof", "tff"].iter().for_each(|dialect| assert_means(dialect, formula, meaning));
    }
    assert_means("fof", "~ -1 = a", "~ (-1 = a)");
    assert_means("fof", "~ p => a = b", "(~ p => (a = b))");
    assert_means("fof", "~ p <= a = b", "((a = b) => ~ p)");
    assert_means("fof", "p <~> a = b", "~ (p <=> (a = b))");
    assert_means("fof", "~ ! [X] : X = b", "~ (! [X0] : (X0 = b))");
}

#[test]
fn a_clause_is_closed_over_its_own_variables() {
    let problem = read("cnf(a,axiom,((p(Y,X) | (~ (q(Y)) | X != a)))). cnf(b,axiom,q(X)).");
    let first = "(! [X0,X1] : (p(X0,X1) | ~ q(X0) | ~ (X1 = a)))";
    assert_eq!(printed(&problem), [first, "(! [X0] : q(X0))"]);
    assert_means("cnf", "$false", "$false");
}

#[test]
fn symbols_are_keyed_by_name_arity_and_kind_in_order_of_occurrence() {
    let signature = read("fof(a,axiom,m(m(m),'m') & 'm'(m) & m('M','1',1,'é','\\'')).").signature;
    let symbols: Vec<_> = signature
        .symbols()
        .map(|symbol| &signature[symbol])
        .map(|it| format!("{}/{}{}", it.name, it.arguments.len(), it.result.map_or("?", |_| "")))
        .collect();
    assert_eq!(symbols.join(" "), "m/2? m/1 m/0 m/1? m/5? 'M'/0 '1'/0 1/0 'é'/0 '\\''/0");
}

#[test]
fn names_keep_their_spelling_and_roles_are_told_apart() {
    let problem = read(
        "fof('a',lemma,p). fof(12,axiom-local(x),p,file('f',a),[note]). fof('it\\'s',question,p).
         cnf(include,negated_conjecture,p). fof(fof,conjecture,include(fof)).",
    );
    assert_eq!(names(&problem), ["'a'", "12", "'it\\'s'", "include", "fof"]);
    let roles: Vec<_> = problem.formulas.iter().map(|input| input.role).collect();
    let premises = [Role::Premise("lemma"), Role::Premise("axiom")];
    assert_eq!(roles[..2], premises);
    assert_eq!(roles[2..], [Role::Question, Role::NegatedConjecture, Role::Conjecture]);
}

#[test]
fn typed_input_keeps_its_sorts_and_defaults_to_individuals() {
    let problem = read(
        "tff(s,type,'s': $tType). tff(f,type,(f: ((s * $i) > s))). tff(again,type,f: (s * $i) > s).
         tff(p,type,p: s > $o). tff(a,axiom,! [X: s,Y] : (p(f(X,g(Y))) | ((X)) = (f(X,\"o\")))).
         tcf(b,axiom,! [X: s] : (~ p(X) | q(c))).",
    );
    let first = "(! [X0: s,X1: $i] : (p(f(X0,g(X1))) | (X0 = f(X0,\"o\"))))";
    assert_eq!(printed(&problem), [first, "(! [X0: s] : (~ p(X0) | q(c)))"]);
}

#[test]
fn unstated_meaning_makes_a_problem_approximate() {
    for (formula, is_approximate) in [
        ("p(1,1,'2')", false),
        ("p(1,2)", true),
        ("p(-1/2,0.5e3)", true),
        ("p(1,\"a\")", true),
        ("$$p", true),
        ("p(`A,'B')", false),
        ("p(`A,'A')", true),
    ] {
        let problem = read(format!("fof(a,axiom,{formula})."));
        assert_eq!(problem.is_approximate, is_approximate, "{formula}");
    }
}

#[test]
fn a_proof_shares_the_problems_symbols_and_adds_its_own() {
    let problem = read("tff(s,type,s: $tType). tff(p,type,p: s > $o). tff(a,axiom,?[X: s]: p(X)).");
    let proof = "% SZS output start Proof
        tff(s,type,s: $tType). tff(k,type,sK0: s). tff(a,axiom,? [Y: s] : p(Y),file('t.p','a')).
        tff(b,plain,p(sK0)). cnf(c,plain,q(B,A),inference(r,[k:1],[bind(A,$fot(f(B)))])).";
    let mut signature = problem.signature.clone();
    let lines = read_proof("proof", proof.as_bytes(), &mut signature).unwrap();

    assert_eq!(lines[0].formula, problem.formulas[0].formula);
    assert_eq!((signature.sorts().len(), signature.symbols().len()), (2, 3));
    let variables = lines[2].variables.iter().map(|(name, bound)| (name.as_str(), bound.index));
    assert_eq!(variables.collect::<Vec<_>>(), [("B", 0), ("A", 1)]);

    let apply =
        |head: &str, rest: &[GeneralTerm]| GeneralTerm::Application(head.into(), rest.into());
    let word = |head| apply(head, &[]);
    let variable = |name: &str| GeneralTerm::Variable(name.into());
    let binding = apply("bind", &[variable("A"), apply("$fot", &[apply("f", &[variable("B")])])]);
    let [notes, parents] =
        [apply(":", &[word("k"), word("1")]), binding].map(|it| GeneralTerm::List(vec![it]));
    assert_eq!(lines[0].source, Some(apply("file", &[word("'t.p'"), word("a")])));
    assert_eq!(lines[1].source, None);
    assert_eq!(lines[2].source, Some(apply("inference", &[word("r"), notes, parents])));
}
