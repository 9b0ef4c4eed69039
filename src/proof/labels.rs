//! What TSTP text calls each kind of step, for both writing and reading.

use crate::logic::{Inference, Role, Transformation};

pub fn rule(inference: &Inference) -> &'static str {
    match inference {
        Inference::Input(_) => "file",
        Inference::Conjoin => "conjoin",
        Inference::Negate => "negate",
        Inference::Define(_) => "definition",
        Inference::Skolemize(..) => "skolemize",
        Inference::Instantiate => "instantiate",
        Inference::Axiom | Inference::Tautology => "tautology",
        Inference::Resolve => "resolve",
        Inference::Transform(transformation) => transformation.rule(),
    }
}

/// The inference of this name, among those that have parents and need no further details.
pub fn plain_inference(name: &str) -> Option<Inference> {
    [Inference::Conjoin, Inference::Negate, Inference::Instantiate, Inference::Resolve]
        .into_iter()
        .find(|inference| rule(inference) == name)
        .or_else(|| Transformation::from_rule(name).map(Inference::Transform))
}

/// How a step relates to its parents, in the SZS ontology.
pub fn status(inference: &Inference) -> &'static str {
    match inference {
        Inference::Negate => "cth",
        Inference::Skolemize(..) => "esa",
        _ => "thm",
    }
}

/// The role of any step but an input formula, which keeps its own.
pub fn role(inference: &Inference) -> Role {
    match inference {
        Inference::Axiom => Role::Premise("axiom"),
        Inference::Conjoin => Role::Conjecture,
        Inference::Negate => Role::NegatedConjecture,
        Inference::Define(_) => Role::Premise("definition"),
        _ => Role::Premise("plain"),
    }
}

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Premise(name) => name,
        Role::NegatedConjecture => "negated_conjecture",
        Role::Conjecture => "conjecture",
        Role::Question => "question",
    }
}
