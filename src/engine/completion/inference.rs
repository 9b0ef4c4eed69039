//! The inferences between active clauses. Each has a positive unit among its premises.

use super::flat::{self, Flat};
use super::horn::{Active, Horn, MAX_SIZE, MAX_VARIABLES, Use};
use super::simplifier::{Effort, Simplifier};
use super::unifier::Unifier;

/// For writing a conclusion.
const TICKS_A_CELL: u64 = 4;

/// A term of an active clause's first literal, by its first cell. The atom is at 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub clause: u32,
    pub position: u32,
}

/// A conclusion that is yet to be drawn, in far less space than it would take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inference {
    /// The clause itself, to be simplified.
    Revisit(u32),
    /// The first condition, an equation, is met by unifying its sides.
    Reflect(u32),
    /// Resolution, if both places are atoms. Otherwise superposition from a side of an equation.
    Overlap { from: Place, into: Place },
}

impl Inference {
    pub fn draw(
        self,
        clauses: &[Active],
        simplifier: &Simplifier,
        effort: &mut Effort,
    ) -> Option<Horn> {
        effort.ticks += 1;
        let host = match self {
            Self::Revisit(clause) | Self::Reflect(clause) => clause,
            Self::Overlap { into, .. } => into.clause,
        };
        let mut cells = Vec::new();
        let horn = &clauses[host as usize].horn;
        let (mut from_goal, mut partner) = (horn.from_goal, None);
        let first = || flat::at(&horn.cells, 0);
        let (mut unifier, kept) = match self {
            Self::Revisit(_) => (Unifier::default(), &horn.cells[..]),
            Self::Reflect(_) => {
                let [left, right] = flat::sides(first());
                (Unifier::of((left, 0), (right, 0))?, &horn.cells[first().len()..])
            }
            Self::Overlap { from, into } => {
                let unit = &clauses[from.clause as usize].horn;
                let source = (flat::at(&unit.cells, from.position as usize), MAX_VARIABLES);
                let mut unifier =
                    Unifier::of(source, (flat::at(first(), into.position as usize), 0))?;
                (from_goal, partner) = (from_goal || unit.from_goal, Some(from.clause));
                if from.position > 0 {
                    let mut may_lead = |atom, position, shift| {
                        may_lead(atom, position, shift, &mut unifier, simplifier)
                    };
                    if !may_lead(&unit.cells, from.position, MAX_VARIABLES)
                        || !may_lead(first(), into.position, 0)
                    {
                        return None;
                    }
                    let replacement = flat::sides(&unit.cells)[usize::from(from.position == 1)];
                    unifier.write_replacing(
                        first(),
                        into.position as usize,
                        (replacement, MAX_VARIABLES),
                        &mut cells,
                    );
                }
                (unifier, &horn.cells[first().len()..])
            }
        };
        flat::terms(kept).for_each(|atom| unifier.write((atom, 0), &mut cells));
        effort.ticks += TICKS_A_CELL * cells.len() as u64;
        if let Some(uses) = &mut effort.uses {
            for (clause, shift) in [(Some(host), 0), (partner, MAX_VARIABLES)] {
                uses.extend(clause.map(|it| it as usize).map(|clause| {
                    let variables = shift..shift + clauses[clause].sorts.len();
                    Use { clause, values: variables.map(|it| unifier.value(it)).collect() }
                }));
            }
        }
        (cells.len() <= MAX_SIZE && !unifier.is_exhausted()).then_some(Horn {
            cells,
            from_goal,
            ..*horn
        })
    }
}

/// Whether `position` is not in the smaller side of an equation, once that is instantiated.
fn may_lead<'a>(
    atom: &'a Flat,
    position: u32,
    shift: usize,
    unifier: &mut Unifier<'a>,
    simplifier: &Simplifier,
) -> bool {
    let Some([left, right]) = simplifier.sides(atom) else { return true };
    let (own, other) = if position as usize <= left.len() { (left, right) } else { (right, left) };
    simplifier.order.is_greater(own, other) || {
        let mut cells = Vec::with_capacity(2 * atom.len());
        [own, other].into_iter().for_each(|side| unifier.write((side, shift), &mut cells));
        let (own, other) = cells.split_at(cells[0].size());
        own != other && !simplifier.order.is_greater(other, own)
    }
}
