//! Simple types, with constructors and variables.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{Equivalent, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::logic::Numbers;
use crate::logic::stack::descend;

/// Equal types have one handle. Every type is inhabited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

/// The names of the first constructors, and of the first types.
const DEFINED: [&str; 5] = ["$o", "$i", "$int", "$rat", "$real"];

impl Type {
    pub const BOOLEAN: Self = Self(0);
    pub const INDIVIDUAL: Self = Self(1);
    /// The product of no types.
    pub const EMPTY: Self = Self(DEFINED.len() as u32);

    pub fn of_numbers(numbers: Numbers) -> Self {
        Self(2 + numbers as u32)
    }

    pub fn numbers(self) -> Option<Numbers> {
        Numbers::ALL.into_iter().find(|&it| Self::of_numbers(it) == self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Former {
    /// Universal in its formula.
    Variable(u32),
    /// An index into [`Types::constructors`].
    Named(u32),
    /// From its first argument to its second.
    Function,
    /// That of tuples. It also serves as a list of types.
    Product,
}

/// The keyword and the body of a declaration, if the user wrote one.
pub type Typing = Option<(&'static str, Arc<str>)>;

#[derive(Clone, Debug)]
pub struct Constructor {
    /// As TPTP spells it.
    pub name: Arc<str>,
    pub arity: usize,
    pub wording: Typing,
}

#[derive(Clone, Debug)]
pub struct Types {
    pub constructors: Vec<Constructor>,
    nodes: IndexSet<(Former, Box<[Type]>), FxBuildHasher>,
    /// For each type, whether it is ground, and its size as a tree.
    measures: Vec<(bool, u32)>,
}

/// Finds a node without owning its arguments.
#[derive(Hash)]
struct Key<'a>(Former, &'a [Type]);

impl Equivalent<(Former, Box<[Type]>)> for Key<'_> {
    fn equivalent(&self, (former, arguments): &(Former, Box<[Type]>)) -> bool {
        (self.0, self.1) == (*former, arguments)
    }
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self { constructors: vec![], nodes: <_>::default(), measures: vec![] };
        for name in DEFINED {
            let former = types.declare(Constructor { name: name.into(), arity: 0, wording: None });
            types.add(former, &[]);
        }
        types.add(Former::Product, &[]);
        types
    }
}

impl Types {
    pub fn declare(&mut self, constructor: Constructor) -> Former {
        self.constructors.push(constructor);
        Former::Named(self.constructors.len() as u32 - 1)
    }

    pub fn add(&mut self, former: Former, arguments: &[Type]) -> Type {
        let index = self.nodes.get_index_of(&Key(former, arguments)).unwrap_or_else(|| {
            let is_ground = !matches!(former, Former::Variable(_))
                && arguments.iter().all(|&it| self.is_ground(it));
            let size = arguments.iter().fold(1, |sum, &it| self.size(it).saturating_add(sum));
            self.measures.push((is_ground, size));
            self.nodes.insert_full((former, arguments.into())).0
        });
        Type(index as u32)
    }

    pub fn function(&mut self, domains: &[Type], range: Type) -> Type {
        domains.iter().rfold(range, |range, &domain| self.add(Former::Function, &[domain, range]))
    }

    pub fn former(&self, ty: Type) -> Former {
        self.nodes[ty.0 as usize].0
    }

    pub fn arguments(&self, ty: Type) -> &[Type] {
        &self.nodes[ty.0 as usize].1
    }

    pub fn is_ground(&self, ty: Type) -> bool {
        self.measures[ty.0 as usize].0
    }

    pub fn size(&self, ty: Type) -> u32 {
        self.measures[ty.0 as usize].1
    }

    /// Its domain and range.
    pub fn as_function(&self, ty: Type) -> Option<(Type, Type)> {
        let (former, arguments) = &self.nodes[ty.0 as usize];
        (*former == Former::Function).then(|| (arguments[0], arguments[1]))
    }

    /// The types of all the arguments that it can take, and of the result.
    pub fn uncurried(&self, mut ty: Type) -> (Vec<Type>, Type) {
        let mut domains = Vec::new();
        while let Some((domain, range)) = self.as_function(ty) {
            domains.push(domain);
            ty = range;
        }
        (domains, ty)
    }

    /// These types, and the arguments of any that `is_opened`, in order and once each.
    pub fn parts(&self, mut pending: Vec<Type>, is_opened: impl Fn(Type) -> bool) -> Vec<Type> {
        let mut found = BTreeSet::new();
        while let Some(ty) = pending.pop() {
            if found.insert(ty) && is_opened(ty) {
                pending.extend(self.arguments(ty));
            }
        }
        found.into_iter().collect()
    }

    pub(super) fn extends(&self, other: &Self) -> bool {
        self.nodes.iter().take(other.nodes.len()).eq(&other.nodes)
    }

    /// A variable that has no value stays.
    pub fn substitute(&mut self, ty: Type, values: &[Type]) -> Type {
        match self.former(ty) {
            _ if self.is_ground(ty) => ty,
            Former::Variable(index) => values.get(index as usize).copied().unwrap_or(ty),
            former => descend(|| {
                let mut arguments = self.arguments(ty).to_vec();
                arguments.iter_mut().for_each(|it| *it = self.substitute(*it, values));
                self.add(former, &arguments)
            }),
        }
    }
}
