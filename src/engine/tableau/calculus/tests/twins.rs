//! The fast structures against slow, obvious ones.

use std::cmp::Ordering;

use super::constraints::{Constraint, Verdict};
use super::*;
use crate::logic::Signature;
use crate::testing::{Generator, seeds};

/// Random terms over a few variables, in plain and in compiled form.
fn random_terms(seed: u64) -> (Signature, Terms, Vec<(logic::Term, Term)>) {
    let mut generator = Generator::new(seed);
    let texts: Vec<String> = (0..8).map(|_| generator.term(3).0).collect();
    let clause_set = verbatim_clauses(&format!("cnf(c,axiom,p({})).", texts.join(",")));
    let mut terms = Terms::default();
    terms.fresh_variables(6);
    let plain = clause_set.clauses[0].literals[0].atom.arguments().iter();
    let both = plain.map(|term| (term.clone(), matrix::compile_term(&mut terms, term))).collect();
    (clause_set.signature, terms, both)
}

fn textbook_greater(s: &logic::Term, t: &logic::Term) -> bool {
    let logic::Term::Application(f, ss) = s else { return false };
    if ss.iter().any(|si| si == t || textbook_greater(si, t)) {
        return true;
    }
    let logic::Term::Application(g, ts) = t else { return false };
    let leads = if f == g {
        ss.iter().zip(ts).find(|(si, ti)| si != ti).is_some_and(|(si, ti)| textbook_greater(si, ti))
    } else {
        (ss.len(), g) > (ts.len(), f)
    };
    leads && ts.iter().all(|ti| textbook_greater(s, ti))
}

#[test]
fn the_ordering_is_the_textbook_one() {
    for seed in seeds(1_000) {
        let (_, terms, samples) = random_terms(seed);
        for ((s, fast_s), (t, fast_t)) in
            samples.iter().flat_map(|s| samples.iter().map(move |t| (s, t)))
        {
            let cases = [
                (s == t, Ordering::Equal),
                (textbook_greater(s, t), Ordering::Greater),
                (textbook_greater(t, s), Ordering::Less),
            ];
            let expected = cases.into_iter().find_map(|(holds, order)| holds.then_some(order));
            assert_eq!(order::compare(&terms, *fast_s, *fast_t), expected, "seed {seed}");
        }
    }
}

#[test]
fn unifying_with_a_fresh_copy_is_unifying() {
    for seed in seeds(1_000) {
        let (_, mut terms, samples) = random_terms(seed);
        let before = terms.mark();
        for ((_, s), (_, t)) in samples.iter().flat_map(|s| samples.iter().map(move |t| (s, t))) {
            let pair = logic::Symbol(99);
            let [s, t] =
                [[*s, samples[0].1], [*t, samples[1].1]].map(|it| terms.application(pair, it));
            let built = terms.mark();
            let unifiable = terms.unify(s, t.shifted(2));
            let bindings = terms.bound_since(built).len();
            terms.undo_to(built);
            assert_eq!(terms.unify_with_copy(s, t.shifted(2), 2), unifiable, "seed {seed}");
            if unifiable {
                assert_eq!(terms.bound_since(built).len(), bindings, "seed {seed}");
                assert_eq!(Constraint::Differ(s, t.shifted(2)).verdict(&terms), Verdict::Fails);
            }
            terms.undo_to(before);
        }
    }
}

#[test]
fn watches_notice_what_rechecking_everything_does() {
    let mut failures = 0;
    for seed in seeds(1_000) {
        let (_, mut terms, samples) = random_terms(seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut constraints, mut imposed, mut history) = (Constraints::default(), vec![], vec![]);
        for _ in 0..60 {
            let before = (terms.mark(), constraints.mark(), imposed.len());
            history.push(before);
            let [s, t] = [(); 2].map(|()| samples[rng.usize(..8)].1.shifted(2 * rng.u32(..3)));
            let mut alive = terms.unify(s, if rng.bool() { s } else { t });
            if alive {
                alive = constraints.propagate::<true>(&terms, before.0);
                let fails = |constraint: &Constraint| constraint.verdict(&terms) == Verdict::Fails;
                assert_eq!(alive, !imposed.iter().any(fails), "seed {seed}");
                failures += u32::from(!alive);
                let constraint = [Constraint::Differ, Constraint::Greater][rng.usize(..2)](s, t);
                if constraints.impose::<true>(&terms, constraint) {
                    imposed.push(constraint);
                }
            }
            if !alive || rng.usize(..8) == 0 {
                let kept = history.len().saturating_sub(rng.usize(1..3));
                let (terms_mark, constraints_mark, count) = history[kept];
                history.truncate(kept);
                terms.undo_to(terms_mark);
                constraints.undo_to(constraints_mark);
                imposed.truncate(count);
            }
        }
    }
    assert!(failures > 500, "only {failures} constraints failed");
}

