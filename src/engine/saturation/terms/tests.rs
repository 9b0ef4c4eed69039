//! Each fast structure against the obvious one, on plain trees.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::testing::seeds;

/// By head. The last is greatest in the precedence, and may weigh nothing.
const ARITIES: [usize; 6] = [0, 0, 2, 2, 4, 1];

#[derive(Clone, Debug, PartialEq)]
enum Plain {
    Variable(usize),
    Application(usize, Vec<Plain>),
}
use Plain::{Application, Variable};

impl Plain {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        if rng.usize(..3) == 0 || depth == 0 && rng.bool() {
            return Variable(rng.usize(..3));
        }
        let head =
            if depth == 0 { rng.usize(..2) } else { [0, 2, 2, 2, 3, 4, 5, 5][rng.usize(..8)] };
        let depth = if head == 4 { 0 } else { depth.saturating_sub(1) };
        Application(head, (0..ARITIES[head]).map(|_| Self::random(rng, depth)).collect())
    }

    fn add_to(&self, terms: &mut Terms) -> Term {
        match self {
            Variable(index) => Term::variable(*index, Sort::INDIVIDUAL),
            Application(head, all) => {
                let arguments: Vec<_> = all.iter().map(|it| it.add_to(terms)).collect();
                terms.apply(*head as u32, &arguments)
            }
        }
    }

    fn substitute(&self, value: &impl Fn(usize) -> Self) -> Self {
        match self {
            Variable(index) => value(*index),
            Application(head, all) => {
                Application(*head, all.iter().map(|it| it.substitute(value)).collect())
            }
        }
    }

    fn count(&self, variable: usize) -> usize {
        match self {
            Variable(index) => usize::from(*index == variable),
            Application(_, all) => all.iter().map(|it| it.count(variable)).sum(),
        }
    }

    fn weight(&self, heads: &[Head]) -> u32 {
        match self {
            Variable(_) => 1,
            Application(head, all) => {
                heads[*head].weight + all.iter().map(|it| it.weight(heads)).sum::<u32>()
            }
        }
    }

    fn matches<'a>(&self, instance: &'a Self, values: &mut BTreeMap<usize, &'a Self>) -> bool {
        match (self, instance) {
            (Variable(index), _) => *values.entry(*index).or_insert(instance) == instance,
            (Application(f, ss), Application(g, ts)) => {
                f == g && ss.iter().zip(ts).all(|(s, t)| s.matches(t, values))
            }
            _ => false,
        }
    }

    fn subsumes(&self, instance: &Self) -> bool {
        self.matches(instance, &mut BTreeMap::new())
    }
}

fn samples(seed: u64) -> (Terms, Vec<(Plain, Term)>, Rng) {
    let mut rng = Rng::with_seed(seed);
    let head = |rank| {
        let weight = rng.u32(u32::from(rank < 5)..3);
        Head { sort: Some(Sort::INDIVIDUAL), rank, weight, cost: 1, is_rigid: false }
    };
    let mut terms = Terms::new((0..6).map(head).collect(), 1);
    let plain: Vec<_> = (0..14).map(|_| Plain::random(&mut rng, 3)).collect();
    let both = plain.into_iter().map(|it| (it.clone(), it.add_to(&mut terms))).collect();
    (terms, both, rng)
}

fn pairs<T>(all: &[T]) -> impl Iterator<Item = (&T, &T)> {
    all.iter().flat_map(move |s| all.iter().map(move |t| (s, t)))
}

/// Robinson's algorithm, after renaming apart.
fn common_instance(s: &Plain, t: &Plain) -> Option<Plain> {
    fn disagreement(s: &Plain, t: &Plain) -> Option<(Plain, Plain)> {
        match (s, t) {
            (Application(f, ss), Application(g, ts)) if f == g => {
                ss.iter().zip(ts).find_map(|(s, t)| disagreement(s, t))
            }
            _ => (s != t).then(|| (s.clone(), t.clone())),
        }
    }
    let mut both = [s.clone(), t.substitute(&|it| Variable(it + 3))];
    loop {
        match disagreement(&both[0], &both[1]) {
            None => return Some(both[0].clone()),
            Some((Variable(x), value) | (value, Variable(x))) if value.count(x) == 0 => {
                both = both.map(|it| {
                    it.substitute(&|it| if it == x { value.clone() } else { Variable(it) })
                });
            }
            Some(_) => return None,
        }
    }
}

fn is_greater(s: &Plain, t: &Plain, is_path_order: bool, heads: &[Head]) -> bool {
    let greater = |s, t| is_greater(s, t, is_path_order, heads);
    let (Application(f, ss), Application(g, ts)) = (s, t) else {
        return matches!(t, Variable(x) if s != t && s.count(*x) > 0);
    };
    let by_heads = f > g
        || f == g && ss.iter().zip(ts).find(|(a, b)| a != b).is_some_and(|(a, b)| greater(a, b));
    if is_path_order {
        return ss.iter().any(|it| it == t || greater(it, t))
            || by_heads && ts.iter().all(|it| greater(s, it));
    }
    let (above, below) = (s.weight(heads), t.weight(heads));
    (0..3).all(|it| s.count(it) >= t.count(it)) && (above > below || above == below && by_heads)
}

