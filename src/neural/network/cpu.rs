//! The forward pass on one processor core.

use std::ops::Range;

use super::plan::Plan;
use super::weights::Weights;
use crate::groups::Groups;
use crate::neural::simd::{InstructionSet, LANES, Lanes, Portable, Simd, aligned};

/// How many nodes pass through one direction's matrix before the other's is needed. Their features
/// and that matrix fit in the first-level cache together.
const STRIP: usize = 24;

pub struct Cpu {
    pub instructions: InstructionSet,
    /// The number of [`Lanes`] in a row of any table here.
    width: usize,
    embedding: Vec<Lanes>,
    linear: Vec<Lanes>,
    bias: Vec<Lanes>,
    readout: Vec<Lanes>,
    /// Each node's features before and after the current block.
    before: Vec<Lanes>,
    after: Vec<Lanes>,
    /// Room for the neighbourhood means of a strip.
    means: Vec<Lanes>,
}

impl Cpu {
    pub fn new(weights: &Weights, instructions: InstructionSet) -> Self {
        let width = weights.channels / LANES;
        let linear = match instructions {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Bfloat16(_) => aligned(&paired_rows(&weights.linear, weights.channels)),
            _ => aligned(&weights.linear),
        };
        Self {
            instructions,
            width,
            embedding: aligned(&weights.embedding),
            linear,
            bias: aligned(&weights.bias),
            readout: aligned(&weights.readout),
            before: Vec::new(),
            after: Vec::new(),
            means: vec![Lanes::default(); STRIP * width],
        }
    }

