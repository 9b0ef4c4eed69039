//! Chooses the steps of a derivation that a reader needs, and puts them into words.
//!
//! A step of clausification is left out, and whatever uses it cites its source.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chain::{self, Consequence, Working};
use super::{Argument, Kind, Line, Step, laws};
use crate::explain::expression::listed;
use crate::explain::lambda::LambdaNotation;
use crate::explain::notation::{Meanings, Notation};
use crate::logic::{
    self, Atom, Derivation, Formula, Inference, Literal, Role, Statement, Symbol, Term,
};
use crate::syntax::{Listing, TranslationListing, printable, theory};

/// A proof that is one calculation of no more links shows each of them.
const SHORT_CALCULATION: usize = 8;

/// Where a statement comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Step(usize),
    Theory(&'static str),
}

pub(super) struct Writer<'a> {
    pub listing: &'a Listing,
    pub derivation: &'a [logic::Step],
    pub notation: Notation<'a>,
    steps: Vec<Step>,
    numbered: usize,
    /// By the derivation's step, and so is the next.
    sources: Vec<Source>,
    /// Whether the reader has seen the statement itself.
    is_stated: Vec<bool>,
    /// Of the problem's abbreviations.
    definitions: FxHashMap<Formula, Source>,
}

pub fn write(
    listing: &Listing,
    refutation: &Derivation,
    translation: Option<TranslationListing>,
) -> Argument {
    let meanings = translation.map(|TranslationListing { derivation, .. }| Meanings {
        lambdas: LambdaNotation::new(&derivation.bank),
        sorts: &derivation.sorts,
        symbols: &derivation.symbols,
    });
    let (notation, (steps, numbered, sources, is_stated, definitions)) =
        (Notation::new(&refutation.signature, meanings), Default::default());
    let mut writer = Writer {
        listing,
        derivation: &refutation.steps,
        notation,
        steps,
        numbered,
        sources,
        is_stated,
        definitions,
    };
    match translation {
        Some(translation) => writer.translation(translation),
        None => writer.inputs(),
    }
    writer.refutation();
    Argument { legend: writer.legend(), steps: writer.steps }
}

