//! Refutes ground clauses in the logic of equality, in small steps.
//!
//! A propositional solver proposes a model. Congruence closure answers with ground equality axioms
//! that rule it out, which the solver takes as ordinary clauses. So every refutation is plain
//! resolution from premises and axioms. Nothing here is trusted: the kernel verifies the result.

mod bank;
mod congruence;
mod solver;
#[cfg(test)]
mod tests;

use bank::{Bank, Signed};
use solver::{Clause, ClauseId, Justification, Solver};

use crate::logic::{Inference, Literal, Statement, Step};

/// Steps that end in the empty clause and are all needed for it, or `None` if there is a model.
/// [`Inference::Input`] refers to `premises`.
pub fn refute(premises: &[Vec<Literal>]) -> Option<Vec<Step>> {
    let (mut bank, mut solver) = (Bank::default(), Solver::default());
    let numbered: Vec<Vec<Signed>> = premises
        .iter()
        .map(|premise| premise.iter().map(|literal| bank.add_literal(literal)).collect())
        .collect();
    for (index, literals) in numbered.iter().enumerate() {
        solver.add(literals.clone(), Justification::Premise(index));
    }
    loop {
        if let Some(empty) = solver.solve() {
            return Some(spell_out(&solver.clauses[..=empty], premises, &bank));
        }
        // One true literal satisfies a premise. The rest of the model need not make sense.
        let true_literal = |premise: &Vec<Signed>| {
            *premise.iter().find(|&&literal| solver.is_true(literal)).expect("this is a model")
        };
        let literals: Vec<_> = numbered.iter().map(true_literal).collect();
        let axioms = congruence::violated_axioms(&mut bank, &literals);
        if axioms.is_empty() {
            return None;
        }
        axioms.into_iter().for_each(|axiom| solver.add(axiom, Justification::EqualityAxiom));
        // A repaired model tends to show one new conflict, but a different one shows many.
        solver.scramble();
    }
}

/// The steps that lead to the last clause.
fn spell_out(clauses: &[Clause], premises: &[Vec<Literal>], bank: &Bank) -> Vec<Step> {
    let statement = |literals: &[Signed]| {
        Statement::Clause(literals.iter().map(|&literal| bank.literal(literal)).collect())
    };
    let mut steps = Vec::new();
    let mut step_of = vec![0; clauses.len()];
    for id in ancestors_of_last(clauses) {
        match &clauses[id].justification {
            &Justification::Premise(index) => steps.push(Step {
                statement: Statement::Clause(premises[index].clone()),
                inference: Inference::Input(index),
                parents: Vec::new(),
            }),
            Justification::EqualityAxiom => {
                let mut literals = clauses[id].literals.clone();
                literals.sort_by_key(|&literal| (literal.is_positive(), literal));
                let (statement, inference) = (statement(&literals), Inference::Tautology);
                steps.push(Step { statement, inference, parents: Vec::new() });
            }
            Justification::Chain(chain) => {
                let mut resolvent = clauses[chain[0]].literals.clone();
                let mut previous = step_of[chain[0]];
                for &other in &chain[1..] {
                    resolve(&mut resolvent, &clauses[other].literals);
                    steps.push(Step {
                        statement: statement(&resolvent),
                        inference: Inference::Resolve,
                        parents: vec![previous, step_of[other]],
                    });
                    previous = steps.len() - 1;
                }
            }
        }
        step_of[id] = steps.len() - 1;
    }
    steps
}

fn ancestors_of_last(clauses: &[Clause]) -> impl Iterator<Item = ClauseId> {
    let mut is_needed = vec![false; clauses.len()];
    is_needed[clauses.len() - 1] = true;
    for (id, clause) in clauses.iter().enumerate().rev() {
        if let (true, Justification::Chain(chain)) = (is_needed[id], &clause.justification) {
            chain.iter().for_each(|&parent| is_needed[parent] = true);
        }
    }
    (0..clauses.len()).filter(move |&id| is_needed[id])
}

/// The clauses of a chain clash in exactly one literal.
fn resolve(resolvent: &mut Vec<Signed>, other: &[Signed]) {
    for &literal in other {
        match resolvent.iter().position(|own| own.proposition() == literal.proposition()) {
            Some(position) if resolvent[position] == literal => {}
            Some(position) => drop(resolvent.remove(position)),
            None => resolvent.push(literal),
        }
    }
}
