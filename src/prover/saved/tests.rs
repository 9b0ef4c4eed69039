use fastrand::Rng;

use super::{Rejection, check_saved};
use crate::testing::{problem, seeds};

/// A problem and its saved proof.
type Fixture = (&'static str, &'static str);

const UNTYPED: Fixture = (
    include_str!("../../../tests/fixtures/untyped.p"),
    include_str!("../../../tests/fixtures/untyped.proof"),
);
const TYPED: Fixture = (
    include_str!("../../../tests/fixtures/typed.p"),
    include_str!("../../../tests/fixtures/typed.proof"),
);
const CHAINS: Fixture = (
    include_str!("../../../tests/fixtures/chains.p"),
    include_str!("../../../tests/fixtures/chains.proof"),
);

fn check(text: &str, proof: &str) -> Result<(), Rejection> {
    check_saved(&problem(text), "proof", proof.as_bytes()).map(|_| ())
}

#[track_caller]
fn assert_fails(text: &str, proof: &str, step: &str, why: &str) {
    match check(text, proof) {
        Err(Rejection::BadStep { name, reason }) if name == step && reason.contains(why) => {}
        other => panic!("expected {step} to fail with `{why}`, got {other:?}"),
    }
}

#[test]
fn saved_proofs_stay_valid_however_they_are_laid_out() {
    for (text, proof) in [UNTYPED, TYPED, CHAINS] {
        check(text, proof).unwrap();
        check(text, &format!("\u{feff}{}", proof.replace(", ", ",\r\n  "))).unwrap();
        check(text, &proof.replace("X0", "Other").replace("(s11,", "('s11',")).unwrap();
    }
}

#[test]
fn each_kind_of_corruption_is_named() {
    let edits = [
        // Leaves.
        ("fof(happy, axiom, happy(f(ann))", "fof(happy, axiom, happy(ann)", "happy", "differs"),
        (".p',happy)", ".p',bits)", "happy", "differs"),
        (".p',happy)", ".p',sad)", "happy", "no formula of that name"),
        (", file('untyped.p',happy)", "", "happy", "source is missing"),
        ("first, conjecture", "first, axiom", "first", "role"),
        ("axiom, ~ (\"x\" = \"y\")", "axiom, ~ (\"x\" = ann)", "distinct_objects_1", "no law"),
        ("file('untyped.p',bits)", "introduced(tautology,[distinct_objects],[])", "bits", "no law"),
        // Structure.
        ("cnf(s6,", "cnf('s5',", "'s5'", "same name"),
        ("[s23,s4]", "[s23,s25]", "s25", "earlier step"),
        ("[s23,s4]", "[s23,s26]", "s25", "earlier step"),
        ("[s23,s4]", "[s23]", "s25", "does not follow"),
        ("[status(cth)],[s19]", "[status(cth)],[s19,s19]", "s20", "number of parents"),
        ("resolve,[status(thm)],[s23,s4]", "magic,[status(thm)],[s23,s4]", "s25", "source"),
        ("[status(thm)],[s23,s4]", "[status(esa)],[s23,s4]", "s25", "status"),
        ("status(cth)", "status(thm)", "s20", "status"),
        ("s20, negated_conjecture", "s20, plain", "s20", "role"),
        ("cnf(s47,", "% cnf(s47,", "s46", "not the empty clause"),
        // The conjectures.
        ("[first,second]", "[first,first]", "s19", "not the conjectures"),
        ("[status(cth)],[s19]", "[status(cth)],[first]", "s20", "whole"),
        ("[status(thm)],[s20]", "[status(thm)],[s19]", "s21", "assumes a conjecture"),
        ("[s32,s12]", "[s32,second]", "s33", "assumes a conjecture"),
        // New symbols.
        ("sK0", "f", "s2", "not new"),
        ("sP0", "a", "s8", "not new"),
        ("sK0(X0)", "sK0", "s2", "lacks a variable"),
        ("skolemize(X1,", "skolemize(X0,", "s2", "not existential"),
        ("skolemize(X1,", "skolemize(Y,", "s2", "variables of its parent"),
        // Clauses.
        ("s7, plain, happy(f(ann))", "s7, plain, happy(ann)", "s7", "not a clause of"),
        ("sK0(ann)) | ann = eve", "sK0(eve)) | ann = eve", "s23", "does not follow"),
        ("sK0(ann)) | ann = eve", "sK0(ann))", "s23", "does not follow"),
        ("ann != anne | f(ann)", "ann != eve | f(ann)", "s40", "does not follow"),
        ("f(annie) | f(ann) = f(annie)", "f(annie) | f(ann) = annie", "s44", "does not follow"),
        ("s33, plain, a,", "s33, plain, $false,", "s33", "literal open"),
        ("[s46,s43]", "[s46,s46]", "s47", "does not follow"),
    ];
    let (text, proof) = UNTYPED;
    for (old, new, step, why) in edits {
        assert!(proof.contains(old), "{old}");
        assert_fails(text, &proof.replace(old, new), step, why);
    }
}

