//! Linear forms, and numbers with an infinitesimal part.

use std::cmp::Ordering;

use crate::logic::Number;

/// A variable of the simplex tableau: an unknown, or the slack that stands for a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column(pub u32);

impl Column {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// In order, and none with the coefficient 0.
    pub terms: Vec<(Column, Number)>,
    pub constant: Number,
}

impl From<Column> for Linear {
    fn from(column: Column) -> Self {
        Self { terms: vec![(column, Number::ONE)], constant: Number::ZERO }
    }
}

impl From<Number> for Linear {
    fn from(constant: Number) -> Self {
        Self { terms: Vec::new(), constant }
    }
}

impl Linear {
    pub fn coefficient(&self, column: Column) -> Option<&Number> {
        self.terms.binary_search_by_key(&column, |it| it.0).ok().map(|at| &self.terms[at].1)
    }

    pub fn times(&self, factor: &Number) -> Self {
        Self::default().plus(factor, self)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&(-1).into(), other)
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: &Number, other: &Self) -> Self {
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        combine(&Number::ONE, &self.terms, factor, &other.terms, &mut terms, |_| {});
        Self { terms, constant: &self.constant + &(factor * &other.constant) }
    }

    /// With `value` in place of `column`.
    pub fn substitute(&mut self, column: Column, value: &Self) {
        if let Ok(at) = self.terms.binary_search_by_key(&column, |it| it.0) {
            let (_, factor) = self.terms.remove(at);
            *self = self.plus(&factor, value);
        }
    }

    /// The greatest number of which every coefficient is a whole multiple.
    pub fn content(&self) -> Number {
        self.terms.iter().fold(Number::ZERO, |content, it| content.gcd(&it.1))
    }

    pub fn evaluate<'a>(&self, value: impl Fn(Column) -> &'a Number) -> Number {
        self.terms
            .iter()
            .fold(self.constant.clone(), |sum, (column, it)| &sum + &(it * value(*column)))
    }
}

/// Appends `a * left + b * right` to `sum`, and reports each column that only `right` has.
#[inline]
pub fn combine(
    a: &Number,
    left: &[(Column, Number)],
    b: &Number,
    right: &[(Column, Number)],
    sum: &mut Vec<(Column, Number)>,
    mut on_new: impl FnMut(Column),
) {
    let (mut i, mut j) = (0, 0);
    while i < left.len() || j < right.len() {
        let column = |terms: &[(Column, Number)], at| {
            terms.get(at).map_or(Column(u32::MAX), |it: &(Column, Number)| it.0)
        };
        let (own, other) = (column(left, i), column(right, j));
        let coefficient = match own.cmp(&other) {
            Ordering::Less => a * &left[i].1,
            Ordering::Equal => Number::sum_of_products([a, &left[i].1, b, &right[j].1]),
            Ordering::Greater => {
                on_new(other);
                b * &right[j].1
            }
        };
        if !coefficient.is_zero() {
            sum.push((own.min(other), coefficient));
        }
        (i, j) = (i + usize::from(own <= other), j + usize::from(other <= own));
    }
}

/// `real + delta * δ`, for a positive `δ` that is small enough. It makes strict bounds weak.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Delta {
    pub real: Number,
    pub delta: Number,
}

impl From<Number> for Delta {
    fn from(real: Number) -> Self {
        Self { real, delta: Number::ZERO }
    }
}

impl Delta {
    /// Adds `factor * other`.
    #[inline]
    pub fn add(&mut self, factor: &Number, other: &Self) {
        self.real = &self.real + &(factor * &other.real);
        if !other.delta.is_zero() {
            self.delta = &self.delta + &(factor * &other.delta);
        }
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self { real: &self.real - &other.real, delta: &self.delta - &other.delta }
    }

    pub fn over(&self, divisor: &Number) -> Self {
        Self {
            real: &self.real / divisor,
            delta: if self.delta.is_zero() { Number::ZERO } else { &self.delta / divisor },
        }
    }

    pub fn is_integer(&self) -> bool {
        self.delta.is_zero() && self.real.is_integer()
    }

    pub fn floor(&self) -> Number {
        if self.real.is_integer() && self.delta.is_negative() {
            &self.real - &Number::ONE
        } else {
            self.real.floor()
        }
    }
}
