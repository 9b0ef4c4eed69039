//! The sorts and symbols of arithmetic, which a signature gains on demand.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Declaration, Meaning, Number, Origin, Signature, Sort, SortKind, Symbol};

/// A product that would multiply out to more monomials, or to a higher degree, counts as an unknown.
pub const MAX_MONOMIALS: usize = 256;
pub const MAX_DEGREE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Numbers {
    Integers,
    Rationals,
    Reals,
}

/// How an integral division rounds: so that the remainder is not negative, towards zero, or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Euclidean,
    Truncating,
    Flooring,
}

/// TPTP's. A division by zero is an unknown function of the dividend, one for each operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Less,
    LessEq,
    Greater,
    GreaterEq,
    IsInt,
    IsRat,
    Negate,
    Sum,
    Difference,
    Product,
    Quotient,
    IntegralQuotient(Rounding),
    Remainder(Rounding),
    Floor,
    Ceiling,
    Truncate,
    Round,
    Abs,
    Convert(Numbers),
}

use Operator::*;

const NAMES: [(&str, Operator); 25] = [
    ("$less", Less),
    ("$lesseq", LessEq),
    ("$greater", Greater),
    ("$greatereq", GreaterEq),
    ("$is_int", IsInt),
    ("$is_rat", IsRat),
    ("$uminus", Negate),
    ("$sum", Sum),
    ("$difference", Difference),
    ("$product", Product),
    ("$quotient", Quotient),
    ("$quotient_e", IntegralQuotient(Rounding::Euclidean)),
    ("$quotient_t", IntegralQuotient(Rounding::Truncating)),
    ("$quotient_f", IntegralQuotient(Rounding::Flooring)),
    ("$remainder_e", Remainder(Rounding::Euclidean)),
    ("$remainder_t", Remainder(Rounding::Truncating)),
    ("$remainder_f", Remainder(Rounding::Flooring)),
    ("$floor", Floor),
    ("$ceiling", Ceiling),
    ("$truncate", Truncate),
    ("$round", Round),
    ("$abs", Abs),
    ("$to_int", Convert(Numbers::Integers)),
    ("$to_rat", Convert(Numbers::Rationals)),
    ("$to_real", Convert(Numbers::Reals)),
];

impl Operator {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|it| it.1 == self).expect("each has a name").0
    }

    pub fn arity(self) -> usize {
        let is_binary = matches!(self, Sum | Difference | Product) || self.is_division();
        1 + usize::from(is_binary || self.is_comparison())
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Less | LessEq | Greater | GreaterEq)
    }

    pub fn is_predicate(self) -> bool {
        self.is_comparison() || matches!(self, IsInt | IsRat)
    }

    /// What it makes of such operands. `None` for a predicate.
    pub fn result(self, operands: Numbers) -> Option<Numbers> {
        match self {
            _ if self.is_predicate() => None,
            Quotient => Some(operands.max(Numbers::Rationals)),
            Convert(target) => Some(target),
            _ => Some(operands),
        }
    }

    pub fn is_division(self) -> bool {
        matches!(self, Quotient | IntegralQuotient(_) | Remainder(_))
    }

    /// A predicate gives 0 or 1, and a unary operator ignores `y`. `None` for a division by zero.
    pub fn apply(self, x: &Number, y: &Number) -> Option<Number> {
        let truth = |holds: bool| i64::from(holds).into();
        Some(match self {
            _ if self.is_division() && y.is_zero() => return None,
            Less => truth(x < y),
            LessEq => truth(x <= y),
            Greater => truth(x > y),
            GreaterEq => truth(x >= y),
            IsInt => truth(x.is_integer()),
            IsRat => truth(true),
            Negate => -x,
            Sum => x + y,
            Difference => x - y,
            Product => x * y,
            Quotient => x / y,
            IntegralQuotient(Rounding::Truncating) => (x / y).truncate(),
            IntegralQuotient(Rounding::Euclidean) if y.is_negative() => (x / y).ceiling(),
            IntegralQuotient(_) => (x / y).floor(),
            Remainder(rounding) => x - &(y * &IntegralQuotient(rounding).apply(x, y)?),
            Floor | Convert(Numbers::Integers) => x.floor(),
            Ceiling => x.ceiling(),
            Truncate => x.truncate(),
            Round => x.round(),
            Abs => x.abs(),
            Convert(_) => x.clone(),
        })
    }
}

