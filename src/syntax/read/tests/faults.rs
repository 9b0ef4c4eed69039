//! Each kind of fault gets its status, its cause and its place.

use super::{assert_refused, try_read};
use crate::logic::Status;

const DECLARATIONS: &str =
    "tff(s,type,s: $tType). tff(c,type,c: s). tff(p,type,p: s > $o). tff(q,type,q: $o).\n";

#[test]
fn syntax_errors_point_at_the_fault() {
    for (marked, cause) in [
        ("fof(a,axiom,p).\nfof(b,axiom,\n  p(f(a,§,b))).", "unexpected `,`"),
        ("fof(a,axiom,(p & (q | r §s))).", "unexpected `s`"),
        ("fof(a,axiom,p & q §| r).", "`|`: connectives have no precedence"),
        ("fof(a,axiom,p & q §=> r).", "`=>`: connectives have no precedence"),
        ("fof(a,axiom,p <=> q §<=> r).", "`<=>`: connectives have no precedence"),
        ("fof(a,axiom,p §-> q).", "implication is written `=>`"),
        ("fof(a,axiom,p §<-> q).", "equivalence is written `<=>`"),
        ("fof(a,axiom,p &§& q).", "a single sign"),
        ("fof(a,axiom,! [§x] : p(x)).", "a variable starts with a capital"),
        ("fof(a,axiom,! [X] : §Man(X)).", "`Man` is a variable, by its capital"),
        ("fof(a,axiom,p & §).", "unexpected `)`"),
        ("fof(a,axiom,a §~= b).", "unexpected `~`"),
        ("fof(a,axiom,a §== b).", "unexpected `==`"),
        ("fof(a,axiom,! §X : p(X)).", "unexpected `X`"),
        ("fof(a,axiom,! [X] §p(X)).", "unexpected `p`"),
        ("fof(a,axiom,(p)§.", "unexpected `.`"),
        ("fof(a,axiom,p)§).", "expected `.`"),
        ("fof(a,axiom,p)§\nfof(b,axiom,q).", "expected `.`"),
        ("fof(a §axiom,p).", "expected `,`, found `axiom`"),
        ("fof(§A,axiom,p).", "unexpected `A`"),
        ("fof(a,axiom,p,file(a,§)).", "unexpected `)`"),
        ("§fuf(a,axiom,p).", "expected `fof`"),
        ("fof(a,axiom,p).\n§+", "found `+`"),
        ("fof('é',axiom,p §∧ q).", "U+2227"),
        ("fof(a,axiom,p(kni§\n% the end\n", "the file ends"),
        ("fof(a,axiom,p). §/* fof(b,axiom,q).", "never closed"),
        ("fof(a,axiom,§'p).\nfof(b,axiom,'q').", "not closed"),
        ("fof(a,axiom,'p§\\n').", "escaped"),
        ("fof(a,axiom,'§').", "empty"),
        ("fof(a,axiom,! [X] : §X).", "expected a formula"),
        ("fof(a,axiom,§\"p\").", "found a term"),
        ("fof(a,axiom,p(§q & r)).", "expected a term"),
        ("fof(a,axiom,! [§X: $i] : p(X)).", "only `tff`"),
        ("cnf(a,axiom,p | (§q & r)).", "disjunction of literals"),
        ("cnf(a,axiom,~ (§q | r)).", "disjunction of literals"),
        ("cnf(a,axiom,? [§X] : p(X)).", "disjunction of literals"),
        ("tff(a,axiom,p§[a]).", "unexpected `[`"),
        ("tff(a,type,f: $i * $i §> $i).", "check the brackets"),
    ] {
        assert_refused(marked, Status::SyntaxError, cause);
    }
}

#[test]
fn a_file_cut_off_within_a_statement_is_never_accepted() {
    let statement = "tff('a b',axiom,! [X: $i] : (~ f(X) = \"o\" /* c */ <=> $true),file('f',1)).";
    for end in 1..statement.len() {
        let text = format!("fof(first,axiom,p).\n{}", &statement[..end]);
        assert_eq!(try_read(&text).unwrap_err().status(), Status::SyntaxError, "{text}");
    }
}

