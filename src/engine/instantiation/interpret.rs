//! Reads an interpretation off the solver's model.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::instances::Instances;
use crate::logic::stack::descend;
use crate::logic::{Element, Interpretation, Meaning, Number, Sort, SortKind, Symbol, Value};
use crate::smt::{Atoms, Classes};
use crate::term::{Bank, Head, TermId};

/// Also gives, for each sort that has a size, a term for each element. An atom that the model leaves
/// open is false. Fails if a sort has no values.
pub fn interpret(
    classes: &Classes,
    atoms @ Atoms { bank, .. }: &Atoms,
) -> Option<(Interpretation, Vec<Vec<TermId>>)> {
    let signature = bank.signature();
    let mut model = Interpretation::trivial(signature);
    let mut firsts = vec![0; signature.sorts().len()];
    if signature.has_theories() {
        model = Interpretation::with_values(signature)?;
        firsts = model.first_elements(signature)?;
    }
    let (elements, constructed, reads, entered, towers, nesting) = Default::default();
    let greatest = classes
        .relevant
        .iter()
        .filter_map(|&it| classes.value(it))
        .max()
        .map_or(Number::ZERO, Number::floor)
        .max(Number::ZERO);
    let mut reader = Reader {
        classes,
        bank,
        model,
        firsts,
        elements,
        constructed,
        reads,
        entered,
        greatest,
        towers,
        nesting,
    };
    let terms = reader.list_elements();
    let true_atoms: FxHashSet<_> =
        classes.literals.iter().filter(|it| it.is_positive()).map(|&it| atoms.atom(it)).collect();
    for &term in classes.relevant.iter().filter(|&&it| bank.head(it) != Head::EQUALITY) {
        let Some(head) = bank.head(term).symbol() else { continue };
        let is_open = bank.operator(term).is_none_or(|it| {
            it.is_division()
                && classes.value(bank.arguments(term)[1]).is_some_and(|it| it.is_zero())
        });
        if is_open
            && signature.meaning(head) != Meaning::Distinct
            && bank.arguments(term).iter().all(|it| classes.relevant.binary_search(it).is_ok())
        {
            let value = if bank.sort(term).is_some() {
                reader.element(term)
            } else {
                true_atoms.contains(&term).into()
            };
            let row = bank.arguments(term).iter().map(|&it| reader.element(it)).collect();
            let table = &mut reader.model.tables[head.index()];
            table.rows.extend(
                (value != table.default || bank.operator(term).is_some()).then_some((row, value)),
            );
        }
    }
    Some((reader.model, terms))
}

struct Reader<'a> {
    classes: &'a Classes,
    bank: &'a Bank,
    model: Interpretation,
    /// By sort, an element.
    firsts: Vec<Element>,
    /// These three are by class.
    elements: FxHashMap<TermId, Element>,
    constructed: FxHashMap<TermId, TermId>,
    reads: FxHashMap<TermId, Vec<TermId>>,
    /// Guards against a class that contains itself through an array.
    entered: FxHashSet<TermId>,
    /// No number so far is above it.
    greatest: Number,
    /// By sort, the tallest value that has been made up.
    towers: FxHashMap<Sort, Element>,
    nesting: Option<usize>,
}

