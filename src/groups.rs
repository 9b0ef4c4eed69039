//! Many short lists in one block. A block for each would make `malloc` the cost of a large problem.

use std::ops::Index;

#[derive(Default)]
pub struct Groups {
    /// Where each group begins, and then where the last one ends.
    pub bounds: Vec<u32>,
    pub members: Vec<u32>,
}

impl Groups {
    pub fn new(count: usize, pairs: &[(usize, u32)]) -> Self {
        let mut groups = Self::default();
        groups.rebuild(count, pairs.iter().copied());
        groups
    }

    /// A counting sort. Each pair is a group below `count` and a member of it, and members keep
    /// their order.
    pub fn rebuild(
        &mut self,
        count: usize,
        pairs: impl DoubleEndedIterator<Item = (usize, u32)> + Clone,
    ) {
        let Self { bounds, members } = self;
        bounds.clear();
        bounds.resize(count + 1, 0);
        pairs.clone().for_each(|(group, _)| bounds[group] += 1);
        (0..count).for_each(|group| bounds[group + 1] += bounds[group]);
        members.resize(bounds[count] as usize, 0);
        pairs.rev().for_each(|(group, member)| {
            bounds[group] -= 1;
            members[bounds[group] as usize] = member;
        });
    }

    /// Leaves no group, but keeps the memory.
    pub fn clear(&mut self) {
        self.rebuild(0, std::iter::empty());
    }

    /// Adds a group after the last.
    pub fn push(&mut self, members: impl Iterator<Item = u32>) {
        self.members.extend(members);
        self.bounds.push(self.members.len() as u32);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (1..self.bounds.len()).map(|next| &self[next - 1])
    }
}

impl Index<usize> for Groups {
    type Output = [u32];

    #[inline(always)]
    fn index(&self, group: usize) -> &[u32] {
        &self.members[self.bounds[group] as usize..self.bounds[group + 1] as usize]
    }
}

#[test]
fn groups_agree_with_a_list_for_each() {
    let (mut random, mut groups) = (fastrand::Rng::with_seed(0), Groups::default());
    for count in 0..40 {
        let pair = |_| (random.usize(..count), random.u32(..9));
        let pairs: Vec<_> = (0..count * (count % 4)).map(pair).collect();
        let mut lists = vec![Vec::new(); count];
        pairs.iter().for_each(|&(group, member)| lists[group].push(member));
        groups.rebuild(count, pairs.into_iter());
        assert_eq!(groups.iter().collect::<Vec<_>>(), lists);

        groups.clear();
        lists.iter().for_each(|list| groups.push(list.iter().copied()));
        assert_eq!(groups.iter().collect::<Vec<_>>(), lists);
    }
}
