//! Best-first search: always expand the leaf with the greatest `Σ ln π − λ·g`, where `π` is the
//! policy along the way there and `g` is the size of the leaf's tableau.
//!
//! The search keeps one *path* from the root to the current leaf, and the tableau at its end. It
//! climbs only until no better leaf lies outside, so of equally good leaves it takes a near one.
//! Under priors, leaves that are nearly as good count as equal.
//!
//! Invariant: scores are exact off the path, and are refreshed on it while climbing.

mod query;
mod share;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use query::{Policy, Query};

use share::Address;

use super::End;
use super::calculus::{Action, Choice, ClauseId, Mark, Priors, Tableau, Variable};
use super::tree::{DEAD, Leaders, Node, NodeId, SCORE_UNIT, Score, Tree, WORST};
use crate::engine::{Counters, Features, Share};

/// The most expansions between two looks at the clock.
pub const STRIDE: u64 = 16;
pub const DEFAULT_LAMBDA: f32 = 0.1;
/// Priors leave no ties, so without slack the search would spend its time moving between leaves.
const SLACK: Score = (2.5 * SCORE_UNIT) as Score;

/// A node on the path.
struct PathEntry {
    node: NodeId,
    /// The tableau at this node.
    mark: Mark,
    /// The score, counted from this node's parent, of the best leaf that is not below this node.
    best_elsewhere: Score,
    address: Address,
}

pub struct BestFirst {
    tableau: Tableau,
    tree: Tree,
    max_bytes: usize,
    /// Never empty; it ends at the best leaf between expansions.
    path: Vec<PathEntry>,
    /// `λ`, as a score.
    size_penalty: Score,
    share: Share,
    /// The policy at nodes that the network has yet to reach. Without it, `π` is 1.
    priors: Option<Arc<Priors>>,
    /// How much better a leaf elsewhere must be, for the search to move there.
    slack: Score,
    /// The legal actions at the latest expansion.
    choices: Vec<Choice>,
    /// `ln π` of each of them.
    policy: Vec<f32>,
    counters: Counters,
}

impl BestFirst {
    pub fn new(tableau: Tableau, lambda: f32, max_bytes: usize, share: Share) -> Self {
        let root = PathEntry {
            node: Tree::ROOT,
            mark: tableau.mark(),
            best_elsewhere: DEAD,
            address: share.root(),
        };
        Self {
            path: vec![root],
            share,
            tableau,
            tree: Tree::new(max_bytes),
            max_bytes,
            size_penalty: (lambda * SCORE_UNIT) as Score,
            priors: None,
            slack: 0,
            choices: Vec::new(),
            policy: Vec::new(),
            counters: Counters::default(),
        }
    }

    /// Call before the first step.
    pub fn follow(&mut self, priors: Arc<Priors>) {
        self.priors = Some(priors);
        self.slack = SLACK;
    }

    /// Makes up to `budget` expansions.
    pub fn advance(&mut self, budget: u64) -> Result<(), End> {
        for _ in 0..budget {
            self.expand()?;
            self.select()?;
        }
        Ok(())
    }

    /// Makes all the legal children of the current leaf.
    fn expand(&mut self) -> Result<(), End> {
        self.tableau.legal_actions(&mut self.choices);
        self.counters.expansions += 1;
        self.counters.children += self.choices.len() as u64;
        if let Some(actions) = self.proof() {
            return Err(End::Closed(actions));
        }
        self.weigh_choices();
        self.enqueue_choices()
    }

    /// Moves from the expanded node at the end of the path to the best leaf.
    fn select(&mut self) -> Result<(), End> {
        let mut leaders = self.climb()?;
        self.tableau.undo_to(self.last().mark);
        loop {
            self.descend(leaders);
            if self.tree[leaders.best].is_leaf() {
                return Ok(());
            }
            leaders = self.tree.refresh(leaders.best).expect("the best child is alive");
        }
    }

    /// The actions that close the tableau, if one of the choices does.
    fn proof(&self) -> Option<Vec<Action>> {
        let closing = self.choices.iter().find(|choice| choice.size == 0)?;
        Some(self.actions_to_leaf().chain([closing.action]).collect())
    }

    /// Sets `policy` for the choices.
    fn weigh_choices(&mut self) {
        let actions = self.choices.iter().map(|choice| choice.action);
        match &self.priors {
            Some(priors) => priors.policy(&self.tableau, actions, &mut self.policy),
            // It holds only zeros, so it need never shrink.
            None => self.policy.resize(self.policy.len().max(actions.len()), 0.0),
        }
    }

