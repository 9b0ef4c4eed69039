//! Additions, assumptions and phases, on problems small enough for brute force.

use super::*;

#[test]
fn any_sequence_of_calls_agrees_with_brute_force() {
    let (mut models, mut cores, mut refutations) = (0, 0, 0);
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let mut solver = if seed % 4 == 0 { Solver::default() } else { Solver::with_proof_log() };
        let (mut clauses, mut assumptions, most_vars) =
            (Clauses::new(), Vec::new(), rng.usize(3..18));
        loop {
            let vars = most_vars.min(3 + clauses.len());
            for _ in 0..rng.usize(..12) {
                let len = if rng.u8(..30) == 0 { rng.usize(1..3) } else { rng.usize(3..6) };
                clauses.push(random_lits(len, vars, rng));
                solver.add_clause(&clauses[clauses.len() - 1], clauses.len() as u32 - 1);
            }
            if rng.bool() {
                assumptions.truncate(rng.usize(..4));
                assumptions.extend(random_lits(rng.usize(..3), vars, rng));
            }
            hasten_a_chore(&mut solver, rng);
            let answer = solver
                .solve(&assumptions, Budget { conflicts: rng.u64(..5), work: rng.u64(..200) });
            if answer == Answer::Paused {
                continue;
            }
            check_answer(&solver, answer, &clauses, &assumptions);
            if answer == Answer::Sat {
                models += 1;
                let unit = rng.choice(solver.units());
                assert!(unit.is_none_or(|&unit| !has_model(&clauses, &[!unit])), "seed {seed}");
                continue;
            }
            assert!(!has_model(&clauses, solver.core()), "seed {seed}");
            if solver.core().is_empty() {
                refutations += 1;
                break;
            }
            cores += 1;
        }
    }
    assert!(models > 1000 && cores > 1000 && refutations > 1000);
}

#[test]
fn the_empty_clause_refutes_for_good() {
    let clauses = vec![vec![lit(0)], vec![], vec![lit(1)]];
    let mut solver = loaded(Solver::with_proof_log(), &clauses);
    for assumptions in [&[][..], &[!lit(0)]] {
        assert_eq!(solver.solve(assumptions, conflicts(0)), Answer::Unsat);
        assert_eq!(solver.core(), []);
        assert_eq!(
            solver.proof().unwrap().steps,
            [Step { lits: vec![], origin: Origin::Premise(1) }]
        );
    }
}

#[test]
fn the_newest_variables_are_decided_first_and_false_in_both_modes() {
    for is_stable in [false, true] {
        let mut solver = Solver::default();
        if is_stable {
            solver.switch_mode();
        }
        solver.add_clause(&[lit(0), lit(1), lit(2)], 0);
        assert_eq!(solver.solve(&[], Budget::UNLIMITED), Answer::Sat);
        assert_eq!(solver.trail(), [!lit(2), !lit(1), lit(0)]);
    }
}

#[test]
fn a_new_clause_undoes_no_more_than_it_must() {
    let mut solver = Solver::default();
    solver.grow(5);
    assert_eq!(solver.solve(&[], Budget::UNLIMITED), Answer::Sat);
    solver.add_clause(&[lit(4), !lit(0)], 0);
    solver.add_clause(&[lit(4), lit(5), lit(6)], 1);
    assert_eq!(solver.trail(), [!lit(4), !lit(3), !lit(2), !lit(1), !lit(0)]);
    solver.add_clause(&[lit(2), lit(0)], 2);
    assert_eq!(solver.trail(), [!lit(4), !lit(3), !lit(2), lit(0)]);
    assert_eq!((solver.value(lit(0)), solver.fixed(lit(0))), (Some(true), None));
    solver.add_clause(&[lit(3)], 3);
    assert_eq!((solver.units(), solver.fixed(!lit(3))), (&[lit(3)][..], Some(false)));
}

#[test]
fn phases_outlast_a_restart_and_can_be_set() {
    let mut solver = Solver::default();
    assert_eq!(solver.solve(&[lit(0), !lit(1), !lit(2)], Budget::UNLIMITED), Answer::Sat);
    solver.restart();
    solver.set_phase(Var::new(2), true);
    assert_eq!([0, 1, 2, 3].map(|it| solver.saved_phase(Var::new(it))), [true, false, true, false]);
    assert_eq!(solver.solve(&[], Budget::UNLIMITED), Answer::Sat);
    assert_eq!(solver.trail(), [lit(2), !lit(1), lit(0)]);
}
