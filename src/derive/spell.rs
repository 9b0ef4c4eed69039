//! Writes the lines of a graph as steps of a derivation, in plain terms.
//!
//! A large term that would be written twice gets a name, and so does one that is very deep. The
//! text then grows with the bank, and not with the trees.

use std::mem;

use fnv::FnvHashMap;

use super::components::Components;
use super::graph::{Graph, Kind, Node, Use};
use super::shorten::{Lines, shorten};
use crate::logic::stack::descend;
use crate::logic::{
    Cancel, Cancelled, Declaration, Derivation, Formula, Inference, Origin, Statement, Step,
    Symbol, Term, Variable,
};
use crate::term::{Bank, TermId};

/// A term of more symbols than this is written only once.
const MAX_REPEATED_SIZE: usize = 64;
/// A proof with more symbols in its clauses is for no reader, so it names every compound term.
const READABLE_SIZE: u64 = 200_000;
/// As deep as the input may be.
const MAX_TERM_DEPTH: usize = 10_000;

impl Graph {
    /// Completes the derivation that states the graph's inputs.
    pub fn spell(mut self, start: Derivation, cancel: &Cancel) -> Result<Derivation, Cancelled> {
        let mut depths = Vec::with_capacity(start.steps.len());
        for step in &start.steps {
            depths.push(1 + step.parents.iter().map(|&it| depths[it]).max().unwrap_or(0));
        }
        let depths: Vec<usize> = self.inputs.iter().map(|input| depths[input.step]).collect();
        let lines = shorten(&mut self, &depths, cancel)?;
        let names = self.name_terms(&lines);

        let Self { bank, inputs, nodes } = &self;
        let (steps, (definitions, new_definitions, components)) = (start.steps, Default::default());
        let mut writer = Writer { bank, names, steps, definitions, new_definitions, components };
        let mut stated = Vec::with_capacity(nodes.len());
        for (input, node) in inputs.iter().zip(nodes) {
            let index = |&it: &TermId| bank.as_variable(it).expect("it is a variable").index;
            let names = node.variables.iter().map(|it| input.variables[index(it) as usize]);
            stated.push((input.step, names.collect()));
        }
        for (node, line) in nodes.iter().zip(&lines).skip(inputs.len()) {
            cancel.check()?;
            stated.push(line.as_ref().map(|it| writer.line(node, it, &stated)).unwrap_or_default());
        }
        Ok(Derivation { signature: bank.signature().clone(), steps: writer.steps })
    }

    fn name_terms(&mut self, lines: &Lines) -> FnvHashMap<TermId, Name> {
        let literals =
            self.nodes.iter().zip(lines).filter(|it| it.1.is_some()).flat_map(|it| &it.0.literals);
        let size: u64 = literals
            .map(|it| u64::from(self.bank.weight(it.atom)).min(MAX_REPEATED_SIZE as u64))
            .sum();
        let max_size = if size > READABLE_SIZE { 1 } else { MAX_REPEATED_SIZE };
        if self.bank.terms().all(|term| self.bank.weight(term) as usize <= max_size) {
            return FnvHashMap::default();
        }
        let (occurrences, bank) = (self.occurrences(lines), &mut self.bank);
        let (mut names, mut fresh) = (FnvHashMap::default(), None);
        // As each is written, with the names within it.
        let (mut sizes, mut depths) = (vec![1_usize; bank.len()], vec![1_usize; bank.len()]);
        for term in bank.terms().filter(|term| occurrences[term.index()] > 0) {
            let arguments = bank.arguments(term).iter().map(|argument| argument.index());
            let size = 1 + arguments.clone().map(|it| sizes[it]).sum::<usize>();
            let depth = 1 + arguments.map(|it| depths[it]).max().unwrap_or(0);
            let is_repeated = occurrences[term.index()] > 1 && size > max_size;
            if let Some(sort) = bank.sort(term).filter(|_| is_repeated || depth >= MAX_TERM_DEPTH) {
                let parameters = bank.variables([term].into_iter());
                let sorts = parameters.iter().filter_map(|&it| bank.sort(it)).collect();
                let name = fresh.get_or_insert_with(|| bank.signature().fresh_names("sF")).fresh();
                let declaration = Declaration::free(name, sorts, Some(sort), Origin::Definition);
                names.insert(term, Name { symbol: bank.add_symbol(declaration), parameters });
            } else {
                (sizes[term.index()], depths[term.index()]) = (size, depth);
            }
        }
        names
    }

