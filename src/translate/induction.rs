//! Instances of the premises that are rules of induction or of coinduction, for the goal.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lemmas::{Kind, Lemma, Log, constants, replaced};
use crate::logic::lambda::{Bank, Binder, Head, Term, Type};
use crate::logic::{Cancel, Cancelled, Meaning};

/// No larger formula is a rule, or part of a property.
const MAX_SIZE: u32 = 400;
const MAX_ASSUMPTIONS: usize = 8;
/// How many lists of constants a rule is tried on.
const MAX_SUBJECTS: usize = 6;

/// `! [X..] : (A => B => conclusion)`, with further variables along the way.
struct Rule {
    lemma: Lemma,
    /// The types of `X..`.
    outer: Vec<Type>,
    /// Those that come before any further variable.
    conditions: Vec<Term>,
    conclusion: Term,
    /// The number of further variables.
    inner: usize,
}

/// What is assumed of the goal's own constants.
struct Context {
    /// Those that the goal has and no general fact has, which a theorem could be proved for all of.
    locals: Vec<Term>,
    /// The negated goal among them.
    assumptions: Vec<Lemma>,
}

/// The plainest instances come first, and those of the first rules.
pub fn add_inductions(
    log: &mut Log,
    lemmas: &mut Vec<Lemma>,
    budget: u64,
    cancel: &Cancel,
) -> Result<(), Cancelled> {
    if budget == 0 {
        return Ok(());
    }
    let (context, mut found) = (Context::new(&log.bank, lemmas), Vec::new());
    for &lemma in
        lemmas.iter().filter(|it| log.bank[it.formula].size <= MAX_SIZE).collect::<Vec<_>>()
    {
        cancel.check()?;
        let rule = Rule::new(&log.bank, lemma);
        let mut instances = context.inductions(&mut log.bank, &rule).unwrap_or_default();
        instances.extend(context.coinduction(&mut log.bank, &rule));
        let instances: IndexSet<_, FxBuildHasher> = instances.into_iter().collect();
        let earlier = found.len() / MAX_SUBJECTS;
        found.extend(
            instances.into_iter().zip(earlier..).map(|(values, rank)| (rank, lemma, values)),
        );
    }
    found.sort_by_key(|it| it.0);
    for (_, lemma, values) in found.into_iter().take(budget as usize) {
        lemmas.push(Lemma { kind: Kind::Goal, ..log.instantiate(lemma, &[], &values) });
    }
    Ok(())
}

impl Rule {
    fn new(bank: &Bank, lemma: Lemma) -> Self {
        let (outer, mut conclusion) = bank.strip(Binder::ForAll, lemma.formula, usize::MAX);
        let (mut conditions, mut inner) = (Vec::new(), 0);
        loop {
            conclusion = match (bank[conclusion].head, bank.operands(conclusion)) {
                (Head::Implies, &[condition, rest]) => {
                    conditions.extend(Some(condition).filter(|_| inner == 0));
                    rest
                }
                (Head::Bind(Binder::ForAll, _), &[body]) => {
                    inner += 1;
                    body
                }
                _ => return Self { lemma, outer, conditions, conclusion, inner },
            };
        }
    }

    /// Which of the outer variables it is, under so many further binders.
    fn place(&self, bank: &Bank, term: Term, inner: usize) -> Option<usize> {
        let Head::Variable(index, _) = bank[term].head else { return None };
        Some(self.outer.len() - 1 - (index as usize).checked_sub(inner)?)
    }
}

