//! The passive set: inferences that wait in several queues, which take turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::criteria::{Criterion, Features};
use super::inference::Inference;
use super::options::Saturate;
use super::terms::Terms;

struct Queue {
    criterion: Criterion,
    turns: u8,
    /// A score, above the number of an inference.
    heap: BinaryHeap<Reverse<u64>>,
    /// By the latest forecast, it will not come to this score.
    reach: u32,
}

pub struct Passive {
    /// `None` once it has been selected.
    inferences: Vec<Option<Inference>>,
    queues: Vec<Queue>,
    /// The queue whose turn it is, and how many it has had in a row.
    current: usize,
    turns: u8,
    /// The length at which the next forecast is due.
    next_forecast: usize,
}

impl Passive {
    /// `favoured` is the number of turns for the clauses that a known proof favours.
    pub fn new(options: &Saturate, favoured: u8) -> Self {
        let Saturate { oldest, shallowest, smallest, cheapest, nearest, shortest, learned, .. } =
            *options;
        // Some queue must take every clause.
        let is_partial = oldest | shallowest | smallest | cheapest | shortest == 0;
        let criteria = [
            (Criterion::Learned, learned),
            (Criterion::Favoured, favoured),
            (Criterion::Nearest, nearest),
            (Criterion::Cheapest, cheapest),
            (Criterion::Smallest, smallest),
            (Criterion::Shortest, shortest),
            (Criterion::Shallowest, shallowest),
            (Criterion::Oldest, oldest.max(is_partial.into())),
        ];
        let queue =
            |(criterion, turns)| Queue { criterion, turns, heap: BinaryHeap::new(), reach: 0 };
        let queues = criteria.into_iter().filter(|it| it.1 > 0).map(queue).collect();
        Self { inferences: Vec::new(), queues, current: 0, turns: 0, next_forecast: 0 }
    }

    /// With those that have been selected since the last pruning.
    pub fn len(&self) -> usize {
        self.inferences.len()
    }

    pub fn bytes(&self) -> usize {
        let entries: usize = self.queues.iter().map(|it| it.heap.capacity()).sum();
        size_of::<Inference>() * self.inferences.capacity() + size_of::<u64>() * entries
    }

    pub fn push(&mut self, inference: Inference, features: &Features) {
        let number = self.inferences.len() as u64;
        self.inferences.push(Some(inference));
        for Queue { criterion, heap, .. } in &mut self.queues {
            if let Some(score) = criterion.score(features) {
                heap.push(Reverse(u64::from(score) << 32 | number));
            }
        }
    }

    /// Whether a clause may be among the next so many to be selected, if no better ones came. This is
    /// the forecast of Riazanov and Voronkov's limited resource strategy.
    pub fn is_within_reach(
        &mut self,
        features: &Features,
        selections: usize,
        terms: &Terms,
    ) -> bool {
        if self.len() >= self.next_forecast {
            terms.tick(self.len() * self.queues.len());
            self.next_forecast = self.len() + self.len() / 8 + 16;
            for (index, share) in self.shares(selections).into_iter().enumerate() {
                let queue = &mut self.queues[index];
                let mut waiting = Vec::from_iter(queue.heap.iter().map(|it| it.0));
                waiting.retain(|&it| self.inferences[it as u32 as usize].is_some());
                let last = (share < waiting.len()).then(|| *waiting.select_nth_unstable(share).1);
                queue.reach = (last.unwrap_or(u64::MAX) >> 32) as u32;
            }
        }
        self.queues
            .iter()
            .any(|it| it.criterion.score(features).is_some_and(|score| score < it.reach))
    }

    /// How many of so many selections each queue makes.
    fn shares(&self, selections: usize) -> Vec<usize> {
        let all_turns: usize = self.queues.iter().map(|it| usize::from(it.turns)).sum();
        self.queues.iter().map(|it| selections * usize::from(it.turns) / all_turns).collect()
    }

    /// Passes over orphans.
    pub fn select(&mut self, is_active: &[bool], terms: &Terms) -> Option<Inference> {
        for _ in 0..=self.queues.len() {
            let queue = &mut self.queues[self.current];
            while let Some(Reverse(entry)) =
                (self.turns < queue.turns).then(|| queue.heap.pop()).flatten()
            {
                terms.tick(30);
                let inference = self.inferences[entry as u32 as usize].take();
                if inference.is_some_and(|it| !it.is_orphan(is_active)) {
                    self.turns += 1;
                    return inference;
                }
            }
            (self.current, self.turns) = ((self.current + 1) % self.queues.len(), 0);
        }
        None
    }

    /// Lets the queue go again, after its turn went to a redundant clause.
    pub fn repeat_turn(&mut self) {
        self.turns = self.turns.saturating_sub(1);
    }

    /// Keeps at most about `count` inferences: those that the queues would select first. Returns
    /// whether any was lost that is no orphan.
    pub fn prune(&mut self, count: usize, is_active: &[bool], terms: &Terms) -> bool {
        terms.tick(2 * self.len() * self.queues.len());
        self.inferences.iter_mut().for_each(|it| *it = it.filter(|it| !it.is_orphan(is_active)));
        let (mut is_kept, mut lists) = (vec![false; self.len()], Vec::new());
        for (share, queue) in self.shares(count).into_iter().zip(&mut self.queues) {
            let mut entries = std::mem::take(&mut queue.heap).into_vec();
            entries.retain(|it| self.inferences[it.0 as u32 as usize].is_some());
            let share = share.min(entries.len());
            if share < entries.len() {
                entries.select_nth_unstable_by_key(share, |it| it.0);
            }
            entries[..share].iter().for_each(|it| is_kept[it.0 as u32 as usize] = true);
            lists.push(entries);
        }
        let (mut numbers, mut kept, mut has_lost) =
            (Vec::with_capacity(self.len()), Vec::new(), false);
        for (&inference, &is_kept) in self.inferences.iter().zip(&is_kept) {
            numbers.push(kept.len() as u32);
            kept.extend(is_kept.then_some(inference));
            has_lost |= !is_kept && inference.is_some();
        }
        (self.inferences, self.next_forecast) = (kept, 0);
        for (queue, entries) in self.queues.iter_mut().zip(lists) {
            let kept = entries.iter().filter(|it| is_kept[it.0 as u32 as usize]);
            let renumber = |it: u64| it >> 32 << 32 | u64::from(numbers[it as u32 as usize]);
            queue.heap = kept.map(|it| Reverse(renumber(it.0))).collect();
        }
        has_lost
    }
}
