//! A tableau and its legal actions as a graph, after Rawson and Reger.

use fnv::FnvHashMap;

use crate::engine::tableau::calculus::{
    Action, Choice, ClauseId, Literal, Rule, Tableau, Term, Variable,
};
use crate::logic::stack::descend;
use crate::logic::{Origin, Symbol};
use crate::neural::Graph;

/// Larger graphs would take the evaluator seconds and hundreds of megabytes each.
const MAX_NODES: usize = 100_000;

/// The numbering is part of the weights and examples formats.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Kind {
    Symbol,
    Skolem,
    Definition,
    Variable,
    Application,
    Argument,
    Predicate,
    Equality,
    Negation,
    Lemma,
    Clause,
    Start,
    Reflexivity,
    Reduction,
    StrictExtension,
    LazyExtension,
    Rewrite,
    StrictParamodulation,
    LazyParamodulation,
}

/// What a node stands for, where several edges may reach it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Symbol(Symbol),
    Term(Term),
    Atom(Term),
    Negation(Term),
}

struct Encoder<'a> {
    tableau: &'a Tableau,
    graph: Graph,
    nodes: FnvHashMap<Key, u32>,
    /// For each input clause that an action uses, its node and its first variable.
    clauses: FnvHashMap<ClauseId, (u32, Variable)>,
    unused_variable: Variable,
}

/// Returns `None` for a graph too large to be worth evaluating.
pub fn encode_tableau(tableau: &Tableau, choices: &[Choice]) -> Option<Graph> {
    let mut encoder = Encoder {
        tableau,
        graph: Graph::default(),
        nodes: FnvHashMap::default(),
        clauses: FnvHashMap::default(),
        unused_variable: tableau.terms().variable_count(),
    };
    encoder.frames();
    for choice in choices {
        let action = encoder.action(choice.action);
        encoder.graph.actions.push(action);
        if encoder.graph.kinds.len() > MAX_NODES {
            return None;
        }
    }
    Some(encoder.graph)
}

impl Encoder<'_> {
    fn link(&mut self, sources: &[u32], kind: Kind, targets: &[u32]) -> u32 {
        self.graph.link(sources, kind as u8, targets)
    }

    fn shared(&mut self, key: Key, make: impl FnOnce(&mut Self) -> u32) -> u32 {
        if let Some(&node) = self.nodes.get(&key) {
            return node;
        }
        let node = make(self);
        self.nodes.insert(key, node);
        node
    }

    fn symbol(&mut self, symbol: Symbol) -> u32 {
        self.shared(Key::Symbol(symbol), |this| {
            let kind = match this.tableau.matrix().signature[symbol].origin {
                Origin::Input => Kind::Symbol,
                Origin::Skolem => Kind::Skolem,
                Origin::Definition => Kind::Definition,
            };
            this.link(&[], kind, &[])
        })
    }

    fn term(&mut self, term: Term) -> u32 {
        let terms = self.tableau.terms();
        self.shared(Key::Term(term), |this| {
            if let Some(variable) = term.as_variable() {
                let binding = terms.binding(variable).map(|binding| descend(|| this.term(binding)));
                return this.link(&[], Kind::Variable, binding.as_slice());
            }
            let mut previous = this.symbol(terms.head(term));
            let application = this.link(&[], Kind::Application, &[previous]);
            for argument in terms.arguments(term) {
                let argument = this.term(argument);
                previous = this.link(&[application, previous], Kind::Argument, &[argument]);
            }
            application
        })
    }

    fn literal(&mut self, Literal { atom, positive, is_equality, .. }: Literal) -> u32 {
        let node = self.shared(Key::Atom(atom), |this| {
            if is_equality {
                let sides = [0, 1].map(|side| this.term(this.tableau.terms().argument(atom, side)));
                this.link(&[], Kind::Equality, &sides)
            } else {
                let application = this.term(atom);
                this.link(&[], Kind::Predicate, &[application])
            }
        });
        if positive {
            return node;
        }
        self.shared(Key::Negation(atom), |this| this.link(&[], Kind::Negation, &[node]))
    }

    fn frames(&mut self) {
        let branch = self.tableau.branch();
        let mut parent = None;
        for level in 0..branch.depth() {
            let literals = branch.open_literals(level).iter();
            let literals: Vec<u32> = literals.map(|&literal| self.literal(literal)).collect();
            let frame = self.link(parent.as_slice(), Kind::Clause, &literals);
            parent = Some(literals[0]);
            for (_, lemma) in branch.lemmas(level) {
                let literal = self.literal(lemma);
                self.link(&[frame], Kind::Lemma, &[literal]);
            }
        }
    }

    fn input_clause(&mut self, id: ClauseId) -> (u32, Variable) {
        if let Some(&known) = self.clauses.get(&id) {
            return known;
        }
        let (matrix, copy) = (self.tableau.matrix(), self.unused_variable);
        self.unused_variable += matrix.clause(id).span();
        let literals = matrix.clause(id).literals();
        let literals: Vec<u32> =
            literals.map(|id| self.literal(matrix.literal(id).shifted(copy))).collect();
        let node = self.link(&[], Kind::Clause, &literals);
        self.clauses.insert(id, (node, copy));
        (node, copy)
    }

    fn action(&mut self, action: Action) -> u32 {
        let (tableau, branch, terms) = (self.tableau, self.tableau.branch(), self.tableau.terms());
        let (clause, copy) = tableau.clause_used(action).map_or((0, 0), |id| self.input_clause(id));
        let (source, target) = match action.rule() {
            Rule::Start => (None, clause),
            Rule::Reflexivity => (None, self.literal(branch.goal())),
            Rule::Reduction => (
                Some(self.literal(branch.assumption(action.assumption()))),
                self.literal(branch.goal()),
            ),
            Rule::ExtendStrict | Rule::ExtendLazy => {
                (Some(self.literal(branch.goal())), self.literal(tableau.mate(action, copy)))
            }
            _ => {
                let (equation, host) = tableau.equation_and_host(action, copy);
                let side = self.term(terms.argument(equation.atom, action.side()));
                (Some(side), self.term(terms.at(host.atom, action.position())))
            }
        };
        self.link(source.as_slice(), kind(action.rule()), &[target])
    }
}

