//! From the clause instances that a search found to a verified refutation.

use std::collections::BTreeMap;

use super::{Proof, answers, ground, kernel, names};
use crate::clausify::Clausification;
use crate::logic::{
    Claim, ClauseSet, Declaration, Derivation, Inference, Instance, Literal, Origin, Problem,
    Signature, Sort, Statement, Step, Symbol, Term, Variable,
};
use crate::stack::with_room;

/// Why a claimed refutation is none. This is always a bug in the prover.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// An instance, given by its position, is no instance of the clause that it names.
    #[error("instance {0} does not give each variable of its clause a value of the right sort")]
    BadInstance(usize),
    /// The instances have a model.
    #[error("the clause instances are satisfiable")]
    Satisfiable,
    /// The kernel refused a step.
    #[error("the step `{statement}` fails: {reason}")]
    BadStep {
        /// What the step claims, in TPTP syntax.
        statement: String,
        /// Why it was refused.
        reason: String,
    },
}

/// Proves what is claimed, and derives it from the problem.
pub fn certify(
    problem: &Problem,
    clausification: &Clausification,
    claim: &Claim,
) -> Result<Proof, Flaw> {
    with_room(|| {
        let ClauseSet { signature, clauses } = &clausification.clause_set;
        let mut grounder = Grounder { signature: signature.clone(), constants: BTreeMap::new() };
        let lemmas = claim.lemmas.iter().map(|lemma| (&lemma.literals[..], &lemma.parents));
        let mut parts: Vec<Part> = Vec::new();
        for (goal, instances) in lemmas.chain([(&[][..], &claim.instances)]) {
            let literals_of = |clause: usize| match clause.checked_sub(clauses.len()) {
                Some(lemma) => {
                    let conclusion = parts.get(lemma)?.steps.last();
                    Some(conclusion.map_or(&claim.lemmas[lemma].literals[..], literals))
                }
                None => Some(&clauses[clause].literals[..]),
            };
            parts.push(Part::new(goal, instances, literals_of, &mut grounder)?);
        }

        let mut is_used = vec![false; clauses.len() + parts.len()];
        is_used[clauses.len() + claim.lemmas.len()] = true;
        for (index, part) in parts.iter().enumerate().rev() {
            if is_used[clauses.len() + index] {
                part.used().for_each(|instance| is_used[instance.clause] = true);
            }
        }
        let answers =
            answers::tuples(clausification, &Vec::from_iter(parts[claim.lemmas.len()].used()));
        let used: Vec<_> = (0..clauses.len()).filter(|&clause| is_used[clause]).collect();
        let (mut derivation, steps) = clausification.derive(problem, &used);
        let mut step_of: BTreeMap<_, _> = used.into_iter().zip(steps).collect();
        for (clause, part) in (clauses.len()..).zip(parts).filter(|it| is_used[it.0]) {
            let step = part.append_to(&mut derivation, &step_of, &mut grounder);
            step_of.insert(clause, step);
        }
        Proof::new(problem, grounder.signature, derivation, answers)
    })
}

/// The derivation of a lemma, or of the empty clause, from instances.
struct Part<'a> {
    instances: &'a [Instance],
    /// How many variables the lemma has.
    variables: u32,
    /// [`Inference::Input`] refers to `instances`.
    steps: Vec<Step>,
}

impl<'a> Part<'a> {
    fn new<'c>(
        goal: &[Literal],
        instances: &'a [Instance],
        literals_of: impl Fn(usize) -> Option<&'c [Literal]>,
        grounder: &mut Grounder,
    ) -> Result<Self, Flaw> {
        let variables = variable_count(goal);
        let mut premises = Vec::with_capacity(instances.len());
        for (index, Instance { clause, values }) in instances.iter().enumerate() {
            let literals = literals_of(*clause).filter(|literals| grounder.fits(literals, values));
            premises.push(grounder.instantiate(
                literals.ok_or(Flaw::BadInstance(index))?,
                values,
                variables,
            ));
        }
        Ok(Self {
            instances,
            variables,
            steps: ground::derive(&premises, goal, &grounder.signature).ok_or(Flaw::Satisfiable)?,
        })
    }

    fn used(&self) -> impl Iterator<Item = &'a Instance> {
        self.steps.iter().filter_map(|step| match step.inference {
            Inference::Input(index) => Some(&self.instances[index]),
            _ => None,
        })
    }

    /// Returns the step that states its conclusion. `step_of` has those of the clauses that it uses.
    fn append_to(
        self,
        derivation: &mut Derivation,
        step_of: &BTreeMap<usize, usize>,
        grounder: &mut Grounder,
    ) -> usize {
        let mut positions = Vec::with_capacity(self.steps.len());
        for mut step in self.steps {
            step.parents.iter_mut().for_each(|parent| *parent = positions[*parent]);
            if let Inference::Input(index) = step.inference {
                let Instance { clause, values } = &self.instances[index];
                // The step may have the clause's literals in another order.
                let (parent, general) =
                    (step_of[clause], literals(&derivation.steps[step_of[clause]]));
                if variable_count(general) == 0 {
                    positions.push(parent);
                    continue;
                }
                let statement =
                    Statement::Clause(grounder.instantiate(general, values, self.variables));
                step = Step { statement, inference: Inference::Instantiate, parents: vec![parent] };
            }
            positions.push(derivation.steps.len());
            derivation.steps.push(step);
        }
        positions[positions.len() - 1]
    }
}

fn literals(step: &Step) -> &[Literal] {
    match &step.statement {
        Statement::Clause(literals) => literals,
        Statement::Formula(_) => unreachable!("each clause is stated as a clause"),
    }
}

fn variable_count(literals: &[Literal]) -> u32 {
    let mut count = 0;
    for literal in literals {
        literal.atom.for_each_variable(&mut |variable| count = count.max(variable.index + 1));
    }
    count
}

/// Replaces the variables that a search left unbound by one new constant for each sort.
struct Grounder {
    signature: Signature,
    constants: BTreeMap<Sort, Symbol>,
}

impl Grounder {
    /// Whether each variable has a value of its sort.
    fn fits(&self, literals: &[Literal], values: &[Term]) -> bool {
        let sorts: Vec<_> =
            values.iter().map(|value| kernel::checked_sort(value, &self.signature)).collect();
        let mut fits = true;
        for literal in literals {
            literal.atom.for_each_variable(&mut |variable| {
                fits &= sorts.get(variable.index as usize) == Some(&Some(variable.sort));
            });
        }
        fits
    }

    /// The first `kept` variables stay.
    fn instantiate(&mut self, literals: &[Literal], values: &[Term], kept: u32) -> Vec<Literal> {
        let mut image = |it: Variable| {
            if it.index < kept { Term::Variable(it) } else { self.constant(it.sort) }
        };
        let mut value = |variable: Variable| values[variable.index as usize].substitute(&mut image);
        let ground =
            |literal: &Literal| Literal { atom: literal.atom.substitute(&mut value), ..*literal };
        literals.iter().map(ground).collect()
    }

    fn constant(&mut self, sort: Sort) -> Term {
        let signature = &mut self.signature;
        let constant = self.constants.entry(sort).or_insert_with(|| {
            let symbols = signature.symbols().map(|symbol| signature[symbol].name.as_str());
            let sorts = signature.sorts().map(|sort| signature.sort_name(sort));
            let name = names::Supply::avoiding("sC", symbols.chain(sorts)).fresh();
            let (arguments, result) = (Vec::new(), Some(sort));
            signature.add_symbol(Declaration::free(name, arguments, result, Origin::Skolem))
        });
        Term::Application(*constant, Box::new([]))
    }
}
