//! Verifies a proof that was saved as text, by rebuilding its derivation for the kernel.

#[cfg(test)]
mod tests;

use fnv::FnvHashMap;

use super::{clausal, kernel, labels};
use crate::input::{GeneralTerm, InputError, ProofLine, canonical, read_proof};
use crate::logic::{
    Derivation, Formula, Inference, Literal, Problem, Role, Signature, Statement, Step, Symbol,
    Term, Transformation, Variable,
};
use crate::stack::with_room;

/// Why a saved proof is not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It is not well-typed TPTP.
    #[error(transparent)]
    Unreadable(#[from] InputError),
    /// It has no formulas.
    #[error("there is no proof to check")]
    Empty,
    /// A step does not hold, though all before it do.
    #[error("step {name} fails: {reason}")]
    BadStep {
        /// As the proof spells it.
        name: String,
        /// Why it was refused.
        reason: String,
    },
}

/// Checks that `proof`, the contents of a file called `name`, refutes the problem.
pub fn check_saved(problem: &Problem, name: &str, proof: &[u8]) -> Result<(), Rejection> {
    with_room(|| {
        let mut signature = problem.signature.clone();
        let lines = read_proof(name, proof, &mut signature)?;
        let last = lines.len().checked_sub(1).ok_or(Rejection::Empty)?;
        let reject = |index: usize, reason: &str| Rejection::BadStep {
            name: lines[index].name.replace(char::is_control, " "),
            reason: reason.into(),
        };

        let mut reader = Reader::new(problem, &signature, &lines);
        let mut derivation = Derivation::default();
        // A step that is malformed is not the first to fail until those before it are verified.
        let malformed = (0..=last).find_map(|index| {
            let step = reader.step(index).map(|step| derivation.steps.push(step));
            step.err().map(|reason| reject(index, reason))
        });
        let verified = match malformed {
            Some(_) => kernel::verify_steps(problem, &signature, &derivation),
            None => kernel::verify_refutation(problem, &signature, &derivation),
        };
        verified.map_err(|bad| reject(bad.index, bad.reason))?;
        malformed.map_or(Ok(()), Err)
    })
}

type Parsed<T> = Result<T, &'static str>;

struct Reader<'a> {
    problem: &'a Problem,
    lines: &'a [ProofLine],
    /// The lines read so far, by name.
    earlier: FnvHashMap<&'a str, usize>,
    /// The problem's formulas by name, which may repeat.
    inputs: FnvHashMap<&'a str, Vec<usize>>,
    /// The same by all that a leaf says of them, since very many may share a name.
    copies: FnvHashMap<(&'a str, Role, &'a Formula), usize>,
    /// The symbols that the proof has and the problem lacks.
    new_symbols: FnvHashMap<&'a str, Symbol>,
    variables: FnvHashMap<&'a str, u32>,
}

impl<'a> Reader<'a> {
    fn new(problem: &'a Problem, signature: &'a Signature, lines: &'a [ProofLine]) -> Self {
        let (mut inputs, mut copies) = (FnvHashMap::<_, Vec<_>>::default(), FnvHashMap::default());
        for (index, input) in problem.formulas.iter().enumerate() {
            inputs.entry(canonical(&input.name)).or_default().push(index);
            copies.entry((canonical(&input.name), input.role, &input.formula)).or_insert(index);
        }
        let new_symbols = signature.symbols().skip(problem.signature.symbols().len());
        let new_symbols = new_symbols.map(|symbol| (&*signature[symbol].name, symbol)).collect();
        Self {
            problem,
            lines,
            earlier: FnvHashMap::default(),
            inputs,
            copies,
            new_symbols,
            variables: FnvHashMap::default(),
        }
    }

    fn step(&mut self, index: usize) -> Parsed<Step> {
        let line = &self.lines[index];
        let (inference, parents) = self.source(line)?;
        if self.earlier.insert(canonical(&line.name), index).is_some() {
            return Err("an earlier step has the same name");
        }
        let role = match inference {
            Inference::Input(index) => self.problem.formulas[index].role,
            _ => labels::role(&inference),
        };
        if line.role != role {
            return Err("its role does not match its source");
        }
        let clause = || as_clause(&line.formula).ok_or("it is not a clause");
        let statement = match inference {
            Inference::Transform(Transformation::Clausify) => Statement::Clause(clause()?),
            Inference::Instantiate | Inference::Tautology | Inference::Resolve => {
                Statement::Clause(self.number_by_name(clause()?, line))
            }
            _ => Statement::Formula(line.formula.clone()),
        };
        Ok(Step { statement, inference, parents })
    }

    /// Resolution does not unify, so a name must mean the same variable in all its clauses.
    fn number_by_name(&mut self, mut clause: Vec<Literal>, line: &'a ProofLine) -> Vec<Literal> {
        let mut rename = |variable: Variable| {
            let (name, unused) = (&line.variables[variable.index as usize].0, self.variables.len());
            Term::Variable(Variable {
                index: *self.variables.entry(name).or_insert(unused as u32),
                ..variable
            })
        };
        clause.iter_mut().for_each(|literal| literal.atom = literal.atom.substitute(&mut rename));
        clause
    }

