//! Proves what the checker of models cannot evaluate: a quantifier over infinitely many values.

use super::proof::elaborate;
use crate::logic::{Cancel, Derivation, Problem};
use crate::portfolio::{self, Finding, Found, Refusal, Schedule, Settings, Verdict};

/// The derivation is yet to be checked.
pub fn oracle(problem: &Problem, steps: u64, cancel: &Cancel) -> Option<Derivation> {
    let (settings, schedule) = (
        Settings {
            cores: 1,
            max_steps: Some(steps),
            cancel: cancel.clone(),
            ..Settings::default()
        },
        Schedule::alone("ground".parse().ok()?, 1),
    );
    let elaborate = |found: Found, cancel: &Cancel| match found.finding {
        Finding::Refutation(it) => {
            elaborate(problem, &found.prepared.source.clausification, &it, cancel)
                .map(|it| it.0)
                .map_err(|_| Refusal::Cancelled)
        }
        Finding::Model(_) => Err(Refusal::Unfaithful),
    };
    let Verdict::Checked(_, derivation) =
        portfolio::run(problem, schedule, &settings, &elaborate).0
    else {
        return None;
    };
    Some(derivation)
}
