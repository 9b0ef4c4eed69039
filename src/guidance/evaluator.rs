//! The thread that runs the network beside the search.
//!
//! It walks from the root towards the best leaf on a tableau of its own, scores the first node that
//! lacks a policy, and posts the logits back. The search writes them into the tree when it next
//! looks, and never waits. If the thread dies, the search simply goes on unguided.

use std::sync::Arc;
use std::thread;

use crossbeam::channel::{self, Receiver, Sender};

use super::encode::encode;
use super::graph::Graph;
use super::network::{GpuError, Network, Weights};
use crate::search::{BestFirst, Policy, Question};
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
    starts: Arc<[ClauseId]>,
    question: Question,
}

struct Reply {
    starts: Arc<[ClauseId]>,
    policy: Policy,
    backend: &'static str,
}

/// The search's end of the evaluator. Dropping it lets the thread finish.
pub struct Evaluator {
    requests: Sender<Request>,
    replies: Receiver<Reply>,
    /// With [`Guidance::Cuda`], yields the error if the GPU fails to start, and then disconnects.
    gpu_failure: Receiver<GpuError>,
    busy: bool,
    backend: Option<&'static str>,
}

impl Evaluator {
    /// Returns at once. Without `weights`, the compiled-in ones are used.
    pub fn start(matrix: Arc<Matrix>, guidance: Guidance, weights: Option<Arc<Weights>>) -> Self {
        let (requests, inbox) = channel::unbounded();
        let (outbox, replies) = channel::unbounded();
        let (report_failure, gpu_failure) = channel::bounded(1);
        spawn(STACK_BYTES, move || {
            let weights = weights.unwrap_or_else(|| Arc::new(Weights::built_in()));
            match Backends::start(guidance, weights) {
                Ok(backends) => {
                    drop(report_failure);
                    serve(&matrix, backends, &inbox, &outbox);
                }
                Err(error) => _ = report_failure.send(error),
            }
        });
        Self { requests, replies, gpu_failure, busy: false, backend: None }
    }

    /// Hands the search a finished policy, if there is one, and the thread its next node.
    pub fn exchange(&mut self, search: &mut BestFirst, starts: &Arc<[ClauseId]>) {
        if let Ok(reply) = self.replies.try_recv() {
            (self.busy, self.backend) = (false, Some(reply.backend));
            // A reply may be late, and meant for a search that has ended.
            if Arc::ptr_eq(&reply.starts, starts) {
                search.annotate(reply.policy);
            }
        }
        if !self.busy
            && let Some(question) = search.question()
        {
            self.busy = true;
            _ = self.requests.send(Request { starts: starts.clone(), question });
        }
    }

    /// The back end that gave the latest policy.
    pub fn backend(&self) -> Option<&'static str> {
        self.backend
    }

    /// Fails if the GPU was demanded and is known not to start.
    pub fn check_gpu(&self) -> Result<(), GpuError> {
        self.gpu_failure.try_recv().map_or(Ok(()), Err)
    }

    /// Like [`Self::check_gpu`], but waits until that is known.
    pub fn await_gpu(&self) -> Result<(), GpuError> {
        self.gpu_failure.recv().map_or(Ok(()), Err)
    }
}

/// The command line lets a panic pass on a thread of this name.
pub const THREAD_NAME: &str = "evaluator";

fn spawn(stack_bytes: usize, work: impl FnOnce() + Send + 'static) {
    let builder = thread::Builder::new().name(THREAD_NAME.into()).stack_size(stack_bytes);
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

fn serve(
    matrix: &Matrix,
    mut backends: Backends,
    inbox: &Receiver<Request>,
    outbox: &Sender<Reply>,
) {
    let mut tableau = Tableau::new(matrix, Arc::default());
    let (empty, mut choices) = (tableau.mark(), Vec::new());
    for Request { starts, question } in inbox {
        tableau.undo_to(empty);
        tableau.set_starts(starts.clone());
        question.actions.iter().for_each(|&action| tableau.apply(action));
        tableau.legal_actions(&mut choices);
        let logits = encode(&tableau, &choices).map_or(Vec::new(), |graph| backends.logits(&graph));
        _ = outbox.send(Reply {
            starts,
            policy: Policy { question, logits },
            backend: backends.name(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::End;
    use crate::testing::{Generator, seeds, verbatim_clauses};

    fn compile(text: &str) -> Arc<Matrix> {
        Arc::new(Matrix::new(&verbatim_clauses(text)))
    }

    fn search<'a>(matrix: &'a Matrix, starts: &Arc<[ClauseId]>) -> BestFirst<'a> {
        BestFirst::new(Tableau::new(matrix, starts.clone()), 1.0, usize::MAX)
    }

    /// Nodes are pruned and reused, and searches replaced, while policies are on their way.
    #[test]
    fn a_finite_search_visits_the_same_nodes_whatever_the_policy() {
        let (weights, mut evaluations) = (Arc::new(Weights::built_in()), 0);
        for seed in seeds(60) {
            let mut generator = Generator::new(seed);
            let matrix = compile(&generator.satisfiable_problem());
            let mut evaluator =
                Evaluator::start(matrix.clone(), Guidance::Cpu, Some(weights.clone()));
            for starts in [[0, 1], [2, 3], [1, 2]].map(|ids| Arc::from(ids.map(ClauseId))) {
                let (mut alone, mut guided) = (search(&matrix, &starts), search(&matrix, &starts));
                if alone.advance(2_000).is_ok() {
                    continue;
                }
                while guided.advance(generator.rng.u64(1..4)).is_ok() {
                    evaluator.exchange(&mut guided, &starts);
                    if evaluator.busy && generator.rng.usize(..8) == 0 {
                        let mut arrival = channel::Select::new();
                        arrival.recv(&evaluator.replies);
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
        let mut evaluator = Evaluator::start(compile(""), Guidance::Cpu, None);
        let mut search = search(&matrix, &starts);
        search.advance(1).unwrap();
        evaluator.exchange(&mut search, &starts);
        assert!(evaluator.replies.recv().is_err());
        evaluator.exchange(&mut search, &starts);
        assert!(matches!(search.advance(10), Err(End::Closed(_))));
    }
}
