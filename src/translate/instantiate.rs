//! Instances of function and predicate variables, which no first-order engine could β-reduce.
//!
//! A best-first search puts one [guess](super::guesses) at a time in place of a variable.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::guesses::{Guess, Guesses};
use super::lemmas::{Kind, Lemma, Log, is_unwieldy, shown_instance};
use crate::logic::lambda::{Bank, Binder, Head, Rule, Term};
use crate::logic::{Cancel, Cancelled};

/// A larger formula is neither instantiated nor kept as an instance.
const MAX_SIZE: u32 = 2_000;
/// Only so many variables of a formula are tried.
const MAX_SITES: usize = 8;
/// What an instance of a premise costs more than one of the goal.
const PREMISE_COST: u32 = 2;

/// A universal quantifier within a formula.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    /// The operands that lead to it. An equivalence counts as two implications.
    path: Vec<usize>,
    quantified: Term,
}

pub fn add_guesses(
    log: &mut Log,
    lemmas: &mut Vec<Lemma>,
    goals: &[Term],
    budget: u64,
    cancel: &Cancel,
) -> Result<(), Cancelled> {
    if budget == 0 {
        return Ok(());
    }
    let mut guesses = Guesses::new(&mut log.bank, lemmas, goals);
    let mut seen: FxHashSet<_> = lemmas.iter().map(|it| it.formula).collect();
    let base = |it: &Lemma| if it.kind <= Kind::Hypothesis { 0 } else { PREMISE_COST };
    let mut costs: Vec<_> = lemmas.iter().map(base).collect();
    let (mut queue, mut expanded) = (BinaryHeap::new(), 0);
    let limit = lemmas.len().saturating_add(budget as usize);
    while lemmas.len() < limit {
        for (parent, lemma) in lemmas.iter().enumerate().skip(expanded) {
            cancel.check()?;
            for site in sites(&mut log.bank, lemma.formula) {
                let found = guesses.of(&mut log.bank, site.quantified).into_iter();
                queue.extend(
                    found.map(|it| Reverse((costs[parent] + it.cost, parent, site.clone(), it))),
                );
            }
        }
        expanded = lemmas.len();
        let Some(Reverse((cost, parent, site, guess))) = queue.pop() else { break };
        let shown = replace_at(&mut log.bank, lemmas[parent].formula, &site.path, &guess);
        let instance = log.derive(Rule::Instantiate, lemmas[parent], shown);
        if log.bank[instance.formula].size <= MAX_SIZE && seen.insert(instance.formula) {
            lemmas.push(instance);
            costs.push(cost);
        }
    }
    Ok(())
}

/// Those whose variable is a function.
fn sites(bank: &mut Bank, formula: Term) -> Vec<Site> {
    let (mut pending, mut sites) = (vec![(formula, true, Vec::new())], Vec::new());
    let mut fuel =
        if bank[formula].size > MAX_SIZE || is_unwieldy(bank, formula) { 0 } else { 4 * MAX_SIZE };
    while let Some((part, sign, path)) =
        pending.pop().filter(|_| fuel > 0 && sites.len() < MAX_SITES)
    {
        fuel -= 1;
        let part = bank.without_equivalence(part);
        let head = bank[part].head;
        if let Head::Bind(binder @ (Binder::ForAll | Binder::Exists), ty) = head
            && sign == (binder == Binder::ForAll)
            && bank.types.as_function(ty).is_some()
        {
            sites.push(Site { path: path.clone(), quantified: part });
        }
        for (at, &operand) in bank.operands(part).iter().enumerate().rev() {
            pending.extend(
                head.sign_of(at, sign).map(|it| (operand, it, [&path[..], &[at]].concat())),
            );
        }
    }
    sites
}

fn replace_at(bank: &mut Bank, formula: Term, path: &[usize], guess: &Guess) -> Term {
    let Some((&first, rest)) = path.split_first() else {
        return shown_instance(bank, formula, &guess.variables, &[guess.value]);
    };
    let formula = bank.without_equivalence(formula);
    let mut operands = bank.operands(formula).to_vec();
    operands[first] = replace_at(bank, operands[first], rest, guess);
    bank.add(bank[formula].head, &operands)
}
