//! Laws and definitions, which get an instance for each term that they speak of and need no search.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{Application, Clause, Pattern};
use crate::logic::{Meaning, Operator, Signature, Sort, Symbol};
use crate::smt::Classes;
use crate::term::{Bank, Head, TermId};

/// Arrays that other functions take are told apart in pairs, up to this many of a sort.
const MAX_SHARED_ARRAYS: usize = 24;

/// A clause, and the values of its variables.
pub type Instance = (usize, Vec<TermId>);

/// A clause, and which of its variables each of some terms is the value of.
struct Trigger {
    clause: usize,
    variables: Vec<usize>,
}

impl Trigger {
    fn instance(&self, terms: &[TermId]) -> Instance {
        let mut values = terms.to_vec();
        self.variables.iter().zip(terms).for_each(|(&variable, &term)| values[variable] = term);
        (self.clause, values)
    }
}

#[derive(Default)]
pub struct Laws {
    /// They take the arguments of each term with this head.
    by_head: FxHashMap<Head, Vec<Trigger>>,
    /// By datatype, the law that lists its constructors, and whether every term needs it.
    cases: FxHashMap<Sort, (usize, bool)>,
    /// By sort of arrays. It takes a store's arguments and another index.
    read_over_write: FxHashMap<Sort, Trigger>,
    extensionality: FxHashMap<Sort, usize>,
    /// By sort and strictness: factors above 0 make a product above 0.
    pub signs: FxHashMap<(Sort, bool), usize>,
}

impl Laws {
    /// Returns whether the clause needs no other instances. `subject` is what it is a law of.
    pub fn adopt(
        &mut self,
        index: usize,
        clause: &Clause,
        subject: Option<Symbol>,
        signature: &Signature,
    ) -> bool {
        let meaning =
            |it: &Application| it.head.symbol().map_or(Meaning::Free, |it| signature.meaning(it));
        let (applications, sorts) = (clause.applications(), &clause.sorts);
        let is_case = |it: &super::pattern::Literal| match &it.atom.arguments[..] {
            [Pattern::Variable(_)] => {
                it.positive && matches!(meaning(&it.atom), Meaning::Tester { .. })
            }
            [Pattern::Variable(_), Pattern::Application(value)] => {
                it.positive
                    && it.atom.head == Head::EQUALITY
                    && meaning(value) == Meaning::Constructor
                    && value.arguments.is_empty()
            }
            _ => false,
        };
        if let [sort] = sorts[..]
            && clause.literals.iter().all(is_case)
            && FxHashSet::from_iter(
                applications.iter().map(|it| it.head).filter(|&it| it != Head::EQUALITY),
            )
            .len()
                == signature.constructors(sort).count()
        {
            self.cases
                .insert(sort, (index, !contains(sort, sort, signature, &mut FxHashSet::default())));
            return true;
        }
        let Some(subject) = subject else {
            // The solver knows that different constructors make different values.
            let is_rigid = |it: &Pattern| matches!(it, Pattern::Application(it) if meaning(it) == Meaning::Constructor);
            return matches!(&clause.literals[..], [only] if !only.positive && only.atom.head == Head::EQUALITY
                && only.atom.arguments.iter().all(is_rigid) && applications.len() == 3 && applications[1].head != applications[2].head);
        };
        let is_head =
            |it: &&&Application| it.head == subject.into() || meaning(it) == Meaning::Constructor;
        let mut triggers = applications
            .iter()
            .filter(is_head)
            .filter_map(|it| Some((it.head, it.distinct_variables()?)));
        match (signature.meaning(subject), triggers.find(|it| it.1.len() == sorts.len())) {
            (Meaning::Operator(Operator::Product), _) => {
                let is_strict =
                    meaning(&clause.literals[0].atom) == Meaning::Operator(Operator::Less);
                self.signs.insert((sorts[0], is_strict), index);
            }
            (Meaning::Operator(operator), _)
                if operator.is_comparison() || operator == Operator::Sum => {}
            (_, Some((head, variables))) => {
                self.by_head.entry(head).or_default().push(Trigger { clause: index, variables })
            }
            (Meaning::Store { .. }, None) => {
                let store = applications
                    .iter()
                    .find(|it| it.head == subject.into())
                    .and_then(|it| it.distinct_variables());
                let Some(mut variables) = store else {
                    self.extensionality.insert(sorts[0], index);
                    return true;
                };
                variables.extend((0..sorts.len()).find(|it| !variables.contains(it)));
                self.read_over_write
                    .insert(sorts[variables[0]], Trigger { clause: index, variables });
            }
            _ => return false,
        }
        true
    }

