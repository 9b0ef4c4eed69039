//! A SAT solver over atoms, with its theories.

use std::mem;

use super::arithmetic::{Arithmetic, Branch};
use super::theories::{BOUNDS, EQUALITY, Running, Source, Theories};
use super::{Atoms, Classes, distinctness};
use crate::logic::{Meaning, Operator};
use crate::sat::{self, Answer, Budget, Lit, Var};
use crate::term::{Bank, TermId};

/// A premise this wide gives an implicant all its true literals, or each would cost a model.
const WIDE: u32 = 64;
/// Reading a model takes a unit of work for each literal, and one for this many terms of the bank.
const TERMS_A_UNIT: usize = 8;
const WORK_A_TERM: u64 = 2;

pub enum Outcome {
    Refuted,
    /// Its integers may not be whole, if the caller has no patience for more branches.
    Model(Classes),
    Paused,
}

pub struct Solver {
    pub atoms: Atoms,
    pub sat: sat::Solver,
    /// Literals that hold for now. A refutation may rest on them.
    pub assumptions: Vec<Lit>,
    theories: Theories,
    /// By term, whether the theories have met it.
    is_met: Vec<bool>,
    /// Those that they have met since the caller last emptied this.
    pub new_terms: Vec<TermId>,
    /// The literals of the premises that are not known to be true at level 0, end to end.
    open_lits: Vec<Lit>,
    open_widths: Vec<u32>,
    laws: usize,
    /// Whether some symbol keeps terms apart by its meaning.
    has_distinctness: bool,
    /// Whether some function or predicate that is not arithmetic's takes a number.
    shares_numbers: bool,
    /// Since the last model.
    branches: u64,
    work: u64,
}

impl Solver {
    pub fn new(bank: Bank, sat: sat::Solver) -> Self {
        let signature = bank.signature();
        let mut declarations = signature.symbols().map(|it| &signature[it]);
        let has_distinctness = declarations.any(|it| {
            matches!(it.meaning, Meaning::DistinctObject | Meaning::Constructor | Meaning::Distinct)
        });
        let free = signature
            .symbols()
            .map(|it| &signature[it])
            .filter(|it| !matches!(it.meaning, Meaning::Operator(_)));
        let shares_numbers =
            free.flat_map(|it| &it.arguments).any(|&sort| signature.numbers(sort).is_some());
        let (theories, is_met, new_terms, open_lits, open_widths, laws, branches, work) =
            Default::default();
        let atoms = Atoms::new(bank);
        Self {
            atoms,
            sat,
            assumptions: Vec::new(),
            theories,
            is_met,
            new_terms,
            open_lits,
            open_widths,
            laws,
            has_distinctness,
            shares_numbers,
            branches,
            work,
        }
    }

    pub fn work(&self) -> u64 {
        self.work + self.sat.work()
    }

    pub fn bytes(&self) -> usize {
        let open = size_of::<Lit>() * (self.open_lits.capacity() + self.open_widths.capacity());
        self.atoms.bytes() + self.sat.bytes() + self.theories.bytes() + open
    }

    pub fn laws(&self) -> usize {
        self.laws
    }

    pub fn open_premises(&self) -> usize {
        self.open_widths.len()
    }

