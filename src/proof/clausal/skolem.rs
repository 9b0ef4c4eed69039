//! What a Skolemisation step must state.

use fnv::FnvHashSet;

use super::{Verdict, require};
use crate::logic::{Formula, Signature, Term, Variable};

/// `parent`, whose binders are distinct, with `witness` in place of the existential `variable`.
pub fn replace(
    parent: &Formula,
    variable: Variable,
    witness: &Term,
    signature: &Signature,
) -> Verdict<Formula> {
    let Term::Application(function, arguments) = witness else {
        return Err("its Skolem term is a variable");
    };
    require(signature[*function].result == Some(variable.sort), "its Skolem term is ill sorted")?;
    let arguments = arguments.iter().map(|argument| match argument {
        Term::Variable(argument) => Ok(*argument),
        Term::Application(..) => Err("an argument of its Skolem term is no variable"),
    });
    let arguments: FnvHashSet<Variable> = arguments.collect::<Verdict<_>>()?;

    let (mut result, mut outside) = (parent.clone(), Vec::new());
    let (bound, body) = find_binder(&mut result, variable, &mut outside)
        .ok_or("its variable is not existential, or not under `&`, `|`, `!` and `?` alone")?;
    let outside = FnvHashSet::from_iter(outside);
    require(arguments.is_subset(&outside), "an argument of its Skolem term is out of scope")?;
    let mut is_complete = true;
    body.for_each_atom(&mut |atom| {
        atom.for_each_variable(&mut |v| {
            is_complete &= !outside.contains(&v) || arguments.contains(&v);
        });
    });
    require(is_complete, "its Skolem term lacks a variable that the formula depends on")?;
    bound.retain(|&other| other != variable);
    substitute(body, variable, witness);
    Ok(result)
}

/// Looks only where a subformula is plainly positive. Leaves the variables bound around the
/// quantifier in `outside`.
fn find_binder<'a>(
    formula: &'a mut Formula,
    variable: Variable,
    outside: &mut Vec<Variable>,
) -> Option<(&'a mut Vec<Variable>, &'a mut Formula)> {
    let is_existential = matches!(formula, Formula::Exists(..));
    match formula {
        Formula::And(operands) | Formula::Or(operands) => {
            operands.iter_mut().find_map(|operand| find_binder(operand, variable, outside))
        }
        Formula::ForAll(bound, body) | Formula::Exists(bound, body) => {
            if is_existential && bound.contains(&variable) {
                return Some((bound, body));
            }
            let depth = outside.len();
            outside.extend(&*bound);
            let found = find_binder(body, variable, outside);
            if found.is_none() {
                outside.truncate(depth);
            }
            found
        }
        _ => None,
    }
}

fn substitute(formula: &mut Formula, variable: Variable, witness: &Term) {
    if let Formula::Atom(atom) = formula {
        *atom = atom
            .substitute(&mut |v| if v == variable { witness.clone() } else { Term::Variable(v) });
    }
    formula.operands_mut().iter_mut().for_each(|operand| substitute(operand, variable, witness));
}
