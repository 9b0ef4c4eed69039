//! The λ-terms that are worth putting in place of a variable.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::encode::close;
use super::lemmas::{Kind, Lemma, constants, replaced};
use crate::logic::lambda::{Bank, Binder, Head, Term, Type};

/// For each type, and for each goal.
const MAX_TERMS: usize = 24;
const MAX_ABSTRACTIONS: usize = 8;
const MAX_GUESS_SIZE: u32 = 300;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guess {
    pub cost: u32,
    /// The types of new universal variables.
    pub variables: Vec<Type>,
    /// Under binders for those, in the place of the quantifier.
    pub value: Term,
}

pub struct Guesses {
    /// The problem's own functions by type, those of the goal first.
    terms: FxHashMap<Type, Vec<Guess>>,
    /// What is to be proved, from the last stage to the first.
    goals: Vec<Term>,
    by_type: FxHashMap<Type, Vec<Guess>>,
}

impl Guesses {
    pub fn new(bank: &mut Bank, lemmas: &[Lemma], goals: &[Term]) -> Self {
        let (mut terms, mut seen) = (FxHashMap::<_, Vec<Guess>>::default(), FxHashSet::default());
        let mut lemmas = lemmas.to_vec();
        lemmas.sort_by_key(|it| it.kind);
        for lemma in lemmas {
            for term in bank.subterms(lemma.formula, &mut seen) {
                for (function, cost) in functions_in(bank, term) {
                    let known = terms.entry(bank[function].ty).or_default();
                    if known.len() < MAX_TERMS && bank[function].size <= MAX_GUESS_SIZE {
                        let (variables, value) = close(bank, function);
                        let distance = if lemma.kind <= Kind::Hypothesis { 0 } else { 2 };
                        let cost = cost + distance + variables.len() as u32;
                        if known.iter().all(|it| it.value != value) {
                            known.push(Guess { cost, variables, value });
                        }
                    }
                }
            }
        }
        let goals = goals.iter().rev().copied().filter(|&it| bank[it].size <= MAX_GUESS_SIZE);
        Self { terms, goals: goals.take(MAX_ABSTRACTIONS).collect(), by_type: <_>::default() }
    }

    /// None unless the variable is applied, or is compared with something.
    pub fn of(&mut self, bank: &mut Bank, quantified: Term) -> Vec<Guess> {
        let Head::Bind(_, ty) = bank[quantified].head else { return Vec::new() };
        let mut guesses = Vec::new();
        if !solutions(bank, bank.operands(quantified)[0], 0, &mut guesses) {
            return guesses;
        }
        if !self.by_type.contains_key(&ty) {
            let mut general = self.terms.get(&ty).cloned().unwrap_or_default();
            general.extend(primitives(bank, ty));
            general.extend(self.abstractions(bank, ty));
            self.by_type.insert(ty, general);
        }
        guesses.extend(choice(bank, quantified));
        guesses.extend_from_slice(&self.by_type[&ty]);
        let mut cheapest = IndexMap::<_, _, FxBuildHasher>::default();
        guesses.sort_by_key(|it| it.cost);
        for guess in guesses.into_iter().filter(|it| bank[it.value].ty == ty) {
            cheapest.entry(guess.value).or_insert(guess);
        }
        cheapest.into_values().collect()
    }

    /// A goal as a property of some of its constants, which is what an induction needs.
    fn abstractions(&self, bank: &mut Bank, ty: Type) -> Vec<Guess> {
        let (domains, Type::BOOLEAN) = bank.types.uncurried(ty) else { return Vec::new() };
        let (variables, mut guesses) = (bank.variables(&domains), Vec::new());
        for &goal in &self.goals {
            let constants: Vec<_> = constants(bank, goal).iter().map(|it| it.0).collect();
            let mut choices = vec![Vec::new()];
            for &domain in &domains {
                let fitting = || constants.iter().filter(|&&it| bank[it].ty == domain);
                let extend = |chosen: &Vec<Term>| {
                    let unused = fitting().filter(|it| !chosen.contains(it));
                    Vec::from_iter(unused.map(|&it| [&chosen[..], &[it]].concat()))
                };
                choices = choices.iter().flat_map(extend).take(MAX_ABSTRACTIONS).collect();
            }
            for chosen in choices {
                let images: Vec<_> = chosen.into_iter().zip(variables.iter().copied()).collect();
                let body = replaced(bank, goal, &images);
                for (cost, body) in [(2, body), (5, bank.not(body))] {
                    let value = bank.bind(Binder::Lambda, &domains, body);
                    guesses.push(Guess { cost, variables: Vec::new(), value });
                }
            }
        }
        guesses
    }
}