#[test]
fn the_first_failure_is_named_whatever_its_kind() {
    let proof =
        UNTYPED.1.replace("s33, plain, a,", "s33, plain, b,").replace("s40, plain", "s40, axiom");
    assert_fails(UNTYPED.0, &proof, "s33", "more than one literal open");
}

#[test]
fn a_proof_of_another_problem_is_refused() {
    let (text, proof) = UNTYPED;
    assert_fails(&text.replace("b & c &", "c &"), proof, "bits", "differs");
    assert_fails(&format!("{text} fof(third,conjecture,z)."), proof, "s19", "not the conjectures");
    assert_fails(&format!("{text} fof(more,axiom,person(sK0(bob)))."), proof, "s2", "not new");
}

#[test]
fn sorts_are_not_erased() {
    let text = "tff(t,type,s:$tType). tff(one,axiom,! [X:s,Y:s] : X = Y). tff(two,axiom,a != b).";
    let proof = "tff(one,axiom,! [X:s,Y:s] : X = Y,file(f,one)).
        tff(c,plain,! [X:s,Y:s] : X = Y,inference(clausify,[status(thm)],[one])).
        tff(i,plain,a = b,inference(instantiate,[status(thm)],[c])).";
    assert_fails(text, proof, "i", "not well sorted");
    let retyped = TYPED.1.replace("home: person >", "home: 'home town' >");
    assert!(matches!(check(TYPED.0, &retyped), Err(Rejection::Unreadable(_))));
}

#[test]
fn no_steps_are_no_proof() {
    assert!(matches!(check(TYPED.0, "% SZS status Theorem for typed\n"), Err(Rejection::Empty)));
}

#[test]
fn no_step_can_be_left_out() {
    for (text, proof) in [UNTYPED, TYPED, CHAINS] {
        for line in proof.lines().filter(|line| !line.starts_with('%') && !line.contains(" type,"))
        {
            assert!(check(text, &proof.replace(line, "")).is_err(), "{line}");
        }
    }
}

/// The leaves are mended to suit the changed problem, so that only the steps stand in the way.
#[test]
fn no_mutation_refutes_a_problem_with_a_model() {
    let changes = [(UNTYPED, "anne = annie", "anne = eve"), (TYPED, "lives(P,home(P))", "$true")];
    for ((text, proof), old, new) in changes {
        let stated = problem(&text.replacen(old, new, 1));
        let proof = proof.replacen(&old.replace('P', "X0"), new, 1);
        let is_boundary = |c: char| !c.is_alphanumeric();
        let tokens: Vec<_> = proof.split_inclusive(is_boundary).collect();
        for seed in seeds(500) {
            let (mut rng, mut mutant) = (Rng::with_seed(seed), tokens.clone());
            for _ in 0..rng.usize(..4) {
                let at = rng.usize(..tokens.len());
                let ending = tokens[at].chars().last().unwrap();
                let alike: Vec<_> = tokens.iter().filter(|token| token.ends_with(ending)).collect();
                mutant[at] = rng.choice(alike).unwrap();
            }
            let verdict = check_saved(&stated, "proof", mutant.concat().as_bytes());
            assert!(verdict.is_err(), "seed {seed}");
        }
    }
}

