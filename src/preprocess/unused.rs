//! Removes the unused directions of definitions. If `p` is only ever asserted outside `p <=> F`,
//! then `p => F` is all that matters, and if it is only denied, `F => p`.

use std::ops::Range;
use std::sync::Arc;

use fnv::{FnvHashMap, FnvHashSet};

use super::clausify::Clausification;
use super::{Logged, Removal, simplify};
use crate::derive::Log;
use crate::logic::{
    Abbreviation, Atom, Body, Cancel, Cancelled, Formula, Meaning, Problem, Role, Symbol, Term,
    Variable,
};

/// Each pass reads every clause, and goes one definition deeper.
const MAX_PASSES: usize = 12;

pub struct Definition {
    abbreviation: Arc<Abbreviation>,
    /// The problem's clauses that come from it.
    clauses: Range<usize>,
}

/// The first premise that defines each predicate. In a theory, no model could be repaired.
pub fn definitions(problem: &Problem, clausification: &Clausification) -> Vec<Definition> {
    if problem.signature.has_theories() || !problem.abbreviations.is_empty() {
        return Vec::new();
    }
    let mut defined = FnvHashSet::default();
    let definition = |(input, clauses)| {
        let premise = problem
            .formulas
            .get::<usize>(input)
            .filter(|it| matches!(it.role, Role::Premise(_)))?;
        let (symbol, parameters, body) = as_definition(&premise.formula)?;
        (problem.signature.meaning(symbol) == Meaning::Free && defined.insert(symbol)).then(|| {
            let abbreviation =
                Abbreviation { symbol, parameters, body: Body::Formula(body.clone()) };
            Definition { abbreviation: abbreviation.into(), clauses }
        })
    };
    clausification
        .inputs()
        .zip(clausification.clauses_by_formula())
        .filter_map(definition)
        .collect()
}

/// `! [X..] : (p(X..) <=> F)`, either way round, where `F` lacks `p`.
fn as_definition(mut formula: &Formula) -> Option<(Symbol, Vec<Variable>, &Formula)> {
    let mut bound = FnvHashSet::default();
    while let Formula::ForAll(variables, body) = formula {
        bound.extend(variables.iter().copied());
        formula = body;
    }
    let Formula::Equivalent(sides) = formula else { return None };
    (0..2).find_map(|side| {
        let (Formula::Atom(Atom::Predicate(symbol, arguments)), body) =
            (&sides[side], &sides[1 - side])
        else {
            return None;
        };
        let variable = |it: &Term| if let Term::Variable(it) = it { Some(*it) } else { None };
        let parameters: Vec<_> = arguments.iter().map(variable).collect::<Option<_>>()?;
        let mut is_definition = parameters.len() == bound.len()
            && FnvHashSet::from_iter(parameters.iter().copied()) == bound;
        body.for_each_atom(&mut |atom| is_definition &= atom.predicate() != Some(*symbol));
        is_definition.then_some((*symbol, parameters, body))
    })
}

pub fn remove(
    clauses: &mut Vec<Logged>,
    definitions: &[Definition],
    log: &Log,
    cancel: &Cancel,
) -> Result<Vec<Removal>, Cancelled> {
    let (mut removals, signature) = (Vec::new(), log.bank.signature());
    let by_symbol: FnvHashMap<_, _> =
        definitions.iter().map(|it| (it.abbreviation.symbol, it)).collect();
    // The defined predicates of a clause, each with its sign and whether the clause defines it.
    let occurrences = |Logged { clause, id, .. }: &Logged,
                       visit: &mut dyn FnMut((Symbol, bool), bool)| {
        for literal in &clause.literals {
            if let Some(definition) = literal.atom.predicate().and_then(|it| by_symbol.get(&it)) {
                let is_own = log.origin(*id).is_some_and(|it| definition.clauses.contains(&it));
                visit((definition.abbreviation.symbol, literal.positive), is_own);
            }
        }
    };
    for _ in (0..MAX_PASSES).filter(|_| !definitions.is_empty()) {
        cancel.check()?;
        let (mut used, mut trimmed) = (FnvHashSet::default(), Vec::new());
        for clause in clauses.iter() {
            occurrences(clause, &mut |it, is_own| used.extend((!is_own).then_some(it)));
        }
        clauses.retain(|clause| {
            let before = trimmed.len();
            occurrences(clause, &mut |(symbol, sign), is_own| {
                trimmed.extend((is_own && !used.contains(&(symbol, !sign))).then_some(symbol));
            });
            trimmed.len() == before
        });
        if trimmed.is_empty() {
            break;
        }
        trimmed.dedup();
        removals
            .extend(trimmed.iter().map(|it| Removal::Defined(by_symbol[it].abbreviation.clone())));
        removals.extend(simplify::remove_pure(clauses, signature));
    }
    Ok(removals)
}
