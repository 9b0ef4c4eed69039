//! The assignment, in the order in which it was made.
//!
//! A variable has a value exactly when it is on the trail. Levels never fall along the trail, and
//! the other literals of a reason are false and come before the one that it implies.

use super::arena::ClauseRef;
use super::{Lit, Var, bytes_of};

pub const TRUE: i8 = 1;
pub const FALSE: i8 = -1;

/// Why a literal is true: a clause, or one of two constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reason(u32);

impl Reason {
    /// A decision, an assumption, or a unit clause at level 0.
    pub const NONE: Self = Self(u32::MAX);
    /// The theory has not yet been asked to explain.
    pub const THEORY: Self = Self(u32::MAX - 1);

    pub fn clause(self) -> Option<ClauseRef> {
        (self.0 < Self::THEORY.0).then_some(ClauseRef(self.0))
    }
}

impl From<ClauseRef> for Reason {
    fn from(clause: ClauseRef) -> Self {
        Self(clause.0)
    }
}

/// Stale while the variable has no value. At level 0 the reason does not outlive a collection.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub level: u32,
    pub position: u32,
    pub reason: Reason,
}

#[derive(Default)]
pub struct Trail {
    /// For each literal: `TRUE`, `FALSE` or 0.
    pub values: Vec<i8>,
    pub assignments: Vec<Assignment>,
    pub lits: Vec<Lit>,
    /// Where each level above 0 begins. The level of an assumption that held already is empty.
    pub starts: Vec<u32>,
    /// How many literals have had their watches visited.
    pub propagated: usize,
}

impl Trail {
    pub fn grow(&mut self, vars: usize) {
        self.values.resize(2 * vars, 0);
        self.assignments.resize(vars, Assignment { level: 0, position: 0, reason: Reason::NONE });
    }

    pub fn bytes(&self) -> usize {
        let by_var = bytes_of(&self.values) + bytes_of(&self.assignments);
        by_var + bytes_of(&self.lits) + bytes_of(&self.starts)
    }

    pub fn is_true(&self, lit: Lit) -> bool {
        self.values[lit.index()] == TRUE
    }

    pub fn is_false(&self, lit: Lit) -> bool {
        self.values[lit.index()] == FALSE
    }

    pub fn is_assigned(&self, var: Var) -> bool {
        self.values[2 * var.index()] != 0
    }

    /// Whether `lit` is true at level 0.
    pub fn is_unit(&self, lit: Lit) -> bool {
        self.is_true(lit) && self.of(lit).level == 0
    }

    pub fn of(&self, lit: Lit) -> Assignment {
        self.assignments[lit.var().index()]
    }

    pub fn set_reason(&mut self, lit: Lit, clause: ClauseRef) {
        self.assignments[lit.var().index()].reason = clause.into();
    }

    pub fn level(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The literals of this level and of those below.
    pub fn up_to(&self, level: u32) -> &[Lit] {
        self.starts.get(level as usize).map_or(&self.lits, |&end| &self.lits[..end as usize])
    }

    /// The decision that was made on top of this level.
    pub fn decision_after(&self, level: u32) -> Lit {
        self.lits[self.starts[level as usize] as usize]
    }

    pub fn open_level(&mut self) {
        debug_assert_eq!(self.propagated, self.lits.len());
        self.starts.push(self.lits.len() as u32);
    }

    pub fn decide(&mut self, lit: Lit) {
        self.open_level();
        self.assign(lit, Reason::NONE);
    }

    #[inline]
    pub fn assign(&mut self, lit: Lit, reason: Reason) {
        debug_assert!(!self.is_assigned(lit.var()));
        self.values[lit.index()] = TRUE;
        self.values[(!lit).index()] = FALSE;
        let (level, position) = (self.level(), self.lits.len() as u32);
        self.assignments[lit.var().index()] = Assignment { level, position, reason };
        self.lits.push(lit);
    }

    /// Unassigns all that is above `level`, and shows each such literal to `undone`.
    pub fn undo_to(&mut self, level: u32, mut undone: impl FnMut(Lit)) {
        let Some(&start) = self.starts.get(level as usize) else { return };
        for &lit in &self.lits[start as usize..] {
            self.values[lit.index()] = 0;
            self.values[(!lit).index()] = 0;
            undone(lit);
        }
        self.lits.truncate(start as usize);
        self.starts.truncate(level as usize);
        self.propagated = start as usize;
    }
}
