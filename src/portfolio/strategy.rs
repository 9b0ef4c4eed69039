//! Strategies as data. A strategy prints in the syntax that it parses: `ENGINE,KEY=VALUE,...`.

use std::fmt;
use std::str::FromStr;

use super::parameter::Parameter;
use crate::clausify::ClauseForm;
use crate::prepare::Recipe;
use crate::search::{Cuts, ExtensionCut, Matching};

/// The work that `lemmas=1` asks for.
const LEMMA_WORK_UNIT: u64 = 1_000_000;

/// One way to search. `docs/strategies.md` gives the syntax.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strategy {
    pub(super) engine: Engine,
    pub(super) form: ClauseForm,
    pub(super) recipe: Recipe,
    /// How much work goes into unit lemmas before the search, in [`LEMMA_WORK_UNIT`]s.
    pub(super) lemmas: u64,
    /// `λ`: what each open branch and each path literal costs, in units of `ln π`.
    pub(super) lambda: f32,
    /// Whether to discard the worst leaves when memory is full, and go on.
    pub(super) limited: bool,
    pub(super) cuts: Cuts,
    pub(super) matching: Matching,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    BestFirst,
    DepthFirst,
    Ground,
}

impl Strategy {
    fn plain(engine: Engine) -> Self {
        let backtracks = engine != Engine::BestFirst;
        let extension = match engine {
            Engine::BestFirst => ExtensionCut::None,
            Engine::DepthFirst => ExtensionCut::Exclusive,
            Engine::Ground => ExtensionCut::Inclusive,
        };
        Self {
            engine,
            form: ClauseForm::default(),
            // Matching sees through definitions by itself.
            recipe: Recipe { sine: None, premises: None, unfold: engine != Engine::Ground },
            lemmas: 0,
            lambda: 0.1,
            limited: false,
            cuts: Cuts { reduction: backtracks, extension },
            matching: Matching { share: 100, ranking: None },
        }
    }

    /// The search that the policy and the steps are learned for.
    pub(crate) fn lazy(form: ClauseForm) -> Self {
        Self { form, ..Self::plain(Engine::BestFirst) }
    }

    /// Whether it searches the same tree as [`Self::lazy`], if in another order.
    pub(crate) fn is_like_lazy(&self) -> bool {
        let lazy = Self::lazy(self.form);
        Self { lambda: lazy.lambda, limited: lazy.limited, ..*self } == lazy
    }

    pub(crate) fn lambda(&self) -> f32 {
        self.lambda
    }

    /// Whether it wants more lemmas, after spending `work` on them.
    pub(super) fn wants_lemmas_after(&self, work: u64) -> bool {
        work / LEMMA_WORK_UNIT < self.lemmas
    }

    /// Those that apply to its engine.
    pub(super) fn parameters(&mut self) -> Vec<(&'static str, &mut dyn Parameter)> {
        let mut parameters: Vec<(_, &mut dyn Parameter)> = vec![
            ("sine", &mut self.recipe.sine),
            ("premises", &mut self.recipe.premises),
            ("naming", &mut self.form.premise_threshold),
            ("goal-naming", &mut self.form.goal_threshold),
            ("miniscope", &mut self.form.miniscope),
            ("lemmas", &mut self.lemmas),
        ];
        match self.engine {
            Engine::BestFirst => {
                parameters.push(("lambda", &mut self.lambda));
                parameters.push(("limited", &mut self.limited));
            }
            Engine::DepthFirst => parameters.push(("cuts", &mut self.cuts)),
            Engine::Ground => {
                parameters.push(("cuts", &mut self.cuts));
                parameters.push(("matching", &mut self.matching.share));
                parameters.push(("ranking", &mut self.matching.ranking));
            }
        }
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
        let mut engine = Engine::BestFirst;
        engine
            .set(name.trim())
            .map_err(|wanted| format!("`{name}` is no engine: expected {wanted}"))?;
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
        out.write_str(&self.engine.show())?;
        let (mut own, mut plain) = (*self, Self::plain(self.engine));
        for ((key, value), (_, default)) in own.parameters().into_iter().zip(plain.parameters()) {
            if value.show() != default.show() {
                write!(out, ",{key}={}", value.show())?;
            }
        }
        Ok(())
    }
}
