//! The atoms of a bank that are propositional variables.

use crate::sat::{Lit, Var};
use crate::term::{Bank, Head, Literal, TermId};

const NONE: u32 = u32::MAX;

pub struct Atoms {
    pub bank: Bank,
    /// By term, up to the latest atom.
    variables: Vec<u32>,
    /// By variable.
    atoms: Vec<TermId>,
}

impl Atoms {
    pub fn new(bank: Bank) -> Self {
        Self { bank, variables: Vec::new(), atoms: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.bank.bytes() + size_of::<u32>() * (self.variables.capacity() + self.atoms.capacity())
    }

    pub fn len(&self) -> usize {
        self.atoms.len()
    }

    /// Gives `atom` a variable, unless it has one.
    pub fn lit(&mut self, atom: TermId, positive: bool) -> Lit {
        self.find(atom, positive).unwrap_or_else(|| {
            self.variables.resize(self.variables.len().max(atom.index() + 1), NONE);
            self.variables[atom.index()] = self.atoms.len() as u32;
            self.atoms.push(atom);
            Lit::new(Var::new(self.atoms.len() - 1), positive)
        })
    }

    pub fn equation(&mut self, left: TermId, right: TermId) -> Lit {
        let atom = self.bank.add(Head::EQUALITY, &[left, right]);
        self.lit(atom, true)
    }

    pub fn find(&self, atom: TermId, positive: bool) -> Option<Lit> {
        let variable = self.variables.get(atom.index()).filter(|&&it| it != NONE)?;
        Some(Lit::new(Var::new(*variable as usize), positive))
    }

    pub fn atom(&self, lit: Lit) -> TermId {
        self.atoms[lit.var().index()]
    }

    pub fn literal(&self, lit: Lit) -> Literal {
        Literal { atom: self.atom(lit), positive: lit.is_positive() }
    }
}
