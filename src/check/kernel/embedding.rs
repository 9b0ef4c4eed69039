//! Reads a first-order formula in the types and constants that its sorts and symbols stand for.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{Verdict, require};
use crate::logic::lambda::{self, Bank, Binder, Constant, Head, Type};
use crate::logic::{Atom, Formula, Meaning, Signature, Sort, SortKind, Symbol, Term, Variable};

const UNEXPLAINED: &str = "one of its sorts or symbols stands for nothing of the same kind";

pub struct Embedding<'a> {
    pub signature: &'a Signature,
    pub sorts: &'a [Type],
    pub symbols: &'a [Option<Constant>],
}

/// How many binders are open, and how many were when each variable was bound.
#[derive(Default)]
struct Scope {
    depth: usize,
    levels: FxHashMap<Variable, Vec<usize>>,
}

impl Embedding<'_> {
    /// Whether the signature interprets only numbers, and the problem's own distinct objects. The
    /// refutation may use the laws of a symbol that no formula mentions.
    pub fn adds_no_meaning(&self, problem: &Bank) -> bool {
        let (signature, declared) = (self.signature, problem.declarations().iter());
        let objects = declared.filter(|it| it.meaning == Meaning::DistinctObject);
        let mut objects: FxHashSet<_> = objects.map(|it| &*it.name).collect();
        let is_plain =
            |it| matches!(signature.sort_kind(it), SortKind::Free | SortKind::Numbers(_));
        signature.sorts().all(is_plain)
            && signature.symbols().map(|it| &signature[it]).all(|it| match it.meaning {
                Meaning::Free | Meaning::Numeral | Meaning::Operator(_) => true,
                Meaning::DistinctObject => {
                    (it.arguments.len(), it.result) == (0, Some(Sort::INDIVIDUAL))
                        && objects.remove(&*it.name)
                }
                _ => false,
            })
    }

    pub fn formula(&self, bank: &mut Bank, formula: &Formula) -> Verdict<lambda::Term> {
        self.read(bank, formula, &mut Scope::default())
    }

    fn read(&self, bank: &mut Bank, formula: &Formula, scope: &mut Scope) -> Verdict<lambda::Term> {
        let (head, bound) = match formula {
            Formula::Atom(Atom::Predicate(predicate, arguments)) => {
                return self.application(bank, *predicate, arguments, scope);
            }
            Formula::Atom(Atom::Equality(sides)) => {
                let sides =
                    [self.term(bank, &sides[0], scope)?, self.term(bank, &sides[1], scope)?];
                return Ok(bank.add(Head::Equal, &sides));
            }
            Formula::Constant(value) => (Ok(Head::Truth(*value)), &[][..]),
            Formula::Not(_) => (Ok(Head::Not), &[][..]),
            Formula::And(_) => (Ok(Head::And), &[][..]),
            Formula::Or(_) => (Ok(Head::Or), &[][..]),
            Formula::Implies(_) => (Ok(Head::Implies), &[][..]),
            Formula::Equivalent(_) => (Ok(Head::Equal), &[][..]),
            Formula::ForAll(bound, _) => (Err(Binder::ForAll), &bound[..]),
            Formula::Exists(bound, _) => (Err(Binder::Exists), &bound[..]),
        };
        for &variable in bound {
            scope.levels.entry(variable).or_default().push(scope.depth);
            scope.depth += 1;
        }
        let operands = formula.operands().iter().map(|it| self.read(bank, it, scope));
        let operands = operands.collect::<Verdict<Vec<_>>>()?;
        bound.iter().for_each(|it| _ = scope.levels.entry(*it).or_default().pop());
        scope.depth -= bound.len();
        Ok(match head {
            Ok(head @ (Head::And | Head::Or)) => bank.join(head, &operands),
            Ok(head) => bank.add(head, &operands),
            Err(binder) => {
                let types = bound.iter().map(|it| self.ty(bank, it.sort));
                bank.bind(binder, &types.collect::<Verdict<Vec<_>>>()?, operands[0])
            }
        })
    }

    fn term(&self, bank: &mut Bank, term: &Term, scope: &Scope) -> Verdict<lambda::Term> {
        match term {
            Term::Application(head, arguments) => self.application(bank, *head, arguments, scope),
            Term::Variable(variable) => {
                let level = scope.levels.get(variable).and_then(|it| it.last());
                let index = scope.depth - 1 - level.ok_or("it has a free variable")?;
                Ok(bank.variable(index, self.ty(bank, variable.sort)?))
            }
        }
    }

    fn application(
        &self,
        bank: &mut Bank,
        symbol: Symbol,
        arguments: &[Term],
        scope: &Scope,
    ) -> Verdict<lambda::Term> {
        let declaration = &self.signature[symbol];
        let domains = declaration.arguments.iter().map(|&it| self.ty(bank, it));
        let domains = domains.collect::<Verdict<Vec<_>>>()?;
        let range = declaration.result.map_or(Ok(Type::BOOLEAN), |it| self.ty(bank, it))?;
        let ty = bank.types.function(&domains, range);
        let function = match (declaration.meaning, self.symbols.get(symbol.index())) {
            (Meaning::Free, Some(&Some(constant))) => {
                require((bank[constant].ty, bank[constant].parameters) == (ty, 0), UNEXPLAINED)?;
                bank.constant(constant)
            }
            (meaning @ (Meaning::Numeral | Meaning::Operator(_) | Meaning::DistinctObject), _) => {
                let term = bank.interpreted(&declaration.name, ty, meaning);
                let has_meaning =
                    matches!(bank[term].head, Head::Constant(it, _) if bank[it].meaning == meaning);
                require(has_meaning, UNEXPLAINED)?;
                term
            }
            _ => return Err(UNEXPLAINED),
        };
        let arguments = arguments.iter().map(|it| self.term(bank, it, scope));
        let arguments = arguments.collect::<Verdict<Vec<_>>>()?;
        Ok(bank.apply(function, &arguments))
    }

    fn ty(&self, bank: &Bank, sort: Sort) -> Verdict<Type> {
        match (self.signature.sort_kind(sort), self.sorts.get(sort.index())) {
            (SortKind::Numbers(numbers), _) => Ok(Type::of_numbers(numbers)),
            // The distinct objects are there, even those that the formula does not mention.
            (SortKind::Free, _) if sort == Sort::INDIVIDUAL => Ok(Type::INDIVIDUAL),
            (SortKind::Free, Some(&ty)) if bank.types.is_ground(ty) => Ok(ty),
            _ => Err(UNEXPLAINED),
        }
    }
}
