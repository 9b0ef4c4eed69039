//! The network written as its definition, in double precision: the twin of every back end.

use crate::neural::graph::Graph;
use crate::neural::network::Weights;

pub fn logits(weights: &Weights, graph: &Graph) -> Vec<f32> {
    let channels = weights.channels;
    let row = |table: &[f32], index: usize| -> Vec<f64> {
        table[index * channels..][..channels].iter().map(|&value| value.into()).collect()
    };
    let add = |sum: &mut [f64], factor: f64, term: &[f64]| {
        sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor * term);
    };

    let mut features: Vec<_> =
        graph.kinds.iter().map(|&kind| row(&weights.embedding, kind.into())).collect();
    for block in 0..weights.blocks {
        let before = features.clone();
        for direction in 0..2 {
            let map = 2 * block + direction;
            let matrix: Vec<_> =
                (0..channels).map(|input| row(&weights.linear, map * channels + input)).collect();
            let (mut sums, mut counts) = (before.clone(), vec![1.0; before.len()]);
            for edge in &graph.edges {
                let (from, to) = (edge[direction] as usize, edge[1 - direction] as usize);
                add(&mut sums[to], 1.0, &before[from]);
                counts[to] += 1.0;
            }
            for (node, feature) in features.iter_mut().enumerate() {
                let mut hidden = row(&weights.bias, map);
                for (sum, matrix_row) in sums[node].iter().zip(&matrix) {
                    add(&mut hidden, sum / counts[node], matrix_row);
                }
                hidden.iter_mut().for_each(|value| *value = value.max(0.0));
                add(feature, 1.0, &hidden);
            }
        }
    }
    let readout = row(&weights.readout, 0);
    let logit = |feature: &[f64]| feature.iter().zip(&readout).map(|(x, u)| x * u).sum::<f64>();
    graph.actions.iter().map(|&action| logit(&features[action as usize]) as f32).collect()
}
