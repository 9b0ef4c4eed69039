//! What the predictor sees. `docs/scheduling.md` says what each figure means.

use crate::engine::{Counters, Features};
use crate::logic::{Atom, Clause};
use crate::neural::predictor::{FIGURES, TRAITS};
use crate::portfolio::Strategy;
use crate::preprocess::Prepared;
use crate::translate::{Definitions, Lambdas};

pub type Named<T, const N: usize> = [(&'static str, T); N];
pub type Traits = Named<f32, TRAITS>;

pub const LEVELS: usize = 12;
pub const TOTALS: usize = FIGURES - LEVELS;

/// The fewest literals in a clause that counts as wide.
const WIDE_CLAUSE: usize = 5;

/// What is reported as it stands.
pub fn levels(counters: &Counters, features: &Features) -> Named<f32, LEVELS> {
    [
        ("depth", features.depth as f32),
        ("open goals", features.open_goals as f32),
        ("depth limit", features.depth_limit as f32),
        ("horizon", features.horizon as f32),
        ("kept", features.kept as f32),
        ("queued", features.queued as f32),
        ("terms", features.terms as f32),
        ("facts", features.facts as f32),
        ("units", features.units as f32),
        ("branching", counters.children as f32 / counters.expansions.max(1) as f32),
        ("entropy", features.entropy),
        ("bytes", counters.bytes as f32),
    ]
}

/// What is reported as a rate.
pub fn totals(counters: &Counters, features: &Features) -> Named<u64, TOTALS> {
    [
        ("steps", counters.steps),
        ("inferences", counters.inferences),
        ("evaluations", counters.evaluations),
        ("closures", features.closures),
        ("clashes", features.clashes),
        ("violations", features.violations),
        ("new clauses", features.new_clauses),
        ("equality axioms", features.equality_axioms),
        ("conflicts", features.conflicts),
        ("models", features.models),
        ("new units", features.units as u64),
    ]
}

/// What does not change during a run: the strategy, and the kind of clauses that it was given.
pub fn traits(strategy: &Strategy, prepared: &Prepared) -> Traits {
    let (set, of_engine) = (&prepared.clause_set, strategy.engine.options().traits());
    let engine = |name, default| {
        of_engine.iter().copied().find(|it| it.0 == name).unwrap_or((name, default))
    };
    let count = |test: fn(&Clause) -> bool| set.clauses.iter().filter(|it| test(it)).count();
    let share = |test| count(test) as f32 / set.clauses.len().max(1) as f32;
    let (log, flag) = (|count: usize| (count as f32).ln_1p(), f32::from);
    let horn = share(|it| it.literals.iter().filter(|it| it.positive).count() <= 1);
    let (translation, is_higher) =
        (strategy.recipe.translation, prepared.source.translation.is_some());
    let variables: usize = set.clauses.iter().map(|it| it.variables().len()).sum();
    let input = &prepared.source.clausification.clause_set;
    let arity = |it| set.signature[it].arguments.len();
    [
        engine("saturation", 0.0),
        engine("model finder", 0.0),
        engine("learned", 0.0),
        engine("path order", 0.0),
        engine("splitting", 0.0),
        engine("limited resource", 0.0),
        engine("goal flattening", 0.0),
        engine("joinability", 0.0),
        engine("goal turns", 0.0),
        engine("constants apart", 0.0),
        ("exchange", flag(strategy.exchange)),
        ("elimination", flag(strategy.recipe.eliminate)),
        ("chosen facts", log(translation.facts.unwrap_or(0))),
        ("guesses", log(translation.guesses as usize)),
        ("inductions", log(translation.inductions as usize)),
        ("matches", log(translation.matches as usize)),
        ("combinators", flag(translation.lambdas == Lambdas::Combinators)),
        ("all definitions", flag(translation.definitions == Definitions::All)),
        engine("best first", 0.0),
        engine("depth first", 0.0),
        engine("cuts", 0.0),
        ("lemmas", flag(strategy.lemmas > 0)),
        ("sine", flag(strategy.recipe.sine.is_some())),
        ("premise priors", flag(strategy.recipe.premises.is_some())),
        ("naming", (strategy.form.premise_threshold as f32).ln_1p()),
        ("goal naming", (strategy.form.goal_threshold as f32).ln_1p()),
        ("miniscope", flag(strategy.form.miniscope)),
        engine("matching", 100.0),
        engine("varied ranking", 1.0),
        engine("novelty", 0.0),
        engine("relevance", 0.0),
        engine("fairness", 0.0),
        ("all clauses", log(input.clauses.len())),
        ("clauses", log(set.clauses.len())),
        ("goal clauses", log(count(|it| it.from_goal))),
        ("size", log(prepared.size)),
        ("symbols", log(set.signature.symbols().len())),
        ("typed", flag(set.signature.is_typed())),
        ("rewrites", flag(set.can_rewrite())),
        ("horn", flag(horn == 1.0)),
        ("horn share", horn),
        ("unit share", share(|it| it.literals.len() == 1)),
        ("wide share", share(|it| it.literals.len() >= WIDE_CLAUSE)),
        ("equality share", share(has_equation)),
        ("higher order", flag(is_higher)),
        ("arithmetic", flag(input.signature.has_arithmetic())),
        ("theories", flag(input.signature.has_theories())),
        ("has goal", flag(input.clauses.iter().any(|it| it.from_goal))),
        ("unit equation share", share(|it| it.literals.len() == 1 && has_equation(it))),
        ("ground share", share(|it| it.variables().is_empty())),
        ("variables a clause", (variables as f32 / set.clauses.len().max(1) as f32).ln_1p()),
        ("greatest arity", log(set.signature.symbols().map(arity).max().unwrap_or(0))),
    ]
}

fn has_equation(clause: &Clause) -> bool {
    clause.literals.iter().any(|it| matches!(it.atom, Atom::Equality(_)))
}
