//! Strategies as data. A strategy prints in the syntax that it parses: `ENGINE,KEY=VALUE,...`.

use std::fmt;
use std::str::FromStr;

use crate::engine::{AnyEngine, Context, Engine, Parameter, lemmas};
use crate::neural::Task;
use crate::preprocess::Recipe;
use crate::preprocess::clausify::ClauseForm;

/// The work that `lemmas=1` asks for.
const LEMMA_WORK_UNIT: u64 = 1_000_000;

/// One way to search. `docs/strategies.md` gives the syntax.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strategy {
    pub(super) engine: AnyEngine,
    pub(super) form: ClauseForm,
    pub(super) recipe: Recipe,
    /// How much work goes into lemmas before the search, in [`LEMMA_WORK_UNIT`]s.
    pub(super) lemmas: u64,
    /// Whether it takes what the other strategies of a run have learned.
    pub(super) exchange: bool,
}

impl Strategy {
    fn plain(engine: AnyEngine) -> Self {
        let recipe = Recipe { unfold: engine.options().unfolds(), ..Recipe::default() };
        Self { engine, form: ClauseForm::default(), recipe, lemmas: 0, exchange: false }
    }

    /// Whether several cores can each search a share. They could not agree on lemmas.
    pub(super) fn splits(&self) -> bool {
        self.engine.options().splits() && self.lemmas == 0 && !self.exchange
    }

    pub(super) fn start(&self, context: Context) -> Box<dyn Engine> {
        match self.lemmas.saturating_mul(LEMMA_WORK_UNIT) {
            0 => self.engine.options().start(context),
            work => lemmas::before(self.engine, work, context),
        }
    }

    /// What teaches a task's ranker after a proof by this strategy: itself if it has that ranker.
    pub(crate) fn for_lesson(self, task: Task) -> (Recipe, AnyEngine) {
        let name = if task == Task::Clauses { "saturate" } else { "ground" };
        let is_own = self.engine.options().name() == name;
        let teacher = if is_own { self } else { Self::parse(name).expect("it names an engine") };
        (teacher.recipe, teacher.engine)
    }

    /// Those that all engines have, its engine's own, and those of the translation.
    fn parameters(&mut self) -> Vec<(&'static str, &mut dyn Parameter)> {
        let mut parameters: Vec<(_, &mut dyn Parameter)> = vec![
            ("sine", &mut self.recipe.sine),
            ("premises", &mut self.recipe.premises),
            ("naming", &mut self.form.premise_threshold),
            ("goal-naming", &mut self.form.goal_threshold),
            ("miniscope", &mut self.form.miniscope),
            ("unfold", &mut self.recipe.unfold),
            ("eliminate", &mut self.recipe.eliminate),
            ("lemmas", &mut self.lemmas),
            ("exchange", &mut self.exchange),
        ];
        parameters.extend(self.engine.options_mut().parameters());
        let translation = &mut self.recipe.translation;
        parameters.extend::<[(_, &mut dyn Parameter); _]>([
            ("facts", &mut translation.facts),
            ("leading", &mut translation.leading),
            ("types", &mut translation.types),
            ("rounds", &mut translation.rounds),
            ("definitions", &mut translation.definitions),
            ("inductions", &mut translation.inductions),
            ("matches", &mut translation.matches),
            ("guesses", &mut translation.guesses),
            ("lambdas", &mut translation.lambdas),
            ("arity", &mut translation.arity),
            ("extensionality", &mut translation.extensionality),
            ("bridges", &mut translation.bridges),
            ("sharing", &mut translation.sharing),
        ]);
        parameters
    }
}

/// Why some text is no [`Strategy`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StrategyError(String);

impl FromStr for Strategy {
    type Err = StrategyError;

    fn from_str(text: &str) -> Result<Self, StrategyError> {
        Self::parse(text).map_err(StrategyError)
    }
}

impl Strategy {
    fn parse(text: &str) -> Result<Self, String> {
        let (name, settings) = text.split_once(',').unwrap_or((text, ""));
        let engines = AnyEngine::all();
        let Some(&engine) = engines.iter().find(|it| it.options().name() == name.trim()) else {
            let names: Vec<_> = engines.iter().map(|it| it.options().name()).collect();
            return Err(format!("`{name}` is no engine: expected one of {}", names.join(", ")));
        };
        let mut strategy = Self::plain(engine);
        let mut parameters = strategy.parameters();
        let mut is_set = vec![false; parameters.len()];
        for setting in settings.split_terminator(',') {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let Some(found) = parameters.iter().position(|(known, _)| *known == key.trim()) else {
                let keys: Vec<_> = parameters.iter().map(|(known, _)| *known).collect();
                return Err(format!(
                    "`{name}` has no `{key}`: expected one of {}",
                    keys.join(", ")
                ));
            };
            let (key, parameter) = &mut parameters[found];
            if std::mem::replace(&mut is_set[found], true) {
                log::warn!("the strategy sets `{key}` more than once, and the last value counts");
            }
            parameter.set(value.trim()).map_err(|wanted| format!("`{key}` takes {wanted}"))?;
        }
        Ok(strategy)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = self.engine.options().name();
        out.write_str(name)?;
        let (mut own, mut plain) = (*self, Self::parse(name).expect("it names an engine"));
        for ((key, value), (_, default)) in own.parameters().into_iter().zip(plain.parameters()) {
            if value.show() != default.show() {
                write!(out, ",{key}={}", value.show())?;
            }
        }
        Ok(())
    }
}
