//! Logs a refutation of ground instances.

use super::log::{ClauseId, Instance, Log, Rule};
use crate::sat::{Origin, Step};
use crate::smt::{LAW, Solver, generalise_cycle};
use crate::term::{Images, Literal, TermId};

impl Log {
    /// Records how `solver` derived the empty clause. `premise` gives the clause and the values, in
    /// the solver's bank, that a tag stands for.
    pub fn record_ground<'a>(
        &mut self,
        Solver { atoms, sat, .. }: &Solver,
        premise: impl Fn(u32) -> (ClauseId, &'a [TermId]),
    ) -> ClauseId {
        let (mut images, mut steps) = (Images::default(), Vec::<Instance>::new());
        for Step { lits, origin } in sat.proof().expect("the clauses have been refuted") {
            let mut import = |term| self.bank.import(&atoms.bank, term, &mut images);
            let literal = |it: Literal| Literal { atom: import(it.atom), ..it };
            let literals = lits.into_iter().map(|lit| atoms.literal(lit)).map(literal).collect();
            steps.push(match origin {
                Origin::Premise(LAW) => self.record_law(literals),
                Origin::Premise(tag) => {
                    let (clause, values) = premise(tag);
                    Instance { clause, values: values.iter().copied().map(import).collect() }
                }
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
