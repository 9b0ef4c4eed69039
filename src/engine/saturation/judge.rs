//! Asks the SMT solver whether the active ground units can all hold of numbers. With splitting, those
//! are the ground components, as in Reger and others' AVATAR modulo theories.

use super::clause::{Clause, ClauseId};
use super::history::Basis;
use super::state::State;
use super::to_bank::ToBank;
use crate::derive::Log;
use crate::preprocess::Prepared;
use crate::sat::{self, Budget, Lit};
use crate::smt::{Outcome, Solver};
use crate::term::Bank;

const WORK_A_STEP: u64 = 4_096;
/// Branches on integers, before it lets the units pass.
const PATIENCE: u64 = 8;

pub struct Judge {
    solver: Solver,
    /// Retired ones linger until the next judgement.
    units: Vec<(ClauseId, Lit)>,
    /// Whether there are units that it has not passed.
    pub is_stale: bool,
    /// Its lemmas, each of which denies some units.
    pub log: Log,
}

impl Judge {
    pub fn new(prepared: &Prepared) -> Self {
        let bank = Bank::new(prepared.clause_set.signature.clone());
        let solver = Solver::new(bank, sat::Solver::with_proof_log());
        Self { solver, units: Vec::new(), is_stale: false, log: Log::after(&prepared.log) }
    }

    pub fn work(&self) -> u64 {
        self.solver.work()
    }

    pub fn bytes(&self) -> usize {
        self.solver.bytes() + 4 * self.log.bank.bytes()
    }

    pub fn insert(&mut self, clause: ClauseId, state: &State) {
        if let [unit] = state.clauses[clause.index()].literals[..]
            && unit.is_ground(&state.terms)
        {
            let atoms = &mut self.solver.atoms;
            let literal = ToBank::default().literal(unit, state, &mut atoms.bank);
            self.units.push((clause, atoms.lit(literal.atom, literal.positive)));
            self.is_stale = true;
        }
    }

    /// Works for a while. Returns a recorded empty clause, if the units clash.
    pub fn judge(&mut self, state: &mut State) -> Option<Clause> {
        self.units.retain(|it| state.is_active[it.0.index()]);
        self.solver.assumptions = self.units.iter().map(|it| it.1).collect();
        self.solver.new_terms.clear();
        state.terms.tick(self.units.len());
        let outcome =
            self.solver.solve(Budget { work: WORK_A_STEP, ..Budget::UNLIMITED }, PATIENCE);
        let proof = matches!(outcome, Outcome::Refuted).then(|| self.solver.sat.proof()).flatten();
        // Two complementary units need no lemma, and are left to resolution.
        let proof = proof.filter(|it| !it.roots.is_empty());
        self.is_stale = proof.is_some() || matches!(outcome, Outcome::Paused);
        let lemma =
            self.log.record_ground(&self.solver, proof?, |_| unreachable!("it has no premises"))[0];

        let mut empty = Clause::default();
        state.history.begin();
        for lit in self.solver.sat.core() {
            let (unit, _) = self.units.iter().find(|it| it.1 == *lit).expect("it was assumed");
            let unit = &state.clauses[unit.index()];
            empty.assumptions = state.sets.union(empty.assumptions, unit.assumptions);
            state.history.cite_with(unit.step, &[]);
        }
        state.history.conclude(Basis::Judgement(lemma), &mut empty);
        Some(empty)
    }
}
