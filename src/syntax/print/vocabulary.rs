//! The type declarations that some formulas need.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use fnv::FnvHashSet;

use crate::logic::{
    Atom, Formula, FreshNames, Inference, Meaning, Signature, Sort, SortKind, Statement, Step,
    Symbol,
};

/// The sorts and symbols that some formulas use.
pub struct Vocabulary<'a> {
    pub signature: &'a Signature,
    pub sorts: BTreeSet<Sort>,
    pub symbols: BTreeSet<Symbol>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(signature: &'a Signature) -> Self {
        Self { signature, sorts: BTreeSet::new(), symbols: BTreeSet::new() }
    }

    /// Makes a problem of the formulas that follow: a datatype is declared as one, and whole.
    pub fn declare_with_meanings(
        mut self,
        has_tff: bool,
        names: &mut FreshNames,
        out: &mut Formatter,
    ) -> fmt::Result {
        let signature = self.signature;
        let mut unused: Vec<_> = signature.symbols_meaning(Meaning::Constructor).collect();
        loop {
            let is_due = |it: &mut Symbol| {
                signature[*it].result.is_some_and(|sort| self.sorts.contains(&sort))
            };
            let due: Vec<_> = unused.extract_if(.., is_due).collect();
            if due.is_empty() {
                break;
            }
            due.into_iter().for_each(|constructor| self.add_symbol(constructor));
        }
        self.declare(true, names, out)?;
        // `tff` takes a numeral for arithmetic, unless an untyped formula has made it a constant.
        for &symbol in &self.symbols {
            if has_tff && signature[symbol].is_numeral() {
                writeln!(out, "cnf({}, axiom, {1} = {1}).", names.fresh(), signature[symbol].name)?;
            }
        }
        Ok(())
    }

    /// Whatever involves only `$i` needs no declaration, unless it shares its name with one.
    pub fn declare(
        &self,
        has_subroles: bool,
        names: &mut FreshNames,
        out: &mut Formatter,
    ) -> fmt::Result {
        let signature = self.signature;
        let subrole = |sort: Sort| match signature.sort_kind(sort) {
            SortKind::Datatype if has_subroles => "-datatype",
            SortKind::Codatatype if has_subroles => "-codatatype",
            _ => "",
        };
        for &sort in self
            .sorts
            .iter()
            .filter(|&&sort| sort != Sort::INDIVIDUAL && signature.numbers(sort).is_none())
        {
            let (subrole, name) = (subrole(sort), signature.sort_name(sort));
            writeln!(out, "tff({}, type{subrole}, {name}: $tType).", names.fresh())?;
        }
        let declarations = self.symbols.iter().map(|&symbol| &signature[symbol]);
        let typed = declarations.filter(|it| {
            !matches!(it.meaning, Meaning::Distinct | Meaning::Numeral | Meaning::Operator(_))
                && it.arguments.iter().chain(&it.result).any(|&sort| sort != Sort::INDIVIDUAL)
        });
        let typed: FnvHashSet<_> = typed.map(|declaration| &declaration.name).collect();
        for &symbol in self.symbols.iter().filter(|&&it| typed.contains(&signature[it].name)) {
            let (declaration, stated) = (&signature[symbol], signature.type_of(symbol));
            write!(out, "tff({}, type", names.fresh())?;
            if has_subroles && declaration.meaning == Meaning::Constructor {
                write!(out, "{}_constructor", declaration.result.map_or("", subrole))?;
            }
            writeln!(out, ", {}: {stated}).", declaration.name)?;
        }
        Ok(())
    }

    pub fn add_step(&mut self, step: &Step) {
        match &step.statement {
            Statement::Formula(formula) => self.add_formula(formula),
            Statement::Clause(literals) => literals.iter().for_each(|it| self.add_atom(&it.atom)),
        }
        if let Inference::Chain(substitutions) = &step.inference {
            for (_, value) in substitutions.iter().flatten() {
                value.for_each_symbol(&mut |symbol| self.add_symbol(symbol));
            }
        }
    }

    pub fn add_formula(&mut self, formula: &Formula) {
        match formula {
            Formula::Atom(atom) => self.add_atom(atom),
            Formula::ForAll(variables, _) | Formula::Exists(variables, _) => {
                self.sorts.extend(variables.iter().map(|variable| variable.sort));
            }
            _ => {}
        }
        formula.operands().iter().for_each(|operand| self.add_formula(operand));
    }

    pub fn add_atom(&mut self, atom: &Atom) {
        atom.for_each_symbol(&mut |symbol| self.add_symbol(symbol));
        atom.for_each_variable(&mut |variable| _ = self.sorts.insert(variable.sort));
    }

    fn add_symbol(&mut self, symbol: Symbol) {
        let declaration = &self.signature[symbol];
        if self.symbols.insert(symbol) {
            self.sorts.extend(declaration.arguments.iter().chain(&declaration.result));
        }
    }
}
