//! A theory of at-most-one constraints, against their encoding as clauses.

use super::*;
use crate::sat::{Context, Theory};

/// Says a random part of what it could, in random ways, until the final check.
struct AtMostOne {
    groups: Clauses,
    /// The problem's clauses, then every clause that the theory may give.
    clauses: Clauses,
    asserted: Vec<Lit>,
    starts: Vec<usize>,
    /// For each variable that it implied false, the literal that was true.
    causes: Vec<Lit>,
    /// The chance that it propagates when it may.
    eagerness: f64,
    rng: Rng,
    explanations: usize,
}

impl AtMostOne {
    fn new(mut clauses: Clauses, groups: Clauses, eagerness: f64, rng: Rng) -> Self {
        clauses.extend(groups.iter().flat_map(|group| at_most_one(group)));
        let (asserted, starts, causes) = (Vec::new(), Vec::new(), vec![lit(0); 64]);
        Self { groups, clauses, asserted, starts, causes, eagerness, rng, explanations: 0 }
    }

    fn tag(&self, a: Lit, b: Lit) -> u32 {
        self.clauses.iter().position(|it| *it == [a, b] || *it == [b, a]).expect("it is valid")
            as u32
    }

    fn enforce(&mut self, context: &mut Context) {
        assert_eq!(self.asserted, context.solver().trail());
        for group in &self.groups {
            let Some(&cause) = self.asserted.iter().find(|it| group.contains(it)) else { continue };
            for &other in group.iter().filter(|&&it| it != cause) {
                if context.solver().value(other) == Some(false) {
                    continue;
                }
                match self.rng.u8(..16) {
                    0 => context.add_lemma(&[!cause, !other], self.tag(!cause, !other)),
                    1 => context.add_clause(&[!cause, !other], self.tag(!cause, !other)),
                    _ => {
                        let is_conflict = context.solver().value(other).is_some();
                        self.causes[(!other).index()] = cause;
                        assert_eq!(context.imply(!other), !is_conflict);
                        if is_conflict {
                            return;
                        }
                    }
                }
            }
        }
    }
}

impl Theory for AtMostOne {
    fn push(&mut self) {
        self.starts.push(self.asserted.len());
    }

    fn pop(&mut self, levels: usize) {
        self.asserted.truncate(self.starts[self.starts.len() - levels]);
        self.starts.truncate(self.starts.len() - levels);
    }

    fn assert(&mut self, lit: Lit) {
        self.asserted.push(lit);
    }

    fn propagate(&mut self, context: &mut Context) {
        if self.rng.f64() < self.eagerness {
            self.enforce(context);
        }
    }

    fn explain(&mut self, lit: Lit, causes: &mut Vec<Lit>) -> u32 {
        self.explanations += 1;
        causes.push(self.causes[lit.index()]);
        self.tag(lit, !causes[0])
    }

    fn final_check(&mut self, context: &mut Context) {
        self.enforce(context);
    }
}

#[test]
fn a_theory_agrees_with_its_encoding() {
    let (mut models, mut others, mut explanations) = (0, 0, 0);
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let (mut clauses, mut groups) = pigeons(rng.usize(3..6), rng.usize(4..6));
        let vars = clauses.len() * groups.len();
        clauses.extend((0..rng.usize(..60)).map(|_| random_lits(3, vars, rng)));
        groups.iter_mut().for_each(|group| rng.shuffle(group));
        let solver = if seed % 4 == 0 { Solver::default() } else { Solver::with_proof_log() };
        let mut solver = loaded(solver, &clauses);
        let theory =
            &mut AtMostOne::new(clauses, groups, [0.0, 0.3, 1.0][seed as usize % 3], rng.fork());
        for count in [3, 0, 2] {
            let (assumptions, mut answer) = (random_lits(count, vars, rng), Answer::Paused);
            while answer == Answer::Paused {
                hasten_a_chore(&mut solver, rng);
                answer = solver.solve_with(theory, &assumptions, conflicts(2));
            }
            check_answer(&solver, answer, &theory.clauses, &assumptions);
            if answer == Answer::Sat {
                models += 1;
            } else {
                others += 1;
                assert!(!has_model(&theory.clauses, solver.core()), "seed {seed}");
            }
        }
        explanations += theory.explanations;
    }
    assert!(models > 1000 && others > 1000 && explanations > 1000);
}

/// Wants a chain of new variables, each implied by the last, and then denies the end of it.
struct Chain(Vec<Vec<Lit>>);

impl Theory for Chain {
    fn push(&mut self) {}
    fn pop(&mut self, _: usize) {}
    fn assert(&mut self, _: Lit) {}
    fn propagate(&mut self, _: &mut Context) {}

    fn explain(&mut self, lit: Lit, _: &mut Vec<Lit>) -> u32 {
        self.0.push(vec![lit]);
        self.0.len() as u32 - 1
    }

    fn final_check(&mut self, context: &mut Context) {
        context.charge(1000);
        let last = lit(context.solver().vars() - 1);
        if context.solver().vars() < 10 {
            let clause = vec![!last, Lit::new(context.new_var(false), true)];
            context.add_clause(&clause, self.0.len() as u32);
            self.0.push(clause);
        } else {
            context.imply(!last);
        }
    }
}

#[test]
fn a_final_check_may_add_variables_and_work() {
    let (mut solver, mut theory) = (Solver::with_proof_log(), Chain(Vec::new()));
    let budget = Budget { work: 2500, ..Budget::UNLIMITED };
    assert_eq!(solver.solve_with(&mut theory, &[lit(0)], budget), Answer::Paused);
    assert_eq!(solver.vars(), 4);
    let answer = solver.solve_with(&mut theory, &[lit(0)], Budget::UNLIMITED);
    assert_eq!((answer, solver.core()), (Answer::Unsat, &[lit(0)][..]));
    check_answer(&solver, answer, &theory.0, &[lit(0)]);
}
