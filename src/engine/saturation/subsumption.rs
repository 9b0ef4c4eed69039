//! Subsumption and subsumption resolution between two clauses.

use super::clause::Literal;
use super::terms::{Matcher, Term, Terms};

/// The problem is NP-complete, so a test ends after this many attempts to match a literal.
const MAX_ATTEMPTS: u32 = 1_000;

/// What a clause has that all its instances have too, hashed into bits.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// Each symbol with its parent and its place there, and near the top with its whole path.
    symbols: [u64; 2],
    /// Each predicate with its sign.
    signs: u32,
    literals: u16,
    size: u16,
}

fn mix(state: u32, word: u32) -> u32 {
    (state.rotate_left(13) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9)
}

impl Summary {
    pub fn new(literals: &[Literal], terms: &Terms) -> Self {
        let mut summary = Self { literals: literals.len() as u16, ..Self::default() };
        for &literal in literals {
            let predicate = if literal.is_equation() { 0 } else { 1 + terms[literal.left].head };
            summary.signs |= 1 << (mix(predicate, literal.positive.into()) >> 27);
            summary.size = summary.size.saturating_add(literal.size(terms) as u16);
            let sides = literal.sides(false).into_iter().filter(|&it| it != Term::TRUE);
            sides.for_each(|side| summary.add(terms, side, 0, 0));
        }
        summary
    }

    fn add(&mut self, terms: &Terms, term: Term, path: u32, depth: u32) {
        if term.is_variable() {
            return;
        }
        terms.tick(2);
        let (head, path) = (terms[term].head, mix(path, terms[term].head));
        self.symbols[(path >> 31) as usize] |= 1 << (path >> 25 & 63);
        let path = if depth < 3 { path } else { mix(0, head) };
        for (&argument, place) in terms.arguments(term).iter().zip(0..) {
            self.add(terms, argument, mix(path, place), depth + 1);
        }
    }

    /// Whether its clause may subsume the other's, with at most one sign turned.
    #[inline]
    pub fn may_simplify(&self, other: &Self) -> bool {
        let signs = self.signs & !other.signs;
        (self.symbols[0] & !other.symbols[0]) | (self.symbols[1] & !other.symbols[1]) == 0
            && signs & signs.wrapping_sub(1) == 0
            && self.literals <= other.literals
            && self.size <= other.size
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Subsumes,
    /// This literal can go.
    Resolves(usize),
}

/// What `general` does to `special`. The matcher is left with the substitution.
pub fn effect(
    general: &[Literal],
    special: &[Literal],
    terms: &Terms,
    matcher: &mut Matcher,
) -> Option<Effect> {
    matcher.undo_to(0);
    let mut search = Search { terms, matcher, special, taken: [0; 4], attempts: 0 };
    // Backtracking is slow to notice a late literal that has no partner.
    if general.len() > 2 && !search.has_partners(general) {
        return None;
    }
    search.assign(general, Effect::Subsumes)
}

struct Search<'a> {
    terms: &'a Terms,
    matcher: &'a mut Matcher,
    special: &'a [Literal],
    /// A bit for each literal of `special`. If one could serve twice, a clause would subsume its
    /// own factors.
    taken: [u64; 4],
    attempts: u32,
}

impl Search<'_> {
    fn matches(&mut self, pattern: Literal, [left, right]: [Term; 2]) -> bool {
        self.matcher.extend(self.terms, pattern.left, left)
            && (right == Term::TRUE || self.matcher.extend(self.terms, pattern.right, right))
    }

    /// How many ways round the two may match.
    #[inline]
    fn ways(&self, pattern: Literal, instance: Literal) -> usize {
        match (pattern.is_equation(), instance.is_equation()) {
            (true, true) => 2,
            (false, false) => {
                (self.terms[pattern.left].head == self.terms[instance.left].head).into()
            }
            _ => 0,
        }
    }

    /// Whether each literal by itself matches some other, and all but one do so with its sign.
    fn has_partners(&mut self, general: &[Literal]) -> bool {
        let (special, mut may_turn) = (self.special, true);
        let mut has_partner = |pattern: Literal, positive: bool| {
            self.terms.tick(special.len() / 2);
            special.iter().filter(|it| it.positive == positive).any(|&instance| {
                (0..self.ways(pattern, instance)).any(|way| {
                    let is_match = self.matches(pattern, instance.sides(way == 1));
                    self.matcher.undo_to(0);
                    is_match
                })
            })
        };
        general.iter().all(|&it| {
            has_partner(it, it.positive)
                || std::mem::take(&mut may_turn) && has_partner(it, !it.positive)
        })
    }

    fn assign(&mut self, general: &[Literal], so_far: Effect) -> Option<Effect> {
        let Some((&pattern, rest)) = general.split_first() else { return Some(so_far) };
        let mark = self.matcher.mark();
        self.terms.tick(2 + self.special.len() / 2);
        for (place, &instance) in self.special.iter().enumerate() {
            let (word, bit) = (place / 64, 1 << (place % 64));
            let effect = match (pattern.positive == instance.positive, so_far) {
                _ if self.taken[word] & bit != 0 => continue,
                (true, _) => so_far,
                (false, Effect::Subsumes) => Effect::Resolves(place),
                (false, _) => continue,
            };
            for way in 0..self.ways(pattern, instance) {
                self.attempts += 1;
                if self.attempts > MAX_ATTEMPTS {
                    return None;
                } else if self.matches(pattern, instance.sides(way == 1)) {
                    self.taken[word] |= bit;
                    if let Some(effect) = self.assign(rest, effect) {
                        return Some(effect);
                    }
                    self.taken[word] &= !bit;
                }
                self.matcher.undo_to(mark);
            }
        }
        None
    }
}
