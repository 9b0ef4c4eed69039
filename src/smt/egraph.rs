//! Congruence closure that backtracks, and explains itself by the proof forest of Nieuwenhuis and
//! Oliveras. Atoms are nodes too, so a class of atoms shares one truth value.
//!
//! Invariant: each node is congruent to one that `shapes` holds under its present hash, and that is
//! among the parents of each of its arguments' classes. Older entries stay, for after a `pop`.

use std::iter::successors;
use std::mem;

use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use super::Atoms;
use crate::sat::Lit;
use crate::term::{Bank, Head, TermId, hash, spread};

/// Two edges get an atom that spans them once they have been in this many conflicts, on paths of
/// at least this length. Without new atoms, a chain of diamonds takes exponential time.
const CONFLICTS_FOR_A_SHORTCUT: u32 = 4;
const LONG_PATH: usize = 8;

#[derive(Clone, Copy)]
enum Cause {
    Asserted(Lit),
    Congruent { is_swapped: bool },
}

/// Why a literal is implied.
#[derive(Clone, Copy)]
pub enum Reason {
    /// It is an equation whose sides are in one class.
    EqualSides,
    /// Its atom is in the class of this literal's.
    Like(Lit),
}

#[derive(Clone)]
struct Node {
    root: TermId,
    /// Links the members of each class in a ring.
    next: TermId,
    /// The proof forest, which has one tree for each class.
    edge: Option<(TermId, Cause)>,
    /// The last explanation that passed the node's edge, and the last search that passed the node.
    explained: u32,
    visited: u32,
    // The rest count only at a root.
    size: u32,
    /// A true literal whose atom is in the class.
    truth: Option<Lit>,
    parents: Vec<TermId>,
}

enum Change {
    Merged { small: TermId, edge: [TermId; 2], parents: u32, truth: Option<Lit> },
    Hashed(TermId, u32),
    Decided(TermId),
}

#[derive(Default)]
pub struct EGraph {
    /// By term.
    nodes: Vec<Node>,
    shapes: HashTable<(TermId, u32)>,
    pending: Vec<(TermId, TermId, Cause)>,
    trail: Vec<Change>,
    levels: Vec<usize>,
    /// For the caller to take. One that is false is a conflict.
    pub implied: Vec<(Lit, Reason)>,
    /// Paths of two edges, of which the caller should state the transitivity.
    pub shortcuts: Vec<[TermId; 3]>,
    conflicts: FxHashMap<[TermId; 3], u32>,
    stamp: u32,
    pub ticks: u64,
}

impl EGraph {
    pub fn bytes(&self) -> usize {
        let nodes = (size_of::<Node>() + 4 * size_of::<TermId>()) * self.nodes.capacity();
        nodes + self.shapes.allocation_size() + 24 * self.conflicts.capacity()
    }

    pub fn root(&self, term: TermId) -> TermId {
        self.nodes.get(term.index()).map_or(term, |node| node.root)
    }

    /// Only at level 0, and after its arguments. One that is never added counts as a constant.
    pub fn add(&mut self, term: TermId, atoms: &Atoms) {
        debug_assert!(self.levels.is_empty());
        let alone = |term| Node {
            root: term,
            next: term,
            edge: None,
            explained: 0,
            visited: 0,
            size: 1,
            truth: None,
            parents: Vec::new(),
        };
        self.nodes.extend((self.nodes.len()..=term.index()).map(TermId::new).map(alone));
        if !atoms.bank.arguments(term).is_empty() && self.rehash(term, atoms) {
            for &argument in atoms.bank.arguments(term) {
                let root = self.root(argument);
                self.nodes[root.index()].parents.push(term);
            }
        }
    }

    pub fn push(&mut self) {
        self.levels.push(self.trail.len());
    }

    pub fn pop(&mut self, levels: usize) {
        let mark = self.levels[self.levels.len() - levels];
        self.levels.truncate(self.levels.len() - levels);
        self.pending.clear();
        self.implied.clear();
        while self.trail.len() > mark {
            match self.trail.pop().expect("it is above the mark") {
                Change::Merged { small, edge, parents, truth } => {
                    self.unmerge(small, edge, parents, truth)
                }
                Change::Hashed(term, hash) => {
                    self.shapes
                        .find_entry(spread(hash), |&it| it == (term, hash))
                        .expect("it was entered")
                        .remove();
                }
                Change::Decided(root) => self.nodes[root.index()].truth = None,
            }
        }
    }

