//! A problem's clauses in the forms that its strategies need, each made once and when first asked
//! for.

use std::sync::{Arc, OnceLock};

use super::Strategy;
use crate::clausify::clausify_as;
use crate::guidance::{Allowance, Model};
use crate::logic::{Clause, Problem};
use crate::prepare::{Lemmas, Prepared, Source};
use crate::tableau::{ClauseId, Layout, Matrix, Priors};

pub struct Workbench<'a> {
    problem: &'a Problem,
    pub(super) setting: Setting,
    /// Of strategies that need the same, the first holds it.
    shelves: Vec<Shelf>,
}

/// What all the strategies of a run have in common.
#[derive(Default)]
pub struct Setting {
    pub seed: u64,
    /// None if guidance is off.
    pub model: Option<Model>,
    pub allowance: Allowance,
    pub saves_traces: bool,
}

struct Shelf {
    strategy: Strategy,
    source: OnceLock<Arc<Source>>,
    premise_logits: OnceLock<Option<Vec<f32>>>,
    material: OnceLock<Material>,
    with_lemmas: OnceLock<Material>,
}

/// What one strategy searches.
pub struct Material {
    pub source: Arc<Source>,
    pub prepared: Prepared,
    pub matrix: Arc<Matrix>,
    priors: OnceLock<Option<Priors>>,
}

impl<'a> Workbench<'a> {
    pub fn new(
        problem: &'a Problem,
        strategies: impl Iterator<Item = Strategy>,
        setting: Setting,
    ) -> Self {
        let shelf = |strategy| Shelf {
            strategy,
            source: OnceLock::new(),
            premise_logits: OnceLock::new(),
            material: OnceLock::new(),
            with_lemmas: OnceLock::new(),
        };
        Self { problem, setting, shelves: strategies.map(shelf).collect() }
    }

    pub(super) fn material_slot(&self, strategy: &Strategy) -> &OnceLock<Material> {
        &self.shelf(strategy, |it| (it.form, it.recipe)).material
    }

    pub(super) fn has_material(&self, strategy: &Strategy) -> bool {
        self.material_slot(strategy).get().is_some()
    }

    pub fn material(&self, strategy: &Strategy) -> &Material {
        self.material_slot(strategy).get_or_init(|| {
            let shelf = self.shelf(strategy, |it| it.form);
            let clausify = || Arc::new(Source::new(clausify_as(self.problem, strategy.form)));
            let source = shelf.source.get_or_init(clausify);
            let evaluate = || {
                let Setting { model, allowance, .. } = &self.setting;
                let (clauses, model) = (&source.clausification.clause_set, model.as_ref()?);
                model.premise_logits(clauses, &source.remoteness, allowance)
            };
            let logits = strategy
                .recipe
                .premises
                .and_then(|_| shelf.premise_logits.get_or_init(evaluate).as_deref());
            let prepared = Prepared::new(source, strategy.recipe, logits);
            Material::new(source, prepared)
        })
    }

    pub fn step_logits(&self, material: &Material, layout: &Layout) -> Option<Vec<f32>> {
        let Prepared { clause_set, remoteness, .. } = &material.prepared;
        let model = self.setting.model.as_ref()?;
        model.step_logits(clause_set, remoteness, layout, &self.setting.allowance)
    }

    pub(super) fn priors<'m>(&self, material: &'m Material) -> Option<&'m Priors> {
        self.setting.model.as_ref()?;
        let evaluate = || {
            let layout = Layout::new(&material.matrix);
            let logits = self.step_logits(material, &layout)?;
            // No weights may make the search incomplete.
            Some(Priors::new(layout, logits.into_iter().map(|logit| logit.max(f32::MIN))))
        };
        material.priors.get_or_init(evaluate).as_ref()
    }

    /// The strategy's clauses with lemmas added. The first caller's lemmas serve all later ones.
    pub(super) fn material_with(&self, strategy: &Strategy, lemmas: &mut Lemmas) -> &Material {
        let source = &self.material(strategy).source;
        let with_lemmas = &self.shelf(strategy, |it| *it).with_lemmas;
        with_lemmas.get_or_init(|| Material::new(source, lemmas.finish()))
    }

    /// The first whose strategy agrees with this one on `key`.
    fn shelf<K: PartialEq>(&self, strategy: &Strategy, key: impl Fn(&Strategy) -> K) -> &Shelf {
        let found = self.shelves.iter().find(|shelf| key(&shelf.strategy) == key(strategy));
        found.expect("the workbench was made for this strategy")
    }

    /// What takes long to free.
    pub fn into_garbage(self) -> impl Send + 'static {
        self.shelves
    }
}

impl Material {
    fn new(source: &Arc<Source>, prepared: Prepared) -> Self {
        let matrix = Arc::new(Matrix::new(&prepared.clause_set));
        Self { source: source.clone(), prepared, matrix, priors: OnceLock::new() }
    }

    /// A stack of one or two sets of start clauses: the goal's on top, and below them the others
    /// that a refutation may need. A set is empty only if there is no start clause at all.
    pub fn start_sets(&self) -> Vec<Arc<[ClauseId]>> {
        let clauses = &self.prepared.clause_set.clauses;
        let select = |wanted: &dyn Fn(&Clause) -> bool| -> Arc<[ClauseId]> {
            (0..).map(ClauseId).zip(clauses).filter(|it| wanted(it.1)).map(|it| it.0).collect()
        };
        let is_preferred = |clause: &Clause| clause.from_goal || clause.literals.is_empty();
        let is_negative = |clause: &Clause| clause.literals.iter().all(|it| !it.positive);
        // Unless it rewrites, every unsatisfiable set has a refutation from an all-negative clause.
        let may_be_needed = |clause: &Clause| self.matrix.can_rewrite() || is_negative(clause);
        match [select(&|it| !is_preferred(it) && may_be_needed(it)), select(&is_preferred)] {
            [empty, only] | [only, empty] if empty.is_empty() => vec![only],
            both => both.into(),
        }
    }
}
