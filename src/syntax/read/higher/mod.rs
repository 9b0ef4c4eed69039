//! Builds a problem in TXF, TF1 or THF, with any first-order formulas among them.

mod defined;
mod formulas;
mod local;
mod proof;
mod types;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use proof::{HigherLine, HigherProof, read_higher_proof};

use super::InputError;
use super::parser::Dialect;
use super::problem::Builder;
use super::statement::Annotated;
use super::text::Text;
use crate::logic::lambda::{self, Bank, Constant, Former, InputFormula, Term, Type};
use crate::logic::{Problem, Status, Wording};

type Lowered<T> = Result<T, InputError>;

pub struct HigherOrder {
    names: Names,
    formulas: Vec<InputFormula>,
    has_subrole: bool,
}

/// A bank, with its constants and type constructors by their canonical names.
struct Names {
    bank: Bank,
    constants: FxHashMap<Arc<str>, Constant>,
    constructors: FxHashMap<Arc<str>, Former>,
}

impl Names {
    fn new(bank: Bank) -> Self {
        let constants = bank.declarations().iter().zip(0..);
        let constants = constants.map(|(it, at)| (it.name.clone(), Constant(at))).collect();
        let constructors = bank.types.constructors.iter().zip(0..);
        let constructors = constructors.map(|(it, at)| (it.name.clone(), Former::Named(at)));
        Self { constants, constructors: constructors.collect(), bank }
    }
}

/// The work on one statement.
struct Lowering<'a, 'n> {
    text: &'a Text<'a>,
    dialect: Dialect,
    names: &'n mut Names,
    /// What each variable, and each symbol of a `$let`, stands for. The innermost comes last.
    scope: FxHashMap<&'a str, Vec<Binding>>,
    /// How many binders of terms are open.
    depth: usize,
    type_variables: Vec<&'a str>,
    /// The types for existential type variables, of which there may be some to start with.
    witnesses: Vec<Type>,
    witnesses_used: usize,
}

#[derive(Clone, Copy)]
enum Binding {
    /// With the number of binders around its own.
    Term(usize, Type),
    Type(Type),
}

impl<'a, 'n> Lowering<'a, 'n> {
    fn new(text: &'a Text, dialect: Dialect, names: &'n mut Names) -> Self {
        let (scope, depth, type_variables, witnesses, witnesses_used) = Default::default();
        Self { text, dialect, names, scope, depth, type_variables, witnesses, witnesses_used }
    }

    fn bank(&mut self) -> &mut Bank {
        &mut self.names.bank
    }

    fn lookup(&self, name: &str) -> Option<Binding> {
        self.scope.get(name)?.last().copied()
    }

    fn enter(&mut self, name: &'a str, ty: Type) {
        self.scope.entry(name).or_default().push(Binding::Term(self.depth, ty));
        self.depth += 1;
    }

    fn leave(&mut self, name: &str) {
        let binding = self.scope.get_mut(name).and_then(Vec::pop);
        self.depth -= usize::from(matches!(binding, Some(Binding::Term(..))));
    }

    fn variable(&mut self, level: usize, ty: Type) -> Term {
        self.names.bank.variable(self.depth - 1 - level, ty)
    }
}

impl Default for HigherOrder {
    fn default() -> Self {
        Self { names: Names::new(Bank::default()), formulas: Vec::new(), has_subrole: false }
    }
}

impl Builder for HigherOrder {
    fn declare(&mut self, text: &Text, line: &Annotated) -> Lowered<()> {
        self.has_subrole |= line.subrole.is_some();
        Lowering::new(text, line.dialect, &mut self.names).declare(line)
    }

    fn add(&mut self, text: &Text, file: &Arc<str>, line: &Annotated) -> Lowered<()> {
        let role = line.role(text)?;
        let mut lowering = Lowering::new(text, line.dialect, &mut self.names);
        let formula = lowering.sentence(&line.body, !role.is_to_be_proved())?;
        let Lowering { type_variables, witnesses, .. } = lowering;
        // The bank remembers it, for every strategy.
        if self.names.bank.normal_form(formula).is_none() {
            let cause = "this formula is past the limit of about a million steps of reduction";
            return Err(text.error(Status::InputError, line.body.first_word(), cause));
        }
        let wording = Wording {
            file: file.clone(),
            language: line.language,
            text: line.text.into(),
            variables: type_variables.join(" ").into(),
        };
        let rank = line.useful_info.iter().find(|it| it.token == "isabelle_rank");
        let rank = rank.and_then(|it| it.operands.first()?.token.parse().ok());
        let name = line.name.into();
        self.formulas.push(InputFormula { name, role, formula, wording, witnesses, rank });
        self.has_subrole |= line.subrole.is_some();
        Ok(())
    }

    fn finish(self) -> Problem {
        let Self { names: Names { mut bank, .. }, formulas, has_subrole } = self;
        let mut fresh = bank.fresh_names("sT");
        for witness in bank.types.constructors.iter_mut().filter(|it| it.name.is_empty()) {
            witness.name = fresh.fresh().into();
        }
        let is_approximate =
            has_subrole || bank.names().any(|it| it.starts_with(['`']) || it.starts_with("$$"));
        let higher = Some(Arc::new(lambda::Problem { bank, formulas }));
        Problem { higher, is_approximate, ..Problem::default() }
    }
}
