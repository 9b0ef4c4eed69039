//! Decides whether a finite interpretation is a model of a problem's own formulas.

mod evaluate;
#[cfg(test)]
mod tests;

use fnv::{FnvHashMap, FnvHashSet};

use super::{Verdict, require};
use crate::logic::{
    Cancel, Cancelled, Element, Interpretation, Meaning, Problem, Signature, Sort, SortKind, cells,
    tuples,
};

/// An interpretation that has passed [`check_model`], its only constructor.
#[derive(Clone, Debug)]
pub struct VerifiedModel(Interpretation);

impl VerifiedModel {
    pub fn interpretation(&self) -> &Interpretation {
        &self.0
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum ModelFailure {
    /// It is no interpretation of the problem's symbols, or none that the language allows.
    Malformed(&'static str),
    /// The problem's formula with this index is a premise, and false.
    FalsePremise(usize),
    TrueConjectures,
    Cancelled,
}

/// Every premise must be true, and some conjecture false if there are any.
pub fn check_model(
    problem: &Problem,
    mut interpretation: Interpretation,
    cancel: &Cancel,
) -> Result<VerifiedModel, ModelFailure> {
    let signature = &problem.signature;
    interpretation.sizes.truncate(signature.sorts().len());
    interpretation.tables.truncate(signature.symbols().len());
    require(!problem.is_approximate, "the problem means more than its formulas say")
        .and_then(|()| verify_tables(&interpretation, signature))
        .and_then(|()| verify_objects(&interpretation, signature))
        .and_then(|()| verify_datatypes(&interpretation, signature))
        .map_err(ModelFailure::Malformed)?;

    let mut has_false_conjecture = false;
    for (index, input) in problem.formulas.iter().enumerate() {
        let holds = evaluate::holds(&input.formula, &interpretation, signature, cancel)
            .map_err(|Cancelled| ModelFailure::Cancelled)?;
        if !holds && !input.role.is_to_be_proved() {
            return Err(ModelFailure::FalsePremise(index));
        }
        has_false_conjecture |= !holds;
    }
    if has_false_conjecture == problem.has_conjecture() {
        Ok(VerifiedModel(interpretation))
    } else {
        Err(ModelFailure::TrueConjectures)
    }
}

fn verify_tables(
    model @ Interpretation { sizes, tables }: &Interpretation,
    signature: &Signature,
) -> Verdict {
    require(sizes.len() == signature.sorts().len() && !sizes.contains(&0), "a sort is empty")?;
    require(tables.len() == signature.symbols().len(), "a symbol has no table")?;
    for (symbol, table) in signature.symbols().zip(tables) {
        let range = signature[symbol].result.map_or(2, |sort| sizes[sort.index()]);
        let shape = model.shape(signature, symbol);
        let fits = |(row, &value): (&[Element], _)| {
            value < range && row.len() == shape.len() && row.iter().zip(&shape).all(|(a, b)| a < b)
        };
        let mut rows = table.rows.iter().map(|(row, value)| (&**row, value));
        require(table.default < range && rows.all(fits), "a table has an element of no sort")?;
    }
    Ok(())
}

fn verify_objects(model: &Interpretation, signature: &Signature) -> Verdict {
    let (mut objects, mut seen) =
        (signature.symbols_meaning(Meaning::DistinctObject), FnvHashSet::default());
    let are_apart = objects.all(|object| seen.insert(model.tables[object.index()].value(&[])));
    require(are_apart, "two distinct objects are equal")
}

/// Each value is made in just one way, and from values that were made before it.
fn verify_datatypes(model: &Interpretation, signature: &Signature) -> Verdict {
    let is_datatype = |sort: Sort| signature.sort_kind(sort) != SortKind::Free;
    let mut parts = FnvHashMap::<(Sort, Element), Vec<_>>::default();
    for constructor in signature.symbols_meaning(Meaning::Constructor) {
        let (declared, shape) = (&signature[constructor], model.shape(signature, constructor));
        let sort = declared.result.ok_or("a constructor is a predicate")?;
        let twice = "a datatype's value is made in two ways";
        require(cells(&shape) <= model.sizes[sort.index()].into(), twice)?;
        for fields in tuples(&shape) {
            let value = model.tables[constructor.index()].value(&fields);
            let fields = declared.arguments.iter().copied().zip(fields);
            require(parts.insert((sort, value), fields.collect()).is_none(), twice)?;
        }
    }
    let sorts = signature.sorts().filter(|&sort| is_datatype(sort));
    let values: usize = sorts.map(|sort| model.sizes[sort.index()] as usize).sum();
    require(parts.len() == values, "a datatype's value is made by no constructor")?;
    while !parts.is_empty() {
        let unfounded: FnvHashSet<_> = parts.keys().copied().collect();
        parts.retain(|_, fields| fields.iter().any(|field| unfounded.contains(field)));
        require(parts.len() < unfounded.len(), "a datatype's value contains itself")?;
    }
    Ok(())
}
