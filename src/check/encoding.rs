//! Verifies that each formula of a problem, with its abbreviations unfolded, is its source assertion.
//!
//! Nothing is unfolded or substituted. A formula is compared with an expression under a pairing of
//! their variables, and the result for each abbreviation is remembered.

use std::mem;

use rustc_hash::FxHashMap;

use super::{Verdict, require};
use crate::logic::stack::descend;
use crate::logic::{
    Abbreviation, Atom, Body, Expression, Formula, Head, Literal, Meaning, Node, Problem, Source,
    Symbol, Term, Variable,
};

/// The problem's signature must extend that of its source. The error names what is at fault.
pub fn check_encoding(problem: &Problem) -> Result<(), (&str, &'static str)> {
    let Some(source) = &problem.source else { return Ok(()) };
    let (abbreviations, pairs, results) = Default::default();
    let mut comparison = Comparison { source, abbreviations, pairs, results };
    for abbreviation in &problem.abbreviations {
        let declaration = &problem.signature[abbreviation.symbol];
        require(declaration.meaning == Meaning::Free, "it defines an interpreted symbol")
            .and_then(|()| comparison.admit(abbreviation))
            .map_err(|reason| (&*declaration.name, reason))?;
    }
    if problem.formulas.len() != source.assertions.len() {
        return Err((&source.file, "it does not have one formula for each assertion"));
    }
    for (input, assertion) in problem.formulas.iter().zip(&source.assertions) {
        if input.role.is_to_be_proved() || !comparison.formula(&input.formula, assertion.expression)
        {
            return Err((&input.name, "it differs from the problem's assertion"));
        }
    }
    Ok(())
}

struct Comparison<'a> {
    source: &'a Source,
    abbreviations: FxHashMap<Symbol, &'a Abbreviation>,
    /// The variables that are bound together, outermost first.
    pairs: Vec<(Variable, Expression)>,
    /// By an abbreviation, the variables that it is applied to, and what it is compared with.
    results: FxHashMap<(Symbol, Vec<Expression>, Expression), bool>,
}

impl<'a> Comparison<'a> {
    /// A definition says nothing of the source's symbols if its own is new and it is not circular.
    fn admit(&mut self, abbreviation: &'a Abbreviation) -> Verdict {
        let is_known = |symbol: Symbol| {
            symbol.index() < self.source.signature.symbols().len()
                || self.abbreviations.contains_key(&symbol)
        };
        let mut is_founded = true;
        let mut visit = |symbol| is_founded &= is_known(symbol);
        match &abbreviation.body {
            Body::Formula(body) => body.for_each_atom(&mut |it| it.for_each_symbol(&mut visit)),
            Body::Term(body) => body.for_each_symbol(&mut visit),
            Body::Conditional(condition, branches) => {
                condition.atom.for_each_symbol(&mut visit);
                branches.iter().for_each(|branch| branch.for_each_symbol(&mut visit));
            }
        }
        require(!is_known(abbreviation.symbol), "it defines a symbol that is not new")?;
        require(is_founded, "its definition uses a symbol that is not yet defined")?;
        self.abbreviations.insert(abbreviation.symbol, abbreviation);
        Ok(())
    }

    fn formula(&mut self, formula: &Formula, expression: Expression) -> bool {
        let Node { head, operands, .. } = &self.source[expression];
        descend(|| match (formula, *head) {
            (Formula::Atom(atom), _) => self.atom(atom, expression),
            (Formula::Constant(value), Head::Constant(own)) => *value == own,
            (Formula::Not(_), Head::Not)
            | (Formula::Implies(_), Head::Implies)
            | (Formula::Equivalent(_), Head::Equal) => {
                formula.operands().iter().zip(operands).all(|(it, &own)| self.formula(it, own))
            }
            (Formula::And(parts), Head::And) | (Formula::Or(parts), Head::Or) => {
                self.junction(parts, expression)
            }
            (Formula::And(cases), Head::Conditional) => self.cases(cases, operands),
            (Formula::ForAll(bound, body), Head::ForAll)
            | (Formula::Exists(bound, body), Head::Exists) => {
                self.quantified(bound, body, operands)
            }
            _ => false,
        })
    }

    /// The junction's operands of the same connective may have been merged into it.
    fn junction(&mut self, mut parts: &[Formula], junction: Expression) -> bool {
        let source = self.source;
        let mut pending = Vec::from_iter(source[junction].operands.iter().rev());
        while let Some(&next) = pending.pop() {
            match parts {
                [first, rest @ ..] if self.formula(first, next) => parts = rest,
                [_, ..] if source[next].head == source[junction].head => {
                    pending.extend(source[next].operands.iter().rev());
                }
                _ => return false,
            }
        }
        parts.is_empty()
    }

