//! Rebuilds an interpretation that was saved as text. Nothing here says that it is a model.

use fnv::{FnvHashMap, FnvHashSet};

use crate::logic::stack::descend;
use crate::logic::{
    Atom, Element, Formula, Interpretation, Meaning, Operator, Origin, Problem, Signature, Sort,
    Symbol, Term, Value, Variable, cells,
};
use crate::syntax::Print;

type Parsed<T> = Result<T, String>;
type Row = Box<[Element]>;

/// `signature` extends the problem's with the elements. The error says what is wrong with the text.
pub fn read(
    problem: &Problem,
    signature: &Signature,
    formulas: &[&Formula],
) -> Parsed<Interpretation> {
    let (mut conjuncts, mut pending) = (Vec::new(), Vec::from_iter(formulas.iter().rev().copied()));
    while let Some(formula) = pending.pop() {
        match formula {
            Formula::And(operands) => pending.extend(operands.iter().rev()),
            Formula::Constant(true) => {}
            _ => conjuncts.push(formula),
        }
    }
    let (elements, exceptions, is_distinct) = Default::default();
    let mut model = Interpretation::trivial(signature);
    if problem.signature.has_theories() {
        model = Interpretation::with_values(signature).ok_or("a datatype has no values")?;
    }
    let listed: Vec<_> = problem.signature.sorts().filter(|&it| model.is_finite(it)).collect();
    model.sizes.fill(0);
    let mut reader = Reader { signature, model, elements, exceptions, is_distinct };
    conjuncts.retain(|conjunct| reader.domain(conjunct).is_none());
    for conjunct in conjuncts {
        let unknown = || {
            format!("`{}` is no entry of a table, or contradicts one", conjunct.display(signature))
        };
        reader.entry(conjunct).ok_or_else(unknown)?;
    }
    if !problem.has_individuals() && reader.model.sizes[Sort::INDIVIDUAL.index()] == 0 {
        reader.model.sizes[Sort::INDIVIDUAL.index()] = 1;
        reader.is_distinct.insert(Sort::INDIVIDUAL);
    }
    listed.into_iter().try_for_each(|sort| reader.require_domain(sort))?;
    problem.signature.symbols().try_for_each(|symbol| reader.require_total(symbol))?;
    Ok(reader.model)
}

struct Reader<'a> {
    signature: &'a Signature,
    model: Interpretation,
    /// The constant that names each.
    elements: FnvHashMap<Symbol, Element>,
    /// For each table that has a default, the rows that this does not cover.
    exceptions: FnvHashMap<Symbol, FnvHashSet<Row>>,
    /// The sorts whose elements are said to differ.
    is_distinct: FnvHashSet<Sort>,
}

