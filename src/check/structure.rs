//! Decides whether a finite standard structure is a model of a higher-order problem.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Halt, ModelFailure, require};
use crate::logic::lambda::{self, Bank, Binder, Head, Structure, Term, Type, Value, position};
use crate::logic::stack::descend;
use crate::logic::{Cancel, Element, Meaning, Problem, tuples};

const WORK_A_LOOK_AT_THE_CLOCK: u64 = 1 << 12;

/// A structure that has passed [`check_structure`], its only constructor.
#[derive(Clone, Debug)]
pub struct VerifiedStructure(Structure);

impl VerifiedStructure {
    pub fn structure(&self) -> &Structure {
        &self.0
    }
}

/// Every premise must be true, and some conjecture false if there are any.
pub fn check_structure(
    problem: &Problem,
    structure: Structure,
    max_work: u64,
    cancel: &Cancel,
) -> Result<VerifiedStructure, ModelFailure> {
    let higher = problem.higher.as_deref().ok_or(ModelFailure::Malformed("it is higher-order"))?;
    require(!problem.is_approximate, "the problem means more than its formulas say")
        .and_then(|()| require(higher.is_monomorphic(), "the problem speaks of all types"))
        .and_then(|()| verify_values(higher, &structure))
        .map_err(ModelFailure::Malformed)?;
    let mut evaluation = Evaluation::new(&higher.bank, &structure, max_work, cancel);
    let mut has_false_conjecture = false;
    for (index, input) in higher.formulas.iter().enumerate() {
        match evaluation.holds(input.formula) {
            Ok(true) => {}
            Ok(false) if input.role.is_to_be_proved() => has_false_conjecture = true,
            Ok(false) => return Err(ModelFailure::FalsePremise(index)),
            Err(Halt::Unbounded) => {
                return Err(ModelFailure::Malformed("it is too large to evaluate"));
            }
            Err(Halt::Cancelled) => return Err(ModelFailure::Cancelled),
        }
    }
    match problem.has_conjecture() && !has_false_conjecture {
        true => Err(ModelFailure::TrueConjectures),
        false => Ok(VerifiedStructure(structure)),
    }
}

fn verify_values(problem: &lambda::Problem, structure: &Structure) -> super::Verdict {
    let (bank, mut objects) = (&problem.bank, FxHashSet::default());
    for constant in problem.vocabulary().1 {
        let shape = structure.shape(&bank.types, bank[constant].ty);
        let shape = shape.ok_or("a type is empty, or has too many values")?;
        let value = structure.values.get(&constant).ok_or("a symbol has no value")?;
        let fits =
            value.len() == shape.len() && value.iter().zip(&shape).all(|(it, base)| it < base);
        require(fits, "a symbol's value is not of its type")?;
        if let Head::Constant(it, _) = bank[constant].head
            && bank[it].meaning == Meaning::DistinctObject
        {
            require(objects.insert(value), "two distinct objects are equal")?;
        }
    }
    Ok(())
}

/// The values of terms, by their definition. It reduces nothing. The values of the constants must
/// have their types.
pub struct Evaluation<'a> {
    bank: &'a Bank,
    structure: &'a Structure,
    shapes: FxHashMap<Type, Rc<[u32]>>,
    closed: FxHashMap<Term, Value>,
    /// Of the variables, the innermost last.
    scope: Vec<Value>,
    truths: [Value; 2],
    work_left: u64,
    cancel: &'a Cancel,
}

type Evaluated<T = Value> = Result<T, Halt>;

impl<'a> Evaluation<'a> {
    pub fn new(
        bank: &'a Bank,
        structure: &'a Structure,
        max_work: u64,
        cancel: &'a Cancel,
    ) -> Self {
        let ((shapes, closed, scope), truths) = (Default::default(), [0, 1].map(|it| [it].into()));
        Self { bank, structure, shapes, closed, scope, truths, work_left: max_work, cancel }
    }

    pub fn holds(&mut self, formula: Term) -> Evaluated<bool> {
        Ok(self.value(formula)?[0] == 1)
    }

    pub fn value(&mut self, term: Term) -> Evaluated {
        self.work_left = self.work_left.checked_sub(1).ok_or(Halt::Unbounded)?;
        if self.work_left.is_multiple_of(WORK_A_LOOK_AT_THE_CLOCK) && self.cancel.is_set() {
            return Err(Halt::Cancelled);
        } else if self.bank[term].scope > 0 {
            return descend(|| self.evaluate(term));
        } else if let Some(value) = self.closed.get(&term) {
            return Ok(value.clone());
        }
        let value = descend(|| self.evaluate(term))?;
        Ok(self.closed.entry(term).or_insert(value).clone())
    }

