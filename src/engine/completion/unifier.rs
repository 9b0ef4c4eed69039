//! Unification of flat terms from two clauses.

use super::flat::{self, Cell, Flat};
use super::horn::{MAX_SIZE, MAX_VARIABLES};

/// Several walks over the largest conclusion that could be kept.
const FUEL: usize = 16 * MAX_SIZE;

/// A term, and what to add to its variables.
pub type Shifted<'a> = (&'a Flat, usize);

pub struct Unifier<'a> {
    bindings: [Option<Shifted<'a>>; 2 * MAX_VARIABLES],
    /// Bindings can share structure exponentially, so all walks through them draw on this.
    fuel: usize,
}

impl Default for Unifier<'_> {
    fn default() -> Self {
        Self { bindings: [None; _], fuel: FUEL }
    }
}

impl<'a> Unifier<'a> {
    pub fn of(left: Shifted<'a>, right: Shifted<'a>) -> Option<Self> {
        if clash(left.0, right.0) {
            return None;
        }
        let mut unifier = Self::default();
        unifier.unify(left, right).then_some(unifier)
    }

    /// If so, what has been written is of no use.
    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }

    fn resolve(&mut self, mut term: Shifted<'a>) -> (Shifted<'a>, Option<usize>) {
        self.fuel = self.fuel.saturating_sub(1);
        loop {
            let variable = term.0[0].as_variable().map(|index| index + term.1);
            match variable.and_then(|variable| self.bindings[variable]) {
                Some(binding) => term = binding,
                None => return (term, variable),
            }
        }
    }

    fn unify(&mut self, left: Shifted<'a>, right: Shifted<'a>) -> bool {
        match (self.resolve(left), self.resolve(right)) {
            _ if self.is_exhausted() => false,
            ((_, Some(x)), (_, Some(y))) if x == y => true,
            ((_, Some(variable)), (term, _)) | ((term, _), (_, Some(variable))) => {
                let is_cyclic = self.occurs(variable, term);
                self.bindings[variable] = Some(term);
                !is_cyclic
            }
            (((s, i), _), ((t, j), _)) => {
                let mut pairs = flat::arguments(s).zip(flat::arguments(t));
                s[0].head == t[0].head && pairs.all(|(s, t)| self.unify((s, i), (t, j)))
            }
        }
    }

    fn occurs(&mut self, variable: usize, (term, shift): Shifted<'a>) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        let mut variables = term.iter().filter_map(|cell| Some(cell.as_variable()? + shift));
        self.is_exhausted()
            || variables.any(|it| {
                it == variable || self.bindings[it].is_some_and(|it| self.occurs(variable, it))
            })
    }

    pub fn write(&mut self, term: Shifted<'a>, out: &mut Vec<Cell>) {
        match self.resolve(term) {
            (_, Some(variable)) => out.push(Cell::variable(variable)),
            _ if self.is_exhausted() => out.push(Cell::variable(0)),
            ((term, shift), None) => flat::apply(term[0].head, out, |out| {
                flat::arguments(term).for_each(|argument| self.write((argument, shift), out));
            }),
        }
    }

    /// Like [`Self::write`], but with `replacement` for the subterm at `position`.
    pub fn write_replacing(
        &mut self,
        term: &'a Flat,
        position: usize,
        replacement: Shifted<'a>,
        out: &mut Vec<Cell>,
    ) {
        if position == 0 {
            return self.write(replacement, out);
        }
        flat::apply(term[0].head, out, |out| {
            let mut start = 1;
            for argument in flat::arguments(term) {
                match position.checked_sub(start).filter(|&within| within < argument.len()) {
                    Some(within) => self.write_replacing(argument, within, replacement, out),
                    None => self.write((argument, 0), out),
                }
                start += argument.len();
            }
        });
    }

    pub fn value(&mut self, variable: usize) -> Vec<Cell> {
        let mut value = Vec::new();
        match self.bindings[variable] {
            Some(binding) => self.write(binding, &mut value),
            None => value.push(Cell::variable(variable)),
        }
        value
    }
}

/// Whether the two have different symbols at some place, which is the usual reason to fail.
fn clash(left: &Flat, right: &Flat) -> bool {
    let (mut i, mut j) = (0, 0);
    while i < left.len() {
        if left[i].as_variable().or(right[j].as_variable()).is_some() {
            (i, j) = (i + left[i].size(), j + right[j].size());
        } else if left[i].head == right[j].head {
            (i, j) = (i + 1, j + 1);
        } else {
            return true;
        }
    }
    false
}
