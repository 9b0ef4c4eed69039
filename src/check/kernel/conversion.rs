//! When two terms count as the same: by definitions, βη-reduction, extensionality and a few laws
//! of the connectives. Every rewrite here keeps a term's value in every model.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::logic::lambda::{Bank, Binder, Former, Head, Term, Type};
use crate::logic::stack::descend;

#[derive(Default)]
pub struct Conversion {
    /// Terms with their definitions unfolded.
    unfolded: FxHashMap<Term, Term>,
    simplified: FxHashMap<Term, Term>,
}

impl Conversion {
    /// No term so far has mentioned `name`.
    pub fn define(&mut self, bank: &mut Bank, name: Term, body: Term) {
        let body = self.normal(bank, body);
        self.unfolded.insert(name, body);
    }

    pub fn equates(&mut self, bank: &mut Bank, left: Term, right: Term) -> bool {
        self.normal(bank, left) == self.normal(bank, right)
            || self.simplest(bank, left) == self.simplest(bank, right)
    }

    pub fn simplest(&mut self, bank: &mut Bank, term: Term) -> Term {
        let normal = self.normal(bank, term);
        self.simplify(bank, normal)
    }

    pub fn normal(&mut self, bank: &mut Bank, term: Term) -> Term {
        let unfolded = bank.replace(term, &mut self.unfolded);
        bank.normalize(unfolded)
    }

    fn simplify(&mut self, bank: &mut Bank, term: Term) -> Term {
        if let Some(&simple) = self.simplified.get(&term) {
            return simple;
        }
        let simple = match expand(bank, term) {
            Some(expanded) => descend(|| self.simplify(bank, expanded)),
            None => {
                let term = bank.map(term, |bank, it| self.simplify(bank, it));
                evaluate(bank, term)
            }
        };
        self.simplified.insert(term, simple);
        simple
    }
}

/// Takes apart an equation between functions or tuples, or a conditional formula.
fn expand(bank: &mut Bank, term: Term) -> Option<Term> {
    match (bank[term].head, bank.operands(term)) {
        (Head::Equal, &[left, right]) if bank.types.former(bank[left].ty) == Former::Product => {
            let width = bank.types.arguments(bank[left].ty).len();
            let equation = |index| {
                let sides = [left, right].map(|it| bank.add(Head::Project(index as u32), &[it]));
                bank.add(Head::Equal, &sides)
            };
            let equations: Vec<_> = (0..width).map(equation).collect();
            let conjunction = bank.join(Head::And, &equations);
            Some(bank.normalize(conjunction))
        }
        (Head::Conditional, &[condition, then, otherwise]) if bank[term].ty == Type::BOOLEAN => {
            let cases = [[condition, then], [bank.not(condition), otherwise]];
            let cases = cases.map(|it| bank.add(Head::Implies, &it));
            Some(bank.add(Head::And, &cases))
        }
        _ => bank.pointwise(term),
    }
}

/// One step at the root.
fn evaluate(bank: &mut Bank, term: Term) -> Term {
    let [no, yes] = [false, true].map(|it| bank.add(Head::Truth(it), &[]));
    match (bank[term].head, bank.operands(term)) {
        (Head::Not, &[operand]) => negation(bank, operand),
        (Head::Implies | Head::Equal, [left, right]) if left == right => yes,
        (Head::Equal, &[side, value] | &[value, side]) if value == yes => side,
        (Head::Equal, &[side, value] | &[value, side]) if value == no => negation(bank, side),
        (Head::Equal, &[left, right]) if left > right => bank.add(Head::Equal, &[right, left]),
        (Head::Bind(Binder::ForAll | Binder::Exists, _), &[body]) if body == yes || body == no => {
            body
        }
        (head @ (Head::And | Head::Or), operands) => {
            let (neutral, absorbing) = if head == Head::And { (yes, no) } else { (no, yes) };
            let kept = operands.iter().copied().filter(|&it| it != neutral);
            let kept: IndexSet<_, FxBuildHasher> = kept.collect();
            match kept.iter().any(|&it| it == absorbing || kept.contains(&negation(bank, it))) {
                true => absorbing,
                false => bank.join(head, &Vec::from_iter(kept)),
            }
        }
        _ => term,
    }
}

fn negation(bank: &mut Bank, formula: Term) -> Term {
    match bank[formula].head {
        Head::Truth(value) => bank.add(Head::Truth(!value), &[]),
        Head::Not => bank.operands(formula)[0],
        _ => bank.not(formula),
    }
}
