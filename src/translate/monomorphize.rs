//! Chooses ground instances of the polymorphic lemmas, as Sledgehammer does: by matching their
//! symbols with the instances that the goal, the other lemmas and earlier rounds have.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Choices;
use super::classes::Classes;
use super::lemmas::{Kind, Lemma, Log, constants};
use crate::logic::lambda::{Bank, Constant, Former, Head, Term, Type, Types};
use crate::logic::stack::descend;
use crate::logic::{Cancel, Cancelled};

/// How many partial substitutions the joins keep, all together and each. A symbol offers a join a
/// few times as many matches.
const ALL_BEAMS: usize = 8_000;
const BEAM: RangeInclusive<usize> = 2..=24;
const MATCHES_A_BEAM: usize = 3;
/// Only a symbol's first instances are matched, which are those nearest the goal.
const MAX_INSTANCES_TRIED: usize = 256;
/// A later polymorphic lemma seeks no more instances once it has one.
const MAX_REPEATED: usize = 1_000;
/// How many of the problem's types are tried for a variable that no symbol binds.
const DEFAULT_TYPES: usize = 4;
const MAX_TYPE_SIZE: u32 = 200;
/// An instance costs this much for each symbol that is new, and for each earlier one of its lemma.
const NEW_SYMBOL: u32 = 6;
const REPETITION: u32 = 1;

type Partial = Vec<Option<Type>>;

/// A polymorphic lemma.
struct Scheme {
    /// Its place among the lemmas.
    place: usize,
    lemma: Lemma,
    /// Its symbols that have a type variable, but for classes.
    patterns: Vec<(Constant, Type)>,
    conditions: Vec<Term>,
    tried: FxHashSet<Vec<Type>>,
    instances: u32,
    /// How many instances its symbols had when it last sought substitutions, and those that are left.
    sought: Option<usize>,
    found: Vec<(u32, Vec<Type>)>,
}

#[derive(Default)]
struct Symbols {
    /// The type arguments that each has had, in order.
    instances: FxHashMap<Constant, Vec<Type>>,
    /// How far each of those is from the goal.
    distances: FxHashMap<(Constant, Type), u32>,
    /// The ground types, nearest first.
    types: Vec<Type>,
    seen: FxHashSet<Term>,
    is_curried: bool,
}

/// Each polymorphic lemma may have one instance, and all together `choices.types` more. `$o` is a
/// type that a variable may stand for, even if no symbol says so, where the problem `is_curried`.
pub fn monomorphize(
    log: &mut Log,
    lemmas: Vec<Lemma>,
    mut classes: Classes,
    is_curried: bool,
    choices: Choices,
    cancel: &Cancel,
) -> Result<Vec<Lemma>, Cancelled> {
    if classes.is_empty() && lemmas.iter().all(|it| it.type_variables == 0) {
        return Ok(lemmas);
    }
    let (mut ground, schemes): (Vec<_>, Vec<_>) =
        lemmas.into_iter().enumerate().partition(|it| it.1.type_variables == 0);
    let (mut budget, rounds) = (choices.types, u32::from(choices.rounds));
    let (mut symbols, mut atoms) = (Symbols { is_curried, ..Symbols::default() }, Vec::new());
    let mut by_kind: Vec<_> = ground.iter().chain(&schemes).map(|it| it.1).collect();
    by_kind.sort_by_key(|it| (it.kind, it.type_variables > 0));
    for lemma in by_kind {
        let distance = [0, 0, 1, 1][lemma.kind as usize] + u32::from(lemma.type_variables > 0);
        atoms.extend(symbols.note(&log.bank, &classes, lemma.formula, distance));
    }
    classes.members.iter().for_each(|&ty| symbols.note_type(&log.bank, ty));
    atoms.iter().for_each(|&atom| classes.allow(&mut log.bank, atom));
    let mut schemes: Vec<_> =
        schemes.into_iter().map(|it| Scheme::new(&log.bank, &classes, it)).collect();

    let beam = (ALL_BEAMS / schemes.len().max(1)).clamp(*BEAM.start(), *BEAM.end());
    for round in 0..rounds {
        let mut candidates = Vec::new();
        for (index, scheme) in schemes.iter_mut().enumerate() {
            cancel.check()?;
            if scheme.instances > 0 && (budget == 0 || index >= MAX_REPEATED) {
                continue;
            }
            scheme.seek(&mut log.bank, &symbols, &mut classes, beam, round + 1 == rounds);
            let ranked = scheme.found.iter().zip(scheme.instances..);
            candidates.extend(
                ranked.map(|((cost, values), rank)| {
                    (cost + REPETITION * rank, index, values.clone())
                }),
            );
        }
        candidates.sort();
        let mut share = budget.div_ceil(u64::from(rounds - round).min(2));
        for (_, index, values) in candidates {
            let scheme = &mut schemes[index];
            if scheme.instances > 0 {
                let Some(rest) = share.checked_sub(1) else { continue };
                (share, budget) = (rest, budget - 1);
            }
            scheme.instances += 1;
            scheme.tried.insert(values.clone());
            let instance = log.specialize(scheme.lemma, values);
            atoms.extend(symbols.note(&log.bank, &classes, instance.formula, 2 + round));
            ground.push((scheme.place, instance));
        }
    }
    ground.sort_by_key(|it| it.0);
    let mut lemmas = ground.into_iter().map(|it| it.1).collect();
    atoms.into_iter().for_each(|atom| classes.justify(log, atom, &mut lemmas));
    Ok(lemmas)
}

