//! Voronkov's AVATAR. A clause falls into components that share no variables, a SAT solver chooses
//! among them, and the search assumes the chosen ones.
//!
//! A component is *asserted* only if it is true in the solver's model. Each split clause whose own
//! assumptions are asserted has an asserted component.

use std::mem;

use rustc_hash::FxHashMap;

use super::assumptions::{Assumptions, Sets};
use super::clause::{self, Clause, ClauseId, Lineage, Literal};
use super::history::Basis;
use super::inference::Inference;
use super::state::State;
use super::terms::{MAX_VARIABLES, Term, Terms};
use crate::sat::{Answer, Budget, Lit, Solver};

/// A proof spells each component out in full.
const MAX_SIZE: u32 = 200;
const SOLVER_WORK_A_STEP: u64 = 4_096;

/// What hangs on one literal of the solver.
#[derive(Default)]
struct Name {
    component: Option<ClauseId>,
    is_asserted: bool,
    /// The active clauses that assume it.
    dependents: Vec<ClauseId>,
    /// What it has helped to simplify, as indexes into `Splitter::frozen`.
    frozen: Vec<u32>,
    /// The splits to look at when it is asserted or retracted.
    watchers: Vec<u32>,
}

struct Split {
    assumptions: Assumptions,
    components: Vec<Lit>,
}

/// What a new model changes.
#[derive(Default)]
pub struct Changes {
    pub has_retracted: bool,
    pub retired: Vec<ClauseId>,
    pub revived: Vec<Inference>,
}

pub struct Splitter {
    /// Each of its clauses is tagged with a step that has no literals.
    pub solver: Solver,
    /// By standard form. A ground literal is listed as positive.
    known: FxHashMap<Vec<Literal>, Lit>,
    names: Vec<Name>,
    asserted: Vec<Lit>,
    splits: Vec<Split>,
    /// The splits that no name watches.
    unsettled: Vec<u32>,
    frozen: Vec<Option<Inference>>,
    free: Vec<u32>,
    /// Whether the solver has had clauses since its last model.
    pub is_stale: bool,
    entries: usize,
}

/// The literals in groups that share no variables.
fn components(literals: &[Literal], terms: &Terms) -> Vec<Vec<Literal>> {
    let (mut owners, mut groups) = ([u8::MAX; MAX_VARIABLES], Vec::from_iter(0..literals.len()));
    for (place, literal) in literals.iter().enumerate() {
        literal.for_each_variable(terms, |variable| {
            let owner = usize::from(mem::replace(&mut owners[variable.index()], place as u8));
            if let Some(&other) = groups.get(owner).filter(|&&it| it != place) {
                groups.iter_mut().filter(|it| **it == other).for_each(|it| *it = place);
            }
        });
    }
    let members =
        |group| groups.iter().zip(literals).filter(move |it| *it.0 == group).map(|it| *it.1);
    (0..literals.len()).filter(|&it| groups[it] == it).map(|it| members(it).collect()).collect()
}

