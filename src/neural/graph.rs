//! A network's input.

/// All that a network knows of a node is its kind, a number below this. Each encoder has its own.
pub const KINDS: usize = 32;

/// A directed graph whose edges have no labels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// One for each node.
    pub kinds: Vec<u8>,
    /// Source and target. Parallel edges each count.
    pub edges: Vec<[u32; 2]>,
    /// The nodes whose logits are wanted.
    pub actions: Vec<u32>,
}

impl Graph {
    /// A new node with edges from `sources` and to `targets`.
    pub(crate) fn link(&mut self, sources: &[u32], kind: u8, targets: &[u32]) -> u32 {
        let node = self.kinds.len() as u32;
        self.kinds.push(kind);
        self.edges.extend(sources.iter().map(|&source| [source, node]));
        self.edges.extend(targets.iter().map(|&target| [node, target]));
        node
    }

    /// Puts `other` beside this graph, so that one pass evaluates both.
    pub fn append(&mut self, other: &Self) {
        let first = self.kinds.len() as u32;
        self.kinds.extend(&other.kinds);
        self.edges.extend(other.edges.iter().map(|edge| edge.map(|node| first + node)));
        self.actions.extend(other.actions.iter().map(|node| first + node));
    }
}
