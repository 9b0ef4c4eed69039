//! Whose slice is next.

use std::collections::VecDeque;

use super::trace::{WORK_A_REPORT, checkpoint_after};

/// The length of a first slice, in reports.
pub const FIRST_SLICE_REPORTS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    pub slot: usize,
    /// The slice ends when the slot has done this much work in all its slices.
    pub until: u64,
}

/// Where a slot stands after a slice.
#[derive(Clone, Copy)]
pub struct Priority {
    pub reports: u64,
    /// The proofs to expect while its work doubles, if they have been predicted.
    pub score: Option<f32>,
    /// What it cost to start, in reports.
    pub preparation: u64,
}

pub enum Scheduler {
    /// The slots in order, again and again. Each slice doubles a slot's work.
    Doubling(VecDeque<Slice>),
    Ranked(Queue),
}

/// Rawson and Reger's scheduler, but by score for each unit of work. That falls as a strategy
/// runs, so none can starve another.
pub struct Queue {
    /// For each slot that has started, its priority while it is paused.
    paused: Vec<Option<Priority>>,
    /// What each slot's score is multiplied by.
    weights: Vec<f32>,
    /// So many slots start at once, and take their first slices a report at a time. A problem that
    /// is easy for one kind of engine then does not wait for the others.
    openers: usize,
    /// The paper's `p_static`: the score that the next new slot is taken to have.
    new_score: f32,
    /// What each start multiplies that by, since the best strategies come first.
    decay: f32,
    /// The most that any start has cost.
    preparation: u64,
}

impl Scheduler {
    /// Each first slice ends at the work `until`.
    pub fn doubling(slots: usize, until: u64) -> Self {
        Self::Doubling((0..slots).map(|slot| Slice { slot, until }).collect())
    }

    pub fn ranked(weights: Vec<f32>, openers: usize, new_score: f32, decay: f32) -> Self {
        Self::Ranked(Queue {
            paused: Vec::new(),
            weights,
            openers,
            new_score,
            decay,
            preparation: 0,
        })
    }

    /// No other slice of that slot is taken until this one is given back.
    pub fn take(&mut self) -> Option<Slice> {
        match self {
            Self::Doubling(slices) => slices.pop_front(),
            Self::Ranked(queue) => queue.take(),
        }
    }

    pub fn give_back(&mut self, slice: Slice, priority: Priority) {
        match self {
            Self::Doubling(slices) => {
                slices.push_back(Slice { until: slice.until.saturating_mul(2), ..slice })
            }
            Self::Ranked(queue) => {
                let score = priority.score.map(|it| it * queue.weights[slice.slot]);
                queue.paused[slice.slot] = Some(Priority { score, ..priority });
                queue.preparation = queue.preparation.max(priority.preparation);
            }
        }
    }

    /// Which of these slots, each with its bytes, is to lose its state: the one that promises
    /// least for the room that it takes.
    pub fn evict(&mut self, paused: impl Iterator<Item = (usize, usize)>) -> Option<usize> {
        let Self::Ranked(queue) = self else { return Some(paused.max_by_key(|it| it.1)?.0) };
        let promise = |&(slot, bytes): &(usize, usize)| {
            queue.paused[slot].map_or(0.0, |it| it.score()) / bytes as f32
        };
        let (slot, _) = paused.min_by(|a, b| promise(a).total_cmp(&promise(b)))?;
        // Its next slice starts from nothing, so it must go further to be worth having.
        queue.paused[slot].iter_mut().for_each(|it| it.reports *= 2);
        Some(slot)
    }
}

