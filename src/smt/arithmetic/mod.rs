//! Linear arithmetic over the integers, rationals and reals, exact at any size.
//!
//! An atom bounds one column, whose form has coprime integer coefficients. The checker scales a
//! literal in the same way, so the coefficients of a row are Farkas's weights as they stand.

mod integers;
mod lattice;
mod linear;
mod propagate;
mod simplex;
mod terms;
mod values;

use std::sync::Arc;

pub use integers::Branch;
use linear::Delta;
pub use linear::{Column, Linear};
use rustc_hash::FxHashMap;
use simplex::{LOWER, Simplex, UPPER, is_beyond};

use crate::logic::{Number, Numbers, Operator};
use crate::sat::{Lit, Var};
use crate::term::{Bank, TermId};

const TICKS_A_UNIT: u64 = 4;

/// Literals that cannot all hold, each with its weight in the sum that shows it.
pub type Weights = [(Lit, Number)];

enum Meaning {
    /// A term, and its factors if it is a monomial.
    Unknown(TermId, Vec<Column>),
    Slack(Arc<Linear>),
}

struct Info {
    meaning: Meaning,
    numbers: Numbers,
    /// The atoms that bound it.
    atoms: Vec<Var>,
}

#[derive(Default)]
enum Atom {
    #[default]
    Foreign,
    /// By side, the bound that it sets and whether it is true then.
    Bound(Column, Box<[(Delta, bool); 2]>),
    /// It holds if these two do.
    Equation([Var; 2]),
}

#[derive(Default)]
pub struct Arithmetic {
    simplex: Simplex,
    columns: Vec<Info>,
    /// By variable.
    atoms: Vec<Atom>,
    /// Of each term that is a number, and for a comparison its greater side less the other.
    forms: FxHashMap<TermId, Arc<Linear>>,
    form_bytes: usize,
    slacks: FxHashMap<Arc<Linear>, Column>,
    monomials: FxHashMap<Vec<Column>, Column>,
    implications: propagate::Implications,
    /// By column, in the latest model.
    values: Vec<Number>,
    /// How often an integer has been found not to be whole.
    fractions: u64,
    /// Until it has been so often, a branch is on a plain unknown, since the last lattice was dear.
    next_lattice: u64,
    seed: u64,
    work: u64,
}

impl Arithmetic {
    pub fn bytes(&self) -> usize {
        self.simplex.bytes() + self.form_bytes + size_of_val(&*self.columns) + 96 * self.atoms.len()
    }

    pub fn take_work(&mut self) -> u64 {
        let work = std::mem::take(&mut self.work) + self.simplex.ticks / TICKS_A_UNIT;
        self.simplex.ticks %= TICKS_A_UNIT;
        work
    }

    pub fn is_feasible(&self) -> bool {
        self.simplex.is_feasible()
    }

    pub fn has_products(&self) -> bool {
        !self.monomials.is_empty()
    }

    /// `None` for a slack.
    pub fn unknown(&self, column: Column) -> Option<TermId> {
        if let Meaning::Unknown(term, _) = self.columns[column.index()].meaning {
            Some(term)
        } else {
            None
        }
    }

    /// Of a number or a comparison that has been met.
    pub fn form(&self, term: TermId) -> Option<&Linear> {
        self.forms.get(&term).map(|form| &**form)
    }

    /// `None` unless the term is a polynomial or a comparison, and no unknown itself.
    pub fn unknowns_within(&self, term: TermId) -> Option<impl Iterator<Item = TermId>> {
        let form = self.form(term).filter(
            |it| !matches!(it.terms[..], [(only, _)] if self.unknown(only) == Some(term)),
        )?;
        Some(form.terms.iter().filter_map(|it| self.unknown(it.0)))
    }

