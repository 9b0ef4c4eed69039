//! The values at which a first-order conjecture is false in a model.

use super::first_order::Names;
use super::{Counterexample, MAX_TRIALS};
use crate::check::Evaluator;
use crate::explain::notation::{Notation, variable_name};
use crate::logic::stack::descend;
use crate::logic::{
    self, Atom, Cancel, Declaration, Element, Formula, InputFormula, Origin, Problem, Sort, Symbol,
    Term, Value, Variable,
};

/// Each variable that is fixed costs a copy of the conjecture.
const MAX_VARIABLES: usize = 32;

impl Names<'_> {
    /// A conjecture that `is_alone` is known to be false.
    pub fn counterexample(
        &self,
        goal: &InputFormula,
        goals: &Problem,
        is_alone: bool,
    ) -> Option<Counterexample> {
        let (mut variables, mut body) = (Vec::new(), &goal.formula);
        while let Formula::ForAll(bound, inner) = body {
            variables.extend(bound);
            body = inner;
        }
        let mut problem = Problem { formulas: Vec::new(), ..goals.clone() };
        let declare = |it: &Variable| {
            Declaration::free(String::new(), Vec::new(), Some(it.sort), Origin::Skolem)
        };
        let constants =
            Vec::from_iter(variables.iter().map(|it| problem.signature.add_symbol(declare(it))));
        let counts = 0..=variables.len().min(MAX_VARIABLES);
        let stages = &Vec::from_iter(counts.map(|it| fix(body, &variables, &constants[..it])));
        let (mut model, never) = (self.model.clone(), Cancel::default());
        model.tables.resize(problem.signature.symbols().len(), logic::Table::default());
        let choices = &Vec::from_iter(variables.iter().map(|it| self.choices(it.sort)));
        let evaluator = Evaluator::new(&problem, model, &never);
        let mut search = Search { evaluator, stages, constants: &constants, choices, trials: 0 };

        let conjecture = goal.name.clone();
        let Some(values) = search.falsify(0) else {
            return is_alone.then_some(Counterexample {
                conjecture,
                values: Vec::new(),
                sides: None,
            });
        };
        let written =
            Vec::from_iter(goal.wording.variables.split_terminator(' ').map(String::from));
        let (mut by_index, mut shown) = (Vec::new(), Vec::new());
        for (&variable, &value) in variables.iter().zip(values.iter().rev()) {
            by_index.resize(by_index.len().max(variable.index as usize + 1), String::new());
            by_index[variable.index as usize] = self.name(variable.sort, value);
            shown.push((variable_name(variable, &written), self.name(variable.sort, value)));
        }
        Some(Counterexample {
            conjecture,
            values: shown,
            sides: self.sides(body, &by_index, search),
        })
    }

    /// If the body is an equation. The search has fixed its variables at `values`.
    fn sides(
        &self,
        body: &Formula,
        values: &[String],
        mut search: Search,
    ) -> Option<[(String, String); 2]> {
        let (Formula::Atom(Atom::Equality(sides)), Formula::Atom(Atom::Equality(fixed))) =
            (body, search.stages.last()?)
        else {
            return None;
        };
        let results =
            [search.evaluator.term(&fixed[0]).ok()?, search.evaluator.term(&fixed[1]).ok()?];
        // Evaluation may have made values that the model lacked.
        let (names, notation) =
            (self.over(&search.evaluator.model), Notation::new(self.signature, None));
        let value = |it: usize| names.name(sides[it].sort(self.signature), results[it]);
        Some([0, 1].map(|it| (notation.term(&sides[it], values).to_string(), value(it))))
    }

    /// Of an infinite sort, the values that the search for the model has met.
    fn choices(&self, sort: Sort) -> Vec<Element> {
        let has_sort = |value: &Value| match (value, self.signature.numbers(sort)) {
            (Value::Number(number), Some(numbers)) => {
                numbers != logic::Numbers::Integers || number.is_integer()
            }
            (Value::Constructed(head, _), _) => self.signature[*head].result == Some(sort),
            (Value::Array { sort: own, .. }, _) => *own == sort,
            _ => false,
        };
        let values = (0..).zip(&self.model.values).filter(|it| has_sort(it.1)).map(|it| it.0);
        self.model.listed(self.signature, sort).unwrap_or_else(|| values.collect())
    }
}

struct Search<'a> {
    evaluator: Evaluator<'a>,
    /// The conjecture with constants for none of its outer variables, for one, and so on.
    stages: &'a [Formula],
    constants: &'a [Symbol],
    choices: &'a [Vec<Element>],
    trials: usize,
}

impl Search<'_> {
    /// Values for the constants from this one on, last first.
    fn falsify(&mut self, stage: usize) -> Option<Vec<Element>> {
        self.trials += 1;
        let holds =
            (self.trials <= MAX_TRIALS).then(|| self.evaluator.formula(&self.stages[stage]))?;
        if holds == Ok(true) || stage + 1 == self.stages.len() {
            return (holds == Ok(false)).then(Vec::new);
        }
        self.choices[stage].iter().find_map(|&value| {
            self.evaluator.model.tables[self.constants[stage].index()].default = value;
            Some([self.falsify(stage + 1)?, vec![value]].concat())
        })
    }
}

/// The body with constants for its first variables, and the others bound.
fn fix(body: &Formula, variables: &[Variable], constants: &[Symbol]) -> Formula {
    fn substitute(formula: &mut Formula, image: &mut impl FnMut(Variable) -> Term) {
        if let Formula::Atom(atom) = formula {
            *atom = atom.substitute(image);
        }
        formula.operands_mut().iter_mut().for_each(|it| descend(|| substitute(it, image)));
    }
    let mut image = |variable| match variables.iter().zip(constants).find(|it| *it.0 == variable) {
        Some((_, &constant)) => Term::Application(constant, [].into()),
        None => Term::Variable(variable),
    };
    let mut instance = body.clone();
    substitute(&mut instance, &mut image);
    Formula::for_all(variables[constants.len()..].to_vec(), instance)
}