impl Reader<'_> {
    /// Reads `! [X] : (X = a | X = b)`, for a sort that has no domain yet.
    fn domain(&mut self, formula: &Formula) -> Option<()> {
        let Formula::ForAll(bound, body) = formula else { return None };
        let &[variable] = &bound[..] else { return None };
        self.signature.numbers(variable.sort).is_none().then_some(())?;
        let names = disjuncts(body).iter().map(|case| constant(value_of(variable, case)?));
        let elements: FnvHashMap<_, _> =
            names.zip(0..).map(|(name, it)| Some((name?, it))).collect::<Option<_>>()?;
        let size = &mut self.model.sizes[variable.sort.index()];
        (*size == 0 && elements.len() == disjuncts(body).len()).then_some(())?;
        *size = elements.len() as u32;
        if *size == 1
            || elements.keys().all(|&it| self.signature.meaning(it) == Meaning::DistinctObject)
        {
            self.is_distinct.insert(variable.sort);
        }
        for (&name, &element) in &elements {
            self.model.tables[name.index()].rows.insert(Row::default(), element);
        }
        self.elements.extend(elements);
        Some(())
    }

    fn entry(&mut self, formula: &Formula) -> Option<()> {
        if let Formula::ForAll(bound, body) = formula {
            return self.default(bound, disjuncts(body));
        }
        let (head, arguments, value) = self.cell(formula)?;
        let row: Row = arguments.iter().map(|it| self.element(it)).collect::<Option<_>>()?;
        if self.signature.meaning(head) == Meaning::Distinct {
            let sort = self.signature[head].arguments[0];
            let counts = [row.len(), FnvHashSet::from_iter(&row).len()];
            let is_whole = value == 1 && counts == [self.model.sizes[sort.index()] as usize; 2];
            return is_whole.then(|| _ = self.is_distinct.insert(sort));
        }
        (*self.model.tables[head.index()].rows.entry(row).or_insert(value) == value).then_some(())
    }

    /// Reads `! [X,Y] : ((X = a & Y = b) | f(X,Y) = c)`.
    fn default(&mut self, bound: &[Variable], cases: &[Formula]) -> Option<()> {
        let (last, listed) = cases.split_last()?;
        let (head, arguments, value) = self.cell(last)?;
        let is_general = arguments.iter().cloned().eq(bound.iter().copied().map(Term::Variable));
        (is_general && self.signature.meaning(head) != Meaning::Distinct).then_some(())?;
        let row = |case: &Formula| {
            let equations =
                if let Formula::And(all) = case { all } else { std::slice::from_ref(case) };
            let pairs = (equations.len() == bound.len()).then(|| bound.iter().zip(equations))?;
            pairs
                .map(|(&variable, it)| self.element(value_of(variable, it)?))
                .collect::<Option<Row>>()
        };
        let rows = listed.iter().map(row).collect::<Option<_>>()?;
        self.model.tables[head.index()].default = value;
        self.exceptions.insert(head, rows).is_none().then_some(())
    }

    /// A symbol, its arguments and its value.
    fn cell<'f>(&mut self, formula: &'f Formula) -> Option<(Symbol, &'f [Term], Element)> {
        match formula.as_clause()?[..] {
            [(sign, Atom::Predicate(head, arguments))] => Some((*head, arguments, sign.into())),
            [(true, Atom::Equality(sides))] => match &**sides {
                [Term::Application(head, arguments), value] => {
                    Some((*head, arguments, self.element(value)?))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn element(&mut self, term: &Term) -> Option<Element> {
        let Term::Application(head, arguments) = term else { return None };
        if let Some(&element) = self.elements.get(head) {
            return Some(element);
        }
        let parts: Row =
            descend(|| arguments.iter().map(|it| self.element(it)).collect::<Option<_>>())?;
        let value = match self.signature.meaning(*head) {
            Meaning::Numeral => Value::Number(self.signature.value(*head)?.clone()),
            Meaning::Constructor if !self.model.is_finite(term.sort(self.signature)) => {
                Value::Constructed(*head, parts)
            }
            Meaning::Operator(Operator::Quotient) => {
                match [0, 1].map(|at| self.model.values.get_index(parts[at] as usize)) {
                    [Some(Value::Number(x)), Some(Value::Number(y))] => {
                        Value::Number(Operator::Quotient.apply(x, y)?)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(self.model.add_value(value))
    }

    fn require_domain(&self, sort: Sort) -> Parsed<()> {
        let missing =
            || format!("it lists no distinct elements of `{}`", self.signature.sort_name(sort));
        self.is_distinct.get(&sort).map(|_| ()).ok_or_else(missing)
    }

    fn require_total(&self, symbol: Symbol) -> Parsed<()> {
        let table = &self.model.tables[symbol.index()];
        let is_total = match self.exceptions.get(&symbol) {
            Some(listed) => {
                listed.iter().all(|row| table.rows.contains_key(row))
                    && table
                        .rows
                        .iter()
                        .all(|(row, &it)| it == table.default || listed.contains(row))
            }
            None => {
                table.rows.len() as u64 == cells(&self.model.shape(self.signature, symbol))
                    && !table.rows.is_empty()
            }
        };
        let name = &self.signature[symbol].name;
        // The checker needs no table of an interpreted symbol, or finds fault with it.
        let is_free =
            matches!(self.signature.meaning(symbol), Meaning::Free | Meaning::DistinctObject);
        (is_total || !is_free || self.signature[symbol].origin != Origin::Input)
            .then_some(())
            .ok_or_else(|| format!("it does not give `{name}` exactly one value everywhere"))
    }
}

fn disjuncts(formula: &Formula) -> &[Formula] {
    if let Formula::Or(operands) = formula { operands } else { std::slice::from_ref(formula) }
}

/// The `t` of `variable = t`.
fn value_of(variable: Variable, formula: &Formula) -> Option<&Term> {
    let Formula::Atom(Atom::Equality(sides)) = formula else { return None };
    (sides[0] == Term::Variable(variable)).then_some(&sides[1])
}

fn constant(term: &Term) -> Option<Symbol> {
    match term {
        Term::Application(head, arguments) if arguments.is_empty() => Some(*head),
        _ => None,
    }
}