impl Queue {
    fn take(&mut self) -> Option<Slice> {
        let paused = self.paused.iter().enumerate().filter_map(|(slot, it)| Some((slot, (*it)?)));
        let best = paused.max_by(|a, b| a.1.rate().total_cmp(&b.1.rate()));
        // Slots start in order, so a weighty one hurries those before it.
        let new_weight = self.weights[self.paused.len()..].iter().copied().fold(0.0, f32::max);
        let new_rate =
            new_weight * self.new_score / (FIRST_SLICE_REPORTS + self.preparation) as f32;
        let has_new = self.paused.len() < self.weights.len();
        let (slot, reports) = match best {
            _ if has_new && self.paused.len() < self.openers => {
                self.paused.push(None);
                (self.paused.len() - 1, 1)
            }
            Some((slot, priority)) if !has_new || priority.rate() > new_rate => {
                self.paused[slot] = None;
                (slot, checkpoint_after(priority.reports))
            }
            _ if has_new => {
                self.paused.push(None);
                self.new_score *= self.decay;
                (self.paused.len() - 1, FIRST_SLICE_REPORTS)
            }
            _ => return None,
        };
        Some(Slice { slot, until: reports * WORK_A_REPORT })
    }
}

impl Priority {
    fn score(&self) -> f32 {
        self.score.unwrap_or(1.0)
    }

    fn rate(&self) -> f32 {
        self.score() / self.reports as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each slot's reports after so many slices on one core.
    fn reports_after(slices: usize, scheduler: &mut Scheduler, scores: &[f32]) -> Vec<u64> {
        let mut reports = vec![0; scores.len()];
        for _ in 0..slices {
            let slice = scheduler.take().unwrap();
            reports[slice.slot] = slice.until / WORK_A_REPORT;
            let score = Some(scores[slice.slot]);
            scheduler
                .give_back(slice, Priority { reports: reports[slice.slot], score, preparation: 0 });
        }
        reports
    }

    #[test]
    fn a_promising_strategy_runs_before_a_new_one_starts() {
        let reports = |score| {
            reports_after(3, &mut Scheduler::ranked(vec![1.0; 3], 0, 0.1, 1.0), &[score; 3])
        };
        assert_eq!(reports(1.0), [12, 0, 0]);
        assert_eq!(reports(0.01), [8, 8, 8]);
    }

    #[test]
    fn the_openers_each_have_a_report_before_any_has_two() {
        let reports =
            reports_after(2, &mut Scheduler::ranked(vec![1.0; 3], 2, 0.1, 1.0), &[1.0; 3]);
        assert_eq!(reports, [1, 1, 0]);
    }

    #[test]
    fn work_is_shared_in_proportion_to_scores_so_none_starves() {
        let reports = reports_after(
            120,
            &mut Scheduler::ranked(vec![1.0; 3], 0, 0.1, 0.5),
            &[1.0, 0.25, 1.0 / 512.0],
        );
        assert!((3..=5).contains(&(reports[0] / reports[1])), "{reports:?}");
        assert!((400..=640).contains(&(reports[0] / reports[2])), "{reports:?}");
    }

    #[test]
    fn a_weight_multiplies_a_share_and_hastens_a_start() {
        let mut scheduler = Scheduler::ranked(vec![1.0, 4.0], 0, 0.1, 1.0);
        let reports = reports_after(60, &mut scheduler, &[0.1; 2]);
        assert!((3..=5).contains(&(reports[1] / reports[0])), "{reports:?}");
        let mut scheduler = Scheduler::ranked(vec![1.0, 1.0, 20.0], 0, 0.1, 1.0);
        assert_eq!(reports_after(3, &mut scheduler, &[1.0; 3]), [8, 8, 8]);
    }

    #[test]
    fn a_running_strategy_gets_no_second_core() {
        let mut scheduler = Scheduler::ranked(vec![1.0; 2], 0, 0.1, 1.0);
        let slots = [(); 3].map(|()| scheduler.take().map(|slice| slice.slot));
        assert_eq!(slots, [Some(0), Some(1), None]);
    }

    #[test]
    fn the_least_promising_is_evicted_or_else_the_largest() {
        let (mut ranked, bytes) =
            (Scheduler::ranked(vec![1.0; 3], 0, 9.0, 1.0), [(0, 5), (1, 6), (2, 7)]);
        reports_after(3, &mut ranked, &[0.5, 0.1, 0.3]);
        assert_eq!(ranked.evict(bytes.into_iter()), Some(1));
        assert_eq!(ranked.evict([(1, 1), (2, 1000)].into_iter()), Some(2));
        assert_eq!(Scheduler::Doubling(VecDeque::new()).evict(bytes.into_iter()), Some(2));
    }
}