    pub fn assert(&mut self, lit: Lit, atoms: &Atoms) {
        let atom = atoms.atom(lit);
        let root = self.root(atom);
        if self.nodes[root.index()].truth.is_none() {
            self.nodes[root.index()].truth = Some(lit);
            self.record(Change::Decided(root));
            self.imply_class(atom, lit, atoms);
        }
        if let Some((left, right)) = atoms.bank.sides(atom).filter(|_| lit.is_positive()) {
            self.pending.push((left, right, Cause::Asserted(lit)));
        }
    }

    pub fn close(&mut self, atoms: &Atoms) {
        while let Some((left, right, cause)) = self.pending.pop() {
            let [a, b] = [left, right].map(|it| &self.nodes[self.root(it).index()]);
            match a.size <= b.size {
                _ if a.root == b.root => {}
                true => self.merge(left, right, cause, atoms),
                false => self.merge(right, left, cause, atoms),
            }
        }
    }

    fn merge(&mut self, from: TermId, to: TermId, cause: Cause, atoms: &Atoms) {
        let (small, large) = (self.root(from), self.root(to));
        let [own, truth] = [small, large].map(|it| self.nodes[it.index()].truth);
        match (own, truth) {
            (Some(a), Some(b)) if a.is_positive() != b.is_positive() => {
                self.implied.push((!a, Reason::Like(b)))
            }
            (Some(lit), None) => self.imply_class(large, lit, atoms),
            (None, Some(lit)) => self.imply_class(small, lit, atoms),
            _ => {}
        }
        self.add_edge(from, to, cause);
        self.relabel(small, large);
        self.splice(small, large);
        let (size, parents) =
            (self.nodes[small.index()].size, mem::take(&mut self.nodes[small.index()].parents));
        let node = &mut self.nodes[large.index()];
        (node.size, node.truth) = (node.size + size, truth.or(own));
        let before = node.parents.len() as u32;
        self.record(Change::Merged { small, edge: [from, to], parents: before, truth });
        for &parent in &parents {
            if self.rehash(parent, atoms) {
                self.nodes[large.index()].parents.push(parent);
            }
        }
        self.nodes[small.index()].parents =
            if self.levels.is_empty() { Vec::new() } else { parents };
    }

    fn unmerge(
        &mut self,
        small: TermId,
        [from, to]: [TermId; 2],
        parents: u32,
        truth: Option<Lit>,
    ) {
        let (large, size) = (self.root(small), self.nodes[small.index()].size);
        self.splice(small, large);
        self.relabel(small, small);
        let node = &mut self.nodes[large.index()];
        node.parents.truncate(parents as usize);
        (node.size, node.truth) = (node.size - size, truth);
        let is_below = self.nodes[from.index()].edge.is_some_and(|edge| edge.0 == to);
        self.nodes[if is_below { from } else { to }.index()].edge = None;
    }

    /// Returns whether `term` now stands for its shape.
    fn rehash(&mut self, term: TermId, atoms @ Atoms { bank, .. }: &Atoms) -> bool {
        let Self { nodes, shapes, .. } = self;
        let (head, roots) =
            (bank.head(term), |it| bank.arguments(it).iter().map(|it| nodes[it.index()].root));
        let hash = match bank.sides(term).map(|(s, t)| [s, t].map(|it| nodes[it.index()].root)) {
            Some([s, t]) => {
                self.implied.extend(
                    atoms.find(term, true).filter(|_| s == t).map(|it| (it, Reason::EqualSides)),
                );
                hash(head, [s.min(t), s.max(t)])
            }
            None => hash(head, roots(term)),
        };
        let is_same = |&(other, other_hash): &(TermId, u32)| {
            other_hash == hash
                && bank.head(other) == head
                && (roots(other).eq(roots(term))
                    || head == Head::EQUALITY && roots(other).rev().eq(roots(term)))
        };
        self.ticks += 3;
        let Some(&(other, _)) = shapes.find(spread(hash), is_same) else {
            shapes.insert_unique(spread(hash), (term, hash), |it| spread(it.1));
            self.record(Change::Hashed(term, hash));
            return true;
        };
        self.pending.push((
            term,
            other,
            Cause::Congruent { is_swapped: !roots(other).eq(roots(term)) },
        ));
        false
    }

    fn imply_class(&mut self, member: TermId, lit: Lit, atoms: &Atoms) {
        let mut atom = member;
        loop {
            let implied = atoms.find(atom, lit.is_positive()).filter(|&it| it != lit);
            self.implied.extend(implied.map(|it| (it, Reason::Like(lit))));
            atom = self.nodes[atom.index()].next;
            if atom == member {
                return;
            }
        }
    }

