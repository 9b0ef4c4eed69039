//! Looks for the instances that a finite candidate model violates.
//!
//! If no function has a variable below it, the terms are finitely many. So either the instances
//! are refuted in the end, or a candidate passes.

use super::instances::Instances;
use super::ranking;
use crate::engine::assignments::{Assignments, Next};
use crate::logic::{ClauseSet, Interpretation, Term};
use crate::term::TermId;

/// How many violated instances of one clause a candidate yields.
const MAX_VIOLATIONS: usize = 16;
const WORK_A_STEP: u64 = 256;

pub fn has_finitely_many_terms(clause_set: &ClauseSet) -> bool {
    let is_flat = |term: &Term| {
        let mut is_ground = true;
        term.for_each_variable(&mut |_| is_ground = false);
        is_ground || matches!(term, Term::Variable(_))
    };
    clause_set.literals().all(|literal| literal.atom.arguments().iter().all(is_flat))
}

pub struct Candidate {
    pub interpretation: Interpretation,
    /// By sort and element, a term of that value.
    terms: Vec<Vec<TermId>>,
    /// The clause that is being tested, with its search and its violations so far.
    clause: usize,
    search: Option<(Assignments, usize)>,
    pub has_failed: bool,
}

impl Candidate {
    pub fn new((interpretation, terms): (Interpretation, Vec<Vec<TermId>>)) -> Self {
        Self { interpretation, terms, clause: 0, search: None, has_failed: false }
    }

    /// Tests it a little further. Returns the work that this took, unless the test is over.
    pub fn test(&mut self, clause_set: &ClauseSet, instances: &mut Instances) -> Option<u64> {
        let (clause, model) = (clause_set.clauses.get(self.clause)?, &self.interpretation);
        let (search, violations) = self.search.get_or_insert_with(|| (Assignments::new(clause), 0));
        let (mut budget, mut stack) = (WORK_A_STEP, Vec::new());
        // Distinct objects have elements of their own only once the solver has met them.
        let is_due = search.variables().is_empty() && instances.clauses[self.clause].instances == 0;
        let next = search.next(&model.sizes, &mut budget, |literal, values| {
            let literal = &clause.literals[literal];
            !is_due
                && model.holds(&clause_set.signature, &literal.atom, values, &mut stack)
                    == literal.positive
        });
        if let Next::Found = next {
            let mut values = vec![TermId::default(); search.values().len()];
            for variable in search.variables() {
                let index = variable.index as usize;
                values[index] = self.terms[variable.sort.index()][search.values()[index] as usize];
            }
            instances.add(self.clause, &values, ranking::LEVEL);
            (self.has_failed, *violations) = (true, *violations + 1);
        }
        if matches!(next, Next::Done) || *violations == MAX_VIOLATIONS {
            (self.clause, self.search) = (self.clause + 1, None);
        }
        Some(1 + WORK_A_STEP - budget)
    }
}
