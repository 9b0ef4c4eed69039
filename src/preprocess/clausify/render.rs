//! The formulas that a derivation states on the way from a normal form to its clauses.

use fnv::{FnvHashMap, FnvHashSet};

use super::nnf::{Binder, Kind, Nnf};
use crate::logic::{Formula, Substitution, Symbol, Term, Variable};

/// Drops the conjuncts that have no needed literal. `needed` has an item for each literal, and
/// the needed ones make up whole clauses.
pub fn prune<'a>(nnf: Nnf<'a>, needed: &mut impl Iterator<Item = bool>) -> Option<Nnf<'a>> {
    match nnf {
        Nnf::Literal(..) => needed.next()?.then_some(nnf),
        Nnf::Junction(kind, operands) => {
            let kept: Vec<_> = operands.into_iter().filter_map(|f| prune(f, needed)).collect();
            (!kept.is_empty()).then(|| Nnf::junction(kind, kept))
        }
        Nnf::Quantified(kind, binders, body) => {
            Some(Nnf::quantified(kind, binders, prune(*body, needed)?))
        }
    }
}

/// Drops the existential variables that do not occur, and lists the Skolem symbols of the others,
/// from the outside in.
pub fn drop_idle_existentials<'a>(nnf: Nnf<'a>, skolems: &mut Vec<Symbol>) -> Nnf<'a> {
    match nnf {
        Nnf::Literal(..) => nnf,
        Nnf::Junction(kind, operands) => {
            Nnf::junction(kind, operands.into_iter().map(|f| drop_idle_existentials(f, skolems)))
        }
        Nnf::Quantified(kind, mut binders, body) => {
            if kind == Kind::Any {
                let mut mentioned = FnvHashSet::default();
                body.for_each_variable(&mut |variable| _ = mentioned.insert(variable));
                binders.retain(|binder| mentioned.contains(&binder.variable));
                skolems.extend(binders.iter().filter_map(skolem_symbol));
            }
            Nnf::quantified(kind, binders, drop_idle_existentials(*body, skolems))
        }
    }
}

fn skolem_symbol(binder: &Binder) -> Option<Symbol> {
    match binder.witness {
        Some(Term::Application(symbol, _)) => Some(symbol),
        _ => None,
    }
}

/// `nnf` with the witnesses in place whose symbols are at most `last`, and with binders numbered
/// in reading order. Also returns the replacements that are left to make, in that numbering.
pub fn render(nnf: &Nnf, last: Option<Symbol>) -> (Formula, Substitution) {
    let (images, pending) = Default::default();
    let mut renderer = Renderer { last, images, unused: 0, pending };
    (renderer.formula(nnf), renderer.pending)
}

struct Renderer {
    last: Option<Symbol>,
    images: FnvHashMap<Variable, Term>,
    unused: u32,
    pending: Substitution,
}

impl Renderer {
    fn formula(&mut self, nnf: &Nnf) -> Formula {
        match nnf {
            Nnf::Literal(positive, atom) => {
                let atom = Formula::Atom(atom.substitute(&mut |v| self.images[&v].clone()));
                if *positive { atom } else { Formula::Not(Box::new(atom)) }
            }
            Nnf::Junction(kind, operands) => {
                let operands = operands.iter().map(|operand| self.formula(operand)).collect();
                if *kind == Kind::All { Formula::And(operands) } else { Formula::Or(operands) }
            }
            Nnf::Quantified(kind, binders, body) => {
                let variables: Vec<_> = binders.iter().filter_map(|b| self.bind(b)).collect();
                let body = self.formula(body);
                match kind {
                    _ if variables.is_empty() => body,
                    Kind::All => Formula::ForAll(variables, Box::new(body)),
                    Kind::Any => Formula::Exists(variables, Box::new(body)),
                }
            }
        }
    }

    /// The variable's new name, unless its witness takes its place.
    fn bind(&mut self, binder: &Binder) -> Option<Variable> {
        let variable = Variable { index: self.unused, ..binder.variable };
        if let Some(witness) = &binder.witness {
            let witness = witness.substitute(&mut |argument| self.images[&argument].clone());
            if skolem_symbol(binder) <= self.last {
                self.images.insert(binder.variable, witness);
                return None;
            }
            self.pending.push((variable, witness));
        }
        self.unused += 1;
        self.images.insert(binder.variable, Term::Variable(variable));
        Some(variable)
    }
}