    /// Makes a child of the leaf for each choice. One that the priors forbid, or that belongs to
    /// another share, is born dead, so that ranks mean the same to everyone.
    fn enqueue_choices(&mut self) -> Result<(), End> {
        let PathEntry { node: leaf, address, .. } = *self.last();
        let is_ours = self.share.holds_children(address, self.choices.len());
        let children = self.choices.iter().zip(&self.policy).enumerate();
        let children = children.map(|(rank, (choice, &prior))| {
            if prior == f32::NEG_INFINITY || !is_ours(rank as u32) {
                return Node::dead(choice.action);
            }
            let cost = i64::from(self.size_penalty) * i64::from(choice.size);
            Node::leaf(choice.action, prior, (-cost).max(WORST.into()) as Score)
        });
        self.tree.expand(leaf, children).map_err(|_| End::OutOfMemory)
    }

    /// Shortens the path until the best leaf lies below its end, pruning dead ends on the way.
    fn climb(&mut self) -> Result<Leaders, End> {
        loop {
            let PathEntry { node, best_elsewhere, .. } = *self.last();
            match self.tree.refresh(node) {
                Some(leaders) if self.tree[node].score >= best_elsewhere - self.slack => {
                    return Ok(leaders);
                }
                _ if node == Tree::ROOT => return Err(End::Exhausted),
                _ => self.path.pop(),
            };
        }
    }

    fn descend(&mut self, Leaders { best, runner_up }: Leaders) {
        let parent = self.last();
        let best_elsewhere = match parent.best_elsewhere {
            DEAD => runner_up,
            above => runner_up.max(above.saturating_sub(self.tree[parent.node].prior.into())),
        };
        let (rank, siblings) = (self.tree.rank(parent.node, best), self.tree.children(parent.node));
        let address = parent.address.child(rank, siblings.len());
        self.tableau.apply(self.tree[best].action);
        self.path.push(PathEntry {
            node: best,
            mark: self.tableau.mark(),
            best_elsewhere,
            address,
        });
    }

    pub fn counters(&self) -> Counters {
        let (steps, work) = (self.counters.expansions, self.tableau.work());
        Counters { steps, work, bytes: self.tree.bytes(), ..self.counters }
    }

    pub fn features(&self) -> Features {
        let policy = self.policy.iter().take(self.choices.len()).filter(|it| it.is_finite());
        Features {
            kept: self.tree.bytes() / size_of::<Node>(),
            entropy: policy.map(|it| -it * it.exp()).sum::<f32>().max(0.0),
            ..super::features(&self.tableau)
        }
    }

    pub fn tableau(&self) -> &Tableau {
        &self.tableau
    }

    /// Those that lead to the present tableau.
    pub fn actions_to_leaf(&self) -> impl Iterator<Item = Action> {
        self.actions(self.path.len())
    }

    /// The clause of each copy in the tableau, with the copy's first variable.
    pub fn copies(&self) -> impl Iterator<Item = (ClauseId, Variable)> {
        self.actions_to_leaf().zip(&self.path).filter_map(|(action, parent)| {
            Some((self.tableau.clause_used(action)?, parent.mark.variable_count()))
        })
    }

    /// Begins again from the start clauses in reserve, if there are any.
    pub fn fall_back(&mut self) -> bool {
        let has_more = self.tableau.fall_back();
        if has_more {
            self.path.truncate(1);
            self.tableau.undo_to(self.last().mark);
            self.tree = Tree::new(self.max_bytes);
        }
        has_more
    }

    /// Makes room after [`End::OutOfMemory`], by discarding the worse half of the tree. Returns
    /// whether the search can go on.
    pub fn discard_worst(&mut self) -> bool {
        self.retreat_to_root();
        self.tree.halve() && self.select().is_ok()
    }

    /// Leaves every score exact, and the path at the root.
    fn retreat_to_root(&mut self) {
        for entry in self.path[..self.path.len() - 1].iter().rev() {
            self.tree.refresh(entry.node);
        }
        self.path.truncate(1);
    }

    fn last(&self) -> &PathEntry {
        self.path.last().expect("the root stays on the path")
    }

    /// The actions along the first `length` nodes of the path.
    fn actions(&self, length: usize) -> impl Iterator<Item = Action> {
        self.path[1..length].iter().map(|entry| self.tree[entry.node].action)
    }
}
