//! The values of interpreted symbols.

use rustc_hash::FxHashSet;

use super::Verdict;
use crate::check::require;
use crate::logic::{
    Element, Interpretation, Meaning, Numbers, Signature, Sort, SortKind, Symbol, Value,
};

/// `None` if the language leaves it open, so that the symbol's table decides.
pub fn apply(
    model: &mut Interpretation,
    signature: &Signature,
    head: Symbol,
    arguments: &[Element],
) -> Option<Element> {
    let declared = &signature[head];
    let is_abstract = |sort: Sort| model.is_finite(sort);
    let value = |at: usize| &model.values[arguments[at] as usize];
    let result = match declared.meaning {
        Meaning::Free | Meaning::DistinctObject => return None,
        Meaning::Distinct => {
            return Some((FxHashSet::from_iter(arguments).len() == arguments.len()).into());
        }
        Meaning::Numeral => Value::Number(signature.value(head)?.clone()),
        Meaning::Operator(operator) => {
            let [Value::Number(x), Value::Number(y)] = [0, arguments.len() - 1].map(value) else {
                return None;
            };
            let result = operator.apply(x, y)?;
            if operator.is_predicate() {
                return Some(result.is_one().into());
            }
            Value::Number(result)
        }
        // The tables of a datatype whose elements are listed have been verified.
        Meaning::Constructor if is_abstract(declared.result?) => return None,
        Meaning::Selector { .. } | Meaning::Tester { .. } if is_abstract(declared.arguments[0]) => {
            return None;
        }
        Meaning::Constructor => Value::Constructed(head, arguments.into()),
        Meaning::Selector { constructor, field } => match value(0) {
            Value::Constructed(own, fields) if *own == constructor => {
                return Some(fields[field as usize]);
            }
            _ => return None,
        },
        Meaning::Tester { constructor } => {
            return Some(
                matches!(value(0), Value::Constructed(own, _) if *own == constructor).into(),
            );
        }
        Meaning::Read | Meaning::Store { .. } => {
            let Value::Array { default, entries, .. } = value(0) else { return None };
            let [_, index, stored] = *arguments else {
                return Some(*entries.get(&arguments[1]).unwrap_or(default));
            };
            let (default, mut entries) = (*default, entries.clone());
            entries.insert(index, stored);
            model.array(signature, declared.arguments[0], default, entries)
        }
    };
    Some(model.add_value(result))
}

/// Whether this is an element of that sort, given that the values have been verified.
pub fn has_sort(
    model: &Interpretation,
    signature: &Signature,
    element: Element,
    sort: Sort,
) -> bool {
    match (model.values.get_index(element as usize), signature.sort_kind(sort)) {
        _ if model.is_finite(sort) => element < model.sizes[sort.index()],
        (Some(Value::Number(number)), SortKind::Numbers(it)) => {
            it != Numbers::Integers || number.is_integer()
        }
        (Some(Value::Constructed(head, _)), _) => signature[*head].result == Some(sort),
        (Some(Value::Array { sort: own, .. }), _) => *own == sort,
        _ => false,
    }
}

/// Each is well sorted, is made from earlier ones, and has its one form, so equal values are one.
pub fn verify_values(model: &Interpretation, signature: &Signature) -> Verdict {
    for (place, value) in (0..).zip(&model.values) {
        let fits = |element: Element, sort: Sort| {
            has_sort(model, signature, element, sort) && (model.is_finite(sort) || element < place)
        };
        let is_proper = match value {
            Value::Number(_) => true,
            Value::Constructed(head, fields) => {
                signature.meaning(*head) == Meaning::Constructor
                    && signature[*head].arguments.len() == fields.len()
                    && fields
                        .iter()
                        .zip(&signature[*head].arguments)
                        .all(|(&field, &sort)| fits(field, sort))
            }
            Value::Array { sort, default, entries } => {
                let SortKind::Array { index, element } = signature.sort_kind(*sort) else {
                    return Err("an array has another sort");
                };
                // Over any other index sort, two forms could be one array.
                (model.listed(signature, index).is_some()
                    || is_infinite(index, model, signature, &mut FxHashSet::default()))
                    && fits(*default, element)
                    && entries.iter().all(|(&key, &entry)| fits(key, index) && fits(entry, element))
                    && model.array(signature, *sort, *default, entries.clone()) == *value
            }
        };
        require(is_proper, "it has an ill-formed value")?;
    }
    Ok(())
}

/// It may fail to see that a sort is infinite. `above` are the datatypes that it is a part of.
fn is_infinite(
    sort: Sort,
    model: &Interpretation,
    signature: &Signature,
    above: &mut FxHashSet<Sort>,
) -> bool {
    match signature.sort_kind(sort) {
        _ if model.is_finite(sort) => false,
        SortKind::Numbers(_) => true,
        SortKind::Array { index, element } => {
            is_infinite(element, model, signature, above)
                || model.listed(signature, element).is_some_and(|it| it.len() > 1)
                    && signature.numbers(index).is_some()
        }
        SortKind::Datatype if !above.insert(sort) => true,
        SortKind::Datatype => {
            let fields: FxHashSet<_> =
                signature.constructors(sort).flat_map(|it| &signature[it].arguments).collect();
            let found =
                fields.into_iter().any(|&field| is_infinite(field, model, signature, above));
            above.remove(&sort);
            found
        }
        SortKind::Free | SortKind::Codatatype => false,
    }
}
