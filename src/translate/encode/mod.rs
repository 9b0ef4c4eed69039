//! Writes monomorphic lemmas in first-order logic.
//!
//! Each type becomes a sort. Whatever a first-order term cannot say, be it a λ-term, a partial
//! application or a formula, becomes a symbol that stands for a closed term and has [`laws`].

mod abstraction;
mod laws;
mod survey;
mod symbols;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

pub use abstraction::close;
pub use symbols::Dictionary;

use super::guesses::primitives;
use super::lemmas::{Kind, Lemma, is_unwieldy};
use super::{Arity, Choices, Lambdas};
use crate::logic::lambda::{self, Bank, Binder, Head, Type};
use crate::logic::stack::descend;
use crate::logic::{
    Atom, Cancel, Cancelled, Formula, InputFormula, Meaning, Origin, Problem, Role, Symbol, Term,
    Variable,
};
use abstraction::Abstraction;
use laws::Subject;
use survey::{Survey, repeated_shapes, shape};
use symbols::Symbols;

/// In an unwieldy lemma, each subterm of more symbols is named.
const MAX_UNNAMED_SIZE: u32 = 48;
const MAX_BRIDGES: usize = 200;

struct Encoder<'a> {
    bank: &'a mut Bank,
    choices: Choices,
    survey: Survey,
    /// The shapes of the quantified formulas that are named.
    repeated: FxHashSet<lambda::Term>,
    symbols: Symbols,
    formulas: Vec<InputFormula>,
    /// The symbols whose laws are yet to be stated.
    subjects: VecDeque<Subject>,
    /// The symbol and the arguments of each term that has been lifted, as a term or as a formula.
    lifted: FxHashMap<(lambda::Term, bool), (Symbol, Vec<lambda::Term>)>,
    /// The variables of the open binders, the innermost last.
    scope: Vec<Variable>,
    /// How many the present formula has had.
    variables: u32,
    names_large_terms: bool,
    /// Whether a positive equation between functions also says that they agree.
    states_agreement: bool,
}

pub fn encode(
    bank: &mut Bank,
    lemmas: &[Lemma],
    choices: Choices,
    cancel: &Cancel,
) -> Result<(Problem, Dictionary), Cancelled> {
    let (survey, symbols) = (Survey::new(bank, lemmas), Symbols::new(bank));
    let repeated = if choices.sharing { repeated_shapes(bank, lemmas) } else { <_>::default() };
    let (formulas, subjects, lifted, scope, variables, names_large_terms) = Default::default();
    let states_agreement = true;
    let mut encoder = Encoder {
        bank,
        choices,
        survey,
        repeated,
        symbols,
        formulas,
        subjects,
        lifted,
        scope,
        variables,
        names_large_terms,
        states_agreement,
    };
    for lemma in lemmas {
        cancel.check()?;
        encoder.names_large_terms = is_unwieldy(encoder.bank, lemma.formula);
        let formula = encoder.formula(lemma.formula, Some(true));
        let role = if lemma.kind <= Kind::Hypothesis {
            Role::NegatedConjecture
        } else {
            Role::Premise("axiom")
        };
        encoder.state(formula, role, Some(lemma.step));
    }
    encoder.names_large_terms = false;
    if choices.bridges {
        encoder.add_bridges();
    }
    encoder.state_laws(cancel)?;
    let Encoder { symbols: Symbols { mut signature, mut dictionary, .. }, formulas, .. } = encoder;
    signature.complete();
    dictionary.types.resize(signature.sorts().len(), Type::INDIVIDUAL);
    Ok((Problem { signature, formulas, ..Problem::default() }, dictionary))
}

