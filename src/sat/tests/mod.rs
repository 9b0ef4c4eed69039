//! The solver against brute force, and its proofs against a checker that shares no code with it.

mod incremental;
mod long_runs;
mod theory;

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Answer, Budget, Lit, Origin, Solver, Step, Var};

/// A clause's tag is its index.
type Clauses = Vec<Vec<Lit>>;

fn lit(var: usize) -> Lit {
    Lit::new(Var::new(var), true)
}

fn random_lits(count: usize, vars: usize, rng: &mut Rng) -> Vec<Lit> {
    (0..count).map(|_| Lit::new(Var::new(rng.usize(..vars)), rng.bool())).collect()
}

fn conflicts(conflicts: u64) -> Budget {
    Budget { conflicts, ..Budget::UNLIMITED }
}

fn loaded(mut solver: Solver, clauses: &Clauses) -> Solver {
    clauses.iter().zip(0..).for_each(|(clause, tag)| solver.add_clause(clause, tag));
    solver
}

fn at_most_one(lits: &[Lit]) -> impl Iterator<Item = Vec<Lit>> {
    (0..lits.len()).flat_map(move |i| (0..i).map(move |j| vec![!lits[i], !lits[j]]))
}

/// The clauses that put each pigeon in a hole, and each hole's literals.
fn pigeons(pigeons: usize, holes: usize) -> (Clauses, Clauses) {
    let is_in = |pigeon, hole| lit(pigeon * holes + hole);
    let rows = (0..pigeons).map(|pigeon| (0..holes).map(|it| is_in(pigeon, it)).collect());
    let columns = (0..holes).map(|hole| (0..pigeons).map(|it| is_in(it, hole)).collect());
    (rows.collect(), columns.collect())
}

/// Tries both values of each variable in turn, until a clause is false.
fn has_model(clauses: &Clauses, assumptions: &[Lit]) -> bool {
    fn extend(by_last_var: &[Vec<&[Lit]>], values: &mut Vec<bool>) -> bool {
        let Some(clauses) = by_last_var.get(values.len()) else { return true };
        [false, true].into_iter().any(|value| {
            values.push(value);
            let is_true = |lit: &Lit| values[lit.var().index()] == lit.is_positive();
            let is_found =
                clauses.iter().all(|it| it.iter().any(is_true)) && extend(by_last_var, values);
            values.pop();
            is_found
        })
    }
    let mut by_last_var = Vec::new();
    for clause in clauses.iter().map(Vec::as_slice).chain(assumptions.chunks(1)) {
        let last = clause.iter().map(|lit| lit.var().index()).max().unwrap_or(0);
        by_last_var.resize(by_last_var.len().max(last + 1), Vec::new());
        by_last_var[last].push(clause);
    }
    extend(&by_last_var, &mut Vec::new())
}

/// Checks the model, or else the core and any proof.
fn check_answer(solver: &Solver, answer: Answer, clauses: &Clauses, assumptions: &[Lit]) {
    let is_true = |&lit: &Lit| solver.value(lit) == Some(true);
    if answer == Answer::Sat {
        assert_eq!(solver.trail().len(), solver.vars());
        assert!(assumptions.iter().all(is_true));
        assert!(clauses.iter().all(|clause| clause.iter().any(is_true)));
        assert!(solver.proof().is_none());
        return;
    }
    let core = solver.core();
    assert_eq!(answer, Answer::Unsat);
    assert!(core.iter().all(|lit| assumptions.contains(lit)));
    match solver.proof().map(|proof| proof.steps) {
        None => assert!(solver.log.is_none()),
        Some(steps) if steps.is_empty() => assert!(core.len() == 2 && core[0] == !core[1]),
        Some(steps) => {
            assert_eq!(check_proof(&steps, clauses), Ok(core.iter().map(|&it| !it).collect()));
        }
    }
}

/// Returns the conclusion, if every step is right and needed.
fn check_proof(steps: &[Step], clauses: &Clauses) -> Result<BTreeSet<Lit>, &'static str> {
    let require = |holds: bool, flaw| holds.then_some(()).ok_or(flaw);
    let set = |lits: &[Lit]| BTreeSet::from_iter(lits.iter().copied());
    let mut is_used = vec![false; steps.len() - 1];
    for (number, Step { lits, origin }) in steps.iter().enumerate() {
        let mut false_lits = set(lits);
        require(false_lits.len() == lits.len(), "a repeated literal")?;
        match origin {
            Origin::Premise(tag) => {
                require(false_lits == set(&clauses[*tag as usize]), "no premise")?
            }
            Origin::Resolvent(antecedents) => {
                require(antecedents.len() >= 2, "too few antecedents")?;
                for (at, &antecedent) in antecedents.iter().enumerate() {
                    require(antecedent < number, "not an earlier step")?;
                    is_used[antecedent] = true;
                    let mut open =
                        steps[antecedent].lits.iter().filter(|it| !false_lits.contains(it));
                    match (open.next(), open.next(), at + 1 == antecedents.len()) {
                        (None, _, true) => {}
                        (Some(&unit), None, false) if false_lits.insert(!unit) => {}
                        _ => return Err("not unit in its turn"),
                    }
                }
            }
        }
    }
    require(!is_used.contains(&false), "a needless step")?;
    Ok(set(&steps[steps.len() - 1].lits))
}

/// Makes some chore due at once, which a small problem would never reach.
fn hasten_a_chore(solver: &mut Solver, rng: &mut Rng) {
    match rng.u8(..5) {
        0 => solver.reductions.next = 0,
        1 => solver.reductions.explanations = usize::MAX / 2,
        2 if !solver.is_refuted => solver.switch_mode(),
        3 => solver.phases.next_rephase = 0,
        _ => {}
    }
    // Chores get a share of the effort since they last ran.
    solver.ticks += 100_000;
}

#[test]
fn the_checker_rejects_damaged_proofs() {
    let (mut clauses, holes) = pigeons(4, 3);
    clauses.extend(holes.iter().flat_map(|hole| at_most_one(hole)));
    let mut solver = loaded(Solver::with_proof_log(), &clauses);
    assert_eq!(solver.solve(&[], Budget::UNLIMITED), Answer::Unsat);
    let steps = solver.proof().expect("the log is on").steps;
    assert_eq!(check_proof(&steps, &clauses), Ok(BTreeSet::new()));
    for number in 0..steps.len() {
        let mut damaged = steps.clone();
        match &mut damaged[number].origin {
            Origin::Premise(tag) => *tag ^= 1,
            Origin::Resolvent(antecedents) => _ = antecedents.remove(0),
        }
        assert!(check_proof(&damaged, &clauses).is_err(), "step {number}");
    }
}
