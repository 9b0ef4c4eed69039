//! The truth of a closed formula in an interpretation.
//!
//! Trying every value of every variable would be hopeless for a wide clause. So each quantifier
//! moves inwards, past the operands that lack its variable, and then remembers its results. That
//! is Dechter's bucket elimination, done lazily.

use std::mem;
use std::rc::Rc;

use fnv::FnvHashMap;

use super::theory;
use crate::logic::stack::descend;
use crate::logic::{
    Abbreviation, Atom, Body, Cancel, Element, Formula, Interpretation, Meaning, Problem,
    Signature, Symbol, Term, Variable,
};

/// Bounds the memory of the remembered results.
const MAX_RESULTS: usize = 1 << 20;
/// How many nodes are evaluated between two looks at the clock.
const STRIDE: u64 = 1 << 12;

/// Why a formula has no truth value yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Cancelled,
    /// It quantifies over values that cannot be listed.
    Unbounded,
}

type Id = usize;

struct Node<'a> {
    kind: Kind<'a>,
    /// The indices of its free variables, in order. One that has a single value counts as a constant.
    free: Vec<u32>,
}

/// `true` marks a conjunction and a universal quantifier, and `false` their duals.
#[derive(Clone)]
enum Kind<'a> {
    Literal(bool, &'a Atom),
    Junction(bool, Rc<[Id]>),
    Equivalent(Id, Id),
    Quantified(bool, Variable, Id),
}

struct Compiled<'a> {
    sizes: Vec<u32>,
    nodes: Vec<Node<'a>>,
}

impl<'a> Compiled<'a> {
    /// The formula, or its negation if `sign` is false.
    fn add(&mut self, formula: &'a Formula, sign: bool) -> Id {
        let mut add = |operand, sign| descend(|| self.add(operand, sign));
        match formula {
            Formula::Constant(value) => self.junction(*value == sign, Vec::new()),
            Formula::Atom(atom) => self.literal(sign, atom),
            Formula::Not(operand) => add(operand, !sign),
            Formula::And(operands) | Formula::Or(operands) => {
                let operands = operands.iter().map(|operand| add(operand, sign)).collect();
                self.junction(matches!(formula, Formula::And(_)) == sign, operands)
            }
            Formula::Implies(sides) => {
                let operands = vec![add(&sides[0], !sign), add(&sides[1], sign)];
                self.junction(!sign, operands)
            }
            Formula::Equivalent(sides) => {
                let (left, right) = (add(&sides[0], true), add(&sides[1], sign));
                self.push(Kind::Equivalent(left, right), self.free_in(&[left, right]))
            }
            Formula::ForAll(variables, body) | Formula::Exists(variables, body) => {
                let (body, is_universal) =
                    (add(body, sign), matches!(formula, Formula::ForAll(..)));
                let bound = variables.iter().map(|it| (it.index, *it)).collect();
                let operands = self.operands(is_universal == sign, body).into_iter();
                let operands = operands.map(|it| self.quantify(is_universal == sign, &bound, it));
                let operands = operands.collect();
                self.junction(is_universal == sign, operands)
            }
        }
    }

    fn literal(&mut self, sign: bool, atom: &'a Atom) -> Id {
        let mut free = Vec::new();
        atom.for_each_variable(&mut |Variable { index, sort }| {
            free.extend((self.sizes[sort.index()] != 1).then_some(index));
        });
        self.push(Kind::Literal(sign, atom), free)
    }

    /// Literals come first, since they are cheap.
    fn junction(&mut self, is_and: bool, operands: Vec<Id>) -> Id {
        let mut flat: Vec<_> = operands.iter().flat_map(|&it| self.operands(is_and, it)).collect();
        flat.sort_by_key(|&it| !matches!(self.nodes[it].kind, Kind::Literal(..)));
        match flat[..] {
            [only] => only,
            _ => {
                let free = self.free_in(&flat);
                self.push(Kind::Junction(is_and, flat.into()), free)
            }
        }
    }

