//! How far a problem is one of unit equations, which completion and the model finder decide best.

use crate::logic::{Atom, Formula, Problem};

/// For the engines that suit a problem whose premises are all unit equations.
pub const SUITABILITY: f32 = 8.0;

/// The share of the premises that are unit equations.
pub fn share(problem: &Problem) -> f32 {
    let is_equation = |formula: &Formula| {
        formula.as_clause().is_some_and(|it| matches!(it[..], [(_, Atom::Equality(_))]))
    };
    let premises = || problem.formulas.iter().filter(|it| !it.role.is_to_be_proved());
    premises().filter(|it| is_equation(&it.formula)).count() as f32
        / premises().count().max(1) as f32
}
