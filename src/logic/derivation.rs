//! Derivations: numbered steps, each following from earlier ones.

use super::{Formula, Literal, Symbol, Term, Variable};

/// Parents precede their children, and input formulas precede everything else.
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub statement: Statement,
    pub inference: Inference,
    /// Indices into [`Derivation::steps`].
    pub parents: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// A closed formula.
    Formula(Formula),
    /// A disjunction whose variables are universal.
    Clause(Vec<Literal>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inference {
    /// The problem's formula with this index.
    Input(usize),
    /// What the language says of distinct objects or of a datatype.
    Axiom,
    /// The conjunction of all the conjectures, when there are several.
    Conjoin,
    /// The negation of the conjecture.
    Negate,
    /// `! [X..] : (p(X..) <=> F)` for a new predicate `p`.
    Define(Symbol),
    /// Replaces one existential variable by a term whose head is new. Both are written in the
    /// variables of the parent, whose binders are numbered from 0 in reading order.
    Skolemize(Variable, Term),
    /// An instance of the parent.
    Instantiate,
    /// A clause that is true in the logic of equality.
    Tautology,
    /// Ground binary resolution.
    Resolve,
    /// A consequence of the parents, on the way from formulas to clauses.
    Transform(Transformation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transformation {
    /// The parent, with some `$distinct` atoms replaced by the disequations that they stand for.
    Expand,
    /// The first parent, with subformulas replaced by the names that the other parents define.
    Fold,
    /// The parent's negation normal form, perhaps without some conjuncts.
    Normalize,
    /// The parent with its quantifiers moved inwards.
    Miniscope,
    /// One clause of the parent's conjunctive normal form.
    Clausify,
}

impl Transformation {
    const ALL: [Self; 5] =
        [Self::Expand, Self::Fold, Self::Normalize, Self::Miniscope, Self::Clausify];

    /// The name of the rule in a printed proof.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Expand => "expand_distinct",
            Self::Fold => "fold_definitions",
            Self::Normalize => "normalize",
            Self::Miniscope => "miniscope",
            Self::Clausify => "clausify",
        }
    }

    pub fn from_rule(rule: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|transformation| transformation.rule() == rule)
    }
}
