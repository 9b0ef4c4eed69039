//! Literal selection. It is complete if it takes a negative literal, or else all maximal ones.

use std::cmp::Reverse;

use super::clause::Literal;
use super::options::Selection;
use super::partners::Partners;
use super::state::State;

/// The literals that are eligible for inferences. Several are so only for being maximal.
pub fn select(
    selection: Selection,
    literals: &[Literal],
    partners: &Partners,
    state: &mut State,
) -> Vec<u8> {
    if literals.len() == 1 {
        return vec![0];
    }
    let State { terms, order, .. } = &*state;
    let (all, at) = (0..literals.len() as u8, |index: u8| literals[usize::from(index)]);
    let is_maximal =
        |&it: &u8| !literals.iter().any(|other| other.is_greater(at(it), terms, *order));
    let maximal: Vec<_> = all.clone().filter(is_maximal).collect();
    let negative = all.clone().filter(|&it| !at(it).positive);

    // Vampire's default: disequations, then large literals, then negative ones.
    let rank = |&it: &u8| {
        let literal = at(it);
        (literal.is_equation() && !literal.positive, literal.size(terms), !literal.positive)
    };
    let lookahead = |it: &u8| (Reverse(partners.count(at(*it), terms)), rank(it));
    // E's: `X != Y`, then small ground literals, then those whose sides differ most in size.
    let complexity = |&it: &u8| {
        let literal @ Literal { left, right, .. } = at(it);
        let (is_ground, difference) =
            (literal.is_ground(terms), terms.size(left).abs_diff(terms.size(right)));
        let size = if is_ground { !literal.size(terms) } else { difference };
        (left.is_variable() && right.is_variable(), is_ground, size)
    };
    // A condition whose predicate is also concluded tends to feed on the clause's own conclusions.
    let is_recursive = |literal: Literal| {
        let head = |it: Literal| (!it.is_equation()).then(|| terms[it.left].head);
        !literal.is_equation()
            && literals.iter().any(|&it| it.positive && head(it) == head(literal))
    };

    let only_maximal = Some(maximal[0]).filter(|_| maximal.len() == 1);
    let is_horn = literals.iter().filter(|it| it.positive).count() <= 1;
    let chosen = match selection {
        Selection::Maximal => {
            maximal.iter().copied().filter(|&it| !at(it).positive).max_by_key(rank)
        }
        Selection::Negative => {
            negative.max_by_key(|it| (maximal.contains(it), !is_recursive(at(*it)), complexity(it)))
        }
        Selection::Complex => only_maximal.filter(|_| is_horn).or(negative.max_by_key(complexity)),
        Selection::Ranked => {
            negative.max_by_key(rank).filter(|best| maximal.iter().any(|it| rank(it) <= rank(best)))
        }
        Selection::Lookahead => negative.chain(only_maximal).max_by_key(lookahead),
        Selection::Best => all.max_by_key(rank),
        Selection::Fewest => all.max_by_key(lookahead),
    };
    state.is_complete &= chosen.is_none_or(|it| !at(it).positive || chosen == only_maximal);
    chosen.map_or(maximal, |it| vec![it])
}
