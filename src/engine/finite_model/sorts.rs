//! Sort inference, after Claessen and Sörensson: the finest sorts that keep the clauses well sorted.
//!
//! A sort is monotone unless a variable of it is a whole side of a positive equation. A model can
//! then be padded with copies of an element, so the sort may have a size of its own.

use crate::logic::{
    Atom, Clause, ClauseSet, Declaration, Literal, Meaning, Signature, Sort, Symbol, Term, Variable,
};

/// A part of one of the problem's sorts.
#[derive(Clone, Copy)]
pub struct Subsort {
    pub of: Sort,
    pub is_monotone: bool,
}

/// The clauses over subsorts, in which each symbol keeps its number, and those subsorts. The first
/// is for the symbols that do not occur.
pub fn infer(ClauseSet { signature, clauses }: &ClauseSet) -> (ClauseSet, Vec<Subsort>) {
    let mut places = Places::new(signature);
    let variables: Vec<_> = clauses.iter().map(|clause| places.add_clause(clause)).collect();

    let (mut inferred, mut numbers) = (Signature::default(), vec![None; places.parents.len()]);
    let mut subsorts = vec![Subsort { of: Sort::INDIVIDUAL, is_monotone: true }];
    let mut subsort = |places: &mut Places, place: usize, of: Sort, inferred: &mut Signature| {
        *numbers[places.root(place)].get_or_insert_with(|| {
            subsorts.push(Subsort { of, is_monotone: true });
            inferred.add_sort(String::new())
        })
    };
    for symbol in signature.symbols() {
        let (declared, first) = (&signature[symbol], places.first[symbol.index()]);
        let mut of_place = |(offset, &sort): (usize, &Sort)| {
            first.map_or(Sort(0), |it| subsort(&mut places, it + offset, sort, &mut inferred))
        };
        let mut arguments: Vec<_> = declared
            .arguments
            .iter()
            .chain(&declared.result)
            .enumerate()
            .map(&mut of_place)
            .collect();
        let result = declared.result.and_then(|_| arguments.pop());
        let meaning = if first.is_some() { declared.meaning } else { Meaning::Free };
        inferred.add_symbol(Declaration {
            name: String::new(),
            arguments,
            result,
            meaning,
            ..*declared
        });
    }
    let resorted = clauses.iter().zip(variables).map(|(clause, first)| {
        let mut resort = |Variable { index, sort }| {
            let sort = subsort(&mut places, first + index as usize, sort, &mut inferred);
            Term::Variable(Variable { index, sort })
        };
        let literal = |it: &Literal| Literal { atom: it.atom.substitute(&mut resort), ..*it };
        Clause { literals: clause.literals.iter().map(literal).collect(), ..*clause }
    });
    let clauses: Vec<_> = resorted.collect();
    for sort in clauses.iter().flat_map(bounded_sorts) {
        subsorts[sort.index()].is_monotone = false;
    }
    (ClauseSet { signature: inferred, clauses }, subsorts)
}

/// The sorts that this clause may bound in size.
pub fn bounded_sorts(clause: &Clause) -> impl Iterator<Item = Sort> {
    let equations =
        clause.literals.iter().filter(|it| it.positive && it.atom.predicate().is_none());
    equations.flat_map(|it| it.atom.arguments()).filter_map(|side| match side {
        Term::Variable(variable) => Some(variable.sort),
        Term::Application(..) => None,
    })
}

/// A union-find over arguments, results and variables.
struct Places {
    parents: Vec<usize>,
    /// For each symbol that occurs, the place of its first argument. The result follows the last.
    first: Vec<Option<usize>>,
}

impl Places {
    fn new(signature: &Signature) -> Self {
        Self { parents: Vec::new(), first: vec![None; signature.symbols().len()] }
    }

    /// Returns the place of its first variable.
    fn add_clause(&mut self, clause: &Clause) -> usize {
        let variables = self.reserve(clause.variables().len());
        for Literal { atom, .. } in &clause.literals {
            match atom {
                Atom::Predicate(head, terms) => _ = self.add_application(*head, terms, variables),
                Atom::Equality(sides) => {
                    let [left, right] = sides.each_ref().map(|it| self.add_term(it, variables));
                    self.unite(left, right);
                }
            }
        }
        variables
    }

    fn add_term(&mut self, term: &Term, variables: usize) -> usize {
        match term {
            Term::Variable(variable) => variables + variable.index as usize,
            Term::Application(head, terms) => self.add_application(*head, terms, variables),
        }
    }

    fn add_application(&mut self, head: Symbol, terms: &[Term], variables: usize) -> usize {
        let first = self.first[head.index()].unwrap_or_else(|| self.reserve(terms.len() + 1));
        self.first[head.index()] = Some(first);
        for (place, term) in (first..).zip(terms) {
            let own = self.add_term(term, variables);
            self.unite(place, own);
        }
        first + terms.len()
    }

    fn reserve(&mut self, count: usize) -> usize {
        let first = self.parents.len();
        self.parents.extend(first..first + count);
        first
    }

    fn unite(&mut self, left: usize, right: usize) {
        let [left, right] = [left, right].map(|place| self.root(place));
        self.parents[left.max(right)] = left.min(right);
    }

    fn root(&mut self, mut place: usize) -> usize {
        while self.parents[place] != place {
            self.parents[place] = self.parents[self.parents[place]];
            place = self.parents[place];
        }
        place
    }
}
