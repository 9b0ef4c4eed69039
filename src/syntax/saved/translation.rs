//! Rebuilds the translation and the refutation of a saved higher-order proof. Nothing here says
//! that a step holds.

use rustc_hash::FxHashMap;

use super::proof::{self, Parsed, SavedProof, UNKNOWN_SOURCE, application, word};
use crate::logic::lambda::{self, Constant, Derivation, Encoding, Rule, Step};
use crate::logic::{InputFormula, Problem, Role};
use crate::syntax::labels;
use crate::syntax::read::{GeneralTerm, HigherLine, HigherProof, ProofLine, canonical};

pub struct SavedTranslation {
    pub derivation: Derivation,
    /// Of its steps and then its encodings, as the proof spells them.
    pub names: Vec<String>,
    /// The encodings as a problem, and its refutation.
    pub first_order: Problem,
    pub refutation: SavedProof,
}

/// Fails with the name of the first line that is malformed, and what is wrong with it.
pub fn read(
    problem: &lambda::Problem,
    proof: HigherProof,
) -> Result<SavedTranslation, (String, &'static str)> {
    let HigherProof {
        bank,
        lines,
        encodings: (mut leaves, signature),
        refutation,
        types,
        constants,
    } = proof;
    let mut reader =
        Reader { problem, constants: &constants, steps: Vec::new(), earlier: <_>::default() };
    for line in &lines {
        reader.step(line).map_err(|reason| (line.name.clone(), reason))?;
    }
    let encoding = |(formula, leaf): (usize, &ProofLine)| match reader.encoded_step(leaf) {
        Ok(step) => Ok(Encoding { formula, step }),
        Err(reason) => Err((leaf.name.clone(), reason)),
    };
    let encodings = leaves.iter().enumerate().map(encoding).collect::<Result<_, _>>()?;
    if let Some(line) =
        refutation.0.iter().find(|it| reader.earlier.contains_key(canonical(&it.name)))
    {
        return Err((line.name.clone(), REPEATED_NAME));
    }
    let names =
        lines.iter().map(|it| &it.name).chain(leaves.iter().map(|it| &it.name)).cloned().collect();

    let mut formulas = Vec::new();
    for leaf in &mut leaves {
        let input = InputFormula::unwritten(leaf.role, leaf.formula.clone());
        formulas.push(InputFormula { name: leaf.name.clone(), ..input });
        let name = GeneralTerm::Application(canonical(&leaf.name).into(), Vec::new());
        leaf.source = Some(GeneralTerm::Application("file".into(), vec![name; 2]));
    }
    let symbols =
        signature.symbols().map(|it| constants.get(&*signature[it].name).copied()).collect();
    let first_order = Problem { signature, formulas, ..Problem::default() };
    leaves.extend(refutation.0);
    let refutation = proof::read(&first_order, refutation.1, leaves, &|_, _| false);
    let derivation = Derivation { bank, steps: reader.steps, sorts: types, symbols, encodings };
    Ok(SavedTranslation { derivation, names, first_order, refutation })
}

const REPEATED_NAME: &str = "an earlier step has the same name";

struct Reader<'a> {
    problem: &'a lambda::Problem,
    constants: &'a FxHashMap<std::sync::Arc<str>, Constant>,
    steps: Vec<Step>,
    earlier: FxHashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn step(&mut self, line: &'a HigherLine) -> Parsed<()> {
        use GeneralTerm::List;
        let (rule, parents) = match line.source.as_ref().and_then(application) {
            Some(("file", [_, _])) => {
                (Rule::Input(line.input.ok_or("the problem has no formula of that name")?), vec![])
            }
            Some(("introduced", [kind, List(details), List(parents)])) if parents.is_empty() => {
                match (word(kind)?, &self.declared("definition", details)?[..]) {
                    ("definition", &[constant]) => (Rule::Define(constant), vec![]),
                    _ => return Err(UNKNOWN_SOURCE),
                }
            }
            Some(("inference", [name, List(details), List(parents)])) => {
                let (status, details) = details.split_first().ok_or(UNKNOWN_SOURCE)?;
                let rule = match labels::higher_rule_named(word(name)?).ok_or(UNKNOWN_SOURCE)? {
                    Rule::Skolemize(_) => Rule::Skolemize(self.declared("skolem", details)?),
                    Rule::Specialize(_) => Rule::Specialize(line.types.clone()),
                    rule => rule,
                };
                require_status(status, labels::role_and_status(&rule).1)?;
                (rule, self.parents(parents)?)
            }
            _ => return Err(UNKNOWN_SOURCE),
        };
        let role = match rule {
            Rule::Input(index) => self.problem.formulas[index].role,
            _ => labels::role_and_status(&rule).0,
        };
        if labels::leaf_role(line.role) != labels::leaf_role(role) {
            return Err("its role does not match its source");
        } else if self.earlier.insert(canonical(&line.name), self.steps.len()).is_some() {
            return Err(REPEATED_NAME);
        }
        self.steps.push(Step { formula: line.formula, rule, parents });
        Ok(())
    }

    /// The one parent that is no definition, if there is one.
    fn encoded_step(&self, line: &ProofLine) -> Parsed<Option<usize>> {
        use GeneralTerm::List;
        let Some((_, [_, List(details), List(parents)])) =
            line.source.as_ref().and_then(application)
        else {
            return Err(UNKNOWN_SOURCE);
        };
        require_status(details.first().ok_or(UNKNOWN_SOURCE)?, "thm")?;
        let mut parents = self.parents(parents)?;
        parents.retain(|&it| !matches!(self.steps[it].rule, Rule::Define(_)));
        match parents[..] {
            _ if line.role != Role::Premise("plain") => Err("its role does not match its source"),
            _ if self.earlier.contains_key(canonical(&line.name)) => Err(REPEATED_NAME),
            [] | [_] => Ok(parents.pop()),
            _ => Err("it has the wrong number of parents for its rule"),
        }
    }

    fn parents(&self, parents: &[GeneralTerm]) -> Parsed<Vec<usize>> {
        let parent = |parent| {
            let name = if let Some((":", [name, _])) = application(parent) { name } else { parent };
            self.earlier
                .get(word(name)?)
                .copied()
                .ok_or("one of its parents is not the name of an earlier step")
        };
        parents.iter().map(parent).collect()
    }

    /// Reads `new_symbols(kind,[symbol..])`, which is the only detail.
    fn declared(&self, kind: &str, details: &[GeneralTerm]) -> Parsed<Vec<Constant>> {
        let [detail] = details else { return Err(UNKNOWN_SOURCE) };
        match application(detail) {
            Some(("new_symbols", [stated, GeneralTerm::List(names)])) if word(stated)? == kind => {
                let unknown = "the symbol that it introduces is not declared";
                names
                    .iter()
                    .map(|it| self.constants.get(word(it)?).copied().ok_or(unknown))
                    .collect()
            }
            _ => Err(UNKNOWN_SOURCE),
        }
    }
}

fn require_status(stated: &GeneralTerm, expected: &str) -> Parsed<()> {
    match application(stated) {
        Some(("status", [it])) if word(it)? == expected => Ok(()),
        _ => Err("its status does not match its rule"),
    }
}
