//! A whole clause set as a graph, in few nodes and with short paths between clauses.

use super::Source;
use crate::logic::{Atom, ClauseSet, Literal, Origin, Signature, Symbol, Term};
use crate::neural::{Decision, Example, Examples, Graph, Survey};

/// The numbering is part of the weights and examples formats. A kind that is followed by a gap has
/// variants.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Kind {
    Symbol = 0,
    Skolem,
    Definition,
    Variable,
    /// Negative, and then positive.
    Predicate = 4,
    Equality = 6,
    /// An argument that is the first, the second, or a later one.
    VariableArgument = 8,
    Application = 11,
    /// From the goal, and then by its SInE level.
    Clause = 14,
}

const LAST_CLAUSE_VARIANT: u32 = (ClauseGraph::FIRST_FREE_KIND - Kind::Clause as u8 - 1) as u32;

/// The graph, and the nodes to which an engine may attach its actions.
#[derive(Default)]
pub struct ClauseGraph {
    pub graph: Graph,
    pub clauses: Vec<u32>,
    /// By symbol, if it occurs.
    pub symbols: Vec<Option<u32>>,
    /// Of all the clauses, in order.
    pub literals: Vec<LiteralNodes>,
    /// The applications below each atom, in preorder.
    pub applications: Vec<u32>,
}

pub struct LiteralNodes {
    pub node: u32,
    /// Of an equation.
    pub sides: [u32; 2],
    pub first_application: usize,
}

impl ClauseGraph {
    /// Kinds from this one on are for actions.
    pub const FIRST_FREE_KIND: u8 = 19;

    pub fn new(ClauseSet { signature, clauses }: &ClauseSet, sine_levels: &[u32]) -> Self {
        let out = Self { symbols: vec![None; signature.symbols().len()], ..Self::default() };
        let mut encoder = Encoder { signature, out, variables: vec![] };
        for (clause, level) in clauses.iter().zip(sine_levels) {
            let variant =
                if clause.from_goal { 0 } else { *level.clamp(&1, &LAST_CLAUSE_VARIANT) as u8 };
            let node = encoder.out.graph.link(&[], Kind::Clause as u8 + variant, &[]);
            encoder.out.clauses.push(node);
            encoder.variables.clear();
            clause.literals.iter().for_each(|literal| encoder.literal(node, literal));
        }
        encoder.out
    }

    /// For a ranker, whose inputs are the clauses.
    pub fn survey(self) -> Survey {
        Survey::new(self.graph, self.clauses, &self.symbols)
    }
}

/// The actions are the clauses.
pub fn encode_premises(Source { clausification, sine_levels, .. }: &Source) -> Graph {
    let encoded = ClauseGraph::new(&clausification.clause_set, sine_levels);
    Graph { actions: encoded.clauses, ..encoded.graph }
}

/// From the clauses that a proof used. Each is a choice between its own logit and 0.
pub fn premise_examples(source: &Source, is_used: &[bool]) -> Examples {
    let none = is_used.len() as u32;
    let decision = |(clause, &is_used): (u32, &bool)| Decision {
        options: vec![none, clause],
        taken: is_used.into(),
    };
    let decisions = (0..).zip(is_used).map(decision).collect();
    Examples {
        length: is_used.iter().filter(|&&it| it).count() as u32,
        examples: vec![Example { graph: encode_premises(source), decisions }],
    }
}

struct Encoder<'a> {
    signature: &'a Signature,
    out: ClauseGraph,
    /// Of the present clause.
    variables: Vec<Option<u32>>,
}

impl Encoder<'_> {
    fn literal(&mut self, clause: u32, Literal { positive, atom }: &Literal) {
        let (first_application, sign) = (self.out.applications.len(), u8::from(*positive));
        let (node, sides) = match atom {
            Atom::Predicate(predicate, arguments) => {
                let symbol = self.symbol(*predicate);
                let node = self.out.graph.link(&[clause], Kind::Predicate as u8 + sign, &[symbol]);
                self.arguments(node, arguments);
                (node, [node; 2])
            }
            Atom::Equality(sides) => {
                let node = self.out.graph.link(&[clause], Kind::Equality as u8 + sign, &[]);
                (node, sides.each_ref().map(|side| self.argument(node, 0, side)))
            }
        };
        self.out.literals.push(LiteralNodes { node, sides, first_application });
    }

    fn arguments(&mut self, parent: u32, arguments: &[Term]) {
        for (index, argument) in arguments.iter().enumerate() {
            self.argument(parent, index.min(2) as u8, argument);
        }
    }

    fn argument(&mut self, parent: u32, variant: u8, term: &Term) -> u32 {
        match term {
            Term::Variable(variable) => {
                let index = variable.index as usize;
                self.variables.resize(self.variables.len().max(index + 1), None);
                let new = || self.out.graph.link(&[], Kind::Variable as u8, &[]);
                let variable = *self.variables[index].get_or_insert_with(new);
                self.out.graph.link(&[parent], Kind::VariableArgument as u8 + variant, &[variable])
            }
            Term::Application(head, arguments) => {
                let symbol = self.symbol(*head);
                let node =
                    self.out.graph.link(&[parent], Kind::Application as u8 + variant, &[symbol]);
                self.out.applications.push(node);
                self.arguments(node, arguments);
                node
            }
        }
    }

    fn symbol(&mut self, symbol: Symbol) -> u32 {
        let kind = match self.signature[symbol].origin {
            Origin::Input => Kind::Symbol,
            Origin::Skolem => Kind::Skolem,
            Origin::Definition => Kind::Definition,
        };
        *self.out.symbols[symbol.index()]
            .get_or_insert_with(|| self.out.graph.link(&[], kind as u8, &[]))
    }
}
