//! An index that finds the terms that may unify with a query, or be instances of it.
//!
//! After Schulz, it samples each term's symbols at some positions. Here the samples are packed into
//! a few words, and those of the terms with one head are scanned in a row.

use rustc_hash::FxHashMap;

use super::{Term, Terms};

const SAMPLES: usize = 32;

/// Four bits a sample. An application shares out its samples among its arguments, so two terms
/// sample the same positions for as far down as they agree.
#[derive(Clone, Copy, Default)]
struct Fingerprint {
    symbols: u128,
    /// Zero at a variable, and below one.
    known: u128,
}

impl Fingerprint {
    fn new(terms: &Terms, term: Term) -> Self {
        let mut fingerprint = Self::default();
        if !term.is_variable() {
            fingerprint.sample_arguments(terms, term, 0, SAMPLES);
        }
        fingerprint
    }

    fn sample_arguments(&mut self, terms: &Terms, term: Term, mut first: usize, mut count: usize) {
        terms.tick(3);
        let arguments = terms.arguments(term);
        for (place, &argument) in arguments.iter().enumerate() {
            let share = count.div_ceil(arguments.len() - place);
            if share > 0 && !argument.is_variable() {
                // A symbol with no arguments to sample spends a second sample on itself.
                let is_leaf = share > 1 && terms[argument].arity == 0;
                let mask = if is_leaf { 0xff } else { 0xf };
                self.symbols |= u128::from(terms[argument].head & mask) << (4 * first);
                self.known |= u128::from(mask) << (4 * first);
                self.sample_arguments(terms, argument, first + 1, share - 1);
            }
            (first, count) = (first + share, count - share);
        }
    }

    fn may_unify(&self, other: &Self) -> bool {
        (self.symbols ^ other.symbols) & self.known & other.known == 0
    }

    fn may_match(&self, instance: &Self) -> bool {
        (self.symbols ^ instance.symbols | !instance.known) & self.known == 0
    }
}

pub struct Fingerprints<T> {
    /// The first is for variables, and then there is one for each head.
    buckets: Vec<Bucket<T>>,
    /// Where each term is in its bucket.
    places: FxHashMap<Term, u32>,
    items: usize,
}

struct Bucket<T> {
    fingerprints: Vec<Fingerprint>,
    entries: Vec<(Term, Vec<T>)>,
}

impl<T> Default for Fingerprints<T> {
    fn default() -> Self {
        Self { buckets: Vec::new(), places: FxHashMap::default(), items: 0 }
    }
}

fn bucket_of(terms: &Terms, term: Term) -> usize {
    if term.is_variable() { 0 } else { 1 + terms[term].head as usize }
}

impl<T> Fingerprints<T> {
    pub fn bytes(&self) -> usize {
        160 * self.places.len() + 2 * size_of::<T>() * self.items
    }

    pub fn insert(&mut self, terms: &Terms, term: Term, item: T) {
        terms.tick(12);
        let (index, empty) =
            (bucket_of(terms, term), || Bucket { fingerprints: Vec::new(), entries: Vec::new() });
        self.buckets.resize_with(self.buckets.len().max(index + 1), empty);
        let Bucket { fingerprints, entries } = &mut self.buckets[index];
        let place = *self.places.entry(term).or_insert_with(|| {
            fingerprints.push(Fingerprint::new(terms, term));
            entries.push((term, Vec::new()));
            entries.len() as u32 - 1
        });
        entries[place as usize].1.push(item);
        self.items += 1;
    }

    pub fn retain(&mut self, terms: &Terms, keep: impl Fn(&T) -> bool) {
        terms.tick(self.items + 8 * self.places.len() + self.buckets.len());
        self.places.clear();
        self.items = 0;
        for Bucket { fingerprints, entries } in &mut self.buckets {
            entries.iter_mut().for_each(|(_, items)| items.retain(&keep));
            let mut is_kept = entries.iter().map(|(_, items)| !items.is_empty());
            fingerprints.retain(|_| is_kept.next() == Some(true));
            entries.retain(|(_, items)| !items.is_empty());
            self.places.extend(entries.iter().map(|it| it.0).zip(0..));
            self.items += entries.iter().map(|it| it.1.len()).sum::<usize>();
        }
    }

    /// Visits at least the terms that unify with `query`, each with its items.
    pub fn unifiable(&self, terms: &Terms, query: Term, mut visit: impl FnMut(Term, &[T])) {
        let own = Fingerprint::new(terms, query);
        let mut scan = |bucket: &Bucket<T>| bucket.scan(terms, |it| own.may_unify(it), &mut visit);
        match bucket_of(terms, query) {
            0 => self.buckets.iter().for_each(scan),
            index => [0, index].iter().filter_map(|&it| self.buckets.get(it)).for_each(&mut scan),
        }
    }

    /// Visits at least the instances of an application, each with its items.
    pub fn instances(&self, terms: &Terms, query: Term, mut visit: impl FnMut(Term, &[T])) {
        let own = Fingerprint::new(terms, query);
        if let Some(bucket) = self.buckets.get(bucket_of(terms, query)) {
            bucket.scan(terms, |it| own.may_match(it), &mut visit);
        }
    }
}

impl<T> Bucket<T> {
    fn scan(
        &self,
        terms: &Terms,
        fits: impl Fn(&Fingerprint) -> bool,
        visit: &mut impl FnMut(Term, &[T]),
    ) {
        terms.tick(1 + self.fingerprints.len() / 4);
        for (fingerprint, (term, items)) in self.fingerprints.iter().zip(&self.entries) {
            if fits(fingerprint) {
                terms.tick(2);
                visit(*term, items);
            }
        }
    }
}
