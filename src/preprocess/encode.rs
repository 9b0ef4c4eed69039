//! From source expressions to first-order formulas. An abbreviation stands for each conditional
//! term, each formula that is an argument, and each part that is too large to repeat.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::logic::stack::descend;
use crate::logic::{
    Abbreviation, Atom, Body, Declaration, Expression, Formula, FreshNames, Head, InputFormula,
    Literal, Meaning, Node, Origin, Problem, Role, Signature, Source, Symbol, Term, Variable,
};

/// The largest tree of a closed term or atom that is repeated rather than named.
const MAX_REPEATED: u32 = 40;
/// The same for arithmetic, where a name costs the simplex a row.
const MAX_REPEATED_ARITHMETIC: u32 = 400;
/// The same for what has variables, where a name hides the triggers or the polarity.
const MAX_REPEATED_QUANTIFIED: u32 = 200;
/// A deeper part is named, so that the passes over trees may recurse.
const MAX_DEPTH: u32 = 1_000;

/// The last assertion is taken for the negated goal.
pub fn encode(source: Source) -> Problem {
    let mut encoder = Encoder::new(&source);
    let formulas = source.assertions.iter().enumerate().map(|(index, assertion)| {
        let is_last = index + 1 == source.assertions.len();
        let role = if is_last { Role::NegatedConjecture } else { Role::Premise("axiom") };
        let formula = encoder.formula(assertion.expression, &mut Scope::default());
        let mut input = InputFormula::unwritten(role, formula);
        (input.name, input.wording.file) = (assertion.name.clone(), source.file.clone());
        input
    });
    let formulas = formulas.collect();
    let Encoder { signature, abbreviations, .. } = encoder;
    Problem { signature, formulas, abbreviations, source: Some(source), ..Problem::default() }
}

/// The same for assertions that may be terms. The problem has only the abbreviations.
pub fn encode_terms(source: &Source) -> (Problem, Vec<Body>) {
    let mut encoder = Encoder::new(source);
    let bodies = source.assertions.iter().map(|it| match source[it.expression].result {
        Some(_) => Body::Term(encoder.term(it.expression, &Scope::default())),
        None => Body::Formula(encoder.formula(it.expression, &mut Scope::default())),
    });
    let bodies = bodies.collect();
    let Encoder { signature, abbreviations, .. } = encoder;
    (Problem { signature, abbreviations, ..Problem::default() }, bodies)
}

/// What is known of an expression before any tree is built.
#[derive(Clone, Default)]
struct Plan {
    /// How many other expressions would each hold a copy.
    uses: u32,
    is_named: bool,
    has_variables: bool,
    /// Its free variables in order, if it has any.
    free: Option<Rc<[Expression]>>,
    /// Of its tree, in which a named part is a leaf.
    size: u32,
    depth: u32,
}

impl Plan {
    fn free(&self) -> &[Expression] {
        self.free.as_deref().unwrap_or_default()
    }
}

fn plan(source: &Source) -> Vec<Plan> {
    let mut plans = vec![Plan::default(); source.size()];
    source.assertions.iter().for_each(|it| plans[it.expression.index()].uses = 1);
    let expressions = (0..source.size() as u32).map(Expression);
    expressions.clone().rev().for_each(|it| count_uses(source, it, &mut plans));
    for expression in expressions {
        if plans[expression.index()].uses > 0 {
            plans[expression.index()] = measure(source, expression, &plans);
        }
    }
    plans
}

/// Also names each condition of a conditional term that is no literal.
fn count_uses(source: &Source, expression: Expression, plans: &mut [Plan]) {
    let (node, uses) = (&source[expression], plans[expression.index()].uses);
    if uses == 0 {
        return;
    }
    for (place, &operand) in node.operands.iter().enumerate() {
        let is_condition = node.head == Head::Conditional && place == 0;
        plans[operand.index()].uses += match node.head {
            Head::Not => uses.min(2),
            _ if is_condition && node.result.is_none() => 2,
            _ => 1,
        };
        let is_argument = matches!(node.head, Head::Apply(_)) && !is_term(source, operand);
        if is_argument || is_condition && node.result.is_some() {
            let (_, unsigned) = signed(source, operand);
            plans[unsigned.index()].is_named |= !is_atomic(source, unsigned);
        }
    }
}

