//! Logs what the solver has derived from ground instances.

use rustc_hash::FxHashMap;

use super::log::{ClauseId, Instance, Log, Rule};
use crate::sat::{Origin, Proof, Step};
use crate::smt::{Solver, Source, generalise_cycle};
use crate::term::{Images, Literal, TermId};

impl Log {
    /// Records a proof by `solver`, and returns the numbers of its roots. `premise` gives the clause
    /// and the values, in the solver's bank, that a tag stands for.
    pub fn record_ground<'a>(
        &mut self,
        solver @ Solver { atoms, .. }: &Solver,
        proof: Proof,
        premise: impl Fn(u32) -> (ClauseId, &'a [TermId]),
    ) -> Vec<ClauseId> {
        let (mut images, mut steps) = (Images::default(), Vec::<Instance>::new());
        let roots: Vec<_> =
            proof.roots.iter().map(|&it| (it, proof.steps[it].lits.clone())).collect();
        for Step { lits, origin } in proof.steps {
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
        let record = |(step, lits): (usize, Vec<_>)| {
            let literal = |Literal { atom, positive }| Literal {
                atom: self.bank.import(&atoms.bank, atom, &mut images),
                positive,
            };
            let literals = lits.into_iter().map(|lit| atoms.literal(lit)).map(literal).collect();
            self.record(Rule::Instance, literals, vec![steps[step].clone()])
        };
        roots.into_iter().map(record).collect()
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
