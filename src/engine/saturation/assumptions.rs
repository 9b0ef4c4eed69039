//! Sets of components, each stored once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::sat::Lit;

/// A set of components, by their names in the SAT solver. The default is the empty set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Assumptions(u32);

impl Assumptions {
    pub const NONE: Self = Self(0);
}

pub struct Sets {
    /// Each is sorted.
    members: Vec<Arc<[Lit]>>,
    numbers: FxHashMap<Arc<[Lit]>, Assumptions>,
    buffer: Vec<Lit>,
    bytes: usize,
}

impl Default for Sets {
    fn default() -> Self {
        let numbers = FxHashMap::from_iter([(Arc::default(), Assumptions::NONE)]);
        Self { members: vec![Arc::default()], numbers, buffer: Vec::new(), bytes: 0 }
    }
}

impl Sets {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn members(&self, set: Assumptions) -> &[Lit] {
        &self.members[set.0 as usize]
    }

    pub fn with(&mut self, set: Assumptions, more: impl IntoIterator<Item = Lit>) -> Assumptions {
        self.buffer.clear();
        self.buffer.extend(self.members[set.0 as usize].iter().copied().chain(more));
        self.intern()
    }

    #[inline]
    pub fn union(&mut self, left: Assumptions, right: Assumptions) -> Assumptions {
        if right == Assumptions::NONE || left == right {
            return left;
        } else if left == Assumptions::NONE {
            return right;
        }
        self.buffer.clear();
        self.buffer.extend_from_slice(&self.members[left.0 as usize]);
        self.buffer.extend_from_slice(&self.members[right.0 as usize]);
        self.intern()
    }

    fn intern(&mut self) -> Assumptions {
        self.buffer.sort_unstable();
        self.buffer.dedup();
        self.numbers.get(&self.buffer[..]).copied().unwrap_or_else(|| {
            let (set, members) = (Assumptions(self.members.len() as u32), Arc::from(&*self.buffer));
            self.bytes += 112 + size_of_val(&*self.buffer);
            self.members.push(Arc::clone(&members));
            self.numbers.insert(members, set);
            set
        })
    }
}
