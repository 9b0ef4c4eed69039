//! Makes the integers whole: by rounding, or else by a branch.
//!
//! A branch may be on any integer form. One that the equations or the tight bounds determine, and
//! that is not whole, cuts off a whole face: these are Dillig, Dillig and Aiken's cuts from proofs.

use rustc_hash::FxHashMap;

use super::Arithmetic;
use super::lattice::Lattice;
use super::linear::{Column, Delta, Linear};
use super::simplex::{Bound, LOWER, UPPER};
use crate::logic::Number;

/// One branch in this many is a cut from the tight bounds, unless its coefficients are larger.
const BRANCHES_A_CUT: u64 = 4;
const MAX_COEFFICIENT: i64 = 1 << 12;
/// What lattices may cost on average.
const TICKS_A_BRANCH: u64 = 1 << 13;
/// The effort that a lattice or a cube may take.
const MAX_TICKS: u64 = 1 << 22;

/// The form is at most the bound, or it is more.
pub struct Branch {
    pub form: Linear,
    pub bound: Number,
}

impl Arithmetic {
    /// `None` if the integers are whole, or have been made so.
    pub fn branch(&mut self) -> Option<Branch> {
        let unknowns =
            self.all_columns().filter(|&it| self.is_integer(it) && self.unknown(it).is_some());
        let fractions: Vec<_> =
            unknowns.filter(|&it| !self.simplex[it].value.is_integer()).collect();
        self.simplex.ticks += self.columns.len() as u64;
        let chosen = *fractions.get(self.random(fractions.len().max(1)))?;
        self.fractions += 1;
        let form = match self.fractions >= self.next_lattice || self.fractions.is_power_of_two() {
            true => self.branch_in_lattice(chosen)?,
            false => chosen.into(),
        };
        Some(Branch { bound: self.value_of(&form).floor(), form })
    }

    /// A form that is not whole, unless the integers have been made so. `chosen` is one.
    fn branch_in_lattice(&mut self, chosen: Column) -> Option<Linear> {
        let tries_cube = self.fractions.is_power_of_two();
        let matters = |it: Column| {
            tries_cube || it == chosen || self.simplex[it].bounds.iter().any(Option::is_some)
        };
        let form = |it| if matters(it) { self.integer_part(it) } else { Linear::default() };
        let mut lattice = Lattice::new(self.all_columns().map(form).collect());
        let is_fixed = |this: &Self, it: Column| {
            this.simplex[it].is_at(LOWER) && this.simplex[it].is_at(UPPER)
        };
        // A cut that rests on the equations alone holds whatever values single unknowns have.
        let is_equation = |this: &Self, it| is_fixed(this, it) && this.unknown(it).is_none();
        let general = self.fix(&mut lattice, is_equation).or_else(|| self.tightening(&lattice));
        let form = match general.or_else(|| self.fix(&mut lattice, is_fixed)) {
            Some(form) => Some(form),
            None if tries_cube && self.round_cube(&lattice) => None,
            None => {
                let parameters =
                    lattice.forms[chosen.index()].terms.iter().map(|it| lattice.definition(it.0));
                let parameter = parameters
                    .filter(|it| !self.value_of(it).is_integer())
                    .min_by_key(|it| it.terms.len());
                let narrow = self.narrowest(&lattice);
                self.cut(&mut lattice).or(narrow).or(parameter).or(Some(chosen.into()))
            }
        };
        self.simplex.ticks += lattice.ticks;
        self.next_lattice = self.fractions + lattice.ticks / TICKS_A_BRANCH;
        form
    }

    /// Of the directions with a bound between the two nearest layers of the lattice, the one whose
    /// layers are furthest apart. A branch moves that bound to a layer.
    fn tightening(&self, lattice: &Lattice) -> Option<Linear> {
        let direction = |column: Column| {
            let (variable, spacing) =
                (&self.simplex[column], lattice.forms[column.index()].content());
            let direction = self
                .fractional_direction(lattice, Some(column).filter(|_| spacing > Number::ONE)?)?;
            let position = self.value_of(&direction);
            let below = &variable.value.real - &(&spacing * &(&position.real - &position.floor()));
            let [lower, upper] =
                variable.bounds.each_ref().map(|it| it.as_ref().map(|it| &it.value.real));
            let is_loose = lower.is_some_and(|it| below < *it)
                || upper.is_some_and(|it| &below + &spacing > *it);
            is_loose.then_some((spacing, direction))
        };
        self.all_columns().filter_map(direction).max_by(|a, b| a.0.cmp(&b.0)).map(|it| it.1)
    }

    /// Of the directions that are bounded both ways and not whole, the one with the fewest layers of
    /// the lattice. Branching on those must end.
    fn narrowest(&self, lattice: &Lattice) -> Option<Linear> {
        let direction = |column: Column| {
            let [Some(lower), Some(upper)] = &self.simplex[column].bounds else { return None };
            let direction = self.fractional_direction(lattice, column)?;
            let spacing = lattice.forms[column.index()].content();
            Some((upper.value.minus(&lower.value).over(&spacing).floor(), direction))
        };
        self.all_columns().filter_map(direction).min_by(|a, b| a.0.cmp(&b.0)).map(|it| it.1)
    }