    /// Returns the comparison's truth if it has no unknowns.
    pub fn add_atom(&mut self, var: Var, atom: TermId, bank: &mut Bank) -> Option<bool> {
        let operator = bank.operator(atom).expect("it is a comparison");
        let [left, right] = [0, 1].map(|side| self.linear(bank.arguments(atom)[side], bank));
        let is_strict = matches!(operator, Operator::Less | Operator::Greater);
        let difference = if matches!(operator, Operator::Less | Operator::LessEq) {
            right.minus(&left)
        } else {
            left.minus(&right)
        };
        self.forms.insert(atom, difference.clone().into());
        let Some((_, first)) = difference.terms.first() else {
            return Some(
                difference.constant.is_positive() || !is_strict && difference.constant.is_zero(),
            );
        };
        let (is_upper, content) = (first.is_negative(), difference.content());
        let mut form =
            difference.times(&(&Number::ONE / &if is_upper { -&content } else { content }));
        let real = -&std::mem::take(&mut form.constant);
        let column = self.column(form);
        // Exactly one of the two bounds holds.
        let upper = Delta { real, delta: if is_upper == is_strict { -1 } else { 0 }.into() };
        let [lower, upper] = match self.columns[column.index()].numbers {
            Numbers::Integers => [&upper.floor() + &Number::ONE, upper.floor()].map(Delta::from),
            _ => [Delta { delta: &upper.delta + &Number::ONE, ..upper.clone() }, upper],
        };
        self.columns[column.index()].atoms.push(var);
        self.set(var, Atom::Bound(column, [(lower, !is_upper), (upper, is_upper)].into()));
        None
    }

    pub fn add_equation(&mut self, var: Var, bounds: [Var; 2]) {
        self.set(var, Atom::Equation(bounds));
    }

    /// The value under which the atom asks nothing new of the simplex. A branch heads for 0.
    pub fn phase(&self, var: Var) -> Option<bool> {
        match self.atoms.get(var.index())? {
            Atom::Foreign => None,
            Atom::Equation([below, above]) => Some(self.phase(*below)? && self.phase(*above)?),
            Atom::Bound(column, bounds) => {
                let value = &self.simplex[*column].value;
                let holds = |&side: &usize| !is_beyond(value, side, &bounds[side].0);
                let inwards = if value.real.is_negative() { LOWER } else { UPPER };
                Some(bounds[[LOWER, UPPER].into_iter().find(holds).unwrap_or(inwards)].1)
            }
        }
    }

    fn set(&mut self, var: Var, atom: Atom) {
        self.atoms.resize_with(self.atoms.len().max(var.index() + 1), Atom::default);
        self.atoms[var.index()] = atom;
    }

    fn column(&mut self, form: Linear) -> Column {
        if let [(only, _)] = form.terms[..] {
            return only;
        }
        self.slacks.get(&form).copied().unwrap_or_else(|| {
            let (slack, numbers, form) =
                (self.simplex.add_slack(&form), self.numbers(&form), Arc::new(form));
            self.columns.push(Info {
                meaning: Meaning::Slack(form.clone()),
                numbers,
                atoms: Vec::new(),
            });
            self.slacks.insert(form, slack);
            slack
        })
    }

    fn add_unknown(&mut self, term: TermId, factors: Vec<Column>, bank: &Bank) -> Column {
        let numbers = bank.numbers(term).expect("it is a number");
        self.columns.push(Info {
            meaning: Meaning::Unknown(term, factors),
            numbers,
            atoms: Vec::new(),
        });
        self.simplex.add_unknown()
    }

    /// A column in the unknowns.
    fn definition(&self, column: Column) -> Linear {
        match &self.columns[column.index()].meaning {
            Meaning::Slack(form) => Linear::clone(form),
            Meaning::Unknown(..) => column.into(),
        }
    }

    fn all_columns(&self) -> impl Iterator<Item = Column> + use<> {
        (0..self.columns.len() as u32).map(Column)
    }

    fn is_integer(&self, column: Column) -> bool {
        self.columns[column.index()].numbers == Numbers::Integers
    }
}