    fn evaluate(&mut self, term: Term) -> Evaluated {
        let (bank, operands) = (self.bank, self.bank.operands(term));
        let truth = match bank[term].head {
            Head::Variable(index, _) => {
                return Ok(self.scope[self.scope.len() - 1 - index as usize].clone());
            }
            Head::Constant(..) => {
                return self.structure.values.get(&term).cloned().ok_or(Halt::Unbounded);
            }
            Head::Apply => return self.application(operands[0], &operands[1..]),
            Head::Bind(binder, ty) => {
                return self
                    .shape(bank[term].ty)
                    .and_then(|_| self.binder(binder, ty, operands[0]));
            }
            Head::Conditional => {
                let branch = if self.holds(operands[0])? { operands[1] } else { operands[2] };
                return self.value(branch);
            }
            Head::Tuple => return Ok(self.values(operands)?.concat().into()),
            Head::Project(index) => {
                let (types, mut start) = (bank.types.arguments(bank[operands[0]].ty), 0);
                for &earlier in &types[..index as usize] {
                    start += self.shape(earlier)?.len();
                }
                let width = self.shape(bank[term].ty)?.len();
                return Ok(self.value(operands[0])?[start..][..width].into());
            }
            Head::Truth(value) => value,
            Head::Not => !self.holds(operands[0])?,
            Head::And => !self.any_is(false, operands)?,
            Head::Or => self.any_is(true, operands)?,
            Head::Implies => !self.holds(operands[0])? || self.holds(operands[1])?,
            Head::Equal => self.value(operands[0])? == self.value(operands[1])?,
        };
        Ok(self.truths[usize::from(truth)].clone())
    }

    fn values(&mut self, terms: &[Term]) -> Evaluated<Vec<Value>> {
        terms.iter().map(|&it| self.value(it)).collect()
    }

    fn any_is(&mut self, truth: bool, formulas: &[Term]) -> Evaluated<bool> {
        for &formula in formulas {
            if self.holds(formula)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A λ-term that is applied, as in `$let`, is not tabulated.
    fn application(&mut self, function: Term, arguments: &[Term]) -> Evaluated {
        let (bound, body) = self.bank.strip(Binder::Lambda, function, arguments.len());
        let (direct, rest) = arguments.split_at(bound.len());
        let direct = self.values(direct)?;
        let table = self.under(direct, body)?;
        let (mut result, mut ty) = (&table[..], self.bank[body].ty);
        for &argument in rest {
            let (domain, range) = self.bank.types.as_function(ty).expect("it is well typed");
            let place = position(&self.value(argument)?, &self.shape(domain)?);
            let width = self.shape(range)?.len();
            (result, ty) = (&result[place * width..][..width], range);
        }
        Ok(result.into())
    }

    /// Choice and description give the first value that satisfies the body, or else the first.
    fn binder(&mut self, binder: Binder, ty: Type, body: Term) -> Evaluated {
        let (shape, mut table) = (self.shape(ty)?, Vec::<Element>::new());
        for value in tuples(&shape).map(Value::from) {
            let result = self.under([value.clone()], body)?;
            match binder {
                Binder::Lambda => table.extend(&*result),
                Binder::ForAll if result[0] == 0 => return Ok(result),
                Binder::Exists if result[0] == 1 => return Ok(result),
                Binder::Choice | Binder::Description if result[0] == 1 => return Ok(value),
                _ => {}
            }
        }
        Ok(match binder {
            Binder::Lambda => table.into(),
            Binder::ForAll | Binder::Exists => {
                self.truths[usize::from(binder == Binder::ForAll)].clone()
            }
            Binder::Choice | Binder::Description => vec![0; shape.len()].into(),
        })
    }

    fn under(&mut self, values: impl IntoIterator<Item = Value>, body: Term) -> Evaluated {
        let outer = self.scope.len();
        self.scope.extend(values);
        let value = self.value(body);
        self.scope.truncate(outer);
        value
    }

    fn shape(&mut self, ty: Type) -> Evaluated<Rc<[u32]>> {
        if let Some(shape) = self.shapes.get(&ty) {
            return Ok(shape.clone());
        }
        let shape = self.structure.shape(&self.bank.types, ty).ok_or(Halt::Unbounded)?;
        Ok(self.shapes.entry(ty).or_insert(shape.into()).clone())
    }
}
