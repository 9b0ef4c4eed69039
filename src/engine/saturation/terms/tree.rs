//! A perfect discrimination tree, which finds the keys that match a query.
//!
//! A key is a group, such as a head symbol, and a list of terms. Those of a group agree in sorts.

use super::{MAX_VARIABLES, Term, Terms, Values};

/// A label is a variable's index, that plus this if it has occurred before, or else a symbol.
const REPEATED: u32 = MAX_VARIABLES as u32;
const FIRST_SYMBOL: u32 = 2 * REPEATED;
const NO_LEAF: u32 = u32::MAX;

pub struct Tree<T> {
    roots: Vec<Branch>,
    leaves: Vec<Vec<T>>,
    free_leaves: Vec<u32>,
    /// Counts the insertions.
    date: u32,
    branches: usize,
    pending: Vec<Term>,
    values: Box<Values>,
}

struct Branch {
    label: u32,
    /// The date of the newest key below.
    date: u32,
    /// No key below is smaller.
    least_size: u32,
    leaf: u32,
    /// Sorted by label.
    children: Vec<Branch>,
}

impl Branch {
    fn new(label: u32) -> Self {
        Self { label, date: 0, least_size: u32::MAX, leaf: NO_LEAF, children: Vec::new() }
    }
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        let (roots, leaves, free_leaves, pending) = Default::default();
        let values = Box::new([Term::TRUE; _]);
        Self { roots, leaves, free_leaves, date: 0, branches: 0, pending, values }
    }
}

/// The labels of a key in preorder, with its variables numbered by first occurrence.
fn path(terms: &Terms, key: &[Term]) -> Vec<u32> {
    let (mut labels, mut variables) = (Vec::new(), Vec::new());
    let mut pending: Vec<_> = key.iter().rev().copied().collect();
    while let Some(term) = pending.pop() {
        terms.tick(8);
        labels.push(if !term.is_variable() {
            pending.extend(terms.arguments(term).iter().rev());
            FIRST_SYMBOL + terms[term].head
        } else if let Some(index) = variables.iter().position(|&it| it == term) {
            REPEATED + index as u32
        } else {
            variables.push(term);
            variables.len() as u32 - 1
        });
    }
    labels
}

impl<T> Tree<T> {
    pub fn date(&self) -> u32 {
        self.date
    }

    pub fn bytes(&self) -> usize {
        (size_of::<Branch>() + 16) * self.branches + (48 + 4 * size_of::<T>()) * self.leaves.len()
    }

    /// Whether the group has had a key since this date.
    pub fn has_news(&self, group: usize, since: u32) -> bool {
        self.roots.get(group).is_some_and(|root| root.date > since)
    }

    pub fn insert(&mut self, terms: &Terms, group: usize, key: &[Term], item: T) {
        self.date += 1;
        self.roots.resize_with(self.roots.len().max(group + 1), || Branch::new(0));
        let (mut branch, path) = (&mut self.roots[group], path(terms, key));
        let size = path.len() as u32;
        for label in path {
            (branch.date, branch.least_size) = (self.date, branch.least_size.min(size));
            let place = branch.children.partition_point(|it| it.label < label);
            if branch.children.get(place).is_none_or(|it| it.label != label) {
                branch.children.reserve_exact(1);
                branch.children.insert(place, Branch::new(label));
                self.branches += 1;
            }
            branch = &mut branch.children[place];
        }
        (branch.date, branch.least_size) = (self.date, size);
        if branch.leaf == NO_LEAF {
            branch.leaf = self.free_leaves.pop().unwrap_or_else(|| {
                self.leaves.push(Vec::new());
                self.leaves.len() as u32 - 1
            });
        }
        self.leaves[branch.leaf as usize].push(item);
    }

    /// Removes those items of a key that `is_meant` accepts.
    pub fn remove(
        &mut self,
        terms: &Terms,
        group: usize,
        key: &[Term],
        is_meant: impl Fn(&T) -> bool,
    ) {
        let mut root = std::mem::replace(&mut self.roots[group], Branch::new(0));
        self.remove_below(&mut root, &path(terms, key), &is_meant);
        self.roots[group] = root;
    }

