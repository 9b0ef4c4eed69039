//! Terms and atoms as their symbols in prefix order, after Christian's flatterms.

use crate::logic::{Atom, Signature, Sort, Symbol, Term, Variable};

/// A symbol or a variable, and the number of cells of the term that starts here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The equality symbols, one a sort, follow the signature's own.
    pub head: u32,
    size: u32,
}

/// Exactly one term or atom.
pub type Flat = [Cell];

const VARIABLE: u32 = 1 << 31;

impl Cell {
    pub fn variable(index: usize) -> Self {
        Self { head: VARIABLE | index as u32, size: 1 }
    }

    pub fn as_variable(self) -> Option<usize> {
        (self.head >= VARIABLE).then_some((self.head ^ VARIABLE) as usize)
    }

    pub fn size(self) -> usize {
        self.size as usize
    }
}

/// The term that starts at a cell.
pub fn at(cells: &[Cell], position: usize) -> &Flat {
    &cells[position..][..cells[position].size()]
}

/// The terms that lie side by side in `cells`.
pub fn terms(mut cells: &[Cell]) -> impl Iterator<Item = &Flat> + Clone {
    std::iter::from_fn(move || cells.split_off(..cells.first()?.size()))
}

pub fn arguments(term: &Flat) -> impl Iterator<Item = &Flat> + Clone {
    terms(&term[1..])
}

pub fn sides(equation: &Flat) -> [&Flat; 2] {
    let (left, right) = equation[1..].split_at(equation[1].size());
    [left, right]
}

/// Appends an application, whose arguments `fill` appends.
#[inline]
pub fn apply(head: u32, out: &mut Vec<Cell>, fill: impl FnOnce(&mut Vec<Cell>)) {
    let start = out.len();
    out.push(Cell { head, size: 0 });
    fill(out);
    out[start].size = (out.len() - start) as u32;
}

/// Numbers the variables by first occurrence. `names` lists the old numbers that have been met.
pub fn renumber(cells: &mut [Cell], names: &mut Vec<usize>) {
    for cell in cells {
        if let Some(old) = cell.as_variable() {
            let known = names.iter().position(|&name| name == old);
            *cell = Cell::variable(known.unwrap_or(names.len()));
            names.extend(known.is_none().then_some(old));
        }
    }
}

pub fn write_atom(atom: &Atom, signature: &Signature, out: &mut Vec<Cell>) {
    let equals = || signature.symbols().len() as u32 + atom.arguments()[0].sort(signature).0;
    write_application(atom.predicate().map_or_else(equals, |it| it.0), atom.arguments(), out);
}

fn write_application(head: u32, arguments: &[Term], out: &mut Vec<Cell>) {
    apply(head, out, |out| {
        for argument in arguments {
            match argument {
                Term::Variable(variable) => out.push(Cell::variable(variable.index as usize)),
                Term::Application(head, below) => write_application(head.0, below, out),
            }
        }
    });
}

pub fn read_atom(atom: &Flat, signature: &Signature) -> Atom {
    match atom[0].head.checked_sub(signature.symbols().len() as u32) {
        Some(sort) => {
            Atom::Equality(Box::new(sides(atom).map(|it| read_term(it, Sort(sort), signature))))
        }
        None => Atom::Predicate(Symbol(atom[0].head), read_arguments(atom, signature)),
    }
}

pub fn read_term(term: &Flat, sort: Sort, signature: &Signature) -> Term {
    match term[0].as_variable() {
        Some(index) => Term::Variable(Variable { index: index as u32, sort }),
        None => Term::Application(Symbol(term[0].head), read_arguments(term, signature)),
    }
}

fn read_arguments(term: &Flat, signature: &Signature) -> Box<[Term]> {
    let sorts = &signature[Symbol(term[0].head)].arguments;
    // A block that had to shrink would leave a hole, which no memory limit can count.
    let mut terms = Vec::with_capacity(sorts.len());
    terms.extend(arguments(term).zip(sorts).map(|(it, &sort)| read_term(it, sort, signature)));
    terms.into()
}
