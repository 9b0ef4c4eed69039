//! Premise selection: by Hoder and Voronkov's SInE, or by a network's priors.

use std::ops::Range;

use super::clausify::Clausification;
use crate::groups::Groups;
use crate::logic::{Clause, ClauseSet, Origin};

const SINE_LEVEL_TOLERANCE: f32 = 1.5;
const MAX_SINE_LEVEL: u32 = 4;
/// Puts the network's surprise at a clause on about the scale of SInE's rounds.
const ROUNDS_A_NAT: f32 = 0.7;
const MAX_SURPRISE_ROUNDS: f32 = 16.0;

/// A formula is selected by any of its rarest symbols, starting from those of the goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sine {
    /// How many times commoner than a formula's rarest symbol another may be, and still select it.
    pub tolerance: f32,
    /// How many rounds the selection spreads for.
    pub depth: u32,
}

/// For each clause, how many rounds lie between it and the goal, up to a few.
pub fn sine_levels(source: &Clausification) -> Vec<u32> {
    let capped = |round: Option<u32>| round.map_or(MAX_SINE_LEVEL, |it| it.min(MAX_SINE_LEVEL));
    rounds(source, SINE_LEVEL_TOLERANCE).into_iter().map(capped).collect()
}

/// Orders `selected` from the likeliest clause down, and keeps the goal's and `count` others.
/// Returns each clause's level, on the scale of SInE's.
pub fn by_priors(
    clauses: &[Clause],
    logits: &[f32],
    count: usize,
    selected: &mut Vec<usize>,
) -> Vec<u32> {
    let logit = |it: usize| if clauses[it].from_goal { f32::INFINITY } else { logits[it] };
    selected.sort_by(|&a, &b| logit(b).total_cmp(&logit(a)));
    let goals = selected.partition_point(|&it| clauses[it].from_goal);
    selected.truncate(goals.saturating_add(count));
    (0..clauses.len()).map(|it| level_of_prior(logit(it))).collect()
}

/// From the log-odds that a proof uses a clause.
pub fn level_of_prior(logit: f32) -> u32 {
    (ROUNDS_A_NAT * (-logit).exp().ln_1p()).round().min(MAX_SURPRISE_ROUNDS) as u32
}

/// For each clause, the round that selects its formula, if any does. Without a goal, all are 0.
pub fn rounds(source: &Clausification, tolerance: f32) -> Vec<Option<u32>> {
    let (signature, clauses) = (&source.clause_set.signature, &source.clause_set.clauses);
    let formulas: Vec<_> = source.clauses_by_formula().filter(|range| !range.is_empty()).collect();
    let symbols = input_symbols(&source.clause_set, &formulas);
    let triggers = triggers(&symbols, signature.symbols().len(), tolerance);

    let mut is_reached = vec![false; signature.symbols().len()];
    let mut newest: Vec<_> =
        (0..formulas.len()).filter(|&it| clauses[formulas[it].start].from_goal).collect();
    let mut rounds: Vec<_> =
        symbols.iter().map(|it| (it.is_empty() || newest.is_empty()).then_some(0)).collect();
    newest.iter().for_each(|&formula| rounds[formula] = Some(0));
    let mut round = 0;
    while !newest.is_empty() {
        round += 1;
        let reached = newest.iter().flat_map(|&formula| &symbols[formula]).map(|&it| it as usize);
        let fresh = reached.filter(|&symbol| !std::mem::replace(&mut is_reached[symbol], true));
        newest = fresh
            .flat_map(|symbol| triggers[symbol].iter().map(|&it| it as usize))
            .filter(|&it| rounds[it].is_none() && rounds[it].replace(round).is_none())
            .collect();
    }
    formulas.into_iter().zip(rounds).flat_map(|(range, round)| range.map(move |_| round)).collect()
}

/// For each formula, the user's symbols in it, once each.
fn input_symbols(clause_set: &ClauseSet, formulas: &[Range<usize>]) -> Groups {
    let ClauseSet { signature, clauses } = clause_set;
    let (mut pairs, mut last_seen_in) = (Vec::new(), vec![None; signature.symbols().len()]);
    for (formula, range) in formulas.iter().enumerate() {
        for literal in clauses[range.clone()].iter().flat_map(|clause| &clause.literals) {
            literal.atom.for_each_symbol(&mut |symbol| {
                let is_new = last_seen_in[symbol.index()].replace(formula) != Some(formula);
                if is_new && signature[symbol].origin == Origin::Input {
                    pairs.push((formula, symbol.index() as u32));
                }
            });
        }
    }
    Groups::new(formulas.len(), &pairs)
}

/// For each symbol, the formulas that it selects.
fn triggers(symbols: &Groups, symbol_count: usize, tolerance: f32) -> Groups {
    let mut counts = vec![0_u32; symbol_count];
    symbols.iter().flatten().for_each(|&symbol| counts[symbol as usize] += 1);
    let mut pairs = Vec::new();
    for (formula, symbols) in symbols.iter().enumerate() {
        let symbols = symbols.iter().map(|&it| it as usize);
        let rarest = symbols.clone().map(|symbol| counts[symbol]).min().unwrap_or(0);
        let rare = symbols.filter(|&it| counts[it] as f32 <= tolerance * rarest as f32);
        pairs.extend(rare.map(|symbol| (symbol, formula as u32)));
    }
    Groups::new(symbol_count, &pairs)
}