    pub fn source(&self, tag: u32) -> Source<'_> {
        self.theories.source(tag)
    }

    pub fn arithmetic(&self) -> &Arithmetic {
        &self.theories.arithmetic
    }

    /// With the bank, in which it builds terms.
    pub fn arithmetic_mut(&mut self) -> (&mut Arithmetic, &mut Bank) {
        (&mut self.theories.arithmetic, &mut self.atoms.bank)
    }

    /// `tag` is below 2³¹.
    pub fn add_premise(&mut self, lits: &mut Vec<Lit>, tag: u32) {
        lits.sort_unstable();
        lits.dedup();
        self.sat.restart();
        self.meet_atoms();
        let is_tautology = lits.windows(2).any(|pair| pair[0] == !pair[1]);
        if !is_tautology && !lits.iter().any(|&it| self.sat.fixed(it) == Some(true)) {
            self.sat.add_clause(lits, tag);
            self.open_lits.extend(&*lits);
            self.open_widths.push(lits.len() as u32);
        }
    }

    /// Makes at most `patience` branches on integers between two models.
    pub fn solve(&mut self, budget: Budget, patience: u64) -> Outcome {
        for [a, b, c] in mem::take(&mut self.theories.egraph.shortcuts) {
            let law =
                [!self.atoms.equation(a, b), !self.atoms.equation(b, c), self.atoms.equation(a, c)];
            self.add_law(&law);
        }
        self.meet_atoms();
        if !self.theories.new_nodes.is_empty() {
            self.sat.restart();
        }
        let theories = &mut Running(&mut self.theories, &self.atoms);
        match self.sat.solve_with(theories, &self.assumptions, budget) {
            Answer::Unsat => Outcome::Refuted,
            Answer::Sat if self.theories.arithmetic.is_feasible() => self.refine(patience),
            _ => Outcome::Paused,
        }
    }

    /// Tests a propositional model against what is too dear to be kept up during the search.
    fn refine(&mut self, patience: u64) -> Outcome {
        let arithmetic = &mut self.theories.arithmetic;
        if let Some(Branch { form, bound }) =
            arithmetic.branch().filter(|_| self.branches < patience)
        {
            let sides = [form, bound.into()].map(|it| {
                arithmetic.term(&it, crate::logic::Numbers::Integers, &mut self.atoms.bank)
            });
            let atom = self.atoms.bank.add_operation(Operator::LessEq, &sides);
            self.atoms.lit(atom, true);
            self.branches += 1;
            return Outcome::Paused;
        }
        arithmetic.choose_values(self.shares_numbers);
        let classes = Classes::new(self.implicant(), &self.atoms, &self.theories);
        self.work += (classes.relevant.len() + self.atoms.bank.len() / TERMS_A_UNIT) as u64;
        let mut laws = Vec::new();
        if self.atoms.bank.signature().has_arithmetic() {
            laws = classes.broken_congruences(&mut self.atoms, &self.theories);
            self.work += 3 * classes.relevant.len() as u64;
        }
        if laws.is_empty() && self.has_distinctness {
            laws = distinctness::broken_laws(&classes, &mut self.atoms);
        }
        if laws.is_empty() {
            self.branches = 0;
            return Outcome::Model(classes);
        }
        laws.iter().for_each(|law| self.add_law(law));
        Outcome::Paused
    }

    fn add_law(&mut self, law: &[Lit]) {
        self.sat.restart();
        self.sat.add_clause(law, EQUALITY);
        self.laws += 1;
    }

    /// Tells the theories of the atoms that have got variables.
    fn meet_atoms(&mut self) {
        while self.theories.is_node.len() < self.atoms.len() {
            let lit = Lit::new(Var::new(self.theories.is_node.len()), true);
            let (atom, bank) = (self.atoms.atom(lit), &mut self.atoms.bank);
            let of_numbers = bank.sides(atom).filter(|it| bank.numbers(it.0).is_some());
            let is_bound = bank.operator(atom).is_some_and(Operator::is_comparison);
            self.theories.is_node.push(!is_bound && (of_numbers.is_none() || self.shares_numbers));
            self.sat.grow(self.theories.is_node.len());
            if is_bound
                && let Some(truth) = self.theories.arithmetic.add_atom(lit.var(), atom, bank)
            {
                self.sat.add_clause(&[if truth { lit } else { !lit }], BOUNDS);
            }
            self.meet(atom, self.theories.is_node[lit.var().index()]);
            if let Some((left, right)) = of_numbers {
                let atoms = [[left, right], [right, left]]
                    .map(|it| self.atoms.bank.add_operation(Operator::LessEq, &it));
                let [below, above] = atoms.map(|atom| self.atoms.lit(atom, true));
                for clause in [&[!lit, below][..], &[!lit, above], &[lit, !below, !above]] {
                    self.sat.add_clause(clause, BOUNDS);
                }
                self.theories.arithmetic.add_equation(lit.var(), [below.var(), above.var()]);
            }
        }
    }

    fn meet(&mut self, term: TermId, is_node: bool) {
        self.is_met.resize(self.is_met.len().max(term.index() + 1), false);
        if mem::replace(&mut self.is_met[term.index()], true) {
            return;
        }
        let (arithmetic, bank) = self.arithmetic_mut();
        if bank.numbers(term).is_some() {
            arithmetic.linear(term, bank);
        }
        let unknowns = arithmetic.unknowns_within(term).map(Vec::from_iter);
        let parts = unknowns.clone().unwrap_or_else(|| bank.arguments(term).to_vec());
        crate::logic::stack::descend(|| parts.into_iter().for_each(|part| self.meet(part, true)));
        // The e-graph needs no constant, and takes a polynomial for one.
        let is_leaf = unknowns.is_some()
            || self.atoms.bank.arguments(term).is_empty() && self.atoms.bank.sort(term).is_some();
        self.theories.new_nodes.extend((is_node && !is_leaf).then_some(term));
        self.new_terms.push(term);
        self.work += WORK_A_TERM;
    }

    /// Some of the model's literals, enough to make every premise true.
    fn implicant(&mut self) -> Vec<Lit> {
        let Self { sat, assumptions, open_lits, open_widths, .. } = self;
        self.work += open_widths.len() as u64;
        let (mut chosen, mut is_chosen) =
            ([sat.units(), assumptions].concat(), vec![false; sat.vars()]);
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

    /// Whether `lit` was false when it last had a value.
    pub fn was_false(&self, lit: Lit) -> bool {
        lit.var().index() < self.sat.vars() && self.sat.saved_phase(lit.var()) != lit.is_positive()
    }
}