    /// The instances that a term calls for as soon as the solver meets it.
    pub fn of_term(&self, term: TermId, bank: &Bank) -> Vec<Instance> {
        if self.by_head.is_empty() && self.cases.is_empty() {
            return Vec::new();
        }
        let (arguments, is_made) =
            (bank.arguments(term), |it| bank.meaning(it) == Meaning::Constructor);
        let cases = |term, is_selected| {
            let &(clause, is_finite) = self.cases.get(&bank.sort(term)?)?;
            ((is_finite || is_selected) && !is_made(term)).then(|| (clause, vec![term]))
        };
        let selected = match bank.meaning(term) {
            Meaning::Selector { .. } => cases(arguments[0], true),
            // Its law would take the value apart and make it again, for ever.
            Meaning::Tester { constructor } if bank.head(arguments[0]) == constructor.into() => {
                return Vec::new();
            }
            _ => None,
        };
        let triggered = self.by_head.get(&bank.head(term)).into_iter().flatten();
        triggered
            .map(|it| it.instance(arguments))
            .chain(selected)
            .chain(cases(term, false))
            .collect()
    }

    /// The instances of the laws of arrays that a model calls for.
    pub fn of_arrays(
        &self,
        classes: &Classes,
        bank: &Bank,
        is_false: impl Fn(TermId) -> bool,
    ) -> Vec<Instance> {
        let (mut instances, mut stores) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        let mut shared = FxHashMap::<_, Vec<TermId>>::default();
        for &term in classes.relevant.iter().filter(|_| !self.read_over_write.is_empty()) {
            let differ = |a: TermId, b: TermId| {
                Some((*self.extensionality.get(&bank.sort(a)?)?, vec![a.min(b), a.max(b)]))
            };
            let arguments = bank.arguments(term);
            let passed = match (bank.meaning(term), bank.sides(term)) {
                (_, Some((left, right))) => {
                    instances.extend(differ(left, right).filter(|_| is_false(term)));
                    continue;
                }
                (Meaning::Store { .. }, _) => {
                    [term, arguments[0]]
                        .iter()
                        .for_each(|&it| stores.entry(classes.class(it)).or_default().push(term));
                    &arguments[1..2]
                }
                (Meaning::Read, _) => &arguments[1..],
                _ => arguments,
            };
            for &array in passed.iter().filter(|&&it| differ(it, it).is_some()) {
                let others = shared.entry(bank.sort(array)).or_default();
                if others.len() < MAX_SHARED_ARRAYS
                    && others.iter().all(|&it| classes.class(it) != classes.class(array))
                {
                    instances.extend(others.iter().filter_map(|&other| differ(other, array)));
                    others.push(array);
                }
            }
        }
        for &read in classes
            .relevant
            .iter()
            .filter(|&&it| !stores.is_empty() && bank.meaning(it) == Meaning::Read)
        {
            let &[array, index] = bank.arguments(read) else { continue };
            let Some(law) = bank.sort(array).and_then(|sort| self.read_over_write.get(&sort))
            else {
                continue;
            };
            for store in stores
                .get(&classes.class(array))
                .into_iter()
                .flatten()
                .map(|&it| bank.arguments(it))
            {
                if classes.class(store[1]) != classes.class(index) {
                    instances.push(law.instance(&[store, &[index]].concat()));
                }
            }
        }
        instances
    }
}

/// Whether a value of the datatype `whole` may have a part of this sort.
fn contains(whole: Sort, part: Sort, signature: &Signature, seen: &mut FxHashSet<Sort>) -> bool {
    let mut fields = signature.constructors(whole).flat_map(|it| &signature[it].arguments);
    fields
        .any(|&field| field == part || seen.insert(field) && contains(field, part, signature, seen))
}
