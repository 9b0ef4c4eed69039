//! The formulas that the stages pass on, and the log of their derivations.

use rustc_hash::FxHashSet;

use crate::logic::lambda::{
    Bank, Binder, Constant, Declaration, Head, Problem, Rule, Step, Term, Type,
};
use crate::logic::{Cancel, Cancelled, FreshNames, Role};

/// A formula of more symbols is checked for sharing.
const LARGE: u32 = 4_000;
/// The first-order passes recurse, and have room for some times this depth.
const MAX_DEPTH: u32 = 2_000;

#[derive(Clone, Copy, Debug)]
pub struct Lemma {
    /// The normal form of its step's.
    pub formula: Term,
    pub step: usize,
    pub kind: Kind,
    pub type_variables: usize,
}

/// What it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Goal,
    Hypothesis,
    Definition,
    Fact,
}

pub struct Log {
    pub bank: Bank,
    pub steps: Vec<Step>,
    /// The constants that have been unfolded, each with its body.
    pub definitions: Vec<(Term, Term)>,
    skolem_names: FreshNames,
}

impl Log {
    /// Also gives the negated conjecture, and the premises in the order of their ranks.
    pub fn new(problem: &Problem, cancel: &Cancel) -> Result<(Self, Vec<Lemma>), Cancelled> {
        // Sledgehammer leaves this one out.
        const DEFAULT_RANK: u32 = 1_000;
        let skolem_names = problem.bank.fresh_names("sW");
        let mut log =
            Self { bank: problem.bank.clone(), steps: vec![], definitions: vec![], skolem_names };
        let (mut lemmas, mut conjectures) = (Vec::new(), Vec::new());
        for (index, input) in problem.formulas.iter().enumerate() {
            cancel.check()?;
            let kind = match input.role {
                Role::Premise("hypothesis") => Kind::Hypothesis,
                Role::Premise("definition") => Kind::Definition,
                Role::Premise(_) => Kind::Fact,
                _ => Kind::Goal,
            };
            let lemma = log.add(Rule::Input(index), Vec::new(), input.formula, kind);
            let lemma = Lemma { type_variables: input.type_variables().count(), ..lemma };
            if input.role.is_to_be_proved() { &mut conjectures } else { &mut lemmas }.push(lemma);
        }
        lemmas.sort_by_key(|it| problem.formulas[it.step].rank.unwrap_or(DEFAULT_RANK));
        if let Some(type_variables) = conjectures.iter().map(|it| it.type_variables).max() {
            let parents: Vec<_> = conjectures.iter().map(|it| it.step).collect();
            let conjuncts: Vec<_> = parents.iter().map(|&it| log.steps[it].formula).collect();
            let conjunction = log.bank.join(Head::And, &conjuncts);
            let negation = log.bank.not(conjunction);
            lemmas.push(Lemma {
                type_variables,
                ..log.add(Rule::Negate, parents, negation, Kind::Goal)
            });
        }
        Ok((log, lemmas))
    }

    pub fn derive(&mut self, rule: Rule, parent: Lemma, formula: Term) -> Lemma {
        self.add(rule, vec![parent.step], formula, parent.kind)
    }

    pub fn add(&mut self, rule: Rule, parents: Vec<usize>, formula: Term, kind: Kind) -> Lemma {
        self.steps.push(Step { formula, rule, parents });
        let (formula, step) = (self.bank.normalize(formula), self.steps.len() - 1);
        Lemma { formula, step, kind, type_variables: 0 }
    }

    pub fn specialize(&mut self, lemma: Lemma, types: Vec<Type>) -> Lemma {
        let instance = self.bank.specialize(self.steps[lemma.step].formula, &types);
        self.derive(Rule::Specialize(types), lemma, instance)
    }

    /// With values for some of its outer variables, under binders for the `new` ones.
    pub fn instantiate(&mut self, lemma: Lemma, new: &[Type], values: &[Option<Term>]) -> Lemma {
        let bank = &mut self.bank;
        let (types, _) = bank.strip(Binder::ForAll, lemma.formula, values.len());
        let kept: Vec<_> =
            types.iter().zip(values).filter(|it| it.1.is_none()).map(|it| *it.0).collect();
        let mut variables = bank.variables(&kept).into_iter();
        let value = |it: &Option<Term>| {
            it.map(|it| bank.shift(it, kept.len() as i32)).or_else(|| variables.next())
        };
        let values: Vec<_> = values.iter().filter_map(value).collect();
        let shown = shown_instance(bank, lemma.formula, &[new, &kept].concat(), &values);
        self.derive(Rule::Instantiate, lemma, shown)
    }

    pub fn skolem_constant(&mut self, ty: Type) -> Constant {
        self.bank.declare(Declaration::free(&self.skolem_names.fresh(), ty))
    }
}

/// Whether it is too deep, or shares too much, to be written out as a tree.
pub fn is_unwieldy(bank: &Bank, term: Term) -> bool {
    let shared_size = || bank.subterms(term, &mut FxHashSet::default()).len();
    bank[term].depth > MAX_DEPTH
        || bank[term].size > LARGE && bank[term].size as usize > 16 * shared_size()
}

/// Its free constants with their type arguments, once each.
pub fn constants(bank: &Bank, term: Term) -> Vec<(Term, Constant, Type)> {
    let constant = |term: Term| match bank[term].head {
        Head::Constant(constant, types) => Some((term, constant, types)),
        _ => None,
    };
    bank.subterms(term, &mut FxHashSet::default()).into_iter().filter_map(constant).collect()
}

/// An instance as the kernel wants to see it. The values are under binders for the `new` variables.
pub fn shown_instance(bank: &mut Bank, quantified: Term, new: &[Type], values: &[Term]) -> Term {
    let Head::Bind(binder, _) = bank[quantified].head else { unreachable!("it is quantified") };
    let quantified = bank.shift(quantified, new.len() as i32);
    let (types, body) = bank.strip(binder, quantified, values.len());
    let function = bank.bind(Binder::Lambda, &types, body);
    let redex = bank.apply(function, values);
    bank.bind(binder, new, redex)
}

/// The term with each image in place of its part, as a tree. Both may have free variables.
pub fn replaced(bank: &mut Bank, term: Term, images: &[(Term, Term)]) -> Term {
    if let Some(&(_, image)) = images.iter().find(|it| it.0 == term) {
        image
    } else if let Head::Bind(..) = bank[term].head {
        let inner: Vec<_> =
            images.iter().map(|&(part, it)| (bank.shift(part, 1), bank.shift(it, 1))).collect();
        bank.map(term, |bank, it| replaced(bank, it, &inner))
    } else {
        bank.map(term, |bank, it| replaced(bank, it, images))
    }
}
