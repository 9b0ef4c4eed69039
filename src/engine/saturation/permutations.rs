//! Equations that say nothing new about ground terms: those that follow from associativity and
//! commutativity, and more generally those that are ground joinable.

use super::assumptions::Assumptions;
use super::clause::{Clause, Literal};
use super::rewrite::Rules;
use super::state::State;
use super::terms::{Term, Terms};

/// The size of each side of associativity. Such small equations do the permuting, so they stay.
const AXIOM_SIZE: u32 = 5;
/// Five variables can be ordered in 541 ways, and six in 4,683.
const MAX_ORDERED_VARIABLES: usize = 5;

/// The symbols that are known to be associative or commutative.
#[derive(Default)]
pub struct Permutations {
    associative: Vec<u32>,
    commutative: Vec<u32>,
    both: Vec<u32>,
}

impl Permutations {
    /// `clause` is an active unit equation.
    pub fn note(&mut self, clause: &Clause, terms: &Terms) {
        let Literal { left, right, .. } = clause.literals[0];
        if left.is_variable() || clause.assumptions != Assumptions::NONE {
            return;
        }
        let head = terms[left].head;
        let operands = |it: Term| -> Option<[Term; 2]> {
            (!it.is_variable() && terms[it].head == head)
                .then(|| terms.arguments(it).try_into().ok())?
        };
        let is_general = |variables: u32| {
            terms.size(left) == 2 * variables - 1 && terms.variables(left).count_ones() == variables
        };
        let (Some([a, b]), Some([c, d])) = (operands(left), operands(right)) else { return };
        let regroups = |xy, z, x, yz| {
            operands(xy)
                .zip(operands(yz))
                .is_some_and(|(xy, yz)| [xy[0], xy[1], z] == [x, yz[0], yz[1]])
        };
        if is_general(2) && [a, b] == [d, c] {
            self.commutative.push(head);
        } else if is_general(3) && (regroups(a, b, c, d) || regroups(c, d, a, b)) {
            self.associative.push(head);
        }
        if self.commutative.contains(&head)
            && self.associative.contains(&head)
            && !self.both.contains(&head)
        {
            self.both.push(head);
        }
    }

    /// Whether two large terms are equal up to associativity and commutativity. It compares
    /// hashes, so a search that trusts it is incomplete.
    pub fn are_equal(&self, left: Term, right: Term, terms: &Terms) -> bool {
        !self.both.is_empty()
            && terms.size(left) > AXIOM_SIZE
            && terms.size(left) == terms.size(right)
            && self.hash(left, None, terms) == self.hash(right, None, terms)
    }

    /// Under the `parent`, the operands of a nest of that symbol simply add up.
    fn hash(&self, term: Term, parent: Option<u32>, terms: &Terms) -> u64 {
        let mix = |state: u64, word: u64| {
            let product = (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            product ^ product >> 29
        };
        if term.is_variable() {
            return mix(1, term.index() as u64);
        }
        terms.tick(2);
        let (head, arguments) = (terms[term].head, terms.arguments(term).iter());
        let own = mix(2, head.into());
        if !self.both.contains(&head) {
            return arguments.fold(own, |state, &it| mix(state, self.hash(it, None, terms)));
        }
        let sum =
            arguments.fold(0_u64, |sum, &it| sum.wrapping_add(self.hash(it, Some(head), terms)));
        if parent == Some(head) { sum } else { mix(own, sum) }
    }
}

/// Martin and Nipkow's test: whether the sides join however their variables are ordered or equated.
/// The equation's variables are numbered from 0.
pub fn is_ground_joinable(equation: Literal, rules: &mut Rules, state: &mut State) -> bool {
    let mut variables = Vec::new();
    equation.for_each_variable(&state.terms, |it| variables.push(it));
    variables.sort_unstable();
    variables.dedup();
    let count = variables.len();
    if !(2..=MAX_ORDERED_VARIABLES).contains(&count)
        || variables[0].sort() != variables[count - 1].sort()
    {
        return false;
    }
    let (mut values, sort) = ([Term::TRUE; _], variables[0].sort());
    // Strict orders come first, since they are the likeliest to fail.
    (1..=count).rev().all(|ranks| {
        (0..ranks.pow(count as u32)).all(|mut code| {
            let mut used = 0_u32;
            for value in &mut values[..count] {
                (*value, used) = (Term::variable(code % ranks, sort), used | 1 << (code % ranks));
                code /= ranks;
            }
            (used.count_ones() as usize) < ranks
                || rules.join(
                    equation.sides(false).map(|it| state.terms.substitute(it, &values)),
                    state,
                )
        })
    })
}
