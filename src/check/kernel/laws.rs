//! The formulas that hold in every model: those that convert to truth, which include extensionality
//! and Boolean cases, and the laws of choice, description and the conditional.

use super::conversion::Conversion;
use crate::logic::lambda::{Bank, Binder, Head, Term};

pub fn is_law(bank: &mut Bank, conversion: &mut Conversion, formula: Term) -> bool {
    let (formula, truth) = (conversion.normal(bank, formula), bank.add(Head::Truth(true), &[]));
    let (_, body) = bank.strip(Binder::ForAll, formula, usize::MAX);
    let conjuncts =
        if bank[body].head == Head::And { bank.operands(body).to_vec() } else { vec![body] };
    conjuncts.into_iter().all(|conjunct| {
        let laws = candidates(bank, conjunct);
        laws.into_iter().chain([truth]).any(|law| conversion.equates(bank, law, conjunct))
    })
}

/// The instances of laws that the formula may be meant as.
fn candidates(bank: &mut Bank, formula: Term) -> Vec<Term> {
    let (Head::Implies, &[condition, conclusion]) = (bank[formula].head, bank.operands(formula))
    else {
        return Vec::new();
    };
    let mut laws = Vec::new();
    if let Head::Bind(Binder::Exists, ty) = bank[condition].head {
        let body = bank.operands(condition)[0];
        let chosen = bank.bind(Binder::Choice, &[ty], body);
        laws.push([condition, bank.instantiate(body, &[chosen])]);
    }
    if let (Head::Equal, &[term, value]) = (bank[conclusion].head, bank.operands(conclusion)) {
        match (bank[term].head, bank.operands(term)) {
            (Head::Conditional, &[test, then, otherwise]) => {
                laws.push([test, bank.add(Head::Equal, &[term, then])]);
                laws.push([bank.not(test), bank.add(Head::Equal, &[term, otherwise])]);
            }
            (Head::Bind(Binder::Description, ty), &[body]) => {
                let sides = [bank.variable(0, ty), bank.shift(value, 1)];
                let is_value = bank.add(Head::Equal, &sides);
                let only_value = bank.add(Head::Equal, &[body, is_value]);
                laws.push([bank.bind(Binder::ForAll, &[ty], only_value), conclusion]);
            }
            _ => {}
        }
    }
    laws.iter().map(|it| bank.add(Head::Implies, it)).collect()
}
