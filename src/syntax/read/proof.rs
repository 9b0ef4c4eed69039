//! Reads the formulas of a saved derivation or model.

use super::lower::lower;
use super::parser::Parser;
use super::problem::check_size;
use super::statement::{Annotated, Statement};
use super::symbols::Symbols;
use super::text::{Text, canonical};
use super::tree::{Kind, Node};
use super::{InputError, MAX_NESTING, types};
use crate::logic::Status;
use crate::logic::stack::{descend, with_room};
use crate::logic::{Formula, Role, Signature, Variable};

/// A proof brackets every subformula and instantiates terms, so it is deeper than its problem.
pub const MAX_PROOF_NESTING: usize = 3 * MAX_NESTING;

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
    /// `:`, and `$fot(t)` the head `$fot`, as has `$thf(t)`. Only terms survive within those.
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
    let text = Text::new(name, bytes);
    with_room(|| {
        let (mut symbols, mut lines) = (Symbols::new(signature.clone()), Vec::new());
        let mut parser = Parser::new(&text, MAX_PROOF_NESTING);
        while let Some(statement) = parser.statement()? {
            match statement {
                Statement::Include { file, .. } => return Err(no_includes(&text, file)),
                Statement::Declaration(line) | Statement::Formula(line)
                    if line.language == "thf" =>
                {
                    return Err(text.beyond_first_order(line.keyword));
                }
                Statement::Declaration(line) => {
                    _ = types::declare(&text, &line.body, &mut symbols)?
                }
                Statement::Formula(line) => lines.push(ProofLine::new(&text, &line, &mut symbols)?),
            }
        }
        *signature = symbols.signature;
        Ok(lines)
    })
}

pub fn no_includes(text: &Text, file: &str) -> InputError {
    text.error(Status::InputError, file, "a proof has no includes")
}

impl ProofLine {
    pub(super) fn new<'a>(
        text: &'a Text,
        line: &Annotated<'a>,
        symbols: &mut Symbols,
    ) -> Result<Self, InputError> {
        let role = match line.role {
            "interpretation" => Role::Interpretation,
            _ => line.role(text)?,
        };
        let (formula, names) = lower(text, line, symbols)?;
        let variables = names.iter().map(|&(name, bound)| (name.into(), bound)).collect();
        let source = line.source.as_ref().map(GeneralTerm::new);
        Ok(Self { name: line.name.into(), role, formula, variables, source })
    }
}

impl GeneralTerm {
    pub(super) fn new(node: &Node) -> Self {
        let all = |nodes: &[Node]| descend(|| nodes.iter().map(Self::new).collect());
        let node = node.unbracketed();
        match (node.kind, node.token) {
            (Kind::Variable, name) => Self::Variable(name.into()),
            (Kind::List, _) => Self::List(all(&node.operands)),
            (Kind::Word, "$thf") => Self::Application("$fot".into(), all(&node.operands)),
            (Kind::Infix, "@") => Self::Application(
                canonical(node.operands[0].token).into(),
                all(&node.operands[1..]),
            ),
            (_, head) => Self::Application(canonical(head).into(), all(&node.operands)),
        }
    }
}
