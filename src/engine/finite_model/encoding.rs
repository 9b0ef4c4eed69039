//! Ground terms over the elements, as propositional variables.
//!
//! A term has a variable for each value that it may take, and an atom has one. Those whose
//! arguments are all elements are the cells of the tables. Any other is flattened: for each choice
//! of values for its arguments, a clause ties it to that cell. This is done once for all the
//! instances that share the term. If there are too many choices, it waits for a candidate model.

use std::mem;

use crate::logic::{self, Atom, Element, Literal, Signature, Sort, Symbol, Term};
use crate::sat::{Lit, Solver, Var};
use crate::term::{Table, TermId};

/// A term with more choices for its arguments is flattened only for those that a model makes.
pub const MAX_CHOICES: u64 = 1 << 10;
/// With more values, a ladder of extra variables says that a term has at most one.
const MAX_PAIRWISE: u32 = 16;
/// The key of an equation. Those of the elements lie just below it.
const EQUALITY: u32 = u32::MAX;

/// An element, a term or an atom. Element `e` has the number `e`.
type Node = TermId;

pub struct Encoding {
    pub sat: Solver,
    signature: Signature,
    /// By sort.
    sizes: Vec<u32>,
    /// By sort, the assumption that it has no further elements.
    closed: Vec<Lit>,
    /// By symbol, the element that a constant is known to be.
    known: Vec<Option<Element>>,
    elements: usize,
    truth: Lit,
    nodes: Table<u32>,
    /// By node, its first variable, and the signs with which it has been used.
    variables: Vec<(u32, [bool; 2])>,
    /// Nodes that are yet to be flattened, each with a sign.
    pending: Vec<(Node, bool)>,
    /// Those with too many choices.
    wide: Vec<(Node, bool)>,
    stack: Vec<Node>,
    clause: Vec<Lit>,
}

