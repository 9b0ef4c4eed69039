//! The precedence, weight and cost of each symbol.

use super::options::{Precedence, Saturate, Weights};
use super::terms::Head;
use crate::logic::{ClauseSet, Sort, Symbol};
use crate::preprocess::Prepared;

pub const SYMBOL_COST: u32 = 10;
/// Lower ranks are left to the constants that the search defines.
const FIRST_RANK: u32 = 1 << 24;
const MAX_WEIGHT: usize = 1_000;

/// By symbol. `seed` breaks the ties in the precedence.
pub fn heads(prepared: &Prepared, options: &Saturate, seed: u64) -> Vec<Head> {
    let ClauseSet { signature, clauses } = &prepared.clause_set;
    let count = signature.symbols().len();
    let (mut occurrences, mut levels) = (vec![0_i64; count], vec![u32::MAX; count]);
    for (clause, &level) in clauses.iter().zip(&prepared.sine_levels) {
        let level = if clause.from_goal { 0 } else { level.max(1) };
        for literal in &clause.literals {
            literal.atom.for_each_symbol(&mut |symbol| {
                occurrences[symbol.index()] += 1;
                levels[symbol.index()] = level.min(levels[symbol.index()]);
            });
        }
    }
    let mut symbols: Vec<_> =
        signature.symbols().filter(|it| occurrences[it.index()] > 0).collect();
    if seed != 0 {
        fastrand::Rng::with_seed(seed).shuffle(&mut symbols);
    }
    symbols.sort_by_cached_key(|&symbol| {
        let (arity, rarity) =
            (signature[symbol].arguments.len() as i64, -occurrences[symbol.index()]);
        let first = match options.precedence {
            Precedence::Rare => arity.min(1),
            Precedence::Common => -rarity,
            Precedence::Unary if arity == 1 => i64::MAX,
            Precedence::Arity | Precedence::Unary => arity,
            Precedence::Far => levels[symbol.index()].into(),
        };
        (first, rarity, arity)
    });
    let mut frequencies: Vec<_> = symbols.iter().map(|it| -occurrences[it.index()]).collect();
    frequencies.sort_unstable();
    frequencies.dedup();

    // Evaluation may bring in a symbol that does not occur yet.
    let unused = |it: Symbol| least(signature[it].result, it.0, SYMBOL_COST);
    let mut heads: Vec<_> = signature.symbols().map(unused).collect();
    for (&symbol, rank) in symbols.iter().zip(FIRST_RANK..) {
        let weight = match options.weights {
            Weights::Unit => 0,
            Weights::Rarity => frequencies.partition_point(|&it| it < -occurrences[symbol.index()]),
            Weights::Arity => signature[symbol].arguments.len(),
        };
        let cost = match levels[symbol.index()] {
            0 => options.goal.into(),
            level => SYMBOL_COST + u32::from(options.distance) * (level - 1),
        };
        let (sort, weight) = (signature[symbol].result, 1 + weight.min(MAX_WEIGHT) as u32);
        heads[symbol.index()] =
            Head { sort, rank, weight, cost, is_rigid: signature.is_rigid(symbol) };
    }
    // Only a unary function that is greater than all others may weigh nothing.
    if let Some(&greatest) = symbols.iter().rfind(|&&it| signature[it].result.is_some())
        && options.precedence == Precedence::Unary
        && signature[greatest].arguments.len() == 1
    {
        heads[greatest.index()].weight = 0;
    }
    heads
}

/// A head below all the symbols of the clauses. `rank` tells it from others such.
pub fn least(sort: Option<Sort>, rank: u32, cost: u32) -> Head {
    Head { sort, rank, weight: 1, cost, is_rigid: false }
}
