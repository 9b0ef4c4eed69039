//! Undoes the preprocessing in a model.

use std::sync::Arc;

use crate::logic::stack::descend;
use crate::logic::{
    Abbreviation, Body, Clause, Element, Formula, Interpretation, Literal, Signature, Symbol,
    Table, Variable, advance, cells,
};

/// A removed clause is tried under no more assignments than this.
const MAX_ASSIGNMENTS: u64 = 1 << 22;

/// What it takes to make some removed clauses true.
#[derive(Clone, Debug)]
pub enum Removal {
    /// The predicate occurred with this sign only.
    Pure(Symbol, bool),
    /// Wherever the clause is false, the literal at this place can be made true.
    Blocked(Clause, usize),
    /// The symbol can be given the values of its definition.
    Defined(Arc<Abbreviation>),
}

/// Undoes the last of `removals` first. Fails if the model is too large for that.
pub fn restore(model: &mut Interpretation, removals: &[Removal], signature: &Signature) -> bool {
    removals.iter().rev().all(|removal| match *removal {
        Removal::Pure(predicate, sign) => {
            model.tables[predicate.index()] = Table::constantly(sign.into());
            true
        }
        Removal::Blocked(ref clause, place) => repair(model, clause, place, signature),
        Removal::Defined(ref definition) => {
            let mut evaluator = Evaluator {
                model,
                signature,
                values: Vec::new(),
                stack: Vec::new(),
                assignments: 0,
            };
            evaluator
                .table(definition)
                .map(|it| model.tables[definition.symbol.index()] = it)
                .is_some()
        }
    })
}

/// Each method fails if it would take too many assignments.
struct Evaluator<'a> {
    model: &'a Interpretation,
    signature: &'a Signature,
    /// By the index of the variable.
    values: Vec<Element>,
    stack: Vec<Element>,
    assignments: u64,
}

impl Evaluator<'_> {
    fn table(&mut self, Abbreviation { parameters, body, .. }: &Abbreviation) -> Option<Table> {
        let mut table = Table::default();
        self.any(parameters, &mut |this| {
            let value = match body {
                Body::Formula(formula) => this.holds(formula)?.into(),
                Body::Term(term) => this.model.value(term, &this.values, &mut this.stack),
                Body::Conditional(..) => return None,
            };
            let row = parameters.iter().map(|it| this.values[it.index as usize]);
            table.rows.extend((value != table.default).then(|| (row.collect(), value)));
            Some(false)
        })?;
        Some(table)
    }

    fn holds(&mut self, formula: &Formula) -> Option<bool> {
        Some(match formula {
            Formula::Constant(value) => *value,
            Formula::Atom(atom) => {
                self.model.holds(self.signature, atom, &self.values, &mut self.stack)
            }
            Formula::Not(operand) => !self.holds(operand)?,
            Formula::And(operands) => !self.has_operand(operands, false)?,
            Formula::Or(operands) => self.has_operand(operands, true)?,
            Formula::Implies(sides) => !self.holds(&sides[0])? || self.holds(&sides[1])?,
            Formula::Equivalent(sides) => self.holds(&sides[0])? == self.holds(&sides[1])?,
            Formula::ForAll(bound, body) => {
                !self.any(bound, &mut |this| Some(!this.holds(body)?))?
            }
            Formula::Exists(bound, body) => self.any(bound, &mut |this| this.holds(body))?,
        })
    }

    fn has_operand(&mut self, operands: &[Formula], value: bool) -> Option<bool> {
        operands.iter().try_fold(false, |found, it| Some(found || self.holds(it)? == value))
    }

    /// Whether some assignment to these variables passes the test.
    fn any(
        &mut self,
        bound: &[Variable],
        test: &mut dyn FnMut(&mut Self) -> Option<bool>,
    ) -> Option<bool> {
        let Some((&Variable { index, sort }, rest)) = bound.split_first() else {
            return test(self);
        };
        let (index, size) = (index as usize, self.model.sizes[sort.index()]);
        self.assignments += u64::from(size);
        (size > 0 && self.assignments <= MAX_ASSIGNMENTS).then_some(())?;
        self.values.resize(self.values.len().max(index + 1), 0);
        (0..size).try_fold(false, |found, element| {
            self.values[index] = element;
            Some(found || descend(|| self.any(rest, test))?)
        })
    }
}

fn repair(
    model: &mut Interpretation,
    clause: &Clause,
    place: usize,
    signature: &Signature,
) -> bool {
    let shape: Vec<_> = clause.variables().iter().map(|it| model.sizes[it.sort.index()]).collect();
    if cells(&shape) > MAX_ASSIGNMENTS {
        return false;
    }
    let Literal { positive, atom } = &clause.literals[place];
    let predicate = atom.predicate().expect("no clause is blocked on an equation");
    let (mut values, mut stack) = (vec![0; shape.len()], Vec::new());
    loop {
        let mut holds =
            |it: &Literal| model.holds(signature, &it.atom, &values, &mut stack) == it.positive;
        if !clause.literals.iter().any(&mut holds) {
            let row =
                atom.arguments().iter().map(|it| model.value(it, &values, &mut stack)).collect();
            model.tables[predicate.index()].rows.insert(row, (*positive).into());
        }
        if !advance(&mut values, &shape) {
            return true;
        }
    }
}
