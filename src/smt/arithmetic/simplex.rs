//! Dutertre and de Moura's simplex: rows that never change their meaning, and bounds that come and go.
//!
//! Invariants: the values satisfy every row, a non-basic column is within its bounds, and a basic one
//! that is not is among the suspects.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::Weights;
use super::linear::{Column, Delta, Linear, combine};
use crate::logic::Number;
use crate::sat::Lit;

/// After this many pivots in one check, Bland's rule takes over, which cannot cycle.
const FREE_PIVOTS: u64 = 200;

/// Indexes a pair of bounds.
pub const LOWER: usize = 0;
pub const UPPER: usize = 1;

#[derive(Clone)]
pub struct Bound {
    pub value: Delta,
    pub lit: Lit,
}

#[derive(Default)]
pub struct Variable {
    pub value: Delta,
    pub bounds: [Option<Bound>; 2],
    /// If it is basic.
    pub row: Option<u32>,
    /// Every row that has it, and perhaps some that had.
    rows: Vec<u32>,
    is_suspect: bool,
}

/// The terms sum to 0. Their coefficients are coprime integers, which are quicker than fractions.
pub struct Row {
    pub basic: Column,
    pub terms: Vec<(Column, Number)>,
    stamp: u64,
}

#[derive(Default)]
pub struct Simplex {
    pub variables: Vec<Variable>,
    pub rows: Vec<Row>,
    suspects: BinaryHeap<Reverse<Column>>,
    trail: Vec<(Column, usize, Option<Bound>)>,
    levels: Vec<usize>,
    /// Since the values were last feasible.
    pivots: u64,
    buffer: Vec<(Column, Number)>,
    stamp: u64,
    entries: usize,
    pub ticks: u64,
}

impl Row {
    pub fn coefficient(&self, column: Column) -> Option<&Number> {
        self.terms.binary_search_by_key(&column, |it| it.0).ok().map(|at| &self.terms[at].1)
    }

    pub fn lead(&self) -> &Number {
        self.coefficient(self.basic).expect("a row has its basic column")
    }
}

/// Whether `value` lies beyond a bound of this side.
pub fn is_beyond(value: &Delta, side: usize, bound: &Delta) -> bool {
    if side == UPPER { value > bound } else { value < bound }
}

impl Variable {
    fn violated_side(&self) -> Option<usize> {
        [LOWER, UPPER].into_iter().find(|&side| {
            self.bounds[side].as_ref().is_some_and(|it| is_beyond(&self.value, side, &it.value))
        })
    }

    pub fn is_at(&self, side: usize) -> bool {
        self.bounds[side].as_ref().is_some_and(|it| it.value == self.value)
    }
}

impl std::ops::Index<Column> for Simplex {
    type Output = Variable;

    fn index(&self, column: Column) -> &Variable {
        &self.variables[column.index()]
    }
}

