//! The one part of typing that the bank leaves out: a variable has the type of its binder.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::logic::lambda::{Bank, Head, Term, Type};
use crate::logic::stack::descend;

/// The free variables of a term, in order of their indices.
type Free = Rc<[(u32, Type)]>;

#[derive(Default)]
pub struct Scopes(FxHashMap<Term, Free>);

impl Scopes {
    pub fn is_sentence(&mut self, bank: &Bank, term: Term) -> bool {
        bank[term].ty == Type::BOOLEAN && self.free(bank, term).is_some_and(|it| it.is_empty())
    }

    /// `None` if a variable and its binder disagree.
    fn free(&mut self, bank: &Bank, term: Term) -> Option<Free> {
        if let Some(free) = self.0.get(&term) {
            return Some(free.clone());
        }
        let mut free = Vec::new();
        for &operand in bank.operands(term) {
            free.extend(descend(|| self.free(bank, operand))?.iter());
        }
        match bank[term].head {
            Head::Variable(index, ty) => free.push((index, ty)),
            Head::Bind(_, ty) => {
                free.retain(|&it| it != (0, ty));
                for (index, _) in &mut free {
                    *index = index.checked_sub(1)?;
                }
            }
            _ => {}
        }
        free.sort_unstable();
        free.dedup();
        Some(self.0.entry(term).or_insert(free.into()).clone())
    }
}
