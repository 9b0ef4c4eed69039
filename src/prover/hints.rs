//! Likely slips in a problem whose goal was not proved.

use std::collections::{BTreeMap, BTreeSet};

use crate::logic::lambda::Head;
use crate::logic::{Meaning, Origin, Problem, Role, Signature, Symbol};

/// A larger problem is a library's or a program's, where like names are meant.
const MAX_FORMULAS: usize = 200;
const MAX_HINTS: usize = 3;

/// Each is a sentence.
pub fn hints(problem: &Problem) -> Vec<String> {
    if problem.formula_count() > MAX_FORMULAS || problem.source.is_some() {
        return Vec::new();
    }
    let ([premises, goals], signature) = (names(problem), &problem.signature);
    // A declared symbol may well be the goal's own.
    let is_declared = signature.is_typed() || problem.higher.is_some();
    let stranger =
        |name: &&str| match likely_spelling(name, premises.difference(&goals).chain(&premises)) {
            Some(other) => {
                Some(format!("no premise mentions `{name}`, which the goal has. Is it `{other}`?"))
            }
            None => (!is_declared && problem.has_conjecture())
                .then(|| format!("no premise mentions `{name}`, which the goal has.")),
        };
    let strangers =
        goals.difference(&premises).filter(|_| !premises.is_empty()).filter_map(stranger);
    let mut hints = Vec::from_iter(strangers);
    hints.sort_by_key(|it| !it.ends_with('?'));
    overloaded(signature).chain(hints).take(MAX_HINTS).collect()
}

/// Those of the premises, and those of the goals.
fn names(problem: &Problem) -> [BTreeSet<&str>; 2] {
    let (mut names, signature) = ([BTreeSet::new(), BTreeSet::new()], &problem.signature);
    let side = |role: Role| usize::from(role.is_to_be_proved() || role == Role::NegatedConjecture);
    for input in &problem.formulas {
        let mut add = |it: Symbol| {
            names[side(input.role)].extend(is_plain(signature, it).then(|| &*signature[it].name))
        };
        input.formula.for_each_atom(&mut |it| it.for_each_symbol(&mut add));
    }
    for (bank, input) in
        problem.higher.iter().flat_map(|it| it.formulas.iter().map(|input| (&it.bank, input)))
    {
        for term in bank.subterms(input.formula, &mut Default::default()) {
            if let Head::Constant(constant, _) = bank[term].head {
                names[side(input.role)]
                    .extend(Some(&*bank[constant].name).filter(|it| is_word(it)));
            }
        }
    }
    names
}

/// A quoted name could pass for a verdict with a caller that reads standard error too.
fn is_word(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_lowercase())
}

fn is_plain(signature: &Signature, symbol: Symbol) -> bool {
    let declared = &signature[symbol];
    (declared.meaning, declared.origin) == (Meaning::Free, Origin::Input) && is_word(&declared.name)
}

/// The nearest name, if it is near for its length. Names that differ only in digits are a series.
fn likely_spelling<'a>(name: &str, known: impl Iterator<Item = &'a &'a str>) -> Option<&'a str> {
    let letters = |it: &str| it.replace(|it: char| it.is_ascii_digit(), "");
    let distance = |it: &str| strsim::osa_distance(&name.to_lowercase(), &it.to_lowercase());
    let most = name.len().min(8) / 3;
    let like =
        known.filter(|it| it.len().abs_diff(name.len()) <= most && letters(it) != letters(name));
    like.map(|&it| (distance(it), it))
        .filter(|it| it.0 <= most)
        .min_by_key(|it| it.0)
        .map(|it| it.1)
}

fn overloaded(signature: &Signature) -> impl Iterator<Item = String> {
    let mut uses = BTreeMap::<_, Vec<_>>::new();
    for declared in
        signature.symbols().filter(|&it| is_plain(signature, it)).map(|it| &signature[it])
    {
        let kind = if declared.result.is_none() { "predicate" } else { "function" };
        uses.entry(&declared.name)
            .or_default()
            .push(format!("a {kind} of arity {}", declared.arguments.len()));
    }
    let hint = |(name, uses): (_, Vec<_>)| {
        format!("`{name}` is used as {}, which are unrelated.", uses.join(" and as "))
    };
    uses.into_iter().filter(|it| it.1.len() > 1).map(hint)
}
