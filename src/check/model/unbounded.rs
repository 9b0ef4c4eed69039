//! A formula that quantifies over infinitely many values cannot be evaluated. It is true in a model
//! if it follows from what the tables say, and that is a problem with a proof to check.

use rustc_hash::FxHashMap;

use crate::logic::{
    Atom, Declaration, Element, Formula, InputFormula, Interpretation, Meaning, Numbers, Operator,
    Origin, Problem, Role, Signature, Sort, SortKind, Symbol, Term, Value, Variable,
};

/// A problem that is a theorem only if `goal` is true in the model.
pub fn obligation(problem: &Problem, model: &Interpretation, goal: Formula) -> Problem {
    let mut writer = Writer {
        model,
        signature: problem.signature.clone(),
        names: <_>::default(),
        facts: Vec::new(),
    };
    for sort in problem.signature.sorts().filter(|&it| model.is_finite(it)) {
        writer.domain(sort);
    }
    let defined: rustc_hash::FxHashSet<_> =
        problem.abbreviations.iter().map(|it| it.symbol).collect();
    for symbol in problem.signature.symbols().filter(|it| !defined.contains(it)) {
        // Any other symbol has its meaning in the problem too.
        if problem.signature.meaning(symbol) == Meaning::Free {
            writer.table(symbol);
        }
    }
    let Writer { mut signature, facts, .. } = writer;
    signature.complete();
    let premises = facts.into_iter().map(|fact| (Role::Premise("axiom"), fact));
    let formulas = premises
        .chain([(Role::Conjecture, goal)])
        .map(|(role, it)| InputFormula::unwritten(role, it));
    Problem {
        signature,
        formulas: formulas.collect(),
        abbreviations: problem.abbreviations.clone(),
        ..Problem::default()
    }
}

struct Writer<'a> {
    model: &'a Interpretation,
    signature: Signature,
    names: FxHashMap<(Sort, Element), Term>,
    /// All are true in the model.
    facts: Vec<Formula>,
}

impl Writer<'_> {
    fn domain(&mut self, sort: Sort) {
        let (variable, size) = (Variable { index: 0, sort }, self.model.sizes[sort.index()]);
        let elements: Vec<_> = (0..size).map(|element| self.term(sort, element)).collect();
        for (index, element) in elements.iter().enumerate() {
            self.facts.extend(
                elements[..index].iter().map(|it| Formula::unequal(it.clone(), element.clone())),
            );
        }
        let cases = elements.into_iter().map(|it| Formula::equal(Term::Variable(variable), it));
        self.facts.push(Formula::for_all(vec![variable], Formula::Or(cases.collect())));
    }

    fn table(&mut self, symbol: Symbol) {
        let (table, sorts) =
            (&self.model.tables[symbol.index()], self.signature[symbol].arguments.clone());
        let bound: Vec<_> =
            (0..).zip(&sorts).map(|(index, &sort)| Variable { index, sort }).collect();
        let general: Box<[_]> = bound.iter().copied().map(Term::Variable).collect();
        let mut cases = Vec::new();
        for (row, &value) in &table.rows {
            let row: Box<[_]> =
                sorts.iter().zip(row).map(|(&sort, &it)| self.term(sort, it)).collect();
            let equations =
                general.iter().cloned().zip(row.clone()).map(|(x, it)| Formula::equal(x, it));
            cases.push(Formula::And(equations.collect()));
            let entry = self.entry(symbol, row, value);
            self.facts.push(entry);
        }
        cases.push(self.entry(symbol, general, table.default));
        self.facts.push(Formula::for_all(bound, Formula::Or(cases)));
    }

    fn entry(&mut self, symbol: Symbol, row: Box<[Term]>, value: Element) -> Formula {
        match self.signature[symbol].result {
            Some(sort) => Formula::equal(Term::Application(symbol, row), self.term(sort, value)),
            None if value == 1 => Formula::Atom(Atom::Predicate(symbol, row)),
            None => Formula::Not(Box::new(Formula::Atom(Atom::Predicate(symbol, row)))),
        }
    }

    /// An abstract element or an array is a new constant.
    fn term(&mut self, sort: Sort, element: Element) -> Term {
        let constant = |symbol| Term::Application(symbol, [].into());
        match (self.signature.sort_kind(sort), self.model.values.get_index(element as usize)) {
            (SortKind::Numbers(numbers), Some(Value::Number(number))) => {
                let parts = [number * &number.denominator(), number.denominator()];
                let [numerator, denominator] =
                    parts.map(|it| constant(self.signature.numeral(numbers, it)));
                match numbers == Numbers::Integers {
                    true => numerator,
                    false => Term::Application(
                        self.signature.operator(Operator::Quotient, numbers),
                        [numerator, denominator].into(),
                    ),
                }
            }
            (_, Some(Value::Constructed(head, fields))) if !self.model.is_finite(sort) => {
                let sorts = self.signature[*head].arguments.clone();
                Term::Application(
                    *head,
                    sorts.into_iter().zip(fields).map(|(sort, &it)| self.term(sort, it)).collect(),
                )
            }
            _ => {
                let declaration =
                    Declaration::free(String::new(), Vec::new(), Some(sort), Origin::Input);
                self.names
                    .entry((sort, element))
                    .or_insert_with(|| constant(self.signature.add_symbol(declaration)))
                    .clone()
            }
        }
    }
}
