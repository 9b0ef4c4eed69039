//! Problems with enough conflicts for deletion, local search and both modes.

use super::*;

fn pigeon_clauses(count: usize) -> Clauses {
    let (mut clauses, holes) = pigeons(count, count - 1);
    clauses.extend(holes.iter().flat_map(|hole| at_most_one(hole)));
    clauses
}

#[test]
fn answers_check_when_chores_come_early_and_clauses_late() {
    let mut models = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let clauses = Vec::from_iter((0..415).map(|_| random_lits(3, 100, rng)));
        let assumptions = random_lits(rng.usize(..3), 100, rng);
        let mut solver = loaded(Solver::with_proof_log(), &clauses[..380].to_vec());
        let (mut added, mut answer) = (380, Answer::Paused);
        while added < clauses.len() || answer == Answer::Paused {
            if let Some(clause) = clauses.get(added) {
                solver.add_clause(clause, added as u32);
                added += 1;
            }
            hasten_a_chore(&mut solver, rng);
            answer = solver.solve(&assumptions, conflicts(10));
        }
        check_answer(&solver, answer, &clauses, &assumptions);
        models += u32::from(answer == Answer::Sat);
    }
    assert!((10..50).contains(&models), "{models}");
}

#[test]
fn neither_pauses_nor_the_log_change_the_search() {
    let clauses = pigeon_clauses(9);
    let mut whole = loaded(Solver::default(), &clauses);
    assert_eq!(whole.solve(&[], Budget::UNLIMITED), Answer::Unsat);

    let mut paused = loaded(Solver::with_proof_log(), &clauses);
    let mut calls = 0;
    while paused.solve(&[], Budget { conflicts: 50, work: 2000 }) == Answer::Paused {
        calls += 1;
        assert!(paused.conflicts() <= 50 * calls);
    }
    assert_eq!((paused.conflicts(), paused.work()), (whole.conflicts(), whole.work()));
    check_answer(&paused, Answer::Unsat, &clauses, &[]);
}

#[test]
fn a_budget_of_work_is_spent_and_little_more() {
    let mut solver = loaded(Solver::default(), &pigeon_clauses(10));
    let before = solver.work();
    assert_eq!(solver.solve(&[], Budget { work: 5000, ..Budget::UNLIMITED }), Answer::Paused);
    assert!((5000..5200).contains(&(solver.work() - before)));
}

#[test]
fn retired_clauses_leave_the_arena_and_the_log() {
    let (mut solver, clauses) = (Solver::with_proof_log(), pigeon_clauses(6));
    let (rounds, mut bytes) = (400, Vec::new());
    // Variables are never freed, so all are made first, and only garbage can add to the bytes.
    solver.grow(31 + rounds);
    for round in 0..rounds {
        // With one guard, its negation would be a unit, whose derivation must stay.
        let guards = [lit(30), lit(31 + round)];
        let guarded = |clause: &Vec<Lit>| [&clause[..], &guards.map(|it| !it)].concat();
        clauses.iter().for_each(|clause| solver.add_clause(&guarded(clause), 0));
        assert_eq!(solver.solve(&guards, Budget::UNLIMITED), Answer::Unsat);
        solver.add_clause(&[!guards[1]], 1);
        bytes.push(solver.bytes());
    }
    let (early, late) = bytes.split_at(50);
    let [early, late] = [early, late].map(|it| it.iter().copied().max().unwrap_or(0));
    assert!(late < 2 * early, "{early} {late}");
}