impl Symbols {
    /// Returns the formula's ground class atoms that are new.
    fn note(&mut self, bank: &Bank, classes: &Classes, formula: Term, distance: u32) -> Vec<Term> {
        let mut terms = bank.subterms(formula, &mut self.seen);
        terms.retain(|&it| bank[it].is_monomorphic);
        for &term in &terms {
            let mut types = &[bank[term].ty][..];
            if let Head::Constant(constant, arguments) = bank[term].head
                && arguments != Type::EMPTY
            {
                self.instances.entry(constant).or_default().push(arguments);
                self.distances.insert((constant, arguments), distance);
                types = bank.types.arguments(arguments);
            }
            types.iter().for_each(|&ty| self.note_type(bank, ty));
        }
        terms.retain(|&it| classes.as_atom(bank, it).is_some());
        terms
    }

    fn note_type(&mut self, bank: &Bank, ty: Type) {
        let is_plain = ty != Type::BOOLEAN && matches!(bank.types.former(ty), Former::Named(_));
        if is_plain && self.types.len() < DEFAULT_TYPES && !self.types.contains(&ty) {
            self.types.push(ty);
        }
    }
}

impl Scheme {
    fn new(bank: &Bank, classes: &Classes, (place, lemma): (usize, Lemma)) -> Self {
        let (conditions, body) = classes.conditions(bank, lemma.formula);
        let patterns = constants(bank, body).into_iter().map(|it| (it.1, it.2));
        let patterns = patterns.filter(|it| !bank.types.is_ground(it.1)).collect();
        Self {
            place,
            lemma,
            patterns,
            conditions,
            tried: <_>::default(),
            instances: 0,
            sought: None,
            found: Vec::new(),
        }
    }

    /// Brings `found` up to date. Each of those meets the lemma's conditions.
    fn seek(
        &mut self,
        bank: &mut Bank,
        symbols: &Symbols,
        classes: &mut Classes,
        beam: usize,
        is_last: bool,
    ) {
        let known =
            self.patterns.iter().filter_map(|it| symbols.instances.get(&it.0)).map(Vec::len).sum();
        if self.sought.replace(known) == Some(known) && !(is_last && self.instances == 0) {
            return self.found.retain(|it| !self.tried.contains(&it.1));
        }
        self.found = self.substitutions(bank, symbols, beam, is_last);
        self.found.retain(|(_, values)| {
            self.conditions.iter().all(|&it| {
                let atom = bank.specialize(it, values);
                classes.is_derivable(bank, atom)
            })
        });
    }

