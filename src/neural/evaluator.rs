//! Runs the networks for all the searches of a run: one pass in line, or job after job on a thread
//! of its own.
//!
//! A job encodes its graph on that thread and gets the logits there, so a search never waits. If
//! the thread dies, the searches simply go on without it.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, Sender};

use super::backend::{Backends, Guidance};
use super::background;
use super::graph::Graph;
use super::network::{GpuError, Network, Pass};
use super::networks::{Networks, Task};
use super::ranker::{Embeddings, Survey};

/// Most problems are over sooner, and should pay for neither the thread nor CUDA.
const DELAY: Duration = Duration::from_millis(10);
/// A job may recurse as deeply as a search does.
const STACK_BYTES: usize = 64 << 20;

/// Takes one logit for each of a graph's actions.
pub type Reply = Box<dyn FnOnce(&[f32])>;
type Job = Box<dyn FnOnce() -> (Graph, Reply) + Send>;

/// Its thread finishes once it is dropped.
pub struct Evaluator {
    guidance: Guidance,
    networks: Networks,
    max_pass_bytes: usize,
    created: Instant,
    /// Set when the thread starts.
    jobs: OnceLock<Sender<Job>>,
    news: Arc<News>,
}

/// What the thread has to tell.
#[derive(Default)]
struct News {
    start: OnceLock<Result<(), String>>,
    backend: Mutex<Option<&'static str>>,
}

impl Evaluator {
    /// Returns at once. Unless a GPU is demanded, nothing happens before the first job.
    pub fn new(guidance: Guidance, networks: Networks, max_pass_bytes: usize) -> Self {
        let (created, jobs, news) = (Instant::now(), OnceLock::new(), Arc::default());
        let evaluator = Self { guidance, networks, max_pass_bytes, created, jobs, news };
        if guidance == Guidance::Cuda {
            evaluator.jobs();
        }
        evaluator
    }

    /// On this thread, since most passes are over before a GPU would have started. `None` if the
    /// graph is too large, or `halt` comes to hold.
    pub fn logits(
        &self,
        task: Task,
        encode: impl FnOnce() -> Graph,
        halt: &dyn Fn() -> bool,
    ) -> Option<Vec<f32>> {
        Some(self.pass(task, &(!halt()).then(encode)?, halt)?.logits)
    }

    /// Likewise, for a task that has a ranker.
    pub fn embed(
        &self,
        task: Task,
        survey: &Survey,
        halt: &dyn Fn() -> bool,
    ) -> Option<Embeddings> {
        let pass = self.pass(task, &survey.graph, halt)?;
        Some(Embeddings::new(self.networks.ranker(task).clone(), survey, &pass))
    }

    fn pass(&self, task: Task, graph: &Graph, halt: &dyn Fn() -> bool) -> Option<Pass> {
        let weights = self.networks.weights(task);
        let fits = graph.kinds.len() * weights.bytes_a_node() <= self.max_pass_bytes;
        fits.then(|| Network::one_pass(weights, graph, halt))?
    }

    /// Whether the run has lasted long enough for jobs to be worth their cost.
    pub fn wants_jobs(&self) -> bool {
        self.created.elapsed() >= DELAY
    }

    /// Has the policy network evaluate a job's graph in the background.
    pub fn submit(&self, job: impl FnOnce() -> (Graph, Reply) + Send + 'static) {
        _ = self.jobs().send(Box::new(job));
    }

    fn jobs(&self) -> &Sender<Job> {
        self.jobs.get_or_init(|| {
            let (jobs, inbox) = channel::unbounded();
            let (guidance, networks) = (self.guidance, self.networks.clone());
            let reporter = Reporter(self.news.clone());
            background::spawn(STACK_BYTES, move || {
                let (news, backends) =
                    (&reporter.0, Backends::new(guidance, networks.weights(Task::Policy)));
                _ = news.start.set(backends.as_ref().map(drop).map_err(GpuError::to_string));
                if let Ok(backends) = backends {
                    serve(backends, &inbox, news);
                }
            });
            jobs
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

/// The next job is encoded while a GPU evaluates this one.
fn serve(mut backends: Backends, inbox: &Receiver<Job>, news: &News) {
    let mut next = None;
    while let Some((graph, reply)) = next.take().or_else(|| inbox.recv().ok().map(|job| job())) {
        let logits = backends.logits(&graph, || next = inbox.try_recv().ok().map(|job| job()));
        if let Ok(mut backend) = news.backend.lock() {
            *backend = Some(backends.name());
        }
        reply(&logits);
    }
}
