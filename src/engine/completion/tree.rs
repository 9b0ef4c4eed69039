//! A perfect discrimination tree, which finds the patterns that a term is an instance of.

use super::flat::{self, Cell, Flat};
use super::horn::MAX_VARIABLES;

/// For each variable of a pattern, where its value starts in the term that it matches.
pub type Match = [u16; MAX_VARIABLES];

pub struct Tree<T> {
    nodes: Vec<Node<T>>,
}

struct Node<T> {
    /// Sorted by head, so that the variables come last.
    children: Vec<(Cell, u32)>,
    items: Vec<T>,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { nodes: vec![Node { children: Vec::new(), items: Vec::new() }] }
    }
}

impl<T> Tree<T> {
    /// The variables of `pattern` must be numbered by first occurrence.
    pub fn insert(&mut self, pattern: &Flat, item: T) {
        let mut node = 0;
        for &cell in pattern {
            let (unused, children) = (self.nodes.len(), &mut self.nodes[node].children);
            node = match children.binary_search_by_key(&cell.head, |child| child.0.head) {
                Ok(found) => children[found].1 as usize,
                Err(place) => {
                    children.insert(place, (cell, unused as u32));
                    self.nodes.push(Node { children: Vec::new(), items: Vec::new() });
                    unused
                }
            };
        }
        self.nodes[node].items.push(item);
    }

    /// The first item of a matching pattern that `accept` takes.
    #[inline]
    pub fn find(
        &self,
        term: &Flat,
        ticks: &mut u64,
        accept: impl FnMut(&T, &Match) -> bool,
    ) -> Option<(&T, Match)> {
        let mut search = Search { tree: self, term, values: [0; _], ticks, accept };
        search.below(0, 0, 0).map(|item| (item, search.values))
    }
}

struct Search<'t, 's, T, F> {
    tree: &'t Tree<T>,
    term: &'s Flat,
    values: Match,
    ticks: &'s mut u64,
    accept: F,
}

impl<'t, T, F: FnMut(&T, &Match) -> bool> Search<'t, '_, T, F> {
    fn below(&mut self, node: u32, position: usize, bound: usize) -> Option<&'t T> {
        let Node { children, items } = &self.tree.nodes[node as usize];
        *self.ticks += 1;
        let Some(cell) = self.term.get(position) else {
            return items.iter().find(|item| (self.accept)(item, &self.values));
        };
        if cell.as_variable().is_none()
            && let Ok(found) = children.binary_search_by_key(&cell.head, |child| child.0.head)
            && let Some(item) = self.below(children[found].1, position + 1, bound)
        {
            return Some(item);
        }
        let mut variables = children.iter().rev().map_while(|it| Some((it.0.as_variable()?, it.1)));
        variables.find_map(|(variable, child)| {
            if variable == bound {
                self.values[variable] = position as u16;
            } else if flat::at(self.term, self.values[variable].into())
                != flat::at(self.term, position)
            {
                return None;
            }
            self.below(child, position + cell.size(), bound.max(variable + 1))
        })
    }
}
