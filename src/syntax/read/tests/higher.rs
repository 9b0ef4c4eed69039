//! What the dialects beyond TF0 mean, and their faults.

use super::{assert_refused, read};
use crate::logic::Status;

const DECLARATIONS: &str = "
    tff(t,type,list: $tType > $tType). tff(t,type,nil: !> [A: $tType] : list(A)).
    tff(t,type,a: $i). tff(t,type,b: $i). tff(t,type,f: $i > $i). tff(t,type,code: $o > $i).
    tff(t,type,q: $o). tff(t,type,s: $o). tff(t,type,p: $i > $o). tff(t,type,r: ($i * $i) > $o).
";

#[test]
fn each_spelling_has_the_normal_form_of_its_meaning() {
    for (language, formula, meaning) in [
        ("tff", "r(a,f(b))", "(r @ a) @ (f @ b)"),
        ("fof", "! [X] : ? [X] : p(X)", "! [X: $i] : ? [Y: $i] : (p @ Y)"),
        ("cnf", "~ p(X) | r(Y,X)", "! [X: $i,Y: $i] : (~ (p @ X) | (r @ Y @ X))"),
        ("tff", "p(code(q & ! [P: $o] : P))", "p @ (code @ (q & ! [P: $o] : P))"),
        ("tff", "q = s", "q <=> s"),
        ("tff", "$less(1,2) = q", "($less @ 1 @ 2) <=> q"),
        ("tff", "q != ~ s", "q <~> ~ s"),
        ("tff", "[q] --> [s,q]", "~ q | s | q"),
        ("tff", "$distinct(a,b,f(a))", "(a != b) & (a != (f @ a)) & (b != (f @ a))"),
        ("tff", "$let([a: $i,b: $i],[a := b,b := a],r(a,b))", "r @ b @ a"),
        ("tff", "$let([a: $i,b: $i],[a,b] := [b,a],r(a,b))", "r @ b @ a"),
        ("tff", "$let(f: $i > $i,f(X) := f(f(X)),p(f(a)))", "p @ (f @ (f @ a))"),
        ("tff", "! [X] : $let(a: $i,a := X,? [X] : r(a,X))", "! [X: $i] : ? [Y: $i] : (r @ X @ Y)"),
        ("tff", "p(# [X: $i] : p(X))", "p @ (@+ [X: $i] : (p @ X))"),
        (
            "tff",
            "! [A: $tType,L: list(A)] : L = nil(A)",
            "! [B: $tType,L: list @ B] : (L = (nil @ B))",
        ),
        ("thf", "p @ ($ite @ q @ a @ b)", "p @ $ite(q,a,b)"),
        ("thf", "(<=) @ q @ ((~) @ s)", "~ s => q"),
        ("thf", "(!! @ p) ~| (?? @ $i @ p)", "~ ((! [X: $i] : (p @ X)) | ? [X: $i] : (p @ X))"),
        ("thf", "r = (=)", "r = (^ [X: $i,Y: $i] : (X = Y))"),
        ("thf", "@= @ $i @ a @ (@@- @ $i @ p)", "a = (@- [X: $i] : (p @ X))"),
        ("thf", "$less @ 1.0 @ ($sum @ 0.5e1 @ 2.0)", "$less(1.00,$sum(5.0,2.0))"),
    ] {
        let problem =
            read(format!("{DECLARATIONS} {language}(a,axiom,{formula}). thf(b,axiom,{meaning})."));
        let mut problem = (*problem.higher.unwrap()).clone();
        let [left, right] = [0, 1].map(|it| problem.bank.normalize(problem.formulas[it].formula));
        assert_eq!(left, right, "{formula}");
    }
}

#[test]
fn a_type_variable_is_universal_or_a_new_type_by_its_polarity() {
    for (role, formula, variables, witnesses) in [
        ("axiom", "! [A: $tType] : q", 1, 0),
        ("axiom", "? [A: $tType] : ! [B: $tType] : q", 1, 1),
        ("axiom", "(! [A: $tType] : q) => s", 0, 1),
        ("axiom", "s <= (? [A: $tType] : q)", 1, 0),
        ("conjecture", "! [A: $tType,B: $tType] : q", 0, 2),
        ("conjecture", "(! [A: $tType] : q) => ! [B: $tType] : s", 1, 1),
    ] {
        let problem = read(format!("{DECLARATIONS} tff(a,{role},{formula}).")).higher.unwrap();
        let input = &problem.formulas[0];
        assert_eq!(
            (input.type_variables().count(), input.witnesses.len()),
            (variables, witnesses),
            "{formula}"
        );
    }
}

