//! Hunts for wrong answers. A run that ends in [`ProveError::Flaw`] is a fault of the search.

mod exchange;

use std::io::Write;
use std::process::{Command, Stdio};

use super::*;
use crate::neural::Task;
use crate::testing::{Generator, problem, seeds, strategy_text};

fn unguided(steps: u64) -> Options {
    Options { step_limit: Some(steps), guidance: Guidance::Off, ..Options::default() }
}

fn alone(strategy: &str, steps: u64) -> Options {
    Options { strategy: Some(strategy.parse().unwrap()), ..unguided(steps) }
}

fn random_options(rng: &mut fastrand::Rng, steps: u64) -> Options {
    let guidance = if rng.bool() { Guidance::Cpu } else { Guidance::Off };
    Options {
        cores: NonZeroUsize::new(rng.usize(1..3)),
        guidance,
        ..alone(&strategy_text(rng), steps)
    }
}

/// Any proof or model must also pass the check once it is printed.
fn status_of(text: &str, options: &Options) -> Status {
    let (problem, strategy) = (problem(text), options.strategy.map(|it| it.to_string()));
    let fail = |error: &dyn std::fmt::Display| -> ! { panic!("{error}\n{strategy:?}\n{text}") };
    let outcome = prove(&problem, options).unwrap_or_else(|error| fail(&error));
    let text = outcome.proof.as_ref().map(|it| it.text().to_string());
    assert!(
        text.or(outcome.model.as_ref().map(|it| it.text().to_string()))
            .is_none_or(|it| !it.is_empty())
    );
    let proof = outcome.proof.map(|proof| proof.tstp().to_string());
    if let Some(printed) = proof.or(outcome.model.map(|model| model.tptp().to_string())) {
        check_saved(&problem, "proof", printed.as_bytes()).unwrap_or_else(|it| fail(&it));
    }
    outcome.status
}

#[test]
fn a_problem_with_a_model_is_never_refuted() {
    for seed in seeds(1_000) {
        let mut generator = Generator::new(seed);
        let text = generator.satisfiable_problem();
        let options = random_options(&mut generator.rng, 200);
        assert_ne!(status_of(&text, &options), Status::Unsatisfiable, "{text}");
    }
}

#[test]
fn every_proof_passes_the_checker_and_no_two_strategies_disagree() {
    let (mut refuted, mut saturated) = (0, 0);
    for seed in seeds(600) {
        let mut generator = Generator::new(seed);
        let text = generator.any_problem();
        let statuses = [(); 4].map(|()| status_of(&text, &random_options(&mut generator.rng, 200)));
        let found = [Status::Unsatisfiable, Status::Satisfiable].map(|it| statuses.contains(&it));
        assert_ne!(found, [true; 2], "seed {seed}");
        (refuted, saturated) = (refuted + u32::from(found[0]), saturated + u32::from(found[1]));
    }
    assert!(refuted > 120 && saturated > 120, "{refuted} refuted, {saturated} saturated");
}

/// Each sort gets a satisfiable problem of its own. Mixed up, their equations would clash.
#[test]
fn sorts_are_kept_apart() {
    let typed = |sort: &str, clauses: String| {
        let types = "a:@ b:@ c:@ f:@>@ g:(@*@)>@ r:$o s:$o t:$o p:@>$o q:(@*@)>$o".split(' ');
        let declare = |it: &str| format!("tff(t,type,{sort}{}).\n", it.replace('@', sort));
        let restate = |line: &str| {
            let literals = line.splitn(3, ',').nth(2).unwrap().trim_end_matches('.');
            let rename = |c: char| if c.is_lowercase() { format!("{sort}{c}") } else { c.into() };
            let literals: String = literals.chars().map(rename).collect();
            format!("tff(c,axiom,! [X:{sort},Y:{sort}] : ({literals}).\n")
        };
        let lines = types.map(declare).chain(clauses.lines().map(restate));
        format!("tff(t,type,{sort}: $tType).\n{}", lines.collect::<String>())
    };
    for seed in seeds(300) {
        let mut generator = Generator::new(seed);
        let one_element = "cnf(c,axiom,X = a).\ncnf(c,axiom,X = Y | p(X)).".into();
        let text = typed("u", generator.satisfiable_problem()) + &typed("v", one_element);
        let options = random_options(&mut generator.rng, 200);
        assert_ne!(status_of(&text, &options), Status::Unsatisfiable, "{text}");
    }
}

