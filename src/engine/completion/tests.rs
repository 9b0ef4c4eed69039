//! The flat structures against obvious ones on plain terms, and the loop on known theories.

use std::collections::HashMap;
use std::sync::Arc;

use super::flat::{self, Cell};
use super::horn::MAX_VARIABLES;
use super::lemmas::Lemmas;
use super::order::Order;
use super::tree::Tree;
use super::unifier::Unifier;
use crate::logic::{ClauseSet, Sort, Term, Variable};
use crate::preprocess::{Logged, Recipe};
use crate::syntax::Print;
use crate::testing::{Generator, prepared_with, seeds, verbatim_clauses};

/// Random terms in both forms, with their variables numbered by first occurrence.
fn samples(seed: u64) -> (ClauseSet, Vec<(Term, Vec<Cell>)>) {
    let mut generator = Generator::new(seed);
    let text: String =
        (0..10).map(|_| format!("cnf(c,axiom,p({})).", generator.term(3).0)).collect();
    let clause_set = verbatim_clauses(&text);
    let both = clause_set.clauses.iter().map(|clause| {
        let (atom, mut cells) = (&clause.literals[0].atom, Vec::new());
        flat::write_atom(atom, &clause_set.signature, &mut cells);
        (atom.arguments()[0].clone(), cells.split_off(1))
    });
    let both = both.collect();
    (clause_set, both)
}

fn matches<'a>(pattern: &Term, term: &'a Term, values: &mut HashMap<Variable, &'a Term>) -> bool {
    match (pattern, term) {
        (Term::Variable(variable), _) => *values.entry(*variable).or_insert(term) == term,
        (Term::Application(f, ss), Term::Application(g, ts)) => {
            f == g && ss.iter().zip(ts).all(|(s, t)| matches(s, t, values))
        }
        _ => false,
    }
}

fn replace(term: &Term, variable: Variable, value: &Term) -> Term {
    term.substitute(&mut |it| if it == variable { value.clone() } else { Term::Variable(it) })
}

/// Robinson's algorithm.
fn common_instance(s: &Term, t: &Term) -> Option<Term> {
    fn disagreement<'a>(s: &'a Term, t: &'a Term) -> Option<(&'a Term, &'a Term)> {
        match (s, t) {
            (Term::Application(f, ss), Term::Application(g, ts)) if f == g => {
                ss.iter().zip(ts).find_map(|(s, t)| disagreement(s, t))
            }
            _ => (s != t).then_some((s, t)),
        }
    }
    match disagreement(s, t) {
        None => Some(s.clone()),
        Some((&Term::Variable(x), value) | (value, &Term::Variable(x))) if !value.contains(x) => {
            common_instance(&replace(s, x, value), &replace(t, x, value))
        }
        Some(_) => None,
    }
}

#[test]
fn the_tree_finds_the_patterns_that_match() {
    for seed in seeds(300) {
        let (mut tree, (_, terms)) = (Tree::default(), samples(seed));
        terms.iter().enumerate().for_each(|(index, (_, cells))| tree.insert(cells, index));
        for (term, cells) in &terms {
            for (index, (pattern, _)) in terms.iter().enumerate() {
                let is_found = tree.find(cells, &mut 0, |&item, _| item == index).is_some();
                assert_eq!(is_found, matches(pattern, term, &mut HashMap::new()), "seed {seed}");
            }
        }
    }
}

