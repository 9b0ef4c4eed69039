//! Matching, which treats the variables of the instance as constants.

use super::{Term, Terms, Values};

pub struct Matcher {
    pub values: Values,
    trail: Vec<u8>,
}

impl Default for Matcher {
    fn default() -> Self {
        Self { values: [Term::TRUE; _], trail: Vec::new() }
    }
}

impl Matcher {
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo_to(&mut self, mark: usize) {
        self.trail.drain(mark..).for_each(|it| self.values[usize::from(it)] = Term::TRUE);
    }

    /// Starts afresh.
    pub fn matches(&mut self, terms: &Terms, pattern: Term, instance: Term) -> bool {
        self.undo_to(0);
        self.extend(terms, pattern, instance)
    }

    /// Keeps the values so far. A failure may leave more of them.
    #[inline]
    pub fn extend(&mut self, terms: &Terms, pattern: Term, instance: Term) -> bool {
        (!pattern.is_variable() || terms.sort(instance) == Some(pattern.sort()))
            && self.extend_within_sort(terms, pattern, instance)
    }

    #[inline]
    fn extend_within_sort(&mut self, terms: &Terms, pattern: Term, instance: Term) -> bool {
        if !pattern.is_variable() {
            return !instance.is_variable() && self.applications(terms, pattern, instance);
        }
        let value = &mut self.values[pattern.index()];
        if *value == Term::TRUE {
            *value = instance;
            self.trail.push(pattern.index() as u8);
        }
        *value == instance
    }

    fn applications(&mut self, terms: &Terms, pattern: Term, instance: Term) -> bool {
        terms.tick(2);
        let (general, special) = (&terms[pattern], &terms[instance]);
        if general.variables == 0 {
            return pattern == instance;
        }
        let mut pairs = terms.arguments(pattern).iter().zip(terms.arguments(instance));
        general.head == special.head
            && general.size <= special.size
            && pairs.all(|(&s, &t)| self.extend_within_sort(terms, s, t))
    }

    /// Whether the values are distinct variables.
    pub fn is_renaming(&self) -> bool {
        let value = |place: usize| self.values[usize::from(self.trail[place])];
        (0..self.trail.len())
            .all(|it| value(it).is_variable() && (0..it).all(|other| value(other) != value(it)))
    }
}
