//! Spells `$distinct` out where that is cheap or needed. Elsewhere it stays an atom, whose meaning
//! congruence closure knows.

use super::theory::FEW;
use crate::logic::{Atom, Formula, Meaning, Signature, Term};

/// The most symbols to spend on an atom that may be false, and so is a choice among all its pairs.
const MAX_SIZE: usize = 2_000_000;

/// `None` if there is nothing to spell out.
pub fn expand(formula: &Formula, signature: &Signature) -> Option<Formula> {
    let mut has_any = false;
    formula.for_each_atom(&mut |atom| has_any |= members(atom, signature).is_some());
    let mut expanded = has_any.then(|| formula.clone())?;
    expand_within(&mut expanded, Some(true), signature);
    (expanded != *formula).then_some(expanded)
}

/// The arguments of a `$distinct` atom.
pub fn members<'a>(atom: &'a Atom, signature: &Signature) -> Option<&'a [Term]> {
    (signature.meaning(atom.predicate()?) == Meaning::Distinct).then(|| atom.arguments())
}

/// `sign` is `None` within an equivalence.
fn expand_within(formula: &mut Formula, sign: Option<bool>, signature: &Signature) {
    let opposite = sign.map(|sign| !sign);
    let signs = match formula {
        Formula::Atom(atom) => {
            if let Some(terms) = members(atom, signature)
                && (terms.len() <= FEW
                    || sign != Some(true) && atom.size() * terms.len() <= MAX_SIZE)
            {
                *formula = disequations(terms);
            }
            return;
        }
        Formula::Not(_) | Formula::Implies(_) => [opposite, sign],
        Formula::Equivalent(_) => [None; 2],
        _ => [sign; 2],
    };
    for (index, operand) in formula.operands_mut().iter_mut().enumerate() {
        expand_within(operand, signs[index.min(1)], signature);
    }
}

fn disequations(terms: &[Term]) -> Formula {
    let pairs = terms.iter().enumerate().flat_map(|(index, left)| {
        terms[index + 1..].iter().map(|right| Formula::unequal(left.clone(), right.clone()))
    });
    Formula::And(pairs.collect())
}
