//! Clauses in the shape that instantiating and matching them needs.

use crate::logic::{self, Atom, Sort};
use crate::term::Head;

/// Bit `i % 64` stands for variable `i`.
pub type Variables = u64;

pub enum Pattern {
    Variable(usize),
    Application(Application),
}

/// A term or an atom.
pub struct Application {
    pub head: Head,
    pub arguments: Box<[Pattern]>,
    pub variables: Variables,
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
}

impl Pattern {
    fn new(term: &logic::Term) -> Self {
        match term {
            logic::Term::Variable(variable) => Self::Variable(variable.index as usize),
            logic::Term::Application(head, terms) => {
                Self::Application(Application::new((*head).into(), terms))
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
    fn new(head: Head, terms: &[logic::Term]) -> Self {
        let arguments: Box<[_]> = terms.iter().map(Pattern::new).collect();
        Self {
            head,
            variables: arguments.iter().fold(0, |all, it| all | it.variables()),
            arguments,
        }
    }
}

impl Clause {
    pub fn new(clause: &logic::Clause, sine_level: u32) -> Self {
        let literal = |&logic::Literal { positive, ref atom }: &logic::Literal| Literal {
            atom: Application::new(Head::of(atom), atom.arguments()),
            positive,
        };
        Self {
            literals: clause.literals.iter().map(literal).collect(),
            sorts: clause.variables().iter().map(|variable| variable.sort).collect(),
            size: clause.literals.iter().map(|it| &it.atom).map(Atom::size).sum(),
            from_goal: clause.from_goal,
            sine_level,
            instances: 0,
        }
    }
}
