//! Rebuilds a standard structure that was saved as text. Nothing here says that it is a model.
//!
//! An argument in a table may be a λ-term, so this takes the checker's evaluator.

use rustc_hash::FxHashMap;

use crate::check::Evaluation;
use crate::logic::lambda::{Bank, Binder, Former, Head, Problem, Structure, Term, Type, position};
use crate::logic::{Cancel, Element};
use crate::syntax::HigherProof;

/// The error says what is wrong with the text.
pub fn rebuild(problem: &Problem, saved: HigherProof) -> Result<Structure, String> {
    let HigherProof { mut bank, lines, .. } = saved;
    let conjuncts: Vec<_> = lines.iter().flat_map(|it| bank.conjuncts(it.formula)).collect();
    let (bank, cancel, mut structure) = (&bank, &Cancel::default(), Structure::default());
    for (ty, elements) in conjuncts.iter().filter_map(|&it| domain(bank, it)) {
        if structure.sizes.insert(ty, elements.len() as u32).is_some() {
            return Err("it lists the elements of a type twice".into());
        }
        structure
            .values
            .extend(elements.into_iter().zip(0..).map(|(name, it)| (name, [it].into())));
    }
    let unlisted = "it lists no elements of some type, or too many";
    let mut tables = FxHashMap::default();
    let constants = problem.vocabulary().1;
    for &constant in constants.iter().filter(|&it| !structure.values.contains_key(it)) {
        let shape = structure.shape(&bank.types, bank[constant].ty).ok_or(unlisted)?;
        tables.insert(constant, vec![None; shape.len()]);
    }
    let mut evaluation = Evaluation::new(bank, &structure, u64::MAX, cancel);
    for &conjunct in &conjuncts {
        enter(bank, conjunct, &structure, &mut evaluation, &mut tables);
    }
    for constant in constants {
        let Some(table) = tables.remove(&constant) else { continue };
        let Head::Constant(name, _) = bank[constant].head else { continue };
        let partial = || format!("it does not give `{}` a value everywhere", bank[name].name);
        structure
            .values
            .insert(constant, table.into_iter().collect::<Option<_>>().ok_or_else(partial)?);
    }
    let mut evaluation = Evaluation::new(bank, &structure, u64::MAX, cancel);
    match conjuncts.iter().all(|&it| evaluation.holds(it) == Ok(true)) {
        true => Ok(structure),
        false => Err("one of its conjuncts is no entry of a table, or contradicts one".into()),
    }
}

/// Reads `! [X] : (X = a | X = b)`.
fn domain(bank: &Bank, formula: Term) -> Option<(Type, Vec<Term>)> {
    let (Head::Bind(Binder::ForAll, ty), body) = (bank[formula].head, bank.operands(formula))
    else {
        return None;
    };
    let is_named = matches!(bank.types.former(ty), Former::Named(_)) && ty != Type::BOOLEAN;
    let cases = if bank[body[0]].head == Head::Or { bank.operands(body[0]) } else { body };
    let element = |&case: &Term| match (bank[case].head, bank.operands(case)) {
        (Head::Equal, &[variable, name]) if bank[variable].head == Head::Variable(0, ty) => {
            matches!(bank[name].head, Head::Constant(..)).then_some(name)
        }
        _ => None,
    };
    Some((ty, cases.iter().map(element).collect::<Option<_>>()?)).filter(|_| is_named)
}

/// Copies the formula into its table, if it is an entry.
fn enter(
    bank: &Bank,
    formula: Term,
    structure: &Structure,
    evaluation: &mut Evaluation,
    tables: &mut FxHashMap<Term, Vec<Option<Element>>>,
) -> Option<()> {
    let (cell, value) = match (bank[formula].head, bank.operands(formula)) {
        (Head::Equal, &[cell, value]) => (cell, evaluation.value(value).ok()?),
        (Head::Not, &[cell]) => (cell, [0].into()),
        _ => (formula, [1].into()),
    };
    let ((constant, arguments), mut row, mut shape) = (bank.spine(cell), Vec::new(), Vec::new());
    let table = tables.get_mut(&constant)?;
    for &argument in arguments {
        row.extend(&*evaluation.value(argument).ok()?);
        shape.extend(structure.shape(&bank.types, bank[argument].ty)?);
    }
    let cells = table.iter_mut().skip(position(&row, &shape) * value.len());
    cells.zip(&*value).for_each(|(cell, &digit)| *cell = Some(digit));
    Some(())
}
