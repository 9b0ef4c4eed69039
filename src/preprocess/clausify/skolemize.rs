//! Replaces existential variables by Skolem terms, from the outside in, and drops the quantifiers.
//!
//! A Skolem term takes only the universal variables that its formula mentions.

use std::borrow::Cow;

use fnv::{FnvHashMap, FnvHashSet};

use super::matrix::{Leaf, Matrix, Shape};
use super::nnf::{Binder, Kind, Nnf};
use super::symbols::{NewSymbols, as_terms};
use crate::logic::{Term, Variable};

/// Also notes each Skolem term at its binder in `nnf`.
pub fn skolemize<'a>(nnf: &mut Nnf<'a>, symbols: &mut impl NewSymbols) -> Matrix<'a> {
    let mut skolemizer =
        Skolemizer { symbols, scope: FnvHashMap::default(), witnesses: 0, leaves: Vec::new() };
    let shape = skolemizer.shape(nnf);
    Matrix { shape, leaves: skolemizer.leaves }
}

struct Skolemizer<'a, 's, S> {
    symbols: &'s mut S,
    /// The variables in scope, with the witness of each existential one.
    scope: FnvHashMap<Variable, Option<Term>>,
    /// How many existential quantifiers are in scope.
    witnesses: usize,
    leaves: Vec<Leaf<'a>>,
}

impl<'a, S: NewSymbols> Skolemizer<'a, '_, S> {
    fn shape(&mut self, nnf: &mut Nnf<'a>) -> Shape {
        match nnf {
            Nnf::Literal(positive, atom) => {
                let atom = match self.witnesses {
                    0 => Cow::Borrowed(*atom),
                    _ => Cow::Owned(atom.substitute(&mut |variable| {
                        self.scope[&variable].clone().unwrap_or(Term::Variable(variable))
                    })),
                };
                self.leaves.push(Leaf { positive: *positive, atom });
                Shape::Leaf(self.leaves.len() - 1)
            }
            Nnf::Junction(kind, operands) => {
                let mut flat = Vec::with_capacity(operands.len());
                for operand in operands {
                    match self.shape(operand) {
                        Shape::Junction(inner, nested) if inner == *kind => flat.extend(nested),
                        shape => flat.push(shape),
                    }
                }
                Shape::Junction(*kind, flat)
            }
            Nnf::Quantified(kind, binders, body) => {
                let existential = *kind == Kind::Any;
                if existential {
                    self.choose_witnesses(binders, body);
                }
                self.scope.extend(binders.iter().map(|b| (b.variable, b.witness.clone())));
                self.witnesses += usize::from(existential);
                let shape = self.shape(body);
                self.witnesses -= usize::from(existential);
                binders.iter().for_each(|binder| _ = self.scope.remove(&binder.variable));
                shape
            }
        }
    }

    /// A variable that does not occur gets none.
    fn choose_witnesses(&mut self, binders: &mut [Binder], body: &Nnf) {
        let mut mentioned = FnvHashSet::default();
        body.for_each_variable(&mut |variable| _ = mentioned.insert(variable));
        let mut arguments = Vec::new();
        for variable in &mentioned {
            match self.scope.get(variable) {
                Some(Some(witness)) => witness.for_each_variable(&mut |v| arguments.push(v)),
                Some(None) => arguments.push(*variable),
                None => {}
            }
        }
        arguments.sort_unstable();
        arguments.dedup();
        for binder in binders.iter_mut().filter(|binder| mentioned.contains(&binder.variable)) {
            let symbol = self.symbols.symbol(&arguments, Some(binder.variable.sort));
            binder.witness = Some(Term::Application(symbol, as_terms(&arguments)));
        }
    }
}
