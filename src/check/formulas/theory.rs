//! What the language says of distinct objects, datatypes and `$distinct`. All formulas here are
//! canonical, and `signature` is the problem's own, so that a proof cannot declare a meaning.

use crate::logic::{Atom, Formula, Meaning, Signature, Symbol, Term, Variable};

pub fn is_axiom(formula: &Formula, signature: &Signature) -> bool {
    let (bound, body) = match formula {
        Formula::ForAll(bound, body) => (&bound[..], &**body),
        _ => (&[][..], formula),
    };
    let disjuncts = match body {
        Formula::Or(disjuncts) => &disjuncts[..],
        _ => std::slice::from_ref(body),
    };
    match disjuncts {
        [Formula::Not(denied)] => sides(denied).is_some_and(|[s, t]| differ(s, t, signature)),
        [Formula::Not(wholes), parts] => is_injectivity(wholes, parts, signature),
        _ => matches!(bound, &[value] if is_exhaustiveness(value, disjuncts, signature)),
    }
}

fn sides(formula: &Formula) -> Option<&[Term; 2]> {
    if let Formula::Atom(Atom::Equality(sides)) = formula { Some(sides) } else { None }
}

fn differ(s: &Term, t: &Term, signature: &Signature) -> bool {
    matches!((s, t), (Term::Application(f, _), Term::Application(g, _)) if signature.are_apart(*f, *g))
        || contains(s, t, signature)
        || contains(t, s, signature)
}

/// Whether `part` lies within `whole`, below constructors alone.
fn contains(whole: &Term, part: &Term, signature: &Signature) -> bool {
    let Term::Application(head, fields) = whole else { return false };
    signature.is_inductive(*head)
        && fields.iter().any(|field| field == part || contains(field, part, signature))
}

fn is_injectivity(wholes: &Formula, parts: &Formula, signature: &Signature) -> bool {
    let (Some([Term::Application(f, s), Term::Application(g, t)]), Some([left, right])) =
        (sides(wholes), sides(parts))
    else {
        return false;
    };
    f == g
        && signature.meaning(*f) == Meaning::Constructor
        && s.iter().zip(t).any(|fields| fields == (left, right))
}

/// There is a case for each constructor of the sort, in their order.
fn is_exhaustiveness(value: Variable, cases: &[Formula], signature: &Signature) -> bool {
    cases
        .iter()
        .map(|case| constructor_of(value, case))
        .eq(signature.constructors(value.sort).map(Some))
}

/// The `c` of `? [Y..] : value = c(Y..)`.
fn constructor_of(value: Variable, case: &Formula) -> Option<Symbol> {
    let (fields, equation) = match case {
        Formula::Exists(fields, equation) => (&fields[..], &**equation),
        _ => (&[][..], case),
    };
    let [Term::Variable(left), Term::Application(head, arguments)] = sides(equation)? else {
        return None;
    };
    let fields = fields.iter().copied().map(Term::Variable);
    (*left == value && fields.eq(arguments.iter().cloned())).then_some(*head)
}

fn members<'a>(formula: &'a Formula, signature: &Signature) -> Option<&'a [Term]> {
    let Formula::Atom(Atom::Predicate(head, members)) = formula else { return None };
    (signature.meaning(*head) == Meaning::Distinct).then_some(members)
}

/// Whether the two are the same, but for `$distinct` atoms that `expanded` spells out.
pub fn is_expansion(original: &Formula, expanded: &Formula, signature: &Signature) -> bool {
    use Formula::*;
    if let Some(members) = members(original, signature).filter(|_| original != expanded) {
        let conjuncts = match expanded {
            Constant(true) => &[],
            And(conjuncts) => &conjuncts[..],
            _ => std::slice::from_ref(expanded),
        };
        let pairs = members.iter().enumerate().flat_map(|(index, s)| {
            members[index + 1..].iter().map(move |t| Formula::unequal(s.clone(), t.clone()))
        });
        return pairs.eq(conjuncts.iter().cloned());
    }
    let has_same_top = match (original, expanded) {
        (And(a), And(b)) | (Or(a), Or(b)) => a.len() == b.len(),
        (Not(_), Not(_)) | (Implies(_), Implies(_)) | (Equivalent(_), Equivalent(_)) => true,
        (ForAll(a, _), ForAll(b, _)) | (Exists(a, _), Exists(b, _)) => a == b,
        _ => return original == expanded,
    };
    let mut operands = original.operands().iter().zip(expanded.operands());
    has_same_top && operands.all(|(a, b)| is_expansion(a, b, signature))
}
