//! Lemmas for the products that a model gets wrong, after Cimatti and others' incremental
//! linearisation.
//!
//! Each is an instance of one law: two factors above 0 make a product above 0. With the factors
//! `x` and `y` that is a sign lemma, with `x - a` and `y - b` a tangent plane, and with `x - z` and
//! `y` monotonicity.

use super::laws::{Instance, Laws};
use crate::logic::Number;
use crate::smt::arithmetic::{Arithmetic, Column, Linear};
use crate::smt::{Classes, Solver};

/// How many lemmas a model may get, and how large their numbers may be.
const MAX_LEMMAS: usize = 64;
const MAX_WORDS: usize = 2;

pub fn lemmas(laws: &Laws, classes: &Classes, solver: &mut Solver) -> Vec<Instance> {
    let arithmetic = solver.arithmetic();
    let columns = classes
        .relevant
        .iter()
        .filter(|&&it| arithmetic.unknowns_within(it).is_none())
        .filter_map(|&it| arithmetic.form(it));
    let monomials: Vec<_> =
        columns.map(|it| it.terms[0].0).filter(|&it| arithmetic.factors(it).len() > 1).collect();
    let model = Model(arithmetic);
    let splits: Vec<_> = monomials.iter().flat_map(|&it| model.splits(it)).collect();
    let wrong: Vec<_> = splits.iter().filter(|[x, y]| model.is_wrong(x, y)).collect();
    let mut pairs: Vec<[Linear; 2]> =
        wrong.iter().map(|&it| it.clone()).filter(|[x, y]| model.breaks_sign(x, y)).collect();
    if pairs.is_empty() && !wrong.is_empty() {
        let mut factors: Vec<_> = wrong.iter().map(|[_, y]| y).collect();
        factors.sort_by_key(|it| it.terms[0].0);
        factors.dedup();
        let facts: Vec<_> =
            classes.literals.iter().filter_map(|&it| model.fact(it, solver)).collect();
        let gaps = wrong.iter().flat_map(|[x, y]| {
            splits.iter().filter(move |it| it[1] == *y).map(|[z, _]| [x.minus(z), y.clone()])
        });
        let scaled =
            factors.into_iter().flat_map(|y| facts.iter().map(|fact| [fact.clone(), y.clone()]));
        pairs.extend(scaled.chain(gaps).filter(|[x, y]| model.breaks_sign(x, y)).take(MAX_LEMMAS));
        pairs.extend(
            wrong.iter().map(|pair| pair.each_ref().map(|it| it.minus(&model.value(it).into()))),
        );
    }
    let (mut instances, (arithmetic, bank)) = (Vec::new(), solver.arithmetic_mut());
    let is_modest = |form: &Linear| {
        form.terms.iter().map(|it| &it.1).chain([&form.constant]).all(|it| it.words() <= MAX_WORDS)
    };
    for pair in pairs.into_iter().filter(|pair| pair.iter().all(is_modest)).take(MAX_LEMMAS) {
        let numbers = arithmetic.numbers(&pair[0]).max(arithmetic.numbers(&pair[1]));
        let [xs, ys] = pair.map(|form| {
            let (value, form) = (
                Model(arithmetic).value(&form),
                form.times(&form.content().gcd(&form.constant).denominator()),
            );
            let signs = [(1, !value.is_negative()), (-1, !value.is_positive())]
                .into_iter()
                .filter(|it| it.1);
            Vec::from_iter(
                signs.map(|(sign, _)| arithmetic.term(&form.times(&sign.into()), numbers, bank)),
            )
        });
        for (&x, &y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
            let clauses = [false, true]
                .into_iter()
                .filter_map(|is_strict| laws.signs.get(&(bank.sort(x)?, is_strict)));
            instances.extend(clauses.map(|&clause| (clause, vec![x, y])));
        }
    }
    instances
}

struct Model<'a>(&'a Arithmetic);

impl Model<'_> {
    fn value(&self, form: &Linear) -> Number {
        self.0.evaluate(form).unwrap_or_default()
    }

    /// Each way to make it from a known monomial and one factor.
    fn splits(&self, monomial: Column) -> Vec<[Linear; 2]> {
        let factors = self.0.factors(monomial);
        let split = |at: usize| {
            let rest = self.0.find_monomial(&[&factors[..at], &factors[at + 1..]].concat())?;
            Some([rest.into(), factors[at].into()])
        };
        (0..factors.len())
            .filter(|&at| at == 0 || factors[at] != factors[at - 1])
            .filter_map(split)
            .collect()
    }

    /// What the model makes of a product, if it knows all the monomials. `y` has one unknown.
    fn product(&self, x: &Linear, y: &Linear) -> Option<Number> {
        x.terms.iter().try_fold(&x.constant * &self.value(y), |sum, (column, coefficient)| {
            let mut factors = [self.0.factors(*column), self.0.factors(y.terms[0].0)].concat();
            factors.sort_unstable();
            Some(
                &sum + &(coefficient
                    * &self.0.evaluate(&self.0.find_monomial(&factors)?.into())?),
            )
        })
    }

    fn is_wrong(&self, x: &Linear, y: &Linear) -> bool {
        self.product(x, y).is_some_and(|it| it != &self.value(x) * &self.value(y))
    }

    fn breaks_sign(&self, x: &Linear, y: &Linear) -> bool {
        let sign = |it: Number| it.cmp(&Number::ZERO);
        !x.terms.is_empty()
            && self
                .product(x, y)
                .is_some_and(|it| sign(it) != sign(&self.value(x) * &self.value(y)))
    }

    /// A form that this literal keeps at or above 0, or at 0.
    fn fact(&self, lit: crate::sat::Lit, solver: &Solver) -> Option<Linear> {
        let (form, is_strict) = super::projection::constraint(lit, solver)?;
        let is_whole =
            self.0.numbers(&form) == crate::logic::Numbers::Integers && form.constant.is_integer();
        Some(if is_whole && is_strict == super::projection::Relation::Above {
            form.minus(&Number::ONE.into())
        } else {
            form
        })
    }
}
