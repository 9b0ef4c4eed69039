//! The checker's own terms. Each is well sorted and stored once, and a defined function is replaced
//! by its body, so that a huge term with a short definition stays small.

use fnv::{FnvHashMap, FnvHashSet};

use super::{ILL_SORTED, Verdict, require};
use crate::logic::stack::descend;
use crate::logic::{Atom, Signature, Sort, Symbol, Term, Variable};

/// A term or an atom.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Head {
    Variable(Variable),
    Symbol(Symbol),
    Equality,
}

/// The values of some variables, and of the terms that have been instantiated with them so far.
pub type Images = FnvHashMap<Id, Id>;

pub struct Terms<'a> {
    signature: &'a Signature,
    nodes: Vec<(Head, Vec<Id>)>,
    is_ground: Vec<bool>,
    ids: FnvHashMap<(Head, Vec<Id>), Id>,
    /// Parameters and body.
    definitions: FnvHashMap<Symbol, (Vec<Id>, Id)>,
}

impl<'a> Terms<'a> {
    pub fn new(signature: &'a Signature) -> Self {
        let (nodes, is_ground, ids, definitions) = Default::default();
        Self { signature, nodes, is_ground, ids, definitions }
    }

    pub fn node(&self, id: Id) -> &(Head, Vec<Id>) {
        &self.nodes[id.0]
    }

    /// `a = b` and `b = a` are one atom.
    fn add(&mut self, head: Head, mut arguments: Vec<Id>) -> Id {
        if head == Head::Equality {
            arguments.sort_unstable();
        }
        *self.ids.entry((head, arguments)).or_insert_with_key(|node| {
            let is_ground = node.1.iter().all(|argument| self.is_ground[argument.0]);
            self.is_ground.push(is_ground && !matches!(head, Head::Variable(_)));
            self.nodes.push(node.clone());
            Id(self.nodes.len() - 1)
        })
    }

    pub fn variable(&mut self, variable: Variable) -> Id {
        self.add(Head::Variable(variable), Vec::new())
    }

    pub fn atom(&mut self, atom: &Atom) -> Verdict<Id> {
        let (head, arguments) = match atom {
            Atom::Predicate(head, terms) => (Head::Symbol(*head), self.all(*head, terms, None)?),
            Atom::Equality(sides) => {
                let sort = match &sides[0] {
                    Term::Variable(variable) => variable.sort,
                    Term::Application(head, _) => self.signature[*head].result.ok_or(ILL_SORTED)?,
                };
                (Head::Equality, vec![self.term(&sides[0], sort)?, self.term(&sides[1], sort)?])
            }
        };
        Ok(self.add(head, arguments))
    }

    pub fn term(&mut self, term: &Term, sort: Sort) -> Verdict<Id> {
        let (head, arguments) = match term {
            Term::Variable(variable) => {
                require(variable.sort == sort, ILL_SORTED)?;
                return Ok(self.variable(*variable));
            }
            Term::Application(head, terms) => (*head, self.all(*head, terms, Some(sort))?),
        };
        Ok(match self.definitions.get(&head) {
            Some((parameters, body)) => {
                let mut images = parameters.iter().copied().zip(arguments).collect();
                self.instantiate(*body, &mut images)
            }
            None => self.add(Head::Symbol(head), arguments),
        })
    }

    fn all(&mut self, head: Symbol, terms: &[Term], result: Option<Sort>) -> Verdict<Vec<Id>> {
        let declared = &self.signature[head];
        require(declared.result == result && declared.arguments.len() == terms.len(), ILL_SORTED)?;
        let pairs = terms.iter().zip(&declared.arguments);
        descend(|| pairs.map(|(term, &sort)| self.term(term, sort)).collect())
    }

    pub fn instantiate(&mut self, id: Id, images: &mut Images) -> Id {
        if self.is_ground[id.0] || images.is_empty() {
            return id;
        } else if let Some(&image) = images.get(&id) {
            return image;
        }
        let (head, mut arguments) = self.node(id).clone();
        descend(|| arguments.iter_mut().for_each(|it| *it = self.instantiate(*it, images)));
        let image = self.add(head, arguments);
        images.insert(id, image);
        image
    }

    /// `function` must be new.
    pub fn define(&mut self, function: Symbol, parameters: &[Term], body: &Term) -> Verdict {
        let variable = |term: &Term| if let Term::Variable(it) = term { Some(*it) } else { None };
        let variables: FnvHashSet<_> = parameters.iter().filter_map(variable).collect();
        require(variables.len() == parameters.len(), "its parameters are not distinct variables")?;
        let mut is_closed = true;
        body.for_each_variable(&mut |variable| is_closed &= variables.contains(&variable));
        require(is_closed, "its body has a variable that is no parameter")?;
        let mut is_circular = false;
        body.for_each_symbol(&mut |symbol| is_circular |= symbol == function);
        require(!is_circular, "it is circular")?;

        let sort = self.signature[function].result.ok_or(ILL_SORTED)?;
        let definition = (self.all(function, parameters, Some(sort))?, self.term(body, sort)?);
        self.definitions.insert(function, definition);
        Ok(())
    }
}