#[test]
fn no_two_strategies_disagree_on_formulas() {
    let mut decided = 0;
    for seed in seeds(400) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text = crate::preprocess::clausify::random::problem(&mut rng, 8);
        let mut verdicts =
            [(); 4].map(|()| status_of(&text, &random_options(&mut rng, 200))).to_vec();
        verdicts.retain(|it| !matches!(it, Status::GaveUp | Status::ResourceOut));
        verdicts.dedup();
        assert!(verdicts.len() < 2, "seed {seed}");
        decided += verdicts.len();
    }
    assert!(decided > 200, "only {decided} were decided");
}

/// Dense propositional clauses need many lemmas and reductions, and have a verdict by truth table.
#[test]
fn propositional_verdicts_match_the_truth_table() {
    let mut decided = 0;
    for seed in seeds(600) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut literal = || (rng.u32(..5), rng.bool());
        let clauses: Vec<_> =
            (0..18 + seed % 12).map(|_| [literal(), literal(), literal()]).collect();
        let holds = |row: u32| {
            clauses.iter().all(|clause| clause.iter().any(|&(p, sign)| (row >> p & 1 == 1) == sign))
        };
        let spell = |(p, sign)| format!("{}p{p}", if sign { "" } else { "~" });
        let line = |clause: &[_; 3]| format!("cnf(c,axiom,{}).\n", clause.map(spell).join(" | "));
        let text: String = clauses.iter().map(line).collect();
        let truth = if (0..32).any(holds) { Status::Satisfiable } else { Status::Unsatisfiable };
        for options in [alone("lazy", 20_000), alone("depth,cuts=none", 20_000), unguided(20_000)] {
            let status = status_of(&text, &options);
            assert!(status == truth || status == Status::ResourceOut, "{status} for\n{text}");
            decided += u32::from(status == truth);
        }
    }
    assert!(decided > 1_000, "only {decided} were decided");
}

#[test]
#[ignore = "needs eprover"]
fn verdicts_match_those_of_e() {
    let mut compared = 0;
    for seed in seeds(400) {
        let mut generator = Generator::new(seed);
        let text = generator.any_problem();
        let opposite = match status_of(&text, &random_options(&mut generator.rng, 2_000)) {
            Status::Unsatisfiable => "SZS status Satisfiable",
            Status::Satisfiable => "SZS status Unsatisfiable",
            _ => continue,
        };
        let mut e = Command::new("eprover");
        e.args(["--auto", "--silent", "--tstp-format", "--processed-clauses-limit=500"]);
        let mut e = e.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        e.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let output = String::from_utf8(e.wait_with_output().unwrap().stdout).unwrap();
        assert!(!output.contains(opposite), "{output}\n{text}");
        compared += u32::from(output.contains("atisfiable"));
    }
    assert!(compared > 100, "E decided only {compared}");
}

#[test]
fn satisfiable_is_said_only_when_earned() {
    let cases = [
        ("fof(a,axiom,p). fof(g,conjecture,q).", Status::CounterSatisfiable),
        ("cnf(a,axiom,p(X) | a != b).", Status::Satisfiable),
        ("% No formulas.", Status::Satisfiable),
        ("fof(a,axiom,p). fof(b,axiom,~p). fof(g,conjecture,q).", Status::Theorem),
        ("fof(a,axiom,a = b). fof(b,axiom,a != b). fof(g,conjecture,q).", Status::Theorem),
        ("fof(a,axiom,a != a). fof(g,conjecture,q).", Status::Theorem),
        ("cnf(a,axiom,X = Y). fof(g,conjecture,q).", Status::GaveUp),
        ("fof(g,conjecture,p(1) | p(2)).", Status::GaveUp),
    ];
    for (text, status) in cases {
        assert_eq!(status_of(text, &alone("lazy", 1_000)), status, "{text}");
    }
}

