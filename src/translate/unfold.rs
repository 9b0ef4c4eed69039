//! Replaces defined constants by their definitions, which often leaves a first-order problem.

use rustc_hash::FxHashMap;

use super::Definitions;
use super::lemmas::{Kind, Lemma, Log, constants, is_unwieldy, shown_instance};
use crate::logic::lambda::{Bank, Binder, Head, Rule, Term, Type};
use crate::logic::stack::descend;
use crate::logic::{Cancel, Cancelled, Meaning};

/// No formula is unfolded to more symbols.
const MAX_SIZE: u32 = 20_000;

#[derive(Clone, Copy)]
enum Definition {
    /// Like the next, it is a lemma `c = t`.
    Folded(Lemma),
    /// No constant in its body has a definition that is used.
    Unfolded(Lemma),
    Unfolding,
    /// It is recursive, or too large.
    Unused,
}

struct Unfolding<'a> {
    log: &'a mut Log,
    definitions: FxHashMap<Term, Definition>,
}

pub fn unfold(
    log: &mut Log,
    lemmas: Vec<Lemma>,
    goals: &mut [Term],
    which: Definitions,
    cancel: &Cancel,
) -> Result<Vec<Lemma>, Cancelled> {
    let (mut definitions, mut defined) = (FxHashMap::default(), Vec::new());
    for &lemma in &lemmas {
        let is_new = |bank: &Bank, constant: Term| {
            let is_wanted = match which {
                Definitions::Higher => lemma.kind == Kind::Definition && is_higher(bank, constant),
                Definitions::Stated => lemma.kind == Kind::Definition,
                _ => true,
            };
            is_wanted && !definitions.contains_key(&constant)
        };
        let found = as_definition(log, lemma, is_new);
        definitions.extend(found.map(|(constant, it)| (constant, Definition::Folded(it))));
        defined.push(found.map(|it| it.0));
    }
    if definitions.is_empty() {
        return Ok(lemmas);
    }
    let (mut unfolding, mut kept, mut dropped) = (Unfolding { log, definitions }, vec![], vec![]);
    let mut is_complete = true;
    for (mut lemma, constant) in lemmas.into_iter().zip(defined) {
        cancel.check()?;
        if let Some(equation) = constant.and_then(|it| unfolding.definition(it)) {
            let sides = unfolding.log.bank.operands(equation.formula);
            unfolding.log.definitions.push((sides[0], sides[1]));
            dropped.push(lemma);
            continue;
        }
        // A goal that assumes a named statement is no more about it than about any axiom.
        if lemma.kind == Kind::Goal && unfolding.definitions.contains_key(&lemma.formula) {
            lemma.kind = Kind::Fact;
        }
        let unfolded = unfolding.lemma(lemma);
        is_complete &= unfolded.is_some();
        kept.push(unfolded.unwrap_or(lemma));
    }
    for goal in goals {
        *goal = unfolding.term(*goal).map_or(*goal, |it| it.0);
    }
    kept.extend(dropped.into_iter().filter(|_| !is_complete));
    Ok(kept)
}

impl Unfolding<'_> {
    fn lemma(&mut self, lemma: Lemma) -> Option<Lemma> {
        let (formula, equations) = self.term(lemma.formula)?;
        if equations.is_empty() {
            return Some(lemma);
        }
        Some(self.log.add(
            Rule::Convert,
            [vec![lemma.step], equations].concat(),
            formula,
            lemma.kind,
        ))
    }

    /// Also gives the steps of the definitions that it takes.
    fn term(&mut self, term: Term) -> Option<(Term, Vec<usize>)> {
        let (mut images, mut steps) = (FxHashMap::default(), Vec::new());
        for (constant, ..) in constants(&self.log.bank, term) {
            if let Some(equation) = self.definition(constant) {
                images.insert(constant, self.log.bank.operands(equation.formula)[1]);
                steps.push(equation.step);
            }
        }
        if steps.is_empty() {
            return Some((term, steps));
        }
        let replaced = self.log.bank.replace(term, &mut images);
        let normal = self.log.bank.normal_form(replaced)?;
        (self.log.bank[normal].size <= MAX_SIZE).then_some((normal, steps))
    }

    fn definition(&mut self, constant: Term) -> Option<Lemma> {
        match *self.definitions.get(&constant)? {
            Definition::Unfolded(lemma) => Some(lemma),
            Definition::Folded(lemma) => {
                self.definitions.insert(constant, Definition::Unfolding);
                let unfolded = descend(|| self.lemma(lemma)).filter(|it| {
                    let body = self.log.bank.operands(it.formula)[1];
                    let is_open =
                        |it| matches!(self.definitions.get(&it), Some(Definition::Unfolding));
                    !constants(&self.log.bank, body).iter().any(|it| is_open(it.0))
                });
                self.definitions
                    .insert(constant, unfolded.map_or(Definition::Unused, Definition::Unfolded));
                unfolded
            }
            Definition::Unfolding | Definition::Unused => None,
        }
    }
}

