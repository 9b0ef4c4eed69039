//! Reading a closed tableau back as a refutation.
//!
//! Each literal of the tableau gives one clause: its complement, or that of a path literal which its
//! refutation uses. That follows from the same clauses of its children.

use std::collections::BTreeSet;

use fnv::FnvHashMap;

use super::terms::{Term, Variable};
use super::{Action, ClauseId, Literal, Rule, Tableau};
use crate::derive::{self, Instance, Log, Refutation};
use crate::logic::stack::descend;
use crate::logic::{self, Sort};
use crate::preprocess::Prepared;
use crate::term::{self, Bank, Head, TermId};

/// One literal of the tableau, and what was done to it.
#[derive(Default)]
struct Node {
    /// The root has none.
    literal: Option<Literal>,
    parent: usize,
    children: Vec<usize>,
    /// The clause copy that it brought in, with its first variable.
    copy: Option<(ClauseId, Variable)>,
    /// The path literal that it uses.
    ancestor: Option<usize>,
    /// The literal, refuted earlier, whose complement it uses.
    lemma: Option<usize>,
}

const ROOT: usize = 0;

impl Tableau {
    /// `actions` close this empty tableau, whose matrix is that of `prepared`.
    pub fn refutation(mut self, actions: &[Action], prepared: &Prepared) -> Refutation {
        let nodes = self.replay(actions);
        let mut log = Log::after(&prepared.log);
        let mut reader = Reader::new(&self);
        let read = |node: &Node| node.literal.map(|it| reader.literal(it, &mut log.bank));
        let literals: Vec<_> = nodes.iter().map(read).collect();

        let mut clauses = vec![(derive::ClauseId(0), BTreeSet::new()); nodes.len()];
        for index in post_order(&nodes) {
            let Node { children, copy, ancestor, lemma, .. } = &nodes[index];
            let (mut parents, mut used) = (Vec::new(), BTreeSet::from_iter(*ancestor));
            for &refuted in lemma.iter().chain(children) {
                let (clause, path) = &clauses[refuted];
                parents.push(Instance::from(*clause));
                used.extend(path.iter().filter(|&&it| it != index));
            }
            parents.extend(copy.map(|(clause, first)| Instance {
                clause: prepared.ids[clause.0 as usize],
                values: reader.values(clause, first, &mut log.bank),
            }));
            let assumed = used.iter().chain([&index]).filter_map(|&it| literals[it]);
            let clause = log.record(derive::Rule::Chain, assumed.map(|it| !it).collect(), parents);
            clauses[index] = (clause, used);
        }

        Refutation { log, empty_clause: clauses[ROOT].0 }
    }

    /// Applies `actions`, and returns all the literals that the tableau ever holds.
    fn replay(&mut self, actions: &[Action]) -> Vec<Node> {
        let mut nodes = vec![Node::default()];
        // No two literals of a tableau have the same occurrence of an atom.
        let mut by_atom = FnvHashMap::<Term, usize>::default();
        for &action in actions {
            let (rule, depth) = (action.rule(), self.branch.depth());
            let mut parent = if depth == 0 { ROOT } else { by_atom[&self.branch.goal().atom] };
            let goal = &mut nodes[parent];
            goal.copy = self.clause_used(action).map(|id| (id, self.terms.variable_count()));
            if let Rule::Reduction | Rule::RewriteGoal | Rule::RewritePath = rule {
                let assumed = Some(by_atom[&self.branch.assumption(action.assumption()).atom]);
                let is_lemma = action.assumption().is_lemma();
                *if is_lemma { &mut goal.lemma } else { &mut goal.ancestor } = assumed;
            }
            self.apply(action);
            for level in depth..self.branch.depth() {
                if level > depth {
                    nodes[parent].ancestor = Some(nodes[parent].parent);
                }
                let first = nodes.len();
                for &literal in self.branch.open_literals(level) {
                    by_atom.insert(literal.atom, nodes.len());
                    nodes.push(Node { literal: Some(literal), parent, ..Node::default() });
                }
                nodes[parent].children = (first..nodes.len()).collect();
                parent = first;
            }
        }
        nodes
    }
}

/// The order in which the literals were refuted.
fn post_order(nodes: &[Node]) -> impl Iterator<Item = usize> + use<> {
    let (mut reversed, mut pending) = (Vec::new(), vec![ROOT]);
    while let Some(index) = pending.pop() {
        reversed.push(index);
        pending.extend(&nodes[index].children);
    }
    reversed.into_iter().rev()
}

/// Reads terms under the final bindings, and keeps what they share.
pub(super) struct Reader<'a> {
    tableau: &'a Tableau,
    known: FnvHashMap<Term, TermId>,
}

impl<'a> Reader<'a> {
    pub fn new(tableau: &'a Tableau) -> Self {
        Self { tableau, known: FnvHashMap::default() }
    }

    pub fn values(&mut self, clause: ClauseId, first: Variable, bank: &mut Bank) -> Box<[TermId]> {
        let matrix = &self.tableau.matrix;
        let sorts = matrix.variable_sorts(matrix.clause(clause));
        (first..).zip(sorts).map(|(it, &sort)| self.term(Term::variable(it), sort, bank)).collect()
    }

    pub fn literal(&mut self, literal: Literal, bank: &mut Bank) -> term::Literal {
        let atom = if literal.is_equality {
            let sorts = [self.tableau.matrix.side_sort(literal); 2];
            self.application(Head::EQUALITY, literal.atom, &sorts, bank)
        } else {
            let sorts = &self.tableau.matrix.signature[literal.predicate].arguments;
            self.application(literal.predicate.into(), literal.atom, sorts, bank)
        };
        term::Literal { atom, positive: literal.positive }
    }

    fn term(&mut self, term: Term, sort: Sort, bank: &mut Bank) -> TermId {
        let Tableau { terms, matrix, .. } = self.tableau;
        let term = terms.resolve(term);
        if let Some(index) = term.as_variable() {
            return bank.add_variable(logic::Variable { index, sort });
        } else if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let (head, sorts) = (terms.head(term), &matrix.signature[terms.head(term)].arguments);
        let read = descend(|| self.application(head.into(), term, sorts, bank));
        self.known.insert(term, read);
        read
    }

    fn application(&mut self, head: Head, term: Term, sorts: &[Sort], bank: &mut Bank) -> TermId {
        let arguments = self.tableau.terms.arguments(term).zip(sorts);
        let arguments: Vec<_> = arguments.map(|(it, &sort)| self.term(it, sort, bank)).collect();
        bank.add(head, &arguments)
    }
}
