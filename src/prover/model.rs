//! From an engine's interpretation to a checked model.

use std::fmt::{self, Display};
use std::sync::{Arc, OnceLock};

use super::build::quoted;
use super::oracle::oracle;
use crate::check::{
    Evaluation, ModelFailure, VerifiedModel, VerifiedStructure, check_model, check_structure,
};
use crate::explain::Tables;
use crate::logic::{Cancel, Interpretation, Problem, lambda, stack};
use crate::portfolio::Refusal;
use crate::preprocess::{Faithfulness, Prepared};
use crate::syntax::{self, printable};
use crate::translate::Translation;

/// The oracle may take as many steps as the search has, and these.
const LEAST_ORACLE_STEPS: u64 = 50;
/// How many terms a higher-order candidate may have evaluated: these, and some for each step.
const LEAST_EVALUATION_WORK: u64 = 1 << 21;
const WORK_A_STEP: u64 = 1 << 10;

/// An interpretation in which the premises have been found true, and any conjecture false.
#[derive(Clone, Debug)]
pub struct Model {
    checked: Checked,
    /// How many symbols the problem has before its abbreviations.
    pub(super) source_symbols: usize,
    tables: OnceLock<Tables>,
}

#[derive(Clone, Debug)]
enum Checked {
    /// `goals` is the problem without its premises.
    FirstOrder {
        verified: VerifiedModel,
        goals: Box<Problem>,
        has_individuals: bool,
    },
    HigherOrder(Arc<lambda::Problem>, VerifiedStructure),
}

impl Model {
    /// `interpretation` is a model of the prepared clauses, which has taken `steps` to find.
    pub(super) fn new(
        problem: &Problem,
        prepared: &Prepared,
        mut interpretation: Interpretation,
        steps: u64,
        cancel: &Cancel,
    ) -> Result<Self, Refusal> {
        if !prepared.restore(&mut interpretation) {
            return Err(Refusal::Unfaithful);
        }
        let checked = match problem.higher.as_ref().zip(prepared.source.translation.as_ref()) {
            Some((higher, translation)) => {
                let work = LEAST_EVALUATION_WORK.saturating_add(steps.saturating_mul(WORK_A_STEP));
                let candidate = standard(higher, translation, &interpretation, work, cancel);
                check_structure(problem, candidate.ok_or(Refusal::Unfaithful)?, work, cancel)
                    .map(|verified| Checked::HigherOrder(higher.clone(), verified))
            }
            None => {
                let oracle = |it: &Problem| oracle(it, LEAST_ORACLE_STEPS + steps, cancel);
                check_model(problem, interpretation, &oracle, cancel).map(|verified| {
                    let (goals, has_individuals) =
                        (goals(problem).into(), problem.has_individuals());
                    Checked::FirstOrder { verified, goals, has_individuals }
                })
            }
        };
        let source_symbols = problem.signature.symbols().len() - problem.abbreviations.len();
        match checked {
            Ok(checked) => Ok(Self { checked, source_symbols, tables: OnceLock::new() }),
            Err(ModelFailure::Cancelled) => Err(Refusal::Cancelled),
            Err(failure) if prepared.faithfulness != Faithfulness::Exact => {
                log::debug!("a candidate model fails: {}", describe_failure(problem, &failure));
                Err(Refusal::Unfaithful)
            }
            Err(failure) => Err(Refusal::Flawed(describe_failure(problem, &failure))),
        }
    }

    /// The problem must be first-order.
    pub(crate) fn interpretation(&self) -> &Interpretation {
        match &self.checked {
            Checked::FirstOrder { verified, .. } => verified.interpretation(),
            Checked::HigherOrder(..) => unreachable!("only SMT-LIB asks for values"),
        }
    }

