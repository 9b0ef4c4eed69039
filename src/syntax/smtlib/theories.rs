//! The theories' symbols, and the rules of typing.

use super::context::{Context, Generic};
use super::datatypes::VariantSymbols;
use super::sexp::Sexp;
use super::unsupported::unknown;
use super::{Fault, Read};
use crate::logic::Operator::{self, *};
use crate::logic::{
    Declaration, Expression, Head, Meaning, Number, Numbers, Origin, Rounding, SortKind, Symbol,
    Type,
};

/// A function's name and arguments.
pub struct Call<'a, 'w> {
    pub name: Sexp<'a>,
    pub written: &'w [Sexp<'a>],
    pub operands: Vec<Expression>,
}

impl Call<'_, '_> {
    pub fn has_arity(&self, arity: usize) -> Read<()> {
        if self.operands.len() == arity { Ok(()) } else { Err(self.misapplied("", arity)) }
    }

    fn has_at_least(&self, arity: usize) -> Read<()> {
        if self.operands.len() >= arity { Ok(()) } else { Err(self.misapplied("at least ", arity)) }
    }

    fn misapplied(&self, bound: &str, arity: usize) -> Box<Fault> {
        let (name, given, plural) =
            (self.name, self.operands.len(), ["s", ""][(arity == 1) as usize]);
        name.ill_typed(format_args!("{name} takes {bound}{arity} argument{plural}, not {given}"))
    }
}

impl Context {
    /// An integer is taken for a real where one is wanted, as other solvers take it.
    pub fn convert(&mut self, at: Sexp, value: Expression, wanted: Type) -> Read<Expression> {
        let found = self.source[value].result;
        if found == wanted {
            return Ok(value);
        }
        if [found, wanted].map(|it| self.numbers(it))
            != [Numbers::Integers, Numbers::Reals].map(Some)
        {
            let (found, wanted) = (self.spell(found), self.spell(wanted));
            return Err(at.ill_typed(format_args!("{at} has the sort {found}, not {wanted}")));
        }
        Ok(match self.value(value) {
            Some(number) => self.numeral(Numbers::Reals, number),
            None => self.operate(Convert(Numbers::Reals), &[value]),
        })
    }

    pub fn convert_all(&mut self, call: &mut Call, types: &[Type]) -> Read<()> {
        call.has_arity(types.len())?;
        for ((operand, &at), &wanted) in call.operands.iter_mut().zip(call.written).zip(types) {
            *operand = self.convert(at, *operand, wanted)?;
        }
        Ok(())
    }

    /// Gives them all one type. There must be an operand.
    pub fn unify(&mut self, written: &[Sexp], operands: &mut [Expression]) -> Read<Type> {
        let mut types = operands.iter().map(|&it| self.source[it].result);
        let real = types.find(|&it| self.numbers(it) == Some(Numbers::Reals));
        let common = real.unwrap_or(self.source[operands[0]].result);
        for (operand, &at) in operands.iter_mut().zip(written) {
            *operand = self.convert(at, *operand, common)?;
        }
        Ok(common)
    }

    pub fn checked(&mut self, symbol: Symbol, mut call: Call) -> Read<Expression> {
        let sorts = &self.source.signature[symbol].arguments;
        let types: Vec<_> = sorts.iter().map(|&it| self.source.type_of(it)).collect();
        self.convert_all(&mut call, &types)?;
        Ok(self.apply(symbol, &call.operands))
    }

    /// The variant's symbols at the sort of the call's one argument.
    pub fn variant_of(
        &self,
        call: &Call,
        datatype: usize,
        variant: usize,
    ) -> Read<&VariantSymbols> {
        call.has_arity(1)?;
        let (name, sort) = (call.name, self.source[call.operands[0]].result);
        self.variant(sort, datatype, variant).ok_or_else(|| {
            name.ill_typed(format_args!("{name} does not apply to the sort {}", self.spell(sort)))
        })
    }

    pub fn quantify(
        &mut self,
        head: Head,
        mut bound: Vec<Expression>,
        body: Expression,
    ) -> Expression {
        // A variable that is a formula needs the sort of truth values.
        bound.iter().for_each(|&variable| _ = self.sort_of(self.source[variable].result));
        bound.push(body);
        self.formula(head, &bound)
    }

    pub fn numeral(&mut self, numbers: Numbers, value: Number) -> Expression {
        let symbol = self.source.signature.numeral(numbers, value);
        self.apply(symbol, &[])
    }

