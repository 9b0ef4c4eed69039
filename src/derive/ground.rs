//! Logs a refutation of ground instances.

use rustc_hash::FxHashMap;

use super::log::{ClauseId, Instance, Log, Rule};
use crate::sat::{Origin, Step};
use crate::smt::{Solver, Source, generalise_cycle};
use crate::term::{Bank, Images, Literal, TermId};

impl Log {
    /// Records how `solver` derived the empty clause, in a log that is empty. `premise` gives the clause and the values, in
    /// the solver's bank, that a tag stands for.
    pub fn record_ground<'a>(
        &mut self,
        solver @ Solver { atoms, sat, .. }: &Solver,
        premise: impl Fn(u32) -> (ClauseId, &'a [TermId]),
    ) -> ClauseId {
        // The solver has added numerals.
        self.bank = Bank::new(atoms.bank.signature().clone());
        let (mut images, mut steps) = (Images::default(), Vec::<Instance>::new());
        for Step { lits, origin } in sat.proof().expect("the clauses have been refuted") {
            let mut import = |term| self.bank.import(&atoms.bank, term, &mut images);
            let literal = |it: Literal| Literal { atom: import(it.atom), ..it };
            let literals = lits.iter().map(|&lit| atoms.literal(lit)).map(literal).collect();
            steps.push(match origin {
                Origin::Premise(tag) => match solver.source(tag) {
                    Source::Premise(tag) => {
                        let (clause, values) = premise(tag);
                        Instance { clause, values: values.iter().copied().map(import).collect() }
                    }
                    Source::Equality => self.record_law(literals),
                    Source::Arithmetic(weights) => {
                        let weights: FxHashMap<_, _> =
                            weights.iter().map(|(lit, it)| (!*lit, it)).collect();
                        let weights =
                            lits.iter().filter_map(|lit| weights.get(lit).copied().cloned());
                        self.record(Rule::Arithmetic(weights.collect()), literals, Vec::new())
                            .into()
                    }
                },
                Origin::Resolvent(parents) => {
                    let parents = parents.into_iter().map(|it| steps[it].clone()).collect();
                    self.record(Rule::Chain, literals, parents).into()
                }
            });
        }
        self.record(Rule::Instance, Vec::new(), Vec::from_iter(steps.pop()))
    }

    fn record_law(&mut self, literals: Vec<Literal>) -> Instance {
        if let [Literal { atom, positive: false }] = literals[..]
            && let Some((atom, values)) = generalise_cycle(&mut self.bank, atom)
        {
            let literals = vec![Literal { atom, positive: false }];
            let clause = self.record(Rule::Acyclicity, literals, Vec::new());
            return Instance { clause, values: values.into() };
        }
        self.record(Rule::Chain, literals, Vec::new()).into()
    }
}
