//! Limited-resource search, after Riazanov and Voronkov: leaves too poor to be reached are dropped.

use std::collections::BTreeMap;

use super::{DEAD, NodeId, Score, Tree};

impl Tree {
    /// Keeps the families that lead to the best leaves, up to half of the memory, and packs them.
    /// Every score must be exact. All `NodeId`s but the root's go stale. Returns whether the best
    /// leaf is left, and some node has gone.
    pub fn halve(&mut self) -> bool {
        let mut sizes = BTreeMap::<Score, usize>::new();
        self.walk_families(|tree, parent, best| {
            *sizes.entry(best).or_default() += tree.children(parent).len();
            true
        });
        // Of the families that tie at the threshold, those met first take the room that is left.
        let mut room = self.max_nodes / 2;
        let fits =
            |size: usize, room: &mut usize| room.checked_sub(size).map(|it| *room = it).is_some();
        let threshold = sizes.iter().rev().find(|(_, size)| !fits(**size, &mut room));
        let threshold = threshold.map_or(DEAD, |(&score, _)| score);

        let mut parents = Vec::new();
        self.walk_families(|tree, parent, best| {
            let size = tree.children(parent).len();
            let is_kept = best > threshold || best == threshold && fits(size, &mut room);
            if is_kept {
                parents.push(parent);
            } else {
                let node = &mut tree.nodes[parent.0 as usize];
                (node.score, node.child_count) = (DEAD, 0);
            }
            is_kept
        });
        parents.iter().rev().for_each(|&parent| _ = self.refresh(parent));
        parents.retain(|&parent| !self[parent].is_dead());
        let before = self.nodes.len();
        self.pack(parents);
        !self[Self::ROOT].is_dead() && self.nodes.len() < before
    }

    /// Visits the expanded nodes from the top, each with the score of the best leaf below it, and
    /// goes below those for which `visit` holds.
    fn walk_families(&mut self, mut visit: impl FnMut(&mut Self, NodeId, Score) -> bool) {
        let mut pending = vec![(Self::ROOT, 0 as Score)];
        while let Some((parent, above)) = pending.pop() {
            let node = self[parent];
            if !node.is_leaf() && visit(self, parent, above.saturating_add(node.score)) {
                let expanded = node.family().filter(|&child| !self.nodes[child].is_leaf());
                let above = above.saturating_add(node.prior.into());
                pending.extend(expanded.map(|child| (NodeId(child as u32), above)));
            }
        }
    }

    /// Slides the families of `parents` down over all other nodes.
    fn pack(&mut self, mut parents: Vec<NodeId>) {
        parents.sort_unstable_by_key(|&parent| self[parent].first_child);
        let (mut used, mut sources) = (1, Vec::with_capacity(parents.len()));
        for parent in parents {
            let node = &mut self.nodes[parent.0 as usize];
            sources.push((std::mem::replace(&mut node.first_child, used), node.child_count));
            used += node.child_count;
        }
        let mut used = 1;
        for (first, count) in sources.into_iter().map(|(at, count)| (at as usize, count as usize)) {
            self.nodes.copy_within(first..first + count, used);
            used += count;
        }
        self.nodes.truncate(used);
        self.vacancies.clear();
    }
}
