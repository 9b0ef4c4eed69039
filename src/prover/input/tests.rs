//! Damaged scripts and damaged encodings.

use fastrand::Rng;

use super::read_smtlib;
use crate::check::check_encoding;
use crate::logic::{Atom, Body, Formula, Problem, Term};
use crate::syntax::smtlib::Script;
use crate::testing::seeds;

/// It has every construct, and each token stands apart.
const SCRIPT: &str = r#"( set-logic ALL ) ( set-info :source "é ""q""" ) ( declare-sort U 0 )
    ( declare-sort P 1 ) ( define-sort S ( T ) ( Array T Bool ) ) ( push 1 ) ( pop 1 )
    ( declare-datatypes ( ( L 1 ) ) ( ( par ( T ) ( ( nil ) ( cons ( hd T ) ( tl ( L T ) ) ) ) ) ) )
    ( declare-datatypes ( ) ( ( E red ( mix ( dark Bool ) ) ) ) ) ; é
    ( declare-const |a b| U ) ( declare-const s ( S Int ) ) ( declare-const l ( L Int ) )
    ( declare-const p Bool ) ( declare-const x Int ) ( declare-fun f ( Bool U ) U )
    ( define-fun d ( ( y Int ) ( b Bool ) ) Bool ( forall ( ( z Int ) ) ( ite b ( < y z x ) p ) ) )
    ( define-fun-rec r ( ( y Real ) ) Real ( / ( r y ) 2.5 ( abs -1 ) ) )
    ( assert ( ! ( d ( mod x 2 ) ( d 1 ( not p ) ) ) :named n ) )
    ( assert ( forall ( ( u U ) ( b Bool ) ) ( let ( ( w ( exists ( ( v U ) ) ( = u v ) ) ) )
        ( ! ( exists ( ( v U ) ) ( distinct u v ( f ( xor w b ) ( ite w u v ) ) ) ) :pattern ( u ) ) ) ) )
    ( assert ( or ( or p n ) ( => ( is-mix red ) ( select ( store s x ( and p n ) ) ( - x 1 ) ) ) ) )
    ( assert ( = ( match l ( ( nil 0 ) ( ( cons h t ) ( + h ( hd t ) ) ) ) ) ( ite true 1 x ) ) )
    ( assert ( = s ( ( as const ( S Int ) ) ( ( _ is cons ) ( as nil ( L Int ) ) ) ) ) )
    ( get-value ( x ) ) ( check-sat-assuming ( p ( not n ) ) )"#;

fn damaged(rng: &mut Rng) -> Vec<u8> {
    let mut tokens: Vec<_> = SCRIPT.split(' ').filter(|it| !it.is_empty()).collect();
    let words: Vec<_> =
        (0..tokens.len()).filter(|&it| !tokens[it].starts_with(['(', ')'])).collect();
    for _ in 0..rng.u8(1..3) {
        let [place, other] = [(); 2].map(|()| words[rng.usize(..words.len())]);
        tokens[place] = match rng.u8(..8) {
            0 => "",
            1 => rng.choice(["()", "(())", "(_)", "(as x)", "1.", "#b1", "||", "(p)"]).unwrap(),
            2 => {
                rng.choice(["p", "x", "true", "Bool", "Int", "0", "and", "=", "-", "ite"]).unwrap()
            }
            _ => tokens[other],
        };
    }
    let mut bytes = tokens.join(" ").into_bytes();
    let place = rng.usize(..bytes.len());
    match rng.u8(..10) {
        0 => bytes[place] = rng.u8(..),
        1 => bytes.truncate(place),
        _ => {}
    }
    bytes
}

#[test]
fn a_damaged_script_is_refused_or_encoded_faithfully() {
    let mut accepted = 0;
    for seed in seeds(5_000) {
        match read_smtlib("a", &damaged(&mut Rng::with_seed(seed))) {
            Ok(problem) => {
                assert_eq!(check_encoding(&problem), Ok(()), "seed {seed}");
                accepted += 1;
            }
            Err(error) => assert!(error.to_string().starts_with("a:"), "seed {seed}"),
        }
    }
    assert!(accepted >= 100);
}

