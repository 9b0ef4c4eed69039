//! The axioms of equality, for a search that does not paramodulate.

use crate::logic::{Atom, Clause, Literal, Signature, Sort, Symbol, Term, Variable};

/// A congruence axiom repeats all arguments, so a symbol's axioms take quadratic space.
const MAX_ARITY: usize = 64;

/// Whether [`of_equality`] leaves none out.
pub fn are_whole(signature: &Signature) -> bool {
    signature.symbols().all(|symbol| signature[symbol].arguments.len() <= MAX_ARITY)
}

/// Reflexivity for the sorts that `clauses` compare, and the rest for those that they equate.
pub fn of_equality<'a>(
    clauses: impl Iterator<Item = &'a Clause>,
    signature: &Signature,
) -> Vec<Clause> {
    let mut is_used = vec![false; signature.symbols().len()];
    let (mut is_compared, mut has_equation) = (vec![false; signature.sorts().len()], false);
    for literal in clauses.flat_map(|clause| &clause.literals) {
        literal.atom.for_each_symbol(&mut |symbol| is_used[symbol.index()] = true);
        if let Atom::Equality(sides) = &literal.atom {
            is_compared[sides[0].sort(signature).index()] = true;
            has_equation |= literal.positive;
        }
    }
    let mut axioms = Vec::new();
    for sort in signature.sorts().filter(|sort| has_equation || is_compared[sort.index()]) {
        let equal = |positive, x, y| equation(positive, variable(x, sort), variable(y, sort));
        axioms.push(vec![equal(true, 0, 0)]);
        if has_equation {
            axioms.push(vec![equal(false, 0, 1), equal(true, 1, 0)]);
            axioms.push(vec![equal(false, 0, 1), equal(false, 1, 2), equal(true, 0, 2)]);
        }
    }
    for symbol in signature.symbols().filter(|symbol| has_equation && is_used[symbol.index()]) {
        let arity = signature[symbol].arguments.len();
        if arity <= MAX_ARITY {
            axioms.extend((0..arity).map(|place| congruence(symbol, place, signature)));
        }
    }
    axioms.into_iter().map(|literals| Clause { literals, from_goal: false }).collect()
}

/// Equals may be exchanged at one argument of `symbol`.
fn congruence(symbol: Symbol, place: usize, signature: &Signature) -> Vec<Literal> {
    let sorts = &signature[symbol].arguments;
    let old: Box<[Term]> = sorts.iter().enumerate().map(|(at, &sort)| variable(at, sort)).collect();
    let mut new = old.clone();
    new[place] = variable(sorts.len(), sorts[place]);
    let premise = equation(false, old[place].clone(), new[place].clone());
    if signature[symbol].result.is_some() {
        vec![
            premise,
            equation(true, Term::Application(symbol, old), Term::Application(symbol, new)),
        ]
    } else {
        let holds =
            |positive, arguments| Literal { positive, atom: Atom::Predicate(symbol, arguments) };
        vec![premise, holds(false, old), holds(true, new)]
    }
}

fn variable(index: usize, sort: Sort) -> Term {
    Term::Variable(Variable { index: index as u32, sort })
}

fn equation(positive: bool, left: Term, right: Term) -> Literal {
    Literal { positive, atom: Atom::equality(left, right) }
}
