//! The thread that runs the network beside the search.
//!
//! It follows the way from the root to the best leaf on a tableau of its own, scores the first nodes
//! that lack a policy, and posts the logits back. The search writes them into the tree when it next
//! looks, and never waits. If the thread dies, the search simply goes on without it.

use std::sync::{Arc, Mutex, OnceLock};

use crossbeam::channel::{self, Receiver, Sender};

use super::backend::{Backends, Guidance};
use super::background;
use super::encode::encode_tableau;
use super::graph::Graph;
use super::model::{Model, Task};
use super::network::GpuError;
use crate::search::{BestFirst, Policy, Query};
use crate::stack::STACK_BYTES;
use crate::tableau::{ClauseId, Matrix, Tableau};

/// With a second query waiting, the thread is never idle.
const QUERIES_IN_FLIGHT: usize = 2;

struct Request {
    matrix: Arc<Matrix>,
    starts: Arc<[ClauseId]>,
    query: Query,
    reply_to: Sender<Policy>,
}

/// Serves all the searches of a run. Its thread finishes once it and its guides are dropped.
pub struct Evaluator {
    guidance: Guidance,
    model: Model,
    /// Set when the thread starts.
    requests: OnceLock<Sender<Request>>,
    news: Arc<News>,
}

/// What the thread has to tell.
#[derive(Default)]
struct News {
    start: OnceLock<Result<(), String>>,
    backend: Mutex<Option<&'static str>>,
}

/// One search's line to the evaluator.
pub struct Guide {
    matrix: Arc<Matrix>,
    requests: Sender<Request>,
    reply_to: Sender<Policy>,
    replies: Receiver<Policy>,
    in_flight: usize,
}

impl Evaluator {
    /// Returns at once. Unless a GPU is demanded, nothing happens before the first guide is asked
    /// for.
    pub fn new(guidance: Guidance, model: Model) -> Self {
        let evaluator = Self { guidance, model, requests: OnceLock::new(), news: Arc::default() };
        if guidance == Guidance::Cuda {
            evaluator.requests();
        }
        evaluator
    }

    pub fn guide(&self, matrix: &Arc<Matrix>) -> Guide {
        let (matrix, requests) = (matrix.clone(), self.requests().clone());
        let (reply_to, replies) = channel::bounded(QUERIES_IN_FLIGHT);
        Guide { matrix, requests, reply_to, replies, in_flight: 0 }
    }

    fn requests(&self) -> &Sender<Request> {
        self.requests.get_or_init(|| {
            let (requests, inbox) = channel::unbounded();
            let (guidance, model) = (self.guidance, self.model.clone());
            let reporter = Reporter(self.news.clone());
            background::spawn(STACK_BYTES, move || {
                let (news, backends) =
                    (&reporter.0, Backends::new(guidance, model.weights(Task::Policy)));
                _ = news.start.set(backends.as_ref().map(drop).map_err(GpuError::to_string));
                if let Ok(backends) = backends {
                    serve(backends, inbox, news);
                }
            });
            requests
        })
    }

    /// The back end that gave the latest policy.
    pub fn backend(&self) -> Option<&'static str> {
        *self.news.backend.lock().ok()?
    }

    /// Whether the GPU was demanded and is known not to start.
    pub fn lacks_demanded_gpu(&self) -> bool {
        self.guidance == Guidance::Cuda && self.news.start.get().is_some_and(Result::is_err)
    }

    /// Waits until a demanded GPU has started, or has failed to.
    pub fn await_gpu(&self) -> Result<(), String> {
        if self.guidance == Guidance::Cuda { self.news.start.wait().clone() } else { Ok(()) }
    }
}

/// Sees that nobody waits for news of a thread that has died or never began.
struct Reporter(Arc<News>);

impl Drop for Reporter {
    fn drop(&mut self) {
        _ = self.0.start.set(Err("the thread that drives the GPU did not start".into()));
    }
}

impl Guide {
    /// Hands the search a finished policy, if there is one, and the thread its next nodes.
    pub fn exchange(&mut self, search: &mut BestFirst) {
        if let Ok(policy) = self.replies.try_recv() {
            self.in_flight -= 1;
            search.annotate(policy);
        }
        if self.in_flight < QUERIES_IN_FLIGHT
            && let Some(query) = search.query()
        {
            let (matrix, starts) = (self.matrix.clone(), search.starts().clone());
            let reply_to = self.reply_to.clone();
            _ = self.requests.send(Request { matrix, starts, query, reply_to });
            self.in_flight += 1;
        }
    }
}

