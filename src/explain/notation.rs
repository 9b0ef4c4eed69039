//! How the first-order symbols and variables of one proof or model are written.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{Binding, Expression, Sign};
use super::lambda::LambdaNotation;
use crate::logic::lambda::{Constant, Type};
use crate::logic::stack::descend;
use crate::logic::{Atom, Formula, Meaning, Signature, Sort, Symbol, Term, Variable};

/// Binary symbols that usually have a sign. Arithmetic has a claim to the first five.
const USUAL_SIGNS: [(Sign, &[&str]); 12] = [
    (Sign::TIMES, &["times", "multiply", "mult", "mul", "product"]),
    (Sign::PLUS, &["plus", "add", "sum", "addition"]),
    (Sign::MINUS, &["minus", "subtract"]),
    (Sign::LESS, &["less", "lt", "less_than"]),
    (Sign::AT_MOST, &["leq", "le", "less_equal", "less_or_equal"]),
    (Sign::MEMBER, &["in", "member"]),
    (Sign::SUBSET, &["subset"]),
    (Sign::new(" ∩ ", Binding::Sum), &["intersection"]),
    (Sign::new(" ∪ ", Binding::Sum), &["union"]),
    (Sign::new(" ⊓ ", Binding::Sum), &["meet"]),
    (Sign::new(" ⊔ ", Binding::Sum), &["join"]),
    (Sign::new(" ∘ ", Binding::Product), &["compose"]),
];
const SIGNS_OF_ARITHMETIC: usize = 5;

pub struct Notation<'a> {
    pub signature: &'a Signature,
    pub translation: Option<Meanings<'a>>,
    signs: BTreeMap<Symbol, Sign>,
    renamed: FxHashMap<Symbol, String>,
    taken: FxHashSet<String>,
    /// How many names have been made from each stem.
    stems: FxHashMap<String, usize>,
}

/// What the sorts and symbols stand for, if the problem is higher-order.
pub struct Meanings<'a> {
    pub lambdas: LambdaNotation<'a>,
    pub sorts: &'a [Type],
    pub symbols: &'a [Option<Constant>],
}

impl<'a> Notation<'a> {
    pub fn new(signature: &'a Signature, translation: Option<Meanings<'a>>) -> Self {
        let constants = translation.iter().flat_map(|it| it.lambdas.bank.names());
        let names = signature.symbols().map(|it| &*signature[it].name).chain(constants);
        let (taken, (signs, renamed, stems)) =
            (names.map(String::from).collect(), Default::default());
        Self { signature, translation, signs, renamed, taken, stems }
    }

    /// Gives signs to the binary symbols of these atoms that usually have one. Failing a product,
    /// an operation that is applied to its own results is written as one.
    pub fn choose_signs(&mut self, atoms: &[&Atom]) {
        let (signature, mut symbols) = (self.signature, Vec::new());
        atoms.iter().for_each(|it| it.for_each_symbol(&mut |it| symbols.push(it)));
        let is_binary = |&it: &Symbol| {
            signature[it].arguments.len() == 2 && signature.meaning(it) == Meaning::Free
        };
        symbols.retain(is_binary);
        let reserved = if signature.has_arithmetic() { SIGNS_OF_ARITHMETIC } else { 0 };
        for &(sign, names) in &USUAL_SIGNS[reserved..] {
            let suits = |&&it: &&Symbol| {
                names.contains(&&*signature[it].name)
                    && signature[it].result.is_none() == (sign.binding == Binding::Relation)
            };
            self.signs.extend(symbols.iter().find(suits).map(|&it| (it, sign)));
        }
        let mut nested = FxHashSet::default();
        atoms.iter().flat_map(|it| it.arguments()).for_each(|it| find_nested(it, &mut nested));
        nested.retain(|it| is_binary(it) && !self.signs.contains_key(it));
        if reserved == 0 && nested.len() == 1 && !self.signs.values().any(|&it| it == Sign::TIMES) {
            self.signs.extend(nested.into_iter().map(|it| (it, Sign::TIMES)));
        }
    }

    /// From now on the operation has no brackets within itself, if it has a sign.
    pub fn make_associative(&mut self, symbol: Symbol) {
        self.signs.entry(symbol).and_modify(|it| *it = it.associative());
    }

    /// Each sign, with the symbol that it stands for.
    pub fn signs(&self) -> impl Iterator<Item = (Sign, &str)> {
        self.signs.iter().map(|(&symbol, &sign)| (sign, &*self.signature[symbol].name))
    }

