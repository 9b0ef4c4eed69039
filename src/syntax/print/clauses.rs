//! Clauses as statements, and a clause set as a problem.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::Print;
use super::formula::language;
use super::vocabulary::Vocabulary;
use crate::logic::stack::with_room;
use crate::logic::{ClauseSet, FreshNames, Literal, Problem, Signature};

/// The clause form of a problem, as a problem that has a model just if that one does.
pub fn clause_form<'a>(problem: &'a Problem, clause_set: &'a ClauseSet) -> impl Display + 'a {
    let ClauseSet { signature, clauses } = clause_set;
    let print = move |out: &mut Formatter| {
        let mut names = FreshNames::avoiding("c", problem.formulas.iter().map(|it| &*it.name));
        let mut vocabulary = Vocabulary::new(signature);
        clause_set.literals().for_each(|literal| vocabulary.add_atom(&literal.atom));
        vocabulary.declare_with_meanings(signature.is_typed(), &mut names, out)?;
        if clauses.is_empty() || problem.is_incomplete {
            // A blank file is no problem, and what a subrole left unstated is still unstated.
            let subrole = if problem.is_incomplete { "-incomplete" } else { "" };
            writeln!(out, "cnf({}, axiom{subrole}, $true).", names.fresh())?;
        }
        for clause in clauses {
            let role = if clause.from_goal { "negated_conjecture" } else { "axiom" };
            open_clause(&names.fresh(), role, &clause.literals, signature, out)?;
            out.write_str(").\n")?;
        }
        Ok(())
    };
    fmt::from_fn(move |out| with_room(|| print(out)))
}

/// Writes an annotated clause up to the end of its literals.
pub fn open_clause(
    name: &str,
    role: &str,
    literals: &[Literal],
    signature: &Signature,
    out: &mut Formatter,
) -> fmt::Result {
    let clause = literals.display(signature);
    if !signature.is_typed() {
        return write!(out, "cnf({name}, {role}, {clause}");
    }
    let (language, mut variables) = (language(signature), BTreeSet::new());
    for literal in literals {
        literal.atom.for_each_variable(&mut |variable| _ = variables.insert(variable));
    }
    if variables.is_empty() {
        return write!(out, "{language}({name}, {role}, {clause}");
    }
    let variables: Vec<_> = variables.iter().map(|v| v.display(signature).to_string()).collect();
    write!(out, "{language}({name}, {role}, ! [{}] : ({clause})", variables.join(","))
}
