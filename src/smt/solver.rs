//! A SAT solver over atoms, which learns the laws that its models break.

use std::mem;

use fnv::FnvHashSet;

use super::{Atoms, Closure, distinctness};
use crate::logic::Meaning;
use crate::sat::{self, Answer, Budget, Lit};
use crate::term::Bank;

/// The tag of a law of equality or distinctness, in a proof.
pub const LAW: u32 = u32::MAX;

/// A premise this wide gives an implicant all its true literals, or each would cost a model.
const WIDE: u32 = 64;
/// The size of a law's entry in its table, with the slack.
const BYTES_A_LAW: usize = 96;

pub struct Solver {
    pub atoms: Atoms,
    pub sat: sat::Solver,
    /// The literals of the premises that are not known to be true at level 0, end to end.
    open_lits: Vec<Lit>,
    open_widths: Vec<u32>,
    laws: FnvHashSet<Vec<Lit>>,
    law_bytes: usize,
    /// Whether no symbol keeps terms apart by its meaning.
    is_free: bool,
    work: u64,
}

impl Solver {
    pub fn new(bank: Bank) -> Self {
        let signature = bank.signature();
        let is_free = signature.symbols().all(|it| signature.meaning(it) == Meaning::Free);
        let (atoms, sat) = (Atoms::new(bank), sat::Solver::with_proof_log());
        let (open_lits, open_widths, laws, law_bytes, work) = Default::default();
        Self { atoms, sat, open_lits, open_widths, laws, law_bytes, is_free, work }
    }

    pub fn work(&self) -> u64 {
        self.work + self.sat.work()
    }

    pub fn bytes(&self) -> usize {
        let open = size_of::<Lit>() * (self.open_lits.capacity() + self.open_widths.capacity());
        self.atoms.bytes() + self.sat.bytes() + open + self.law_bytes
    }

    pub fn laws(&self) -> usize {
        self.laws.len()
    }

    pub fn open_premises(&self) -> usize {
        self.open_widths.len()
    }

    pub fn add_premise(&mut self, lits: &mut Vec<Lit>, tag: u32) {
        lits.sort_unstable();
        lits.dedup();
        self.sat.restart();
        let is_tautology = lits.windows(2).any(|pair| pair[0] == !pair[1]);
        if !is_tautology && !lits.iter().any(|&it| self.sat.fixed(it) == Some(true)) {
            self.sat.add_clause(lits, tag);
            self.open_lits.extend(&*lits);
            self.open_widths.push(lits.len() as u32);
        }
    }

    /// Solves the clauses so far as propositional ones.
    pub fn solve(&mut self, budget: Budget) -> Answer {
        self.sat.solve(&[], budget)
    }

    /// After [`Answer::Sat`]: some of the model's literals, enough to make every premise true.
    pub fn implicant(&mut self) -> Vec<Lit> {
        let Self { sat, open_lits, open_widths, .. } = self;
        self.work += open_widths.len() as u64;
        let (mut chosen, mut is_chosen) = (sat.units().to_vec(), vec![false; sat.vars()]);
        let (mut next, mut kept) = (0, 0);
        open_widths.retain(|&width| {
            let premise = next..next + width as usize;
            next = premise.end;
            let holding =
                open_lits[premise.clone()].iter().filter(|&&it| sat.value(it) == Some(true));
            let cost = |&it: &Lit| (sat.fixed(it).is_none(), !is_chosen[it.var().index()], it);
            let (is_open, _, best) = holding.clone().map(cost).min().expect("this is a model");
            if is_open {
                for &lit in holding.filter(|&&it| it == best || width >= WIDE) {
                    chosen.extend(
                        (!mem::replace(&mut is_chosen[lit.var().index()], true)).then_some(lit),
                    );
                }
                open_lits.copy_within(premise, kept);
                kept += width as usize;
            }
            is_open
        });
        open_lits.truncate(kept);
        chosen
    }

    /// Adds the laws that `lits`, whose closure is given, break. Returns whether there are any.
    pub fn add_broken_laws(&mut self, closure: &Closure, lits: &[Lit]) -> bool {
        let mut laws = closure.broken_laws(&mut self.atoms, lits);
        if laws.is_empty() && !self.is_free {
            laws = distinctness::broken_laws(closure, &mut self.atoms, lits);
        }
        let are_broken = !laws.is_empty();
        for law in laws {
            if !self.laws.contains(&law) {
                self.sat.restart();
                self.sat.add_clause(&law, LAW);
                self.law_bytes += BYTES_A_LAW + size_of_val(&*law);
                self.laws.insert(law);
            }
        }
        are_broken
    }

    /// Whether `lit` was false when it last had a value.
    pub fn was_false(&self, lit: Lit) -> bool {
        lit.var().index() < self.sat.vars() && self.sat.saved_phase(lit.var()) != lit.is_positive()
    }
}