impl Reader<'_> {
    fn list_elements(&mut self) -> Vec<Vec<TermId>> {
        let (classes, bank) = (self.classes, self.bank);
        let mut terms = vec![Vec::new(); self.model.sizes.len()];
        for &term in &classes.relevant {
            match bank.meaning(term) {
                Meaning::Constructor => _ = self.constructed.insert(classes.class(term), term),
                Meaning::Read => {
                    self.reads.entry(classes.class(bank.arguments(term)[0])).or_default().push(term)
                }
                _ => {}
            }
            if let Some(sort) = bank.sort(term).filter(|&it| self.model.is_finite(it)) {
                self.elements.entry(classes.class(term)).or_insert_with(|| {
                    terms[sort.index()].push(term);
                    terms[sort.index()].len() as Element - 1
                });
            }
        }
        for (sort, terms) in bank.signature().sorts().zip(&mut terms) {
            terms.extend(
                (terms.is_empty() && self.model.is_finite(sort))
                    .then_some(Instances::any_term(sort)),
            );
            self.model.sizes[sort.index()] = terms.len() as u32;
        }
        terms
    }

    fn element(&mut self, term: TermId) -> Element {
        let (class, bank) = (self.classes.class(term), self.bank);
        let sort = bank.sort(term).expect("it is no atom");
        if let Some(&element) = self.elements.get(&class) {
            return element;
        } else if !self.entered.insert(class) {
            return self.firsts[sort.index()];
        }
        let value =
            descend(|| match (bank.signature().sort_kind(sort), self.constructed.get(&class)) {
                (SortKind::Numbers(_), _) => Some(Value::Number(self.classes.value(term)?.clone())),
                (SortKind::Array { element, .. }, _) => {
                    let reads = self.reads.remove(&class).unwrap_or_default().into_iter();
                    let entries: BTreeMap<_, _> = reads
                        .map(|it| (self.element(bank.arguments(it)[1]), self.element(it)))
                        .collect();
                    Some(self.model.array(
                        bank.signature(),
                        sort,
                        self.firsts[element.index()],
                        entries,
                    ))
                }
                (_, Some(&made)) => Some(Value::Constructed(
                    bank.head(made).symbol()?,
                    bank.arguments(made).iter().map(|&it| self.element(it)).collect(),
                )),
                _ => self.make_up(sort),
            });
        let element = value.map_or(self.firsts[sort.index()], |it| self.model.add_value(it));
        self.elements.insert(class, element);
        element
    }

    /// A value of a datatype that is no other class's: one with a new number, or else a tall one.
    fn make_up(&mut self, sort: Sort) -> Option<Value> {
        let signature = self.bank.signature();
        let with_field = |wanted: &dyn Fn(Sort) -> bool| {
            let place = |head: Symbol| {
                Some((head, signature[head].arguments.iter().position(|&it| wanted(it))?))
            };
            signature.constructors(sort).find_map(place)
        };
        if let Some((head, place)) = with_field(&|it| signature.numbers(it).is_some()) {
            self.greatest = &self.greatest + &Number::ONE;
            let number = self.model.add_value(Value::Number(self.greatest.clone()));
            return Some(self.construct(head, place, number));
        }
        let ((head, place), storeys) = (with_field(&|it| it == sort)?, 1 + self.nesting());
        let mut top = *self.towers.get(&sort).unwrap_or(&self.firsts[sort.index()]);
        for _ in 0..storeys {
            top = self.model.add_value(self.construct(head, place, top));
        }
        self.towers.insert(sort, top);
        self.model.values.get_index(top as usize).cloned()
    }

    fn construct(&self, head: Symbol, place: usize, field: Element) -> Value {
        let sorts = &self.bank.signature()[head].arguments;
        let mut fields: Box<[_]> = sorts.iter().map(|it| self.firsts[it.index()]).collect();
        fields[place] = field;
        Value::Constructed(head, fields)
    }

    /// The most constructors that the model puts one above another.
    fn nesting(&mut self) -> usize {
        *self.nesting.get_or_insert_with(|| {
            let (mut level, mut nesting) =
                (FxHashSet::from_iter(self.constructed.keys().copied()), 0);
            while !level.is_empty() && nesting < self.constructed.len() {
                let fields =
                    level.iter().flat_map(|class| self.bank.arguments(self.constructed[class]));
                level = fields
                    .map(|&it| self.classes.class(it))
                    .filter(|it| self.constructed.contains_key(it))
                    .collect();
                nesting += 1;
            }
            nesting
        })
    }
}
