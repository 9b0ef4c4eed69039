//! Subsumption and the ordering of literals against their definitions.

use super::clause::Literal;
use super::input::add_literal;
use super::subsumption::{Effect, Summary, effect};
use super::terms::{Head, Matcher, Order, Term, Terms};
use crate::testing::{Generator, seeds, verbatim_clauses};

/// Random clauses, and some longer instances of them with a sign or two turned.
fn samples(seed: u64) -> (Terms, Vec<Vec<Literal>>) {
    let mut generator = Generator::new(seed);
    let clause_set = verbatim_clauses(&generator.any_problem());
    let head = |it: crate::logic::Symbol| Head {
        sort: clause_set.signature[it].result,
        rank: it.0,
        weight: 1,
        cost: 1,
        is_rigid: false,
    };
    let mut terms = Terms::new(clause_set.signature.symbols().map(head).collect(), 1);
    let add = |it: &crate::logic::Clause| {
        it.literals.iter().map(|it| add_literal(it, &mut terms)).collect()
    };
    let mut clauses: Vec<Vec<_>> = clause_set.clauses.iter().map(add).collect();
    let values = [Term::variable(0, crate::logic::Sort::INDIVIDUAL); _];
    for pair in clauses.clone().windows(2) {
        let mut longer = pair.concat();
        for literal in &mut longer {
            *literal = literal.map(|it| terms.substitute(it, &values));
            literal.positive ^= generator.rng.usize(..5) == 0;
        }
        generator.rng.shuffle(&mut longer);
        clauses.push(longer);
    }
    (terms, clauses)
}

/// Tries every way to give each literal a partner of its own, with so many signs turned at most.
fn embeds(
    general: &[Literal],
    special: &[Literal],
    turns: usize,
    terms: &Terms,
    matcher: &mut Matcher,
) -> bool {
    let Some((pattern, rest)) = general.split_first() else { return true };
    (0..2 * special.len()).any(|choice| {
        let (mut others, mark) = (special.to_vec(), matcher.mark());
        let partner = others.remove(choice / 2);
        let [left, right] = partner.sides(choice % 2 == 1 && partner.is_equation());
        let turns = turns.checked_sub(usize::from(partner.positive != pattern.positive));
        let holds = pattern.is_equation() == partner.is_equation()
            && matcher.extend(terms, pattern.left, left)
            && matcher.extend(terms, pattern.right, right)
            && turns.is_some_and(|turns| embeds(rest, &others, turns, terms, matcher));
        matcher.undo_to(mark);
        holds
    })
}

#[test]
fn subsumption_finds_what_brute_force_does_and_summaries_allow_it() {
    let mut found = 0;
    for seed in seeds(300) {
        let (terms, clauses) = samples(seed);
        for (general, special) in
            clauses.iter().flat_map(|it| clauses.iter().map(move |other| (it, other)))
        {
            let embeds = |turns| embeds(general, special, turns, &terms, &mut Matcher::default());
            let effect = effect(general, special, &terms, &mut Matcher::default());
            assert_eq!(effect.is_some(), embeds(1), "seed {seed}");
            assert!(effect != Some(Effect::Subsumes) || embeds(0), "seed {seed}");
            let [general, special] = [general, special].map(|it| Summary::new(it, &terms));
            assert!(effect.is_none() || general.may_simplify(&special), "seed {seed}");
            found += usize::from(matches!(effect, Some(Effect::Resolves(_))));
        }
    }
    assert!(found > 1_000, "only {found} literals were cut");
}

#[test]
fn equations_compare_as_multisets() {
    for seed in seeds(300) {
        let (terms, clauses) = samples(seed);
        let order = Order { is_path_order: seed % 2 == 0, ranks_variables: false };
        let mut equations = clauses.concat();
        equations.retain(|it| it.is_equation() && it.left != it.right);
        let multiset = |it: &Literal| it.sides(false).repeat(if it.positive { 1 } else { 2 });
        for (own, other) in
            equations.iter().flat_map(|it| equations.iter().map(move |other| (it, other)))
        {
            let (mut above, mut below) = (multiset(own), multiset(other));
            below.retain(|term| {
                above.iter().position(|it| it == term).map(|at| above.remove(at)).is_none()
            });
            let is_covered =
                |&term: &Term| above.iter().any(|&it| order.is_greater(&terms, it, term));
            let expected = !above.is_empty() && below.iter().all(is_covered);
            assert_eq!(own.is_greater(*other, &terms, order), expected, "seed {seed}");
        }
    }
}
