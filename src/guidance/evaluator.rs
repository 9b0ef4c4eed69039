//! The thread that runs the network beside the search.
//!
//! It walks from the root towards the best leaf on a tableau of its own, scores the first node that
//! lacks a policy, and posts the logits back. The search writes them into the tree when it next
//! looks, and never waits. If the thread dies, the search simply goes on unguided.

use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use crossbeam::channel::{self, Receiver, Sender};

use super::encode::encode;
use super::graph::Graph;
use super::network::{GpuError, Network, Weights};
use crate::search::{BestFirst, Policy, Query};
use crate::stack::STACK_BYTES;
use crate::tableau::{ClauseId, Matrix, Tableau};

/// Where the policy network runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guidance {
    /// On a GPU if there is one, and otherwise on the CPU.
    #[default]
    Auto,
    /// On a GPU, or fail.
    Cuda,
    /// On the CPU.
    Cpu,
    /// Nowhere: search unguided.
    Off,
}

struct Request {
    matrix: Arc<Matrix>,
    starts: Arc<[ClauseId]>,
    query: Query,
    reply_to: Sender<Policy>,
}

/// Serves all the searches of a run. Its thread finishes once it and its guides are dropped.
pub struct Evaluator {
    guidance: Guidance,
    weights: Option<Arc<Weights>>,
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
    /// Where the answer to its query will come, while it has one.
    reply: Option<Receiver<Policy>>,
}

impl Evaluator {
    /// Returns at once. Without `weights`, the compiled-in ones are used. Unless a GPU is demanded,
    /// nothing happens before the first guide is asked for.
    pub fn new(guidance: Guidance, weights: Option<Arc<Weights>>) -> Option<Self> {
        let evaluator = Self { guidance, weights, requests: OnceLock::new(), news: Arc::default() };
        if guidance == Guidance::Cuda {
            evaluator.requests();
        }
        (guidance != Guidance::Off).then_some(evaluator)
    }

    pub fn guide(&self, matrix: &Arc<Matrix>) -> Guide {
        Guide { matrix: matrix.clone(), requests: self.requests().clone(), reply: None }
    }

    fn requests(&self) -> &Sender<Request> {
        self.requests.get_or_init(|| {
            let (requests, inbox) = channel::unbounded();
            let (guidance, weights) = (self.guidance, self.weights.clone());
            let reporter = Reporter(self.news.clone());
            spawn(STACK_BYTES, move || {
                let weights = weights.unwrap_or_else(|| Arc::new(Weights::built_in()));
                let (news, backends) = (&reporter.0, Backends::start(guidance, weights));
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
    /// Hands the search a finished policy, if there is one, and the thread its next node.
    pub fn exchange(&mut self, search: &mut BestFirst) {
        if let Some(reply) = &self.reply {
            let Ok(policy) = reply.try_recv() else { return };
            search.annotate(policy);
        }
        self.reply = search.query().map(|query| {
            let (reply_to, reply) = channel::bounded(1);
            let (matrix, starts) = (self.matrix.clone(), search.starts().clone());
            _ = self.requests.send(Request { matrix, starts, query, reply_to });
            reply
        });
    }
}

fn spawn(stack_bytes: usize, work: impl FnOnce() + Send + 'static) {
    let builder = thread::Builder::new().name("evaluator".into()).stack_size(stack_bytes);
    let spawned = builder.spawn(|| {
        // On a busy machine the search matters more. Only Linux has a priority for each thread.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::setpriority_process(None, 19);
        work();
    });
    if let Err(error) = spawned {
        log::warn!("searching unguided, since a thread would not start: {error}");
    }
}

/// The GPU whenever it works, and the CPU before and after.
struct Backends {
    cpu: Network,
    gpu: Option<Network>,
    arriving: Receiver<Network>,
}

impl Backends {
    const DRIVER_STACK_BYTES: usize = 8 << 20;

    fn start(guidance: Guidance, weights: Arc<Weights>) -> Result<Self, GpuError> {
        let gpu = (guidance == Guidance::Cuda).then(|| Network::cuda(&weights)).transpose()?;
        let cpu = Network::cpu(&weights);
        let (deliver, arriving) = channel::bounded(1);
        if guidance == Guidance::Auto {
            // A driver can take longer to start than most proofs take to find.
            spawn(Self::DRIVER_STACK_BYTES, move || match Network::cuda(&weights) {
                Ok(network) => _ = deliver.send(network),
                Err(error) => log::info!("{error}"),
            });
        }
        Ok(Self { cpu, gpu, arriving })
    }

    fn logits(&mut self, graph: &Graph) -> Vec<f32> {
        if let Some(mut gpu) = self.gpu.take().or_else(|| self.arriving.try_recv().ok()) {
            match gpu.logits(graph).map(<[f32]>::to_vec) {
                Ok(logits) => {
                    self.gpu = Some(gpu);
                    return logits;
                }
                Err(error) => log::warn!("going on with the CPU: {error}"),
            }
        }
        self.cpu.logits(graph).expect("only a GPU can fail").to_vec()
    }

    fn name(&self) -> &'static str {
        self.gpu.as_ref().unwrap_or(&self.cpu).name()
    }
}

fn serve(mut backends: Backends, inbox: Receiver<Request>, news: &News) {
    let (mut requests, mut choices) = (inbox.into_iter().peekable(), Vec::new());
    while let Some(matrix) = requests.peek().map(|request| request.matrix.clone()) {
        let mut tableau = Tableau::new(&matrix, Arc::default());
        let empty = tableau.mark();
        while let Some(Request { starts, query, reply_to, .. }) =
            requests.next_if(|request| Arc::ptr_eq(&request.matrix, &matrix))
        {
            tableau.undo_to(empty);
            tableau.set_starts(starts);
            query.actions.iter().for_each(|&action| tableau.apply(action));
            tableau.legal_actions(&mut choices);
            let logits = encode(&tableau, &choices).map_or(Vec::new(), |it| backends.logits(&it));
            if let Ok(mut backend) = news.backend.lock() {
                *backend = Some(backends.name());
            }
            _ = reply_to.send(Policy { query, logits });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{End, Share};
    use crate::tableau::Refinement;
    use crate::testing::{Generator, seeds, verbatim_clauses};

    fn compile(text: &str) -> Arc<Matrix> {
        Arc::new(Matrix::new(&verbatim_clauses(text), Refinement::Lasting))
    }

    fn search<'a>(matrix: &'a Matrix, starts: &Arc<[ClauseId]>) -> BestFirst<'a> {
        BestFirst::new(Tableau::new(matrix, starts.clone()), 1.0, usize::MAX, Share::WHOLE)
    }

    /// Nodes are pruned and reused, and searches replaced, while policies are on their way.
    #[test]
    fn a_finite_search_visits_the_same_nodes_whatever_the_policy() {
        let (evaluator, mut evaluations) = (Evaluator::new(Guidance::Cpu, None).unwrap(), 0);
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
                    if let Some(reply) =
                        guide.reply.as_ref().filter(|_| generator.rng.usize(..8) == 0)
                    {
                        let mut arrival = channel::Select::new();
                        arrival.recv(reply);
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
            Evaluator::new(Guidance::Cpu, None).unwrap().guide(&compile("% No clauses."));
        let mut search = search(&matrix, &starts);
        search.advance(1).unwrap();
        guide.exchange(&mut search);
        assert!(guide.reply.as_ref().unwrap().recv().is_err());
        guide.exchange(&mut search);
        assert!(matches!(search.advance(10), Err(End::Closed(_))));
    }
}
