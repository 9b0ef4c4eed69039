//! The two rules for lemmas of arithmetic.
//!
//! Take the lemma to be false. Each literal then compares a polynomial with 0. It is scaled so that
//! the coefficients are coprime integers, and if the unknowns are integers too, its constant is
//! rounded. Either the comparisons of one polynomial clash, or a weighted sum of them is absurd.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::terms::{Head, Id, Terms};
use super::{Verdict, require};
use crate::logic::Operator::*;
use crate::logic::stack::descend;
use crate::logic::{MAX_DEGREE, MAX_MONOMIALS, Meaning, Number, Numbers, Signature};

/// Each monomial is a sorted list of terms that are no polynomials. No coefficient is 0.
type Polynomial = BTreeMap<Vec<Id>, Number>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    AtLeast,
    Above,
    Equal,
    Unequal,
}

/// `form` stands in this relation to `bound`. It has no constant.
struct Constraint {
    form: Polynomial,
    relation: Relation,
    bound: Number,
}

pub struct Arithmetic<'a> {
    signature: &'a Signature,
    polynomials: FxHashMap<Id, Rc<Polynomial>>,
    /// By literal, what its negation says.
    denials: FxHashMap<(bool, Id), Rc<Constraint>>,
}

impl<'a> Arithmetic<'a> {
    pub fn new(signature: &'a Signature) -> Self {
        Self { signature, polynomials: <_>::default(), denials: <_>::default() }
    }

    /// `weights` are Farkas's, one for each literal, or none at all.
    pub fn verify(&mut self, clause: &[(bool, Id)], weights: &[Number], terms: &Terms) -> Verdict {
        let denials = clause.iter().map(|&literal| self.denial(literal, terms));
        let denials = denials
            .collect::<Option<Vec<_>>>()
            .ok_or("it has a literal that compares no numbers")?;
        if denials.iter().any(|it| it.form.is_empty() && !it.admits(&Number::ZERO)) {
            return Ok(());
        } else if weights.is_empty() {
            return require(clash(&denials), "its bounds do not clash");
        }
        require(weights.len() == denials.len(), "it lacks a weight for a literal")?;
        let mut sum = Constraint {
            form: Polynomial::new(),
            relation: Relation::AtLeast,
            bound: Number::ZERO,
        };
        for (Constraint { form, relation, bound }, weight) in
            denials.iter().map(|it| &**it).zip(weights)
        {
            let is_inequality = matches!(relation, Relation::AtLeast | Relation::Above);
            require(
                is_inequality && weight.is_positive(),
                "it weighs an equation, or not by a positive number",
            )?;
            add(&mut sum.form, form, weight);
            sum.bound = &sum.bound + &(bound * weight);
            sum.relation =
                if *relation == Relation::Above { Relation::Above } else { sum.relation };
        }
        require(
            sum.form.is_empty() && !sum.admits(&Number::ZERO),
            "its weighted sum is no contradiction",
        )
    }

    fn denial(&mut self, (sign, atom): (bool, Id), terms: &Terms) -> Option<Rc<Constraint>> {
        if let Some(known) = self.denials.get(&(sign, atom)) {
            return Some(known.clone());
        }
        let (head, sides) = terms.node(atom);
        let (is_strict, greater) = match self.meaning(*head) {
            _ if *head == Head::Equality => (None, 0),
            Meaning::Operator(order @ (Less | LessEq)) => (Some(order == Less), 1),
            Meaning::Operator(order @ (Greater | GreaterEq)) => (Some(order == Greater), 0),
            _ => return None,
        };
        self.numbers(sides[0], terms)?;
        let (relation, greater) = match (is_strict, sign) {
            (None, _) => (if sign { Relation::Unequal } else { Relation::Equal }, greater),
            (Some(is_strict), _) => {
                let relation = if is_strict != sign { Relation::Above } else { Relation::AtLeast };
                (relation, greater ^ usize::from(sign))
            }
        };
        let mut difference = Polynomial::clone(&self.polynomial(sides[greater], terms));
        add(&mut difference, &self.polynomial(sides[1 - greater], terms), &(-1).into());
        let constraint = Rc::new(self.normalise(difference, relation, terms));
        self.denials.insert((sign, atom), constraint.clone());
        Some(constraint)
    }

    fn normalise(&self, mut form: Polynomial, relation: Relation, terms: &Terms) -> Constraint {
        let constant = form.remove(&[][..]).unwrap_or_default();
        let content = form.values().fold(Number::ZERO, |content, it| content.gcd(it));
        let content = if content.is_zero() { Number::ONE } else { content };
        form.values_mut().for_each(|it| *it = &*it / &content);
        let bound = -&(&constant / &content);
        match (self.lies_in(&form, Numbers::Integers, terms), relation) {
            (true, Relation::AtLeast) => Constraint { form, relation, bound: bound.ceiling() },
            (true, Relation::Above) => Constraint {
                form,
                relation: Relation::AtLeast,
                bound: &bound.floor() + &Number::ONE,
            },
            (true, Relation::Equal) if !bound.is_integer() => {
                Constraint { form: Polynomial::new(), relation, bound }
            }
            _ => Constraint { form, relation, bound },
        }
    }

