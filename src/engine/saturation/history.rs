//! How each kept clause was derived. Nothing is recorded of a conclusion that is only weighed.

use std::ops::Range;

use super::assumptions::Assumptions;
use super::clause::{Clause, Literal};
use super::terms::{Term, Terms};
use crate::derive;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Input(derive::ClauseId),
    /// As [`derive::Rule::Instance`].
    Instance,
    /// As [`derive::Rule::Chain`].
    Chain,
    /// It is true of numbers, and takes no weights to see so.
    Evaluation,
    /// A chain that ends with this lemma of the [judge](super::judge).
    Judgement(derive::ClauseId),
    /// A component holds under its own name.
    Component,
    /// The last parent is false if all its components are. Those are the other parents, whose
    /// values are the variables of the last.
    Split,
}

struct Step {
    basis: Basis,
    assumptions: Assumptions,
    /// Where its literals and its citations end. They begin at those of the step before.
    literals: u32,
    citations: u32,
}

struct Citation {
    step: StepId,
    values: Range<u32>,
}

#[derive(Default)]
pub struct History {
    pub is_recording: bool,
    steps: Vec<Step>,
    literals: Vec<Literal>,
    citations: Vec<Citation>,
    /// By the index of the variable, with [`Term::TRUE`] in the gaps.
    values: Vec<Term>,
    /// The lengths of those four at the last commit.
    committed: [usize; 4],
}

impl History {
    pub fn bytes(&self) -> usize {
        size_of::<Step>() * self.steps.capacity()
            + size_of::<Literal>() * self.literals.capacity()
            + size_of::<Citation>() * self.citations.capacity()
            + size_of::<Term>() * self.values.capacity()
    }

    /// Adds an instance of `parent` to the parents of the next step.
    pub fn cite(
        &mut self,
        terms: &mut Terms,
        parent: &Clause,
        mut value: impl FnMut(&mut Terms, Term) -> Term,
    ) {
        if !self.is_recording {
            return;
        }
        let (first, values) = (self.values.len(), &mut self.values);
        for literal in &parent.literals {
            literal.for_each_variable(terms, |variable| {
                values.resize(values.len().max(first + variable.index() + 1), Term::TRUE);
                values[first + variable.index()] = variable;
            });
        }
        let variables = values[first..].iter_mut().filter(|it| it.is_variable());
        variables.for_each(|it| *it = value(terms, *it));
        let values = first as u32..values.len() as u32;
        self.citations.push(Citation { step: parent.step, values });
    }

    pub fn cite_with(&mut self, step: StepId, values: &[Term]) {
        let first = self.values.len() as u32;
        self.values.extend_from_slice(values);
        self.citations.push(Citation { step, values: first..self.values.len() as u32 });
    }

    /// Records that `clause` follows from what has been cited.
    pub fn conclude(&mut self, basis: Basis, clause: &mut Clause) {
        if self.is_recording {
            clause.step = StepId(self.steps.len() as u32);
            self.literals.extend_from_slice(&clause.literals);
            let (literals, citations) = (self.literals.len() as u32, self.citations.len() as u32);
            self.steps.push(Step { basis, assumptions: clause.assumptions, literals, citations });
        }
    }

    /// Records that `clause` follows from what has been cited, and from what it was before.
    pub fn revise(&mut self, clause: &mut Clause) {
        if self.is_recording {
            self.cite_with(clause.step, &[]);
            self.conclude(Basis::Chain, clause);
        }
    }

    /// Keeps the steps since the last commit, and their terms.
    pub fn commit(&mut self, terms: &mut Terms) {
        let [_, literals, _, values] = self.committed;
        let sides = self.literals[literals..].iter().flat_map(|it| it.sides(false));
        sides.chain(self.values[values..].iter().copied()).for_each(|it| terms.pin(it));
        self.committed =
            [self.steps.len(), self.literals.len(), self.citations.len(), self.values.len()];
    }

    /// Starts to record, and forgets the steps since the last commit.
    pub fn begin(&mut self) {
        self.is_recording = true;
        let [steps, literals, citations, values] = self.committed;
        self.steps.truncate(steps);
        self.literals.truncate(literals);
        self.citations.truncate(citations);
        self.values.truncate(values);
    }

    fn range(&self, StepId(step): StepId, end: impl Fn(&Step) -> u32) -> Range<usize> {
        let end_of = |step: u32| end(&self.steps[step as usize]) as usize;
        step.checked_sub(1).map_or(0, end_of)..end_of(step)
    }

    pub fn basis(&self, step: StepId) -> Basis {
        self.steps[step.0 as usize].basis
    }

    pub fn assumptions(&self, step: StepId) -> Assumptions {
        self.steps[step.0 as usize].assumptions
    }

    pub fn literals(&self, step: StepId) -> &[Literal] {
        &self.literals[self.range(step, |it| it.literals)]
    }

    pub fn parents(&self, step: StepId) -> impl Iterator<Item = (StepId, &[Term])> {
        let citations = self.citations[self.range(step, |it| it.citations)].iter();
        citations
            .map(|it| (it.step, &self.values[it.values.start as usize..it.values.end as usize]))
    }
}
