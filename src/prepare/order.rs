//! Orders of literals and clauses. Under cuts, they decide which proofs can be found at all.

use std::cmp::Reverse;

use fastrand::Rng;
use fnv::FnvHashMap;

use super::lineage::Traced;
use super::{ClauseOrder, LiteralOrder};
use crate::logic::Literal;

pub fn literals(clauses: &mut [Traced], order: LiteralOrder, rng: &mut Rng) {
    let mut occurrences = FnvHashMap::<_, usize>::default();
    if order == LiteralOrder::FewestMates {
        for literal in clauses.iter().flat_map(|it| &it.clause.literals) {
            *occurrences.entry((literal.atom.predicate(), literal.positive)).or_default() += 1;
        }
    }
    let mates = |it: &Literal| occurrences.get(&(it.atom.predicate(), !it.positive)).copied();
    for literals in clauses.iter_mut().map(|it| &mut it.clause.literals) {
        match order {
            LiteralOrder::Given => {}
            LiteralOrder::Reversed => literals.reverse(),
            LiteralOrder::FewestMates => literals.sort_by_key(mates),
            LiteralOrder::Heaviest => literals.sort_by_cached_key(|it| Reverse(it.atom.size())),
            LiteralOrder::Random => rng.shuffle(literals),
        }
    }
}

pub fn clauses(clauses: &mut [Traced], order: ClauseOrder, rng: &mut Rng) {
    match order {
        ClauseOrder::Given => {}
        ClauseOrder::Reversed => clauses.reverse(),
        ClauseOrder::Shortest => {
            clauses.sort_by_key(|it| (!it.clause.from_goal, it.clause.literals.len()));
        }
        ClauseOrder::Random => rng.shuffle(clauses),
    }
}
