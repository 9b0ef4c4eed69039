//! The part of a translation that a refutation uses, as a derivation for the checker.

use rustc_hash::FxHashMap;

use super::Translation;
use crate::logic::lambda::{
    Bank, Constant, Declaration, Derivation, Encoding, Head, Rule, Step, Term, Type,
};
use crate::logic::stack::descend;
use crate::logic::{self, Inference, Meaning, Signature, Symbol};

impl Translation {
    pub fn elaborate(&self, refutation: &logic::Derivation) -> Derivation {
        let signature = &refutation.signature;
        let mut encodings = Vec::new();
        for step in &refutation.steps {
            if let Inference::Input(formula) = step.inference {
                encodings.push(Encoding { formula, step: self.dictionary.steps[formula] });
            }
        }
        let steps = self.ancestors(&mut encodings);
        let (bank, symbols) = (self.log.bank.clone(), vec![None; signature.symbols().len()]);
        let mut sorts = self.dictionary.types.clone();
        sorts.resize(signature.sorts().len(), Type::INDIVIDUAL);
        for sort in signature.sorts() {
            sorts[sort.index()] =
                signature.numbers(sort).map_or(sorts[sort.index()], Type::of_numbers);
        }
        let derivation = Derivation { bank, steps, sorts, symbols, encodings };
        let mut writer = Writer { translation: self, signature, derivation };
        for step in &refutation.steps {
            let mut visit = |symbol| _ = writer.constant(symbol);
            step.statement.for_each_atom(&mut |atom| atom.for_each_symbol(&mut visit));
            if let Inference::Chain(substitutions) = &step.inference {
                substitutions.iter().flatten().for_each(|it| it.1.for_each_symbol(&mut visit));
            }
        }
        writer.derivation
    }

    /// The steps that the encodings need, which then refer to these.
    fn ancestors(&self, encodings: &mut [Encoding]) -> Vec<Step> {
        let all = &self.log.steps;
        let mut is_used = vec![false; all.len()];
        encodings.iter().filter_map(|it| it.step).for_each(|it| is_used[it] = true);
        for (index, step) in all.iter().enumerate().rev() {
            step.parents.iter().for_each(|&parent| is_used[parent] |= is_used[index]);
        }
        let used: Vec<_> = (0..all.len()).filter(|&it| is_used[it]).collect();
        let renumber = |step: &mut usize| *step = used.partition_point(|it| it < step);
        let mut steps: Vec<_> = used.iter().map(|&it| all[it].clone()).collect();
        steps.iter_mut().flat_map(|it| &mut it.parents).for_each(renumber);
        encodings.iter_mut().filter_map(|it| it.step.as_mut()).for_each(renumber);
        steps
    }
}

struct Writer<'a> {
    translation: &'a Translation,
    signature: &'a Signature,
    derivation: Derivation,
}

impl Writer<'_> {
    /// That of a free symbol, which is defined unless it is the problem's or the refutation's own.
    fn constant(&mut self, symbol: Symbol) -> Option<Constant> {
        let (Derivation { bank, sorts, symbols, .. }, declared) =
            (&mut self.derivation, &self.signature[symbol]);
        if symbols[symbol.index()].is_some() || declared.meaning != Meaning::Free {
            return symbols[symbol.index()];
        }
        let meaning = self.translation.dictionary.meanings.get(&symbol).copied();
        if let Some(Head::Constant(constant, _)) = meaning.map(|it| bank[it].head)
            && *bank[constant].name == declared.name
        {
            return Some(*symbols[symbol.index()].insert(constant));
        }
        let domains: Vec<_> = declared.arguments.iter().map(|it| sorts[it.index()]).collect();
        let range = declared.result.map_or(Type::BOOLEAN, |it| sorts[it.index()]);
        let ty = bank.types.function(&domains, range);
        let constant =
            *symbols[symbol.index()].insert(bank.declare(Declaration::free(&declared.name, ty)));
        if let Some(meaning) = meaning {
            let body = self.folded(meaning, symbol, &mut FxHashMap::default());
            let Derivation { bank, steps, .. } = &mut self.derivation;
            let name = bank.constant(constant);
            let formula = bank.add(Head::Equal, &[name, body]);
            steps.push(Step { formula, rule: Rule::Define(constant), parents: Vec::new() });
        }
        Some(constant)
    }

    /// The meaning of `own`, with the symbols of its large parts, so that what was shared stays so.
    fn folded(&mut self, term: Term, own: Symbol, done: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&folded) = done.get(&term) {
            return folded;
        }
        let (dictionary, bank): (_, &Bank) = (&self.translation.dictionary, &self.derivation.bank);
        let is_smaller = |symbol| {
            bank[dictionary.meanings[symbol]].depth < bank[dictionary.meanings[&own]].depth
        };
        let application = dictionary.applications.get(&term).filter(|it| is_smaller(&it.0));
        let mut operands = application.map_or(bank.operands(term), |it| &it.1).to_vec();
        operands.iter_mut().for_each(|it| *it = descend(|| self.folded(*it, own, done)));
        let constant = application.and_then(|it| descend(|| self.constant(it.0)));
        let bank = &mut self.derivation.bank;
        let folded = match constant.map(|it| bank.constant(it)) {
            Some(function) => bank.apply(function, &operands),
            None => bank.add(bank[term].head, &operands),
        };
        *done.entry(term).or_insert(folded)
    }
}
