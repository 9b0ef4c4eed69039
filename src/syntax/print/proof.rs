//! A derivation as TSTP text.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use fnv::{FnvHashMap, FnvHashSet};

use super::Print;
use super::clauses::open_clause;
use super::formula::language;
use super::vocabulary::Vocabulary;
use crate::logic::stack::with_room;
use crate::logic::{
    Abbreviation, Derivation, Formula, FreshNames, Inference, Meaning, Problem, Role, Signature,
    Statement, Step, Substitution, Symbol, Term, Variable, Wording,
};
use crate::syntax::labels;
use crate::syntax::read::{canonical, on_one_line};

/// What it takes from a problem to print one derivation from it.
#[derive(Clone, Debug)]
pub struct Listing {
    /// For each of the first steps, the input formula that it states.
    pub leaves: Vec<Leaf>,
    /// Avoids the names of all the problem's formulas, since other checkers look leaves up by name.
    names: FreshNames,
    pub abbreviations: Vec<Abbreviation>,
}

#[derive(Clone, Debug)]
pub struct Leaf {
    pub name: String,
    pub role: Role,
    wording: Wording,
    pub variables: Vec<String>,
}

impl Listing {
    pub fn new(problem: &Problem, derivation: &Derivation) -> Self {
        let leaves = derivation.steps.iter().map_while(|step| {
            let Inference::Input(index) = step.inference else { return None };
            let input = &problem.formulas[index];
            let variables =
                input.wording.variables.split_terminator(' ').map(String::from).collect();
            let (name, wording) = (input.name.clone(), input.wording.clone());
            Some(Leaf { name, role: input.role, wording, variables })
        });
        let names = FreshNames::avoiding("s", problem.formulas.iter().map(|input| &*input.name));
        Self { leaves: leaves.collect(), names, abbreviations: problem.abbreviations.clone() }
    }

    pub fn uses_conjecture(&self) -> bool {
        self.leaves.iter().any(|leaf| leaf.role.is_to_be_proved())
    }

    pub fn all<'a>(&'a self, derivation: &'a Derivation) -> impl Display + 'a {
        fmt::from_fn(|out| with_room(|| Printer::new(self, derivation, out).all()))
    }

    /// The formulas that the user wrote, with as much as it takes to give them their meaning.
    pub fn core<'a>(&'a self, derivation: &'a Derivation) -> impl Display + 'a {
        fmt::from_fn(|out| with_room(|| Printer::new(self, derivation, out).core()))
    }
}

/// That of which an axiom is a law.
pub fn theory(axiom: &Statement, signature: &Signature) -> &'static str {
    let mut symbols = BTreeSet::new();
    axiom.for_each_atom(&mut |it| it.for_each_symbol(&mut |it| _ = symbols.insert(it)));
    let theory = |symbol: Symbol| match signature.meaning(symbol) {
        Meaning::Free => None,
        Meaning::DistinctObject => Some("distinct_objects"),
        Meaning::Numeral | Meaning::Operator(_) => Some("arithmetic"),
        Meaning::Read | Meaning::Store { .. } => Some("arrays"),
        _ => Some("datatypes"),
    };
    symbols.into_iter().find_map(theory).unwrap_or("datatypes")
}

/// An input formula, under its own name in the proof and its name in the problem.
pub(super) fn write_leaf(
    [own, name]: [&str; 2],
    role: Role,
    text: &str,
    Wording { file, language, .. }: &Wording,
    out: &mut Formatter,
) -> fmt::Result {
    // CoqHammer allows no space before the name. Sledgehammer knows no escapes, and starts a
    // comment at any `%`.
    let is_awkward = |c| !matches!(c, ' '..='~') || matches!(c, '\'' | '%' | '\\');
    let (file, role) = (file.replace(is_awkward, "_"), labels::role_name(role));
    writeln!(out, "{language}({own}, {role}, {text}, file('{file}',{name})).")
}

/// The steps after the first few, which have been written under these names.
pub(super) fn write_refutation(
    signature: &Signature,
    steps: &[Step],
    names: Vec<String>,
    fresh: FreshNames,
    out: &mut Formatter,
) -> fmt::Result {
    let rest = &steps[names.len()..];
    let mut printer =
        Printer { leaves: &[], abbreviations: &[], signature, steps, fresh, names, out };
    rest.iter().try_for_each(|step| printer.step(step))
}

