//! Decides whether an interpretation is a model of a problem's own formulas.

mod evaluate;
#[cfg(test)]
mod tests;
mod theory;
mod unbounded;

use fnv::{FnvHashMap, FnvHashSet};

pub use evaluate::{Evaluator, Halt};

use super::{Verdict, check, require};
use crate::logic::{
    Cancel, Derivation, Element, Formula, Interpretation, Meaning, Problem, Signature, Sort,
    SortKind, cells, tuples,
};

/// Seeks a proof. It is not trusted.
pub type Oracle<'a> = &'a dyn Fn(&Problem) -> Option<Derivation>;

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
    /// It has a quantifier over infinitely many values, and the oracle found no proof.
    Undecided,
    Cancelled,
}

/// Every premise must be true, and some conjecture false if there are any.
pub fn check_model(
    problem: &Problem,
    mut interpretation: Interpretation,
    oracle: Oracle,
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

    let laws = listed_datatypes_laws(&interpretation, signature);
    let mut evaluator = Evaluator::new(problem, interpretation, cancel);
    if !laws.iter().all(|law| evaluator.formula(law) == Ok(true)) {
        return Err(ModelFailure::Malformed("a selector or a tester breaks its law"));
    }
    let (mut premises, mut conjectures, mut has_false_conjecture) = (Vec::new(), Vec::new(), false);
    for (index, input) in problem.formulas.iter().enumerate() {
        match (evaluator.formula(&input.formula), input.role.is_to_be_proved()) {
            (Ok(true), _) => {}
            (Ok(false), true) => has_false_conjecture = true,
            (Ok(false), false) => return Err(ModelFailure::FalsePremise(index)),
            (Err(Halt::Unbounded), true) => conjectures.push(input.formula.clone()),
            (Err(Halt::Unbounded), false) => premises.push(input.formula.clone()),
            (Err(Halt::Cancelled), _) => return Err(ModelFailure::Cancelled),
        }
    }
    let is_true = |goal: Formula| {
        let obligation = unbounded::obligation(problem, &evaluator.model, goal);
        oracle(&obligation).is_some_and(|proof| check(&obligation, proof, cancel).is_ok())
    };
    let needs_false_conjecture = problem.has_conjecture() && !has_false_conjecture;
    if needs_false_conjecture && conjectures.is_empty() {
        return Err(ModelFailure::TrueConjectures);
    }
    let mut denials = conjectures.into_iter().map(|it| Formula::Not(Box::new(it)));
    if premises.into_iter().all(is_true) && (!needs_false_conjecture || denials.any(is_true)) {
        Ok(VerifiedModel(evaluator.model))
    } else {
        Err(ModelFailure::Undecided)
    }
}

fn verify_tables(model: &Interpretation, signature: &Signature) -> Verdict {
    let has_right_size = |sort| match signature.sort_kind(sort) {
        SortKind::Free => model.is_finite(sort),
        SortKind::Datatype | SortKind::Codatatype => true,
        SortKind::Numbers(_) | SortKind::Array { .. } => !model.is_finite(sort),
    };
    let has_sizes =
        model.sizes.len() == signature.sorts().len() && signature.sorts().all(has_right_size);
    require(has_sizes, "a sort is empty, or is finite and must not be")?;
    require(model.tables.len() == signature.symbols().len(), "a symbol has no table")?;
    theory::verify_values(model, signature)?;
    let has_sort = |element, sort| theory::has_sort(model, signature, element, sort);
    for (declared, table) in signature.symbols().map(|it| &signature[it]).zip(&model.tables) {
        let is_value = |value| declared.result.map_or(value < 2, |sort| has_sort(value, sort));
        let is_row = |row: &[Element]| {
            row.len() == declared.arguments.len()
                && row.iter().zip(&declared.arguments).all(|(&it, &sort)| has_sort(it, sort))
        };
        let fits = is_value(table.default)
            && table.rows.iter().all(|(row, &value)| is_row(row) && is_value(value));
        require(fits, "a table has an element of no sort")?;
    }
    Ok(())
}

fn listed_datatypes_laws(model: &Interpretation, signature: &Signature) -> Vec<Formula> {
    let mut own = signature.clone();
    let is_listed =
        |it: &_| signature[*it].arguments.first().is_some_and(|&sort| model.is_finite(sort));
    let is_exact = |tester| match signature.meaning(tester) {
        Meaning::Tester { constructor } => signature.selectors(constructor).is_some(),
        _ => true,
    };
    let laws = |it| if is_exact(it) { own.laws(it) } else { vec![Formula::Constant(false)] };
    signature.symbols().filter(is_listed).flat_map(laws).collect()
}

fn verify_objects(model: &Interpretation, signature: &Signature) -> Verdict {
    let (mut objects, mut seen) =
        (signature.symbols_meaning(Meaning::DistinctObject), FnvHashSet::default());
    let are_apart = objects.all(|object| seen.insert(model.tables[object.index()].value(&[])));
    require(are_apart, "two distinct objects are equal")
}

/// Of those that have a size, each value is made in just one way, and from values that were made before it.
fn verify_datatypes(model: &Interpretation, signature: &Signature) -> Verdict {
    let is_datatype =
        |sort: Sort| signature.sort_kind(sort) != SortKind::Free && model.is_finite(sort);
    let mut parts = FnvHashMap::<(Sort, Element), Vec<_>>::default();
    for constructor in signature.symbols_meaning(Meaning::Constructor) {
        let (declared, shape) = (&signature[constructor], model.shape(signature, constructor));
        let sort = declared.result.ok_or("a constructor is a predicate")?;
        if !is_datatype(sort) {
            continue;
        }
        require(!shape.contains(&0), "a finite datatype has a field that is not finite")?;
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
