//! The truth of a closed formula in a finite interpretation.
//!
//! Trying every value of every variable would be hopeless for a wide clause. So each quantifier
//! moves inwards, past the operands that lack its variable, and then remembers its results. That
//! is Dechter's bucket elimination, done lazily.

use std::mem;

use fnv::FnvHashMap;

use crate::logic::stack::descend;
use crate::logic::{
    Atom, Cancel, Cancelled, Element, Formula, Interpretation, Signature, Variable,
};

/// Bounds the memory of the remembered results.
const MAX_RESULTS: usize = 1 << 20;
/// How many nodes are evaluated between two looks at the clock.
const STRIDE: u64 = 1 << 12;

pub fn holds(
    formula: &Formula,
    model: &Interpretation,
    signature: &Signature,
    cancel: &Cancel,
) -> Result<bool, Cancelled> {
    let mut compiled = Compiled { model, nodes: Vec::new(), variables: 0 };
    let root = compiled.add(formula, true);
    let (values, (stack, results, steps)) = (vec![0; compiled.variables], Default::default());
    let nodes = &compiled.nodes;
    Evaluation { nodes, model, signature, cancel, values, stack, results, steps }.holds(root, 0)
}

type Id = usize;

struct Node<'a> {
    kind: Kind<'a>,
    /// The indices of its free variables, in order. One that has a single value counts as a constant.
    free: Vec<u32>,
}

/// `true` marks a conjunction and a universal quantifier, and `false` their duals.
enum Kind<'a> {
    Literal(bool, &'a Atom),
    Junction(bool, Vec<Id>),
    Equivalent(Id, Id),
    Quantified(bool, Variable, Id),
}

struct Compiled<'a> {
    model: &'a Interpretation,
    nodes: Vec<Node<'a>>,
    variables: usize,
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
            self.variables = self.variables.max(index as usize + 1);
            free.extend((self.model.sizes[sort.index()] > 1).then_some(index));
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
                self.push(Kind::Junction(is_and, flat), free)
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
            Kind::Junction(own, operands) if *own == is_and => operands.clone(),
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

struct Evaluation<'a> {
    nodes: &'a [Node<'a>],
    model: &'a Interpretation,
    signature: &'a Signature,
    cancel: &'a Cancel,
    values: Vec<Element>,
    stack: Vec<Element>,
    /// By node and the values of its free variables.
    results: FnvHashMap<(Id, Vec<Element>), bool>,
    steps: u64,
}

impl Evaluation<'_> {
    /// `depth` counts the quantifiers around the node.
    fn holds(&mut self, node: Id, depth: usize) -> Result<bool, Cancelled> {
        self.steps += 1;
        if self.steps % STRIDE == 1 {
            self.cancel.check()?;
        }
        let Node { kind, free } = &self.nodes[node];
        descend(|| match *kind {
            Kind::Literal(sign, atom) => {
                Ok(self.model.holds(self.signature, atom, &self.values, &mut self.stack) == sign)
            }
            Kind::Junction(is_and, ref operands) => {
                join(is_and, operands.iter().map(|&operand| self.holds(operand, depth)))
            }
            Kind::Equivalent(left, right) => {
                Ok(self.holds(left, depth)? == self.holds(right, depth)?)
            }
            Kind::Quantified(is_universal, Variable { index, sort }, body) => {
                let values = || free.iter().map(|&it| self.values[it as usize]).collect();
                let key = (free.len() < depth).then(|| (node, values()));
                if let Some(&result) = key.as_ref().and_then(|key| self.results.get(key)) {
                    return Ok(result);
                }
                let instances = (0..self.model.sizes[sort.index()]).map(|element| {
                    self.values[index as usize] = element;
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
}

/// Stops at the first operand that decides it.
fn join(
    is_and: bool,
    mut operands: impl Iterator<Item = Result<bool, Cancelled>>,
) -> Result<bool, Cancelled> {
    operands.find(|operand| *operand != Ok(is_and)).unwrap_or(Ok(is_and))
}