impl Encoder<'_> {
    /// Closes the formula over the scope, and starts on the next.
    fn state(&mut self, formula: Formula, role: Role, step: Option<usize>) {
        let formula = Formula::for_all(std::mem::take(&mut self.scope), formula);
        self.formulas.push(InputFormula::unwritten(role, formula));
        self.symbols.dictionary.steps.push(step);
        self.variables = 0;
    }

    /// Adds variables to the scope.
    fn open(&mut self, types: &[Type]) -> Vec<Term> {
        let start = self.scope.len();
        for &ty in types {
            self.scope
                .push(Variable { index: self.variables, sort: self.symbols.sort(self.bank, ty) });
            self.variables += 1;
        }
        self.scope[start..].iter().copied().map(Term::Variable).collect()
    }

    /// `sign` is its polarity, if it has one.
    fn formula(&mut self, term: lambda::Term, sign: Option<bool>) -> Formula {
        let is_repeated = !self.repeated.is_empty()
            && shape(self.bank, term).is_some_and(|it| self.repeated.contains(&it));
        match is_repeated || self.names_large_terms && self.bank[term].size > MAX_UNNAMED_SIZE {
            true => self.named_formula(term),
            false => descend(|| self.spelled_formula(term, sign)),
        }
    }

    fn spelled_formula(&mut self, term: lambda::Term, sign: Option<bool>) -> Formula {
        let (operands, opposite) = (self.bank.operands(term).to_vec(), sign.map(|it| !it));
        match (self.bank[term].head, &operands[..]) {
            (Head::Truth(value), _) => Formula::Constant(value),
            (Head::Not, &[operand]) => not(self.formula(operand, opposite)),
            (Head::And, _) => Formula::And(self.formulas_of(&operands, sign)),
            (Head::Or, _) => Formula::Or(self.formulas_of(&operands, sign)),
            (Head::Implies, &[condition, conclusion]) => {
                implies(self.formula(condition, opposite), self.formula(conclusion, sign))
            }
            (Head::Equal, &[left, right]) => self.equation(term, [left, right], sign),
            (Head::Conditional, &[condition, then, otherwise]) => self
                .cases(condition, |it, case| it.formula(if case { then } else { otherwise }, sign)),
            (Head::Bind(binder @ (Binder::ForAll | Binder::Exists), _), _) => {
                let (types, body) = self.bank.strip(binder, term, usize::MAX);
                self.open(&types);
                let body = Box::new(self.formula(body, sign));
                let bound = self.scope.split_off(self.scope.len() - types.len());
                (if binder == Binder::ForAll { Formula::ForAll } else { Formula::Exists })(
                    bound, body,
                )
            }
            _ => self.atom(term),
        }
    }

    fn formulas_of(&mut self, operands: &[lambda::Term], sign: Option<bool>) -> Vec<Formula> {
        operands.iter().map(|&it| self.formula(it, sign)).collect()
    }

    /// One formula if the condition holds, and another if not.
    fn cases(
        &mut self,
        condition: lambda::Term,
        mut conclusion: impl FnMut(&mut Self, bool) -> Formula,
    ) -> Formula {
        let case = |holds| {
            let test = match self.bank[condition].size > MAX_UNNAMED_SIZE {
                true => self.named_formula(condition),
                false => self.formula(condition, None),
            };
            implies(if holds { test } else { not(test) }, conclusion(self, holds))
        };
        Formula::And([true, false].map(case).into())
    }

    /// That functions are the same element matters only where they are arguments.
    fn equation(
        &mut self,
        equation: lambda::Term,
        sides: [lambda::Term; 2],
        sign: Option<bool>,
    ) -> Formula {
        let ty = self.bank[sides[0]].ty;
        if ty == Type::BOOLEAN {
            return Formula::Equivalent(Box::new(sides.map(|it| self.formula(it, None))));
        }
        let identity = |it: &mut Self| Formula::equal(it.term(sides[0]), it.term(sides[1]));
        match self.bank.pointwise(equation) {
            None => identity(self),
            Some(_) if sign == Some(true) && !self.states_agreement => identity(self),
            Some(agreement) if sign == Some(true) && self.survey.passed.contains(&ty) => {
                Formula::And(vec![identity(self), self.spelled_formula(agreement, sign)])
            }
            Some(agreement) => self.spelled_formula(agreement, sign),
        }
    }

    fn atom(&mut self, term: lambda::Term) -> Formula {
        let (head, arguments) = self.bank.spine(term);
        let arguments = arguments.to_vec();
        match arguments.split_last() {
            _ if self.arity(head) == Some(arguments.len()) => {
                let (symbol, _) = self.symbols.symbol(
                    self.bank,
                    (head, arguments.len(), true),
                    "instance",
                    Origin::Input,
                );
                Formula::Atom(Atom::Predicate(symbol, self.terms(&arguments)))
            }
            Some((&last, others)) => {
                let function = self.bank.apply(head, others);
                let arguments = [self.spelled_term(function), self.term(last)];
                Formula::Atom(Atom::Predicate(self.apply(self.bank[function].ty), arguments.into()))
            }
            None => {
                let value = self.head(head, &[]);
                self.holds(value)
            }
        }
    }

    fn holds(&mut self, value: Term) -> Formula {
        let variable = self.bank.variable(0, Type::BOOLEAN);
        let identity = self.bank.bind(Binder::Lambda, &[Type::BOOLEAN], variable);
        let (symbol, _) =
            self.symbols.symbol(self.bank, (identity, 1, true), "holds", Origin::Definition);
        self.symbols.dictionary.eliminators.insert((Type::BOOLEAN, 0), symbol);
        Formula::Atom(Atom::Predicate(symbol, [value].into()))
    }

    fn terms(&mut self, terms: &[lambda::Term]) -> Box<[Term]> {
        terms.iter().map(|&it| self.term(it)).collect()
    }

    fn term(&mut self, term: lambda::Term) -> Term {
        let is_large = self.names_large_terms && self.bank[term].size > MAX_UNNAMED_SIZE;
        let is_formula = self.bank[term].ty == Type::BOOLEAN
            && !matches!(
                self.bank[term].head,
                Head::Variable(..)
                    | Head::Project(_)
                    | Head::Bind(Binder::Choice | Binder::Description, _)
            );
        descend(|| {
            if is_large || is_formula { self.lifted_term(term) } else { self.spelled_term(term) }
        })
    }

    fn spelled_term(&mut self, term: lambda::Term) -> Term {
        let (head, arguments) = self.bank.spine(term);
        let arguments = arguments.to_vec();
        let (direct, applied) =
            arguments.split_at(self.arity(head).unwrap_or(0).min(arguments.len()));
        let (mut value, function) = (self.head(head, direct), self.bank.apply(head, direct));
        let mut ty = self.bank[function].ty;
        for &argument in applied {
            value = Term::Application(self.apply(ty), [value, self.term(argument)].into());
            ty = self.bank.types.as_function(ty).expect("it is applied").1;
        }
        value
    }

    /// A term that is no application, with the arguments that it takes directly.
    fn head(&mut self, head: lambda::Term, arguments: &[lambda::Term]) -> Term {
        match self.bank[head].head {
            Head::Variable(index, _) => {
                Term::Variable(self.scope[self.scope.len() - 1 - index as usize])
            }
            Head::Constant(..) => {
                Term::Application(self.function(head, arguments.len()), self.terms(arguments))
            }
            _ => self.lifted_term(head),
        }
    }

    /// The symbol for a constant with so many arguments. If they are too few, it is a bridge.
    fn function(&mut self, constant: lambda::Term, arguments: usize) -> Symbol {
        let (symbol, is_new) =
            self.symbols.symbol(self.bank, (constant, arguments, false), "instance", Origin::Input);
        if is_new && Some(arguments) < self.arity(constant) {
            self.subjects.push_back(Subject::Bridge { symbol, constant, arguments });
        }
        symbol
    }

    /// Gives a term to each partial application of a constant that a variable could stand for, and
    /// to each primitive function.
    fn add_bridges(&mut self) {
        let mut bridges = Vec::new();
        for &constant in self.survey.arities.keys() {
            let suffixes = std::iter::successors(Some(self.bank[constant].ty), |&it| {
                Some(self.bank.types.as_function(it)?.1)
            });
            let wanted = suffixes.enumerate().filter(|it| self.survey.applied.contains(&it.1));
            bridges.extend(
                wanted.filter(|it| Some(it.0) < self.arity(constant)).map(|it| (constant, it.0)),
            );
        }
        for (constant, arguments) in bridges.into_iter().take(MAX_BRIDGES) {
            self.function(constant, arguments);
        }
        for ty in Vec::from_iter(self.survey.applied.iter().copied().take(MAX_BRIDGES / 8)) {
            for guess in primitives(self.bank, ty) {
                self.lift(guess.value, false);
            }
        }
    }

    /// How many arguments it takes directly, if it is a constant.
    fn arity(&self, head: lambda::Term) -> Option<usize> {
        let Head::Constant(constant, _) = self.bank[head].head else { return None };
        let is_least =
            self.choices.arity == Arity::Least && self.bank[constant].meaning == Meaning::Free;
        let least = if is_least { self.survey.arities.get(&head).copied() } else { None };
        least.or_else(|| Some(self.bank.types.uncurried(self.bank[head].ty).0.len()))
    }

    /// The symbol that applies a function of this type. It is a predicate if the function is one.
    fn apply(&mut self, ty: Type) -> Symbol {
        if let Some(&symbol) = self.symbols.dictionary.eliminators.get(&(ty, 0)) {
            return symbol;
        }
        let (domain, range) = self.bank.types.as_function(ty).expect("it is applied");
        let variables = self.bank.variables(&[ty, domain]);
        let body = self.bank.add(Head::Apply, &variables);
        let key = (self.bank.bind(Binder::Lambda, &[ty, domain], body), 2, range == Type::BOOLEAN);
        let (symbol, _) = self.symbols.symbol(self.bank, key, "apply", Origin::Definition);
        *self.symbols.dictionary.eliminators.entry((ty, 0)).or_insert(symbol)
    }

    fn named_formula(&mut self, term: lambda::Term) -> Formula {
        let (symbol, arguments) = self.lift(term, true);
        Formula::Atom(Atom::Predicate(symbol, self.terms(&arguments)))
    }

    fn lifted_term(&mut self, term: lambda::Term) -> Term {
        let (symbol, arguments) = self.lift(term, false);
        Term::Application(symbol, self.terms(&arguments))
    }

    /// A symbol and its arguments, which together stand for the term.
    fn lift(&mut self, term: lambda::Term, is_predicate: bool) -> (Symbol, Vec<lambda::Term>) {
        if let Some(lifted) = self.lifted.get(&(term, is_predicate)) {
            return lifted.clone();
        }
        let (bank, lambdas) = (&mut *self.bank, self.choices.lambdas);
        let (stem, abstraction) = match bank[term].head {
            Head::Bind(Binder::Choice | Binder::Description, _) => {
                ("choice", Abstraction::of_subterms(bank, term))
            }
            Head::Tuple | Head::Project(_) => ("tuple", Abstraction::of_operands(bank, term)),
            Head::Truth(value) => {
                (if value { "true" } else { "false" }, Abstraction::of_variables(bank, term))
            }
            Head::Conditional => ("conditional", Abstraction::of_variables(bank, term)),
            Head::Bind(..) if is_predicate && !self.names_large_terms => {
                ("shared", Abstraction::of_subterms(bank, term))
            }
            _ if is_predicate || self.names_large_terms => {
                ("shared", Abstraction::of_variables(bank, term))
            }
            _ if lambdas == Lambdas::Lifted => ("lifted", Abstraction::of_variables(bank, term)),
            Head::Bind(Binder::Lambda, _) if lambdas == Lambdas::Combinators => {
                ("combinator", Abstraction::of_body(bank, term))
            }
            _ => ("lifted", Abstraction::of_subterms(bank, term)),
        };
        let (parameters, Abstraction { body, arguments }) = (abstraction.types(bank), abstraction);
        let key = (bank.bind(Binder::Lambda, &parameters, body), parameters.len(), is_predicate);
        let (symbol, is_new) = self.symbols.symbol(bank, key, stem, Origin::Input);
        if let (Head::Project(index), false) = (bank[term].head, is_predicate) {
            self.symbols.dictionary.eliminators.insert((parameters[0], index), symbol);
        }
        if is_new {
            let names_large_terms = self.names_large_terms;
            self.subjects.push_back(Subject::Lifted {
                symbol,
                parameters,
                body,
                names_large_terms,
            });
        }
        if bank[term].size > MAX_UNNAMED_SIZE {
            self.symbols.dictionary.applications.insert(term, (symbol, arguments.clone()));
        }
        self.lifted.entry((term, is_predicate)).or_insert((symbol, arguments)).clone()
    }
}

fn not(formula: Formula) -> Formula {
    Formula::Not(Box::new(formula))
}

fn implies(condition: Formula, conclusion: Formula) -> Formula {
    Formula::Implies(Box::new([condition, conclusion]))
}
