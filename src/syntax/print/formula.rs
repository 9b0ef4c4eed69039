//! TPTP syntax for terms, formulas and clauses. Formulas are fully bracketed, since some readers
//! know no precedence.

use std::fmt::{self, Display, Formatter};

use crate::logic::{Atom, Formula, Literal, Signature, Statement, Symbol, Term, Variable};

/// Something that can be written in TPTP syntax, given the names of its symbols.
pub trait Print {
    fn print(&self, signature: &Signature, out: &mut Formatter) -> fmt::Result;

    fn display<'a>(&'a self, signature: &'a Signature) -> impl Display + 'a {
        fmt::from_fn(move |out| self.print(signature, out))
    }
}

impl Display for Variable {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "X{}", self.index)
    }
}

impl Print for Term {
    fn print(&self, signature: &Signature, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Variable(variable) => variable.fmt(out),
            Self::Application(head, arguments) => application(*head, arguments, signature, out),
        }
    }
}

impl Print for Literal {
    fn print(&self, signature: &Signature, out: &mut Formatter) -> fmt::Result {
        literal(self.positive, &self.atom, signature, out)
    }
}

/// A clause.
impl Print for [Literal] {
    fn print(&self, signature: &Signature, out: &mut Formatter) -> fmt::Result {
        if self.is_empty() { out.write_str("$false") } else { joined(self, " | ", signature, out) }
    }
}

impl Print for Formula {
    fn print(&self, signature: &Signature, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(out, "${value}"),
            Self::Atom(atom @ Atom::Predicate(..)) => literal(true, atom, signature, out),
            Self::Atom(Atom::Equality(sides)) => bracketed(&sides[..], " = ", signature, out),
            Self::Not(operand) => write!(out, "~ {}", operand.display(signature)),
            Self::And(operands) if operands.is_empty() => out.write_str("$true"),
            Self::Or(operands) if operands.is_empty() => out.write_str("$false"),
            Self::And(operands) => bracketed(operands, " & ", signature, out),
            Self::Or(operands) => bracketed(operands, " | ", signature, out),
            Self::Implies(operands) => bracketed(&operands[..], " => ", signature, out),
            Self::Equivalent(operands) => bracketed(&operands[..], " <=> ", signature, out),
            Self::ForAll(variables, body) => quantified('!', variables, body, signature, out),
            Self::Exists(variables, body) => quantified('?', variables, body, signature, out),
        }
    }
}

impl Print for Statement {
    fn print(&self, signature: &Signature, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Formula(formula) => formula.print(signature, out),
            Self::Clause(literals) => literals.print(signature, out),
        }
    }
}

/// A variable where it is bound.
impl Print for Variable {
    fn print(&self, signature: &Signature, out: &mut Formatter) -> fmt::Result {
        self.fmt(out)?;
        if signature.is_typed() {
            write!(out, ": {}", signature.sort_name(self.sort))?;
        }
        Ok(())
    }
}

/// The keyword of a statement whose body is a formula.
pub fn language(signature: &Signature) -> &'static str {
    ["fof", "tff", "thf"][usize::from(signature.is_typed()) + usize::from(signature.is_curried)]
}

fn literal(positive: bool, atom: &Atom, signature: &Signature, out: &mut Formatter) -> fmt::Result {
    match atom {
        Atom::Predicate(predicate, arguments) => {
            out.write_str(if positive { "" } else { "~ " })?;
            application(*predicate, arguments, signature, out)
        }
        Atom::Equality(sides) => {
            joined(&sides[..], if positive { " = " } else { " != " }, signature, out)
        }
    }
}

fn application(
    head: Symbol,
    arguments: &[Term],
    signature: &Signature,
    out: &mut Formatter,
) -> fmt::Result {
    if signature.is_curried && !arguments.is_empty() {
        write!(out, "({} @ ", signature[head].name)?;
        joined(arguments, " @ ", signature, out)?;
        return out.write_str(")");
    }
    out.write_str(&signature[head].name)?;
    if arguments.is_empty() { Ok(()) } else { bracketed(arguments, ",", signature, out) }
}

fn quantified(
    quantifier: char,
    variables: &[Variable],
    body: &Formula,
    signature: &Signature,
    out: &mut Formatter,
) -> fmt::Result {
    if variables.is_empty() {
        return body.print(signature, out);
    }
    write!(out, "({quantifier} [")?;
    joined(variables, ",", signature, out)?;
    write!(out, "] : {})", body.display(signature))
}

fn bracketed(
    items: &[impl Print],
    separator: &str,
    signature: &Signature,
    out: &mut Formatter,
) -> fmt::Result {
    out.write_str("(")?;
    joined(items, separator, signature, out)?;
    out.write_str(")")
}

fn joined(
    items: &[impl Print],
    separator: &str,
    signature: &Signature,
    out: &mut Formatter,
) -> fmt::Result {
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.write_str(separator)?;
        }
        item.print(signature, out)?;
    }
    Ok(())
}