impl Context {
    fn new(bank: &Bank, lemmas: &[Lemma]) -> Self {
        let mut general_uses = FxHashMap::<_, usize>::default();
        let is_general = |it: &&Lemma| {
            it.kind > Kind::Hypothesis
                && matches!(bank[it.formula].head, Head::Bind(Binder::ForAll, _))
        };
        for lemma in lemmas.iter().filter(is_general) {
            constants(bank, lemma.formula)
                .iter()
                .for_each(|it| *general_uses.entry(it.0).or_default() += 1);
        }
        let of_goal = lemmas.iter().filter(|it| it.kind <= Kind::Hypothesis);
        let locals = of_goal.rev().flat_map(|it| constants(bank, it.formula)).filter(
            |&(term, constant, types)| {
                let ty = bank[term].ty;
                (bank[constant].meaning, types) == (Meaning::Free, Type::EMPTY)
                    && general_uses.get(&term).is_none_or(|&it| it < 3)
                    && ty != Type::BOOLEAN
            },
        );
        let locals: IndexSet<_, FxBuildHasher> = locals.map(|it| it.0).collect();
        let is_small = |it: &&Lemma| bank[it.formula].size <= MAX_SIZE;
        let mut assumptions: Vec<_> =
            lemmas.iter().filter(|it| !is_general(it)).filter(is_small).copied().collect();
        assumptions.sort_by_key(|it| it.kind);
        Self { locals: locals.into_iter().collect(), assumptions }
    }

    /// If the rule concludes `P @ t..`, its instances where `P` says that the assumptions about
    /// some constants are false. Other constants are either fixed or arbitrary.
    fn inductions(&self, bank: &mut Bank, rule: &Rule) -> Option<Vec<Vec<Option<Term>>>> {
        let (property, arguments) = bank.spine(rule.conclusion);
        let (place, arguments) = (rule.place(bank, property, rule.inner)?, arguments.to_vec());
        let is_assumed = |it: &Term| bank[*it].may_have((rule.outer.len() - 1 - place) as u32);
        (!arguments.is_empty() && rule.conditions.iter().any(is_assumed)).then_some(())?;
        let mut instances = Vec::new();
        let choices = self.subjects(bank, &arguments);
        for (kind, is_general) in [
            (Kind::Hypothesis, false),
            (Kind::Fact, true),
            (Kind::Goal, true),
            (Kind::Fact, false),
            (Kind::Goal, false),
        ] {
            for subjects in &choices {
                let about = self.about(bank, subjects, kind, rule);
                let others =
                    if is_general { self.values_in(bank, &about, subjects) } else { Vec::new() };
                let assumptions = self.about(bank, &[&subjects[..], &others].concat(), kind, rule);
                if assumptions.is_empty() {
                    continue;
                }
                let conjunction = bank.join(Head::And, &assumptions);
                let denial = bank.not(conjunction);
                let denial = bound(bank, Binder::ForAll, &others, denial);
                let mut values = vec![None; rule.outer.len()];
                for (&argument, &subject) in arguments.iter().zip(subjects) {
                    rule.place(bank, argument, rule.inner)
                        .into_iter()
                        .for_each(|at| values[at] = Some(subject));
                }
                values[place] = Some(bound(bank, Binder::Lambda, subjects, denial));
                instances.push(values);
            }
        }
        Some(instances)
    }

