//! Converts the formulas behind some clauses again, and writes down the steps.
//!
//! A Skolem symbol costs a copy of its formula, so the conjuncts that no wanted clause draws on
//! are dropped first. A clause without Skolem symbols follows in a single step, or in none.

use std::collections::BTreeSet;

use fnv::{FnvHashMap, FnvHashSet};

use super::matrix::MatrixClause;
use super::naming::{self, Definition, Named};
use super::nnf::Nnf;
use super::render::{drop_idle_existentials, prune, render};
use super::symbols::Replay;
use super::{Assumption, Clausification, conjectures, distinct, needs_exact_names};
use crate::derive::StatedClause;
use crate::logic::{
    Atom, Cancel, Cancelled, Derivation, Formula, Inference, Literal, Problem, Signature,
    Statement, Step, Term, Transformation, Variable,
};

/// GDV verifies one Skolem symbol at a time. But each step repeats the formula, so more than this
/// many are replaced at once.
const MAX_SKOLEM_STEPS: usize = 16;

impl Clausification {
    /// Steps from the inputs to the given clauses, which are in order.
    pub fn derive(
        &self,
        problem: &Problem,
        clauses: &[usize],
        cancel: &Cancel,
    ) -> Result<(Derivation, Vec<StatedClause>), Cancelled> {
        let unit_of =
            |&clause: &usize| self.units.partition_point(|u| u.first_clause <= clause) - 1;
        let units: BTreeSet<usize> = clauses.iter().map(unit_of).collect();
        let (mut writer, mut stated) = (Writer { problem, steps: Vec::new() }, Vec::new());
        let is_exact = needs_exact_names(problem);
        for unit in units.into_iter().map(|unit| self.units[unit]) {
            cancel.check()?;
            let Assumption { formula, from_goal, .. } =
                Assumption::new(problem, &self.axioms, unit.input);
            let mut symbols = Replay(unit.first_symbol);
            let mut assumed = writer.assume(unit.input, &formula);
            let expanded = distinct::expand(&formula, &problem.signature);
            if let Some(expanded) = &expanded {
                assumed = writer.transform(assumed, Transformation::Expand, expanded.clone());
            }
            let formula = expanded.as_ref().unwrap_or(&formula);
            let named =
                naming::name(formula, self.form.threshold(from_goal), is_exact, &mut symbols);
            let sources = writer.fold(assumed, &named);
            let mut indices = unit.first_clause..;
            for (normal, source) in named.parts().zip(sources) {
                let mut scoped = normal.clone();
                let matrix = self.form.matrix(&mut scoped, &mut symbols);
                let wanted: Vec<(MatrixClause, usize)> = (matrix.clauses().zip(&mut indices))
                    .filter(|(_, index)| clauses.binary_search(index).is_ok())
                    .collect();
                let mut needed = vec![false; matrix.leaves.len()];
                wanted.iter().flat_map(|(c, _)| &c.leaves).for_each(|&leaf| needed[leaf] = true);
                let parent = writer.skolemize(source, normal, scoped, &needed).unwrap_or(source);
                stated
                    .extend(wanted.into_iter().map(|(it, index)| writer.clause(parent, it, index)));
            }
        }
        Ok(writer.finish(stated, &self.clause_set.signature))
    }
}

struct Writer<'a> {
    problem: &'a Problem,
    steps: Vec<Step>,
}

