//! The terms of a saturation: shared, with cached weights, and collected when no clause keeps them.
//!
//! Nearly every conclusion is weighed and forgotten. Collecting its terms keeps the store small
//! enough for the processor's cache, however long the search runs.

mod fingerprints;
mod matcher;
mod order;
#[cfg(test)]
mod tests;
mod tree;
mod unifier;

use std::cell::Cell;
use std::ops::Index;

use hashbrown::HashTable;

pub use fingerprints::Fingerprints;
pub use matcher::Matcher;
pub use order::Order;
pub use tree::Tree;
pub use unifier::Unifier;

use crate::logic::Sort;

/// The most variables in a clause, so that a byte indexes a substitution.
pub const MAX_VARIABLES: usize = 256;
/// The most symbols in a clause. It bounds every recursion, and keeps weights from overflowing.
pub const MAX_SIZE: u32 = 20_000;

const VARIABLE: u32 = 1 << 31;
const INLINE_ARGUMENTS: usize = 3;
/// Fewer terms than this are not worth collecting.
const LEAST_GARBAGE: usize = 1 << 15;

/// A variable with its sort and index, or the number of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

/// The value of each variable.
pub type Values = [Term; MAX_VARIABLES];

impl Term {
    /// The right side of a literal that is no equation. It also stands for "no value".
    pub const TRUE: Self = Self(0);

    pub fn variable(index: usize, sort: Sort) -> Self {
        Self(VARIABLE | sort.0 << 8 | u32::from(index as u8))
    }

    pub fn is_variable(self) -> bool {
        self.0 & VARIABLE != 0
    }

    /// Of a variable.
    pub fn index(self) -> usize {
        usize::from(self.0 as u8)
    }

    /// Of an application.
    pub fn number(self) -> usize {
        self.0 as usize
    }

    /// Of a variable.
    pub fn sort(self) -> Sort {
        Sort((self.0 & !VARIABLE) >> 8)
    }
}

/// What the search has settled about a symbol.
#[derive(Clone, Copy)]
pub struct Head {
    /// `None` for a predicate.
    pub sort: Option<Sort>,
    /// Its place in the precedence.
    pub rank: u32,
    /// For Knuth and Bendix's ordering, in which a variable weighs 1.
    pub weight: u32,
    /// For clause selection.
    pub cost: u32,
    /// Whether terms with this head differ from those with another such head.
    pub is_rigid: bool,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub head: u32,
    pub weight: u32,
    pub cost: u32,
    /// A bit for each variable, by its index modulo 32.
    pub variables: u32,
    /// The number of symbols and variables, which saturates.
    pub size: u16,
    pub arity: u16,
    /// If there are more, the first says where they begin in `Terms::spilled`.
    arguments: [Term; INLINE_ARGUMENTS],
}

const _: () = assert!(size_of::<Node>() == 32);

pub struct Terms {
    pub heads: Vec<Head>,
    /// How many of the heads are the problem's symbols. The rest are constants.
    pub symbols: usize,
    pub variable_cost: u32,
    nodes: Vec<Node>,
    spilled: Vec<Term>,
    table: HashTable<Term>,
    /// A pinned term is never collected, and its subterms are pinned.
    is_pinned: Vec<bool>,
    pinned: usize,
    free: Vec<Term>,
    /// The arguments of the terms that are being built.
    stack: Vec<Term>,
    /// The effort of the whole search. A tick is about one visit to a node.
    ticks: Cell<u64>,
}

impl Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.number()]
    }
}

