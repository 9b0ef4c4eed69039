//! What a model needs to be true, indexed modulo its equations.

use fnv::FnvHashMap;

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
    /// Each list's start in `members`, and its length.
    lists: FnvHashMap<Key, (u32, u32)>,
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
            let mut list = |place| entries.push((Key { head, truth, place }, node));
            list(Place::Any);
            for (index, &class) in (0..).zip(&classes) {
                list(Place::argument(head, index, class));
            }
            if head.symbol().is_some_and(|head| signature[head].result.is_some()) {
                list(Place::Class(class));
            }
        }

        let mut lists = FnvHashMap::<Key, (u32, u32)>::default();
        entries.iter().for_each(|(key, _)| lists.entry(*key).or_default().1 += 1);
        let mut used = 0;
        for list in lists.values_mut() {
            (*list, used) = ((used, 0), used + list.1);
        }
        let mut members = vec![TermId::default(); entries.len()];
        for (key, node) in entries {
            let list = lists.get_mut(&key).expect("it has been counted");
            members[(list.0 + list.1) as usize] = node;
            list.1 += 1;
        }
        Self { classes: model, shapes, nodes, lists, members, universe }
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
        let (start, length) = self.lists.get(&key).copied().unwrap_or_default();
        &self.members[start as usize..][..length as usize]
    }

    pub fn universe(&self, sort: Sort) -> &[TermId] {
        &self.universe[sort.index()]
    }
}
