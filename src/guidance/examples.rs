//! Training examples, and the file that holds those of one problem. See `docs/network.md`.

use super::graph::{Graph, Kind};
use super::tensors::{self, FormatError, Reader, Tensor};

const FORMAT: &str = "lazycop-examples-1";

/// A step of a proof that had a choice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    /// The tableau and its legal actions.
    pub graph: Graph,
    /// The action that the proof took, as an index into `graph.actions`.
    pub taken: usize,
}

/// Encodes the examples of one problem as a safetensors file.
pub fn to_bytes(examples: &[Example]) -> Vec<u8> {
    let [mut sizes, mut taken, mut kinds, mut edges, mut actions] = [const { Vec::new() }; 5];
    for example in examples {
        let graph = &example.graph;
        sizes.extend([graph.kinds.len(), graph.edges.len(), graph.actions.len()].map(|n| n as u32));
        taken.push(example.taken as u32);
        kinds.extend(graph.kinds.iter().copied().map(u32::from));
        edges.extend(graph.edges.as_flattened());
        actions.extend(&graph.actions);
    }
    let tensors = [
        ("sizes", Tensor::integers(&[examples.len(), 3], &sizes)),
        ("taken", Tensor::integers(&[examples.len()], &taken)),
        ("kinds", Tensor::integers(&[kinds.len()], &kinds)),
        ("edges", Tensor::integers(&[edges.len() / 2, 2], &edges)),
        ("actions", Tensor::integers(&[actions.len()], &actions)),
    ];
    tensors::write(FORMAT, &tensors)
}

/// Reads what [`to_bytes`] wrote.
pub fn from_bytes(bytes: &[u8]) -> Result<Vec<Example>, FormatError> {
    let file = Reader::open(bytes, FORMAT, &["sizes", "taken", "kinds", "edges", "actions"])?;
    let count = file.length("sizes", 0)?;
    let sizes = file.integers("sizes", &[count, 3])?;
    let sizes = sizes.as_chunks::<3>().0;
    let total = |column: usize| sizes.iter().map(|size| size[column] as usize).sum();
    let taken = file.integers("taken", &[count])?;
    let kinds = file.integers("kinds", &[total(0)])?;
    let edges = file.integers("edges", &[total(1), 2])?;
    let actions = file.integers("actions", &[total(2)])?;
    if let Some(kind) = kinds.iter().find(|&&kind| kind as usize >= Kind::COUNT) {
        return Err(FormatError(format!("{kind} is not a kind of node")));
    }

    let (mut kinds, mut edges, mut actions) =
        (kinds.iter(), edges.as_chunks().0.iter(), actions.iter());
    let examples = sizes.iter().zip(taken).map(|(&[nodes, edge_count, action_count], taken)| {
        let graph = Graph {
            kinds: kinds.by_ref().take(nodes as usize).map(|&kind| kind as u8).collect(),
            edges: edges.by_ref().take(edge_count as usize).copied().collect(),
            actions: actions.by_ref().take(action_count as usize).copied().collect(),
        };
        let mut mentioned = graph.edges.as_flattened().iter().chain(&graph.actions);
        if taken >= action_count || mentioned.any(|&node| node >= nodes) {
            return Err(FormatError("an example names a node or action that it lacks".into()));
        }
        Ok(Example { graph, taken: taken as usize })
    });
    examples.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(nodes: u32) -> Example {
        let graph = Graph {
            kinds: (0..nodes).map(|node| (node % Kind::COUNT as u32) as u8).collect(),
            edges: (1..nodes).map(|node| [node - 1, node]).collect(),
            actions: vec![nodes - 1, 0],
        };
        Example { graph, taken: nodes as usize % 2 }
    }

    #[test]
    fn examples_survive_at_every_integer_width() {
        for sizes in [&[][..], &[1], &[256, 3], &[257], &[65_536], &[2, 65_537, 9]] {
            let examples: Vec<_> = sizes.iter().copied().map(chain).collect();
            assert_eq!(from_bytes(&to_bytes(&examples)).unwrap(), examples);
        }
    }

    #[test]
    fn dangling_references_are_refused() {
        let faults: [fn(&mut Example); 4] = [
            |example| example.taken = 2,
            |example| example.graph.edges[0][1] = 5,
            |example| example.graph.actions[0] = 5,
            |example| example.graph.kinds[0] = Kind::COUNT as u8,
        ];
        for fault in faults {
            let mut example = chain(5);
            fault(&mut example);
            assert!(from_bytes(&to_bytes(&[example, chain(9)])).is_err());
        }
    }
}
