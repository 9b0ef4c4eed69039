//! Definitions, and their use. All formulas here are canonical.

use fnv::FnvHashMap;

use super::{Verdict, matches, require};
use crate::logic::{Atom, Formula, Symbol, Term, Variable};

pub fn verify_definition(predicate: Symbol, statement: &Formula) -> Verdict {
    let (_, body) = (split(statement).filter(|&(defined, _)| defined == predicate))
        .ok_or("it is not of the form `! [X..] : (p(X..) <=> F)` for its new symbol")?;
    let mut is_circular = false;
    body.for_each_atom(&mut |atom| {
        is_circular |= matches!(atom, Atom::Predicate(used, _) if *used == predicate);
    });
    require(!is_circular, "it is circular")
}

/// The predicate and the body of a definition.
fn split(statement: &Formula) -> Option<(Symbol, &Formula)> {
    let (variables, equivalence) = match statement {
        Formula::ForAll(variables, body) => (&variables[..], &**body),
        _ => (&[][..], statement),
    };
    let Formula::Equivalent(sides) = equivalence else { return None };
    let [Formula::Atom(Atom::Predicate(predicate, arguments)), body] = &**sides else {
        return None;
    };
    let parameters = variables.iter().copied().map(Term::Variable);
    parameters.eq(arguments.iter().cloned()).then_some((*predicate, body))
}

pub fn verify_fold(parent: &Formula, definitions: &[Formula], conclusion: &Formula) -> Verdict {
    let bodies = definitions.iter().filter_map(split).collect();
    let is_same = Unfolder { bodies }.unfolds_to(conclusion, &mut Vec::new(), parent);
    require(is_same, "unfolding its definitions does not give its first parent")
}

struct Unfolder<'a> {
    bodies: FnvHashMap<Symbol, &'a Formula>,
}

impl Unfolder<'_> {
    /// `values` has what each variable in scope of `folded` stands for in `original`.
    fn unfolds_to(&self, folded: &Formula, values: &mut Vec<Term>, original: &Formula) -> bool {
        if let Formula::Atom(Atom::Predicate(predicate, arguments)) = folded
            && let Some(body) = self.bodies.get(predicate)
        {
            let mut value = |variable: Variable| values[variable.index as usize].clone();
            let mut values = arguments.iter().map(|term| term.substitute(&mut value)).collect();
            return self.same_top(body, &mut values, original);
        }
        self.same_top(folded, values, original)
    }

    fn same_top(&self, folded: &Formula, values: &mut Vec<Term>, original: &Formula) -> bool {
        use Formula::*;
        let depth = values.len();
        let is_same = match (folded, original) {
            (Constant(a), Constant(b)) => a == b,
            (Atom(a), Atom(b)) => matches(a, b, &mut |v, term| values[v.index as usize] == *term),
            (And(a), And(b)) | (Or(a), Or(b)) => a.len() == b.len(),
            (Not(_), Not(_)) | (Implies(_), Implies(_)) | (Equivalent(_), Equivalent(_)) => true,
            (ForAll(a, _), ForAll(b, _)) | (Exists(a, _), Exists(b, _)) => {
                values.extend(b.iter().copied().map(Term::Variable));
                a.iter().map(|v| v.sort).eq(b.iter().map(|v| v.sort))
            }
            _ => false,
        };
        let mut operands = folded.operands().iter().zip(original.operands());
        let is_same = is_same && operands.all(|(a, b)| self.unfolds_to(a, values, b));
        values.truncate(depth);
        is_same
    }
}