struct Printer<'a, 'o, 'f> {
    leaves: &'a [Leaf],
    abbreviations: &'a [Abbreviation],
    signature: &'a Signature,
    steps: &'a [Step],
    fresh: FreshNames,
    /// Of the steps so far.
    names: Vec<String>,
    out: &'o mut Formatter<'f>,
}

impl<'a, 'o, 'f> Printer<'a, 'o, 'f> {
    fn new(listing: &'a Listing, derivation: &'a Derivation, out: &'o mut Formatter<'f>) -> Self {
        let (Derivation { signature, steps }, fresh) = (derivation, listing.names.clone());
        let Listing { leaves, abbreviations, .. } = listing;
        Self { leaves, abbreviations, signature, steps, fresh, names: Vec::new(), out }
    }

    fn all(mut self) -> fmt::Result {
        let mut vocabulary = self.vocabulary(self.steps);
        let definitions = self.definitions(&mut vocabulary);
        if self.signature.is_typed() {
            vocabulary.declare(false, &mut self.fresh, self.out)?;
        }
        self.leaves(labels::leaf_role)?;
        let defined = self.define(definitions)?;
        for step in &self.steps[self.leaves.len()..] {
            match (&step.inference, &step.statement) {
                (Inference::Axiom, Statement::Formula(it)) if defined.contains_key(it) => {
                    self.names.push(defined[it].clone());
                }
                _ => self.step(step)?,
            }
        }
        Ok(())
    }

    /// Of the abbreviations that the vocabulary has or leads to, in order. It gains their symbols.
    fn definitions(&self, vocabulary: &mut Vocabulary) -> Vec<(Symbol, Formula)> {
        let mut definitions = Vec::new();
        for abbreviation in self.abbreviations.iter().rev() {
            if vocabulary.symbols.contains(&abbreviation.symbol) {
                let definition = abbreviation.definition();
                vocabulary.add_formula(&definition);
                definitions.push((abbreviation.symbol, definition));
            }
        }
        definitions.reverse();
        definitions
    }

    /// Gives the name of each one's line.
    fn define(
        &mut self,
        definitions: Vec<(Symbol, Formula)>,
    ) -> Result<FnvHashMap<Formula, String>, fmt::Error> {
        let signature = self.signature;
        let line = |(symbol, definition): (Symbol, Formula)| {
            let (name, text) = (self.fresh.fresh(), definition.display(signature).to_string());
            let new = format!("new_symbols({},[{}])", labels::ABBREVIATION, signature[symbol].name);
            writeln!(
                self.out,
                "tff({name}, definition, {text}, introduced(definition,[{new}],[]))."
            )?;
            Ok((definition, name))
        };
        definitions.into_iter().map(line).collect()
    }

    fn core(mut self) -> fmt::Result {
        let mut of_core = self.vocabulary(&self.steps[..self.leaves.len()]);
        let definitions = self.definitions(&mut of_core);
        let of_proof = self.vocabulary(self.steps);
        let objects: Vec<_> = of_proof.symbols.iter().filter(|&&it| self.is_object(it)).collect();
        let is_shown = |object: &&Symbol| of_core.symbols.contains(object);
        let unshown: Vec<_> = objects.windows(2).filter(|it| !it.iter().all(is_shown)).collect();

        // A datatype may matter through an instance, although no input formula mentions it.
        let vocabulary = Vocabulary { sorts: &of_core.sorts | &of_proof.sorts, ..of_core };
        let has_tff = self.leaves.iter().any(|leaf| leaf.wording.language.starts_with('t'));
        vocabulary.declare_with_meanings(has_tff, &mut self.fresh, self.out)?;
        self.leaves(|role| role)?;
        self.define(definitions)?;
        for pair in unshown {
            let [left, right] = [0, 1].map(|side| &self.signature[*pair[side]].name);
            let (name, source) =
                (self.fresh.fresh(), "introduced(tautology,[distinct_objects],[])");
            writeln!(self.out, "fof({name}, axiom, {left} != {right}, {source}).")?;
        }
        Ok(())
    }

