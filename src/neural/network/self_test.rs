//! One small evaluation that a card must get right before a search relies on it.

use super::{GpuError, Network, Weights};
use crate::neural::graph::{Graph, KINDS};

/// Two whole tiles of the kernels, and part of a third.
const NODES: u32 = 40;
/// Of the largest logit. Ten times what the back ends' own tests allow, since weights vary.
const TOLERANCE: f32 = 1e-3;

pub fn compare_with_cpu(gpu: &mut Network, weights: &Weights) -> Result<(), GpuError> {
    let graph = Graph {
        kinds: (0..NODES).map(|node| (node as usize % KINDS) as u8).collect(),
        edges: (1..NODES).flat_map(|node| [[node / 3, node], [node, node * 7 % NODES]]).collect(),
        actions: (0..NODES).collect(),
    };
    // The fastest back end may round to bfloat16.
    let mut cpu = Network::every_cpu(weights).last().expect("the portable code runs anywhere");
    match disagreement(gpu.logits(&graph)?, cpu.logits(&graph)?) {
        None => Ok(()),
        Some((found, expected)) => Err(GpuError::fault(format!(
            "the card disagrees with the CPU on a test graph, giving {found} for {expected}"
        ))),
    }
}

/// Huge weights overflow on any back end, so only the CPU's finite logits count.
fn disagreement(found: &[f32], expected: &[f32]) -> Option<(f32, f32)> {
    let pairs = found.iter().copied().zip(expected.iter().copied());
    let mut pairs = pairs.filter(|(_, expected)| expected.is_finite());
    let largest = pairs.clone().fold(1.0, |largest, (_, expected)| expected.abs().max(largest));
    pairs.find(|(found, expected)| found.is_nan() || (found - expected).abs() > TOLERANCE * largest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_and_the_overflows_of_the_cpu_are_excused() {
        let expected = [100.0, 1.0, f32::INFINITY];
        assert_eq!(disagreement(&[100.01, 1.01, f32::NAN], &expected), None);
        for wrong in [1.2, f32::NAN, f32::INFINITY] {
            assert!(disagreement(&[100.0, wrong, 0.0], &expected).is_some(), "{wrong}");
        }
    }
}