impl Simplex {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.variables) + 2 * size_of::<(Column, Number)>() * self.entries
    }

    pub fn is_feasible(&self) -> bool {
        self.suspects.is_empty()
    }

    pub fn add_unknown(&mut self) -> Column {
        self.variables.push(Variable::default());
        Column(self.variables.len() as u32 - 1)
    }

    /// The coefficients are integers.
    pub fn add_slack(&mut self, form: &Linear) -> Column {
        let (slack, index) = (self.add_unknown(), self.rows.len() as u32);
        let mut value = Delta::default();
        form.terms.iter().for_each(|(column, it)| value.add(it, &self[*column].value));
        self.variables[slack.index()] = Variable { value, row: Some(index), ..Variable::default() };
        let terms: Vec<_> = form.terms.iter().cloned().chain([(slack, (-1).into())]).collect();
        terms.iter().for_each(|it| self.variables[it.0.index()].rows.push(index));
        self.entries += terms.len();
        self.rows.push(Row { basic: slack, terms, stamp: 0 });
        for (column, _) in &form.terms {
            self[*column].row.into_iter().for_each(|source| self.eliminate(*column, source, index));
        }
        slack
    }

    pub fn push(&mut self) {
        self.levels.push(self.trail.len());
    }

    pub fn pop(&mut self, levels: usize) {
        let mark = self.levels[self.levels.len() - levels];
        self.levels.truncate(self.levels.len() - levels);
        for (column, side, bound) in self.trail.drain(mark..).rev() {
            self.variables[column.index()].bounds[side] = bound;
        }
    }

    /// Returns whether the bound is tighter than the last.
    pub fn assert(
        &mut self,
        column: Column,
        side: usize,
        bound: Bound,
    ) -> Result<bool, Box<Weights>> {
        let variable = &mut self.variables[column.index()];
        self.ticks += 2;
        if variable.bounds[side]
            .as_ref()
            .is_some_and(|old| !is_beyond(&old.value, side, &bound.value))
        {
            return Ok(false);
        } else if let Some(other) =
            variable.bounds[1 - side].as_ref().filter(|it| is_beyond(&it.value, side, &bound.value))
        {
            return Err([(bound.lit, Number::ONE), (other.lit, Number::ONE)].into());
        }
        let target = is_beyond(&variable.value, side, &bound.value).then(|| bound.value.clone());
        self.trail.push((column, side, variable.bounds[side].replace(bound)));
        match target {
            Some(target) if variable.row.is_none() => self.update(column, target),
            Some(_) => self.suspect(column),
            None => {}
        }
        Ok(true)
    }

    /// Pivots until the values are feasible, or for about `ticks`. A later call goes on.
    pub fn check(&mut self, ticks: u64) -> Result<(), Box<Weights>> {
        let until = self.ticks + ticks;
        while let Some(&Reverse(column)) = self.suspects.peek().filter(|_| self.ticks < until) {
            match self[column].row.zip(self[column].violated_side()) {
                Some((row, side)) => self.repair(row, side)?,
                None => {
                    self.suspects.pop();
                    self.variables[column.index()].is_suspect = false;
                }
            }
        }
        self.pivots *= u64::from(!self.is_feasible());
        Ok(())
    }

    /// Brings the basic column of a row back to its bound on this side.
    fn repair(&mut self, index: u32, side: usize) -> Result<(), Box<Weights>> {
        let row = &self.rows[index as usize];
        let (leaving, lead) = (row.basic, row.lead());
        // The bound that stops a column from helping.
        let limit = |coefficient: &Number| {
            side ^ usize::from(coefficient.is_negative() != lead.is_negative())
        };
        let candidates = row
            .terms
            .iter()
            .filter(|(column, it)| *column != leaving && !self[*column].is_at(limit(it)));
        let cost = |(column, it): &&(Column, Number)| match self.pivots < FREE_PIVOTS {
            true => (
                self[*column].bounds.iter().any(Option::is_some),
                self[*column].rows.len(),
                !it.abs().is_one(),
            ),
            false => (false, 0, false),
        };
        let entering = candidates.min_by_key(cost);
        self.ticks += 2 * row.terms.len() as u64;
        let Some((entering, coefficient)) = entering else {
            let cause = |(column, it): &(Column, Number)| {
                (self[*column].bounds[limit(it)].as_ref().expect("it is at a bound").lit, it.abs())
            };
            let conflict = row.terms.iter().map(cause).collect();
            self.pivots = 0;
            return Err(conflict);
        };
        let (entering, bound) =
            (*entering, &self[leaving].bounds[side].as_ref().expect("it is violated").value);
        let mut target = self[entering].value.clone();
        target.add(&(lead / coefficient), &self[leaving].value.minus(bound));
        self.update(entering, target);
        self.pivot(index, entering);
        Ok(())
    }

    /// Gives a non-basic column a new value.
    pub fn update(&mut self, column: Column, value: Delta) {
        let change = self[column].value.minus(&value);
        let rows = self.take_rows(column);
        for row in rows.iter().map(|&it| it as usize) {
            let (row, basic) = (&self.rows[row], self.rows[row].basic);
            let factor = row.coefficient(column).expect("the row has it") / row.lead();
            let variable = &mut self.variables[basic.index()];
            variable.value.add(&factor, &change);
            self.ticks += 6 + 12 * variable.value.real.words() as u64;
            if variable.violated_side().is_some() {
                self.suspect(basic);
            }
        }
        let variable = &mut self.variables[column.index()];
        (variable.value, variable.rows) = (value, rows);
    }

    fn pivot(&mut self, index: u32, entering: Column) {
        let leaving = mem::replace(&mut self.rows[index as usize].basic, entering);
        self.variables[leaving.index()].row = None;
        self.variables[entering.index()].row = Some(index);
        for other in mem::replace(&mut self.variables[entering.index()].rows, vec![index]) {
            if other != index {
                self.eliminate(entering, index, other);
            }
        }
        self.suspect(entering);
        self.pivots += 1;
    }

    /// Removes `column` from the row `target`, by the row `source`.
    fn eliminate(&mut self, column: Column, source: u32, target: u32) {
        let Self { rows, variables, buffer, .. } = self;
        let (from, to) = (&rows[source as usize], &rows[target as usize]);
        let (a, b) = (
            from.coefficient(column).expect("it is basic there"),
            to.coefficient(column).expect("the row has it"),
        );
        let common = if a.is_negative() { -&a.gcd(b) } else { a.gcd(b) };
        combine(&(a / &common), &to.terms, &-&(b / &common), &from.terms, buffer, |new| {
            variables[new.index()].rows.push(target)
        });
        let mut content = Number::ZERO;
        if !buffer.iter().any(|it| {
            content = content.gcd(&it.1);
            content.is_one()
        }) {
            buffer.iter_mut().for_each(|it| it.1 = &it.1 / &content);
            self.ticks += 2 * buffer.len() as u64;
        }
        self.ticks += buffer.len() as u64 * (1 + 16 * buffer[0].1.words() as u64) + 4;
        self.entries = self.entries + buffer.len() - to.terms.len();
        mem::swap(&mut rows[target as usize].terms, buffer);
        buffer.clear();
    }

    /// The rows that have it, once each. The caller puts them back.
    fn take_rows(&mut self, column: Column) -> Vec<u32> {
        let mut rows = mem::take(&mut self.variables[column.index()].rows);
        self.stamp += 1;
        self.ticks += rows.len() as u64;
        rows.retain(|&it| {
            let row = &mut self.rows[it as usize];
            mem::replace(&mut row.stamp, self.stamp) != self.stamp
                && row.coefficient(column).is_some()
        });
        rows
    }

    pub fn rows_of(&mut self, column: Column) -> &[u32] {
        self.variables[column.index()].rows = self.take_rows(column);
        &self.variables[column.index()].rows
    }

    /// Every row that has it, and perhaps others.
    pub fn likely_rows(&self, column: Column) -> &[u32] {
        &self[column].rows
    }

    /// Makes every basic column a suspect, after the values have been replaced.
    pub fn suspect_all(&mut self) {
        (0..self.rows.len()).for_each(|row| self.suspect(self.rows[row].basic));
    }

    fn suspect(&mut self, column: Column) {
        if !mem::replace(&mut self.variables[column.index()].is_suspect, true) {
            self.suspects.push(Reverse(column));
        }
    }
}
