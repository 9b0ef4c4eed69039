//! Syntax trees to closed, well-sorted formulas.

mod term;

use fnv::FnvHashMap;

use super::parser::{CONNECTIVES, Dialect};
use super::statement::Annotated;
use super::symbols::Symbols;
use super::text::Text;
use super::tree::{Kind, Node};
use super::{InputError, types};
use crate::logic::Status;
use crate::logic::stack::descend;
use crate::logic::{Atom, Formula, Sort, Variable};

type Lowered<T> = Result<T, InputError>;

/// A closed formula, and the name of each of its variables, by index.
pub type Closed<'a> = (Formula, Vec<(&'a str, Variable)>);

pub fn lower<'a>(
    text: &'a Text<'a>,
    annotated: &Annotated<'a>,
    symbols: &mut Symbols,
) -> Lowered<Closed<'a>> {
    let dialect = annotated.dialect;
    let (scope, variables) = Default::default();
    let mut lowering = Lowering { text, dialect, symbols, scope, variables };
    let formula = match annotated.body.unbracketed().infix("-->") {
        Some(sides) => lowering.sequent(sides),
        None if dialect == Dialect::Cnf => lowering.clause(&annotated.body),
        None => lowering.formula(&annotated.body),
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
    fn clause(&mut self, node: &Node<'a>) -> Lowered<Formula> {
        let mut literals = Vec::new();
        self.literals(node, &mut literals)?;
        let body = disjunction(literals);
        let variables: Vec<_> = self.variables.iter().map(|&(_, variable)| variable).collect();
        Ok(if variables.is_empty() { body } else { Formula::ForAll(variables, Box::new(body)) })
    }

    fn sequent(&mut self, sides: &[Node<'a>]) -> Lowered<Formula> {
        if sides[1].kind != Kind::List {
            return Err(self.error(Status::SyntaxError, &sides[1], "expected a list of formulas"));
        }
        let conditions = self.formulas(&sides[0].operands)?.into_iter().map(not);
        Ok(disjunction(conditions.chain(self.formulas(&sides[1].operands)?).collect()))
    }

    fn literals(&mut self, node: &Node<'a>, literals: &mut Vec<Formula>) -> Lowered<()> {
        let node = node.unbracketed();
        match node.infix("|") {
            Some(operands) => operands.iter().try_for_each(|it| self.literals(it, literals)),
            None => self.formula(node).map(|literal| literals.push(literal)),
        }
    }

    fn formula(&mut self, node: &Node<'a>) -> Lowered<Formula> {
        let (node, is_typed) = (node.unbracketed(), self.dialect.is_typed());
        descend(|| match (node.kind, node.token, &node.operands[..]) {
            (Kind::Not, ..) => self.negation(node),
            (Kind::Word, ..) | (Kind::Infix, "@", _) => self.atom(node),
            (Kind::Infix, "=" | "!=", _) => self.equation(node, true),
            (Kind::Variable | Kind::Number | Kind::Object, ..) => {
                let status = if is_typed { Status::TypeError } else { Status::SyntaxError };
                Err(self.error(status, node, "expected a formula, found a term"))
            }
            _ if self.dialect == Dialect::Cnf => {
                let cause = "a clause is a disjunction of literals: use `fof` for other formulas";
                Err(self.error(Status::SyntaxError, node, cause))
            }
            (Kind::Infix, "&", operands) => self.formulas(operands).map(Formula::And),
            (Kind::Infix, "|", operands) => self.formulas(operands).map(Formula::Or),
            (Kind::Infix, sign, [left, right]) if CONNECTIVES.contains(&sign) => {
                Ok(connect(sign, self.formula(left)?, self.formula(right)?))
            }
            (Kind::Binder, "!" | "?", _) => self.quantified(node),
            _ if is_typed => Err(self.text.beyond_first_order(node.token)),
            (Kind::List, ..) => {
                Err(self.error(Status::SyntaxError, node, "a list must be a side of `-->`"))
            }
            _ => Err(self.error(Status::SyntaxError, node, "expected a formula")),
        })
    }

    /// The negations right before an equation cancel, with each other and with `!=`.
    fn negation(&mut self, mut node: &Node<'a>) -> Lowered<Formula> {
        let mut count = 0;
        while node.kind == Kind::Not {
            (node, count) = (&node.operands[0], count + 1);
        }
        match node.infix("=").or(node.infix("!=")) {
            Some(_) => self.equation(node, count % 2 == 0),
            None => Ok((0..count).fold(self.formula(node)?, |it, _| not(it))),
        }
    }

    fn formulas(&mut self, operands: &[Node<'a>]) -> Lowered<Vec<Formula>> {
        let mut formulas = Vec::with_capacity(operands.len());
        for operand in operands {
            formulas.push(self.formula(operand)?);
        }
        Ok(formulas)
    }

    fn quantified(&mut self, node: &Node<'a>) -> Lowered<Formula> {
        let (body, bound) = node.operands.split_last().expect("a binder has a body");
        let mut variables = Vec::with_capacity(bound.len());
        let mut shadowed = Vec::with_capacity(bound.len());
        for (name, stated) in bound.iter().map(|it| (it.token, it.operands.first())) {
            let sort = match stated {
                None => Sort::INDIVIDUAL,
                Some(stated) if self.dialect.is_typed() => {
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
        let body = Box::new(self.formula(body)?);
        for (name, outer) in shadowed.into_iter().rev() {
            match outer {
                Some(outer) => self.scope.insert(name, outer),
                None => self.scope.remove(name),
            };
        }
        Ok(if node.token == "!" { Formula::ForAll } else { Formula::Exists }(variables, body))
    }

    fn atom(&mut self, node: &Node<'a>) -> Lowered<Formula> {
        match self.spine(node)? {
            ("$true", []) => Ok(Formula::Constant(true)),
            ("$false", []) => Ok(Formula::Constant(false)),
            ("$distinct", arguments @ [_, ..]) => self.distinct(arguments),
            (head, arguments) => {
                let (predicate, terms) = self.application(head, arguments, true)?;
                Ok(Formula::Atom(Atom::Predicate(predicate, terms)))
            }
        }
    }

    fn equation(&mut self, node: &Node<'a>, sign: bool) -> Lowered<Formula> {
        let first = self.side(&node.operands[0])?;
        let second = self.comparable_term(&node.operands[1], &first)?;
        let equation = Formula::equal(first, second);
        Ok(if sign == (node.token == "=") { equation } else { not(equation) })
    }

    fn distinct(&mut self, arguments: &[Node<'a>]) -> Lowered<Formula> {
        let mut terms = vec![self.side(&arguments[0])?];
        for argument in &arguments[1..] {
            terms.push(self.comparable_term(argument, &terms[0])?);
        }
        let sort = terms[0].sort(&self.symbols.signature);
        Ok(Formula::Atom(Atom::Predicate(self.symbols.distinct(sort, terms.len()), terms.into())))
    }

    fn new_variable(&mut self, name: &'a str, sort: Sort) -> Variable {
        let variable = Variable { index: self.variables.len() as u32, sort };
        self.variables.push((name, variable));
        variable
    }

    fn error(&self, status: Status, node: &Node, cause: &str) -> InputError {
        self.text.error(status, node.first_word(), cause)
    }
}

fn connect(connective: &str, left: Formula, right: Formula) -> Formula {
    match connective {
        "=>" => Formula::Implies(Box::new([left, right])),
        "<=" => Formula::Implies(Box::new([right, left])),
        "<=>" => Formula::Equivalent(Box::new([left, right])),
        "<~>" => not(Formula::Equivalent(Box::new([left, right]))),
        "~|" => not(Formula::Or(vec![left, right])),
        _ => not(Formula::And(vec![left, right])),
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