    /// `(c => a) & (~ c => b)`
    fn cases(&mut self, cases: &[Formula], operands: &[Expression]) -> bool {
        let [Formula::Implies(then), Formula::Implies(otherwise)] = cases else { return false };
        let Formula::Not(denied) = &otherwise[0] else { return false };
        let parts = [(&then[0], 0), (denied, 0), (&then[1], 1), (&otherwise[1], 2)];
        parts.into_iter().all(|(part, place)| self.formula(part, operands[place]))
    }

    fn quantified(&mut self, bound: &[Variable], body: &Formula, operands: &[Expression]) -> bool {
        let Some((&own_body, own)) = operands.split_last() else { return false };
        let (outer, sorts) = (self.pairs.len(), own.iter().map(|&it| self.source.sort_of(it)));
        let has_sorts = bound.iter().map(|it| Some(it.sort)).eq(sorts);
        self.pairs.extend(bound.iter().copied().zip(own.iter().copied()));
        let is_same = has_sorts && self.formula(body, own_body);
        self.pairs.truncate(outer);
        is_same
    }

    fn atom(&mut self, atom: &Atom, expression: Expression) -> bool {
        let Node { head, operands, .. } = &self.source[expression];
        match atom {
            Atom::Predicate(symbol, arguments) => self.application(*symbol, arguments, expression),
            Atom::Equality(sides) if self.is_truth(&sides[1], true) => {
                self.term(&sides[0], expression)
            }
            Atom::Equality(sides) => *head == Head::Equal && self.terms(&sides[..], operands),
        }
    }

    fn literal(&mut self, literal: &Literal, expression: Expression) -> bool {
        let Node { head, operands, .. } = &self.source[expression];
        match literal.positive {
            true => self.atom(&literal.atom, expression),
            false => *head == Head::Not && self.atom(&literal.atom, operands[0]),
        }
    }

    fn terms(&mut self, terms: &[Term], expressions: &[Expression]) -> bool {
        terms.len() == expressions.len()
            && terms.iter().zip(expressions).all(|(term, &own)| self.term(term, own))
    }

    /// A term is a formula if it is the constant for true exactly when that holds.
    fn term(&mut self, term: &Term, expression: Expression) -> bool {
        match (term, self.source[expression].head) {
            (Term::Variable(_), _) => self.partner(term) == Some(expression),
            (_, Head::Constant(value)) if self.is_truth(term, value) => true,
            (Term::Application(symbol, arguments), _) => {
                descend(|| self.application(*symbol, arguments, expression))
            }
        }
    }

    fn is_truth(&self, term: &Term, value: bool) -> bool {
        let constant = self.source.truth.map(|truth| truth.constants[usize::from(value)]);
        matches!(term, Term::Application(symbol, _) if Some(*symbol) == constant)
    }

    /// The source variable that a variable stands for, unless an inner binder hides that.
    fn partner(&self, term: &Term) -> Option<Expression> {
        let place = self.pairs.iter().rposition(|pair| Term::Variable(pair.0) == *term)?;
        let partner = self.pairs[place].1;
        self.pairs[place + 1..].iter().all(|pair| pair.1 != partner).then_some(partner)
    }

    fn application(&mut self, symbol: Symbol, arguments: &[Term], expression: Expression) -> bool {
        let Node { head, operands, .. } = &self.source[expression];
        let Some(&Abbreviation { parameters, body, .. }) = self.abbreviations.get(&symbol).as_ref()
        else {
            return *head == Head::Apply(symbol) && self.terms(arguments, operands);
        };
        let partners: Option<Vec<_>> = arguments.iter().map(|it| self.partner(it)).collect();
        let Some(partners) = partners.filter(|it| it.len() == parameters.len()) else {
            return false;
        };
        let key = (symbol, partners, expression);
        if let Some(&is_same) = self.results.get(&key) {
            return is_same;
        }
        let inner = parameters.iter().copied().zip(key.1.iter().copied()).collect();
        let outer = mem::replace(&mut self.pairs, inner);
        let is_same = self.body(body, expression);
        self.pairs = outer;
        self.results.insert(key, is_same);
        is_same
    }

    fn body(&mut self, body: &Body, expression: Expression) -> bool {
        let Node { head, operands, .. } = &self.source[expression];
        match body {
            Body::Formula(formula) => self.formula(formula, expression),
            Body::Term(term) => self.term(term, expression),
            Body::Conditional(condition, [then, otherwise])
                if self.is_truth(then, true) && self.is_truth(otherwise, false) =>
            {
                self.literal(condition, expression)
            }
            Body::Conditional(condition, branches) => {
                *head == Head::Conditional
                    && self.literal(condition, operands[0])
                    && self.terms(branches, &operands[1..])
            }
        }
    }
}
