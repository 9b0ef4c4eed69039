//! The lexicographic path ordering, in one pass after Löchner's "Things to Know when Implementing
//! LPO". The textbook recursion can take exponential time.

use std::cmp::{Ordering, Reverse};

use super::terms::{Term, Terms};

/// The most effort for one comparison, since shared bindings can make terms exponentially large.
const PATIENCE: u64 = 4096;

/// How two terms compare under every substitution, or `None` while that is unknown.
pub fn compare(terms: &Terms, s: Term, t: Term) -> Option<Ordering> {
    Comparison { terms, limit: terms.effort() + PATIENCE }.compare(s, t)
}

#[derive(Clone, Copy)]
struct Comparison<'a> {
    terms: &'a Terms,
    limit: u64,
}

impl Comparison<'_> {
    fn compare(self, s: Term, t: Term) -> Option<Ordering> {
        let Self { terms, limit } = self;
        let (s, t) = (terms.resolve(s), terms.resolve(t));
        let occurs = |variable, term| terms.any_variable(term, limit, &mut |it| it == variable);
        terms.count_effort();
        match (s.as_variable(), t.as_variable()) {
            _ if s == t => Some(Ordering::Equal),
            _ if terms.effort() > limit => None,
            (Some(_), Some(_)) => None,
            (Some(x), None) => occurs(x, t).then_some(Ordering::Less),
            (None, Some(y)) => occurs(y, s).then_some(Ordering::Greater),
            (None, None) => match self.precedence(s).cmp(&self.precedence(t)) {
                Ordering::Greater => self.majorises(s, terms.arguments(t)),
                Ordering::Less => self.majorises(t, terms.arguments(s)).map(Ordering::reverse),
                Ordering::Equal => self.lexicographic(s, t),
            },
        }
    }

    /// Higher arity is greater, and then the symbol that occurs first.
    fn precedence(self, application: Term) -> impl Ord {
        (self.terms.arity(application), Reverse(self.terms.head(application)))
    }

    fn lexicographic(self, s: Term, t: Term) -> Option<Ordering> {
        let (mut ss, mut ts) = (self.terms.arguments(s), self.terms.arguments(t));
        while let (Some(si), Some(ti)) = (ss.next(), ts.next()) {
            return match self.compare(si, ti) {
                Some(Ordering::Equal) => continue,
                Some(Ordering::Greater) => self.majorises(s, ts),
                Some(Ordering::Less) => self.majorises(t, ss).map(Ordering::reverse),
                None if self.any_reaches(ss, t) => Some(Ordering::Greater),
                None => self.any_reaches(ts, s).then_some(Ordering::Less),
            };
        }
        Some(Ordering::Equal)
    }

    /// Compares `s`, which leads so far, with a term whose remaining arguments are `ts`.
    fn majorises(self, s: Term, mut ts: impl Iterator<Item = Term>) -> Option<Ordering> {
        while let Some(ti) = ts.next() {
            match self.compare(s, ti) {
                Some(Ordering::Greater) => {}
                Some(_) => return Some(Ordering::Less),
                None => return self.any_reaches(ts, s).then_some(Ordering::Less),
            }
        }
        Some(Ordering::Greater)
    }

    fn any_reaches(self, mut ss: impl Iterator<Item = Term>, t: Term) -> bool {
        ss.any(|si| self.compare(si, t).is_some_and(Ordering::is_ge))
    }
}
