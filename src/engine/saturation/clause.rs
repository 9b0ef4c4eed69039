//! Literals and clauses, and the ordering of literals.

use super::assumptions::Assumptions;
use super::history::StepId;
use super::terms::{Order, Term, Terms};

/// So that a byte can name a literal, with one value to spare.
pub const MAX_LITERALS: usize = 255;

/// An equation, or an atom on the left of [`Term::TRUE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub left: Term,
    pub right: Term,
    pub positive: bool,
    /// Whether the left side is known to be the greater.
    pub is_oriented: bool,
}

impl Literal {
    pub fn new(left: Term, right: Term, positive: bool) -> Self {
        Self { left, right, positive, is_oriented: false }
    }

    pub fn is_equation(self) -> bool {
        self.right != Term::TRUE
    }

    pub fn sides(self, is_flipped: bool) -> [Term; 2] {
        if is_flipped { [self.right, self.left] } else { [self.left, self.right] }
    }

    /// The values of `is_flipped` for which the first side may be the greater.
    pub fn directions(self) -> impl Iterator<Item = bool> {
        [false, true].into_iter().take(if self.is_oriented { 1 } else { 2 })
    }

    pub fn has_atom_of(self, other: Self) -> bool {
        self.sides(false) == other.sides(false) || self.sides(true) == other.sides(false)
    }

    pub fn map(self, mut image: impl FnMut(Term) -> Term) -> Self {
        let left = image(self.left);
        Self {
            left,
            right: if self.is_equation() { image(self.right) } else { self.right },
            ..self
        }
    }

    pub fn size(self, terms: &Terms) -> u32 {
        terms.size(self.left) + terms.size(self.right)
    }

    pub fn is_ground(self, terms: &Terms) -> bool {
        terms.variables(self.left) | terms.variables(self.right) == 0
    }

    pub fn for_each_variable(self, terms: &Terms, mut visit: impl FnMut(Term)) {
        terms.for_each_variable(self.left, &mut visit);
        terms.for_each_variable(self.right, &mut visit);
    }

    pub fn oriented(self, terms: &Terms, order: Order) -> Self {
        if !self.is_equation() || order.is_greater(terms, self.left, self.right) {
            return Self { is_oriented: true, ..self };
        }
        let is_oriented = order.is_greater(terms, self.right, self.left);
        let is_smaller = terms.size(self.left) < terms.size(self.right);
        let [left, right] = self.sides(is_oriented || is_smaller);
        Self { left, right, is_oriented, ..self }
    }

    /// Atoms are above equations. Those compare as multisets, `{s,t}` or if negative `{s,s,t,t}`.
    pub fn is_greater(self, other: Self, terms: &Terms, order: Order) -> bool {
        let is_greater = |s, t| order.is_greater(terms, s, t);
        if self.has_atom_of(other) {
            return !self.positive && other.positive;
        } else if !self.is_equation() || !other.is_equation() {
            return !self.is_equation()
                && (other.is_equation() || is_greater(self.left, other.left));
        }
        for [shared, own] in [self.sides(false), self.sides(true)] {
            for [same, theirs] in [other.sides(false), other.sides(true)] {
                if shared == same {
                    return match (self.positive, other.positive) {
                        (false, true) => is_greater(own, theirs) || is_greater(shared, theirs),
                        (true, false) => is_greater(own, theirs) && is_greater(own, shared),
                        _ => is_greater(own, theirs),
                    };
                }
            }
        }
        let is_below = |it| is_greater(self.left, it) || is_greater(self.right, it);
        is_below(other.left) && is_below(other.right)
    }
}

pub fn size(literals: &[Literal], terms: &Terms) -> u32 {
    literals.iter().map(|it| it.size(terms)).sum()
}

/// Where a clause comes from, as far as clause selection cares.
#[derive(Clone, Copy, Default)]
pub struct Lineage {
    /// The most generating inferences between it and an input clause, which starts at its level.
    pub depth: u16,
    /// The least SInE level among its ancestors. That of the goal is 0.
    pub level: u8,
    pub parentage: Parentage,
}

#[derive(Clone, Copy, Default)]
pub enum Parentage {
    #[default]
    Definition,
    /// By its index among the prepared clauses.
    Input(u32),
    Derived([ClauseId; 2]),
}

impl Lineage {
    pub fn child(self, other: Self, parents: [ClauseId; 2]) -> Self {
        let depth = self.depth.max(other.depth).saturating_add(1);
        Self { depth, level: self.level.min(other.level), parentage: Parentage::Derived(parents) }
    }

    pub fn is_derived(self) -> bool {
        matches!(self.parentage, Parentage::Derived(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClauseId(pub u32);

impl ClauseId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Default)]
pub struct Clause {
    pub literals: Vec<Literal>,
    /// The components that it holds under.
    pub assumptions: Assumptions,
    pub lineage: Lineage,
    /// Meaningless in a conclusion that is only being weighed.
    pub step: StepId,
    /// Whether several literals are eligible for being maximal, which an instance may undo.
    pub has_rivals: bool,
}

impl Clause {
    pub fn as_unit_equation(&self) -> Option<Literal> {
        let [only] = self.literals[..] else { return None };
        (only.positive && only.is_equation()).then_some(only)
    }
}
