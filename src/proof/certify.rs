//! From the clause instances that a search found to a verified refutation.

use std::collections::BTreeMap;

use super::{Proof, answers, ground, kernel, names};
use crate::clausify::Clausification;
use crate::logic::{
    Declaration, Derivation, Inference, Instance, Literal, Origin, Problem, Signature, Sort,
    Statement, Step, Symbol, Term, Variable,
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

/// Proves that the instances are contradictory, and derives them from the problem.
pub fn certify(
    problem: &Problem,
    clausification: &Clausification,
    instances: &[Instance],
) -> Result<Proof, Flaw> {
    with_room(|| {
        let clause_set = &clausification.clause_set;
        let mut grounder =
            Grounder { signature: clause_set.signature.clone(), constants: BTreeMap::new() };
        let mut premises = Vec::with_capacity(instances.len());
        for (index, Instance { clause, values }) in instances.iter().enumerate() {
            let literals = clause_set.clauses.get(*clause).map(|clause| &clause.literals);
            let literals = literals.filter(|literals| grounder.fits(literals, values));
            premises.push(grounder.ground(literals.ok_or(Flaw::BadInstance(index))?, values));
        }
        let refutation = ground::refute(&premises).ok_or(Flaw::Satisfiable)?;

        let used = refutation.iter().filter_map(|step| match step.inference {
            Inference::Input(index) => Some(&instances[index]),
            _ => None,
        });
        let used: Vec<_> = used.collect();
        let clauses: Vec<_> = used.iter().map(|instance| instance.clause).collect();
        let (mut derivation, generals) = clausification.derive(problem, &clauses);
        let premises = used.iter().zip(generals).map(|(instance, general)| {
            let Statement::Clause(literals) = &derivation.steps[general].statement else {
                unreachable!("`derive` states each clause as a clause")
            };
            (general, grounder.ground(literals, &instance.values))
        });
        let premises = premises.collect();
        append(&mut derivation, refutation, premises);
        Proof::new(problem, grounder.signature, derivation, answers::tuples(clausification, &used))
    })
}

/// Adds a ground refutation. For each of its premises in turn, `premises` has the step that it is
/// an instance of, and its literals in the order of that step.
fn append(
    derivation: &mut Derivation,
    refutation: Vec<Step>,
    premises: Vec<(usize, Vec<Literal>)>,
) {
    let mut premises = premises.into_iter();
    let mut positions = Vec::with_capacity(refutation.len());
    for mut step in refutation {
        step.parents.iter_mut().for_each(|parent| *parent = positions[*parent]);
        if let Inference::Input(_) = step.inference
            && let Some((general, literals)) = premises.next()
        {
            let statement = Statement::Clause(literals);
            if statement == derivation.steps[general].statement {
                positions.push(general);
                continue;
            }
            step = Step { statement, inference: Inference::Instantiate, parents: vec![general] };
        }
        positions.push(derivation.steps.len());
        derivation.steps.push(step);
    }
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

    fn ground(&mut self, literals: &[Literal], values: &[Term]) -> Vec<Literal> {
        let mut value = |variable: Variable| {
            values[variable.index as usize].substitute(&mut |unbound| self.constant(unbound.sort))
        };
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
            signature.add_symbol(Declaration { name, arguments, result, origin: Origin::Skolem })
        });
        Term::Application(*constant, Box::new([]))
    }
}
