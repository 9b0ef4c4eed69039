//! The search for a model of given sizes.
//!
//! Clauses with few instances are ground at the start. The others get only the instances that a
//! candidate model violates.

use super::encoding::Encoding;
use super::sizes::{Nogood, Point, Sizes};
use super::sorts::bounded_sorts;
use super::symmetry::{self, Generators};
use super::{WORK_A_STEP, estimate};
use crate::engine::assignments::{Assignments, Next};
use crate::logic::{ClauseSet, Element, Interpretation};
use crate::sat::{Answer, Budget, Lit, Solver, Var};

/// With its watches.
const BYTES_A_CLAUSE: f64 = 80.0;
/// A candidate yields this many violations of one clause, and one more for every few before.
const LEAST_VIOLATIONS: usize = 16;
const INSTANCES_A_VIOLATION: usize = 4;
/// Once a candidate has failed, its test goes on for this many times the work of finding it.
const PATIENCE: u64 = 2;

pub enum Outcome {
    Model,
    NoModel(Nogood),
}

pub struct Grounding {
    pub encoding: Encoding,
    pub candidate: Interpretation,
    pub candidates: u64,
    pub instances: usize,
    point: Point,
    /// For each dimension, that it has at most its size, and then that it has at least that.
    assumptions: Vec<Lit>,
    /// By subsort.
    dimensions: Vec<usize>,
    /// The clauses that are yet to be ground, with the cheapest last.
    eager: Vec<usize>,
    /// The others, each with the number of its instances.
    lazy: Vec<(usize, usize)>,
    phase: Phase,
    lits: Vec<Lit>,
    stack: Vec<Element>,
    work: u64,
    /// The work when the solver last began.
    solving_since: u64,
}

enum Phase {
    Grounding,
    Solving,
    Testing(Test),
}

/// The test of a candidate goes round the lazy clauses, from where the last one stopped.
struct Test {
    untested: usize,
    /// Of the present clause.
    violations: usize,
    has_failed: bool,
    until: u64,
}