/// The functions that the root of a term shows, each with its cost.
fn functions_in(bank: &mut Bank, term: Term) -> Vec<(Term, u32)> {
    match (bank[term].head, bank.operands(term).to_vec()) {
        (Head::Bind(Binder::Lambda, _), _) => vec![(term, 2)],
        (Head::Bind(_, ty), body) => {
            let property = bank.bind(Binder::Lambda, &[ty], body[0]);
            let negation = bank.not(body[0]);
            let negation = bank.bind(Binder::Lambda, &[ty], negation);
            vec![(bank.normalize(property), 3), (negation, 6)]
        }
        (Head::Apply, operands) if matches!(bank[operands[0]].head, Head::Constant(..)) => {
            let prefixes = (2..=operands.len()).map(|end| bank.add(Head::Apply, &operands[..end]));
            let mut prefixes: Vec<_> = prefixes.map(|it| (it, 3)).collect();
            prefixes.retain(|it| bank.types.as_function(bank[it.0].ty).is_some());
            prefixes
        }
        (Head::Constant(..), _)
            if let Some((domain, range)) = bank.types.as_function(bank[term].ty) =>
        {
            let mut functions = vec![(term, 2)];
            // Cantor's diagonal.
            if bank.types.as_function(range) == Some((domain, Type::BOOLEAN)) {
                let variable = bank.variable(0, domain);
                let atom = bank.apply(term, &[variable; 2]);
                let negation = bank.not(atom);
                functions.push((bank.bind(Binder::Lambda, &[domain], negation), 4));
            }
            functions
        }
        _ => Vec::new(),
    }
}

/// Projections, constant functions, truth, falsity and equations.
pub fn primitives(bank: &mut Bank, ty: Type) -> Vec<Guess> {
    let (domains, range) = bank.types.uncurried(ty);
    let arguments = bank.variables(&domains);
    let mut bodies = Vec::from_iter(arguments.iter().map(|&it| (2, Vec::new(), it)));
    for &function in &arguments {
        let (needed, _) = bank.types.uncurried(bank[function].ty);
        let find = |&ty: &Type| arguments.iter().copied().find(|&it| bank[it].ty == ty);
        if let Some(values) = needed.iter().map(find).collect::<Option<Vec<_>>>() {
            bodies.push((3, Vec::new(), bank.apply(function, &values)));
        }
    }
    bodies.retain(|it| bank[it.2].ty == range);
    if range == Type::BOOLEAN {
        for (at, &argument) in arguments.iter().enumerate() {
            let other = bank.variable(domains.len(), domains[at]);
            bodies.push((3, vec![domains[at]], bank.add(Head::Equal, &[argument, other])));
            if let Some(&earlier) = arguments[..at].iter().rfind(|&&it| bank[it].ty == domains[at])
            {
                bodies.push((2, Vec::new(), bank.add(Head::Equal, &[earlier, argument])));
            }
        }
        let negation = |it: &(u32, Vec<Type>, Term)| (it.0 + 1, it.1.clone(), bank.not(it.2));
        bodies.extend(Vec::from_iter(bodies.iter().map(negation)));
        bodies.extend([true, false].map(|it| (2, Vec::new(), bank.add(Head::Truth(it), &[]))));
    } else {
        bodies.push((2, vec![range], bank.variable(domains.len(), range)));
    }
    let guess = |(cost, variables, body)| Guess {
        cost,
        variables,
        value: bank.bind(Binder::Lambda, &domains, body),
    };
    bodies.into_iter().map(guess).collect()
}

/// Finds what the formula itself suggests for the variable with this index, and returns whether it
/// applies or compares that. Beside `P @ X..`, a formula or a term suggests itself, and `P @ t..`
/// suggests being those terms, as in Leibniz's equality.
fn solutions(bank: &mut Bank, term: Term, index: u32, found: &mut Vec<Guess>) -> bool {
    if bank[term].scope <= index {
        return false;
    }
    let is_variable =
        |bank: &Bank, it: Term| matches!(bank[it].head, Head::Variable(own, _) if own == index);
    let (head, operands) = (bank[term].head, bank.operands(term).to_vec());
    let mut is_used = matches!(head, Head::Apply | Head::Equal) && is_variable(bank, operands[0])
        || head == Head::Equal && is_variable(bank, operands[1]);
    if is_used && head == Head::Apply && bank[term].ty == Type::BOOLEAN {
        let domains: Vec<_> = operands[1..].iter().map(|&it| bank[it].ty).collect();
        let variables = bank.variables(&domains);
        let equation = |(&value, variable)| {
            let value = bank.shift(value, domains.len() as i32);
            bank.add(Head::Equal, &[variable, value])
        };
        let equations: Vec<_> = operands[1..].iter().zip(variables).map(equation).collect();
        let body = bank.join(Head::And, &equations);
        for (cost, body) in [(1, body), (2, bank.not(body))] {
            let value = bank.bind(Binder::Lambda, &domains, body);
            found.extend(solution(bank, value, &[], index, cost));
        }
    }
    if let (Head::Equal | Head::Implies | Head::Or | Head::And, &[left, right]) =
        (head, &operands[..])
    {
        for (side, mut other) in [(left, right), (right, left)] {
            let is_negated = bank[side].head == Head::Not;
            let side = if is_negated { bank.operands(side)[0] } else { side };
            if is_negated != (head == Head::Or) {
                other = bank.not(other);
            }
            let (function, arguments) = bank.spine(side);
            if is_variable(bank, function) {
                let (arguments, cost) =
                    (arguments.to_vec(), if head == Head::Equal { 1 } else { 2 });
                found.extend(solution(bank, other, &arguments, index, cost));
            }
        }
    }
    let inner = index + u32::from(matches!(head, Head::Bind(..)));
    operands.into_iter().for_each(|it| is_used |= solutions(bank, it, inner, found));
    is_used
}

