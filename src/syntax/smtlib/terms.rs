//! Terms to typed expressions: binders, annotations, and the functions that the script declares.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Read;
use super::context::{Context, Function};
use super::sexp::{Kind, Sexp};
use super::theories::Call;
use super::unsupported::{unknown, unsupported};
use crate::logic::stack::descend;
use crate::logic::{Expression, Head, Number, Numbers, Type};

type Binding<'a> = (Sexp<'a>, Expression);

pub struct Elaborator<'a, 'c> {
    context: &'c mut Context,
    locals: FxHashMap<&'a str, Expression>,
    /// The variables in scope. Outside definitions they are numbered so, which makes formulas equal
    /// that differ only in their variables' names.
    bound: Vec<Expression>,
    is_in_definition: bool,
}

impl<'a, 'c> Elaborator<'a, 'c> {
    pub fn new(context: &'c mut Context) -> Self {
        Self { context, locals: FxHashMap::default(), bound: Vec::new(), is_in_definition: false }
    }

    pub fn formula(&mut self, term: Sexp<'a>) -> Read<Expression> {
        let expression = self.term(term)?;
        self.context.convert(term, expression, None)
    }

    /// The parameters and the body.
    pub fn definition(
        mut self,
        [parameters, result, body]: [Sexp<'a>; 3],
    ) -> Read<(Vec<Expression>, Expression)> {
        self.is_in_definition = true;
        let (bindings, result) = (self.variables(parameters)?, self.context.sort(result)?);
        self.bound.extend(bindings.iter().map(|it| it.1));
        let value = self.within(&bindings, body)?;
        Ok((bindings.iter().map(|it| it.1).collect(), self.context.convert(body, value, result)?))
    }

    pub fn term(&mut self, term: Sexp<'a>) -> Read<Expression> {
        let numbers = match term.kind() {
            Kind::List => return descend(|| self.compound(term)),
            Kind::Symbol => return self.application(term, &[]),
            Kind::Bits => return Err(unsupported("bit vectors", term)),
            Kind::Text => return Err(unsupported("strings", term)),
            Kind::Keyword => return Err(term.expected("a term")),
            Kind::Numeral => self.context.numerals,
            Kind::Decimal => Numbers::Reals,
        };
        let value = Number::parse(term.text()).ok_or_else(|| term.expected("a number"))?;
        Ok(self.context.numeral(numbers, value))
    }

    fn compound(&mut self, term: Sexp<'a>) -> Read<Expression> {
        let items = term.items();
        let [head, ref rest @ ..] = items[..] else { return Err(term.expected("a term")) };
        match (head.text(), rest) {
            ("let", &[bindings, body]) => self.bind(bindings, body),
            ("forall", &[variables, body]) => self.quantify(Head::ForAll, variables, body),
            ("exists", &[variables, body]) => self.quantify(Head::Exists, variables, body),
            ("match", &[subject, cases]) => self.cases(subject, cases),
            ("!", [body, attributes @ ..]) => self.annotated(*body, attributes),
            ("let" | "forall" | "exists" | "match", _) => {
                Err(term.expected(&format!("two arguments after {head}")))
            }
            ("as" | "_", _) => self.application(term, &[]),
            _ => self.application(head, rest),
        }
    }

    fn bind(&mut self, bindings: Sexp<'a>, body: Sexp<'a>) -> Read<Expression> {
        let binding = |binding: Sexp<'a>| {
            let [name, value] = binding.pair("a name and a term")?;
            Ok((name, self.term(value)?))
        };
        let bindings = bindings.list()?.into_iter().map(binding).collect::<Read<Vec<_>>>()?;
        self.within(&bindings, body)
    }

