//! What the first-order problem must be told of the symbols that stand for terms. Read as those
//! terms, each of these formulas is a law of higher-order logic.

use super::{Encoder, implies, not};
use crate::logic::lambda::{self, Binder, Former, Head, Type};
use crate::logic::{Atom, Cancel, Cancelled, Formula, Role, Symbol, Term};

pub enum Subject {
    /// It stands for the constant with so many arguments, which is still a function.
    Bridge { symbol: Symbol, constant: lambda::Term, arguments: usize },
    /// It stands for `^ [X..] : body`.
    Lifted { symbol: Symbol, parameters: Vec<Type>, body: lambda::Term, names_large_terms: bool },
}

impl Encoder<'_> {
    pub(super) fn state_laws(&mut self, cancel: &Cancel) -> Result<(), Cancelled> {
        self.states_agreement = false;
        for law in self.survey.extensionality(self.bank, self.choices.extensionality) {
            let formula = self.formula(law, Some(true));
            self.state_law(formula);
        }
        let mut sorts = 0;
        while sorts < self.symbols.dictionary.types.len() || !self.subjects.is_empty() {
            let known = self.symbols.dictionary.types.len();
            for index in std::mem::replace(&mut sorts, known)..known {
                let ty = self.symbols.dictionary.types[index];
                if self.bank.types.former(ty) == Former::Product {
                    let components = self.bank.types.arguments(ty).to_vec();
                    let components = self.bank.variables(&components);
                    let tuple = self.bank.add(Head::Tuple, &components);
                    self.lift(tuple, false);
                }
            }
            self.state_subjects(cancel)?;
        }
        if self.symbols.has_sort(Type::BOOLEAN) {
            self.state_truth_values();
        }
        Ok(())
    }

    fn state_law(&mut self, formula: Formula) {
        self.state(formula, Role::Premise("axiom"), None);
    }

    fn state_subjects(&mut self, cancel: &Cancel) -> Result<(), Cancelled> {
        while let Some(subject) = self.subjects.pop_front() {
            cancel.check()?;
            match subject {
                Subject::Bridge { symbol, constant, arguments } => {
                    let (mut types, _) = self.bank.types.uncurried(self.bank[constant].ty);
                    types.truncate(arguments + 1);
                    let name = Term::Application(symbol, self.open(&types[..arguments]).into());
                    let variables = self.bank.variables(&types);
                    let applied = self.bank.apply(constant, &variables);
                    let function = self.bank.bind(Binder::Lambda, &types[arguments..], applied);
                    self.names_large_terms = false;
                    let law = self.function_law(name, function);
                    self.state_law(law);
                }
                Subject::Lifted { symbol, parameters, body, names_large_terms } => {
                    let arguments = self.open(&parameters).into();
                    self.names_large_terms = names_large_terms;
                    match self.law(symbol, arguments, body) {
                        Some(law) => self.state_law(law),
                        None => (self.scope, self.variables) = (Vec::new(), 0),
                    }
                }
            }
        }
        Ok(())
    }

    fn law(
        &mut self,
        symbol: Symbol,
        arguments: Box<[Term]>,
        body: lambda::Term,
    ) -> Option<Formula> {
        if self.symbols.signature[symbol].result.is_none() {
            let name = Formula::Atom(Atom::Predicate(symbol, arguments));
            return Some(Formula::Equivalent(Box::new([name, self.spelled_formula(body, None)])));
        }
        let (name, operands) =
            (Term::Application(symbol, arguments), self.bank.operands(body).to_vec());
        Some(match self.bank[body].head {
            Head::Truth(_) => return None,
            Head::Bind(Binder::Lambda, _) => self.function_law(name, body),
            Head::Bind(Binder::Choice, ty) => {
                let some = self.bank.bind(Binder::Exists, &[ty], operands[0]);
                let chosen = self.bank.instantiate(operands[0], &[body]);
                let chosen = self.bank.normalize(chosen);
                implies(self.formula(some, None), self.formula(chosen, None))
            }
            Head::Bind(Binder::Description, ty) => {
                let described = self.bank.shift(body, 1);
                let sides = [self.bank.variable(0, ty), self.bank.variable(1, ty)];
                let sides = [self.bank.operands(described)[0], self.bank.add(Head::Equal, &sides)];
                let only_value = self.bank.add(Head::Equal, &sides);
                let only_value = self.bank.bind(Binder::ForAll, &[ty], only_value);
                let value = self.open(&[ty]).remove(0);
                implies(self.formula(only_value, None), Formula::equal(name, value))
            }
            Head::Tuple => self.tuple_laws(name, body),
            // A tuple's laws cover its projections.
            Head::Project(_) => return None,
            _ if self.bank[body].ty == Type::BOOLEAN => {
                let case = |holds| {
                    let (test, value) = (self.spelled_formula(body, None), self.truth(holds));
                    implies(
                        if holds { test } else { not(test) },
                        Formula::equal(name.clone(), value),
                    )
                };
                Formula::And([true, false].map(case).into())
            }
            Head::Conditional => self.cases(operands[0], |it, holds| {
                Formula::equal(name.clone(), it.term(operands[if holds { 1 } else { 2 }]))
            }),
            _ => Formula::equal(name, self.spelled_term(body)),
        })
    }

    /// That `name` gives the body of the λ-term for any arguments. They join the scope.
    fn function_law(&mut self, mut name: Term, mut function: lambda::Term) -> Formula {
        while let Head::Bind(Binder::Lambda, ty) = self.bank[function].head {
            let (apply, arguments) =
                (self.apply(self.bank[function].ty), [name, self.open(&[ty]).remove(0)]);
            function = self.bank.operands(function)[0];
            if self.bank[function].ty == Type::BOOLEAN {
                let atom = Formula::Atom(Atom::Predicate(apply, arguments.into()));
                return Formula::Equivalent(Box::new([atom, self.formula(function, None)]));
            }
            name = Term::Application(apply, arguments.into());
        }
        Formula::equal(name, self.term(function))
    }

    /// Each component is a projection, and each tuple is made of its projections.
    fn tuple_laws(&mut self, name: Term, tuple: lambda::Term) -> Formula {
        let (ty, components) = (self.bank[tuple].ty, self.bank.operands(tuple).to_vec());
        let variable = self.bank.variable(0, ty);
        let project = |index| self.bank.add(Head::Project(index as u32), &[variable]);
        let projections: Vec<_> = (0..components.len()).map(project).collect();
        let mut laws = Vec::new();
        for (&projection, &component) in projections.iter().zip(&components) {
            let projected =
                Term::Application(self.lift(projection, false).0, [name.clone()].into());
            laws.push(Formula::equal(projected, self.term(component)));
        }
        let (whole, rebuilt) =
            (self.open(&[ty]).remove(0), self.bank.add(Head::Tuple, &projections));
        laws.push(Formula::equal(self.term(rebuilt), whole));
        Formula::And(laws)
    }

    fn truth(&mut self, value: bool) -> Term {
        let truth = self.bank.add(Head::Truth(value), &[]);
        self.term(truth)
    }

    /// That there are no other values matters only where they are arguments, or may be components.
    fn state_truth_values(&mut self) {
        let [no, yes] = [false, true].map(|it| self.truth(it));
        let laws = vec![self.holds(yes.clone()), not(self.holds(no.clone()))];
        self.state_law(Formula::And(laws));
        let is_component = |&(ty, _): &(Type, u32)| self.bank.types.former(ty) == Former::Product;
        if self.survey.passed.contains(&Type::BOOLEAN)
            || self.symbols.dictionary.eliminators.keys().any(is_component)
        {
            let value = self.open(&[Type::BOOLEAN]).remove(0);
            let holds = self.holds(value.clone());
            let laws = vec![
                implies(holds.clone(), Formula::equal(value.clone(), yes)),
                implies(not(holds), Formula::equal(value, no)),
            ];
            self.state_law(Formula::And(laws));
        }
    }
}
