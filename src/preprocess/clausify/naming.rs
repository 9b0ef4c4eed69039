//! Names for the subformulas that distribution would copy too often.
//!
//! One pass measures clause forms from the bottom up and picks operands to name; only if it picks
//! any does a second pass build a new formula. A name is defined by an equivalence, but only the
//! directions that its polarity needs become clauses (Plaisted and Greenbaum).

use std::borrow::Cow;
use std::{iter, ptr};

use fnv::{FnvHashMap, FnvHashSet};

use super::nnf::{Kind, Nnf};
use super::symbols::{NewSymbols, as_terms};
use crate::logic::{Atom, Formula, Symbol, Variable};

/// In a disjunction of more conjunctions than this, all are named, since each clause that
/// distribution made would repeat nearly all the names.
const MAX_FACTORS: usize = 64;

/// A formula with some subformulas replaced by names.
pub struct Named<'a> {
    pub formula: Cow<'a, Formula>,
    /// Each uses only earlier ones.
    pub definitions: Vec<Definition>,
}

pub struct Definition {
    pub symbol: Symbol,
    variables: Vec<Variable>,
    name: Formula,
    body: Formula,
    polarity: Polarity,
}

/// If `is_exact`, every definition has both directions.
pub fn name<'a>(
    formula: &'a Formula,
    threshold: u64,
    is_exact: bool,
    symbols: &mut impl NewSymbols,
) -> Named<'a> {
    let mut chooser = Chooser { threshold, chosen: FnvHashMap::default() };
    chooser.measure(formula, Polarity { positive: true, negative: is_exact });
    let mut definitions = Vec::new();
    let formula = if chooser.chosen.is_empty() {
        Cow::Borrowed(formula)
    } else {
        Cow::Owned(chooser.fold(formula, &mut definitions, symbols))
    };
    Named { formula, definitions }
}

impl Named<'_> {
    /// The formula, and then the needed directions of each definition.
    pub fn parts(&self) -> impl Iterator<Item = Nnf<'_>> {
        iter::once(Nnf::new(&self.formula, true))
            .chain(self.definitions.iter().map(Definition::nnf))
    }
}

impl Definition {
    pub fn equivalence(&self) -> Formula {
        let sides = Formula::Equivalent(Box::new([self.name.clone(), self.body.clone()]));
        if self.variables.is_empty() {
            return sides;
        }
        Formula::ForAll(self.variables.clone(), Box::new(sides))
    }

    fn nnf(&self) -> Nnf<'_> {
        let directions = [(true, self.polarity.positive), (false, self.polarity.negative)]
            .into_iter()
            .filter(|&(_, needed)| needed)
            .map(|(sign, _)| Nnf::either(&self.name, !sign, &self.body, sign));
        Nnf::quantified(Kind::All, self.variables.clone(), Nnf::junction(Kind::All, directions))
    }
}

/// The signs with which a subformula occurs once equivalences are expanded.
#[derive(Clone, Copy)]
struct Polarity {
    positive: bool,
    negative: bool,
}

impl Polarity {
    const BOTH: Self = Self { positive: true, negative: true };

    fn signed(self, sign: bool) -> Self {
        if sign { self } else { Self { positive: self.negative, negative: self.positive } }
    }
}

/// The size of a clause form. Floating point, since what is never built may be astronomical.
#[derive(Clone, Copy)]
struct Size {
    clauses: f64,
    literals: f64,
}

impl Size {
    fn and(self, other: Self) -> Self {
        Self { clauses: self.clauses + other.clauses, literals: self.literals + other.literals }
    }

    fn or(self, other: Self) -> Self {
        let literals = self.literals * other.clauses + other.literals * self.clauses;
        Self { clauses: self.clauses * other.clauses, literals }
    }
}

/// The clause forms of a formula and of its negation.
#[derive(Clone, Copy)]
struct Measure {
    positive: Size,
    negative: Size,
    atoms: f64,
}

impl Measure {
    const ATOM: Self = {
        let size = Size { clauses: 1.0, literals: 1.0 };
        Self { positive: size, negative: size, atoms: 1.0 }
    };
    const FALSE: Self = Self {
        positive: Size { clauses: 1.0, literals: 0.0 },
        negative: Size { clauses: 0.0, literals: 0.0 },
        atoms: 0.0,
    };

    fn signed(self, sign: bool) -> Self {
        if sign { self } else { Self { positive: self.negative, negative: self.positive, ..self } }
    }

    fn or(self, other: Self) -> Self {
        Self {
            positive: self.positive.or(other.positive),
            negative: self.negative.and(other.negative),
            atoms: self.atoms + other.atoms,
        }
    }

    fn equivalent(self, other: Self) -> Self {
        Self {
            positive: self.negative.or(other.positive).and(self.positive.or(other.negative)),
            negative: self.positive.or(other.positive).and(self.negative.or(other.negative)),
            atoms: self.atoms + other.atoms,
        }
    }

    fn clauses_of_both(self) -> f64 {
        self.positive.clauses + self.negative.clauses
    }
}

struct Chooser {
    threshold: u64,
    /// The subformulas to name, by address.
    chosen: FnvHashMap<*const Formula, Polarity>,
}