#[test]
fn a_script_reads_the_same_however_it_is_cut() {
    // The number of commands, and the place of any error.
    let read = |bytes: &[u8], length: usize| {
        let (mut script, mut commands) = (Script::new("a"), 0);
        for chunk in bytes.chunks(length).chain([&[][..]]) {
            script.feed(chunk, chunk.is_empty()).unwrap();
            loop {
                match script.next_command() {
                    Ok(Some(_)) => commands += 1,
                    Ok(None) => break,
                    Err(error) => {
                        return (commands, error.to_string().lines().next().map(String::from));
                    }
                }
            }
        }
        (commands, None)
    };
    assert_eq!(read(SCRIPT.as_bytes(), 1), (24, None));
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let bytes = damaged(rng);
        assert_eq!(read(&bytes, rng.usize(1..9)), read(&bytes, usize::MAX), "seed {seed}");
    }
}

/// Changes the meaning of the `countdown`th subformula, if there are so many.
fn corrupt(formula: &mut Formula, countdown: &mut isize) {
    *countdown -= 1;
    if *countdown != -1 {
        return formula.operands_mut().iter_mut().for_each(|it| corrupt(it, countdown));
    }
    *formula = match formula.clone() {
        Formula::And(operands) => Formula::Or(operands),
        Formula::Or(operands) => Formula::Or(operands[1..].into()),
        Formula::Implies(sides) => Formula::Equivalent(sides),
        Formula::ForAll(bound, body) => Formula::Exists(bound, body),
        Formula::Atom(Atom::Equality(sides)) if matches!(sides[0], Term::Variable(_)) => {
            Formula::equal(sides[0].clone(), sides[0].clone())
        }
        other => Formula::Not(Box::new(other)),
    };
}

#[test]
fn every_corruption_of_an_encoding_is_found() {
    let problem = read_smtlib("a", SCRIPT.as_bytes()).unwrap();
    assert_eq!(check_encoding(&problem), Ok(()));
    for place in 0.. {
        let (mut corrupted, mut countdown): (Problem, _) = (problem.clone(), place);
        corrupted.formulas.iter_mut().for_each(|it| corrupt(&mut it.formula, &mut countdown));
        for abbreviation in &mut corrupted.abbreviations {
            match &mut abbreviation.body {
                Body::Formula(formula) => corrupt(formula, &mut countdown),
                Body::Conditional(condition, branches) => {
                    condition.positive ^= countdown == 0;
                    branches.rotate_left(usize::from(countdown == 1));
                    countdown -= 2;
                }
                Body::Term(_) => {}
            }
            if abbreviation.parameters.len() > 1 {
                abbreviation.parameters.rotate_left(usize::from(countdown == 0));
                countdown -= 1;
            }
        }
        if countdown >= 0 {
            return assert!(place > 50);
        }
        assert!(check_encoding(&corrupted).is_err(), "place {place}");
    }
}

#[test]
fn a_variable_that_the_source_shadows_cannot_be_used() {
    // Both quantifiers are read at the outermost level, so they bind one source variable.
    let script = "(declare-sort U 0) (declare-fun p (U) Bool) (assert
        (let ((all (forall ((x U)) (p x)))) (exists ((y U)) all)))";
    let mut problem = read_smtlib("a", script.as_bytes()).unwrap();
    assert_eq!(check_encoding(&problem), Ok(()));
    let Formula::Exists(outer, inner) = &mut problem.formulas[0].formula else { panic!() };
    let [Formula::Atom(atom)] = inner.operands_mut() else { panic!() };
    *atom = atom.substitute(&mut |_| Term::Variable(outer[0]));
    assert!(check_encoding(&problem).is_err());
}
