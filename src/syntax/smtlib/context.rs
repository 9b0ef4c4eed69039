//! All that has been declared and asserted. It only grows, so `pop` is a few truncations.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::names::{spelling, tptp_name};
use super::sexp::Sexp;
use super::sorts::{Instance, SortSymbol};
use super::{MAX_EXPRESSIONS, Read};
use crate::logic::stack::descend;
use crate::logic::{
    Assertion, Declaration, Expression, Head, Meaning, Node, Numbers, Origin, Signature, Sort,
    Source, Status, Symbol, Truth, Type,
};

type Table<K, V> = IndexMap<K, V, FxBuildHasher>;

/// Any other theory's symbol may be declared anew, since a logic need not have that theory.
const CORE: [&str; 10] = ["true", "false", "not", "and", "or", "xor", "=>", "=", "distinct", "ite"];

#[derive(Clone)]
pub enum Function {
    Declared(Symbol),
    /// The parameters are variables that no quantifier binds.
    Defined(Rc<[Expression]>, Expression),
    /// A term that `:named` has labelled.
    Label(Expression),
    /// `datatype` is a place in [`Context::sorts`].
    Constructor {
        datatype: usize,
        variant: usize,
    },
    Selector {
        datatype: usize,
        variant: usize,
        field: usize,
    },
}

/// A symbol that each sort gains when it is first used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Generic {
    Distinct { arity: usize },
    ConstantArray,
}

pub struct Context {
    pub source: Source,
    /// The spelling of each assertion's name, if the user gave it one.
    pub labels: Vec<Option<String>>,
    /// What a numeral without a point is.
    pub numerals: Numbers,
    pub functions: Table<Box<str>, Function>,
    pub sorts: Table<Box<str>, SortSymbol>,
    /// By a place in `sorts`, and the arguments.
    pub applied_sorts: Table<(usize, Vec<Type>), Type>,
    /// Of every sort but the numbers.
    pub instances: Table<Sort, Instance>,
    pub generics: Table<(Generic, Sort), Symbol>,
    /// By a place in `functions`, and the arguments.
    calls: Table<(usize, Vec<Expression>), Expression>,
}

#[derive(Clone)]
pub struct Mark {
    signature: Signature,
    truth: Option<Truth>,
    expressions: usize,
    assertions: usize,
    functions: usize,
    sorts: usize,
    applied_sorts: usize,
    instances: usize,
    generics: usize,
    calls: usize,
}

