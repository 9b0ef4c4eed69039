//! The prepared clauses in the search's own terms, with the goal flattened if that is asked for.

use rustc_hash::FxHashSet;

use super::clause::{Clause, ClauseId, Lineage, Literal, MAX_LITERALS, Parentage};
use super::heads::heads;
use super::history::Basis;
use super::options::{Ordering, Saturate};
use super::state::{Constant, State};
use super::terms::{MAX_SIZE, MAX_VARIABLES, Order, Term, Terms};
use crate::engine::Context;
use crate::logic::{self, Atom};
use crate::preprocess::Prepared;

/// Flattening names this many terms at most.
const MAX_DEFINITIONS: usize = 256;

/// The clauses are kept, and not yet active.
pub fn load(options: &Saturate, Context { prepared, seed, .. }: &Context) -> State {
    let terms = Terms::new(heads(prepared, options, *seed), options.variable.into());
    let order = Order { is_path_order: options.order == Ordering::Paths, ranks_variables: false };
    let (mut state, clauses) = (State::new(terms, order), &prepared.clause_set.clauses);

    // The goal comes first, since the costs of its terms bear on all others.
    let (goals, others): (Vec<_>, Vec<_>) =
        (0..clauses.len()).partition(|&it| clauses[it].from_goal);
    let mut goal_terms = Vec::new();
    for goal in goals {
        let (first, id) = (goal_terms.len(), add_clause(prepared, goal, &mut state));
        let State { terms, clauses, .. } = &mut state;
        let literals = id.into_iter().flat_map(|it| &clauses[it.index()].literals);
        for side in literals.flat_map(|it| it.sides(false)) {
            terms.for_each_subterm(side, &mut |it| {
                goal_terms.extend(is_nameable(it, terms).then_some(it))
            });
        }
        goal_terms[first..].iter().for_each(|&it| terms.cap_cost(it, options.subterm.into()));
    }
    others.into_iter().for_each(|it| _ = add_clause(prepared, it, &mut state));

    let (flattens, mut seen) =
        (options.flatten && prepared.clause_set.can_rewrite(), FxHashSet::default());
    goal_terms.retain(|&it| flattens && seen.insert(it));
    goal_terms.sort_by_key(|&it| state.terms.size(it));
    goal_terms.iter().take(MAX_DEFINITIONS).for_each(|&term| define(term, options, &mut state));
    state
}

/// Keeps one of the prepared clauses, unless it is too large.
pub fn add_clause(prepared: &Prepared, index: usize, state: &mut State) -> Option<ClauseId> {
    let source = &prepared.clause_set.clauses[index];
    if !fits(source) {
        state.is_complete = false;
        return None;
    }
    let level = if source.from_goal { 0 } else { prepared.sine_levels[index].max(1) as u8 };
    let mut clause = Clause {
        literals: source.literals.iter().map(|it| add_literal(it, &mut state.terms)).collect(),
        lineage: Lineage { depth: level.into(), level, parentage: Parentage::Input(index as u32) },
        ..Clause::default()
    };
    state.history.begin();
    state.history.conclude(Basis::Input(prepared.ids[index]), &mut clause);
    Some(state.keep(clause))
}

fn fits(clause: &logic::Clause) -> bool {
    let (mut size, mut variables) = (0, 0);
    for logic::Literal { atom, .. } in &clause.literals {
        size += atom.size();
        atom.for_each_variable(&mut |it| variables = variables.max(it.index as usize + 1));
    }
    clause.literals.len() <= MAX_LITERALS && size <= MAX_SIZE as usize && variables <= MAX_VARIABLES
}

fn is_nameable(term: Term, terms: &Terms) -> bool {
    terms[term].variables == 0 && terms[term].arity > 0 && terms.sort(term).is_some()
}

/// Smallbone's goal flattening: a term of the goal becomes a small constant, so that clauses which
/// mention it become light. With the term put back, the definition is a tautology.
fn define(term: Term, options: &Saturate, state: &mut State) {
    let sort = state.terms.sort(term).expect("it is no atom");
    let name = state.add_constant(Constant::Name(term), sort, options.goal.into());
    let literals = vec![Literal::new(term, name, true)];
    let mut clause = Clause { literals, ..Clause::default() };
    state.history.conclude(Basis::Chain, &mut clause);
    state.keep(clause);
}

pub fn add_literal(literal: &logic::Literal, terms: &mut Terms) -> Literal {
    let [left, right] = match &literal.atom {
        Atom::Predicate(head, arguments) => [add_application(*head, arguments, terms), Term::TRUE],
        Atom::Equality(sides) => sides.each_ref().map(|it| add_term(it, terms)),
    };
    Literal::new(left, right, literal.positive)
}

fn add_term(term: &logic::Term, terms: &mut Terms) -> Term {
    match term {
        logic::Term::Variable(it) => Term::variable(it.index as usize, it.sort),
        logic::Term::Application(head, arguments) => add_application(*head, arguments, terms),
    }
}

fn add_application(head: logic::Symbol, arguments: &[logic::Term], terms: &mut Terms) -> Term {
    let arguments: Vec<_> = arguments.iter().map(|it| add_term(it, terms)).collect();
    terms.apply(head.0, &arguments)
}
