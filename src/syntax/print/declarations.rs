//! The declarations that some higher-order terms need.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use rustc_hash::FxHashSet;

use super::lambda::type_text;
use crate::logic::lambda::{Bank, Constant, Former, Head, Term, Type};
use crate::logic::{FreshNames, Meaning};
use crate::syntax::read::on_one_line;

#[derive(Default)]
pub struct Needed {
    pub constants: BTreeSet<Constant>,
    /// Besides those of the constants.
    pub types: Vec<Type>,
}

impl Needed {
    pub fn new(bank: &Bank, terms: impl IntoIterator<Item = Term>) -> Self {
        let (mut needed, mut seen) = (Self::default(), FxHashSet::default());
        for term in terms.into_iter().flat_map(|it| bank.subterms(it, &mut seen)) {
            if let Head::Constant(constant, _) = bank[term].head {
                needed.constants.insert(constant);
            }
            if let Head::Constant(_, ty) | Head::Bind(_, ty) = bank[term].head {
                needed.types.push(ty);
            }
        }
        needed
    }

    /// Writes the user's declarations as they were written, and the others if `is_whole`.
    pub fn declare(
        mut self,
        bank: &Bank,
        is_whole: bool,
        names: &mut FreshNames,
        out: &mut Formatter,
    ) -> fmt::Result {
        self.types.extend(self.constants.iter().map(|&it| bank[it].ty));
        let parts = bank.types.parts(self.types, |_| true).into_iter();
        let used: FxHashSet<_> = parts.map(|it| bank.types.former(it)).collect();
        // A formula may name a type that its meaning has lost, so the user's are all declared.
        let types = bank.types.constructors.iter().zip(0..);
        let types =
            types.filter(|(it, at)| it.wording.is_some() || used.contains(&Former::Named(*at)));
        let types = types.map(|(it, _)| (&it.name, &it.wording, "$tType".to_owned()));
        let constants =
            self.constants.iter().map(|&it| &bank[it]).filter(|it| it.meaning == Meaning::Free);
        for (name, wording, ty) in
            types.chain(constants.map(|it| (&it.name, &it.wording, type_text(bank, it.ty))))
        {
            let is_defined = name.starts_with('$') && !name.starts_with("$$");
            match wording {
                Some((language, text)) => {
                    writeln!(out, "{language}({}, type, {}).", names.fresh(), on_one_line(text))?
                }
                None if is_whole && !is_defined => {
                    writeln!(out, "thf({}, type, {name}: {ty}).", names.fresh())?
                }
                None => {}
            }
        }
        Ok(())
    }
}
