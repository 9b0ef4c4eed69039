//! Whether clauses say all that the language does, so that a model of them is a model at all.

use fnv::FnvHashSet;

use super::clausify::{FEW, distinct_members};
use crate::logic::{ClauseSet, Literal, Meaning, SortKind, Term};

/// Without a positive equation, some model interprets different ground terms differently. That
/// gives any number of distinct objects their meaning, and `$distinct` too if it is only asserted.
pub fn is_stated(clause_set @ ClauseSet { signature, clauses }: &ClauseSet) -> bool {
    let literals = || clauses.iter().flat_map(|clause| &clause.literals);
    let has_equation = clause_set.can_rewrite();
    let holds_by_itself = |Literal { positive, atom }: &Literal| {
        distinct_members(atom, signature)
            .is_none_or(|terms| *positive && !has_equation && are_different_ground_terms(terms))
    };
    signature.sorts().all(|sort| signature.sort_kind(sort) == SortKind::Free)
        && (!has_equation || signature.symbols_meaning(Meaning::DistinctObject).count() <= FEW)
        && literals().all(holds_by_itself)
}

fn are_different_ground_terms(terms: &[Term]) -> bool {
    let mut is_ground = true;
    terms.iter().for_each(|term| term.for_each_variable(&mut |_| is_ground = false));
    is_ground && FnvHashSet::from_iter(terms).len() == terms.len()
}
