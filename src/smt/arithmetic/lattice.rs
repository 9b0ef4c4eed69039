//! The integer solutions of some equations, by unimodular changes of the unknowns, as for a Hermite
//! normal form.

use rustc_hash::FxHashMap;

use super::linear::{Column, Linear};
use crate::logic::Number;

/// The new unknowns are numbered like the old. Each is an integer just if all the old ones are.
pub struct Lattice {
    /// Forms in the new unknowns that no equation has determined yet.
    pub forms: Vec<Linear>,
    /// For each new unknown, the forms that may have it.
    occurrences: FxHashMap<Column, Vec<usize>>,
    /// The new unknowns that differ from the old, in the old.
    definitions: FxHashMap<Column, Linear>,
    pub ticks: u64,
}

impl Lattice {
    pub fn new(forms: Vec<Linear>) -> Self {
        let (mut occurrences, mut ticks) = (FxHashMap::<_, Vec<_>>::default(), 0);
        for (index, form) in forms.iter().enumerate() {
            form.terms.iter().for_each(|it| occurrences.entry(it.0).or_default().push(index));
            ticks += 8 + 2 * form.terms.len() as u64;
        }
        Self { forms, occurrences, definitions: FxHashMap::default(), ticks }
    }

    pub fn definition(&self, unknown: Column) -> Linear {
        self.definitions.get(&unknown).cloned().unwrap_or_else(|| unknown.into())
    }

    /// Takes the value of this form to be fixed. Returns the new unknown that this determines,
    /// unless earlier equations imply it.
    pub fn fix(&mut self, form: usize) -> Option<Linear> {
        loop {
            let terms = &self.forms[form].terms;
            let cost = |it: &&(Column, Number)| (it.1.abs(), self.occurrences[&it.0].len());
            let (pivot, least) = terms.iter().min_by_key(cost)?.clone();
            if terms.len() == 1 {
                self.subtract(pivot, &pivot.into());
                return Some(self.definition(pivot));
            }
            // Euclid's step: the pivot takes in as much of each other unknown as it can.
            let quotients = terms
                .iter()
                .filter(|it| it.0 != pivot)
                .map(|(other, it)| (*other, (it / &least).round()));
            let quotients = Linear { terms: quotients.collect(), constant: Number::ZERO };
            let take_in = |sum: Linear, (other, it): &(Column, Number)| {
                sum.plus(it, &self.definition(*other))
            };
            let definition = quotients.terms.iter().fold(self.definition(pivot), take_in);
            self.ticks += (definition.terms.len() * quotients.terms.len()) as u64;
            self.definitions.insert(pivot, definition);
            self.subtract(pivot, &quotients);
        }
    }

    /// Takes `change` from each form, as often as that has `pivot`.
    fn subtract(&mut self, pivot: Column, change: &Linear) {
        let mut users = self.occurrences[&pivot].clone();
        users.sort_unstable();
        users.dedup();
        for &user in &users {
            let form = &mut self.forms[user];
            let Some(factor) = form.coefficient(pivot).map(|it| -it) else { continue };
            let new = change.terms.iter().filter(|it| form.coefficient(it.0).is_none());
            new.for_each(|it| self.occurrences.entry(it.0).or_default().push(user));
            *form = form.plus(&factor, change);
            self.ticks += 8 + 2 * form.terms.len() as u64 * (1 + 8 * factor.words() as u64);
        }
        self.occurrences.insert(pivot, users);
    }
}
