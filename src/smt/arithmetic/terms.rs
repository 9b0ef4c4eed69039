//! From terms to linear forms, and back. A monomial counts as an unknown of its own.

use std::sync::Arc;

use super::linear::{Column, Linear};
use super::{Arithmetic, Meaning};
use crate::logic::Operator::*;
use crate::logic::stack::descend;
use crate::logic::{MAX_DEGREE, MAX_MONOMIALS, Number, Numbers};
use crate::term::{Bank, TermId};

impl Arithmetic {
    /// Of a term that is a number. It must expand a term at most as far as the checker does.
    pub fn linear(&mut self, term: TermId, bank: &mut Bank) -> Arc<Linear> {
        if let Some(known) = self.forms.get(&term) {
            return known.clone();
        }
        let expanded = descend(|| self.expand(term, bank));
        let form =
            Arc::new(expanded.unwrap_or_else(|| self.add_unknown(term, Vec::new(), bank).into()));
        self.work += 2 + form.terms.len() as u64 / 4;
        self.form_bytes += 96 + size_of_val(&*form.terms);
        self.forms.insert(term, form.clone());
        form
    }

    fn expand(&mut self, term: TermId, bank: &mut Bank) -> Option<Linear> {
        if let Some(value) = bank.value(term) {
            return Some(value.clone().into());
        }
        let (operator, operands) = (bank.operator(term)?, bank.arguments(term));
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let [x, y] = [first, last].map(|operand| self.linear(operand, bank));
        match operator {
            Negate => Some(x.times(&(-1).into())),
            Sum => Some(x.plus(&Number::ONE, &y)),
            Difference => Some(x.minus(&y)),
            Product => self.product(&x, &y, bank),
            Quotient if y.terms.is_empty() && !y.constant.is_zero() => {
                Some(x.times(&(&Number::ONE / &y.constant)))
            }
            Convert(Numbers::Integers) if bank.numbers(first) != Some(Numbers::Integers) => None,
            Convert(target) if self.numbers(&x) <= target => Some(Linear::clone(&x)),
            _ => None,
        }
    }

    fn product(&mut self, x: &Linear, y: &Linear, bank: &mut Bank) -> Option<Linear> {
        let length = |it: &Linear| it.terms.len() + usize::from(!it.constant.is_zero());
        let degrees =
            [x, y].map(|it| it.terms.iter().map(|it| self.factors(it.0).len()).max().unwrap_or(0));
        (degrees.contains(&0)
            || length(x) * length(y) <= MAX_MONOMIALS && degrees[0] + degrees[1] <= MAX_DEGREE)
            .then_some(())?;
        let mut product =
            x.times(&y.constant).plus(&x.constant, &Linear { constant: Number::ZERO, ..y.clone() });
        for ((left, a), (right, b)) in
            x.terms.iter().flat_map(|it| y.terms.iter().map(move |other| (it, other)))
        {
            let mut factors = [self.factors(*left), self.factors(*right)].concat();
            factors.sort_unstable();
            product = product.plus(&(a * b), &self.monomial(&factors, bank).into());
        }
        Some(product)
    }

    /// Its term multiplies the monomial of the earlier factors by the last.
    fn monomial(&mut self, factors: &[Column], bank: &mut Bank) -> Column {
        let (&last, earlier) = factors.split_last().expect("a monomial has a factor");
        if let Some(&known) = self.monomials.get(factors).or(earlier.is_empty().then_some(&last)) {
            return known;
        }
        let parts = [self.monomial(earlier, bank), last];
        let numbers =
            self.columns[parts[0].index()].numbers.max(self.columns[last.index()].numbers);
        let operands = parts.map(|it| self.term(&it.into(), numbers, bank));
        let term = bank.add_operation(Product, &operands);
        let column = self.add_unknown(term, factors.to_vec(), bank);
        self.monomials.insert(factors.to_vec(), column);
        self.forms.insert(term, Arc::new(column.into()));
        column
    }

    /// An unknown that is no product is its own only factor.
    pub fn factors(&self, column: Column) -> Vec<Column> {
        match &self.columns[column.index()].meaning {
            Meaning::Unknown(_, factors) if !factors.is_empty() => factors.clone(),
            _ => vec![column],
        }
    }

    pub fn find_monomial(&self, factors: &[Column]) -> Option<Column> {
        if let [only] = factors { Some(*only) } else { self.monomials.get(factors).copied() }
    }

    /// The least sort that holds all its unknowns.
    pub fn numbers(&self, form: &Linear) -> Numbers {
        form.terms
            .iter()
            .map(|it| self.columns[it.0.index()].numbers)
            .max()
            .unwrap_or(Numbers::Integers)
    }

    /// A term of that sort. If the form's value is not of it, the term's is the floor.
    pub fn term(&self, form: &Linear, numbers: Numbers, bank: &mut Bank) -> TermId {
        let (own, content) = (self.numbers(form).max(numbers), form.content().gcd(&form.constant));
        let (divisor, mut sum) = (content.denominator(), None);
        let form = form.times(&divisor);
        for (column, coefficient) in &form.terms {
            let mut term = self.unknown(*column).expect("a form has no slack");
            if bank.numbers(term) != Some(own) {
                term = bank.add_operation(Convert(own), &[term]);
            }
            let coefficient = if sum.is_some() { coefficient.abs() } else { coefficient.clone() };
            if !coefficient.is_one() {
                let factor = bank.add_numeral(own, coefficient);
                term = bank.add_operation(Product, &[factor, term]);
            }
            let operator = if form.coefficient(*column).is_some_and(Number::is_negative) {
                Difference
            } else {
                Sum
            };
            sum = Some(sum.map_or(term, |sum| bank.add_operation(operator, &[sum, term])));
        }
        let mut term = match sum {
            None => bank.add_numeral(own, form.constant),
            Some(sum) if form.constant.is_zero() => sum,
            Some(sum) => {
                let constant = bank.add_numeral(own, form.constant.abs());
                bank.add_operation(
                    if form.constant.is_negative() { Difference } else { Sum },
                    &[sum, constant],
                )
            }
        };
        if !divisor.is_one() {
            let division = if own == Numbers::Integers {
                IntegralQuotient(crate::logic::Rounding::Euclidean)
            } else {
                Quotient
            };
            let divisor = bank.add_numeral(own, divisor);
            term = bank.add_operation(division, &[term, divisor]);
        }
        if own == numbers { term } else { bank.add_operation(Convert(numbers), &[term]) }
    }
}
