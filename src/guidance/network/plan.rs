//! A graph laid out for evaluation.
//!
//! Information moves one edge a block, so a node `d` edges from the nearest action cannot affect a
//! logit in the last `d` blocks. Nodes are renumbered by that distance, which makes those that a
//! block must update a prefix of them all.

use crate::guidance::graph::{Graph, KINDS};

const UNSEEN: u32 = u32::MAX;

/// For each node `n`, list `2 * n` holds the sources of its incoming edges, and the next list the
/// targets of its outgoing ones.
#[derive(Default)]
pub struct Adjacency {
    /// Where each list starts in `neighbours`, and where the last one ends.
    pub starts: Vec<u32>,
    pub neighbours: Vec<u32>,
}

impl Adjacency {
    #[inline(always)]
    pub fn list(&self, node: usize, direction: usize) -> &[u32] {
        let list = 2 * node + direction;
        &self.neighbours[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// A counting sort, which fills each list from its end.
    fn rebuild(&mut self, graph: &Graph) {
        let entries = graph.edges.iter().flat_map(|&[source, target]| {
            [(2 * target as usize, source), (2 * source as usize + 1, target)]
        });
        refill(&mut self.starts, 2 * graph.kinds.len() + 1, 0);
        entries.clone().for_each(|(list, _)| self.starts[list] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.neighbours.resize(end as usize, 0);
        entries.for_each(|(list, neighbour)| {
            self.starts[list] -= 1;
            self.neighbours[self.starts[list] as usize] = neighbour;
        });
    }
}

/// Every kind is below [`KINDS`]. Actions are nodes that the last block updates, and the
/// neighbours of a node that one block updates are updated by the block before, or embedded.
#[derive(Default)]
pub struct Plan {
    /// Of all the nodes that matter.
    pub kinds: Vec<u32>,
    /// Of the nodes that the first block updates.
    pub adjacency: Adjacency,
    pub actions: Vec<u32>,
    /// How many nodes each block updates.
    pub updated: Vec<usize>,
    original: Adjacency,
    numbering: Numbering,
}

impl Plan {
    /// A breadth-first search from the actions, along edges in both directions.
    pub fn rebuild(&mut self, graph: &Graph, blocks: usize) {
        let Self { kinds, adjacency, actions, updated, original, numbering } = self;
        original.rebuild(graph);
        numbering.old.clear();
        refill(&mut numbering.new, graph.kinds.len(), UNSEEN);
        actions.clear();
        actions.extend(graph.actions.iter().map(|&action| numbering.number(action)));

        refill(&mut adjacency.starts, 1, 0);
        adjacency.neighbours.clear();
        updated.clear();
        for _ in 0..blocks {
            let level = updated.last().copied().unwrap_or(0)..numbering.old.len();
            updated.push(level.end);
            for node in level {
                for direction in 0..2 {
                    let list = original.list(numbering.old[node] as usize, direction);
                    adjacency.neighbours.extend(list.iter().map(|&old| numbering.number(old)));
                    adjacency.starts.push(adjacency.neighbours.len() as u32);
                }
            }
        }
        updated.reverse();

        kinds.clear();
        kinds.extend(numbering.old.iter().map(|&old| u32::from(graph.kinds[old as usize])));
        assert!(kinds.iter().all(|&kind| (kind as usize) < KINDS));
    }
}

/// Numbers nodes in the order that they are met.
#[derive(Default)]
struct Numbering {
    /// By old number.
    new: Vec<u32>,
    /// By new number.
    old: Vec<u32>,
}

impl Numbering {
    fn number(&mut self, old: u32) -> u32 {
        let new = &mut self.new[old as usize];
        if *new == UNSEEN {
            *new = self.old.len() as u32;
            self.old.push(old);
        }
        *new
    }
}

fn refill(vector: &mut Vec<u32>, length: usize, value: u32) {
    vector.clear();
    vector.resize(length, value);
}
