//! Values for the variables that only arithmetic constrains, after Reynolds, King and Kuncak's
//! counterexample-guided instantiation.
//!
//! A second solver looks for numbers that make the clause false in the present model. Each variable
//! then takes the term of its tightest bound there, so that the instance rules out more than one
//! model. Any instance is sound, and nothing of the second solver enters a proof.

use std::mem;

use rustc_hash::FxHashMap;

use super::instances::{Instances, UNBOUND, instantiate, literals_of};
use super::shortlist::Proposal;
use crate::logic::{Meaning, Number, Numbers, Operator, Variable};
use crate::sat::{self, Budget, Lit};
use crate::smt::arithmetic::{Arithmetic, Column, Linear};
use crate::smt::{Classes, Outcome, Solver};
use crate::term::{Bank, Head, TermId};

/// The second solver may take this work, and as much again as the first has taken.
const LEAST_WORK: u64 = 20_000;
const WORK_TO_START: u64 = 100;

/// How a form compares with 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    AtLeast,
    Above,
}

/// What a literal says of numbers. A disequation says on which side the model has them.
pub fn constraint(lit: Lit, solver: &Solver) -> Option<(Linear, Relation)> {
    let (atom, bank, arithmetic) =
        (solver.atoms.atom(lit), &solver.atoms.bank, solver.arithmetic());
    let (form, holds, is_strict) = match bank.sides(atom) {
        Some((left, right)) => {
            let form = arithmetic.form(left)?.minus(arithmetic.form(right)?);
            if lit.is_positive() {
                return Some((form, Relation::Equal));
            }
            let is_above = arithmetic.evaluate(&form)?.is_positive();
            (form, is_above, true)
        }
        None => {
            let is_strict = matches!(bank.operator(atom)?, Operator::Less | Operator::Greater);
            (arithmetic.form(atom)?.clone(), lit.is_positive(), is_strict == lit.is_positive())
        }
    };
    Some((
        if holds { form } else { form.times(&(-1).into()) },
        if is_strict { Relation::Above } else { Relation::AtLeast },
    ))
}

/// Two ways to complete the proposal's values: by terms, and by plain numbers. `None` if the model
/// satisfies every such instance, or that is too hard to tell.
pub fn complete(
    proposal: &Proposal,
    instances: &mut Instances,
    model: &Classes,
) -> Option<[Vec<TermId>; 2]> {
    // The two solvers take turns with one bank.
    let spare = Bank::new(instances.bank().signature().clone());
    let mut second =
        Solver::new(mem::replace(&mut instances.solver.atoms.bank, spare), sat::Solver::default());
    let values = pose(proposal, instances, model, &mut second);
    let limit = LEAST_WORK + instances.solver.work().min(100 * LEAST_WORK);
    let completed = loop {
        match second.solve(Budget { work: LEAST_WORK, ..Budget::UNLIMITED }, u64::MAX) {
            Outcome::Model(classes) => break Some(project(&values, &classes, &mut second)),
            Outcome::Paused if second.work() < limit => {}
            _ => break None,
        }
    };
    instances.charge(WORK_TO_START + second.work());
    instances.solver.atoms.bank = second.atoms.bank;
    completed
}

/// Denies the clause, and fixes what the model knows. Returns the values, with variables in the gaps.
fn pose(
    proposal: &Proposal,
    instances: &Instances,
    model: &Classes,
    second: &mut Solver,
) -> Vec<TermId> {
    let (clause, stack, lits) =
        (&instances.clauses[proposal.clause], &mut Vec::new(), &mut Vec::new());
    let value = |(index, (&value, &sort))| match value {
        UNBOUND => second.atoms.bank.add_variable(Variable { index, sort }),
        _ => value,
    };
    let values: Vec<_> = (1..).zip(proposal.values.iter().zip(&clause.sorts)).map(value).collect();
    if !literals_of(clause, &values, &mut second.atoms, stack, lits) {
        second.add_premise(&mut Vec::new(), 0);
    }
    let mut units: Vec<_> = lits.iter().map(|&it| !it).collect();
    for (pattern, term) in &proposal.wishes {
        let wished = instantiate(pattern, &values, &mut second.atoms.bank, stack);
        units.push(second.atoms.equation(wished, *term));
    }
    units.into_iter().for_each(|unit| second.add_premise(&mut vec![unit], 0));
    while let Some(term) = second.new_terms.pop() {
        if let Some(known) = known(term, instances, model, second) {
            second.add_premise(&mut vec![known], 0);
            continue;
        }
        for (law, values) in instances.laws.of_term(term, &second.atoms.bank) {
            if literals_of(&instances.clauses[law], &values, &mut second.atoms, stack, lits) {
                second.add_premise(lits, 0);
            }
        }
    }
    values
}

