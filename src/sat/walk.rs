//! Local search for better phases: Balint and Schöning's ProbSAT, used as Cai and Zhang do.

use super::arena::{ClauseRef, Kind};
use super::{Lit, Solver};

const TICKS_A_LITERAL: u64 = 2;
const TICKS_A_FLIP: u64 = 24;

/// A full assignment, and the clauses that the trail leaves open.
struct Walk {
    clauses: Vec<ClauseRef>,
    /// The clauses of literal `l` are `occurrences[starts[l]..starts[l + 1]]`.
    occurrences: Vec<u32>,
    starts: Vec<u32>,
    /// For each clause, how many of its literals are true.
    counts: Vec<u32>,
    /// The false clauses, and for each of them its index in that list.
    broken: Vec<u32>,
    places: Vec<u32>,
    phases: Vec<bool>,
    ticks: u64,
}

impl Walk {
    fn new(solver: &Solver) -> Self {
        let Solver { arena, trail, .. } = solver;
        let is_open = |&clause: &ClauseRef| {
            arena.info(clause).kind == Kind::Permanent
                && !arena.lits(clause).iter().any(|&lit| trail.is_true(lit))
        };
        let clauses = Vec::from_iter(arena.iter().filter(is_open));
        let mut starts = vec![0; 2 * solver.vars() + 1];
        clauses.iter().flat_map(|&it| solver.open_lits(it)).for_each(|it| starts[it.index()] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut walk = Self {
            occurrences: vec![0; total as usize],
            starts,
            counts: vec![0; clauses.len()],
            broken: Vec::new(),
            places: vec![0; clauses.len()],
            phases: solver.phases.saved.clone(),
            ticks: TICKS_A_LITERAL * arena.words() as u64,
            clauses,
        };
        for clause in 0..walk.clauses.len() {
            for lit in solver.open_lits(walk.clauses[clause]) {
                walk.starts[lit.index()] -= 1;
                walk.occurrences[walk.starts[lit.index()] as usize] = clause as u32;
                walk.counts[clause] +=
                    u32::from(walk.phases[lit.var().index()] == lit.is_positive());
            }
            if walk.counts[clause] == 0 {
                walk.places[clause] = walk.broken.len() as u32;
                walk.broken.push(clause as u32);
            }
        }
        walk
    }

    fn range(&mut self, lit: Lit) -> std::ops::Range<usize> {
        let range = self.starts[lit.index()] as usize..self.starts[lit.index() + 1] as usize;
        self.ticks += TICKS_A_LITERAL + range.len() as u64 / 2;
        range
    }

    /// How many clauses would become false if `lit` were made true.
    fn breaks(&mut self, lit: Lit) -> usize {
        let range = self.range(!lit);
        self.occurrences[range].iter().filter(|&&it| self.counts[it as usize] == 1).count()
    }

    /// Makes a false literal true.
    fn flip(&mut self, lit: Lit) {
        self.ticks += TICKS_A_FLIP;
        self.phases[lit.var().index()] = lit.is_positive();
        for at in self.range(lit) {
            let clause = self.occurrences[at] as usize;
            self.counts[clause] += 1;
            if self.counts[clause] == 1 {
                let place = self.places[clause];
                self.broken.swap_remove(place as usize);
                if let Some(&moved) = self.broken.get(place as usize) {
                    self.places[moved as usize] = place;
                }
            }
        }
        for at in self.range(!lit) {
            let clause = self.occurrences[at] as usize;
            self.counts[clause] -= 1;
            if self.counts[clause] == 0 {
                self.places[clause] = self.broken.len() as u32;
                self.broken.push(clause as u32);
            }
        }
    }
}

impl Solver {
    /// Flips saved phases for so many ticks, and keeps those that left the fewest clauses false.
    /// Returns `false` if that effort would not pay for setting up.
    pub(super) fn walk(&mut self, effort: u64) -> bool {
        if effort < 2 * TICKS_A_LITERAL * self.arena.words() as u64 {
            return false;
        }
        let mut walk = Walk::new(self);
        let mut rng = fastrand::Rng::with_seed(self.conflicts);
        // Each clause that a flip breaks divides its chance by this. Longer clauses want more.
        let base = if self.phases.rephases % 2 == 1 { 2.5 } else { 2.0 + 3.0 * rng.f64() };
        let chances =
            Vec::from_iter(std::iter::successors(Some(1.0), |it| Some(it / base)).take(64));
        let (mut fewest, mut flipped, mut choices) = (walk.broken.len(), Vec::new(), Vec::new());
        while !walk.broken.is_empty() && walk.ticks < effort {
            let clause = walk.broken[rng.u32(..walk.broken.len() as u32) as usize];
            let mut total = 0.0;
            choices.clear();
            for lit in self.open_lits(walk.clauses[clause as usize]) {
                total += chances[walk.breaks(lit).min(chances.len() - 1)];
                choices.push((total, lit));
            }
            let drawn = total * rng.f64();
            let Some(&(_, lit)) = choices.iter().find(|choice| choice.0 >= drawn) else { break };
            walk.flip(lit);
            if flipped.len() < self.vars() {
                flipped.push(lit);
            }
            if walk.broken.len() < fewest {
                fewest = walk.broken.len();
                if flipped.len() < self.vars() {
                    self.phases.save(&flipped);
                } else {
                    self.phases.saved.copy_from_slice(&walk.phases);
                }
                flipped.clear();
            }
        }
        self.ticks += walk.ticks;
        true
    }

    fn open_lits(&self, clause: ClauseRef) -> impl Iterator<Item = Lit> {
        self.arena.lits(clause).iter().copied().filter(|&lit| !self.trail.is_false(lit))
    }
}
