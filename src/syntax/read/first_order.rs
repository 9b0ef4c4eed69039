//! Builds a problem in CNF, FOF and TF0.

use std::sync::Arc;

use super::lower::lower;
use super::parser::Dialect;
use super::problem::Builder;
use super::statement::Annotated;
use super::symbols::Symbols;
use super::text::Text;
use super::{InputError, types};
use crate::logic::{InputFormula, Meaning, Problem, Signature, Wording};

pub struct FirstOrder {
    symbols: Symbols,
    formulas: Vec<InputFormula>,
    has_unknown_subrole: bool,
}

impl Default for FirstOrder {
    fn default() -> Self {
        let symbols = Symbols::new(Signature::default());
        Self { symbols, formulas: Vec::new(), has_unknown_subrole: false }
    }
}

impl Builder for FirstOrder {
    fn declare(&mut self, text: &Text, line: &Annotated) -> Result<(), InputError> {
        refuse_thf(text, line)?;
        let declared = types::declare(text, &line.body, &mut self.symbols)?;
        if let Some(subrole) = line.subrole {
            self.has_unknown_subrole |= !declared.interpret(subrole, &mut self.symbols.signature);
        }
        Ok(())
    }

    fn add(&mut self, text: &Text, file: &Arc<str>, line: &Annotated) -> Result<(), InputError> {
        refuse_thf(text, line)?;
        let role = line.role(text)?;
        let (formula, variables) = lower(text, line, &mut self.symbols)?;
        let wording = Wording {
            file: file.clone(),
            language: line.language,
            text: line.text.into(),
            variables: Vec::from_iter(variables.iter().map(|it| it.0)).join(" ").into(),
        };
        self.formulas.push(InputFormula { name: line.name.into(), role, formula, wording });
        self.has_unknown_subrole |= line.subrole.is_some();
        Ok(())
    }

    fn finish(self) -> Problem {
        let Self { mut symbols, formulas, has_unknown_subrole } = self;
        let is_approximate = has_unknown_subrole || has_unstated_meaning(&symbols);
        symbols.signature.complete();
        let signature = symbols.signature;
        Problem {
            signature,
            formulas,
            is_approximate,
            is_incomplete: has_unknown_subrole,
            ..<_>::default()
        }
    }
}

fn refuse_thf(text: &Text, line: &Annotated) -> Result<(), InputError> {
    if line.dialect == Dialect::Thf { Err(text.beyond_first_order(line.keyword)) } else { Ok(()) }
}

/// Numerals differ, unless they spell one number, and a system's symbols mean what it likes.
fn has_unstated_meaning(symbols: &Symbols) -> bool {
    let signature = &symbols.signature;
    let numerals = signature.symbols().filter(|&symbol| signature[symbol].is_numeral()).count();
    let objects = signature.symbols_meaning(Meaning::DistinctObject).count();
    numerals > 0 && numerals + objects > 1
        || signature.symbols().any(|symbol| signature[symbol].name.starts_with("$$"))
        || symbols.has_two_spellings()
}
