//! Describes proposals to the ranker `instances`, and remembers which of them led to a proof.

use std::sync::Arc;

use super::instances::{Instances, UNBOUND};
use super::pattern::{Application, Pattern};
use super::shortlist::{Effect, Proposal};
use crate::neural::{Candidate, CandidateId, Embeddings, Head, Lesson, Scorer, Slot};
use crate::preprocess::{Prepared, level_of_prior};
use crate::term::{self, Table, TermId};

/// In teaching, one round in so many is for the clauses of the known proof alone.
const ROUNDS_A_FAVOURED: u64 = 3;
const WORK_A_SCORE: u64 = 3;
/// The slot of a variable that is left to projection. Those of the bank's terms follow.
const FREE: usize = 0;

pub struct Guide {
    scorer: Scorer,
    /// So many of the bank's first terms have their vectors.
    cached: usize,
    candidate: Candidate,
    arguments: Vec<Slot>,
    pub work: u64,
    teaching: Option<Teaching>,
}

#[derive(Default)]
struct Teaching {
    /// By clause, whether the known proof used it.
    is_used: Vec<bool>,
    /// Each is a clause's number, applied to the values of its variables.
    proposals: Table<u32>,
    rated: Vec<(usize, CandidateId)>,
}

impl Guide {
    /// With `is_used` it teaches.
    pub fn new(embeddings: Arc<Embeddings>, is_used: Option<Vec<bool>>) -> Self {
        let mut scorer =
            if is_used.is_some() { Scorer::recording(embeddings) } else { Scorer::new(embeddings) };
        scorer.define(Slot::cached(FREE), Head::variable(1), &[]);
        let teaching = is_used.map(|is_used| Teaching { is_used, ..Teaching::default() });
        let (cached, candidate, arguments, work) = Default::default();
        Self { scorer, cached, candidate, arguments, work, teaching }
    }

    pub fn bytes(&self) -> usize {
        self.scorer.bytes() + self.teaching.as_ref().map_or(0, |it| it.proposals.bytes())
    }

    /// Puts the network's priors in place of SInE's levels.
    pub fn set_levels(&self, instances: &mut Instances) {
        for (clause, &logit) in instances.clauses.iter_mut().zip(&self.scorer.embeddings.logits) {
            clause.sine_level = if clause.from_goal { 0 } else { level_of_prior(logit) };
        }
    }

    /// For a new bank.
    pub fn forget_terms(&mut self) {
        self.cached = 0;
    }

    pub fn admits(&self, clause: usize, round: u64) -> bool {
        let is_favoured = round.is_multiple_of(ROUNDS_A_FAVOURED);
        self.teaching.as_ref().is_none_or(|it| !is_favoured || it.is_used[clause])
    }

    /// Keeps the `wanted` proposals that score best.
    pub fn choose(&mut self, proposals: &mut Vec<Proposal>, wanted: usize, instances: &Instances) {
        if proposals.len() <= wanted && self.teaching.is_none() {
            return;
        }
        self.cache_terms(instances);
        let mut rated =
            Vec::from_iter(proposals.drain(..).map(|it| (self.rate(&it, instances), it)));
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        proposals.extend(rated.into_iter().take(wanted).map(|it| it.1));
    }

    /// Once the instances have no model.
    pub fn lesson(&self, instances: &Instances, prepared: &Prepared) -> Option<Lesson> {
        let Teaching { proposals, rated, .. } = self.teaching.as_ref()?;
        let (mut is_used, mut is_useful) =
            (vec![false; instances.clauses.len()], vec![false; proposals.len()]);
        for (clause, values) in instances.core() {
            is_used[clause as usize] = true;
            proposals.find(clause, values).into_iter().for_each(|it| is_useful[it] = true);
        }
        let useful = rated.iter().filter(|it| is_useful[it.0]).map(|it| it.1);
        self.scorer.lesson(prepared.survey(), &is_used, &Vec::from_iter(useful))
    }

    fn rate(&mut self, proposal: &Proposal, instances: &Instances) -> f32 {
        let clause = &instances.clauses[proposal.clause];
        self.work += WORK_A_SCORE + clause.size as u64 / 2;
        self.candidate.literals.iter_mut().for_each(Vec::clear);
        for literal in &clause.literals {
            let atom = self.instance(&literal.atom, &proposal.values);
            self.candidate.push(atom, literal.positive);
        }
        self.candidate.origins = [self.scorer.input(proposal.clause); 2];
        self.candidate.set_counts(counts(proposal, instances));
        let score = self.scorer.score(&self.candidate);
        if let Some(Teaching { proposals, rated, .. }) = &mut self.teaching {
            let number = proposals.add(proposal.clause as u32, &proposal.values);
            rated.extend(self.scorer.latest().map(|it| (number, it)));
        }
        score
    }

    fn cache_terms(&mut self, instances: &Instances) {
        let bank = instances.bank();
        for term in (self.cached..bank.len()).map(TermId::new).filter(|&it| bank.sort(it).is_some())
        {
            self.arguments.extend(bank.arguments(term).iter().map(|&it| slot(it)));
            self.scorer.define(slot(term), self.head(bank.head(term)), &self.arguments);
            self.arguments.clear();
            self.work += 1;
        }
        self.cached = bank.len();
    }

    fn instance(&mut self, pattern: &Application, values: &[TermId]) -> Slot {
        let first = self.arguments.len();
        for argument in &pattern.arguments {
            let below = match argument {
                Pattern::Variable(index) => slot(values[*index]),
                Pattern::Application(below) => self.instance(below, values),
            };
            self.arguments.push(below);
        }
        let slot = self.scorer.define_temporary(self.head(pattern.head), &self.arguments[first..]);
        self.arguments.truncate(first);
        slot
    }

    fn head(&self, head: term::Head) -> Head {
        match head.symbol() {
            Some(symbol) => self.scorer.embeddings.head(symbol.index()),
            None if head == term::Head::EQUALITY => Head::EQUALITY,
            None => Head::variable(0),
        }
    }
}

fn slot(term: TermId) -> Slot {
    Slot::cached(if term == UNBOUND { FREE } else { FREE + 1 + term.index() })
}

/// Their order is part of the formats of weights and lessons.
fn counts(proposal: &Proposal, instances: &Instances) -> [u32; 16] {
    let (clause, bank) = (&instances.clauses[proposal.clause], instances.bank());
    let Effect { base, cost, open, new_terms } = proposal.effect;
    let open = clause.literals.iter().zip(0..u64::BITS).filter(move |it| open >> it.1 & 1 == 1);
    let open = |positive, is_equation| {
        let literals =
            open.clone().map(|it| (it.0.positive, it.0.atom.head == term::Head::EQUALITY));
        3 * literals.filter(|&it| it == (positive, is_equation)).count() as u32
    };
    let values = || proposal.values.iter().copied().filter(|&it| it != UNBOUND);
    let distances = || values().map(|it| instances.distances[it.index()]);
    let repeats =
        values().enumerate().filter(|&(place, it)| values().take(place).any(|other| other == it));
    [
        base / 2 + cost,
        base,
        cost,
        new_terms,
        open(true, true),
        open(false, true),
        open(true, false),
        open(false, false),
        clause.instances,
        instances.len() as u32,
        clause.literals.len() as u32,
        proposal.values.len() as u32,
        values().map(|it| bank.weight(it)).fold(0, u32::saturating_add),
        distances().max().unwrap_or(0),
        distances().min().unwrap_or(0),
        3 * repeats.count() as u32,
    ]
}
