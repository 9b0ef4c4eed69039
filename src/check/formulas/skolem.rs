//! What a Skolemisation step must state.

use fnv::{FnvHashMap, FnvHashSet};

use super::{Verdict, require};
use crate::logic::{Formula, Signature, Substitution, Term, Variable};

/// `parent`, whose binders are distinct, with each witness in place of its existential variable.
pub fn replace(
    parent: &Formula,
    witnesses: &Substitution,
    signature: &Signature,
) -> Verdict<Formula> {
    let pending = witnesses.iter().map(|(variable, witness)| (*variable, witness)).collect();
    let (outside, replaced) = Default::default();
    let (mut skolemizer, mut result) =
        (Skolemizer { signature, pending, outside, replaced }, parent.clone());
    skolemizer.visit(&mut result, true)?;
    require(
        skolemizer.pending.is_empty(),
        "its variable is not existential, or not under `&`, `|`, `!` and `?` alone",
    )?;
    Ok(result)
}

struct Skolemizer<'a> {
    signature: &'a Signature,
    /// The witnesses whose binders are yet to be met.
    pending: FnvHashMap<Variable, &'a Term>,
    /// The variables that are still bound around the present subformula.
    outside: FnvHashSet<Variable>,
    replaced: FnvHashMap<Variable, &'a Term>,
}

impl Skolemizer<'_> {
    /// A binder goes only where the subformula is plainly positive.
    fn visit(&mut self, formula: &mut Formula, is_positive: bool) -> Verdict {
        let mut kept = Vec::new();
        match formula {
            Formula::Atom(atom) => {
                let image = |it| self.replaced.get(&it).map(|&witness| witness.clone());
                *atom = atom.substitute(&mut |it| image(it).unwrap_or(Term::Variable(it)));
            }
            Formula::Exists(bound, body) if is_positive => {
                self.replace_block(bound, body)?;
                kept.clone_from(bound);
            }
            Formula::ForAll(bound, _) => kept.clone_from(bound),
            _ => {}
        }
        let is_positive = is_positive
            && !matches!(formula, Formula::Not(_) | Formula::Implies(_) | Formula::Equivalent(_));
        self.outside.extend(&kept);
        formula.operands_mut().iter_mut().try_for_each(|it| self.visit(it, is_positive))?;
        kept.iter().for_each(|variable| _ = self.outside.remove(variable));
        Ok(())
    }

    fn replace_block(&mut self, bound: &mut Vec<Variable>, body: &Formula) -> Verdict {
        if !bound.iter().any(|variable| self.pending.contains_key(variable)) {
            return Ok(());
        }
        let needed = self.dependencies(body);
        for variable in bound.iter() {
            if let Some(witness) = self.pending.remove(variable) {
                self.verify_witness(*variable, witness, &needed)?;
                self.replaced.insert(*variable, witness);
            }
        }
        bound.retain(|variable| !self.replaced.contains_key(variable));
        Ok(())
    }

    /// The variables from outside that `body` has, once the outer witnesses are in place.
    fn dependencies(&self, body: &Formula) -> FnvHashSet<Variable> {
        let mut found = FnvHashSet::default();
        body.for_each_atom(&mut |atom| atom.for_each_variable(&mut |it| _ = found.insert(it)));
        for witness in found.clone().iter().filter_map(|variable| self.replaced.get(variable)) {
            witness.for_each_variable(&mut |argument| _ = found.insert(argument));
        }
        found.retain(|variable| self.outside.contains(variable));
        found
    }

    fn verify_witness(
        &self,
        variable: Variable,
        witness: &Term,
        needed: &FnvHashSet<Variable>,
    ) -> Verdict {
        let Term::Application(function, arguments) = witness else {
            return Err("its Skolem term is a variable");
        };
        let result = self.signature[*function].result;
        require(result == Some(variable.sort), "its Skolem term is ill sorted")?;
        let arguments = arguments.iter().map(|argument| match argument {
            Term::Variable(argument) => Ok(*argument),
            Term::Application(..) => Err("an argument of its Skolem term is no variable"),
        });
        let arguments: FnvHashSet<Variable> = arguments.collect::<Verdict<_>>()?;
        let is_in_scope = arguments.is_subset(&self.outside);
        require(is_in_scope, "an argument of its Skolem term is out of scope")?;
        let is_complete = needed.is_subset(&arguments);
        require(is_complete, "its Skolem term lacks a variable that the formula depends on")
    }
}