impl Splitter {
    pub fn new() -> Self {
        let (known, names, asserted, splits, unsettled, frozen, free) = Default::default();
        let (solver, is_stale) = (Solver::with_proof_log(), false);
        Self {
            solver,
            known,
            names,
            asserted,
            splits,
            unsettled,
            frozen,
            free,
            is_stale,
            entries: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.solver.bytes()
            + size_of::<Name>() * self.names.capacity()
            + size_of::<Inference>() * self.frozen.capacity()
            + 96 * (self.splits.len() + self.known.len())
            + 8 * self.entries
    }

    /// The component that this literal of the solver names, or else that its negation does.
    pub fn component(&self, name: Lit) -> (ClauseId, bool) {
        let of = |name: Lit, is_own| Some((self.names[name.index()].component?, is_own));
        of(name, true).or(of(!name, false)).expect("each variable names a component")
    }

    pub fn holds(&self, assumptions: Assumptions, sets: &Sets) -> bool {
        sets.members(assumptions).iter().all(|it| self.names[it.index()].is_asserted)
    }

    /// Notes an active clause, to be retired with any of its assumptions.
    pub fn track(&mut self, clause: ClauseId, state: &State) {
        for name in state.sets.members(state.clauses[clause.index()].assumptions) {
            self.names[name.index()].dependents.push(clause);
            self.entries += 1;
        }
    }

    /// Keeps an inference whose conclusion had the assumptions `own`, and was simplified under
    /// `used`. It is revived when one of the further assumptions is retracted.
    pub fn freeze(
        &mut self,
        inference: Inference,
        own: Assumptions,
        used: Assumptions,
        sets: &Sets,
    ) {
        let mut further = sets.members(used).iter().filter(|it| !sets.members(own).contains(it));
        let mut slot = None;
        while let Some(&name) = further.find(|&&it| self.solver.fixed(it).is_none_or(|it| !it)) {
            let slot = *slot.get_or_insert_with(|| {
                let slot = self.free.pop().unwrap_or(self.frozen.len() as u32);
                self.frozen.resize(self.frozen.len().max(slot as usize + 1), None);
                self.frozen[slot as usize] = Some(inference);
                slot
            });
            self.names[name.index()].frozen.push(slot);
            self.entries += 1;
        }
    }

    /// Tells the solver that the assumptions of a recorded empty clause cannot all hold.
    pub fn contradict(&mut self, empty: &Clause, state: &mut State) {
        state.history.commit(&mut state.terms);
        let lits: Vec<_> = state.sets.members(empty.assumptions).iter().map(|&it| !it).collect();
        self.solver.add_clause(&lits, empty.step.0);
        self.is_stale = true;
    }

    /// Returns whether the clause has several components, which then stand in for it. The solver
    /// also learns of a clause that is one known component.
    pub fn split(&mut self, clause: &Clause, state: &mut State) -> bool {
        if clause::size(&clause.literals, &state.terms) > MAX_SIZE {
            return false;
        }
        let parts = components(&clause.literals, &state.terms);
        let is_split = parts.len() > 1;
        if !is_split {
            let (known, own) = (self.find(&clause.literals, &state.terms), clause.assumptions);
            if known.is_none_or(|it| state.sets.members(own).contains(&it)) {
                return false;
            }
        }
        let named: Vec<_> =
            parts.into_iter().map(|it| self.name(it, clause.lineage, state)).collect();
        for (name, variables) in &named {
            let (component, _) = self.component(*name);
            state.history.cite_with(state.clauses[component.index()].step, variables);
        }
        let components: Vec<_> = named.into_iter().map(|it| it.0).collect();
        let assumptions = state.sets.with(clause.assumptions, components.iter().map(|&it| !it));
        let mut empty = Clause { assumptions, ..Clause::default() };
        state.history.cite_with(clause.step, &[]);
        state.history.conclude(Basis::Split, &mut empty);
        self.contradict(&empty, state);
        if is_split {
            self.unsettled.push(self.splits.len() as u32);
            self.splits.push(Split { assumptions: clause.assumptions, components });
        }
        is_split
    }

    fn find(&self, standard: &[Literal], terms: &Terms) -> Option<Lit> {
        match *standard {
            [only] if !only.positive && only.is_ground(terms) => {
                self.known.get(&[Literal { positive: true, ..only }][..]).map(|&it| !it)
            }
            _ => self.known.get(standard).copied(),
        }
    }

    /// The name of a component, and its variables in the order of its standard form.
    fn name(
        &mut self,
        part: Vec<Literal>,
        lineage: Lineage,
        state: &mut State,
    ) -> (Lit, Vec<Term>) {
        let (mut literals, mut variables) = (part.clone(), Vec::new());
        state.standardise(&mut literals);
        part.iter().for_each(|it| it.for_each_variable(&state.terms, |it| variables.push(it)));
        variables.sort_by_cached_key(|&it| {
            state.unifier.instance(&mut state.terms, (it, false)).index()
        });
        variables.dedup();
        state.terms.tick(60);

        let name = self.find(&literals, &state.terms).unwrap_or_else(|| {
            let (variable, mut key) = (self.solver.new_var(), literals.clone());
            let positive = !variables.is_empty() || mem::replace(&mut key[0].positive, true);
            self.names.resize_with(2 * self.solver.vars(), Name::default);
            self.known.insert(key, Lit::new(variable, true));
            Lit::new(variable, positive)
        });
        let id = *self.names[name.index()].component.get_or_insert_with(|| {
            let assumptions = state.sets.with(Assumptions::NONE, [name]);
            let mut component = Clause { literals, assumptions, lineage, ..Clause::default() };
            state.history.conclude(Basis::Component, &mut component);
            state.keep(component)
        });
        let Lineage { depth, level, .. } = &mut state.clauses[id.index()].lineage;
        (*depth, *level) = (lineage.depth.min(*depth), lineage.level.min(*level));
        (name, variables)
    }

    pub fn solve(&mut self) -> Answer {
        self.solver.solve(&[], Budget { work: SOLVER_WORK_A_STEP, ..Budget::UNLIMITED })
    }

    /// Retracts the components that the solver's model makes false, and asserts as few as it must.
    pub fn follow_model(&mut self, state: &State) -> Changes {
        self.is_stale = false;
        state.terms.tick(self.asserted.len() / 4);
        let mut changes = Changes::default();
        for name in self.asserted.extract_if(.., |it| self.solver.value(*it) != Some(true)) {
            let name = &mut self.names[name.index()];
            (name.is_asserted, changes.has_retracted) = (false, true);
            self.entries -= name.dependents.len() + name.frozen.len();
            self.unsettled.append(&mut name.watchers);
            changes.retired.append(&mut name.dependents);
            // A slot may have been reused, and reviving another inference early does no harm.
            for slot in mem::take(&mut name.frozen) {
                if let Some(inference) = self.frozen[slot as usize].take() {
                    changes.revived.push(inference);
                    self.free.push(slot);
                }
            }
        }
        while let Some(index) = self.unsettled.pop() {
            state.terms.tick(10);
            let Split { assumptions, components } = &self.splits[index as usize];
            let is_asserted = |it: &&Lit| self.names[it.index()].is_asserted;
            let missing = state.sets.members(*assumptions).iter().find(|it| !is_asserted(it));
            let watched =
                missing.or(components.iter().find(is_asserted)).copied().unwrap_or_else(|| {
                    let chosen =
                        components.iter().rfind(|&&it| self.solver.value(it) == Some(true));
                    let chosen = *chosen.expect("the model satisfies the split");
                    let name = &mut self.names[chosen.index()];
                    name.is_asserted = true;
                    self.asserted.push(chosen);
                    self.unsettled.append(&mut name.watchers);
                    changes.revived.extend(name.component.map(Inference::copy));
                    chosen
                });
            self.names[watched.index()].watchers.push(index);
        }
        changes
    }
}
