//! The lexicographic path ordering, in one pass after Löchner's "Things to Know when Implementing
//! LPO". The textbook recursion can take exponential time.

use std::cmp::{Ordering, Reverse};

use super::terms::{Term, Terms};

/// How two terms compare under every substitution, or `None` while that is unknown.
pub fn compare(terms: &Terms, s: Term, t: Term) -> Option<Ordering> {
    let (s, t) = (terms.resolve(s), terms.resolve(t));
    terms.count_effort();
    match (s.as_variable(), t.as_variable()) {
        _ if s == t => Some(Ordering::Equal),
        (Some(_), Some(_)) => None,
        (Some(x), None) => terms.occurs(x, t).then_some(Ordering::Less),
        (None, Some(y)) => terms.occurs(y, s).then_some(Ordering::Greater),
        (None, None) => match precedence(terms, s).cmp(&precedence(terms, t)) {
            Ordering::Greater => majorises(terms, s, terms.arguments(t)),
            Ordering::Less => majorises(terms, t, terms.arguments(s)).map(Ordering::reverse),
            Ordering::Equal => lexicographic(terms, s, t),
        },
    }
}

/// Higher arity is greater, and then the symbol that occurs first.
fn precedence(terms: &Terms, application: Term) -> impl Ord {
    (terms.arity(application), Reverse(terms.head(application)))
}

fn lexicographic(terms: &Terms, s: Term, t: Term) -> Option<Ordering> {
    let (mut ss, mut ts) = (terms.arguments(s), terms.arguments(t));
    while let (Some(si), Some(ti)) = (ss.next(), ts.next()) {
        return match compare(terms, si, ti) {
            Some(Ordering::Equal) => continue,
            Some(Ordering::Greater) => majorises(terms, s, ts),
            Some(Ordering::Less) => majorises(terms, t, ss).map(Ordering::reverse),
            None if any_reaches(terms, ss, t) => Some(Ordering::Greater),
            None => any_reaches(terms, ts, s).then_some(Ordering::Less),
        };
    }
    Some(Ordering::Equal)
}

/// Compares `s`, which leads so far, with a term whose remaining arguments are `ts`.
fn majorises(terms: &Terms, s: Term, mut ts: impl Iterator<Item = Term>) -> Option<Ordering> {
    while let Some(ti) = ts.next() {
        match compare(terms, s, ti) {
            Some(Ordering::Greater) => {}
            Some(_) => return Some(Ordering::Less),
            None => return any_reaches(terms, ts, s).then_some(Ordering::Less),
        }
    }
    Some(Ordering::Greater)
}

fn any_reaches(terms: &Terms, mut ss: impl Iterator<Item = Term>, t: Term) -> bool {
    ss.any(|si| compare(terms, si, t).is_some_and(Ordering::is_ge))
}
