//! Premise selection, before the translation adds symbols that link everything.
//!
//! A hammer writes its facts in order of relevance, so the first ones may be kept outright. Others
//! are chosen as in Meng and Paulson's filter. A definition comes with its constant.

use rustc_hash::FxHashMap;

use super::lemmas::{Kind, Lemma, constants};
use crate::logic::lambda::{Bank, Binder, Head};

const ROUNDS: usize = 8;

/// Keeps the `leading` facts and `count` others, besides the goal and its hypotheses.
pub fn select(bank: &Bank, lemmas: &mut Vec<Lemma>, leading: usize, count: usize) {
    if let Some(mut kept) = relevant(bank, lemmas, leading, count) {
        kept.sort_unstable();
        *lemmas = kept.into_iter().map(|it| lemmas[it]).collect();
    }
}

/// The indices of those, most relevant first, unless there is no need to choose.
pub fn relevant(bank: &Bank, lemmas: &[Lemma], leading: usize, count: usize) -> Option<Vec<usize>> {
    let (mut kept, mut left, mut definitions) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (index, lemma) in lemmas.iter().enumerate() {
        match defined(bank, lemma) {
            _ if lemma.kind <= Kind::Hypothesis => kept.push(index),
            Some(symbol) if !definitions.contains_key(&symbol) => {
                _ = definitions.insert(symbol, index)
            }
            _ => left.push(index),
        }
    }
    if left.len() <= leading.saturating_add(count) {
        return None;
    }
    let symbols =
        |it: &Lemma| Vec::from_iter(constants(bank, it.formula).iter().map(|it| it.1.0 as usize));
    let symbols: Vec<_> = lemmas.iter().map(symbols).collect();
    let mut frequencies = vec![0.0_f32; bank.declarations().len()];
    symbols.iter().flatten().for_each(|&it| frequencies[it] += 1.0);
    let weights: Vec<_> = frequencies.iter().map(|it| 1.0 + 2.0 / it.ln_1p()).collect();

    let mut first: Vec<_> = left.drain(..leading).collect();
    let (mut relevance, mut studied) = (vec![0.0_f32; weights.len()], 0);
    for round in 0..=ROUNDS {
        while let Some(&lemma) = kept.get(studied) {
            for &symbol in &symbols[lemma] {
                relevance[symbol] = relevance[symbol].max(1.0 - round as f32 / ROUNDS as f32 / 2.0);
                kept.extend(definitions.remove(&symbol));
            }
            studied += 1;
        }
        if round == ROUNDS {
            break;
        }
        let score = |&lemma: &usize| {
            let sum =
                |of: &dyn Fn(usize) -> f32| symbols[lemma].iter().map(|&it| of(it)).sum::<f32>();
            sum(&|it| weights[it] * relevance[it]) / (sum(&|it| weights[it]) + 1.0)
        };
        let mut scored: Vec<_> = left.iter().map(|it| (score(it), *it)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        left = scored.into_iter().map(|it| it.1).collect();
        kept.extend(left.drain(..(count + round) / ROUNDS).chain(first.drain(..)));
    }
    Some(kept)
}

/// The constant that heads the left side of a definition.
fn defined(bank: &Bank, lemma: &Lemma) -> Option<usize> {
    let (_, equation) = bank.strip(Binder::ForAll, lemma.formula, usize::MAX);
    let (Kind::Definition, Head::Equal) = (lemma.kind, bank[equation].head) else { return None };
    match bank[bank.spine(bank.operands(equation)[0]).0].head {
        Head::Constant(constant, _) => Some(constant.0 as usize),
        _ => None,
    }
}
