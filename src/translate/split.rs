//! Takes the outer structure of lemmas apart: conjunctions, and existential quantifiers.

use rustc_hash::FxHashSet;

use super::lemmas::{Kind, Lemma, Log, is_unwieldy};
use crate::logic::lambda::{Binder, Head, Rule, Term};
use crate::logic::{Cancel, Cancelled};

/// Each step repeats its formula, so a lemma that alternates for longer is left to the clausifier.
const MAX_STEPS: usize = 64;

/// `goals` gains what is to be proved at each stage, which is where inductions come from.
pub fn split(
    log: &mut Log,
    lemmas: Vec<Lemma>,
    goals: &mut Vec<Term>,
    cancel: &Cancel,
) -> Result<Vec<Lemma>, Cancelled> {
    let (mut parts, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<_> = lemmas.into_iter().rev().map(|it| (it, 0)).collect();
    while let Some((lemma, steps)) = pending.pop() {
        cancel.check()?;
        if !seen.insert((lemma.formula, lemma.kind == Kind::Goal)) {
            continue;
        } else if steps == MAX_STEPS || is_unwieldy(&log.bank, lemma.formula) {
            parts.push(lemma);
            continue;
        }
        if (lemma.kind, log.bank[lemma.formula].head) == (Kind::Goal, Head::Not) {
            goals.push(log.bank.operands(lemma.formula)[0]);
        }
        match (skolemize(log, lemma), &log.bank.conjuncts(lemma.formula)[..]) {
            (Some(instance), _) => pending.push((instance, steps + 1)),
            (None, [only]) if *only == lemma.formula => parts.push(lemma),
            (None, conjuncts) => {
                let conjuncts = conjuncts.iter().rev();
                pending
                    .extend(conjuncts.map(|&it| (log.derive(Rule::Split, lemma, it), steps + 1)));
            }
        }
    }
    Ok(parts)
}

/// Functions that differ are first said to differ somewhere.
fn skolemize(log: &mut Log, lemma: Lemma) -> Option<Lemma> {
    let bank = &mut log.bank;
    let (binder, quantified) = match bank[lemma.formula].head {
        Head::Not => (Binder::ForAll, bank.operands(lemma.formula)[0]),
        _ => (Binder::Exists, lemma.formula),
    };
    if binder == Binder::ForAll
        && let Some(pointwise) = bank.pointwise(quantified)
    {
        let negation = bank.not(pointwise);
        return Some(log.derive(Rule::Convert, lemma, negation));
    }
    let (types, body) = bank.strip(binder, quantified, usize::MAX);
    let constants: Vec<_> = types.iter().map(|&it| log.skolem_constant(it)).collect();
    let values: Vec<_> = constants.iter().map(|&it| log.bank.constant(it)).collect();
    values.first()?;
    let instance = log.bank.instantiate(body, &values);
    let instance = if binder == Binder::ForAll { log.bank.not(instance) } else { instance };
    Some(log.derive(Rule::Skolemize(constants), lemma, instance))
}