#[test]
fn ill_typed_input_is_refused_at_its_fault() {
    for (marked, cause) in [
        ("thf(a,axiom,p @ §q).", "type `$o`, but argument 1 of `p` has type `$i`"),
        ("thf(a,axiom,p @ a @ §b).", "one argument too many"),
        ("thf(a,axiom,§r @ a).", "expected a formula, found a term of type `($i > $o)`"),
        ("thf(a,axiom,§new @ a).", "`new` is not declared"),
        ("thf(a,axiom,f = §p).", "compared"),
        ("thf(a,axiom,§nil = nil).", "first takes as many types"),
        ("thf(a,axiom,(nil @ §a) = a).", "the type `a` is not declared"),
        ("thf(a,axiom,! [A: $tType] : (p @ §A)).", "expected a term, found a type"),
        ("thf(a,axiom,! [X: $i,Y: §X] : q).", "expected a type, found a term"),
        ("thf(a,axiom,(§=) = (=)).", "nothing shows what type"),
        ("tff(a,axiom,! [L: §list] : q).", "has arity 1"),
        ("tff(a,axiom,! [A: $tType,X: A] : p(§X)).", "argument 1 of `p`"),
        ("tff(a,axiom,§r(a)).", "lacks arguments"),
        ("tff(a,axiom,! [F: §$i > $i] : q).", "only `thf`"),
        ("tff(a,axiom,p($ite(§a,a,b))).", "a condition"),
        ("tff(a,axiom,p($ite(q,a,§q))).", "the other branch"),
        ("tff(a,axiom,$let(c: $i,c := §q,q)).", "the result of `c`"),
        ("tff(a,axiom,$let([c: $i,§d: $i],c := a,q)).", "not defined"),
        ("tff(a,axiom,$let([c: $i,§c: $i],[c := a,c := b],q)).", "declared twice"),
        ("tff(a,axiom,$let(c: ($i * $i) > $i,c(X,§X) := a,q)).", "a different variable"),
        ("tff(a,axiom,[a,b] = §[a]).", "compared"),
        ("thf(a,type,§f: $i > $o).", "already has the type"),
        ("tff(a,type,§list: $tType).", "another number of arguments"),
    ] {
        assert_refused(&format!("{DECLARATIONS}{marked}"), Status::TypeError, cause);
    }
}

#[test]
fn untyped_formulas_keep_their_own_syntax_beside_typed_ones() {
    for (marked, cause) in [
        ("fof(a,axiom,§$let(a,b,c)).", "only `tff` and `thf`"),
        ("fof(a,axiom,§$ite(q,q,s)).", "only `tff` and `thf`"),
        ("cnf(a,axiom,q §& s).", "a disjunction of literals"),
    ] {
        assert_refused(&format!("{DECLARATIONS}{marked}"), Status::SyntaxError, cause);
    }
}

#[test]
fn a_type_constructor_takes_types_in_any_spelling() {
    for kind in
        ["$tType > $tType > $tType", "$tType > ($tType > $tType)", "($tType * $tType) > $tType"]
    {
        let problem =
            read(format!("thf(t,type,map: {kind}). thf(a,axiom,! [M: map @ $i @ $o] : (M = M))."));
        assert_eq!(problem.higher.unwrap().formulas.len(), 1);
    }
    assert_refused(
        "thf(a,type,t: (§$tType > $tType) > $tType).",
        Status::Inappropriate,
        "`$tType`",
    );
}

#[test]
fn types_beyond_rank_one_are_inappropriate() {
    for (marked, cause) in [
        ("thf(a,axiom,! [X: $i] : ? [§A: $tType] : q).", "bound in this place"),
        ("thf(a,axiom,q <=> ! [§A: $tType] : q).", "bound in this place"),
        ("thf(a,axiom,p @ (code @ (! [§A: $tType] : q))).", "bound in this place"),
        ("thf(a,type,g: (§!> [A: $tType] : A) > $o).", "this quantifier"),
        ("thf(a,type,g: !> [§N: $i] : $o).", "dependent type"),
        ("thf(a,type,g: $i > §$tType).", "`$tType`"),
    ] {
        assert_refused(&format!("{DECLARATIONS}{marked}"), Status::Inappropriate, cause);
    }
}
