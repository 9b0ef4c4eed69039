//! A rule together with its choices, in eight bytes.

use super::branch::Assumption;
use super::matrix::{ClauseId, LiteralId};
use super::terms::Position;

/// The rules of lazy paramodulation, and their strict shortcuts. `docs/tableaux.md` states them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Start,
    Reflexivity,
    Reduction,
    ExtendStrict,
    ExtendLazy,
    RewriteGoal,
    RewritePath,
    InStrict,
    InLazy,
    InVariable,
    OutStrict,
    OutLazy,
}

impl Rule {
    /// In the order of their discriminants.
    const ALL: [Self; 12] = [
        Self::Start,
        Self::Reflexivity,
        Self::Reduction,
        Self::ExtendStrict,
        Self::ExtendLazy,
        Self::RewriteGoal,
        Self::RewritePath,
        Self::InStrict,
        Self::InLazy,
        Self::InVariable,
        Self::OutStrict,
        Self::OutLazy,
    ];

    /// Whether it connects the goal to a literal of an input clause.
    pub fn has_mate(self) -> bool {
        use Rule::*;
        !matches!(self, Start | Reflexivity | Reduction | RewriteGoal | RewritePath)
    }

    /// Whether the regularity conditions bind the goal that this rule is applied to.
    pub fn demands_regularity(self) -> bool {
        !matches!(self, Self::Start | Self::Reflexivity | Self::Reduction)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action {
    /// The start clause, the mate or the assumption, as the rule requires.
    source: u32,
    /// From the lowest bit: the rule, the side of the equation that is matched, the target.
    details: u32,
}

const SIDE_SHIFT: u32 = 4;
const POSITION_SHIFT: u32 = 5;

impl Action {
    pub const REFLEXIVITY: Self = Self::new(Rule::Reflexivity, 0);

    pub(super) const fn new(rule: Rule, source: u32) -> Self {
        Self { source, details: rule as u32 }
    }

    /// The same action, matching the given side of its equation against the term at `position`.
    pub(super) fn rewriting(self, side: usize, position: Position) -> Self {
        assert!(position < 1 << (32 - POSITION_SHIFT), "a literal has over 2^27 subterms");
        let place = (side as u32) << SIDE_SHIFT | position << POSITION_SHIFT;
        Self { details: self.details | place, ..self }
    }

    pub fn rule(self) -> Rule {
        Rule::ALL[(self.details % (1 << SIDE_SHIFT)) as usize]
    }

    pub fn clause(self) -> ClauseId {
        ClauseId(self.source)
    }

    pub fn mate(self) -> LiteralId {
        LiteralId(self.source)
    }

    pub fn assumption(self) -> Assumption {
        Assumption(self.source)
    }

    pub fn side(self) -> usize {
        (self.details >> SIDE_SHIFT & 1) as usize
    }

    pub fn position(self) -> Position {
        self.details >> POSITION_SHIFT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_have_the_names_that_the_manual_gives_them() {
        let lines = include_str!("../../../../docs/tableaux.md").lines();
        let table = lines.skip_while(|line| !line.starts_with("| Rule |"));
        let rows = table.skip(2).map_while(|line| line.split('|').nth(1));
        assert_eq!(Vec::from_iter(rows.map(str::trim)), Rule::ALL.map(|it| format!("{it:?}")));
    }
}
