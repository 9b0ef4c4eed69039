//! The assignments of elements to a clause's variables under which no literal is true.

use crate::logic::{Clause, Element, Variable};

/// A backtracking search that can be paused. It tests each literal as soon as that is ground.
pub struct Assignments {
    /// In the order in which they get values.
    variables: Vec<Variable>,
    /// For each number of bound variables, the literals that have just become ground.
    due: Vec<Vec<usize>>,
    /// By the index of the variable.
    values: Vec<Element>,
    /// How many variables are bound, unless the search is over.
    depth: Option<usize>,
    /// Whether the bound variables have been tested, so that the search must move on.
    is_spent: bool,
}

pub enum Next {
    /// See [`Assignments::values`].
    Found,
    Paused,
    Done,
}

impl Assignments {
    /// The next variables are always those of the literal that lacks the fewest.
    pub fn new(clause: &Clause) -> Self {
        let variables_of = |(index, literal): (usize, &crate::logic::Literal)| {
            let mut variables = Vec::new();
            literal.atom.for_each_variable(&mut |variable| variables.push(variable));
            variables.sort_unstable();
            variables.dedup();
            (index, variables)
        };
        let mut open: Vec<_> = clause.literals.iter().enumerate().map(variables_of).collect();
        let (mut variables, mut due) = (Vec::new(), Vec::new());
        loop {
            due.push(open.extract_if(.., |it| it.1.is_empty()).map(|it| it.0).collect());
            let cost = |it: &&(usize, Vec<_>)| (it.1.len(), clause.literals[it.0].positive);
            let Some(next) = open.iter().min_by_key(cost).map(|it| it.1[0]) else { break };
            open.iter_mut().for_each(|it| it.1.retain(|&variable| variable != next));
            variables.push(next);
        }
        Self { values: vec![0; variables.len()], variables, due, depth: Some(0), is_spent: false }
    }

    pub fn restart(&mut self) {
        (self.depth, self.is_spent) = (Some(0), false);
    }

    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    pub fn values(&self) -> &[Element] {
        &self.values
    }

    /// `sizes` are by sort. `is_true` is asked of a literal's index. Each test takes one of `budget`.
    pub fn next(
        &mut self,
        sizes: &[u32],
        budget: &mut u64,
        mut is_true: impl FnMut(usize, &[Element]) -> bool,
    ) -> Next {
        while let Some(depth) = self.depth {
            if *budget == 0 {
                return Next::Paused;
            } else if self.is_spent {
                self.move_on(depth, sizes);
                continue;
            }
            *budget = budget.saturating_sub(self.due[depth].len().max(1) as u64);
            if self.due[depth].iter().any(|&literal| is_true(literal, &self.values)) {
                self.is_spent = true;
            } else if let Some(variable) = self.variables.get(depth) {
                (self.values[variable.index as usize], self.depth) = (0, Some(depth + 1));
            } else {
                self.is_spent = true;
                return Next::Found;
            }
        }
        Next::Done
    }

    fn move_on(&mut self, depth: usize, sizes: &[u32]) {
        let Some(Variable { index, sort }) = depth.checked_sub(1).map(|it| self.variables[it])
        else {
            return self.depth = None;
        };
        self.values[index as usize] += 1;
        self.is_spent = self.values[index as usize] == sizes[sort.index()];
        self.depth = Some(depth - usize::from(self.is_spent));
    }
}
