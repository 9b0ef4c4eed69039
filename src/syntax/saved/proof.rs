//! Rebuilds the derivation of a proof that was saved as text. Nothing here says that a step holds.

use fnv::FnvHashMap;

use super::encoding::introduces_abbreviation;
use crate::logic::{
    Atom, Derivation, Formula, Inference, Literal, Number, Numbers, Operator, Problem, Role,
    Signature, Sort, Statement, Step, Substitution, Symbol, Term, Transformation, Variable,
};
use crate::syntax::labels;
use crate::syntax::read::{GeneralTerm, ProofLine, canonical};

pub const UNKNOWN_SOURCE: &str = "its source is missing, or is not one that lazycop writes";

pub struct SavedProof {
    /// It ends before the first line that is malformed.
    pub derivation: Derivation,
    /// Of every line, as the proof spells them.
    pub names: Vec<String>,
    /// What is wrong with the line after the last step, if there is one.
    pub fault: Option<&'static str>,
}

pub fn read(
    problem: &Problem,
    mut signature: Signature,
    lines: Vec<ProofLine>,
    may_state: &dyn Fn(&Formula, &Formula) -> bool,
) -> SavedProof {
    lines
        .iter()
        .filter_map(|line| line.source.as_ref())
        .for_each(|it| declare_arithmetic(it, false, &mut signature));
    let (mut reader, mut steps) = (Reader::new(problem, &signature, &lines, may_state), Vec::new());
    let fault = (0..lines.len()).find_map(|at| reader.step(at).map(|it| steps.push(it)).err());
    let names = lines.into_iter().map(|line| line.name).collect();
    SavedProof { derivation: Derivation { signature, steps }, names, fault }
}

pub type Parsed<T> = Result<T, &'static str>;

/// The variables of one line, by name and sort. Its bindings may add more.
type Scope<'a> = FnvHashMap<(&'a str, Sort), Variable>;

struct Reader<'a> {
    problem: &'a Problem,
    signature: &'a Signature,
    lines: &'a [ProofLine],
    may_state: &'a dyn Fn(&Formula, &Formula) -> bool,
    /// The lines read so far, by name.
    earlier: FnvHashMap<&'a str, usize>,
    /// The problem's formulas by name, which may repeat.
    inputs: FnvHashMap<&'a str, Vec<usize>>,
    /// The same by all that a leaf says of them, since very many may share a name.
    copies: FnvHashMap<(&'a str, Role, &'a Formula), usize>,
    /// The symbols that the proof has and the problem lacks.
    new_symbols: FnvHashMap<&'a str, Symbol>,
    /// By name and arity.
    functions: FnvHashMap<(&'a str, usize), Symbol>,
}

impl<'a> Reader<'a> {
    fn new(
        problem: &'a Problem,
        signature: &'a Signature,
        lines: &'a [ProofLine],
        may_state: &'a dyn Fn(&Formula, &Formula) -> bool,
    ) -> Self {
        let (mut inputs, mut copies) = (FnvHashMap::<_, Vec<_>>::default(), FnvHashMap::default());
        for (index, input) in problem.formulas.iter().enumerate() {
            let (name, role) = (canonical(&input.name), labels::leaf_role(input.role));
            inputs.entry(name).or_default().push(index);
            copies.entry((name, role, &input.formula)).or_insert(index);
        }
        let new_symbols = signature.symbols().skip(problem.signature.symbols().len());
        let new_symbols = new_symbols.map(|symbol| (&*signature[symbol].name, symbol)).collect();
        let functions = signature.symbols().filter(|&symbol| signature[symbol].result.is_some());
        let key = |it: Symbol| (&*signature[it].name, signature[it].arguments.len());
        let (functions, earlier) = (functions.map(|it| (key(it), it)).collect(), <_>::default());
        Self {
            problem,
            signature,
            lines,
            may_state,
            earlier,
            inputs,
            copies,
            new_symbols,
            functions,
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
            Inference::Axiom if line.role == Role::Premise("definition") => line.role,
            _ => labels::role(&inference),
        };
        if labels::leaf_role(line.role) != labels::leaf_role(role) {
            return Err("its role does not match its source");
        }
        let statement = match inference {
            Inference::Transform(Transformation::Clausify)
            | Inference::Chain(_)
            | Inference::Arithmetic(_) => {
                let literals = line.formula.as_clause().ok_or("it is not a clause")?.into_iter();
                let literal =
                    |(positive, atom): (_, &Atom)| Literal { positive, atom: atom.clone() };
                Statement::Clause(literals.map(literal).collect())
            }
            _ => Statement::Formula(line.formula.clone()),
        };
        Ok(Step { statement, inference, parents })
    }