    fn polynomial(&mut self, term: Id, terms: &Terms) -> Rc<Polynomial> {
        if !self.polynomials.contains_key(&term) {
            let expanded = descend(|| self.expand(term, terms));
            self.polynomials.insert(
                term,
                expanded.unwrap_or_else(|| [(vec![term], Number::ONE)].into()).into(),
            );
        }
        self.polynomials[&term].clone()
    }

    /// `None` for a term that counts as an unknown.
    fn expand(&mut self, term: Id, terms: &Terms) -> Option<Polynomial> {
        let (&(Head::Symbol(symbol), ref operands), mut result) =
            (terms.node(term), Polynomial::new())
        else {
            return None;
        };
        if let Some(value) = self.signature.value(symbol) {
            add(&mut result, &[(Vec::new(), Number::ONE)].into(), value);
            return Some(result);
        }
        let Meaning::Operator(operator) = self.signature.meaning(symbol) else { return None };
        let [x, y] = [0, operands.len() - 1].map(|at| self.polynomial(operands[at], terms));
        let (one, minus_one) = (&Number::ONE, &Number::from(-1));
        match operator {
            Negate => add(&mut result, &x, minus_one),
            Sum | Difference => {
                add(&mut result, &x, one);
                add(&mut result, &y, if operator == Sum { one } else { minus_one });
            }
            Product => {
                let degrees = [&x, &y].map(|it| it.keys().map(Vec::len).max().unwrap_or(0));
                let is_small =
                    x.len() * y.len() <= MAX_MONOMIALS && degrees[0] + degrees[1] <= MAX_DEGREE;
                (is_small || degrees.contains(&0)).then_some(())?;
                for (monomial, coefficient) in x.iter() {
                    let times = |(other, factor): (&Vec<Id>, &Number)| {
                        let mut product = [&monomial[..], other].concat();
                        product.sort_unstable();
                        (product, factor.clone())
                    };
                    add(&mut result, &y.iter().map(times).collect(), coefficient);
                }
            }
            Quotient => add(&mut result, &x, &(one / y.get(&[][..]).filter(|_| y.len() == 1)?)),
            Convert(Numbers::Integers)
                if self.numbers(operands[0], terms)? != Numbers::Integers =>
            {
                return None;
            }
            Convert(target) if self.lies_in(&x, target, terms) => add(&mut result, &x, one),
            _ => return None,
        }
        Some(result)
    }

    /// Whether all its unknowns are among these numbers.
    fn lies_in(&self, polynomial: &Polynomial, numbers: Numbers, terms: &Terms) -> bool {
        polynomial
            .keys()
            .flatten()
            .all(|&it| self.numbers(it, terms).is_some_and(|own| own <= numbers))
    }

    fn numbers(&self, term: Id, terms: &Terms) -> Option<Numbers> {
        self.signature.numbers(match terms.node(term).0 {
            Head::Variable(variable) => variable.sort,
            Head::Symbol(symbol) => self.signature[symbol].result?,
            Head::Equality => return None,
        })
    }

    fn meaning(&self, head: Head) -> Meaning {
        if let Head::Symbol(symbol) = head { self.signature.meaning(symbol) } else { Meaning::Free }
    }
}

impl Constraint {
    /// Whether it holds if the form has this value.
    fn admits(&self, value: &Number) -> bool {
        match self.relation {
            Relation::AtLeast => *value >= self.bound,
            Relation::Above => *value > self.bound,
            Relation::Equal => *value == self.bound,
            Relation::Unequal => *value != self.bound,
        }
    }
}

/// Whether the constraints are all on one form or its negation, and admit no value of it. If they
/// admit any, they admit a bound, a point between two bounds, or one beyond them all.
fn clash(constraints: &[Rc<Constraint>]) -> bool {
    let (Some(first), mut opposite) = (constraints.first(), Polynomial::new()) else {
        return false;
    };
    add(&mut opposite, &first.form, &(-1).into());
    let sign = |it: &Rc<Constraint>| {
        [(&first.form, 1), (&opposite, -1)]
            .iter()
            .find(|form| *form.0 == it.form)
            .map(|it| it.1.into())
    };
    let Some(signs) = constraints.iter().map(sign).collect::<Option<Vec<Number>>>() else {
        return false;
    };
    let mut bounds: Vec<_> =
        constraints.iter().zip(&signs).map(|(it, sign)| &it.bound * sign).collect();
    bounds.sort_unstable();
    let between = bounds.windows(2).map(|pair| &(&pair[0] + &pair[1]) / &2.into());
    let beyond = [&bounds[0] - &Number::ONE, &bounds[bounds.len() - 1] + &Number::ONE];
    let mut samples = bounds.iter().cloned().chain(between).chain(beyond);
    !samples
        .any(|value| constraints.iter().zip(&signs).all(|(it, sign)| it.admits(&(&value * sign))))
}

fn add(sum: &mut Polynomial, addend: &Polynomial, factor: &Number) {
    for (monomial, coefficient) in addend {
        let total = &sum.remove(monomial).unwrap_or_default() + &(coefficient * factor);
        sum.extend((!total.is_zero()).then(|| (monomial.clone(), total)));
    }
}
