//! Rewriting and subsumption by the unit clauses found so far.

use super::flat::{self, Cell, Flat};
use super::horn::{Horn, Use};
use super::order::Order;
use super::tree::{Match, Tree};
use crate::logic::{Signature, Symbol};

/// Rewriting terminates, but may take exponentially many steps.
const MAX_REWRITES: u32 = 512;
/// Rearrangements no larger than `f(X,f(Y,Z))` stay, since they are what sorts the others.
const THREE_OPERANDS_SIZE: usize = 5;

/// A unit clause, or one side of it, as a pattern in a tree.
struct Entry {
    clause: usize,
    /// The clause's number for each variable of the pattern.
    names: Vec<usize>,
    /// If the pattern is a side of an equation, the other side.
    replacement: Vec<Cell>,
    /// Whether every instance of the side is greater than that of `replacement`.
    is_oriented: bool,
}

pub struct Simplifier {
    pub order: Order,
    signature: Signature,
    /// The heads from this one up are equality symbols.
    first_equals: u32,
    rules: Tree<Entry>,
    facts: Tree<Entry>,
    denials: Tree<Entry>,
    /// By clause.
    pub is_retired: Vec<bool>,
    /// By function.
    laws: Vec<Laws>,
}

/// What a function is known to be.
#[derive(Clone, Default)]
struct Laws {
    is_associative: bool,
    is_commutative: bool,
}

/// What simplifying has taken.
#[derive(Default)]
pub struct Effort {
    pub ticks: u64,
    /// How many more rewrites the present clause may have.
    rewrites_left: u32,
    /// Only kept if a proof may need them.
    pub uses: Option<Vec<Use>>,
}

impl Effort {
    fn note(&mut self, entry: &Entry, term: &Flat, values: &Match) {
        if let Some(uses) = &mut self.uses {
            let value = |name| {
                let variable = entry
                    .names
                    .iter()
                    .position(|&it| it == name)
                    .expect("a pattern has every variable");
                flat::at(term, values[variable].into()).to_vec()
            };
            uses.push(Use {
                clause: entry.clause,
                values: (0..entry.names.len()).map(value).collect(),
            });
        }
    }
}

impl Simplifier {
    pub fn new(order: Order, signature: &Signature) -> Self {
        let symbols = signature.symbols().len();
        Self {
            order,
            signature: signature.clone(),
            first_equals: symbols as u32,
            rules: Tree::default(),
            facts: Tree::default(),
            denials: Tree::default(),
            is_retired: Vec::new(),
            laws: vec![Laws::default(); symbols],
        }
    }

