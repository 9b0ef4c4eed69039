//! Predicate elimination, after Khasidashvili and Korovin, and the removal of blocked clauses, after
//! Kiesl and others.
//!
//! Both resolve only where one literal's arguments are distinct variables. The resolvent then says
//! what one with disequations between the arguments would, so equality and finite domains are safe.

use super::{Logged, Removal, simplify};
use crate::derive::{ClauseId, Log, Rule};
use crate::logic::{
    Cancel, Cancelled, Clause, Literal, Meaning, Signature, Symbol, Term, Variable,
};

/// No more pairs of clauses are resolved for one predicate.
const MAX_PAIRS: usize = 256;
/// Substitution repeats terms, so larger clauses are left alone.
const MAX_SIZE: usize = 128;
const PASSES: usize = 3;

/// A literal, by the index of its clause and its place there.
type Occurrence = (usize, usize);

struct Resolvent {
    /// `None` for a tautology.
    literals: Option<Vec<Literal>>,
    parents: Vec<(ClauseId, Vec<Term>)>,
}

struct Eliminator<'a> {
    clauses: Vec<Option<Logged>>,
    /// By predicate, the negative ones and the positive ones. Those of removed clauses linger.
    occurrences: Vec<[Vec<Occurrence>; 2]>,
    removals: Vec<Removal>,
    log: &'a mut Log,
}

pub fn eliminate(
    clauses: &mut Vec<Logged>,
    signature: &Signature,
    log: &mut Log,
    cancel: &Cancel,
) -> Result<Vec<Removal>, Cancelled> {
    let occurrences = vec![Default::default(); signature.symbols().len()];
    let mut eliminator = Eliminator { clauses: Vec::new(), occurrences, removals: Vec::new(), log };
    clauses.drain(..).for_each(|it| eliminator.add(it));
    let is_free =
        |&it: &Symbol| signature[it].result.is_none() && signature.meaning(it) == Meaning::Free;
    for _ in 0..PASSES {
        let before = eliminator.removals.len();
        for predicate in signature.symbols().filter(is_free) {
            cancel.check()?;
            eliminator.try_predicate(predicate);
        }
        if eliminator.removals.len() == before {
            break;
        }
    }
    clauses.extend(eliminator.clauses.into_iter().flatten());
    Ok(eliminator.removals)
}

fn size(literals: &[Literal]) -> usize {
    literals.iter().map(|it| it.atom.size()).sum()
}

impl Eliminator<'_> {
    fn add(&mut self, logged: Logged) {
        for (place, Literal { positive, atom }) in logged.clause.literals.iter().enumerate() {
            if let Some(predicate) = atom.predicate() {
                self.occurrences[predicate.index()][usize::from(*positive)]
                    .push((self.clauses.len(), place));
            }
        }
        self.clauses.push(Some(logged));
    }

    fn clause(&self, (index, _): Occurrence) -> &Logged {
        self.clauses[index].as_ref().expect("it has not been removed")
    }

    fn try_predicate(&mut self, predicate: Symbol) {
        let lists = &mut self.occurrences[predicate.index()];
        lists.iter_mut().for_each(|list| list.retain(|it| self.clauses[it.0].is_some()));
        if !(1..=MAX_PAIRS).contains(&(lists[0].len() * lists[1].len())) {
            return;
        }
        let [negative, positive] = lists.clone();
        let mut all = [&negative[..], &positive].concat();
        all.sort_unstable();
        let sizes: Vec<_> = all.iter().map(|&it| size(&self.clause(it).clause.literals)).collect();
        if all.windows(2).any(|it| it[0].0 == it[1].0) || sizes.iter().any(|&it| it > MAX_SIZE) {
            return;
        }
        let row = |&own| negative.iter().map(|&other| self.resolve(own, other)).collect();
        let table: Vec<Vec<_>> = positive.iter().map(row).collect();

        let resolvents =
            || table.iter().flatten().flatten().filter_map(|it| it.literals.as_deref());
        if table.iter().flatten().all(Option::is_some)
            && resolvents().count() <= all.len()
            && resolvents().map(size).sum::<usize>() <= sizes.iter().sum()
        {
            for (row, &own) in table.into_iter().zip(&positive) {
                for (resolvent, &other) in row.into_iter().flatten().zip(&negative) {
                    self.keep(resolvent, [own, other]);
                }
            }
            // In a model, the predicate holds only where a positive clause needs it to.
            positive.iter().for_each(|&it| self.remove_blocked(it));
            negative.iter().for_each(|it| self.clauses[it.0] = None);
            return self.removals.push(Removal::Pure(predicate, false));
        }
        let is_valid = |it: &Option<Resolvent>| it.as_ref().is_some_and(|it| it.literals.is_none());
        let rows =
            positive.iter().zip(&table).filter(|(_, row)| row.iter().all(is_valid)).map(|it| it.0);
        let columns =
            negative.iter().enumerate().filter(|it| table.iter().all(|row| is_valid(&row[it.0])));
        rows.chain(columns.map(|it| it.1)).for_each(|&it| self.remove_blocked(it));
    }

    fn remove_blocked(&mut self, (index, place): Occurrence) {
        let Logged { clause, .. } = self.clauses[index].take().expect("it has not been removed");
        self.removals.push(Removal::Blocked(clause, place));
    }

    fn keep(&mut self, Resolvent { literals, parents }: Resolvent, pair: [Occurrence; 2]) {
        let Some(mut literals) = literals else { return };
        let [first, second] = pair.map(|it| self.clause(it));
        let from_goal = first.clause.from_goal || second.clause.from_goal;
        let sine_level = first.sine_level.min(second.sine_level);
        let id = self.log.record_trees(Rule::Chain, &mut literals, parents);
        let logged = Logged { clause: Clause { literals, from_goal }, id, sine_level };
        simplify::substitute(logged, self.log).into_iter().for_each(|it| self.add(it));
    }

    fn resolve(&self, first: Occurrence, second: Occurrence) -> Option<Resolvent> {
        self.instantiate(first, second).or_else(|| self.instantiate(second, first))
    }

    /// The resolvent, if the arguments of `general` are distinct variables.
    fn instantiate(&self, general: Occurrence, special: Occurrence) -> Option<Resolvent> {
        let (pattern, instance) = (self.clause(general), self.clause(special));
        let own: Vec<_> = instance.clause.variables().into_iter().map(Term::Variable).collect();
        let shift =
            |it: Variable| Term::Variable(Variable { index: it.index + own.len() as u32, ..it });
        let mut values: Vec<_> = pattern.clause.variables().into_iter().map(shift).collect();
        let [parameters, arguments] =
            [general, special].map(|it| self.clause(it).clause.literals[it.1].atom.arguments());
        for (place, (parameter, argument)) in parameters.iter().zip(arguments).enumerate() {
            match parameter {
                Term::Variable(it) if !parameters[..place].contains(parameter) => {
                    values[it.index as usize] = argument.clone();
                }
                _ => return None,
            }
        }
        let mut literals = pattern.clause.literals.clone();
        literals.remove(general.1);
        for literal in &mut literals {
            literal.atom = literal.atom.substitute(&mut |it| values[it.index as usize].clone());
        }
        let rest = instance.clause.literals.iter().enumerate().filter(|it| it.0 != special.1);
        literals.extend(rest.map(|it| it.1.clone()));
        let parents = vec![(pattern.id, values), (instance.id, own)];
        Some(Resolvent { literals: simplify::tidy(literals), parents })
    }
}
