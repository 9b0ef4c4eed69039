//! The values of further terms in a checked model.

use super::Model;
use crate::check::{Evaluator, Halt};
use crate::logic::{Body, Cancel, Element, Interpretation, Number, Source, Table, Value};
use crate::preprocess::encode_terms;

impl Model {
    /// The value of each of the source's assertions, which here may be terms. The source may have
    /// more of arithmetic than the model's problem had, and so may the interpretation that comes back.
    pub(crate) fn evaluate(
        &self,
        source: &Source,
        cancel: &Cancel,
    ) -> Result<(Interpretation, Vec<Element>), &'static str> {
        let (mut model, (problem, terms)) = (self.interpretation().clone(), encode_terms(source));
        let zero = Table::constantly(model.add_value(Value::Number(Number::ZERO)));
        model.tables.truncate(self.source_symbols);
        model.tables.resize(problem.signature.symbols().len(), zero);
        model.sizes.resize(problem.signature.sorts().len(), 0);

        let mut evaluator = Evaluator::new(&problem, model, cancel);
        let values = terms.iter().map(|term| match term {
            Body::Formula(formula) => evaluator.formula(formula).map(Element::from),
            Body::Term(term) => evaluator.term(term),
            Body::Conditional(..) => unreachable!("a conditional term is named"),
        });
        match values.collect() {
            Ok(values) => Ok((evaluator.model, values)),
            Err(Halt::Cancelled) => Err("the time limit was reached"),
            Err(Halt::Unbounded) => Err("a term quantifies over infinitely many values"),
        }
    }
}
