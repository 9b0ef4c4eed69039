//! What one proof has to teach one network, and the file that holds it. See `docs/network.md`.

use super::graph::{Graph, KINDS};
use super::tensors::{self, FormatError, Reader, Tensor};

const FORMAT: &str = "lazycop-examples-1";
const TENSORS: [&str; 8] =
    ["length", "sizes", "kinds", "edges", "actions", "counts", "options", "taken"];

/// The examples from one proof.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Examples {
    /// The proof's, so that a shorter one can take its place.
    pub length: u32,
    /// In the order of the proof.
    pub examples: Vec<Example>,
}

/// A graph, and the choices that a proof made among its actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    /// What the network reads.
    pub graph: Graph,
    /// What it should predict.
    pub decisions: Vec<Decision>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Indices into the graph's actions. One past the last stands for a logit of 0.
    pub options: Vec<u32>,
    /// An index into `options`.
    pub taken: u32,
}

impl Examples {
    /// As a safetensors file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut columns = [const { Vec::new() }; 8];
        let [length, sizes, kinds, edges, actions, counts, options, taken] = &mut columns;
        length.push(self.length);
        for Example { graph, decisions } in &self.examples {
            let lengths =
                [graph.kinds.len(), graph.edges.len(), graph.actions.len(), decisions.len()];
            sizes.extend(lengths.map(|it| it as u32));
            kinds.extend(graph.kinds.iter().copied().map(u32::from));
            edges.extend(graph.edges.as_flattened());
            actions.extend(&graph.actions);
            counts.extend(decisions.iter().map(|it| it.options.len() as u32));
            options.extend(decisions.iter().flat_map(|it| &it.options));
            taken.extend(decisions.iter().map(|it| it.taken));
        }
        let tensor = |(name, values): (&'static str, Vec<u32>)| {
            let shape = match name {
                "sizes" => vec![values.len() / 4, 4],
                "edges" => vec![values.len() / 2, 2],
                _ => vec![values.len()],
            };
            (name, Tensor::integers(&shape, &values))
        };
        tensors::write(FORMAT, &Vec::from_iter(TENSORS.into_iter().zip(columns).map(tensor)))
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let file = Reader::open(bytes, FORMAT, &TENSORS)?;
        let sizes = file.integers("sizes", &[file.length("sizes", 0)?, 4])?;
        let sizes = sizes.as_chunks::<4>().0;
        let total = |column: usize| sizes.iter().map(|size| size[column] as usize).sum();
        let kinds = file.integers("kinds", &[total(0)])?;
        if let Some(kind) = kinds.iter().find(|&&kind| kind as usize >= KINDS) {
            return Err(FormatError(format!("{kind} is not a kind of node")));
        }
        let edges = file.integers("edges", &[total(1), 2])?;
        let counts = file.integers("counts", &[total(3)])?;
        let mut actions = file.integers("actions", &[total(2)])?.into_iter();
        let option_count = counts.iter().map(|&count| count as usize).sum();
        let mut options = file.integers("options", &[option_count])?.into_iter();
        let mut decisions =
            counts.iter().zip(file.integers("taken", &[total(3)])?).map(|(&count, taken)| {
                Decision { options: options.by_ref().take(count as usize).collect(), taken }
            });
        let (mut kinds, mut edges) = (kinds.into_iter(), edges.as_chunks().0.iter().copied());

        let examples = sizes.iter().map(|size| {
            let [nodes, edge_count, action_count, decision_count] = size.map(|it| it as usize);
            let graph = Graph {
                kinds: kinds.by_ref().take(nodes).map(|kind| kind as u8).collect(),
                edges: edges.by_ref().take(edge_count).collect(),
                actions: actions.by_ref().take(action_count).collect(),
            };
            let example =
                Example { graph, decisions: decisions.by_ref().take(decision_count).collect() };
            let fault = || FormatError("an example names a node or action that it lacks".into());
            example.is_sound().then_some(example).ok_or_else(fault)
        });
        let examples = examples.collect::<Result<_, _>>()?;
        Ok(Self { length: file.integers("length", &[1])?[0], examples })
    }
}

impl Example {
    fn is_sound(&self) -> bool {
        let Graph { kinds, edges, actions } = &self.graph;
        let is_sound = |Decision { options, taken }: &Decision| {
            (*taken as usize) < options.len()
                && options.iter().all(|&it| it as usize <= actions.len())
        };
        edges.as_flattened().iter().chain(actions).all(|&node| (node as usize) < kinds.len())
            && self.decisions.iter().all(is_sound)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(nodes: u32) -> Example {
        let graph = Graph {
            kinds: (0..nodes).map(|node| (node % KINDS as u32) as u8).collect(),
            edges: (1..nodes).map(|node| [node - 1, node]).collect(),
            actions: vec![nodes - 1, 0],
        };
        let decision = |count| Decision { options: (0..count).collect(), taken: nodes % 2 };
        Example { graph, decisions: vec![decision(2), decision(3)] }
    }

    #[test]
    fn examples_survive_at_every_integer_width() {
        for sizes in [&[][..], &[1], &[256, 3], &[257], &[65_536], &[2, 65_537, 9]] {
            let lesson =
                Examples { length: 7, examples: sizes.iter().copied().map(chain).collect() };
            assert_eq!(Examples::from_bytes(&lesson.to_bytes()).unwrap(), lesson);
        }
    }

    #[test]
    fn dangling_references_are_refused() {
        let faults: [fn(&mut Example); 5] = [
            |example| example.decisions[0].taken = 2,
            |example| example.decisions[0].options[0] = 3,
            |example| example.graph.edges[0][1] = 5,
            |example| example.graph.actions[0] = 5,
            |example| example.graph.kinds[0] = KINDS as u8,
        ];
        for fault in faults {
            let mut lesson = Examples { length: 1, examples: vec![chain(5), chain(9)] };
            fault(&mut lesson.examples[0]);
            assert!(Examples::from_bytes(&lesson.to_bytes()).is_err());
        }
    }
}
