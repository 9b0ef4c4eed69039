//! Clauses in the shape that instantiating and matching them needs.

use crate::logic::{self, Atom, Meaning, Number, Operator, Origin, Signature, Sort, SortKind};
use crate::term::Head;

/// Bit `i % 64` stands for variable `i`.
pub type Variables = u64;

#[derive(Clone)]
pub enum Pattern {
    Variable(usize),
    Application(Application),
}

/// A term or an atom.
#[derive(Clone)]
pub struct Application {
    pub head: Head,
    pub arguments: Box<[Pattern]>,
    pub variables: Variables,
    /// If it is evaluated, and never matched.
    pub arithmetic: Option<Box<Arithmetic>>,
}

#[derive(Clone)]
pub enum Arithmetic {
    Numeral(Sort, Number),
    /// A sum, a difference or a product.
    Operation(Sort),
    Comparison(Operator),
    Equation,
}

pub struct Literal {
    pub atom: Application,
    pub positive: bool,
}

pub struct Clause {
    pub literals: Vec<Literal>,
    pub sorts: Vec<Sort>,
    pub size: usize,
    pub from_goal: bool,
    pub sine_level: u32,
    /// Instances made of this clause so far.
    pub instances: u32,
    /// Whether it gets its instances without matching: it is a law, or is ground and has been added.
    pub is_automatic: bool,
    /// Whether its variables occur only in arithmetic and in definitions, so that no fact can bind them.
    pub is_pure: bool,
}

/// Whether a variable of this sort can be given a value by projection.
pub fn is_solvable(sort: Sort, signature: &Signature) -> bool {
    match signature.sort_kind(sort) {
        SortKind::Numbers(_) => true,
        SortKind::Datatype => {
            signature.has_arithmetic()
                && signature.constructors(sort).all(|it| signature[it].arguments.is_empty())
        }
        _ => false,
    }
}

impl Pattern {
    fn new(term: &logic::Term, signature: &Signature) -> Self {
        match term {
            logic::Term::Variable(variable) => Self::Variable(variable.index as usize),
            logic::Term::Application(head, terms) => {
                Self::Application(Application::new((*head).into(), terms, signature))
            }
        }
    }

    pub fn variables(&self) -> Variables {
        match self {
            Self::Variable(index) => 1 << (index % 64),
            Self::Application(application) => application.variables,
        }
    }
}

impl Application {
    fn new(head: Head, terms: &[logic::Term], signature: &Signature) -> Self {
        use Operator::*;
        let arguments: Box<[_]> = terms.iter().map(|it| Pattern::new(it, signature)).collect();
        let arithmetic =
            match head.symbol().map(|it| (it, signature[it].meaning, signature[it].result)) {
                None => signature.numbers(terms[0].sort(signature)).map(|_| Arithmetic::Equation),
                Some((head, Meaning::Numeral, Some(sort))) => {
                    signature.value(head).map(|it| Arithmetic::Numeral(sort, it.clone()))
                }
                Some((_, Meaning::Operator(Sum | Difference | Negate | Product), Some(sort))) => {
                    Some(Arithmetic::Operation(sort))
                }
                Some((_, Meaning::Operator(it), _)) if it.is_comparison() => {
                    Some(Arithmetic::Comparison(it))
                }
                _ => None,
            };
        let variables = arguments.iter().fold(0, |all, it| all | it.variables());
        Self { head, variables, arguments, arithmetic: arithmetic.map(Box::new) }
    }

    /// Its arguments, if they are different variables.
    pub fn distinct_variables(&self) -> Option<Vec<usize>> {
        let variable =
            |it: &Pattern| if let Pattern::Variable(index) = it { Some(*index) } else { None };
        let variables: Vec<_> = self.arguments.iter().map(variable).collect::<Option<_>>()?;
        (rustc_hash::FxHashSet::from_iter(&variables).len() == variables.len()).then_some(variables)
    }
}

impl Clause {
    pub fn new(clause: &logic::Clause, sine_level: u32, signature: &Signature) -> Self {
        let literal = |&logic::Literal { positive, ref atom }: &logic::Literal| Literal {
            atom: Application::new(Head::of(atom), atom.arguments(), signature),
            positive,
        };
        let mut clause = Self {
            literals: clause.literals.iter().map(literal).collect(),
            sorts: clause.variables().iter().map(|variable| variable.sort).collect(),
            size: clause.literals.iter().map(|it| &it.atom).map(Atom::size).sum(),
            from_goal: clause.from_goal,
            sine_level,
            instances: 0,
            is_automatic: false,
            is_pure: false,
        };
        let is_matched = |it: &&Application| {
            let declared = it.head.symbol().map(|head| &signature[head]);
            it.variables != 0
                && declared.is_some_and(|it| {
                    it.origin == Origin::Input && !matches!(it.meaning, Meaning::Operator(_))
                })
        };
        clause.is_pure = signature.has_arithmetic()
            && !clause.sorts.is_empty()
            && clause.sorts.iter().all(|&sort| is_solvable(sort, signature))
            && !clause.applications().iter().any(is_matched);
        clause
    }

    /// Its atoms, and then their terms.
    pub fn applications(&self) -> Vec<&Application> {
        let (mut found, mut next) = (Vec::from_iter(self.literals.iter().map(|it| &it.atom)), 0);
        while let Some(&Application { arguments, .. }) = found.get(next).as_ref() {
            found.extend(
                arguments.iter().filter_map(|it| {
                    if let Pattern::Application(it) = it { Some(it) } else { None }
                }),
            );
            next += 1;
        }
        found
    }
}