#[test]
fn formulas_without_a_meaning_are_input_errors() {
    for (marked, cause) in [
        ("fof(a,axiom,? [X] : p(X) & q(§X)).", "`X` is not in the scope"),
        ("cnf(a,axiom,p(X)). tff(b,axiom,p(§X)).", "`X` is not in the scope"),
        ("fof(a,§unknown,p).", "role `unknown`"),
        ("fof(a,§conjectur,p).", "role `conjectur`"),
        ("fof(a,§type,p).", "role `type`"),
    ] {
        assert_refused(marked, Status::InputError, cause);
    }
}

#[test]
fn ill_typed_input_is_a_type_error() {
    for (marked, cause) in [
        ("tff(a,axiom,! [X] : p(§X)).", "type `$i`, but argument 1 of `p` has type `s`"),
        ("tff(a,axiom,§undeclared(c)).", "`undeclared` is not declared, so it takes only `$i`"),
        ("tff(a,axiom,p(§undeclared)).", "`undeclared` is not declared, so it has type `$i`"),
        ("cnf(a,axiom,p(§X)).", "argument 1 of `p`"),
        ("tff(a,axiom,c = §d).", "compared"),
        ("tff(a,axiom,$distinct(c,c,§\"d\")).", "compared"),
        ("tff(a,axiom,§p(c,c)).", "`p` has type `s > $o`"),
        ("tff(a,axiom,§c).", "no predicate"),
        (
            "tff(a,axiom,$less(1,§1.5)).",
            "type `$real`, but the first argument of `$less` has type `$int`",
        ),
        ("tff(a,axiom,$less(§c,c)).", "takes numbers"),
        ("tff(a,axiom,§$sum(1,2)).", "a function of arity 2"),
        ("tff(a,axiom,p(§q)).", "no function"),
        ("tff(a,axiom,! [X: s] : §X).", "expected a formula"),
        ("tff(a,axiom,! [X: §t] : q).", "`t` is not declared"),
        ("tff(a,type,§c: $i).", "already has the type `s`"),
        ("tff(a,axiom,r(d,d)). tff(b,type,§r: (s * s) > $o).", "type `($i * $i) > $o`"),
    ] {
        assert_refused(&format!("{DECLARATIONS}{marked}"), Status::TypeError, cause);
    }
}

#[test]
fn other_logics_are_inappropriate_and_named() {
    for (marked, construct) in [
        ("§tpi(1,input,'a').", "TPI"),
        ("tff(a,axiom,q §== q).", "`==`"),
        ("tff(a,type,t §<< s).", "subtype"),
        ("fof(a,axiom,§$less(1,2)).", "arithmetic (`$less`)"),
        ("fof(a,axiom,r(§$novel)).", "`$novel`"),
        ("tff(a,§logic,$modal == []).", "non-classical"),
        ("tff(a,axiom,§{$box} @ (q)).", "non-classical"),
        ("tff(a,axiom,q => §[.] q).", "non-classical"),
        ("tff(a,axiom,§<.> q).", "non-classical"),
        ("fof(a,§fi_domain,! [X] : X = d).", "interpretation"),
        ("include('a',*,§space).", "name space"),
    ] {
        assert_refused(&format!("{DECLARATIONS}{marked}"), Status::Inappropriate, construct);
    }
}

#[test]
fn a_message_shows_the_line_and_a_caret() {
    let message = "t.p:2:20: unexpected `,`\n   fof(b,axiom,p('é',,c)).\n                     ^";
    for end in ["\n", "\r\n", "\r"] {
        let error = try_read(format!("% first{end}\tfof(b,axiom,p('é',,c)).{end}")).unwrap_err();
        assert_eq!(error.to_string(), message);
    }
}

#[test]
fn a_long_line_is_shown_around_its_fault_without_control_characters() {
    let filler = "p & ".repeat(5_000);
    let error = try_read(format!("fof(a,axiom,{filler}@ \x1B[2J {filler}p).")).unwrap_err();
    let message = error.to_string();
    let lines: Vec<_> = message.lines().collect();
    assert!(message.len() < 300 && !message.contains('\x1B'), "{message}");
    assert_eq!(lines[1].find('@'), Some(lines[2].len() - 1));
}
