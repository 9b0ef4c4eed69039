//! A finite standard structure as one formula of the role `interpretation`, in TXF or in THF.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;

use super::declarations::Needed;
use super::lambda::type_text;
use crate::logic::lambda::{Bank, Former, Head, Problem, Structure, Term, Type};
use crate::logic::stack::descend;
use crate::logic::{Element, FreshNames, tuples};

/// It has a value of the right type for each of the problem's constants.
pub fn structure<'a>(problem: &'a Problem, structure: &'a Structure) -> impl Display + 'a {
    fmt::from_fn(move |out| {
        let (bank, mut fresh) = (&problem.bank, problem.bank.fresh_names("e"));
        let names = |(&ty, &size): (&Type, &u32)| (ty, (0..size).map(|_| fresh.fresh()).collect());
        let elements = structure.sizes.iter().map(names).collect();
        Printer { bank, structure, elements, is_curried: problem.is_curried() }.print(out)
    })
}

struct Printer<'a> {
    bank: &'a Bank,
    structure: &'a Structure,
    /// Their names, by type.
    elements: FxHashMap<Type, Vec<String>>,
    is_curried: bool,
}

impl Printer<'_> {
    fn print(&self, out: &mut Formatter) -> fmt::Result {
        let Structure { sizes, values } = self.structure;
        let (mut names, mut lines) = (FreshNames::avoiding("t", [].into_iter()), Vec::new());
        let mut needed = Needed::new(self.bank, values.keys().copied());
        needed.types.extend(sizes.keys());
        needed.declare(self.bank, true, &mut names, out)?;
        let language = if self.is_curried { "thf" } else { "tff" };
        for ty in sizes.keys() {
            let (elements, ty) = (&self.elements[ty], self.ty(*ty));
            for element in elements {
                writeln!(out, "{language}({}, type, {element}: {ty}).", names.fresh())?;
            }
            let cases = Vec::from_iter(elements.iter().map(|it| format!("(X0 = {it})")));
            lines.push(format!("(! [X0: {ty}] : ({}))", cases.join(" | ")));
            lines
                .extend((elements.len() > 1).then(|| format!("$distinct({})", elements.join(","))));
        }
        values.iter().for_each(|(&constant, value)| lines.extend(self.entries(constant, value)));
        let body = if lines.is_empty() { "$true".into() } else { lines.join("\n    & ") };
        writeln!(out, "{language}(model, interpretation,\n    ( {body}\n    )).")
    }

    /// One for each list of arguments.
    fn entries(&self, term: Term, value: &[Element]) -> Vec<String> {
        let bank = self.bank;
        let Head::Constant(constant, types) = bank[term].head else { return Vec::new() };
        let (domains, range) = bank.types.uncurried(bank[term].ty);
        let shape = Vec::from_iter(domains.iter().flat_map(|&it| self.shape(it)));
        let width = self.shape(range).len();
        let entry = |(at, row): (usize, Vec<Element>)| {
            let types = bank.types.arguments(types).iter().map(|&it| self.ty(it));
            let arguments = types.chain(self.values(&domains, &row, 0)).collect();
            let (cell, result) =
                (self.applied(&bank[constant].name, arguments), &value[at * width..][..width]);
            match (range, result) {
                (Type::BOOLEAN, [1]) => cell,
                (Type::BOOLEAN, _) => format!("~ {cell}"),
                _ => format!("({cell} = {})", self.value(range, result, 0)),
            }
        };
        tuples(&shape).enumerate().map(entry).collect()
    }

    /// Of several types, in a row.
    fn values(&self, types: &[Type], mut digits: &[Element], depth: usize) -> Vec<String> {
        let value = |&ty: &Type| {
            let own = digits.split_off(..self.shape(ty).len()).expect("it has its type");
            descend(|| self.value(ty, own, depth))
        };
        types.iter().map(value).collect()
    }

    /// `depth` is the number of binders around it.
    fn value(&self, ty: Type, digits: &[Element], depth: usize) -> String {
        match (self.bank.types.former(ty), self.bank.types.arguments(ty)) {
            _ if ty == Type::BOOLEAN => format!("${}", digits[0] == 1),
            (Former::Product, types) => {
                format!("[{}]", self.values(types, digits, depth).join(","))
            }
            (Former::Function, &[domain, range]) => {
                let (shape, width) = (self.shape(domain), self.shape(range).len());
                let text = |ty, digits: &[Element]| descend(|| self.value(ty, digits, depth + 1));
                let (first, mut cases) = (&digits[..width], Vec::new());
                for (at, argument) in tuples(&shape).enumerate() {
                    let result = &digits[at * width..][..width];
                    if result != first {
                        let (argument, result) = (text(domain, &argument), text(range, result));
                        cases.push(format!("$ite(X{depth} = {argument},{result},"));
                    }
                }
                let (domain, last, closing) =
                    (self.ty(domain), text(range, first), ")".repeat(cases.len()));
                format!("(^ [X{depth}: {domain}] : {}{last}{closing})", cases.concat())
            }
            _ => self.elements[&ty][digits[0] as usize].clone(),
        }
    }

    fn ty(&self, ty: Type) -> String {
        let types = &self.bank.types;
        let arguments =
            || descend(|| Vec::from_iter(types.arguments(ty).iter().map(|&it| self.ty(it))));
        match types.former(ty) {
            Former::Named(at) if !self.is_curried => {
                self.applied(&types.constructors[at as usize].name, arguments())
            }
            Former::Product => format!("[{}]", arguments().join(",")),
            _ => type_text(self.bank, ty),
        }
    }

    fn applied(&self, name: &str, arguments: Vec<String>) -> String {
        match arguments[..] {
            [] => name.into(),
            _ if self.is_curried => format!("({name} @ {})", arguments.join(" @ ")),
            _ => format!("{name}({})", arguments.join(",")),
        }
    }

    fn shape(&self, ty: Type) -> Vec<u32> {
        self.structure.shape(&self.bank.types, ty).expect("a value has it")
    }
}
