//! Converts the formulas behind some clauses again, and writes down the steps.
//!
//! A Skolem symbol costs a copy of its formula, so the conjuncts that no wanted clause draws on
//! are dropped first. A clause without Skolem symbols follows in a single step.

use std::collections::{BTreeMap, BTreeSet};

use super::matrix::MatrixClause;
use super::naming::{self, Definition, Named};
use super::nnf::Nnf;
use super::render::{drop_idle_existentials, prune, render};
use super::symbols::Replay;
use super::{Assumption, Clausification, conjectures, distinct};
use crate::logic::{Derivation, Formula, Inference, Problem, Statement, Step, Transformation};

impl Clausification {
    /// Steps from the inputs to the given clauses, and the step that states each of them.
    ///
    /// Such a step has the clause's variables, but its literals are in the order of the formula,
    /// whatever their order for the search.
    pub fn derive(&self, problem: &Problem, clauses: &[usize]) -> (Derivation, Vec<usize>) {
        let unit_of =
            |&clause: &usize| self.units.partition_point(|u| u.first_clause <= clause) - 1;
        let units: BTreeSet<usize> = clauses.iter().map(unit_of).collect();
        let mut stated: BTreeMap<usize, usize> = clauses.iter().map(|&c| (c, 0)).collect();
        let mut writer = Writer::default();
        for unit in units.into_iter().map(|unit| self.units[unit]) {
            let Assumption { formula, from_goal, .. } =
                Assumption::new(problem, &self.axioms, unit.input);
            let mut symbols = Replay(unit.first_symbol);
            let mut assumed = writer.assume(problem, unit.input, &formula);
            let expanded = distinct::expand(&formula, &problem.signature);
            if let Some(expanded) = &expanded {
                assumed = writer.transform(assumed, Transformation::Expand, expanded.clone());
            }
            let formula = expanded.as_ref().unwrap_or(&formula);
            let named = naming::name(formula, self.form.threshold(from_goal), &mut symbols);
            let sources = writer.fold(assumed, &named);
            let mut indices = unit.first_clause..;
            for (normal, source) in named.parts().zip(sources) {
                let mut scoped = normal.clone();
                let matrix = self.form.matrix(&mut scoped, &mut symbols);
                let wanted: Vec<(MatrixClause, usize)> = (matrix.clauses().zip(&mut indices))
                    .filter(|(_, index)| stated.contains_key(index))
                    .collect();
                let mut needed = vec![false; matrix.leaves.len()];
                wanted.iter().flat_map(|(c, _)| &c.leaves).for_each(|&leaf| needed[leaf] = true);
                let parent = writer.skolemize(source, normal, scoped, &needed).unwrap_or(source);
                for (clause, index) in wanted {
                    let statement = Statement::Clause(clause.into_reading_order());
                    let inference = Inference::Transform(Transformation::Clausify);
                    stated.insert(index, writer.push(statement, inference, vec![parent]));
                }
            }
        }
        writer.finish(clauses.iter().map(|clause| stated[clause]).collect())
    }
}

#[derive(Default)]
struct Writer {
    steps: Vec<Step>,
}

impl Writer {
    fn push(&mut self, statement: Statement, inference: Inference, parents: Vec<usize>) -> usize {
        self.steps.push(Step { statement, inference, parents });
        self.steps.len() - 1
    }

    fn state(&mut self, formula: Formula, inference: Inference, parents: Vec<usize>) -> usize {
        self.push(Statement::Formula(formula), inference, parents)
    }

    fn input(&mut self, problem: &Problem, index: usize) -> usize {
        self.state(problem.formulas[index].formula.clone(), Inference::Input(index), Vec::new())
    }

    /// The step that states an [`Assumption`]'s formula.
    fn assume(&mut self, problem: &Problem, input: usize, formula: &Formula) -> usize {
        let Some(stated) = problem.formulas.get(input) else {
            return self.state(formula.clone(), Inference::Axiom, Vec::new());
        };
        let (true, Formula::Not(goal)) = (stated.role.is_to_be_proved(), formula) else {
            return self.input(problem, input);
        };
        let mut parents: Vec<_> = conjectures(problem).map(|i| self.input(problem, i)).collect();
        if parents.len() > 1 {
            parents = vec![self.state((**goal).clone(), Inference::Conjoin, parents)];
        }
        self.state(formula.clone(), Inference::Negate, parents)
    }

    /// The step that each of [`Named::parts`] follows from.
    fn fold(&mut self, assumed: usize, named: &Named) -> Vec<usize> {
        let mut steps = vec![assumed];
        for definition @ &Definition { symbol, .. } in &named.definitions {
            steps.push(self.state(definition.equivalence(), Inference::Define(symbol), Vec::new()));
        }
        if steps.len() > 1 {
            let inference = Inference::Transform(Transformation::Fold);
            steps[0] = self.state((*named.formula).clone(), inference, steps.clone());
        }
        steps
    }

    /// The step that states the `needed` literals with their Skolem terms, if they have any.
    fn skolemize(
        &mut self,
        from: usize,
        normal: Nnf,
        scoped: Nnf,
        needed: &[bool],
    ) -> Option<usize> {
        let mut skolems = Vec::new();
        let scoped = prune(scoped, &mut needed.iter().copied())?;
        let scoped = drop_idle_existentials(scoped, &mut skolems);
        if skolems.is_empty() {
            return None;
        }
        let normal = prune(normal, &mut needed.iter().copied())?;
        let mut step = self.transform(from, Transformation::Normalize, render(&normal, None).0);
        let (mut formula, mut next) = render(&scoped, None);
        step = self.transform(step, Transformation::Miniscope, formula);
        for symbol in skolems {
            let (variable, witness) = next.expect("each Skolem symbol has a binder");
            (formula, next) = render(&scoped, Some(symbol));
            step = self.state(formula, Inference::Skolemize(variable, witness), vec![step]);
        }
        Some(step)
    }

    /// Adds no step that would change nothing.
    fn transform(&mut self, parent: usize, rule: Transformation, formula: Formula) -> usize {
        let statement = Statement::Formula(formula);
        if statement == self.steps[parent].statement {
            return parent;
        }
        self.push(statement, Inference::Transform(rule), vec![parent])
    }

    /// Keeps the steps that lead to `roots`, with the inputs first.
    fn finish(self, roots: Vec<usize>) -> (Derivation, Vec<usize>) {
        let mut used = vec![false; self.steps.len()];
        roots.iter().for_each(|&root| used[root] = true);
        for (index, step) in self.steps.iter().enumerate().rev() {
            if used[index] {
                step.parents.iter().for_each(|&parent| used[parent] = true);
            }
        }
        let mut kept: Vec<_> = self.steps.into_iter().enumerate().filter(|s| used[s.0]).collect();
        kept.sort_by_key(|(_, step)| match step.inference {
            Inference::Input(index) => index,
            _ => usize::MAX,
        });
        let mut places = vec![0; used.len()];
        let mut steps = Vec::with_capacity(kept.len());
        for (index, mut step) in kept {
            places[index] = steps.len();
            step.parents.iter_mut().for_each(|parent| *parent = places[*parent]);
            steps.push(step);
        }
        (Derivation { steps }, roots.into_iter().map(|root| places[root]).collect())
    }
}
