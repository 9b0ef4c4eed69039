use std::panic;
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use fastrand::Rng;

use super::strategy::Engine;
use super::*;
use crate::guidance::{Allowance, Model};
use crate::search::Cuts;
use crate::tableau::Layout;
use crate::testing::{problem, seeds, strategy_text};

const MODES: [Mode; 3] = [Mode::Predicted, Mode::RoundRobin, Mode::Sequential];

/// A search from the goal never ends, but a ground one is quick.
const DECOY: &str = "cnf(g,negated_conjecture,~p(a)). cnf(f,axiom,p(X) | ~p(f(X))).
    cnf(h,axiom,p(X) | ~p(h(X))). cnf(q,axiom,q). cnf(r,axiom,~q).";

fn strategy(text: &str) -> Strategy {
    text.parse().unwrap()
}

#[test]
fn a_strategy_prints_as_it_parses() {
    for seed in seeds(500) {
        let parsed = strategy(&strategy_text(&mut Rng::with_seed(seed)));
        assert_eq!(strategy(&parsed.to_string()), parsed);
    }
    assert_eq!(strategy("depth, cuts = rex, sine=1.5:2,").to_string(), "depth,sine=1.5:2");
}

#[test]
fn a_bad_strategy_names_the_fault() {
    for (text, cause) in [
        ("", "lazy, depth, ground"),
        ("lazy,cuts=r", "no `cuts`"),
        ("lazy,lambda=NaN", "0 to 1000"),
        ("depth,cuts", "none, r, ex"),
        ("ground,matching=101", "up to 100"),
        ("ground,sine=0.5:1", "at least 1"),
    ] {
        let message = text.parse::<Strategy>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_portfolio_has_a_guided_strategy_and_a_complete_one() {
    let is_complete = |it: Strategy| {
        let drops_premises = it.recipe.sine.is_some() || it.recipe.premises.is_some();
        it.engine == Engine::DepthFirst && it.cuts == Cuts::default() && !drops_premises
    };
    for schedule in
        MODES.into_iter().flat_map(|mode| [true, false].map(|it| Schedule::built_in(mode, it)))
    {
        assert!(
            schedule.strategies().all(|it| Schedule::all_strategies().any(|known| known == it))
        );
        assert!(schedule.strategies().any(|it| it.engine == Engine::BestFirst));
        assert!(schedule.strategies().any(is_complete));
    }
}

#[test]
fn the_first_proof_stops_every_core() {
    let problem = problem(DECOY);
    // The first never ends, so the second runs only on another core.
    let [endless, quick] = ["depth,cuts=none", "ground"].map(strategy);
    let setting = Setting::default();
    let workbench = Workbench::new(&problem, [endless, quick].into_iter(), setting);
    let schedule = Schedule::of_turns([(u64::MAX, endless), (u64::MAX, quick)]);
    let verdict = run(&workbench, schedule, &unlimited(2), None).verdict;
    assert!(matches!(verdict, Verdict::Refuted(winner, ..) if winner == quick));
}

#[test]
fn a_proof_does_not_wait_for_clauses_that_another_core_prepares() {
    let problem = problem(DECOY);
    let strategies @ [_, stuck, quick] =
        ["depth,cuts=none", "depth,miniscope=off", "ground"].map(strategy);
    let workbench = Workbench::new(&problem, strategies.into_iter(), Setting::default());
    let (gate, early) = (Barrier::new(2), std::sync::OnceLock::new());
    let hurry = |report: Report| {
        let is_proved = matches!(report.verdict, Verdict::Refuted(winner, ..) if winner == quick);
        early.set((is_proved, report.account.efforts[1].time.is_zero())).unwrap();
        gate.wait();
    };
    thread::scope(|scope| {
        // Keeps the second strategy from its clauses until the report has come.
        let blocker = scope.spawn(|| {
            workbench.material_slot(&stuck).get_or_init(|| {
                gate.wait();
                gate.wait();
                panic::resume_unwind(Box::new(()))
            });
        });
        gate.wait();
        let schedule = Schedule::of_turns(strategies.map(|it| (u64::MAX, it)));
        run(&workbench, schedule, &Limits { hurry: Some(&hurry), ..unlimited(3) }, None);
        blocker.join().unwrap_err();
    });
    assert_eq!(early.get(), Some(&(true, false)));
}

#[test]
fn a_strategy_that_found_no_room_runs_once_there_is_some() {
    // Full at the second turn, both before and after the first strategy is dropped.
    fn heap() -> usize {
        static LOOKS: AtomicUsize = AtomicUsize::new(0);
        if matches!(LOOKS.fetch_add(1, Relaxed), 2 | 3) { usize::MAX } else { 0 }
    }
    let problem = problem(DECOY);
    let strategies @ [_, quick] = ["depth,cuts=none", "ground,miniscope=off"].map(strategy);
    let workbench = Workbench::new(&problem, strategies.into_iter(), Setting::default());
    let schedule = Schedule::of_turns(strategies.map(|it| (1000, it)));
    let limits = Limits { heap: Some(heap), steps: Some(100_000), ..unlimited(1) };
    let verdict = run(&workbench, schedule, &limits, None).verdict;
    assert!(matches!(verdict, Verdict::Refuted(winner, ..) if winner == quick));
}

#[test]
fn no_pass_over_the_clauses_outlives_the_verdict() {
    let (problem, quick) = (problem("fof(a,axiom,p). fof(g,conjecture,p)."), strategy("ground"));
    let (model, allowance) = (Some(Model::default()), Allowance::new(usize::MAX));
    let setting = Setting { model, allowance, ..Setting::default() };
    let workbench = Workbench::new(&problem, [quick].into_iter(), setting);
    let material = workbench.material(&quick);
    let pass = || workbench.step_logits(material, &Layout::new(&material.matrix));
    assert!(pass().is_some());
    run(&workbench, Schedule::alone(quick, 1), &unlimited(1), None);
    assert_eq!(pass(), None);
}

fn unlimited(cores: usize) -> Limits<'static> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    Limits {
        deadline: None,
        bytes: usize::MAX,
        heap: None,
        steps: None,
        cores,
        stop: &NEVER,
        odometer: None,
        hurry: None,
    }
}

#[test]
fn a_panic_in_one_strategy_leaves_the_others_running() {
    let problem = problem("fof(a,axiom,p). fof(g,conjecture,p).");
    let [broken, sound] = ["lazy,sine=1:1", "depth"].map(strategy);
    // The first panics, since the workbench was not made for it.
    let workbench = Workbench::new(&problem, [sound].into_iter(), Setting::default());
    let schedule = Schedule::of_turns([(1000, broken), (1000, sound)]);
    let verdict = run(&workbench, schedule, &unlimited(1), None).verdict;
    assert!(matches!(verdict, Verdict::Refuted(winner, ..) if winner == sound));
}

#[test]
#[should_panic(expected = "the workbench was made for this strategy")]
fn a_limit_does_not_hide_a_panic() {
    let problem = problem("fof(a,axiom,p). fof(g,conjecture,p).");
    let [broken, sound] = ["lazy,sine=1:1", "depth"].map(strategy);
    let workbench = Workbench::new(&problem, [sound].into_iter(), Setting::default());
    let schedule = Schedule::of_turns([(1000, broken), (1000, sound)]);
    run(&workbench, schedule, &Limits { steps: Some(0), ..unlimited(1) }, None);
}