    /// The variables that have the fewest neighbours go innermost.
    fn quantify(&mut self, is_universal: bool, bound: &FnvHashMap<u32, Variable>, body: Id) -> Id {
        let (operands, mut degrees) = (self.operands(!is_universal, body), FnvHashMap::default());
        for Node { free, .. } in operands.iter().map(|&it| &self.nodes[it]) {
            for index in free.iter().filter(|index| bound.contains_key(index)) {
                *degrees.entry(*index).or_insert(0) += free.len();
            }
        }
        let mut order: Vec<_> = degrees.keys().copied().collect();
        order.sort_by_key(|index| (degrees[index], !index));
        let ranks: FnvHashMap<_, _> = order.iter().zip(0..).collect();
        let bucket_of = |node: &Node| {
            node.free.iter().filter_map(|it| ranks.get(it).copied()).min().unwrap_or(order.len())
        };
        let mut buckets = vec![Vec::new(); order.len() + 1];
        operands.into_iter().for_each(|it| buckets[bucket_of(&self.nodes[it])].push(it));
        for (rank, index) in order.iter().enumerate() {
            let body = self.junction(!is_universal, mem::take(&mut buckets[rank]));
            let free = self.nodes[body].free.iter().copied().filter(|it| it != index).collect();
            let node = self.push(Kind::Quantified(is_universal, bound[index], body), free);
            buckets[bucket_of(&self.nodes[node])].push(node);
        }
        self.junction(!is_universal, mem::take(&mut buckets[order.len()]))
    }

    fn operands(&self, is_and: bool, node: Id) -> Vec<Id> {
        match &self.nodes[node].kind {
            Kind::Junction(own, operands) if *own == is_and => operands.to_vec(),
            _ => vec![node],
        }
    }

    fn free_in(&self, nodes: &[Id]) -> Vec<u32> {
        nodes.iter().flat_map(|&node| &self.nodes[node].free).copied().collect()
    }

    fn push(&mut self, kind: Kind<'a>, mut free: Vec<u32>) -> Id {
        free.sort_unstable();
        free.dedup();
        self.nodes.push(Node { kind, free });
        self.nodes.len() - 1
    }
}