impl Chooser {
    /// Chooses names within `formula`, and measures what is left.
    fn measure(&mut self, formula: &Formula, polarity: Polarity) -> Measure {
        match formula {
            // A constant may absorb its neighbours, but they are expanded first and so must count.
            Formula::Constant(_) | Formula::Atom(_) => Measure::ATOM,
            Formula::And(operands) | Formula::Or(operands) if operands.is_empty() => Measure::ATOM,
            Formula::Not(operand) => self.measure(operand, polarity.signed(false)).signed(false),
            Formula::Or(operands) => {
                self.disjunction(operands.iter().zip(iter::repeat(true)), polarity)
            }
            Formula::And(operands) => self
                .disjunction(operands.iter().zip(iter::repeat(false)), polarity.signed(false))
                .signed(false),
            Formula::Implies(operands) => {
                self.disjunction(operands.iter().zip([false, true]), polarity)
            }
            Formula::Equivalent(operands) => self.equivalence(operands, polarity),
            Formula::ForAll(_, body) | Formula::Exists(_, body) => self.measure(body, polarity),
        }
    }

    /// Multiplies out the smaller disjuncts, and names those that no longer fit.
    fn disjunction<'a>(
        &mut self,
        disjuncts: impl Iterator<Item = (&'a Formula, bool)>,
        polarity: Polarity,
    ) -> Measure {
        let mut whole = Measure::FALSE;
        let mut factors = Vec::new();
        for (operand, sign) in disjuncts {
            let measure = self.measure(operand, polarity.signed(sign)).signed(sign);
            if polarity.positive && measure.positive.clauses > 1.0 {
                factors.push((operand, sign, measure));
            } else {
                whole = whole.or(measure);
            }
        }
        factors.sort_by(|(.., a), (.., b)| a.positive.clauses.total_cmp(&b.positive.clauses));
        let is_wide = factors.len() > MAX_FACTORS;
        for (operand, sign, measure) in factors {
            let product = whole.or(measure);
            let apart = whole.positive.clauses + measure.positive.clauses;
            if is_wide || self.blows_up(product.positive, apart, product.atoms) {
                self.chosen.insert(ptr::from_ref(operand), polarity.signed(sign));
                whole = whole.or(Measure::ATOM);
            } else {
                whole = product;
            }
        }
        whole
    }

    fn equivalence(&mut self, operands: &[Formula; 2], polarity: Polarity) -> Measure {
        let mut sides = operands.each_ref().map(|side| self.measure(side, Polarity::BOTH));
        let larger = usize::from(sides[1].clauses_of_both() > sides[0].clauses_of_both());
        for side in [larger, 1 - larger] {
            let whole = sides[0].equivalent(sides[1]);
            let apart = sides[0].clauses_of_both() + sides[1].clauses_of_both();
            let blows_up = polarity.positive && self.blows_up(whole.positive, apart, whole.atoms)
                || polarity.negative && self.blows_up(whole.negative, apart, whole.atoms);
            if blows_up && sides[side].atoms > 1.0 {
                self.chosen.insert(ptr::from_ref(&operands[side]), Polarity::BOTH);
                sides[side] = Measure::ATOM;
            }
        }
        sides[0].equivalent(sides[1])
    }

    /// `apart` is the number of clauses that the operands have on their own.
    fn blows_up(&self, size: Size, apart: f64, atoms: f64) -> bool {
        let threshold = self.threshold as f64;
        size.clauses > threshold.max(apart) || size.literals > threshold * atoms
    }

    fn fold(
        &self,
        formula: &Formula,
        definitions: &mut Vec<Definition>,
        symbols: &mut impl NewSymbols,
    ) -> Formula {
        let mut fold = |operand: &Formula| self.fold(operand, definitions, symbols);
        let body = match formula {
            Formula::Constant(_) | Formula::Atom(_) => formula.clone(),
            Formula::Not(operand) => Formula::Not(Box::new(fold(operand))),
            Formula::And(operands) => Formula::And(operands.iter().map(fold).collect()),
            Formula::Or(operands) => Formula::Or(operands.iter().map(fold).collect()),
            Formula::Implies(sides) => Formula::Implies(Box::new(sides.each_ref().map(fold))),
            Formula::Equivalent(sides) => Formula::Equivalent(Box::new(sides.each_ref().map(fold))),
            Formula::ForAll(bound, body) => Formula::ForAll(bound.clone(), Box::new(fold(body))),
            Formula::Exists(bound, body) => Formula::Exists(bound.clone(), Box::new(fold(body))),
        };
        let Some(&polarity) = self.chosen.get(&ptr::from_ref(formula)) else { return body };
        let mut free = FnvHashSet::default();
        add_free_variables(&body, &mut free);
        let mut variables = Vec::from_iter(free);
        variables.sort_unstable();
        let symbol = symbols.symbol(&variables, None);
        let name = Formula::Atom(Atom::Predicate(symbol, as_terms(&variables)));
        definitions.push(Definition { symbol, variables, name: name.clone(), body, polarity });
        name
    }
}

/// Relies on binders having distinct variables.
fn add_free_variables(formula: &Formula, free: &mut FnvHashSet<Variable>) {
    formula.operands().iter().for_each(|operand| add_free_variables(operand, free));
    match formula {
        Formula::Atom(atom) => atom.for_each_variable(&mut |variable| _ = free.insert(variable)),
        Formula::ForAll(variables, _) | Formula::Exists(variables, _) => {
            variables.iter().for_each(|variable| _ = free.remove(variable));
        }
        _ => {}
    }
}
