//! Unification, with the occurs check.

use fnv::FnvHashSet;

use super::{Term, Terms, Variable};
use crate::logic::stack::descend;

/// Shared bindings can make terms exponentially large, so a unification that has met this many
/// pairs of applications begins to remember them.
const PAIRS_BEFORE_MEMO: u32 = 256;

/// The pairs of applications that the latest unification has met.
#[derive(Clone, Default)]
pub(super) struct Pairs {
    count: u32,
    remembered: FnvHashSet<(Term, Term)>,
}

impl Pairs {
    /// Counts the pair, and returns whether it is known to have been met before.
    #[inline]
    fn meet(&mut self, left: Term, right: Term) -> bool {
        self.count += 1;
        self.count >= PAIRS_BEFORE_MEMO && self.remember(left, right)
    }

    #[cold]
    fn remember(&mut self, left: Term, right: Term) -> bool {
        if self.count == PAIRS_BEFORE_MEMO {
            self.remembered.clear();
        }
        !self.remembered.insert((left, right))
    }
}

impl Terms {
    /// A failure may leave bindings behind, to be undone by the caller.
    #[inline]
    pub fn unify(&mut self, left: Term, right: Term) -> bool {
        self.pairs.count = 0;
        self.unify_parts(left, right)
    }

    #[inline]
    fn unify_parts(&mut self, left: Term, right: Term) -> bool {
        let (left, right) = (self.resolve(left), self.resolve(right));
        match (left.as_variable(), right.as_variable()) {
            _ if left == right => true,
            (Some(x), Some(y)) => {
                self.bind(x.max(y), Term::variable(x.min(y)));
                true
            }
            (Some(x), None) => self.bind_unless_cyclic(x, right),
            (None, Some(y)) => self.bind_unless_cyclic(y, left),
            (None, None) => descend(|| self.unify_applications(left, right)),
        }
    }

    /// Like [`Self::unify`], where `pattern` belongs to the clause copy that has just been made and
    /// starts at `copy`. Until one of its variables has been met it can be in no cycle, which
    /// spares most occurs checks.
    #[inline]
    pub fn unify_with_copy(&mut self, term: Term, pattern: Term, copy: Variable) -> bool {
        let stored = Term { node: pattern.node, offset: pattern.offset - copy };
        self.unify_with_stored(term, stored, copy, &mut 0)
    }

    /// `met` has the bits of the copy's variables that have been met.
    #[inline]
    fn unify_with_stored(
        &mut self,
        term: Term,
        stored: Term,
        copy: Variable,
        met: &mut u32,
    ) -> bool {
        let (term, pattern) = (self.resolve(term), stored.shifted(copy));
        let (variable, value) = match (pattern.as_variable(), term.as_variable()) {
            (Some(variable), _) => (variable, term),
            (None, Some(variable)) => (variable, pattern),
            (None, None) => return self.unify_with_stored_application(term, stored, copy, met),
        };
        let variables = self.variable_bits(stored);
        let all_new = *met & variables == 0;
        *met |= variables;
        if all_new {
            self.bind(variable, value);
        }
        all_new || self.unify(term, pattern)
    }

    fn unify_with_stored_application(
        &mut self,
        term: Term,
        stored: Term,
        copy: Variable,
        met: &mut u32,
    ) -> bool {
        let (node, stored_node) = (*self.node(term), *self.node(stored));
        node.head == stored_node.head
            && node.slots().zip(stored_node.slots()).all(|(i, j)| {
                let argument = self.arguments[i].shifted(term.offset);
                self.unify_with_stored(argument, self.arguments[j], copy, met)
            })
    }

    #[inline]
    fn bind_unless_cyclic(&mut self, variable: Variable, application: Term) -> bool {
        self.checks += 1;
        let acyclic = !self.occurs_below(variable, application);
        if acyclic {
            self.bind(variable, application);
        }
        acyclic
    }

    /// Looks through each binding once, since shared ones can make a term exponentially large.
    fn occurs_below(&mut self, variable: Variable, application: Term) -> bool {
        let node = *self.node(application);
        self.count_effort();
        node.variables != 0
            && node.slots().any(|slot| {
                let mut term = self.arguments[slot].shifted(application.offset);
                while let Some(other) = term.as_variable() {
                    term = self.bindings[other as usize];
                    if term == Term::UNBOUND {
                        return other == variable;
                    } else if std::mem::replace(&mut self.visits[other as usize], self.checks)
                        == self.checks
                    {
                        return false;
                    }
                }
                descend(|| self.occurs_below(variable, term))
            })
    }

    fn unify_applications(&mut self, left: Term, right: Term) -> bool {
        let (left_node, right_node) = (*self.node(left), *self.node(right));
        self.count_effort();
        if self.pairs.meet(left, right) {
            return true;
        }
        left_node.head == right_node.head
            && left_node.slots().zip(right_node.slots()).all(|(i, j)| {
                let left = self.arguments[i].shifted(left.offset);
                self.unify_parts(left, self.arguments[j].shifted(right.offset))
            })
    }
}
