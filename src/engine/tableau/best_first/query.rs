//! Asking for the network's policy, and taking in an answer that may come many expansions later.

use super::BestFirst;
use crate::engine::tableau::calculus::Action;
use crate::engine::tableau::tree::Tree;

/// Several share the cost of the way to them, and of moving the search when they are answered.
const NODES_A_QUERY: usize = 4;

/// Nodes on one way from the root that lack a policy.
pub struct Query {
    /// The actions that lead from the empty tableau to the last of them.
    pub actions: Vec<Action>,
    /// For each node to evaluate, how many of the actions lead to it, in rising order.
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

impl BestFirst {
    /// The first nodes on the way to the best leaf that have a choice to make, and that no earlier
    /// query has asked about.
    pub fn query(&mut self) -> Option<Query> {
        let wants_policy = |&depth: &usize| {
            let node = self.path[depth].node;
            let mut alive = self.tree.children(node).iter().filter(|child| !child.is_dead());
            !self.tree[node].is_asked && alive.nth(1).is_some()
        };
        let depths: Vec<_> =
            (0..self.path.len()).filter(wants_policy).take(NODES_A_QUERY).collect();
        let steps = self.path[..=*depths.last()?].windows(2);
        let ranks: Vec<_> = steps.map(|step| self.tree.rank(step[0].node, step[1].node)).collect();
        depths.iter().for_each(|&depth| self.tree.mark_asked(self.path[depth].node));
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
