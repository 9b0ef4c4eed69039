//! What a model needs to be true, indexed modulo its equations.

use rustc_hash::FxHashMap;

use crate::logic::Sort;
use crate::smt::{Classes, Solver};
use crate::term::{Head, Table, TermId};

/// Names a list of nodes with one head.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub head: Head,
    /// The value of the atoms, or `false` for terms.
    pub truth: bool,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Any,
    /// The terms in this class.
    Class(TermId),
    /// The nodes whose argument at this index is in this class.
    Argument(u32, TermId),
}

impl Place {
    /// Either side of an equation counts as its argument 0.
    pub fn argument(head: Head, index: u32, class: TermId) -> Self {
        Self::Argument(if head == Head::EQUALITY { 0 } else { index }, class)
    }
}

/// Of nodes that are congruent, only the oldest is listed. Of equations, only the false ones.
pub struct Facts {
    pub classes: Classes,
    /// Each listed node's head, applied to the classes of its arguments.
    shapes: Table<Head>,
    /// For each shape, its node and its truth.
    nodes: Vec<(TermId, bool)>,
    /// The number of each list.
    lists: FxHashMap<Key, u32>,
    /// Where each list starts in `members`, and where the last one ends.
    starts: Vec<u32>,
    members: Vec<TermId>,
    /// For each sort, one term of each class.
    universe: Vec<Vec<TermId>>,
}

impl Facts {
    pub fn new(solver: &Solver, model: Classes) -> Self {
        let (atoms, bank) = (&solver.atoms, &solver.atoms.bank);
        let signature = bank.signature();
        let mut is_true = vec![false; bank.len()];
        model.literals.iter().for_each(|&it| is_true[atoms.atom(it).index()] = it.is_positive());
        let (mut shapes, mut nodes, mut entries) = (Table::default(), Vec::new(), Vec::new());
        let (mut universe, mut is_met) =
            (vec![Vec::new(); signature.sorts().len()], vec![false; bank.len()]);
        let mut classes = Vec::new();
        let mut lists = FxHashMap::with_capacity_and_hasher(model.relevant.len(), <_>::default());
        for &node in &model.relevant {
            let (head, truth, class) = (bank.head(node), is_true[node.index()], model.class(node));
            if let Some(sort) = head.symbol().and_then(|head| signature[head].result)
                && !std::mem::replace(&mut is_met[class.index()], true)
            {
                universe[sort.index()].push(node);
            }
            if signature.has_arithmetic() && solver.arithmetic().unknowns_within(node).is_some() {
                continue;
            }
            classes.clear();
            classes.extend(bank.arguments(node).iter().map(|&argument| model.class(argument)));
            if head == Head::EQUALITY && truth || shapes.add(head, &classes) < nodes.len() {
                continue;
            }
            nodes.push((node, truth));
            let mut list = |place| {
                let unused = lists.len() as u32;
                entries.push((*lists.entry(Key { head, truth, place }).or_insert(unused), node));
            };
            list(Place::Any);
            for (index, &class) in (0..).zip(&classes) {
                list(Place::argument(head, index, class));
            }
            if head.symbol().is_some_and(|head| signature[head].result.is_some()) {
                list(Place::Class(class));
            }
        }

        let (mut starts, mut members) =
            (vec![0; lists.len() + 1], vec![TermId::default(); entries.len()]);
        entries.iter().for_each(|it| starts[it.0 as usize] += 1);
        (1..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        for (list, node) in entries.into_iter().rev() {
            starts[list as usize] -= 1;
            members[starts[list as usize] as usize] = node;
        }
        Self { classes: model, shapes, nodes, lists, starts, members, universe }
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    pub fn class(&self, node: TermId) -> TermId {
        self.classes.class(node)
    }

    /// The node with this head and these classes of arguments, and its truth.
    pub fn find(&self, head: Head, classes: &[TermId]) -> Option<(TermId, bool)> {
        self.shapes.find(head, classes).map(|shape| self.nodes[shape])
    }

    /// Oldest first.
    pub fn list(&self, key: Key) -> &[TermId] {
        let bounds = |&list: &u32| {
            self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
        };
        &self.members[self.lists.get(&key).map_or(0..0, bounds)]
    }

    pub fn universe(&self, sort: Sort) -> &[TermId] {
        &self.universe[sort.index()]
    }
}
