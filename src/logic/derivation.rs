//! Derivations: numbered steps, each following from earlier ones.

use super::{Atom, Formula, Literal, Number, Signature, Symbol, Term, Variable};

/// Parents precede their children, and input formulas precede everything else.
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    /// The problem's, extended with the symbols that the steps introduce.
    pub signature: Signature,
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

impl Statement {
    /// The signs and atoms of a clause, or of a formula that is one in all but spelling.
    pub fn as_clause(&self) -> Option<Vec<(bool, &Atom)>> {
        match self {
            Self::Formula(formula) => formula.as_clause(),
            Self::Clause(literals) => {
                Some(literals.iter().map(|it| (it.positive, &it.atom)).collect())
            }
        }
    }

    pub fn for_each_atom<'a>(&'a self, visit: &mut impl FnMut(&'a Atom)) {
        match self {
            Self::Formula(formula) => formula.for_each_atom(visit),
            Self::Clause(literals) => literals.iter().for_each(|literal| visit(&literal.atom)),
        }
    }
}

/// A variable that it leaves out stands for itself.
pub type Substitution = Vec<(Variable, Term)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inference {
    /// The problem's formula with this index.
    Input(usize),
    /// What the language says of an interpreted symbol, or the definition of an abbreviation.
    Axiom,
    /// A clause that is true of numbers. It has one of Farkas's weights for each literal, or none if
    /// they all bound one polynomial.
    Arithmetic(Vec<Number>),
    /// The conjunction of all the conjectures, when there are several.
    Conjoin,
    /// The negation of the conjecture.
    Negate,
    /// `! [X..] : (p(X..) <=> F)` for a new predicate, or `! [X..] : f(X..) = t` for a new function.
    Define(Symbol),
    /// Replaces existential variables by terms whose heads are new, all written in the variables
    /// of the parent.
    Skolemize(Substitution),
    /// A clause that follows from one instance of each parent. If it is taken to be false, each
    /// instance in turn forces a literal, given the laws of equality, until they contradict.
    Chain(Vec<Substitution>),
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
