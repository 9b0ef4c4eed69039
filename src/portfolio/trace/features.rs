//! What the predictor sees. `docs/scheduling.md` says what each figure means.

use crate::logic::{Atom, Clause};
use crate::portfolio::strategy::{Engine, Strategy};
use crate::portfolio::workbench::Material;
use crate::search::{Counters, Cuts, Readings};

pub type Named<T, const N: usize> = [(&'static str, T); N];
pub type Traits = Named<f32, TRAITS>;

pub const LEVELS: usize = 12;
pub const TOTALS: usize = 11;
pub const TRAITS: usize = 26;

/// The fewest literals in a clause that counts as wide.
const WIDE_CLAUSE: usize = 5;

/// What is reported as it stands.
pub fn levels(counters: &Counters, readings: &Readings) -> Named<f32, LEVELS> {
    [
        ("depth", readings.depth as f32),
        ("open goals", readings.open_goals as f32),
        ("depth limit", readings.depth_limit as f32),
        ("horizon", readings.horizon as f32),
        ("kept", readings.kept as f32),
        ("queued", readings.queued as f32),
        ("terms", readings.terms as f32),
        ("facts", readings.facts as f32),
        ("units", readings.units as f32),
        ("branching", counters.children as f32 / counters.expansions.max(1) as f32),
        ("entropy", readings.entropy),
        ("bytes", counters.bytes as f32),
    ]
}

/// What is reported as a rate.
pub fn totals(counters: &Counters, readings: &Readings) -> Named<u64, TOTALS> {
    [
        ("steps", counters.steps),
        ("inferences", counters.inferences),
        ("evaluations", counters.evaluations),
        ("closures", readings.closures),
        ("clashes", readings.clashes),
        ("violations", readings.violations),
        ("new clauses", readings.new_clauses),
        ("equality axioms", readings.equality_axioms),
        ("conflicts", readings.conflicts),
        ("models", readings.models),
        ("new units", readings.units as u64),
    ]
}

/// What does not change during a run: the strategy, and the kind of clauses that it was given.
pub fn traits(strategy: &Strategy, material: &Material) -> Traits {
    let (set, ranking) = (&material.prepared.clause_set, strategy.matching.ranking);
    let count = |test: fn(&Clause) -> bool| set.clauses.iter().filter(|it| test(it)).count();
    let share = |test| count(test) as f32 / set.clauses.len().max(1) as f32;
    let (log, flag) = (|count: usize| (count as f32).ln_1p(), f32::from);
    let horn = share(|it| it.literals.iter().filter(|it| it.positive).count() <= 1);
    [
        ("best first", flag(strategy.engine == Engine::BestFirst)),
        ("depth first", flag(strategy.engine == Engine::DepthFirst)),
        ("cuts", flag(strategy.cuts != Cuts::default())),
        ("lemmas", flag(strategy.lemmas > 0)),
        ("sine", flag(strategy.recipe.sine.is_some())),
        ("premise priors", flag(strategy.recipe.premises.is_some())),
        ("naming", (strategy.form.premise_threshold as f32).ln_1p()),
        ("goal naming", (strategy.form.goal_threshold as f32).ln_1p()),
        ("miniscope", flag(strategy.form.miniscope)),
        ("matching", strategy.matching.share.into()),
        ("varied ranking", flag(ranking.is_none())),
        ("novelty", ranking.map_or(0, |it| it.novelty).into()),
        ("relevance", ranking.map_or(0, |it| it.relevance).into()),
        ("fairness", ranking.map_or(0, |it| it.fairness).into()),
        ("all clauses", log(material.source.clausification.clause_set.clauses.len())),
        ("clauses", log(set.clauses.len())),
        ("goal clauses", log(count(|it| it.from_goal))),
        ("size", log(material.matrix.size())),
        ("symbols", log(set.signature.symbols().len())),
        ("typed", flag(set.signature.is_typed())),
        ("rewrites", flag(material.matrix.can_rewrite())),
        ("horn", flag(horn == 1.0)),
        ("horn share", horn),
        ("unit share", share(|it| it.literals.len() == 1)),
        ("wide share", share(|it| it.literals.len() >= WIDE_CLAUSE)),
        (
            "equality share",
            share(|it| it.literals.iter().any(|it| matches!(it.atom, Atom::Equality(_)))),
        ),
    ]
}