    fn within(&mut self, bindings: &[Binding<'a>], body: Sexp<'a>) -> Read<Expression> {
        let (mut shadowed, mut seen) = (Vec::new(), FxHashSet::default());
        for &(written, value) in bindings {
            let name = written.symbol()?;
            if bindings.len() > 1 && !seen.insert(name) {
                return Err(written.ill_typed(format_args!("{written} is bound twice")));
            }
            shadowed.push((name, self.locals.insert(name, value)));
        }
        let body = self.term(body);
        for (name, outer) in shadowed {
            match outer {
                Some(outer) => self.locals.insert(name, outer),
                None => self.locals.remove(name),
            };
        }
        body
    }

    fn variables(&mut self, list: Sexp<'a>) -> Read<Vec<Binding<'a>>> {
        let variable = |(level, written): (u32, Sexp<'a>)| {
            let [name, sort] = written.pair("a name and a sort")?;
            let sort = self.context.sort(sort)?;
            Ok(match self.is_in_definition {
                true => (name, self.context.fresh_variable(sort)),
                false => (name, self.context.source.add(Head::Variable(level), &[], sort)),
            })
        };
        (self.bound.len() as u32..).zip(list.list()?).map(variable).collect()
    }

    fn quantify(&mut self, head: Head, variables: Sexp<'a>, body: Sexp<'a>) -> Read<Expression> {
        let bindings = self.variables(variables)?;
        self.bound.extend(bindings.iter().map(|it| it.1));
        let value = self.within(&bindings, body)?;
        let bound = self.bound.split_off(self.bound.len() - bindings.len());
        let value = self.context.convert(body, value, None)?;
        Ok(self.context.quantify(head, bound, value))
    }

    /// Patterns are only hints, and matching needs none.
    fn annotated(&mut self, body: Sexp<'a>, attributes: &[Sexp<'a>]) -> Read<Expression> {
        let value = self.term(body)?;
        for pair in attributes.windows(2) {
            match pair[0].text() {
                ":named" if !self.bound.is_empty() && self.is_open(value) => {
                    return Err(pair[1].ill_typed("a named term must have no free variable"));
                }
                ":named" => self.context.add_function(pair[1], Function::Label(value))?,
                _ => {}
            }
        }
        Ok(value)
    }

    /// Whether it has a variable that none of its own quantifiers binds.
    fn is_open(&self, expression: Expression) -> bool {
        let (mut pending, mut seen) = (vec![expression], FxHashSet::from_iter([expression]));
        while let Some(next) = pending.pop() {
            pending
                .extend(self.context.source[next].operands.iter().filter(|&&it| seen.insert(it)));
        }
        self.bound.iter().any(|it| seen.contains(it))
    }

    /// A `match` is a chain of conditionals, whose variables stand for selections.
    fn cases(&mut self, subject: Sexp<'a>, cases: Sexp<'a>) -> Read<Expression> {
        let value = self.term(subject)?;
        let sort = self.context.source[value].result;
        let variants = self.context.instance(sort).map_or(0, |it| it.variants.len());
        let (mut tests, mut results, mut covered) = (Vec::new(), Vec::new(), FxHashSet::default());
        for case in cases.list()? {
            let [pattern, body] = case.pair("a pattern and a term")?;
            let (test, bindings) = self.case(pattern, value, sort)?;
            covered.insert(test);
            tests.push(test.unwrap_or_else(|| self.context.formula(Head::Constant(true), &[])));
            results.push(self.within(&bindings, body)?);
        }
        if variants == 0 || covered.len() < variants && !covered.contains(&None) {
            return Err(cases.ill_typed("the cases must cover a datatype"));
        }
        let result = self.context.unify(&cases.items(), &mut results)?;
        let last = results.pop().expect("there is a case");
        Ok(tests.into_iter().zip(results).rfold(last, |otherwise, (test, then)| {
            self.context.source.add(Head::Conditional, &[test, then, otherwise], result)
        }))
    }

    /// The test of a pattern, unless it always matches, and what it binds.
    fn case(
        &mut self,
        pattern: Sexp<'a>,
        value: Expression,
        sort: Type,
    ) -> Read<(Option<Expression>, Vec<Binding<'a>>)> {
        let items = pattern.items();
        let (&name, fields) = items.split_first().unwrap_or((&pattern, &[]));
        let symbols = match self.context.functions.get(name.symbol()?) {
            Some(&Function::Constructor { datatype, variant }) => {
                self.context.variant(sort, datatype, variant).cloned()
            }
            _ => None,
        };
        match symbols.filter(|it| it.selectors.len() == fields.len()) {
            Some(symbols) => {
                let parts = symbols.selectors.iter().map(|&it| self.context.apply(it, &[value]));
                let bindings = fields.iter().copied().zip(parts).filter(|it| it.0.text() != "_");
                let bindings = bindings.collect();
                Ok((Some(self.context.apply(symbols.tester, &[value])), bindings))
            }
            None if items.is_empty() => Ok((None, vec![(name, value)])),
            None => Err(pattern.ill_typed(format_args!("{pattern} is no pattern of this sort"))),
        }
    }

    fn application(&mut self, head: Sexp<'a>, written: &[Sexp<'a>]) -> Read<Expression> {
        let (name, sort) = match head.items()[..] {
            [word, name, sort] if word.text() == "as" => (name, Some(self.context.sort(sort)?)),
            _ => (head, None),
        };
        let operands = written.iter().map(|&it| self.term(it)).collect::<Read<_>>()?;
        let call = Call { name, written, operands };
        let value = match name.kind() {
            Kind::List => self.indexed(call)?,
            _ => self.named(call, sort)?,
        };
        sort.map_or(Ok(value), |sort| self.context.convert(head, value, sort))
    }