impl Context {
    pub fn new(file: &str) -> Self {
        let mut source = Source::default();
        source.file = file.into();
        Self {
            source,
            labels: Vec::new(),
            numerals: Numbers::Integers,
            functions: Table::default(),
            sorts: SortSymbol::BUILT_IN.into_iter().map(|(name, it)| (name.into(), it)).collect(),
            applied_sorts: Table::default(),
            instances: Table::default(),
            generics: Table::default(),
            calls: Table::default(),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark {
            signature: self.source.signature.clone(),
            truth: self.source.truth,
            expressions: self.source.size(),
            assertions: self.labels.len(),
            functions: self.functions.len(),
            sorts: self.sorts.len(),
            applied_sorts: self.applied_sorts.len(),
            instances: self.instances.len(),
            generics: self.generics.len(),
            calls: self.calls.len(),
        }
    }

    pub fn undo_to(&mut self, mark: Mark) {
        (self.source.signature, self.source.truth) = (mark.signature, mark.truth);
        self.source.truncate(mark.expressions);
        self.source.assertions.truncate(mark.assertions);
        self.labels.truncate(mark.assertions);
        self.functions.truncate(mark.functions);
        self.sorts.truncate(mark.sorts);
        self.applied_sorts.truncate(mark.applied_sorts);
        self.instances.truncate(mark.instances);
        self.generics.truncate(mark.generics);
        self.calls.truncate(mark.calls);
    }

    /// In a proof, an assertion without a label goes by its place.
    pub fn assert(&mut self, expression: Expression, label: Option<&str>) {
        let label = label.map(|it| spelling(it).into_owned());
        let name = label.as_deref().map_or_else(|| (self.labels.len() + 1).to_string(), tptp_name);
        self.source.assertions.push(Assertion { name, expression });
        self.labels.push(label);
    }

    pub fn add_function(&mut self, name: Sexp, function: Function) -> Read<()> {
        let symbol = name.symbol()?;
        if CORE.contains(&symbol) || self.functions.contains_key(symbol) {
            return Err(name.ill_typed(format_args!("{name} is already declared")));
        }
        self.functions.insert(symbol.into(), function);
        Ok(())
    }

    pub fn declare(&mut self, name: Sexp, arguments: &[Type], result: Type) -> Read<Symbol> {
        let arguments = arguments.iter().map(|&it| self.sort_of(it)).collect();
        let symbol = self.add_symbol(&spelling(name.symbol()?), arguments, result, Meaning::Free);
        self.add_function(name, Function::Declared(symbol)).map(|()| symbol)
    }

    pub fn add_symbol(
        &mut self,
        spelling: &str,
        arguments: Vec<Sort>,
        result: Option<Sort>,
        meaning: Meaning,
    ) -> Symbol {
        // TPTP has one space of names for sorts and symbols.
        let is_taken = self.sorts.contains_key(spelling.trim_matches('|'));
        let name = if is_taken { tptp_name(&format!("({spelling})")) } else { tptp_name(spelling) };
        let declaration = Declaration { name, arguments, result, origin: Origin::Input, meaning };
        self.source.signature.add_symbol(declaration)
    }

    pub fn formula(&mut self, head: Head, operands: &[Expression]) -> Expression {
        match (head, operands) {
            (Head::And | Head::Or, []) => self.formula(Head::Constant(head == Head::And), &[]),
            (Head::And | Head::Or | Head::ForAll | Head::Exists, &[only]) => only,
            _ => self.source.add(head, operands, None),
        }
    }

    /// The operands must have the symbol's sorts.
    pub fn apply(&mut self, symbol: Symbol, operands: &[Expression]) -> Expression {
        let result = self.source.signature[symbol].result.and_then(|it| self.source.type_of(it));
        self.source.add(Head::Apply(symbol), operands, result)
    }

    /// A variable that differs from every other so far.
    pub fn fresh_variable(&mut self, of: Type) -> Expression {
        self.source.add(Head::Variable(u32::MAX - self.source.size() as u32), &[], of)
    }

    /// The body of the definition at this place in `functions`, for these arguments. None of them
    /// is captured, since a definition's quantifiers bind only fresh variables.
    pub fn call(&mut self, at: Sexp, place: usize, arguments: Vec<Expression>) -> Read<Expression> {
        let Function::Defined(parameters, body) = self.functions[place].clone() else {
            unreachable!("only a definition is called");
        };
        let Some(&first) = parameters.first() else { return Ok(body) };
        let key = (place, arguments);
        if let Some(&result) = self.calls.get(&key) {
            return Ok(result);
        }
        let mut images = parameters.iter().copied().zip(key.1.iter().copied()).collect();
        let result = self.substitute(body, first, &mut images);
        if self.source.size() > MAX_EXPRESSIONS {
            let cause = format!("definitions unfold past the limit of {MAX_EXPRESSIONS} terms");
            return Err(at.fault(Status::InputError, cause));
        }
        self.calls.insert(key, result);
        Ok(result)
    }

    /// What is older than the `first` parameter has none in it.
    fn substitute(
        &mut self,
        expression: Expression,
        first: Expression,
        images: &mut FxHashMap<Expression, Expression>,
    ) -> Expression {
        if let Some(&image) =
            images.get(&expression).or((expression < first).then_some(&expression))
        {
            return image;
        }
        let Node { head, mut operands, result } = self.source[expression].clone();
        descend(|| operands.iter_mut().for_each(|it| *it = self.substitute(*it, first, images)));
        let image = self.source.add(head, &operands, result);
        images.insert(expression, image);
        image
    }
}