fn kind(rule: Rule) -> Kind {
    match rule {
        Rule::Start => Kind::Start,
        Rule::Reflexivity => Kind::Reflexivity,
        Rule::Reduction => Kind::Reduction,
        Rule::ExtendStrict => Kind::StrictExtension,
        Rule::ExtendLazy => Kind::LazyExtension,
        Rule::RewriteGoal | Rule::RewritePath => Kind::Rewrite,
        Rule::InStrict | Rule::InVariable | Rule::OutStrict => Kind::StrictParamodulation,
        Rule::InLazy | Rule::OutLazy => Kind::LazyParamodulation,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::tableau::calculus::Matrix;
    use crate::testing::verbatim_clauses;

    /// The graph after starting from the first clause, as sorted edges between kinds.
    fn edges_after_start(text: &str) -> (Graph, Vec<[u8; 2]>) {
        let matrix = Arc::new(Matrix::new(&verbatim_clauses(text)));
        let (mut tableau, mut choices) = (Tableau::new(&matrix, [ClauseId(0)].into()), Vec::new());
        tableau.legal_actions(&mut choices);
        tableau.apply(choices[0].action);
        tableau.legal_actions(&mut choices);
        let graph = encode_tableau(&tableau, &choices).unwrap();
        let kinds = |edge: &[u32; 2]| edge.map(|node| graph.kinds[node as usize]);
        let mut edges: Vec<_> = graph.edges.iter().map(kinds).collect();
        edges.sort_unstable();
        (graph, edges)
    }

    #[test]
    fn an_extension_joins_the_goal_to_its_mate() {
        use Kind::*;
        let (graph, edges) = edges_after_start("cnf(s,axiom,p(a)). cnf(n,axiom,~p(X)).");
        let mut expected = [
            [Clause, Predicate],
            [Predicate, Application],
            [Application, Symbol],
            [Application, Argument],
            [Symbol, Argument],
            [Argument, Application],
            [Application, Symbol],
            [Predicate, StrictExtension],
            [StrictExtension, Negation],
            [Clause, Negation],
            [Negation, Predicate],
            [Predicate, Application],
            [Application, Symbol],
            [Application, Argument],
            [Symbol, Argument],
            [Argument, Variable],
        ]
        .map(|edge| edge.map(|kind| kind as u8));
        expected.sort_unstable();
        assert_eq!(edges, expected);
        assert_eq!(graph.kinds.len(), 14);
    }

    #[test]
    fn equal_terms_in_different_places_are_different_targets() {
        let (graph, _) = edges_after_start("cnf(s,axiom,p(a,a)). cnf(e,axiom,a = b).");
        let targets = graph.edges.iter().filter(|[source, _]| graph.actions.contains(source));
        let targets: Vec<u32> = targets.map(|&[_, target]| target).collect();
        assert!(matches!(targets[..], [first, second] if first != second));
    }
}
