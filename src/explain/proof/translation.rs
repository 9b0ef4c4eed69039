//! The steps from a higher-order problem to the leaves of its refutation.

use super::Kind;
use super::writer::{Source, Writer};
use crate::explain::lambda::LambdaNotation;
use crate::logic::lambda::{self, Rule};
use crate::syntax::TranslationListing;

impl<'a> Writer<'a> {
    pub(super) fn translation(
        &mut self,
        TranslationListing { problem, derivation }: TranslationListing,
    ) {
        let mut sources: Vec<Source> = Vec::new();
        for lambda::Step { formula, rule, parents } in &derivation.steps {
            let parents = Vec::from_iter(parents.iter().map(|&it| sources[it]));
            let source = match rule {
                Rule::Input(index) => {
                    let input = &problem.formulas[*index];
                    let statement = self.spell(*formula);
                    self.input(&input.name, input.role, statement)
                }
                Rule::Negate => self.suppose(&parents),
                Rule::Specialize(_) | Rule::Split => parents[0],
                Rule::Instantiate | Rule::Convert => {
                    let statement = self.spell(*formula);
                    self.push(Kind::Numbered, "Lemma", statement, &parents)
                }
                Rule::Skolemize(constants) => {
                    let names =
                        Vec::from_iter(constants.iter().map(|_| self.notation.fresh_name("c")));
                    self.lambdas().renamed.extend(constants.iter().copied().zip(names.clone()));
                    let statement = self.spell(*formula);
                    self.choose(&names, statement, parents[0])
                }
                Rule::Define(constant)
                    if self.lambdas().unfold(*constant, derivation.bank.operands(*formula)[1]) =>
                {
                    Source::Theory("definition")
                }
                Rule::Define(_) => {
                    let statement = self.spell(*formula);
                    self.push(Kind::Numbered, "Definition", statement, &[])
                }
            };
            sources.push(source);
        }
        for (encoding, step) in derivation.encodings.iter().zip(self.derivation) {
            let source =
                encoding.step.map_or(Source::Theory("higher-order logic"), |it| sources[it]);
            self.note(source, step, false);
        }
    }

    fn spell(&mut self, term: lambda::Term) -> String {
        self.lambdas().expression(term).to_string()
    }

    fn lambdas(&mut self) -> &mut LambdaNotation<'a> {
        &mut self.notation.translation.as_mut().expect("the problem is higher-order").lambdas
    }
}