    /// The form that counts a column's layers of the lattice, unless it is whole.
    fn fractional_direction(&self, lattice: &Lattice, column: Column) -> Option<Linear> {
        let form = &lattice.forms[column.index()];
        let spacing = Some(form.content()).filter(|it| !it.is_zero() && self.is_integer(column))?;
        let add = |sum: Linear, (it, factor): &(Column, Number)| {
            sum.plus(&(factor / &spacing), &lattice.definition(*it))
        };
        Some(form.terms.iter().fold(Linear::default(), add))
            .filter(|it| !self.value_of(it).is_integer())
    }

    fn cut(&self, lattice: &mut Lattice) -> Option<Linear> {
        let is_tight = |this: &Self, it: Column| {
            this.simplex[it].row.is_none()
                && (this.simplex[it].is_at(LOWER) || this.simplex[it].is_at(UPPER))
        };
        let cut =
            self.fractions.is_multiple_of(BRANCHES_A_CUT).then(|| self.fix(lattice, is_tight))?;
        cut.filter(|form| form.terms.iter().all(|it| it.1.abs() <= MAX_COEFFICIENT.into()))
    }

    /// Fixes these columns, until that determines a form that is not whole.
    fn fix(
        &self,
        lattice: &mut Lattice,
        is_chosen: impl Fn(&Self, Column) -> bool,
    ) -> Option<Linear> {
        let mut chosen: Vec<_> =
            self.all_columns().filter(|&it| self.is_integer(it) && is_chosen(self, it)).collect();
        chosen.sort_by_key(|it| lattice.forms[it.index()].terms.len());
        let mut determined = chosen
            .into_iter()
            .filter_map(|it| (lattice.ticks < MAX_TICKS).then(|| lattice.fix(it.index()))?);
        determined.find(|form| !self.value_of(form).is_integer())
    }

    /// Bromberger and Weidenbach's test: if the bounds leave room for a unit cube of the lattice,
    /// its centre can be rounded.
    fn round_cube(&mut self, lattice: &Lattice) -> bool {
        let saved: Vec<_> = self.simplex.variables.iter().map(|it| it.value.clone()).collect();
        self.simplex.push();
        let fits =
            self.all_columns().all(|column| self.shrink(column, &lattice.forms[column.index()]))
                && self.simplex.check(MAX_TICKS).is_ok()
                && self.simplex.is_feasible();
        self.simplex.pop(1);
        let values = if fits { self.rounded(lattice) } else { saved };
        self.simplex
            .variables
            .iter_mut()
            .zip(values)
            .for_each(|(variable, value)| variable.value = value);
        self.simplex.suspect_all();
        let is_feasible = self.simplex.check(MAX_TICKS).is_ok();
        debug_assert!(is_feasible);
        fits
    }

    /// Moves its bounds inwards by as much as rounding could move it.
    fn shrink(&mut self, column: Column, form: &Linear) -> bool {
        let reach = &form.terms.iter().fold(Number::ZERO, |sum, it| &sum + &it.1.abs()) / &2.into();
        // An integer need only stay short of the next one.
        let margin = match self.is_integer(column) {
            true => Delta { real: &reach - &Number::ONE, delta: Number::ONE },
            false => reach.into(),
        };
        [(LOWER, 1), (UPPER, -1)].into_iter().all(|(side, sign)| {
            self.simplex[column].bounds[side].clone().is_none_or(|Bound { mut value, lit }| {
                value.add(&sign.into(), &margin);
                self.simplex.assert(column, side, Bound { value, lit }).is_ok()
            })
        })
    }

    fn rounded(&self, lattice: &Lattice) -> Vec<Delta> {
        let mut changes = FxHashMap::default();
        let rounded = |column: Column| {
            let mut value = self.simplex[column].value.clone();
            for (parameter, coefficient) in &lattice.forms[column.index()].terms {
                let change = changes.entry(*parameter).or_insert_with(|| {
                    let own = self.value_of(&lattice.definition(*parameter));
                    let raised =
                        Delta { real: &own.real + &(&Number::ONE / &2.into()), ..own.clone() };
                    Delta::from(raised.floor()).minus(&own)
                });
                value.add(coefficient, change);
            }
            value
        };
        self.all_columns().map(rounded).collect()
    }

    fn integer_part(&self, column: Column) -> Linear {
        let mut form = self.definition(column);
        form.terms.retain(|it| self.is_integer(it.0));
        form
    }

    fn value_of(&self, form: &Linear) -> Delta {
        let mut value = Delta::default();
        form.terms.iter().for_each(|(column, it)| value.add(it, &self.simplex[*column].value));
        value
    }
}
