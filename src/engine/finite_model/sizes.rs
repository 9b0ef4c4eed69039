//! Which sizes to try next.
//!
//! Subsorts that must be of one size share a dimension. A failure says which dimensions were too
//! small, and which may have been too large, and so rules out a whole box of sizes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fnv::{FnvHashMap, FnvHashSet};

use super::sorts::Subsort;
use super::symmetry::Generators;

/// A size for each dimension.
pub type Point = Vec<u32>;

/// There is no model that is at most as large as `point` in the dimensions `too_small`, and at
/// least as large in those `too_large`.
pub struct Nogood {
    pub point: Point,
    pub too_small: Vec<usize>,
    pub too_large: Vec<usize>,
}

pub struct Sizes {
    /// By subsort.
    dimensions: Vec<usize>,
    /// By subsort. A monotone one needs no more elements than it has ground terms.
    bounds: Vec<u32>,
    /// By dimension.
    is_monotone: Vec<bool>,
    /// With the least sum first.
    queue: BinaryHeap<Reverse<(u32, Point)>>,
    seen: FnvHashSet<Point>,
    nogoods: Vec<Nogood>,
}

impl Sizes {
    /// A subsort that is not monotone has its sort's size, and bounds all other parts of that sort.
    pub fn new(subsorts: &[Subsort], generators: &[Generators], least: u32) -> Self {
        let bounded: FnvHashSet<_> =
            subsorts[1..].iter().filter(|it| !it.is_monotone).map(|it| it.of).collect();
        let (mut shared, mut is_monotone) = (FnvHashMap::default(), Vec::new());
        let (mut dimensions, mut bounds, mut first) = (Vec::new(), Vec::new(), Point::new());
        for (subsort, Generators { clique, constants, functions }) in
            subsorts.iter().zip(generators)
        {
            let (unused, is_bounded) = (first.len(), bounded.contains(&subsort.of));
            let dimension =
                if is_bounded { *shared.entry(subsort.of).or_insert(unused) } else { unused };
            if dimension == unused {
                first.push(least.max(1));
                is_monotone.push(!is_bounded);
            }
            first[dimension] = first[dimension].max(clique.len() as u32);
            dimensions.push(dimension);
            let terms = (clique.len() + constants.len()).max(1) as u32;
            bounds.push(if subsort.is_monotone && functions.is_empty() { terms } else { u32::MAX });
        }
        let (queue, (seen, nogoods)) =
            (BinaryHeap::from([Reverse((0, first))]), Default::default());
        Self { dimensions, bounds, is_monotone, queue, seen, nogoods }
    }

    /// By subsort.
    pub fn dimensions(&self) -> &[usize] {
        &self.dimensions
    }

    pub fn of_subsorts(&self, point: &Point) -> Vec<u32> {
        self.dimensions.iter().zip(&self.bounds).map(|(&it, &bound)| point[it].min(bound)).collect()
    }

    pub fn next(&mut self) -> Option<Point> {
        while let Some(Reverse((_, point))) = self.queue.pop() {
            let excludes = |it: &&Nogood| {
                it.too_small.iter().all(|&at| point[at] <= it.point[at])
                    && it.too_large.iter().all(|&at| point[at] >= it.point[at])
            };
            let Some(nogood) = self.nogoods.iter().find(excludes) else { return Some(point) };
            self.grow(&point, &nogood.too_small.clone());
        }
        None
    }

    pub fn exclude(&mut self, nogood: Nogood) {
        self.grow(&nogood.point, &nogood.too_small);
        self.nogoods.push(nogood);
    }

    /// Growing a monotone dimension loses no model, so the smallest of those grow together.
    fn grow(&mut self, point: &Point, too_small: &[usize]) {
        let (mut monotone, others): (Vec<_>, Vec<_>) =
            too_small.iter().copied().partition(|&it| self.is_monotone[it]);
        let smallest = monotone.iter().map(|&it| point[it]).min();
        monotone.retain(|&it| Some(point[it]) == smallest);
        for grown in others.chunks(1).chain((!monotone.is_empty()).then_some(&monotone[..])) {
            let mut next = point.clone();
            grown.iter().for_each(|&dimension| next[dimension] += 1);
            if self.seen.insert(next.clone()) {
                self.queue.push(Reverse((next.iter().sum(), next)));
            }
        }
    }
}
