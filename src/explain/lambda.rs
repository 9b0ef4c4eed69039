//! Higher-order terms as expressions, with the translation's own constants unfolded.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{Expression, Sign};
use crate::logic::lambda::{Bank, Binder, Constant, Declaration, Former, Head, Term, Type};
use crate::logic::stack::descend;
use crate::syntax::type_text;

/// A definition with more nodes, once its own constants are unfolded, keeps its name.
const MAX_UNFOLDED: u32 = 60;
/// A term is cut short after so many nodes, since `$let` may have made it exponentially large.
const MAX_NODES: u32 = 50_000;

pub struct LambdaNotation<'a> {
    pub bank: &'a Bank,
    /// Each with its body and that one's unfolded size.
    unfolded: FxHashMap<Constant, (Term, u32)>,
    pub renamed: FxHashMap<Constant, String>,
    nodes: Cell<u32>,
}

/// The values of the variables, innermost last, and how many binders have been written.
#[derive(Clone, Default)]
struct Scope(Vec<Expression>, usize);

impl<'a> LambdaNotation<'a> {
    pub fn new(bank: &'a Bank) -> Self {
        let (unfolded, renamed, nodes) = Default::default();
        Self { bank, unfolded, renamed, nodes }
    }

    /// Returns whether the body will be written in place of the constant.
    pub fn unfold(&mut self, constant: Constant, body: Term) -> bool {
        let size_of = |term: Term| match self.bank[term].head {
            Head::Constant(it, _) => self.unfolded.get(&it).map_or(0, |it| it.1),
            _ => 0,
        };
        let inner = self.bank.subterms(body, &mut FxHashSet::default()).into_iter().map(size_of);
        let size = inner.fold(self.bank[body].size, u32::saturating_add);
        self.unfolded.extend((size <= MAX_UNFOLDED).then_some((constant, (body, size))));
        size <= MAX_UNFOLDED
    }

    /// The term is closed.
    pub fn expression(&self, term: Term) -> Expression {
        self.nodes.set(0);
        self.at(term, Vec::new(), &Scope::default())
    }

    pub fn call(&self, constant: Constant, arguments: Vec<Expression>) -> Expression {
        self.nodes.set(0);
        self.constant(constant, arguments, 0)
    }

    pub fn type_name(&self, ty: Type) -> String {
        let text = type_text(self.bank, ty).replace(" > ", " → ").replace(" @ ", " ");
        text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(&text).into()
    }

    /// Whether the types of its arguments tell all its type arguments.
    fn shows_its_types(&self, constant: Constant) -> bool {
        let (types, Declaration { parameters, ty, .. }) = (&self.bank.types, &self.bank[constant]);
        let is_variable = |it: &&Type| matches!(types.former(**it), Former::Variable(_));
        *parameters == 0
            || types.parts(types.uncurried(*ty).0, |_| true).iter().filter(is_variable).count()
                == *parameters
    }

    fn constant(&self, constant: Constant, arguments: Vec<Expression>, depth: usize) -> Expression {
        match (self.unfolded.get(&constant), self.renamed.get(&constant)) {
            (Some(&(body, _)), _) => self.at(body, arguments, &Scope(Vec::new(), depth)),
            (_, Some(name)) => Expression::call(name, arguments),
            _ => Expression::call(&self.bank[constant].name, arguments),
        }
    }

    /// The term at these arguments.
    fn at(&self, term: Term, mut arguments: Vec<Expression>, scope: &Scope) -> Expression {
        if self.nodes.replace(self.nodes.get() + 1) > MAX_NODES {
            return Expression::name("…");
        }
        let (head, operands) = (self.bank[term].head, self.bank.operands(term));
        let each = |terms: &[Term]| {
            Vec::from_iter(terms.iter().map(|&it| descend(|| self.at(it, Vec::new(), scope))))
        };
        let infix = |sign| Expression::Infix(sign, each(operands).into());
        let function = match head {
            Head::Constant(constant, types) if !self.shows_its_types(constant) => {
                let types = Vec::from_iter(
                    self.bank.types.arguments(types).iter().map(|&it| self.type_name(it)),
                );
                Expression::name(&format!("{}⟨{}⟩", self.bank[constant].name, types.join(", ")))
            }
            Head::Constant(constant, _) => return self.constant(constant, arguments, scope.1),
            Head::Apply => {
                return self.at(operands[0], [each(&operands[1..]), arguments].concat(), scope);
            }
            Head::Bind(Binder::Lambda, _) if !arguments.is_empty() => {
                let mut inner = scope.clone();
                inner.0.push(arguments.remove(0));
                return descend(|| self.at(operands[0], arguments, &inner));
            }
            Head::Bind(binder, _) => self.binder(binder, term, scope),
            Head::Variable(index, _) => scope.0[scope.0.len() - 1 - index as usize].clone(),
            Head::Truth(value) => Expression::truth(value),
            Head::Not => each(operands).remove(0).negated(),
            Head::And => infix(Sign::AND),
            Head::Or => infix(Sign::OR),
            Head::Implies => infix(Sign::IMPLIES),
            Head::Equal if self.bank[operands[0]].ty == Type::BOOLEAN => infix(Sign::EQUIVALENT),
            Head::Equal => infix(Sign::EQUAL),
            Head::Conditional => Expression::call("if", each(operands)),
            Head::Tuple => Expression::Apply(Expression::name("").into(), each(operands).into()),
            Head::Project(index) => Expression::call(&format!("π{}", index + 1), each(operands)),
        };
        function.at(arguments)
    }

    fn binder(&self, binder: Binder, term: Term, scope: &Scope) -> Expression {
        let (sign, most) = match binder {
            Binder::Lambda => ("λ", usize::MAX),
            Binder::ForAll => ("∀", usize::MAX),
            Binder::Exists => ("∃", usize::MAX),
            Binder::Choice => ("ε", 1),
            Binder::Description => ("ι", 1),
        };
        let ((types, body), mut inner) = (self.bank.strip(binder, term, most), scope.clone());
        let variable = |ty| {
            let name = bound_name(inner.1);
            inner.0.push(Expression::name(&name));
            inner.1 += 1;
            (name, (binder != Binder::Lambda).then(|| self.type_name(ty)))
        };
        let variables = Vec::from_iter(types.into_iter().map(variable));
        Expression::bound(sign, &variables, descend(|| self.at(body, Vec::new(), &inner)))
    }
}

/// By the number of binders around its own. No variable of a clause has such a name.
pub fn bound_name(depth: usize) -> String {
    "ABCDEFGH".get(depth..=depth).map_or_else(|| format!("A{depth}"), String::from)
}
