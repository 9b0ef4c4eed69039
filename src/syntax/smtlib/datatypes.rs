//! Declarations of datatypes, and the symbols of each instance.

use super::Read;
use super::context::{Context, Function};
use super::names::spelling;
use super::sexp::{Kind, Sexp};
use super::sorts::{Definition, Pattern, SortSymbol};
use crate::logic::stack::descend;
use crate::logic::{Meaning, Sort, SortKind, Symbol, Type};

/// A constructor as it was declared, with the name and sort of each field.
pub struct Variant {
    name: Box<str>,
    fields: Vec<(Box<str>, Pattern)>,
}

/// A constructor at one instance of its datatype.
#[derive(Clone)]
pub struct VariantSymbols {
    pub spelling: String,
    pub constructor: Symbol,
    pub tester: Symbol,
    pub selectors: Vec<Symbol>,
}

/// One datatype of a declaration.
pub struct Declared<'a> {
    name: Sexp<'a>,
    parameters: Vec<&'a str>,
    variants: Vec<Sexp<'a>>,
}

impl<'a> Declared<'a> {
    /// `body` is a list of constructors, perhaps within `par`.
    pub fn new(name: Sexp<'a>, body: Sexp<'a>) -> Read<Self> {
        let (parameters, variants) = match body.list()?[..] {
            [par, parameters, variants] if par.text() == "par" => (symbols(parameters)?, variants),
            _ => (Vec::new(), body),
        };
        Ok(Self { name, parameters, variants: variants.list()? })
    }

    /// From the arguments of `declare-datatypes`, in the standard's form or in Z3's older one.
    pub fn all(heads: Sexp<'a>, bodies: Sexp<'a>) -> Read<Vec<Self>> {
        if heads.list()?.iter().all(|head| head.kind() == Kind::Symbol) {
            let declared = |body: Sexp<'a>| match body.list()?.split_first() {
                Some((&name, variants)) => {
                    Ok(Self { name, parameters: symbols(heads)?, variants: variants.to_vec() })
                }
                None => Err(body.expected("a datatype")),
            };
            return bodies.list()?.into_iter().map(declared).collect();
        }
        if heads.items().len() != bodies.list()?.len() {
            return Err(bodies.expected("one list of constructors for each datatype"));
        }
        let declared = |(head, body): (Sexp<'a>, _)| {
            let [name, arity] = head.pair("a name and an arity")?;
            let (declared, arity) = (Self::new(name, body)?, arity.count()?);
            let is_as_stated = declared.parameters.len() == arity;
            let mismatch = || body.ill_typed(format_args!("{name} has the arity {arity}"));
            is_as_stated.then_some(declared).ok_or_else(mismatch)
        };
        heads.items().into_iter().zip(bodies.items()).map(declared).collect()
    }
}

pub fn symbols<'a>(list: Sexp<'a>) -> Read<Vec<&'a str>> {
    list.list()?.into_iter().map(Sexp::symbol).collect()
}

impl Context {
    pub fn declare_datatypes(&mut self, group: &[Declared]) -> Read<()> {
        let places = self.sorts.len()..self.sorts.len() + group.len();
        for Declared { name, parameters, .. } in group {
            let definition = Definition::Datatype(None);
            self.add_sort_symbol(*name, SortSymbol { arity: parameters.len(), definition })?;
        }
        let variants = places.clone().zip(group).map(|(place, it)| self.variants(place, it));
        for (place, variants) in places.clone().zip(variants.collect::<Read<Vec<_>>>()?) {
            self.sorts[place].definition = Definition::Datatype(Some(variants.into()));
        }
        for (place, declared) in places.zip(group).filter(|it| it.1.parameters.is_empty()) {
            self.instantiate(declared.name, place, Vec::new())?;
        }
        Ok(())
    }