#[test]
fn a_search_that_may_have_lost_a_proof_gives_up() {
    let text = "fof(a,axiom,p). fof(b,axiom,q => r). fof(c,axiom,r => q). fof(g,conjecture,p & s).";
    for (strategy, status) in [
        ("depth,cuts=none", Status::CounterSatisfiable),
        ("lazy,limited=on", Status::CounterSatisfiable),
        ("depth", Status::GaveUp),
        ("lazy,sine=1:1", Status::GaveUp),
        ("ground", Status::CounterSatisfiable),
    ] {
        assert_eq!(status_of(text, &alone(strategy, 100_000)), status, "{strategy}");
    }
}

#[test]
fn each_engine_proves_the_examples() {
    let examples = [
        include_str!("../../examples/socrates.p"),
        include_str!("../../examples/sets.p"),
        include_str!("../../examples/lists.p"),
        include_str!("../../examples/group.p"),
        include_str!("../../examples/question.p"),
    ];
    for strategy in ["lazy", "depth,cuts=none", "ground", "ground,matching=0", "depth,lemmas=1"] {
        for text in examples {
            assert_eq!(status_of(text, &alone(strategy, 3_000_000)), Status::Theorem, "{strategy}");
        }
    }
}

#[test]
fn a_ground_proof_teaches_every_network_without_its_unused_clauses() {
    let problem = problem(
        "cnf(s,negated_conjecture,~q(a)). cnf(short,axiom,q(X) | ~r(X)). cnf(r,axiom,r(b)).
        cnf(long,axiom,q(X) | ~p(f(X))). cnf(p,axiom,p(f(a))).",
    );
    let options = Options { saves_examples: true, ..alone("ground", 1_000) };
    let all = prove(&problem, &options).unwrap().teacher.unwrap();
    let all = all.examples(&Task::ALL, &options, || None).examples;
    let taken = |examples: &crate::neural::Examples| -> Vec<_> {
        examples.examples.iter().flat_map(|it| &it.decisions).map(|it| it.taken).collect()
    };
    let found: Vec<_> = all.iter().map(|(task, examples)| (task.name(), taken(examples))).collect();
    assert_eq!(found, [("premises", vec![1, 0, 0, 1, 1]), ("policy", vec![1]), ("steps", vec![1])]);
}

fn networks_taught(text: &str, strategy: &str, further_steps: u64) -> usize {
    let problem = problem(text);
    let teacher = prove(&problem, &Options { saves_examples: true, ..alone(strategy, 1_000) })
        .unwrap()
        .teacher
        .unwrap();
    teacher.examples(&Task::ALL, &unguided(further_steps), || None).examples.len()
}

#[test]
fn a_best_first_proof_teaches_even_if_it_is_not_found_again() {
    let text = "cnf(s,negated_conjecture,~q(X)). cnf(a,axiom,q(a)). cnf(b,axiom,q(b)).";
    assert_eq!(networks_taught(text, "lazy,lambda=1,limited=on", 0), 3);
    assert_eq!(networks_taught(text, "lazy,premises=all", 0), 1);
}

#[test]
fn a_proof_that_leaves_the_goal_unused_teaches_every_network() {
    let text = "cnf(s,negated_conjecture,~q(a)). cnf(q,axiom,q(b)).
        cnf(n,axiom,~p(X)). cnf(a,axiom,p(a)). cnf(b,axiom,p(b)).";
    assert_eq!(networks_taught(text, "ground", 1_000), 3);
}