fn measure(source: &Source, expression: Expression, plans: &[Plan]) -> Plan {
    let (node, mut plan) = (&source[expression], plans[expression.index()].clone());
    for &operand in &node.operands {
        let part = &plans[operand.index()];
        let is_flattened = is_junction(node) && source[operand].head == node.head;
        let (size, depth) =
            if part.is_named { (1 + part.free().len() as u32, 1) } else { (part.size, part.depth) };
        plan.size = plan.size.saturating_add(size);
        plan.depth = plan.depth.max(depth + u32::from(!is_flattened));
        plan.has_variables |= part.has_variables;
    }
    plan.size = plan.size.saturating_add(1);
    plan.has_variables |= matches!(node.head, Head::Variable(_));
    if plan.has_variables {
        plan.free = free_variables(node, expression, plans);
    }
    let largest =
        match node.head {
            _ if node.operands.is_empty() => return plan,
            Head::Not => return plan,
            Head::Conditional if node.result.is_some() => return Plan { is_named: true, ..plan },
            _ if plan.has_variables => MAX_REPEATED_QUANTIFIED,
            _ if node.result.is_none() && !is_atomic(source, expression) => 0,
            Head::Apply(symbol)
                if matches!(source.signature.meaning(symbol), Meaning::Operator(_)) =>
            {
                if node.result.is_some() { MAX_REPEATED_ARITHMETIC } else { MAX_REPEATED }
            }
            _ => MAX_REPEATED,
        };
    plan.is_named |= plan.uses > 1 && plan.size > largest || plan.depth > MAX_DEPTH;
    plan
}

fn free_variables(node: &Node, own: Expression, plans: &[Plan]) -> Option<Rc<[Expression]>> {
    let parts = node.operands.iter().flat_map(|it| plans[it.index()].free());
    let mut free: Vec<_> = parts.copied().collect();
    free.sort_unstable();
    free.dedup();
    match (node.head, &*node.operands) {
        (Head::Variable(_), _) => free.push(own),
        (Head::ForAll | Head::Exists, [bound @ .., _]) => free.retain(|it| !bound.contains(it)),
        _ => {}
    }
    (!free.is_empty()).then(|| free.into())
}

fn is_junction(node: &Node) -> bool {
    matches!(node.head, Head::And | Head::Or)
}

/// Whether it can be an argument as it is.
fn is_term(source: &Source, expression: Expression) -> bool {
    match source[expression].head {
        Head::Constant(_) | Head::Variable(_) => true,
        Head::Apply(symbol) => source.signature[symbol].result.is_some(),
        _ => source[expression].result.is_some(),
    }
}

fn is_atomic(source: &Source, formula: Expression) -> bool {
    match &source[formula] {
        Node { head: Head::Equal, operands, .. } => source[operands[0]].result.is_some(),
        Node { head, .. } => matches!(head, Head::Variable(_) | Head::Apply(_)),
    }
}

fn signed(source: &Source, formula: Expression) -> (bool, Expression) {
    match &source[formula] {
        Node { head: Head::Not, operands, .. } => (false, operands[0]),
        _ => (true, formula),
    }
}

/// The variables of one first-order formula.
#[derive(Default)]
struct Scope {
    visible: FxHashMap<Expression, Variable>,
    count: u32,
}

/// Whether a name is wanted as a term or as an atom. A formula may need both.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    Term,
    Formula,
}

struct Encoder<'a> {
    source: &'a Source,
    plans: Vec<Plan>,
    signature: Signature,
    fresh: FreshNames,
    names: FxHashMap<(Expression, Position), Symbol>,
    abbreviations: Vec<Abbreviation>,
}

impl<'a> Encoder<'a> {
    fn new(source: &'a Source) -> Self {
        let (signature, (names, abbreviations)) = (source.signature.clone(), Default::default());
        let fresh = signature.fresh_names("sA");
        Self { source, plans: plan(source), signature, fresh, names, abbreviations }
    }

    fn formula(&mut self, expression: Expression, scope: &mut Scope) -> Formula {
        let is_named = self.plans[expression.index()].is_named;
        // A constant is a term too, but it is named only to be a condition.
        let is_constant = matches!(self.source[expression].head, Head::Constant(_));
        if is_term(self.source, expression) && !is_constant {
            Formula::equal(self.term(expression, scope), self.truth(true))
        } else if is_named {
            let (name, arguments) = self.name(expression, Position::Formula, scope);
            Formula::Atom(Atom::Predicate(name, arguments))
        } else {
            descend(|| self.unnamed_formula(expression, scope))
        }
    }

    fn unnamed_formula(&mut self, expression: Expression, scope: &mut Scope) -> Formula {
        let (source, Node { head, operands, .. }) = (self.source, &self.source[expression]);
        let mut operand = |place: usize| self.formula(operands[place], scope);
        match *head {
            Head::Constant(value) => Formula::Constant(value),
            Head::Not => Formula::Not(Box::new(operand(0))),
            Head::Implies => Formula::Implies(Box::new([0, 1].map(operand))),
            Head::Equal if source[operands[0]].result.is_none() => {
                Formula::Equivalent(Box::new([0, 1].map(operand)))
            }
            Head::Conditional => {
                let then = Formula::Implies(Box::new([operand(0), operand(1)]));
                let denial = Formula::Not(Box::new(operand(0)));
                Formula::And(vec![then, Formula::Implies(Box::new([denial, operand(2)]))])
            }
            Head::Equal => {
                Formula::equal(self.term(operands[0], scope), self.term(operands[1], scope))
            }
            Head::Apply(symbol) => {
                Formula::Atom(Atom::Predicate(symbol, self.terms(operands, scope)))
            }
            Head::And => Formula::And(self.flattened(expression, scope)),
            Head::Or => Formula::Or(self.flattened(expression, scope)),
            Head::ForAll => self.quantified(operands, scope, Formula::ForAll),
            Head::Exists => self.quantified(operands, scope, Formula::Exists),
            Head::Variable(_) => unreachable!("a variable is a term"),
        }
    }

