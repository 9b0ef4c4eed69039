//! Reads a model of the translation as a standard structure.
//!
//! Its sorts of functions may lack some functions, or have one twice, so this is only a candidate.

use rustc_hash::FxHashMap;

use super::Translation;
use super::encode::Dictionary;
use crate::logic::lambda::{Bank, Former, Problem, Structure, Term, Type};
use crate::logic::stack::descend;
use crate::logic::{Element, Interpretation, Symbol, tuples};

impl Translation {
    /// Where the model says nothing, a constant has the first value of its type.
    pub fn decode(&self, problem: &Problem, model: &Interpretation) -> Option<Structure> {
        let (dictionary, (types, constants)) = (&self.dictionary, problem.vocabulary());
        let size = |ty| (ty, dictionary.sorts.get(&ty).map_or(1, |it| model.sizes[it.index()]));
        let structure =
            Structure { sizes: types.into_iter().map(size).collect(), ..<_>::default() };
        let mut decoder = Decoder {
            bank: &self.log.bank,
            dictionary,
            model,
            structure,
            elements: <_>::default(),
        };
        for constant in constants {
            let value = decoder.constant(constant)?;
            decoder.structure.values.insert(constant, value.into());
        }
        Some(decoder.structure)
    }
}

struct Decoder<'a> {
    bank: &'a Bank,
    dictionary: &'a Dictionary,
    model: &'a Interpretation,
    structure: Structure,
    /// By type, an element for each value that has one.
    elements: FxHashMap<Type, FxHashMap<Vec<Element>, Element>>,
}

impl Decoder<'_> {
    /// From its symbol that takes the most arguments.
    fn constant(&mut self, constant: Term) -> Option<Vec<Element>> {
        let ty = self.bank[constant].ty;
        let arities = (0..=self.bank.types.uncurried(ty).0.len()).rev();
        let mut keys = arities.flat_map(|arity| [true, false].map(|it| (constant, arity, it)));
        match keys.find_map(|key| Some((*self.dictionary.symbols.get(&key)?, key))) {
            Some((symbol, (_, arity, is_predicate))) => {
                self.table(symbol, is_predicate, &mut Vec::new(), arity, ty)
            }
            None => self.first(ty),
        }
    }

    /// The value, of this type, of a symbol that has had some arguments and takes `more`.
    fn table(
        &mut self,
        symbol: Symbol,
        is_predicate: bool,
        row: &mut Vec<Element>,
        more: usize,
        ty: Type,
    ) -> Option<Vec<Element>> {
        self.shape(ty)?;
        let Some((domain, range)) = self.bank.types.as_function(ty).filter(|_| more > 0) else {
            let result = self.model.tables.get(symbol.index())?.value(row);
            return if is_predicate { Some(vec![result]) } else { self.value(ty, result) };
        };
        let mut digits = Vec::new();
        for argument in tuples(&self.shape(domain)?) {
            let Some(element) = self.element(domain, &argument) else {
                digits.extend(self.first(range)?);
                continue;
            };
            row.push(element);
            digits.extend(descend(|| self.table(symbol, is_predicate, row, more - 1, range))?);
            row.pop();
        }
        Some(digits)
    }

    fn value(&mut self, ty: Type, element: Element) -> Option<Vec<Element>> {
        let (types, dictionary) = (&self.bank.types, self.dictionary);
        let mut eliminated =
            |index, is_predicate, more, result| match dictionary.eliminators.get(&(ty, index)) {
                Some(&symbol) => {
                    descend(|| self.table(symbol, is_predicate, &mut vec![element], more, result))
                }
                None => self.first(result),
            };
        match (types.former(ty), types.arguments(ty)) {
            _ if ty == Type::BOOLEAN => eliminated(0, true, 0, ty),
            (Former::Function, &[_, range]) => eliminated(0, range == Type::BOOLEAN, 1, ty),
            (Former::Product, components) => {
                let values =
                    components.iter().zip(0..).map(|(&it, index)| eliminated(index, false, 0, it));
                Some(values.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => Some(vec![element]),
        }
    }

    fn element(&mut self, ty: Type, value: &[Element]) -> Option<Element> {
        if !self.elements.contains_key(&ty) {
            let all = 0..self.model.sizes[self.dictionary.sorts.get(&ty)?.index()];
            let elements = all.filter_map(|it| Some((self.value(ty, it)?, it))).collect();
            self.elements.insert(ty, elements);
        }
        self.elements[&ty].get(value).copied()
    }

    fn first(&self, ty: Type) -> Option<Vec<Element>> {
        self.shape(ty).map(|it| vec![0; it.len()])
    }

    fn shape(&self, ty: Type) -> Option<Vec<u32>> {
        self.structure.shape(&self.bank.types, ty)
    }
}
