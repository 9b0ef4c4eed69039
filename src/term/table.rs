//! Hash-consing: one number for each head with its arguments.

use hashbrown::HashTable;

/// A term or an atom. It is greater than its arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(u32);

impl TermId {
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a table applies to arguments.
pub trait Key: Copy + Eq {
    fn code(self) -> u32;

    /// Whether its two arguments may be swapped. They are kept as they were first met.
    fn is_symmetric(self) -> bool {
        false
    }
}

impl Key for u32 {
    fn code(self) -> u32 {
        self
    }
}

/// Numbers its entries from 0, in the order of their arrival.
#[derive(Clone)]
pub struct Table<K> {
    entries: Vec<Entry<K>>,
    arguments: Vec<TermId>,
    /// Each entry's number with its hash, so that growing the table reads no entries.
    numbers: HashTable<(u32, u32)>,
}

#[derive(Clone, Copy)]
struct Entry<K> {
    key: K,
    first_argument: u32,
    arity: u32,
}

pub fn hash(key: impl Key, arguments: impl IntoIterator<Item = TermId>) -> u32 {
    let mix = |state: u64, term: TermId| spread(term.0 ^ (state >> 32) as u32);
    (arguments.into_iter().fold(spread(key.code()), mix) >> 32) as u32
}

/// Fibonacci hashing.
pub fn spread(hash: u32) -> u64 {
    (u64::from(hash) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<K> Default for Table<K> {
    fn default() -> Self {
        Self { entries: Vec::new(), arguments: Vec::new(), numbers: HashTable::new() }
    }
}

impl<K: Key> Table<K> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Entry<K>>() * self.entries.capacity()
            + size_of::<TermId>() * self.arguments.capacity()
            + self.numbers.allocation_size()
    }

    pub fn key(&self, entry: usize) -> K {
        self.entries[entry].key
    }

    pub fn arguments(&self, entry: usize) -> &[TermId] {
        let Entry { first_argument, arity, .. } = self.entries[entry];
        &self.arguments[first_argument as usize..][..arity as usize]
    }

    #[inline]
    pub fn find(&self, key: K, arguments: &[TermId]) -> Option<usize> {
        self.find_or_hash(key, arguments).ok()
    }

    #[inline]
    fn find_or_hash(&self, key: K, arguments: &[TermId]) -> Result<usize, u32> {
        let hash = match *arguments {
            [left, right] if key.is_symmetric() => hash(key, [left.min(right), left.max(right)]),
            _ => hash(key, arguments.iter().copied()),
        };
        let is_same = |&(entry, other_hash): &(u32, u32)| {
            let stored = || self.arguments(entry as usize).iter();
            other_hash == hash
                && self.key(entry as usize) == key
                && (stored().eq(arguments) || key.is_symmetric() && stored().rev().eq(arguments))
        };
        self.numbers.find(spread(hash), is_same).map(|found| found.0 as usize).ok_or(hash)
    }

    #[inline]
    pub fn add(&mut self, key: K, arguments: &[TermId]) -> usize {
        self.find_or_hash(key, arguments).unwrap_or_else(|hash| {
            let entry = self.entries.len();
            let (first_argument, arity) = (self.arguments.len() as u32, arguments.len() as u32);
            self.entries.push(Entry { key, first_argument, arity });
            self.arguments.extend_from_slice(arguments);
            self.numbers.insert_unique(spread(hash), (entry as u32, hash), |it| spread(it.1));
            entry
        })
    }
}
