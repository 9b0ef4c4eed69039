//! Reads the formulas of a saved proof or model of a higher-order problem.
//!
//! From its first encoding on, a proof is first-order in all but spelling, and is read so.

use rustc_hash::FxHashMap;

use super::{Lowered, Lowering, Names};
use crate::logic::lambda::{Bank, Constant, Problem, Term, Type};
use crate::logic::{Meaning, Number, Role, Signature, Sort, Status};
use crate::syntax::labels::ENCODE;
use crate::syntax::print::type_text;
use crate::syntax::read::parser::{CONNECTIVES, Dialect, Parser};
use crate::syntax::read::problem::check_size;
use crate::syntax::read::proof::{GeneralTerm, MAX_PROOF_NESTING, ProofLine, no_includes};
use crate::syntax::read::statement::{Annotated, Statement};
use crate::syntax::read::symbols::Symbols;
use crate::syntax::read::text::{Text, canonical};
use crate::syntax::read::tree::Kind;

pub struct HigherProof {
    /// The problem's, extended.
    pub bank: Bank,
    pub lines: Vec<HigherLine>,
    /// The first-order lines that state encodings, and their signature.
    pub encodings: (Vec<ProofLine>, Signature),
    /// The lines after those, and a signature that extends that one.
    pub refutation: (Vec<ProofLine>, Signature),
    /// By sort.
    pub types: Vec<Type>,
    /// By name.
    pub constants: FxHashMap<std::sync::Arc<str>, Constant>,
}

pub struct HigherLine {
    pub name: String,
    pub role: Role,
    pub formula: Term,
    pub source: Option<GeneralTerm>,
    /// The formula of the problem that it names, if it is a leaf.
    pub input: Option<usize>,
    /// The types in the bindings of its first parent.
    pub types: Vec<Type>,
}

struct Reader<'a> {
    text: &'a Text<'a>,
    problem: &'a Problem,
    /// The problem's formulas by name, which may repeat.
    inputs: FxHashMap<&'a str, Vec<usize>>,
    names: Names,
    symbols: Symbols,
    sorts: FxHashMap<Type, Sort>,
}

pub fn read_higher_proof(problem: &Problem, name: &str, bytes: &[u8]) -> Lowered<HigherProof> {
    check_size(name, bytes)?;
    let text = &Text::new(name, bytes);
    let (mut reader, mut parser) =
        (Reader::new(text, problem), Parser::new(text, MAX_PROOF_NESTING));
    let (mut lines, mut encodings, mut refutation, mut encoded) = (vec![], vec![], vec![], None);
    while let Some(statement) = parser.statement()? {
        match statement {
            Statement::Include { file, .. } => return Err(no_includes(text, file)),
            Statement::Declaration(line) => reader.lowering(line.dialect).declare(&line)?,
            Statement::Formula(line) if is_encoding(&line) && encoded.is_none() => {
                encodings.push(reader.first_order_line(&line)?);
            }
            Statement::Formula(line) if encodings.is_empty() => lines.push(reader.line(&line)?),
            Statement::Formula(line) => {
                encoded.get_or_insert_with(|| reader.completed_signature());
                refutation.push(reader.first_order_line(&line)?);
            }
        }
    }
    let encodings = (encodings, encoded.unwrap_or_else(|| reader.completed_signature()));
    let Reader { names: Names { bank, constants, .. }, symbols, sorts, .. } = reader;
    let mut types = vec![Type::INDIVIDUAL; symbols.signature.sorts().len()];
    sorts.into_iter().for_each(|(ty, sort)| types[sort.index()] = ty);
    Ok(HigherProof {
        bank,
        lines,
        encodings,
        refutation: (refutation, symbols.signature),
        types,
        constants,
    })
}

fn is_encoding(line: &Annotated) -> bool {
    let source = line.source.as_ref().filter(|it| it.token == "inference");
    source.and_then(|it| it.operands.first()).is_some_and(|rule| rule.token == ENCODE)
}

impl<'a> Reader<'a> {
    fn new(text: &'a Text, problem: &'a Problem) -> Self {
        let mut inputs = FxHashMap::<_, Vec<_>>::default();
        for (index, input) in problem.formulas.iter().enumerate() {
            inputs.entry(canonical(&input.name)).or_default().push(index);
        }
        let (names, symbols) =
            (Names::new(problem.bank.clone()), Symbols::new(Signature::default()));
        let sorts = [(Type::INDIVIDUAL, Sort::INDIVIDUAL)].into_iter().collect();
        Self { text, problem, inputs, names, symbols, sorts }
    }

    fn lowering(&mut self, dialect: Dialect) -> Lowering<'a, '_> {
        Lowering::new(self.text, dialect, &mut self.names)
    }