/// The function that gives `value` for those arguments that are variables, moved out to the
/// quantifier of the variable with this index. Other variables from within that become new ones.
fn solution(
    bank: &mut Bank,
    value: Term,
    arguments: &[Term],
    index: u32,
    cost: u32,
) -> Option<Guess> {
    let domains: Vec<_> = arguments.iter().map(|&it| bank[it].ty).collect();
    let argument = |bank: &Bank, own| {
        arguments
            .iter()
            .rev()
            .position(|&it| matches!(bank[it].head, Head::Variable(at, _) if at == own))
    };
    let mut inner = Vec::new();
    bank.map_variables(value, &mut |bank, own, ty, depth| {
        if own <= index && argument(bank, own).is_none() && !inner.contains(&(own, ty)) {
            inner.push((own, ty));
        }
        bank.add(Head::Variable(own + depth, ty), &[])
    });
    if inner.iter().any(|it| it.0 == index) || bank[value].size > MAX_GUESS_SIZE {
        return None;
    }
    let body = bank.map_variables(value, &mut |bank, own, ty, depth| {
        let new = || inner.iter().position(|it| it.0 == own);
        let outer = || inner.len() + (own - index - 1) as usize;
        let place =
            argument(bank, own).unwrap_or_else(|| domains.len() + new().unwrap_or_else(outer));
        bank.variable(place + depth as usize, ty)
    });
    let variables: Vec<_> = inner.iter().rev().map(|it| it.1).collect();
    let value = bank.bind(Binder::Lambda, &domains, body);
    Some(Guess { cost: cost + variables.len() as u32, variables, value })
}

/// The function that chooses, for its arguments, a result that makes the body of an existential
/// quantifier true, or that of a universal one false. This is how the axiom of choice is used.
fn choice(bank: &mut Bank, quantified: Term) -> Option<Guess> {
    let Head::Bind(binder, ty) = bank[quantified].head else { return None };
    let (domains, range) = bank.types.uncurried(ty);
    if range == Type::BOOLEAN || bank[quantified].size > MAX_GUESS_SIZE {
        return None;
    }
    let (body, types) = (bank.operands(quantified)[0], [&domains[..], &[range]].concat());
    let wanted = if binder == Binder::Exists { body } else { bank.not(body) };
    let wanted = bank.shift(wanted, types.len() as i32);
    let condition = at_arguments(bank, wanted, &types, 0, true);
    let chosen = bank.bind(Binder::Choice, &[range], condition);
    let function = bank.bind(Binder::Lambda, &domains, chosen);
    let value = (!bank[function].may_have(0)).then(|| bank.shift(function, -1))?;
    Some(Guess { cost: 2, variables: Vec::new(), value })
}

/// What a formula asks of the result `Y` of a function `F` for the arguments `Z..`: an atom with
/// `F @ t..` has `Y` instead, if `Z.. = t..`. `F`, and then those of these types, are bound
/// outside `depth` other binders.
fn at_arguments(bank: &mut Bank, formula: Term, types: &[Type], depth: u32, sign: bool) -> Term {
    let (function, head) = (types.len() as u32 + depth, bank[formula].head);
    if !bank[formula].may_have(function) {
        return formula;
    } else if head.sign_of(0, sign).is_some() {
        let inner = depth + u32::from(matches!(head, Head::Bind(..)));
        let mut signs = (0..).map_while(|at| head.sign_of(at, sign));
        return bank.map(formula, |bank, it| {
            at_arguments(bank, it, types, inner, signs.next() == Some(true))
        });
    }
    let (mut pending, mut application) = (vec![formula], None);
    while let Some(term) = pending.pop() {
        let (applied, arguments) = bank.spine(term);
        match bank[applied].head {
            Head::Variable(index, _) if index == function && arguments.len() + 1 == types.len() => {
                application = Some((term, arguments.to_vec()));
            }
            Head::Bind(..) => {}
            _ => pending.extend(bank.operands(term)),
        }
    }
    let guarded = application.map(|(term, arguments)| {
        let variables = bank.variables(types);
        let variables: Vec<_> =
            variables.into_iter().map(|it| bank.shift(it, depth as i32)).collect();
        let equations =
            variables.iter().zip(arguments).map(|(&z, t)| bank.add(Head::Equal, &[z, t]));
        let equations: Vec<_> = equations.collect();
        let parts = [
            bank.join(Head::And, &equations),
            replaced(bank, formula, &[(term, variables[types.len() - 1])]),
        ];
        bank.add(if sign { Head::Implies } else { Head::And }, &parts)
    });
    guarded
        .filter(|&it| !bank[it].may_have(function))
        .unwrap_or_else(|| bank.add(Head::Truth(sign), &[]))
}
