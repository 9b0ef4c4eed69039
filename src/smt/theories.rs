//! Equality and arithmetic, as one theory of the SAT solver.

use super::Atoms;
use super::arithmetic::{Arithmetic, Weights};
use super::egraph::{self, EGraph};
use crate::sat::{Context, Lit, Theory, Var};
use crate::term::TermId;

const TICKS_A_UNIT: u64 = 5;

/// What the tag of a clause stands for.
pub enum Source<'a> {
    /// The caller gave it, with this tag.
    Premise(u32),
    /// It is a law of equality or of distinctness.
    Equality,
    /// It is true of numbers, by these weights of its literals. Bounds on one form need none.
    Arithmetic(&'a [(Lit, crate::logic::Number)]),
}

pub const EQUALITY: u32 = u32::MAX;
pub const BOUNDS: u32 = u32::MAX - 1;
/// The tags from here on number the lemmas that have weights.
const FIRST_WEIGHTED: u32 = 1 << 31;

#[derive(Clone, Copy)]
enum Reason {
    Equality(egraph::Reason),
    /// The number of an implication of arithmetic.
    Arithmetic(usize),
}

#[derive(Default)]
pub struct Theories {
    pub egraph: EGraph,
    pub arithmetic: Arithmetic,
    /// Terms and atoms for the e-graph, which takes them at level 0.
    pub new_nodes: Vec<TermId>,
    /// By variable, whether its atom is a node.
    pub is_node: Vec<bool>,
    /// By variable, if a theory implied it.
    reasons: Vec<Reason>,
    asserted: Vec<Lit>,
    weights: Vec<Box<Weights>>,
    weight_bytes: usize,
}

/// The theories while the solver runs.
pub struct Running<'a>(pub &'a mut Theories, pub &'a Atoms);

impl Theories {
    pub fn bytes(&self) -> usize {
        self.egraph.bytes()
            + self.arithmetic.bytes()
            + size_of_val(&*self.reasons)
            + self.weight_bytes
    }

    pub fn source(&self, tag: u32) -> Source<'_> {
        match tag {
            EQUALITY => Source::Equality,
            BOUNDS => Source::Arithmetic(&[]),
            FIRST_WEIGHTED.. => Source::Arithmetic(&self.weights[(tag - FIRST_WEIGHTED) as usize]),
            _ => Source::Premise(tag),
        }
    }

    /// The tag of the lemma that denies these literals.
    fn tag(&mut self, weights: Box<Weights>) -> u32 {
        self.weight_bytes += size_of_val(&*weights) + 4 * size_of::<usize>();
        self.weights.push(weights);
        FIRST_WEIGHTED + self.weights.len() as u32 - 1
    }

    fn note(&mut self, lit: Lit, reason: Reason) {
        self.reasons.resize(self.reasons.len().max(lit.var().index() + 1), reason);
        self.reasons[lit.var().index()] = reason;
    }

    /// Returns whether there is no conflict.
    fn propagate_equality(&mut self, atoms: &Atoms, context: &mut Context) -> bool {
        self.new_nodes.drain(..).for_each(|term| self.egraph.add(term, atoms));
        for &lit in self.asserted.iter().filter(|it| self.is_node[it.var().index()]) {
            self.egraph.assert(lit, atoms);
        }
        self.egraph.close(atoms);
        while let Some((lit, reason)) = self.egraph.implied.pop() {
            match context.solver().value(lit) {
                Some(true) => {}
                None => {
                    self.note(lit, Reason::Equality(reason));
                    context.imply(lit);
                }
                Some(false) => {
                    let (mut clause, is_true) =
                        (vec![!lit], |it| context.solver().value(it) == Some(true));
                    self.egraph.explain(lit, reason, atoms, Some(&is_true), &mut clause);
                    clause.iter_mut().for_each(|it| *it = !*it);
                    context.add_lemma(&clause, EQUALITY);
                    return false;
                }
            }
        }
        true
    }

    fn propagate_arithmetic(&mut self, context: &mut Context) {
        let first = self.arithmetic.implications();
        if let Err(conflict) = self.arithmetic.propagate(&self.asserted, context) {
            let clause: Vec<_> = conflict.iter().map(|it| !it.0).collect();
            return context.add_lemma(&clause, self.tag(conflict));
        }
        for number in first..self.arithmetic.implications() {
            self.note(!self.arithmetic.implication(number)[0].0, Reason::Arithmetic(number));
        }
    }
}

impl Theory for Running<'_> {
    fn push(&mut self) {
        self.0.egraph.push();
        self.0.arithmetic.push();
    }

    fn pop(&mut self, levels: usize) {
        self.0.egraph.pop(levels);
        self.0.arithmetic.pop(levels);
    }

    fn assert(&mut self, lit: Lit) {
        self.0.asserted.push(lit);
    }

    fn propagate(&mut self, context: &mut Context) {
        let Self(theories, atoms) = self;
        if theories.propagate_equality(atoms, context) {
            theories.propagate_arithmetic(context);
        }
        theories.asserted.clear();
        context.charge(theories.egraph.ticks / TICKS_A_UNIT + theories.arithmetic.take_work());
        theories.egraph.ticks %= TICKS_A_UNIT;
    }

    fn explain(&mut self, lit: Lit, causes: &mut Vec<Lit>) -> u32 {
        match self.0.reasons[lit.var().index()] {
            Reason::Equality(reason) => {
                self.0.egraph.explain(lit, reason, self.1, None, causes);
                EQUALITY
            }
            Reason::Arithmetic(number) => {
                let weights = self.0.arithmetic.implication(number);
                causes.extend(weights[1..].iter().map(|it| it.0));
                self.0.tag(weights.into())
            }
        }
    }

    /// The caller refines a model, since that may take new terms.
    fn final_check(&mut self, _: &mut Context) {}

    fn phase(&self, var: Var) -> Option<bool> {
        self.0.arithmetic.phase(var)
    }
}