    fn indexed(&mut self, call: Call<'a, '_>) -> Read<Expression> {
        let items = call.name.items();
        match (items.first().map(|it| it.text()), &items[..]) {
            (Some("_"), &[_, name, index]) if name.text() == "is" => {
                // Z3 may write the constructor with its sorts.
                let constructor = index.items().first().copied().unwrap_or(index);
                self.tester(constructor.symbol()?, call)
            }
            (Some("_"), &[_, name, index]) if name.text() == "divisible" => {
                let divisor = self.term(index)?;
                self.context.divisible(call, divisor)
            }
            (Some("_"), &[_, name, ..]) => Err(unknown("symbol", name)),
            _ => Err(call.name.expected("a function")),
        }
    }

    fn tester(&mut self, constructor: &str, call: Call) -> Read<Expression> {
        let Some(&Function::Constructor { datatype, variant }) =
            self.context.functions.get(constructor)
        else {
            return Err(unknown("tester", call.name));
        };
        let tester = self.context.variant_of(&call, datatype, variant)?.tester;
        Ok(self.context.apply(tester, &call.operands))
    }

    /// `sort` is the one that `as` gives.
    fn named(&mut self, mut call: Call, sort: Option<Type>) -> Read<Expression> {
        let (name, context) = (call.name.symbol()?, &mut *self.context);
        if let Some(&value) = self.locals.get(name).filter(|_| call.operands.is_empty()) {
            return Ok(value);
        }
        let Some((place, _, function)) = context.functions.get_full(name) else {
            return match (name.strip_prefix("is-"), sort) {
                (Some(constructor), _) => self.tester(constructor, call),
                (_, Some(sort)) if name == "const" => context.constant_array(call, sort),
                _ => context.built_in(name, call),
            };
        };
        let symbol = match *function {
            Function::Declared(symbol) => symbol,
            Function::Label(value) => return call.has_arity(0).map(|()| value),
            Function::Defined(ref parameters, _) => {
                let types = Vec::from_iter(parameters.iter().map(|&it| context.source[it].result));
                context.convert_all(&mut call, &types)?;
                return context.call(call.name, place, call.operands);
            }
            Function::Selector { datatype, variant, field } => {
                context.variant_of(&call, datatype, variant)?.selectors[field]
            }
            Function::Constructor { datatype, variant } => {
                let types =
                    Vec::from_iter(call.operands.iter().map(|&it| context.source[it].result));
                let sort =
                    sort.map_or_else(|| context.infer(call.name, datatype, variant, &types), Ok)?;
                let misfit = || call.name.ill_typed("the constructor is not of this sort");
                context.variant(sort, datatype, variant).ok_or_else(misfit)?.constructor
            }
        };
        context.checked(symbol, call)
    }
}
