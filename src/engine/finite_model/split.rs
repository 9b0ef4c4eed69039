//! Clause splitting, as in Paradox. A clause of `v` variables has `n^v` instances, so it pays to cut
//! it into parts with fewer, joined by a new predicate on the variables that they share.

use std::collections::BTreeSet;

use fnv::FnvHashMap;

use crate::logic::{
    Atom, Clause, ClauseSet, Declaration, Literal, Origin, Signature, Term, Variable,
};

/// Choosing a cut takes cubic time, so a clause with more variables or literals stays whole.
const MAX_WIDTH: usize = 128;

/// A set of a clause's variables, by index.
type Variables = u128;

pub fn split(ClauseSet { signature, clauses }: &mut ClauseSet) {
    for Clause { mut literals, from_goal } in std::mem::take(clauses) {
        while let Some(part) = cut(&mut literals, signature) {
            clauses.push(Clause { literals: renumbered(part), from_goal });
        }
        clauses.push(Clause { literals: renumbered(literals), from_goal });
    }
}

/// Moves out the literals of the variable that occurs with the fewest others, if both parts shrink.
fn cut(literals: &mut Vec<Literal>, signature: &mut Signature) -> Option<Vec<Literal>> {
    let (mut variables, mut sets) = (BTreeSet::new(), Vec::<Variables>::new());
    for literal in literals.iter() {
        let mut set = 0;
        literal.atom.for_each_variable(&mut |variable| {
            variables.insert(variable);
            set |= 1 << (variable.index as usize % MAX_WIDTH);
        });
        sets.push(set);
    }
    if variables.last()?.index as usize >= MAX_WIDTH || literals.len() > MAX_WIDTH {
        return None;
    }
    let union = |keep: &dyn Fn(Variables) -> bool| {
        sets.iter().filter(|&&set| keep(set)).fold(0, |all, set| all | set)
    };
    let neighbours = variables.iter().map(|it| union(&|set| set >> it.index & 1 == 1));
    let inner = neighbours.min_by_key(|set| set.count_ones())?;
    let is_inner = |set: Variables| set != 0 && set & !inner == 0;
    let outer = union(&|set| !is_inner(set));
    if inner.count_ones() as usize == variables.len() {
        return None;
    }
    let shared: Vec<_> =
        variables.into_iter().filter(|it| (inner & outer) >> it.index & 1 == 1).collect();
    let sorts = shared.iter().map(|it| it.sort).collect();
    let name =
        signature.add_symbol(Declaration::free(String::new(), sorts, None, Origin::Definition));
    let atom = Atom::Predicate(name, shared.into_iter().map(Term::Variable).collect());
    let mut sets = sets.into_iter();
    let mut part: Vec<_> = literals.extract_if(.., |_| sets.next().is_some_and(is_inner)).collect();
    part.push(Literal { positive: true, atom: atom.clone() });
    literals.push(Literal { positive: false, atom });
    Some(part)
}

fn renumbered(mut literals: Vec<Literal>) -> Vec<Literal> {
    let mut numbers = FnvHashMap::default();
    let mut rename = |old: Variable| {
        let unused = numbers.len() as u32;
        Term::Variable(Variable { index: *numbers.entry(old).or_insert(unused), ..old })
    };
    literals.iter_mut().for_each(|it| it.atom = it.atom.substitute(&mut rename));
    literals
}
