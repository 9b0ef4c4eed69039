//! Narrows a question to some answers, by taking only those instances of its clauses.

use super::Logged;
use crate::derive::{Log, Rule};
use crate::logic::{
    Atom, Clause, Literal, Number, Pattern, Signature, Sort, Symbol, Term, Variable,
};

/// The instance of a clause for each tuple. `asked` has the clause's variable for each place.
pub fn narrow(
    logged: &Logged,
    asked: &[Option<Variable>],
    tuples: &[Vec<Pattern>],
    log: &mut Log,
) -> Vec<Logged> {
    let instance = |tuple: &Vec<Pattern>| {
        let mut values = Vec::from_iter(logged.clause.variables().into_iter().map(Term::Variable));
        let mut builder = Builder { next: values.len() as u32, exceptions: Vec::new(), log };
        for (variable, pattern) in asked.iter().zip(tuple).filter_map(|it| Some(((*it.0)?, it.1))) {
            values[variable.index as usize] = builder.term(pattern, variable.sort);
        }
        let mut image = |it: Variable| values[it.index as usize].clone();
        let instance = |it: &Literal| Literal { atom: it.atom.substitute(&mut image), ..*it };
        let mut literals =
            Vec::from_iter(logged.clause.literals.iter().map(instance).chain(builder.exceptions));
        let id = log.record_trees(Rule::Chain, &mut literals, vec![(logged.id, values)]);
        Logged { clause: Clause { literals, from_goal: true }, id, sine_level: logged.sine_level }
    };
    tuples.iter().map(instance).collect()
}

struct Builder<'a> {
    /// The index of the next new variable.
    next: u32,
    /// Equations that make the clause true at the numbers that are not wanted.
    exceptions: Vec<Literal>,
    log: &'a mut Log,
}

impl Builder<'_> {
    fn term(&mut self, pattern: &Pattern, sort: Sort) -> Term {
        match pattern {
            Pattern::Any => {
                self.next += 1;
                Term::Variable(Variable { index: self.next, sort })
            }
            Pattern::Application(head, patterns) => {
                let sorts = self.log.bank.signature()[*head].arguments.clone();
                Term::Application(
                    *head,
                    patterns.iter().zip(sorts).map(|(it, sort)| self.term(it, sort)).collect(),
                )
            }
            Pattern::Number(number) => {
                let numbers = self.log.bank.signature().numbers(sort).expect("it is well sorted");
                let numeral = self.log.bank.add_numeral(numbers, number.clone());
                self.log.bank.tree(numeral)
            }
            Pattern::NumberBesides(numbers) => {
                let variable = self.term(&Pattern::Any, sort);
                for number in numbers {
                    let atom = Atom::equality(
                        variable.clone(),
                        self.term(&Pattern::Number(number.clone()), sort),
                    );
                    self.exceptions.push(Literal { positive: true, atom });
                }
                variable
            }
        }
    }
}

/// Tuples that together have every value that none of `known` has: Lassez and Marriott's complement.
/// A number that is not given as a numeral counts as all numbers.
pub fn besides(known: &[Vec<Pattern>], sorts: &[Sort], signature: &Signature) -> Vec<Vec<Pattern>> {
    let Some((&sort, later_sorts)) = sorts.split_first().filter(|_| !known.is_empty()) else {
        return Vec::from_iter(known.is_empty().then(|| vec![Pattern::Any; sorts.len()]));
    };
    let is_numeric = signature.numbers(sort).is_some();
    let is_open =
        |it: &Pattern| *it == Pattern::Any || is_numeric && !matches!(it, Pattern::Number(_));
    let with = |first: Pattern| {
        let rows = known.iter().filter(|it| is_open(&it[0]) || it[0] == first);
        let rests =
            besides(&Vec::from_iter(rows.map(|it| it[1..].to_vec())), later_sorts, signature);
        rests.into_iter().map(move |rest| [vec![first.clone()], rest].concat())
    };
    if known.iter().all(|it| is_open(&it[0])) {
        return with(Pattern::Any).collect();
    } else if is_numeric {
        let number = |it: &Vec<Pattern>| {
            if let Pattern::Number(it) = &it[0] { Some(it.clone()) } else { None }
        };
        let numbers = Vec::from_iter(indexmap::IndexSet::<Number>::from_iter(
            known.iter().filter_map(number),
        ));
        let firsts = numbers
            .iter()
            .cloned()
            .map(Pattern::Number)
            .chain([Pattern::NumberBesides(numbers.clone())]);
        return firsts.flat_map(with).collect();
    }
    let under = |head: Symbol| {
        let fields = &signature[head].arguments;
        let opened = |row: &Vec<Pattern>| match &row[0] {
            Pattern::Application(own, patterns) => {
                (*own == head).then(|| [patterns, &row[1..]].concat())
            }
            _ => Some([&vec![Pattern::Any; fields.len()], &row[1..]].concat()),
        };
        let rows = besides(
            &Vec::from_iter(known.iter().filter_map(opened)),
            &[fields, later_sorts].concat(),
            signature,
        );
        rows.into_iter().map(move |mut row| {
            let first = Pattern::Application(head, row.drain(..fields.len()).collect());
            [vec![first], row].concat()
        })
    };
    signature.symbols().filter(|&it| signature[it].result == Some(sort)).flat_map(under).collect()
}