/// The tables of `model` must have been verified. It gains the values that come up.
pub struct Evaluator<'a> {
    pub model: Interpretation,
    signature: &'a Signature,
    cancel: &'a Cancel,
    compiled: Compiled<'a>,
    /// Each with its compiled formula, if it has one and has been used.
    abbreviations: FnvHashMap<Symbol, (&'a Abbreviation, Option<Id>)>,
    expansions: FnvHashMap<(Symbol, Vec<Element>), Element>,
    /// By the index of the variable.
    values: Vec<Element>,
    stack: Vec<Element>,
    /// By node and the values of its free variables.
    results: FnvHashMap<(Id, Vec<Element>), bool>,
    steps: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(problem: &'a Problem, model: Interpretation, cancel: &'a Cancel) -> Self {
        let abbreviations =
            problem.abbreviations.iter().map(|it| (it.symbol, (it, None))).collect();
        let compiled = Compiled { sizes: model.sizes.clone(), nodes: Vec::new() };
        let (signature, (expansions, values, stack, results, steps)) =
            (&problem.signature, Default::default());
        Self {
            model,
            signature,
            cancel,
            compiled,
            abbreviations,
            expansions,
            values,
            stack,
            results,
            steps,
        }
    }

    pub fn formula(&mut self, formula: &'a Formula) -> Result<bool, Halt> {
        let root = self.compiled.add(formula, true);
        self.values.clear();
        self.holds(root, 0)
    }

    /// A variable that has no value is the one element of its sort.
    pub fn term(&mut self, term: &Term) -> Result<Element, Halt> {
        match term {
            Term::Variable(it) => Ok(self
                .values
                .get(it.index as usize)
                .copied()
                .filter(|_| self.model.sizes[it.sort.index()] != 1)
                .unwrap_or(0)),
            Term::Application(head, terms) => descend(|| self.apply(*head, terms)),
        }
    }

    /// `depth` counts the quantifiers around the node.
    fn holds(&mut self, node: Id, depth: usize) -> Result<bool, Halt> {
        self.steps += 1;
        if self.steps % STRIDE == 1 && self.cancel.is_set() {
            return Err(Halt::Cancelled);
        }
        descend(|| match self.compiled.nodes[node].kind.clone() {
            Kind::Literal(sign, atom) => Ok(self.atom(atom)? == sign),
            Kind::Junction(is_and, operands) => {
                join(is_and, operands.iter().map(|&it| self.holds(it, depth)))
            }
            Kind::Equivalent(left, right) => {
                Ok(self.holds(left, depth)? == self.holds(right, depth)?)
            }
            Kind::Quantified(is_universal, variable, body) => {
                let free = &self.compiled.nodes[node].free;
                let values = || free.iter().map(|&it| self.values[it as usize]).collect();
                let key = (free.len() < depth).then(|| (node, values()));
                if let Some(&result) = key.as_ref().and_then(|key| self.results.get(key)) {
                    return Ok(result);
                }
                let elements = self.model.listed(self.signature, variable.sort);
                let instances = elements.ok_or(Halt::Unbounded)?.into_iter().map(|element| {
                    self.bind(variable, element);
                    self.holds(body, depth + 1)
                });
                let result = join(is_universal, instances)?;
                if self.results.len() == MAX_RESULTS {
                    self.results.clear();
                }
                self.results.extend(key.map(|key| (key, result)));
                Ok(result)
            }
        })
    }

    fn bind(&mut self, Variable { index, .. }: Variable, element: Element) {
        self.values.resize(self.values.len().max(index as usize + 1), 0);
        self.values[index as usize] = element;
    }

    fn atom(&mut self, atom: &Atom) -> Result<bool, Halt> {
        Ok(match atom {
            Atom::Equality(sides) => self.term(&sides[0])? == self.term(&sides[1])?,
            Atom::Predicate(head, terms) => self.apply(*head, terms)? == 1,
        })
    }

    fn apply(&mut self, head: Symbol, terms: &[Term]) -> Result<Element, Halt> {
        let (table, is_defined) =
            (&self.model.tables[head.index()], self.abbreviations.contains_key(&head));
        if table.rows.is_empty() && !is_defined && self.signature.meaning(head) == Meaning::Free {
            return Ok(table.default);
        }
        let first = self.stack.len();
        for term in terms {
            let value = self.term(term)?;
            self.stack.push(value);
        }
        if is_defined {
            let arguments = self.stack.split_off(first);
            return self.expand((head, arguments));
        }
        let value = theory::apply(&mut self.model, self.signature, head, &self.stack[first..]);
        let value =
            value.unwrap_or_else(|| self.model.tables[head.index()].value(&self.stack[first..]));
        self.stack.truncate(first);
        Ok(value)
    }

    fn expand(&mut self, call: (Symbol, Vec<Element>)) -> Result<Element, Halt> {
        if let Some(&value) = self.expansions.get(&call) {
            return Ok(value);
        }
        let ((abbreviation, root), outer) =
            (self.abbreviations[&call.0], mem::take(&mut self.values));
        abbreviation.parameters.iter().zip(&call.1).for_each(|(&it, &value)| self.bind(it, value));
        let value = match &abbreviation.body {
            Body::Term(term) => self.term(term)?,
            Body::Conditional(condition, branches) => {
                let fails = self.atom(&condition.atom)? != condition.positive;
                self.term(&branches[usize::from(fails)])?
            }
            Body::Formula(formula) => {
                let root = root.unwrap_or_else(|| self.compiled.add(formula, true));
                self.abbreviations.insert(call.0, (abbreviation, Some(root)));
                self.holds(root, call.1.len())?.into()
            }
        };
        self.values = outer;
        self.expansions.insert(call, value);
        Ok(value)
    }
}

/// Stops at the first operand that decides it.
fn join(
    is_and: bool,
    mut operands: impl Iterator<Item = Result<bool, Halt>>,
) -> Result<bool, Halt> {
    operands.find(|operand| *operand != Ok(is_and)).unwrap_or(Ok(is_and))
}
