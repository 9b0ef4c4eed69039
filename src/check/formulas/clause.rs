//! One clause of a formula: it takes some conjunct of each conjunction, and every disjunct of each
//! disjunction.
//!
//! The clause lists the literals in reading order, so that each has one candidate to match and
//! only conjunctions leave a choice. It may omit repeated literals and `t != t`.

use fnv::{FnvHashMap, FnvHashSet};

use super::normal::Normal;
use super::{Verdict, matches, require};
use crate::logic::{Atom, Signature, Term, Variable};

/// A formula that may have very many clauses.
pub struct Parent<'a> {
    normal: Normal<'a>,
    /// If it is a conjunction, the conjuncts in which each atom occurs. This only saves time.
    places: FnvHashMap<&'a Atom, Vec<usize>>,
}

impl<'a> Parent<'a> {
    pub fn new(normal: Normal<'a>) -> Self {
        let mut places = FnvHashMap::<_, Vec<_>>::default();
        let mut pending = Vec::from_iter(conjuncts(&normal).iter().zip(0..));
        while let Some((formula, place)) = pending.pop() {
            match formula {
                Normal::Literal(_, atom) => places.entry(*atom).or_default().push(place),
                Normal::Junction(_, operands) => {
                    pending.extend(operands.iter().map(|it| (it, place)))
                }
                Normal::Quantified(..) => {}
            }
        }
        Self { normal, places }
    }
}

fn conjuncts<'n, 'a>(normal: &'n Normal<'a>) -> &'n [Normal<'a>] {
    if let Normal::Junction(true, conjuncts) = normal { conjuncts } else { &[] }
}

pub fn verify(
    Parent { normal, places }: &Parent,
    conclusion: &Normal,
    signature: &Signature,
) -> Verdict {
    let literals = literals(conclusion).ok_or("it is not a clause")?;
    let likely = literals.iter().filter_map(|it| places.get(it.1)).min_by_key(|it| it.len());
    let mut candidates =
        likely.into_iter().flatten().map(|&at| &conjuncts(normal)[at]).chain([normal]);
    let mut search = Search {
        signature,
        set: literals.iter().copied().collect(),
        literals,
        values: FnvHashMap::default(),
        trail: Vec::new(),
        matched: 0,
    };
    require(candidates.any(|it| search.run(it)), "it is not a clause of its parent")
}

fn literals<'a>(clause: &Normal<'a>) -> Option<Vec<(bool, &'a Atom)>> {
    let literal = |disjunct: &Normal<'a>| match disjunct {
        Normal::Literal(sign, atom) => Some((*sign, *atom)),
        _ => None,
    };
    match clause {
        Normal::Quantified(true, _, body) => literals(body),
        Normal::Junction(false, disjuncts) => disjuncts.iter().map(literal).collect(),
        _ => Some(vec![literal(clause)?]),
    }
}

#[derive(Clone, Copy)]
enum Value<'a> {
    /// Universal, and not yet instantiated.
    Open,
    Is(&'a Term),
    /// Matches nothing.
    Existential,
}

struct Search<'a> {
    signature: &'a Signature,
    literals: Vec<(bool, &'a Atom)>,
    set: FnvHashSet<(bool, &'a Atom)>,
    values: FnvHashMap<Variable, Value<'a>>,
    /// The values that were overwritten.
    trail: Vec<(Variable, Value<'a>)>,
    /// How many of the clause's literals are accounted for.
    matched: usize,
}

impl<'a> Search<'a> {
    /// Keeps its own stacks, since recursion would be as deep as the clause is wide.
    fn run(&mut self, parent: &Normal) -> bool {
        // Linked lists of the disjuncts still to be matched, which share their tails.
        let mut cells: Vec<(&Normal, Option<usize>)> = Vec::new();
        let mut choices = vec![(std::slice::from_ref(parent), None, 0, 0)];
        while let Some((conjuncts, tail, matched, trail)) = choices.pop() {
            let Some((conjunct, others)) = conjuncts.split_first() else { continue };
            choices.push((others, tail, matched, trail));
            self.matched = matched;
            self.undo_to(trail);
            let mut next = Some((conjunct, tail));
            while let Some((formula, mut tail)) = next {
                match formula {
                    Normal::Literal(sign, atom) if self.account_for(*sign, atom) => {}
                    Normal::Literal(..) => break,
                    Normal::Junction(true, conjuncts) => {
                        choices.push((conjuncts, tail, self.matched, self.trail.len()));
                        break;
                    }
                    Normal::Junction(false, disjuncts) => {
                        for disjunct in disjuncts.iter().rev() {
                            cells.push((disjunct, tail));
                            tail = Some(cells.len() - 1);
                        }
                    }
                    Normal::Quantified(all, bound, body) => {
                        let value = if *all { Value::Open } else { Value::Existential };
                        bound.iter().for_each(|&variable| self.set_value(variable, value));
                        next = Some((body, tail));
                        continue;
                    }
                }
                next = tail.map(|cell| cells[cell]);
            }
            if next.is_none() && self.matched == self.literals.len() {
                return true;
            }
        }
        false
    }

    /// Whether the literal is false, or is the clause's next one, or is in the clause already.
    fn account_for(&mut self, sign: bool, pattern: &Atom) -> bool {
        if !sign && matches!(pattern, Atom::Equality(sides) if sides[0] == sides[1]) {
            return true;
        }
        let trail = self.trail.len();
        if let Some(&(next_sign, next)) = self.literals.get(self.matched)
            && next_sign == sign
            && matches(pattern, next, &mut |variable, term| self.bind(variable, term))
        {
            self.matched += 1;
            return true;
        }
        self.undo_to(trail);
        let mut is_known = true;
        let instance = pattern.substitute(&mut |variable| match self.values[&variable] {
            Value::Is(term) => term.clone(),
            Value::Open | Value::Existential => {
                is_known = false;
                Term::Variable(variable)
            }
        });
        let is_listed = |atom: &Atom| self.set.contains(&(sign, atom));
        let is_listed_reversed =
            |sides: &[Term; 2]| is_listed(&Atom::equality(sides[1].clone(), sides[0].clone()));
        is_known
            && (is_listed(&instance)
                || matches!(&instance, Atom::Equality(sides) if is_listed_reversed(sides)))
    }

    fn bind(&mut self, variable: Variable, term: &'a Term) -> bool {
        match self.values[&variable] {
            Value::Open if variable.sort == term.sort(self.signature) => {
                self.set_value(variable, Value::Is(term));
                true
            }
            Value::Is(value) => value == term,
            Value::Open | Value::Existential => false,
        }
    }

    fn set_value(&mut self, variable: Variable, value: Value<'a>) {
        let old = self.values.insert(variable, value);
        self.trail.push((variable, old.unwrap_or(Value::Open)));
    }

    fn undo_to(&mut self, trail: usize) {
        self.values.extend(self.trail.drain(trail..).rev());
    }
}
