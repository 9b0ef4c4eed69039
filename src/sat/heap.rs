//! Variables by a score that sums their conflicts with exponential decay: MiniSat's form of VSIDS.
//!
//! In the stable mode every unassigned variable is in the heap. Others leave when they surface.

use super::trail::Trail;
use super::{Var, bytes_of};

const DECAY: f64 = 0.95;
const MAX_INCREMENT: f64 = 1e100;
const ABSENT: u32 = u32::MAX;
const TICKS_A_POP: u64 = 24;

pub struct Heap {
    scores: Vec<f64>,
    /// For each variable, its index in `vars`, or `ABSENT`.
    places: Vec<u32>,
    /// A binary heap, with the highest score first.
    vars: Vec<Var>,
    /// Raising this is as good as lowering every score.
    increment: f64,
}

impl Default for Heap {
    fn default() -> Self {
        Self { scores: Vec::new(), places: Vec::new(), vars: Vec::new(), increment: 1.0 }
    }
}

impl Heap {
    /// The new variables are not yet in the heap.
    pub fn grow(&mut self, vars: usize) {
        self.scores.resize(vars, 0.0);
        self.places.resize(vars, ABSENT);
    }

    /// Adds a variable that goes before all the others.
    pub fn push_first(&mut self) {
        let highest = self.vars.first().map_or(0.0, |&var| self.score(var));
        self.scores.push(highest.next_up().max(f64::MIN_POSITIVE));
        self.places.push(ABSENT);
        self.insert(Var::new(self.scores.len() - 1));
    }

    pub fn len(&self) -> usize {
        self.scores.len()
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.scores) + bytes_of(&self.places) + bytes_of(&self.vars)
    }

    pub fn score(&self, var: Var) -> f64 {
        self.scores[var.index()]
    }

    pub fn bump(&mut self, var: Var) {
        self.scores[var.index()] += self.increment;
        if self.places[var.index()] != ABSENT {
            self.sift_up(var, self.places[var.index()] as usize);
        }
    }

    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > MAX_INCREMENT {
            self.scores.iter_mut().for_each(|score| *score /= MAX_INCREMENT);
            self.increment /= MAX_INCREMENT;
        }
    }

    pub fn insert(&mut self, var: Var) {
        if self.places[var.index()] == ABSENT {
            self.vars.push(var);
            self.sift_up(var, self.vars.len() - 1);
        }
    }

    /// The unassigned variable of the highest score.
    pub fn next(&mut self, trail: &Trail, ticks: &mut u64) -> Option<Var> {
        while trail.is_assigned(*self.vars.first()?) {
            *ticks += TICKS_A_POP;
            self.places[self.vars.swap_remove(0).index()] = ABSENT;
            self.sift_down(*self.vars.first()?);
        }
        self.vars.first().copied()
    }

    fn sift_up(&mut self, var: Var, mut place: usize) {
        while place > 0 && self.score(self.vars[(place - 1) / 2]) < self.score(var) {
            self.put(self.vars[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(var, place);
    }

    /// From the root.
    fn sift_down(&mut self, var: Var) {
        let (mut place, score) = (0, self.score(var));
        while let Some(&left) = self.vars.get(2 * place + 1) {
            let right = self.vars.get(2 * place + 2).copied().unwrap_or(left);
            let child = 2 * place + 1 + usize::from(self.score(right) > self.score(left));
            if self.score(self.vars[child]) <= score {
                break;
            }
            self.put(self.vars[child], place);
            place = child;
        }
        self.put(var, place);
    }

    fn put(&mut self, var: Var, place: usize) {
        self.vars[place] = var;
        self.places[var.index()] = place as u32;
    }
}
