//! Reads the clause copies of a tableau as ground instances.

use super::instances::{InstanceId, Instances};
use super::ranking::{self, Distance};
use crate::engine::tableau::calculus::{Action, ClauseId, Mark, Tableau, Term, Variable};
use crate::logic::Sort;
use crate::logic::stack::descend;
use crate::term::{Bank, Head, TermId};

/// How many terms are read in a unit of work.
const TERMS_A_UNIT: u64 = 2;

#[derive(Clone, Copy, Default)]
struct Value {
    node: TermId,
    /// `node` is up to date if this is the present epoch.
    epoch: u64,
}

struct ClauseCopy {
    clause: ClauseId,
    first_variable: Variable,
    latest_instance: Option<InstanceId>,
}

#[derive(Default)]
pub struct Grounder {
    copies: Vec<ClauseCopy>,
    values: Vec<Value>,
    /// Advances whenever bindings have changed.
    epoch: u64,
    stack: Vec<TermId>,
    terms_read: u64,
}

impl Grounder {
    pub fn work(&self) -> u64 {
        self.terms_read / TERMS_A_UNIT
    }

    /// Adds the instances that are new after `action`, which was taken at `before`.
    pub fn ground(
        &mut self,
        tableau: &Tableau,
        action: Action,
        before: Mark,
        instances: &mut Instances,
    ) {
        let first_variable = before.variable_count();
        while self.copies.pop_if(|copy| copy.first_variable >= first_variable).is_some() {}
        let unchanged = if tableau.has_bound_older_than(before) { 0 } else { self.copies.len() };
        let copy = |clause| ClauseCopy { clause, first_variable, latest_instance: None };
        self.copies.extend(tableau.clause_used(action).map(copy));
        self.ground_from(unchanged, tableau, instances);
    }

    /// Adds the instances of a tableau with these copies, each with its first variable.
    pub fn ground_all(
        &mut self,
        tableau: &Tableau,
        copies: impl Iterator<Item = (ClauseId, Variable)>,
        instances: &mut Instances,
    ) {
        let copy =
            |(clause, first_variable)| ClauseCopy { clause, first_variable, latest_instance: None };
        self.copies.clear();
        self.copies.extend(copies.map(copy));
        self.ground_from(0, tableau, instances);
    }

    fn ground_from(&mut self, unchanged: usize, tableau: &Tableau, instances: &mut Instances) {
        self.epoch += 1;
        self.values.resize(tableau.terms().variable_count() as usize, Value::default());
        let distance = ranking::LEVEL * tableau.branch().depth() as Distance;
        for index in unchanged..self.copies.len() {
            let ClauseCopy { clause, first_variable, latest_instance } = self.copies[index];
            let sorts = tableau.matrix().variable_sorts(tableau.matrix().clause(clause));
            for (variable, &sort) in (first_variable..).zip(sorts) {
                let value = self.term(
                    tableau,
                    &mut instances.solver.atoms.bank,
                    Term::variable(variable),
                    sort,
                );
                self.stack.push(value);
            }
            if latest_instance.is_none_or(|latest| instances.values(latest) != self.stack) {
                let instance = instances.add(clause.0 as usize, &self.stack, distance);
                self.copies[index].latest_instance = Some(instance);
            }
            self.stack.clear();
        }
    }

    pub fn is_goal_false(
        &mut self,
        tableau: &Tableau,
        Instances { solver, .. }: &mut Instances,
    ) -> bool {
        let (goal, matrix, bank) =
            (tableau.branch().goal(), tableau.matrix(), &mut solver.atoms.bank);
        let atom = if goal.is_equality {
            self.application(tableau, bank, Head::EQUALITY, goal.atom, &[matrix.side_sort(goal); 2])
        } else {
            let sorts = &matrix.signature[goal.predicate].arguments;
            self.application(tableau, bank, goal.predicate.into(), goal.atom, sorts)
        };
        // Sides that only look alike once grounded are still for reflexivity to unify.
        bank.sides(atom).is_none_or(|(left, right)| left != right)
            && solver.atoms.find(atom, goal.positive).is_some_and(|lit| solver.was_false(lit))
    }

    #[inline]
    fn term(&mut self, tableau: &Tableau, bank: &mut Bank, term: Term, sort: Sort) -> TermId {
        let Some(variable) = term.as_variable() else {
            let head = tableau.terms().head(term);
            let sorts = &tableau.matrix().signature[head].arguments;
            return self.application(tableau, bank, head.into(), term, sorts);
        };
        let value = self.values[variable as usize];
        if value.epoch == self.epoch {
            return value.node;
        }
        let node = match tableau.terms().binding(variable) {
            Some(binding) => descend(|| self.term(tableau, bank, binding, sort)),
            None => Instances::any_term(sort),
        };
        self.values[variable as usize] = Value { node, epoch: self.epoch };
        self.terms_read += 1;
        node
    }

    fn application(
        &mut self,
        tableau: &Tableau,
        bank: &mut Bank,
        head: Head,
        term: Term,
        sorts: &[Sort],
    ) -> TermId {
        let first = self.stack.len();
        for (argument, &sort) in tableau.terms().arguments(term).zip(sorts) {
            let argument = self.term(tableau, bank, argument, sort);
            self.stack.push(argument);
        }
        let node = bank.add(head, &self.stack[first..]);
        self.stack.truncate(first);
        self.terms_read += 1;
        node
    }
}