    pub fn sides<'t>(&self, atom: &'t Flat) -> Option<[&'t Flat; 2]> {
        (atom[0].head >= self.first_equals).then(|| flat::sides(atom))
    }

    pub fn add_unit(&mut self, clause: usize, atom: &Flat, positive: bool) {
        let insert = |tree: &mut Tree<Entry>, pattern: &Flat, replacement: &[Cell], is_oriented| {
            let (mut pattern, mut replacement, mut names) =
                (pattern.to_vec(), replacement.to_vec(), Vec::new());
            flat::renumber(&mut pattern, &mut names);
            let variables = names.len();
            flat::renumber(&mut replacement, &mut names);
            if names.len() == variables {
                tree.insert(&pattern, Entry { clause, names, replacement, is_oriented });
            }
        };
        let sides = self.sides(atom);
        let atoms = if positive { &mut self.facts } else { &mut self.denials };
        insert(atoms, atom, &[], false);
        let Some([left, right]) = sides else { return };
        insert(atoms, &equation(atom[0].head, right, left), &[], false);
        for (from, to) in [(left, right), (right, left)] {
            if positive && from[0].as_variable().is_none() && !self.order.is_greater(to, from) {
                insert(&mut self.rules, from, to, self.order.is_greater(from, to));
                self.note_laws(from, to);
            }
        }
    }

    fn note_laws(&mut self, from: &Flat, to: &Flat) {
        let mut cells = [from, to].concat();
        flat::renumber(&mut cells, &mut Vec::new());
        let (f, [x, y, z]) = (from[0].head, [0, 1, 2].map(|it| Cell::variable(it).head));
        let reads = |heads: &[u32]| cells.iter().map(|cell| &cell.head).eq(heads);
        self.laws[f as usize].is_associative |= reads(&[f, f, x, y, z, f, x, f, y, z]);
        self.laws[f as usize].is_commutative |= reads(&[f, x, y, f, y, x]);
    }

    /// Returns `None` if the clause is redundant.
    pub fn simplify(&self, clause: &Horn, effort: &mut Effort) -> Option<Horn> {
        let mut cells = Vec::with_capacity(clause.cells.len());
        effort.rewrites_left = MAX_REWRITES;
        for (atom, positive) in clause.literals() {
            let start = cells.len();
            flat::apply(atom[0].head, &mut cells, |out| {
                flat::arguments(atom)
                    .for_each(|argument| self.normalize(argument, None, out, effort));
            });
            let atom = &cells[start..];
            let are_apart =
                |[s, t]: [&Flat; 2]| self.signature.are_apart(Symbol(s[0].head), Symbol(t[0].head));
            if positive && self.sides(atom).is_some_and(are_apart) {
                cells.truncate(start);
                return Some(Horn { cells, has_conclusion: false, ..*clause });
            } else if positive {
                let mirrored = self
                    .sides(atom)
                    .filter(|_| start > 0)
                    .map(|[s, t]| equation(atom[0].head, t, s));
                let is_same =
                    |condition: &Flat| condition == atom || mirrored.as_deref() == Some(condition);
                if flat::terms(&cells[..start]).any(is_same) || self.is_implied(atom, effort) {
                    return None;
                }
            } else if self.find(&self.denials, atom, effort).is_some() {
                return None;
            } else if self.sides(atom).is_some_and(|[left, right]| left == right) {
                cells.truncate(start);
            } else if let Some((fact, values)) = self.find(&self.facts, atom, effort) {
                effort.note(fact, atom, &values);
                cells.truncate(start);
            }
        }
        Some(Horn { cells, ..*clause })
    }

    fn find<'t>(
        &self,
        tree: &'t Tree<Entry>,
        atom: &Flat,
        effort: &mut Effort,
    ) -> Option<(&'t Entry, Match)> {
        tree.find(atom, &mut effort.ticks, |entry, _| !self.is_retired[entry.clause])
    }

    fn is_implied(&self, atom: &Flat, effort: &mut Effort) -> bool {
        if self.find(&self.facts, atom, effort).is_some() {
            return true;
        }
        let Some([mut left, mut right]) = self.sides(atom) else { return false };
        if left.len() == right.len()
            && left.len() > THREE_OPERANDS_SIZE
            && self.sorted(left) == self.sorted(right)
        {
            return true;
        }
        while left[0].head == right[0].head {
            let mut differences =
                flat::arguments(left).zip(flat::arguments(right)).filter(|(s, t)| s != t);
            match (differences.next(), differences.next()) {
                (None, _) => return true,
                (Some(only), None) => (left, right) = only,
                _ => break,
            }
            // This takes the sides for those of the whole equation's sort, and may lose a lemma.
            if self.find(&self.facts, &equation(atom[0].head, left, right), effort).is_some() {
                return true;
            }
        }
        false
    }

    /// The heads in `term`, with the operands of associative and commutative functions in order.
    fn sorted(&self, term: &Flat) -> Vec<u32> {
        let head = term[0].head;
        let is_sortable =
            self.laws.get(head as usize).is_some_and(|it| it.is_associative && it.is_commutative);
        let (mut operands, mut position) = (Vec::new(), 1);
        while let Some(cell) = term.get(position) {
            if is_sortable && cell.head == head {
                position += 1;
            } else {
                operands.push(self.sorted(flat::at(term, position)));
                position += cell.size();
            }
        }
        if is_sortable {
            operands.sort_unstable();
        }
        [head, operands.len() as u32].into_iter().chain(operands.into_iter().flatten()).collect()
    }

    /// Appends the normal form of `term`, whose variables may stand for parts of a normal `redex`.
    fn normalize(
        &self,
        term: &Flat,
        redex: Option<(&Flat, &Match)>,
        out: &mut Vec<Cell>,
        effort: &mut Effort,
    ) {
        if let Some(variable) = term[0].as_variable() {
            return out.extend_from_slice(
                redex.map_or(term, |(it, values)| flat::at(it, values[variable].into())),
            );
        }
        let start = out.len();
        flat::apply(term[0].head, out, |out| {
            flat::arguments(term).for_each(|argument| self.normalize(argument, redex, out, effort));
        });
        if effort.rewrites_left > 0
            && let Some((rule, values)) = self.rule_for(&out[start..], effort)
        {
            effort.rewrites_left -= 1;
            let redex = out.split_off(start);
            effort.note(rule, &redex, &values);
            self.normalize(&rule.replacement, Some((&redex, &values)), out, effort);
        }
    }

    fn rule_for(&self, term: &Flat, effort: &mut Effort) -> Option<(&Entry, Match)> {
        self.rules.find(term, &mut effort.ticks, |rule, values| {
            let decreases = || {
                let mut result = Vec::with_capacity(term.len());
                instantiate(&rule.replacement, term, values, &mut result);
                self.order.is_greater(term, &result)
            };
            !self.is_retired[rule.clause] && (rule.is_oriented || decreases())
        })
    }

    /// Whether `clause` is oriented and can rewrite `term`.
    pub fn rewrites(&self, clause: usize, term: &Flat, effort: &mut Effort) -> bool {
        self.rules
            .find(term, &mut effort.ticks, |rule, _| rule.clause == clause && rule.is_oriented)
            .is_some()
    }
}

fn equation(equals: u32, left: &Flat, right: &Flat) -> Vec<Cell> {
    let mut atom = Vec::with_capacity(1 + left.len() + right.len());
    flat::apply(equals, &mut atom, |out| out.extend(left.iter().chain(right)));
    atom
}

fn instantiate(pattern: &Flat, redex: &Flat, values: &Match, out: &mut Vec<Cell>) {
    match pattern[0].as_variable() {
        Some(variable) => out.extend_from_slice(flat::at(redex, values[variable].into())),
        None => flat::apply(pattern[0].head, out, |out| {
            flat::arguments(pattern).for_each(|it| instantiate(it, redex, values, out));
        }),
    }
}
