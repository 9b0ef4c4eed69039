//! When to restart, and when to change mode.
//!
//! Oh observed that refutations need frequent restarts and models rare ones, so two modes take
//! turns. The focused mode restarts when recent glue is above its long-term average (Audemard and
//! Simon; the moving averages are Biere and Fröhlich's). The stable mode follows Luby's sequence,
//! by Knuth's reluctant doubling.

use super::Solver;

const FAST_WINDOW: u64 = 32;
const SLOW_WINDOW: u64 = 16_384;
/// The ratio of the fast average to the slow one above which the focused mode restarts.
const MARGIN: f64 = 1.1;
/// The fewest conflicts between restarts of the focused mode.
const MIN_INTERVAL: u64 = 2;
/// The conflicts for which a term of 1 in Luby's sequence stands.
const LUBY_UNIT: u64 = 1024;
/// In conflicts. Each focused turn is this much longer than the last, and the stable turn after it
/// gets as many ticks as it took.
const FIRST_TURN: u64 = 5000;

#[derive(Default)]
struct Averages {
    fast: f64,
    slow: f64,
    count: u64,
}

pub struct Restarts {
    glue: Averages,
    /// Since the last restart.
    conflicts: u64,
    /// Knuth's pair, of which the second is the term of Luby's sequence.
    reluctant: (u64, u64),
    /// The count of conflicts at which this focused turn ends.
    pub focused_until: u64,
    /// The ticks at which this turn began, if it is focused, or else will end.
    turn_ticks: u64,
    rounds: u64,
}

impl Default for Restarts {
    fn default() -> Self {
        Self {
            glue: Averages::default(),
            conflicts: 0,
            reluctant: (1, 1),
            focused_until: FIRST_TURN,
            turn_ticks: 0,
            rounds: 0,
        }
    }
}

impl Restarts {
    pub fn note_conflict(&mut self, glue: usize) {
        let Averages { fast, slow, count } = &mut self.glue;
        *count += 1;
        // Until its window is full, each is a plain mean.
        *fast += (glue as f64 - *fast) / FAST_WINDOW.min(*count) as f64;
        *slow += (glue as f64 - *slow) / SLOW_WINDOW.min(*count) as f64;
        self.conflicts += 1;
    }
}

impl Solver {
    pub(super) fn is_restart_due(&self) -> bool {
        let Restarts { glue, conflicts, reluctant, .. } = &self.restarts;
        if self.order.is_stable {
            *conflicts >= LUBY_UNIT * reluctant.1
        } else {
            *conflicts >= MIN_INTERVAL && glue.fast > MARGIN * glue.slow
        }
    }

    /// Keeps the decisions that would be made again (van der Tak, Ramos and Heule).
    pub(super) fn restart_reusing_trail(&mut self) {
        self.restarts.conflicts = 0;
        if self.order.is_stable {
            let (u, v) = self.restarts.reluctant;
            self.restarts.reluctant =
                if u & u.wrapping_neg() == v { (u + 1, 1) } else { (u, 2 * v) };
        }
        let Some(next) = self.order.next(&self.trail, &mut self.ticks) else { return };
        let mut levels = self.assumptions.len() as u32..self.trail.level();
        let is_overtaken =
            |&level: &u32| !self.order.prefers(self.trail.decision_after(level).var(), next);
        if let Some(level) = levels.find(is_overtaken) {
            self.backtrack(level);
        }
    }

    pub(super) fn is_switch_due(&self) -> bool {
        if self.order.is_stable {
            self.ticks >= self.restarts.turn_ticks
        } else {
            self.conflicts >= self.restarts.focused_until
        }
    }

    pub(super) fn switch_mode(&mut self) {
        self.backtrack(self.assumptions.len() as u32);
        self.order.switch_mode(self.vars());
        self.ticks += self.vars() as u64;
        self.phases.forget_target();
        let restarts = &mut self.restarts;
        (restarts.conflicts, restarts.reluctant) = (0, (1, 1));
        if self.order.is_stable {
            restarts.turn_ticks = self.ticks + (self.ticks - restarts.turn_ticks);
            restarts.rounds += 1;
        } else {
            restarts.turn_ticks = self.ticks;
            restarts.focused_until = self.conflicts + FIRST_TURN * (restarts.rounds + 1);
        }
    }
}
