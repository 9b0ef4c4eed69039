//! Whose turn is next.

use std::collections::VecDeque;

use super::trace::{WORK_A_REPORT, checkpoint_after};

/// The length of a first turn, in reports.
const FIRST_TURN: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub entrant: usize,
    /// The turn ends when the entrant has done this much work in all its turns.
    pub until: u64,
}

/// Where an entrant stands after a turn.
#[derive(Clone, Copy)]
pub struct Standing {
    pub reports: u64,
    /// The proofs to expect while its work doubles, if they have been predicted.
    pub score: Option<f32>,
    /// What it cost to start, in reports.
    pub preparation: u64,
}

pub enum Agenda {
    /// After its last listed turn, an entrant has further ones that each double its work.
    Listed(VecDeque<Turn>),
    Ranked(Queue),
}

/// Rawson and Reger's scheduler, but by score for each unit of work. That falls as a strategy
/// runs, so none can starve another.
pub struct Queue {
    /// For each entrant that has started, its standing while it is paused.
    paused: Vec<Option<Standing>>,
    entrants: usize,
    /// The paper's `p_static`: the score that the next new entrant is taken to have.
    new_score: f32,
    /// What each start multiplies that by, since the best strategies come first.
    decay: f32,
    /// The most that any start has cost.
    preparation: u64,
}

impl Agenda {
    pub fn ranked(entrants: usize, new_score: f32, decay: f32) -> Self {
        Self::Ranked(Queue { paused: Vec::new(), entrants, new_score, decay, preparation: 0 })
    }

    /// `is_waiting` holds for the entrants that are neither running nor at an end.
    pub fn take(&mut self, is_waiting: impl Fn(usize) -> bool) -> Option<Turn> {
        match self {
            Self::Listed(turns) => {
                turns.remove(turns.iter().position(|it| is_waiting(it.entrant))?)
            }
            Self::Ranked(queue) => queue.take(),
        }
    }

    pub fn give_back(&mut self, turn: Turn, standing: Standing) {
        match self {
            Self::Listed(turns) if turns.iter().any(|later| later.entrant == turn.entrant) => {}
            Self::Listed(turns) => {
                turns.push_back(Turn { until: turn.until.saturating_mul(2), ..turn })
            }
            Self::Ranked(queue) => {
                queue.paused[turn.entrant] = Some(standing);
                queue.preparation = queue.preparation.max(standing.preparation);
            }
        }
    }

    /// For a first turn that could not be played.
    pub fn put_back(&mut self, turn: Turn) {
        match self {
            Self::Listed(turns) => turns.push_front(turn),
            Self::Ranked(queue) => {
                let (reports, score) = (FIRST_TURN - 1, Some(queue.new_score));
                queue.paused[turn.entrant] = Some(Standing { reports, score, preparation: 0 });
            }
        }
    }

    /// Which of these entrants, each with its bytes, is to lose its state: the one that promises
    /// least for the room that it takes.
    pub fn evict(&mut self, paused: impl Iterator<Item = (usize, usize)>) -> Option<usize> {
        let Self::Ranked(queue) = self else { return Some(paused.max_by_key(|it| it.1)?.0) };
        let promise = |&(entrant, bytes): &(usize, usize)| {
            queue.paused[entrant].map_or(0.0, |it| it.score()) / bytes as f32
        };
        let (entrant, _) = paused.min_by(|a, b| promise(a).total_cmp(&promise(b)))?;
        // Its next turn starts from nothing, so it must go further to be worth having.
        queue.paused[entrant].iter_mut().for_each(|it| it.reports *= 2);
        Some(entrant)
    }
}

impl Queue {
    fn take(&mut self) -> Option<Turn> {
        let paused =
            self.paused.iter().enumerate().filter_map(|(entrant, it)| Some((entrant, (*it)?)));
        let best = paused.max_by(|a, b| a.1.priority().total_cmp(&b.1.priority()));
        let new_priority = self.new_score / (FIRST_TURN + self.preparation) as f32;
        let has_new = self.paused.len() < self.entrants;
        let (entrant, reports) = match best {
            Some((entrant, standing)) if !has_new || standing.priority() > new_priority => {
                self.paused[entrant] = None;
                (entrant, checkpoint_after(standing.reports))
            }
            _ if has_new => {
                self.paused.push(None);
                self.new_score *= self.decay;
                (self.paused.len() - 1, FIRST_TURN)
            }
            _ => return None,
        };
        Some(Turn { entrant, until: reports * WORK_A_REPORT })
    }
}

impl Standing {
    fn score(&self) -> f32 {
        self.score.unwrap_or(1.0)
    }

    fn priority(&self) -> f32 {
        self.score() / self.reports as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each entrant's reports after so many turns on one core.
    fn reports_after(turns: usize, agenda: &mut Agenda, scores: &[f32]) -> Vec<u64> {
        let mut reports = vec![0; scores.len()];
        for _ in 0..turns {
            let turn = agenda.take(|_| true).unwrap();
            reports[turn.entrant] = turn.until / WORK_A_REPORT;
            let score = Some(scores[turn.entrant]);
            agenda.give_back(
                turn,
                Standing { reports: reports[turn.entrant], score, preparation: 0 },
            );
        }
        reports
    }

    #[test]
    fn a_promising_strategy_runs_before_a_new_one_starts() {
        let reports = |score| reports_after(3, &mut Agenda::ranked(3, 0.1, 1.0), &[score; 3]);
        assert_eq!(reports(1.0), [12, 0, 0]);
        assert_eq!(reports(0.01), [8, 8, 8]);
    }

    #[test]
    fn work_is_shared_in_proportion_to_scores_so_none_starves() {
        let reports =
            reports_after(120, &mut Agenda::ranked(3, 0.1, 0.5), &[1.0, 0.25, 1.0 / 512.0]);
        assert!((3..=5).contains(&(reports[0] / reports[1])), "{reports:?}");
        assert!((400..=640).contains(&(reports[0] / reports[2])), "{reports:?}");
    }

    /// The replay simulator's tests read the same record, so that the two cannot drift apart.
    #[test]
    fn the_reports_after_each_turn_are_those_on_record() {
        for (line, turns) in include_str!("../../tests/fixtures/turns.txt").lines().zip(1..) {
            let reports =
                reports_after(turns, &mut Agenda::ranked(3, 0.04, 0.8), &[0.11, 0.03, 0.7]);
            assert_eq!(format!("{reports:?}"), line);
        }
    }

    #[test]
    fn a_running_strategy_gets_no_second_core() {
        let mut agenda = Agenda::ranked(2, 0.1, 1.0);
        let entrants = [(); 3].map(|()| agenda.take(|_| true).map(|turn| turn.entrant));
        assert_eq!(entrants, [Some(0), Some(1), None]);
    }

    #[test]
    fn the_least_promising_is_evicted_or_else_the_largest() {
        let (mut ranked, bytes) = (Agenda::ranked(3, 9.0, 1.0), [(0, 5), (1, 6), (2, 7)]);
        reports_after(3, &mut ranked, &[0.5, 0.1, 0.3]);
        assert_eq!(ranked.evict(bytes.into_iter()), Some(1));
        assert_eq!(ranked.evict([(1, 1), (2, 1000)].into_iter()), Some(2));
        assert_eq!(Agenda::Listed(VecDeque::new()).evict(bytes.into_iter()), Some(2));
    }
}
