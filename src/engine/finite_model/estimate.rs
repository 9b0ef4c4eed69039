//! How large a grounding would be, before it is made.

use super::encoding::MAX_CHOICES;
use crate::logic::{Clause, Signature, Symbol, Term, Variable};

/// About how many propositional clauses all instances of `clause` take, with their terms.
pub fn clauses(clause: &Clause, signature: &Signature, sizes: &[u32]) -> f64 {
    let mut estimate = Estimate { signature, sizes, clauses: 0.0 };
    let mut variables = Vec::new();
    for literal in &clause.literals {
        variables.extend(estimate.add(literal.atom.predicate(), literal.atom.arguments()));
    }
    estimate.instances(&mut variables) + estimate.clauses
}

struct Estimate<'a> {
    signature: &'a Signature,
    sizes: &'a [u32],
    clauses: f64,
}

impl Estimate<'_> {
    /// Returns the variables of an application, or without a `head` of an equation.
    fn add(&mut self, head: Option<Symbol>, terms: &[Term]) -> Vec<Variable> {
        let (mut variables, mut choices) = (Vec::new(), 1.0);
        for term in terms {
            match term {
                Term::Variable(variable) => variables.push(*variable),
                Term::Application(function, below) => {
                    variables.extend(self.add(Some(*function), below));
                    let size = f64::from(self.sizes[term.sort(self.signature).index()]);
                    choices = if head.is_some() { choices * size } else { 2.0 * size };
                }
            }
        }
        let result = head.and_then(|head| self.signature[head].result);
        let range = result.map_or(1.0, |sort| f64::from(self.sizes[sort.index()]));
        let own = range * (choices.min(MAX_CHOICES as f64) + range.min(6.0) / 2.0);
        self.clauses += self.instances(&mut variables) * own;
        variables
    }

    fn instances(&self, variables: &mut Vec<Variable>) -> f64 {
        variables.sort_unstable();
        variables.dedup();
        variables.iter().map(|it| f64::from(self.sizes[it.sort.index()])).product()
    }
}
