//! Verifies the translation of a higher-order problem.
//!
//! The steps here keep a model of the problem a model, given values for their new constants. Each
//! first-order sort and symbol stands for a type and a constant, so that model is a first-order
//! structure too. The formulas that the refutation starts from are true in it, so there is none.

mod conversion;
mod embedding;
mod instance;
mod laws;
mod scope;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Verdict, Verified, require};
use crate::logic::lambda::{
    Bank, Binder, Constant, Derivation, Former, Head, Problem, Rule, Step, Term, Type,
};
use crate::logic::{self, Cancel, Inference, Meaning, Statement};
use conversion::Conversion;
use scope::Scopes;

/// A derivation that has passed [`check_translation`], its only constructor.
#[derive(Clone, Debug)]
pub struct VerifiedTranslation(Derivation);

impl VerifiedTranslation {
    pub fn derivation(&self) -> &Derivation {
        &self.0
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum TranslationFailure {
    /// The first that does not hold. The encodings count as further steps.
    BadStep {
        index: usize,
        reason: &'static str,
    },
    Cancelled,
}

/// Whether the formulas that the refutation of `first_order` starts from follow from the problem.
pub fn check_translation(
    problem: &Problem,
    mut derivation: Derivation,
    first_order: &logic::Problem,
    refutation: &Verified,
    cancel: &Cancel,
) -> Result<VerifiedTranslation, TranslationFailure> {
    let Derivation { bank, steps, sorts, symbols, encodings } = &mut derivation;
    let report = |index, verdict: Verdict| match verdict {
        _ if cancel.is_set() => Err(TranslationFailure::Cancelled),
        _ => verdict.map_err(|reason| TranslationFailure::BadStep { index, reason }),
    };
    report(0, require(bank.extends(&problem.bank), "its terms are not the problem's"))?;
    let (conversion, scopes, conjuncts, formers, seen, used) = Default::default();
    let mut kernel =
        Kernel { problem, bank, steps, conversion, scopes, conjuncts, formers, seen, used };
    (0..steps.len()).try_for_each(|index| report(index, kernel.verify(index)))?;

    let logic::Derivation { signature, steps: refuting } = refutation.derivation();
    let embedding = embedding::Embedding { signature, sorts, symbols };
    let places: FxHashMap<_, _> =
        encodings.iter().enumerate().map(|(at, it)| (it.formula, at)).collect();
    for leaf in refuting {
        let Inference::Input(formula) = leaf.inference else { continue };
        let place = places.get(&formula).copied();
        let verdict = match (place, &leaf.statement) {
            (Some(place), Statement::Formula(formula)) => embedding
                .formula(kernel.bank, formula)
                .and_then(|it| kernel.verify_encoding(it, encodings[place].step)),
            _ => Err("it is not accounted for"),
        };
        report(steps.len() + place.unwrap_or(0), verdict)?;
    }
    let is_plain = first_order.abbreviations.is_empty()
        && !first_order.has_conjecture()
        && embedding.adds_no_meaning(&problem.bank);
    report(steps.len(), require(is_plain, "its problem assumes more than its formulas"))?;
    Ok(VerifiedTranslation(derivation))
}

struct Kernel<'a> {
    problem: &'a Problem,
    bank: &'a mut Bank,
    steps: &'a [Step],
    conversion: Conversion,
    scopes: Scopes,
    /// Of each formula that has been split.
    conjuncts: FxHashMap<Term, FxHashSet<Term>>,
    formers: OnceCell<FxHashSet<Former>>,
    /// The subterms and constants of the steps so far.
    seen: FxHashSet<Term>,
    used: FxHashSet<Constant>,
}

impl Kernel<'_> {
    fn verify(&mut self, index: usize) -> Verdict {
        let Step { formula, ref rule, ref parents } = self.steps[index];
        require(parents.iter().all(|&at| at < index), "its parents do not all come before it")?;
        require(self.scopes.is_sentence(self.bank, formula), "it is no closed formula")?;
        let premises = match rule {
            Rule::Negate => Vec::new(),
            _ => parents.iter().map(|&at| self.premise(at)).collect::<Verdict<_>>()?,
        };
        require(
            matches!(rule, Rule::Input(_) | Rule::Negate) || self.bank[formula].is_monomorphic,
            "it has a type variable",
        )?;
        match (rule, &premises[..]) {
            (&Rule::Input(input), []) => require(
                self.problem.formulas.get(input).is_some_and(|it| it.formula == formula),
                "it differs from the problem's formula",
            ),
            (Rule::Negate, _) => self.verify_negation(formula, parents),
            (Rule::Specialize(types), &[parent]) => {
                self.verify_specialization(formula, parent, types)
            }
            (Rule::Instantiate, &[parent]) => require(
                instance::is_instance(self.bank, parent, formula, true),
                "it is no instance of its parent",
            ),
            (Rule::Skolemize(constants), &[parent]) => {
                self.verify_skolemization(formula, parent, constants)
            }
            (Rule::Split, &[parent]) => self.verify_split(formula, parent),
            (Rule::Convert, &[parent, ref equations @ ..]) => {
                let sides = equations.iter().map(|&it| self.sides(it));
                let rewritten = self.bank.replace(parent, &mut sides.collect::<Verdict<_>>()?);
                self.require_same(rewritten, formula, "it is not its first parent, rewritten")
            }
            (&Rule::Define(constant), []) => {
                let (name, body) = self.sides(formula)?;
                self.note(body);
                require(self.new_constant(constant)? == name, "it does not define its symbol")?;
                self.conversion.define(self.bank, name, body);
                Ok(())
            }
            _ => Err("it has the wrong number of parents for its rule"),
        }?;
        self.note(formula);
        Ok(())
    }