#[test]
fn the_orderings_are_those_of_the_textbook() {
    for (seed, is_path_order) in seeds(200).map(|it| (it, it % 2 == 0)) {
        let ((terms, all, _), order) =
            (samples(seed), Order { is_path_order, ranks_variables: false });
        for (s, t) in pairs(&all) {
            let expected = is_greater(&s.0, &t.0, is_path_order, &terms.heads);
            assert_eq!(order.is_greater(&terms, s.1, t.1), expected, "{s:?} {t:?}");
        }
    }
}

#[test]
fn a_comparison_holds_for_all_ground_instances_that_respect_the_ranks() {
    for seed in seeds(200) {
        let (mut terms, all, mut rng) = samples(seed);
        let plain = Order { is_path_order: rng.bool(), ranks_variables: false };
        let order = Order { ranks_variables: rng.bool(), ..plain };
        let mut values = [Term::TRUE; _];
        values[..3].fill_with(|| {
            Plain::random(&mut rng, 2)
                .substitute(&|_| Application(0, Vec::new()))
                .add_to(&mut terms)
        });
        if order.ranks_variables {
            values[..3].sort_by_key(|it| *it);
            let ground = values;
            let rank = |&it: &Term| {
                ground[..3].iter().filter(|&&other| plain.is_greater(&terms, it, other)).count()
            };
            values[..3].sort_by_key(rank);
        }
        for (s, t) in pairs(&all).filter(|_| values[0] != values[1] && values[1] != values[2]) {
            let [left, right] = [s.1, t.1].map(|it| terms.substitute(it, &values));
            let found = [(left, right), (right, left)].map(|(s, t)| plain.is_greater(&terms, s, t));
            assert!(found[0] != found[1] || left == right, "it is total on ground terms");
            assert!(found[0] || !order.is_greater(&terms, s.1, t.1), "{s:?} {t:?}");
        }
    }
}

#[test]
fn the_unifier_is_the_most_general() {
    let (mut unifier, mut matcher) = (Unifier::default(), Matcher::default());
    for seed in seeds(200) {
        let (mut terms, all, _) = samples(seed);
        for (s, t) in pairs(&all) {
            let expected = common_instance(&s.0, &t.0).map(|it| it.add_to(&mut terms));
            assert_eq!(unifier.unify(&terms, (s.1, false), (t.1, true)), expected.is_some());
            if let Some(expected) = expected {
                let found = unifier.instance(&mut terms, (s.1, false));
                assert_eq!(found, unifier.instance(&mut terms, (t.1, true)));
                assert!(matcher.matches(&terms, found, expected) && matcher.is_renaming());
            }
            assert_eq!(matcher.matches(&terms, s.1, t.1), s.0.subsumes(&t.0));
        }
    }
}

#[test]
fn the_tree_finds_the_keys_that_match_and_have_not_been_removed() {
    for seed in seeds(200) {
        let ((mut terms, all, _), mut tree) = (samples(seed), Tree::default());
        let keys: Vec<_> = all.iter().zip(all.iter().rev()).collect();
        keys.iter().enumerate().for_each(|(at, (s, t))| tree.insert(&terms, 0, &[s.1, t.1], at));
        keys[..4]
            .iter()
            .enumerate()
            .for_each(|(at, (s, t))| tree.remove(&terms, 0, &[s.1, t.1], |&it| it == at));
        let pair = |s: &Plain, t: &Plain| Application(2, vec![s.clone(), t.clone()]);
        for (s, t) in pairs(&all) {
            let mut found = Vec::new();
            tree.find_sides(&mut terms, 0, [s.1, t.1], |_, &at, _| {
                found.push(at);
                false
            });
            found.sort_unstable();
            let matches =
                |&at: &usize| pair(&keys[at].0.0, &keys[at].1.0).subsumes(&pair(&s.0, &t.0));
            assert_eq!(found, Vec::from_iter((4..keys.len()).filter(matches)), "seed {seed}");
        }
    }
}

#[test]
fn fingerprints_miss_nothing() {
    let (mut offered, mut unifiable) = (0, 0);
    for seed in seeds(200) {
        let ((terms, all, _), mut index) = (samples(seed), Fingerprints::default());
        all.iter().enumerate().for_each(|(at, it)| index.insert(&terms, it.1, at));
        index.retain(&terms, |&at| at > 1);
        for (plain, query) in &all {
            let (mut partners, mut instances) = (Vec::new(), Vec::new());
            index.unifiable(&terms, *query, |_, items| partners.extend_from_slice(items));
            index.instances(&terms, *query, |_, items| instances.extend_from_slice(items));
            for (at, (other, _)) in all.iter().enumerate().skip(2) {
                let unifies = common_instance(plain, other).is_some();
                assert!(partners.contains(&at) || !unifies);
                assert!(instances.contains(&at) || !plain.subsumes(other) || query.is_variable());
                unifiable += usize::from(unifies);
            }
            offered += partners.len();
        }
    }
    assert!(offered < unifiable * 11 / 10, "{offered} offered for {unifiable}");
}

#[test]
fn collection_keeps_the_pinned_terms_and_reuses_the_room_of_the_rest() {
    for seed in seeds(100) {
        let (mut terms, all, _) = samples(seed);
        all[..5].iter().for_each(|it| terms.pin(it.1));
        let length = terms.len();
        terms.collect();
        let again: Vec<_> = all.iter().rev().map(|it| it.0.add_to(&mut terms)).collect();
        assert!(again.iter().rev().zip(&all[..5]).all(|(new, old)| *new == old.1));
        assert_eq!(terms.len(), length);
    }
}