    fn line(&mut self, line: &Annotated<'a>) -> Lowered<HigherLine> {
        let role = if line.role == "interpretation" {
            Role::Interpretation
        } else {
            line.role(self.text)?
        };
        let source = line.source.as_ref().map(|it| (it.token, &it.operands[..]));
        let (mut candidates, mut types) = (Vec::new(), Vec::new());
        if let Some(("file", [_, name])) = source {
            candidates = self.inputs.get(canonical(name.token)).cloned().unwrap_or_default();
        } else if let Some(("inference", [_, _, parents])) = source
            && let Some([_, bindings]) = parents.operands.first().and_then(|it| it.infix(":"))
        {
            for value in
                bindings.operands.iter().filter_map(|it| it.operands.get(1)?.operands.first())
            {
                types.push(self.lowering(Dialect::Thf).ty(value)?);
            }
        }
        // A leaf must get the same types for its existential type variables as the problem did.
        let (problem, mut input) = (self.problem, candidates.first().copied());
        let mut sentence = |witnesses: &[Type]| {
            let mut lowering =
                Lowering { witnesses: witnesses.into(), ..self.lowering(line.dialect) };
            lowering.sentence(&line.body, !role.is_to_be_proved())
        };
        let (mut formula, mut witnesses) = (sentence(&[])?, &[][..]);
        for index in candidates {
            if problem.formulas[index].witnesses != witnesses {
                witnesses = &problem.formulas[index].witnesses;
                formula = sentence(witnesses)?;
            }
            if formula == problem.formulas[index].formula {
                input = Some(index);
                if problem.formulas[index].role == role {
                    break;
                }
            }
        }
        let source = line.source.as_ref().map(GeneralTerm::new);
        Ok(HigherLine { name: line.name.into(), role, formula, source, input, types })
    }

    /// Each constant gets a symbol for the arguments that it has here.
    fn first_order_line(&mut self, line: &Annotated<'a>) -> Lowered<ProofLine> {
        self.lowering(line.dialect).sentence(&line.body, true)?;
        let mut pending = vec![(&line.body, true)];
        while let Some((node, is_formula)) = pending.pop() {
            let node = node.unbracketed();
            let (head, arguments) = node.spine();
            if head.kind == Kind::Word {
                self.symbol(head.token, arguments.len(), is_formula)?;
                pending.extend(arguments.iter().map(|it| (it, false)));
            } else if let (Kind::Variable, [stated]) = (node.kind, &node.operands[..]) {
                let ty = self.lowering(line.dialect).ty(stated)?;
                let sort = self.sort(ty);
                self.symbols.alias(canonical(stated.token), sort);
            } else {
                let has_formulas = node.kind != Kind::Infix || CONNECTIVES.contains(&node.token);
                pending.extend(node.operands.iter().map(|it| (it, has_formulas)));
            }
        }
        ProofLine::new(self.text, line, &mut self.symbols)
    }

    fn symbol(&mut self, token: &str, arity: usize, is_predicate: bool) -> Lowered<()> {
        let name = canonical(token);
        let constant = self.names.constants.get(name).map(|&it| &self.names.bank[it]);
        let Some(declaration) = constant.filter(|it| it.meaning == Meaning::Free) else {
            return Ok(());
        };
        let (mut ty, is_monomorphic, mut arguments) =
            (declaration.ty, declaration.parameters == 0, Vec::new());
        while let Some((domain, range)) =
            self.names.bank.types.as_function(ty).filter(|_| arguments.len() < arity)
        {
            arguments.push(self.sort(domain));
            ty = range;
        }
        let result = (!is_predicate).then(|| self.sort(ty));
        match is_monomorphic
            && arguments.len() == arity
            && self.symbols.declare(name, arguments, result).is_ok()
        {
            true => Ok(()),
            false => Err(self.text.error(Status::TypeError, token, "this step is not first-order")),
        }
    }

    fn sort(&mut self, ty: Type) -> Sort {
        *self.sorts.entry(ty).or_insert_with(|| match ty.numbers() {
            Some(numbers) => self.symbols.signature.number_sort(numbers),
            None => self.symbols.signature.add_sort(type_text(&self.names.bank, ty)),
        })
    }

    /// With all that the problem interprets, since a refutation may use its laws.
    fn completed_signature(&mut self) -> Signature {
        let (bank, symbols) = (&self.problem.bank, &mut self.symbols);
        for declaration in bank.declarations() {
            let (name, ty) = (&declaration.name, declaration.ty);
            match (declaration.meaning, bank.types.as_function(ty).map_or(ty, |it| it.0).numbers())
            {
                (Meaning::DistinctObject, _) => {
                    _ = symbols.declare(name, Vec::new(), Some(Sort::INDIVIDUAL))
                }
                (Meaning::Operator(operator), Some(numbers)) => {
                    _ = symbols.signature.operator(operator, numbers)
                }
                (Meaning::Numeral, Some(numbers)) => {
                    _ = Number::parse(name).map(|it| symbols.signature.numeral(numbers, it))
                }
                _ => {}
            }
        }
        symbols.signature.complete();
        symbols.signature.clone()
    }
}
