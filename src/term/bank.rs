//! Shared terms and atoms over a signature that can grow.

use std::ops::Not;

use fnv::{FnvHashMap, FnvHashSet};

use super::table::{Key, Table, TermId};
use crate::logic::stack::descend;
use crate::logic::{
    self, Atom, Declaration, Meaning, Number, Numbers, Operator, Signature, Sort, Symbol, Term,
    Variable,
};

/// A symbol, equality, or one of a bank's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Head(u32);

const FIRST_VARIABLE: u32 = 1 << 31;

impl Head {
    /// One for all sorts. An equation and its mirror image are one atom.
    pub const EQUALITY: Self = Self(u32::MAX);

    pub fn of(atom: &Atom) -> Self {
        atom.predicate().map_or(Self::EQUALITY, Self::from)
    }

    pub fn symbol(self) -> Option<Symbol> {
        (self.0 < FIRST_VARIABLE).then_some(Symbol(self.0))
    }
}

impl From<Symbol> for Head {
    fn from(symbol: Symbol) -> Self {
        Self(symbol.0)
    }
}

impl Key for Head {
    fn code(self) -> u32 {
        self.0
    }

    fn is_symmetric(self) -> bool {
        self == Self::EQUALITY
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub atom: TermId,
    pub positive: bool,
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self { positive: !self.positive, ..self }
    }
}

/// What some terms become. A walk adds each term that it finishes, and so meets none twice.
pub type Images = FnvHashMap<TermId, TermId>;

#[derive(Clone)]
pub struct Bank {
    signature: Signature,
    table: Table<Head>,
    /// For each term, its size as a tree, which saturates, and in the lowest bit whether it has
    /// a variable.
    weights: Vec<u32>,
    variables: Vec<Variable>,
    variable_heads: FnvHashMap<Variable, Head>,
}

