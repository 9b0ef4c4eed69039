//! Which instances matching prefers. The figures come from a regression over about 10,000 runs
//! with random settings, on training problems.

use fastrand::Rng;

use super::pattern::{Clause, Literal};
use crate::engine::Parameter;
use crate::term::Head;

/// How far a term or an atom lies from the goal, by the instances that led to it.
pub type Distance = u32;

/// The distance for each level of the tableau, and that of the term for an unbound variable.
pub const LEVEL: Distance = 16;
/// The distance of the atoms that only the laws of equality mention.
pub const EQUALITY_ATOM: Distance = 8;
/// The cost of a variable that nothing matches, and how many of the oldest terms it may take.
pub const GUESS: Distance = 32;
pub const GUESSES: usize = 4;
/// The cost of a number that nothing matches, and of solving a polynomial for one.
pub const PROJECTION: Distance = 12;
pub const WISH: Distance = 4;
/// The cost of each open literal after the first.
pub const SPLIT: Distance = 4;
/// Divides the cost of an instance of a goal clause.
const GOAL_DISCOUNT: Distance = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// The cost of each term that an instance brings in.
    pub novelty: u8,
    /// A clause's handicap for each SInE level between it and the goal.
    pub relevance: u8,
    /// Its handicap for each doubling of its instances, so that no clause floods the rest.
    pub fairness: u8,
}

impl Ranking {
    /// With a new one for each round, unlike strategies share one solver's instances.
    pub fn random(rng: &mut Rng) -> Self {
        let mut any = |values: [u8; 4]| values[rng.usize(..4)];
        Self {
            novelty: any([1, 2, 4, 8]),
            relevance: any([0, 3, 8, 16]),
            fairness: any([4, 8, 8, 16]),
        }
    }

    pub fn handicap(self, sine_level: u32, instances: u32) -> Distance {
        sine_level * Distance::from(self.relevance)
            + (instances + 1).ilog2() * Distance::from(self.fairness)
    }
}

impl Parameter for Option<Ranking> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let costs: Option<Vec<u8>> = text.split(':').map(|it| it.parse().ok()).collect();
        *self = match costs.as_deref() {
            Some(&[novelty, relevance, fairness]) => Some(Ranking { novelty, relevance, fairness }),
            _ if text == "varied" => None,
            _ => return Err("varied, or NOVELTY:RELEVANCE:FAIRNESS, each up to 255".into()),
        };
        Ok(())
    }

    fn show(&self) -> String {
        self.map_or("varied".into(), |it| {
            format!("{}:{}:{}", it.novelty, it.relevance, it.fairness)
        })
    }
}

/// The cost of a literal that the model leaves open. An equation may merge terms, whereas an open
/// condition makes the instance speculative.
pub fn open_cost(literal: &Literal) -> Distance {
    match (literal.positive, literal.atom.head == Head::EQUALITY) {
        (_, false) if literal.atom.arithmetic.is_some() => 6,
        (true, true) => 3,
        (false, true) => 8,
        (true, false) => 12,
        (false, false) => 16,
    }
}

/// A ground axiom matches nothing, but is not the goal either.
pub fn least_base(clause: &Clause) -> Distance {
    if clause.sorts.is_empty() && !clause.from_goal { LEVEL } else { 0 }
}

/// Of an instance, from the greatest distance of what it matched and from its own cost. The past
/// counts half, so that long chains of cheap steps stay within reach.
pub fn distance(clause: &Clause, base: Distance, cost: Distance) -> Distance {
    base / 2 + if clause.from_goal { cost / GOAL_DISCOUNT } else { cost }
}
