//! Terms with shared structure, and the bindings of their variables.
//!
//! A clause is never copied: a copy is the clause's own nodes, read with an offset that is added
//! to every variable. Bindings are never applied to stored terms either; readers look through them.
//!
//! Invariants: a variable is bound exactly when it is on the trail, no binding is cyclic, and a
//! variable from an earlier step is never bound to a younger one.

mod positions;
mod unify;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use positions::Position;
use unify::Pairs;

use crate::logic::Symbol;
use crate::logic::stack::descend;

/// A variable of the tableau. Greater is younger.
pub type Variable = u32;

/// A variable, or one occurrence of an application.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct Term {
    node: u32,
    /// The variable itself, or what to add to the variables below `node`.
    offset: u32,
}

impl Term {
    const VARIABLE: u32 = u32::MAX;
    const UNBOUND: Self = Self { node: u32::MAX - 1, offset: 0 };

    pub fn variable(variable: Variable) -> Self {
        Self { node: Self::VARIABLE, offset: variable }
    }

    pub fn as_variable(self) -> Option<Variable> {
        (self.node == Self::VARIABLE).then_some(self.offset)
    }

    /// Of an application. Every copy of a stored term has the same.
    pub fn stored_node(self) -> usize {
        self.node as usize
    }

    /// The same term in the clause copy whose variables start at `offset`.
    pub fn shifted(self, offset: Variable) -> Self {
        Self { node: self.node, offset: self.offset + offset }
    }
}

#[derive(Clone, Copy)]
struct Node {
    head: Symbol,
    first_argument: u32,
    arity: u32,
    /// The number of applications here and below, as stored.
    positions: u32,
    /// Bit `i % 32` is set if variable `i` is stored below. A ground term has none.
    variables: u32,
}

impl Node {
    fn slots(&self) -> Range<usize> {
        self.first_argument as usize..self.first_argument as usize + self.arity as usize
    }
}

#[derive(Clone, Default)]
pub struct Terms {
    nodes: Vec<Node>,
    arguments: Vec<Term>,
    /// Never shrinks, so that making variables is only a matter of counting.
    bindings: Vec<Term>,
    variables: u32,
    trail: Vec<Variable>,
    /// For each variable, the latest occurs check that looked through its binding.
    visits: Vec<u64>,
    /// The number of occurs checks so far.
    checks: u64,
    pairs: Pairs,
    effort: Effort,
}

/// A `Cell` that lets threads share a matrix. Each counts in its own copy, which starts at 0.
#[derive(Default)]
struct Effort(AtomicU64);

impl Clone for Effort {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Copy)]
pub struct TermsMark {
    nodes: u32,
    arguments: u32,
    pub variables: u32,
    trail: u32,
}

impl Terms {
    pub fn mark(&self) -> TermsMark {
        TermsMark {
            nodes: self.nodes.len() as u32,
            arguments: self.arguments.len() as u32,
            variables: self.variables,
            trail: self.trail.len() as u32,
        }
    }

    #[inline]
    pub fn undo_to(&mut self, mark: TermsMark) {
        for &variable in &self.trail[mark.trail as usize..] {
            self.bindings[variable as usize] = Term::UNBOUND;
        }
        self.trail.truncate(mark.trail as usize);
        self.nodes.truncate(mark.nodes as usize);
        self.arguments.truncate(mark.arguments as usize);
        self.variables = mark.variables;
    }

    pub fn bound_since(&self, mark: TermsMark) -> &[Variable] {
        &self.trail[mark.trail as usize..]
    }

    /// How many applications the walks through bindings have met.
    pub fn effort(&self) -> u64 {
        self.effort.0.load(Relaxed)
    }

    #[inline]
    pub fn count_effort(&self) {
        self.effort.0.store(self.effort() + 1, Relaxed);
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn variable_count(&self) -> u32 {
        self.variables
    }

    /// Makes `count` variables and returns the first.
    #[inline]
    pub fn fresh_variables(&mut self, count: u32) -> Variable {
        let first = self.variables;
        self.variables += count;
        if self.bindings.len() < self.variables as usize {
            self.bindings.resize(self.variables as usize, Term::UNBOUND);
            self.visits.resize(self.variables as usize, 0);
        }
        first
    }

    pub fn fresh_variable(&mut self) -> Term {
        Term::variable(self.fresh_variables(1))
    }

    /// A variable that stands for `term`, and so offers no position to rewrite.
    pub fn hide(&mut self, term: Term) -> Term {
        if term.as_variable().is_some() {
            return term;
        }
        let variable = self.fresh_variables(1);
        self.bind(variable, term);
        Term::variable(variable)
    }

    pub fn application(&mut self, head: Symbol, arguments: impl IntoIterator<Item = Term>) -> Term {
        let first = self.arguments.len();
        self.arguments.extend(arguments);
        self.finish_application(head, first)
    }

    fn finish_application(&mut self, head: Symbol, first: usize) -> Term {
        let arity = (self.arguments.len() - first) as u32;
        let mut node =
            Node { head, first_argument: first as u32, arity, positions: 1, variables: 0 };
        for &argument in &self.arguments[first..] {
            node.positions += self.position_count(argument);
            node.variables |= self.variable_bits(argument);
        }
        self.nodes.push(node);
        Term { node: self.nodes.len() as u32 - 1, offset: 0 }
    }

    fn variable_bits(&self, term: Term) -> u32 {
        term.as_variable().map_or_else(|| self.node(term).variables, |index| 1 << (index % 32))
    }

    fn node(&self, application: Term) -> &Node {
        &self.nodes[application.node as usize]
    }

    pub fn head(&self, application: Term) -> Symbol {
        self.node(application).head
    }

    pub fn arity(&self, application: Term) -> usize {
        self.node(application).arity as usize
    }

    pub fn argument(&self, application: Term, index: usize) -> Term {
        self.arguments[self.node(application).first_argument as usize + index]
            .shifted(application.offset)
    }

    pub fn arguments(&self, application: Term) -> impl ExactSizeIterator<Item = Term> + Clone {
        let stored = &self.arguments[self.node(application).slots()];
        stored.iter().map(move |argument| argument.shifted(application.offset))
    }

    pub fn binding(&self, variable: Variable) -> Option<Term> {
        self.bindings.get(variable as usize).copied().filter(|&term| term != Term::UNBOUND)
    }

    /// Follows bindings to an application or an unbound variable.
    #[inline]
    pub fn resolve(&self, mut term: Term) -> Term {
        while let Some(binding) = term.as_variable().and_then(|variable| self.binding(variable)) {
            term = binding;
        }
        term
    }

    fn bind(&mut self, variable: Variable, term: Term) {
        debug_assert!(self.binding(variable).is_none());
        self.bindings[variable as usize] = term;
        self.trail.push(variable);
    }

    /// Whether `test` holds of some unbound variable of `term` that is met before the effort
    /// reaches `limit`.
    pub fn any_variable(
        &self,
        term: Term,
        limit: u64,
        test: &mut impl FnMut(Variable) -> bool,
    ) -> bool {
        let term = self.resolve(term);
        self.count_effort();
        match term.as_variable() {
            Some(variable) => test(variable),
            None => {
                self.node(term).variables != 0
                    && self.effort() < limit
                    && descend(|| self.arguments(term).any(|it| self.any_variable(it, limit, test)))
            }
        }
    }
}
