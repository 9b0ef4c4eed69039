//! Writes the steps that a proof or a lemma needs into a log.
//!
//! An assumption becomes a negative literal. A ground component is its own name, and any other gets
//! a new predicate.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assumptions::Assumptions;
use super::clause::{self, Clause, Literal};
use super::history::{Basis, StepId};
use super::search::Search;
use super::terms::Term;
use super::to_bank::ToBank;
use crate::derive::{ClauseId, Copies, Instance, Log, Refutation, Rule};
use crate::logic::{Declaration, FreshNames, Origin, Sort};
use crate::preprocess::{Lemma, MOST_LEMMAS, Offer, Prepared};
use crate::sat::{self, Lit};
use crate::term::{self, TermId};

const MAX_LEMMA_LITERALS: usize = 2;
const MAX_LEMMA_SIZE: u32 = 64;

struct Exporter<'a> {
    search: &'a Search,
    log: Log,
    terms: ToBank,
    judgements: Copies,
    steps: FxHashMap<StepId, ClauseId>,
    /// By the step of a component that is not ground.
    names: FxHashMap<StepId, TermId>,
    counterexamples: FxHashMap<StepId, Counterexample>,
    fresh_predicates: FreshNames,
    fresh_constants: FreshNames,
}

/// Constants that falsify a component unless its name holds, and the clauses that say so.
#[derive(Clone)]
struct Counterexample {
    constants: Vec<TermId>,
    clauses: Vec<ClauseId>,
}

/// Without a `last` step, the refutation is the SAT solver's.
pub fn refutation(search: &Search, last: Option<StepId>, prepared: &Prepared) -> Box<Refutation> {
    let mut exporter = Exporter::new(search, prepared);
    let empty_clause = match last {
        Some(step) => exporter.derivation(step),
        None => exporter.propositional_refutation(),
    };
    Box::new(Refutation { log: exporter.log, empty_clause })
}

/// The steps that a refutation rests on.
pub fn steps_of_refutation(search: &Search, last: Option<StepId>) -> FxHashSet<StepId> {
    let premise = |it: sat::Step| match it.origin {
        sat::Origin::Premise(step) => Some(StepId(step)),
        sat::Origin::Resolvent(_) => None,
    };
    let proof = last.is_none().then(|| search.splitter.solver.proof()).flatten();
    let premises = proof.into_iter().flat_map(|it| it.steps).filter_map(premise);
    let (mut steps, mut pending) = (FxHashSet::default(), Vec::from_iter(premises.chain(last)));
    while let Some(step) = pending.pop() {
        if steps.insert(step) {
            pending.extend(search.state.history.parents(step).map(|it| it.0));
        }
    }
    steps
}

/// The smallest derived clauses that assume nothing.
pub fn offer(search: &Search, prepared: &Prepared) -> Offer {
    let size = |it: &Clause| clause::size(&it.literals, &search.state.terms);
    let is_lemma = |it: &&Clause| {
        let is_short = it.literals.len() <= MAX_LEMMA_LITERALS && size(it) <= MAX_LEMMA_SIZE;
        is_short && it.lineage.is_derived() && it.assumptions == Assumptions::NONE
    };
    let mut clauses: Vec<_> = search.state.active_clauses().filter(is_lemma).collect();
    clauses.sort_by_key(|it| size(it) * it.literals.len() as u32);
    let mut exporter = Exporter::new(search, prepared);
    let lemma =
        |it: &Clause| Lemma { id: exporter.derivation(it.step), from_goal: it.lineage.level == 0 };
    let lemmas = clauses.into_iter().take(2 * MOST_LEMMAS).map(lemma).collect();
    Offer { log: exporter.log, lemmas, premises: <_>::default() }
}

impl<'a> Exporter<'a> {
    fn new(search: &'a Search, prepared: &Prepared) -> Self {
        let (log, signature) = (Log::after(&prepared.log), &prepared.clause_set.signature);
        let (terms, judgements, steps, names, counterexamples) = Default::default();
        let [fresh_predicates, fresh_constants] = ["sP", "sK"].map(|it| signature.fresh_names(it));
        Self {
            search,
            log,
            judgements,
            terms,
            steps,
            names,
            counterexamples,
            fresh_predicates,
            fresh_constants,
        }
    }

    /// Records a step, after those of its ancestors that the log lacks.
    fn derivation(&mut self, last: StepId) -> ClauseId {
        let (mut needed, mut pending) = (BTreeSet::new(), vec![last]);
        while let Some(step) = pending.pop() {
            if !self.steps.contains_key(&step) && needed.insert(step) {
                pending.extend(self.search.state.history.parents(step).map(|it| it.0));
            }
        }
        for step in needed {
            let id = self.step(step);
            self.steps.insert(step, id);
        }
        self.steps[&last]
    }

    fn propositional_refutation(&mut self) -> ClauseId {
        let mut ids: Vec<ClauseId> = Vec::new();
        for sat::Step { lits, origin } in
            self.search.splitter.solver.proof().expect("it has no model").steps
        {
            ids.push(match origin {
                sat::Origin::Premise(step) => self.derivation(StepId(step)),
                sat::Origin::Resolvent(parents) => {
                    let literals = lits.into_iter().map(|it| self.name(it)).collect();
                    self.log.record(
                        Rule::Chain,
                        literals,
                        parents.iter().map(|&it| ids[it].into()).collect(),
                    )
                }
            });
        }
        ids[ids.len() - 1]
    }

