//! One strategy at work on one problem. It can be paused between any two steps.

use std::sync::Arc;

use fastrand::Rng;

use super::schedule::Entrant;
use super::strategy::Engine;
use super::workbench::{Material, Workbench};
use crate::guidance::{Evaluator, Guide};
use crate::prepare::Lemmas;
use crate::search::{Backtracker, BestFirst, Counters, Cuts, DepthFirst, End, Ground};
use crate::tableau::{ClauseId, Tableau};

pub struct Attempt<'a> {
    pub material: &'a Material,
    pub starts: Arc<[ClauseId]>,
    /// For when the search from `starts` has run out.
    other_starts: Option<Arc<[ClauseId]>>,
    workbench: &'a Workbench<'a>,
    entrant: Entrant,
    max_bytes: usize,
    rng: Rng,
    search: Search<'a>,
    /// Those of the searches before this one.
    earlier: Counters,
    has_discarded: bool,
}

enum Search<'a> {
    /// The search has yet to begin, and lemmas are being made for it.
    Pending(Option<Box<Lemmas<'a>>>),
    BestFirst(BestFirst<'a>, Option<Guide>),
    DepthFirst(DepthFirst<'a>),
    Ground(Box<Ground<'a>>),
}

impl<'a> Attempt<'a> {
    pub fn new(workbench: &'a Workbench, entrant: Entrant, max_bytes: usize) -> Self {
        let material = workbench.material(&entrant.strategy);
        let mut attempt = Self {
            material,
            starts: Arc::default(),
            other_starts: None,
            workbench,
            entrant,
            max_bytes,
            rng: Rng::with_seed(entrant.strategy.seed ^ workbench.seed.reverse_bits()),
            search: Search::Pending(None),
            earlier: Counters::default(),
            has_discarded: false,
        };
        match entrant.strategy.lemmas {
            0 => attempt.begin(),
            _ => attempt.search = Search::Pending(Some(Box::new(Lemmas::new(&material.prepared)))),
        }
        attempt
    }

    fn begin(&mut self) {
        let [starts, others] = self.material.start_sets(self.entrant.strategy.starts);
        (self.starts, self.other_starts) = (starts, Some(others).filter(|it| !it.is_empty()));
        self.begin_again();
    }

    /// Makes one lemma, or else begins the search with those that it has.
    fn prepare(&mut self) {
        let (Search::Pending(slot), strategy) = (&mut self.search, &self.entrant.strategy) else {
            return;
        };
        let wants_more = |it: &Lemmas| {
            it.work() / 1_000_000 < strategy.lemmas && it.bytes() < self.max_bytes / 2
        };
        self.earlier.steps += 1;
        if let Some(lemmas) = slot.take_if(|lemmas| !(wants_more(lemmas) && lemmas.step())) {
            self.earlier.work += lemmas.work();
            self.material = self.workbench.material_with(strategy, *lemmas);
            self.begin();
        }
    }

    /// Takes up to `budget` steps.
    pub fn advance(&mut self, budget: u64) -> Result<(), End> {
        let result = match &mut self.search {
            Search::Pending(_) => {
                self.prepare();
                Ok(())
            }
            Search::BestFirst(search, _) => search.advance(budget),
            Search::DepthFirst(search) => search.advance(budget),
            Search::Ground(search) => search.advance(budget),
        };
        match (result, &mut self.search) {
            (Err(End::Exhausted), _) => {
                self.starts = self.other_starts.take().ok_or(End::Exhausted)?;
                self.begin_again();
            }
            (Err(End::OutOfMemory), Search::BestFirst(search, _))
                if self.entrant.strategy.limited =>
            {
                self.has_discarded = true;
                search.discard_worst().then_some(()).ok_or(End::OutOfMemory)?;
            }
            (Err(End::OutOfMemory), Search::Ground(_)) => self.begin_again(),
            (result, _) => result?,
        }
        Ok(())
    }

    fn begin_again(&mut self) {
        self.earlier = Counters { bytes: 0, ..self.counters() };
        self.search =
            Search::new(self.material, &self.starts, self.entrant, self.max_bytes, &mut self.rng);
    }

    /// As many steps as are worth taking between two looks at the clock.
    pub fn stride(&self) -> u64 {
        match self.search {
            Search::Pending(_) => 1,
            Search::BestFirst(..) => 16,
            Search::DepthFirst(_) => 256,
            Search::Ground(_) => 64,
        }
    }

    /// Trades a node for a policy with the evaluator, which only a best-first search asks for.
    pub fn consult(&mut self, evaluator: &Evaluator) {
        if let Search::BestFirst(search, guide) = &mut self.search {
            guide.get_or_insert_with(|| evaluator.guide(&self.material.matrix)).exchange(search);
        }
    }

    pub fn counters(&self) -> Counters {
        let mut counters = match &self.search {
            Search::Pending(lemmas) => {
                Counters { work: lemmas.as_ref().map_or(0, |it| it.work()), ..Counters::default() }
            }
            Search::BestFirst(search, _) => search.counters(),
            Search::DepthFirst(search) => search.counters(),
            Search::Ground(search) => search.counters(),
        };
        counters += self.earlier;
        counters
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
        match self.search {
            Search::BestFirst(search, _) => Box::new(search.into_garbage()),
            Search::Pending(_) | Search::DepthFirst(_) => Box::new(()),
            Search::Ground(search) => Box::new(search.into_garbage()),
        }
    }
}

impl<'a> Search<'a> {
    fn new(
        material: &'a Material,
        starts: &Arc<[ClauseId]>,
        entrant: Entrant,
        max_bytes: usize,
        rng: &mut Rng,
    ) -> Self {
        let Entrant { strategy, share } = entrant;
        let tableau = Tableau::new(&material.matrix, starts.clone());
        let order = strategy.shuffle.then(|| rng.fork());
        let backtracker = |tableau| Backtracker::new(tableau, strategy.cuts, order);
        match strategy.engine {
            Engine::BestFirst => {
                // Discarding takes some room of its own.
                let max_bytes = if strategy.limited { max_bytes / 4 * 3 } else { max_bytes };
                Self::BestFirst(BestFirst::new(tableau, strategy.lambda, max_bytes, share), None)
            }
            Engine::DepthFirst => Self::DepthFirst(DepthFirst::new(backtracker(tableau))),
            Engine::Ground => Self::Ground(Box::new(Ground::new(
                backtracker(tableau),
                &material.prepared.clause_set,
                &material.prepared.remoteness,
                strategy.matching,
                rng.fork(),
                max_bytes,
            ))),
        }
    }
}
