//! How the lemmas use functions, and the instances of extensionality that this calls for.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::abstraction::Abstraction;
use super::close;
use crate::logic::lambda::{Bank, Binder, Head, Term, Type};
use crate::translate::Extensionality;
use crate::translate::lemmas::{Kind, Lemma};

const MAX_PAIRS: usize = 64;
const MAX_PAIR_SIZE: u32 = 400;
const MAX_SHAPE_SIZE: u32 = 2_000;

type Set<T> = IndexSet<T, FxBuildHasher>;

#[derive(Default)]
pub struct Survey {
    /// The fewest arguments that each constant has.
    pub arities: IndexMap<Term, usize, FxBuildHasher>,
    /// The types of the terms that are arguments.
    pub passed: Set<Type>,
    /// The types of the variables that are applied.
    pub applied: Set<Type>,
    /// For each argument of each constant, the functions that stand there, those of the goal first.
    places: IndexMap<(Term, usize), Vec<Term>, FxBuildHasher>,
    /// How many of those are the goal's.
    of_goal: FxHashMap<(Term, usize), usize>,
}

impl Survey {
    pub fn new(bank: &Bank, lemmas: &[Lemma]) -> Self {
        let (mut survey, mut seen) = (Self::default(), FxHashSet::default());
        for is_goal in [true, false] {
            for lemma in lemmas.iter().filter(|it| (it.kind <= Kind::Hypothesis) == is_goal) {
                for term in bank.subterms(lemma.formula, &mut seen) {
                    survey.note(bank, term);
                }
            }
            if is_goal {
                survey.of_goal = survey.places.iter().map(|(&at, it)| (at, it.len())).collect();
            }
        }
        survey
    }

    fn note(&mut self, bank: &Bank, term: Term) {
        let (head, operands) = (bank[term].head, bank.operands(term));
        for (at, &operand) in operands.iter().enumerate() {
            let arguments = if (head, at) == (Head::Apply, 0) { operands.len() - 1 } else { 0 };
            match bank[operand].head {
                // An equation between functions is stated for their values.
                Head::Constant(..) if head != Head::Equal => {
                    let least = self.arities.entry(operand).or_insert(arguments);
                    *least = arguments.min(*least);
                }
                Head::Variable(_, ty) if arguments > 0 => _ = self.applied.insert(ty),
                _ => {}
            }
            if at > 0 && matches!(head, Head::Apply | Head::Conditional) || head == Head::Tuple {
                self.passed.insert(bank[operand].ty);
                let is_function = bank.types.as_function(bank[operand].ty).is_some();
                if is_function && !matches!(bank[operand].head, Head::Variable(..)) {
                    self.places.entry((operands[0], at)).or_default().push(operand);
                }
            }
        }
    }

    /// Each says that two functions are equal if they agree.
    pub fn extensionality(&self, bank: &mut Bank, extent: Extensionality) -> Vec<Term> {
        let mut pairs = Set::default();
        let places = self.places.iter().filter(|_| extent != Extensionality::Equations);
        for (place, functions) in places {
            let functions = functions.iter().take(4 * MAX_PAIRS).map(|&it| close(bank, it));
            let functions: Vec<_> = functions.collect();
            for at in 0..functions.len().min(self.of_goal.get(place).copied().unwrap_or(0)) {
                for other in &functions[at + 1..] {
                    let size = bank[other.1].size.saturating_add(bank[functions[at].1].size);
                    if functions[at] != *other && size <= MAX_PAIR_SIZE && pairs.len() < MAX_PAIRS {
                        pairs.insert([functions[at].clone(), other.clone()]);
                    }
                }
            }
        }
        for &ty in self.passed.iter().filter(|_| extent == Extensionality::Axioms) {
            if bank.types.as_function(ty).is_some() {
                pairs.insert([(); 2].map(|()| (vec![ty], bank.variable(0, ty))));
            }
        }
        let law = |[(outer, left), (inner, right)]: [(Vec<Type>, Term); 2]| {
            let left = bank.shift(left, inner.len() as i32);
            let equation = bank.add(Head::Equal, &[left, right]);
            let agreement = bank.pointwise(equation).expect("they are functions");
            let law = bank.add(Head::Implies, &[agreement, equation]);
            bank.bind(Binder::ForAll, &[outer, inner].concat(), law)
        };
        pairs.into_iter().map(law).collect()
    }
}

/// Of a quantified formula, what it has in common with its instances.
pub fn shape(bank: &mut Bank, term: Term) -> Option<Term> {
    let is_quantified = matches!(bank[term].head, Head::Bind(Binder::ForAll | Binder::Exists, _));
    (is_quantified && bank[term].size <= MAX_SHAPE_SIZE)
        .then(|| Abstraction::of_subterms(bank, term).body)
}

/// Those that occur twice. With one name, each occurrence has the same Skolem terms, and a
/// formula that is both assumed and to be proved need not be taken apart.
pub fn repeated_shapes(bank: &mut Bank, lemmas: &[Lemma]) -> FxHashSet<Term> {
    let (mut seen, mut once, mut twice) = <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
    for lemma in lemmas {
        for parent in bank.subterms(lemma.formula, &mut seen) {
            let is_binder =
                matches!(bank[parent].head, Head::Bind(Binder::ForAll | Binder::Exists, _));
            for operand in if is_binder { Vec::new() } else { bank.operands(parent).to_vec() } {
                twice.extend(shape(bank, operand).filter(|&it| !once.insert(it)));
            }
        }
    }
    twice
}
