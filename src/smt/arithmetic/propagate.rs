//! Asserts bounds, and implies the atoms that a bound or a short row decides.

use super::linear::{Column, Delta};
use super::simplex::{Bound, LOWER, UPPER, is_beyond};
use super::{Arithmetic, Atom, Weights};
use crate::logic::Number;
use crate::sat::{Context, Lit};

/// Longer rows seldom imply anything, and their explanations are poor.
const MAX_ROW: usize = 24;
const MAX_ROWS_A_COLUMN: usize = 128;
/// How long the simplex may run before the solver can pause.
const TICKS_A_CHECK: u64 = 1 << 20;

/// The weights of each implication, with the negation of the implied literal first.
#[derive(Default)]
pub struct Implications {
    weights: Vec<(Lit, Number)>,
    starts: Vec<usize>,
    levels: Vec<usize>,
    rows: Vec<u32>,
}

impl Arithmetic {
    pub fn push(&mut self) {
        self.simplex.push();
        self.implications.levels.push(self.implications.starts.len());
    }

    pub fn pop(&mut self, levels: usize) {
        self.simplex.pop(levels);
        let Implications { weights, starts, levels: marks, .. } = &mut self.implications;
        let mark = marks[marks.len() - levels];
        marks.truncate(marks.len() - levels);
        weights.truncate(starts.get(mark).copied().unwrap_or(weights.len()));
        starts.truncate(mark);
    }

    pub fn implications(&self) -> usize {
        self.implications.starts.len()
    }

    pub fn implication(&self, number: usize) -> &Weights {
        let Implications { weights, starts, .. } = &self.implications;
        &weights[starts[number]..starts.get(number + 1).copied().unwrap_or(weights.len())]
    }

    /// Implies nothing if there is a conflict.
    pub fn propagate(
        &mut self,
        asserted: &[Lit],
        context: &mut Context,
    ) -> Result<(), Box<Weights>> {
        let mut tightened = Vec::new();
        for &lit in asserted {
            if let Some(Atom::Bound(column, bounds)) = self.atoms.get(lit.var().index()) {
                let side = usize::from(bounds[UPPER].1 == lit.is_positive());
                if self.simplex.assert(
                    *column,
                    side,
                    Bound { value: bounds[side].0.clone(), lit },
                )? {
                    tightened.push((*column, side));
                }
            }
        }
        self.simplex.check(TICKS_A_CHECK)?;
        let mut rows = std::mem::take(&mut self.implications.rows);
        for (column, side) in tightened {
            let Bound { value, lit } =
                self.simplex[column].bounds[side].clone().expect("it has been set");
            self.imply(column, side, &value, Number::ONE, context, |_| vec![(lit, Number::ONE)]);
            rows.extend(
                Some(self.simplex.likely_rows(column))
                    .filter(|it| it.len() <= MAX_ROWS_A_COLUMN)
                    .unwrap_or_default(),
            );
        }
        rows.sort_unstable();
        rows.dedup();
        for row in rows.drain(..).map(|it| it as usize) {
            if self.simplex.rows[row].terms.len() <= MAX_ROW {
                [LOWER, UPPER].into_iter().for_each(|side| self.propagate_row(row, side, context));
            }
        }
        self.implications.rows = rows;
        Ok(())
    }

    /// The terms of a row sum to 0. So bounds on this side of all but one bound that on the other.
    fn propagate_row(&mut self, row: usize, side: usize, context: &mut Context) {
        let side_of = |coefficient: &Number| side ^ usize::from(coefficient.is_negative());
        let terms = &self.simplex.rows[row].terms;
        let bound =
            |(column, it): &(Column, Number)| self.simplex[*column].bounds[side_of(it)].as_ref();
        let mut unbounded = (0..terms.len()).filter(|&at| bound(&terms[at]).is_none());
        let places = match (unbounded.next(), unbounded.next()) {
            (None, _) => 0..terms.len(),
            (Some(only), None) => only..only + 1,
            _ => return self.simplex.ticks += 2,
        };
        let mut total = None;
        for place in places {
            let terms = &self.simplex.rows[row].terms;
            let (column, coefficient) = (terms[place].0, &terms[place].1);
            let is_open = |&var| context.solver().value(Lit::new(var, true)).is_none();
            self.simplex.ticks += 1;
            if !self.columns[column.index()].atoms.iter().any(is_open) {
                continue;
            }
            let bound = |(column, it): &(Column, Number)| {
                self.simplex[*column].bounds[side_of(it)].as_ref()
            };
            let sum = || {
                let mut sum = Delta::default();
                terms.iter().for_each(|term| {
                    bound(term).into_iter().for_each(|it| sum.add(&term.1, &it.value))
                });
                sum
            };
            let mut others = total.get_or_insert_with(sum).clone();
            bound(&terms[place]).into_iter().for_each(|own| others.add(&-coefficient, &own.value));
            let (implied, implied_side, weight) =
                (others.over(&-coefficient), 1 - side_of(coefficient), coefficient.abs());
            self.simplex.ticks += 4 + terms.len() as u64;
            self.imply(column, implied_side, &implied, weight, context, |this| {
                let others = this.simplex.rows[row].terms.iter().filter(|it| it.0 != column);
                others
                    .filter_map(|(column, it)| {
                        Some((this.simplex[*column].bounds[side_of(it)].as_ref()?.lit, it.abs()))
                    })
                    .collect()
            });
        }
    }

    /// Implies each open atom of the column whose other value would clash with this bound.
    fn imply(
        &mut self,
        column: Column,
        side: usize,
        bound: &Delta,
        weight: Number,
        context: &mut Context,
        causes: impl Fn(&Self) -> Vec<(Lit, Number)>,
    ) {
        self.simplex.ticks += self.columns[column.index()].atoms.len() as u64 / 2;
        for &var in &self.columns[column.index()].atoms {
            if context.solver().value(Lit::new(var, true)).is_none()
                && let Atom::Bound(_, bounds) = &self.atoms[var.index()]
                && is_beyond(&bounds[1 - side].0, side, bound)
            {
                let (lit, causes) = (Lit::new(var, bounds[side].1), causes(self));
                let Implications { weights, starts, .. } = &mut self.implications;
                starts.push(weights.len());
                weights.extend([(!lit, weight.clone())].into_iter().chain(causes));
                context.imply(lit);
            }
        }
    }
}
