//! Moving quantifiers: both formulas must have the same prenex form.
//!
//! The parent's is its binders in reading order, before its matrix. The conclusion has that form
//! too if it has the same matrix and its quantifiers can be pulled out in that order. One can be
//! pulled out unless an opposite one is still around it, or its copies meet at the wrong
//! connective: `!` merges only across `&`, and `?` only across `|`.

use fnv::{FnvHashMap, FnvHashSet};

use super::normal::Normal;
use super::{Verdict, matches, require};
use crate::logic::{Term, Variable};

pub fn verify(parent: &Normal, conclusion: &Normal) -> Verdict {
    let mut prefix = Prefix::default();
    prefix.list(parent)?;
    let is_same = prefix.same_matrix(&matrix(conclusion), &matrix(parent));
    require(is_same, "it differs from its parent in more than quantifiers")?;
    prefix.pull_out(conclusion, [None; 2]).map(drop)
}

fn matrix<'a>(formula: &Normal<'a>) -> Normal<'a> {
    match formula {
        Normal::Literal(sign, atom) => Normal::Literal(*sign, atom),
        Normal::Junction(all, operands) => Normal::junction(*all, operands.iter().map(matrix)),
        Normal::Quantified(_, _, body) => matrix(body),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Quantifier {
    position: usize,
    all: bool,
}

#[derive(Default)]
struct Prefix {
    /// The quantifier of each variable of the parent.
    originals: FnvHashMap<Variable, Quantifier>,
    /// The quantifier that each variable of the conclusion stands for.
    copies: FnvHashMap<Variable, Quantifier>,
}

impl Prefix {
    fn list(&mut self, parent: &Normal) -> Verdict {
        match parent {
            Normal::Literal(..) => Ok(()),
            Normal::Junction(_, operands) => operands.iter().try_for_each(|f| self.list(f)),
            Normal::Quantified(all, bound, body) => {
                for &variable in bound {
                    let quantifier = Quantifier { position: self.originals.len(), all: *all };
                    let earlier = self.originals.insert(variable, quantifier);
                    require(earlier.is_none(), "its parent has a quantifier in an equivalence")?;
                }
                self.list(body)
            }
        }
    }

    fn same_matrix(&mut self, conclusion: &Normal, parent: &Normal) -> bool {
        match (conclusion, parent) {
            (Normal::Literal(a, pattern), Normal::Literal(b, atom)) if a == b => {
                matches(pattern, atom, &mut |copy, term| match term {
                    Term::Variable(original) if original.sort == copy.sort => {
                        let quantifier = self.originals[original];
                        *self.copies.entry(copy).or_insert(quantifier) == quantifier
                    }
                    _ => false,
                })
            }
            (Normal::Junction(a, left), Normal::Junction(b, right)) if a == b => {
                left.len() == right.len()
                    && left.iter().zip(right).all(|(left, right)| self.same_matrix(left, right))
            }
            _ => false,
        }
    }

    /// The quantifiers within `formula`. `latest` has the last position of an existential and of a
    /// universal quantifier around it.
    fn pull_out(
        &self,
        formula: &Normal,
        mut latest: [Option<usize>; 2],
    ) -> Verdict<FnvHashSet<Quantifier>> {
        match formula {
            Normal::Literal(..) => Ok(FnvHashSet::default()),
            Normal::Junction(all, operands) => {
                let mut within = FnvHashSet::default();
                for operand in operands {
                    for quantifier in self.pull_out(operand, latest)? {
                        let merges = within.insert(quantifier) || quantifier.all == *all;
                        require(merges, "it splits a quantifier that does not distribute")?;
                    }
                }
                Ok(within)
            }
            Normal::Quantified(all, bound, body) => {
                // A variable that does not occur stands for nothing.
                let quantifiers = bound.iter().filter_map(|variable| self.copies.get(variable));
                let (same, opposite) = (usize::from(*all), usize::from(!*all));
                for quantifier in quantifiers.clone() {
                    let position = Some(quantifier.position);
                    require(quantifier.all == *all, "it changes a quantifier")?;
                    require(latest[opposite] < position, "it swaps two unlike quantifiers")?;
                    latest[same] = latest[same].max(position);
                }
                let mut within = self.pull_out(body, latest)?;
                for &quantifier in quantifiers {
                    require(within.insert(quantifier), "it makes two variables of one")?;
                }
                Ok(within)
            }
        }
    }
}
