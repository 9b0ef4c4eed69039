//! Syntax trees to closed, well-sorted formulas.

mod term;

use fnv::FnvHashMap;
use tptp::common::NonassocConnective;
use tptp::fof::Quantifier;
use tptp::tfx;

use super::statement::{Annotated, Body, Dialect};
use super::symbols::Symbols;
use super::text::Text;
use super::tree::{Node, binder};
use super::{InputError, types};
use crate::logic::Status;
use crate::logic::{Atom, Formula, Sort, Variable};

type Lowered<T> = Result<T, InputError>;

/// A closed formula, and the name of each of its variables, by index.
pub type Closed<'a> = (Formula, Vec<(&'a str, Variable)>);

pub fn lower<'a>(
    text: &'a Text<'a>,
    annotated: &Annotated,
    symbols: &mut Symbols,
) -> Lowered<Closed<'a>> {
    let dialect = annotated.dialect;
    let (scope, variables) = Default::default();
    let mut lowering = Lowering { text, dialect, symbols, scope, variables };
    let formula = match &annotated.body {
        Body::Formula(clause) if dialect == Dialect::Cnf => lowering.clause(clause.into()),
        Body::Formula(formula) => lowering.formula(formula.into()),
        Body::Sequent(sides) => lowering.sequent(sides),
    };
    Ok((formula?, lowering.variables))
}

struct Lowering<'a, 's> {
    text: &'a Text<'a>,
    dialect: Dialect,
    symbols: &'s mut Symbols,
    scope: FnvHashMap<&'a str, Variable>,
    variables: Vec<(&'a str, Variable)>,
}

impl<'a> Lowering<'a, '_> {
    fn clause(&mut self, node: Node) -> Lowered<Formula> {
        let mut literals = Vec::new();
        self.literals(node, &mut literals)?;
        let body = disjunction(literals);
        let variables: Vec<_> = self.variables.iter().map(|&(_, variable)| variable).collect();
        Ok(if variables.is_empty() { body } else { Formula::ForAll(variables, Box::new(body)) })
    }

    fn sequent(&mut self, sides: &[Vec<tfx::LogicFormula>; 2]) -> Lowered<Formula> {
        let mut disjuncts = Vec::new();
        for condition in &sides[0] {
            disjuncts.push(not(self.formula(condition.into())?));
        }
        for conclusion in &sides[1] {
            disjuncts.push(self.formula(conclusion.into())?);
        }
        Ok(disjunction(disjuncts))
    }

    fn literals(&mut self, node: Node, literals: &mut Vec<Formula>) -> Lowered<()> {
        match node {
            Node::Bracketed(inner) => self.literals(inner.into(), literals),
            Node::Or(operands) => {
                operands.iter().try_for_each(|operand| self.literals(operand.into(), literals))
            }
            _ => self.formula(node).map(|literal| literals.push(literal)),
        }
    }

    fn formula(&mut self, node: Node) -> Lowered<Formula> {
        match node {
            Node::Bracketed(inner) => self.formula(inner.into()),
            Node::Not(operand) => self.formula(operand.into()).map(not),
            Node::Application(head, arguments) => self.atom(self.text.token(head), arguments),
            Node::Equation(positive, left, right) => {
                self.equation(positive, left.into(), right.into())
            }
            Node::Variable(_) | Node::Number(_) => {
                let status = if self.dialect == Dialect::Typed {
                    Status::TypeError
                } else {
                    Status::SyntaxError
                };
                Err(self.error(status, node, "expected a formula, found a term"))
            }
            _ if self.dialect == Dialect::Cnf => {
                let cause = "a clause is a disjunction of literals: use `fof` for other formulas";
                Err(self.error(Status::SyntaxError, node, cause))
            }
            Node::And(operands) => self.formulas(operands).map(Formula::And),
            Node::Or(operands) => self.formulas(operands).map(Formula::Or),
            Node::Binary(connective, left, right) => {
                Ok(connect(connective, self.formula(left.into())?, self.formula(right.into())?))
            }
            Node::Quantified(quantified) => self.quantified(quantified),
        }
    }

