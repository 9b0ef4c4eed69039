//! Instances by higher-order matching.
//!
//! A premise about `sum @ (^ [X] : c * F @ X)` is of use for a sum in the goal only once `F` has the
//! value that makes the two λ-terms the same. Where `F` is applied to bound variables there is just
//! one, as in Miller's patterns. Whatever else the premise says is left to the first-order engines.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::encode::close;
use super::lemmas::{Kind, Lemma, Log, replaced};
use crate::logic::lambda::{Bank, Binder, Head, Term, Type};
use crate::logic::{Cancel, Cancelled};

/// No larger premise is matched, and no larger term.
const MAX_SIZE: u32 = 400;
/// How many terms of one place a round takes.
const MAX_TARGETS: usize = 16;
const ROUNDS: u64 = 3;

/// An argument of a constant, or the body of a quantifier.
type Place = (Head, usize);

/// A function in a premise.
struct Pattern {
    lemma: Lemma,
    place: Place,
    function: Term,
    /// How many outer variables the premise has, and how many other binders lie around this.
    outer: usize,
    inner: u32,
}

/// The instances of each round supply the terms for the next.
pub fn add_matches(
    log: &mut Log,
    lemmas: &mut Vec<Lemma>,
    mut budget: u64,
    cancel: &Cancel,
) -> Result<(), Cancelled> {
    if budget == 0 {
        return Ok(());
    }
    let patterns: Vec<_> = lemmas.iter().flat_map(|&it| patterns(&mut log.bank, it)).collect();
    let mut sources: Vec<_> =
        lemmas.iter().filter(|it| it.kind <= Kind::Hypothesis).map(|it| it.formula).collect();
    let (mut known, mut seen) =
        (FxHashSet::from_iter(lemmas.iter().map(|it| it.formula)), FxHashSet::default());
    for round in 0..ROUNDS {
        let mut targets = FxHashMap::<_, IndexSet<_, FxBuildHasher>>::default();
        for term in
            Vec::from_iter(sources.drain(..).flat_map(|it| log.bank.subterms(it, &mut seen)))
        {
            for (place, function) in functions(&mut log.bank, term) {
                let found = targets.entry(place).or_default();
                if found.len() < MAX_TARGETS
                    && log.bank[function].size <= MAX_SIZE
                    && !is_flexible(&log.bank, function)
                {
                    found.insert(close(&mut log.bank, function));
                }
            }
        }
        let mut matches = Vec::new();
        for pattern in &patterns {
            cancel.check()?;
            for (new, target) in targets.get(&pattern.place).into_iter().flatten() {
                let mut matcher = Matcher {
                    bank: &mut log.bank,
                    inner: pattern.inner,
                    values: vec![None; pattern.outer],
                };
                if matcher.matches(pattern.function, *target, 0) {
                    matches.push((pattern, new, matcher.values));
                }
            }
        }
        matches.sort_by_key(|it| is_flexible(&log.bank, it.0.function));
        let mut share = budget.div_ceil((ROUNDS - round).min(2));
        for (pattern, new, values) in matches {
            let instance =
                if share > 0 { log.instantiate(pattern.lemma, new, &values) } else { break };
            if log.bank[instance.formula].size <= 4 * MAX_SIZE && known.insert(instance.formula) {
                (share, budget) = (share - 1, budget - 1);
                sources.push(instance.formula);
                lemmas.push(instance);
            }
        }
    }
    Ok(())
}

