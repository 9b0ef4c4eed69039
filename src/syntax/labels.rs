//! What TSTP text calls each kind of step, for both writing and reading.

use crate::logic::lambda::Rule;
use crate::logic::{Inference, Role, Step, Transformation};

const TRANSFORMATIONS: [(&str, Transformation); 5] = [
    ("expand_distinct", Transformation::Expand),
    ("fold_definitions", Transformation::Fold),
    ("normalize", Transformation::Normalize),
    ("miniscope", Transformation::Miniscope),
    ("clausify", Transformation::Clausify),
];

/// The names of [`Inference::Chain`]. Only saved proofs have the last two.
pub const CHAINS: [&str; 5] =
    ["resolution", "rewriting", "paramodulation", "resolve", "instantiate"];

/// The kind of new symbol that a line introduces if it defines an abbreviation of the input.
pub const ABBREVIATION: &str = "abbreviation";

/// The rule of a first-order formula that stands for a higher-order one.
pub const ENCODE: &str = "encode";

/// Those that have parents, without their details.
const HIGHER_RULES: [(&str, Rule); 6] = [
    ("negate", Rule::Negate),
    ("instantiate_types", Rule::Specialize(Vec::new())),
    ("instantiate_terms", Rule::Instantiate),
    ("skolemize", Rule::Skolemize(Vec::new())),
    ("split", Rule::Split),
    ("convert", Rule::Convert),
];

pub fn higher_rule(rule: &Rule) -> &'static str {
    let is_same = |it: &(_, Rule)| std::mem::discriminant(&it.1) == std::mem::discriminant(rule);
    HIGHER_RULES.into_iter().find(is_same).expect("it has parents").0
}

pub fn higher_rule_named(name: &str) -> Option<Rule> {
    HIGHER_RULES.into_iter().find(|it| it.0 == name).map(|it| it.1)
}

/// Of any higher-order step but an input formula.
pub fn role_and_status(rule: &Rule) -> (Role, &'static str) {
    match rule {
        Rule::Negate => (Role::NegatedConjecture, "cth"),
        Rule::Define(_) => (Role::Premise("definition"), "esa"),
        Rule::Skolemize(_) => (Role::Premise("plain"), "esa"),
        _ => (Role::Premise("plain"), "thm"),
    }
}

pub fn rule(step: &Step, steps: &[Step]) -> &'static str {
    match step.inference {
        Inference::Input(_) => "file",
        Inference::Axiom | Inference::Arithmetic(_) => "tautology",
        Inference::Conjoin => "conjoin",
        Inference::Negate => "negate",
        Inference::Define(_) => "definition",
        Inference::Skolemize(_) => "skolemize",
        Inference::Chain(_) => chain_rule(step, steps),
        Inference::Transform(transformation) => {
            TRANSFORMATIONS.iter().find(|it| it.1 == transformation).expect("each has a name").0
        }
    }
}

/// The name only helps a reader: the checker has one rule for all three.
fn chain_rule(step: &Step, steps: &[Step]) -> &'static str {
    let (mut has_equation, mut are_units) = (false, true);
    for &parent in &step.parents {
        let literals = steps[parent].statement.as_clause().unwrap_or_default();
        has_equation |= literals.iter().any(|&(sign, atom)| sign && atom.predicate().is_none());
        are_units &= literals.len() == 1;
    }
    CHAINS[usize::from(has_equation) * (2 - usize::from(are_units))]
}

/// The inference of this name, among those that have parents and need no further details.
pub fn plain_inference(name: &str) -> Option<Inference> {
    match name {
        "conjoin" => Some(Inference::Conjoin),
        "negate" => Some(Inference::Negate),
        _ => Some(Inference::Transform(TRANSFORMATIONS.iter().find(|it| it.0 == name)?.1)),
    }
}

/// How a step relates to its parents, in the SZS ontology.
pub fn status(inference: &Inference) -> &'static str {
    match inference {
        Inference::Negate => "cth",
        Inference::Skolemize(_) => "esa",
        _ => "thm",
    }
}

/// The role of any step but an input formula.
pub fn role(inference: &Inference) -> Role {
    match inference {
        Inference::Axiom | Inference::Arithmetic(_) => Role::Premise("axiom"),
        Inference::Conjoin => Role::Conjecture,
        Inference::Negate => Role::NegatedConjecture,
        Inference::Define(_) => Role::Premise("definition"),
        _ => Role::Premise("plain"),
    }
}

/// The role of an input formula. GDV lets only a conjecture be negated.
pub fn leaf_role(role: Role) -> Role {
    if role == Role::Question { Role::Conjecture } else { role }
}

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Premise(name) => name,
        Role::NegatedConjecture => "negated_conjecture",
        Role::Conjecture => "conjecture",
        Role::Question => "question",
        Role::Interpretation => "interpretation",
    }
}