    /// Once `halt` holds, it returns soon and the logits mean nothing.
    pub fn evaluate(&mut self, plan: &Plan, logits: &mut [f32], halt: &dyn Fn() -> bool) {
        let width = self.width;
        if self.before.len() < plan.kinds.len() * width {
            self.before.resize(plan.kinds.len() * width, Lanes::default());
            self.after.resize(plan.kinds.len() * width, Lanes::default());
        }
        for (features, &kind) in self.before.chunks_exact_mut(width).zip(&plan.kinds) {
            features.copy_from_slice(row(&self.embedding, width, kind as usize));
        }
        // Each tile is as large as leaves a few registers for its operands.
        match self.instructions {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Bfloat16(simd) if width.is_multiple_of(4) => {
                self.run_blocks::<_, 6, 4>(simd, plan, halt)
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Bfloat16(simd) => self.run_blocks::<_, 12, 2>(simd, plan, halt),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(simd) if width.is_multiple_of(4) => {
                self.run_blocks::<_, 6, 4>(simd, plan, halt)
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(simd) if width.is_multiple_of(2) => {
                self.run_blocks::<_, 12, 2>(simd, plan, halt)
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(simd) => self.run_blocks::<_, 12, 1>(simd, plan, halt),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(simd) => self.run_blocks::<_, 6, 1>(simd, plan, halt),
            InstructionSet::Portable => self.run_blocks::<_, 2, 1>(Portable, plan, halt),
        }
        for (logit, &action) in logits.iter_mut().zip(&plan.actions) {
            let pairs = self.features(action).iter().zip(&self.readout);
            let channels = pairs.flat_map(|(features, readout)| features.0.iter().zip(&readout.0));
            *logit = channels.map(|(feature, weight)| feature * weight).sum();
        }
    }

    /// Of one of the plan's actions, after the last block.
    pub fn features(&self, action: u32) -> &[Lanes] {
        row(&self.before, self.width, action as usize)
    }

    fn run_blocks<S: Simd, const ROWS: usize, const COLUMNS: usize>(
        &mut self,
        simd: S,
        plan: &Plan,
        halt: &dyn Fn() -> bool,
    ) {
        simd.enable(
            #[inline(always)]
            || match self.width {
                // Copies of the code for the usual widths, in which that is a constant.
                2 => self.blocks(Tile::<S, ROWS, COLUMNS> { simd, width: 2 }, plan, halt),
                4 => self.blocks(Tile::<S, ROWS, COLUMNS> { simd, width: 4 }, plan, halt),
                width => self.blocks(Tile::<S, ROWS, COLUMNS> { simd, width }, plan, halt),
            },
        );
    }

    #[inline(always)]
    fn blocks<S: Simd, const ROWS: usize, const COLUMNS: usize>(
        &mut self,
        tile: Tile<S, ROWS, COLUMNS>,
        plan: &Plan,
        halt: &dyn Fn() -> bool,
    ) {
        const { assert!(STRIP.is_multiple_of(ROWS)) };
        let (width, depth) = (tile.width, tile.depth());
        let means = self.means.as_chunks_mut().0;
        for (block, &updated) in plan.updated.iter().enumerate() {
            for first in (0..updated).step_by(STRIP) {
                if halt() {
                    return;
                }
                let nodes = first..updated.min(first + STRIP);
                let after = &mut self.after[nodes.start * width..nodes.end * width];
                after.copy_from_slice(&self.before[nodes.start * width..nodes.end * width]);
                for direction in 0..2 {
                    let linear = row(&self.linear, depth * width * LANES, 2 * block + direction);
                    let bias = row(&self.bias, width, 2 * block + direction);
                    tile.gather(&self.before, &plan.adjacency, nodes.clone(), direction, means);
                    for (means, after) in
                        means.chunks_exact(depth).zip(after.chunks_mut(ROWS * width))
                    {
                        tile.add_hidden(means, linear, bias, after);
                    }
                }
            }
            std::mem::swap(&mut self.before, &mut self.after);
        }
    }
}

/// The inner loops, which keep `COLUMNS` vectors of each of `ROWS` nodes in registers.
#[derive(Clone, Copy)]
struct Tile<S, const ROWS: usize, const COLUMNS: usize> {
    simd: S,
    /// A multiple of `COLUMNS`.
    width: usize,
}

impl<S: Simd, const ROWS: usize, const COLUMNS: usize> Tile<S, ROWS, COLUMNS> {
    /// The number of [`Lanes`] in one node's means.
    #[inline(always)]
    fn depth(self) -> usize {
        self.width / S::PACKED
    }

    /// Averages each node with its neighbours. `means` is by tile, column and node of the tile.
    #[inline(always)]
    fn gather(
        self,
        features: &[Lanes],
        adjacency: &Groups,
        nodes: Range<usize>,
        direction: usize,
        means: &mut [[Lanes; ROWS]],
    ) {
        let Self { simd, width } = self;
        for (index, node) in nodes.enumerate() {
            let neighbours = &adjacency[2 * node + direction];
            let share = simd.splat(1.0 / (neighbours.len() + 1) as f32);
            for first in (0..width).step_by(COLUMNS) {
                let mut sums = self.load(features, node * width + first);
                for &neighbour in neighbours {
                    let terms = self.load(features, neighbour as usize * width + first);
                    for column in 0..COLUMNS {
                        sums[column] = simd.add(sums[column], terms[column]);
                    }
                }
                for sum in &mut sums {
                    *sum = simd.multiply(*sum, share);
                }
                let start = index / ROWS * self.depth() + first / S::PACKED;
                let means = &mut means[start..][..COLUMNS / S::PACKED];
                for (column, means) in means.iter_mut().enumerate() {
                    means[index % ROWS] = simd.pack(&sums[column * S::PACKED..]);
                }
            }
        }
    }

    /// Adds `ReLU(means · linear + bias)` to `features`, which may have fewer than `ROWS` rows.
    #[inline(always)]
    fn add_hidden(
        self,
        means: &[[Lanes; ROWS]],
        linear: &[Lanes],
        bias: &[Lanes],
        features: &mut [Lanes],
    ) {
        let Self { simd, width } = self;
        for first in (0..width).step_by(COLUMNS) {
            let mut sums = [self.load(bias, first); ROWS];
            for (means, linear) in means.iter().zip(linear.chunks_exact(LANES * width)) {
                for lane in 0..LANES {
                    let weights = self.load(linear, lane * width + first);
                    for node in 0..ROWS {
                        let mean = simd.splat(means[node].0[lane]);
                        for column in 0..COLUMNS {
                            sums[node][column] =
                                simd.add_product(sums[node][column], mean, weights[column]);
                        }
                    }
                }
            }
            for (node, sums) in sums.iter().enumerate() {
                let start = node * width + first;
                if let Some(features) = features.get_mut(start..start + COLUMNS) {
                    for column in 0..COLUMNS {
                        let hidden = simd.max(sums[column], simd.splat(0.0));
                        features[column] =
                            simd.store(simd.add(simd.load(&features[column]), hidden));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn load(self, table: &[Lanes], start: usize) -> [S::Vector; COLUMNS] {
        let lanes = &table[start..start + COLUMNS];
        let mut vectors = [self.simd.splat(0.0); COLUMNS];
        for column in 0..COLUMNS {
            vectors[column] = self.simd.load(&lanes[column]);
        }
        vectors
    }
}

/// Rounds a matrix to bfloat16, and puts each two rows in the halves of one.
#[cfg(target_arch = "x86_64")]
fn paired_rows(matrix: &[f32], columns: usize) -> Vec<f32> {
    let round = |value: &f32| (value.to_bits() + (1 << 15)) >> 16;
    let pairs = matrix.chunks_exact(2 * columns).flat_map(|rows| rows.iter().zip(&rows[columns..]));
    pairs.map(|(low, high)| f32::from_bits(round(low) | round(high) << 16)).collect()
}

#[inline(always)]
fn row(table: &[Lanes], width: usize, index: usize) -> &[Lanes] {
    &table[index * width..][..width]
}
