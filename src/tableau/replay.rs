//! Reading a finished derivation back into plain logic: its clause instances, and its shape.

use super::terms::{Term, Variable};
use super::{Action, Literal, Rule, Tableau};
use crate::logic::{self, Atom, Instance, Sort};

/// One literal of a closed tableau, under the final bindings.
pub struct Vertex {
    pub literal: logic::Literal,
    /// An index into the same list, or `None` in the start clause.
    pub parent: Option<usize>,
    /// The rule applied to it. A mate has none.
    pub rule: Option<Rule>,
}

impl Tableau<'_> {
    /// Applies `actions` to this empty tableau, and returns every clause copy that they make.
    pub fn instances(mut self, actions: &[Action]) -> Vec<Instance> {
        let mut copies = Vec::new();
        for &action in actions {
            copies.extend(self.clause_used(action).map(|id| (id, self.terms.variable_count())));
            self.apply(action);
        }
        let instance = |(id, copy): (_, Variable)| {
            let sorts = self.matrix.variable_sorts(self.matrix.clause(id));
            let values = (copy..).zip(sorts).map(|(x, &sort)| self.read(Term::variable(x), sort));
            Instance { clause: id.0 as usize, values: values.collect() }
        };
        copies.into_iter().map(instance).collect()
    }

    /// Applies `actions` to this empty tableau, and returns all the literals that it ever holds.
    pub fn vertices(mut self, actions: &[Action]) -> Vec<Vertex> {
        let mut seen: Vec<(Literal, Option<usize>, Option<Rule>)> = Vec::new();
        // For each frame, where its literals end in `seen`.
        let mut ends: Vec<usize> = Vec::new();
        let first = |tableau: &Self, ends: &[usize], level: usize| {
            ends[level] - tableau.branch.open_literals(level).len()
        };
        for &action in actions {
            if let Some(top) = ends.len().checked_sub(1) {
                seen[first(&self, &ends, top)].2 = Some(action.rule());
            }
            self.apply(action);
            ends.truncate(self.branch.depth());
            for level in ends.len()..self.branch.depth() {
                let parent = level.checked_sub(1).map(|below| first(&self, &ends, below));
                let literals = self.branch.open_literals(level).iter();
                seen.extend(literals.map(|&literal| (literal, parent, None)));
                ends.push(seen.len());
            }
        }
        let vertex =
            |(literal, parent, rule)| Vertex { literal: self.read_literal(literal), parent, rule };
        seen.into_iter().map(vertex).collect()
    }

    pub(super) fn read_literal(&self, literal: Literal) -> logic::Literal {
        let atom = if literal.is_equality {
            let ((left, right), sort) = (self.oriented(literal, 0), self.matrix.side_sort(literal));
            Atom::equality(self.read(left, sort), self.read(right, sort))
        } else {
            Atom::Predicate(literal.predicate, self.read_arguments(literal.atom))
        };
        logic::Literal { positive: literal.positive, atom }
    }

    fn read(&self, term: Term, sort: Sort) -> logic::Term {
        let term = self.terms.resolve(term);
        match term.as_variable() {
            Some(index) => logic::Term::Variable(logic::Variable { index, sort }),
            None => logic::Term::Application(self.terms.head(term), self.read_arguments(term)),
        }
    }

    fn read_arguments(&self, application: Term) -> Box<[logic::Term]> {
        let sorts = &self.matrix.signature[self.terms.head(application)].arguments;
        self.terms
            .arguments(application)
            .zip(sorts)
            .map(|(term, &sort)| self.read(term, sort))
            .collect()
    }
}
