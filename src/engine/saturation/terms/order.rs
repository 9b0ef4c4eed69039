//! Knuth and Bendix's ordering, and the lexicographic path ordering in Löchner's polynomial form.

use std::cmp::Ordering;

use super::{MAX_VARIABLES, Term, Terms};

#[derive(Clone, Copy)]
pub struct Order {
    pub is_path_order: bool,
    /// Whether to assume that a variable of a higher index is greater. Indexes are then below 32.
    pub ranks_variables: bool,
}

impl Order {
    pub fn is_greater(self, terms: &Terms, s: Term, t: Term) -> bool {
        terms.tick(2);
        let (above, below) = (terms.variables(s), terms.variables(t));
        let has_variables = match self.ranks_variables {
            true => above.leading_zeros() <= below.leading_zeros(),
            false => below & !above == 0,
        };
        if s == t || !has_variables {
            false
        } else if t.is_variable() {
            self.ranks_variables || terms.contains(s, t)
        } else if s.is_variable() {
            false
        } else if self.is_path_order {
            self.is_greater_by_paths(terms, s, t)
        } else {
            self.is_greater_by_weights(terms, s, t)
        }
    }

    fn is_greater_by_weights(self, terms: &Terms, s: Term, t: Term) -> bool {
        let (above, below) = (&terms[s], &terms[t]);
        if above.weight != below.weight {
            above.weight > below.weight && self.covers(terms, s, t)
        } else if above.head != below.head {
            terms.head(s).rank > terms.head(t).rank && self.covers(terms, s, t)
        } else {
            let mut pairs = terms.arguments(s).iter().zip(terms.arguments(t));
            pairs.find(|(a, b)| a != b).is_some_and(|(&a, &b)| self.is_greater(terms, a, b))
                && (above.arity == 1 || self.covers(terms, s, t))
        }
    }

    /// Whether each occurrence of a variable in `t` has one of its own in `s` that is no smaller.
    fn covers(self, terms: &Terms, s: Term, t: Term) -> bool {
        if terms[t].variables == 0 {
            return true;
        }
        let (mut balance, mut is_covered) = ([0_i16; MAX_VARIABLES], true);
        terms.for_each_variable(s, &mut |it| balance[it.index()] += 1);
        terms.for_each_variable(t, &mut |it| {
            balance[it.index()] -= 1;
            is_covered &= balance[it.index()] >= 0;
        });
        if is_covered || !self.ranks_variables {
            return is_covered;
        }
        let mut surplus = 0;
        balance[..32].iter().rev().all(|count| {
            surplus += count;
            surplus >= 0
        })
    }

    fn is_greater_by_paths(self, terms: &Terms, s: Term, t: Term) -> bool {
        let (above, below) = (terms.arguments(s), terms.arguments(t));
        let dominates = |rest: &[Term]| rest.iter().all(|&it| self.is_greater(terms, s, it));
        let reaches =
            |rest: &[Term]| rest.iter().any(|&it| it == t || self.is_greater(terms, it, t));
        match terms.head(s).rank.cmp(&terms.head(t).rank) {
            Ordering::Greater => dominates(below),
            Ordering::Less => reaches(above),
            Ordering::Equal => {
                let place = above.iter().zip(below).take_while(|(a, b)| a == b).count();
                match self.is_greater(terms, above[place], below[place]) {
                    true => dominates(&below[place + 1..]),
                    false => reaches(&above[place + 1..]),
                }
            }
        }
    }
}