#[test]
fn the_unifier_is_the_most_general() {
    let shift =
        |it: Variable| Term::Variable(Variable { index: it.index + MAX_VARIABLES as u32, ..it });
    for seed in seeds(300) {
        let (ClauseSet { signature, .. }, terms) = samples(seed);
        for ((s, flat_s), (t, flat_t)) in
            terms.iter().flat_map(|s| terms.iter().map(move |t| (s, t)))
        {
            let found = Unifier::of((flat_s, 0), (flat_t, MAX_VARIABLES)).map(|mut unifier| {
                let mut cells = Vec::new();
                unifier.write((flat_s, 0), &mut cells);
                flat::read_term(&cells, Sort::INDIVIDUAL, &signature)
            });
            let expected = common_instance(s, &t.substitute(&mut { shift }));
            assert_eq!(found.is_some(), expected.is_some(), "seed {seed}");
            for (a, b) in found.iter().zip(&expected).flat_map(|(a, b)| [(a, b), (b, a)]) {
                assert!(matches(a, b, &mut HashMap::new()), "seed {seed}");
            }
        }
    }
}

#[test]
fn the_ordering_is_total_on_ground_terms_and_survives_substitution() {
    for seed in seeds(100) {
        let (clause_set, terms) = samples(seed);
        let order = Order::new(&clause_set);
        let is_greater = |s: &Term, t: &Term| {
            let mut cells = Vec::new();
            let equation = crate::logic::Atom::equality(s.clone(), t.clone());
            flat::write_atom(&equation, &clause_set.signature, &mut cells);
            let [s, t] = flat::sides(&cells);
            order.is_greater(s, t)
        };
        let is_ground = |cells: &[Cell]| cells.iter().all(|it| it.as_variable().is_none());
        let values: Vec<_> = terms.iter().filter(|it| is_ground(&it.1)).map(|it| &it.0).collect();
        for (s, t) in terms.iter().flat_map(|s| terms.iter().map(move |t| (&s.0, &t.0))) {
            for pair in values.windows(2) {
                let [u, v] =
                    [s, t].map(|it| it.substitute(&mut |x| pair[x.index as usize].clone()));
                let cases = [is_greater(&u, &v), u == v, is_greater(&v, &u)];
                assert_eq!(cases.iter().filter(|&&it| it).count(), 1, "seed {seed}");
                assert!(cases[0] || !is_greater(s, t), "seed {seed}");
            }
        }
    }
}

#[test]
fn completion_finds_the_laws_of_groups() {
    let text = "cnf(unit,axiom,m(e,X) = X). cnf(inverse,axiom,m(i(X),X) = e).
        cnf(associative,axiom,m(m(X,Y),Z) = m(X,m(Y,Z))).";
    let source = Arc::new(prepared_with(text, Recipe::default(), None));
    let mut lemmas = Lemmas::new(source.clone());
    (0..300).for_each(|_| _ = lemmas.step());
    let print = |it: &Logged| it.clause.literals.display(&source.clause_set.signature).to_string();
    let found = Vec::from_iter(lemmas.finish().ok().unwrap().0.iter().map(print));
    for [left, right] in [["m(X0,e)", "X0"], ["i(i(X0))", "X0"], ["m(X0,i(X0))", "e"]] {
        let spellings = [format!("{left} = {right}"), format!("{right} = {left}")];
        assert!(spellings.iter().any(|it| found.contains(it)), "{left} in {found:?}");
    }
}

#[test]
fn a_step_of_completion_is_short_even_if_normal_forms_are_far() {
    let bits = |bit: &str, last| format!("{}{last}{}", bit.repeat(40), ")".repeat(40));
    // A counter, in which `l` carries leftwards and `r` returns. Being common, `z` is the least.
    let text = format!(
        "cnf(a,axiom,z(l(X)) = l(o(X))). cnf(b,axiom,o(l(X)) = z(r(X))).
        cnf(c,axiom,r(o(X)) = o(r(X))). cnf(d,axiom,r(e) = l(e)).
        cnf(z,axiom,{0} = a | {0} = b). cnf(start,axiom,{1} != c).",
        bits("z(", "e"),
        bits("o(", "l(e)")
    );
    let mut lemmas = Lemmas::new(prepared_with(&text, Recipe::default(), None).into());
    (0..100).for_each(|_| _ = lemmas.step());
    assert!(lemmas.work() < 10_000_000);
}