/// The literal that gives a ground unknown or atom its value in the model.
fn known(term: TermId, instances: &Instances, model: &Classes, second: &mut Solver) -> Option<Lit> {
    let (first, bank) = (&instances.solver, &second.atoms.bank);
    if !bank.is_ground(term)
        || bank.head(term) == Head::EQUALITY
        || second.arithmetic().unknowns_within(term).is_some()
    {
        return None;
    }
    let value = match (bank.sort(term), bank.numbers(term)) {
        (None, _) => {
            return Some(second.atoms.lit(term, first.sat.value(first.atoms.find(term, true)?)?));
        }
        (_, Some(numbers)) => {
            // The model takes an unknown that it has never met to be 0.
            let value = first
                .arithmetic()
                .value(term)
                .or(bank.arguments(term).is_empty().then_some(Number::ZERO))?;
            let (arithmetic, bank) = second.arithmetic_mut();
            arithmetic.term(&value.into(), numbers, bank)
        }
        _ => constructor_of(term, model, bank)?,
    };
    (value != term).then(|| second.atoms.equation(term, value))
}

fn constructor_of(term: TermId, classes: &Classes, bank: &Bank) -> Option<TermId> {
    let is_value = |&it: &TermId| {
        bank.meaning(it) == Meaning::Constructor
            && bank.is_ground(it)
            && classes.class(it) == classes.class(term)
    };
    classes
        .relevant
        .binary_search(&term)
        .ok()
        .and_then(|_| classes.relevant.iter().copied().find(is_value))
}

fn project(values: &[TermId], classes: &Classes, second: &mut Solver) -> [Vec<TermId>; 2] {
    let mut constraints: Vec<_> =
        classes.literals.iter().filter_map(|&it| constraint(it, second)).collect();
    let (arithmetic, bank) = second.arithmetic_mut();
    // Terms go before the variables that they contain.
    let columns = constraints
        .iter()
        .flat_map(|it| &it.0.terms)
        .filter_map(|it| Some((arithmetic.unknown(it.0)?, it.0)));
    let mut open: Vec<_> = columns.filter(|it| !bank.is_ground(it.0)).collect();
    open.sort_unstable_by_key(|&(term, _)| {
        (bank.as_variable(term).is_some(), std::cmp::Reverse(term))
    });
    open.dedup();
    let mut solutions = Vec::new();
    for (term, column) in open {
        let solution = eliminate(column, &constraints, arithmetic);
        constraints.iter_mut().for_each(|it| it.0.substitute(column, &solution));
        solutions.push((term, column, solution));
    }
    let mut solved = FxHashMap::<TermId, (Column, Linear)>::default();
    for (term, column, mut solution) in solutions.into_iter().rev() {
        solved.values().for_each(|(later, value)| solution.substitute(*later, value));
        solved.insert(term, (column, solution));
    }
    [true, false].map(|is_symbolic| {
        let value = |&value: &TermId| match (
            bank.as_variable(value).filter(|it| it.index > 0),
            bank.numbers(value),
        ) {
            (None, _) => value,
            (Some(_), Some(numbers)) => {
                let plain = || arithmetic.value(value).unwrap_or_default().into();
                let form = solved
                    .get(&value)
                    .filter(|_| is_symbolic)
                    .map_or_else(plain, |it| it.1.clone());
                arithmetic.term(&form, numbers, bank)
            }
            (Some(Variable { sort, .. }), None) => {
                constructor_of(value, classes, bank).unwrap_or(Instances::any_term(sort))
            }
        };
        values.iter().map(value).collect()
    })
}

/// A form without `column` that satisfies the constraints as well as its value does.
fn eliminate(
    column: Column,
    constraints: &[(Linear, Relation)],
    arithmetic: &Arithmetic,
) -> Linear {
    let (own, value) =
        (Linear::from(column), |form: &Linear| arithmetic.evaluate(form).unwrap_or_default());
    let is_whole = |form: &Linear| arithmetic.numbers(form) == Numbers::Integers;
    // By side, the tightest bound: its distance, whether it is weak, and its form.
    let (mut tightest, mut period) = ([None, None], Number::ONE);
    for (form, relation) in constraints {
        let Some(coefficient) = form.coefficient(column) else { continue };
        let bound = own.minus(&form.times(&(&Number::ONE / coefficient)));
        if *relation == Relation::Equal {
            return bound;
        }
        // A coefficient that is not whole stems from a division, whose remainder must be kept.
        period = &period * &(&period * coefficient).denominator();
        let candidate = (value(&own.minus(&bound)).abs(), *relation == Relation::AtLeast, bound);
        let best: &mut Option<(Number, bool, Linear)> =
            &mut tightest[usize::from(coefficient.is_negative())];
        if best.as_ref().is_none_or(|it| (&candidate.0, candidate.1) < (&it.0, it.1)) {
            *best = Some(candidate);
        }
    }
    let ((distance, is_weak, bound), sign, other) = match tightest {
        [Some(lower), upper] => (lower, Number::ONE, upper),
        [None, Some(upper)] => (upper, Number::from(-1), None),
        [None, None] => return value(&own).into(),
    };
    let offset = match other {
        _ if is_whole(&own) => {
            Some(distance.modulo(&period)).filter(|it| is_weak || !it.is_zero()).unwrap_or(period)
        }
        _ if is_weak => Number::ZERO,
        Some((.., upper)) => {
            return bound.plus(&Number::ONE, &upper).times(&(&Number::ONE / &2.into()));
        }
        None => Number::ONE,
    };
    bound.plus(&sign, &offset.into())
}
