//! The assignments of elements to a clause's variables under which no literal is true.

use crate::logic::{Clause, Element, Variable};

/// A set of places in the order of the variables. The last bit stands for all further ones.
type Places = u64;

/// A search that can be paused. It tests each literal as soon as that is ground, and jumps back over
/// the variables that have no part in a failure.
pub struct Assignments {
    /// In the order in which they get values.
    variables: Vec<Variable>,
    /// For each number of bound variables, the literals that have just become ground.
    due: Vec<Vec<usize>>,
    /// By literal, its variables.
    places: Vec<Places>,
    /// For each bound variable, those that have had a part in the failures of its values.
    culprits: Vec<Places>,
    /// By the index of the variable.
    values: Vec<Element>,
    /// How many variables are bound, unless the search is over.
    depth: Option<usize>,
    /// Once the bound variables have been tested, those of which one must change.
    failure: Option<Places>,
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
        let places = |literal: &crate::logic::Literal| {
            let mut places = 0;
            literal.atom.for_each_variable(&mut |it| {
                places |= bit(variables.iter().position(|&own| own == it).unwrap_or(0))
            });
            places
        };
        let (places, count) = (clause.literals.iter().map(places).collect(), variables.len());
        Self {
            values: vec![0; count],
            culprits: vec![0; count],
            places,
            variables,
            due,
            depth: Some(0),
            failure: None,
        }
    }

    pub fn restart(&mut self) {
        (self.depth, self.failure) = (Some(0), None);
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
            } else if let Some(failure) = self.failure.take() {
                self.move_on(depth, failure, sizes);
                continue;
            }
            *budget = budget.saturating_sub(self.due[depth].len().max(1) as u64);
            if let Some(&literal) = self.due[depth].iter().find(|&&it| is_true(it, &self.values)) {
                self.failure = Some(self.places[literal]);
            } else if let Some(variable) = self.variables.get(depth) {
                (self.values[variable.index as usize], self.culprits[depth]) = (0, 0);
                self.depth = Some(depth + 1);
            } else {
                self.failure = Some(Places::MAX);
                return Next::Found;
            }
        }
        Next::Done
    }

    /// Gives the latest culprit its next value. If it has none, those of all its failures are to blame.
    fn move_on(&mut self, depth: usize, failure: Places, sizes: &[u32]) {
        let Some(place) = (0..depth).rfind(|&it| failure & bit(it) != 0) else {
            return self.depth = None;
        };
        let Variable { index, sort } = self.variables[place];
        self.values[index as usize] += 1;
        self.culprits[place] |= failure;
        let is_spent = self.values[index as usize] == sizes[sort.index()];
        self.failure = is_spent.then_some(self.culprits[place]);
        self.depth = Some(place + usize::from(!is_spent));
    }
}

fn bit(place: usize) -> Places {
    1 << place.min(Places::BITS as usize - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::tuples;
    use crate::testing::{seeds, verbatim_clauses};

    #[test]
    fn it_finds_what_trying_every_assignment_does() {
        for seed in seeds(300) {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let pairs: Vec<_> = (0..rng.usize(1..7))
                .map(|_| format!("p(X{},X{})", rng.u8(..6), rng.u8(..6)))
                .collect();
            let set = verbatim_clauses(&format!("cnf(c,axiom,{}).", pairs.join(" | ")));
            let (clause, truths) = (&set.clauses[0], Vec::from_iter((0..63).map(|_| rng.bool())));
            let is_true = |literal: usize, values: &[Element]| {
                let mut cell = literal;
                clause.literals[literal].atom.for_each_variable(&mut |it| {
                    cell = 3 * cell + values[it.index as usize] as usize
                });
                truths[cell]
            };
            let (mut search, mut found) = (Assignments::new(clause), Vec::new());
            loop {
                match search.next(&[3], &mut 5, is_true) {
                    Next::Found => found.push(search.values().to_vec()),
                    Next::Paused => {}
                    Next::Done => break,
                }
            }
            found.sort();
            let shape = vec![3; clause.variables().len()];
            let expected =
                tuples(&shape).filter(|it| (0..clause.literals.len()).all(|at| !is_true(at, it)));
            assert_eq!(found, Vec::from_iter(expected), "seed {seed}");
        }
    }
}