impl Numbers {
    pub const ALL: [Self; 3] = [Self::Integers, Self::Rationals, Self::Reals];

    pub fn name(self) -> &'static str {
        ["$int", "$rat", "$real"][self as usize]
    }

    /// The sort of a TPTP literal.
    pub fn of_literal(text: &str) -> Self {
        match text {
            _ if text.contains('/') => Self::Rationals,
            _ if text.contains(['.', 'e', 'E']) => Self::Reals,
            _ => Self::Integers,
        }
    }

    /// The TPTP literal of this sort and value, if there is one.
    pub fn literal(self, value: &Number) -> Option<String> {
        match self {
            Self::Integers => value.is_integer().then(|| value.to_string()),
            Self::Rationals if value.is_integer() => Some(format!("{value}/1")),
            Self::Rationals => Some(value.to_string()),
            Self::Reals => value.decimal(),
        }
    }
}

/// What a signature has of arithmetic. Only the methods below add to it, so each symbol has the
/// type that its meaning calls for.
#[derive(Clone, Debug, Default)]
pub(super) struct Arithmetic {
    sorts: [Option<Sort>; 3],
    operators: FxHashMap<(Operator, Numbers), Symbol>,
    numerals: FxHashMap<(Numbers, Number), Symbol>,
    values: FxHashMap<Symbol, Number>,
}

impl Signature {
    pub fn has_arithmetic(&self) -> bool {
        self.arithmetic.sorts.iter().any(Option::is_some)
    }

    pub fn numbers(&self, sort: Sort) -> Option<Numbers> {
        if let SortKind::Numbers(numbers) = self.sort_kind(sort) { Some(numbers) } else { None }
    }

    pub fn number_sort(&mut self, numbers: Numbers) -> Sort {
        self.arithmetic.sorts[numbers as usize].unwrap_or_else(|| {
            let sort = self.add_sort(numbers.name().into());
            self.set_sort_kind(sort, SortKind::Numbers(numbers));
            *Arc::make_mut(&mut self.arithmetic).sorts[numbers as usize].insert(sort)
        })
    }

    /// The operator whose operands are these numbers.
    pub fn operator(&mut self, operator: Operator, numbers: Numbers) -> Symbol {
        self.find_operator(operator, numbers).unwrap_or_else(|| {
            let result = operator.result(numbers).map(|it| self.number_sort(it));
            let arguments = vec![self.number_sort(numbers); operator.arity()];
            let declaration =
                Declaration::free(operator.name().into(), arguments, result, Origin::Input);
            let symbol = self
                .add_symbol(Declaration { meaning: Meaning::Operator(operator), ..declaration });
            Arc::make_mut(&mut self.arithmetic).operators.insert((operator, numbers), symbol);
            symbol
        })
    }

    /// The value must have a [literal](Numbers::literal).
    pub fn numeral(&mut self, numbers: Numbers, value: Number) -> Symbol {
        let key = (numbers, value);
        self.arithmetic.numerals.get(&key).copied().unwrap_or_else(|| {
            let name = numbers.literal(&key.1).expect("the value has a literal");
            let declaration =
                Declaration::free(name, Vec::new(), Some(self.number_sort(numbers)), Origin::Input);
            let symbol = self.add_symbol(Declaration { meaning: Meaning::Numeral, ..declaration });
            let arithmetic = Arc::make_mut(&mut self.arithmetic);
            arithmetic.values.insert(symbol, key.1.clone());
            arithmetic.numerals.insert(key, symbol);
            symbol
        })
    }

    pub fn find_operator(&self, operator: Operator, numbers: Numbers) -> Option<Symbol> {
        self.arithmetic.operators.get(&(operator, numbers)).copied()
    }

    pub fn find_numeral(&self, numbers: Numbers, value: Number) -> Option<Symbol> {
        self.arithmetic.numerals.get(&(numbers, value)).copied()
    }

    /// The value of a numeral.
    pub fn value(&self, symbol: Symbol) -> Option<&Number> {
        self.arithmetic.values.get(&symbol)
    }
}
