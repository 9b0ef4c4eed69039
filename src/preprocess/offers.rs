//! Adds what other searches have learned to a strategy's clauses.

use fnv::FnvHashSet;

use super::{Logged, Prepared};
use crate::derive::{ClauseId, Copies, Log};
use crate::logic::{Cancel, Cancelled, Clause, Literal};

/// How many lemmas are taken at a time. More of them widen a search by more than they help.
pub const MOST_LEMMAS: usize = 24;
/// A lemma, or a premise that has been of use, counts as next to the goal.
const SINE_LEVEL: u32 = 1;

/// What a search has learned, for others on the same [`Source`](super::Source).
pub struct Offer {
    pub log: Log,
    /// Short consequences of the problem, best first.
    pub lemmas: Vec<Lemma>,
    /// The problem's clauses that have taken part in its conflicts.
    pub premises: FnvHashSet<usize>,
}

pub struct Lemma {
    pub id: ClauseId,
    pub from_goal: bool,
}

impl Prepared {
    /// The same clauses in the same order, followed by the best lemmas that are new to them.
    pub fn with_offers(&self, offers: &[&Offer], cancel: &Cancel) -> Result<Self, Cancelled> {
        let is_of_use = |id| {
            let origin = self.log.origin(id);
            origin.is_some_and(|origin| offers.iter().any(|it| it.premises.contains(&origin)))
        };
        let mut clauses = Vec::new();
        for (index, clause) in self.clause_set.clauses.iter().enumerate() {
            cancel.check()?;
            let (id, level) = (self.ids[index], self.sine_levels[index]);
            let sine_level = if level > SINE_LEVEL && is_of_use(id) { SINE_LEVEL } else { level };
            clauses.push(Logged { clause: clause.clone(), id, sine_level });
        }

        let mut log = Log::after(&self.log);
        let mut copies: Vec<_> = offers.iter().map(|_| Copies::default()).collect();
        for (offer, lemma, literals) in self.best_lemmas(offers) {
            let id = log.import(&offers[offer].log, lemma.id, &mut copies[offer]);
            let clause = Clause { literals, from_goal: lemma.from_goal };
            clauses.push(Logged { clause, id, sine_level: SINE_LEVEL });
        }
        let extended = Self::of_clauses(&self.source, self.recipe, clauses, log);
        let (faithfulness, removals) = (self.faithfulness, self.removals.clone());
        Ok(Self { has_lemmas: true, faithfulness, removals, ..extended })
    }

    /// The offers take turns. A lemma may not bring back what preprocessing has removed.
    fn best_lemmas<'a>(&self, offers: &[&'a Offer]) -> Vec<(usize, &'a Lemma, Vec<Literal>)> {
        let (own, can_rewrite) = (&self.clause_set, self.clause_set.can_rewrite());
        let mut occurs = vec![false; own.signature.symbols().len()];
        own.literals().for_each(|it| it.atom.for_each_symbol(&mut |it| occurs[it.index()] = true));
        let fits = |Literal { positive, atom }: &Literal| {
            let mut fits = can_rewrite || !positive || atom.predicate().is_some();
            atom.for_each_symbol(&mut |it| fits &= occurs.get(it.index()) == Some(&true));
            fits
        };
        let mut known: FnvHashSet<_> = own
            .clauses
            .iter()
            .filter(|it| it.literals.len() <= 2)
            .map(|it| it.literals.clone())
            .collect();
        let mut best = Vec::new();
        for (index, offer) in offers.iter().enumerate() {
            let spelled =
                offer.lemmas.iter().filter_map(|it| Some((index, it, offer.log.spell(it.id)?)));
            let new = spelled.filter(|it| it.2.iter().all(fits) && known.insert(it.2.clone()));
            best.extend(new.enumerate());
        }
        best.sort_by_key(|it| it.0);
        best.into_iter().take(MOST_LEMMAS).map(|it| it.1).collect()
    }
}