    /// The stem, or else the stem with a number.
    pub fn fresh_name(&mut self, stem: &str) -> String {
        let count = self.stems.entry(stem.into()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { stem.into() } else { format!("{stem}{count}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }

    pub fn rename(&mut self, symbol: Symbol, stem: &str) -> String {
        let name = self.fresh_name(stem);
        self.renamed.insert(symbol, name.clone());
        name
    }

    /// `variables` has the names of some, by index.
    pub fn term(&self, term: &Term, variables: &[String]) -> Expression {
        match term {
            Term::Variable(it) => Expression::name(&variable_name(*it, variables)),
            Term::Application(head, arguments) => self.application(*head, arguments, variables),
        }
    }

    pub fn literal(&self, sign: bool, atom: &Atom, variables: &[String]) -> Expression {
        let atom = match atom {
            Atom::Predicate(head, arguments) => self.application(*head, arguments, variables),
            Atom::Equality(sides) => Expression::Infix(
                Sign::EQUAL,
                sides.iter().map(|it| self.term(it, variables)).collect(),
            ),
        };
        if sign { atom } else { atom.negated() }
    }

    /// As an implication, if it has literals of both signs.
    pub fn clause(&self, literals: &[(bool, &Atom)]) -> Expression {
        let side = |wanted, sign, junction| {
            let atoms = literals.iter().filter(|it| it.0 == wanted);
            Expression::junction(junction, atoms.map(|it| self.literal(sign, it.1, &[])).collect())
        };
        match literals.first() {
            Some(&(sign, _)) if literals.iter().all(|it| it.0 == sign) => {
                side(sign, sign, Sign::OR)
            }
            Some(_) => {
                let sides = [side(false, true, Sign::AND), side(true, true, Sign::OR)];
                Expression::Infix(Sign::IMPLIES, sides.into())
            }
            None => Expression::truth(false),
        }
    }

    /// An outer `∀` goes without saying, unless it has types to tell.
    pub fn statement(&self, formula: &Formula, variables: &[String]) -> Expression {
        match formula {
            Formula::ForAll(_, body) if !self.signature.is_typed() => {
                self.statement(body, variables)
            }
            _ => self.formula(formula, variables),
        }
    }

    fn formula(&self, formula: &Formula, variables: &[String]) -> Expression {
        let operands = formula.operands().iter().map(|it| descend(|| self.formula(it, variables)));
        let mut operands = Vec::from_iter(operands);
        let typed = |bound: &[Variable]| {
            Vec::from_iter(
                bound.iter().map(|&it| (variable_name(it, variables), self.sort(it.sort))),
            )
        };
        match formula {
            Formula::Constant(value) => Expression::truth(*value),
            Formula::Atom(atom) => self.literal(true, atom, variables),
            Formula::Not(_) => operands.remove(0).negated(),
            Formula::And(_) => Expression::junction(Sign::AND, operands),
            Formula::Or(_) => Expression::junction(Sign::OR, operands),
            Formula::Implies(_) => Expression::Infix(Sign::IMPLIES, operands.into()),
            Formula::Equivalent(_) => Expression::Infix(Sign::EQUIVALENT, operands.into()),
            Formula::ForAll(bound, _) => Expression::bound("∀", &typed(bound), operands.remove(0)),
            Formula::Exists(bound, _) => Expression::bound("∃", &typed(bound), operands.remove(0)),
        }
    }

    fn sort(&self, sort: Sort) -> Option<String> {
        match &self.translation {
            Some(it) => Some(it.lambdas.type_name(it.sorts[sort.index()])),
            None => self.signature.is_typed().then(|| self.signature.sort_name(sort).into()),
        }
    }

    fn application(&self, head: Symbol, arguments: &[Term], variables: &[String]) -> Expression {
        let arguments =
            Vec::from_iter(arguments.iter().map(|it| descend(|| self.term(it, variables))));
        if let Some(Meanings { lambdas, symbols, .. }) = &self.translation
            && !self.renamed.contains_key(&head)
            && let Some(&Some(constant)) = symbols.get(head.index())
        {
            return lambdas.call(constant, arguments);
        }
        let name = match self.signature.meaning(head) {
            Meaning::Read => "select",
            Meaning::Store { .. } => "store",
            _ => self.renamed.get(&head).unwrap_or(&self.signature[head].name),
        };
        match self.signs.get(&head) {
            Some(&sign) => Expression::Infix(sign, arguments.into()),
            None => Expression::call(name, arguments),
        }
    }
}

pub fn variable_name(Variable { index, .. }: Variable, names: &[String]) -> String {
    let index = index as usize;
    let plain = || "XYZUVW".get(index..=index).map_or_else(|| format!("X{index}"), String::from);
    names.get(index).cloned().unwrap_or_else(plain)
}

fn find_nested(term: &Term, nested: &mut FxHashSet<Symbol>) {
    let Term::Application(head, arguments) = term else { return };
    for argument in arguments {
        nested.extend(matches!(argument, Term::Application(it, _) if it == head).then_some(head));
        descend(|| find_nested(argument, nested));
    }
}
