//! Reads the formulas of a saved derivation or model.

use tptp::{fof, top};

use super::lower::lower;
use super::problem::check_size;
use super::statement::{Statement, Statements};
use super::symbols::Symbols;
use super::text::{Text, canonical};
use super::tree::{numeral, word};
use super::{InputError, MAX_NESTING, types};
use crate::logic::Status;
use crate::logic::{Formula, Role, Signature, Variable};

/// A proof brackets every subformula and instantiates terms, so it is deeper than its problem.
const MAX_PROOF_NESTING: usize = 3 * MAX_NESTING;

/// One annotated formula of a derivation.
#[derive(Clone, Debug)]
pub struct ProofLine {
    /// Spelled exactly as in the proof. Compare names by their [`canonical`] spelling.
    pub name: String,
    pub role: Role,
    /// Closed: a `cnf` line is quantified over its variables, in order of first occurrence.
    pub formula: Formula,
    /// Each variable with its name, by index. A name recurs if several quantifiers bind it.
    pub variables: Vec<(String, Variable)>,
    pub source: Option<GeneralTerm>,
}

/// An annotation, such as `inference(rule,[status(thm)],[a,b])`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GeneralTerm {
    /// A [`canonical`] word, a number or a distinct object, with any arguments. `a:b` has the head
    /// `:`, and `$fot(t)` the head `$fot`. Embedded formulas keep only their head, such as `$fof`.
    Application(String, Vec<GeneralTerm>),
    Variable(String),
    List(Vec<GeneralTerm>),
}

/// Reads the formulas of a derivation over a problem's signature. Declarations and new symbols
/// extend the signature, and yield no line.
pub fn read_proof(
    name: &str,
    bytes: &[u8],
    signature: &mut Signature,
) -> Result<Vec<ProofLine>, InputError> {
    check_size(name, bytes)?;
    let text = Text::new(name, bytes, MAX_PROOF_NESTING)?;
    text.with_room(|| {
        let mut symbols = Symbols::new(signature.clone());
        let mut lines = Vec::new();
        let mut statements = Statements::new(&text);
        while let Some(statement) = statements.read()? {
            match statement {
                Statement::Include { file, .. } => {
                    return Err(text.error(Status::InputError, file, "a proof has no includes"));
                }
                Statement::Declaration { typing, .. } => {
                    types::declare(&text, &typing, &mut symbols)?;
                }
                Statement::Formula(line) => {
                    let role = match line.role {
                        "interpretation" => Role::Interpretation,
                        _ => line.role(&text)?,
                    };
                    let (formula, names) = lower(&text, &line, &mut symbols)?;
                    lines.push(ProofLine {
                        name: line.name.into(),
                        role,
                        formula,
                        variables: names
                            .iter()
                            .map(|&(name, bound)| (name.into(), bound))
                            .collect(),
                        source: line.source.map(|source| general_term(&text, &source)),
                    });
                }
            }
        }
        *signature = symbols.signature;
        Ok(lines)
    })
}

fn general_term(text: &Text, term: &top::GeneralTerm) -> GeneralTerm {
    match term {
        top::GeneralTerm::Data(data) => general_data(text, data),
        top::GeneralTerm::Colon(left, right) => {
            let sides = vec![general_data(text, left), general_term(text, right)];
            GeneralTerm::Application(":".into(), sides)
        }
        top::GeneralTerm::List(list) => {
            let items = list.0.iter().flat_map(|items| &items.0);
            GeneralTerm::List(items.map(|item| general_term(text, item)).collect())
        }
    }
}

fn general_data(text: &Text, data: &top::GeneralData) -> GeneralTerm {
    match data {
        top::GeneralData::Atomic(atom) => application(text, word(atom), Vec::new()),
        top::GeneralData::Function(function) => {
            let arguments = function.terms.0.iter().map(|argument| general_term(text, argument));
            application(text, word(&function.word), arguments.collect())
        }
        top::GeneralData::Variable(variable) => GeneralTerm::Variable(variable.0.0.into()),
        top::GeneralData::Number(number) => application(text, numeral(number), Vec::new()),
        top::GeneralData::DistinctObject(object) => application(text, object.0, Vec::new()),
        top::GeneralData::Formula(data) => {
            let (head, arguments) = match &**data {
                top::FormulaData::Fot(term) => ("$fot", vec![embedded_term(text, term)]),
                top::FormulaData::Fof(_) => ("$fof", Vec::new()),
                top::FormulaData::Cnf(_) => ("$cnf", Vec::new()),
                top::FormulaData::Tfx(_) => ("$tff", Vec::new()),
            };
            GeneralTerm::Application(head.into(), arguments)
        }
    }
}

fn embedded_term(text: &Text, term: &fof::Term) -> GeneralTerm {
    use fof::{DefinedPlainTerm, DefinedTerm, FunctionTerm, PlainTerm, SystemTerm};
    use tptp::common::DefinedTerm::{Distinct, Number};

    let function = match term {
        fof::Term::Variable(variable) => return GeneralTerm::Variable(variable.0.0.into()),
        fof::Term::Function(function) => &**function,
    };
    let (head, arguments) = match function {
        FunctionTerm::Plain(PlainTerm::Constant(head)) => (word(&head.0.0), None),
        FunctionTerm::Plain(PlainTerm::Function(head, rest)) => (word(&head.0), Some(rest)),
        FunctionTerm::System(SystemTerm::Constant(head)) => (head.0.0.0.0.0, None),
        FunctionTerm::System(SystemTerm::Function(head, rest)) => (head.0.0.0.0, Some(rest)),
        FunctionTerm::Defined(DefinedTerm::Defined(Number(number))) => (numeral(number), None),
        FunctionTerm::Defined(DefinedTerm::Defined(Distinct(object))) => (object.0, None),
        FunctionTerm::Defined(DefinedTerm::Atomic(atomic)) => match &atomic.0 {
            DefinedPlainTerm::Constant(head) => (head.0.0.0.0.0, None),
            DefinedPlainTerm::Function(head, rest) => (head.0.0.0.0, Some(rest)),
        },
    };
    let arguments = arguments.iter().flat_map(|arguments| &arguments.0);
    application(text, head, arguments.map(|argument| embedded_term(text, argument)).collect())
}

fn application(text: &Text, head: &str, arguments: Vec<GeneralTerm>) -> GeneralTerm {
    GeneralTerm::Application(canonical(text.token(head)).into(), arguments)
}
