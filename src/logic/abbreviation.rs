//! Symbols that stand for parts of the input: shared ones, and those that are not first-order.

use super::{Atom, Formula, Symbol, Term, Variable};

/// `symbol(parameters)` is its body, which has no other free variables and only earlier
/// abbreviations. The parameters and the body's binders are all distinct.
#[derive(Clone, Debug)]
pub struct Abbreviation {
    pub symbol: Symbol,
    pub parameters: Vec<Variable>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub enum Body {
    Formula(Formula),
    Term(Term),
    /// The first term if the literal holds, and else the second.
    Conditional(super::Literal, [Term; 2]),
}

impl Abbreviation {
    /// The closed formula that says so.
    pub fn definition(&self) -> Formula {
        let arguments = || self.parameters.iter().copied().map(Term::Variable).collect();
        let equals =
            |term: &Term| Formula::equal(Term::Application(self.symbol, arguments()), term.clone());
        let body = match &self.body {
            Body::Formula(body) => {
                let name = Formula::Atom(Atom::Predicate(self.symbol, arguments()));
                Formula::Equivalent(Box::new([name, body.clone()]))
            }
            Body::Term(term) => equals(term),
            Body::Conditional(condition, branches) => {
                let case = |(sign, branch)| {
                    let atom = Formula::Atom(condition.atom.clone());
                    let guard = if sign == condition.positive {
                        atom
                    } else {
                        Formula::Not(Box::new(atom))
                    };
                    Formula::Implies(Box::new([guard, equals(branch)]))
                };
                Formula::And([true, false].into_iter().zip(branches).map(case).collect())
            }
        };
        Formula::for_all(self.parameters.clone(), body)
    }
}
