//! One spelling for all the ways to write a statement down, so that `==` compares up to renaming.
//!
//! A variable's index becomes the number of variables bound outside it. Empty quantifiers and
//! junctions of fewer than two operands go, as they do in print.

use fnv::{FnvHashMap, FnvHashSet};

use super::{Verdict, require};
use crate::check::ILL_SORTED;
use crate::logic::{Atom, Formula, Literal, Signature, Sort, Statement, Symbol, Term, Variable};

/// Fails unless the statement is closed and well sorted, and its binders are distinct.
pub fn canonical(statement: &Statement, signature: &Signature) -> Verdict<Formula> {
    match statement {
        Statement::Formula(formula) => canonical_formula(formula, signature),
        Statement::Clause(literals) => canonical_formula(&closure(literals), signature),
    }
}

pub fn canonical_formula(formula: &Formula, signature: &Signature) -> Verdict<Formula> {
    Renamer { signature, levels: FnvHashMap::default(), depth: 0 }.formula(formula)
}

fn closure(literals: &[Literal]) -> Formula {
    let (mut seen, mut variables) = (FnvHashSet::default(), Vec::new());
    let disjuncts = literals.iter().map(|Literal { positive, atom }| {
        atom.for_each_variable(&mut |v| variables.extend(seen.insert(v).then_some(v)));
        let atom = Formula::Atom(atom.clone());
        if *positive { atom } else { Formula::Not(Box::new(atom)) }
    });
    let body = Formula::Or(disjuncts.collect());
    Formula::ForAll(variables, Box::new(body))
}

struct Renamer<'a> {
    signature: &'a Signature,
    /// Every binder so far, with `None` once its scope has ended.
    levels: FnvHashMap<Variable, Option<u32>>,
    depth: u32,
}

impl Renamer<'_> {
    fn formula(&mut self, formula: &Formula) -> Verdict<Formula> {
        Ok(match formula {
            Formula::Constant(_) => formula.clone(),
            Formula::Atom(atom) => Formula::Atom(self.atom(atom)?),
            Formula::Not(operand) => Formula::Not(Box::new(self.formula(operand)?)),
            Formula::And(operands) => self.junction(operands, true, Formula::And)?,
            Formula::Or(operands) => self.junction(operands, false, Formula::Or)?,
            Formula::Implies(sides) => Formula::Implies(self.sides(sides)?),
            Formula::Equivalent(sides) => Formula::Equivalent(self.sides(sides)?),
            Formula::ForAll(bound, body) => self.quantified(bound, body, Formula::ForAll)?,
            Formula::Exists(bound, body) => self.quantified(bound, body, Formula::Exists)?,
        })
    }

    fn junction(
        &mut self,
        operands: &[Formula],
        if_empty: bool,
        connective: fn(Vec<Formula>) -> Formula,
    ) -> Verdict<Formula> {
        match operands {
            [] => Ok(Formula::Constant(if_empty)),
            [only] => self.formula(only),
            _ => operands.iter().map(|f| self.formula(f)).collect::<Verdict<_>>().map(connective),
        }
    }

    fn sides(&mut self, [left, right]: &[Formula; 2]) -> Verdict<Box<[Formula; 2]>> {
        Ok(Box::new([self.formula(left)?, self.formula(right)?]))
    }

    fn quantified(
        &mut self,
        bound: &[Variable],
        body: &Formula,
        quantifier: fn(Vec<Variable>, Box<Formula>) -> Formula,
    ) -> Verdict<Formula> {
        let mut renamed = Vec::with_capacity(bound.len());
        for &variable in bound {
            let earlier = self.levels.insert(variable, Some(self.depth));
            require(earlier.is_none(), "it binds a variable twice")?;
            renamed.push(Variable { index: self.depth, ..variable });
            self.depth += 1;
        }
        let body = self.formula(body)?;
        self.levels.extend(bound.iter().map(|&variable| (variable, None)));
        self.depth -= bound.len() as u32;
        Ok(if bound.is_empty() { body } else { quantifier(renamed, Box::new(body)) })
    }

    fn atom(&self, atom: &Atom) -> Verdict<Atom> {
        match atom {
            Atom::Predicate(predicate, arguments) => {
                Ok(Atom::Predicate(*predicate, self.arguments(*predicate, arguments, None)?))
            }
            Atom::Equality(sides) => {
                let sort = match &sides[0] {
                    Term::Variable(variable) => variable.sort,
                    Term::Application(head, _) => self.signature[*head].result.ok_or(ILL_SORTED)?,
                };
                Ok(Atom::equality(self.term(&sides[0], sort)?, self.term(&sides[1], sort)?))
            }
        }
    }

    fn term(&self, term: &Term, sort: Sort) -> Verdict<Term> {
        match term {
            Term::Variable(variable) => {
                require(variable.sort == sort, ILL_SORTED)?;
                let level = self.levels.get(variable).copied().flatten();
                Ok(Term::Variable(Variable { index: level.ok_or("it has a free variable")?, sort }))
            }
            Term::Application(head, arguments) => {
                Ok(Term::Application(*head, self.arguments(*head, arguments, Some(sort))?))
            }
        }
    }

    fn arguments(
        &self,
        head: Symbol,
        terms: &[Term],
        result: Option<Sort>,
    ) -> Verdict<Box<[Term]>> {
        let declared = &self.signature[head];
        require(declared.result == result && declared.arguments.len() == terms.len(), ILL_SORTED)?;
        terms.iter().zip(&declared.arguments).map(|(term, &sort)| self.term(term, sort)).collect()
    }
}
