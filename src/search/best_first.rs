//! Best-first search: always expand the leaf with the greatest `Σ ln π − λ·g`, where `π` is the
//! policy along the way there and `g` is the size of the leaf's tableau.
//!
//! The search keeps one *line* from the root to the current leaf, and the tableau at its end. It
//! climbs only until no better leaf lies outside, so of equally good leaves it takes a near one.
//! Under priors, leaves that are nearly as good count as equal.
//!
//! Invariant: scores are exact off the line, and are refreshed on it while climbing.

use std::sync::Arc;

use super::tree::{DEAD, Leaders, Node, NodeId, SCORE_UNIT, Score, Tree, WORST};
use super::{Counters, End, Readings};
use crate::tableau::{Action, Choice, ClauseId, Mark, Priors, Tableau};

/// Priors leave no ties, so without slack the search would spend its time moving between leaves.
const SLACK: Score = (2.5 * SCORE_UNIT) as Score;
/// Several share the cost of the way to them, and of moving the search when they are answered.
const NODES_A_QUERY: usize = 4;

/// A node on the line.
struct Stop {
    node: NodeId,
    /// The tableau at this node.
    mark: Mark,
    /// The score, counted from this node's parent, of the best leaf that is not below this node.
    rival: Score,
    /// The product of the branching above this node, until the node belongs to this search alone.
    breadth: Option<u64>,
    /// A digest of the way here.
    way: u64,
}

/// Which of several equal parts of the search space to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub index: usize,
    pub count: usize,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// All searches make the top of the tree. Where it grows this broad they deal its nodes out,
    /// in parts so many that chance evens their sizes.
    const BREADTH: u64 = 1 << 24;

    fn holds(self, way: u64) -> bool {
        (way >> 32) as usize % self.count == self.index
    }
}

