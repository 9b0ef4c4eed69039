//! THF's syntax for types and terms, fully bracketed.

use std::fmt::{self, Display, Formatter};

use crate::logic::Meaning;
use crate::logic::lambda::{Bank, Binder, Former, Head, Term, Type};
use crate::logic::stack::descend;

pub fn type_text(bank: &Bank, ty: Type) -> String {
    show_type(bank, ty).to_string()
}

pub fn show_type(bank: &Bank, ty: Type) -> impl Display {
    fmt::from_fn(move |out| descend(|| print_type(bank, ty, out)))
}

/// The term is closed.
pub fn show_term(bank: &Bank, term: Term) -> impl Display {
    fmt::from_fn(move |out| Printer { bank, out }.term(term, 0))
}

fn print_type(bank: &Bank, ty: Type, out: &mut Formatter) -> fmt::Result {
    let list = |types: &[Type], separator| {
        Vec::from_iter(types.iter().map(|&it| type_text(bank, it))).join(separator)
    };
    match (bank.types.former(ty), bank.types.arguments(ty)) {
        (Former::Variable(index), _) => write!(out, "T{index}"),
        (Former::Named(at), []) => out.write_str(&bank.types.constructors[at as usize].name),
        (Former::Named(at), arguments) => {
            write!(
                out,
                "({} @ {})",
                bank.types.constructors[at as usize].name,
                list(arguments, " @ ")
            )
        }
        (Former::Product, components) => write!(out, "([{}])", list(components, ",")),
        (Former::Function, _) => {
            let (domains, range) = bank.types.uncurried(ty);
            write!(out, "({} > {})", list(&domains, " > "), show_type(bank, range))
        }
    }
}

struct Printer<'a, 'o, 'f> {
    bank: &'a Bank,
    out: &'o mut Formatter<'f>,
}

impl Printer<'_, '_, '_> {
    /// A variable is named after the number of binders around its own.
    fn term(&mut self, term: Term, depth: usize) -> fmt::Result {
        let (bank, operands) = (self.bank, self.bank.operands(term));
        let (opening, separator, closing) = match bank[term].head {
            Head::Variable(index, _) => return write!(self.out, "X{}", depth - 1 - index as usize),
            Head::Truth(value) => return write!(self.out, "${value}"),
            Head::Constant(..) | Head::Apply => return self.application(term, depth),
            Head::Bind(binder, _) => return self.binder(binder, term, depth),
            Head::Project(index) => return self.projection(index, operands[0], depth),
            Head::Not => ("(~ ", "", ")"),
            Head::And => ("(", " & ", ")"),
            Head::Or => ("(", " | ", ")"),
            Head::Implies => ("(", " => ", ")"),
            Head::Equal if bank[operands[0]].ty == Type::BOOLEAN => ("(", " <=> ", ")"),
            Head::Equal => ("(", " = ", ")"),
            Head::Conditional => ("$ite(", ",", ")"),
            Head::Tuple => ("[", ",", "]"),
        };
        self.out.write_str(opening)?;
        self.joined(operands, separator, depth)?;
        self.out.write_str(closing)
    }

    fn joined(&mut self, terms: &[Term], separator: &str, depth: usize) -> fmt::Result {
        terms.iter().enumerate().try_for_each(|(at, &term)| {
            self.out.write_str(if at == 0 { "" } else { separator })?;
            descend(|| self.term(term, depth))
        })
    }

    fn application(&mut self, term: Term, depth: usize) -> fmt::Result {
        let (bank, (function, arguments)) = (self.bank, self.bank.spine(term));
        let Head::Constant(constant, types) = bank[function].head else {
            self.out.write_str("(")?;
            self.joined(bank.operands(term), " @ ", depth)?;
            return self.out.write_str(")");
        };
        let (name, types) = (&bank[constant].name, bank.types.arguments(types));
        match (bank[constant].meaning, bank.types.as_function(bank[function].ty)) {
            // Only an argument shows which numbers an operator takes.
            (Meaning::Operator(_), Some((ty, _))) if arguments.is_empty() => {
                return write!(self.out, "(^ [N: {}] : ({name} @ N))", show_type(bank, ty));
            }
            _ if types.is_empty() && arguments.is_empty() => return self.out.write_str(name),
            _ => write!(self.out, "({name}")?,
        }
        types.iter().try_for_each(|&it| write!(self.out, " @ {}", show_type(bank, it)))?;
        self.out.write_str(if arguments.is_empty() { "" } else { " @ " })?;
        self.joined(arguments, " @ ", depth)?;
        self.out.write_str(")")
    }

    fn binder(&mut self, binder: Binder, term: Term, depth: usize) -> fmt::Result {
        let (sign, most) = match binder {
            Binder::Lambda => ("^", usize::MAX),
            Binder::ForAll => ("!", usize::MAX),
            Binder::Exists => ("?", usize::MAX),
            Binder::Choice => ("@+", 1),
            Binder::Description => ("@-", 1),
        };
        let (types, body) = self.bank.strip(binder, term, most);
        let variables = types
            .iter()
            .zip(depth..)
            .map(|(&ty, at)| format!("X{at}: {}", show_type(self.bank, ty)));
        write!(self.out, "({sign} [{}] : ", Vec::from_iter(variables).join(","))?;
        descend(|| self.term(body, depth + types.len()))?;
        self.out.write_str(")")
    }

    /// TPTP takes a tuple apart only by `$let`.
    fn projection(&mut self, index: u32, tuple: Term, depth: usize) -> fmt::Result {
        let types = self.bank.types.arguments(self.bank[tuple].ty);
        let typings = types
            .iter()
            .enumerate()
            .map(|(at, &ty)| format!("c{at}: {}", show_type(self.bank, ty)));
        let names = Vec::from_iter((0..types.len()).map(|at| format!("c{at}"))).join(",");
        write!(self.out, "$let([{}],[{names}] := ", Vec::from_iter(typings).join(","))?;
        descend(|| self.term(tuple, depth))?;
        write!(self.out, ",c{index})")
    }
}