    fn flattened(&mut self, junction: Expression, scope: &mut Scope) -> Vec<Formula> {
        let (source, mut flat, mut pending) = (self.source, Vec::new(), vec![junction]);
        while let Some(next) = pending.pop() {
            let is_open = next == junction || !self.plans[next.index()].is_named;
            if is_open && source[next].head == source[junction].head {
                pending.extend(source[next].operands.iter().rev());
            } else {
                flat.push(self.formula(next, scope));
            }
        }
        flat
    }

    fn quantified(
        &mut self,
        operands: &[Expression],
        scope: &mut Scope,
        quantifier: fn(Vec<Variable>, Box<Formula>) -> Formula,
    ) -> Formula {
        let (&body, bound) = operands.split_last().expect("a quantifier has a body");
        let shadowed: Vec<_> =
            bound.iter().filter_map(|it| Some((*it, *scope.visible.get(it)?))).collect();
        let variables = self.bind(bound, scope);
        let body = self.formula(body, scope);
        scope.visible.extend(shadowed);
        quantifier(variables, Box::new(body))
    }

    fn bind(&self, bound: &[Expression], scope: &mut Scope) -> Vec<Variable> {
        let bind = |&expression: &Expression| {
            let sort = self.source.sort_of(expression).expect("a variable has a sort");
            let variable = Variable { index: scope.count, sort };
            scope.count += 1;
            scope.visible.insert(expression, variable);
            variable
        };
        bound.iter().map(bind).collect()
    }

    fn terms(&mut self, expressions: &[Expression], scope: &Scope) -> Box<[Term]> {
        expressions.iter().map(|&it| self.term(it, scope)).collect()
    }

    fn term(&mut self, expression: Expression, scope: &Scope) -> Term {
        let (source, Node { head, operands, .. }) = (self.source, &self.source[expression]);
        let is_named = self.plans[expression.index()].is_named || !is_term(source, expression);
        match *head {
            Head::Variable(_) => Term::Variable(scope.visible[&expression]),
            Head::Constant(value) => self.truth(value),
            Head::Apply(symbol) if !is_named => {
                Term::Application(symbol, descend(|| self.terms(operands, scope)))
            }
            _ => {
                let (name, arguments) = self.name(expression, Position::Term, scope);
                Term::Application(name, arguments)
            }
        }
    }

    fn truth(&self, value: bool) -> Term {
        let truth = self.source.truth.expect("a formula is a term only if they have a sort");
        Term::Application(truth.constants[usize::from(value)], [].into())
    }

    fn name(&mut self, named: Expression, at: Position, scope: &Scope) -> (Symbol, Box<[Term]>) {
        let known = self.names.get(&(named, at)).copied();
        let symbol = known.unwrap_or_else(|| descend(|| self.abbreviate(named, at)));
        let free = self.plans[named.index()].free().iter();
        (symbol, free.map(|it| Term::Variable(scope.visible[it])).collect())
    }

    fn abbreviate(&mut self, named: Expression, position: Position) -> Symbol {
        let (source, scope) = (self.source, &mut Scope::default());
        let parameters = self.bind(self.plans[named.index()].free(), scope);
        let body = match (source[named].head, &*source[named].operands) {
            _ if position == Position::Formula => Body::Formula(self.unnamed_formula(named, scope)),
            _ if !is_term(source, named) => Body::Conditional(
                self.literal(named, scope),
                [true, false].map(|it| self.truth(it)),
            ),
            (Head::Apply(symbol), operands) => {
                Body::Term(Term::Application(symbol, self.terms(operands, scope)))
            }
            (_, operands) => Body::Conditional(
                self.literal(operands[0], scope),
                [1, 2].map(|branch| self.term(operands[branch], scope)),
            ),
        };
        let sorts = parameters.iter().map(|it| it.sort).collect();
        let result = source.sort_of(named).filter(|_| position == Position::Term);
        let declaration = Declaration::free(self.fresh.fresh(), sorts, result, Origin::Definition);
        let symbol = self.signature.add_symbol(declaration);
        self.names.insert((named, position), symbol);
        self.abbreviations.push(Abbreviation { symbol, parameters, body });
        symbol
    }

    fn literal(&mut self, condition: Expression, scope: &mut Scope) -> Literal {
        let (positive, unsigned) = signed(self.source, condition);
        match self.formula(unsigned, scope) {
            Formula::Atom(atom) => Literal { positive, atom },
            _ => unreachable!("a condition is named unless it is atomic"),
        }
    }
}
