//! Unification of terms from two premises, whose variables are kept apart without renaming.

use super::{MAX_VARIABLES, Term, Terms};

/// Bindings can make a short problem exponentially large, so one gets this many ticks at most.
const MAX_TICKS: u64 = 1 << 17;

/// A term, and which of the two premises its variables belong to.
pub type Scoped = (Term, bool);

const UNBOUND: Scoped = (Term::TRUE, false);

pub struct Unifier {
    bindings: [Scoped; 2 * MAX_VARIABLES],
    /// The instance of each variable, once it has been built.
    images: [Term; 2 * MAX_VARIABLES],
    /// The slots that have a binding or an image.
    trail: Vec<usize>,
    /// Instances number their variables by first occurrence. So many have been used.
    variables: usize,
    deadline: u64,
    /// Whether it has ever failed for lack of time.
    pub has_given_up: bool,
}

fn slot((variable, is_second): Scoped) -> usize {
    2 * variable.index() + usize::from(is_second)
}

impl Default for Unifier {
    fn default() -> Self {
        let (bindings, images) = ([UNBOUND; _], [Term::TRUE; _]);
        Self { bindings, images, trail: Vec::new(), variables: 0, deadline: 0, has_given_up: false }
    }
}

impl Unifier {
    /// After this, [`Self::instance`] only renames.
    pub fn clear(&mut self) {
        for slot in self.trail.drain(..) {
            (self.bindings[slot], self.images[slot]) = (UNBOUND, Term::TRUE);
        }
        self.variables = 0;
    }

    /// Starts afresh.
    pub fn unify(&mut self, terms: &Terms, left: Scoped, right: Scoped) -> bool {
        self.clear();
        self.deadline = terms.ticks() + MAX_TICKS;
        self.unify_too(terms, left, right)
    }

    /// Keeps the bindings so far. No instance may have been built since.
    pub fn unify_too(&mut self, terms: &Terms, left: Scoped, right: Scoped) -> bool {
        let has_variable = left.0.is_variable() || right.0.is_variable();
        (!has_variable || terms.sort(left.0) == terms.sort(right.0))
            && self.equate(terms, left, right)
    }

    /// Whether the instances have more variables than can be told apart. They are then useless.
    pub fn has_overflowed(&self) -> bool {
        self.variables > MAX_VARIABLES
    }

    fn resolve(&self, mut term: Scoped) -> Scoped {
        while term.0.is_variable() && self.bindings[slot(term)].0 != Term::TRUE {
            term = self.bindings[slot(term)];
        }
        term
    }

    fn is_late(&mut self, terms: &Terms) -> bool {
        terms.tick(2);
        let is_late = terms.ticks() > self.deadline;
        self.has_given_up |= is_late;
        is_late
    }

    fn equate(&mut self, terms: &Terms, left: Scoped, right: Scoped) -> bool {
        let (left, right) = (self.resolve(left), self.resolve(right));
        if left == right {
            return true;
        } else if left.0.is_variable() {
            return self.bind(terms, left, right);
        } else if right.0.is_variable() {
            return self.bind(terms, right, left);
        }
        let (first, second) = (&terms[left.0], &terms[right.0]);
        if first.head != second.head || self.is_late(terms) {
            return false;
        } else if first.variables | second.variables == 0 {
            return left.0 == right.0;
        }
        let mut pairs = terms.arguments(left.0).iter().zip(terms.arguments(right.0));
        pairs.all(|(&s, &t)| self.equate(terms, (s, left.1), (t, right.1)))
    }

    fn bind(&mut self, terms: &Terms, variable: Scoped, value: Scoped) -> bool {
        if !value.0.is_variable() && self.occurs(terms, variable, value) {
            return false;
        }
        self.bindings[slot(variable)] = value;
        self.trail.push(slot(variable));
        true
    }

    /// `term` is an application.
    fn occurs(&mut self, terms: &Terms, variable: Scoped, (term, scope): Scoped) -> bool {
        terms[term].variables != 0
            && (self.is_late(terms)
                || terms.arguments(term).iter().any(|&it| match self.resolve((it, scope)) {
                    it if it.0.is_variable() => it == variable,
                    it => self.occurs(terms, variable, it),
                }))
    }

    #[inline]
    pub fn instance(&mut self, terms: &mut Terms, scoped @ (term, _): Scoped) -> Term {
        if !term.is_variable() {
            return if terms[term].variables == 0 { term } else { self.application(terms, scoped) };
        }
        match self.images[slot(scoped)] {
            Term::TRUE => self.first_image(terms, scoped),
            image => image,
        }
    }

    fn application(&mut self, terms: &mut Terms, (term, scope): Scoped) -> Term {
        terms.map(term, |terms, it| self.instance(terms, (it, scope)))
    }

    fn first_image(&mut self, terms: &mut Terms, variable: Scoped) -> Term {
        let image = match self.bindings[slot(variable)] {
            (Term::TRUE, _) => {
                self.trail.push(slot(variable));
                self.variables += 1;
                Term::variable(self.variables - 1, variable.0.sort())
            }
            value => self.instance(terms, value),
        };
        self.images[slot(variable)] = image;
        image
    }

    /// The instance of a term in which `new` has replaced every occurrence of `old`.
    pub fn replaced(&mut self, terms: &mut Terms, term: Scoped, old: Term, new: Scoped) -> Term {
        if term.0 == old {
            self.instance(terms, new)
        } else if terms.size(term.0) <= terms.size(old) {
            self.instance(terms, term)
        } else {
            terms.map(term.0, |terms, it| self.replaced(terms, (it, term.1), old, new))
        }
    }
}