/// The last release's reader spelled `$distinct` out, and so do the leaves of its proofs.
#[test]
fn a_leaf_may_spell_distinct_out() {
    let text = "fof(a,axiom,p). fof(a,axiom,$distinct(a,b,c)). cnf(b,axiom,c = a).";
    let proof = "fof(a,axiom,(~ (a = b) & ~ (a = c) & ~ (b = c)),file(f,a)).
        fof(b,axiom,(c = a),file(f,b)).
        cnf(s1,plain,a != c,inference(clausify,[status(thm)],[a])).
        cnf(s2,plain,c = a,inference(clausify,[status(thm)],[b])).
        cnf(s3,plain,$false,inference(resolve,[status(thm)],[s1,s2])).";
    check(text, proof).unwrap();
    assert_fails(&text.replace("(a,b,c)", "(a,b,d)"), proof, "a", "differs");
}

#[test]
fn only_true_laws_of_the_problems_own_symbols_are_axioms() {
    let text = r#"tff(t,type-datatype,list:$tType). tff(t,type-datatype_constructor,nil:list).
        tff(t,type-datatype_constructor,cons:($i*list)>list). tff(t,type,tail:list>list).
        tff(t,type-codatatype,stream:$tType). tff(t,type-codatatype_constructor,more:stream>stream).
        tff(t,type,other:$tType). fof(a,axiom,p("a","b",c))."#;
    let lists = "! [L:list,M:list,X,Y] :";
    for (formula, is_law) in [
        (r#""a" != "b""#.into(), true),
        (r#""a" != "a""#.into(), false),
        (r#""a" != c"#.into(), false),
        (r#""a" != "new""#.into(), false),
        (format!("{lists} nil != cons(X,L)"), true),
        (format!("{lists} nil != tail(L)"), false),
        (format!("{lists} cons(X,L) != cons(Y,M)"), false),
        (format!("{lists} L != cons(X,cons(Y,L))"), true),
        (format!("{lists} L != cons(X,tail(L))"), false),
        ("! [S:stream] : S != more(S)".into(), false),
        (format!("{lists} (cons(X,L) != cons(Y,M) | L = M)"), true),
        (format!("{lists} (cons(X,L) != cons(Y,L) | L = M)"), false),
        (format!("{lists} (tail(L) != tail(M) | L = M)"), false),
        ("! [L:list] : (L = nil | ? [X,M:list] : L = cons(X,M))".into(), true),
        ("! [L:list] : (L = nil | ? [X] : L = cons(X,L))".into(), false),
        ("! [L:list] : (L = nil | ? [M:list] : L = cons(c,M))".into(), false),
        ("! [L:list] : L = nil".into(), false),
        ("! [O:other] : $false".into(), false),
        ("! [L:list] : (L = nil | L = new)".into(), false),
        ("nil != new".into(), false),
    ] {
        let formula: String = formula;
        let proof = format!(
            "tff(t,type-datatype_constructor,new:list).
             tff(law,axiom,{formula},introduced(tautology,[datatypes],[]))."
        );
        assert_fails(text, &proof, "law", if is_law { "not the empty clause" } else { "no law" });
    }
}

/// Whether every step holds. None of these proofs reaches `$false`.
#[track_caller]
fn assert_steps(text: &str, steps: &str, why: Option<&str>) {
    assert_fails(text, steps, "last", why.unwrap_or("not the empty clause"));
}

#[test]
fn a_function_is_defined_only_if_it_is_new_and_its_body_is_closed() {
    let text = "fof(a,axiom,p(f(a,b))).";
    let define = |name: &str, formula: &str| {
        let source = "introduced(definition,[new_symbols(definition,[d])],[])";
        format!("fof({name},definition,{formula},{source}).")
    };
    for (formula, why) in [
        ("! [X,Y] : d(X,Y) = f(Y,X)", None),
        ("! [X] : d = f(X,a)", Some("no parameter")),
        ("! [X] : d(X,X) = X", Some("distinct variables")),
        ("d(a) = b", Some("distinct variables")),
        ("! [X] : d(X) = f(d(X),a)", Some("circular")),
        ("! [X] : d(X) != X", Some("not of the form")),
        ("! [X] : f(X,X) = d(X)", Some("not of the form")),
        ("! [X] : (d(X) = a | p(X))", Some("not of the form")),
        ("? [X] : d(X) = a", Some("not of the form")),
    ] {
        assert_steps(text, &define("last", formula), why);
    }
    let object = define("last", r#""d" = a"#).replace("[d]", r#"["d"]"#);
    assert_steps(text, &object, Some("already in use"));
    let twice = define("first", "d = a") + &define("last", "d = b");
    assert_steps(text, &twice, Some("already in use"));
    let used = "cnf(t,plain,d = d,introduced(tautology,[],[])).".to_owned();
    assert_steps(text, &(used + &define("last", "d = a")), Some("already in use"));
}

#[test]
fn several_skolem_terms_each_need_a_symbol_and_their_own_variables() {
    let text = "fof(a,axiom,? [Z] : ! [X] : ? [Y] : r(Z,X,Y)).";
    for (symbols, z, y, why) in [
        ("j,k", "j", "k(X)", None),
        ("j,k", "j", "k", Some("lacks a variable")),
        ("k,k", "k(X)", "k(X)", Some("already in use")),
    ] {
        let proof = format!(
            "fof(a,axiom,? [Z] : ! [X] : ? [Y] : r(Z,X,Y),file(f,a)).
             fof(last,plain,! [X] : r({z},X,{y}),inference(skolemize,
                 [status(esa),new_symbols(skolem,[{symbols}]),skolemize(Z,{z}),skolemize(Y,{y})],[a]))."
        );
        assert_steps(text, &proof, why);
    }
}

#[test]
fn a_chain_uses_one_instance_of_each_parent() {
    let text = "cnf(r,axiom,~p(X) | p(f(X))). cnf(b,axiom,p(a)). cnf(e,axiom,f(a) = a).";
    let leaves = "cnf(r,axiom,~p(X) | p(f(X)),file(f,r)). cnf(b,axiom,p(a),file(f,b)).
        cnf(e,axiom,f(a) = a,file(f,e)).";
    for (clause, parents, why) in [
        ("p(f(a))", "b,r:[bind(X,$fot(a))]", None),
        ("p(f(f(f(a))))", "e,b", None),
        ("p(f(f(a)))", "b,r:[bind(X,$fot(a))]", Some("does not follow")),
        ("p(f(X))", "b,r", Some("does not follow")),
        ("p(X)", "b:[bind(X,$fot(a))]", Some("does not follow")),
        ("f(X) = X", "e", Some("does not follow")),
    ] {
        let step =
            format!("cnf(last,plain,{clause},inference(resolution,[status(thm)],[{parents}])).");
        assert_steps(text, &(leaves.to_owned() + &step), why);
    }
}

#[test]
fn a_lemma_of_arithmetic_holds_only_if_it_is_true() {
    let text = "tff(t,type,i:$int). tff(t,type,j:$int). tff(t,type,x:$real). tff(t,type,y:$real).";
    let (no_sum, no_clash) = (Some("no contradiction"), Some("do not clash"));
    for (clause, weights, why) in [
        ("~ $less(i,j) | $lesseq($sum(i,1),j)", "", None),
        ("~ $less(x,y) | $lesseq($sum(x,1.0),y)", "", no_clash),
        ("x = y | $less(x,y) | $greater(x,y)", "", None),
        ("$less(x,y) | $less(y,x)", "", no_clash),
        ("$product(2,i) != 1", "", None),
        ("$product(2.0,x) != 1.0", "", no_clash),
        ("$product($sum(i,j),j) = $sum($product(j,j),$product(j,i))", "", None),
        ("$product($quotient(x,y),y) = x", "", no_clash),
        ("$quotient(x,0.0) = 0.0", "", no_clash),
        ("$to_real($to_int(x)) = x", "", no_clash),
        ("$to_real($to_rat(x)) = x", "", no_clash),
        ("$less(x,0.0) | $less(y,0.0) | $lesseq(0.0,$sum(x,$product(2.0,y)))", "1,2,1", None),
        ("$less(x,0.0) | $less(y,0.0) | $lesseq(0.0,$sum(x,$product(2.0,y)))", "1,1,1", no_sum),
        ("$less(x,0.0) | $less(y,0.0) | $less(0.0,$sum(x,y))", "1,1,1", no_sum),
        ("$less(x,0.0) | $less(x,1.0)", "-1,1", Some("positive")),
        ("$less(x,0.0) | $lesseq(x,1.0)", "0,0", Some("positive")),
        ("x = y | $less(x,y)", "1,1", Some("equation")),
        ("$less(x,0.0) | p", "", Some("compares no numbers")),
    ] {
        let lemma =
            format!("tff(last,axiom,{clause},introduced(tautology,[farkas([{weights}])],[])).");
        assert_steps(text, &lemma, why);
    }
}
