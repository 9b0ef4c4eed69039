//! Basic positions: these read terms as stored, and never look through a binding.

use super::{Term, Terms};

/// An application within a stored term, by its rank in preorder. The term itself is at 0.
pub type Position = u32;

impl Terms {
    pub(super) fn position_count(&self, term: Term) -> u32 {
        if term.as_variable().is_some() { 0 } else { self.node(term).positions }
    }

    /// Visits the applications strictly below `atom`.
    pub fn for_each_target(&self, atom: Term, visit: &mut impl FnMut(Position, Term)) {
        self.visit_below(atom, &mut 0, visit);
    }

    fn visit_below(&self, term: Term, last: &mut Position, visit: &mut impl FnMut(Position, Term)) {
        for argument in self.arguments(term).filter(|term| term.as_variable().is_none()) {
            *last += 1;
            visit(*last, argument);
            self.visit_below(argument, last, visit);
        }
    }

    /// The argument that holds `position`, and the position within it.
    fn descend(&self, term: Term, position: Position) -> (usize, Position) {
        let mut position = position - 1;
        for (index, argument) in self.arguments(term).enumerate() {
            match position.checked_sub(self.position_count(argument)) {
                Some(rest) => position = rest,
                None => return (index, position),
            }
        }
        unreachable!("the position lies within the term")
    }

    pub fn at(&self, mut term: Term, mut position: Position) -> Term {
        while position > 0 {
            let (index, within) = self.descend(term, position);
            (term, position) = (self.argument(term, index), within);
        }
        term
    }

    /// A new term with `replacement` at `position`, sharing everything off the way there.
    pub fn replace(&mut self, term: Term, position: Position, replacement: Term) -> Term {
        if position == 0 {
            return replacement;
        }
        let (index, within) = self.descend(term, position);
        let replaced = self.replace(self.argument(term, index), within, replacement);
        let first = self.arguments.len();
        for slot in self.node(term).slots() {
            self.arguments.push(self.arguments[slot].shifted(term.offset));
        }
        self.arguments[first + index] = replaced;
        self.finish_application(self.head(term), first)
    }
}