impl Bank {
    pub fn new(signature: Signature) -> Self {
        let (table, weights, variables, variable_heads) = Default::default();
        Self { signature, table, weights, variables, variable_heads }
    }

    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    pub fn add_symbol(&mut self, declaration: Declaration) -> Symbol {
        self.signature.add_symbol(declaration)
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Oldest first, so that each follows its arguments.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = TermId> + use<> {
        (0..self.len()).map(TermId::new)
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + size_of::<u32>() * self.weights.capacity()
    }

    pub fn head(&self, term: TermId) -> Head {
        self.table.key(term.index())
    }

    pub fn arguments(&self, term: TermId) -> &[TermId] {
        self.table.arguments(term.index())
    }

    pub fn sides(&self, atom: TermId) -> Option<(TermId, TermId)> {
        (self.head(atom) == Head::EQUALITY)
            .then(|| (self.arguments(atom)[0], self.arguments(atom)[1]))
    }

    pub fn as_variable(&self, term: TermId) -> Option<Variable> {
        self.variables.get(self.head(term).0.checked_sub(FIRST_VARIABLE)? as usize).copied()
    }

    /// `None` for an atom.
    pub fn sort(&self, term: TermId) -> Option<Sort> {
        match self.head(term).symbol() {
            Some(symbol) => self.signature[symbol].result,
            None => Some(self.as_variable(term)?.sort),
        }
    }

    pub fn meaning(&self, term: TermId) -> Meaning {
        self.head(term).symbol().map_or(Meaning::Free, |head| self.signature.meaning(head))
    }

    pub fn operator(&self, term: TermId) -> Option<Operator> {
        if let Meaning::Operator(operator) = self.meaning(term) { Some(operator) } else { None }
    }

    /// `None` unless it is a numeral.
    pub fn value(&self, term: TermId) -> Option<&Number> {
        self.signature.value(self.head(term).symbol()?)
    }

    /// `None` unless it is a number.
    pub fn numbers(&self, term: TermId) -> Option<Numbers> {
        self.signature.numbers(self.sort(term)?)
    }

    /// The number of symbols and variables in it as a tree, up to about two billion.
    pub fn weight(&self, term: TermId) -> u32 {
        self.weights[term.index()] >> 1
    }

    pub fn is_ground(&self, term: TermId) -> bool {
        self.weights[term.index()] & 1 == 0
    }

    #[inline]
    pub fn find(&self, head: Head, arguments: &[TermId]) -> Option<TermId> {
        self.table.find(head, arguments).map(TermId::new)
    }

    #[inline]
    pub fn add(&mut self, head: Head, arguments: &[TermId]) -> TermId {
        let term = self.table.add(head, arguments);
        if term == self.weights.len() {
            let own = 2 | u32::from(head.symbol().is_none() && head != Head::EQUALITY);
            let weights = arguments.iter().map(|argument| self.weights[argument.index()]);
            let sum = |a: u32, b: u32| (a & !1).saturating_add(b & !1) & !1 | (a | b) & 1;
            self.weights.push(weights.fold(own, sum));
        }
        TermId::new(term)
    }

    pub fn add_variable(&mut self, variable: Variable) -> TermId {
        let unused = Head(FIRST_VARIABLE + self.variables.len() as u32);
        let head = *self.variable_heads.entry(variable).or_insert(unused);
        self.variables.extend((head == unused).then_some(variable));
        self.add(head, &[])
    }

    pub fn add_numeral(&mut self, numbers: Numbers, value: Number) -> TermId {
        let head = self.signature.numeral(numbers, value);
        self.add(head.into(), &[])
    }

    pub fn add_operation(&mut self, operator: Operator, operands: &[TermId]) -> TermId {
        let numbers = self.numbers(operands[0]).expect("an operand is a number");
        let head = self.signature.operator(operator, numbers);
        self.add(head.into(), operands)
    }

    pub fn add_term(&mut self, term: &Term) -> TermId {
        match term {
            Term::Variable(variable) => self.add_variable(*variable),
            Term::Application(head, arguments) => self.add_application((*head).into(), arguments),
        }
    }

    pub fn add_literal(&mut self, logic::Literal { positive, atom }: &logic::Literal) -> Literal {
        let atom = self.add_application(Head::of(atom), atom.arguments());
        Literal { atom, positive: *positive }
    }

    fn add_application(&mut self, head: Head, arguments: &[Term]) -> TermId {
        let arguments: Vec<_> = arguments.iter().map(|term| self.add_term(term)).collect();
        self.add(head, &arguments)
    }

    /// A term of another bank, whose symbols this one has, but for those of arithmetic.
    pub fn import(&mut self, from: &Self, term: TermId, images: &mut Images) -> TermId {
        if let Some(&image) = images.get(&term) {
            return image;
        } else if let Some(variable) = from.as_variable(term) {
            return self.add_variable(variable);
        }
        let arguments = from.arguments(term).iter();
        let arguments: Vec<_> =
            descend(|| arguments.map(|&it| self.import(from, it, images)).collect());
        let image = match (from.meaning(term), from.value(term).zip(from.numbers(term))) {
            (Meaning::Operator(operator), _) => self.add_operation(operator, &arguments),
            (_, Some((value, numbers))) => self.add_numeral(numbers, value.clone()),
            _ => self.add(from.head(term), &arguments),
        };
        images.insert(term, image);
        image
    }

    /// `images` starts with the values of variables. Others stand for themselves.
    pub fn instantiate(&mut self, term: TermId, images: &mut Images) -> TermId {
        if self.is_ground(term) || images.is_empty() {
            return term;
        } else if let Some(&image) = images.get(&term) {
            return image;
        }
        let mut arguments = self.arguments(term).to_vec();
        descend(|| arguments.iter_mut().for_each(|it| *it = self.instantiate(*it, images)));
        let image = self.add(self.head(term), &arguments);
        images.insert(term, image);
        image
    }

    /// Each variable once, in reading order.
    pub fn variables(&self, terms: impl DoubleEndedIterator<Item = TermId>) -> Vec<TermId> {
        let (mut variables, mut seen) = (Vec::new(), FnvHashSet::default());
        let mut pending: Vec<_> = terms.rev().filter(|&term| !self.is_ground(term)).collect();
        while let Some(term) = pending.pop() {
            if !self.is_ground(term) && seen.insert(term) {
                variables.extend(self.as_variable(term).map(|_| term));
                pending.extend(self.arguments(term).iter().rev());
            }
        }
        variables
    }

    /// A literal as a tree, in which `argument` spells each argument of the atom.
    pub fn spell_literal(
        &self,
        Literal { atom, positive }: Literal,
        mut argument: impl FnMut(TermId) -> Term,
    ) -> logic::Literal {
        let arguments = self.arguments(atom);
        let atom = match self.head(atom).symbol() {
            Some(head) => Atom::Predicate(head, arguments.iter().map(|&it| argument(it)).collect()),
            None => Atom::equality(argument(arguments[0]), argument(arguments[1])),
        };
        logic::Literal { positive, atom }
    }

    /// The tree has [`Self::weight`] nodes, so the caller must know that this is small.
    pub fn tree(&self, term: TermId) -> Term {
        match self.head(term).symbol() {
            Some(head) => Term::Application(
                head,
                self.arguments(term).iter().map(|&it| self.tree(it)).collect(),
            ),
            None => Term::Variable(self.as_variable(term).expect("an equation is no term")),
        }
    }
}
