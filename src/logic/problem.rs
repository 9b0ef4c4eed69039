//! A problem as the user stated it.

use std::sync::Arc;

use super::{Abbreviation, Atom, Body, Formula, Signature, Sort, Source, Status, lambda};

/// Named formulas over one signature.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub(crate) signature: Signature,
    pub(crate) formulas: Vec<InputFormula>,
    /// Each stands for its body, wherever it occurs.
    pub(crate) abbreviations: Vec<Abbreviation>,
    /// What the formulas encode, one for each assertion, unless they were read as they are.
    pub(crate) source: Option<Source>,
    /// If it is beyond TF0, the problem itself. It then has no first-order formulas.
    pub(crate) higher: Option<Arc<lambda::Problem>>,
    /// Whether some symbol means more than the formulas say, so that a model of them is no model
    /// of the problem.
    pub(crate) is_approximate: bool,
    /// Whether no formula shows that, as with an unknown subrole or a translation.
    pub(crate) is_incomplete: bool,
}

#[derive(Clone, Debug)]
pub struct InputFormula {
    /// Spelled exactly as in the input.
    pub name: String,
    pub role: Role,
    /// Closed and well sorted. Its binders have distinct variables, numbered from 0.
    pub formula: Formula,
    pub wording: Wording,
}

impl InputFormula {
    /// One that no user wrote.
    pub fn unwritten(role: Role, formula: Formula) -> Self {
        let wording =
            Wording { file: "".into(), language: "tff", text: "".into(), variables: "".into() };
        Self { name: String::new(), role, formula, wording }
    }
}

/// How the user wrote a formula. A proof quotes it so.
#[derive(Clone, Debug)]
pub struct Wording {
    /// The path of the file that states it.
    pub file: Arc<str>,
    /// The keyword of its statement, such as `fof`.
    pub language: &'static str,
    /// Empty if no user wrote it.
    pub text: Box<str>,
    /// The name of each variable, by index, with spaces between.
    pub variables: Box<str>,
}

impl Wording {
    /// Neither a clause nor a first-order sequent can be negated as it is written.
    fn negated(&self) -> Self {
        if self.language == "cnf" || self.language == "fof" && self.text.contains("-->") {
            return Self { language: "tff", text: "".into(), variables: "".into(), ..self.clone() };
        }
        Self { text: format!("~ ({})", self.text).into(), ..self.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Assumed. Holds the role as TPTP spells it: `axiom`, `hypothesis`, `lemma` and so on.
    Premise(&'static str),
    NegatedConjecture,
    Conjecture,
    /// A conjecture whose outer existential bindings are wanted.
    Question,
    /// Describes a model, and is no part of a problem.
    Interpretation,
}

impl Role {
    pub fn is_to_be_proved(self) -> bool {
        matches!(self, Self::Conjecture | Self::Question)
    }
}

impl Problem {
    pub(crate) fn has_conjecture(&self) -> bool {
        self.conjecture_count() > 0
    }

    pub(crate) fn formula_count(&self) -> usize {
        self.formulas.len() + self.higher.as_ref().map_or(0, |it| it.formulas.len())
    }

    pub(crate) fn conjecture_count(&self) -> usize {
        self.formulas.iter().filter(|input| input.role.is_to_be_proved()).count()
            + self.higher.as_ref().map_or(0, |it| it.conjectures().len())
    }

    /// Makes it enough to prove one conjecture, by assuming that all but the last are false.
    pub(crate) fn weaken_to_any_conjecture(&mut self) {
        let is_goal = |it: &&mut InputFormula| it.role.is_to_be_proved();
        for input in self.formulas.iter_mut().filter(is_goal).rev().skip(1) {
            input.formula = Formula::Not(Box::new(input.formula.clone()));
            (input.role, input.wording) = (Role::NegatedConjecture, input.wording.negated());
        }
        if let Some(higher) = self.higher.as_mut().map(Arc::make_mut) {
            for index in higher.conjectures().into_iter().rev().skip(1) {
                let input = &mut higher.formulas[index];
                input.formula = higher.bank.not(input.formula);
                (input.role, input.wording) = (Role::NegatedConjecture, input.wording.negated());
            }
        }
    }

    /// Whether any symbol or variable has the sort `$i`.
    pub(crate) fn has_individuals(&self) -> bool {
        let signature = &self.signature;
        let mut sorts = signature
            .symbols()
            .flat_map(|it| signature[it].arguments.iter().chain(&signature[it].result));
        let mut found = sorts.any(|&sort| sort == Sort::INDIVIDUAL);
        for input in &self.formulas {
            input.formula.for_each_atom(&mut |atom| {
                atom.for_each_variable(&mut |variable| found |= variable.sort == Sort::INDIVIDUAL);
            });
        }
        found
    }

    /// Whether most premises are unit equations.
    pub(crate) fn is_mostly_equations(&self) -> bool {
        let is_equation = |formula: &Formula| {
            formula.as_clause().is_some_and(|it| matches!(it[..], [(_, Atom::Equality(_))]))
        };
        let premises = || self.formulas.iter().filter(|it| !it.role.is_to_be_proved());
        2 * premises().filter(|it| is_equation(&it.formula)).count() > premises().count()
    }

    /// Whether Skolemising leaves no variable.
    pub(crate) fn is_ground(&self) -> bool {
        /// `sign` is `None` within an equivalence.
        fn is_ground(formula: &Formula, sign: Option<bool>) -> bool {
            let opposite = sign.map(|sign| !sign);
            let signs = match formula {
                Formula::ForAll(..) if sign != Some(false) => return false,
                Formula::Exists(..) if sign != Some(true) => return false,
                Formula::Not(_) | Formula::Implies(_) => [opposite, sign],
                Formula::Equivalent(_) => [None; 2],
                _ => [sign; 2],
            };
            formula.operands().iter().enumerate().all(|(at, it)| is_ground(it, signs[at.min(1)]))
        }
        self.higher.is_none()
            && self
                .formulas
                .iter()
                .all(|it| is_ground(&it.formula, Some(!it.role.is_to_be_proved())))
            && self
                .abbreviations
                .iter()
                .all(|it| !matches!(&it.body, Body::Formula(body) if !is_ground(body, None)))
    }

    pub(crate) fn status_if_refuted(&self) -> Status {
        if self.has_conjecture() { Status::Theorem } else { Status::Unsatisfiable }
    }

    pub(crate) fn status_if_satisfied(&self) -> Status {
        if self.has_conjecture() { Status::CounterSatisfiable } else { Status::Satisfiable }
    }
}
