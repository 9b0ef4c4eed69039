//! What TPTP's interpreted constants mean beyond the formulas that mention them.

use std::cmp::Reverse;

use fnv::FnvHashSet;

use super::lower::unequal;
use super::text::canonical;
use crate::logic::{Atom, InputFormula, Problem, Role, Source, Symbol, Term};

/// How many disequations between distinct objects are stated, besides those between objects that
/// some equation compares. All pairs of 141 objects fit.
const MAX_PAIRS: usize = 10_000;

/// States that distinct objects differ, and notes whether any meaning is left unstated.
pub fn interpret_constants(problem: &mut Problem) {
    let signature = &problem.signature;
    let starting = |is_start: fn(&[u8]) -> bool| {
        signature.symbols().filter(move |&symbol| is_start(signature[symbol].name.as_bytes()))
    };
    let numerals = starting(|name| matches!(name, [b'0'..=b'9' | b'+' | b'-', ..])).count();
    let system_symbols = starting(|name| name.starts_with(b"$$")).count();
    let objects: Vec<_> = starting(|name| name.starts_with(b"\"")).collect();

    let all_pairs = objects.len() * objects.len().saturating_sub(1) / 2;
    let numerals_differ = numerals > 0 && numerals + objects.len() > 1;
    problem.is_approximate = numerals_differ || system_symbols > 0 || all_pairs > MAX_PAIRS;
    if all_pairs > 0 {
        let premises = disequations(problem, &useful_pairs(problem, objects));
        problem.formulas.extend(premises);
    }
}

/// Pairs that an equation compares, then others, starting with the objects of the goal.
fn useful_pairs(problem: &Problem, mut objects: Vec<Symbol>) -> Vec<[Symbol; 2]> {
    let is_object = |symbol: &Symbol| problem.signature[*symbol].name.starts_with('"');
    let mut pairs = Vec::new();
    let mut in_goal = FnvHashSet::<Symbol>::default();
    for input in &problem.formulas {
        input.formula.for_each_atom(&mut |atom| {
            if let Atom::Equality(sides) = atom
                && let [Term::Application(left, _), Term::Application(right, _)] = **sides
                && left != right
                && [left, right].iter().all(is_object)
            {
                pairs.push([left, right]);
            }
            if !matches!(input.role, Role::Premise(_)) {
                atom.for_each_symbol(&mut |symbol| _ = in_goal.insert(symbol));
            }
        });
    }
    objects.sort_by_key(|object| Reverse(in_goal.contains(object)));
    let goal_count = objects.partition_point(|object| in_goal.contains(object));
    let (of_goal, others) = objects.split_at(goal_count);
    let mixed = others.iter().flat_map(|&other| of_goal.iter().map(move |&object| [object, other]));
    pairs.extend(pairs_within(of_goal).chain(mixed).chain(pairs_within(others)).take(MAX_PAIRS));

    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn pairs_within(objects: &[Symbol]) -> impl Iterator<Item = [Symbol; 2]> {
    let with_earlier =
        move |index| objects[..index].iter().map(move |&other| [other, objects[index]]);
    (0..objects.len()).flat_map(with_earlier)
}

fn disequations(problem: &Problem, pairs: &[[Symbol; 2]]) -> Vec<InputFormula> {
    let taken: FnvHashSet<_> =
        problem.formulas.iter().map(|input| canonical(&input.name)).collect();
    let names = (1..).map(|number| format!("distinct_objects_{number}"));
    let names = names.filter(|name| !taken.contains(name.as_str()));
    let constant = |object| Term::Application(object, Box::default());
    let premise = |(&[left, right], name): (&[Symbol; 2], String)| InputFormula {
        name,
        role: Role::Premise("axiom"),
        formula: unequal(constant(left), constant(right)),
        source: Source::DistinctObjects,
    };
    pairs.iter().zip(names).map(premise).collect()
}