impl Encoding {
    /// `closed` are literals of `sat`.
    pub fn new(mut sat: Solver, signature: &Signature, sizes: Vec<u32>, closed: Vec<Lit>) -> Self {
        let truth = Lit::new(sat.new_var(), true);
        sat.add_clause(&[truth], 0);
        let (elements, mut nodes) = (sizes.iter().copied().max().unwrap_or(1), Table::default());
        (0..elements).for_each(|element| _ = nodes.add(EQUALITY - 1 - element, &[]));
        let (elements, (pending, wide, stack, clause)) = (elements as usize, Default::default());
        let (known, variables) =
            (vec![None; signature.symbols().len()], vec![(0, [true; 2]); elements]);
        let signature = signature.clone();
        Self {
            sat,
            signature,
            sizes,
            closed,
            known,
            elements,
            truth,
            nodes,
            variables,
            pending,
            wide,
            stack,
            clause,
        }
    }

    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.sat.bytes() + self.nodes.bytes() + size_of_val(&*self.variables)
    }

    pub fn fix(&mut self, constant: Symbol, element: Element) {
        self.known[constant.index()] = Some(element);
    }

    /// For each element, the literal that it is the value of this cell.
    pub fn cell_values(&mut self, function: Symbol, arguments: &[Element]) -> Vec<Lit> {
        let arguments: Vec<_> = arguments.iter().map(|&it| Node::new(it as usize)).collect();
        let cell = self.node(function.0, &arguments);
        (0..self.range(cell)).map(|element| self.is(cell, element)).collect()
    }

    /// The instance of `literal` under `values`.
    pub fn lit(&mut self, Literal { positive, atom }: &Literal, values: &[Element]) -> Lit {
        let lit = match atom {
            Atom::Predicate(head, terms) => {
                let node = self.application(*head, terms, values);
                self.used(node, *positive)
            }
            Atom::Equality(sides) => {
                let [s, t] = sides.each_ref().map(|side| self.term(side, values));
                match self.as_element(s.min(t)) {
                    _ if s == t => self.truth,
                    Some(element) => self.is(s.max(t), element),
                    None => {
                        let node = self.node(EQUALITY, &[s.min(t), s.max(t)]);
                        self.used(node, *positive)
                    }
                }
            }
        };
        if *positive { lit } else { !lit }
    }

    /// Returns whether there was a node to flatten.
    pub fn flatten_next(&mut self) -> bool {
        let Some((node, sign)) = self.pending.pop() else { return false };
        let arguments = self.nodes.arguments(node.index()).to_vec();
        if self.nodes.key(node.index()) == EQUALITY {
            self.define_equation(node, sign, arguments[0], arguments[1]);
            return true;
        }
        let choices = |&it: &Node| if self.as_element(it).is_some() { 1 } else { self.range(it) };
        let shape: Vec<_> = arguments.iter().map(choices).collect();
        if logic::cells(&shape) > MAX_CHOICES {
            self.wide.push((node, sign));
            return true;
        }
        let (mut choice, mut chosen) = (vec![0; shape.len()], arguments.clone());
        loop {
            for ((chosen, &argument), &choice) in chosen.iter_mut().zip(&arguments).zip(&choice) {
                *chosen = Node::new(self.as_element(argument).unwrap_or(choice) as usize);
            }
            self.tie(node, sign, &arguments, &chosen);
            if !logic::advance(&mut choice, &shape) {
                return true;
            }
        }
    }

    /// Ties each wide node to the cell that the solver's model chooses, unless the two agree.
    /// Returns whether they all did.
    pub fn tie_wide_nodes(&mut self) -> bool {
        let mut broken = Vec::new();
        for &(node, sign) in &self.wide {
            let arguments = self.nodes.arguments(node.index()).to_vec();
            let chosen: Vec<_> =
                arguments.iter().map(|&it| Node::new(self.value(it) as usize)).collect();
            let (own, cell) =
                (self.value(node), self.nodes.find(self.nodes.key(node.index()), &chosen));
            let is_idle = self.sort(node).is_none() && (own == 1) != sign;
            if !is_idle && cell.is_none_or(|cell| self.value(Node::new(cell)) != own) {
                broken.push((node, sign, arguments, chosen));
            }
        }
        if !broken.is_empty() {
            self.sat.restart();
        }
        broken
            .iter()
            .for_each(|(node, sign, arguments, chosen)| self.tie(*node, *sign, arguments, chosen));
        broken.is_empty()
    }

    /// A cell that has no variables takes the commonest value of its table's others.
    pub fn read_tables(&self, tables: &mut [logic::Table]) {
        let nodes = (self.elements..self.nodes.len()).map(Node::new);
        let cells = nodes
            .filter(|&it| self.is_cell(it))
            .map(|it| (self.nodes.key(it.index()), self.value(it), it));
        let mut cells: Vec<_> = cells.collect();
        cells.sort_unstable();
        for (table, known) in tables.iter_mut().zip(&self.known) {
            *table = logic::Table::constantly(known.unwrap_or(0));
        }
        for cells in cells.chunk_by(|a, b| a.0 == b.0) {
            let commonest = cells.chunk_by(|a, b| a.1 == b.1).rev().max_by_key(|run| run.len());
            let table = &mut tables[cells[0].0 as usize];
            table.default = commonest.map_or(0, |run| run[0].1);
            for &(_, value, cell) in cells.iter().filter(|it| it.1 != table.default) {
                let arguments = self.nodes.arguments(cell.index()).iter();
                table.rows.insert(arguments.map(|it| it.index() as Element).collect(), value);
            }
        }
    }

    fn term(&mut self, term: &Term, values: &[Element]) -> Node {
        match term {
            Term::Variable(variable) => Node::new(values[variable.index as usize] as usize),
            Term::Application(head, terms) => match self.known[head.index()] {
                Some(element) => Node::new(element as usize),
                None => self.application(*head, terms, values),
            },
        }
    }

    fn application(&mut self, head: Symbol, terms: &[Term], values: &[Element]) -> Node {
        let first = self.stack.len();
        for term in terms {
            let argument = self.term(term, values);
            self.stack.push(argument);
        }
        let stack = mem::take(&mut self.stack);
        let node = self.node(head.0, &stack[first..]);
        self.stack = stack;
        self.stack.truncate(first);
        node
    }

    fn node(&mut self, key: u32, arguments: &[Node]) -> Node {
        let node = Node::new(self.nodes.add(key, arguments));
        if node.index() == self.variables.len() {
            let (first, is_cell) = (self.sat.vars(), self.is_cell(node));
            self.variables.push((first as u32, [is_cell; 2]));
            let Some(sort) = self.sort(node) else {
                self.sat.grow(first + 1);
                return node;
            };
            self.sat.grow(first + self.range(node) as usize);
            self.give_one_value(node, sort);
            self.pending.extend((!is_cell).then_some((node, true)));
        }
        node
    }

    fn give_one_value(&mut self, term: Node, sort: Sort) {
        let mut values: Vec<_> = (0..self.range(term)).map(|it| self.is(term, it)).collect();
        let mut earlier = !self.truth;
        for (index, &value) in values.iter().enumerate() {
            if values.len() <= MAX_PAIRWISE as usize {
                values[..index].iter().for_each(|&it| self.sat.add_clause(&[!it, !value], 0));
            } else {
                let so_far = Lit::new(self.sat.new_var(), true);
                for clause in [[!earlier, !value], [!earlier, so_far], [!value, so_far]] {
                    self.sat.add_clause(&clause, 0);
                }
                earlier = so_far;
            }
        }
        values.push(!self.closed[sort.index()]);
        self.sat.add_clause(&values, 0);
    }

    /// An atom is flattened only in the directions in which it is used.
    fn used(&mut self, atom: Node, sign: bool) -> Lit {
        if !mem::replace(&mut self.variables[atom.index()].1[usize::from(sign)], true) {
            self.pending.push((atom, sign));
        }
        self.is(atom, 0)
    }

    fn define_equation(&mut self, equation: Node, sign: bool, left: Node, right: Node) {
        let holds = self.is(equation, 0);
        for element in 0..self.range(left) {
            let [left, right] = [left, right].map(|side| self.is(side, element));
            if sign {
                self.sat.add_clause(&[!holds, !left, right], 0);
                self.sat.add_clause(&[!holds, left, !right], 0);
            } else {
                self.sat.add_clause(&[holds, !left, !right], 0);
            }
        }
    }

    /// If the arguments of `node` have the `chosen` values, it agrees with that cell.
    fn tie(&mut self, node: Node, sign: bool, arguments: &[Node], chosen: &[Node]) {
        let mut clause = mem::take(&mut self.clause);
        clause.clear();
        let pairs = arguments.iter().zip(chosen).filter(|(argument, value)| argument != value);
        clause.extend(pairs.map(|(&argument, value)| !self.is(argument, value.index() as Element)));
        if clause.iter().all(|&lit| self.sat.fixed(lit) != Some(true)) {
            let (cell, conditions) =
                (self.node(self.nodes.key(node.index()), chosen), clause.len());
            let (from, to) =
                if self.sort(node).is_none() && sign { (node, cell) } else { (cell, node) };
            for element in 0..self.range(node) {
                clause.truncate(conditions);
                clause.extend([!self.is(from, element), self.is(to, element)]);
                self.sat.add_clause(&clause, 0);
            }
        }
        self.clause = clause;
    }

    /// That a term has this value. For an atom and 0, that it holds.
    fn is(&self, node: Node, element: Element) -> Lit {
        match self.as_element(node) {
            Some(own) if own == element => self.truth,
            Some(_) => !self.truth,
            None => Lit::new(Var::new((self.variables[node.index()].0 + element) as usize), true),
        }
    }

    /// In the solver's model.
    fn value(&self, node: Node) -> Element {
        let holds = |element| self.sat.value(self.is(node, element)) == Some(true);
        self.as_element(node).unwrap_or_else(|| match self.sort(node) {
            None => holds(0).into(),
            Some(_) => (0..self.range(node)).find(|&it| holds(it)).expect("a term has a value"),
        })
    }

    fn as_element(&self, node: Node) -> Option<Element> {
        (node.index() < self.elements).then_some(node.index() as Element)
    }

    fn is_cell(&self, node: Node) -> bool {
        self.nodes.arguments(node.index()).iter().all(|&it| self.as_element(it).is_some())
    }

    /// Of a node that is no element. `None` for an atom.
    fn sort(&self, node: Node) -> Option<Sort> {
        let key = Some(self.nodes.key(node.index())).filter(|&key| key != EQUALITY)?;
        self.signature[Symbol(key)].result
    }

    /// How many variables it has.
    fn range(&self, node: Node) -> u32 {
        self.sort(node).map_or(1, |sort| self.sizes[sort.index()])
    }
}