    fn value(&self, expression: Expression) -> Option<Number> {
        let Head::Apply(symbol) = self.source[expression].head else { return None };
        self.source.signature.value(symbol).cloned()
    }

    pub fn built_in(&mut self, name: &str, mut call: Call) -> Read<Expression> {
        match name {
            "true" | "false" => {
                call.has_arity(0).map(|()| self.formula(Head::Constant(name == "true"), &[]))
            }
            "not" => {
                self.convert_all(&mut call, &[None])?;
                Ok(self.formula(Head::Not, &call.operands))
            }
            "and" | "or" | "xor" | "=>" | "implies" => self.connective(name, call),
            "=" | "iff" | "distinct" => {
                call.has_at_least(if name == "distinct" { 1 } else { 2 })?;
                let sort = self.unify(call.written, &mut call.operands)?;
                Ok(match name {
                    "distinct" => self.distinct(sort, &call.operands),
                    _ => self.chain(&call.operands, |this, pair| this.formula(Head::Equal, pair)),
                })
            }
            "ite" => {
                call.has_arity(3)?;
                self.convert(call.written[0], call.operands[0], None)?;
                let result = self.unify(&call.written[1..], &mut call.operands[1..])?;
                Ok(self.source.add(Head::Conditional, &call.operands, result))
            }
            "select" | "store" => {
                call.has_at_least(1)?;
                let (array, sort) = (call.written[0], self.source[call.operands[0]].result);
                let access = self.instance(sort).and_then(|instance| instance.access);
                let access =
                    access.ok_or_else(|| array.ill_typed(format!("{array} is no array")))?;
                self.checked(access[usize::from(name == "store")], call)
            }
            _ => self.arithmetic(name, call),
        }
    }

    fn connective(&mut self, name: &str, mut call: Call) -> Read<Expression> {
        let types = vec![None; call.operands.len()];
        self.convert_all(&mut call, &types)?;
        if let "and" | "or" = name {
            return Ok(
                self.formula(if name == "or" { Head::Or } else { Head::And }, &call.operands)
            );
        }
        call.has_at_least(2)?;
        let operands = call.operands.into_iter();
        let result = match name {
            "xor" => operands.reduce(|left, right| self.distinct(None, &[left, right])),
            _ => operands.rev().reduce(|then, given| self.formula(Head::Implies, &[given, then])),
        };
        Ok(result.expect("there are operands"))
    }

    fn chain(
        &mut self,
        operands: &[Expression],
        link: impl Fn(&mut Self, &[Expression]) -> Expression,
    ) -> Expression {
        let links: Vec<_> = operands.windows(2).map(|pair| link(self, pair)).collect();
        self.formula(Head::And, &links)
    }

    fn distinct(&mut self, of: Type, operands: &[Expression]) -> Expression {
        match (operands.len(), of) {
            (2, _) => {
                let equation = self.formula(Head::Equal, operands);
                self.formula(Head::Not, &[equation])
            }
            (arity @ 3.., Some(sort)) => {
                let symbol = *self
                    .generics
                    .entry((Generic::Distinct { arity }, sort))
                    .or_insert_with(|| {
                        let free = Declaration::free(
                            "$distinct".into(),
                            vec![sort; arity],
                            None,
                            Origin::Input,
                        );
                        self.source
                            .signature
                            .add_symbol(Declaration { meaning: Meaning::Distinct, ..free })
                    });
                self.apply(symbol, operands)
            }
            // There are only two truth values.
            (arity, _) => self.formula(Head::Constant(arity < 2), &[]),
        }
    }

    /// `(as const A)` is a function, with an axiom that says what its values hold.
    pub fn constant_array(&mut self, call: Call, of: Type) -> Read<Expression> {
        let kind = of.map(|sort| (sort, self.source.signature.sort_kind(sort)));
        let Some((array, SortKind::Array { index, element })) = kind else {
            return Err(call.name.ill_typed("`const` needs a sort of arrays"));
        };
        if let Some(&symbol) = self.generics.get(&(Generic::ConstantArray, array)) {
            return self.checked(symbol, call);
        }
        let name = format!("(as const {})", self.spell(of));
        let symbol = self.add_symbol(&name, vec![element], of, Meaning::Free);
        self.generics.insert((Generic::ConstantArray, array), symbol);
        let [value, key] = [element, index].map(|it| self.fresh_variable(self.source.type_of(it)));
        let [read, _] = self.instances[&array].access.expect("an array has them");
        let constant = self.apply(symbol, &[value]);
        let entry = self.apply(read, &[constant, key]);
        let equation = self.formula(Head::Equal, &[entry, value]);
        let axiom = self.quantify(Head::ForAll, vec![value, key], equation);
        self.assert(axiom, None);
        self.checked(symbol, call)
    }

