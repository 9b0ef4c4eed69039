//! Many short lists in one block. A block for each would make `malloc` the cost of a large problem.

use std::ops::Index;

pub struct Groups {
    /// Where each group begins, and then where the last one ends.
    bounds: Vec<usize>,
    members: Vec<usize>,
}

impl Groups {
    /// Each pair is a group below `count` and a member of it. Members keep their order.
    pub fn new(count: usize, pairs: &[(usize, usize)]) -> Self {
        let mut bounds = vec![0; count + 1];
        pairs.iter().for_each(|&(group, _)| bounds[group] += 1);
        (0..count).for_each(|group| bounds[group + 1] += bounds[group]);
        let mut members = vec![0; pairs.len()];
        for &(group, member) in pairs.iter().rev() {
            bounds[group] -= 1;
            members[bounds[group]] = member;
        }
        Self { bounds, members }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        (0..self.bounds.len() - 1).map(|group| &self[group])
    }
}

impl Index<usize> for Groups {
    type Output = [usize];

    fn index(&self, group: usize) -> &[usize] {
        &self.members[self.bounds[group]..self.bounds[group + 1]]
    }
}

#[test]
fn groups_agree_with_a_list_for_each() {
    let mut random = fastrand::Rng::with_seed(0);
    for count in 0..40 {
        let pair = |_| (random.usize(..count), random.usize(..9));
        let pairs: Vec<_> = (0..count * (count % 4)).map(pair).collect();
        let mut lists = vec![Vec::new(); count];
        pairs.iter().for_each(|&(group, member)| lists[group].push(member));
        assert_eq!(Groups::new(count, &pairs).iter().collect::<Vec<_>>(), lists);
    }
}