    fn remove_below(&mut self, branch: &mut Branch, path: &[u32], is_meant: &impl Fn(&T) -> bool) {
        if let Some((label, rest)) = path.split_first() {
            let Ok(place) = branch.children.binary_search_by_key(label, |it| it.label) else {
                return;
            };
            let child = &mut branch.children[place];
            self.remove_below(child, rest, is_meant);
            if child.leaf == NO_LEAF && child.children.is_empty() {
                branch.children.remove(place);
                self.branches -= 1;
            }
        } else if let Some(items) = self.leaves.get_mut(branch.leaf as usize) {
            items.retain(|it| !is_meant(it));
            if items.is_empty() {
                self.free_leaves.push(std::mem::replace(&mut branch.leaf, NO_LEAF));
            }
        }
    }

    /// Offers `accept` the items whose keys match these two sides, until it takes one.
    pub fn find_sides(
        &mut self,
        terms: &mut Terms,
        group: usize,
        [left, right]: [Term; 2],
        accept: impl FnMut(&mut Terms, &T, &Values) -> bool,
    ) -> bool {
        self.pending.clear();
        self.pending.extend([right, left]);
        let size = terms.size(left) + terms.size(right);
        self.has_news(group, 0) && self.find(terms, group, size, 0, accept)
    }

    /// Likewise for an application, as a group and a key. Keys no newer than `since` may be passed
    /// over. The values are those of the key's variables, in the order of their first occurrences.
    #[inline]
    pub fn find_application(
        &mut self,
        terms: &mut Terms,
        term: Term,
        since: u32,
        accept: impl FnMut(&mut Terms, &T, &Values) -> bool,
    ) -> bool {
        let (group, size) = (terms[term].head as usize, terms.size(term) - 1);
        self.has_news(group, since) && {
            self.pending.clear();
            self.pending.extend(terms.arguments(term).iter().rev());
            self.find(terms, group, size, since, accept)
        }
    }

    fn find(
        &mut self,
        terms: &mut Terms,
        group: usize,
        size: u32,
        since: u32,
        accept: impl FnMut(&mut Terms, &T, &Values) -> bool,
    ) -> bool {
        let Self { roots, leaves, pending, values, .. } = self;
        Walk { terms, leaves, pending, values, size, since, accept }.below(&roots[group])
    }
}

struct Walk<'a, T, F> {
    terms: &'a mut Terms,
    leaves: &'a [Vec<T>],
    /// What is left of the query, last first.
    pending: &'a mut Vec<Term>,
    values: &'a mut Values,
    size: u32,
    since: u32,
    accept: F,
}

impl<T, F: FnMut(&mut Terms, &T, &Values) -> bool> Walk<'_, T, F> {
    fn may_enter(&self, branch: &Branch) -> bool {
        branch.date > self.since && branch.least_size <= self.size
    }

    fn below(&mut self, branch: &Branch) -> bool {
        self.terms.tick(3);
        let Some(term) = self.pending.pop() else {
            let mut items = self.leaves.get(branch.leaf as usize).into_iter().flatten();
            return items.any(|item| (self.accept)(self.terms, item, self.values));
        };
        let mut children = &branch.children[..];
        while let [child, rest @ ..] = children
            && child.label < FIRST_SYMBOL
        {
            let value = &mut self.values[child.label as usize % MAX_VARIABLES];
            if child.label < REPEATED {
                *value = term;
            }
            if *value == term && self.may_enter(child) && self.below(child) {
                return true;
            }
            children = rest;
        }
        if !children.is_empty() && !term.is_variable() {
            let label = FIRST_SYMBOL + self.terms[term].head;
            let child = match children.len() {
                ..8 => children.iter().find(|it| it.label == label),
                _ => children
                    .binary_search_by_key(&label, |it| it.label)
                    .ok()
                    .map(|it| &children[it]),
            };
            if let Some(child) = child.filter(|it| self.may_enter(it)) {
                let depth = self.pending.len();
                self.terms.arguments(term).iter().rev().for_each(|&it| self.pending.push(it));
                if self.below(child) {
                    return true;
                }
                self.pending.truncate(depth);
            }
        }
        self.pending.push(term);
        false
    }
}
