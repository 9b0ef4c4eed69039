//! Refutes ground clauses in the logic of equality, in small steps.
//!
//! A propositional solver proposes a model. Congruence closure answers with ground equality axioms
//! that rule it out, which the solver takes as ordinary clauses. So every refutation is plain
//! resolution from premises and axioms. Nothing here is trusted: the kernel verifies the result.

#[cfg(test)]
mod tests;

use fnv::{FnvHashMap, FnvHashSet};

use crate::ground::{
    Answer, Bank, ClauseRef, Clauses, Closure, Distinctness, Justification, Signed, Solver,
};
use crate::logic::{Inference, Literal, Signature, Statement, Step};

/// The number of the premises that deny the goal.
const ASSUMED: u32 = u32::MAX;

/// Steps that end in `goal`, or in a clause with only some of its literals, and are all needed for
/// it. Fails if it does not follow. A tautology gets no steps, since no derivation uses one.
/// Variables count as constants, and [`Inference::Input`] refers to `premises`.
pub fn derive(
    premises: &[Vec<Literal>],
    goal: &[Literal],
    signature: &Signature,
) -> Option<Vec<Step>> {
    let (mut bank, mut solver) = (Bank::default(), Solver::default());
    let assumptions: Vec<_> = goal.iter().map(|literal| !bank.add_literal(literal)).collect();
    let distinct = FnvHashSet::from_iter(assumptions.iter().copied());
    if distinct.iter().any(|&literal| distinct.contains(&!literal)) {
        return Some(Vec::new());
    }
    assumptions.into_iter().for_each(|literal| solver.add_premise(&mut vec![literal], ASSUMED));
    for (number, premise) in (0..).zip(premises) {
        solver.add_premise(&mut premise.iter().map(|it| bank.add_literal(it)).collect(), number);
    }
    let distinctness = Distinctness::new(signature);
    loop {
        if let Answer::Refuted(empty) = solver.solve(u64::MAX) {
            return Some(spell_out(solver.clauses(), empty, premises, &bank));
        }
        let literals = solver.implicant();
        let closure = Closure::new(&bank, &literals);
        let mut axioms = closure.violated_axioms(&mut bank, &literals);
        if axioms.is_empty() {
            axioms = distinctness.violated_axioms(&closure, &mut bank, &literals);
        }
        if axioms.is_empty() {
            return None;
        }
        axioms.into_iter().for_each(|axiom| solver.add_axiom(axiom));
        // A repaired model tends to show one new conflict, but a different one shows many.
        solver.scramble();
    }
}

/// The steps that lead to the clause `last`, but for those that resolve the goal's literals away.
fn spell_out(
    clauses: &Clauses,
    last: ClauseRef,
    premises: &[Vec<Literal>],
    bank: &Bank,
) -> Vec<Step> {
    let statement = |literals: &[Signed]| {
        Statement::Clause(literals.iter().map(|&literal| bank.literal(literal)).collect())
    };
    let mut steps = Vec::new();
    // For each clause, its step and what that states.
    let mut stated = FnvHashMap::<ClauseRef, (usize, Vec<Signed>)>::default();
    for clause in clauses.ancestors(last) {
        let mut literals = clauses.literals(clause).to_vec();
        let mut push = |statement, inference, parents| {
            steps.push(Step { statement, inference, parents });
            steps.len() - 1
        };
        let step = match clauses.justification(clause) {
            Justification::Premise(ASSUMED) => continue,
            &Justification::Premise(number) => {
                let premise = Statement::Clause(premises[number as usize].clone());
                push(premise, Inference::Input(number as usize), Vec::new())
            }
            Justification::EqualityAxiom => {
                literals.sort_by_key(|&literal| (literal.is_positive(), literal));
                push(statement(&literals), Inference::Tautology, Vec::new())
            }
            Justification::Chain(chain) => {
                let first = &stated[&chain[0]];
                literals.clone_from(&first.1);
                let others = chain[1..].iter().filter_map(|other| stated.get(other));
                others.fold(first.0, |previous, (step, other)| {
                    resolve(&mut literals, other);
                    push(statement(&literals), Inference::Resolve, vec![previous, *step])
                })
            }
        };
        stated.insert(clause, (step, literals));
    }
    steps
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