    /// The model in the TPTP's `interpretation` format, after any type declarations.
    pub fn tptp(&self) -> impl Display + '_ {
        fmt::from_fn(|out| match &self.checked {
            Checked::FirstOrder { verified, goals, has_individuals } => syntax::interpretation(
                verified.interpretation(),
                &goals.signature,
                *has_individuals,
            )
            .fmt(out),
            Checked::HigherOrder(problem, verified) => {
                syntax::structure(problem, verified.structure()).fmt(out)
            }
        })
    }

    /// The model as tables, with the values that falsify the conjectures.
    pub fn text(&self) -> impl Display + '_ {
        self.tables()
    }

    /// The names of a finite sort's elements. The sort of untyped input is `$i`.
    pub fn elements(&self, sort: &str) -> &[String] {
        self.tables().elements(sort).unwrap_or_default()
    }

    /// The value of one of the problem's symbols at these elements. A predicate's is `true` or `false`.
    pub fn value(&self, symbol: &str, arguments: &[impl ToString]) -> Option<&str> {
        let arguments = Vec::from_iter(arguments.iter().map(ToString::to_string));
        [symbol, &quoted(symbol)].into_iter().find_map(|it| self.tables().value(it, &arguments))
    }

    /// The names of those that are false in it.
    pub fn false_conjectures(&self) -> Vec<&str> {
        self.tables().counterexamples.iter().map(|it| &*it.conjecture).collect()
    }

    pub(crate) fn tables(&self) -> &Tables {
        let make = || match &self.checked {
            Checked::FirstOrder { verified, goals, has_individuals } => {
                Tables::of_interpretation(verified.interpretation(), goals, *has_individuals)
            }
            Checked::HigherOrder(problem, it) => Tables::of_structure(problem, it.structure()),
        };
        self.tables.get_or_init(|| stack::with_room(make))
    }
}

fn goals(problem: &Problem) -> Problem {
    let formulas =
        Vec::from_iter(problem.formulas.iter().filter(|it| it.role.is_to_be_proved()).cloned());
    let abbreviations =
        if formulas.is_empty() { Vec::new() } else { problem.abbreviations.clone() };
    Problem { signature: problem.signature.clone(), formulas, abbreviations, ..Problem::default() }
}

/// The structure that a model of a translation suggests. An unfolded constant gets the value of its
/// definition.
fn standard(
    problem: &lambda::Problem,
    translation: &Translation,
    model: &Interpretation,
    max_work: u64,
    cancel: &Cancel,
) -> Option<lambda::Structure> {
    let mut structure = translation.decode(problem, model)?;
    let (bank, definitions) = translation.definitions();
    let mut evaluation = Evaluation::new(bank, &structure, max_work, cancel);
    let definitions = definitions.iter().filter(|it| structure.values.contains_key(&it.0));
    let values = definitions.filter_map(|&(name, body)| Some((name, evaluation.value(body).ok()?)));
    structure.values.extend(Vec::from_iter(values));
    Some(structure)
}

pub(super) fn describe_failure(problem: &Problem, failure: &ModelFailure) -> String {
    let higher = problem.higher.iter().flat_map(|it| &it.formulas).map(|it| (&it.name, it.role));
    let inputs: Vec<_> =
        problem.formulas.iter().map(|it| (&it.name, it.role)).chain(higher).collect();
    let name = |index: usize| printable(inputs[index].0);
    match *failure {
        ModelFailure::Malformed(reason) => reason.into(),
        ModelFailure::FalsePremise(index) => format!("the formula {} is false in it", name(index)),
        ModelFailure::TrueConjectures => {
            let goals = (0..inputs.len()).filter(|&it| inputs[it].1.is_to_be_proved());
            match &goals.map(name).collect::<Vec<_>>()[..] {
                [only] => format!("the conjecture {only} is true in it"),
                _ => "every conjecture is true in it".into(),
            }
        }
        ModelFailure::Undecided => {
            "a quantifier over infinitely many values could not be decided in it".into()
        }
        ModelFailure::Cancelled => "its check was cancelled".into(),
    }
}
