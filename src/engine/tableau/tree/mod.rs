//! The search tree. It stores no tableaux and needs no heap of leaves.
//!
//! Each node holds the best score of a leaf below it, counted from its parent. A new policy
//! therefore changes one family and its ancestors, and everything below is re-ranked for free.

mod discard;

use std::ops::{Index, Range};

use fnv::FnvHashMap;

use crate::engine::tableau::calculus::Action;

/// A natural logarithm in fixed point, so that equal sums are exactly equal.
pub type Score = i32;

pub const SCORE_UNIT: f32 = 256.0;
/// The score of a dead end. It stays the lowest whatever priors are added to it.
pub const DEAD: Score = Score::MIN / 2;
/// The floor for a live node, so that no sum of priors can kill it.
pub const WORST: Score = DEAD / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(u32);

#[derive(Clone, Copy)]
pub struct Node {
    pub action: Action,
    first_child: u32,
    child_count: u32,
    /// `prior` plus the best score among the children, or plus the leaf's own value.
    pub score: Score,
    /// `ln π` of the action.
    pub prior: i16,
    /// Whether the evaluator has been asked for its children's priors.
    pub is_asked: bool,
}

const _: () = assert!(size_of::<Node>() == 24);

/// The cast saturates, so every action keeps a positive probability.
fn fixed_point(log_probability: f32) -> i16 {
    (log_probability * SCORE_UNIT) as i16
}

impl Node {
    #[inline]
    pub fn leaf(action: Action, log_probability: f32, value: Score) -> Self {
        let prior = fixed_point(log_probability);
        Self { score: value + Score::from(prior), prior, ..Self::dead(action) }
    }

    pub fn dead(action: Action) -> Self {
        Self { action, first_child: 0, child_count: 0, score: DEAD, prior: 0, is_asked: false }
    }

    pub fn is_leaf(&self) -> bool {
        self.child_count == 0
    }

    pub fn is_dead(&self) -> bool {
        self.score == DEAD
    }

    /// The child of the given rank among the legal actions, unless the node has been pruned.
    pub fn child(&self, rank: u32) -> Option<NodeId> {
        (rank < self.child_count).then(|| NodeId(self.first_child + rank))
    }

    fn family(&self) -> Range<usize> {
        self.first_child as usize..(self.first_child + self.child_count) as usize
    }
}

/// The best of a node's children, and the score of the second best.
#[derive(Clone, Copy)]
pub struct Leaders {
    pub best: NodeId,
    pub runner_up: Score,
}

pub struct OutOfMemory;

/// The tree grows by at least this many nodes, and at most by an eighth.
const CHUNK: usize = 1 << 12;

pub struct Tree {
    /// Siblings are adjacent.
    nodes: Vec<Node>,
    /// Pruned families, by size, each linked to the next through its first node.
    vacancies: FnvHashMap<u32, u32>,
    max_nodes: usize,
}

impl Tree {
    pub const ROOT: NodeId = NodeId(0);

    pub fn new(max_bytes: usize) -> Self {
        Self {
            // The root's action is never taken.
            nodes: vec![Node::leaf(Action::REFLEXIVITY, 0.0, 0)],
            vacancies: FnvHashMap::default(),
            max_nodes: (max_bytes / size_of::<Node>()).min(u32::MAX as usize),
        }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * size_of::<Node>()
    }

    pub fn children(&self, parent: NodeId) -> &[Node] {
        &self.nodes[self[parent].family()]
    }

    pub fn rank(&self, parent: NodeId, child: NodeId) -> u32 {
        child.0 - self[parent].first_child
    }

    /// Gives `leaf` its children. With none, it is a dead end.
    pub fn expand(
        &mut self,
        leaf: NodeId,
        children: impl ExactSizeIterator<Item = Node>,
    ) -> Result<(), OutOfMemory> {
        let count = children.len();
        let first = if let Some(first) = self.take_vacancy(count as u32) {
            self.nodes[first..].iter_mut().zip(children).for_each(|(slot, child)| *slot = child);
            first
        } else {
            self.reserve(count)?;
            self.nodes.extend(children);
            self.nodes.len() - count
        };
        let node = &mut self.nodes[leaf.0 as usize];
        (node.first_child, node.child_count) = (first as u32, count as u32);
        Ok(())
    }

    fn take_vacancy(&mut self, count: u32) -> Option<usize> {
        let next = self.vacancies.get_mut(&count).filter(|next| **next != Self::ROOT.0)?;
        let first = *next as usize;
        *next = self.nodes[first].first_child;
        Some(first)
    }

    fn reserve(&mut self, count: usize) -> Result<(), OutOfMemory> {
        let used = self.nodes.len();
        if self.nodes.capacity() - used >= count {
            return Ok(());
        }
        let growth = CHUNK.max(count).max(used / 8).min(self.max_nodes.saturating_sub(used));
        if growth < count {
            return Err(OutOfMemory);
        }
        self.nodes.try_reserve_exact(growth).map_err(|_| OutOfMemory)
    }

    /// Ranks the children of an expanded node and updates its score. If all are dead they are
    /// pruned, and there are no leaders.
    #[inline]
    pub fn refresh(&mut self, parent: NodeId) -> Option<Leaders> {
        let Node { first_child, child_count, prior, .. } = self[parent];
        let (mut best, mut best_score, mut runner_up) = (first_child, DEAD, DEAD);
        for (id, child) in (first_child..).zip(self.children(parent)) {
            runner_up = runner_up.max(best_score.min(child.score));
            best = if child.score > best_score { id } else { best };
            best_score = best_score.max(child.score);
        }
        let node = &mut self.nodes[parent.0 as usize];
        if best_score > DEAD {
            node.score = (best_score + Score::from(prior)).max(WORST);
            return Some(Leaders { best: NodeId(best), runner_up });
        }
        (node.score, node.child_count) = (DEAD, 0);
        if child_count > 0 {
            let next = self.vacancies.insert(child_count, first_child);
            self.nodes[first_child as usize].first_child = next.unwrap_or(Self::ROOT.0);
        }
        None
    }

    pub fn mark_asked(&mut self, node: NodeId) {
        self.nodes[node.0 as usize].is_asked = true;
    }

    /// Sets the children's priors to the softmax of `logits` over those that are still alive. The
    /// node and its ancestors then need refreshing.
    pub fn annotate(&mut self, parent: NodeId, logits: &[f32]) {
        let family = self[parent].family();
        let children = &mut self.nodes[family];
        if children.len() != logits.len() {
            return;
        }
        let alive = || children.iter().zip(logits).filter(|(child, _)| !child.is_dead());
        let highest = alive().fold(f32::NEG_INFINITY, |highest, (_, &logit)| highest.max(logit));
        let total: f32 = alive().map(|(_, logit)| (logit - highest).exp()).sum();
        for (child, logit) in children.iter_mut().zip(logits).filter(|(child, _)| !child.is_dead())
        {
            let prior = fixed_point(logit - highest - total.ln());
            child.score += Score::from(prior) - Score::from(child.prior);
            child.prior = prior;
        }
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}