    fn source(&self, line: &ProofLine) -> Parsed<(Inference, Vec<usize>)> {
        use GeneralTerm::List;
        let leaf = match line.source.as_ref().and_then(application) {
            Some(("file", [_, name])) => self.input(line, word(name)?)?,
            Some(("introduced", [kind, List(details), List(parents)])) if parents.is_empty() => {
                match (word(kind)?, &details[..]) {
                    ("tautology", []) => Inference::Tautology,
                    ("tautology", [theory])
                        if matches!(word(theory)?, "distinct_objects" | "datatypes") =>
                    {
                        Inference::Axiom
                    }
                    ("definition", [new]) => Inference::Define(self.declared("definition", new)?),
                    _ => return Err(UNKNOWN_SOURCE),
                }
            }
            Some(("inference", [rule, List(details), List(parents)])) => {
                let parents = parents.iter().map(|parent| {
                    let index = self.earlier.get(word(parent)?).copied();
                    index.ok_or("one of its parents is not the name of an earlier step")
                });
                let parents = parents.collect::<Parsed<Vec<_>>>()?;
                return Ok((self.inference(word(rule)?, details, &parents)?, parents));
            }
            _ => return Err(UNKNOWN_SOURCE),
        };
        Ok((leaf, Vec::new()))
    }

    /// The formula that a leaf claims to be. The kernel compares the two.
    fn input(&self, line: &ProofLine, name: &str) -> Parsed<Inference> {
        let Problem { formulas, signature, .. } = self.problem;
        let index = self.copies.get(&(name, line.role, &line.formula)).copied().or_else(|| {
            self.inputs.get(name)?.iter().copied().min_by_key(|&at| {
                let is_same =
                    clausal::is_expansion(&formulas[at].formula, &line.formula, signature);
                (!is_same, formulas[at].role != line.role)
            })
        });
        index.map(Inference::Input).ok_or("the problem has no formula of that name")
    }

    fn inference(
        &self,
        rule: &str,
        details: &[GeneralTerm],
        parents: &[usize],
    ) -> Parsed<Inference> {
        let (inference, status) = match (rule, details, parents) {
            ("skolemize", [status, new, binding], &[parent]) => {
                let symbol = self.declared("skolem", new)?;
                (self.skolemization(symbol, binding, &self.lines[parent])?, status)
            }
            (_, [status], _) => (labels::plain_inference(rule).ok_or(UNKNOWN_SOURCE)?, status),
            _ => return Err(UNKNOWN_SOURCE),
        };
        match application(status) {
            Some(("status", [status])) if word(status)? == labels::status(&inference) => {
                Ok(inference)
            }
            _ => Err("its status does not match its rule"),
        }
    }

    /// Reads `skolemize(Y,symbol(X..))`.
    fn skolemization(
        &self,
        symbol: Symbol,
        binding: &GeneralTerm,
        parent: &ProofLine,
    ) -> Parsed<Inference> {
        let Some(("skolemize", [replaced, term])) = application(binding) else {
            return Err(UNKNOWN_SOURCE);
        };
        let (_, arguments) = application(term)
            .filter(|(head, _)| self.new_symbols.get(head) == Some(&symbol))
            .ok_or("its Skolem term does not start with the symbol that it introduces")?;
        let bound: FnvHashMap<_, _> = parent.variables.iter().map(|(n, v)| (n, *v)).collect();
        let variable = |term: &GeneralTerm| match term {
            GeneralTerm::Variable(name) if bound.contains_key(name) => Ok(bound[name]),
            _ => Err("its Skolem term is not written in the variables of its parent"),
        };
        let arguments = arguments.iter().map(|argument| variable(argument).map(Term::Variable));
        let term = Term::Application(symbol, arguments.collect::<Parsed<_>>()?);
        Ok(Inference::Skolemize(variable(replaced)?, term))
    }

    /// Reads `new_symbols(kind,[symbol])`.
    fn declared(&self, kind: &str, term: &GeneralTerm) -> Parsed<Symbol> {
        if let Some(("new_symbols", [stated, GeneralTerm::List(symbols)])) = application(term)
            && let [symbol] = &symbols[..]
            && word(stated)? == kind
        {
            let symbol = self.new_symbols.get(word(symbol)?).copied();
            return symbol.ok_or("the symbol that it introduces is not new, or is not used");
        }
        Err(UNKNOWN_SOURCE)
    }
}

const UNKNOWN_SOURCE: &str = "its source is missing, or is not one that lazycop writes";

fn application(term: &GeneralTerm) -> Option<(&str, &[GeneralTerm])> {
    match term {
        GeneralTerm::Application(head, arguments) => Some((head, arguments)),
        _ => None,
    }
}

fn word(term: &GeneralTerm) -> Parsed<&str> {
    match application(term) {
        Some((word, [])) => Ok(word),
        _ => Err(UNKNOWN_SOURCE),
    }
}

fn as_clause(formula: &Formula) -> Option<Vec<Literal>> {
    match formula {
        Formula::ForAll(_, body) => as_clause(body),
        Formula::Constant(false) => Some(Vec::new()),
        Formula::Or(operands) => operands.iter().map(as_literal).collect(),
        _ => Some(vec![as_literal(formula)?]),
    }
}

fn as_literal(formula: &Formula) -> Option<Literal> {
    match formula {
        Formula::Atom(atom) => Some(Literal { positive: true, atom: atom.clone() }),
        Formula::Not(operand) => {
            as_literal(operand).map(|l| Literal { positive: !l.positive, ..l })
        }
        _ => None,
    }
}
