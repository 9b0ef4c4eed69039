//! Bottom-up instances: those that the model does not satisfy, found by matching clauses against
//! its facts modulo its equations.
//!
//! An instance costs the more, the more of its literals the model leaves open and the more terms it
//! brings in.

use fnv::FnvHashSet;

use super::facts::{Facts, Key, Place};
use super::instances::{Instances, UNBOUND};
use super::pattern::{Application, Arithmetic, Clause, Literal, Pattern, Variables, is_solvable};
use super::ranking::{self, Distance, Ranking, open_cost};
use super::shortlist::{Effect, Proposal, Shortlist};
use crate::logic::{Meaning, Number};
use crate::term::{Head, TermId};

/// Larger clauses are left to the tableau, unless they are ground.
const MAX_SIZE: usize = 1024;
/// A set of literals or of variables is one word, so a clause with this many is not matched.
const SET_WIDTH: usize = u64::BITS as usize;
/// A step of the search takes one tick, and so does a look-up.
const TICKS_A_PROPOSAL: u64 = 16;

/// A backtracking search for the instances of one clause.
pub struct Matcher<'a> {
    facts: &'a Facts,
    instances: &'a Instances,
    shortlist: &'a mut Shortlist,
    ranking: Ranking,
    index: usize,
    clause: &'a Clause,
    handicap: Distance,
    ticks: u64,
    budget: u64,
    values: Vec<TermId>,
    /// The classes of the values of each proposal.
    seen: FnvHashSet<Vec<TermId>>,
    /// Patterns that must match something equal to a given term.
    obligations: Vec<(&'a Pattern, TermId)>,
    /// Terms of open literals, which may match any term or be new.
    loose: Vec<&'a Pattern>,
    /// Polynomials that have met a term before their variables were bound.
    wishes: Vec<(&'a Application, TermId)>,
    stack: Vec<TermId>,
}

/// A partial match. Sets of literals have a bit for each.
#[derive(Clone, Copy)]
struct State {
    bound: Variables,
    unmatched: u64,
    /// Those taken to be open, until their variables are bound and that can be seen.
    assumed_open: u64,
    /// Those of arithmetic, which are evaluated once their variables are bound.
    deferred: u64,
    /// The greatest distance of anything matched.
    base: Distance,
    cost: Distance,
}

impl State {
    fn binds(self, variables: Variables) -> bool {
        variables & !self.bound == 0
    }
}

enum Truth {
    True,
    False(Distance),
    Open,
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}

impl<'a> Matcher<'a> {
    pub fn new(
        facts: &'a Facts,
        instances: &'a Instances,
        index: usize,
        ranking: Ranking,
        shortlist: &'a mut Shortlist,
    ) -> Self {
        let clause = &instances.clauses[index];
        Self {
            facts,
            instances,
            shortlist,
            ranking,
            index,
            clause,
            handicap: ranking.handicap(clause.sine_level, clause.instances),
            ticks: 0,
            budget: 0,
            values: vec![TermId::default(); clause.sorts.len()],
            seen: FnvHashSet::default(),
            obligations: Vec::new(),
            loose: Vec::new(),
            wishes: Vec::new(),
            stack: Vec::new(),
        }
    }

    /// Returns the ticks that it took.
    pub fn run(mut self, budget: u64) -> u64 {
        let Clause { literals, sorts, size, .. } = self.clause;
        if self.clause.is_pure {
            let (distance, values) = (self.handicap, vec![UNBOUND; sorts.len()]);
            self.shortlist.push(Proposal {
                rank: 0,
                distance,
                clause: self.index,
                values,
                wishes: Vec::new(),
                effect: Effect::default(),
            });
        } else if *size <= MAX_SIZE && sorts.len() < SET_WIDTH && literals.len() < SET_WIDTH {
            let (unmatched, base) = ((1 << literals.len()) - 1, ranking::least_base(self.clause));
            self.budget = budget;
            self.search(State { bound: 0, unmatched, assumed_open: 0, deferred: 0, base, cost: 0 });
        } else if sorts.is_empty() && self.clause.instances == 0 {
            let (rank, distance) = (0, ranking::least_base(self.clause));
            self.shortlist.push(Proposal {
                rank,
                distance,
                clause: self.index,
                values: Vec::new(),
                wishes: Vec::new(),
                effect: Effect::default(),
            });
        }
        self.ticks
    }

    /// It only grows as the match goes on.
    fn rank(&self, state: State) -> Distance {
        ranking::distance(self.clause, state.base, state.cost) + self.handicap
    }

    fn search(&mut self, state: State) {
        self.ticks += 1;
        if !self.shortlist.admits(self.rank(state)) || self.ticks > self.budget {
            return;
        }
        if let Some((pattern, term)) = self.obligations.pop() {
            self.meet(pattern, term, state);
            return self.obligations.push((pattern, term));
        }
        let Some(state) = self.settle(state) else { return };
        let unbound = state.bound.trailing_ones() as usize;
        if unbound == self.values.len() {
            self.propose(state);
        } else if state.unmatched != 0 {
            self.choose_literal(state);
        } else if let Some(pattern) = self.loose.pop() {
            self.choose_term(pattern, state);
            self.loose.push(pattern);
        } else {
            self.guess(unbound, state);
        }
    }

    fn meet(&mut self, pattern: &'a Pattern, term: TermId, state: State) {
        let class = self.facts.class(term);
        match pattern {
            _ if state.binds(pattern.variables()) => {
                if self.class_of(pattern) == Some(class) {
                    self.search(state);
                }
            }
            // The equations of all sorts share one head.
            Pattern::Variable(index) => {
                if self.instances.has_sort(term, self.clause.sorts[*index]) {
                    self.bind(*index, term, state);
                }
            }
            Pattern::Application(polynomial) if polynomial.arithmetic.is_some() => {
                if let Some(Arithmetic::Operation(sort)) = polynomial.arithmetic.as_deref()
                    && self.instances.has_sort(term, *sort)
                {
                    self.wishes.push((polynomial, term));
                    self.search(State { cost: state.cost + ranking::WISH, ..state });
                    self.wishes.pop();
                }
            }
            Pattern::Application(application) => {
                let key = Key { head: application.head, truth: false, place: Place::Class(class) };
                self.match_each(application, self.facts.list(key), state);
            }
        }
    }

    fn bind(&mut self, variable: usize, term: TermId, state: State) {
        self.values[variable] = term;
        let base = state.base.max(self.instances.distances[term.index()]);
        self.search(State { bound: state.bound | 1 << variable, base, ..state });
    }

    fn match_each(&mut self, pattern: &'a Application, nodes: &[TermId], state: State) {
        let (before, bank, distances) =
            (self.obligations.len(), self.instances.bank(), &self.instances.distances);
        for &node in nodes {
            let state = State { base: state.base.max(distances[node.index()]), ..state };
            let pairs = pattern.arguments.iter().zip(bank.arguments(node).iter().copied());
            self.obligations.extend(pairs.rev());
            self.search(state);
            if let Some((left, right)) = bank.sides(node) {
                (self.obligations[before].1, self.obligations[before + 1].1) = (left, right);
                self.search(state);
            }
            self.obligations.truncate(before);
            if self.ticks > self.budget {
                return;
            }
        }
    }

    /// Looks at the literals that have become ground. Fails if the model satisfies one, or if
    /// another branch of the search finds the same instances.
    fn settle(&mut self, mut state: State) -> Option<State> {
        for index in members(state.unmatched | state.assumed_open | state.deferred) {
            let (literal, bit) = (&self.clause.literals[index], 1 << index);
            if state.binds(literal.atom.variables) {
                match (self.truth(literal), state.assumed_open & bit == 0) {
                    (Truth::True, _) | (Truth::False(_), false) => return None,
                    (Truth::False(distance), true) => state.base = state.base.max(distance),
                    (Truth::Open, true) => state.cost += open_cost(literal),
                    (Truth::Open, false) => {}
                }
                state.unmatched &= !bit;
                state.assumed_open &= !bit;
                state.deferred &= !bit;
            }
        }
        self.shortlist.admits(self.rank(state)).then_some(state)
    }

    /// Takes the literal with the fewest ways to be false. Tries each, and then leaves it open.
    fn choose_literal(&mut self, state: State) {
        let literals = &self.clause.literals;
        let matchable =
            members(state.unmatched).filter(|&it| literals[it].atom.arithmetic.is_none());
        let ways = matchable.map(|index| (index, self.falsifiers(&literals[index], state)));
        let Some((index, (side, nodes))) = ways.min_by_key(|it| it.1.1.len()) else {
            let before = self.loose.len();
            self.loose.extend(members(state.unmatched).flat_map(|it| &literals[it].atom.arguments));
            self.search(State { unmatched: 0, deferred: state.unmatched, ..state });
            return self.loose.truncate(before);
        };
        let (atom, state) =
            (&literals[index].atom, State { unmatched: state.unmatched ^ 1 << index, ..state });
        match side {
            None => self.match_each(atom, nodes, state),
            Some(side) => {
                self.equate(&atom.arguments[side], &atom.arguments[1 - side], nodes, state)
            }
        }
        let before = self.loose.len();
        self.loose.extend(&atom.arguments);
        let assumed_open = state.assumed_open | 1 << index;
        self.search(State {
            assumed_open,
            cost: state.cost + open_cost(&literals[index]),
            ..state
        });
        self.loose.truncate(before);
    }

    fn equate(&mut self, side: &'a Pattern, other: &'a Pattern, nodes: &[TermId], state: State) {
        if state.binds(side.variables()) {
            return self
                .class_of(side)
                .into_iter()
                .for_each(|class| self.meet(other, class, state));
        }
        let Pattern::Application(side) = side else { return };
        for node in nodes {
            self.obligations.push((other, *node));
            self.match_each(side, std::slice::from_ref(node), state);
            self.obligations.pop();
        }
    }

    /// The facts that may contradict `literal`. For a disequation, a side and what may match it.
    fn falsifiers(&mut self, literal: &Literal, state: State) -> (Option<usize>, &'a [TermId]) {
        if literal.positive || literal.atom.head != Head::EQUALITY {
            return (None, self.candidates(&literal.atom, !literal.positive, state));
        }
        let ways =
            literal.atom.arguments.iter().enumerate().filter_map(|(side, pattern)| match pattern {
                _ if state.binds(pattern.variables()) => Some((Some(side), &[][..])),
                Pattern::Variable(_) => None,
                Pattern::Application(term) => {
                    Some((Some(side), self.candidates(term, false, state)))
                }
            });
        ways.min_by_key(|way| way.1.len()).unwrap_or((Some(0), &[]))
    }

    fn candidates(&mut self, pattern: &Application, truth: bool, state: State) -> &'a [TermId] {
        let (facts, head) = (self.facts, pattern.head);
        let mut fewest = facts.list(Key { head, truth, place: Place::Any });
        self.ticks += 1;
        for (index, argument) in (0..).zip(&pattern.arguments) {
            if fewest.len() > 1 && state.binds(argument.variables()) {
                let Some(class) = self.class_of(argument) else { return &[] };
                let place = Place::argument(head, index, class);
                let nodes = facts.list(Key { head, truth, place });
                if nodes.len() < fewest.len() {
                    fewest = nodes;
                }
            }
        }
        fewest
    }

    /// Matches a term of an open literal with each known term, and then takes it to be new.
    fn choose_term(&mut self, pattern: &'a Pattern, state: State) {
        match pattern {
            Pattern::Application(polynomial) if polynomial.arithmetic.is_some() => {
                let before = self.loose.len();
                self.loose.extend(&polynomial.arguments);
                self.search(state);
                self.loose.truncate(before);
            }
            Pattern::Application(term) if !state.binds(term.variables) => {
                let nodes = self.candidates(term, false, state);
                self.match_each(term, nodes, state);
                let before = self.loose.len();
                self.loose.extend(&term.arguments);
                self.search(State {
                    cost: state.cost + Distance::from(self.ranking.novelty),
                    ..state
                });
                self.loose.truncate(before);
            }
            _ => self.search(state),
        }
    }

    /// Tries any term for a variable that nothing has bound.
    fn guess(&mut self, variable: usize, state: State) {
        if is_solvable(self.clause.sorts[variable], self.instances.bank().signature()) {
            let is_wished = self.wishes.iter().any(|it| it.0.variables >> variable & 1 == 1);
            self.values[variable] = UNBOUND;
            let cost = state.cost + if is_wished { 0 } else { ranking::PROJECTION };
            return self.search(State { bound: state.bound | 1 << variable, cost, ..state });
        }
        let (sort, state) =
            (self.clause.sorts[variable], State { cost: state.cost + ranking::GUESS, ..state });
        let terms = self.facts.universe(sort);
        if terms.is_empty() {
            self.bind(variable, Instances::any_term(sort), state);
        }
        terms.iter().take(ranking::GUESSES).for_each(|&term| self.bind(variable, term, state));
    }

    fn propose(&mut self, mut state: State) {
        let (mut cost, mut split, mut open, mut new_terms) = (0, 0, 0, 0);
        for (index, literal) in self.clause.literals.iter().enumerate() {
            let truth = self.truth(literal);
            if let Truth::True = truth {
                return;
            } else if let Truth::Open = truth {
                let new: Distance =
                    literal.atom.arguments.iter().map(|it| self.new_terms(it)).sum();
                cost += open_cost(literal) + new * Distance::from(self.ranking.novelty);
                cost += std::mem::replace(&mut split, ranking::SPLIT);
                (open, new_terms) = (open | 1 << index, new_terms + new);
            }
        }
        state.cost = state.cost.max(cost);
        let wishes = self
            .wishes
            .iter()
            .filter(|it| members(it.0.variables).any(|at| self.values[at] == UNBOUND));
        let terms =
            self.values.iter().chain(wishes.clone().map(|it| &it.1)).filter(|&&it| it != UNBOUND);
        let (rank, classes) = (self.rank(state), terms.map(|&it| self.facts.class(it)));
        if !self.shortlist.admits(rank) || !self.seen.insert(classes.collect()) {
            return;
        }
        let (distance, values) = (rank - self.handicap / 2, self.values.clone());
        let wishes = wishes.map(|&(polynomial, term)| (polynomial.clone(), term)).collect();
        let effect = Effect { base: state.base, cost: state.cost, open, new_terms };
        self.shortlist.push(Proposal {
            rank,
            distance,
            clause: self.index,
            values,
            wishes,
            effect,
        });
        let instances = self.clause.instances + self.seen.len() as u32;
        self.handicap = self.ranking.handicap(self.clause.sine_level, instances);
        self.ticks += TICKS_A_PROPOSAL;
    }

    fn new_terms(&mut self, pattern: &Pattern) -> Distance {
        match pattern {
            Pattern::Application(term) if term.arithmetic.is_some() => {
                term.arguments.iter().map(|it| self.new_terms(it)).sum()
            }
            Pattern::Application(term) if self.find(term).is_none() => {
                1 + term.arguments.iter().map(|it| self.new_terms(it)).sum::<Distance>()
            }
            _ => 0,
        }
    }

    fn truth(&mut self, Literal { atom, positive }: &Literal) -> Truth {
        if let Some(arithmetic) = atom.arithmetic.as_deref() {
            let Some((x, y)) =
                self.value_of(&atom.arguments[0]).zip(self.value_of(&atom.arguments[1]))
            else {
                return Truth::Open;
            };
            let holds = if let Arithmetic::Comparison(it) = arithmetic {
                it.apply(&x, &y) == Some(Number::ONE)
            } else {
                x == y
            };
            return if holds == *positive { Truth::True } else { Truth::False(0) };
        }
        let holds = atom.head == Head::EQUALITY
            && self
                .class_of(&atom.arguments[0])
                .is_some_and(|it| Some(it) == self.class_of(&atom.arguments[1]));
        let known = if holds {
            Some((0, true))
        } else {
            self.find(atom).map(|(node, truth)| (self.instances.distances[node.index()], truth))
        };
        match known {
            Some((_, truth)) if truth == *positive => Truth::True,
            Some((distance, _)) => Truth::False(distance),
            None => Truth::Open,
        }
    }

    #[inline]
    fn class_of(&mut self, pattern: &Pattern) -> Option<TermId> {
        let node = match pattern {
            Pattern::Variable(index) => Some(self.values[*index]).filter(|&it| it != UNBOUND)?,
            Pattern::Application(term) => match term.arithmetic.as_deref() {
                Some(&(Arithmetic::Numeral(sort, _) | Arithmetic::Operation(sort))) => {
                    return self.facts.classes.class_of_value(sort, self.value_of(pattern)?);
                }
                _ => self.find(term)?.0,
            },
        };
        Some(self.facts.class(node))
    }

    fn value_of(&mut self, pattern: &Pattern) -> Option<Number> {
        let signature = self.instances.bank().signature();
        self.ticks += 1;
        if let Pattern::Application(term) = pattern {
            if let Some(Arithmetic::Numeral(_, value)) = term.arithmetic.as_deref() {
                return Some(value.clone());
            } else if let Meaning::Operator(operator) = signature.meaning(term.head.symbol()?) {
                let x = self.value_of(&term.arguments[0])?;
                let y = term.arguments.get(1).map_or(Some(Number::ZERO), |it| self.value_of(it))?;
                return operator.apply(&x, &y);
            }
        }
        self.class_of(pattern).and_then(|class| self.facts.classes.value(class).cloned())
    }

    fn find(&mut self, pattern: &Application) -> Option<(TermId, bool)> {
        self.ticks += 1;
        let first = self.stack.len();
        let has_arguments = pattern
            .arguments
            .iter()
            .all(|argument| self.class_of(argument).map(|class| self.stack.push(class)).is_some());
        let found =
            has_arguments.then(|| self.facts.find(pattern.head, &self.stack[first..])).flatten();
        self.stack.truncate(first);
        found
    }
}
