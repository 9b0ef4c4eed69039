//! Matching against an enumeration of instances.

use std::collections::BTreeSet;

use super::facts::Facts;
use super::instances::Instances;
use super::matching::Matcher;
use super::pattern::{Application, Literal, Pattern};
use super::ranking::{Distance, Ranking};
use super::shortlist::Shortlist;
use crate::logic::Sort;
use crate::sat::Budget;
use crate::smt::Outcome;
use crate::term::{Head, TermId};
use crate::testing::{Generator, seeds, verbatim_clauses};

fn find(facts: &Facts, pattern: &Application, values: &[TermId]) -> Option<(TermId, bool)> {
    let classes = pattern.arguments.iter().map(|it| class(facts, it, values));
    facts.find(pattern.head, &classes.collect::<Option<Vec<_>>>()?)
}

fn class(facts: &Facts, pattern: &Pattern, values: &[TermId]) -> Option<TermId> {
    Some(facts.class(match pattern {
        Pattern::Variable(index) => values[*index],
        Pattern::Application(term) => find(facts, term, values)?.0,
    }))
}

/// `None` if the model leaves it open.
fn truth(facts: &Facts, Literal { atom, positive }: &Literal, values: &[TermId]) -> Option<bool> {
    let side = |index: usize| class(facts, &atom.arguments[index], values);
    let is_equal = atom.head == Head::EQUALITY && side(0).is_some() && side(0) == side(1);
    Some((is_equal || find(facts, atom, values)?.1) == *positive)
}

#[test]
fn matching_finds_every_false_instance_and_no_true_one() {
    let mut false_instances = 0;
    for seed in seeds(1_500) {
        let mut generator = Generator::new(seed);
        let mut ground = || generator.satisfiable_problem().replace('X', "a").replace('Y', "b");
        let known = ground() + &ground();
        let clause_set = verbatim_clauses(&(known.clone() + &generator.any_problem()));
        let (first, end) = (known.lines().count(), clause_set.clauses.len());
        let mut instances = Instances::of_clauses(&clause_set, &vec![0; end], |_| None);
        (0..first).for_each(|clause| _ = instances.add(clause, &[], 0));
        let Outcome::Model(classes) = instances.solver.solve(Budget::UNLIMITED, 0) else {
            panic!("seed {seed}")
        };
        let facts = Facts::new(&instances.solver, classes);

        for (index, clause) in instances.clauses.iter().enumerate().skip(first) {
            let (wanted, horizon) = (usize::MAX, Distance::MAX);
            let mut shortlist = Shortlist::new(wanted, horizon);
            let ranking = Ranking::random(&mut generator.rng);
            Matcher::new(&facts, &instances, index, ranking, &mut shortlist).run(u64::MAX);
            let classes =
                |values: &[TermId]| Vec::from_iter(values.iter().map(|&it| facts.class(it)));
            let (proposals, _) = shortlist.take();
            let found: BTreeSet<_> = proposals.iter().map(|it| classes(&it.values)).collect();

            let universe = facts.universe(Sort::INDIVIDUAL);
            for pair in universe.iter().flat_map(|&x| universe.iter().map(move |&y| [x, y])) {
                let values = &pair[..clause.sorts.len()];
                let truths =
                    Vec::from_iter(clause.literals.iter().map(|it| truth(&facts, it, values)));
                let is_found = found.contains(&classes(values));
                assert!(!(is_found && truths.contains(&Some(true))), "seed {seed}");
                // Nothing binds the variables of `X != Y`, so only a few terms are guessed for them.
                let is_guessed = |it: &Literal| {
                    let mut sides = it.atom.arguments.iter();
                    it.atom.head == Head::EQUALITY
                        && !it.positive
                        && sides.all(|it| matches!(it, Pattern::Variable(_)))
                };
                if truths.iter().all(|&it| it == Some(false))
                    && !clause.literals.iter().any(is_guessed)
                {
                    assert!(is_found, "seed {seed}");
                    false_instances += 1;
                }
            }
        }
    }
    assert!(false_instances > 1_000, "only {false_instances}");
}
