//! A run's reports as a few equal buckets, in constant memory.

use crate::neural::predictor::BUCKETS;

/// With this many cells, neighbours merge. A bucket then spans at least two.
const MOST_CELLS: usize = 4 * BUCKETS;

/// Sums of successive reports, each of `N` figures.
pub struct Summary<const N: usize> {
    /// All but the last hold `width` reports.
    cells: Vec<[f32; N]>,
    width: u64,
    reports: u64,
}

impl<const N: usize> Summary<N> {
    pub fn new() -> Self {
        Self { cells: Vec::new(), width: 1, reports: 0 }
    }

    pub fn reports(&self) -> u64 {
        self.reports
    }

    pub fn push(&mut self, report: &[f32; N]) {
        if self.reports == MOST_CELLS as u64 * self.width {
            let merge = |[a, b]: &[[f32; N]; 2]| std::array::from_fn(|it| a[it] + b[it]);
            self.cells = self.cells.as_chunks().0.iter().map(merge).collect();
            self.width *= 2;
        }
        let cell = (self.reports / self.width) as usize;
        self.cells.resize(cell + 1, [0.0; N]);
        add(&mut self.cells[cell], report, 1.0);
        self.reports += 1;
    }

    /// The mean report in each tenth of the run. A cell on a border counts in proportion.
    pub fn buckets(&self) -> [[f32; N]; BUCKETS] {
        // Positions are in tenths of a report, so that every border is a whole number.
        let (span, end) = (self.width * BUCKETS as u64, self.reports * BUCKETS as u64);
        let mut buckets = [[0.0; N]; BUCKETS];
        for (index, cell) in (0..).zip(&self.cells) {
            let (first, last) = (index * span, end.min((index + 1) * span));
            for bucket in first / self.reports..last.div_ceil(self.reports) {
                let overlap =
                    last.min((bucket + 1) * self.reports) - first.max(bucket * self.reports);
                let share = overlap as f32 / (last - first) as f32;
                add(
                    &mut buckets[bucket as usize],
                    cell,
                    share * BUCKETS as f32 / self.reports as f32,
                );
            }
        }
        buckets
    }
}

fn add<const N: usize>(sum: &mut [f32; N], figures: &[f32; N], factor: f32) {
    sum.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += factor * figure);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeds;

    fn slow_buckets(reports: &[f32]) -> Vec<f32> {
        let tenths: Vec<_> = reports.iter().flat_map(|&it| [it; BUCKETS]).collect();
        tenths.chunks(reports.len()).map(|it| it.iter().sum::<f32>() / it.len() as f32).collect()
    }

    #[test]
    fn buckets_are_the_means_of_tenths() {
        for seed in seeds(200) {
            let (mut rng, mut summary) = (fastrand::Rng::with_seed(seed), Summary::new());
            let length = rng.usize(1..=MOST_CELLS << (seed % 6));
            let mut level = 0.0;
            let mut rise = |_| {
                level += rng.f32();
                level
            };
            let reports: Vec<_> = (0..length).map(&mut rise).collect();
            reports.iter().for_each(|&it| summary.push(&[it]));

            assert!(summary.cells.len() <= MOST_CELLS);
            // Merged reports are taken to be alike, which errs only in the cells on a border.
            let tolerance = 1e-2 + (summary.width - 1) as f32 / 4.0;
            for ([fast], slow) in summary.buckets().into_iter().zip(slow_buckets(&reports)) {
                assert!((fast - slow).abs() < tolerance, "seed {seed}: {fast}, not {slow}");
            }
        }
    }
}
