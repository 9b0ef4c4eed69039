//! The proof of a higher-order problem as TSTP text: the translation, then the refutation, in THF.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Print;
use super::declarations::Needed;
use super::lambda::{show_term, show_type, type_text};
use super::proof::{write_leaf, write_refutation};
use crate::logic::lambda::{Derivation, Problem, Rule, Step};
use crate::logic::stack::with_room;
use crate::logic::{self, FreshNames, Inference, Role, Wording};
use crate::syntax::labels;
use crate::syntax::read::{canonical, on_one_line};

/// What it takes to print a translation.
#[derive(Clone, Copy)]
pub struct TranslationListing<'a> {
    pub problem: &'a Arc<Problem>,
    pub derivation: &'a Derivation,
}

impl<'a> TranslationListing<'a> {
    pub fn all(self, refutation: &'a logic::Derivation) -> impl Display + 'a {
        fmt::from_fn(move |out| with_room(|| Printer::new(self, out).all(refutation)))
    }

    /// The formulas that the user wrote, with their declarations.
    pub fn core(self) -> impl Display + 'a {
        fmt::from_fn(move |out| Printer::new(self, out).core())
    }
}

struct Printer<'a, 'o, 'f> {
    problem: &'a Problem,
    derivation: &'a Derivation,
    fresh: FreshNames,
    /// Of the steps so far.
    names: Vec<String>,
    /// Those of the problem's that a step has.
    taken: FxHashSet<&'a str>,
    out: &'o mut Formatter<'f>,
}

impl<'a, 'o, 'f> Printer<'a, 'o, 'f> {
    fn new(listing: TranslationListing<'a>, out: &'o mut Formatter<'f>) -> Self {
        let TranslationListing { problem, derivation } = listing;
        let fresh = FreshNames::avoiding("s", problem.formulas.iter().map(|it| &*it.name));
        Self { problem, derivation, fresh, names: Vec::new(), taken: <_>::default(), out }
    }

    fn all(mut self, refutation: &logic::Derivation) -> fmt::Result {
        let Derivation { bank, steps, sorts, symbols, encodings } = self.derivation;
        let mut needed = Needed::new(bank, steps.iter().map(|it| it.formula));
        needed.constants.extend(symbols.iter().flatten());
        for step in steps {
            if let Rule::Specialize(types) = &step.rule {
                needed.types.extend(types);
            } else if let Rule::Skolemize(constants) = &step.rule {
                needed.constants.extend(constants);
            }
        }
        needed.declare(bank, true, &mut self.fresh, self.out)?;
        steps.iter().try_for_each(|step| self.step(step))?;

        let signature = refutation.signature.curried(|sort| type_text(bank, sorts[sort.index()]));
        let defined = steps.iter().enumerate().filter_map(|(at, it)| match it.rule {
            Rule::Define(constant) => Some((constant, at)),
            _ => None,
        });
        let definitions: FxHashMap<_, _> = defined.collect();
        let leaves =
            refutation.steps.iter().filter(|it| matches!(it.inference, Inference::Input(_)));
        let mut names = Vec::new();
        for (leaf, encoding) in leaves.zip(encodings) {
            let mut pending = Vec::new();
            leaf.statement.for_each_atom(&mut |it| {
                it.for_each_symbol(&mut |it| pending.extend(symbols[it.index()]))
            });
            let mut used = BTreeSet::new();
            while let Some(constant) = pending.pop() {
                if let Some(&step) = definitions.get(&constant).filter(|&&it| used.insert(it)) {
                    pending.extend(Needed::new(bank, [steps[step].formula]).constants);
                }
            }
            let parents =
                Vec::from_iter(encoding.step.iter().chain(&used).map(|&it| &*self.names[it]))
                    .join(",");
            let (name, formula, rule) =
                (self.fresh.fresh(), leaf.statement.display(&signature), labels::ENCODE);
            writeln!(
                self.out,
                "thf({name}, plain, {formula}, inference({rule},[status(thm)],[{parents}]))."
            )?;
            names.push(name);
        }
        write_refutation(&signature, &refutation.steps, names, self.fresh, self.out)
    }

