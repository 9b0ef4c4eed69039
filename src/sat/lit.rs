//! Variables and literals.

use std::fmt;
use std::ops::Not;

/// Variables are numbered densely from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

impl Var {
    /// The variable of this number, which must be below 2³¹.
    pub fn new(index: usize) -> Self {
        debug_assert!(index < 1 << 31);
        Self(index as u32)
    }

    /// Its number.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A variable or its negation. The two are neighbours in the order of literals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(pub(super) u32);

impl Lit {
    /// The literal that says that `var` has this value.
    pub fn new(var: Var, is_positive: bool) -> Self {
        Self(var.0 << 1 | u32::from(!is_positive))
    }

    /// Its variable.
    pub fn var(self) -> Var {
        Var(self.0 >> 1)
    }

    /// Whether it is not a negation.
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// A number below twice the count of variables, for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl fmt::Debug for Lit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", if self.is_positive() { "" } else { "~" }, self.var().0)
    }
}
