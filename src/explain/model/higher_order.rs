//! The tables of a standard structure.

use super::{Counterexample, MAX_TRIALS, Table, Tables, element_names, truth};
use crate::check::Evaluation;
use crate::explain::lambda::{LambdaNotation, bound_name};
use crate::logic::lambda::{
    Bank, Binder, Declaration, Former, Head, InputFormula, Problem, Structure, Term, Type,
};
use crate::logic::stack::descend;
use crate::logic::{Cancel, Element, tuples};

impl Tables {
    pub fn of_structure(problem: &Problem, structure: &Structure) -> Self {
        let names = Names { bank: &problem.bank, structure };
        let goals = problem.formulas.iter().filter(|it| it.role.is_to_be_proved());
        Self {
            domains: structure
                .sizes
                .keys()
                .map(|&ty| (names.type_name(ty), names.elements(ty)))
                .collect(),
            tables: structure
                .values
                .iter()
                .filter_map(|(&it, value)| names.table(it, value))
                .collect(),
            counterexamples: goals.filter_map(|it| names.counterexample(it)).collect(),
        }
    }
}

struct Names<'a> {
    bank: &'a Bank,
    structure: &'a Structure,
}

impl Names<'_> {
    fn type_name(&self, ty: Type) -> String {
        LambdaNotation::new(self.bank).type_name(ty)
    }

    fn elements(&self, ty: Type) -> Vec<String> {
        let sizes = &self.structure.sizes;
        element_names(&self.type_name(ty).replace(' ', "_"), sizes[&ty], sizes.len() == 1)
    }

    fn shape(&self, ty: Type) -> Vec<u32> {
        self.structure.shape(&self.bank.types, ty).expect("a value has it")
    }

    fn table(&self, term: Term, value: &[Element]) -> Option<Table> {
        let Head::Constant(constant, _) = self.bank[term].head else { return None };
        let (domains, range) = self.bank.types.uncurried(self.bank[term].ty);
        let (shape, width) = (
            Vec::from_iter(domains.iter().flat_map(|&it| self.shape(it))),
            self.shape(range).len(),
        );
        let row = |(at, row): (usize, Vec<Element>)| {
            (self.values(&domains, &row), self.value(range, &value[at * width..][..width]))
        };
        let (name, rows) =
            (self.bank[constant].name.to_string(), tuples(&shape).enumerate().map(row));
        Some(Table {
            name,
            sorts: domains.iter().map(|&it| self.type_name(it)).collect(),
            is_predicate: range == Type::BOOLEAN,
            is_whole: true,
            rows: rows.collect(),
            default: None,
        })
    }

    /// Of several types, in a row.
    fn values(&self, types: &[Type], mut digits: &[Element]) -> Vec<String> {
        let value = |&ty: &Type| {
            let own = digits.split_off(..self.shape(ty).len()).expect("it has its type");
            descend(|| self.value(ty, own))
        };
        types.iter().map(value).collect()
    }

    fn value(&self, ty: Type, digits: &[Element]) -> String {
        match (self.bank.types.former(ty), self.bank.types.arguments(ty)) {
            _ if ty == Type::BOOLEAN => truth(digits[0]),
            (Former::Product, types) => format!("({})", self.values(types, digits).join(", ")),
            (Former::Function, &[domain, range]) => {
                let (shape, width) = (self.shape(domain), self.shape(range).len());
                let case = |(at, argument): (usize, Vec<Element>)| {
                    format!(
                        "{} ↦ {}",
                        self.value(domain, &argument),
                        self.value(range, &digits[at * width..][..width])
                    )
                };
                format!(
                    "[{}]",
                    descend(|| Vec::from_iter(tuples(&shape).enumerate().map(case))).join(", ")
                )
            }
            _ => self.elements(ty).swap_remove(digits[0] as usize),
        }
    }

    /// The checker has evaluated it within its own limits, so there are none here.
    fn counterexample(&self, goal: &InputFormula) -> Option<Counterexample> {
        let is_false = |bank: &Bank, structure: &Structure, formula| {
            Evaluation::new(bank, structure, u64::MAX, &Cancel::default()).holds(formula)
                == Ok(false)
        };
        is_false(self.bank, self.structure, goal.formula).then_some(())?;
        let (mut bank, mut structure) = (self.bank.clone(), self.structure.clone());
        let (mut formula, mut values) = (goal.formula, Vec::new());
        while let Head::Bind(Binder::ForAll, ty) = bank[formula].head {
            let constant = bank.declare(Declaration::free("", ty));
            let (constant, body) = (bank.constant(constant), bank.operands(formula)[0]);
            formula = bank.instantiate(body, &[constant]);
            let Some(shape) = structure.shape(&bank.types, ty) else { break };
            let falsifies = |value: &Vec<Element>| {
                structure.values.insert(constant, value[..].into());
                is_false(&bank, &structure, formula)
            };
            let Some(value) = tuples(&shape).take(MAX_TRIALS).find(falsifies) else { break };
            values.push((bound_name(values.len()), self.value(ty, &value)));
        }
        Some(Counterexample { conjecture: goal.name.clone(), values, sides: None })
    }
}
