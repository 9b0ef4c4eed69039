//! The scorer's arithmetic, for any instruction set.

use super::{HIDDEN, INPUTS, Ranker};
use crate::neural::simd::{LANES, Lanes, Simd};

/// Keeps the vectors of deep terms in the range that training has seen.
const CEILING: f32 = 6.0;
/// Independent sums, so that a multiplication need not wait for the one before.
const CHAINS: usize = 4;

/// Runs `$work` with `$simd` bound to an instruction set.
macro_rules! dispatch {
    ($instructions:expr, |$simd:ident| $work:expr) => {{
        use $crate::neural::simd::{Portable, Simd};
        match $instructions {
            #[cfg(target_arch = "x86_64")]
            $crate::neural::simd::InstructionSet::Avx512($simd) => $simd.enable(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::neural::simd::InstructionSet::Avx2($simd) => $simd.enable(
                #[inline(always)]
                || $work,
            ),
            _ => {
                let $simd = Portable;
                $simd.enable(|| $work)
            }
        }
    }};
}

pub(super) use dispatch;

/// An affine map from the graph network's channels. It runs once for a symbol or an input.
pub fn project(features: &[Lanes], matrix: &[Lanes]) -> Lanes {
    let mut sum = matrix[matrix.len() - 1];
    for (feature, row) in features.iter().flat_map(|it| &it.0).zip(matrix) {
        sum.0.iter_mut().zip(&row.0).for_each(|(sum, weight)| *sum += feature * weight);
    }
    sum
}

/// The vector of a term, from those of its head and its arguments.
#[inline(always)]
pub fn compose<'a, S: Simd>(
    simd: S,
    ranker: &Ranker,
    head: &Lanes,
    mut arguments: impl ExactSizeIterator<Item = &'a Lanes>,
) -> Lanes {
    let mut sums = [simd.splat(0.0); CHAINS];
    sums[0] = simd.load(head);
    if let Some(first) = arguments.next() {
        add_product(simd, &mut sums, first, &ranker.compose[0]);
    }
    if arguments.len() > 0 {
        let share = simd.splat(1.0 / arguments.len() as f32);
        let mean = simd.store(simd.multiply(total(simd, arguments), share));
        add_product(simd, &mut sums, &mean, &ranker.compose[1]);
    }
    let sum = simd.add(simd.add(sums[0], sums[1]), simd.add(sums[2], sums[3]));
    simd.store(simd.min(simd.max(sum, simd.splat(0.0)), simd.splat(CEILING)))
}

#[inline(always)]
fn add_product<S: Simd>(
    simd: S,
    sums: &mut [S::Vector; CHAINS],
    vector: &Lanes,
    matrix: &[Lanes; LANES],
) {
    for lane in 0..LANES {
        let (factor, row) = (simd.splat(vector.0[lane]), simd.load(&matrix[lane]));
        sums[lane % CHAINS] = simd.add_product(sums[lane % CHAINS], factor, row);
    }
}

#[inline(always)]
pub fn total<'a, S: Simd>(simd: S, vectors: impl Iterator<Item = &'a Lanes>) -> S::Vector {
    let mut sum = simd.splat(0.0);
    for vector in vectors {
        sum = simd.add(sum, simd.load(vector));
    }
    sum
}

#[inline(always)]
pub fn mean<S: Simd>(simd: S, pair: [&Lanes; 2]) -> Lanes {
    simd.store(simd.multiply(total(simd, pair.into_iter()), simd.splat(0.5)))
}

/// About half of `log2(1 + count)`: exact at powers of two, and linear between them.
#[inline(always)]
pub fn squash(counts: &[u16; LANES]) -> Lanes {
    let mut squashed = Lanes::default();
    for (squashed, &count) in squashed.0.iter_mut().zip(counts) {
        let bits = (f32::from(count) + 1.0).to_bits() - 1_f32.to_bits();
        *squashed = bits as i32 as f32 / (1 << 24) as f32;
    }
    squashed
}

/// One hidden layer, and its weighted sum.
#[inline(always)]
pub fn rate<S: Simd>(simd: S, ranker: &Ranker, inputs: &[Lanes; INPUTS]) -> f32 {
    let zero = simd.splat(0.0);
    let mut sums = [[simd.load(&ranker.bias[0]), simd.load(&ranker.bias[1])], [zero; HIDDEN]];
    for (input, matrix) in inputs.iter().zip(&*ranker.hidden) {
        for lane in 0..LANES {
            let (factor, sums) = (simd.splat(input.0[lane]), &mut sums[lane % 2]);
            for column in 0..HIDDEN {
                let row = simd.load(&matrix[lane][column]);
                sums[column] = simd.add_product(sums[column], factor, row);
            }
        }
    }
    let mut output = zero;
    for (column, weights) in ranker.output.iter().enumerate() {
        let hidden = simd.max(simd.add(sums[0][column], sums[1][column]), zero);
        output = simd.add_product(output, hidden, simd.load(weights));
    }
    let Lanes(mut lanes) = simd.store(output);
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}