#[test]
fn a_proof_teaches_every_network_although_no_tableau_closes() {
    let text =
        "cnf(s,negated_conjecture,~p(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(a)))))))))))))))))))).
        cnf(base,axiom,p(a)). cnf(step,axiom,~p(X) | p(f(X))). cnf(decoy,axiom,~p(g(X)) | p(X)).";
    assert_eq!(networks_taught(text, "saturate", 1), 3);
}

#[test]
fn lemmas_carry_a_proof_that_needs_long_chains_of_rewriting() {
    let text = "tff(t,type,g: $tType). tff(t,type,e: g). tff(t,type,i: g > g).
        tff(t,type,m: (g * g) > g). tff(unit,axiom,! [X:g] : m(e,X) = X).
        tff(inverse,axiom,! [X:g] : m(i(X),X) = e).
        tff(associative,axiom,! [X:g,Y:g,Z:g] : m(m(X,Y),Z) = m(X,m(Y,Z))).
        tff(goal,conjecture,! [X:g,Y:g] : i(m(i(X),i(i(Y)))) = m(i(Y),X)).";
    assert_eq!(status_of(text, &alone("depth", 2_000)), Status::ResourceOut);
    assert_eq!(status_of(text, &alone("depth,lemmas=1", 2_000)), Status::Theorem);
}

#[test]
fn saturation_evaluates_numbers_and_has_its_ground_units_judged() {
    for goal in [
        "(! [X:$int] : (p(X) => p($sum(X,2))) & p(1)) => p(7)",
        "(! [X:$int] : (p(X) => $less(X,f(X))) & p(c) & p(f(c)) & $less(f(f(c)),d))
            => $less($sum(c,2),d)",
    ] {
        let text = format!(
            "tff(t,type,p: $int > $o). tff(t,type,f: $int > $int). tff(t,type,c: $int).
             tff(t,type,d: $int). tff(g,conjecture,{goal})."
        );
        assert_eq!(status_of(&text, &alone("saturate", 2_000)), Status::Theorem, "{goal}");
    }
}

#[test]
fn a_model_gives_a_trimmed_definition_both_its_directions() {
    let text = "fof(d,axiom,! [X] : (big(X) <=> ? [Y] : (r(X,Y) & ~ r(Y,X)))).
        fof(e,axiom,! [X] : twice(X) = f(f(X))). fof(a,axiom,big(a) & r(b,twice(a)) & ~ r(a,b)).";
    let with_unfolded_symbol = "fof(n,axiom,~ q(c)). fof(d,axiom,p <=> q(a)).
        fof(e,axiom,a = b). fof(u,axiom,p).";
    for text in [text, with_unfolded_symbol] {
        for strategy in ["model", "model,unfold=on,eliminate=on,apart=on"] {
            let outcome = prove(&problem(text), &alone(strategy, 2_000)).unwrap();
            assert!(outcome.model.is_some(), "{strategy}");
        }
    }
}

#[test]
fn a_limited_search_goes_on_where_memory_ends_another() {
    let endless = "cnf(s,negated_conjecture,p(a)). cnf(n,axiom,~p(b)).
        cnf(f,axiom,~p(X) | p(f(X))). cnf(g,axiom,~p(X) | p(g(X))).";
    for (strategy, status) in
        [("lazy", Status::MemoryOut), ("lazy,limited=on", Status::ResourceOut)]
    {
        let options = Options { memory_limit: Some(200_000), ..alone(strategy, 50_000) };
        assert_eq!(status_of(endless, &options), status);
    }
}

#[test]
fn unfolding_may_leave_a_tautology() {
    let text = "cnf(d,axiom,c = a). cnf(t,negated_conjecture,g(c) = g(b) | g(b) != g(a)).
        cnf(e,axiom,g(b) = g(a)). cnf(p,axiom,p(g(a))). cnf(q,axiom,~p(g(b))).";
    for strategy in ["lazy", "depth"] {
        assert_eq!(status_of(text, &alone(strategy, 100_000)), Status::Unsatisfiable);
    }
}