    fn source(&self, line: &'a ProofLine) -> Parsed<(Inference, Vec<usize>)> {
        use GeneralTerm::List;
        let leaf = match line.source.as_ref().and_then(application) {
            Some(("file", [_, name])) => self.input(line, word(name)?)?,
            Some(("introduced", [kind, List(details), List(parents)])) if parents.is_empty() => {
                match (word(kind)?, &details[..]) {
                    ("tautology", []) => Inference::Chain(Vec::new()),
                    ("tautology", [theory]) => match application(theory) {
                        Some(("distinct_objects" | "datatypes" | "arithmetic" | "arrays", [])) => {
                            Inference::Axiom
                        }
                        Some(("farkas", [List(weights)])) => {
                            let weight = |it| Number::parse(word(it)?).ok_or(UNKNOWN_SOURCE);
                            Inference::Arithmetic(
                                weights.iter().map(weight).collect::<Parsed<_>>()?,
                            )
                        }
                        _ => return Err(UNKNOWN_SOURCE),
                    },
                    ("definition", [new]) if introduces_abbreviation(new) => Inference::Axiom,
                    ("definition", [new]) => match self.declared("definition", new)?[..] {
                        [symbol] => Inference::Define(symbol),
                        _ => return Err(UNKNOWN_SOURCE),
                    },
                    _ => return Err(UNKNOWN_SOURCE),
                }
            }
            Some(("inference", [rule, List(details), List(parents)])) => {
                let parents =
                    parents.iter().map(|it| self.parent(it)).collect::<Parsed<Vec<_>>>()?;
                let inference = self.inference(line, word(rule)?, details, &parents)?;
                return Ok((inference, parents.iter().map(|parent| parent.0).collect()));
            }
            _ => return Err(UNKNOWN_SOURCE),
        };
        Ok((leaf, Vec::new()))
    }

    /// Reads `name` or `name:[binding..]`.
    fn parent(&self, parent: &'a GeneralTerm) -> Parsed<(usize, &'a [GeneralTerm])> {
        let (name, bindings) = match application(parent) {
            Some((":", [name, GeneralTerm::List(bindings)])) => (name, &bindings[..]),
            _ => (parent, &[][..]),
        };
        let index = self.earlier.get(word(name)?);
        Ok((*index.ok_or("one of its parents is not the name of an earlier step")?, bindings))
    }

    /// The formula that a leaf claims to be. The checker compares the two.
    fn input(&self, line: &ProofLine, name: &str) -> Parsed<Inference> {
        let (formulas, role) = (&self.problem.formulas, labels::leaf_role(line.role));
        let index = self.copies.get(&(name, role, &line.formula)).copied().or_else(|| {
            self.inputs.get(name)?.iter().copied().min_by_key(|&at| {
                let is_same = (self.may_state)(&formulas[at].formula, &line.formula);
                (!is_same, labels::leaf_role(formulas[at].role) != role)
            })
        });
        index.map(Inference::Input).ok_or("the problem has no formula of that name")
    }

