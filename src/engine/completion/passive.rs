//! The inferences that wait to be drawn, by weight and by age.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::inference::Inference;

/// Every so many picks, the oldest inference is drawn in place of the lightest.
const AGE_INTERVAL: u64 = 10;

#[derive(Default)]
pub struct Passive {
    /// Oldest first. Those that have been drawn are gone.
    inferences: Vec<Option<Inference>>,
    /// Weights, each with its index in `inferences`.
    lightest: BinaryHeap<Reverse<(u32, u32)>>,
    oldest: usize,
    picks: u64,
}

impl Passive {
    /// Those that were picked for their age count until their weight comes up.
    pub fn waiting(&self) -> usize {
        self.lightest.len()
    }

    pub fn least_weight(&self) -> Option<u32> {
        self.lightest.peek().map(|&Reverse((weight, _))| weight)
    }

    pub fn capacity(&self) -> usize {
        self.inferences.capacity()
    }

    pub fn push(&mut self, inference: Inference, weight: u32) {
        self.lightest.push(Reverse((weight, self.inferences.len() as u32)));
        self.inferences.push(Some(inference));
    }

    /// `is_retired` has an item for each clause.
    pub fn pick(&mut self, is_retired: &[bool]) -> Option<Inference> {
        self.picks += 1;
        let is_by_age = self.picks.is_multiple_of(AGE_INTERVAL);
        loop {
            let index = if is_by_age && self.oldest < self.inferences.len() {
                self.oldest += 1;
                self.oldest - 1
            } else {
                let Reverse((_, index)) = self.lightest.pop()?;
                index as usize
            };
            match self.inferences[index].take() {
                // What its parent has been simplified to gives the same again.
                Some(Inference::Overlap { from, into })
                    if is_retired[from.clause as usize] || is_retired[into.clause as usize] => {}
                Some(inference) => return Some(inference),
                None => {}
            }
        }
    }
}
