//! Which of the user's variables each Skolem symbol stands for.

use rustc_hash::FxHashMap;

use super::writer::Writer;
use crate::logic::stack::descend;
use crate::logic::{Atom, Formula, Inference, Statement, Symbol, Term, Variable};

/// Every pair of atoms is compared, so of each formula only so many are.
const MAX_ATOMS: usize = 200;

impl Writer<'_> {
    /// Of a run of Skolemisations that ends with this one, after the user's variables.
    pub(super) fn name_witnesses(&mut self, last: usize) -> Vec<String> {
        let (mut heads, mut origin) = (Vec::new(), last);
        while let Inference::Skolemize(witnesses) = &self.derivation[origin].inference {
            let head = |it: &(_, Term)| {
                if let Term::Application(head, _) = it.1 { Some(head) } else { None }
            };
            heads.extend(witnesses.iter().rev().filter_map(head));
            origin = self.derivation[origin].parents[0];
        }
        while let Some(&parent) = self.derivation[origin].parents.first() {
            origin = parent;
        }
        let variables = match &self.derivation[origin].statement {
            Statement::Formula(it) => variables(it, &self.derivation[last].statement, &heads),
            Statement::Clause(_) => Default::default(),
        };
        let names = self.listing.leaves.get(origin).map_or(&[][..], |it| &it.variables);
        let name = |head| {
            let variable = variables.get(&head).and_then(|it| names.get(it.index as usize));
            self.notation.rename(head, &variable.map_or("c".into(), |it| it.to_lowercase()))
        };
        heads.into_iter().rev().map(name).collect()
    }
}

/// Clausification renames variables, but keeps the shapes of atoms. So an atom of the Skolemised
/// statement shows what became of the variables in the like atom of the input.
fn variables(
    input: &Formula,
    skolemized: &Statement,
    heads: &[Symbol],
) -> FxHashMap<Symbol, Variable> {
    let (mut before, mut after, mut found) = (Vec::new(), Vec::new(), FxHashMap::default());
    input.for_each_atom(&mut |it| before.push(it));
    skolemized.for_each_atom(&mut |it| after.push(it));
    for atom in after.into_iter().take(MAX_ATOMS) {
        let like = before.iter().take(MAX_ATOMS).filter_map(|it| bindings(it, atom));
        let is_witness =
            |it: &Term| matches!(it, Term::Application(head, _) if heads.contains(head));
        let is_renaming = |it: &Vec<(Variable, &Term)>| {
            it.iter().all(|it| is_witness(it.1) || matches!(it.1, Term::Variable(_)))
        };
        // Where several are alike, any one's names might mislead.
        if let [bindings] = &Vec::from_iter(like.filter(is_renaming).take(2))[..] {
            for &(variable, value) in bindings {
                if let Term::Application(head, _) = value {
                    found.entry(*head).or_insert(variable);
                }
            }
        }
    }
    found
}

fn bindings<'a>(pattern: &Atom, atom: &'a Atom) -> Option<Vec<(Variable, &'a Term)>> {
    fn add<'a>(
        patterns: &[Term],
        terms: &'a [Term],
        found: &mut Vec<(Variable, &'a Term)>,
    ) -> bool {
        patterns.iter().zip(terms).all(|pair| match pair {
            (Term::Variable(variable), term) => {
                found.push((*variable, term));
                true
            }
            (Term::Application(f, patterns), Term::Application(g, terms)) => {
                f == g && descend(|| add(patterns, terms, found))
            }
            _ => false,
        })
    }
    let mut found = Vec::new();
    (pattern.predicate() == atom.predicate()
        && add(pattern.arguments(), atom.arguments(), &mut found))
    .then_some(found)
}