    /// How often each term would be written, if every term around it were written only once.
    fn occurrences(&self, lines: &Lines) -> Vec<usize> {
        let mut counts = vec![0; self.bank.len()];
        for (node, line) in self
            .nodes
            .iter()
            .zip(lines)
            .filter(|it| !matches!(it.0.kind, Kind::Input | Kind::Axiom))
        {
            let Some(parents) = line else { continue };
            let arguments = node.literals.iter().flat_map(|it| self.bank.arguments(it.atom));
            let values = parents.iter().flat_map(|parent| &parent.values);
            arguments.chain(values).for_each(|term| counts[term.index()] += 1);
        }
        for term in self.bank.terms().rev() {
            if counts[term.index()] > 0 {
                self.bank.arguments(term).iter().for_each(|it| counts[it.index()] += 1);
            }
        }
        counts
    }
}

struct Name {
    symbol: Symbol,
    parameters: Vec<TermId>,
}

/// A line's step, and what that calls each of the node's variables.
type Stated = (usize, Vec<Variable>);

/// Numbers the variables of one step from 0.
type Scope = FnvHashMap<TermId, Variable>;

struct Writer<'a> {
    bank: &'a Bank,
    names: FnvHashMap<TermId, Name>,
    steps: Vec<Step>,
    /// The step that defines each name that has been used.
    definitions: FnvHashMap<TermId, usize>,
    /// Those that the present line is the first to need. It cites them.
    new_definitions: Vec<usize>,
    components: Components,
}

impl Writer<'_> {
    fn line(&mut self, node: &Node, uses: &[Use], stated: &[Stated]) -> Stated {
        let (bank, mut scope) = (self.bank, Scope::default());
        let variables = node.variables.iter().map(|&it| self.variable(it, &mut scope)).collect();
        let is_axiom = node.kind == Kind::Axiom;
        let mut term = |term| match is_axiom || node.kind == Kind::Component {
            // The checker looks for constructors in it as it stands.
            true => self.application(term, &mut scope, false),
            false => self.term(term, &mut scope),
        };
        let literals = node.literals.iter().map(|&it| bank.spell_literal(it, &mut term)).collect();
        let substitution = |used: &Use| {
            let values = used.values.iter().map(|&value| term(value));
            stated[used.node].1.iter().copied().zip(values).collect()
        };
        let substitutions: Vec<_> = uses.iter().map(substitution).collect();
        if node.kind == Kind::Component {
            let parent = uses.first().map(|used| (stated[used.node].0, &substitutions[0]));
            self.components.derive(literals, parent, &mut self.steps);
            return (self.steps.len() - 1, variables);
        }

        // A lemma has no parents, and leaves the new definitions for a chain to cite.
        let (inference, parents) = match &node.kind {
            Kind::Axiom => (Inference::Axiom, Vec::new()),
            Kind::Arithmetic(weights) => (Inference::Arithmetic(weights.clone()), Vec::new()),
            _ => {
                let mut parents = mem::take(&mut self.new_definitions);
                let substitutions =
                    parents.iter().map(|_| Vec::new()).chain(substitutions).collect();
                parents.extend(uses.iter().map(|used| stated[used.node].0));
                (Inference::Chain(substitutions), parents)
            }
        };
        self.steps.push(Step { statement: Statement::Clause(literals), inference, parents });
        (self.steps.len() - 1, variables)
    }

    fn term(&mut self, term: TermId, scope: &mut Scope) -> Term {
        if !self.names.contains_key(&term) {
            return self.application(term, scope, true);
        } else if !self.definitions.contains_key(&term) {
            self.define(term);
        }
        self.name(term, scope)
    }

    fn name(&self, term: TermId, scope: &mut Scope) -> Term {
        let Name { symbol, parameters } = &self.names[&term];
        let arguments = parameters.iter().map(|&it| Term::Variable(self.variable(it, scope)));
        Term::Application(*symbol, arguments.collect())
    }

    /// The term with its own head, whether or not it has a name.
    fn application(&mut self, term: TermId, scope: &mut Scope, uses_names: bool) -> Term {
        let Some(head) = self.bank.head(term).symbol() else {
            return Term::Variable(self.variable(term, scope));
        };
        let arguments = self.bank.arguments(term).iter().map(|&argument| match uses_names {
            true => self.term(argument, scope),
            false => self.application(argument, scope, false),
        });
        Term::Application(head, descend(|| arguments.collect()))
    }

    fn variable(&self, term: TermId, scope: &mut Scope) -> Variable {
        let (index, sort) = (scope.len() as u32, self.bank.sort(term).expect("it is a variable"));
        *scope.entry(term).or_insert(Variable { index, sort })
    }

    fn define(&mut self, term: TermId) {
        let mut scope = Scope::default();
        let name = self.name(term, &mut scope);
        let mut parameters = Vec::new();
        name.for_each_variable(&mut |parameter| parameters.push(parameter));
        let equation = Formula::equal(name, self.application(term, &mut scope, true));
        let statement = Statement::Formula(Formula::ForAll(parameters, Box::new(equation)));
        let inference = Inference::Define(self.names[&term].symbol);
        self.definitions.insert(term, self.steps.len());
        self.new_definitions.push(self.steps.len());
        self.steps.push(Step { statement, inference, parents: Vec::new() });
    }
}