impl Writer<'_> {
    fn push(&mut self, statement: Statement, inference: Inference, parents: Vec<usize>) -> usize {
        self.steps.push(Step { statement, inference, parents });
        self.steps.len() - 1
    }

    fn state(&mut self, formula: Formula, inference: Inference, parents: Vec<usize>) -> usize {
        self.push(Statement::Formula(formula), inference, parents)
    }

    fn input(&mut self, index: usize) -> usize {
        let formula = self.problem.formulas[index].formula.clone();
        self.state(formula, Inference::Input(index), Vec::new())
    }

    /// The step that states an [`Assumption`]'s formula.
    fn assume(&mut self, input: usize, formula: &Formula) -> usize {
        let problem = self.problem;
        let Some(stated) = problem.formulas.get(input) else {
            return self.state(formula.clone(), Inference::Axiom, Vec::new());
        };
        let (true, Formula::Not(goal)) = (stated.role.is_to_be_proved(), formula) else {
            return self.input(input);
        };
        let mut parents: Vec<_> = conjectures(problem).map(|i| self.input(i)).collect();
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
        let (mut formula, mut pending) = render(&scoped, None);
        step = self.transform(step, Transformation::Miniscope, formula);
        if let Inference::Input(_) = self.steps[step].inference {
            // A leaf keeps the user's variables, which may shadow each other.
            let inference = Inference::Transform(Transformation::Normalize);
            step = self.push(self.steps[step].statement.clone(), inference, vec![step]);
        }
        let at_once = if skolems.len() > MAX_SKOLEM_STEPS { skolems.len() } else { 1 };
        for symbols in skolems.chunks(at_once) {
            pending.truncate(at_once);
            let inference = Inference::Skolemize(pending);
            (formula, pending) = render(&scoped, symbols.last().copied());
            step = self.state(formula, inference, vec![step]);
        }
        Some(step)
    }

    /// Adds no step if the parent is that clause already.
    fn clause(&mut self, parent: usize, clause: MatrixClause, index: usize) -> StatedClause {
        let literals = clause.into_reading_order();
        if let Some(variables) = variables_in(&self.steps[parent], &literals)
            && !self.repeats_a_name(parent)
        {
            return StatedClause { clause: index, step: parent, literals, variables };
        }
        let inference = Inference::Transform(Transformation::Clausify);
        let step = self.push(Statement::Clause(literals.clone()), inference, vec![parent]);
        let variables = variables_in(&self.steps[step], &literals).expect("it states them");
        StatedClause { clause: index, step, literals, variables }
    }

    /// Whether it is a leaf with two variables that a binding could not tell apart.
    fn repeats_a_name(&self, step: usize) -> bool {
        let Inference::Input(input) = self.steps[step].inference else { return false };
        let mut seen = FnvHashSet::default();
        !self.problem.formulas[input].wording.variables.split(' ').all(|name| seen.insert(name))
    }

    /// Adds no step that would change nothing.
    fn transform(&mut self, parent: usize, rule: Transformation, formula: Formula) -> usize {
        let statement = Statement::Formula(formula);
        if statement == self.steps[parent].statement {
            return parent;
        }
        self.push(statement, Inference::Transform(rule), vec![parent])
    }

    /// Keeps the steps that lead to the clauses, with the inputs first.
    fn finish(
        self,
        mut clauses: Vec<StatedClause>,
        signature: &Signature,
    ) -> (Derivation, Vec<StatedClause>) {
        let mut used = vec![false; self.steps.len()];
        clauses.iter().for_each(|clause| used[clause.step] = true);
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
        clauses.iter_mut().for_each(|clause| clause.step = places[clause.step]);
        (Derivation { signature: signature.clone(), steps }, clauses)
    }
}

/// What a step calls each of a clause's variables, if it states that clause.
fn variables_in(step: &Step, literals: &[Literal]) -> Option<Vec<Variable>> {
    let stated = step.statement.as_clause().filter(|it| it.len() == literals.len())?;
    // Both list their variables in the order of first occurrence.
    let (mut variables, mut numbers) = (Vec::new(), FnvHashMap::default());
    let mut number = |variable: Variable| {
        let index = *numbers.entry(variable).or_insert(variables.len() as u32);
        variables.extend((index as usize == variables.len()).then_some(variable));
        Term::Variable(Variable { index, ..variable })
    };
    let is_same = |(&(sign, atom), literal): (&(bool, &Atom), &Literal)| {
        sign == literal.positive && atom.substitute(&mut number) == literal.atom
    };
    stated.iter().zip(literals).all(is_same).then_some(variables)
}
