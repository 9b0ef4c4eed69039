//! Formulas to clauses.
//!
//! Each formula goes through [`naming`], [`nnf`], [`miniscope`], [`skolemize`] and [`matrix`], and
//! leaves no record but where its clauses and symbols begin. A proof needs few of the formulas, so
//! [`Clausification::derive`] converts those again and writes down the steps.

mod derive;
mod distinct;
mod matrix;
mod miniscope;
mod naming;
mod nnf;
#[cfg(test)]
pub mod random;
mod render;
mod skolemize;
mod symbols;
#[cfg(test)]
mod tests;
mod theory;

use std::borrow::Cow;
use std::ops::Range;

use fnv::FnvHashMap;

use crate::logic::{
    Cancel, Cancelled, Clause, ClauseSet, Declaration, Formula, Meaning, Origin, Problem, Role,
    Symbol, Term, Variable,
};
pub use distinct::members as distinct_members;
use matrix::Matrix;
use nnf::Nnf;
use symbols::{Declare, NewSymbols};
use theory::Axiom;
pub use theory::FEW;

/// Bounds a problem's size times a raised threshold, since a threshold may copy each atom so often.
const MAX_EXPANDED_SIZE: u64 = 1 << 22;

/// The choices that shape a clause form. None of them affects satisfiability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClauseForm {
    /// A subformula of a premise is named where distribution would multiply out to more than this
    /// many clauses, or copy the average atom more often than this. 1 names wherever it can.
    pub premise_threshold: u64,
    /// The same for the goal.
    pub goal_threshold: u64,
    /// Whether to move quantifiers inwards, which gives Skolem functions fewer arguments.
    pub miniscope: bool,
}

impl Default for ClauseForm {
    fn default() -> Self {
        Self { premise_threshold: 32, goal_threshold: 32, miniscope: true }
    }
}

/// A problem's clauses, and the means to trace them back to it.
#[derive(Clone, Debug)]
pub struct Clausification {
    pub clause_set: ClauseSet,
    form: ClauseForm,
    /// What the language implies. These count as further premises, after the problem's formulas.
    axioms: Vec<Axiom>,
    /// For each clause, the symbol that it defines or whose law it is, if any.
    pub subjects: Vec<Option<Symbol>>,
    /// In the order of their clauses.
    units: Vec<Unit>,
    /// For each clause of a question, the answer variables in it: each one's position in the
    /// answer, and its name in the clause.
    answer_variables: FnvHashMap<usize, Vec<(usize, Variable)>>,
    answer_length: usize,
}

/// What is converted in one go: a premise, or all the conjectures together.
#[derive(Clone, Copy, Debug)]
struct Unit {
    /// The index of the premise, or of the first conjecture.
    input: usize,
    first_clause: usize,
    first_symbol: Symbol,
}

/// Clauses come in the order of their formulas, with all conjectures at the place of the first.
pub fn clausify(
    problem: &Problem,
    form: ClauseForm,
    cancel: &Cancel,
) -> Result<Clausification, Cancelled> {
    let (form, mut symbols) = (form.affordable(problem), Declare::new(problem.signature.clone()));
    let (mut clauses, mut subjects) = (Vec::new(), Vec::new());
    let mut units = Vec::with_capacity(problem.formulas.len());
    let (mut answer_variables, mut answer_length) = (FnvHashMap::default(), 0);
    let first_conjecture = conjectures(problem).next();
    let is_exact = needs_exact_names(problem);
    let axioms = theory::axioms(problem);
    for input in 0..problem.formulas.len() + axioms.len() {
        if is_conjecture(problem, input) && Some(input) != first_conjecture {
            continue;
        }
        cancel.check()?;
        units.push(Unit { input, first_clause: clauses.len(), first_symbol: symbols.upcoming() });
        let Assumption { formula, from_goal, asked } = Assumption::new(problem, &axioms, input);
        let formula = distinct::expand(&formula, &problem.signature).map_or(formula, Cow::Owned);
        answer_length += asked.len();
        let named = naming::name(&formula, form.threshold(from_goal), is_exact, &mut symbols);
        let own = input.checked_sub(problem.formulas.len()).and_then(|it| axioms[it].subject);
        for (part, mut nnf) in named.parts().enumerate() {
            let subject = part.checked_sub(1).map_or(own, |it| Some(named.definitions[it].symbol));
            for clause in form.matrix(&mut nnf, &mut symbols).clauses() {
                cancel.check()?;
                if part == 0 && !asked.is_empty() {
                    let found =
                        clause.renaming().filter_map(|(old, new)| Some((*asked.get(&old)?, new)));
                    answer_variables.insert(clauses.len(), found.collect());
                }
                clauses.push(Clause { literals: clause.into_search_order(), from_goal });
                subjects.push(subject);
            }
        }
    }
    let clause_set = ClauseSet { signature: symbols.into_signature(), clauses };
    Ok(Clausification {
        clause_set,
        form,
        axioms,
        subjects,
        units,
        answer_variables,
        answer_length,
    })
}

impl Clausification {
    /// The clauses of each premise, and of all the conjectures together.
    pub fn clauses_by_formula(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = self.units.iter().map(|unit| unit.first_clause);
        let ends = starts.clone().skip(1).chain([self.clause_set.clauses.len()]);
        starts.zip(ends).map(|(start, end)| start..end)
    }