    fn variants(&mut self, datatype: usize, declared: &Declared) -> Read<Vec<Variant>> {
        let mut variants = Vec::new();
        for (variant, &written) in declared.variants.iter().enumerate() {
            let (items, mut fields) = (written.items(), Vec::new());
            let name = items.first().copied().unwrap_or(written);
            self.add_function(name, Function::Constructor { datatype, variant })?;
            for (field, written) in items.iter().skip(1).enumerate() {
                let [name, sort] = written.pair("a selector and its sort")?;
                self.add_function(name, Function::Selector { datatype, variant, field })?;
                fields.push((name.symbol()?.into(), self.pattern(sort, &declared.parameters, 0)?));
            }
            variants.push(Variant { name: name.symbol()?.into(), fields });
        }
        Ok(variants)
    }

    pub fn add_variants(
        &mut self,
        at: Sexp,
        sort: Sort,
        variants: &[Variant],
        arguments: &[Type],
    ) -> Read<()> {
        self.source.signature.set_sort_kind(sort, SortKind::Datatype);
        let whole = self.spell(Some(sort)).to_owned();
        let qualified = |name: &str| match arguments {
            [] => spelling(name).into_owned(),
            _ => format!("(as {} {whole})", spelling(name)),
        };
        for Variant { name, fields } in variants {
            let sorts = fields.iter().map(|(_, pattern)| {
                self.resolve(at, pattern, arguments).map(|field| self.sort_of(field))
            });
            let (sorts, spelling) = (sorts.collect::<Read<Vec<_>>>()?, qualified(name));
            let constructor =
                self.add_symbol(&spelling, sorts.clone(), Some(sort), Meaning::Constructor);
            let meaning = Meaning::Tester { constructor };
            let tester = self.add_symbol(&format!("(_ is {spelling})"), vec![sort], None, meaning);
            let selectors =
                (0..).zip(fields.iter().zip(sorts)).map(|(field, ((name, _), result))| {
                    let meaning = Meaning::Selector { constructor, field };
                    self.add_symbol(&qualified(name), vec![sort], Some(result), meaning)
                });
            let selectors = selectors.collect();
            let symbols = VariantSymbols { spelling, constructor, tester, selectors };
            self.instances[&sort].variants.push(symbols);
        }
        Ok(())
    }

    /// The symbols of a variant, if `of` is an instance of its datatype.
    pub fn variant(&self, of: Type, datatype: usize, variant: usize) -> Option<&VariantSymbols> {
        self.instance(of).filter(|it| it.symbol == datatype)?.variants.get(variant)
    }

    /// The instance that a constructor makes from fields of these types.
    pub fn infer(&mut self, at: Sexp, datatype: usize, variant: usize, of: &[Type]) -> Read<Type> {
        let SortSymbol { arity, definition } = &self.sorts[datatype];
        let mut arguments = vec![None; *arity];
        if let Definition::Datatype(Some(variants)) = definition {
            let fields = variants[variant].fields.iter().zip(of);
            fields.for_each(|((_, pattern), &field)| self.deduce(pattern, field, &mut arguments));
        }
        if let Some(arguments) = arguments.into_iter().collect() {
            return self.instantiate(at, datatype, arguments);
        }
        match Vec::from_iter(self.instances.iter().filter(|it| it.1.symbol == datatype))[..] {
            [(&only, _)] => Ok(Some(only)),
            _ => {
                Err(at.ill_typed(format_args!("the sort of {at} is ambiguous: give it with `as`")))
            }
        }
    }

    fn deduce(&self, pattern: &Pattern, of: Type, arguments: &mut [Option<Type>]) {
        match (pattern, self.instance(of)) {
            (Pattern::Parameter(place), _) => arguments[*place] = Some(of),
            (Pattern::Applied(symbol, parts), Some(instance)) if instance.symbol == *symbol => {
                let parts = parts.iter().zip(&instance.arguments);
                parts.for_each(|(part, &of)| self.deduce(part, of, arguments));
            }
            (Pattern::Applied(symbol, parts), _) => {
                if let Definition::Alias(body) = &self.sorts[*symbol].definition {
                    let mut own = vec![None; parts.len()];
                    descend(|| self.deduce(body, of, &mut own));
                    let known = parts.iter().zip(own).filter_map(|(part, of)| Some((part, of?)));
                    known.for_each(|(part, of)| self.deduce(part, of, arguments));
                }
            }
        }
    }
}