/// From `! [X..] : c @ X.. = t`, in any order, the constant and the lemma `c = ^ [X..] : t`.
fn as_definition(
    log: &mut Log,
    mut lemma: Lemma,
    is_new: impl Fn(&Bank, Term) -> bool,
) -> Option<(Term, Lemma)> {
    let bank = &mut log.bank;
    let (types, equation) = bank.strip(Binder::ForAll, lemma.formula, usize::MAX);
    let (Head::Equal, &[left, right]) = (bank[equation].head, bank.operands(equation)) else {
        return None;
    };
    let (constant, order, mut body) =
        [(left, right), (right, left)].into_iter().find_map(|(name, body)| {
            let (constant, order) =
                as_pattern(bank, name, types.len()).filter(|it| is_new(bank, it.0))?;
            let is_value = bank.types.as_function(bank[constant].ty).is_none()
                && bank[constant].ty != Type::BOOLEAN;
            let is_recursive = constants(bank, body).iter().any(|it| it.0 == constant);
            let is_unsuitable = is_value && lemma.kind != Kind::Definition
                || is_recursive
                || is_unwieldy(bank, body);
            (!is_unsuitable).then_some((constant, order, body))
        })?;
    let domains: Vec<_> = order.iter().map(|&it| types[it]).collect();
    if !order.is_sorted() {
        let mut values: Vec<_> = order.into_iter().zip(bank.variables(&domains)).collect();
        values.sort_unstable();
        let values: Vec<_> = values.into_iter().map(|it| it.1).collect();
        body = bank.instantiate(body, &values);
        let permuted = shown_instance(bank, lemma.formula, &domains, &values);
        lemma = log.derive(Rule::Instantiate, lemma, permuted);
    }
    let function = log.bank.bind(Binder::Lambda, &domains, body);
    let equation = log.bank.add(Head::Equal, &[constant, function]);
    let is_same = equation == lemma.formula;
    Some((constant, if is_same { lemma } else { log.derive(Rule::Convert, lemma, equation) }))
}

/// A free constant applied to each of so many variables once, with the level of each argument.
fn as_pattern(bank: &Bank, term: Term, variables: usize) -> Option<(Term, Vec<usize>)> {
    let (head, arguments) = bank.spine(term);
    let level = |&argument: &Term| match bank[argument].head {
        Head::Variable(index, _) => Some(variables - 1 - index as usize),
        _ => None,
    };
    let order = arguments.iter().map(level).collect::<Option<Vec<_>>>()?;
    let mut levels = order.clone();
    levels.sort_unstable();
    let is_free =
        matches!(bank[head].head, Head::Constant(it, _) if bank[it].meaning == Meaning::Free);
    (is_free && levels.into_iter().eq(0..variables)).then_some((head, order))
}

fn is_higher(bank: &Bank, constant: Term) -> bool {
    let is_higher = |ty: Type| ty == Type::BOOLEAN || bank.types.as_function(ty).is_some();
    let ty = bank[constant].ty;
    ty == Type::BOOLEAN || bank.types.uncurried(ty).0.into_iter().any(is_higher)
}