    /// In normal form.
    fn premise(&mut self, index: usize) -> Verdict<Term> {
        let step = self.steps.get(index).ok_or("its parent is missing")?;
        if let Rule::Input(input) = step.rule {
            require(
                !self.problem.formulas[input].role.is_to_be_proved(),
                "it assumes a conjecture",
            )?;
        }
        Ok(self.bank.normalize(step.formula))
    }

    fn verify_negation(&mut self, formula: Term, parents: &[usize]) -> Verdict {
        let conjectures = self.problem.conjectures().into_iter().map(Rule::Input);
        require(
            !parents.is_empty()
                && parents.iter().map(|&at| self.steps[at].rule.clone()).eq(conjectures),
            "its parents are not the conjectures",
        )?;
        let conjuncts: Vec<_> = parents.iter().map(|&at| self.steps[at].formula).collect();
        let conjunction = self.bank.join(Head::And, &conjuncts);
        let negation = self.bank.not(conjunction);
        self.require_same(negation, formula, "it is not the negation of its parents")
    }

    fn verify_skolemization(&mut self, formula: Term, parent: Term, new: &[Constant]) -> Verdict {
        require(self.bank[parent].is_monomorphic, "its parent has a type variable")?;
        let is_negated = self.bank[parent].head == Head::Not;
        let (types, body) = match is_negated {
            true => self.bank.strip(Binder::ForAll, self.bank.operands(parent)[0], new.len()),
            false => self.bank.strip(Binder::Exists, parent, new.len()),
        };
        let values = new.iter().map(|&it| self.new_constant(it)).collect::<Verdict<Vec<_>>>()?;
        require(
            values.iter().map(|&it| self.bank[it].ty).eq(types),
            "its new symbols do not stand for existential variables of its parent",
        )?;
        let instance = self.bank.instantiate(body, &values);
        let instance = if is_negated { self.bank.not(instance) } else { instance };
        self.require_same(instance, formula, "it is not its parent with the new symbols in place")
    }

    fn verify_specialization(&mut self, formula: Term, parent: Term, types: &[Type]) -> Verdict {
        let (problem, all) = (self.problem, &self.bank.types);
        let exists = |ty: Type| {
            let former = all.former(ty);
            matches!(former, Former::Named(_) if ty != Type::BOOLEAN && ty.numbers().is_none())
                || self.formers.get_or_init(|| formers(problem)).contains(&former)
        };
        require(
            problem.is_curried() || all.parts(types.to_vec(), |_| true).into_iter().all(exists),
            "it takes a type that the problem's dialect lacks",
        )?;
        let instance = self.bank.specialize(parent, types);
        self.require_same(instance, formula, "it is not its parent at those types")
    }

    fn verify_split(&mut self, formula: Term, parent: Term) -> Verdict {
        let bank = &mut *self.bank;
        let conjuncts = self.conjuncts.entry(parent);
        let conjuncts = conjuncts.or_insert_with(|| bank.conjuncts(parent).into_iter().collect());
        require(conjuncts.contains(&bank.normalize(formula)), "it is no conjunct of its parent")
    }

    fn verify_encoding(&mut self, formula: Term, step: Option<usize>) -> Verdict {
        require(self.scopes.is_sentence(self.bank, formula), "it is no closed formula")?;
        match step {
            Some(step) => {
                let parent = self.premise(step)?;
                self.require_same(parent, formula, "it does not say what its parent does")
            }
            None => require(
                laws::is_law(self.bank, &mut self.conversion, formula),
                "it is no law of higher-order logic",
            ),
        }
    }

    fn require_same(&mut self, left: Term, right: Term, reason: &'static str) -> Verdict {
        require(self.conversion.equates(self.bank, left, right), reason)
    }

    fn sides(&self, equation: Term) -> Verdict<(Term, Term)> {
        match (self.bank[equation].head, self.bank.operands(equation)) {
            (Head::Equal, &[left, right]) => Ok((left, right)),
            _ => Err("its rule calls for an equation"),
        }
    }

    /// It then counts as used.
    fn new_constant(&mut self, constant: Constant) -> Verdict<Term> {
        let declaration = &self.bank[constant];
        let is_new = constant.0 as usize >= self.problem.bank.declarations().len()
            && (declaration.meaning, declaration.parameters) == (Meaning::Free, 0);
        require(is_new && self.used.insert(constant), "its new symbol is already in use")?;
        Ok(self.bank.constant(constant))
    }

    fn note(&mut self, term: Term) {
        for subterm in self.bank.subterms(term, &mut self.seen) {
            if let Head::Constant(constant, _) = self.bank[subterm].head {
                self.used.insert(constant);
            }
        }
    }
}

/// Those of the types that its variables and its arguments have. In TF1 all types may have just one
/// element, so Booleans, tuples and functions are no types until a problem uses them.
fn formers(problem: &Problem) -> FxHashSet<Former> {
    let (bank, mut types) = (&problem.bank, Vec::new());
    for term in problem.subterms() {
        match bank[term].head {
            Head::Bind(Binder::ForAll | Binder::Exists, ty) => types.push(ty),
            Head::Constant(_, arguments) => {
                let (domains, range) = bank.types.uncurried(bank[term].ty);
                types.extend(bank.types.arguments(arguments).iter().chain(&domains));
                types.extend(Some(range).filter(|&it| it != Type::BOOLEAN));
            }
            _ => {}
        }
    }
    bank.types.parts(types, |_| true).into_iter().map(|it| bank.types.former(it)).collect()
}
