//! The prepared clauses in the search's own terms, with the goal flattened if that is asked for.

use rustc_hash::FxHashSet;

use super::clause::{Clause, Lineage, Literal, MAX_LITERALS};
use super::heads::{self, heads};
use super::history::Basis;
use super::options::{Ordering, Saturate};
use super::state::State;
use super::terms::{MAX_SIZE, MAX_VARIABLES, Order, Term, Terms};
use crate::engine::Context;
use crate::logic::{self, Atom};

/// Flattening names this many terms at most.
const MAX_DEFINITIONS: usize = 256;

pub struct Input {
    /// Its clauses are kept, and not yet active.
    pub state: State,
    /// For each constant beyond the problem's symbols, the term that it stands for.
    pub definitions: Vec<Term>,
    pub has_equations: bool,
}

pub fn load(options: &Saturate, Context { prepared, seed, .. }: &Context) -> Input {
    let terms = Terms::new(heads(prepared, options, *seed), options.variable.into());
    let order = Order { is_path_order: options.order == Ordering::Paths, ranks_variables: false };
    let (mut state, clauses) = (State::new(terms, order), &prepared.clause_set.clauses);
    state.history.is_recording = true;

    // The goal comes first, since the costs of its terms bear on all others.
    let mut indexes: Vec<_> = (0..clauses.len()).filter(|&it| fits(&clauses[it])).collect();
    state.is_complete = indexes.len() == clauses.len();
    indexes.sort_by_key(|&it| !clauses[it].from_goal);
    let mut goal_terms = Vec::new();
    for index in indexes {
        let logic::Clause { literals, from_goal } = &clauses[index];
        let terms = &mut state.terms;
        let literals: Vec<_> = literals.iter().map(|it| add_literal(it, terms)).collect();
        if *from_goal {
            let first = goal_terms.len();
            literals.iter().flat_map(|it| it.sides(false)).for_each(|side| {
                terms.for_each_subterm(side, &mut |it| {
                    goal_terms.extend(is_nameable(it, terms).then_some(it))
                });
            });
            goal_terms[first..].iter().for_each(|&it| terms.cap_cost(it, options.subterm.into()));
        }
        let level = if *from_goal { 0 } else { prepared.sine_levels[index].max(1) as u8 };
        let mut clause = Clause {
            literals,
            lineage: Lineage { depth: level.into(), level, is_derived: false },
            ..Clause::default()
        };
        state.history.conclude(Basis::Input(prepared.ids[index]), &mut clause);
        state.keep(clause);
    }

    let has_equations = prepared.clause_set.can_rewrite();
    let mut seen = FxHashSet::default();
    goal_terms.retain(|&it| options.flatten && has_equations && seen.insert(it));
    goal_terms.sort_by_key(|&it| state.terms.size(it));
    goal_terms.truncate(MAX_DEFINITIONS);
    goal_terms.iter().for_each(|&term| define(term, options, &mut state));
    Input { state, definitions: goal_terms, has_equations }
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
    let terms = &mut state.terms;
    let (sort, head) = (terms.sort(term).expect("it is no atom"), terms.heads.len() as u32);
    terms.heads.push(heads::constant(sort, head, options.goal.into()));
    let literals = vec![Literal::new(term, terms.apply(head, &[]), true)];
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
