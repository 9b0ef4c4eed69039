//! The numbers of a model.

use super::Arithmetic;
use super::linear::{Column, Delta, Linear};
use super::simplex::{LOWER, UPPER};
use crate::logic::Number;
use crate::term::TermId;

/// How far a free column is moved, at most.
const SPREAD: usize = 1 << 10;

impl Arithmetic {
    /// If `spreads`, it first moves what is free to move, so that few terms are equal by chance.
    pub fn choose_values(&mut self, spreads: bool) {
        for column in self.all_columns().filter(|_| spreads) {
            self.spread(column);
        }
        let mut delta = Number::ONE;
        for variable in &self.simplex.variables {
            for (bound, sign) in
                variable.bounds.iter().zip([1, -1]).filter_map(|it| Some((it.0.as_ref()?, it.1)))
            {
                let room = variable.value.minus(&bound.value).over(&sign.into());
                while room.delta.is_negative() && room.real < &-&room.delta * &delta {
                    delta = &delta / &2.into();
                }
            }
        }
        self.values = self
            .simplex
            .variables
            .iter()
            .map(|it| &it.value.real + &(&it.value.delta * &delta))
            .collect();
        self.simplex.ticks += 4 * self.values.len() as u64;
    }

    /// In the latest model, of a term that it knows.
    pub fn value(&self, term: TermId) -> Option<Number> {
        self.evaluate(self.form(term)?)
    }

    pub fn evaluate(&self, form: &Linear) -> Option<Number> {
        let is_known = form.terms.last().is_none_or(|it| it.0.index() < self.values.len());
        is_known.then(|| form.evaluate(|column| &self.values[column.index()]))
    }

    /// A step keeps every integer whole.
    fn spread(&mut self, column: Column) {
        if self.simplex[column].row.is_some()
            || self.simplex[column].is_at(LOWER) && self.simplex[column].is_at(UPPER)
        {
            return;
        }
        let (mut rates, mut step) = (vec![(column, Number::ONE)], Number::ONE);
        for row in self.simplex.rows_of(column).to_vec() {
            let row = &self.simplex.rows[row as usize];
            let rate = -&(row.coefficient(column).expect("the row has it") / row.lead());
            if self.is_integer(row.basic) {
                step = &step * &(&step * &rate).denominator();
            }
            rates.push((row.basic, rate));
        }
        let mut limits = [-1, 1].map(|sign| Number::from(sign * SPREAD as i64));
        for (moved, rate) in &rates {
            for (side, bound) in self.simplex[*moved].bounds.iter().enumerate() {
                let Some(bound) = bound else { continue };
                let room = bound.value.minus(&self.simplex[*moved].value).over(&(rate * &step));
                match side ^ usize::from(rate.is_negative()) {
                    UPPER => limits[UPPER] = room.floor().min(limits[UPPER].clone()),
                    _ => {
                        limits[LOWER] =
                            (-&Delta::default().minus(&room).floor()).max(limits[LOWER].clone())
                    }
                }
            }
        }
        self.simplex.ticks += 12 * rates.len() as u64;
        let width = &(&limits[UPPER] - &limits[LOWER]) + &Number::ONE;
        let steps = &limits[LOWER] + &Number::from(self.random(1 << 30) as i64).modulo(&width);
        // Values stay near 0, lest they drift further with every model.
        let mut value = self.simplex[column].value.clone();
        value.add(&steps, &step.into());
        if !steps.is_zero() && value.real.abs() <= (4 * SPREAD as i64).into() {
            self.simplex.update(column, value);
        }
    }

    pub(super) fn random(&mut self, bound: usize) -> usize {
        self.seed += 1;
        fastrand::Rng::with_seed(self.seed).usize(..bound)
    }
}
