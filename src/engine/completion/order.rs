//! The Knuth-Bendix ordering, with every symbol of weight 1.

use super::flat::{self, Flat};
use super::horn::MAX_VARIABLES;
use crate::logic::ClauseSet;

pub struct Order {
    /// Higher arity is greater, and then the rarer symbol.
    precedence: Vec<(usize, isize)>,
}

impl Order {
    pub fn new(ClauseSet { signature, clauses }: &ClauseSet) -> Self {
        let mut precedence: Vec<_> =
            signature.symbols().map(|it| (signature[it].arguments.len(), 0)).collect();
        for literal in clauses.iter().flat_map(|clause| &clause.literals) {
            literal.atom.for_each_symbol(&mut |symbol| precedence[symbol.index()].1 -= 1);
        }
        Self { precedence }
    }

    /// Whether `s` is above `t` under every substitution.
    pub fn is_greater(&self, s: &Flat, t: &Flat) -> bool {
        let leads = if s.len() != t.len() {
            s.len() > t.len()
        } else if s[0].as_variable().or(t[0].as_variable()).is_some() {
            false
        } else if s[0].head != t[0].head {
            let rank = |term: &Flat| (self.precedence[term[0].head as usize], term[0].head);
            rank(s) > rank(t)
        } else {
            let difference = flat::arguments(s).zip(flat::arguments(t)).find(|(s, t)| s != t);
            difference.is_some_and(|(s, t)| self.is_greater(s, t))
        };
        leads && has_all_variables(s, t)
    }
}

/// Whether each variable occurs in `s` at least as often as in `t`.
fn has_all_variables(s: &Flat, t: &Flat) -> bool {
    let mut surplus = [0_i16; 2 * MAX_VARIABLES];
    s.iter().filter_map(|cell| cell.as_variable()).for_each(|variable| surplus[variable] += 1);
    t.iter().filter_map(|cell| cell.as_variable()).all(|variable| {
        surplus[variable] -= 1;
        surplus[variable] >= 0
    })
}
