//! One search's line to the evaluator.
//!
//! The evaluator follows the way from the root to the best leaf on a tableau of its own, scores the
//! first nodes that lack a policy, and posts the logits back. The search writes them into the tree
//! when it next looks, and never waits.

use std::sync::{Arc, Mutex};

use crossbeam::channel::{self, Receiver, Sender};

use super::state_graph::encode_tableau;
use crate::engine::tableau::best_first::{BestFirst, Policy, Query};
use crate::engine::tableau::calculus::Tableau;
use crate::neural::{Evaluator, Graph, Reply};

/// With a second query waiting, the evaluator is never idle.
const QUERIES_IN_FLIGHT: usize = 2;

pub struct Guide {
    /// Only the evaluator's thread touches it.
    tableau: Arc<Mutex<Option<Tableau>>>,
    reply_to: Sender<Policy>,
    replies: Receiver<Policy>,
    in_flight: usize,
}

impl Default for Guide {
    fn default() -> Self {
        let (reply_to, replies) = channel::bounded(QUERIES_IN_FLIGHT);
        Self { tableau: Arc::default(), reply_to, replies, in_flight: 0 }
    }
}

impl Guide {
    /// Hands the search a finished policy, if there is one, and the evaluator its next nodes.
    pub fn exchange(&mut self, search: &mut BestFirst, evaluator: &Evaluator) {
        if let Ok(policy) = self.replies.try_recv() {
            self.in_flight -= 1;
            search.annotate(policy);
        }
        if self.in_flight < QUERIES_IN_FLIGHT
            && let Some(query) = search.query()
        {
            let (matrix, starts) =
                (search.tableau().matrix().clone(), search.tableau().starts().clone());
            let (tableau, reply_to) = (self.tableau.clone(), self.reply_to.clone());
            evaluator.submit(move || {
                let mut tableau = tableau.lock().expect("a panic ends the evaluator");
                let tableau = tableau.get_or_insert_with(|| Tableau::new(&matrix, starts));
                job(query, tableau, reply_to)
            });
            self.in_flight += 1;
        }
    }
}

/// The nodes of a query as one graph. One that is too large to evaluate gets no logits.
fn job(query: Query, tableau: &mut Tableau, reply_to: Sender<Policy>) -> (Graph, Reply) {
    let (mut graph, mut widths, mut choices) = (Graph::default(), Vec::new(), Vec::new());
    let (empty, mut applied) = (tableau.mark(), 0);
    for &depth in &query.depths {
        query.actions[applied..depth].iter().for_each(|&action| tableau.apply(action));
        applied = depth;
        tableau.legal_actions(&mut choices);
        let part = encode_tableau(tableau, &choices).unwrap_or_default();
        widths.push(part.actions.len());
        graph.append(&part);
    }
    tableau.undo_to(empty);
    let reply = move |mut logits: &[f32]| {
        let mut take = |width| logits.split_off(..width).expect("there is one for each action");
        let logits = widths.into_iter().map(|width| take(width).to_vec()).collect();
        _ = reply_to.send(Policy { query, logits });
    };
    (graph, Box::new(reply))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Share;
    use crate::engine::tableau::End;
    use crate::engine::tableau::calculus::{ClauseId, Matrix};
    use crate::neural::{Guidance, Networks};
    use crate::testing::{Generator, seeds, verbatim_clauses};

    fn compile(text: &str) -> Arc<Matrix> {
        Arc::new(Matrix::new(&verbatim_clauses(text)))
    }

    fn evaluator() -> Evaluator {
        Evaluator::new(Guidance::Cpu, Networks::default(), usize::MAX)
    }

    fn search(matrix: &Arc<Matrix>, starts: &Arc<[ClauseId]>) -> BestFirst {
        BestFirst::new(Tableau::new(matrix, starts.clone()), 1.0, usize::MAX, Share::WHOLE)
    }

    /// Nodes are pruned and reused, and searches replaced, while policies are on their way.
    #[test]
    fn a_finite_search_visits_the_same_nodes_whatever_the_policy() {
        let (evaluator, mut evaluations) = (evaluator(), 0);
        for seed in seeds(60) {
            let mut generator = Generator::new(seed);
            let matrix = compile(&generator.satisfiable_problem());
            for starts in [[0, 1], [2, 3], [1, 2]].map(|ids| Arc::from(ids.map(ClauseId))) {
                let (mut alone, mut guided) = (search(&matrix, &starts), search(&matrix, &starts));
                if alone.advance(2_000).is_ok() {
                    continue;
                }
                let mut guide = Guide::default();
                while guided.advance(generator.rng.u64(1..4)).is_ok() {
                    guide.exchange(&mut guided, &evaluator);
                    if guide.in_flight > 0 && generator.rng.usize(..8) == 0 {
                        let mut arrival = channel::Select::new();
                        arrival.recv(&guide.replies);
                        arrival.ready();
                    }
                }
                assert_eq!(
                    guided.counters().expansions,
                    alone.counters().expansions,
                    "seed {seed}"
                );
                evaluations += guided.counters().evaluations;
            }
        }
        assert!(evaluations > 20, "only {evaluations} policies arrived");
    }

    #[test]
    fn the_search_outlives_a_panic_in_the_evaluator() {
        let matrix = compile("cnf(a,axiom,p). cnf(b,axiom,q). cnf(c,axiom,~q).");
        let starts = Arc::from([0, 1].map(ClauseId));
        // This evaluator lacks the clauses that it will be asked about.
        let (evaluator, mut guide) = (evaluator(), Guide::default());
        *guide.tableau.lock().unwrap() =
            Some(Tableau::new(&compile("% None."), Arc::clone(&starts)));
        let mut search = search(&matrix, &starts);
        search.advance(1).unwrap();
        guide.exchange(&mut search, &evaluator);
        drop(std::mem::replace(&mut guide.reply_to, channel::bounded(1).0));
        assert!(guide.replies.recv().is_err());
        guide.exchange(&mut search, &evaluator);
        assert!(matches!(search.advance(10), Err(End::Closed(_))));
    }
}
