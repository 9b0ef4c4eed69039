//! What the queues of the passive set order clauses by.

use super::clause::{self, Clause};
use super::options::Saturate;
use super::terms::{Term, Terms};

/// Repeats are sought among so many subterms of a clause.
const MAX_SEEN: usize = 64;

/// What is known of a simplified conclusion.
pub struct Features {
    pub size: u32,
    /// Like the size, but less for symbols near the goal.
    pub cost: u32,
    pub literals: u32,
    pub depth: u32,
    pub level: u32,
    pub rating: Rating,
}

/// What the [guide](super::guide) says of it, if there is one.
#[derive(Clone, Copy, Default)]
pub struct Rating {
    /// The lower, the better.
    pub place: u32,
    /// Whether a known proof used all the inputs that it descends from.
    pub is_favoured: bool,
}

impl Features {
    pub fn new(clause: &Clause, terms: &Terms, options: &Saturate, rating: Rating) -> Self {
        let (depth, level) = (u32::from(clause.lineage.depth), clause.lineage.level.into());
        let mut cost = u32::from(options.depth) * depth;
        let mut seen = Vec::new();
        for literal in &clause.literals {
            let cost_of = |side| {
                if options.shared { shared_cost(side, terms, &mut seen) } else { terms.cost(side) }
            };
            let [left, right] = literal.sides(false).map(cost_of);
            let is_guard = || {
                let is_plain = |&it: &Term| it.is_variable() || terms[it].variables == 0;
                let arguments = terms.arguments(literal.left);
                arguments.iter().all(is_plain) && terms[literal.left].variables != 0
            };
            let tenths = if clause.literals.len() > 1 && literal.is_ground(terms) {
                options.ground
            } else if !literal.positive && !literal.is_equation() && is_guard() {
                options.guard
            } else {
                10
            };
            let own = left + right + left.max(right) * u32::from(options.skew) / 10;
            cost += own * u32::from(tenths) / 10;
        }
        let (size, literals) =
            (clause::size(&clause.literals, terms), clause.literals.len() as u32);
        Self { size, cost, literals, depth, level, rating }
    }
}

/// As in Twee, a compound term that has been seen costs what a variable does.
fn shared_cost(term: Term, terms: &Terms, seen: &mut Vec<Term>) -> u32 {
    if term.is_variable() || terms[term].arity == 0 || seen.len() >= MAX_SEEN {
        return terms.cost(term);
    } else if seen.contains(&term) {
        return terms.variable_cost;
    }
    terms.tick(2);
    seen.push(term);
    let below: u32 = terms.arguments(term).iter().map(|&it| shared_cost(it, terms, seen)).sum();
    terms.cost(term).min(terms.head(term).cost + below)
}

#[derive(Clone, Copy)]
pub enum Criterion {
    Oldest,
    Shallowest,
    Smallest,
    Cheapest,
    Nearest,
    Shortest,
    Learned,
    Favoured,
}

impl Criterion {
    /// The lower, the sooner. A clause without a score stays out of the queue.
    pub fn score(self, features: &Features) -> Option<u32> {
        let &Features { size, cost, literals, depth, level, rating } = features;
        match self {
            Self::Oldest => Some(0),
            Self::Shallowest => Some(depth.min(0xffff) << 16 | size),
            Self::Smallest => Some(size),
            Self::Cheapest => Some(cost),
            Self::Nearest => (level == 0).then_some(cost),
            Self::Shortest => Some(literals << 24 | cost.min(0xff_ffff)),
            Self::Learned => Some(rating.place),
            Self::Favoured => rating.is_favoured.then_some(cost),
        }
    }
}
