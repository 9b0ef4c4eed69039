//! A proof that is shorter to read than the first to be found.

use std::time::{Duration, Instant};

use super::{Evidence, Options, Proof};
use crate::logic::{Cancel, Problem};
use crate::portfolio::{self, Found, Schedule, Settings, Verdict};

/// So many of the portfolio's strategies each have so many steps.
const STRATEGIES: usize = 16;
const STEPS: u64 = 500;
/// Under a time limit, all of them together have no longer.
const PATIENCE: Duration = Duration::from_millis(500);
/// A text of no more lines is short enough.
const SHORT: usize = 16;
/// On a larger problem, the strategies would take too long to start.
const MAX_FORMULAS: usize = 200;

/// It has fewer lines than `first` and no more steps, or else is `first`. Half of the time is left.
pub fn shortest(problem: &Problem, first: Proof, options: &Options, settings: &Settings) -> Proof {
    let size = |proof: &Proof| {
        let argument = proof.argument();
        (argument.to_string().lines().count(), argument.steps.len())
    };
    let ((mut lines, steps), mut best, now) = (size(&first), first, Instant::now());
    let deadline =
        settings.deadline.map(|it| now + PATIENCE.min(it.saturating_duration_since(now) / 2));
    let settings = Settings {
        deadline,
        max_steps: Some(STEPS),
        cores: 1,
        saves_traces: false,
        ..settings.clone()
    };
    let verify = |found: Found, cancel: &Cancel| Evidence::new(problem, found, options, cancel);
    let count =
        if problem.formula_count() > MAX_FORMULAS || problem.is_ground() { 0 } else { STRATEGIES };
    for strategy in Schedule::strategies(problem.higher.is_some()).take(count) {
        if lines > SHORT
            && let (Verdict::Checked(_, Evidence::Proof { proof, .. }), _) =
                portfolio::run(problem, Schedule::alone(strategy, 1), &settings, &verify)
            && let (own_lines, own_steps) = size(&proof)
            && own_lines < lines
            && own_steps <= steps
        {
            (lines, best) = (own_lines, *proof);
        }
    }
    best
}
