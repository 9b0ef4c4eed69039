//! Finite standard structures, in which the type of functions has every function.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Former, Term, Type, Types};
use crate::logic::stack::descend;
use crate::logic::{Element, cells};

/// No value is longer.
const MAX_DIGITS: u64 = 1 << 20;

/// An element or a truth value is one digit. A tuple is its components in a row, and a function
/// is its results, in the lexical order of its arguments.
pub type Value = Arc<[Element]>;

#[derive(Clone, Debug, Default)]
pub struct Structure {
    /// Of the types that have a constructor, but for `$o`.
    pub sizes: IndexMap<Type, u32, FxBuildHasher>,
    /// Of the constants, each with its type arguments.
    pub values: IndexMap<Term, Value, FxBuildHasher>,
}

impl Structure {
    /// The base of each digit of the type's values, unless it is infinite or they are too long.
    pub fn shape(&self, types: &Types, ty: Type) -> Option<Vec<u32>> {
        let shape = |ty| descend(|| self.shape(types, ty));
        match (types.former(ty), types.arguments(ty)) {
            _ if ty == Type::BOOLEAN => Some(vec![2]),
            (Former::Named(_), _) if ty.numbers().is_none() => {
                self.sizes.get(&ty).filter(|&&size| size > 0).map(|&size| vec![size])
            }
            (Former::Function, &[domain, range]) => {
                let (count, result) = (cells(&shape(domain)?), shape(range)?);
                let digits = count.saturating_mul(result.len().max(1) as u64);
                (digits <= MAX_DIGITS).then(|| result.repeat(count as usize))
            }
            (Former::Product, components) => components.iter().try_fold(vec![], |mut all, &it| {
                all.extend(shape(it)?);
                (all.len() as u64 <= MAX_DIGITS).then_some(all)
            }),
            _ => None,
        }
    }
}

/// How many values of this shape come before it.
pub fn position(value: &[Element], shape: &[u32]) -> usize {
    value.iter().zip(shape).fold(0, |sum, (&digit, &base)| sum * base as usize + digit as usize)
}
