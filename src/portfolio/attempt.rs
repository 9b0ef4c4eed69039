//! One strategy at work on one problem. It can be paused between any two steps.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::agenda::Standing;
use super::engine::Search;
use super::predictor;
use super::schedule::Entrant;
use super::strategy::Engine;
use super::trace::{self, Ending, Trace, Tracer, Traits, WORK_A_REPORT};
use super::workbench::{Material, Workbench};
use crate::guidance::Evaluator;
use crate::prepare::Lemmas;
use crate::search::{Counters, Cuts, End, Readings};
use crate::tableau::ClauseId;

/// A ground search that fills its memory sooner than this is not worth starting again.
const LEAST_WORK_TO_RESTART: u64 = 10_000;
/// On a large problem, a shorter turn would cost less than preparing for it did.
const LEAST_WORK_A_TERM: u64 = 16;

pub struct Attempt<'a> {
    pub material: &'a Material,
    workbench: &'a Workbench<'a>,
    entrant: Entrant,
    max_bytes: usize,
    rng: Rng,
    stage: Stage<'a>,
    /// A stack: the present search starts from the top set, which is popped when it runs out.
    start_sets: Vec<Arc<[ClauseId]>>,
    /// Those of the stages before this one.
    earlier: Counters,
    has_discarded: bool,
    tracer: Tracer,
    traits: OnceCell<Traits>,
}

enum Stage<'a> {
    Lemmas(Box<Lemmas<'a>>),
    Search(Box<Search<'a>>),
    /// While the next search is set up, which may need the room of the last.
    Between,
}

impl<'a> Attempt<'a> {
    pub fn new(workbench: &'a Workbench, entrant: Entrant, max_bytes: usize) -> Self {
        let began = Instant::now();
        let (material, strategy) = (workbench.material(&entrant.strategy), entrant.strategy);
        let (start_sets, mut rng) = (material.start_sets(), Rng::with_seed(workbench.setting.seed));
        let stage = if strategy.lemmas > 0 {
            Stage::Lemmas(Box::new(Lemmas::new(&material.prepared)))
        } else {
            let starts = &start_sets[start_sets.len() - 1];
            Stage::Search(Box::new(Search::new(
                workbench, material, starts, entrant, max_bytes, &mut rng,
            )))
        };
        Self {
            material,
            workbench,
            entrant,
            max_bytes,
            rng,
            stage,
            start_sets,
            earlier: Counters::default(),
            has_discarded: false,
            tracer: Tracer::new(workbench.setting.saves_traces, began.elapsed()),
            traits: OnceCell::new(),
        }
    }

    pub fn starts(&self) -> &Arc<[ClauseId]> {
        self.start_sets.last().expect("the last set stays")
    }

    /// Takes at least one step, and at most `budget`.
    pub fn advance(&mut self, budget: u64) -> Result<(), End> {
        let strategy = &self.entrant.strategy;
        let search = match &mut self.stage {
            Stage::Search(search) => &mut **search,
            Stage::Between => unreachable!("no call ends between two stages"),
            Stage::Lemmas(lemmas) => {
                self.earlier.steps += 1;
                let wants_more = strategy.wants_lemmas_after(lemmas.work())
                    && lemmas.bytes() + lemmas.derivation_bytes() < self.max_bytes / 2;
                if !(wants_more && lemmas.step()) {
                    self.material = self.workbench.material_with(strategy, lemmas);
                    self.start_sets = self.material.start_sets();
                    self.begin_again();
                }
                return Ok(());
            }
        };
        match (search.advance(budget), search) {
            (Err(End::Exhausted), _) if self.start_sets.len() > 1 => {
                self.start_sets.pop();
                self.begin_again();
            }
            (Err(End::OutOfMemory), Search::BestFirst(search, _)) if strategy.limited => {
                self.has_discarded = true;
                search.discard_worst().then_some(()).ok_or(End::OutOfMemory)?;
            }
            (Err(End::OutOfMemory), Search::Ground(search))
                if search.counters().work > LEAST_WORK_TO_RESTART =>
            {
                self.begin_again();
            }
            (result, _) => result?,
        }
        Ok(())
    }

    fn begin_again(&mut self) {
        self.earlier = Counters { bytes: 0, ..self.counters() };
        self.stage = Stage::Between;
        let starts = self.starts().clone();
        let search = Search::new(
            self.workbench,
            self.material,
            &starts,
            self.entrant,
            self.max_bytes,
            &mut self.rng,
        );
        self.stage = Stage::Search(Box::new(search));
    }

    pub fn consult(&mut self, evaluator: &Evaluator) {
        if let Stage::Search(search) = &mut self.stage {
            search.consult(evaluator, self.material);
        }
    }

    pub fn counters(&self) -> Counters {
        let mut counters = match &self.stage {
            Stage::Lemmas(lemmas) => {
                Counters { work: lemmas.work(), bytes: lemmas.bytes(), ..Counters::default() }
            }
            Stage::Search(search) => search.counters(),
            Stage::Between => Counters::default(),
        };
        counters += self.earlier;
        counters
    }

    fn readings(&self) -> Readings {
        match &self.stage {
            Stage::Lemmas(lemmas) => {
                let (kept, (queued, horizon)) = (lemmas.kept(), lemmas.queue());
                Readings { kept, queued, horizon, new_clauses: kept as u64, ..Readings::default() }
            }
            Stage::Search(search) => search.readings(),
            Stage::Between => Readings::default(),
        }
    }

    /// Counts the time of the latest steps, and makes the reports that have fallen due.
    pub fn report(&mut self, time: Duration) {
        self.tracer.count_search_time(time);
        let counters = self.counters();
        if self.tracer.is_due(counters.work) {
            self.tracer.report(&counters, &self.readings());
        }
    }

    pub fn time(&self) -> Duration {
        self.tracer.time()
    }

    /// No turn ends sooner.
    pub fn least_work(&self) -> u64 {
        LEAST_WORK_A_TERM * self.material.matrix.size() as u64
    }

    pub fn standing(&self, predicts: bool) -> Standing {
        let reports = self.tracer.reports().max(1);
        Standing {
            reports,
            score: predicts.then(|| predictor::score(&self.tracer.view(), self.traits(), reports)),
            preparation: self.least_work() / WORK_A_REPORT,
        }
    }

    /// None unless traces are saved.
    pub fn trace(&self, ending: Ending) -> Option<Trace> {
        let (strategy, work) = (&self.entrant.strategy, self.counters().work);
        let trace = || self.tracer.trace(strategy, self.traits(), work, ending);
        self.workbench.setting.saves_traces.then(trace)
    }

    fn traits(&self) -> &Traits {
        let strategy = &self.entrant.strategy;
        self.traits.get_or_init(|| trace::traits(strategy, self.workbench.material(strategy)))
    }

    /// Whether running out shows that its share of the search space holds no proof.
    pub fn is_complete(&self) -> bool {
        let strategy = &self.entrant.strategy;
        // With rewriting, regularity and tautology deletion are not known to be complete.
        self.material.prepared.is_whole
            && !self.material.matrix.can_rewrite()
            && !self.has_discarded
            && strategy.cuts == Cuts::default()
            && strategy.engine != Engine::Ground
    }

    /// What takes long to free.
    pub fn into_garbage(self) -> Box<dyn Send> {
        match self.stage {
            Stage::Lemmas(lemmas) => Box::new(lemmas.into_garbage()),
            Stage::Search(search) => search.into_garbage(),
            Stage::Between => Box::new(()),
        }
    }
}
