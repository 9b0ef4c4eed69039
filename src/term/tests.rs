//! The bank against plain trees.

use super::*;
use crate::logic::{Sort, Term, Variable};
use crate::testing::{Generator, seeds, verbatim_clauses};

#[test]
fn shared_terms_behave_as_their_trees_do() {
    for seed in seeds(300) {
        let mut generator = Generator::new(seed);
        let text: String =
            (0..8).map(|_| format!("cnf(c,axiom,p({})).", generator.term(3).0)).collect();
        let set = verbatim_clauses(&text);
        let trees: Vec<_> = set.literals().map(|it| &it.atom.arguments()[0]).collect();
        let (mut bank, mut other) =
            (Bank::new(set.signature.clone()), Bank::new(set.signature.clone()));
        let first = Variable { index: 0, sort: Sort::INDIVIDUAL };
        for (s, t) in trees.iter().zip(trees.iter().rev()) {
            let (left, right) = (bank.add_term(s), bank.add_term(t));
            assert_eq!(left == right, s == t);
            assert_eq!((bank.weight(left) as usize, bank.tree(left)), (s.size(), (*s).clone()));
            assert_eq!(bank.sort(left), Some(Sort::INDIVIDUAL));

            let mut variables = Vec::new();
            s.for_each_variable(&mut |it| {
                variables.extend((!variables.contains(&it)).then_some(it))
            });
            let found = bank.variables([left].into_iter());
            assert!(found.iter().map(|&it| bank.as_variable(it).unwrap()).eq(variables));
            assert_eq!(bank.is_ground(left), found.is_empty());

            let mut images = Images::from_iter([(bank.add_variable(first), right)]);
            let instance = bank.instantiate(left, &mut images);
            let copy = other.import(&bank, instance, &mut Images::default());
            let mut value = |it| if it == first { (*t).clone() } else { Term::Variable(it) };
            assert_eq!(other.tree(copy), s.substitute(&mut value));

            let equation = bank.add(Head::EQUALITY, &[left, right]);
            assert_eq!(bank.find(Head::EQUALITY, &[right, left]), Some(equation));
        }
    }
}

#[test]
fn a_weight_saturates() {
    let set = verbatim_clauses("cnf(c,axiom,p(g(X,X))).");
    let mut bank = Bank::new(set.signature.clone());
    let mut term = bank.add_term(&set.clauses[0].literals[0].atom.arguments()[0]);
    (0..100).for_each(|_| term = bank.add(bank.head(term), &[term; 2]));
    assert_eq!((bank.weight(term), bank.is_ground(term)), (u32::MAX / 2, false));
}
