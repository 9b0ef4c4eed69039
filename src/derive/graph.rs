//! The part of a log that a refutation needs, in one bank.
//!
//! A record that is a mere instance gets no node: whatever uses it uses its parent.

use std::ptr;

use fnv::FnvHashMap;

use super::log::{ClauseId, Instance, Record, Refutation, Rule};
use crate::logic::{self, Cancel, Cancelled, Variable};
use crate::term::{Bank, Images, Literal, TermId};

/// One of the problem's clauses, and the step of a derivation that states it.
pub struct StatedClause {
    pub clause: usize,
    pub step: usize,
    /// In the order of the step, but in the variables of the clause.
    pub literals: Vec<logic::Literal>,
    /// What the step calls each of the clause's variables.
    pub variables: Vec<Variable>,
}

pub struct Graph {
    pub(super) bank: Bank,
    pub(super) inputs: Vec<StatedClause>,
    /// One for each input, and then the rest. Parents come first, and the empty clause last.
    pub(super) nodes: Vec<Node>,
}

pub(super) struct Node {
    pub kind: Kind,
    pub literals: Vec<Literal>,
    pub variables: Vec<TermId>,
    pub parents: Vec<Use>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Kind {
    Input,
    Axiom,
    Arithmetic(Vec<logic::Number>),
    Component,
    Chain,
    /// A chain from no input, which the checker needs no help with.
    Tautology,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Use {
    pub node: usize,
    /// One for each of the node's variables.
    pub values: Vec<TermId>,
}

/// What stands for a clause of the log: its variables, and an instance of a node in them.
type Alias = (Vec<TermId>, Use);

impl Graph {
    /// `inputs` are those of the refutation.
    pub fn new(
        refutation: &Refutation,
        inputs: Vec<StatedClause>,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let bank = Bank::new(refutation.log.bank.signature().clone());
        let graph = Self { bank, inputs: Vec::new(), nodes: Vec::new() };
        let mut builder = Builder { graph, aliases: <_>::default(), imports: <_>::default() };
        for input in &inputs {
            let bank = &mut builder.graph.bank;
            let literals = input.literals.iter().map(|it| bank.add_literal(it)).collect();
            let alias = builder.graph.push(Kind::Input, literals, Vec::new());
            builder.aliases.insert(ClauseId(input.clause), alias);
        }
        for id in refutation.ancestors().into_iter().skip(inputs.len()) {
            cancel.check()?;
            let (record, bank) = refutation.log.find(id).expect("the inputs come first");
            let alias = builder.add(record, bank);
            builder.aliases.insert(id, alias);
        }
        let (_, last) = builder.aliases.remove(&refutation.empty_clause).expect("it is needed");
        builder.graph.push(Kind::Chain, Vec::new(), vec![last]);
        Ok(Self { inputs, ..builder.graph })
    }

    fn push(&mut self, kind: Kind, literals: Vec<Literal>, parents: Vec<Use>) -> Alias {
        let variables = self.bank.variables(literals.iter().map(|literal| literal.atom));
        self.nodes.push(Node { kind, literals, variables: variables.clone(), parents });
        (variables.clone(), Use { node: self.nodes.len() - 1, values: variables })
    }

    /// The literals of a node, as it is used.
    pub(super) fn literals(&mut self, used: &Use) -> Vec<Literal> {
        let (node, bank) = (&self.nodes[used.node], &mut self.bank);
        let mut images = substitution(&node.variables, &used.values);
        let instance =
            |it: &Literal| Literal { atom: bank.instantiate(it.atom, &mut images), ..*it };
        node.literals.iter().map(instance).collect()
    }

    /// The parents of a node, as it is used.
    pub(super) fn parents(&mut self, used: &Use) -> Vec<Use> {
        let (node, bank) = (&self.nodes[used.node], &mut self.bank);
        let mut images = substitution(&node.variables, &used.values);
        node.parents.iter().map(|parent| instantiate(parent, bank, &mut images)).collect()
    }
}

fn substitution(variables: &[TermId], values: &[TermId]) -> Images {
    let pairs = variables.iter().copied().zip(values.iter().copied());
    pairs.filter(|(variable, value)| variable != value).collect()
}

fn instantiate(used: &Use, bank: &mut Bank, images: &mut Images) -> Use {
    let values = used.values.iter().map(|&value| bank.instantiate(value, images));
    Use { node: used.node, values: values.collect() }
}

struct Builder {
    graph: Graph,
    aliases: FnvHashMap<ClauseId, Alias>,
    /// For each bank of the log, what its terms have become.
    imports: FnvHashMap<*const Bank, Images>,
}

impl Builder {
    fn add(&mut self, record: &Record, from: &Bank) -> Alias {
        let literal = |it: &Literal| Literal { atom: self.import(it.atom, from), ..*it };
        let literals: Vec<_> = record.literals.iter().map(literal).collect();
        let mut parents: Vec<_> = record.parents.iter().map(|it| self.used(it, from)).collect();
        let Graph { bank, nodes, .. } = &self.graph;
        let kind = match record.rule {
            Rule::Instance => {
                return (bank.variables(literals.iter().map(|it| it.atom)), parents.remove(0));
            }
            Rule::Acyclicity => Kind::Axiom,
            Rule::Arithmetic(ref weights) => Kind::Arithmetic(weights.clone()),
            Rule::Component => Kind::Component,
            Rule::Chain if parents.iter().all(|it| nodes[it.node].kind == Kind::Tautology) => {
                parents.clear();
                Kind::Tautology
            }
            Rule::Chain => Kind::Chain,
        };
        self.graph.push(kind, literals, parents)
    }

    fn used(&mut self, Instance { clause, values }: &Instance, from: &Bank) -> Use {
        let values: Vec<_> = values.iter().map(|&value| self.import(value, from)).collect();
        let ((variables, used), bank) = (&self.aliases[clause], &mut self.graph.bank);
        let binding = |&variable: &TermId| {
            Some((variable, *values.get(bank.as_variable(variable)?.index as usize)?))
        };
        let mut images = variables.iter().filter_map(binding).collect();
        instantiate(used, bank, &mut images)
    }

    fn import(&mut self, term: TermId, from: &Bank) -> TermId {
        self.graph.bank.import(from, term, self.imports.entry(ptr::from_ref(from)).or_default())
    }
}