    fn relabel(&mut self, member: TermId, root: TermId) {
        let mut term = member;
        loop {
            let node = &mut self.nodes[term.index()];
            (node.root, term) = (root, node.next);
            self.ticks += 1;
            if term == member {
                return;
            }
        }
    }

    /// Joins two rings, or parts them again.
    fn splice(&mut self, a: TermId, b: TermId) {
        let after_a = self.nodes[a.index()].next;
        self.nodes[a.index()].next = mem::replace(&mut self.nodes[b.index()].next, after_a);
    }

    fn record(&mut self, change: Change) {
        if !self.levels.is_empty() {
            self.trail.push(change);
        }
    }

    /// Hangs the tree of `from` under `to`, reversing the edges between `from` and its root.
    fn add_edge(&mut self, mut from: TermId, mut to: TermId, mut cause: Cause) {
        while let Some((above, old_cause)) = self.nodes[from.index()].edge.replace((to, cause)) {
            (from, to, cause) = (above, from, old_cause);
        }
    }

    /// Adds to `causes` the literals that imply `lit`. In a conflict, any that `is_true` may serve.
    pub fn explain(
        &mut self,
        lit: Lit,
        reason: Reason,
        atoms: &Atoms,
        is_true: Option<&dyn Fn(Lit) -> bool>,
        causes: &mut Vec<Lit>,
    ) {
        let (atom, bank) = (atoms.atom(lit), &atoms.bank);
        let mut pairs = vec![match reason {
            Reason::EqualSides => bank.sides(atom).expect("it is an equation"),
            Reason::Like(other) => {
                causes.push(other);
                (atom, atoms.atom(other))
            }
        }];
        self.stamp += 1;
        let (explanation, mut path) = (self.stamp, Vec::new());
        while let Some((start, end)) = pairs.pop() {
            let top = self.find_path(start, end, &mut path);
            let mut at = 0;
            while at + 1 < path.len() {
                let is_long = path.len() > LONG_PATH && at + 2 < path.len();
                if let Some(is_true) = is_true.filter(|_| is_long)
                    && let Some(shortcut) = self
                        .shortcut([path[at], path[at + 1], path[at + 2]], atoms)
                        .filter(|&it| is_true(it))
                {
                    causes.push(shortcut);
                    at += 2;
                    continue;
                }
                let below = if at < top { path[at] } else { path[at + 1] };
                let node = &mut self.nodes[below.index()];
                match node
                    .edge
                    .filter(|_| mem::replace(&mut node.explained, explanation) != explanation)
                {
                    Some((_, Cause::Asserted(lit))) => causes.push(lit),
                    Some((above, Cause::Congruent { is_swapped })) => {
                        pairs.extend(arguments(bank, below, above, is_swapped))
                    }
                    None => {}
                }
                at += 1;
            }
        }
    }

    /// The atom that spans these two edges, which have been in one more conflict.
    fn shortcut(&mut self, [a, b, c]: [TermId; 3], atoms: &Atoms) -> Option<Lit> {
        atoms.bank.sort(a)?;
        let key = [a.min(c), b, a.max(c)];
        let count = self.conflicts.entry(key).or_default();
        *count += 1;
        self.shortcuts.extend((*count == CONFLICTS_FOR_A_SHORTCUT).then_some(key));
        atoms.find(atoms.bank.find(Head::EQUALITY, &[a, c])?, true)
    }

    /// The nodes from one term to another of its class. Returns the place of the highest.
    fn find_path(&mut self, start: TermId, end: TermId, path: &mut Vec<TermId>) -> usize {
        self.stamp += 1;
        path.clear();
        path.extend(successors(Some(start), |it| Some(self.nodes[it.index()].edge?.0)));
        path.iter().for_each(|it| self.nodes[it.index()].visited = self.stamp);
        let (up, mut term) = (path.len(), end);
        while self.nodes[term.index()].visited != self.stamp {
            path.push(term);
            term = self.nodes[term.index()].edge.expect("they are in one tree").0;
        }
        self.ticks += path.len() as u64;
        path[up..].reverse();
        let top = path.iter().position(|&it| it == term).expect("it has been visited");
        path.drain(top + 1..up);
        top
    }
}

/// The pairs that differ, of two congruent terms.
fn arguments(
    bank: &Bank,
    left: TermId,
    right: TermId,
    is_swapped: bool,
) -> impl Iterator<Item = (TermId, TermId)> {
    let pair = move |(place, &own): (usize, &TermId)| {
        (own, bank.arguments(right)[place ^ usize::from(is_swapped)])
    };
    bank.arguments(left).iter().enumerate().map(pair).filter(|(s, t)| s != t)
}