    /// If the rule is `R @ X.. => .. => p @ X..` and the goal `p @ t..`, its instance where `R` holds
    /// of every `t..` that the assumptions allow.
    fn coinduction(&self, bank: &mut Bank, rule: &Rule) -> Option<Vec<Option<Term>>> {
        let pattern = bank.operands(rule.conclusion).to_vec();
        let goal = self.assumptions.iter().take_while(|it| it.kind == Kind::Goal).find_map(|it| {
            let (Head::Not, &[goal]) = (bank[it.formula].head, bank.operands(it.formula)) else {
                return None;
            };
            let operands = bank.operands(goal);
            let fits = |(&own, &other): (&Term, &Term)| {
                own == other || rule.place(bank, own, 0).is_some() && bank[own].ty == bank[other].ty
            };
            let is_alike = (bank[goal].head, operands.len(), 0)
                == (bank[rule.conclusion].head, pattern.len(), rule.inner);
            (is_alike && pattern.iter().zip(operands).all(fits))
                .then(|| (it.formula, operands.to_vec()))
        });
        let ((negation, goal), mut values) = (goal?, vec![None; rule.outer.len()]);
        for (&own, &value) in pattern.iter().zip(&goal) {
            rule.place(bank, own, 0).into_iter().for_each(|at| values[at] = Some(value));
        }
        let (place, terms) = rule.conditions.iter().find_map(|&condition| {
            let (relation, arguments) = bank.spine(condition);
            let place = rule
                .place(bank, relation, 0)
                .filter(|&it| values[it].is_none() && !arguments.is_empty())?;
            Some((
                place,
                arguments
                    .iter()
                    .map(|&it| values[rule.place(bank, it, 0)?])
                    .collect::<Option<Vec<_>>>()?,
            ))
        })?;
        let locals = self.values_in(bank, &terms, &[]);
        let mut conjuncts = self.about(bank, &locals, Kind::Fact, rule);
        conjuncts.retain(|&it| it != negation);
        let types: Vec<_> = terms.iter().map(|&it| bank[it].ty).collect();
        for (variable, term) in bank.variables(&types).into_iter().zip(terms) {
            conjuncts.push(bank.add(Head::Equal, &[variable, term]));
        }
        let conjunction = bank.join(Head::And, &conjuncts);
        let body = bound(bank, Binder::Exists, &locals, conjunction);
        values[place] = Some(bank.bind(Binder::Lambda, &types, body));
        Some(values)
    }

    /// Lists of different constants that these arguments could be.
    fn subjects(&self, bank: &Bank, arguments: &[Term]) -> Vec<Vec<Term>> {
        arguments.iter().fold(vec![Vec::new()], |choices, &argument| {
            let is_open = matches!(bank[argument].head, Head::Variable(..));
            let fits = |&&it: &&Term| it == argument || is_open && bank[it].ty == bank[argument].ty;
            let extensions = choices.iter().flat_map(|chosen: &Vec<Term>| {
                let unused = self.locals.iter().filter(fits).filter(|it| !chosen.contains(it));
                unused.map(|&it| [&chosen[..], &[it]].concat())
            });
            extensions.take(MAX_SUBJECTS).collect()
        })
    }

    /// The assumptions up to this kind that mention any of the subjects, but for those that the
    /// rule itself asks for.
    fn about(&self, bank: &Bank, subjects: &[Term], kind: Kind, rule: &Rule) -> Vec<Term> {
        let allowed = self.assumptions.iter().take_while(|it| it.kind <= kind).map(|it| it.formula);
        let mentions = |&it: &Term| {
            it != rule.lemma.formula
                && constants(bank, it).iter().any(|it| subjects.contains(&it.0))
        };
        let head =
            |it| Some(bank.spine(it).0).filter(|&it| matches!(bank[it].head, Head::Constant(..)));
        let major = rule.conditions.first().and_then(|&it| head(it));
        allowed
            .filter(|&it| major.is_none() || head(it) != major)
            .filter(mentions)
            .take(MAX_ASSUMPTIONS)
            .collect()
    }

    /// The local constants of some terms, but for functions and for the subjects.
    fn values_in(&self, bank: &Bank, terms: &[Term], subjects: &[Term]) -> Vec<Term> {
        let used: Vec<_> =
            terms.iter().flat_map(|&it| constants(bank, it)).map(|it| it.0).collect();
        let is_value = |it: &Term| bank.types.as_function(bank[*it].ty).is_none();
        self.locals
            .iter()
            .copied()
            .filter(|it| is_value(it) && used.contains(it) && !subjects.contains(it))
            .collect()
    }
}

/// The body under binders whose variables take the places of the constants.
fn bound(bank: &mut Bank, binder: Binder, constants: &[Term], body: Term) -> Term {
    let types: Vec<_> = constants.iter().map(|&it| bank[it].ty).collect();
    let images: Vec<_> = constants.iter().copied().zip(bank.variables(&types)).collect();
    let body = bank.shift(body, types.len() as i32);
    let body = replaced(bank, body, &images);
    bank.bind(binder, &types, body)
}
