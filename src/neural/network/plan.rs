//! A graph laid out for evaluation.
//!
//! Information moves one edge a block, so a node `d` edges from the nearest action cannot affect a
//! logit in the last `d` blocks. Nodes are renumbered by that distance, which makes those that a
//! block must update a prefix of them all.

use crate::groups::Groups;
use crate::neural::graph::{Graph, KINDS};

const UNSEEN: u32 = u32::MAX;

/// Every kind is below [`KINDS`]. Actions are nodes that the last block updates, and the
/// neighbours of a node that one block updates are updated by the block before, or embedded.
#[derive(Default)]
pub struct Plan {
    /// Of all the nodes that matter.
    pub kinds: Vec<u32>,
    /// For each node `n` that the first block updates, group `2 * n` holds the sources of its
    /// incoming edges, and the next group the targets of its outgoing ones.
    pub adjacency: Groups,
    pub actions: Vec<u32>,
    /// How many nodes each block updates.
    pub updated: Vec<usize>,
    /// The same for every node, by the graph's own numbers.
    original: Groups,
    numbering: Numbering,
}

impl Plan {
    /// A breadth-first search from the actions, along edges in both directions.
    pub fn rebuild(&mut self, graph: &Graph, blocks: usize) {
        let Self { kinds, adjacency, actions, updated, original, numbering } = self;
        let ends = graph.edges.iter().flat_map(|&[source, target]| {
            [(2 * target as usize, source), (2 * source as usize + 1, target)]
        });
        original.rebuild(2 * graph.kinds.len(), ends);
        numbering.old.clear();
        numbering.new.clear();
        numbering.new.resize(graph.kinds.len(), UNSEEN);
        actions.clear();
        actions.extend(graph.actions.iter().map(|&action| numbering.number(action)));

        adjacency.clear();
        updated.clear();
        for _ in 0..blocks {
            let level = updated.last().copied().unwrap_or(0)..numbering.old.len();
            updated.push(level.end);
            for node in level {
                for direction in 0..2 {
                    let list = &original[2 * numbering.old[node] as usize + direction];
                    adjacency.push(list.iter().map(|&old| numbering.number(old)));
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