    fn core(mut self) -> fmt::Result {
        let input =
            |step: &Step| if let Rule::Input(index) = step.rule { Some(index) } else { None };
        let inputs: Vec<_> = self.derivation.steps.iter().filter_map(input).collect();
        let formulas = inputs.iter().map(|&it| self.problem.formulas[it].formula);
        let bank = &self.derivation.bank;
        Needed::new(bank, formulas).declare(bank, false, &mut self.fresh, self.out)?;
        inputs.into_iter().try_for_each(|it| self.leaf(it, |role| role))
    }

    fn leaf(&mut self, index: usize, printed_role: fn(Role) -> Role) -> fmt::Result {
        let input = &self.problem.formulas[index];
        let own = if self.taken.insert(canonical(&input.name)) {
            input.name.clone()
        } else {
            self.fresh.fresh()
        };
        let (text, wording) = match &*input.wording.text {
            "" => (
                show_term(&self.problem.bank, input.formula).to_string(),
                &Wording { language: "thf", ..input.wording.clone() },
            ),
            text => (on_one_line(text), &input.wording),
        };
        write_leaf([&own, &input.name], printed_role(input.role), &text, wording, self.out)?;
        self.names.push(own);
        Ok(())
    }

    fn step(&mut self, step: &Step) -> fmt::Result {
        if let Rule::Input(index) = step.rule {
            return self.leaf(index, labels::leaf_role);
        }
        let (bank, name) = (&self.derivation.bank, self.fresh.fresh());
        let (role, status) = labels::role_and_status(&step.rule);
        write!(self.out, "thf({name}, {}, ", labels::role_name(role))?;
        let variables =
            self.type_variables(step).iter().map(|it| format!("{it}: $tType")).collect::<Vec<_>>();
        if !variables.is_empty() {
            write!(self.out, "! [{}] : ", variables.join(","))?;
        }
        write!(self.out, "{}, ", show_term(bank, step.formula))?;
        let mut parents = Vec::from_iter(step.parents.iter().map(|&it| &*self.names[it])).join(",");
        let mut details = format!("status({status})");
        self.names.push(name);
        match &step.rule {
            &Rule::Define(constant) => {
                let name = &bank[constant].name;
                return writeln!(
                    self.out,
                    "introduced(definition,[new_symbols(definition,[{name}])],[]))."
                );
            }
            Rule::Skolemize(constants) => {
                let names = Vec::from_iter(constants.iter().map(|&it| &*bank[it].name));
                details += &format!(",new_symbols(skolem,[{}])", names.join(","));
            }
            Rule::Specialize(types) => {
                let pairs = self
                    .type_variables(&self.derivation.steps[step.parents[0]])
                    .into_iter()
                    .zip(types);
                let bindings =
                    pairs.map(|(name, &ty)| format!("bind({name},$thf({}))", show_type(bank, ty)));
                parents += &format!(":[{}]", Vec::from_iter(bindings).join(","));
            }
            _ => {}
        }
        writeln!(
            self.out,
            "inference({},[{details}],[{parents}])).",
            labels::higher_rule(&step.rule)
        )
    }

    /// Their names.
    fn type_variables(&self, step: &Step) -> Vec<String> {
        match step.rule {
            Rule::Input(index) => {
                self.problem.formulas[index].type_variables().map(String::from).collect()
            }
            Rule::Negate => {
                let counts = step
                    .parents
                    .iter()
                    .map(|&it| self.type_variables(&self.derivation.steps[it]).len());
                (0..counts.max().unwrap_or(0)).map(|it| format!("T{it}")).collect()
            }
            _ => Vec::new(),
        }
    }
}