impl Grounding {
    /// A clause is ground at the start if it takes at most `eager` clauses, and they fit `bytes`.
    pub fn new(
        clause_set @ ClauseSet { signature, clauses }: &ClauseSet,
        generators: &[Generators],
        sizes: &Sizes,
        point: Point,
        eager: u64,
        bytes: usize,
    ) -> Self {
        let mut sat = Solver::default();
        sat.grow(2 * point.len());
        let assumptions: Vec<_> = (0..sat.vars()).map(|it| Lit::new(Var::new(it), true)).collect();
        let (dimensions, sizes) = (sizes.dimensions().to_vec(), sizes.of_subsorts(&point));
        let closed = dimensions.iter().map(|&dimension| assumptions[2 * dimension]).collect();
        let mut encoding = Encoding::new(sat, signature, sizes.clone(), closed);
        break_symmetry(&mut encoding, clause_set, generators);

        let cost = |(index, clause)| (estimate::clauses(clause, signature, &sizes), index);
        let mut costs: Vec<_> = clauses.iter().enumerate().map(cost).collect();
        costs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut room = bytes as f64 / BYTES_A_CLAUSE;
        let fitting = costs.iter().take_while(|it| {
            room -= it.0;
            it.0 <= eager as f64 && room >= 0.0
        });
        let (now, later) = costs.split_at(fitting.count());
        Self {
            encoding,
            candidate: Interpretation { sizes, ..Interpretation::trivial(signature) },
            candidates: 0,
            instances: 0,
            point,
            assumptions,
            dimensions,
            eager: now.iter().rev().map(|it| it.1).collect(),
            lazy: later.iter().map(|it| (it.1, 0)).collect(),
            phase: Phase::Grounding,
            lits: Vec::new(),
            stack: Vec::new(),
            work: clause_set.literals().map(|it| it.atom.size() as u64).sum(),
            solving_since: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.work + self.encoding.sat.work()
    }

    /// `searches` has one for each clause.
    pub fn step(
        &mut self,
        clause_set: &ClauseSet,
        searches: &mut [Assignments],
    ) -> Option<Outcome> {
        let until = self.work() + WORK_A_STEP;
        while self.work() < until {
            match self.phase {
                Phase::Grounding if self.encoding.flatten_next() => self.work += 1,
                Phase::Grounding => match self.eager.last() {
                    Some(&clause) => self.ground(clause, clause_set, &mut searches[clause]),
                    None => self.phase = Phase::Solving,
                },
                Phase::Solving => {
                    let budget = Budget { work: until - self.work(), ..Budget::UNLIMITED };
                    match self.encoding.sat.solve(&self.assumptions, budget) {
                        Answer::Unsat => return Some(Outcome::NoModel(self.nogood())),
                        Answer::Sat => self.read_candidate(),
                        Answer::Paused => {}
                    }
                }
                Phase::Testing(Test { untested: 0, has_failed: false, .. }) => {
                    return Some(Outcome::Model);
                }
                Phase::Testing(_) => self.test(clause_set, searches),
            }
        }
        None
    }

    fn ground(&mut self, index: usize, clause_set: &ClauseSet, search: &mut Assignments) {
        let (literals, mut budget) = (&clause_set.clauses[index].literals, WORK_A_STEP);
        self.lits.resize(literals.len(), self.assumptions[0]);
        let next = search.next(&self.candidate.sizes, &mut budget, |literal, values| {
            self.lits[literal] = self.encoding.lit(&literals[literal], values);
            self.encoding.sat.fixed(self.lits[literal]) == Some(true)
        });
        self.work += WORK_A_STEP - budget;
        match next {
            Next::Found => self.add_instance(index, clause_set),
            Next::Paused => {}
            Next::Done => {
                search.restart();
                self.eager.pop();
            }
        }
    }

    /// Adds `lits`. A clause that bounds a sort is guarded, so that a failure can blame that.
    fn add_instance(&mut self, index: usize, clause_set: &ClauseSet) {
        let (width, sorts) = (self.lits.len(), bounded_sorts(&clause_set.clauses[index]));
        self.lits.extend(sorts.map(|it| !self.assumptions[2 * self.dimensions[it.index()] + 1]));
        self.encoding.sat.add_clause(&self.lits, 0);
        self.lits.truncate(width);
        self.instances += 1;
    }

    fn read_candidate(&mut self) {
        self.candidates += 1;
        self.work += self.encoding.len() as u64;
        let until = self.work() + PATIENCE * (self.work() - self.solving_since);
        self.encoding.read_tables(&mut self.candidate.tables);
        let has_failed = !self.encoding.tie_wide_nodes();
        self.encoding.sat.restart();
        self.phase =
            Phase::Testing(Test { untested: self.lazy.len(), violations: 0, has_failed, until });
    }

    fn test(
        &mut self,
        clause_set @ ClauseSet { signature, .. }: &ClauseSet,
        searches: &mut [Assignments],
    ) {
        let work = self.work();
        let Phase::Testing(test) = &mut self.phase else { return };
        let place = test.untested.saturating_sub(1);
        if test.untested == 0 || test.has_failed && work > test.until {
            self.lazy.get(place).into_iter().for_each(|it| searches[it.0].restart());
            self.lazy.rotate_left(test.untested);
            return (self.phase, self.solving_since) = (Phase::Grounding, work);
        }
        let ((index, instances), mut budget) = (&mut self.lazy[place], WORK_A_STEP);
        let (index, candidate) = (*index, &self.candidate);
        let (literals, search) = (&clause_set.clauses[index].literals, &mut searches[index]);
        let next = search.next(&candidate.sizes, &mut budget, |literal, values| {
            let literal = &literals[literal];
            candidate.holds(signature, &literal.atom, values, &mut self.stack) == literal.positive
        });
        self.work += WORK_A_STEP - budget;
        let is_found = matches!(next, Next::Found);
        if is_found {
            (test.has_failed, test.violations, *instances) =
                (true, test.violations + 1, *instances + 1);
            self.lits.clear();
            self.lits.extend(literals.iter().map(|it| self.encoding.lit(it, search.values())));
        }
        if matches!(next, Next::Done)
            || test.violations >= LEAST_VIOLATIONS + *instances / INSTANCES_A_VIOLATION
        {
            search.restart();
            (test.untested, test.violations) = (place, 0);
        }
        if is_found {
            self.add_instance(index, clause_set);
        }
    }

    fn nogood(&self) -> Nogood {
        let blamed = |parity| {
            let core = self.encoding.sat.core().iter().map(|lit| lit.var().index());
            core.filter(|it| it % 2 == parity).map(|it| it / 2).collect()
        };
        Nogood { point: self.point.clone(), too_small: blamed(0), too_large: blamed(1) }
    }
}

/// These clauses hold at any larger size too, so they blame no sort.
fn break_symmetry(encoding: &mut Encoding, clause_set: &ClauseSet, generators: &[Generators]) {
    for Generators { clique, constants, .. } in generators {
        clique.iter().zip(0..).for_each(|(&constant, element)| encoding.fix(constant, element));
        let mut earlier: Vec<Vec<Lit>> = Vec::new();
        for (&constant, most) in constants.iter().zip(clique.len()..) {
            let values = encoding.cell_values(constant, &[]);
            if most >= values.len() {
                break;
            }
            encoding.sat.add_clause(&values[..=most], 0);
            // It takes a new element only if an earlier constant has the one before.
            for element in clique.len() + 1..=most {
                let before = earlier[element - 1 - clique.len()..].iter().map(|it| it[element - 1]);
                encoding.sat.add_clause(&Vec::from_iter(before.chain([!values[element]])), 0);
            }
            values[most + 1..].iter().for_each(|&value| encoding.sat.add_clause(&[!value], 0));
            earlier.push(values);
        }
    }
    for cell in symmetry::function_cells(clause_set, generators, encoding.sizes()) {
        let values = encoding.cell_values(cell.function, &cell.arguments);
        let (allowed, others) = values.split_at(cell.most as usize + 1);
        encoding.sat.add_clause(allowed, 0);
        others.iter().for_each(|&value| encoding.sat.add_clause(&[!value], 0));
    }
}