const OUT_OF_REACH: &str = include_str!("../../tests/cases/out-of-reach.p");

#[test]
fn restarts_and_evictions_keep_searches_going_in_little_memory() {
    for options in [alone("ground", 3_000), unguided(60_000)] {
        let run = |memory_limit| {
            let options = Options { memory_limit, ..options.clone() };
            let outcome = prove(&problem(OUT_OF_REACH), &options).unwrap();
            assert_eq!(outcome.status, Status::ResourceOut);
            outcome.statistics.counters.work
        };
        assert_ne!(run(Some(1 << 20)), run(None));
    }
}

#[test]
fn the_seed_varies_a_ground_search() {
    let work = |seed| {
        let options = Options { seed, ..alone("ground", 300) };
        prove(&problem(OUT_OF_REACH), &options).unwrap().statistics.counters.work
    };
    assert_eq!(work(1), work(1));
    assert_ne!(work(1), work(2));
}

#[test]
fn a_step_limit_is_met_exactly() {
    let endless = problem(OUT_OF_REACH);
    for options in [unguided(37), alone("lazy", 37), alone("depth", 37), alone("ground", 37)] {
        let Outcome { status, statistics, .. } = prove(&endless, &options).unwrap();
        assert_eq!((status, statistics.counters.steps), (Status::ResourceOut, 37));
    }
}

#[test]
fn the_picture_shows_every_name_as_text() {
    let text = r#"cnf(s,negated_conjecture,'a"&lt;\\N'(X)). cnf(n,axiom,~'a"&lt;\\N'(b))."#;
    let picture = prove(&problem(text), &unguided(100)).unwrap().proof.unwrap().argument().dot();
    assert!(picture.contains(r#"n0 [label="s: 'a\"&amp;lt;\\\\N'(X)\l"];"#), "{picture}");
    assert!(picture.contains("n0 -> n2;") && picture.contains("n1 -> n2;"), "{picture}");
}

#[test]
fn a_stop_or_a_deadline_comes_before_any_clause_is_made() {
    let problem = problem("fof(a,axiom,p). fof(g,conjecture,p).");
    let stopped = Options { stop: Arc::new(true.into()), ..Options::default() };
    let late = Options { deadline: Some(Instant::now()), ..Options::default() };
    for (options, expected) in [(stopped, Status::User), (late, Status::Timeout)] {
        let Outcome { status, statistics, .. } = prove(&problem, &options).unwrap();
        assert_eq!((status, statistics.clauses), (expected, 0));
    }
}

#[test]
fn advice_past_its_deadline_waits_for_no_network() {
    let problem = problem(include_str!("../../examples/einstein.p"));
    let advice = |guidance| {
        let late = Options { guidance, deadline: Some(Instant::now()), ..Options::default() };
        advise(&problem, 8, &late).unwrap()
    };
    assert_eq!(advice(Guidance::Cpu), advice(Guidance::Off));
}

#[test]
fn clausification_and_the_check_can_each_be_cancelled_midway() {
    use std::sync::atomic::Ordering::Relaxed;
    let rules = (0..50).map(|it| format!("fof(a{it},axiom,p{it} => p{}).", it + 1));
    let problem = problem(&(rules.collect::<String>() + "fof(g,conjecture,p0 => p50)."));
    let after = |questions| {
        let asked = AtomicU64::new(0);
        Cancel::default().or(move || asked.fetch_add(1, Relaxed) >= questions)
    };
    assert!(crate::preprocess::Source::new(&problem, <_>::default(), &after(10)).is_err());
    let proof = prove(&problem, &unguided(10_000)).unwrap().proof.unwrap();
    let verdict = crate::check::check(&problem, proof.verified.derivation().clone(), &after(10));
    assert_eq!(verdict.err(), Some(crate::check::Failure::Cancelled));
}