    /// For each of those, the index of the premise or of the first conjecture. Implicit axioms
    /// count on from the last formula.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.units.iter().map(|unit| unit.input)
    }

    pub fn asks_question(&self) -> bool {
        !self.answer_variables.is_empty()
    }

    /// For a clause of a negated question: what each of the outer existential variables became,
    /// or `None` for one that the clause does not constrain. Each instance of such a clause in a
    /// refutation gives one alternative of the answer. Clauses that only define a name give none.
    pub fn answer_variables(&self, clause: usize) -> Option<Vec<Option<Variable>>> {
        let found = self.answer_variables.get(&clause)?;
        let mut variables = vec![None; self.answer_length];
        found.iter().for_each(|&(position, variable)| variables[position] = Some(variable));
        Some(variables)
    }
}

impl ClauseForm {
    /// Lowers thresholds above the default that could multiply a large problem out of memory.
    fn affordable(self, problem: &Problem) -> Self {
        fn size(formula: &Formula) -> u64 {
            1 + formula.operands().iter().map(size).sum::<u64>()
        }
        let size: u64 = problem.formulas.iter().map(|input| size(&input.formula)).sum();
        let highest = (MAX_EXPANDED_SIZE / size.max(1)).max(Self::default().premise_threshold);
        let [premise_threshold, goal_threshold] =
            [self.premise_threshold, self.goal_threshold].map(|it| it.min(highest));
        Self { premise_threshold, goal_threshold, ..self }
    }

    fn threshold(self, from_goal: bool) -> u64 {
        if from_goal { self.goal_threshold } else { self.premise_threshold }
    }

    /// Leaves `nnf` miniscoped, with a witness for each existential variable.
    fn matrix<'a>(self, nnf: &mut Nnf<'a>, symbols: &mut impl NewSymbols) -> Matrix<'a> {
        if self.miniscope {
            miniscope::miniscope(nnf);
        }
        let mut matrix = skolemize::skolemize(nnf, symbols);
        matrix.shape.put_fewest_paths_first();
        matrix
    }
}

/// What a refutation may assume on account of one [`Unit`].
struct Assumption<'a> {
    /// Its binders have distinct variables.
    formula: Cow<'a, Formula>,
    from_goal: bool,
    /// The outer existential variables of the questions, each with its position in the answer.
    asked: FnvHashMap<Variable, usize>,
}

impl<'a> Assumption<'a> {
    fn new(problem: &'a Problem, axioms: &'a [Axiom], input: usize) -> Self {
        if !is_conjecture(problem, input) {
            let (formula, from_goal) = match problem.formulas.get(input) {
                Some(stated) => (&stated.formula, stated.role == Role::NegatedConjecture),
                None => (&axioms[input - problem.formulas.len()].formula, false),
            };
            return Self { formula: Cow::Borrowed(formula), from_goal, asked: <_>::default() };
        }
        let (mut goals, mut asked, mut unused) = (Vec::new(), Vec::new(), 0);
        for conjecture in conjectures(problem).map(|index| &problem.formulas[index]) {
            let mut goal = conjecture.formula.clone();
            shift_variables(&mut goal, unused, &mut unused);
            let mut rest = &goal;
            while let (Role::Question, Formula::Exists(variables, body)) = (conjecture.role, rest) {
                asked.extend_from_slice(variables);
                rest = body;
            }
            goals.push(goal);
        }
        let asked = asked.into_iter().zip(0..).collect();
        let goal = if goals.len() == 1 { goals.remove(0) } else { Formula::And(goals) };
        Self { formula: Cow::Owned(Formula::Not(Box::new(goal))), from_goal: true, asked }
    }
}

/// Instances in pure arithmetic come from counterexamples, which need a name to be false only if
/// its formula is.
fn needs_exact_names(problem: &Problem) -> bool {
    fn has_quantifier(formula: &Formula) -> bool {
        matches!(formula, Formula::ForAll(..) | Formula::Exists(..))
            || formula.operands().iter().any(has_quantifier)
    }
    let signature = &problem.signature;
    let is_function = |it: &&Declaration| {
        it.meaning == Meaning::Free && it.origin == Origin::Input && !it.arguments.is_empty()
    };
    signature.has_arithmetic()
        && signature.symbols().map(|it| &signature[it]).find(is_function).is_none()
        && (problem.abbreviations.iter().any(|it| !it.parameters.is_empty())
            || problem.formulas.iter().any(|it| has_quantifier(&it.formula)))
}

fn conjectures(problem: &Problem) -> impl Iterator<Item = usize> {
    (0..problem.formulas.len()).filter(|&index| is_conjecture(problem, index))
}

fn is_conjecture(problem: &Problem, input: usize) -> bool {
    problem.formulas.get(input).is_some_and(|stated| stated.role.is_to_be_proved())
}

/// Adds `offset` to every variable, and raises `unused` above them all.
fn shift_variables(formula: &mut Formula, offset: u32, unused: &mut u32) {
    let shift = |variable: Variable| Variable { index: variable.index + offset, ..variable };
    match formula {
        Formula::Atom(atom) => *atom = atom.substitute(&mut |old| Term::Variable(shift(old))),
        Formula::ForAll(variables, _) | Formula::Exists(variables, _) => {
            for variable in variables {
                *variable = shift(*variable);
                *unused = (*unused).max(variable.index + 1);
            }
        }
        _ => {}
    }
    formula.operands_mut().iter_mut().for_each(|operand| shift_variables(operand, offset, unused));
}