    fn inference(
        &self,
        line: &'a ProofLine,
        rule: &str,
        details: &[GeneralTerm],
        parents: &[(usize, &'a [GeneralTerm])],
    ) -> Parsed<Inference> {
        let (status, details) = details.split_first().ok_or(UNKNOWN_SOURCE)?;
        let inference = match (rule, details, parents) {
            ("skolemize", [new, witnesses @ ..], &[(parent, _)]) => {
                let symbols = self.declared("skolem", new)?;
                Inference::Skolemize(self.witnesses(&symbols, witnesses, &self.lines[parent])?)
            }
            ("instantiate", [], &[(parent, _)]) => {
                Inference::Chain(vec![matcher(&self.lines[parent].formula, &line.formula)])
            }
            (_, [], _) if labels::CHAINS.contains(&rule) => {
                let variables = line.variables.iter().map(|(name, it)| ((&**name, it.sort), *it));
                let mut scope = variables.collect();
                let substitutions = parents.iter().map(|&(parent, bindings)| {
                    self.substitution(&self.lines[parent], bindings, line, &mut scope)
                });
                Inference::Chain(substitutions.collect::<Parsed<_>>()?)
            }
            (_, [], _) => labels::plain_inference(rule).ok_or(UNKNOWN_SOURCE)?,
            _ => return Err(UNKNOWN_SOURCE),
        };
        match application(status) {
            Some(("status", [it])) if word(it)? == labels::status(&inference) => Ok(inference),
            _ => Err("its status does not match its rule"),
        }
    }

    /// Reads `bind(X,$fot(t))` for some variables of `parent`. The others keep their names.
    fn substitution(
        &self,
        parent: &'a ProofLine,
        bindings: &'a [GeneralTerm],
        line: &ProofLine,
        scope: &mut Scope<'a>,
    ) -> Parsed<Substitution> {
        let binding = |binding| match application(binding) {
            Some(("bind", [GeneralTerm::Variable(name), value])) => match application(value) {
                Some(("$fot", [value])) => Ok((&**name, value)),
                _ => Err(UNKNOWN_SOURCE),
            },
            _ => Err(UNKNOWN_SOURCE),
        };
        let values: FnvHashMap<_, _> = bindings.iter().map(binding).collect::<Parsed<_>>()?;
        let first_unused = line.variables.len();
        let pairs = parent.variables.iter().map(|(name, variable)| {
            let value = match values.get(&**name) {
                Some(value) => self.term(value, variable.sort, first_unused, scope),
                None => named_variable(name, variable.sort, first_unused, scope),
            };
            (*variable, value)
        });
        Ok(pairs.collect())
    }

    fn term(&self, term: &'a GeneralTerm, sort: Sort, first: usize, scope: &mut Scope<'a>) -> Term {
        let (name, arguments) = match term {
            GeneralTerm::Variable(name) => return named_variable(name, sort, first, scope),
            _ => application(term).unwrap_or_default(),
        };
        // Any value will do for a function that no formula has.
        let Some(head) = self.function(name, arguments, sort, scope) else {
            return named_variable(name, sort, first, scope);
        };
        let pairs = arguments.iter().zip(&self.signature[head].arguments);
        Term::Application(
            head,
            pairs.map(|(it, &sort)| self.term(it, sort, first, scope)).collect(),
        )
    }

    /// An operator is known by its operands' sort, which is `result` unless they show another.
    fn function(
        &self,
        name: &str,
        arguments: &[GeneralTerm],
        result: Sort,
        scope: &Scope,
    ) -> Option<Symbol> {
        let Some(operator) = Operator::named(name).filter(|it| it.arity() == arguments.len())
        else {
            let numeral =
                || self.signature.find_numeral(Numbers::of_literal(name), Number::parse(name)?);
            return self.functions.get(&(name, arguments.len())).copied().or_else(numeral);
        };
        let is_converted = matches!(operator, Operator::Convert(_) | Operator::Quotient);
        let shown =
            arguments.iter().filter(|_| is_converted).find_map(|it| self.sort(it, result, scope));
        self.signature.find_operator(operator, self.signature.numbers(shown.unwrap_or(result))?)
    }

    fn sort(&self, term: &GeneralTerm, guess: Sort, scope: &Scope) -> Option<Sort> {
        match term {
            GeneralTerm::Variable(name) => {
                self.signature.sorts().find(|&it| scope.contains_key(&(name, it)))
            }
            GeneralTerm::Application(name, arguments) => match Operator::named(name) {
                Some(Operator::Convert(numbers)) => {
                    self.signature.sorts().find(|&it| self.signature.numbers(it) == Some(numbers))
                }
                Some(Operator::Quotient) | None => {
                    self.signature[self.function(name, arguments, guess, scope)?].result
                }
                Some(_) => arguments.iter().find_map(|it| self.sort(it, guess, scope)),
            },
            GeneralTerm::List(_) => None,
        }
    }

    /// Reads `skolemize(Y,symbol(X..))` for each of the symbols.
    fn witnesses(
        &self,
        symbols: &[Symbol],
        witnesses: &[GeneralTerm],
        parent: &ProofLine,
    ) -> Parsed<Substitution> {
        let bound: FnvHashMap<_, _> = parent.variables.iter().map(|(n, v)| (n, *v)).collect();
        let variable = |term: &GeneralTerm| match term {
            GeneralTerm::Variable(name) if bound.contains_key(name) => Ok(bound[name]),
            _ => Err("its Skolem term is not written in the variables of its parent"),
        };
        let witness = |(index, witness)| {
            let Some(("skolemize", [replaced, term])) = application(witness) else {
                return Err(UNKNOWN_SOURCE);
            };
            let (_, arguments) = application(term)
                .filter(|(head, _)| self.new_symbols.get(head) == Some(&symbols[index]))
                .ok_or("its Skolem term does not start with the symbol that it introduces")?;
            let arguments = arguments.iter().map(|argument| variable(argument).map(Term::Variable));
            let term = Term::Application(symbols[index], arguments.collect::<Parsed<_>>()?);
            Ok((variable(replaced)?, term))
        };
        if symbols.len() != witnesses.len() {
            return Err(UNKNOWN_SOURCE);
        }
        witnesses.iter().enumerate().map(witness).collect()
    }

    /// Reads `new_symbols(kind,[symbol..])`.
    fn declared(&self, kind: &str, term: &GeneralTerm) -> Parsed<Vec<Symbol>> {
        match application(term) {
            Some(("new_symbols", [stated, GeneralTerm::List(names)])) if word(stated)? == kind => {
                let unknown = "the symbol that it introduces is not new, or is not used";
                let symbol = |name| self.new_symbols.get(word(name)?).copied().ok_or(unknown);
                names.iter().map(symbol).collect()
            }
            _ => Err(UNKNOWN_SOURCE),
        }
    }
}

/// Adds the numerals and operators of bindings, which need occur in no formula.
fn declare_arithmetic(term: &GeneralTerm, is_value: bool, signature: &mut Signature) {
    let (name, arguments) = match term {
        GeneralTerm::List(items) => ("", &items[..]),
        _ => application(term).unwrap_or_default(),
    };
    if is_value && signature.has_arithmetic() {
        Number::parse(name)
            .into_iter()
            .for_each(|it| _ = signature.numeral(Numbers::of_literal(name), it));
        for numbers in Vec::from_iter(signature.sorts().filter_map(|it| signature.numbers(it))) {
            Operator::named(name).into_iter().for_each(|it| _ = signature.operator(it, numbers));
        }
    }
    arguments.iter().for_each(|it| declare_arithmetic(it, is_value || name == "$fot", signature));
}

/// A variable that the line lacks gets an index of its own, from `first` up.
fn named_variable<'a>(name: &'a str, sort: Sort, first: usize, scope: &mut Scope<'a>) -> Term {
    let index = (first + scope.len()) as u32;
    Term::Variable(*scope.entry((name, sort)).or_insert(Variable { index, sort }))
}

/// For each variable of `general`, a term at its place in `instance`.
fn matcher(general: &Formula, instance: &Formula) -> Substitution {
    let [general, instance] = [general, instance].map(|it| it.as_clause().unwrap_or_default());
    let atoms = general.iter().zip(&instance);
    let mut pending = Vec::from_iter(atoms.map(|(s, t)| (s.1.arguments(), t.1.arguments())));
    let mut values = FnvHashMap::default();
    while let Some((patterns, terms)) = pending.pop() {
        for pair in patterns.iter().zip(terms) {
            match pair {
                (Term::Variable(variable), term) => _ = values.insert(*variable, term),
                (Term::Application(_, s), Term::Application(_, t)) => pending.push((s, t)),
                _ => {}
            }
        }
    }
    values.into_iter().map(|(variable, term)| (variable, term.clone())).collect()
}

pub fn application(term: &GeneralTerm) -> Option<(&str, &[GeneralTerm])> {
    match term {
        GeneralTerm::Application(head, arguments) => Some((head, arguments)),
        _ => None,
    }
}

pub fn word(term: &GeneralTerm) -> Parsed<&str> {
    match application(term) {
        Some((word, [])) => Ok(word),
        _ => Err(UNKNOWN_SOURCE),
    }
}