    fn step(&mut self, step: StepId) -> ClauseId {
        let (history, sets) = (&self.search.state.history, &self.search.state.sets);
        let (rule, parents) = match history.basis(step) {
            Basis::Input(id) => return id,
            Basis::Instance => (Rule::Instance, self.parents(step)),
            Basis::Chain => (Rule::Chain, self.parents(step)),
            Basis::Evaluation => (Rule::Arithmetic(Vec::new()), Vec::new()),
            Basis::Judgement(lemma) => {
                let judge = self.search.judge.as_ref().expect("it has judged");
                let lemma = self.log.import(&judge.log, lemma, &mut self.judgements);
                (Rule::Chain, self.parents(step).into_iter().chain([lemma.into()]).collect())
            }
            Basis::Component if self.is_ground(step) => (Rule::Chain, Vec::new()),
            Basis::Component => (Rule::Component, Vec::new()),
            Basis::Split => (Rule::Chain, self.parents_of_split(step)),
        };
        let mut literals: Vec<_> =
            history.literals(step).iter().map(|&it| self.literal(it)).collect();
        for &name in sets.members(history.assumptions(step)) {
            let literal = self.name(!name);
            literals.extend((!literals.contains(&literal)).then_some(literal));
        }
        self.log.record(rule, literals, parents)
    }

    fn parents(&mut self, step: StepId) -> Vec<Instance> {
        let history = &self.search.state.history;
        let instance = |(parent, values): (StepId, &[Term])| {
            let values = values.iter().map(|&it| self.term(it)).collect();
            Instance { clause: self.steps[&parent], values }
        };
        history.parents(step).map(instance).collect()
    }

    fn parents_of_split(&mut self, step: StepId) -> Vec<Instance> {
        let mut components: Vec<_> = self.search.state.history.parents(step).collect();
        let (whole, _) = components.pop().expect("it splits a clause");
        let (mut parents, mut values) = (Vec::new(), Vec::new());
        for (component, variables) in components.into_iter().filter(|it| !it.1.is_empty()) {
            let Counterexample { constants, clauses } = self.counterexample(component, variables);
            parents.extend(clauses.into_iter().map(Instance::from));
            values.extend(variables.iter().map(|it| it.index()).zip(constants));
        }
        values.sort_unstable();
        let values = values.into_iter().map(|it| it.1).collect();
        parents.push(Instance { clause: self.steps[&whole], values });
        parents
    }

    fn counterexample(&mut self, component: StepId, variables: &[Term]) -> Counterexample {
        if let Some(known) = self.counterexamples.get(&component) {
            return known.clone();
        }
        let constants: Vec<_> =
            variables.iter().map(|it| self.new_symbol(Some(it.sort()))).collect();
        let own =
            variables.iter().enumerate().map(|(at, it)| self.term(Term::variable(at, it.sort())));
        let mut images = own.zip(constants.iter().copied()).collect();
        let name = term::Literal { atom: self.names[&component], positive: true };
        let parent = Instance { clause: self.steps[&component], values: constants.clone().into() };
        let clauses = self.search.state.history.literals(component).iter().map(|&literal| {
            let term::Literal { atom, positive } = !self.literal(literal);
            let literal =
                term::Literal { atom: self.log.bank.instantiate(atom, &mut images), positive };
            self.log.record(Rule::Component, vec![literal, name], vec![parent.clone()])
        });
        let counterexample = Counterexample { clauses: clauses.collect(), constants };
        self.counterexamples.insert(component, counterexample.clone());
        counterexample
    }

    /// A Skolem constant, or a predicate without arguments.
    fn new_symbol(&mut self, sort: Option<Sort>) -> TermId {
        let (name, origin) = match sort {
            Some(_) => (self.fresh_constants.fresh(), Origin::Skolem),
            None => (self.fresh_predicates.fresh(), Origin::Definition),
        };
        let symbol = self.log.bank.add_symbol(Declaration::free(name, Vec::new(), sort, origin));
        self.log.bank.add(symbol.into(), &[])
    }

    fn is_ground(&self, component: StepId) -> bool {
        self.search.state.history.literals(component)[0].is_ground(&self.search.state.terms)
    }

    /// What a literal of the SAT solver stands for.
    fn name(&mut self, lit: Lit) -> term::Literal {
        let (component, is_own) = self.search.splitter.component(lit);
        let component = &self.search.state.clauses[component.index()];
        let literal = if self.is_ground(component.step) {
            self.literal(component.literals[0])
        } else {
            let atom =
                self.names.get(&component.step).copied().unwrap_or_else(|| self.new_symbol(None));
            self.names.insert(component.step, atom);
            term::Literal { atom, positive: true }
        };
        if is_own { literal } else { !literal }
    }

    fn literal(&mut self, literal: Literal) -> term::Literal {
        self.terms.literal(literal, &self.search.state, &mut self.log.bank)
    }

    fn term(&mut self, term: Term) -> TermId {
        self.terms.term(term, &self.search.state, &mut self.log.bank)
    }
}
