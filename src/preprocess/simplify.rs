//! Simplifications that keep a clause set's satisfiability.

use fnv::FnvHashSet;

use super::{Logged, Removal};
use crate::derive::{Log, Rule};
use crate::groups::Groups;
use crate::logic::{Atom, Clause, Literal, Meaning, Signature, Symbol, Term, Variable};

/// Substitution repeats a term, so in larger clauses it could take quadratic time or worse.
const MAX_SIZE: usize = 256;

/// Turns `X != t | C` into `C` with `t` for `X`, and drops the clause if it becomes a tautology.
pub fn substitute(logged: Logged, log: &mut Log) -> Option<Logged> {
    let size = |literals: &[Literal]| literals.iter().map(|it| it.atom.size()).sum::<usize>();
    if !logged.clause.literals.iter().any(|it| binding(it).is_some()) {
        return Some(logged);
    }
    let mut values: Vec<_> = logged.clause.variables().into_iter().map(Term::Variable).collect();
    let Clause { mut literals, from_goal } = logged.clause;
    while size(&literals) + values.iter().map(Term::size).sum::<usize>() <= MAX_SIZE
        && let Some((variable, value)) = literals.iter().find_map(binding)
    {
        let mut image = |it| if it == variable { value.clone() } else { Term::Variable(it) };
        literals.iter_mut().for_each(|it| it.atom = it.atom.substitute(&mut image));
        values.iter_mut().for_each(|it| *it = it.substitute(&mut image));
        literals.retain(|it| it.positive || !it.atom.is_reflexive());
    }
    let mut literals = tidy(literals)?;
    let id = log.record_trees(Rule::Instance, &mut literals, vec![(logged.id, values)]);
    Some(Logged { clause: Clause { literals, from_goal }, id, sine_level: logged.sine_level })
}

/// Drops repeated and false literals. Fails for a tautology.
pub fn tidy(mut literals: Vec<Literal>) -> Option<Vec<Literal>> {
    literals.retain(|it| it.positive || !it.atom.is_reflexive());
    let mut seen = FnvHashSet::default();
    literals.retain(|it| seen.insert(it.clone()));
    let is_valid = |it: &Literal| {
        it.positive
            && (it.atom.is_reflexive() || seen.contains(&Literal { positive: false, ..it.clone() }))
    };
    (!literals.iter().any(is_valid)).then_some(literals)
}

fn binding(literal: &Literal) -> Option<(Variable, Term)> {
    let (false, Atom::Equality(sides)) = (literal.positive, &literal.atom) else { return None };
    (0..2).find_map(|side| match (&sides[side], &sides[1 - side]) {
        (&Term::Variable(variable), value) if !value.contains(variable) => {
            Some((variable, value.clone()))
        }
        _ => None,
    })
}

/// Removes the clauses with a free predicate that occurs with one sign only, until there are none.
pub fn remove_pure(clauses: &mut Vec<Logged>, signature: &Signature) -> Vec<Removal> {
    let slots = |index: usize| {
        let literals = clauses[index].clause.literals.iter();
        literals.filter_map(|Literal { positive, atom }| {
            let free = atom.predicate().filter(|&it| signature.meaning(it) == Meaning::Free)?;
            Some(2 * free.index() + usize::from(*positive))
        })
    };
    let pairs: Vec<_> = (0..clauses.len())
        .flat_map(|index| slots(index).map(move |slot| (slot, index as u32)))
        .collect();
    let occurrences = Groups::new(2 * signature.symbols().len(), &pairs);
    let mut counts: Vec<_> = occurrences.iter().map(<[_]>::len).collect();
    let mut absent: Vec<_> = (0..counts.len()).filter(|&slot| counts[slot] == 0).collect();
    let mut is_pure = vec![false; clauses.len()];
    let mut removals = Vec::new();
    while let Some(slot) = absent.pop() {
        if counts[slot ^ 1] > 0 {
            removals.push(Removal::Pure(Symbol(slot as u32 / 2), slot % 2 == 0));
        }
        for index in occurrences[slot ^ 1].iter().map(|&it| it as usize) {
            if !std::mem::replace(&mut is_pure[index], true) {
                for slot in slots(index) {
                    counts[slot] -= 1;
                    absent.extend((counts[slot] == 0).then_some(slot));
                }
            }
        }
    }
    let mut is_pure = is_pure.into_iter();
    clauses.retain(|_| is_pure.next() == Some(false));
    removals
}
