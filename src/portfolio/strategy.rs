//! Strategies as data. A strategy prints in the syntax that it parses: `ENGINE,KEY=VALUE,...`.

use std::fmt;
use std::str::FromStr;

use super::parameter::Parameter;
use crate::clausify::ClauseForm;
use crate::prepare::{ClauseOrder, LiteralOrder, Recipe};
use crate::search::{Cuts, ExtensionCut, Matching, Ranking};
use crate::tableau::Equality;

/// One way to search. `docs/strategies.md` gives the syntax.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strategy {
    pub(super) engine: Engine,
    pub(super) form: ClauseForm,
    pub(super) recipe: Recipe,
    pub(super) equality: Equality,
    pub(super) starts: Starts,
    /// How much work goes into unit lemmas before the search, in millions.
    pub(super) lemmas: u64,
    pub(super) seed: u64,
    /// `λ`: what each open branch and each path literal costs, in units of `ln π`.
    pub(super) lambda: f32,
    /// Whether to discard the worst leaves when memory is full, and go on.
    pub(super) limited: bool,
    pub(super) cuts: Cuts,
    /// Whether a goal's actions are tried in a new random order each time.
    pub(super) shuffle: bool,
    pub(super) matching: Matching,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    BestFirst,
    DepthFirst,
    Ground,
}

/// The clauses to start from first. If that search runs out, the others follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starts {
    Goal,
    Negative,
    Positive,
    All,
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
            recipe: Recipe {
                sine: None,
                substitute: true,
                literal_order: LiteralOrder::Given,
                clause_order: ClauseOrder::Given,
            },
            equality: Equality::Lazy,
            starts: Starts::Goal,
            lemmas: 0,
            seed: 0,
            lambda: 1.0,
            limited: false,
            cuts: Cuts { reduction: backtracks, extension },
            matching: Matching { share: 100, ranking: Ranking::default() },
            shuffle: engine == Engine::Ground,
        }
    }

    /// Those that apply to its engine.
    pub(super) fn parameters(&mut self) -> Vec<(&'static str, &mut dyn Parameter)> {
        let mut parameters: Vec<(_, &mut dyn Parameter)> = vec![
            ("equality", &mut self.equality),
            ("sine", &mut self.recipe.sine),
            ("naming", &mut self.form.premise_threshold),
            ("goal-naming", &mut self.form.goal_threshold),
            ("miniscope", &mut self.form.miniscope),
            ("substitute", &mut self.recipe.substitute),
            ("literals", &mut self.recipe.literal_order),
            ("clauses", &mut self.recipe.clause_order),
            ("lemmas", &mut self.lemmas),
            ("starts", &mut self.starts),
            ("seed", &mut self.seed),
        ];
        match self.engine {
            Engine::BestFirst => {
                parameters.push(("lambda", &mut self.lambda));
                parameters.push(("limited", &mut self.limited));
            }
            Engine::DepthFirst | Engine::Ground => {
                parameters.push(("cuts", &mut self.cuts));
                parameters.push(("shuffle", &mut self.shuffle));
            }
        }
        if self.engine == Engine::Ground {
            let Matching { share, ranking } = &mut self.matching;
            parameters.push(("matching", share));
            parameters.push(("novelty", &mut ranking.novelty));
            parameters.push(("relevance", &mut ranking.relevance));
            parameters.push(("fairness", &mut ranking.fairness));
        }
        parameters
    }
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, settings) = text.split_once(',').unwrap_or((text, ""));
        let mut engine = Engine::BestFirst;
        engine
            .set(name.trim())
            .map_err(|wanted| format!("`{name}` is no engine: expected {wanted}"))?;
        let mut strategy = Self::plain(engine);
        let mut parameters = strategy.parameters();
        for setting in settings.split_terminator(',') {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let Some(found) = parameters.iter().position(|(known, _)| *known == key.trim()) else {
                let keys: Vec<_> = parameters.iter().map(|(known, _)| *known).collect();
                return Err(format!(
                    "`{name}` has no `{key}`: expected one of {}",
                    keys.join(", ")
                ));
            };
            let parameter = &mut parameters[found].1;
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