/// The functions that a term takes as arguments, or quantifies over.
fn functions(bank: &mut Bank, term: Term) -> Vec<(Place, Term)> {
    let (head, arguments) = bank.spine(term);
    match bank[head].head {
        quantifier @ Head::Bind(Binder::ForAll | Binder::Exists | Binder::Choice, ty) => {
            vec![((quantifier, 0), bank.bind(Binder::Lambda, &[ty], bank.operands(head)[0]))]
        }
        constant @ Head::Constant(..) => {
            let functions = arguments
                .iter()
                .enumerate()
                .filter(|it| bank.types.as_function(bank[*it.1].ty).is_some());
            functions.map(|(at, &it)| ((constant, at), it)).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether its body is a variable with any arguments, so that it matches everything.
fn is_flexible(bank: &Bank, function: Term) -> bool {
    let (bound, body) = bank.strip(Binder::Lambda, function, usize::MAX);
    matches!(bank[bank.spine(body).0].head, Head::Variable(index, _) if index as usize >= bound.len())
}

/// Those that have an outer variable which the premise applies under a binder.
fn patterns(bank: &mut Bank, lemma: Lemma) -> Vec<Pattern> {
    let (types, body) = bank.strip(Binder::ForAll, lemma.formula, usize::MAX);
    if bank[body].size > MAX_SIZE || types.iter().all(|&it| bank.types.as_function(it).is_none()) {
        return Vec::new();
    }
    let (mut pending, mut applied, mut patterns) = (vec![(body, 0)], Vec::new(), Vec::new());
    while let Some((term, inner)) = pending.pop() {
        let (head, arguments) = bank.spine(term);
        if let Head::Variable(index, _) = bank[head].head
            && index >= inner
            && arguments.iter().any(|&it| bank[it].may_mention(inner))
        {
            applied.push(index - inner);
        }
        let pattern =
            |(place, function)| Pattern { lemma, place, function, outer: types.len(), inner };
        patterns.extend(functions(bank, term).into_iter().map(pattern));
        let binds = matches!(bank[term].head, Head::Bind(..));
        pending.extend(bank.operands(term).iter().map(|&it| (it, inner + u32::from(binds))));
    }
    patterns.retain(|it| applied.iter().any(|index| bank[it.function].may_have(index + it.inner)));
    patterns
}

struct Matcher<'a> {
    bank: &'a mut Bank,
    /// The number of the premise's binders around the pattern. Their variables match anything.
    inner: u32,
    /// Of its outer variables, the outermost first.
    values: Vec<Option<Term>>,
}

impl Matcher<'_> {
    /// Both lie under `depth` binders of their own.
    fn matches(&mut self, pattern: Term, target: Term, depth: u32) -> bool {
        let bank = &mut *self.bank;
        if bank[pattern].ty != bank[target].ty {
            return false;
        } else if bank[pattern].scope <= depth {
            return pattern == target;
        } else if let Some((domain, _)) = bank.types.as_function(bank[pattern].ty) {
            let [pattern, target] = [pattern, target].map(|function| {
                let parts = [bank.shift(function, 1), bank.variable(0, domain)];
                let value = bank.add(Head::Apply, &parts);
                bank.normalize(value)
            });
            return self.matches(pattern, target, depth + 1);
        }
        let (function, arguments) = bank.spine(pattern);
        if let Head::Variable(index, _) = bank[function].head
            && index >= depth
        {
            let arguments = arguments.to_vec();
            let Some(index) = (index - depth).checked_sub(self.inner) else { return true };
            let Some(value) = solution(bank, &arguments, target, depth) else { return false };
            let place = self.values.len() - 1 - index as usize;
            return *self.values[place].get_or_insert(value) == value;
        }
        let [patterns, targets] = [pattern, target].map(|it| bank.operands(it).to_vec());
        let inner = depth + u32::from(matches!(bank[pattern].head, Head::Bind(..)));
        (bank[pattern].head, patterns.len()) == (bank[target].head, targets.len())
            && patterns
                .into_iter()
                .zip(targets)
                .all(|(pattern, target)| self.matches(pattern, target, inner))
    }
}

/// The function that gives the target for these arguments, if one does without the variables of
/// the `depth` binders.
fn solution(bank: &mut Bank, arguments: &[Term], target: Term, depth: u32) -> Option<Term> {
    let domains: Vec<Type> = arguments.iter().map(|&it| bank[it].ty).collect();
    let target = bank.map_variables(target, &mut |bank, index, ty, under| {
        let moved = if index < depth { 0 } else { domains.len() };
        bank.variable((index + under) as usize + moved, ty)
    });
    let mut images = Vec::new();
    for (&argument, parameter) in arguments.iter().zip(bank.variables(&domains)) {
        if bank[argument].scope <= depth {
            images.push((argument, bank.shift(parameter, depth as i32)));
        }
    }
    let body = replaced(bank, target, &images);
    let body = (!bank[body].may_mention(depth)).then(|| bank.shift(body, -(depth as i32)))?;
    let function = bank.bind(Binder::Lambda, &domains, body);
    Some(bank.normalize(function))
}
