use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use fastrand::Rng;

use super::schedule::Slot;
use super::scheduler::Scheduler;
use super::*;
use crate::logic::{Cancel, Status};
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

/// A refit finds a strategy's line by its name in traces.
#[test]
fn the_pools_spell_their_strategies_as_they_print() {
    for line in [include_str!("pool.txt"), include_str!("higher.txt")]
        .iter()
        .flat_map(|it| it.lines().skip(1))
    {
        let (_, text) = line.split_once(' ').unwrap();
        assert_eq!(strategy(text).to_string(), text);
    }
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
fn every_schedule_has_the_lazy_engine_and_a_complete_strategy() {
    for (mode, is_guided) in MODES.into_iter().flat_map(|mode| [(mode, true), (mode, false)]) {
        let slots = Schedule::built_in(&problem(DECOY), mode, is_guided, 1).slots;
        assert!(slots.iter().any(|it| it.strategy.engine.options().name() == "lazy"));
        assert!(slots.iter().any(|it| it.strategy == strategy("saturate,learned=30")));
    }
}

#[test]
fn every_core_has_a_search_of_its_own() {
    for cores in [1, 8, 64, 200] {
        let built_in = Schedule::built_in(&problem(DECOY), Mode::Predicted, true, cores);
        for schedule in [built_in, Schedule::for_ground_problem(cores)] {
            let searches = schedule.slots.iter().map(|it| (it.strategy.to_string(), it.variant));
            assert!(std::collections::BTreeSet::from_iter(searches).len() >= cores);
        }
    }
}

/// Runs the strategies in turn on the decoy, with slices of this much work at first.
fn run_on_decoy(
    strategies: &[&str],
    work: u64,
    settings: Settings,
    verify: &(dyn Fn(Found, &Cancel) -> Result<(), Refusal> + Sync),
) -> Verdict<()> {
    let slot = |text: &&str| Slot::whole(strategy(text));
    let (slots, scheduler) =
        (strategies.iter().map(slot), Scheduler::doubling(strategies.len(), work));
    let schedule = Schedule { slots: slots.collect(), scheduler, predicts: false };
    run(&problem(DECOY), schedule, &Settings { cores: settings.cores.max(1), ..settings }, verify).0
}

#[track_caller]
fn assert_won_by(verdict: Verdict<()>, winner: &str) {
    assert!(matches!(verdict, Verdict::Checked(found, ()) if found == strategy(winner)));
}

fn accept(_: Found, _: &Cancel) -> Result<(), Refusal> {
    Ok(())
}

/// Meets the refutations of `ground` with `fault`, and accepts those from unfolded clauses.
fn unless_ground(
    fault: fn(&Cancel) -> Refusal,
) -> impl Fn(Found, &Cancel) -> Result<(), Refusal> + Sync {
    move |found, cancel| if found.prepared.recipe.unfold { Ok(()) } else { Err(fault(cancel)) }
}

const ENDLESS: &str = "depth,cuts=none";
/// Saturation refutes the decoy.
const SOUND: &str = "depth,lemmas=1";

#[test]
fn the_first_proof_stops_every_core() {
    let settings = Settings { cores: 2, ..Settings::default() };
    assert_won_by(run_on_decoy(&[ENDLESS, "ground"], u64::MAX, settings, &accept), "ground");
}

#[test]
fn a_proof_cancels_the_check_on_another_core() {
    static IS_CHECKING: AtomicUsize = AtomicUsize::new(0);
    let verify = |_: Found, cancel: &Cancel| {
        let is_first = IS_CHECKING.fetch_add(1, Relaxed) == 0;
        while is_first && !cancel.is_set() {
            thread::yield_now();
        }
        if is_first { Err(Refusal::Cancelled) } else { Ok(()) }
    };
    let settings = Settings { cores: 3, ..Settings::default() };
    let verdict = run_on_decoy(&[ENDLESS, "ground", SOUND], u64::MAX, settings, &verify);
    assert!(matches!(verdict, Verdict::Checked(..)));
}

#[test]
fn a_strategy_that_cannot_start_ends_alone() {
    // Full while the first strategy makes both its tries.
    fn heap() -> usize {
        static LOOKS: AtomicUsize = AtomicUsize::new(0);
        if matches!(LOOKS.fetch_add(1, Relaxed), 1 | 2) { usize::MAX } else { 0 }
    }
    let settings = Settings { heap: Some(heap), max_bytes: Some(1 << 30), ..Settings::default() };
    assert_won_by(run_on_decoy(&["ground", SOUND], 1000, settings, &accept), SOUND);
}

#[test]
fn a_run_in_which_none_can_start_is_out_of_memory() {
    let settings = Settings { heap: Some(|| 0), max_bytes: Some(100), ..Settings::default() };
    let verdict = run_on_decoy(&["ground", SOUND], 1000, settings, &accept);
    assert!(matches!(verdict, Verdict::Undecided(Status::MemoryOut)));
}

#[test]
fn a_flawed_proof_or_a_panic_leaves_the_others_running() {
    for fault in [|_: &Cancel| Refusal::Flawed("no".into()), |_: &Cancel| panic!("broken")] {
        let verify = unless_ground(fault);
        assert_won_by(
            run_on_decoy(&["ground", SOUND], u64::MAX, Settings::default(), &verify),
            SOUND,
        );
    }
}

fn run_to_a_limit_after(fault: fn(&Cancel) -> Refusal) -> Verdict<()> {
    let settings = Settings { max_steps: Some(1000), ..Settings::default() };
    run_on_decoy(&["ground", ENDLESS], u64::MAX, settings, &unless_ground(fault))
}

#[test]
fn a_limit_does_not_hide_a_flawed_proof() {
    let verdict = run_to_a_limit_after(|_| Refusal::Flawed("no".into()));
    assert!(matches!(verdict, Verdict::Flawed(flaw) if flaw == "no"));
}

#[test]
#[should_panic(expected = "broken")]
fn a_limit_does_not_hide_a_panic() {
    run_to_a_limit_after(|_| panic!("broken"));
}

#[test]
fn a_check_that_is_stopped_gives_no_answer() {
    let settings = Settings::default();
    let stop = settings.stop.clone();
    let verify = move |_: Found, cancel: &Cancel| {
        stop.store(true, Relaxed);
        cancel.check().map_err(|_| Refusal::Cancelled)
    };
    let verdict = run_on_decoy(&["ground"], u64::MAX, settings, &verify);
    assert!(matches!(verdict, Verdict::Undecided(Status::User)));
}
