//! Splitting one search among cores that never talk to each other.
//!
//! All make the top of the tree. Where it grows broad they deal its nodes out, by a hash of the
//! ranks on the way there. Those do not depend on the policy, so every node has an owner.

use crate::engine::Share;

/// The breadth at which nodes are dealt out: in parts so many that chance evens the shares.
const DEALING_BREADTH: u64 = 1 << 24;
/// 2^64 over the golden ratio, as in Knuth's multiplicative hashing. The high bits mix best.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Where a node lies, in terms on which all shares agree.
#[derive(Clone, Copy)]
pub(super) struct Address {
    /// The product of the branching above the node, until the node belongs to one share alone.
    breadth: Option<u64>,
    /// Of the ranks on the way to it.
    hash: u64,
}

impl Share {
    pub(super) fn root(self) -> Address {
        Address { breadth: (self.count > 1).then_some(1), hash: 0 }
    }

    /// Tells by its rank whether this share searches a child of `parent`.
    pub(super) fn holds_children(self, parent: Address, children: usize) -> impl Fn(u32) -> bool {
        let deals = parent.breadth.is_some_and(|it| it * children as u64 >= DEALING_BREADTH);
        move |rank| !deals || (parent.child_hash(rank) >> 32) as usize % self.count == self.index
    }
}

impl Address {
    pub(super) fn child(self, rank: u32, children: usize) -> Self {
        let breadth = self.breadth.map(|it| it * children as u64);
        Self { breadth: breadth.filter(|&it| it < DEALING_BREADTH), hash: self.child_hash(rank) }
    }

    fn child_hash(self, rank: u32) -> u64 {
        (self.hash.rotate_left(32) ^ (u64::from(rank) + 1)).wrapping_mul(MIXER)
    }
}
