//! Formulas as monotone combinations of literals, where entailment can be read off the structure.

use std::ptr;

use fnv::FnvHashSet;

use super::{Verdict, require};
use crate::logic::{Atom, Formula, Variable};

/// Each level doubles a normal form. The clausifier names subformulas long before this.
const MAX_EQUIVALENCE_DEPTH: usize = 16;

/// The `bool` of a junction or quantifier is true for `&` and `!`, and false for `|` and `?`.
pub enum Normal<'a> {
    Literal(bool, &'a Atom),
    Junction(bool, Vec<Normal<'a>>),
    Quantified(bool, Vec<Variable>, Box<Normal<'a>>),
}

impl<'a> Normal<'a> {
    pub fn new(formula: &'a Formula) -> Verdict<Self> {
        let is_shallow = equivalence_depth(formula) <= MAX_EQUIVALENCE_DEPTH;
        require(is_shallow, "it expands too deep a nest of equivalences")?;
        Ok(Self::signed(formula, true))
    }

    fn signed(formula: &'a Formula, sign: bool) -> Self {
        let join = |all, operands: &[(&'a Formula, bool)]| {
            Self::junction(all, operands.iter().map(|&(operand, sign)| Self::signed(operand, sign)))
        };
        let each = formula.operands().iter().map(|operand| Self::signed(operand, sign));
        match formula {
            Formula::Constant(value) => Self::Junction(*value == sign, Vec::new()),
            Formula::Atom(atom) => Self::Literal(sign, atom),
            Formula::Not(operand) => Self::signed(operand, !sign),
            Formula::And(_) => Self::junction(sign, each),
            Formula::Or(_) => Self::junction(!sign, each),
            Formula::Implies(sides) => join(!sign, &[(&sides[0], !sign), (&sides[1], sign)]),
            Formula::Equivalent(sides) => {
                let [a, b] = &**sides;
                let halves = [[(a, !sign), (b, true)], [(a, sign), (b, false)]];
                Self::junction(true, halves.iter().map(|half| join(false, half)))
            }
            Formula::ForAll(bound, body) => Self::signed(body, sign).quantify(sign, bound),
            Formula::Exists(bound, body) => Self::signed(body, sign).quantify(!sign, bound),
        }
    }

    /// Flattens, and evaluates constants.
    pub fn junction(all: bool, operands: impl Iterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for operand in operands {
            match operand {
                Self::Junction(inner, nested) if inner == all => flat.extend(nested),
                constant if constant.is_constant() => return constant,
                other => flat.push(other),
            }
        }
        <[Self; 1]>::try_from(flat).map_or_else(|flat| Self::Junction(all, flat), |[only]| only)
    }

    fn quantify(self, all: bool, bound: &[Variable]) -> Self {
        match self {
            _ if self.is_constant() || bound.is_empty() => self,
            Self::Quantified(inner, nested, body) if inner == all => {
                Self::Quantified(all, [bound, &nested].concat(), body)
            }
            _ => Self::Quantified(all, bound.to_vec(), Box::new(self)),
        }
    }

    fn is_constant(&self) -> bool {
        matches!(self, Self::Junction(_, operands) if operands.is_empty())
    }

    /// Entailment by the lattice laws (Whitman's condition) and the monotonicity of quantifiers.
    pub fn entails(&self, weaker: &Self) -> bool {
        entails(self, weaker, 0, &mut FnvHashSet::default())
    }
}

fn equivalence_depth(formula: &Formula) -> usize {
    let below = formula.operands().iter().map(equivalence_depth).max().unwrap_or(0);
    below + usize::from(matches!(formula, Formula::Equivalent(_)))
}

/// If `weak` is quantified, its first `freed` variables count as free. Remembering what has
/// `failed` keeps the search polynomial.
fn entails<'a>(
    strong: &Normal<'a>,
    weak: &Normal<'a>,
    freed: usize,
    failed: &mut FnvHashSet<(*const Normal<'a>, *const Normal<'a>)>,
) -> bool {
    use Normal::*;
    match (strong, weak) {
        (_, Quantified(_, bound, body)) if freed == bound.len() => entails(strong, body, 0, failed),
        (_, Junction(true, weak)) => weak.iter().all(|weak| entails(strong, weak, 0, failed)),
        (Junction(false, strong), _) => strong.iter().all(|s| entails(s, weak, freed, failed)),
        (Junction(true, conjuncts), Junction(false, disjuncts)) => {
            let pair = (ptr::from_ref(strong), ptr::from_ref(weak));
            let holds = !failed.contains(&pair)
                && (disjuncts.iter().any(|weak| entails(strong, weak, 0, failed))
                    || conjuncts.iter().any(|strong| entails(strong, weak, 0, failed)));
            if !holds {
                failed.insert(pair);
            }
            holds
        }
        (Junction(true, strong), _) => strong.iter().any(|s| entails(s, weak, freed, failed)),
        (_, Junction(false, weak)) => weak.iter().any(|weak| entails(strong, weak, 0, failed)),
        (Quantified(a, outer, body), Quantified(b, bound, _)) => {
            a == b
                && bound[freed..].starts_with(outer)
                && entails(body, weak, freed + outer.len(), failed)
        }
        (Literal(a, first), Literal(b, second)) => a == b && first == second,
        _ => false,
    }
}