    fn vocabulary(&self, steps: &[Step]) -> Vocabulary<'a> {
        let mut vocabulary = Vocabulary::new(self.signature);
        steps.iter().for_each(|step| vocabulary.add_step(step));
        vocabulary
    }

    fn is_object(&self, symbol: Symbol) -> bool {
        self.signature.meaning(symbol) == Meaning::DistinctObject
    }

    fn leaves(&mut self, printed_role: fn(Role) -> Role) -> fmt::Result {
        // A problem may repeat a name, but a derivation may not.
        let mut taken = FnvHashSet::default();
        for (Leaf { name, role, wording, .. }, step) in self.leaves.iter().zip(self.steps) {
            let own = if taken.insert(canonical(name)) { name.clone() } else { self.fresh.fresh() };
            let text = match wording.text.is_empty() {
                true => step.statement.display(self.signature).to_string(),
                false => on_one_line(&wording.text),
            };
            write_leaf([&own, name], printed_role(*role), &text, wording, self.out)?;
            self.names.push(own);
        }
        Ok(())
    }

    fn step(&mut self, step: &Step) -> fmt::Result {
        let (name, role) = (self.fresh.fresh(), labels::role_name(labels::role(&step.inference)));
        let (signature, rule) = (self.signature, labels::rule(step, self.steps));
        match &step.statement {
            Statement::Clause(literals) => open_clause(&name, role, literals, signature, self.out)?,
            Statement::Formula(formula) => {
                let language = language(signature);
                write!(self.out, "{language}({name}, {role}, {}", formula.display(signature))?;
            }
        }
        self.names.push(name);
        match step.inference {
            Inference::Axiom => {
                let theory = theory(&step.statement, signature);
                write!(self.out, ", introduced({rule},[{theory}],[])")?;
            }
            Inference::Arithmetic(ref weights) => {
                let weights = Vec::from_iter(weights.iter().map(ToString::to_string)).join(",");
                write!(self.out, ", introduced({rule},[farkas([{weights}])],[])")?;
            }
            Inference::Define(symbol) => {
                let name = &signature[symbol].name;
                write!(self.out, ", introduced({rule},[new_symbols(definition,[{name}])],[])")?;
            }
            _ => self.inference(rule, step)?,
        }
        self.out.write_str(").\n")
    }

    fn inference(&mut self, rule: &str, step: &Step) -> fmt::Result {
        write!(self.out, ", inference({rule},[status({})", labels::status(&step.inference))?;
        if let Inference::Skolemize(witnesses) = &step.inference {
            self.witnesses(witnesses)?;
        }
        self.out.write_str("],[")?;
        for (place, &parent) in step.parents.iter().enumerate() {
            write!(self.out, "{}{}", if place == 0 { "" } else { "," }, self.names[parent])?;
            if let Inference::Chain(substitutions) = &step.inference {
                self.bindings(parent, &substitutions[place])?;
            }
        }
        self.out.write_str("])")
    }

    fn witnesses(&mut self, witnesses: &Substitution) -> fmt::Result {
        let signature = self.signature;
        let mut heads = Vec::new();
        for (_, witness) in witnesses {
            witness.for_each_symbol(&mut |head| heads.push(&*signature[head].name));
        }
        write!(self.out, ",new_symbols(skolem,[{}])", heads.join(","))?;
        let mut signature = Cow::Borrowed(signature);
        // An annotation has its own syntax, which is first-order.
        if signature.is_curried {
            signature.to_mut().is_curried = false;
        }
        witnesses.iter().try_for_each(|(variable, witness)| {
            write!(self.out, ",skolemize({variable},{})", witness.display(&signature))
        })
    }

    /// A variable that is not bound stands for the one of its name in the step itself.
    fn bindings(&mut self, parent: usize, substitution: &Substitution) -> fmt::Result {
        let mut opening = ":[";
        for (variable, value) in substitution {
            let name = self.variable_name(parent, *variable);
            if !matches!(value, Term::Variable(own) if own.to_string() == name) {
                let kind = if self.signature.is_curried { "$thf" } else { "$fot" };
                write!(
                    self.out,
                    "{opening}bind({name},{kind}({}))",
                    value.display(self.signature)
                )?;
                opening = ",";
            }
        }
        self.out.write_str(if opening == "," { "]" } else { "" })
    }

    fn variable_name(&self, step: usize, variable: Variable) -> String {
        let written =
            self.leaves.get(step).and_then(|leaf| leaf.variables.get(variable.index as usize));
        written.cloned().unwrap_or_else(|| variable.to_string())
    }
}