fn way_to_child(way: u64, rank: u32) -> u64 {
    (way.rotate_left(32) ^ (u64::from(rank) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Nodes on one way from the root that lack a policy.
pub struct Query {
    /// The actions that lead from the empty tableau to the last of them.
    pub actions: Vec<Action>,
    /// How many of those lead to each, in rising order.
    pub depths: Vec<usize>,
    /// The same way, by rank among siblings. Unlike an index it cannot come to mean another node
    /// when pruned ones are reused.
    ranks: Vec<u32>,
}

/// The answer to a [`Query`].
pub struct Policy {
    pub query: Query,
    /// For each node, one for each legal action, or none to leave it as it is.
    pub logits: Vec<Vec<f32>>,
}

pub struct BestFirst<'a> {
    tableau: Tableau<'a>,
    tree: Tree,
    /// Never empty; it ends at the best leaf between expansions.
    line: Vec<Stop>,
    /// `λ`, as a score.
    size_penalty: Score,
    share: Share,
    /// The policy at nodes that the network has yet to reach. Without it, `π` is 1.
    priors: Option<&'a Priors>,
    /// How much better a leaf elsewhere must be, for the search to move there.
    slack: Score,
    choices: Vec<Choice>,
    /// `ln π` of each of them.
    policy: Vec<f32>,
    counters: Counters,
}

impl<'a> BestFirst<'a> {
    pub fn new(tableau: Tableau<'a>, lambda: f32, max_bytes: usize, share: Share) -> Self {
        let breadth = (share.count > 1).then_some(1);
        Self {
            line: vec![Stop {
                node: Tree::ROOT,
                mark: tableau.mark(),
                rival: DEAD,
                breadth,
                way: 0,
            }],
            share,
            tableau,
            tree: Tree::new(max_bytes),
            size_penalty: (lambda * SCORE_UNIT) as Score,
            priors: None,
            slack: 0,
            choices: Vec::new(),
            policy: Vec::new(),
            counters: Counters::default(),
        }
    }

    pub fn follow(&mut self, priors: &'a Priors) {
        self.priors = Some(priors);
        self.slack = SLACK;
    }

    pub fn counters(&self) -> Counters {
        let (steps, work) = (self.counters.expansions, self.tableau.work());
        Counters { steps, work, bytes: self.tree.bytes(), ..self.counters }
    }

    pub fn readings(&self) -> Readings {
        let policy = self.policy.iter().take(self.choices.len()).filter(|it| it.is_finite());
        Readings {
            kept: self.tree.bytes() / size_of::<Node>(),
            entropy: policy.map(|it| -it * it.exp()).sum::<f32>().max(0.0),
            ..Readings::of(&self.tableau)
        }
    }

    pub fn starts(&self) -> &Arc<[ClauseId]> {
        self.tableau.starts()
    }

    /// What takes long to free.
    pub fn into_garbage(self) -> impl Send + 'static {
        self.tree
    }

    /// Makes room after [`End::OutOfMemory`], by discarding the worse half of the tree. Returns
    /// whether the search can go on.
    pub fn discard_worst(&mut self) -> bool {
        self.retreat_to_root();
        self.tree.halve() && self.select().is_ok()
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
        if let Some(closing) = self.choices.iter().find(|choice| choice.size == 0) {
            return Err(End::Closed(
                self.actions(self.line.len()).chain([closing.action]).collect(),
            ));
        }
        let Stop { node: leaf, breadth, way, .. } = *self.last();
        let deals = breadth.is_some_and(|it| it * self.choices.len() as u64 >= Share::BREADTH);
        match self.priors {
            Some(priors) => priors.policy(
                &self.tableau,
                self.choices.iter().map(|it| it.action),
                &mut self.policy,
            ),
            None => self.policy.resize(self.policy.len().max(self.choices.len()), 0.0),
        }
        let children = self.choices.iter().zip(&self.policy).enumerate();
        let children = children.map(|(rank, (choice, &prior))| {
            if prior == f32::NEG_INFINITY
                || deals && !self.share.holds(way_to_child(way, rank as u32))
            {
                return Node::dead(choice.action);
            }
            let cost = i64::from(self.size_penalty) * i64::from(choice.size);
            Node::leaf(choice.action, prior, (-cost).max(WORST.into()) as Score)
        });
        self.tree.expand(leaf, children).map_err(|_| End::OutOfMemory)
    }

    /// Moves from the expanded node at the end of the line to the best leaf.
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

    /// Shortens the line until the best leaf lies below its end, pruning dead ends on the way.
    fn climb(&mut self) -> Result<Leaders, End> {
        loop {
            let Stop { node, rival, .. } = *self.last();
            match self.tree.refresh(node) {
                Some(leaders) if self.tree[node].score >= rival - self.slack => return Ok(leaders),
                _ if node == Tree::ROOT => return Err(End::Exhausted),
                _ => self.line.pop(),
            };
        }
    }

    fn descend(&mut self, Leaders { best, runner_up }: Leaders) {
        let parent = self.last();
        let rival = match parent.rival {
            DEAD => runner_up,
            above => runner_up.max(above.saturating_sub(self.tree[parent.node].prior.into())),
        };
        let siblings = self.tree.children(parent.node).len() as u64;
        let breadth = parent.breadth.map(|it| it * siblings).filter(|&it| it < Share::BREADTH);
        let way = way_to_child(parent.way, self.tree.rank(parent.node, best));
        self.tableau.apply(self.tree[best].action);
        self.line.push(Stop { node: best, mark: self.tableau.mark(), rival, breadth, way });
    }

    /// Leaves every score exact, and the line at the root.
    fn retreat_to_root(&mut self) {
        for stop in self.line[..self.line.len() - 1].iter().rev() {
            self.tree.refresh(stop.node);
        }
        self.line.truncate(1);
    }

    fn last(&self) -> &Stop {
        self.line.last().expect("the root stays on the line")
    }

    /// The actions along the first `stops` nodes of the line.
    fn actions(&self, stops: usize) -> impl Iterator<Item = Action> {
        self.line[1..stops].iter().map(|stop| self.tree[stop.node].action)
    }

    /// The first nodes on the way to the best leaf that have a choice to make, and that no earlier
    /// query has asked about.
    pub fn query(&mut self) -> Option<Query> {
        let wants_policy = |&depth: &usize| {
            let node = self.line[depth].node;
            let mut alive = self.tree.children(node).iter().filter(|child| !child.is_dead());
            !self.tree[node].is_asked && alive.nth(1).is_some()
        };
        let depths: Vec<_> =
            (0..self.line.len()).filter(wants_policy).take(NODES_A_QUERY).collect();
        let steps = self.line[..=*depths.last()?].windows(2);
        let ranks: Vec<_> = steps.map(|step| self.tree.rank(step[0].node, step[1].node)).collect();
        depths.iter().for_each(|&depth| self.tree.mark_asked(self.line[depth].node));
        Some(Query { actions: self.actions(ranks.len() + 1).collect(), depths, ranks })
    }

    /// Writes a policy into those of its nodes that have not been pruned, and moves to the leaf
    /// that is now the best.
    pub fn annotate(&mut self, Policy { query, logits }: Policy) {
        self.counters.evaluations += logits.iter().filter(|it| !it.is_empty()).count() as u64;
        self.retreat_to_root();
        let mut way = vec![Tree::ROOT];
        for rank in query.ranks {
            let Some(child) = self.tree[way[way.len() - 1]].child(rank) else { break };
            way.push(child);
        }
        way.pop_if(|last| self.tree[*last].is_leaf());
        for (depth, logits) in query.depths.into_iter().zip(logits).filter(|it| it.0 < way.len()) {
            self.tree.annotate(way[depth], &logits);
        }
        for &node in way.iter().rev() {
            self.tree.refresh(node);
        }
        self.select().expect("a policy kills no leaf");
    }
}

#[cfg(test)]
mod tests;
