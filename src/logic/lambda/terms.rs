//! Shared, well-typed terms.

use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Former, Type, Types, Typing};
use crate::logic::Meaning;
use crate::logic::stack::descend;

/// Terms that differ only in the names of their variables have one handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constant(pub u32);

#[derive(Clone, Debug)]
pub struct Declaration {
    /// As TPTP spells it.
    pub name: Arc<str>,
    /// How many type arguments it takes. They are the first variables of its type.
    pub parameters: usize,
    pub ty: Type,
    /// Free, a distinct object, a numeral or an operator.
    pub meaning: Meaning,
    pub wording: Typing,
}

impl Declaration {
    pub fn free(name: &str, ty: Type) -> Self {
        Self { name: name.into(), parameters: 0, ty, meaning: Meaning::Free, wording: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binder {
    Lambda,
    ForAll,
    Exists,
    /// Some value that satisfies the body, if any does.
    Choice,
    /// The value that satisfies the body, if exactly one does.
    Description,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// Bound by the binder that is so many others away.
    Variable(u32, Type),
    /// With the product of its type arguments.
    Constant(Constant, Type),
    /// A function, which is no application, and then one argument or more.
    Apply,
    /// With the type of its variable.
    Bind(Binder, Type),
    Truth(bool),
    Not,
    And,
    Or,
    Implies,
    /// Of two formulas, their equivalence.
    Equal,
    /// If, then, else.
    Conditional,
    Tuple,
    Project(u32),
}

impl Head {
    /// Of a connective or a quantifier whose operands have polarities: that of the one in this
    /// place, given its own.
    pub fn sign_of(self, place: usize, sign: bool) -> Option<bool> {
        match self {
            Self::Not => Some(!sign),
            Self::Implies => Some(sign == (place == 1)),
            Self::And | Self::Or | Self::Bind(Binder::ForAll | Binder::Exists, _) => Some(sign),
            _ => None,
        }
    }

    /// Whether a formula with this sign says each of its operands, with that one's sign.
    fn is_conjunctive(self, sign: bool) -> bool {
        matches!(
            (self, sign),
            (Self::Not, _) | (Self::And, true) | (Self::Or | Self::Implies, false)
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub head: Head,
    pub ty: Type,
    /// One more than the greatest index of a free variable.
    pub scope: u32,
    /// As a tree. It saturates.
    pub size: u32,
    pub depth: u32,
    /// Whether it has no type variable.
    pub is_monomorphic: bool,
    /// A bit for each variable that may be free. The last stands for all that follow.
    free: u64,
    operands: (u32, u32),
    pub(super) normal_form: Option<Term>,
}

impl Node {
    /// Whether one of the first `count` variables may be free. Under 63 binders that is exact.
    pub fn may_mention(&self, count: u32) -> bool {
        self.free.trailing_zeros() < count.min(u64::BITS)
    }

    /// Likewise, of one variable.
    pub fn may_have(&self, index: u32) -> bool {
        self.free >> index.min(63) & 1 == 1
    }
}

#[derive(Clone, Debug, Default)]
pub struct Bank {
    pub types: Types,
    declarations: Vec<Declaration>,
    interpreted: FxHashMap<(Arc<str>, Type), Constant>,
    pub(super) nodes: Vec<Node>,
    operands: Vec<Term>,
    /// Each term with part of its hash.
    table: HashTable<(Term, u32)>,
    /// How many terms have been asked for.
    pub(super) work: u64,
}

impl Bank {
    pub fn declare(&mut self, declaration: Declaration) -> Constant {
        self.declarations.push(declaration);
        Constant(self.declarations.len() as u32 - 1)
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// Whether each term, type and constant of the other is the same here.
    pub fn extends(&self, other: &Self) -> bool {
        let node = |it: &Node| (it.head, it.operands);
        let kind = |it: &Declaration| (it.name.clone(), it.parameters, it.ty, it.meaning);
        let declared = self.declarations.iter().take(other.declarations.len());
        self.types.extends(&other.types)
            && self.operands.starts_with(&other.operands)
            && self.nodes.iter().take(other.nodes.len()).map(node).eq(other.nodes.iter().map(node))
            && declared.map(kind).eq(other.declarations.iter().map(kind))
    }

    /// The one constant of this name and type, to which the language gives a meaning.
    pub fn interpreted(&mut self, name: &str, ty: Type, meaning: Meaning) -> Term {
        let key = (Arc::from(name), ty);
        let constant = self.interpreted.get(&key).copied().unwrap_or_else(|| {
            let constant = self.declare(Declaration { meaning, ..Declaration::free(name, ty) });
            self.interpreted.insert(key, constant);
            constant
        });
        self.constant(constant)
    }

    /// Panics if the term would be ill-typed. That a variable has its binder's type is left to the
    /// checker.
    pub fn add(&mut self, head: Head, operands: &[Term]) -> Term {
        self.work += 1;
        if head == Head::Apply && self[operands[0]].head == Head::Apply {
            return self.add(head, &[self.operands(operands[0]), &operands[1..]].concat());
        }
        let hash = FxBuildHasher.hash_one((head, operands)) as u32;
        let is_same = |&(it, own): &(Term, u32)| {
            own == hash && self[it].head == head && self.operands(it) == operands
        };
        if let Some(&(term, _)) = self.table.find(spread(hash), is_same) {
            return term;
        }
        let (term, node) = (Term(self.nodes.len() as u32), self.measure(head, operands));
        self.nodes.push(node);
        self.operands.extend(operands);
        self.table.insert_unique(spread(hash), (term, hash), |it| spread(it.1));
        term
    }

    fn measure(&mut self, head: Head, operands: &[Term]) -> Node {
        let ty = self.type_of(head, operands).expect("a term is well typed");
        let (scope, free, stated) = match head {
            Head::Variable(index, ty) => (index + 1, 1 << index.min(63), ty),
            Head::Constant(_, ty) | Head::Bind(_, ty) => (0, 0, ty),
            _ => (0, 0, ty),
        };
        let (is_monomorphic, normal_form) = (self.types.is_ground(stated), None);
        let range = (self.operands.len() as u32, (self.operands.len() + operands.len()) as u32);
        let (size, depth) = (1, 1);
        let mut node = Node {
            head,
            ty,
            scope,
            size,
            depth,
            is_monomorphic,
            free,
            operands: range,
            normal_form,
        };
        for operand in operands.iter().map(|&it| &self[it]) {
            node.scope = node.scope.max(operand.scope);
            node.size = node.size.saturating_add(operand.size);
            node.depth = node.depth.max(operand.depth + 1);
            node.is_monomorphic &= operand.is_monomorphic;
            node.free |= operand.free;
        }
        if let Head::Bind(..) = head {
            node.scope = node.scope.saturating_sub(1);
            node.free = (node.free as i64 >> 1) as u64;
            if node.scope < u64::BITS {
                node.free &= (1 << node.scope) - 1;
            }
        }
        node
    }

    fn type_of(&mut self, head: Head, operands: &[Term]) -> Option<Type> {
        const BOOLEAN: Type = Type::BOOLEAN;
        if let (Head::Apply, [function, arguments @ ..]) = (head, operands) {
            return arguments
                .iter()
                .try_fold(self[*function].ty, |ty, &argument| {
                    self.types.as_function(ty).filter(|it| it.0 == self[argument].ty).map(|it| it.1)
                })
                .filter(|_| !arguments.is_empty());
        }
        let types: Vec<_> = operands.iter().map(|&it| self[it].ty).collect();
        Some(match (head, &types[..]) {
            (Head::Variable(_, ty), []) => ty,
            (Head::Constant(constant, arguments), []) => {
                let (&Declaration { parameters, ty, .. }, arguments) =
                    (&self[constant], self.types.arguments(arguments).to_vec());
                (arguments.len() == parameters).then(|| self.types.substitute(ty, &arguments))?
            }
            (Head::Bind(Binder::Lambda, ty), &[body]) => self.types.function(&[ty], body),
            (Head::Bind(Binder::Choice | Binder::Description, ty), [BOOLEAN]) => ty,
            (Head::Bind(..) | Head::Not, [BOOLEAN])
            | (Head::Truth(_), [])
            | (Head::Implies, [BOOLEAN, BOOLEAN]) => BOOLEAN,
            (Head::And | Head::Or, [_, _, ..]) if types.iter().all(|&it| it == BOOLEAN) => BOOLEAN,
            (Head::Equal, [left, right]) if left == right => BOOLEAN,
            (Head::Conditional, &[BOOLEAN, first, second]) if first == second => first,
            (Head::Tuple, _) => self.types.add(Former::Product, &types),
            (Head::Project(index), &[tuple]) if self.types.former(tuple) == Former::Product => {
                *self.types.arguments(tuple).get(index as usize)?
            }
            _ => return None,
        })
    }

    pub fn operands(&self, term: Term) -> &[Term] {
        let (start, end) = self[term].operands;
        &self.operands[start as usize..end as usize]
    }

    /// The term with the image of each operand in its place.
    pub fn map(&mut self, term: Term, mut image: impl FnMut(&mut Self, Term) -> Term) -> Term {
        self.try_map(term, |bank, it| Some(image(bank, it))).expect("each has an image")
    }

    /// Most terms stay as they are, and that allocates nothing.
    pub(super) fn try_map(
        &mut self,
        term: Term,
        mut image: impl FnMut(&mut Self, Term) -> Option<Term>,
    ) -> Option<Term> {
        let mut changed: Option<Vec<_>> = None;
        for at in 0..self.operands(term).len() {
            let operand = self.operands(term)[at];
            let new = descend(|| image(self, operand))?;
            if new != operand {
                changed.get_or_insert_with(|| self.operands(term).to_vec())[at] = new;
            }
        }
        Some(changed.map_or(term, |it| self.add(self[term].head, &it)))
    }

    /// Each of its subterms that is not yet `seen`, once, parents first and from left to right.
    pub fn subterms(&self, term: Term, seen: &mut FxHashSet<Term>) -> Vec<Term> {
        let (mut pending, mut found) = (vec![term], Vec::new());
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                found.push(term);
                pending.extend(self.operands(term).iter().rev());
            }
        }
        found
    }

    /// Its function and arguments, of which there may be none.
    pub fn spine(&self, term: Term) -> (Term, &[Term]) {
        match (self[term].head, self.operands(term)) {
            (Head::Apply, [function, arguments @ ..]) => (*function, arguments),
            _ => (term, &[]),
        }
    }

    /// The types of up to `most` leading binders of one kind, outermost first, and their body.
    pub fn strip(&self, binder: Binder, mut term: Term, most: usize) -> (Vec<Type>, Term) {
        let mut types = Vec::new();
        while let Head::Bind(own, ty) = self[term].head
            && own == binder
            && types.len() < most
        {
            types.push(ty);
            term = self.operands(term)[0];
        }
        (types, term)
    }

    /// The inverse of [`Self::strip`].
    pub fn bind(&mut self, binder: Binder, types: &[Type], body: Term) -> Term {
        types.iter().rfold(body, |body, &ty| self.add(Head::Bind(binder, ty), &[body]))
    }

    pub fn variable(&mut self, index: usize, ty: Type) -> Term {
        self.add(Head::Variable(index as u32, ty), &[])
    }

    /// Those that the innermost binders, of these types, bind. The outermost comes first.
    pub fn variables(&mut self, types: &[Type]) -> Vec<Term> {
        types.iter().enumerate().map(|(at, &ty)| self.variable(types.len() - 1 - at, ty)).collect()
    }

    /// It takes no type arguments.
    pub fn constant(&mut self, constant: Constant) -> Term {
        self.add(Head::Constant(constant, Type::EMPTY), &[])
    }

    pub fn apply(&mut self, function: Term, arguments: &[Term]) -> Term {
        match arguments {
            [] => function,
            _ => self.add(Head::Apply, &[&[function], arguments].concat()),
        }
    }

    pub fn not(&mut self, formula: Term) -> Term {
        self.add(Head::Not, &[formula])
    }

    /// An equivalence as two implications. Any other formula stays.
    pub fn without_equivalence(&mut self, formula: Term) -> Term {
        match (self[formula].head, self.operands(formula)) {
            (Head::Equal, &[left, right]) if self[left].ty == Type::BOOLEAN => {
                let both = [[left, right], [right, left]].map(|it| self.add(Head::Implies, &it));
                self.add(Head::And, &both)
            }
            _ => formula,
        }
    }

    /// Once each, from left to right, with negations moved inwards.
    pub fn conjuncts(&mut self, formula: Term) -> Vec<Term> {
        let (mut pending, mut seen) = (vec![(formula, true)], FxHashSet::default());
        let mut conjuncts = Vec::new();
        while let Some((part, sign)) = pending.pop() {
            let head = self[part].head;
            if !seen.insert((part, sign)) {
                continue;
            } else if head.is_conjunctive(sign) {
                let operands = self.operands(part).iter().enumerate().rev();
                pending
                    .extend(operands.filter_map(|(at, &it)| Some((it, head.sign_of(at, sign)?))));
            } else {
                conjuncts.push(if sign { part } else { self.not(part) });
            }
        }
        conjuncts
    }

    /// The conjunction or disjunction of any number of formulas.
    pub fn join(&mut self, head: Head, operands: &[Term]) -> Term {
        match operands {
            [] => self.add(Head::Truth(head == Head::And), &[]),
            [only] => *only,
            _ => self.add(head, operands),
        }
    }
}

/// The table reads both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Term {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Index<Term> for Bank {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }
}

impl Index<Constant> for Bank {
    type Output = Declaration;

    fn index(&self, constant: Constant) -> &Declaration {
        &self.declarations[constant.0 as usize]
    }
}
