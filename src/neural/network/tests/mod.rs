//! Every back end must agree with the definition and with PyTorch.

#[cfg(target_os = "linux")]
mod mock_driver;
mod reference;

use fastrand::Rng;

use super::{Network, Weights};
use crate::neural::graph::{Graph, KINDS};
use crate::neural::{Examples, Networks, Task};

const MODEL: &[u8] = include_bytes!("../../../../tests/network/model.safetensors");
const EXAMPLES: &[u8] = include_bytes!("../../../../tests/network/examples.safetensors");
const LOGITS: &str = include_str!("../../../../tests/network/logits.json");

fn built_in() -> Weights {
    Networks::default().weights(Task::Policy).clone()
}

fn random_weights(rng: &mut Rng, blocks: usize, channels: usize) -> Weights {
    let mut values = |count: usize, bound: f32| -> Vec<f32> {
        (0..count).map(|_| bound * (2.0 * rng.f32() - 1.0)).collect()
    };
    let bound = (channels as f32).sqrt().recip();
    Weights {
        blocks,
        channels,
        embedding: values(KINDS * channels, 1.0),
        linear: values(blocks * 2 * channels * channels, 2.0 * bound / (blocks as f32).sqrt()),
        bias: values(blocks * 2 * channels, 0.1),
        readout: values(channels, bound),
    }
}

/// Has loops, parallel edges, isolated nodes, repeated actions, and hubs of both directions.
fn random_graph(rng: &mut Rng, nodes: u32, actions: usize) -> Graph {
    let end =
        |rng: &mut Rng| if rng.u8(..5) == 0 { rng.u32(..nodes.min(2)) } else { rng.u32(..nodes) };
    Graph {
        kinds: (0..nodes).map(|_| rng.u8(..KINDS as u8)).collect(),
        edges: (0..nodes * 9 / 5).map(|_| [end(rng), end(rng)]).collect(),
        actions: (0..actions).map(|_| end(rng)).collect(),
    }
}

/// Reaches further from its action than any of the networks can see.
fn path(rng: &mut Rng) -> Graph {
    let link = |node| if node % 3 == 0 { [node, node + 1] } else { [node + 1, node] };
    Graph { edges: (0..59).map(link).collect(), actions: vec![30], ..random_graph(rng, 60, 0) }
}

#[track_caller]
fn assert_logits(network: &mut Network, graph: &Graph, expected: &[f32]) {
    let (name, nodes) = (network.name(), graph.kinds.len());
    let found = network.logits(graph).unwrap();
    assert_eq!(found.len(), expected.len());
    // A bfloat16 has eight significant bits.
    let precision = if name == "bfloat16" { 2e-2 } else { 1e-4 };
    let tolerance =
        precision * expected.iter().fold(1.0, |largest, logit| logit.abs().max(largest));
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() < tolerance,
            "{name}, {nodes} nodes: {found} for {expected}"
        );
    }
}

fn assert_matches_pytorch(networks: fn(&Weights) -> Vec<Network>) {
    let examples = Examples::from_bytes(EXAMPLES).unwrap().examples;
    let logits: Vec<Vec<f32>> = serde_json::from_str(LOGITS).unwrap();
    assert_eq!((examples.len(), logits.len()), (5, 5));
    for mut network in networks(Networks::from_bytes(MODEL).unwrap().weights(Task::Policy)) {
        for (example, expected) in examples.iter().zip(&logits) {
            assert_logits(&mut network, &example.graph, expected);
        }
    }
}

fn assert_matches_the_definition(networks: fn(&Weights) -> Vec<Network>) {
    let rng = &mut Rng::with_seed(1);
    let shapes = [(1, 16), (5, 32), (2, 48), (3, 64), (2, 80), (2, 128), (24, 64)];
    let random = shapes.map(|(blocks, channels)| random_weights(rng, blocks, channels));
    for weights in random.into_iter().chain([built_in()]) {
        let mut networks = networks(&weights);
        // Sizes go up and down, so that buffers both grow and hold stale rows.
        let sizes = [(1, 1), (0, 0), (25, 3), (400 / weights.blocks as u32, 300), (7, 0), (48, 2)];
        let graphs = sizes.map(|(nodes, actions)| random_graph(rng, nodes, actions));
        for graph in graphs.into_iter().chain([path(rng)]) {
            let expected = reference::logits(&weights, &graph);
            networks.iter_mut().for_each(|network| assert_logits(network, &graph, &expected));
        }
    }
}

fn assert_cuda_is_right() {
    let cuda = |weights: &Weights| vec![Network::cuda(weights).unwrap()];
    assert_matches_pytorch(cuda);
    assert_matches_the_definition(cuda);

    let rng = &mut Rng::with_seed(2);
    for (blocks, channels, nodes) in [(24, 64, 500), (2, 144, 1_000), (2, 16, 70_000)] {
        let weights = random_weights(rng, blocks, channels);
        let graph = random_graph(rng, nodes, 300);
        let mut portable = Network::every_cpu(&weights).last().unwrap();
        let expected = portable.logits(&graph).unwrap().to_vec();
        // The network moves to another thread, where its context is not yet current.
        let mut network = Network::cuda(&weights).unwrap();
        std::thread::spawn(move || assert_logits(&mut network, &graph, &expected)).join().unwrap();
    }
}

#[test]
fn every_instruction_set_matches_pytorch() {
    assert_matches_pytorch(|weights| Network::every_cpu(weights).collect());
}

#[test]
fn every_instruction_set_matches_the_definition() {
    assert_matches_the_definition(|weights| Network::every_cpu(weights).collect());
}

#[test]
fn examples_are_written_as_the_training_package_reads_them() {
    assert!(Examples::from_bytes(EXAMPLES).unwrap().to_bytes() == EXAMPLES);
}

#[test]
fn graphs_side_by_side_keep_their_logits() {
    let (rng, mut network) = (&mut Rng::with_seed(7), Network::cpu(&built_in()));
    let (mut joined, mut expected) = (Graph::default(), Vec::<f32>::new());
    for graph in [30, 1, 80].map(|nodes| random_graph(rng, nodes, 4)) {
        expected.extend(network.logits(&graph).unwrap());
        joined.append(&graph);
    }
    assert_eq!(network.logits(&joined).unwrap(), expected);
}

#[test]
fn blocks_skip_the_nodes_that_cannot_reach_a_logit() {
    let mut plan = super::Plan::default();
    plan.rebuild(&path(&mut Rng::with_seed(3)), 3);
    assert_eq!((plan.kinds.len(), plan.updated), (7, vec![5, 3, 1]));
}

#[test]
#[ignore = "needs an NVIDIA card"]
fn cuda_is_right_on_a_card() {
    assert_cuda_is_right();
}

#[test]
fn a_halted_pass_gives_no_logits() {
    let (weights, graph) = (built_in(), random_graph(&mut Rng::with_seed(1), 100, 5));
    let pass = |halt| Network::one_pass(&weights, &graph, &|| halt).map(|it| it.logits);
    assert_eq!(pass(false).unwrap(), Network::cpu(&weights).logits(&graph).unwrap());
    assert_eq!(pass(true), None);
}
