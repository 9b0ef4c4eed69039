//! Isabelle's type classes, which arrive as predicates on types with Horn axioms.
//!
//! Those axioms are instantiated backwards, from the atoms that other lemmas have.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lemmas::{Kind, Lemma, Log};
use super::monomorphize::match_type;
use crate::logic::lambda::{Bank, Constant, Head, Term, Type};

/// No hierarchy of classes, with the nesting of a type, is deeper.
const MAX_DEPTH: usize = 64;
/// Axioms may call for ever larger types.
const MAX_ATOMS: usize = 100_000;

#[derive(Default)]
pub struct Classes {
    /// The ground types that the rules speak of.
    pub members: Vec<Type>,
    predicates: FxHashSet<Constant>,
    /// By the predicate of the conclusion.
    rules: FxHashMap<Constant, Vec<Rule>>,
    /// For each ground atom that has been tried, what is known of it.
    atoms: FxHashMap<Term, Known>,
}

#[derive(Clone)]
struct Rule {
    lemma: Lemma,
    conditions: Vec<Term>,
    types: Type,
}

#[derive(Clone)]
enum Known {
    Underivable,
    /// By this instance of a lemma, from these atoms.
    Derivable(Lemma, Vec<Type>, Vec<Term>),
    /// The lemmas have what it takes.
    Stated,
}

impl Classes {
    /// Takes the Horn axioms out of the lemmas.
    pub fn take_rules(bank: &Bank, lemmas: &mut Vec<Lemma>) -> Self {
        let (mut classes, mut seen) = (Self::default(), FxHashSet::default());
        if bank.declarations().iter().all(|it| it.parameters == 0) {
            return classes;
        }
        let terms: Vec<_> =
            lemmas.iter().flat_map(|it| bank.subterms(it.formula, &mut seen)).collect();
        let is_bare =
            |&it: &Term| matches!(bank[it].head, Head::Constant(_, types) if types != Type::EMPTY);
        let mut others = FxHashSet::default();
        for term in terms.into_iter().filter(|&it| bank[it].ty == Type::BOOLEAN) {
            let (head, arguments) = bank.spine(term);
            if let Head::Constant(predicate, _) = bank[head].head {
                let is_class = is_bare(&head) && arguments.iter().all(is_bare);
                if is_class { &mut classes.predicates } else { &mut others }.insert(predicate);
            }
        }
        classes.predicates.retain(|it| !others.contains(it));
        lemmas.retain(|&lemma| {
            lemma.kind < Kind::Definition || classes.add_rule(bank, lemma).is_none()
        });
        classes
    }

    fn add_rule(&mut self, bank: &Bank, lemma: Lemma) -> Option<()> {
        let (conditions, conclusion) = self.conditions(bank, lemma.formula);
        let (predicate, types) = self.as_atom(bank, conclusion)?;
        let mut values = vec![None; lemma.type_variables];
        match_type(&bank.types, types, types, &mut values);
        values.iter().all(Option::is_some).then(|| {
            self.members
                .extend(bank.types.arguments(types).iter().filter(|&&it| bank.types.is_ground(it)));
            self.rules.entry(predicate).or_default().push(Rule { lemma, conditions, types });
        })
    }

    pub fn is_empty(&self) -> bool {
        self.predicates.is_empty()
    }

    fn is_class(&self, constant: Constant) -> bool {
        self.predicates.contains(&constant)
    }

    pub fn as_atom(&self, bank: &Bank, term: Term) -> Option<(Constant, Type)> {
        let Head::Constant(predicate, types) = bank[bank.spine(term).0].head else { return None };
        (self.is_class(predicate) && bank[term].ty == Type::BOOLEAN).then_some((predicate, types))
    }

    /// The class atoms that a formula starts by assuming, and the rest of it.
    pub fn conditions(&self, bank: &Bank, mut formula: Term) -> (Vec<Term>, Term) {
        let mut atoms = Vec::new();
        while let (Head::Implies, &[condition, rest]) = (bank[formula].head, bank.operands(formula))
        {
            let parts = bank.subterms(condition, &mut FxHashSet::default());
            let formulas = parts.into_iter().filter(|&it| bank[it].ty == Type::BOOLEAN);
            let conjuncts: Vec<_> = formulas.filter(|&it| bank[it].head != Head::And).collect();
            if !conjuncts.iter().all(|&it| self.as_atom(bank, it).is_some()) {
                break;
            }
            atoms.extend(conjuncts);
            formula = rest;
        }
        (atoms, formula)
    }

    /// A lemma has this atom, so it may hold although the rules do not say so.
    pub fn allow(&mut self, bank: &mut Bank, atom: Term) {
        if !self.is_derivable(bank, atom) {
            self.atoms.insert(atom, Known::Stated);
        }
    }

    pub fn is_derivable(&mut self, bank: &mut Bank, atom: Term) -> bool {
        self.derive(bank, atom, MAX_DEPTH)
    }

    fn derive(&mut self, bank: &mut Bank, atom: Term, depth: usize) -> bool {
        if let Some(known) = self.atoms.get(&atom) {
            return !matches!(known, Known::Underivable);
        }
        let Some((predicate, types)) = self.as_atom(bank, atom) else { return false };
        self.atoms.insert(atom, Known::Underivable);
        let rules =
            self.rules.get(&predicate).filter(|_| depth > 0 && self.atoms.len() < MAX_ATOMS);
        let matches = rules.into_iter().flatten().filter_map(|rule| {
            let mut values = vec![None; rule.lemma.type_variables];
            match_type(&bank.types, rule.types, types, &mut values)
                .then(|| (rule.clone(), Vec::from_iter(values.into_iter().flatten())))
        });
        let mut matches: Vec<_> = matches.collect();
        matches.sort_by_key(|it| it.0.conditions.len());
        for (Rule { lemma, mut conditions, .. }, values) in matches {
            conditions.iter_mut().for_each(|it| *it = bank.specialize(*it, &values));
            if conditions.iter().all(|&it| self.derive(bank, it, depth - 1)) {
                self.atoms.insert(atom, Known::Derivable(lemma, values, conditions));
                return true;
            }
        }
        false
    }

    /// Adds the instances that derive the atom, if any do and they are not yet there.
    pub fn justify(&mut self, log: &mut Log, atom: Term, lemmas: &mut Vec<Lemma>) {
        let mut pending = vec![atom];
        while let Some(atom) = pending.pop() {
            if self.is_derivable(&mut log.bank, atom)
                && let Some(Known::Derivable(lemma, values, conditions)) =
                    self.atoms.insert(atom, Known::Stated)
            {
                lemmas.push(if values.is_empty() { lemma } else { log.specialize(lemma, values) });
                pending.extend(conditions);
            }
        }
    }
}