fn hash(head: u32, arguments: &[Term]) -> u64 {
    let mix = |state: u64, word: u32| {
        (state.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let hash = arguments.iter().fold(mix(1, head), |state, it| mix(state, it.0));
    hash ^ hash >> 32
}

fn arguments<'a>(node: &'a Node, spilled: &'a [Term]) -> &'a [Term] {
    let arity = usize::from(node.arity);
    node.arguments.get(..arity).unwrap_or_else(|| &spilled[node.arguments[0].number()..][..arity])
}

impl Terms {
    pub fn new(heads: Vec<Head>, variable_cost: u32) -> Self {
        let arguments = [Term::TRUE; INLINE_ARGUMENTS];
        let truth =
            Node { head: !0, weight: 0, cost: 0, variables: 0, size: 0, arity: 0, arguments };
        let (spilled, table, free, stack, ticks) = Default::default();
        let (nodes, is_pinned) = (vec![truth], vec![true]);
        Self {
            symbols: heads.len(),
            heads,
            variable_cost,
            nodes,
            spilled,
            table,
            is_pinned,
            pinned: 1,
            free,
            stack,
            ticks,
        }
    }

    pub fn tick(&self, count: usize) {
        self.ticks.set(self.ticks.get() + count as u64);
    }

    pub fn ticks(&self) -> u64 {
        self.ticks.get()
    }

    /// Every term's number is below this.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Node>() * self.nodes.capacity()
            + size_of::<Term>() * (self.spilled.capacity() + self.free.capacity())
            + self.table.allocation_size()
    }

    #[inline]
    pub fn arguments(&self, term: Term) -> &[Term] {
        arguments(&self[term], &self.spilled)
    }

    pub fn size(&self, term: Term) -> u32 {
        if term.is_variable() { 1 } else { self[term].size.into() }
    }

    pub fn cost(&self, term: Term) -> u32 {
        if term.is_variable() { self.variable_cost } else { self[term].cost }
    }

    /// Also lowers the cost of the terms that are later built around it.
    pub fn cap_cost(&mut self, term: Term, most: u32) {
        let cost = &mut self.nodes[term.number()].cost;
        *cost = most.min(*cost);
    }

    /// As [`Node::variables`].
    pub fn variables(&self, term: Term) -> u32 {
        if term.is_variable() { 1 << (term.index() % 32) } else { self[term].variables }
    }

    /// `None` for an atom.
    pub fn sort(&self, term: Term) -> Option<Sort> {
        if term.is_variable() { Some(term.sort()) } else { self.head(term).sort }
    }

    pub fn head(&self, term: Term) -> &Head {
        &self.heads[self[term].head as usize]
    }

    pub fn contains(&self, term: Term, variable: Term) -> bool {
        if term.is_variable() {
            return term == variable;
        }
        self[term].variables & self.variables(variable) != 0
            && self.arguments(term).iter().any(|&it| self.contains(it, variable))
    }

    /// Visits every occurrence, from left to right.
    pub fn for_each_variable(&self, term: Term, visit: &mut impl FnMut(Term)) {
        if term.is_variable() {
            visit(term);
        } else if self[term].variables != 0 {
            self.tick(1);
            self.arguments(term).iter().for_each(|&it| self.for_each_variable(it, visit));
        }
    }

    /// Visits every occurrence of an application, outermost first.
    pub fn for_each_subterm(&self, term: Term, visit: &mut impl FnMut(Term)) {
        if !term.is_variable() && term != Term::TRUE {
            self.tick(1);
            visit(term);
            self.arguments(term).iter().for_each(|&it| self.for_each_subterm(it, visit));
        }
    }

    pub fn apply(&mut self, head: u32, arguments: &[Term]) -> Term {
        self.stack.extend_from_slice(arguments);
        self.build(head, self.stack.len() - arguments.len())
    }

    /// The application with `image` of each argument in its place.
    #[inline(always)]
    pub fn map(&mut self, term: Term, mut image: impl FnMut(&mut Self, Term) -> Term) -> Term {
        let (node, first, mut is_same) = (self[term], self.stack.len(), true);
        for place in 0..usize::from(node.arity) {
            let old = arguments(&node, &self.spilled)[place];
            let new = image(self, old);
            is_same &= new == old;
            self.stack.push(new);
        }
        if is_same {
            self.tick(2);
            self.stack.truncate(first);
            return term;
        }
        self.build(node.head, first)
    }

    pub fn substitute(&mut self, term: Term, values: &Values) -> Term {
        if term.is_variable() {
            values[term.index()]
        } else if self[term].variables == 0 {
            term
        } else {
            self.map(term, |terms, it| terms.substitute(it, values))
        }
    }

    /// Takes the arguments off the stack, from `first` on.
    fn build(&mut self, head: u32, first: usize) -> Term {
        self.tick(5);
        let Self { nodes, spilled, table, stack, .. } = self;
        let (own, hash) = (&stack[first..], hash(head, &stack[first..]));
        let is_same = |it: &Term| {
            let node = &nodes[it.number()];
            node.head == head && arguments(node, spilled).iter().zip(own).all(|(a, b)| a == b)
        };
        let term = table.find(hash, is_same).copied();
        let term = term.unwrap_or_else(|| self.insert(head, first, hash));
        self.stack.truncate(first);
        term
    }

    fn insert(&mut self, head: u32, first: usize, hash: u64) -> Term {
        self.tick(6);
        let (own, Head { weight, cost, .. }) = (&self.stack[first..], self.heads[head as usize]);
        let (arity, arguments) = (own.len() as u16, [Term::TRUE; INLINE_ARGUMENTS]);
        let mut node = Node { head, weight, cost, variables: 0, size: 1, arity, arguments };
        for (place, &argument) in own.iter().enumerate() {
            let weight = if argument.is_variable() { 1 } else { self[argument].weight };
            node.weight = node.weight.saturating_add(weight);
            node.cost = node.cost.saturating_add(self.cost(argument));
            node.size = node.size.saturating_add(self.size(argument) as u16);
            node.variables |= self.variables(argument);
            node.arguments[place.min(INLINE_ARGUMENTS - 1)] = argument;
        }
        if own.len() > INLINE_ARGUMENTS {
            node.arguments[0] = Term(self.spilled.len() as u32);
            self.spilled.extend_from_slice(own);
        }
        let term = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(node);
            self.is_pinned.push(false);
            Term(self.nodes.len() as u32 - 1)
        });
        self.nodes[term.number()] = node;
        self.enter(term, hash);
        term
    }

    fn enter(&mut self, term: Term, own_hash: u64) {
        let Self { nodes, spilled, table, .. } = self;
        table.insert_unique(own_hash, term, |it| {
            let node = &nodes[it.number()];
            hash(node.head, arguments(node, spilled))
        });
    }

    pub fn pin(&mut self, term: Term) {
        if !term.is_variable() && !std::mem::replace(&mut self.is_pinned[term.number()], true) {
            self.pinned += 1;
            (0..self[term].arity).for_each(|it| self.pin(self.arguments(term)[usize::from(it)]));
        }
    }

    pub fn is_pinned(&self, number: usize) -> bool {
        self.is_pinned[number]
    }

    pub fn is_collection_due(&self) -> bool {
        self.nodes.len() - self.free.len() > 3 * self.pinned + LEAST_GARBAGE
    }

    /// Frees every term that is not pinned.
    pub fn collect(&mut self) {
        self.tick(self.nodes.len() / 2 + 2 * self.pinned);
        self.table.clear();
        self.free.clear();
        let spilled = std::mem::take(&mut self.spilled);
        for term in (1..self.nodes.len() as u32).rev().map(Term) {
            if !self.is_pinned[term.number()] {
                self.free.push(term);
                continue;
            }
            let node = self[term];
            let own = arguments(&node, &spilled);
            if own.len() > INLINE_ARGUMENTS {
                self.nodes[term.number()].arguments[0] = Term(self.spilled.len() as u32);
                self.spilled.extend_from_slice(own);
            }
            self.enter(term, hash(node.head, own));
        }
    }
}
