//! A whole clause set as a graph, in few nodes and with short paths between clauses.

use crate::guidance::graph::{Graph, KINDS};
use crate::logic::{Atom, ClauseSet, Literal, Origin, Signature, Symbol, Term};
use crate::tableau::{LiteralId, Rule, Slot};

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
    /// From the goal, and then by its remoteness.
    Clause = 14,
    Start = 19,
    Reflexivity,
    Reduction,
    LemmaReduction,
    RewriteGoal,
    RewritePath,
    Connection,
    /// Strict, and then lazy.
    Extension = 26,
    In = 28,
    Out = 30,
}

const _: () = assert!(Kind::Out as usize + 2 <= KINDS);
const LAST_CLAUSE_VARIANT: u32 = Kind::Start as u32 - Kind::Clause as u32 - 1;

struct Encoder<'a> {
    signature: &'a Signature,
    graph: Graph,
    symbols: Vec<Option<u32>>,
    /// Of the present clause.
    variables: Vec<Option<u32>>,
    clauses: Vec<u32>,
    literals: Vec<LiteralNodes>,
    /// The applications below each atom, in preorder.
    targets: Vec<u32>,
}

struct LiteralNodes {
    node: u32,
    /// Of an equation.
    sides: [u32; 2],
    first_target: usize,
}

/// The actions are the clauses. `remoteness` counts the rounds of SInE between each and the goal.
pub fn encode_premises(clause_set: &ClauseSet, remoteness: &[u32]) -> Graph {
    let Encoder { graph, clauses, .. } = Encoder::new(clause_set, remoteness);
    Graph { actions: clauses, ..graph }
}

/// The actions are the slots of a table of priors.
pub fn encode_steps(clause_set: &ClauseSet, remoteness: &[u32], slots: &[Slot]) -> Graph {
    let Encoder { mut graph, clauses, literals, targets, .. } =
        Encoder::new(clause_set, remoteness);
    for &slot in slots {
        let mut node = |sources: &[u32], kind: Kind, variant: bool, targets: &[u32]| {
            graph.link(sources, kind as u8 + u8::from(variant), targets)
        };
        let literal = |id: LiteralId| &literals[id.0 as usize];
        let action = match slot {
            Slot::Mateless(Rule::Reflexivity) => node(&[], Kind::Reflexivity, false, &[]),
            Slot::Mateless(Rule::RewriteGoal) => node(&[], Kind::RewriteGoal, false, &[]),
            Slot::Mateless(Rule::RewritePath) => node(&[], Kind::RewritePath, false, &[]),
            Slot::Mateless(_) => node(&[], Kind::Reduction, false, &[]),
            Slot::LemmaReduction => node(&[], Kind::LemmaReduction, false, &[]),
            Slot::Start(clause) => node(&[], Kind::Start, false, &[clauses[clause.0 as usize]]),
            Slot::Connection(goal, mate) => {
                node(&[literal(goal).node], Kind::Connection, false, &[literal(mate).node])
            }
            Slot::Extension { mate, is_lazy } => {
                node(&[], Kind::Extension, is_lazy, &[literal(mate).node])
            }
            Slot::In { mate, side, is_lazy } => {
                node(&[literal(mate).sides[side]], Kind::In, is_lazy, &[literal(mate).node])
            }
            Slot::Out { mate, position, is_lazy } => {
                let target = targets[literal(mate).first_target + position as usize - 1];
                node(&[target], Kind::Out, is_lazy, &[literal(mate).node])
            }
        };
        graph.actions.push(action);
    }
    graph
}

impl<'a> Encoder<'a> {
    fn new(ClauseSet { signature, clauses }: &'a ClauseSet, remoteness: &[u32]) -> Self {
        let mut encoder = Self {
            signature,
            graph: Graph::default(),
            symbols: vec![None; signature.symbols().len()],
            variables: Vec::new(),
            clauses: Vec::new(),
            literals: Vec::new(),
            targets: Vec::new(),
        };
        for (clause, far) in clauses.iter().zip(remoteness) {
            let variant =
                if clause.from_goal { 0 } else { *far.clamp(&1, &LAST_CLAUSE_VARIANT) as u8 };
            let node = encoder.graph.link(&[], Kind::Clause as u8 + variant, &[]);
            encoder.clauses.push(node);
            encoder.variables.clear();
            clause.literals.iter().for_each(|literal| encoder.literal(node, literal));
        }
        encoder
    }

    fn literal(&mut self, clause: u32, Literal { positive, atom }: &Literal) {
        let (first_target, sign) = (self.targets.len(), u8::from(*positive));
        let (node, sides) = match atom {
            Atom::Predicate(predicate, arguments) => {
                let symbol = self.symbol(*predicate);
                let node = self.graph.link(&[clause], Kind::Predicate as u8 + sign, &[symbol]);
                self.arguments(node, arguments);
                (node, [node; 2])
            }
            Atom::Equality(sides) => {
                let node = self.graph.link(&[clause], Kind::Equality as u8 + sign, &[]);
                (node, sides.each_ref().map(|side| self.argument(node, 0, side)))
            }
        };
        self.literals.push(LiteralNodes { node, sides, first_target });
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
                let new = || self.graph.link(&[], Kind::Variable as u8, &[]);
                let variable = *self.variables[index].get_or_insert_with(new);
                self.graph.link(&[parent], Kind::VariableArgument as u8 + variant, &[variable])
            }
            Term::Application(head, arguments) => {
                let symbol = self.symbol(*head);
                let node = self.graph.link(&[parent], Kind::Application as u8 + variant, &[symbol]);
                self.targets.push(node);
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
        *self.symbols[symbol.index()].get_or_insert_with(|| self.graph.link(&[], kind as u8, &[]))
    }
}