/// Every action whose rule fits the goal, found with no index.
fn all_actions(tableau: &Tableau, clause_count: u32) -> Vec<Action> {
    let (matrix, terms, goal) = (&tableau.matrix, &tableau.terms, tableau.branch.goal());
    let mut actions = Vec::from_iter(goal.is_disequation().then_some(Action::REFLEXIVITY));
    let mut rewrites = |rule, source, equation: Literal, host: Literal| {
        terms.for_each_target(host.atom, &mut |position, target| {
            for side in (0..2).filter(|_| equation.is_equation()) {
                let is_variable = terms.argument(equation.atom, side).as_variable().is_some();
                let fits = match rule {
                    Rule::InStrict => !is_variable,
                    Rule::InLazy => !is_variable && terms.arity(target) > 0,
                    Rule::InVariable => is_variable,
                    Rule::OutLazy => terms.arity(target) > 0,
                    _ => true,
                };
                actions.extend(fits.then_some(Action::new(rule, source).rewriting(side, position)));
            }
        });
    };
    let mut connections = Vec::new();
    let connects = |literal| goal.opposes(literal) && !goal.is_equality;
    tableau.branch.for_each_assumption(|assumption, literal| {
        connections.extend(connects(literal).then_some(Action::new(Rule::Reduction, assumption.0)));
        if matrix.can_rewrite() {
            rewrites(Rule::RewriteGoal, assumption.0, literal, goal);
            rewrites(Rule::RewritePath, assumption.0, goal, literal);
        }
    });
    for id in (0..clause_count).flat_map(|clause| matrix.clause(ClauseId(clause)).literals()) {
        let mate = matrix.literal(id);
        connections.extend(connects(mate).then_some(Action::new(Rule::ExtendStrict, id.0)));
        if connects(mate) && matrix.can_rewrite() {
            connections.push(Action::new(Rule::ExtendLazy, id.0));
        }
        for rule in [Rule::InStrict, Rule::InLazy, Rule::InVariable] {
            rewrites(rule, id.0, mate, goal);
        }
        for rule in [Rule::OutStrict, Rule::OutLazy] {
            rewrites(rule, id.0, goal, mate);
        }
    }
    actions.extend(connections);
    actions
}

fn assert_is_slot_of(slot: Slot, action: Action, tableau: &Tableau) {
    let (mate, rule) = (action.mate(), action.rule());
    let is_lazy = matches!(rule, Rule::ExtendLazy | Rule::InLazy | Rule::OutLazy);
    let expected = match (rule, slot) {
        (Rule::Start, _) => Slot::Start(action.clause()),
        (Rule::Reduction, _) if action.assumption().is_lemma() => Slot::LemmaReduction,
        (Rule::ExtendStrict, Slot::Connection(goal, _)) => {
            let atoms = [tableau.matrix.literal(goal).atom, tableau.branch.goal().atom];
            assert_eq!(atoms[0].stored_node(), atoms[1].stored_node());
            Slot::Connection(goal, mate)
        }
        (Rule::ExtendStrict | Rule::ExtendLazy, _) => Slot::Extension { mate, is_lazy },
        (Rule::InStrict | Rule::InLazy | Rule::InVariable, _) => {
            Slot::In { mate, side: action.side(), is_lazy }
        }
        (Rule::OutStrict | Rule::OutLazy, _) => {
            Slot::Out { mate, position: action.position(), is_lazy }
        }
        _ => Slot::Mateless(rule),
    };
    assert_eq!(slot, expected);
}

#[test]
fn legal_actions_are_those_that_apply_and_undo_restores_them() {
    let mut rules_seen = std::collections::HashSet::new();
    for seed in seeds(400) {
        let mut generator = Generator::new(seed);
        let text = generator.any_problem();
        let (matrix, starts) = compile(&text);
        let mut tableau = Tableau::new(&matrix, starts);
        let (layout, mut history) = (Layout::new(&matrix), Vec::new());
        for _ in 0..14 {
            let (before, choices) = (tableau.mark(), tableau.choices());
            history.push((before, choices.clone(), tableau.show_lemmas()));
            let slot = layout.finder(&tableau);
            for action in choices.iter().map(|choice| choice.action) {
                assert_is_slot_of(layout.slots[slot(action)], action, &tableau);
            }
            drop(slot);
            if tableau.branch.depth() > 0 {
                let mut applied = Vec::new();
                for action in all_actions(&tableau, text.lines().count() as u32) {
                    if tableau.try_apply(action) {
                        applied.push(Choice { action, size: tableau.branch.size() });
                    }
                    tableau.undo_to(before);
                }
                assert_eq!(applied.len(), choices.len(), "seed {seed}");
                let (mut cursor, mut offered) =
                    (tableau.cursor(Reach::Any, &Order::ByClause), Vec::new());
                while let Some(action) = tableau.apply_next(&mut cursor, &mut Order::ByClause) {
                    offered.push(Choice { action, size: tableau.branch.size() });
                }
                tableau.undo_to(before);
                assert_eq!(offered, choices, "seed {seed}");
                assert!(applied.iter().all(|choice| choices.contains(choice)), "seed {seed}");
            }
            // Small tableaux are favoured, so that goals close and leave lemmas.
            let some = generator.rng.choose_multiple(choices.iter().filter(|c| c.size > 0), 4);
            let Some(choice) = some.iter().min_by_key(|choice| choice.size) else { break };
            rules_seen.insert(choice.action.rule());
            tableau.apply(choice.action);
        }
        for (mark, choices, lemmas) in history.into_iter().rev() {
            tableau.undo_to(mark);
            assert_eq!(
                (tableau.choices(), tableau.show_lemmas()),
                (choices, lemmas),
                "seed {seed}"
            );
        }
    }
    assert_eq!(rules_seen.len(), 12);
}

#[test]
fn exponentially_large_terms_take_little_effort() {
    let mut terms = Terms::default();
    let [left, right] = [(); 2].map(|()| {
        let leaf = terms.fresh_variable();
        let double = |below, _| {
            let pair = terms.application(logic::Symbol(0), [below; 2]);
            terms.hide(pair)
        };
        (0..80).fold(leaf, double)
    });
    let stranger = terms.fresh_variable();
    assert_eq!(order::compare(&terms, left, stranger), None);
    assert!(terms.unify(left, right));
    assert_eq!(order::compare(&terms, left, right), None);
    assert!(terms.effort() < 10_000);
}