/// The nodes of a request, as one graph.
struct Batch {
    request: Request,
    graph: Graph,
    /// For each node, its number of actions, or 0 if it is too large to evaluate.
    widths: Vec<usize>,
}

impl Batch {
    fn new(request: Request, tableau: &mut Tableau) -> Self {
        let (mut graph, mut widths, mut choices) = (Graph::default(), Vec::new(), Vec::new());
        let (empty, mut applied) = (tableau.mark(), 0);
        tableau.set_starts(request.starts.clone());
        for &depth in &request.query.depths {
            request.query.actions[applied..depth].iter().for_each(|&action| tableau.apply(action));
            applied = depth;
            tableau.legal_actions(&mut choices);
            let part = encode_tableau(tableau, &choices).unwrap_or_default();
            widths.push(part.actions.len());
            graph.append(&part);
        }
        tableau.undo_to(empty);
        Self { request, graph, widths }
    }

    fn reply(self, mut logits: &[f32]) {
        let mut take = |width| logits.split_off(..width).expect("there is one for each action");
        let logits = self.widths.into_iter().map(|width| take(width).to_vec()).collect();
        _ = self.request.reply_to.send(Policy { query: self.request.query, logits });
    }
}

/// Answers requests until nobody can send one. A tableau is kept while they concern the same
/// matrix, and the next batch is encoded while a GPU evaluates this one.
fn serve(mut backends: Backends, inbox: Receiver<Request>, news: &News) {
    let mut waiting = None;
    while let Some(first) = waiting.take().or_else(|| inbox.recv().ok()) {
        let matrix = first.matrix.clone();
        let mut tableau = Tableau::new(&matrix, Arc::default());
        let mut next = Some(Batch::new(first, &mut tableau));
        while let Some(batch) = next.take() {
            let mut accept = |request: Request| match Arc::ptr_eq(&request.matrix, &matrix) {
                true => next = Some(Batch::new(request, &mut tableau)),
                false => waiting = Some(request),
            };
            let mut has_next = false;
            let logits = backends
                .logits(&batch.graph, || has_next = inbox.try_recv().map(&mut accept).is_ok());
            if let Ok(mut backend) = news.backend.lock() {
                *backend = Some(backends.name());
            }
            batch.reply(&logits);
            if !has_next {
                _ = inbox.recv().map(accept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{End, Share};
    use crate::testing::{Generator, seeds, verbatim_clauses};

    fn compile(text: &str) -> Arc<Matrix> {
        Arc::new(Matrix::new(&verbatim_clauses(text)))
    }

    fn search<'a>(matrix: &'a Matrix, starts: &Arc<[ClauseId]>) -> BestFirst<'a> {
        BestFirst::new(Tableau::new(matrix, starts.clone()), 1.0, usize::MAX, Share::WHOLE)
    }

    /// Nodes are pruned and reused, and searches replaced, while policies are on their way.
    #[test]
    fn a_finite_search_visits_the_same_nodes_whatever_the_policy() {
        let (evaluator, mut evaluations) = (Evaluator::new(Guidance::Cpu, Model::default()), 0);
        for seed in seeds(60) {
            let mut generator = Generator::new(seed);
            let matrix = compile(&generator.satisfiable_problem());
            for starts in [[0, 1], [2, 3], [1, 2]].map(|ids| Arc::from(ids.map(ClauseId))) {
                let (mut alone, mut guided) = (search(&matrix, &starts), search(&matrix, &starts));
                if alone.advance(2_000).is_ok() {
                    continue;
                }
                let mut guide = evaluator.guide(&matrix);
                while guided.advance(generator.rng.u64(1..4)).is_ok() {
                    guide.exchange(&mut guided);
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
        let mut guide =
            Evaluator::new(Guidance::Cpu, Model::default()).guide(&compile("% No clauses."));
        let mut search = search(&matrix, &starts);
        search.advance(1).unwrap();
        guide.exchange(&mut search);
        drop(std::mem::replace(&mut guide.reply_to, channel::bounded(1).0));
        assert!(guide.replies.recv().is_err());
        guide.exchange(&mut search);
        assert!(matches!(search.advance(10), Err(End::Closed(_))));
    }
}