    pub fn divisible(&mut self, mut call: Call, divisor: Expression) -> Read<Expression> {
        let integers = Some(self.source.signature.number_sort(Numbers::Integers));
        self.convert_all(&mut call, &[integers])?;
        let divisor = self.value(divisor).filter(|it| it.is_positive() && it.is_integer());
        let divisor = divisor.ok_or_else(|| call.name.expected("a positive divisor"))?;
        let [divisor, zero] = [divisor, Number::ZERO].map(|it| self.numeral(Numbers::Integers, it));
        let remainder = self.operate(Remainder(Rounding::Euclidean), &[call.operands[0], divisor]);
        Ok(self.formula(Head::Equal, &[remainder, zero]))
    }

    fn arithmetic(&mut self, name: &str, mut call: Call) -> Read<Expression> {
        let (operator, wanted) = match name {
            "+" => (Sum, None),
            "*" => (Product, None),
            "-" if call.operands.len() == 1 => (Negate, None),
            "-" => (Difference, None),
            "<" => (Less, None),
            "<=" => (LessEq, None),
            ">" => (Greater, None),
            ">=" => (GreaterEq, None),
            "abs" => (Abs, None),
            "/" => (Quotient, Some(Numbers::Reals)),
            "div" => (IntegralQuotient(Rounding::Euclidean), Some(Numbers::Integers)),
            "mod" => (Remainder(Rounding::Euclidean), Some(Numbers::Integers)),
            "to_real" => (Convert(Numbers::Reals), Some(Numbers::Reals)),
            "to_int" => (Convert(Numbers::Integers), Some(Numbers::Reals)),
            "is_int" => (IsInt, Some(Numbers::Reals)),
            _ => return self.negative_literal(name, &call),
        };
        match operator {
            Sum | Product => call.has_at_least(1)?,
            _ if operator.arity() == 1 => call.has_arity(1)?,
            _ => call.has_at_least(2)?,
        }
        let common = self.unify(call.written, &mut call.operands)?;
        let numbers = wanted.or(self.numbers(common)).unwrap_or(self.numerals);
        let types = vec![Some(self.source.signature.number_sort(numbers)); call.operands.len()];
        self.convert_all(&mut call, &types)?;
        let (first, operands) = (call.operands[0], &call.operands[..]);
        Ok(match (operator, self.value(first)) {
            (Convert(Numbers::Reals), _) => first,
            (Negate, Some(value)) => self.numeral(numbers, -&value),
            (Sum | Product, _) => self.balanced(operator, operands),
            _ if operator.arity() == 1 => self.operate(operator, operands),
            _ if operator.is_comparison() => {
                self.chain(operands, |it, pair| it.operate(operator, pair))
            }
            _ => operands[1..].iter().fold(first, |left, &it| self.operate(operator, &[left, it])),
        })
    }

    /// The standard has no `-5`, but Z3 reads it.
    fn negative_literal(&mut self, name: &str, call: &Call) -> Read<Expression> {
        let is_literal = |it: &&str| {
            it.starts_with(|first: char| first.is_ascii_digit())
                && it.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        };
        let value = name.strip_prefix('-').filter(is_literal).and_then(Number::parse);
        let value = value.ok_or_else(|| unknown("symbol", call.name))?;
        let numbers = if name.contains('.') { Numbers::Reals } else { self.numerals };
        call.has_arity(0).map(|()| self.numeral(numbers, -&value))
    }

    /// A long sum makes a shallow tree.
    fn balanced(&mut self, operator: Operator, operands: &[Expression]) -> Expression {
        if let &[only] = operands {
            return only;
        }
        let (left, right) = operands.split_at(operands.len().div_ceil(2));
        let halves = [left, right].map(|half| self.balanced(operator, half));
        self.operate(operator, &halves)
    }

    /// The operands are numbers of one sort.
    fn operate(&mut self, operator: Operator, operands: &[Expression]) -> Expression {
        let numbers = self.numbers(self.source[operands[0]].result).expect("it is a number");
        let symbol = self.source.signature.operator(operator, numbers);
        self.apply(symbol, operands)
    }
}