    fn formulas(&mut self, operands: &[tfx::UnitFormula]) -> Lowered<Vec<Formula>> {
        let mut formulas = Vec::with_capacity(operands.len());
        for operand in operands {
            formulas.push(self.formula(operand.into())?);
        }
        Ok(formulas)
    }

    fn quantified(&mut self, quantified: &tfx::QuantifiedFormula) -> Lowered<Formula> {
        let mut variables = Vec::with_capacity(quantified.bound.0.len());
        let mut shadowed = Vec::with_capacity(quantified.bound.0.len());
        for (name, stated) in quantified.bound.0.iter().map(binder) {
            let name = self.text.token(name);
            let sort = match stated {
                None => Sort::INDIVIDUAL,
                Some(stated) if self.dialect == Dialect::Typed => {
                    types::sort(self.text, stated, self.symbols)?
                }
                Some(_) => {
                    let cause = "only `tff` gives types to variables";
                    return Err(self.text.error(Status::SyntaxError, name, cause));
                }
            };
            let variable = self.new_variable(name, sort);
            variables.push(variable);
            shadowed.push((name, self.scope.insert(name, variable)));
        }
        let body = Box::new(self.formula(quantified.formula.as_ref().into())?);
        for (name, outer) in shadowed.into_iter().rev() {
            match outer {
                Some(outer) => self.scope.insert(name, outer),
                None => self.scope.remove(name),
            };
        }
        Ok(match quantified.quantifier {
            Quantifier::Forall => Formula::ForAll(variables, body),
            Quantifier::Exists => Formula::Exists(variables, body),
        })
    }

    fn atom(&mut self, head: &str, arguments: &[tfx::Term]) -> Lowered<Formula> {
        match (head, arguments) {
            ("$true", []) => Ok(Formula::Constant(true)),
            ("$false", []) => Ok(Formula::Constant(false)),
            ("$distinct", [_, ..]) => self.distinct(arguments),
            _ => {
                let (predicate, terms) = self.application(head, arguments, true)?;
                Ok(Formula::Atom(Atom::Predicate(predicate, terms)))
            }
        }
    }

    fn equation(&mut self, positive: bool, left: Node, right: Node) -> Lowered<Formula> {
        let first = self.side(left)?;
        let second = self.comparable_term(right, &first)?;
        let equation = Formula::equal(first, second);
        let is_negated = self.text.is_negated(self.text.token(left.first_word()));
        Ok(if positive == is_negated { not(equation) } else { equation })
    }

    fn distinct(&mut self, arguments: &[tfx::Term]) -> Lowered<Formula> {
        let mut terms = vec![self.side((&arguments[0]).into())?];
        for argument in &arguments[1..] {
            terms.push(self.comparable_term(argument.into(), &terms[0])?);
        }
        let sort = terms[0].sort(&self.symbols.signature);
        Ok(Formula::Atom(Atom::Predicate(self.symbols.distinct(sort, terms.len()), terms.into())))
    }

    fn new_variable(&mut self, name: &'a str, sort: Sort) -> Variable {
        let variable = Variable { index: self.variables.len() as u32, sort };
        self.variables.push((name, variable));
        variable
    }

    fn error(&self, status: Status, node: Node, cause: &str) -> InputError {
        self.text.error(status, self.text.token(node.first_word()), cause)
    }
}

fn connect(connective: NonassocConnective, left: Formula, right: Formula) -> Formula {
    match connective {
        NonassocConnective::LRImplies => Formula::Implies(Box::new([left, right])),
        NonassocConnective::RLImplies => Formula::Implies(Box::new([right, left])),
        NonassocConnective::Equivalent => Formula::Equivalent(Box::new([left, right])),
        NonassocConnective::NotEquivalent => not(Formula::Equivalent(Box::new([left, right]))),
        NonassocConnective::NotOr => not(Formula::Or(vec![left, right])),
        NonassocConnective::NotAnd => not(Formula::And(vec![left, right])),
    }
}

fn disjunction(mut disjuncts: Vec<Formula>) -> Formula {
    match disjuncts.len() {
        0 => Formula::Constant(false),
        1 => disjuncts.remove(0),
        _ => Formula::Or(disjuncts),
    }
}

fn not(formula: Formula) -> Formula {
    Formula::Not(Box::new(formula))
}