impl Writer<'_> {
    pub fn push(
        &mut self,
        kind: Kind,
        name: &str,
        statement: String,
        sources: &[Source],
    ) -> Source {
        self.numbered += usize::from(kind == Kind::Numbered);
        let name = match kind {
            Kind::Numbered => format!("{name} {}", self.numbered),
            _ => printable(name),
        };
        let step = |it: &Source| if let Source::Step(step) = *it { Some(step) } else { None };
        let premises = Vec::from_iter(IndexSet::<_>::from_iter(sources.iter().filter_map(step)));
        let (reasons, working) = (self.names(sources.iter().copied()), Vec::new());
        self.steps.push(Step { name, statement, premises, kind, reasons, working });
        Source::Step(self.steps.len() - 1)
    }

    fn names(&self, sources: impl Iterator<Item = Source>) -> Vec<String> {
        let name = |source| match source {
            Source::Step(step) => self.steps[step].name.clone(),
            Source::Theory(name) => name.replace('_', " "),
        };
        IndexSet::<_>::from_iter(sources).into_iter().map(name).collect()
    }

    pub fn input(&mut self, name: &str, role: Role, statement: String) -> Source {
        self.push(
            if role.is_to_be_proved() { Kind::Goal } else { Kind::Given },
            name,
            statement,
            &[],
        )
    }

    pub fn suppose(&mut self, goals: &[Source]) -> Source {
        self.push(Kind::Supposition, "supposition", "that the theorem is false".into(), goals)
    }

    pub fn choose(&mut self, names: &[String], statement: String, source: Source) -> Source {
        let statement = format!("Take {} such that {statement}", listed(names));
        self.push(Kind::Numbered, "Choice", statement, &[source])
    }

    fn inputs(&mut self) {
        let (leaves, mut atoms) = (self.listing.leaves.iter().zip(self.derivation), Vec::new());
        leaves.clone().for_each(|(_, step)| step.statement.for_each_atom(&mut |it| atoms.push(it)));
        self.notation.choose_signs(&atoms);
        for (leaf, step) in leaves.clone() {
            let source =
                self.input(&leaf.name, leaf.role, self.statement(&step.statement, &leaf.variables));
            self.note(source, step, true);
        }
        let premises = leaves.filter(|it| !it.0.role.is_to_be_proved());
        let operations = premises.filter_map(|it| laws::associative_operation(&it.1.statement));
        operations.for_each(|it| self.notation.make_associative(it));
        self.abbreviations();
    }

    /// Those that the derivation mentions, or leads to.
    fn abbreviations(&mut self) {
        let (mut needed, mut definitions) = (FxHashSet::default(), Vec::new());
        let add = |it: &Statement, needed: &mut FxHashSet<Symbol>| {
            it.for_each_atom(&mut |it| it.for_each_symbol(&mut |it| _ = needed.insert(it)));
        };
        self.derivation.iter().for_each(|it| add(&it.statement, &mut needed));
        for abbreviation in self.listing.abbreviations.iter().rev() {
            if needed.contains(&abbreviation.symbol) {
                definitions.push(Statement::Formula(abbreviation.definition()));
                add(&definitions[definitions.len() - 1], &mut needed);
            }
        }
        for definition in definitions.into_iter().rev() {
            let source =
                self.push(Kind::Numbered, "Definition", self.statement(&definition, &[]), &[]);
            let Statement::Formula(formula) = definition else { continue };
            self.definitions.insert(formula, source);
        }
    }

    fn refutation(&mut self) {
        let (derivation, is_direct) = (self.derivation, self.is_direct());
        let is_choice = |it: &logic::Step| matches!(it.inference, Inference::Skolemize(_));
        let continued = derivation.iter().filter(|it| is_choice(it)).map(|it| it.parents[0]);
        let (continued, mut arbitrary) = (FxHashSet::from_iter(continued), Vec::new());
        for (index, step) in derivation.iter().enumerate().skip(self.sources.len()) {
            let parents = Vec::from_iter(step.parents.iter().map(|&it| self.sources[it]));
            let is_of_goal = parents.first().is_some_and(|&it| self.kind(it) == Some(Kind::Goal));
            let shown = self.steps.len();
            let source = match &step.inference {
                Inference::Input(_) => unreachable!("the inputs come first"),
                Inference::Arithmetic(_) => Source::Theory("arithmetic"),
                Inference::Axiom => match &step.statement {
                    Statement::Formula(it) if self.definitions.contains_key(it) => {
                        self.definitions[it]
                    }
                    statement => Source::Theory(theory(statement, self.notation.signature)),
                },
                Inference::Negate if !is_direct => {
                    let goals = (0..shown)
                        .map(Source::Step)
                        .filter(|&it| self.kind(it) == Some(Kind::Goal));
                    self.suppose(&Vec::from_iter(goals))
                }
                Inference::Skolemize(_) if !continued.contains(&index) => {
                    let names = self.name_witnesses(index);
                    if is_of_goal {
                        arbitrary = names;
                        parents[0]
                    } else {
                        self.choose(&names, self.statement(&step.statement, &[]), parents[0])
                    }
                }
                Inference::Negate
                | Inference::Conjoin
                | Inference::Transform(_)
                | Inference::Skolemize(_) => parents[0],
                Inference::Define(symbol) => {
                    let is_predicate = self.notation.signature[*symbol].result.is_none();
                    self.notation.rename(*symbol, if is_predicate { "φ" } else { "τ" });
                    self.push(
                        Kind::Numbered,
                        "Definition",
                        self.statement(&step.statement, &[]),
                        &[],
                    )
                }
                Inference::Chain(_) if index + 1 < derivation.len() => self.lemma(step, &parents),
                Inference::Chain(_) => {
                    self.conclude(step, &parents, is_direct.then_some(&arbitrary))
                }
            };
            self.note(source, step, self.steps.len() > shown);
        }
    }

    fn lemma(&mut self, step: &logic::Step, parents: &[Source]) -> Source {
        let mut atoms = step.statement.as_clause().into_iter().flatten();
        let is_trivial = |(sign, atom): (bool, &Atom)| match atom {
            Atom::Equality(sides) => sign && self.term(&sides[0]) == self.term(&sides[1]),
            Atom::Predicate(..) => false,
        };
        if let Some(&first) = parents.first().filter(|_| atoms.any(is_trivial)) {
            return first;
        }
        let source =
            self.push(Kind::Numbered, "Lemma", self.statement(&step.statement, &[]), parents);
        let working = self.lines(self.working(step));
        self.steps.last_mut().expect("it is new").working =
            if working.len() > 1 { working } else { Vec::new() };
        source
    }

    /// A direct proof has the names of its arbitrary constants.
    fn conclude(
        &mut self,
        step: &logic::Step,
        parents: &[Source],
        direct: Option<&Vec<String>>,
    ) -> Source {
        let (mut working, mut statement) = (self.working(step), "This is a contradiction".into());
        if let (Some(names), Working::Calculation { contradicts, .. }) = (direct, &mut working) {
            *contradicts = None;
            statement = if names.is_empty() {
                "Calculate".into()
            } else {
                format!("For any {}", listed(names))
            };
        }
        let parents =
            Vec::from_iter(parents.iter().copied().filter(|&it| self.kind(it) != Some(Kind::Goal)));
        let (working, source) =
            (self.lines(working), self.push(Kind::Conclusion, "Conclusion", statement, &parents));
        self.steps.last_mut().expect("it is new").working = working;
        source
    }

    /// Whether the goal is an equation, which only the last step uses, as the ends of a calculation.
    fn is_direct(&self) -> bool {
        let mut is_of_goal = Vec::new();
        for (index, step) in self.derivation.iter().enumerate() {
            let is_goal =
                self.listing.leaves.get(index).is_some_and(|it| it.role.is_to_be_proved());
            let uses_goal = step.parents.iter().any(|&it| is_of_goal[it]);
            let is_equation =
                matches!(step.statement.as_clause().as_deref(), Some([(true, Atom::Equality(_))]));
            match step.inference {
                Inference::Input(_) if is_goal && !is_equation => return false,
                Inference::Conjoin => return false,
                Inference::Chain(_) if uses_goal => {
                    return index + 1 == self.derivation.len()
                        && matches!(self.working(step), Working::Calculation { contradicts: Some(it), .. } if is_of_goal[it]);
                }
                _ => is_of_goal.push(is_goal || uses_goal),
            }
        }
        false
    }

    fn working(&self, step: &logic::Step) -> Working {
        let Inference::Chain(substitutions) = &step.inference else {
            unreachable!("it is a chain")
        };
        chain::working(self.derivation, step, substitutions, |it| {
            self.is_stated.get(it) == Some(&true)
        })
    }

    fn lines(&self, working: Working) -> Vec<Line> {
        let line = |text, parents: &[usize]| Line {
            margin: String::new(),
            text,
            reasons: self.names(parents.iter().map(|&it| self.sources[it])),
        };
        let mut lines: Vec<Line> = Vec::new();
        match working {
            Working::Calculation { start, links, contradicts } => {
                let is_long = self.numbered > 0 || links.len() > SHORT_CALCULATION;
                let (start, links) =
                    (self.term(&start), links.iter().map(|(it, by)| (self.term(it), *by)));
                for (term, parents) in laws::condense(&start, links, |it| {
                    is_long && laws::is_routine(&self.derivation[it].statement)
                }) {
                    lines.push(Line {
                        margin: start.clone(),
                        ..line(format!("= {term}"), &parents)
                    });
                }
                lines.extend(contradicts.map(|it| line("But they differ".into(), &[it])));
            }
            Working::Consequences { supposes_not, lines: consequences } => {
                lines.extend(supposes_not.then(|| line("Suppose not.".into(), &[])));
                for Consequence { literals, parents } in consequences {
                    let mut next = line(self.clause(&literals), &parents);
                    let earlier = lines.pop_if(|it| it.text == next.text).map(|it| it.reasons);
                    next.reasons.splice(..0, earlier.into_iter().flatten());
                    lines.push(next);
                }
            }
        }
        lines
    }

    pub fn note(&mut self, source: Source, step: &logic::Step, is_shown: bool) {
        let mut is_ground = true;
        step.statement.for_each_atom(&mut |it| it.for_each_variable(&mut |_| is_ground = false));
        self.sources.push(source);
        self.is_stated.push(is_shown && is_ground && step.inference != Inference::Negate);
    }

    fn kind(&self, source: Source) -> Option<Kind> {
        if let Source::Step(step) = source { Some(self.steps[step].kind) } else { None }
    }

    fn statement(&self, statement: &Statement, variables: &[String]) -> String {
        match statement {
            Statement::Formula(formula) => self.notation.statement(formula, variables).to_string(),
            Statement::Clause(literals) => self.clause(literals),
        }
    }

    fn clause(&self, literals: &[Literal]) -> String {
        match Vec::from_iter(literals.iter().map(|it| (it.positive, &it.atom))) {
            literals if literals.is_empty() => "a contradiction".into(),
            literals => self.notation.clause(&literals).to_string(),
        }
    }

    fn term(&self, term: &Term) -> String {
        self.notation.term(term, &[]).to_string()
    }

    fn legend(&self) -> Vec<String> {
        let meanings =
            self.notation.signs().map(|(sign, name)| format!("X{}Y is {name}(X, Y)", sign.text));
        let associative =
            self.notation.signs().filter(|it| it.0.is_associative).map(|it| it.0.text.trim());
        let (meanings, associative) = (Vec::from_iter(meanings), Vec::from_iter(associative));
        let brackets = || {
            format!(
                "The proof leaves out the brackets that associativity of {} moves.",
                listed(&associative)
            )
        };
        let signs = (!meanings.is_empty()).then(|| format!("Here {}.", listed(&meanings)));
        signs.into_iter().chain((!associative.is_empty()).then(brackets)).collect()
    }
}