    /// New ones with their costs, cheapest first. One that matches no symbol is a last resort.
    fn substitutions(
        &self,
        bank: &mut Bank,
        symbols: &Symbols,
        beam_width: usize,
        is_last: bool,
    ) -> Vec<(u32, Vec<Type>)> {
        let width = self.lemma.type_variables;
        let matches = |&(constant, pattern): &(Constant, Type)| {
            let instances = symbols.instances.get(&constant).into_iter().flatten();
            let mut values = vec![None; width];
            let matches = instances.take(MAX_INSTANCES_TRIED).filter_map(|&it| {
                values.fill(None);
                match_type(&bank.types, pattern, it, &mut values)
                    .then(|| (symbols.distances[&(constant, it)], values.clone()))
            });
            matches.take(MATCHES_A_BEAM * beam_width + self.tried.len()).collect::<Vec<_>>()
        };
        let mut tables: Vec<_> =
            self.patterns.iter().map(matches).filter(|it| !it.is_empty()).collect();
        tables.sort_by_key(|it| (Reverse(it[0].1.iter().flatten().count()), it.len()));
        let is_needy = self.patterns.is_empty()
            || self.lemma.kind < Kind::Definition
            || is_last && self.instances == 0;
        if tables.is_empty() && !is_needy {
            return Vec::new();
        }

        let mut beam = vec![(0, vec![None; width])];
        for table in &tables {
            beam = join(&beam, table, beam_width + self.tried.len());
        }
        let defaults =
            if symbols.types.is_empty() { &[Type::INDIVIDUAL][..] } else { &symbols.types };
        let mut found = Vec::new();
        for (_, partial) in beam.iter().filter(|it| is_needy || it.1.iter().any(Option::is_some)) {
            let unbound = partial.iter().filter(|it| it.is_none()).count() as u32;
            let booleans =
                (self.patterns.is_empty() && symbols.is_curried).then_some(&Type::BOOLEAN);
            for &default in defaults
                .iter()
                .take(beam_width / 2)
                .chain(booleans)
                .take(if unbound == 0 { 1 } else { usize::MAX })
            {
                let values: Vec<_> = partial.iter().map(|it| it.unwrap_or(default)).collect();
                let size: u32 = values
                    .iter()
                    .map(|&it| bank.types.size(it).min(MAX_TYPE_SIZE + 1))
                    .max()
                    .unwrap_or(0);
                if size <= MAX_TYPE_SIZE && !self.tried.contains(&values) {
                    found
                        .push((self.cost(bank, symbols, &values) + unbound + size.ilog2(), values));
                }
            }
        }
        found.sort();
        let mut seen = FxHashSet::default();
        found.retain(|it| seen.insert(it.1.clone()));
        found
    }

    fn cost(&self, bank: &mut Bank, symbols: &Symbols, values: &[Type]) -> u32 {
        let distance = |&(constant, pattern): &(Constant, Type)| {
            symbols.distances.get(&(constant, bank.types.substitute(pattern, values))).copied()
        };
        let distances: Vec<_> = self.patterns.iter().map(distance).collect();
        let total: u32 = distances.iter().map(|it| it.unwrap_or(NEW_SYMBOL)).sum();
        let nearest = distances.iter().flatten().min().copied().unwrap_or(NEW_SYMBOL);
        2 * total / (distances.len() as u32).max(1) + nearest
    }
}

/// The cheapest ways to extend a substitution by a row of the table, or by none.
fn join(beam: &[(u32, Partial)], table: &[(u32, Partial)], width: usize) -> Vec<(u32, Partial)> {
    let mut joined = Vec::new();
    for (cost, own) in beam {
        joined.push((cost + NEW_SYMBOL, own.clone()));
        for (distance, other) in table {
            let pairs = || own.iter().zip(other);
            if pairs().all(|(a, b)| a.is_none() || b.is_none() || a == b) {
                joined.push((cost + distance, pairs().map(|(a, b)| a.or(*b)).collect()));
            }
        }
    }
    joined.sort_by(|a, b| (&a.1, a.0).cmp(&(&b.1, b.0)));
    joined.dedup_by(|a, b| a.1 == b.1);
    joined.sort_by_key(|it| it.0);
    joined.truncate(width);
    joined
}

/// Extends `values` so that the pattern becomes the type.
pub fn match_type(types: &Types, pattern: Type, ty: Type, values: &mut [Option<Type>]) -> bool {
    match types.former(pattern) {
        _ if types.is_ground(pattern) => pattern == ty,
        Former::Variable(index) => *values[index as usize].get_or_insert(ty) == ty,
        former => {
            let (patterns, arguments) = (types.arguments(pattern), types.arguments(ty));
            (former, patterns.len()) == (types.former(ty), arguments.len())
                && types.size(pattern) <= types.size(ty)
                && descend(|| {
                    patterns.iter().zip(arguments).all(|(&p, &t)| match_type(types, p, t, values))
                })
        }
    }
}
